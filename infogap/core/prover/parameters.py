"""Assumptions that grow as work proceeds: where a sign is open, the work starts again with it assumed."""

import random
from collections.abc import Iterable

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.calculus.sampling import Sample, mp, spread, value_of
from infogap.core.effort import Fork, GivingUp
from infogap.core.language.logic import as_difference, x
from infogap.core.prover.assumptions import Assumptions

_WITNESSES = 4
_DRAWS = 400


class Parameters(Assumptions):
    """Every one of `positives` is assumed to be positive; `claims` collects any other condition."""

    def __init__(self, symbols: Iterable[Symbol], positives: tuple[Expr, ...] = ()) -> None:
        super().__init__(*(relation(fact, ">") for fact in positives))
        self.symbols = tuple(sorted(symbols, key=sp.default_sort_key))
        self.positives = positives
        self.claims: list[Boolean] = []
        self._witnesses: dict[int, list[Sample]] = {}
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
        assumed = (sp.Gt(*as_difference(fact)) for fact in self.positives)
        return tuple(test for test in dict.fromkeys([*assumed, *self.claims]) if test != sp.true)

    def renamed(self, formula: Expr) -> Expr:
        for rule in self._renaming:
            formula = formula.xreplace(rule)
        return formula

    def restored(self, formula: Expr) -> Expr:
        return formula.xreplace(self._original)

    def settle(self, constant: Expr) -> int:
        """The sign; if it is open, the work starts again with each sign assumed, the positive first."""
        if (known := self.sign(constant)) is not None:
            return known
        fact = sp.S.One
        for factor in sp.Mul.make_args(sp.factor(constant)):
            base, power = factor.as_base_exp()
            fact *= self.sign(factor) or (base if power.is_odd else factor)
        if fact in self.positives or -fact in self.positives:
            return 1 if fact in self.positives else -1
        if not fact.free_symbols:
            raise GivingUp(f"the sign of {constant} is undecided")
        raise Fork(fact)

    @property
    def witnesses(self) -> list[Sample]:
        """A few values of the symbols that meet every condition; none if none were found."""
        if len(self.claims) not in self._witnesses:
            draw, found = random.Random(0), list[Sample]()
            for _ in range(_DRAWS if self.symbols else 1):
                values = {symbol: _drawn(symbol, draw) for symbol in self.symbols}
                if all(value_of(fact, values) > 0 for fact in self.positives) and self._meets_claims(values):
                    found.append(values)
                if len(found) == _WITNESSES:
                    break
            self._witnesses[len(self.claims)] = found
        return self._witnesses[len(self.claims)]

    @property
    def witness(self) -> Sample:
        if not self.witnesses:
            raise GivingUp("no parameters were found that meet the conditions")
        return self.witnesses[0]

    def _meets_claims(self, values: Sample) -> bool:
        for test, low, high in filter(None, map(read_throughout, self.claims if self.symbols else ())):
            points = spread(value_of(low, values), value_of(high, values), 12)
            if test.rel_op == ">" and not all(value_of(test.lhs, {**values, x: p}) > 0 for p in points):
                return False
        return True


def _drawn(symbol: Symbol, draw: random.Random) -> object:
    size = mp.exp(draw.gauss(0.1, 0.9))
    return size if symbol.is_nonnegative else size * draw.choice((1, -1))


def throughout(test: Relational, low: Expr, high: Expr) -> Boolean:
    """`test` holds for every x between `low` and `high`."""
    return sp.Implies(sp.And(low < x, x < high), test)


def read_throughout(condition: Boolean) -> tuple[Relational, Expr, Expr] | None:
    """The arguments of `throughout`; None for any other condition."""
    if x not in condition.free_symbols:
        return None
    if not isinstance(condition, sp.Implies):
        return condition, -sp.oo, sp.oo
    premise, test = condition.args
    bounds = sp.And.make_args(premise)
    lows = [bound.lts for bound in bounds if bound.gts == x]
    highs = [bound.gts for bound in bounds if bound.lts == x]
    return test, (lows or [-sp.oo])[0], (highs or [sp.oo])[0]
