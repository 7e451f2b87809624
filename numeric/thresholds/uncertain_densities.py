"""The robustness of a threshold to errors in the densities, and the threshold that maximises it.

Each worst error rate is the least of a few lines in α, so α̂ is the greatest of the horizons that each choice
of lines would give. That holds at every threshold, so each choice can be maximised by itself.
"""

from functools import reduce
from itertools import compress, product

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.signs import compare
from infogap.derive.models.infogap import CONTAMINATION, r
from infogap.derive.notation import alpha, lambda1, lambda2, u, v
from infogap.derive.paper import formulas
from infogap.derive.paper.uncertain_densities import error_at_rates, linear_robustness
from infogap.numeric.answers import GUARANTEED, TRADEOFF
from infogap.numeric.thresholds.cells import slope_runs
from infogap.numeric.thresholds.goals import Cost, Errors, log_gap, shares_of
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import Choice, Robustness, minimum
from infogap.numeric.thresholds.points import ExactPoint, Point


class UncertainDensities:
    """It answers what `UncertainPrior` does."""

    def __init__(self, landscape: Landscape) -> None:
        setting = landscape.setting
        self._landscape, self._model = landscape, setting.model
        # The error of calling every case class 2, and of calling every case class 1.
        self._blind = setting.prior * setting.weights[0], (1 - setting.prior) * setting.weights[1]

    def most_robust(self, demand: Expr, *, is_least: bool, bits: int) -> Robustness:
        landscape = self._landscape
        if landscape.separable and self._model != CONTAMINATION:  # an envelope cannot widen a support
            return Robustness(GUARANTEED, Choice(landscape.limiting.point))
        safest = int(compare(*self._blind) > 0)
        if compare(demand, self._blind[safest]) >= 0:
            return Robustness(GUARANTEED, Choice(ExactPoint(sp.oo if safest else -sp.oo)))
        if is_least or self._model == CONTAMINATION:  # α̂ then falls as the nominal error rises
            return self.tradeoff(demand, landscape.bayes_minimum, is_nominal=is_least)
        # The demand is below both blind errors, so no rate reaches 1, and at most one is above ½.
        small, large = self._model.rate_bounds
        choices = (small, small), (large, small), (small, large)
        goals = [_Horizon(landscape.errors, demand, linear_robustness(*choice)) for choice in choices]
        best = minimum([(goal, slope_runs(landscape.cells, goal, bits)) for goal in goals], bits)
        return self.tradeoff(demand, best, is_nominal=False)

    def is_guaranteed(self, demand: Expr, point: Point) -> bool:
        """Whether the demand holds even if each class that can err always does."""
        bottom, top = self._landscape.error_free
        if self._model == CONTAMINATION:
            bottom, top = ExactPoint(-sp.oo), ExactPoint(sp.oo)
        can_err = (
            compare(point.exact, top.exact) < 0,
            compare(point.exact, bottom.exact) + bottom.is_before > 0,
        )
        return compare(demand, sp.Add(*compress(self._blind, can_err))) >= 0

    def tradeoff(self, demand: Expr, choice: Choice, *, is_nominal: bool) -> Robustness:
        if is_nominal:
            return Robustness(TRADEOFF, choice)
        return Robustness(TRADEOFF, choice, lambda: {"robustness": self._horizon(demand, choice.point)})

    def _horizon(self, demand: Expr, point: Point) -> arb:
        errors, roots = self._landscape.errors, [arb(0)]
        for lines in product((*self._model.rate_bounds, sp.S.One), repeat=2):
            start = errors.evaluate(error_at_rates(*lines).subs(alpha, 0), demand, point, point)
            if any(line.has(r) for line in lines) and not start > ball(demand):
                roots.append(errors.evaluate(linear_robustness(*lines), demand, point, point))
        return reduce(arb.max, roots)


class _Horizon(Cost):
    """−α̂ for one choice of lines. Like Eq. 5 it is linear-fractional in the errors, so its search serves."""

    def __init__(self, errors: Errors, demand: Expr, horizon: Expr) -> None:
        self.errors, self.demand, self.formula = errors, demand, -horizon
        numerator, denominator = horizon.as_numer_denom()
        rate = sp.expand(numerator * formulas.slope(denominator) - formulas.slope(numerator) * denominator)
        self._rates = -rate.coeff(u) * lambda1, rate.coeff(v) * lambda2  # of −p1 and of p2

    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        first, second = shares_of(log_ratio)
        fall, rise = (self.errors.evaluate(rate, self.demand, a_at, b_at) for rate in self._rates)
        return log_gap(second * rise, first * fall)

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        equation = densities[1] * self._rates[1] - densities[0] * self._rates[0]
        return self.errors.exactly(equation, point, self.demand)
