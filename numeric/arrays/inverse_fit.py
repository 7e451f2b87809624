"""The threshold and the log odds along an arc, as piecewise polynomials in the depth.

The curve is explicit in θ, so it is sampled on panels of θ and fitted the other way round, with no root
finding. A panel is cut only when a demand falls in it, until it fits as well as the curve can be evaluated.
That takes a few hundred samples, so balls can stand in for float64 at any of them. Beside a singular edge,
many demands share one float θ, so a narrow panel at an end of the arc is measured from that end.
"""

from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from infogap.numeric.arrays.arcs import FAR, NEAR, ZERO, FloatArc
from infogap.numeric.arrays.float64 import Array

_TERMS, _NODES = 16, 25
_PARTS = 4  # into which a panel is cut
_MAX_LEVEL, _MAX_PANELS = 32, 1_000
_EVEN_LEVELS = 3  # after which the cuts close in on an origin by ever longer strides
_SMALLEST = 1e-300  # of an offset
_NARROW = 2.0**-6  # a panel's width relative to θ, below which it is measured from its end of the arc
_SUSPECT = 2.0**-10  # below which float64 is tested against balls
_UNRESOLVED = 2.0**-26  # below which float64 is not tried
_CONFIRMED = 2.0**-46  # how well float64 must agree with balls in that test
_AGREEMENT = 2.0**-50  # asked of a fit, times the condition number
_MAX_NOISE = 2.0**12  # times that
_MAX_BEND = 2.5  # of the depth's slope across a panel; past it, the samples leave gaps that a fit could abuse

# Chebyshev's points on [0, 1], and a cluster beside the middle one, whose scatter is the noise of the curve.
_SPREAD = (1 - np.cos(np.linspace(0, np.pi, _NODES))) / 2
_SAMPLES = np.append(_SPREAD, 0.5 + np.sqrt([2, 7, 19, 41]) * 2.0**-20)
_CLUSTER = [_NODES // 2, *range(_NODES, len(_SAMPLES))]
_ENDS = slice(0, _NODES, _NODES - 1)
_OUTERMOST = np.arange(_PARTS)[:, None] == (0, _PARTS - 1)  # which part has which end of its parent
_POWERS = np.array([np.pad(chebyshev.cheb2poly([0] * n + [1]), (0, _TERMS - 1 - n)) for n in range(_TERMS)]).T

_PANEL = np.dtype(
    [
        ("origin", int),  # ZERO, NEAR or FAR
        ("ends", float, 2),  # as offsets from the origin
        ("is_outer", bool, 2),  # whether each is an end of the arc, where a density may have an edge
        ("depths", float, 2),
        ("level", int),
        ("is_open", bool),  # not fitted, and worth cutting
        ("needs_balls", bool),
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
    def __init__(self, curve: FloatArc) -> None:
        self._curve, arc = curve, curve.arc
        self._origins = np.array([0, arc.near, arc.far])
        is_narrow = abs(arc.length) < _SUSPECT * abs(arc.far)
        origin, ends = (FAR, (-arc.length, 0)) if is_narrow else (ZERO, (arc.near, arc.far))
        self._panels = np.array([(origin, ends, True, curve.end_depths, 0, True, False, np.nan)], _PANEL)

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
        parts = _cut(panels[wanted])
        offsets = np.array([_spread(start, end, _SAMPLES) for start, end in parts["ends"].tolist()])
        offsets[:, _ENDS] = parts["ends"]
        inside = np.ones(offsets.shape, dtype=bool)
        inside[:, _ENDS] = ~parts["is_outer"]
        thresholds = offsets + self._origins[parts["origin"], None]
        depths, log_odds = self._sampled(parts, offsets, thresholds, inside)
        parts["depths"] = depths[:, _ENDS] = np.where(parts["is_outer"], parts["depths"], depths[:, _ENDS])
        parts["powers"], is_noisy = _fitted(depths, np.stack([thresholds, log_odds], axis=-1), inside)

        (start, end), (shallow, deep) = parts["ends"].T, parts["depths"].T
        has_room = np.abs(end - start) > 2**12 * np.spacing(np.abs(end))
        is_sound = has_room & (parts["level"] < _MAX_LEVEL) & (shallow < deep)
        parts["is_open"] = np.isnan(parts["powers"][:, 0, 0]) & is_sound & ~(is_noisy & parts["needs_balls"])
        parts["needs_balls"] |= is_noisy

        counts = np.where(wanted, _PARTS, 1)
        refined = panels.repeat(counts)
        refined[wanted.repeat(counts)] = parts
        # A depth that is noisy or nan must not put the panels out of order.
        is_ordered = refined["depths"][:, 0] >= (least := np.fmax.accumulate(refined["depths"][:, 0]))
        refined["depths"][:, 0] = least
        refined["powers"][~is_ordered] = np.nan
        return refined

    def _sampled(self, parts: Any, offsets: Array, thresholds: Array, inside: Any) -> Array:
        """The depths and the log odds, by panel and sample."""
        curve, middle = self._curve, _NODES // 2
        widths = np.abs((offsets[:, _NODES - 1] - offsets[:, 0]) / thresholds[:, middle])
        parts["needs_balls"] |= widths < _UNRESOLVED
        found, in_floats = np.zeros((2, *offsets.shape)), inside & ~parts["needs_balls"][:, None]
        found[:, in_floats] = curve.in_floats(thresholds[in_floats])
        for index in np.flatnonzero(parts["needs_balls"] | (widths < _SUSPECT)):
            # A rounded location moves the whole curve, and no noise gives that away.
            if not parts["needs_balls"][index]:
                (depth,), (odds,) = curve.in_balls(ZERO, thresholds[index, middle, None])
                rough_depth, rough_odds = found[:, index, middle]
                miss = abs(rough_depth**2 - depth**2) + abs(rough_odds - odds)
                if miss <= _CONFIRMED * (1 + depth**2 + abs(odds)):
                    continue
            chosen = inside[index]
            found[:, index, chosen] = curve.in_balls(parts["origin"][index], offsets[index, chosen])
        return found


def _cut(parents: Any) -> Any:
    """Their parts, each of which still has its parent's depths."""
    parts = parents.repeat(_PARTS)
    cuts = np.array([*map(_cuts, parents["ends"].tolist(), parents["level"].tolist())])
    starts, ends = cuts[:, :-1].ravel(), cuts[:, 1:].ravel()
    parts["ends"] = np.transpose([starts, ends])
    parts["level"] += 1
    parts["is_outer"] &= np.tile(_OUTERMOST, (len(parents), 1))
    for index, side in np.argwhere(parts["is_outer"]).tolist():
        if abs(ends[index] - starts[index]) < _NARROW * abs(outer := parts["ends"][index, side]):
            parts["origin"][index] = (NEAR, FAR)[side]
            parts["ends"][index] -= outer
    return parts


def _cuts(ends: list[float], level: int) -> Array:
    start, end = ends
    if level < _EVEN_LEVELS or (start and end):
        cuts = _spread(start, end, np.arange(_PARTS + 1) / _PARTS)
    else:
        shares = 0.25 ** (np.arange(_PARTS + 1) * 2 ** (level - _EVEN_LEVELS))
        sizes = np.maximum(abs(start + end) * shares, min(abs(start + end), _SMALLEST))
        cuts = np.copysign(sizes if start else sizes[::-1], start + end)
    cuts[0], cuts[-1] = start, end
    return cuts


def _spread(start: float, end: float, shares: Array) -> Array:
    """Evenly, or in magnitude where the ends differ much in that."""
    if start and end / start > 0 and not 1 / 8 < end / start < 8:
        return np.sign(start) * abs(start) ** (1 - shares) * abs(end) ** shares
    return start + (end - start) * shares


def _fitted(depths: Array, values: Array, inside: Any) -> tuple[Array, Any]:
    """By least squares, for each panel: coefficients by rising power of the depth scaled to [−1, 1].

    Also whether it is noise that spoils the fit, which no cutting would mend.
    """
    low, high = depths[:, :1], depths[:, _NODES - 1 : _NODES]
    slopes = np.diff(depths[:, :_NODES]) / np.diff(_SPREAD)
    is_even = (slopes.max(axis=1) < _MAX_BEND * slopes.min(axis=1)) & np.isfinite(values.sum(axis=(1, 2)))
    powers, is_noisy = np.full((len(depths), _TERMS, 2), np.nan), np.zeros(len(depths), dtype=bool)
    if not (is_even := is_even & np.isfinite(depths.sum(axis=1))).any():
        return powers, is_noisy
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
    worst, noise = np.abs(misses).max(axis=1), np.ptp(misses[:, _CLUSTER], axis=1)
    fits = (worst <= np.clip(1.5 * noise, 1, _MAX_NOISE)).all(axis=1)
    is_noisy[is_even] = ((worst > _MAX_NOISE) & (worst < 8 * noise)).any(axis=1)
    found = _POWERS @ series
    found[:, :1] += centre
    powers[is_even] = np.where(fits[:, None, None], found, np.nan)
    return powers, is_noisy
