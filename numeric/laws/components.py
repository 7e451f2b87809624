"""The parts of a law with atoms: Dirac combs, which are atoms in order, and densities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.exact import exactly_at, extreme
from infogap.core.balls.signs import compare, sign
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.expansions import NoExpansion, approach, exactly
from infogap.core.language.expressions import MAX_BITS
from infogap.core.language.printing import shown, written
from infogap.derive.laws.lattice import Count
from infogap.derive.laws.law import Law
from infogap.derive.laws.points import Points, exact_points
from infogap.derive.laws.wrappers import Scaled, Shifted, Truncated
from infogap.derive.notation import x
from infogap.errors import Undecided
from infogap.numeric.laws.atom_sequences import AtomSequence, CountSequence, Index, PointSequence
from infogap.numeric.laws.ball_law import BallLaw

_NEAR = 64  # atoms, across which a recurrence is quicker than a tail
_MAX_DOUBLINGS = MAX_BITS // 128  # in the search for the atom at a point


@dataclass(frozen=True)
class Comb:
    """Some atoms of a sequence, moved by `place` and weighted. Atom k is the sequence's atom direction·k."""

    sequence: AtomSequence
    first: Index
    last: Index
    weight: Expr = sp.S.One
    place: Expr = x
    direction: int = 1

    @property
    def total(self) -> Expr:
        return self.weight * self.sequence.exact_between(*self.in_sequence(self.first, self.last))

    def times(self, weight: Expr) -> "Comb":
        return replace(self, weight=self.weight * weight)

    def within(self, low: Expr, high: Expr) -> "Comb | None":
        first, last = self.index(low, is_strict=True) + 1, self.index(high)
        is_empty = first > last or first is sp.oo or last is -sp.oo
        return None if is_empty else replace(self, first=first, last=last)

    def moved(self, function: Expr, direction: int) -> "Comb":
        first, last = (direction * end for end in (self.first, self.last)[::direction])
        place = exactly_at(function, {x: self.place})
        return Comb(self.sequence, first, last, self.weight, place, self.direction * direction)

    def in_sequence(self, first: Index, last: Index) -> tuple[Index, Index]:
        """The sequence's numbers for a range of indices."""
        return (first, last) if self.direction > 0 else (-last, -first)

    @cached_property
    def line(self) -> tuple[Expr, Expr] | None:
        """The offset and the slope of `place`, if it is linear."""
        return _line(self.place)

    def position(self, k: int) -> Expr:
        value = self.sequence.value(self.direction * k)
        if self.place == x:
            return value
        return self.line[0] + self.line[1] * value if self.line else exactly_at(self.place, {x: value})

    def index(self, point: Expr, *, is_strict: bool = False) -> Index:
        """Of the greatest atom at or, if strict, below a point; first − 1 if there is none."""
        if point in (sp.oo, -sp.oo):
            return self.last if point is sp.oo else self.first - 1
        if self.line is None:
            k = self._searched(point)
        else:
            inner = point if self.place == x else (point - self.line[0]) / self.line[1]
            k = self.sequence.index(inner)
            if self.direction < 0:
                is_inside = self.sequence.first <= k <= self.sequence.last
                k = -k if is_inside and compare(self.sequence.value(k), inner) == 0 else -k - 1
        if k is -sp.oo or k < self.first:
            return self.first - 1
        k = min(k, self.last)
        return k - 1 if is_strict and k is not sp.oo and compare(self.position(k), point) == 0 else k

    def _searched(self, point: Expr) -> Index:
        """Outwards in doubling steps, and then by halves."""
        start = int(max(self.first, min(0, self.last)))
        side = 1 if compare(self.position(start), point) <= 0 else -1
        end = self.last if side > 0 else self.first
        if end in (sp.oo, -sp.oo) and side * compare(point, self.ends[side > 0]) >= 0:
            return end
        near = start
        for doubling in range(_MAX_DOUBLINGS):
            far = start + side * 2**doubling
            if side * far > side * end or (compare(self.position(far), point) <= 0) != (side > 0):
                low, high = sorted((near, far if side * far <= side * end else end + side))
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (
                        (middle, high) if compare(self.position(middle), point) <= 0 else (low, middle)
                    )
                return low
            near = far
        raise Undecided(f"{shown(point)} lies beyond the first 2^{_MAX_DOUBLINGS} atoms")

    @cached_property
    def ends(self) -> tuple[Expr, Expr]:
        """The least and the greatest atom, or their limits."""

        def end(k: Index) -> Expr:
            if k not in (sp.oo, -sp.oo):
                return self.position(k)
            return k if self.line else _limit(self.place, self.direction * k)

        return end(self.first), end(self.last)

    def index_at(self, point: Expr) -> int | None:
        """The one at a point."""
        k = self.index(point)
        return (
            k
            if k not in (sp.oo, -sp.oo) and k >= self.first and compare(self.position(k), point) == 0
            else None
        )

    def between(self, first: Index, last: Index) -> arb:
        return ball(self.weight) * self.sequence.between(*self.in_sequence(first, last))

    def tails(self, k: Index) -> tuple[arb, arb]:
        return self.between(self.first, k), self.between(k + 1, self.last)

    def swept(self, name: str, indices: Sequence[int]) -> list[arb]:
        """The "pdf", "cdf" or "sf" at rising indices. Each is had from its neighbour where that is near."""
        step = -1 if name == "sf" else 1  # so that a tail only grows
        ratio, found = self.sequence.ratio is not None and self.sequence.bound_ratio(), []
        here, mass, tail = None, arb(0), arb(0)
        for k in indices[::step]:
            k += name == "sf"  # the atom with which this tail ends
            if ratio and here is not None and abs(k - here) <= _NEAR:
                for number in range(self.direction * here, self.direction * k, self.direction * step):
                    mass = (
                        mass * ratio(arb(number))[0]
                        if self.direction == step
                        else mass / ratio(arb(number - 1))[0]
                    )
                    tail += mass
            else:
                mass = self.between(k, k)
                tail = (
                    mass
                    if name == "pdf"
                    else self.between(*((self.first, k) if step > 0 else (k, self.last)))
                )
            here = k
            found.append(mass if name == "pdf" else tail)
        return found[::step]

    def exact_mass(self, k: int) -> Expr:
        return self.weight * self.sequence.exact_mass(self.direction * k)

    def exact_cdf(self, k: Index) -> Expr:
        if k >= self.last:
            return self.total  # in the form that a truncation divides by
        first, last = self.in_sequence(self.first, k)
        return self.weight * (self.sequence.exact_cdf(last) - self.sequence.exact_cdf(first - 1))


@dataclass(frozen=True)
class Density:
    law: Law
    total: Expr = sp.S.One

    def times(self, weight: Expr) -> "Density":
        return Density(self.law, self.total * weight)

    def within(self, low: Expr, high: Expr) -> "Density | None":
        balls = BallLaw(self.law)
        low, high = extreme(sp.Max, low, balls.support[0]), extreme(sp.Min, high, balls.support[1])
        if compare(low, high) >= 0:
            return None
        segments = balls.segments
        last = segments.find(high) - (high in segments.edges and high is not sp.oo)
        if all(segments.piece(i).pdf == 0 for i in range(segments.find(low), last + 1)):
            return None
        # Of the two differences, the one between the smaller tails does not cancel.
        name, side = ("sf", -1) if balls.tails_at(low)[0].mid() > 0.5 else ("cdf", 1)
        first, second = (balls.exactly(getattr(balls.piece_at(end), name), end) for end in (low, high))
        return Density(Truncated(self.law, low, high), self.total * side * (second - first))

    def moved(self, function: Expr, direction: int) -> "Density":
        if direction > 0 and (line := _line(function)):
            offset, slope = line
            scaled = self.law if slope == 1 else Scaled(self.law, slope)
            return Density(scaled if offset == 0 else Shifted(scaled, offset), self.total)
        from infogap.derive.typed.transforming import transformed_law

        return Density(transformed_law(self.law, function), self.total)


class ComponentMaker:
    def of_density(self, law: Law) -> Density:
        return Density(law)

    def of_count(self, law: Count) -> Comb:
        if (value := law.certain_value) is not None:
            return self.of_points(exact_points([value], [sp.S.One]))
        sequence = _count_sequence(law)
        return Comb(sequence, sequence.first, sequence.last)

    def of_points(self, law: Points) -> Comb:
        return Comb(PointSequence(law), 0, len(law) - 1)


# A part that two classes share is then known to be the same.
_count_sequence = lru_cache(maxsize=64)(CountSequence)


def _line(function: Expr) -> tuple[Expr, Expr] | None:
    """Its offset and its slope. A constant derivative alone would also pass a line with jumps."""
    if function == x:
        return sp.S.Zero, sp.S.One
    if not (function.is_polynomial(x) and sign(slope := function.diff(x))):
        return None
    return exactly_at(function, {x: sp.S.Zero}), slope


def _limit(formula: Expr, end: Expr) -> Expr:
    try:
        found = expand(formula, approach(end, -1 if end is sp.oo else 1), exactly).limit().exact
    except NoExpansion:
        found = None
    if found is None:
        raise Undecided(f"cannot find the limit of {written(formula)} at {shown(end)}")
    return found
