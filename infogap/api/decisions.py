"""K classes and A actions: the way in from Python to Bayes, minimax and most robust rules."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any, overload

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy import Expr, ImmutableMatrix

from infogap.api.arguments import Let, Numbers, Source
from infogap.api.classes import as_gaussians, classes_of
from infogap.api.distributions import written_out
from infogap.api.guarding import Seconds, timed
from infogap.api.situation import Situation
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.balls.signs import compare
from infogap.core.balls.values import Value
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.reading import Number, exact
from infogap.derive.laws.law import Law
from infogap.derive.paper.classes import listed, probabilities
from infogap.derive.paper.decisions import ErrorReject
from infogap.derive.paper.stakes import (
    read_intervals,
    read_loss,
    read_posterior_threshold,
    read_priors,
    read_reject,
    read_stakes,
)
from infogap.errors import InputError
from infogap.numeric.answers import IN_FLOAT64, Decision, ErrorRejectCurve, in_digits
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.decisions.curves import curve_point, gaussian_curve
from infogap.numeric.decisions.discriminant import Discriminant
from infogap.numeric.decisions.outcomes import Outcomes
from infogap.numeric.decisions.posterior_arrays import (
    corrected,
    float_losses,
    least_risk_actions,
    posterior_rows,
)
from infogap.numeric.decisions.rules import Zoned
from infogap.numeric.thresholds.points import ExactPoint


class DecisionProblem:
    """Classes with their priors, and what each action costs in each of them.

    `loss` or `utility` has a row per true class and a column per action; the default is the 0-1 loss.
    `reject` adds a last action at that cost, and `reject_below` rejects where no posterior reaches it.
    Methods return floats; with `digits` they return `Value`s. Python counts classes and actions from 0.
    After `timeout` seconds a method raises `OutOfTime`.
    """

    @undecided_if_sympy_fails()
    def __init__(
        self,
        classes: Sequence[Source],
        priors: Numbers | None = None,
        loss: Numbers | None = None,
        *,
        utility: Numbers | None = None,
        reject: Number | Numbers | None = None,
        reject_below: Number | None = None,
        uncertainty: str = "fractional",
        let: Let = (),
    ) -> None:
        sources = written_out(listed(classes, "the classes"), let)
        stakes = read_stakes(len(sources), priors, loss, utility, reject, reject_below, uncertainty)
        self._posed = Situation(classes_of(sources), stakes)

    @property
    def actions(self) -> tuple[str, ...]:
        """The name of each action, in the order of the columns of the loss matrix."""
        return self._posed.stakes.actions

    @overload
    def bayes(self, digits: None = None, *, timeout: Seconds = None) -> Decision[float]: ...
    @overload
    def bayes(self, digits: int, *, timeout: Seconds = None) -> Decision[Value]: ...
    @timed
    def bayes(self, digits: int | None = None) -> Decision[Any]:
        """The rule of least nominal risk."""
        return in_digits(self._posed.decider.bayes, digits)

    @overload
    def minimax(
        self, intervals: Numbers | None = None, digits: None = None, *, timeout: Seconds = None
    ) -> Decision[float]: ...
    @overload
    def minimax(
        self, intervals: Numbers | None, digits: int, *, timeout: Seconds = None
    ) -> Decision[Value]: ...
    @overload
    def minimax(
        self, intervals: Numbers | None = None, *, digits: int, timeout: Seconds = None
    ) -> Decision[Value]: ...
    @timed
    def minimax(self, intervals: Numbers | None = None, digits: int | None = None) -> Decision[Any]:
        """The rule of least worst risk: over all priors, or those within a (low, high) for each class."""
        bounds = read_intervals(intervals, len(self._posed.classes))
        return in_digits(lambda n: self._posed.decider.minimax(bounds, n), digits)

    @overload
    def robust(self, demand: Number, digits: None = None, *, timeout: Seconds = None) -> Decision[float]: ...
    @overload
    def robust(self, demand: Number, digits: int, *, timeout: Seconds = None) -> Decision[Value]: ...
    @timed
    def robust(self, demand: Number, digits: int | None = None) -> Decision[Any]:
        """The rule that keeps the risk within `demand` for the widest range of priors."""
        return in_digits(lambda n: self._posed.decider.robust(exact(demand, "the demand"), n), digits)

    @overload
    def assess(
        self,
        actions: Numbers | None = None,
        cuts: Numbers | None = None,
        demand: Number | None = None,
        digits: None = None,
        *,
        timeout: Seconds = None,
    ) -> Decision[float]: ...
    @overload
    def assess(
        self,
        actions: Numbers | None,
        cuts: Numbers | None,
        demand: Number | None,
        digits: int,
        *,
        timeout: Seconds = None,
    ) -> Decision[Value]: ...
    @overload
    def assess(
        self,
        actions: Numbers | None = None,
        cuts: Numbers | None = None,
        demand: Number | None = None,
        *,
        digits: int,
        timeout: Seconds = None,
    ) -> Decision[Value]: ...
    @timed
    def assess(
        self,
        actions: Numbers | None = None,
        cuts: Numbers | None = None,
        demand: Number | None = None,
        digits: int | None = None,
    ) -> Decision[Any]:
        """The risk of a given rule, by default the Bayes rule, and with a `demand` its robustness.

        `actions` has one item for each zone that the `cuts` leave, or for each outcome: an action's name or
        index, or a list with the chance of each action. With `cuts` alone, the actions come in order.
        """
        wanted = None if demand is None else exact(demand, "the demand")
        if actions is None and cuts is None:
            return in_digits(lambda n: self._posed.decider.bayes(n, wanted), digits)
        rule = self._given_rule(actions, cuts)
        return in_digits(lambda n: self._posed.decider.assess(rule, n, wanted), digits)

    @overload
    def posteriors(
        self, points: Number | Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> Array: ...
    @overload
    def posteriors(
        self, points: Number | Numbers, digits: int, *, timeout: Seconds = None
    ) -> tuple[Value, ...]: ...
    @timed
    def posteriors(self, points: Number | Numbers, digits: int | None = None) -> Any:
        """P(class | x), with the classes in the last axis. With `digits`, at one exact point."""
        if digits is None:
            return self._posed.densities.posteriors(points)
        return self._posed.densities.at(points, digits).posteriors

    def decide(self, points: Number | Numbers, *, timeout: Seconds = None) -> NDArray[np.intp]:
        """The index of the Bayes action at each point, in float64."""
        beliefs = self.posteriors(points, timeout=timeout)
        if np.isnan(beliefs).any():
            raise InputError("there is no decision at a nan, or where the density is 0 or infinite")
        return least_risk_actions(
            beliefs, float_losses(self._posed.stakes.loss), np.ones(len(self._posed.classes)), None
        )

    @overload
    def error_reject(
        self, thresholds: Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> ErrorRejectCurve[Array]: ...
    @overload
    def error_reject(
        self, thresholds: Number, digits: None = None, *, timeout: Seconds = None
    ) -> ErrorRejectCurve[float]: ...
    @overload
    def error_reject(
        self, thresholds: Number, digits: int, *, timeout: Seconds = None
    ) -> ErrorRejectCurve[Value]: ...
    @timed
    def error_reject(self, thresholds: Number | Numbers, digits: int | None = None) -> ErrorRejectCurve[Any]:
        """The error-reject curve of the 0-1 loss at posterior thresholds; with `digits`, at one."""
        priors = self._posed.stakes.priors
        if digits is not None:
            return curve_point(self._posed.space, priors, read_posterior_threshold(thresholds), digits)
        given = float_array(thresholds, "the posterior thresholds")
        if not ((given >= 0) & (given <= 1)).all():
            raise InputError("a posterior threshold must lie between 0 and 1")
        doubts = [IN_FLOAT64]
        if (distance := self._posed.distance) is not None and distance.is_number:
            error, rejected = gaussian_curve(priors[0], distance, given)
        else:
            exactly = map(read_posterior_threshold, given.ravel().tolist())
            points = [
                curve_point(self._posed.space, priors, threshold, FLOAT_DIGITS) for threshold in exactly
            ]
            rates = np.array([(float(point.error), float(point.rejected)) for point in points])
            error, rejected = rates.T.reshape((2, *given.shape))
            doubts = sorted({reason for point in points for reason in point.doubts})
        return ErrorRejectCurve(
            threshold=given[()], error=error[()], rejected=rejected[()], doubts=tuple(doubts)
        )

    @undecided_if_sympy_fails()
    def error_reject_formula(self, timeout: float = 60.0) -> ErrorReject | None:
        """The curve of two classes in closed form, in the posterior threshold t; None if none is found."""
        from infogap.api.error_reject import from_bayes_threshold, from_distance

        if self._posed.distance is not None:
            return from_distance(self._posed.stakes.priors[0], self._posed.distance)
        classes = self._posed.classes
        if len(classes) == 2 and all(isinstance(each, Law) and not each.has_atoms for each in classes):
            return from_bayes_threshold(classes, self._posed.stakes.priors, timeout)
        return None

    @undecided_if_sympy_fails()
    def discriminant(self, first: int = 0, second: int = 1) -> Discriminant:
        """The log posterior odds of one Gaussian class to another. Their parameters may be symbols."""
        gaussians, count = as_gaussians(self._posed.classes), len(self._posed.classes)
        if gaussians is None:
            raise InputError("discriminants are for normal and mvnormal classes")
        if first == second or not all(isinstance(j, Integral) and 0 <= j < count for j in (first, second)):
            raise InputError(f"a discriminant is between two different classes, from 0 to {count - 1}")
        priors = self._posed.stakes.priors
        return Discriminant((priors[first], priors[second]), (gaussians[first], gaussians[second]))

    def __repr__(self) -> str:
        return f"<DecisionProblem of {len(self._posed.classes)} classes; actions: {', '.join(self.actions)}>"

    def _given_rule(self, actions: Any, cuts: Any) -> Zoned:
        space = self._posed.space
        if isinstance(space, Outcomes) and cuts is not None:
            raise InputError("discrete classes have no cuts; give an action for each outcome")
        inner = [exact(cut, "a cut") for cut in listed(() if cuts is None else cuts, "the cuts")]
        if any(compare(left, right) >= 0 for left, right in pairwise(inner)):
            raise InputError("the cuts must increase")
        places = space.cuts if isinstance(space, Outcomes) else list(map(ExactPoint, [-sp.oo, *inner, sp.oo]))
        rows = listed(range(len(places) - 1) if actions is None else actions, "the actions")
        if len(rows) != len(places) - 1:
            what = "outcome" if isinstance(space, Outcomes) else "zone that the cuts leave"
            raise InputError(f"the rule needs an action for each {what}: {len(places) - 1}, not {len(rows)}")
        return Zoned(space, places, [self._chances(row) for row in rows])

    def _chances(self, given: Any) -> tuple[Expr, ...]:
        names = self.actions
        if not isinstance(given, str | Integral):
            chances = probabilities(given, "the chances of the actions")
            if len(chances) != len(names):
                raise InputError(f"a lottery needs a chance for each of the {len(names)} actions")
            return chances
        if given not in (*names, *range(len(names))):
            raise InputError(f"there is no such action; the actions are {', '.join(names)}")
        return tuple(sp.Integer(given in (index, name)) for index, name in enumerate(names))


def situation(problem: DecisionProblem) -> Situation:
    """What the rest of the package may know of a problem."""
    return problem._posed


@undecided_if_sympy_fails()
def decide(
    posteriors: Numbers,
    loss: Numbers | None = None,
    *,
    utility: Numbers | None = None,
    reject: Number | Numbers | None = None,
    reject_below: Number | None = None,
    old_priors: Numbers | None = None,
    new_priors: Numbers | None = None,
) -> NDArray[np.intp]:
    """The index of the action of least risk for each row of posteriors; rejection is the last index.

    With `old_priors` and `new_priors`, the posteriors are first corrected from the one to the other.
    """
    rows = posterior_rows(posteriors)
    count = rows.shape[-1]
    if reject is not None and reject_below is not None:
        raise InputError("give a reject cost or a posterior threshold, not both")
    is_plain = loss is None and utility is None
    matrix = 1 - np.eye(count) if is_plain else float_losses(read_loss(count, loss, utility))
    if reject is not None:
        matrix = np.column_stack([matrix, float_losses(ImmutableMatrix(read_reject(reject, count)))])
    threshold = None if reject_below is None else nearest_float(read_posterior_threshold(reject_below))
    unchanged = old_priors is None and new_priors is None
    factors = np.ones(count) if unchanged else _correction(old_priors, new_priors, count)
    return least_risk_actions(rows, matrix, factors, threshold)


@undecided_if_sympy_fails()
def correct_posteriors(posteriors: Numbers, old_priors: Numbers, new_priors: Numbers) -> Array:
    """The posteriors of a classifier that learnt under `old_priors`, as they are under `new_priors`."""
    rows = posterior_rows(posteriors)
    return corrected(rows, _correction(old_priors, new_priors, rows.shape[-1]))


def _correction(old_priors: Any, new_priors: Any, count: int) -> Any:
    if old_priors is None or new_priors is None:
        raise InputError("a correction needs both the old priors and the new ones")
    old, new = (
        read_priors(old_priors, count, "the old priors"),
        read_priors(new_priors, count, "the new priors"),
    )
    if sp.S.Zero in old:
        raise InputError("every old prior must be positive")
    factors = [after / before for before, after in zip(old, new, strict=True)]
    floats = np.array([nearest_float(factor) for factor in factors])
    if any(factor != 0 and not 1e-300 < size < 1e300 for factor, size in zip(factors, floats, strict=True)):
        raise InputError("a new prior over its old one is beyond the range of float64")
    return floats
