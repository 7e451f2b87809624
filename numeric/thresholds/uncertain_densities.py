"""The robustness of a threshold to errors in the densities, and the threshold that maximises it.

Each worst error rate is the least of a few lines in α, so α̂ is the greatest of the horizons that each choice
of lines would give. That holds at every threshold, so each choice can be maximised by itself.
"""

from functools import reduce
from itertools import product

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.compiler import bound
from infogap.core.balls.precision import bits_for
from infogap.core.balls.real import BALLS
from infogap.core.balls.values import is_infinite
from infogap.core.language.algebra import ball
from infogap.core.reading import compare
from infogap.derive.notation import P, a, alpha, b, eps_c, lambda1, lambda2, u, v
from infogap.derive.paper import formulas
from infogap.derive.paper.setting import Setting
from infogap.derive.paper.uncertain_densities import (
    CONTAMINATION,
    error_at_rates,
    linear_robustness,
    r,
    rate_bounds,
)
from infogap.numeric.decisions.results import RobustToDensities
from infogap.numeric.thresholds.answers import GUARANTEED, INFEASIBLE, TRADEOFF, Robust
from infogap.numeric.thresholds.cells import search
from infogap.numeric.thresholds.goals import Cost, Errors, log_gap
from infogap.numeric.thresholds.minimax import ThresholdSolver
from infogap.numeric.thresholds.optima import Minimum, minimum
from infogap.numeric.thresholds.points import ExactPoint, Point


class DensitySolver(ThresholdSolver):
    def __init__(self, setting: Setting, model: str) -> None:
        super().__init__(setting)
        self.model = model
        self.errors = _Weighted(setting, self.class1, self.class2)
        # The error of calling every case class 2, and of calling every case class 1.
        self._blind = setting.prior * setting.weights[0], (1 - setting.prior) * setting.weights[1]

    def robust(self, demand: Expr, digits: int) -> Robust:
        with self.searching():
            bits_for(digits)
            bayes = self.bayes_minimum
            above_bayes, bits = self._versus(demand, formulas.error(), bayes.place, "the Bayes error")
            if above_bayes < 0:
                return self._answer(INFEASIBLE, None, demand, digits, bayes)
            if self.separable and self.model != CONTAMINATION:  # an envelope cannot widen a support
                return self._answer(GUARANTEED, self.limiting_point, demand, digits)
            safest = int(compare(*self._blind) > 0)
            if compare(demand, self._blind[safest]) >= 0:
                return self._answer(GUARANTEED, ExactPoint(sp.oo if safest else -sp.oo), demand, digits)
            if above_bayes == 0 or self.model == CONTAMINATION:  # α̂ then falls as the nominal error rises
                return self._answer(TRADEOFF, bayes.place, demand, digits, bayes, is_zero=above_bayes == 0)
            best = self._most_robust_in_envelope(demand, bits)
            return self._answer(TRADEOFF, best.place, demand, digits, best)

    def robustness(self, demand: Expr, threshold: Expr, digits: int) -> Robust:
        with self.searching():
            place = ExactPoint(threshold)
            above_nominal, _ = self._versus(demand, formulas.error(), place, "the nominal error")
            if above_nominal < 0:
                return self._answer(INFEASIBLE, place, demand, digits)
            if self.model == CONTAMINATION:
                can_err = threshold != sp.oo, threshold != -sp.oo
            else:
                can_err = (
                    compare(threshold, self.class1.support[1]) < 0,
                    compare(threshold, self.class2.support[0]) > 0,
                )
            if (
                compare(
                    demand, sp.Add(*(each for each, can in zip(self._blind, can_err, strict=True) if can))
                )
                >= 0
            ):
                return self._answer(GUARANTEED, place, demand, digits)
            return self._answer(TRADEOFF, place, demand, digits, is_zero=above_nominal == 0)

    def _most_robust_in_envelope(self, demand: Expr, bits: int) -> Minimum:
        """The demand is below both blind errors, so no rate reaches 1, and at most one is above ½."""
        small, large = rate_bounds(self.model)
        choices = (small, small), (large, small), (small, large)
        goals = [_Horizon(self.errors, demand, linear_robustness(*choice)) for choice in choices]
        return minimum([(goal, search(self.cells, goal, bits)) for goal in goals], bits)

    def _horizon(self, demand: Expr, place: Point) -> arb:
        lines = (*rate_bounds(self.model), sp.S.One)
        roots = [arb(0)]
        for choice in product(lines, repeat=2):
            start = self.errors.evaluate(error_at_rates(*choice).subs(alpha, 0), demand, place, place)
            if any(line.has(r) for line in choice) and not start > ball(demand):
                roots.append(self.errors.evaluate(linear_robustness(*choice), demand, place, place))
        return reduce(arb.max, roots)

    def _answer(
        self,
        regime: str,
        place: Point | None,
        demand: Expr,
        digits: int,
        best: Minimum | None = None,
        *,
        is_zero: bool = False,
    ) -> Robust:
        def compute() -> dict[str, arb]:
            if place is None:
                return {"robustness": arb(0)}
            if regime == TRADEOFF and not is_zero:
                return {"threshold": place.ball(), "robustness": self._horizon(demand, place)}
            return {
                "threshold": place.ball(),
                "robustness": arb.pos_inf() if regime == GUARANTEED else arb(0),
            }

        doubts = best.doubts if best else ()
        values = self._values(compute, doubts, digits)
        return RobustToDensities(
            regime=regime,
            threshold=values.get("threshold"),
            robustness=values["robustness"],
            worst_prior=None,
            ties=self._intervals(best.ties if best and place else (), digits),
            doubts=self._all_doubts(doubts),
        )


class _Weighted(Errors):
    """Here a formula may also hold the weights, as an error rate is an error over its weight."""

    def _evaluate(self, formula: Expr, demand: Expr, *errors: arb) -> arb:
        constants = map(ball, (self.setting.prior, *self.setting.weights, demand))
        return bound(formula, (a, b, P, lambda1, lambda2, eps_c), BALLS)(*errors, *constants)[0]

    def _substitute(self, formula: Expr, demand: Expr, *errors: Expr) -> Expr:
        weights = dict(zip((lambda1, lambda2), self.setting.weights, strict=True))
        return super()._substitute(formula, demand, *errors).xreplace(weights)


class _Horizon(Cost):
    """−α̂ for one choice of lines. Like Eq. 5 it is linear-fractional in the errors, so its search serves."""

    def __init__(self, errors: Errors, demand: Expr, horizon: Expr) -> None:
        self.errors, self.demand, self.formula = errors, demand, -horizon
        numerator, denominator = horizon.as_numer_denom()
        rate = sp.expand(numerator * formulas.slope(denominator) - formulas.slope(numerator) * denominator)
        self._rates = -rate.coeff(u) * lambda1, rate.coeff(v) * lambda2  # of −p1 and of p2

    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        if is_infinite(log_ratio):
            first, second = (arb(0), arb(1)) if log_ratio > 0 else (arb(1), arb(0))
        else:
            first, second = BALLS["Expit"](-log_ratio), BALLS["Expit"](log_ratio)
        fall, rise = (self.errors.evaluate(rate, self.demand, a_at, b_at) for rate in self._rates)
        return log_gap(second * rise, first * fall)

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        equation = densities[1] * self._rates[1] - densities[0] * self._rates[0]
        return self.errors.exactly(equation, point, self.demand)

    def cost(self, a_at: Point, b_at: Point) -> arb:
        if self.errors.nominal(a_at, b_at) > ball(self.demand):
            return arb.pos_inf()
        return self.errors.evaluate(self.formula, self.demand, a_at, b_at)
