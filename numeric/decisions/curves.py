"""The error-reject curve: reject where no posterior reaches a threshold, else take the likeliest class."""

from collections.abc import Sequence

import numpy as np
from flint import arb
from sympy import Expr

from infogap.core.balls.compiler import bound
from infogap.core.balls.constants import ball, nearest_float
from infogap.core.balls.precision import FIRST_BITS, recording, working
from infogap.core.balls.values import Value, to_digits
from infogap.derive.notation import P
from infogap.derive.paper.decisions import delta, gaussian_error_reject, t, with_reject, zero_one_loss
from infogap.numeric.answers import ErrorRejectCurve
from infogap.numeric.arrays.float64 import FLOAT64, Array
from infogap.numeric.decisions.rules import Balls, Space, balls, dot


def error_and_rejected(priors: Sequence[arb], confusion: Balls) -> tuple[arb, arb]:
    """For a rule whose actions are the classes and, last, rejection."""
    wrong = [sum(row[:j] + row[j + 1 : -1], arb(0)) for j, row in enumerate(confusion)]
    return dot(priors, wrong), dot(priors, [row[-1] for row in confusion])


def curve_point(
    space: Space, priors: Sequence[Expr], threshold: Expr, digits: int
) -> ErrorRejectCurve[Value]:
    """A posterior threshold t is the same rule as a reject cost of 1 − t."""
    loss, doubts = with_reject(zero_one_loss(space.count), [1 - threshold] * space.count), set[str]()

    def compute() -> dict[str, arb]:
        error, rejected = error_and_rejected(balls(priors), rule.confusion())
        return {"threshold": ball(threshold), "error": error, "rejected": rejected}

    with working(FIRST_BITS), recording(doubts):
        rule = space.bayes_rule(loss, priors)
        values = to_digits(compute, digits)
    doubts |= space.doubts
    for value in values.values():
        value.certified = not doubts
    return ErrorRejectCurve(**values, doubts=tuple(sorted(doubts)))


def gaussian_curve(prior: Expr, distance: Expr, thresholds: Array) -> tuple[Array, Array]:
    """The errors and the rejected shares from the closed form, for two Gaussians of equal covariance."""
    formula = gaussian_error_reject()
    arguments = (
        np.maximum(thresholds, 0.5),
        np.float64(nearest_float(prior)),
        np.float64(nearest_float(distance)),
    )
    with np.errstate(all="ignore"):
        error, rejected = (
            bound(rate, (t, P, delta), FLOAT64)(*arguments)[0] for rate in (formula.error, formula.rejected)
        )
    return error, np.maximum(rejected, 0)
