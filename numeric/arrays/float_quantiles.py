"""Quantiles on float64 arrays, by Newton's method on the logarithm of the smaller tail.

Each is the quantile of a probability within a few units in the last place of the one given. Where that leaves
it vague, as in a valley between two modes or next to 0, it is found in balls.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.derive.laws.family import OTHER_TAIL
from infogap.derive.laws.flattening import inner_point
from infogap.errors import InputError
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.laws.quantiles import guessed_inverse, quantile

_EPSILON = 2.0**-52
_LAST_GAP = 2.0**-38  # from a tail this near to its mass, one step leaves only rounding
_VAGUE = 2.0**16  # a condition number past which balls take over
_PAST_HALF, _NEARLY_1 = 0.5 + _EPSILON / 2, 1 - _EPSILON / 2
_BLOCK = 2**13  # of an array, so that it stays in the cache
_STEPS = 200
_TRUSTED_STEPS = 10  # after these, every other step is a bisection
_FEWEST_KNOTS = 32
_SPARSER = 100  # masses to each one that is solved first, to start the others from


def quantiles(law: FloatLaw, tail: str, probabilities: Array) -> Array:
    """Of a flat array: the least x whose cdf, as a float, is at least p, or whose sf is at most p."""
    if ((probabilities < 0) | (probabilities > 1)).any():
        raise InputError("a probability must be from 0 to 1")
    if law.atoms:
        return _among_atoms(law, tail, probabilities)
    first, last = np.searchsorted(law.edges, [*map(nearest_float, law.balls.support)])
    edges = law.edges[first : last + 1]
    levels, result = law.evaluate(tail, edges), np.full(probabilities.shape, np.nan)
    for index in range(len(edges) - 1):
        least, most = sorted(levels[index : index + 2])
        halves = (tail, least, min(most, _PAST_HALF)), (OTHER_TAIL[tail], max(least, 0.5), most)
        for smaller, start, stop in halves:
            places = np.flatnonzero((start < probabilities) & (probabilities < stop))
            if places.size:
                masses = probabilities[places] if smaller == tail else 1 - probabilities[places]
                with np.errstate(all="ignore"):
                    result[places] = _Segment(law, smaller, int(first + index)).roots(masses)
    left = np.flatnonzero(np.isnan(result))
    hard, where = np.unique(probabilities[left], return_inverse=True)
    at_edges = {**dict(zip(levels[::-1], edges[::-1], strict=True)), levels[-1]: edges[-1]}
    found = [at_edges[p] if p in at_edges else _in_balls(law, tail, p) for p in hard.tolist()]
    result[left] = np.array(found)[where]
    return result


def _in_balls(law: FloatLaw, tail: str, p: float) -> float:
    return p if np.isnan(p) else float(quantile(law.balls, tail, sp.Rational(p), FLOAT_DIGITS))


def _among_atoms(law: FloatLaw, tail: str, probabilities: Array) -> Array:
    """By bisection, so that the quantile of an atom's own tail is that atom."""
    trend, result = 1 if tail == "cdf" else -1, np.full(probabilities.shape, np.nan)
    for end in (0.0, 1.0):
        result[probabilities == end] = _in_balls(law, tail, end)
    inside = (probabilities > 0) & (probabilities < 1)
    levels, where = np.unique(trend * probabilities[inside], return_inverse=True)

    def roots(levels: Array) -> Array:
        if levels.size > _SPARSER:
            knots, above = (
                roots(np.append(levels[::_SPARSER], levels[-1])),
                np.arange(levels.size) // _SPARSER,
            )
            lows, highs = knots[above], knots[above + 1]
        else:
            outer = abs(levels[0]) * (1 - trend * _LAST_GAP), abs(levels[-1]) * (1 + trend * _LAST_GAP)
            lows, highs = (np.full(levels.shape, _in_balls(law, tail, min(p, _NEARLY_1))) for p in outer)
        going = np.flatnonzero(lows < highs)
        while going.size:
            points = _middles(lows[going], highs[going])
            is_reached = trend * law.evaluate(tail, points) >= levels[going]
            lows[going] = np.where(is_reached, lows[going], np.nextafter(points, np.inf))
            highs[going] = np.where(is_reached, points, highs[going])
            going = going[lows[going] < highs[going]]
        return highs

    result[inside] = roots(levels)[where] if levels.size else []
    return result


class _Segment:
    """One tail, where it is analytic and strictly monotone."""

    def __init__(self, law: FloatLaw, tail: str, index: int) -> None:
        self._law, self._tail, self._index = law, tail, index
        self._trend = 1 if tail == "cdf" else -1
        self._low, self._high = law.edges[index : index + 2]
        self._inner = nearest_float(inner_point(*law.segments.edges[index : index + 2]))

    def roots(self, masses: Array) -> Array:
        """nan where float64 cannot tell."""
        result, start = np.empty(masses.shape), self._start(masses)
        for first in range(0, masses.size, _BLOCK):  # most starts need only one step
            block = masses[first : first + _BLOCK]
            result[first : first + _BLOCK] = self._step(block, self._within(start(block)))[0]
        places = np.flatnonzero(np.isnan(result) & (masses > TINY))
        masses = masses[places]
        points, lows, highs = self._within(start(masses)), self._low, self._high
        for count in range(_STEPS if places.size else 0):
            found, is_done, gaps, steps = self._step(masses, points)
            lows, highs = np.where(gaps < 0, points, lows), np.where(gaps > 0, points, highs)
            is_closed = ~is_done & (np.nextafter(lows, np.inf) >= highs)
            result[places] = np.where(is_closed, np.where(lows == self._low, lows, highs), found)
            points = self._moved(points, steps)
            is_trusted = (lows < points) & (points < highs) & (count < _TRUSTED_STEPS or count % 2 == 1)
            points = np.where(is_trusted, points, _middles(lows, highs))
            if not (going := np.flatnonzero(~(is_done | is_closed))).size:
                break
            places = places[going]
            masses, points, lows, highs = masses[going], points[going], lows[going], highs[going]
        return np.clip(result, self._low, self._high)

    def _step(self, masses: Array, points: Array) -> tuple[Array, Any, Array, Array]:
        """The roots that one step fixes; where to take no more; each gap in the log tail; and each step."""
        values, densities = (self._law.evaluate(name, points) for name in (self._tail, "pdf"))
        gaps, spans = self._trend * np.log(values / masses), values / densities
        steps, sizes, misses = gaps * spans, np.abs(points), np.abs(gaps)
        is_done = (misses <= _LAST_GAP) | ((np.abs(steps) <= 2 * _EPSILON * sizes) & (sizes > TINY))
        is_fixed = is_done & (spans <= _VAGUE * sizes) & (masses > TINY)
        return np.where(is_fixed, points - steps * (misses > 2 * _EPSILON), np.nan), is_done, gaps, steps

    def _within(self, points: Array) -> Array:
        return np.where((self._low < points) & (points < self._high), points, self._inner)

    def _moved(self, points: Array, steps: Array) -> Array:
        """A long step is taken in log |x − edge|, where a power law is straight."""
        origin = min(self._low, self._high, key=abs)
        distances = points - (origin if np.isfinite(origin) else 0)
        is_long = np.abs(steps) > np.abs(distances) / 2
        return points + np.where(is_long, distances * np.expm1(-steps / distances), -steps)

    def _start(self, masses: Array) -> Callable[[Array], Array]:
        """A guess at the root for each mass: a closed form, or a curve through the roots for a few."""
        inverse = guessed_inverse(getattr(self._law.segments.piece(self._index), self._tail))
        if inverse is not None:
            return lambda some: self._law.raw(inverse, some, guarded=False)
        knots = np.unique(np.sort(masses)[::-1][::_SPARSER])
        if knots.size < _FEWEST_KNOTS:
            return lambda some: np.full(some.shape, self._inner)
        roots = self.roots(knots)
        slopes = self._trend * knots / self._law.evaluate("pdf", roots)
        return _hermite(np.log(knots), roots, slopes)


def _hermite(knots: Array, values: Array, slopes: Array) -> Callable[[Array], Array]:
    """Cubic interpolation in the logarithm of the mass."""
    widths = np.diff(knots)
    chords = np.diff(values) / widths
    left, right = slopes[:-1] - chords, slopes[1:] - chords
    squares, cubes = -(2 * left + right) / widths, (left + right) / widths**2

    def curve(masses: Array) -> Array:
        logarithms = np.log(masses)
        index = np.searchsorted(knots[1:-1], logarithms)
        t = logarithms - knots[index]
        return values[index] + t * (slopes[index] + t * (squares[index] + t * cubes[index]))

    return curve


def _middles(lows: Array, highs: Array) -> Array:
    """With as many floats on either side."""
    low, high = (np.where(end < 0, -1, 1) * np.abs(np.asarray(end)).view(np.int64) for end in (lows, highs))
    middle = (low >> 1) + (high >> 1) + (low & high & 1)
    return np.copysign(np.abs(np.asarray(middle)).view(np.float64), middle)
