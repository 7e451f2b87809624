"""Least favourable priors for two classes: roots in the odds of class 1, bracketed by certified signs.

The slope of B is r1 − r2, the difference of the Bayes rule's class risks. It falls as the odds rise, and
jumps only at a kink: odds at which two actions tie on a set of positive mass. Kinks are known exactly, so
they are searched first, and between two of them the root is that of a continuous function.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import combinations

import sympy as sp
from flint import arb, ctx
from sympy import Expr, S

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import evaluate
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.core.balls.signs import by_value, compare, distinct
from infogap.core.calculus.search import middle
from infogap.core.language.printing import shown
from infogap.derive.notation import Q
from infogap.derive.paper.decisions import overall_risk
from infogap.derive.paper.stakes import Interval, Stakes, read_intervals
from infogap.errors import Undecided
from infogap.numeric.decisions.game import Game, Optimum, Search
from infogap.numeric.decisions.robustness import worst_risk
from infogap.numeric.decisions.rules import Mixed, Rule, Space, Squeezed, Zoned, balls, dot, risk_sign
from infogap.numeric.thresholds.points import ExactPoint, Point, Root

_ROUGH_BITS = 40
_GUARD_BITS = 24
_MOST_HALVINGS = 150
_BELOW, _ABOVE = (S.Zero, S.One), (S.One, S.Zero)  # ties broken as at slightly lower, or higher, odds


class TwoClasses(Game):
    def __init__(self, space: Space, stakes: Stakes) -> None:
        super().__init__(space, stakes)
        self._loss = stakes.loss
        self._rule = lru_cache(maxsize=64)(self._bayes_rule)
        self._halvings = 0

    def minimax(self, intervals: Sequence[Interval]) -> Search:
        odds, rule = self._peak if tuple(intervals) == read_intervals(None, 2) else self._peak_in(intervals)
        return lambda: Optimum(rule, _priors(odds), worst_risk(rule.risks(self._loss), intervals))

    def is_guaranteed(self, demand: Expr) -> bool:
        odds, rule = self._peak

        def exact() -> Expr | None:
            risks = rule.exact_risks(self._loss)
            if risks is None or odds.exact is None:
                return None
            return demand - (risks[1] if odds.exact == 0 else risks[0])  # in between, the two are equal

        def margin() -> arb:
            return ball(demand) - dot(_priors(odds), rule.risks(self._loss))

        return risk_sign(margin, exact, f"the demand {shown(demand)} equals the minimax risk") >= 0

    def most_robust(self, demand: Expr) -> Search:
        nominal, (peak, _) = self.stakes.priors[0] / self.stakes.priors[1], self._peak
        uphill = self._slope_sign(self._rule(nominal, _ABOVE))

        def excess(odds: Expr) -> arb:
            return dot(balls(_exact_priors(odds)), self._rule(odds).risks(self._loss)) - ball(demand)

        def exact_excess(odds: Expr) -> Expr | None:
            risks = self._rule(odds).exact_risks(self._loss)
            return None if risks is None else overall_risk(_exact_priors(odds), risks) - demand

        def sign_at(odds: Expr) -> int:
            question = f"the demand {shown(demand)} equals the Bayes risk at a kink"
            return risk_sign(lambda: excess(odds), lambda: exact_excess(odds), question)

        summit = peak.exact if peak.exact is not None else self._summit(peak, excess)
        stops = self._stops(nominal, summit) if uphill > 0 else self._stops(summit, nominal)[::-1]
        index = bisect_left(stops, 0, 1, len(stops) - 1, key=sign_at)
        if index < len(stops) - 1 and sign_at(stops[index]) == 0:
            odds: Point = ExactPoint(stops[index])
            # Every Bayes rule here is as robust; the one from the nominal side has the least nominal risk.
            rule: Rule = self._rule(stops[index], _BELOW if uphill > 0 else _ABOVE)
        else:
            low, high = stops[index - 1 : index + 1][::uphill]
            odds, rule = self._root(excess, exact_excess, low, high, rises=uphill > 0)
        width = min(self.stakes.widths, key=by_value)

        def search() -> Optimum:
            priors = _priors(odds)
            if self.stakes.distance is not None:
                return Optimum(rule, priors, evaluate(self.stakes.distance, {Q: priors[0]}, BALLS))
            return Optimum(rule, priors, uphill * (priors[0] - ball(self.stakes.priors[0])) / ball(width))

        return search

    @cached_property
    def _peak(self) -> tuple[Point, Rule]:
        return self._peak_in(read_intervals(None, 2))

    def _peak_in(self, intervals: Sequence[Interval]) -> tuple[Point, Rule]:
        """The odds at which B is greatest, and the Bayes rule there whose worst risk is least."""
        (low1, high1), (low2, high2) = intervals
        ends = max(low1, 1 - high2, key=by_value), min(high1, 1 - low2, key=by_value)
        stops = self._stops(*(sp.oo if end == 1 else end / (1 - end) for end in ends))
        last = len(stops) - 1
        index = bisect_left(stops, 0, 0, last, key=lambda odds: -self._slope_sign(self._rule(odds, _ABOVE)))
        stop, below = stops[index], self._rule(stops[index], _BELOW)
        if index == 0:
            return ExactPoint(stop), self._rule(stop, _ABOVE)
        if (sign := self._slope_sign(below)) == 0 or (sign > 0 and index == last):
            return ExactPoint(stop), below
        if sign > 0:
            return ExactPoint(stop), self._equaliser(below, self._rule(stop, _ABOVE))
        if self._adds_kinks(stops[index - 1], stop):
            return self._peak_in(intervals)
        return self._root(
            lambda odds: self._slope(self._rule(odds)),
            lambda odds: self._exact_slope(self._rule(odds)),
            stops[index - 1],
            stop,
            rises=False,
        )

    def _adds_kinks(self, low: Expr, high: Expr) -> bool:
        """Where atoms are many, their kinks are only listed once the odds have closed in on a few."""
        hidden = self.space.hidden_ratios(self._rule(low, _ABOVE), self._rule(high, _BELOW))
        self._halvings += hidden is None
        point = middle(ball(low), ball(high))
        if hidden is None and (point is None or self._halvings > _MOST_HALVINGS):
            raise Undecided("the least favourable prior lies among too many atoms")
        found = [rational(point)] if hidden is None else self._kinks_of(hidden)
        new = [odds for odds in found if compare(low, odds) < 0 < compare(high, odds)]
        self._kinks += new
        return bool(new)

    def _equaliser(self, below: Zoned, above: Zoned) -> Rule:
        """The lottery between the rules on the two sides of a kink that makes the class risks equal."""
        if self._slope_sign(above) == 0:
            return above

        def shares() -> list[arb]:
            rise, fall = self._slope(below), -self._slope(above)
            return [fall / (rise + fall), rise / (rise + fall)]

        up, down = self._exact_slope(below), self._exact_slope(above)
        exact = None if up is None or down is None else (-down / (up - down), up / (up - down))
        return Mixed([below, above], shares, exact)

    def _root(
        self,
        function: Callable[[Expr], arb],
        exact: Callable[[Expr], Expr | None],
        low: Expr,
        high: Expr,
        *,
        rises: bool,
    ) -> tuple[Point, Rule]:
        def vanishes_at(odds: Expr) -> bool:
            return (value := exact(odds)) is not None and is_zero(value)

        def probe(place: Point) -> arb:
            with working(ctx.prec + _GUARD_BITS):  # or the last steps would be spent on undecided signs
                return function(rational(place.ball()))

        if self.space.is_stepwise and high != sp.oo:  # B is linear between kinks
            first, second = exact(low), exact(high)
            if first is not None and second is not None:
                share = (second * _exact_priors(low)[0] - first * _exact_priors(high)[0]) / (second - first)
                return ExactPoint(share / (1 - share)), self._rule(low, _ABOVE)
        if compare(low, S.One) < 0 < compare(high, S.One) and vanishes_at(S.One):  # as symmetry makes it
            return ExactPoint(S.One), self._rule(S.One)
        root = Root(probe, vanishes_at, (ExactPoint(low), ExactPoint(high)), rises, low)
        with working(_ROUGH_BITS):  # most steps are spent here, where each is cheap
            odds = root.recognise()
        if odds is not None:
            return ExactPoint(odds), self._rule(odds)

        def ends() -> tuple[Zoned, Zoned]:
            enclosure = root.ball()
            first = rational(enclosure.lower()) if enclosure.lower() > ball(low) else low
            second = rational(enclosure.upper()) if enclosure.upper() < ball(high) else high
            return self._rule(first, _ABOVE), self._rule(second, _BELOW)

        return root, Squeezed(ends)

    def _summit(self, peak: Point, excess: Callable[[Expr], arb]) -> Expr:
        """Rational odds, near the peak, at which B certainly exceeds the demand."""
        found = []

        def margin() -> arb:
            found.append(rational(peak.ball()))
            return value if (value := excess(found[-1])) > 0 else arb.nan()

        risk_sign(margin, lambda: None, "the demand equals the minimax risk")
        return found[-1]

    def _stops(self, low: Expr, high: Expr) -> list[Expr]:
        return distinct([low, *(k for k in self._kinks if compare(low, k) < 0 < compare(high, k)), high])

    @cached_property
    def _kinks(self) -> list[Expr]:
        return self._kinks_of(self.space.flat_ratios())

    def _kinks_of(self, ratios: Sequence[tuple[Expr, Expr]]) -> list[Expr]:
        gaps = [self._loss[:, i] - self._loss[:, k] for i, k in combinations(range(self._loss.cols), 2)]
        trades = {-second / first for first, second in gaps if compare(first * second, S.Zero) < 0}
        flat = [(p1, p2) for p1, p2 in ratios if p1 != 0 and p2 != 0]
        return distinct(trade * p2 / p1 for trade in trades for p1, p2 in flat)

    def _bayes_rule(self, odds: Expr, then: tuple[Expr, Expr] | None = None) -> Zoned:
        if odds == sp.oo:
            return self.space.bayes_rule(self._loss, _ABOVE, _BELOW)
        return self.space.bayes_rule(self._loss, (odds, S.One), _ABOVE if odds == 0 else then)

    def _slope(self, rule: Rule) -> arb:
        first, second = rule.risks(self._loss)
        return first - second

    def _exact_slope(self, rule: Rule) -> Expr | None:
        risks = rule.exact_risks(self._loss)
        return None if risks is None else risks[0] - risks[1]

    def _slope_sign(self, rule: Rule) -> int:
        question = "the risks of the two classes are equal"
        return risk_sign(lambda: self._slope(rule), lambda: self._exact_slope(rule), question)


def _exact_priors(odds: Expr) -> tuple[Expr, Expr]:
    return _ABOVE if odds == sp.oo else (odds / (1 + odds), 1 / (1 + odds))


def _priors(odds: Point) -> list[arb]:
    if odds.exact is not None:
        return balls(_exact_priors(odds.exact))
    return [1 / (1 + 1 / odds.ball()), 1 / (1 + odds.ball())]
