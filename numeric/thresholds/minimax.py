"""Γ-minimax: the threshold whose worst error over an interval of priors is least."""

from dataclasses import replace

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball, is_infinite
from infogap.core.balls.signs import compare
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.numeric.thresholds.cells import slope_runs
from infogap.numeric.thresholds.goals import Cost, Errors
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import Minimum, minimum
from infogap.numeric.thresholds.points import Point


class ErrorAtPrior(Cost):
    """Eq. 2 at any prior, on the cells of the two classes themselves."""

    def __init__(self, errors: Errors, prior: Expr) -> None:
        self.errors = Errors(replace(errors.setting, prior=prior), errors.class1, errors.class2)
        self.formula = formulas.error()
        first, second = errors.setting.weights
        self.shares = prior * first, (1 - prior) * second

    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        if 0 not in self.shares:
            return log_ratio + (ball(self.shares[1]) / ball(self.shares[0])).log()
        side = 1 if self.shares[0] == 0 else -1  # one error alone counts; it is flat where its density is 0
        return arb(0 if is_infinite(log_ratio) and side * log_ratio < 0 else side)

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        return self.shares[1] * densities[1] - self.shares[0] * densities[0]

    def cost(self, a_at: Point, b_at: Point) -> arb:
        return self.errors.nominal(a_at, b_at)


def least_worst(landscape: Landscape, low: Expr, high: Expr) -> Minimum | None:
    """None for θl. Below it the highest prior is the worst, and above it the lowest."""
    if compare(low, high) == 0:  # its ties may reach across θl
        goal = ErrorAtPrior(landscape.errors, low)
        return minimum([(goal, slope_runs(landscape.cells, goal))])
    searches = []
    for branch, prior, futile in ((Branch.MIRRORED, high, sp.S.One), (Branch.PAPER, low, sp.S.Zero)):
        goal = ErrorAtPrior(landscape.errors, prior)
        if not landscape.is_balanced:
            searches.append((goal, slope_runs(landscape.sides[branch], goal)))
        elif compare(prior, futile):  # at a prior of 0 or 1 the error only grows away from θl
            runs = slope_runs(landscape.sides[branch], goal)
            best = minimum([(goal, runs)])
            if best.point not in landscape.balance or best.ties or best.doubts:
                searches.append((goal, runs))
    return minimum(searches) if searches else None
