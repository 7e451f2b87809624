"""What is assumed of the parameters while a typed density is worked out, and what follows from it."""

import random
from collections.abc import Callable, Iterable

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.calculus.sampling import Values, mp, spread, value_of
from infogap.core.effort import Fork, attempt
from infogap.core.language.atoms import BetaI, GammaP, GammaQ, Phi, unfold
from infogap.derive.laws.family import Shape
from infogap.derive.notation import x
from infogap.derive.typed.conditions import read_throughout
from infogap.errors import InputError

_WITNESSES = 4
_DRAWS = 400


class Parameters:
    """Every one of `positives` is assumed to be positive; `claims` collects any other condition."""

    def __init__(self, symbols: Iterable[Symbol], positives: tuple[Expr, ...] = ()) -> None:
        self.symbols = tuple(sorted(symbols, key=sp.default_sort_key))
        self.positives = positives
        self.claims: list[Boolean] = []
        self.seeks_closed_forms = True  # False once an assumption made for one has led to none
        self._signs: dict[Expr, int | None] = {}
        self._witnesses: dict[int, list[Values]] = {}
        # sympy knows only the signs of symbols, so each linear fact becomes a symbol of its own.
        self._renaming: list[dict[Symbol, Expr]] = []
        self._original: dict[Symbol, Expr] = {}
        for fact in positives:
            gap, renamed = sp.Dummy(positive=True), sp.expand(self.renamed(fact))
            slopes = {symbol: renamed.diff(symbol) for symbol in self.symbols}
            usable = [s for s, slope in slopes.items() if slope.is_Rational and slope]
            if usable := [s for s in usable if slopes[s] > 0 or not s.is_positive]:
                self._renaming.append({usable[0]: sp.expand(usable[0] + (gap - renamed) / slopes[usable[0]])})
                self._original[gap] = fact

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        assumed = (sp.Gt(*_sides(fact)) for fact in self.positives)
        return tuple(test for test in dict.fromkeys([*assumed, *self.claims]) if test != sp.true)

    def renamed(self, formula: Expr) -> Expr:
        for rule in self._renaming:
            formula = formula.xreplace(rule)
        return formula

    def restored(self, formula: Expr) -> Expr:
        return formula.xreplace(self._original)

    def sign(self, constant: Expr) -> int | None:
        """None if it is not known."""
        if constant not in self._signs:
            self._signs[constant] = self._sign(constant)
        return self._signs[constant]

    def _sign(self, constant: Expr) -> int | None:
        if constant.is_Number:
            return None if constant is sp.nan else int(sp.sign(constant))
        if constant.is_Mul:
            signs = [self.sign(factor) for factor in constant.args]
            return 0 if 0 in signs else None if None in signs else (-1) ** signs.count(-1)
        if constant.is_Pow and (base := self.sign(constant.base)) and (base > 0 or constant.exp.is_Integer):
            return -1 if base < 0 and constant.exp.is_odd else 1
        if isinstance(constant, Phi | GammaP | GammaQ | BetaI | sp.exp):
            return 1
        if isinstance(constant, sp.gamma) and self.sign(constant.args[0]) == 1:
            return 1
        if not constant.free_symbols:
            return _sign_of_number(constant)
        for form in (constant, self.renamed(constant)):
            if form.is_positive or form.is_negative:
                return 1 if form.is_positive else -1
        for side in (1, -1):
            if any(sp.expand_mul(side * constant - fact).is_nonnegative for fact in self.positives):
                return side
        if constant.is_Add:
            factored = attempt(0.5, sp.factor, unfold(constant, only_elementary=True))
            if factored is not None and not factored.is_Add:
                return self.sign(factored)
        return None

    def settle(self, constant: Expr) -> int:
        """The sign; if it is open, the work starts again with each sign assumed, the positive first."""
        sign = self.sign(constant)
        if sign is not None:
            return sign
        fact = sp.S.One
        for factor in sp.Mul.make_args(sp.factor(constant)):
            base, power = factor.as_base_exp()
            fact *= self.sign(factor) or (base if power.is_odd else factor)
        if fact in self.positives or -fact in self.positives:
            return 1 if fact in self.positives else -1
        if not fact.free_symbols:
            raise ArithmeticError(f"the sign of {constant} is undecided")
        raise Fork(fact)

    @property
    def witnesses(self) -> list[Values]:
        """A few values of the symbols that meet every condition; none if none were found."""
        if len(self.claims) not in self._witnesses:
            draw, found = random.Random(0), list[Values]()
            for _ in range(_DRAWS if self.symbols else 1):
                values = {symbol: _drawn(symbol, draw) for symbol in self.symbols}
                if all(value_of(fact, values) > 0 for fact in self.positives) and self._meets_claims(values):
                    found.append(values)
                if len(found) == _WITNESSES:
                    break
            self._witnesses[len(self.claims)] = found
        return self._witnesses[len(self.claims)]

    def _meets_claims(self, values: Values) -> bool:
        for test, low, high in filter(None, map(read_throughout, self.claims if self.symbols else ())):
            points = spread(value_of(low, values), value_of(high, values), 12)
            if test.rel_op == ">" and not all(value_of(test.lhs, {**values, x: p}) > 0 for p in points):
                return False
        return True


def explore(task: Callable[[Parameters], Shape], facts: Parameters) -> Shape:
    """The result of `task` under the first assumptions that it asks for and does not refuse."""
    try:
        return task(facts)
    except Fork as fork:
        (fact,), optional = fork.args, fork.optional
    refusals = []
    for side in (1, -1):
        assumed = Parameters(facts.symbols, (*facts.positives, side * fact))
        assumed.seeks_closed_forms = facts.seeks_closed_forms
        try:
            shape = explore(task, assumed) if assumed.witnesses else None
        except InputError as refusal:
            refusals.append(refusal)
            continue
        if shape and optional and shape.pieces[0].cdf.has(sp.Integral):
            facts = Parameters(facts.symbols, facts.positives)
            facts.seeks_closed_forms = False
            return explore(task, facts)
        if shape:
            return shape
    raise refusals[0] if refusals else ArithmeticError("no parameters were found that meet the conditions")


def _sign_of_number(constant: Expr) -> int | None:
    value = value_of(constant, {})
    if mp.isnan(value):
        return None
    size = mp.fsum(abs(value_of(term, {})) for term in sp.Add.make_args(constant))
    if constant.is_Add and abs(value) > size * 1e-60:
        return int(mp.sign(value))
    if constant.is_positive or constant.is_negative:
        return 1 if constant.is_positive else -1
    if not constant.is_Add and abs(value) > 1e-60:
        return int(mp.sign(value))
    return 0 if attempt(0.5, sp.simplify, unfold(constant)) == 0 else None


def _drawn(symbol: Symbol, draw: random.Random) -> object:
    size = mp.exp(draw.gauss(0.1, 0.9))
    return size if symbol.is_nonnegative else size * draw.choice((1, -1))


def _sides(fact: Expr) -> tuple[Expr, Expr]:
    """(p, n) with fact = p − n and no minus sign in either."""
    negative = sp.Add(*(term for term in sp.Add.make_args(fact) if term.could_extract_minus_sign()))
    return fact - negative, -negative
