"""The proof of a closed-form threshold: each case is put back into the equation that defines it.

It starts from the laws' tails and densities and the paper's formulas, and reads only the solver's result.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, product
from typing import Any

import sympy as sp
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.effort import GivingUp
from infogap.core.language.logic import Both, Either, Untrue
from infogap.core.language.rewriting import filled
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.factor_signs import FactorSigns, same_sign
from infogap.core.prover.normal_forms import Root, exponentiated, reduced, require
from infogap.derive.closed.changing import Change, change_of_axis
from infogap.derive.closed.links import level
from infogap.derive.closed.solutions import Solved, odds, odds_of
from infogap.derive.closed.stretches import Stretch, cuttings, within
from infogap.derive.closed.sums import NoForm
from infogap.derive.notation import P, a, b, eps_c, theta, u, v
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST, with_numbers
from infogap.derive.paper.setting import Setting

_MAX_CASES = 120


def is_proved(
    setting: Setting, name: str, solved: Solved, shapes: Mapping[Symbol, Expr] | None = None
) -> bool:
    """False means only that no proof was found. `shapes` gives numbers that the setting holds as symbols."""
    # Balls can settle the sign of a number, but only as a symbol does a large shape stay small.
    for numbers in [shapes, {}] if shapes else [{}]:
        with suppress(GivingUp, NoForm):
            _prove(setting, name, solved, shapes or {}, numbers)
            return True
    return False


def _prove(
    setting: Setting, name: str, solved: Solved, shapes: Mapping[Symbol, Expr], numbers: Mapping[Symbol, Expr]
) -> None:
    laws = (setting.class1, setting.class2)
    known = (relation(symbol, "==", value) for symbol, value in shapes.items())
    domain = (*known, *laws[0].conditions, *laws[1].conditions, relation(eps_c, ">"))
    assumed, found = cuttings(laws, Assumptions(*domain), name == LIMITING)
    apart = setting.class1.support[1], setting.class2.support[0]
    if solved.inner is not None:
        change = change_of_axis(found[0], even_if_evident=True) if len(found) == 1 else None
        if change is None:
            raise GivingUp
        _prove_change(change, solved, solved.inner, FactorSigns(equal=numbers).assuming(*domain))
        solved, found, apart = solved.inner, [change.cutting], (sp.oo, -sp.oo)
    # The odds and the prior are one parameter, and the formulas are shorter in the odds.
    share = odds * setting.weights[1]
    equal = {P: share / (setting.weights[0] + share)} if setting.prior == P else {odds: odds_of(setting)}
    cases = list(islice(product(_cases(solved.value, ()), _alternatives(solved.test)), _MAX_CASES + 1))
    require(len(cases) <= _MAX_CASES)
    for (value, path), tests in cases:
        same = {t.lhs: t.rhs for t in path if isinstance(t, sp.Eq) and t.lhs.is_Symbol and t.rhs.is_Atom}
        if any(map(_places, tests)):  # a quotient by 0 lies nowhere, so such a condition rules it out
            tests += tuple(relation(z.base, "!=") for z in sp.ordered(value.atoms(sp.Pow)) if z.exp == -1)
        side = sum(_agreement(test, each) for test in path for each in solved.sides)
        case = _Case(setting, name, value, (*path, *tests), side, apart)
        given = case.assumed(
            FactorSigns(equal={**same, **equal, **numbers}, moving=(theta,)).assuming(*domain)
        )
        if not given.holds(sp.false):
            require(given.holds(Both(assumed, Either(*(cutting.order for cutting in found)))))
            require(all(case.is_right(given.assuming(each.order), each.stretches) for each in found))


def _prove_change(change: Change, solved: Solved, inner: Solved, given: FactorSigns) -> None:
    """That a formula is the image of the inner one, and that each inverse which was solved for is right."""
    require(change.obstacle is None and solved.value == change.back(inner.value))
    for link in change.links:
        if link.root is not None:
            inside = given.assuming(*within(level, *link.range))
            bounds = within(link.root, link.edges[0], link.edges[-1])
            root = inside.normal(link.root)
            require(all(Assumptions().holds(bound) or inside.holds(bound) for bound in bounds))
            require(inside.normal(link.function - level, {theta: root}) == 0)


def _cases(value: Any, path: tuple[Boolean, ...]) -> Iterator[tuple[Expr, tuple[Boolean, ...]]]:
    """Each case of a formula, with the conditions that lead to it."""
    if not isinstance(value, sp.Piecewise):
        yield value, path
        return
    require(value.args[-1].cond == sp.true)
    for part, test in value.args:
        yield from _cases(part, (*path, test))
        path = (*path, Untrue(test))


def _places(test: Boolean) -> bool:
    return bool(test.is_Relational and test.rel_op != "!=" and theta in test.args)


def _alternatives(test: Boolean) -> Iterator[tuple[Boolean, ...]]:
    """Conditions that put θ in one of several stretches are taken one stretch at a time."""
    if not isinstance(test, sp.And | sp.Or) or not any(map(_places, test.atoms(sp.Rel))):
        yield (test,)
    elif isinstance(test, sp.Or):
        yield from chain(*map(_alternatives, test.args))
    else:
        yield from (tuple(chain(*parts)) for parts in product(*map(_alternatives, test.args)))


@lru_cache(maxsize=256)
def _agreement(test: Boolean, side: Boolean) -> int:
    """1 if two conditions are the same, and -1 if they are opposite. sympy rewords those of a Piecewise."""
    for answer, other in ((1, side), (-1, Untrue(side))) if test.free_symbols == side.free_symbols else ():
        clash = Either(Both(test, Untrue(other)), Both(Untrue(test), other))
        if (
            FactorSigns(moving=(theta,))
            .assuming(clash, is_wanted=lambda t: not t.has(sp.asinh, sp.sign))
            .holds(sp.false)
        ):
            return answer
    return 0


@dataclass(frozen=True)
class _Case:
    setting: Setting
    name: str
    value: Expr
    tests: tuple[Boolean, ...]  # the case's own conditions, and the formula's
    side: int  # positive if it is the case for θb < θl, and negative for θb > θl
    apart: tuple[Expr, Expr]  # where class 1 ends, and where class 2 begins

    def assumed(self, given: FactorSigns) -> FactorSigns:
        """Comparisons with rivals, and of θb with θl, are long, and no step needs to look into them."""

        def is_wanted(test: Any) -> bool:
            if self.name == ROBUST:
                return not test.has(sp.asinh, sp.sign)
            return _places(test) or not test.has(theta)

        return given.assuming(*self.tests, is_wanted=is_wanted)

    def is_right(self, given: FactorSigns, stretches: Sequence[Stretch]) -> bool:
        """It must be real, and lie in one of the places where it is shown to be the threshold."""
        if given.holds(sp.false):
            return True
        given = self.assumed(given)  # more of the conditions are now known to be defined
        value = given.normal(self.value)
        edges = [stretches[0].low, *(stretch.high for stretch in stretches)]
        # Comparing a long root with an edge is slow, and conditions that place it name those that matter.
        named = {side for test in filter(_places, self.tests) for side in test.args}
        places = []
        for index, edge in enumerate(edges):
            if edge.is_finite is not False and (edge in named or not (named and value.has(Root))):
                gap = reduced(value - given.normal(edge))
                given = given.knowing(same_sign(given.normal(theta - edge), gap))
                if gap == 0 and self.name != LIMITING:
                    places.append(self._turns(edge, stretches[:index][::-1], stretches[index:], given))
        top, bottom = self.apart
        if self.name != ROBUST and top != sp.oo and bottom != -sp.oo:  # between the classes nothing errs
            places.append(Both(relation(top, "<=", theta), relation(theta, "<=", bottom)))
        # The tails are continuous, so for θl an inner edge belongs to the stretches on both sides.
        closed = edges[1:-1] if self.name == LIMITING else []
        for stretch in stretches:
            bounds = stretch.holds(theta)
            inside = Both(*(relation(theta, t.rel_op + "=", t.rhs) if t.rhs in closed else t for t in bounds))
            with suppress(GivingUp):
                is_possible = not given.holds(Untrue(Both(*bounds))) or given.holds(inside)
                if is_possible and self._solves(stretch, value, self.assumed(given.assuming(inside))):
                    places.append(inside)
        return given.holds(Either(*places))

    def _solves(self, stretch: Stretch, value: Expr, given: FactorSigns) -> bool:
        """Whether the stretch's equation is 0 at the value, and crosses 0 the right way."""
        if self.name == LIMITING:  # ε2 − ε1 never falls, so any root is right
            forms = _forms(given.normal(self._on(stretch, b - a)), given)
            return any(given.normal(form, {theta: value}) == 0 for form in forms)
        require(stretch.is_shared)
        slope = formulas.slope(formulas.error())
        gain, loss = (self._on(stretch, part) for part in (slope.subs(u, 0), -slope.subs(v, 0)))
        log_ratio = given.normal(sp.log(gain, evaluate=False) - sp.log(loss, evaluate=False))  # Eq. 17
        if self.name == BAYES:
            return any(_direction(form, value, given) == 1 for form in _forms(log_ratio, given))
        # At a root of Eq. 8 its slope has the sign of (ε1 − ε2)·(p2/p1)′. So α̂ peaks there just if p2/p1
        # rises, and the direction then says on which side of θl the root is.
        direction = _direction(given.normal(self._on(stretch, formulas.stationarity())), value, given)
        return (
            direction is not None
            and direction * self.side >= 0
            and _sign_at(given.normal(log_ratio.diff(theta), {}), value, given) == 1
            and given.holds(self._in_tradeoff(stretch))
        )

    def _turns(
        self, edge: Expr, left: Sequence[Stretch], right: Sequence[Stretch], given: FactorSigns
    ) -> Boolean:
        """That the threshold gets no better on either side of an edge. The nearest stretches come first."""
        equation = formulas.stationarity() if self.name == ROBUST else formulas.slope(formulas.error())

        def worsens(stretches: Sequence[Stretch], side: int) -> Boolean:
            if not stretches:
                return sp.true
            near = stretches[0]
            slope = given.normal(self._on(near, equation))
            weight = self._on(near, side * (a - b) if self.name == ROBUST else S(side))
            test = relation(filled(slope * weight, {theta: edge}), ">" if slope.has(theta) else ">=")
            far = near.high if side > 0 else near.low
            is_void = sp.false if far.is_finite is False else relation(far, "==", edge)  # breaks may meet
            beyond = sp.false if is_void == sp.false else worsens(stretches[1:], side)
            return Either(Both(Untrue(is_void), test), Both(is_void, beyond))

        with suppress(GivingUp):
            regime = self._in_tradeoff((left or right)[0]) if self.name == ROBUST else sp.true
            return Both(worsens(left, -1), worsens(right, 1), filled(regime, {theta: edge}))
        return sp.false

    def _in_tradeoff(self, stretch: Stretch) -> Boolean:
        """Eq. 8 speaks of α̂ only where the demand is met and α̂ is finite."""
        first, second, nominal = (self._on(stretch, formula) for formula in (a, b, formulas.error()))
        is_finite = Either(relation(eps_c, "<", first), relation(eps_c, "<", second))
        return Both(relation(nominal, "<=", eps_c), is_finite)

    def _on(self, stretch: Stretch, formula: Expr) -> Expr:
        return with_numbers(stretch.classes.substitute(formula), self.setting)


def _forms(equation: Expr, given: FactorSigns) -> Iterator[Expr]:
    """The equation, and others that have its sign and fewer logarithms."""
    yield equation
    yield from (form for multiple, form in exponentiated(equation) if given.holds(relation(multiple, "!=")))


def _direction(equation: Expr, value: Expr, given: FactorSigns) -> int | None:
    """1 if the equation rises through 0 at the value, and -1 if it falls."""
    for part in sp.Mul.make_args(equation):
        if not part.is_Pow and part.has(theta) and given.normal(part, {theta: value}) == 0:
            slope = given.normal(part.diff(theta), {})
            own = given.sign(given.normal(slope, {theta: value})) or _sign_at(slope, value, given)
            rest = _sign_at(reduced(equation / part), value, given)
            return own * rest if own and rest else None
    return None


def _sign_at(form: Expr, value: Expr, given: FactorSigns) -> int | None:
    """A factor's sign may show in θ, or only once the value is put in."""
    if side := given.sign(form):
        return side
    parts = (given.sign(part) or given.normal(part, {theta: value}) for part in sp.Mul.make_args(form))
    return given.sign(reduced(sp.Mul(*parts)))
