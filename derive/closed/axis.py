"""One order of the breaks, with the three equations that define the thresholds on each of its stretches."""

from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import sympy as sp
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.crossings import Crossing
from infogap.derive.closed.monotone import UNDECIDED, at, step, trend_within
from infogap.derive.closed.simplifying import plainest, simplified
from infogap.derive.closed.solutions import Equation, Trend, odds, odds_of
from infogap.derive.closed.standardising import Standardised
from infogap.derive.closed.stretches import Cutting, Stretch
from infogap.derive.closed.sums import ONE, NoForm, Sum, add
from infogap.derive.closed.tidy import factored
from infogap.derive.notation import P, a, b, lambda1, lambda2, theta
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST
from infogap.derive.paper.setting import Setting

# Each threshold is a zero of one of these. The first two rise through it.
_EQUATIONS = {BAYES: formulas.slope(formulas.error()), LIMITING: b - a, ROBUST: formulas.stationarity()}


class Axis:
    def __init__(self, setting: Setting, cutting: Cutting) -> None:
        self.setting, self.cutting = setting, cutting
        self.order, self.facts, self.stretches = cutting.order, cutting.facts, cutting.stretches
        self.prior, self.weights = setting.prior, setting.weights
        self.odds = odds_of(setting) if odds_of(setting).is_number else odds
        self._standardised: dict[Stretch, Standardised] = {}
        self._roots: dict[tuple[str, Stretch, int], Crossing | None] = {}

    def standardised(self, stretch: Stretch) -> Standardised:
        if stretch not in self._standardised:
            self._standardised[stretch] = Standardised(stretch, self.facts)
        return self._standardised[stretch]

    def concrete(self, formula: Expr, stretch: Stretch) -> Expr:
        """A formula in the shorthand a, b, u, v, on one stretch."""
        given = {P: self.prior, lambda1: self.weights[0], lambda2: self.weights[1]}
        return stretch.classes.substitute(formula).xreplace(given)

    def root(self, name: str, stretch: Stretch, direction: int = 1) -> Crossing | None:
        """Raises NoForm if the equation is not solved; None means that it has no such root."""
        key = (name, stretch, direction)
        if key not in self._roots:
            has_roots = not stretch.is_empty if name == LIMITING else stretch.is_shared
            terms = self._terms(name, stretch) if has_roots else None
            self._roots[key] = None if terms is None else self.standardised(stretch).root(terms, direction)
        return self._roots[key]

    def equations(self, name: str) -> list[Equation]:
        found = []
        for stretch in self.stretches:
            if stretch.is_shared or (name == LIMITING and self._may_hold_limit(stretch)):
                zero, y = self.concrete(_EQUATIONS[name], stretch), None
                with suppress(NoForm):
                    short, y = self.standardised(stretch).equation(self._terms(name, stretch))
                    zero = (
                        short if y is not None or not short.has(theta) else min(short, zero, key=sp.count_ops)
                    )
                if y is not None or zero.has(theta):
                    found.append(Equation(zero, y, stretch.low, stretch.high))
        return found

    def _may_hold_limit(self, stretch: Stretch) -> bool:
        """Where one class alone has mass, the other's error is often 0, and then the two cannot meet."""
        return not stretch.is_empty and 0 not in (stretch.classes.sf1, stretch.classes.cdf2)

    def sign_test(self, name: str, stretch: Stretch, edge: Expr, operation: str) -> Boolean:
        """How an equation compares with 0 at an edge, as seen from inside a stretch."""
        if name == LIMITING:
            value = self.errors_at(edge, b - a)
        elif not stretch.is_shared and name == BAYES:
            value = S(int(stretch.classes.pdf2 != 0) - int(stretch.classes.pdf1 != 0))
        else:
            errors = {symbol: self.errors_at(edge, symbol) for symbol in (a, b)}
            value = at(self.concrete(_EQUATIONS[name].xreplace(errors), stretch), edge)
        return simplified(relation(factored(value), operation), self.facts)

    def errors_at(self, edge: Expr, formula: Expr) -> Expr:
        """A formula in a and b at an edge. The tails are continuous, so the simpler side serves."""
        if edge in (self.stretches[0].low, self.stretches[-1].high):
            tails = [S.One, S.Zero] if edge == self.stretches[0].low else [S.Zero, S.One]
        else:
            sides = [stretch.classes for stretch in self.stretches if edge in (stretch.low, stretch.high)]
            choices = ([side.sf1 for side in sides], [side.cdf2 for side in sides])
            tails = [at(min(choice, key=sp.count_ops), edge) for choice in choices]
        values = {a: self.weights[0] * tails[0], b: self.weights[1] * tails[1], P: self.prior}
        return formula.xreplace(values)

    def jumps(self, left: Stretch, right: Stretch) -> bool:
        """Whether a density may be discontinuous between two stretches."""
        pairs = ((left.classes.pdf1, right.classes.pdf1), (left.classes.pdf2, right.classes.pdf2))
        return any(factored(at(before, left.high) - at(after, left.high)) != 0 for before, after in pairs)

    @cached_property
    def trend(self) -> Trend:
        live = [stretch for stretch in self.stretches if not stretch.is_empty]
        trends = [trend_within(self.standardised(stretch)) for stretch in live if stretch.is_shared]
        try:
            steps = [step(left, right) for left, right in pairwise(live)]
        except NoForm:
            steps, trends = [], [*trends, UNDECIDED]
        rises = [*steps, S(all(stretch.is_shared for stretch in self.stretches))]
        is_exact = all(trend.is_exact for trend in trends)
        return Trend(
            _all([*rises, *(trend.rises for trend in trends)], self.facts),
            _all([*steps, *(trend.never_falls for trend in trends)], self.facts),
            is_exact or sp.false in rises,
        )

    def _terms(self, name: str, stretch: Stretch) -> Sum:
        standard = self.standardised(stretch)
        if name == BAYES:
            return add(standard.log_ratio, {ONE: -sp.log(self.odds)})
        return standard.terms(self.concrete(_EQUATIONS[name], stretch))


def _all(tests: list[Boolean | None], facts: Assumptions) -> Boolean | None:
    known = plainest(sp.And(*(test for test in tests if test is not None)), facts)
    return None if None in tests and known != sp.false else known
