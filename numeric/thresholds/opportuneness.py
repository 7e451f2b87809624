"""The opportuneness β̂ of a threshold, and the threshold that minimises it.

β̂ is the least horizon at which some allowed prior brings the error down to a windfall.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.signs import compare
from infogap.core.language.expressions import bits_in
from infogap.derive.notation import a, b
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.numeric.thresholds.goals import Remoteness
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import Choice
from infogap.numeric.thresholds.points import Point
from infogap.numeric.thresholds.sides import best_side

_MOST_EXTRA_BITS = 4_000


class Opportunity(NamedTuple):
    """A threshold; `numbers` encloses β̂ and, where that is finite, the best prior."""

    choice: Choice
    numbers: Callable[[], dict[str, arb]] = lambda: {"opportuneness": arb.pos_inf()}
    is_shown: bool = True  # not if every threshold is equally hopeless


def most_opportune(landscape: Landscape, windfall: Expr) -> Opportunity:
    bayes = landscape.bayes_minimum
    side, bits = _versus(landscape, windfall, formulas.error(), bayes.point, "the Bayes error")
    if side >= 0:  # above the Bayes error its neighbours have β̂ = 0 too, and it has the least error of them
        return _at_nominal(landscape, bayes)
    size = compare(windfall, sp.S.Zero)
    if size < 0:
        return Opportunity(Choice(bayes.point), is_shown=False)
    if size == 0:
        return _without_error(landscape)
    # Q* is about as near to 0 or 1 as the windfall is small.
    bits += min(bits_in(windfall), _MOST_EXTRA_BITS) // 64 * 64
    goals = [Remoteness(landscape.errors, windfall, branch) for branch in (Branch.MIRRORED, Branch.PAPER)]
    return _inside(landscape, windfall, best_side(landscape, goals, bits))


def opportuneness(landscape: Landscape, windfall: Expr, point: Point) -> Opportunity:
    given = Choice(point)
    if _versus(landscape, windfall, formulas.error(), point, "the nominal error")[0] >= 0:
        return _at_nominal(landscape, given)
    for error, prior in ((b, 0), (a, 1)):  # each is the whole error at that prior
        side, _ = _versus(landscape, windfall, error, point, "an error")
        if side >= 0:
            return _inside(landscape, windfall, given) if side else _at_end(landscape, given, prior)
    return Opportunity(given)


def _versus(landscape: Landscape, windfall: Expr, formula: Expr, place: Point, name: str) -> tuple[int, int]:
    return landscape.versus(windfall, formula, place, name, level="windfall")


def _at_nominal(landscape: Landscape, choice: Choice) -> Opportunity:
    return Opportunity(choice, lambda: {"opportuneness": arb(0), "best_prior": ball(landscape.setting.prior)})


def _inside(landscape: Landscape, windfall: Expr, choice: Choice) -> Opportunity:
    errors, point = landscape.errors, choice.point
    return Opportunity(
        choice,
        lambda: {
            "opportuneness": errors.distance(windfall, point),
            "best_prior": errors.value(formulas.prior_at_demand(), windfall, point),
        },
    )


def _at_end(landscape: Landscape, choice: Choice, prior: int) -> Opportunity:
    distance, doubts = landscape.setting.distance_to_end(prior)
    choice = replace(choice, doubts=choice.doubts + doubts)
    if distance is sp.oo:
        return Opportunity(choice)
    return Opportunity(choice, lambda: {"opportuneness": ball(distance), "best_prior": arb(prior)})


def _without_error(landscape: Landscape) -> Opportunity:
    """No error at all needs a prior of 0 or 1, and a threshold that never errs on the class that is left."""
    (first, doubts1), (second, doubts2) = map(landscape.setting.distance_to_end, (0, 1))
    bottom, top = landscape.error_free
    if first is second is sp.oo:
        return Opportunity(Choice(top, doubts=doubts1 + doubts2), is_shown=False)
    order = compare(first, second)
    spans = [(landscape.edges[0], bottom)] * (order <= 0) + [(top, landscape.edges[-1])] * (order >= 0)
    is_unique = order != 0 and compare(*(end.exact for end in spans[0])) == 0
    lowest = landscape.edges[0] if bottom.reported().is_before else bottom
    choice = Choice(top if order > 0 else lowest, () if is_unique else tuple(spans), doubts1 + doubts2)
    return _at_end(landscape, choice, int(order > 0))
