"""K classes and A actions: the way in from Python to Bayes, minimax and most robust rules."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import sympy as sp
from sympy import Expr

from infogap.api.classes import as_gaussians, classes_of, require_numbers, space_of
from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.reading import Number, compare, exact
from infogap.derive.laws.law import Law
from infogap.derive.paper.classes import Gaussian, listed, probabilities
from infogap.derive.paper.decisions import ErrorReject
from infogap.derive.paper.discriminants import scalar, square_root
from infogap.derive.paper.stakes import (
    read_intervals,
    read_loss,
    read_posterior_threshold,
    read_priors,
    read_reject,
    read_stakes,
)
from infogap.errors import InputError
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float_law import nearest_float
from infogap.numeric.decisions.curves import curve_point, gaussian_curve
from infogap.numeric.decisions.decider import Decider
from infogap.numeric.decisions.discriminant import Discriminant, floats
from infogap.numeric.decisions.line import Line
from infogap.numeric.decisions.outcomes import Outcomes
from infogap.numeric.decisions.pointwise import Densities, GaussianDensities, LineDensities, OutcomeDensities
from infogap.numeric.decisions.posterior_arrays import corrected, least_risk_actions, posterior_rows
from infogap.numeric.decisions.results import Decision, ErrorRejectCurve, in_digits
from infogap.numeric.decisions.rules import Space, Zoned
from infogap.numeric.thresholds.points import ExactPoint


class DecisionProblem:
    """Classes with their priors, and what each action costs in each of them.

    `loss` or `utility` has a row per true class and a column per action; the default is the 0-1 loss.
    `reject` adds a last action at that cost, and `reject_below` rejects where no posterior reaches it.
    Methods return floats; with `digits` they return `Value`s. Python counts classes and actions from 0.
    """

    def __init__(
        self,
        classes: Sequence[Any],
        priors: Sequence[Number] | None = None,
        loss: Any = None,
        *,
        utility: Any = None,
        reject: Any = None,
        reject_below: Number | None = None,
        uncertainty: str = "fractional",
    ) -> None:
        sources = listed(classes, "the classes")
        self._stakes = read_stakes(len(sources), priors, loss, utility, reject, reject_below, uncertainty)
        self._classes = classes_of(sources)

    @property
    def actions(self) -> tuple[str, ...]:
        """The name of each action, in the order of the columns of the loss matrix."""
        return self._stakes.actions

    def bayes(self, digits: int | None = None) -> Decision:
        """The rule of least nominal risk."""
        return in_digits(self._decider.bayes, digits)

    def minimax(self, intervals: Any = None, digits: int | None = None) -> Decision:
        """The rule of least worst risk: over all priors, or those within a (low, high) for each class."""
        bounds = read_intervals(intervals, len(self._classes))
        return in_digits(lambda n: self._decider.minimax(bounds, n), digits)

    def robust(self, demand: Number, digits: int | None = None) -> Decision:
        """The rule that keeps the risk within `demand` for the widest range of priors."""
        return in_digits(lambda n: self._decider.robust(exact(demand, "the demand"), n), digits)

    def assess(
        self, actions: Any = None, cuts: Any = None, demand: Number | None = None, digits: int | None = None
    ) -> Decision:
        """The risk of a given rule, by default the Bayes rule, and with a `demand` its robustness.

        `actions` has one item for each zone that the `cuts` leave, or for each outcome: an action's name or
        index, or a list with the chance of each action. With `cuts` alone, the actions come in order.
        """
        wanted = None if demand is None else exact(demand, "the demand")
        if actions is None and cuts is None:
            return in_digits(lambda n: self._decider.bayes(n, wanted), digits)
        rule = self._given_rule(actions, cuts)
        return in_digits(lambda n: self._decider.assess(rule, n, wanted), digits)

    def posteriors(self, points: Any, digits: int | None = None) -> Any:
        """P(class | x), with the classes in the last axis. With `digits`, at one exact point."""
        if digits is None:
            return self._densities.posteriors(points)
        return self._densities.at(points, digits).posteriors

    def decide(self, points: Any) -> Any:
        """The index of the Bayes action at each point, in float64."""
        beliefs = self.posteriors(points)
        if np.isnan(beliefs).any():
            raise InputError("there is no decision at a nan, or where the density is 0 or infinite")
        return least_risk_actions(beliefs, floats(self._stakes.loss), np.ones(len(self._classes)), None)

    def error_reject(self, thresholds: Any, digits: int | None = None) -> ErrorRejectCurve:
        """The error-reject curve of the 0-1 loss at posterior thresholds; with `digits`, at one."""
        priors = self._stakes.priors
        if digits is not None:
            return curve_point(self._space, priors, read_posterior_threshold(thresholds), digits)
        given = float_array(thresholds, "the posterior thresholds")
        if not ((given >= 0) & (given <= 1)).all():
            raise InputError("a posterior threshold must lie between 0 and 1")
        doubts = ["computed in float64; pass digits for a certificate"]
        if (distance := self._distance) is not None and distance.is_number:
            error, rejected = gaussian_curve(priors[0], distance, given)
        else:
            exactly = map(read_posterior_threshold, given.ravel().tolist())
            points = [curve_point(self._space, priors, threshold, FLOAT_DIGITS) for threshold in exactly]
            rates = np.array([(float(point.error), float(point.rejected)) for point in points])
            error, rejected = rates.T.reshape((2, *given.shape))
            doubts = sorted({reason for point in points for reason in point.doubts})
        return ErrorRejectCurve(
            threshold=given[()], error=error[()], rejected=rejected[()], doubts=tuple(doubts)
        )

    def error_reject_formula(self, timeout: float = 60.0) -> ErrorReject | None:
        """The curve of two classes in closed form, in the posterior threshold t; None if none is found."""
        from infogap.api.error_reject import from_bayes_threshold, from_distance

        if self._distance is not None:
            return from_distance(self._stakes.priors[0], self._distance)
        if len(self._classes) == 2 and isinstance(self._classes[0], Law):
            return from_bayes_threshold(self._classes, self._stakes.priors, timeout)
        return None

    def discriminant(self, first: int = 0, second: int = 1) -> Discriminant:
        """The log posterior odds of one Gaussian class to another. Their parameters may be symbols."""
        gaussians, count = as_gaussians(self._classes), len(self._classes)
        if gaussians is None:
            raise InputError("discriminants are for normal and mvnormal classes")
        if first == second or not all(isinstance(j, Integral) and 0 <= j < count for j in (first, second)):
            raise InputError(f"a discriminant is between two different classes, from 0 to {count - 1}")
        priors = self._stakes.priors
        return Discriminant((priors[first], priors[second]), (gaussians[first], gaussians[second]))

    def __repr__(self) -> str:
        return f"<DecisionProblem of {len(self._classes)} classes; actions: {', '.join(self.actions)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "_stakes": self._stakes,
            "_classes": self._classes,
        }  # the rest holds balls, which do not pickle

    @cached_property
    def _space(self) -> Space:
        return space_of(self._classes)

    @cached_property
    def _decider(self) -> Decider:
        return Decider(self._space, self._stakes)

    @cached_property
    def _densities(self) -> Densities:
        if isinstance(self._classes[0], Gaussian):
            require_numbers(self._classes)
            return GaussianDensities(self._classes, self._stakes)
        if isinstance(self._space, Outcomes):
            return OutcomeDensities(self._space, self._stakes)
        assert isinstance(self._space, Line)
        return LineDensities(self._space, self._stakes)

    @cached_property
    def _distance(self) -> Expr | None:
        """Mahalanobis', if the classes are two distinct Gaussians of equal covariance."""
        pair = as_gaussians(self._classes) or ()
        if len(pair) != 2 or pair[0].covariance != pair[1].covariance or pair[0].mean == pair[1].mean:
            return None
        offset = pair[1].mean - pair[0].mean
        return square_root(scalar(offset.T * pair[0].covariance.inv() * offset))

    def _given_rule(self, actions: Any, cuts: Any) -> Zoned:
        space = self._space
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


def decide(
    posteriors: Any,
    loss: Any = None,
    *,
    utility: Any = None,
    reject: Any = None,
    reject_below: Number | None = None,
    old_priors: Sequence[Number] | None = None,
    new_priors: Sequence[Number] | None = None,
) -> Any:
    """The index of the action of least risk for each row of posteriors; rejection is the last index.

    With `old_priors` and `new_priors`, the posteriors are first corrected from the one to the other.
    """
    rows = posterior_rows(posteriors)
    count = rows.shape[-1]
    if reject is not None and reject_below is not None:
        raise InputError("give a reject cost or a posterior threshold, not both")
    matrix = (
        1 - np.eye(count) if loss is None and utility is None else floats(read_loss(count, loss, utility))
    )
    if reject is not None:
        matrix = np.column_stack([matrix, list(map(nearest_float, read_reject(reject, count)))])
    threshold = None if reject_below is None else nearest_float(read_posterior_threshold(reject_below))
    unchanged = old_priors is None and new_priors is None
    factors = np.ones(count) if unchanged else _correction(old_priors, new_priors, count)
    return least_risk_actions(rows, matrix, factors, threshold)


def correct_posteriors(posteriors: Any, old_priors: Sequence[Number], new_priors: Sequence[Number]) -> Any:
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
    return np.array([nearest_float(after / before) for before, after in zip(old, new, strict=True)])
