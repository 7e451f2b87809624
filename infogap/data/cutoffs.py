"""The thresholds of a fitted problem, and how each fares in the model and on the data."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from sympy import Expr

from infogap.api.arguments import Source
from infogap.api.distributions import distribution
from infogap.api.problem import Problem, formulation
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.balls.values import Value
from infogap.numeric.answers import Robust, Solution, in_digits
from infogap.numeric.arrays.float64 import Array

ESTIMATED = "the classes are estimated from a sample"
DIGITS = 15

Found = Solution[Any] | Robust[Any, Any, Any]


@dataclass(frozen=True)
class Rates:
    """How a threshold fares, with class 2 as the positive one. The last four are at the weights and prior."""

    sensitivity: float
    specificity: float
    ppv: float  # nan if nothing is sent to class 2
    npv: float
    error: float
    worst_error: float  # over all priors


@dataclass(frozen=True)
class Cutoff:
    """An estimated threshold. For a demand that none meets it is nan, and has no rates."""

    name: str  # "bayes", "limiting", "minimax" or "demand"
    demand: Expr | None
    threshold: float
    answer: Found = field(repr=False)  # all that `solve` says of it
    model: Rates | None
    data: Rates | None
    out_of_bag: Rates | None = None
    threshold_interval: tuple[float, float] | None = None
    error_interval: tuple[float, float] | None = None  # of the error in its answer; a demand has none
    infeasible_share: float | None = None  # of the resamples

    @property
    def error_on_data(self) -> float:
        """The weighted error at the nominal prior, with the rates of the sample."""
        return self.data.error if self.data else math.nan


@dataclass(frozen=True)
class Question:
    """All of a problem but its classes, and what is asked of it."""

    prior: Expr
    weights: tuple[Expr, Expr]
    rule: str
    demands: tuple[Expr, ...]
    interval: tuple[Expr, Expr] | None
    top: float  # the upper end of the axis

    @property
    def asked(self) -> list[tuple[str, Expr | None]]:
        names = ["bayes", "limiting", *(["minimax"] if self.interval else [])]
        return [*((name, None) for name in names), *(("demand", demand) for demand in self.demands)]

    def searches(self, first: Source, second: Source) -> list[Callable[[int], Found]]:
        """For each thing asked, from digits to the answer."""
        solver = formulation(Problem(first, second, self.prior, self.weights, rule=self.rule)).solver
        minimax = [partial(solver.minimax, self.interval)] if self.interval else []
        robust = [partial(solver.robust, demand) for demand in self.demands]
        found: list[Callable[[int], Found]] = [solver.bayes, solver.limiting, *minimax, *robust]
        return [partial(self._kept_below_top, search) for search in found]

    def _kept_below_top(self, search: Callable[[int], Found], digits: int) -> Found:
        """A threshold such as 1 − 1e-30 must not be rounded onto the atom at 1, and so send it below."""
        found, top = search(digits), self.top
        at = found.threshold
        is_rounded = (
            at is not None and float(at) == top < math.inf and Decimal(at.enclosure[0]) < Decimal(top)
        )
        return replace(found, attained=False) if is_rounded else found

    def missed(self, values: Sequence[Array], threshold: float) -> tuple[int, int]:
        """How many values of each class are on the wrong side."""
        first, second = (int(np.count_nonzero(each <= threshold)) for each in values)
        if self.rule == "reversed":
            return first, len(values[1]) - second
        return len(values[0]) - first, second

    def rates(self, first: float, second: float) -> Rates:
        """From the share of each class that is on the wrong side."""
        prior = nearest_float(self.prior)
        costs = nearest_float(self.weights[0]) * first, nearest_float(self.weights[1]) * second
        return Rates(
            1 - second,
            1 - first,
            _share((1 - prior) * (1 - second), prior * first),
            _share(prior * (1 - first), (1 - prior) * second),
            prior * costs[0] + (1 - prior) * costs[1],
            max(costs),
        )


def in_floats(search: Callable[[int], Found]) -> tuple[float, float]:
    """A threshold that splits the values as the exact one does, and its error; nan where there is none."""
    found = in_digits(search, None)
    return math.nan if found.threshold is None else found.threshold, getattr(found, "error", math.nan)


def find_cutoffs(
    question: Question, classes: Sequence[Source], values: Sequence[Array]
) -> tuple[tuple[Cutoff, ...], int]:
    """Also the digits of the answers: more than usual if rounding would move a value across a threshold."""
    first, second = map(distribution, classes)
    searches = question.searches(first, second)
    thresholds = [in_floats(search)[0] for search in searches]
    is_close = any(
        question.missed(values, at) != question.missed(values, float(f"{at:.{DIGITS}g}")) for at in thresholds
    )
    digits, cutoffs = FLOAT_DIGITS if is_close else DIGITS, []
    for (name, demand), search, at in zip(question.asked, searches, thresholds, strict=True):
        model = data = None
        if not math.isnan(at):
            tails = (first.cdf, second.sf) if question.rule == "reversed" else (first.sf, second.cdf)
            model = question.rates(*(float(tail(at)) for tail in tails))
            missed = question.missed(values, at)
            data = question.rates(missed[0] / len(values[0]), missed[1] / len(values[1]))
        cutoffs.append(Cutoff(name, demand, at, _as_estimate(search(digits)), model, data))
    return tuple(cutoffs), digits


def _as_estimate(answer: Found) -> Found:
    """What is proved of the fitted classes is not proved of those that they stand for."""
    items = list(vars(answer).values())
    for item in items:
        if isinstance(item, tuple):
            items += item
        elif isinstance(item, Value):
            item.certified = False
    return replace(answer, doubts=(ESTIMATED, *answer.doubts))


def _share(right: float, wrong: float) -> float:
    return right / (right + wrong) if right + wrong else math.nan
