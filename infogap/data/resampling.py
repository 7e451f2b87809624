"""The bootstrap: how far the thresholds move between resamples, and how they fare on the rows left out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from infogap.api.arguments import Progress
from infogap.core.worker import seconds_left
from infogap.data.cutoffs import Cutoff, Question, in_floats
from infogap.data.ranking import Refit
from infogap.errors import InputError, OutOfTime, Undecided
from infogap.numeric.arrays.float64 import Array

MOST_RESAMPLES = 1_000_000
_TAIL = 0.025


@dataclass(frozen=True)
class Bootstrap:
    resamples: int
    seed: int
    failed: int = 0  # resamples that could not be fitted or solved

    def __post_init__(self) -> None:
        if not isinstance(self.resamples, int | np.integer) or not 2 <= self.resamples <= MOST_RESAMPLES:
            raise InputError(f"the bootstrap takes a whole number of resamples, from 2 to {MOST_RESAMPLES:,}")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError("the seed must be a whole number, at least 0")


def resample(
    plan: Bootstrap,
    question: Question,
    cutoffs: Sequence[Cutoff],
    values: Sequence[Array],
    refits: Sequence[Refit],
    progress: Progress | None,
) -> tuple[tuple[Cutoff, ...], Bootstrap]:
    """Each class is drawn apart and keeps its size, so the prior stays as it is, as does the direction."""
    random, solved = np.random.default_rng(plan.seed), []
    missed, tested = np.zeros((2, len(cutoffs), 2))
    for done in range(plan.resamples):
        if progress:
            progress(done, plan.resamples)
        draws = [random.integers(len(each), size=len(each)) for each in values]
        try:
            if seconds_left() <= 0:
                raise OutOfTime
            classes = (refit(each[rows]) for refit, each, rows in zip(refits, values, draws, strict=True))
            solved.append(list(map(in_floats, question.searches(*classes))))
        except OutOfTime:
            raise OutOfTime(
                f"the time ran out after {done:,} of {plan.resamples:,} resamples; raise --timeout"
            ) from None
        except (InputError, Undecided):
            continue
        left_out = [np.delete(each, rows) for each, rows in zip(values, draws, strict=True)]
        for index, (threshold, _) in enumerate(solved[-1]):
            if not math.isnan(threshold):
                missed[index] += question.missed(left_out, threshold)
                tested[index] += [len(each) for each in left_out]
    thresholds, errors = np.reshape(solved, (-1, len(cutoffs), 2)).T
    found = [
        replace(
            cutoff,
            out_of_bag=question.rates(*(wrong / total).tolist()) if total.all() else None,
            threshold_interval=_interval(column),
            error_interval=_interval(error),
            infeasible_share=float(np.isnan(column).mean()) if cutoff.name == "demand" and solved else None,
        )
        for cutoff, column, error, wrong, total in zip(
            cutoffs, thresholds, errors, missed, tested, strict=True
        )
    ]
    return tuple(found), replace(plan, failed=plan.resamples - len(solved))


def _interval(numbers: Array) -> tuple[float, float] | None:
    """Rounded outwards to numbers that occurred, since a threshold may be an atom or infinite."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    if not len(ordered):
        return None
    skipped = int(_TAIL * (len(ordered) - 1))
    return float(ordered[skipped]), float(ordered[-1 - skipped])
