"""One class: the likeliest member of each family, checked, measured and ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import mpmath
import numpy as np

from infogap.api.arguments import Source
from infogap.api.distributions import Distribution, distribution
from infogap.api.points import points
from infogap.data.axes import Axis
from infogap.data.candidates import is_count
from infogap.data.likelihood import Estimate, Observations, maximise
from infogap.derive.definitions import Definitions
from infogap.derive.laws.family import Family
from infogap.errors import InputError, OutOfTime, Undecided, quoted
from infogap.numeric.arrays.float64 import Array

# From values to their class, in the family that was chosen.
Refit = Callable[[Array], Source]

_INSTEAD = "--family empirical takes the values as they are"


@dataclass(frozen=True)
class Candidate:
    """The likeliest member of one family."""

    family: str
    distribution: str
    log_likelihood: float
    aic: float
    ks: float  # the largest gap between its cdf and the sample's


@dataclass(frozen=True)
class Ranking:
    """The candidates for one class, best first, and why each other family has none."""

    label: str
    size: int
    candidates: tuple[Candidate, ...]  # none for an empirical class
    unfitted: dict[str, str]
    low: float
    median: float
    high: float


def rank(
    families: Sequence[Family], values: Array, label: str, axis: Axis, own: Definitions
) -> tuple[Ranking, Refit]:
    """The values are in rising order. With no families, the class is empirical."""
    axis.require(values, label)
    low, left, right, high = values[[0, (len(values) - 1) // 2, len(values) // 2, -1]].tolist()
    summary = low, left / 2 + right / 2, high
    if not families:
        return Ranking(label, len(values), (), {}, *summary), points
    data = _observed(values, label, axis)
    found, unfitted = [], {}
    for family in families:
        try:
            found.append((*_candidate(family, data, values, axis, own), family))
        except OutOfTime:
            raise
        except (Undecided, InputError) as error:
            unfitted[family.name] = str(error)
    if not found:
        name, reason = next(iter(unfitted.items()))
        raise InputError(f"cannot fit {name} to class {quoted(label)}: {reason}; {_INSTEAD}")
    # Equal AICs, as of a family under two names, keep their order whatever the rounding errors.
    found.sort(key=lambda one: round(one[0].aic, 4))
    ranking = Ranking(label, len(values), tuple(one[0] for one in found), unfitted, *summary)
    return ranking, partial(_refit, found[0][2], found[0][1], label, axis, own)


def _observed(values: Array, label: str, axis: Axis) -> Observations:
    data = Observations.of(axis.forward(axis.inside(values)))
    if len(data.points) < 2:
        if values.min() == values.max():
            few = f"only the value {values[0]:g}; a fit needs two or more"
        else:
            few = f"under two distinct values on the {axis.name} axis"
        raise InputError(f"class {quoted(label)} has {few}; {_INSTEAD}")
    if not 1e-280 < float(data.points[-1]) - float(data.points[0]) < 1e305:
        raise InputError(f"the spread of class {quoted(label)} is too near the limits of float64; rescale it")
    return data


def _refit(family: Family, near: Estimate, label: str, axis: Axis, own: Definitions, values: Array) -> str:
    estimate = maximise(family, _observed(values, label, axis), near)
    return axis.class_text(_member(family, estimate, own), values)


def _member(family: Family, estimate: Estimate, own: Definitions) -> str:
    return own.expanded(f"{family.name}({', '.join(map(_written, estimate.arguments))})")


def _candidate(
    family: Family, data: Observations, values: Array, axis: Axis, own: Definitions
) -> tuple[Candidate, Estimate]:
    count = len(family.parameters)
    if count > len(data.points):
        raise Undecided(f"it has {count} parameters, and the class only {len(data.points)} distinct values")
    if is_count(family) and (odd := data.points[data.points % 1 != 0]).size:
        raise InputError(f"it is for whole numbers, and the class has {odd[0]}")
    estimate = maximise(family, data)
    member = _member(family, estimate, own)
    fitted = distribution(member)
    _confirm(fitted, estimate, data, is_count(family))
    gap = _kolmogorov_distance(fitted, data, is_count(family)) * data.size / len(values)
    # In the marker's own units, so that fits on different axes can be compared. Each atom is a parameter.
    sizes = np.array([data.size, *(size for end in axis.ends if (size := (values == end).sum()))])
    total = estimate.log_likelihood + float(
        axis.log_stretch(axis.inside(values)).sum() + sizes @ np.log(sizes / len(values))
    )
    aic = 2 * (count + len(sizes) - 1) - 2 * total
    return Candidate(family.name, axis.class_text(member, values), total, aic, gap), estimate


def _confirm(fitted: Distribution, estimate: Estimate, data: Observations, has_atoms: bool) -> None:
    """An optimiser is drawn to rounding errors and to poles, so its result is checked before it is ranked."""
    for point, log_density in estimate.probes.items():
        if not abs(mpmath.log(fitted.pdf(point.hex(), digits=12)) - log_density) < 1e-6:
            raise Undecided(f"float64 cannot evaluate the likelihood of {fitted}")
    near = np.unique(np.r_[data.points[:2], data.points[-2:], data.thinned(64).points])
    if not has_atoms and np.max(fitted.pdf(near)) * np.diff(data.points).min() > 1e4:
        raise Undecided("its likelihood has no maximum: the density collapses onto one of the values")


def _kolmogorov_distance(fitted: Distribution, data: Observations, has_atoms: bool) -> float:
    """Both cdfs rise, so a stretch is halved only while the widest gap could still be inside it."""
    above = np.cumsum(data.shares)
    below = above - data.shares
    cdf = np.full(len(above), np.nan)
    new = np.unique(np.linspace(0, len(cdf) - 1, 256).astype(int))
    left, right, widest = new[:-1], new[1:], 0.0
    while len(new):
        cdf[new] = fitted.cdf(data.points[new])
        before = fitted.cdf(data.points[new] - 1) if has_atoms else cdf[new]
        widest = max(widest, np.max(above[new] - cdf[new]), np.max(before - below[new]))
        bound = np.maximum(below[right] - cdf[left], cdf[right] - above[left])
        left, right = (ends[(bound > widest) & (right - left > 1)] for ends in (left, right))
        new = (left + right) // 2
        left, right = np.r_[left, new], np.r_[new, right]
    return float(widest)


def _written(number: Decimal) -> str:
    return format(number, "f" if -5 < number.adjusted() < 16 else "e") if number else "0"
