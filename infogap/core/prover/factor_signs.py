"""What follows from some conditions, and the normal form that they allow a formula.

Comparisons become signs of irreducible factors, which Z3 settles far faster than the formulas themselves.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from infogap.core.effort import GivingUp
from infogap.core.language.atoms import LambertW, Phi
from infogap.core.language.functions import domain
from infogap.core.language.logic import Both, Either, Untrue
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.normal_forms import (
    MAX_POWER,
    Root,
    by_logarithm,
    evident_sign,
    exponential,
    exponentiated,
    logarithm,
    masked,
    powers,
    reduced,
    require,
)
from infogap.core.prover.propositions import iff, propagated, simplified, with_comparisons

_LEMMA_DEPTH = 3
_MAX_SHOWN = 16  # terms of a factor that Z3 may look into
_SMOOTH = (sp.gamma, sp.loggamma, sp.beta, sp.atan, sp.erf, Phi, LambertW)  # `domain` is complete for these


class FactorSigns:
    """`equal` gives the symbols that are known to equal something else. The signs of the factors
    that have no `moving` symbol are sought first.
    """

    def __init__(
        self,
        known: tuple[Boolean, ...] = (),
        equal: Mapping[Expr, Expr] | None = None,
        moving: tuple[Expr, ...] = (),
    ) -> None:
        self.known, self.equal, self.moving = known, equal or {}, moving
        self._signs: dict[Expr, int | None] = {}
        self._forms: dict[Expr, Expr] = dict(self.equal)

    def assuming(self, *tests: Boolean, is_wanted: Callable[[Any], bool] = lambda _: True) -> "FactorSigns":
        """A comparison that is not wanted, or not proved to be defined, is kept as a bare proposition."""

        def rebuild(test: Any) -> Boolean:
            with suppress(GivingUp):
                if is_wanted(test):
                    return self._compared(test)
            is_plain = test.rel_op in ("==", "<", ">")
            name = sp.Gt(_name((test if is_plain else test.negated).canonical), 0, evaluate=False)
            return name if is_plain else Untrue(name)

        return self.knowing(*(with_comparisons(test, rebuild) for test in tests))

    def knowing(self, *statements: Boolean) -> "FactorSigns":
        more = FactorSigns(propagated(*self.known, *statements), self.equal, self.moving)
        more._signs = {form: side for form, side in self._signs.items() if side}
        return more

    def holds(self, claim: Boolean) -> bool:
        """True if the claim is proved to be defined and true."""
        try:
            return self._follows(with_comparisons(claim, self._compared))
        except GivingUp:
            return False

    def sign(self, form: Expr) -> int | None:
        """1 or -1, if that is proved of a normal form."""
        if form not in self._signs:
            tests = zip((1, -1), _sides(form), strict=True)
            self._signs[form] = next(
                (s for s, test in tests if test != sp.false and self._follows(test)), None
            )
        return self._signs[form]

    def normal(self, formula: Expr, at: Mapping[Expr, Expr] | None = None) -> Expr:
        """Raises GivingUp unless the formula is proved real. `at` puts values into one that already is."""
        done = self._forms if at is None else dict(at)

        def visit(node: Expr) -> Expr:
            if node not in done:
                require(isinstance(node, Expr) and node not in (sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I))
                done[node] = (
                    self._rebuilt(node, list(map(visit, node.args)), at is None) if node.args else node
                )
            return done[node]

        return reduced(visit(formula))

    def _rebuilt(self, node: Expr, parts: list[Expr], checks: bool) -> Expr:
        if node.is_Add or node.is_Mul:
            return node.func(*parts)
        z = reduced(parts[0])
        if node.is_Pow and parts[1].is_Integer:
            require(
                abs(parts[1]) <= MAX_POWER and (not checks or parts[1] >= 0 or self._follows(_nonzero(z)))
            )
            return z ** parts[1]
        if node.is_Pow or isinstance(node, Root | sp.log):
            require(not checks or self.sign(z) == 1)
            log = logarithm(z, self.sign)
            return (
                log if isinstance(node, sp.log) else exponential(log * (parts[1] if node.is_Pow else S.Half))
            )
        if isinstance(node, sp.exp):
            return exponential(z)
        if isinstance(node, sp.asinh):
            return self.normal(sp.log(z + Root(z**2 + 1), evaluate=False), {})
        if isinstance(node, sp.Abs) and (side := self.sign(z)):
            return side * z
        require(isinstance(node, _SMOOTH))
        call = node.func(*map(reduced, parts), evaluate=False)
        # W must not be 0, because exp(W) becomes z/W.
        is_lambert = isinstance(node, LambertW)
        needs = [*domain(call.definition()), sp.Ne(z, 0, evaluate=False)] if is_lambert else domain(call)
        require(not checks or all(map(self.holds, needs)))
        if isinstance(node, sp.beta):
            return _gamma(z) * _gamma(parts[1]) / _gamma(z + parts[1])
        if isinstance(node, sp.gamma | sp.loggamma):
            return _gamma(z) if isinstance(node, sp.gamma) else logarithm(reduced(_gamma(z)))
        return call

    def _compared(self, test: Any) -> Boolean:
        if isinstance(test.lhs, sp.sign) and test.rel_op == "==" and test.rhs == 1:
            test = sp.Gt(test.lhs.args[0], 0, evaluate=False)
        above, below = _sides(reduced(self.normal(test.lhs) - self.normal(test.rhs)))
        strict = {">": above, "<": below, "!=": Either(above, below)}
        return strict[test.rel_op] if test.rel_op in strict else Untrue(strict[test.negated.rel_op])

    def _follows(self, goal: Boolean) -> bool:
        """Lemmas are costly, so those of the goal and its neighbours come first."""
        if goal == sp.true:
            return True
        statements = propagated(*self.known, Untrue(goal))
        if _is_absurd(statements, frozenset(filter(_is_linear, _factors_in(Both(*statements))))):
            return True
        related = [each for each in statements if _factors_in(each) & _factors_in(goal)]
        asked = set()
        for source in ([goal], related, statements):
            claims = propagated(*statements, *_lemmas_of(source))
            if claims not in asked and _is_absurd_in_detail(claims, goal.free_symbols, self.moving):
                return True
            asked.add(claims)
        return False


def same_sign(first: Expr, second: Expr) -> Boolean:
    return Both(*map(iff, _sides(first), _sides(second)))


def _gamma(z: Expr) -> Expr:
    require(not z.is_Rational or z <= MAX_POWER)
    return sp.gamma(sp.expand(z))


@lru_cache(maxsize=1 << 14)
def _sides(form: Expr) -> tuple[Boolean, Boolean]:
    """That a normal form is positive, and that it is negative."""
    above, below = sp.true, sp.false
    for base, power in powers(form):
        side = evident_sign(base)
        up = sp.Gt(base, 0, evaluate=False) if side is None else S(side > 0)
        down = sp.Lt(base, 0, evaluate=False) if side is None else S(side < 0)
        up, down = (up, down) if power.is_odd else (Either(up, down), sp.false)
        above, below = (Either(Both(above, s), Both(below, t)) for s, t in ((up, down), (down, up)))
    return simplified(above), simplified(below)


def _nonzero(form: Expr) -> Boolean:
    return simplified(Either(*_sides(form)))


def _lemmas_of(statements: Sequence[Boolean]) -> list[Boolean]:
    found: list[Boolean] = []
    for _ in range(_LEMMA_DEPTH):
        found = list(map(_lemma, sorted(_factors_in(Both(*statements, *found)), key=_rank)))
    return found


@lru_cache(maxsize=1 << 12)
def _lemma(base: Expr) -> Boolean:
    found: list[Boolean] = []
    with suppress(GivingUp):
        found += _sign_rules(base)
    # Another lemma may have brought in this factor, under a premise that keeps its divisors from 0.
    divisors = (_nonzero(power.base) for power in sp.ordered(base.atoms(sp.Pow)) if power.exp.is_negative)
    return simplified(Either(Untrue(Both(*divisors)), Both(*found)))


def _sign_rules(base: Expr) -> Iterator[Boolean]:
    """How the sign of a factor follows from those of simpler ones."""
    rational, meanings = masked(base)
    roots = [m for m, z in meanings.items() if isinstance(z, Root) or (z.is_Pow and z.exp == S.Half)]
    if roots and base.is_Add:  # in A + B·√z, the first term is the larger just if A² − B²·z > 0
        root = max(roots, key=lambda mask: sp.count_ops(meanings[mask]))
        twin = rational.xreplace({root: -root})
        forms = (rational + twin, rational - twin, sp.expand(rational * twin))
        even, odd, norm = (_sides(reduced(form.xreplace(meanings))) for form in forms)
        for own, first, second in zip(_sides(base), even, odd, strict=True):
            yield iff(own, Either(Both(first, norm[0]), Both(second, norm[1]), Both(first, second)))
    is_binomial = base.has(sp.exp) and base.is_Add and len(base.args) == 2
    if is_binomial and evident_sign(ratio := reduced(-base.args[0] / base.args[1])) == 1:
        yield same_sign(base, reduced(-base.args[1] * logarithm(ratio)))
    for multiple, form in () if base.has(LambertW) else exponentiated(base):
        yield Either(Untrue(_nonzero(multiple)), same_sign(base, form))
    for call, multiple in by_logarithm(base)[0].items():
        if isinstance(call, LambertW):  # t·exp(t) rises on the range of W, and falls on that of W(z, −1)
            level, turn = reduced(call - base / multiple), -1 if call.args[1:] == (-1,) else 1
            gap, beyond = reduced(turn * base * multiple), reduced(call.args[0] - level * exponential(level))
            outside = _sides(reduced(turn * (level + 1)))[1]
            cases = Both(outside, _sides(gap)[0]), Both(Untrue(outside), same_sign(gap, beyond))
            yield Either(Untrue(_nonzero(multiple)), *cases)


def _is_absurd(claims: Sequence[Boolean], shown: frozenset[Expr]) -> bool:
    """Z3 looks into the factors that are `shown`, and takes the others for unknowns."""
    return not Assumptions().possible(Both(*(_hiding(each, _factors_in(each) - shown) for each in claims)))


def _is_absurd_in_detail(claims: Sequence[Boolean], symbols: set[Expr], moving: tuple[Expr, ...]) -> bool:
    """Z3 stalls on many polynomials at once, so it first takes them singly, then those in the symbols."""
    small = frozenset(f for f in _factors_in(Both(*claims)) if len(f.args) <= _MAX_SHOWN and not f.has(Root))
    linear = frozenset(filter(_is_linear, small))
    fixed = {f for f in small if not f.has(*moving)}
    bounds = Assumptions(*(c for c in claims if len(own := _factors_in(c)) == 1 and own <= fixed & linear))
    signs = (_sides(f)[side < 0] for f in sorted(fixed - linear, key=_rank) if (side := bounds.sign(f)))
    claims = propagated(*claims, *signs)
    near = linear.union(f for f in small if f.free_symbols <= symbols)
    return any(_is_absurd(claims, shown) for shown in (linear, near, small))


@lru_cache(maxsize=1 << 14)
def _hiding(statement: Boolean, hidden: frozenset[Expr]) -> Boolean:
    return with_comparisons(
        statement, lambda t: t.func(_name(t.lhs), 0, evaluate=False) if t.lhs in hidden else t
    )


@lru_cache(maxsize=1 << 14)
def _factors_in(statement: Boolean) -> frozenset[Expr]:
    return (
        frozenset([statement.lhs])
        if statement.is_Relational
        else frozenset().union(*map(_factors_in, statement.args))
    )


@lru_cache(maxsize=1 << 14)
def _is_linear(base: Expr) -> bool:
    terms = sp.Add.make_args(base)
    return not base.has(Root) and all(term.as_independent(*base.free_symbols)[1].is_Atom for term in terms)


@lru_cache(maxsize=1 << 14)
def _name(_: Any) -> Expr:
    return sp.Dummy(real=True)


_rank = lru_cache(maxsize=1 << 14)(sp.default_sort_key)
