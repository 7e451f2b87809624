"""What may be wrong with a fit, and which other fit to try."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrc

from infogap.data.axes import LINEAR, LOG, LOGIT, Axis
from infogap.data.cutoffs import Cutoff
from infogap.data.ranking import Ranking
from infogap.data.resampling import Bootstrap
from infogap.errors import quoted
from infogap.numeric.arrays.float64 import Array

_KOLMOGOROV_5_PERCENT = 1.36  # of sqrt(n)·distance; lenient, since the parameters were fitted to the sample
_SMALL_CLASS = 20
_ENOUGH_RESAMPLES = 200
_UNLIKELY = 0.01  # the chance, in one tail, below which a count of errors contradicts the model
_HEAVY_TIE = 0.1  # of a class, at one value
_MISSING_CODE = re.compile(r"-?9{2,}(\.9+)?")


@dataclass(frozen=True)
class Remedy:
    """Another fit of the same data: its `family` and its `axis`, where they are not the default."""

    purpose: str
    family: str | None = None
    axis: str | None = None

    def __str__(self) -> str:
        return f"--family {self.family}" if self.family else f"--axis {self.axis}"


def about_values(
    values: Sequence[Array], rankings: Sequence[Ranking], auc: float, axis: Axis
) -> Iterator[str]:
    """What holds whichever family is fitted."""
    for ranking in rankings:
        if ranking.size < _SMALL_CLASS:
            few = f"{ranking.size} value{'s' * (ranking.size > 1)}"
            yield f"class {quoted(ranking.label)} has only {few}, so its fit is rough"
    for outlier in _outliers(axis.inside(np.concatenate(values)), axis):
        where = " and ".join(
            f"{count:,} of {quoted(ranking.label)}"
            for each, ranking in zip(values, rankings, strict=True)
            if (count := np.count_nonzero(each == outlier))
        )
        yield f"the value {outlier:.15g} ({where}) is far from all others; if it marks a gap, blank it out"
    sizes = [ranking.size for ranking in rankings]
    # Mann and Whitney's standard error, for a marker that says nothing.
    if min(sizes) >= _SMALL_CLASS and abs(auc - 0.5) < 2 * math.sqrt(
        (sum(sizes) + 1) / 12 / math.prod(sizes)
    ):
        yield f"the AUC of {auc:.3f} is within chance of 1/2, so even the direction of the rule is in doubt"


def _outliers(pooled: Array, axis: Axis) -> Iterator[float]:
    """The least or greatest value, if a wide gap cuts it off. A code such as 999 needs less of a gap."""
    for side in (-1, 1) if len(pooled) else ():
        end = float(pooled.max() if side > 0 else pooled.min())
        rest = pooled[pooled != end]
        if len(rest) >= max(5, len(pooled) / 2):
            far, near, place = axis.forward(np.array([*[rest.min(), rest.max()][::side], end])).tolist()
            factor = 0.25 if _MISSING_CODE.fullmatch(f"{end:.15g}") else 3
            if 0 < factor * abs(near - far) < abs(place - near):
                yield end


def about_model(
    values: Sequence[Array], rankings: Sequence[Ranking], cutoffs: Sequence[Cutoff], axis: Axis, counts: bool
) -> Iterator[str]:
    """Where the fitted families, which are for `counts` or have densities, do not describe the data."""
    if not counts:
        yield from _ties(values, rankings, axis)
    for ranking in rankings:
        best, label = ranking.candidates[0], quoted(ranking.label)
        if best.ks > max(0.02, _KOLMOGOROV_5_PERCENT / math.sqrt(ranking.size)):
            yield f"{best.family} fits class {label} poorly: its cdf is off by up to {best.ks:.3f}"
    for cutoff in cutoffs:
        if cutoff.model and cutoff.data:
            gaps = []
            for ranking, name in zip(rankings, ("specificity", "sensitivity"), strict=True):
                claimed, seen = (1 - getattr(rates, name) for rates in (cutoff.model, cutoff.data))
                if _disagree(claimed, seen, ranking.size):
                    gaps.append(f"{seen:.1%} of {quoted(ranking.label)}, where the model says {claimed:.1%}")
            if gaps:
                yield f"the model and the data part at {_named(cutoff)}: it misses {', and '.join(gaps)}"


def _ties(values: Sequence[Array], rankings: Sequence[Ranking], axis: Axis) -> Iterator[str]:
    for each, ranking in zip(values, rankings, strict=True):
        distinct, counts = np.unique(axis.inside(each), return_counts=True)
        if counts.max() >= max(5, _HEAVY_TIE * ranking.size):
            kind = "takes whole values" if _are_whole(values) else "is heavily tied"
            yield (
                f"the marker {kind}, which a density cannot describe: {counts.max() / ranking.size:.0%} of "
                f"{quoted(ranking.label)} is at {distinct[counts.argmax()]:g}"
            )
            return


def _disagree(claimed: float, seen: float, size: int) -> bool:
    """Whether the gap is beyond chance, and also large enough to matter."""
    count = round(seen * size)
    chance = bdtr(count, size, claimed) if seen <= claimed else bdtrc(count - 1, size, claimed)
    return bool(chance < _UNLIKELY) and abs(seen - claimed) > min(0.02, 0.2 * max(seen, claimed))


def remedies(values: Sequence[Array], axis: Axis, counts: bool, is_poor: bool) -> Iterator[Remedy]:
    """For a fit of families. Each is offered only if the values allow it."""
    is_countable = not counts and _are_whole(values) and all(map(LOG.holds, values))
    if is_poor or is_countable:
        yield Remedy("To use the data as they are", family="empirical")
    if is_countable:
        yield Remedy("The marker takes whole values; to fit families of counts", family="counts")
    elif is_poor and not counts and axis is LINEAR:
        for other in (LOGIT, LOG):
            if all(other.holds(each) and len(np.unique(other.inside(each))) > 2 for each in values):
                yield Remedy(f"To fit on the {other.name} axis", axis=other.name)
                return


def about_cutoffs(rankings: Sequence[Ranking], cutoffs: Sequence[Cutoff]) -> Iterator[str]:
    for cutoff in cutoffs:
        if cutoff.data and {cutoff.data.sensitivity, cutoff.data.specificity} == {0, 1}:
            label = quoted(rankings[int(cutoff.data.sensitivity)].label)
            yield f"{_named(cutoff)} calls every row {label}, so it makes no use of the marker"


def about_resamples(plan: Bootstrap, cutoffs: Sequence[Cutoff]) -> Iterator[str]:
    if plan.failed:
        yield f"{plan.failed:,} of {plan.resamples:,} resamples are left out: their fit or solution failed"
    if plan.resamples < _ENOUGH_RESAMPLES:
        yield f"{plan.resamples} resamples give only rough intervals; take 1,000 for a result to report"
    bayes, limiting = (cutoff.threshold for cutoff in cutoffs[:2])
    wide = [
        f"{_named(cutoff)} ({ends[1] - ends[0]:.3g})"
        for cutoff in cutoffs
        if (ends := cutoff.threshold_interval) and ends[1] - ends[0] > abs(bayes - limiting)
    ]
    if wide:
        yield (
            f"the interval is wider than the whole trade-off range ({abs(bayes - limiting):.3g}, from the "
            f"Bayes to the limiting threshold) for {' and '.join(wide)}: sampling error moves the threshold "
            "more than any demand does"
        )
    least, most = (float(getattr(cutoff.answer, "error", math.nan)) for cutoff in cutoffs[:2])
    if (ends := cutoffs[0].error_interval) and ends[1] - ends[0] > most - least:
        yield (
            f"the interval of the Bayes error, {ends[0]:.3g} to {ends[1]:.3g}, is wider than the whole "
            f"trade-off range of demands, {least:.3g} to {most:.3g}: "
            "the sample cannot fix the regime of a demand"
        )
    for cutoff in cutoffs:
        if cutoff.infeasible_share and cutoff.threshold_interval:
            yield (
                f"no threshold meets the demand {float(cutoff.demand or 0):g} in "
                f"{cutoff.infeasible_share:.1%} of the resamples; its interval and out-of-bag figures are "
                "from the others"
            )


def _are_whole(values: Sequence[Array]) -> bool:
    return all((each % 1 == 0).all() and np.abs(each).max() < 1e6 for each in values)


def _named(cutoff: Cutoff) -> str:
    if cutoff.demand is not None:
        return f"the threshold for the demand {float(cutoff.demand):g}"
    return f"the {cutoff.name.replace('bayes', 'Bayes')} threshold"
