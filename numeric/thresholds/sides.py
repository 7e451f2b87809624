"""The best threshold on each side of θl, and the side that the model's distance prefers.

On one side every distance grows with |Q* − P|, so one search serves them all.
"""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import is_infinite, sign_of
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.derive.models.infogap import KL, ODDS
from infogap.derive.notation import Q
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.numeric.thresholds.cells import slope_runs
from infogap.numeric.thresholds.goals import Fragility
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import TIE_BITS, Minimum, minimum, preferred, undecided_between


def _best_on_each(landscape: Landscape, goals: Sequence[Fragility], bits: int) -> list[Minimum]:
    """For the sides on which some threshold meets the demand."""
    found = []
    for goal in goals:
        runs = slope_runs(landscape.sides[goal.branch], goal, bits)
        with working(bits):
            ends = (end for run in runs for end in (run.low, run.high))
            is_out = all(is_infinite(goal.cost(end, end)) for end in ends)
        if not is_out or any(run.sign is None for run in runs):
            found.append(minimum([(goal, runs)], bits))
    return found


def losing_robustness(landscape: Landscape, demand: Expr) -> arb:
    """The greatest α̂ on the side that does worse; nan if that is in doubt."""
    goals = [Fragility(landscape.errors, demand, branch) for branch in Branch]
    found = _best_on_each(landscape, goals, FIRST_BITS)
    if any(each.doubts for each in found):
        return arb.nan()
    return -arb.max(*map(_cost, found)) if len(found) == 2 else arb(0)


def best_side(landscape: Landscape, goals: Sequence[Fragility], bits: int) -> Minimum:
    """`goals` has one for each side, from left to right."""
    found = _best_on_each(landscape, goals, bits)
    if len(found) == 1:
        return found[0]
    left, right = found
    doubts, order = left.doubts + right.doubts, _order(landscape, left, right, bits)
    if order is None:
        return replace(left, doubts=(*doubts, undecided_between([left.point, right.point])))
    if order == 0:
        ties = (tie for each in found for tie in each.ties or [(each.point, each.point)])
        first = found[preferred([left.point, right.point])]
        return replace(first, ties=tuple(ties), doubts=doubts)
    return replace(left if order < 0 else right, doubts=doubts)


def _order(landscape: Landscape, left: Minimum, right: Minimum, bits: int) -> int | None:
    """−1 if the left one is better, and 0 if they are proved to tie."""
    for extra in TIE_BITS:
        with working(bits + extra):
            if order := sign_of(_cost(left) - _cost(right)):
                return order
            first, second = map(_exact_distance, (left, right))
            if first is not None and second is not None and is_zero(first - second):
                return 0
            if not extra and is_even_handed(landscape) and landscape.is_symmetric:
                return 0
    return None


def _cost(found: Minimum) -> arb:
    """The goal's cost with the distance in place of |Q* − P|/w, and with the same sign."""
    goal, point = found.goal, found.point
    linear = goal.cost(point, point)
    if is_infinite(linear):
        return linear
    distance, side = goal.errors.distance(goal.demand, point), sign_of(linear)
    return distance.union(-distance) if side is None else side * distance


def _exact_distance(found: Minimum) -> Expr | None:
    errors = found.goal.errors
    prior = errors.exactly_at(formulas.prior_at_demand(), found.point, found.goal.demand)
    return None if prior is None else exactly_at(errors.setting.distance, {Q: prior})


def is_even_handed(landscape: Landscape) -> bool:
    """Whether the prior and the model treat the two classes alike."""
    setting = landscape.setting
    return setting.prior == sp.S.Half and (
        setting.model.is_linear
        or setting.model in (ODDS, KL)
        or is_zero(setting.distance - setting.exchanged().distance)
    )
