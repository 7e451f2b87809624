"""The mass and tails of a law with atoms, on float64 arrays.

A float stands for an atom if it is the float nearest to it, so 0.1 is found among tenths.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import working
from infogap.core.reading import exact
from infogap.derive.notation import x
from infogap.numeric.arrays.float64 import FLOAT64, Array, as_float
from infogap.numeric.arrays.float_law import FloatLaw, in_balls
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.laws.atom_sequences import CountSequence, PointSequence
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.components import Comb

_BITS = 96
_MANY = 64
_UNDERFLOW = arb(2) ** -1100
_COUNTABLE = 2.0**50  # below it, floats number atoms without rounding
_MODEST_WEIGHT = 16  # a larger one could lift a tail that underflowed back among the normal floats


class FloatAtoms:
    def __init__(self, balls: BallLaw, atoms: AtomicLaw) -> None:
        self._balls, self._atoms = balls, atoms
        self._combs = [_FloatComb(comb) for comb in atoms.combs]
        self._smooth = FloatLaw(atoms.smooth) if atoms.smooth else None
        self._share = nearest_float(atoms.share)

    def evaluate(self, quantity: str, points: Array) -> Array:
        """Balls stand in where float64 fails."""
        distinct, where = np.unique(points, return_inverse=True)
        with np.errstate(all="ignore"):
            result = self._in_floats(quantity, distinct)
        for index in np.flatnonzero(np.isnan(result) & ~np.isnan(distinct)):
            result[index] = in_balls(self._balls, quantity, self._exact(float(distinct[index])))
        return result[where]

    def atom_at(self, point: float) -> Expr | None:
        """The one that a finite float stands for."""
        value = sp.Rational(point)
        nearby = self._atoms.above(value), self._atoms.at_or_below(value)
        if nearby[1] == value:
            return value
        return next((atom for atom in nearby if atom is not None and nearest_float(atom) == point), None)

    def _exact(self, point: float) -> Expr:
        if not np.isfinite(point):
            return sp.S(point)
        atom = self.atom_at(point)
        return sp.Rational(point) if atom is None else atom

    def hits(self, points: Array) -> Array:
        """1 at an atom and 0 elsewhere; nan where float64 cannot tell."""
        found = [
            np.where(np.isnan(indices), np.nan, is_hit)
            for indices, is_hit in (c.indices(points) for c in self._combs)
        ]
        return np.max([0 * points, *found], axis=0)

    def _in_floats(self, quantity: str, points: Array) -> Array:
        if quantity == "hazard":
            (mass, is_zero), (above, _) = self._plain("pdf", points), self._plain("sf", points)
            is_sound = (above > TINY) & ((mass > TINY) | is_zero)
            return np.where(is_sound, mass / (above + self.hits(points) * mass), np.nan)
        name = quantity.removeprefix("log")
        value, is_zero = self._plain(name, points)
        if name == quantity:
            return value
        result = np.where(is_zero, -np.inf, np.log(np.where(value > TINY, value, np.nan)))
        if not self._smooth and (small := ~is_zero & (value <= TINY)).any():
            result[small] = np.logaddexp.reduce([comb.logs(name, points[small]) for comb in self._combs])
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


def meant(laws: Sequence[FloatLaw], point: float) -> Expr:
    """The atom of any of the laws that a float stands for, or else the decimal that it prints as."""
    for atoms in (law.atoms for law in laws if law.atoms and np.isfinite(point)):
        if (atom := atoms.atom_at(point)) is not None:
            return atom
    return exact(point, "a point", infinite=True)


class _FloatComb:
    """Atoms are numbered in floats, and nan is one that float64 could not number."""

    def __init__(self, comb: Comb) -> None:
        self._comb, self._weight = comb, nearest_float(comb.weight)
        self._first, self._last = (nearest_float(sp.S(end)) for end in (comb.first, comb.last))

    def _located(self, name: str, points: Array) -> tuple[Array, Any]:
        """The index of each point, and where the quantity is 0."""
        indices, is_hit = self.indices(points)
        if name == "pdf":
            return indices, ~is_hit & ~np.isnan(indices)
        return indices, indices < self._first if name == "cdf" else indices >= self._last

    def evaluate(self, name: str, points: Array) -> tuple[Array, Any]:
        indices, is_empty = self._located(name, points)
        distinct, where = np.unique(indices[~is_empty], return_inverse=True)
        values = np.full(distinct.shape, np.nan)
        known = ~np.isnan(distinct)
        values[known] = self._at_indices(name, distinct[known])
        result = np.zeros(points.shape)
        values = _weighted(self._weight, values)
        if (failed := np.flatnonzero(known & np.isnan(values))).size:
            values[failed] = self._from_balls(name, distinct[failed])
        result[~is_empty] = values[where]
        return result, is_empty

    def _from_balls(self, name: str, indices: Array) -> Array:
        """At rising indices. Beyond where a tail underflows, it and the masses do too."""
        comb, result, start, stop = self._comb, np.zeros(indices.shape), 0, len(indices)
        with working(_BITS):
            if len(indices) > _MANY and name != "sf":
                start = bisect_left(indices, True, key=lambda k: not comb.tails(int(k))[0] < _UNDERFLOW)
            if len(indices) > _MANY and name != "cdf":
                stop = bisect_left(indices, True, start, key=lambda k: comb.tails(int(k) - 1)[1] < _UNDERFLOW)
        result[start:stop] = self._swept(name, indices[start:stop])
        return result

    def _swept(self, name: str, indices: Array, *, in_logs: bool = False) -> Array:
        """A tail that is 1 less the other may need more bits, and one that still does is nan."""
        for bits in (_BITS, 4 * _BITS, 16 * _BITS):
            with working(bits):
                balls = self._comb.swept(name, [int(k) for k in indices])
                values = [as_float(ball.log() if in_logs else ball) for ball in balls]
            if None not in values:
                break
        return np.array(values, dtype=np.float64)

    def logs(self, name: str, points: Array) -> Array:
        """Of a quantity that is too small for float64; −inf where it is 0."""
        indices, is_empty = self._located(name, points)
        result, chosen = np.where(is_empty, -np.inf, np.nan), ~is_empty & ~np.isnan(indices)
        distinct, where = np.unique(indices[chosen], return_inverse=True)
        result[chosen] = self._swept(name, distinct, in_logs=True)[where]
        return result

    def indices(self, points: Array) -> tuple[Array, Any]:
        """The index of the greatest atom at or below each point, and whether it is at the point."""
        comb, nowhere = self._comb, np.zeros(points.shape, dtype=bool)
        if isinstance(comb.sequence, PointSequence):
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
        """Of the atoms of a list of points; None if two of them share a float."""
        comb = self._comb
        assert isinstance(comb.sequence, PointSequence)
        if comb.place == x:
            found = comb.sequence.law.floats[comb.first : comb.last + 1]
        else:
            found = np.array([nearest_float(comb.position(k)) for k in range(comb.first, comb.last + 1)])
        return found if (np.diff(found) > 0).all() and np.isfinite(found).all() else None

    def _at_indices(self, name: str, indices: Array) -> Array:
        sequence = self._comb.sequence
        low = np.full(indices.shape, self._first) if name == "cdf" else indices + (name == "sf")
        high = np.full(indices.shape, self._last) if name == "sf" else indices
        low, high = self._comb.in_sequence(low, high)
        if isinstance(sequence, PointSequence):
            below = sequence.law.below
            return ((below[high.astype(int) + 1] - below[low.astype(int)]) / below[-1]).astype(np.float64)
        assert isinstance(sequence, CountSequence)
        # The arguments of a beta function must not round.
        if sequence.shape.pieces[0].pdf.has(sp.beta) if name == "pdf" else sequence.shape.is_summed:
            return np.full(indices.shape, np.nan)
        if name == "pdf":
            return self._formulas.in_floats("pdf", 0, low)
        start, end = self._comb.in_sequence(self._comb.first, self._comb.last)
        is_lower = (name == "cdf") == (self._comb.direction > 0)
        if is_lower and start == sequence.first:
            return self._tail("cdf", high)
        if not is_lower and end == sequence.last:
            return self._tail("sf", low - 1)
        return FLOAT64["Between"](
            *(self._tail(tail, ends) for ends in (low - 1, high) for tail in ("cdf", "sf"))
        )

    def _tail(self, name: str, numbers: Array) -> Array:
        sequence = self._comb.sequence
        assert isinstance(sequence, CountSequence)
        is_past = numbers >= nearest_float(sp.S(sequence.last))
        inside = (numbers >= nearest_float(sp.S(sequence.first))) & ~is_past & np.isfinite(numbers)
        result = (is_past == (name == "cdf")).astype(np.float64)
        distinct, where = np.unique(numbers[inside], return_inverse=True)
        result[inside] = self._formulas.in_floats(name, 0, distinct)[where]
        return result

    @cached_property
    def _formulas(self) -> FloatLaw:
        assert isinstance(self._comb.sequence, CountSequence)
        return FloatLaw(self._comb.sequence.formulas)


def _weighted(weight: float, values: Array) -> Array:
    if not TINY < weight < np.inf:
        return np.full(values.shape, np.nan)
    return weight * (values if weight < _MODEST_WEIGHT else np.where(values > TINY, values, np.nan))
