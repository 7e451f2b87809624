"""The mass and tails of a law with atoms, on float64 arrays.

A float stands for an atom if it is the float nearest to it, so 0.1 is found among tenths.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import rising, working
from infogap.core.language.printing import abridged
from infogap.derive.notation import x
from infogap.errors import Undecided
from infogap.numeric.arrays.float64 import FLOAT64, Array, as_float
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.ladders import CountLadder, PointLadder
from infogap.numeric.laws.strands import Comb

_BITS = 96
_COUNTABLE = 2.0**50  # below it, floats number atoms without rounding
_MODEST_WEIGHT = 16  # a larger one could lift a tail that underflowed back among the normal floats


class FloatAtoms:
    def __init__(self, balls: BallLaw, atoms: AtomicLaw) -> None:
        self._balls, self._atoms = balls, atoms
        self._combs = [_FloatComb(comb) for comb in atoms.combs]
        self._smooth = FloatLaw(atoms.smooth) if atoms.smooth else None
        self._share = nearest_float(atoms.share)

    def evaluate(self, quantity: str, points: Array) -> Array:
        """Any quantity of the ball law; those with no float64 path here are rounded from balls."""
        distinct, where = np.unique(points, return_inverse=True)
        with np.errstate(all="ignore"):
            result = self._in_floats(quantity, distinct)
        for index in np.flatnonzero(np.isnan(result) & ~np.isnan(distinct)):
            result[index] = self._in_balls(quantity, self.exact(float(distinct[index])))
        return result[where]

    def exact(self, point: float) -> Expr:
        """The atom that a float stands for, or else its own value."""
        if not np.isfinite(point):
            return sp.S(point)
        value = sp.Rational(point)
        nearby = self._atoms.above(value), self._atoms.at_or_below(value)
        if nearby[1] == value:
            return value
        return next((atom for atom in nearby if atom is not None and nearest_float(atom) == point), value)

    def _in_floats(self, quantity: str, points: Array) -> Array:
        name = quantity.removeprefix("log")
        if name not in ("pdf", "cdf", "sf"):
            return np.full(points.shape, np.nan)
        value, is_zero = self._plain(name, points)
        if name == quantity:
            return value
        result = np.where(is_zero, -np.inf, np.log(np.where(value > TINY, value, np.nan)))
        if name == "pdf":  # the log of a mass near 1 has lost its digits
            return np.where(np.abs(result) < 0.125, np.nan, result)
        large = value > 0.5
        result[large] = np.log1p(-self._plain("sf" if name == "cdf" else "cdf", points[large])[0]) + 0.0
        return result

    def _plain(self, name: str, points: Array) -> tuple[Array, Any]:
        """A quantity, and where it is known to be 0 exactly."""
        total, is_zero = np.zeros(points.shape), np.ones(points.shape, dtype=bool)
        for comb in self._combs:
            value, is_empty = comb.evaluate(name, points)
            total, is_zero = total + value, is_zero & is_empty
        if self._smooth:
            chosen = is_zero.copy() if name == "pdf" else np.ones_like(is_zero)
            total[chosen] += _weighted(self._share, self._smooth.evaluate(name, points[chosen]))
            is_zero[:] = False
        total[np.isnan(points)] = np.nan
        return total if name == "pdf" else np.minimum(total, 1), is_zero & ~np.isnan(points)

    def _in_balls(self, quantity: str, point: Expr) -> float:
        for bits in rising(_BITS):
            with working(bits):
                if (value := as_float(self._balls.balls_at(point, [quantity])[quantity])) is not None:
                    return value
        law = abridged(str(self._balls.law))
        raise Undecided(
            f"the {quantity} of {law} at {nearest_float(point)!r} is still undecided at {bits:,} bits"
        )


class _FloatComb:
    """Teeth are numbered in floats, and nan is one that float64 could not number."""

    def __init__(self, comb: Comb) -> None:
        self._comb, self._weight = comb, nearest_float(comb.weight)
        self._first, self._last = (nearest_float(sp.S(end)) for end in (comb.first, comb.last))

    def evaluate(self, name: str, points: Array) -> tuple[Array, Any]:
        teeth, is_hit = self._teeth(points)
        if name == "pdf":
            is_empty = ~is_hit & ~np.isnan(teeth)
        else:
            is_empty = (teeth < self._first) | (teeth == -np.inf) if name == "cdf" else teeth >= self._last
        distinct, where = np.unique(teeth[~is_empty], return_inverse=True)
        values = np.full(distinct.shape, np.nan)
        known = ~np.isnan(distinct)
        values[known] = self._at_teeth(name, distinct[known])
        result = np.zeros(points.shape)
        result[~is_empty] = _weighted(self._weight, values)[where]
        return result, is_empty

    def _teeth(self, points: Array) -> tuple[Array, Any]:
        """The greatest tooth at or below each point, and whether it is at the point."""
        comb, nowhere = self._comb, np.zeros(points.shape, dtype=bool)
        if isinstance(comb.ladder, PointLadder):
            positions = self._positions
            if positions is None:
                return np.full(points.shape, np.nan), nowhere
            passed = np.searchsorted(positions, points, "right")
            return self._first + passed - 1, (passed > 0) & (positions[passed - 1] == points)
        finite_ends = [abs(end) for end in (self._first, self._last) if abs(end) < np.inf]
        if comb.line is None or max(finite_ends, default=0) >= _COUNTABLE:
            return np.full(points.shape, np.nan), nowhere
        offset, step = nearest_float(comb.line[0]), abs(nearest_float(comb.line[1]))
        nearest = np.clip(np.rint((points - offset) / step), self._first, self._last)
        is_safe = (abs(offset) / step + np.abs(nearest) < _COUNTABLE / 4) & (TINY < step < np.inf)
        distinct, where = np.unique(np.where(is_safe, nearest, 0), return_inverse=True)
        if (
            all(part.is_Integer for part in comb.line)
            and np.abs(distinct).max(initial=0) * step + abs(offset) < 2**53
        ):
            positions = (offset + step * distinct)[where]
        else:
            positions = np.array([nearest_float(comb.position(int(k))) for k in distinct])[where]
        return np.where(is_safe, nearest - (points < positions), np.nan), is_safe & (points == positions)

    @cached_property
    def _positions(self) -> Array | None:
        """Of the teeth of a list of points; None if two of them share a float."""
        comb = self._comb
        assert isinstance(comb.ladder, PointLadder)
        if comb.place == x:
            found = comb.ladder.law.floats[comb.first : comb.last + 1]
        else:
            found = np.array([nearest_float(comb.position(k)) for k in range(comb.first, comb.last + 1)])
        return found if (np.diff(found) > 0).all() and np.isfinite(found).all() else None

    def _at_teeth(self, name: str, teeth: Array) -> Array:
        ladder = self._comb.ladder
        low = np.full(teeth.shape, self._first) if name == "cdf" else teeth + (name == "sf")
        high = np.full(teeth.shape, self._last) if name == "sf" else teeth
        low, high = self._comb.rungs(low, high)
        if isinstance(ladder, PointLadder):
            below = ladder.law.below
            return ((below[high.astype(int) + 1] - below[low.astype(int)]) / below[-1]).astype(np.float64)
        assert isinstance(ladder, CountLadder)
        if name == "pdf" and ladder.shape.pieces[0].pdf.has(sp.beta):  # whose arguments must not round
            return _from_balls(ladder.mass, low)
        if name == "pdf":
            return self._formulas.evaluate("pdf", low)
        start, end = self._comb.rungs(self._comb.first, self._comb.last)
        is_lower = (name == "cdf") == (self._comb.direction > 0)
        if is_lower and start == ladder.first:
            return self._tail("cdf", high)
        if not is_lower and end == ladder.last:
            return self._tail("sf", low - 1)
        return FLOAT64["Between"](
            *(self._tail(tail, ends) for ends in (low - 1, high) for tail in ("cdf", "sf"))
        )

    def _tail(self, name: str, rungs: Array) -> Array:
        ladder = self._comb.ladder
        assert isinstance(ladder, CountLadder)
        is_past = rungs >= nearest_float(sp.S(ladder.last))
        inside = (rungs >= nearest_float(sp.S(ladder.first))) & ~is_past & np.isfinite(rungs)
        result = (is_past == (name == "cdf")).astype(np.float64)
        distinct, where = np.unique(rungs[inside], return_inverse=True)
        if ladder.shape.is_summed:
            values = _from_balls(lambda k: ladder.tails(k)[name == "sf"], distinct)
        else:
            values = self._formulas.evaluate(name, distinct)
        result[inside] = values[where]
        return result

    @cached_property
    def _formulas(self) -> FloatLaw:
        assert isinstance(self._comb.ladder, CountLadder)
        return FloatLaw(self._comb.ladder.formulas)


def _from_balls(function: Callable[[int], arb], rungs: Array) -> Array:
    with working(_BITS):
        return np.array([as_float(function(int(k))) for k in rungs], dtype=np.float64)  # None becomes nan


def _weighted(weight: float, values: Array) -> Array:
    if not TINY < weight < np.inf:
        return np.full(values.shape, np.nan)
    return weight * (values if weight < _MODEST_WEIGHT else np.where(values > TINY, values, np.nan))
