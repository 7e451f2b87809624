"""The threshold and the log odds along an arc, as piecewise polynomials in the depth.

The curve is explicit in θ, so it is sampled on panels of θ and fitted the other way round, with no root
finding. A panel is cut only when a demand falls in it, until it fits as well as the curve can be evaluated.
That takes a few hundred samples, so balls can stand in for float64 at any of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from infogap.numeric.arrays.float64 import Array

_TERMS, _NODES = 16, 25
_PARTS = 4  # into which a panel is cut
_MAX_LEVEL, _MAX_PANELS = 24, 1_000
_AGREEMENT = 2.0**-50  # asked of a fit, times the condition number
_MAX_NOISE = 2.0**12  # times that
_MAX_BEND = 2.5  # of the depth's slope across a panel; past it, the samples leave gaps that a fit could abuse

# Chebyshev's points on [0, 1], and a cluster beside the middle one, whose scatter is the noise of the curve.
_SPREAD = (1 - np.cos(np.linspace(0, np.pi, _NODES))) / 2
_SAMPLES = np.append(_SPREAD, 0.5 + np.sqrt([2, 7, 19, 41]) * 2.0**-20)
_CLUSTER = [_NODES // 2, *range(_NODES, len(_SAMPLES))]
_POWERS = np.array([np.pad(chebyshev.cheb2poly([0] * n + [1]), (0, _TERMS - 1 - n)) for n in range(_TERMS)]).T

_PANEL = np.dtype(
    [
        ("ends", float, 2),
        ("depths", float, 2),
        ("level", int),
        ("is_open", bool),  # not fitted, and worth cutting
        ("powers", float, (_TERMS, 2)),  # nan unless it is fitted
    ]
)


def condition(values: Array, rates: Array, depths: Array) -> Array:
    """What rounding the demand and the result does to θ and the log odds, which are along the last axis."""
    return np.abs(values) + (0, 1) + np.abs(rates) / (2 * depths[..., None])


def polynomials_at(powers: Array, index: Any, t: Array) -> Array:
    """Horner's rule on the chosen pieces. The two quantities lie side by side, so one look-up gets both."""
    values, term = powers[-1].take(index, axis=0, mode="clip"), np.empty_like(t)
    for power in powers[-2::-1]:
        values *= t
        values += power.take(index, axis=0, mode="clip", out=term)
    return values


class InverseFit:
    """`sample` maps thresholds to their depths and log odds. The depth rises between the two `ends`."""

    def __init__(
        self,
        sample: Callable[[Array], tuple[Array, Array]],
        ends: tuple[float, float],
        depths: tuple[float, float],
    ) -> None:
        self._sample = sample
        self._panels = np.array([(ends, depths, 0, True, np.nan)], _PANEL)

    def __call__(self, depths: Array, quorum: int = 1) -> Array:
        """A row of θ and the log odds for each depth; nan where no panel fits.

        A panel is cut if it holds a `quorum` of the depths.
        """
        while True:
            panels = self._panels  # another thread may replace them
            index = np.searchsorted(panels["depths"][1:, 0], depths)
            wanted = panels["is_open"] & (np.bincount(index, minlength=len(panels)) >= quorum)
            if not wanted.any() or len(panels) > _MAX_PANELS:
                break
            self._panels = self._refined(panels, wanted)
        low, high = (end.take(index) for end in panels["depths"].T)
        t = (2 * depths - (low + high)) / (high - low)
        t[~(np.abs(t) < 1.001)] = np.nan
        return polynomials_at(panels["powers"].transpose(1, 0, 2).copy(), index, t.repeat(2).reshape(-1, 2))

    def _refined(self, panels: Any, wanted: Any) -> Any:
        parents = panels[wanted]
        cuts = np.array([_cuts(*ends) for ends in parents["ends"].tolist()])
        starts, ends = cuts[:, :-1].ravel(), cuts[:, 1:].ravel()
        points = starts[:, None] + (ends - starts)[:, None] * _SAMPLES
        points[:, _NODES - 1] = ends
        # The ends of the arc may be edges of a density, and the depths there are known.
        inside = (points != panels["ends"][0, 0]) & (points != panels["ends"][-1, 1])
        depths, log_odds = np.zeros(points.shape), np.zeros(points.shape)
        depths[inside], log_odds[inside] = self._sample(points[inside])
        depths[::_PARTS, 0], depths[_PARTS - 1 :: _PARTS, _NODES - 1] = parents["depths"].T

        parts = parents.repeat(_PARTS)
        parts["ends"], parts["depths"] = points[:, [0, _NODES - 1]], depths[:, [0, _NODES - 1]]
        parts["powers"] = _fitted(depths, np.stack([points, log_odds], axis=-1), inside)
        parts["level"] += 1
        has_room = np.abs(ends - starts) > 2**12 * np.spacing(np.abs(ends))
        is_sound = has_room & (parts["level"] < _MAX_LEVEL) & (depths[:, 0] < depths[:, _NODES - 1])
        parts["is_open"] = np.isnan(parts["powers"][:, 0, 0]) & is_sound

        counts = np.where(wanted, _PARTS, 1)
        refined = panels.repeat(counts)
        refined[wanted.repeat(counts)] = parts
        # A depth that is noisy or nan must not put the panels out of order.
        is_ordered = refined["depths"][:, 0] >= (least := np.fmax.accumulate(refined["depths"][:, 0]))
        refined["depths"][:, 0] = least
        refined["powers"][~is_ordered] = np.nan
        return refined


def _cuts(start: float, end: float) -> Array:
    shares = np.arange(_PARTS + 1) / _PARTS
    if start and end / start > 0 and not 1 / 8 < end / start < 8:
        cuts = np.sign(start) * abs(start) ** (1 - shares) * abs(end) ** shares
    else:
        cuts = start + (end - start) * shares
    cuts[0], cuts[-1] = start, end
    return cuts


def _fitted(depths: Array, values: Array, inside: Any) -> Array:
    """By least squares, for each panel: coefficients by rising power of the depth scaled to [−1, 1]."""
    low, high = depths[:, :1], depths[:, _NODES - 1 : _NODES]
    slopes = np.diff(depths[:, :_NODES]) / np.diff(_SPREAD)
    is_even = (slopes.max(axis=1) < _MAX_BEND * slopes.min(axis=1)) & np.isfinite(values.sum(axis=(1, 2)))
    powers = np.full((len(depths), _TERMS, 2), np.nan)
    if not (is_even := is_even & np.isfinite(depths.sum(axis=1))).any():
        return powers
    depths, values, inside, low, high = (array[is_even] for array in (depths, values, inside, low, high))

    basis = chebyshev.chebvander((2 * depths - (low + high)) / (high - low), _TERMS - 1)
    # The noise of a depth is inversely as the depth.
    weighted = basis.transpose(0, 2, 1) * (inside * (depths / high) ** 2)[:, None]
    inverse = np.linalg.inv(weighted @ basis) @ weighted
    centre = values[:, _NODES // 2, None]
    offsets = values - centre
    series = inverse @ offsets
    series += inverse @ (offsets - basis @ series)  # the normal equations lose digits, which this restores

    rates = 2 * series[:, 1:2] / (high - low)[..., None]
    misses = (offsets - basis @ series) / (_AGREEMENT * condition(values, rates, depths))
    misses[~inside] = 0
    noise = np.ptp(misses[:, _CLUSTER], axis=1)
    fits = (np.abs(misses).max(axis=1) <= np.clip(1.5 * noise, 1, _MAX_NOISE)).all(axis=1)
    found = _POWERS @ series
    found[:, :1] += centre
    powers[is_even] = np.where(fits[:, None, None], found, np.nan)
    return powers
