"""Two classes and a prior, estimated from labelled values."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import mpmath
import numpy as np

from infogap.api.arguments import Let, Numbers
from infogap.api.distributions import Distribution, distribution
from infogap.data.candidates import families_of
from infogap.data.likelihood import Estimate, Observations, maximise
from infogap.data.samples import Sample, array_sample, read_sample
from infogap.data.sheets import Skipped
from infogap.derive.definitions import Definitions
from infogap.derive.laws.family import Family
from infogap.errors import InputError, OutOfTime, Undecided, quoted

_KOLMOGOROV_5_PERCENT = 1.36  # of sqrt(n)·distance; lenient, since the parameters were fitted to the sample
_SMALL_CLASS = 20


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
    candidates: tuple[Candidate, ...]
    unfitted: dict[str, str]


@dataclass(frozen=True)
class Fit:
    """Estimates from a sample. `class1`, `class2` and `prior` are text that `Problem` and `solve` read."""

    class1: str
    class2: str
    prior: str
    auc: float  # the chance that a value of class 2 exceeds one of class 1
    rankings: tuple[Ranking, Ranking]
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        head = f"Fit(class1={self.class1!r}, class2={self.class2!r}, prior={self.prior!r})"
        notes = [*(f"skipped {rows}" for rows in self.skipped), *(f"warning: {w}" for w in self.warnings)]
        return "\n  ".join([head, *notes])


def fit(
    values: Numbers,
    labels: Numbers,
    *,
    class2: object,
    class1: object = None,
    family: str | Sequence[str] | None = None,
    let: Let = (),
) -> Fit:
    """Fit families to each class by maximum likelihood, and choose by AIC.

    `class2` is the label of the class above the threshold. `class1` is needed only if there are more
    than two labels. Either may be a list. `family` is one name, several, or "all". It may name
    a family that `let` defines.
    """
    own = Definitions(let)
    return _fit(families_of(family, own), array_sample(values, labels, class2, class1), own)


def fit_file(
    path: str | os.PathLike[str],
    *,
    value: str,
    label: str,
    class2: object,
    class1: object = None,
    family: str | Sequence[str] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    let: Let = (),
) -> Fit:
    """`fit` on the columns `value` and `label` of a CSV file or an xlsx workbook."""
    own = Definitions(let)
    families = families_of(family, own)
    sample = read_sample(path, value, label, class2, class1, decimal=decimal, encoding=encoding, sheet=sheet)
    return _fit(families, sample, own)


def _fit(families: Sequence[Family], sample: Sample, own: Definitions) -> Fit:
    first, second = map(Observations.of, sample.values)
    rankings = (_rank(families, first, sample.labels[0], own), _rank(families, second, sample.labels[1], own))
    below = np.r_[0, np.cumsum(first.shares)]
    ranks = sum(below[np.searchsorted(first.points, second.points, side)] for side in ("left", "right")) / 2
    auc = float((ranks * second.shares).sum())
    warnings = [*sample.notes, *(warning for ranking in rankings for warning in _reservations(ranking))]
    if auc < 0.5 - 1e-9:
        warnings.append(
            f"the marker runs the other way: it is lower in class 2 (AUC {auc:.3f}); "
            "swap the classes, or solve with --rule reversed"
        )
    class1, class2 = (ranking.candidates[0].distribution for ranking in rankings)
    prior = f"{first.size / (first.size + second.size):.15g}"
    return Fit(class1, class2, prior, auc, rankings, sample.skipped, tuple(warnings))


def _rank(families: Sequence[Family], data: Observations, label: str, own: Definitions) -> Ranking:
    if len(data.points) < 2:
        raise InputError(
            f"class {quoted(label)} has only the value {data.points[0]:g}; a fit needs two or more"
        )
    if not 1e-280 < float(data.points[-1]) - float(data.points[0]) < 1e305:
        raise InputError(f"the spread of class {quoted(label)} is too near the limits of float64; rescale it")
    candidates, unfitted = [], {}
    for family in families:
        try:
            candidates.append(_candidate(family, data, own))
        except OutOfTime:
            raise
        except (Undecided, InputError) as error:
            unfitted[family.name] = str(error)
    if not candidates:
        name, reason = next(iter(unfitted.items()))
        raise InputError(f"cannot fit {name} to class {quoted(label)}: {reason}")
    # Equal AICs, as of a family under two names, keep their order whatever the rounding errors.
    return Ranking(label, data.size, tuple(sorted(candidates, key=lambda one: round(one.aic, 4))), unfitted)


def _candidate(family: Family, data: Observations, own: Definitions) -> Candidate:
    count = len(family.parameters)
    if count > len(data.points):
        raise Undecided(f"it has {count} parameters, and the class only {len(data.points)} distinct values")
    estimate = maximise(family, data)
    text = own.expanded(f"{family.name}({', '.join(map(_written, estimate.arguments))})")
    fitted = distribution(text)
    _confirm(fitted, estimate, data)
    aic = 2 * count - 2 * estimate.log_likelihood
    return Candidate(family.name, text, estimate.log_likelihood, aic, _kolmogorov_distance(fitted, data))


def _confirm(fitted: Distribution, estimate: Estimate, data: Observations) -> None:
    """An optimiser is drawn to rounding errors and to poles, so its result is checked before it is ranked."""
    for point, log_density in estimate.probes.items():
        if not abs(mpmath.log(fitted.pdf(point.hex(), digits=12)) - log_density) < 1e-6:
            raise Undecided(f"float64 cannot evaluate the likelihood of {fitted}")
    near = np.unique(np.r_[data.points[:2], data.points[-2:], data.thinned(64).points])
    if np.max(fitted.pdf(near)) * np.diff(data.points).min() > 1e4:
        raise Undecided("its likelihood has no maximum: the density collapses onto one of the values")


def _kolmogorov_distance(fitted: Distribution, data: Observations) -> float:
    """Both cdfs rise, so a stretch is halved only while the widest gap could still be inside it."""
    above = np.cumsum(data.shares)
    below = above - data.shares
    cdf = np.full(len(above), np.nan)
    new = np.unique(np.linspace(0, len(cdf) - 1, 256).astype(int))
    left, right, widest = new[:-1], new[1:], 0.0
    while len(new):
        cdf[new] = fitted.cdf(data.points[new])
        widest = max(widest, np.max(above[new] - cdf[new]), np.max(cdf[new] - below[new]))
        bound = np.maximum(below[right] - cdf[left], cdf[right] - above[left])
        left, right = (ends[(bound > widest) & (right - left > 1)] for ends in (left, right))
        new = (left + right) // 2
        left, right = np.r_[left, new], np.r_[new, right]
    return float(widest)


def _reservations(ranking: Ranking) -> list[str]:
    best, label = ranking.candidates[0], quoted(ranking.label)
    if ranking.size < _SMALL_CLASS:
        return [f"class {label} has only {ranking.size} values, so its fit is rough"]
    if best.ks > max(0.02, _KOLMOGOROV_5_PERCENT / math.sqrt(ranking.size)):
        return [f"{best.family} fits class {label} poorly: its cdf is off by up to {best.ks:.3f}"]
    return []


def _written(number: Decimal) -> str:
    return format(number, "f" if -5 < number.adjusted() < 16 else "e") if number else "0"
