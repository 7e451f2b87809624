"""The axis of classes with atoms, as cuts and the stretches between them.

An atom is like a bin of a histogram with no threshold inside it, so the search of `cells` carries over.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import sign_of
from infogap.core.balls.signs import by_value, compare, distinct
from infogap.core.language.expressions import MAX_BITS
from infogap.numeric.laws.atom_sequences import Index
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.atom_ranges import AtomRange, log_ratio, survey
from infogap.numeric.thresholds.cells import Cell, Goal, Run, Stretch, run_within
from infogap.numeric.thresholds.far_tails import log_ratio_beyond
from infogap.numeric.thresholds.points import Cut, Point
from infogap.numeric.thresholds.ratio import UNKNOWN, Ratio, Survey

MAX_SPLITS = 10_000
_FEW = 4  # atoms, which are always told apart
_FARTHEST = 2 ** (MAX_BITS // 128)  # index at which a span is still split


class AtomAxis:
    def __init__(self, laws: Sequence[AtomicLaw]) -> None:
        self.laws = laws
        self.smooth = [law.smooth for law in self.laws if law.smooth]
        self._cuts: dict[tuple[Expr, bool], Cut] = {}

    def cut(self, point: Expr, *, is_before: bool = False) -> Cut:
        """One object for each, so that what is computed at it is kept."""
        key = point, is_before and not point.is_infinite
        if key not in self._cuts:
            self._cuts[key] = Cut(*key, self._reported)
        return self._cuts[key]

    @cached_property
    def spans(self) -> list["Span"]:
        """From −∞ to ∞, less the gaps. Within each, no comb starts or stops, nor any formula changes."""
        marks = {(edge, False) for law in self.smooth for edge in law.segments.edges}
        for comb in (comb for law in self.laws for comb in law.combs):
            marks |= {
                (comb.ends[0], isinstance(comb.first, int)),
                (comb.ends[1], not isinstance(comb.last, int)),
            }
        ordered = sorted(marks, key=lambda mark: (by_value(mark[0]), not mark[1]))
        cuts = [self.cut(point, is_before=is_before) for point, is_before in ordered]
        return [span for pair in pairwise(cuts) if not (span := Span(self, *pair)).is_empty]

    @property
    def cells(self) -> list[Stretch]:
        return [span.for_search() for span in self.spans]

    def between(self, low: Point, high: Point) -> list[Stretch]:
        """The stretch from one cut to another within a span, unless it holds no mass."""
        assert isinstance(low, Cut) and isinstance(high, Cut)
        span = Span(self, low, high)
        return [] if span.is_empty else [span.for_search()]

    def ranges(self, low: Cut, high: Cut) -> list[list[AtomRange]]:
        """Of each class."""

        def of(law: AtomicLaw) -> Iterator[AtomRange]:
            for comb in law.combs:
                before, last = (comb.index(cut.exact, is_strict=cut.is_before) for cut in (low, high))
                if before < last:
                    yield AtomRange(comb, before + 1, last)

        return [list(of(law)) for law in self.laws]

    def _reported(self, cut: Cut) -> Cut:
        """The largest value that it leaves below. That is only a limit if a density runs up to an atom."""
        found = [law.at_or_below(cut.exact, is_strict=cut.is_before) for law in self.laws]
        for law in self.smooth:
            edges = pairwise(law.segments.edges)
            found += [
                min(high, cut.exact, key=by_value)
                for index, (low, high) in enumerate(edges)
                if compare(low, cut.exact) < 0 and law.segments.piece(index).pdf != 0
            ]
        top = max((point for point in found if point is not None), key=by_value, default=-sp.oo)
        is_limit = cut.is_before and compare(top, cut.exact) == 0
        return self.cut(top, is_before=is_limit and any(not law.mass(top).is_zero() for law in self.laws))


class Span:
    """What lies between two cuts. Its methods that take a goal are for two classes."""

    splits = MAX_SPLITS

    def __init__(self, atom_axis: AtomAxis, low: Cut, high: Cut, trend: int | None = None) -> None:
        self.atom_axis, self.low, self.high = atom_axis, low, high
        self.ranges = atom_axis.ranges(low, high)
        self.has_atoms = any(self.ranges)
        is_dense = any(_has_density(law, low.exact) for law in atom_axis.smooth)
        self.has_density = is_dense and compare(low.exact, high.exact) < 0
        self.is_empty = not (self.has_atoms or self.has_density)
        self._trend = trend
        self._survey: Survey | None = None

    def for_search(self) -> Stretch:
        return self if self.has_atoms else self._cell

    @cached_property
    def _cell(self) -> Cell:
        first, second = (law.density for law in self.atom_axis.laws)
        return Cell(Ratio(first, second, self.low.exact, self.high.exact), self.low, self.high)

    @cached_property
    def parts(self) -> tuple["Span", ...]:
        """Two or three that fill it; none if it is one atom, or has no atom."""
        ranges = [each for own in self.ranges for each in own]
        if not ranges:
            return ()
        comb, first, last = max(ranges, key=lambda each: each.size)
        if first < last:
            middle = _middle(first, last)
            inner = [self.atom_axis.cut(comb.position(middle))] if abs(middle) < _FARTHEST else []
        else:
            point, *others = distinct(each.comb.position(each.first) for each in ranges)
            sides = (False,) if others else (True, False) if self.has_density else ()
            inner = [self.atom_axis.cut(point, is_before=is_before) for is_before in sides]
        trend = self._survey.trend if self._survey else None  # that of the whole holds on each part
        spans = (Span(self.atom_axis, *pair, trend) for pair in pairwise([self.low, *inner, self.high]))
        return tuple(span for span in spans if not span.is_empty) if inner else ()

    def halves(self) -> list[Stretch]:
        return [part.for_search() for part in self.parts]

    @property
    def survey(self) -> Survey:
        """Of log(mass 2/mass 1), if it has no density."""
        if self._survey is None:
            is_known = self._trend is not None and self.size > 1
            self._survey = UNKNOWN._replace(trend=self._trend) if is_known else survey(*self.ranges)
        return self._survey

    def settle(self, goal: Goal) -> list[Run] | None:
        if self.is_empty:
            return [Run(self.low, self.low, 0)]
        if sum(present := self.classes_with_mass) == 1:
            ratio = arb.pos_inf() if present[1] else arb.neg_inf()
            if (found := sign_of(goal.slope(ratio, self.low, self.low))) is not None:
                return [Run(self.low, self.high, found)]
        runs = None if self.has_density else self._by_ratio(goal)
        if runs is not None or not (self.has_density or self.survey.trend is None):
            return runs
        if self._far_ratio is not None:
            side, end = (1, self.high) if self.high.exact is sp.oo else (-1, self.low)
            if side * goal.slope(self._far_ratio, end, end) < 0:  # the cost falls along any chord to that end
                return [Run(self.low, self.high, -side)]
        return [Run(self.low, self.high, None)] if self._is_level(goal) else None

    @cached_property
    def _far_ratio(self) -> arb | None:
        """A bound on log(tail 2/tail 1) towards its one infinite end: from above at ∞, from below at −∞."""
        if (self.high.exact is sp.oo) == (self.low.exact is -sp.oo):
            return None
        first, second = self.atom_axis.laws
        if self.high.exact is sp.oo:
            return log_ratio_beyond(first, second, self.low.exact)
        found = log_ratio_beyond(second, first, self.high.exact, -1)
        return None if found is None else -found

    @cached_property
    def classes_with_mass(self) -> list[bool]:
        pairs = zip(self.atom_axis.laws, self.ranges, strict=True)
        return [
            bool(own) or (self.has_density and _has_density(law.smooth, self.low.exact)) for law, own in pairs
        ]

    def _is_level(self, goal: Goal) -> bool:
        """Whether its best and its worst corner look alike at this precision, so that splitting is vain."""
        best, worst = goal.cost(self.high, self.low), goal.cost(self.low, self.high)
        return best.is_finite() and worst.is_finite() and best.overlaps(worst) and self.size > _FEW

    @property
    def size(self) -> Index:
        """The most atoms that one comb has in it."""
        return max(each.size for own in self.ranges for each in own)

    def _by_ratio(self, goal: Goal) -> list[Run] | None:
        low, high = self.low, self.high
        if (trend := self.survey.trend) is None:
            return run_within(goal, self.survey, low, high)
        ends = [Run(low, low, 0), Run(high, high, 0)]
        sides = [side for side in (-1, 1) if self.has_end(side)]
        if trend == 0:
            side = sides[0]
            found = self._slope(goal, side)
            return ends if found is None and self.size == 1 else [Run(low, high, found)]
        if trend < 0:  # the slope can only turn from rising to falling
            return ends
        for side in sides:
            if self._slope(goal, side) == -side:
                return [Run(low, high, -side)]
        return None

    def has_end(self, side: int) -> bool:
        """Whether the ratio of the masses can be had at its first (−1) or last (1) atom."""
        ranges = [each for own in self.ranges for each in own]
        return not all(self.ranges) or ranges[0].end(side) is not None

    def _slope(self, goal: Goal, side: int) -> int | None:
        """Across its first or last atom. A cost is monotone on a line, so either side of the atom serves."""
        first, second = self.ranges
        end = self.high if side > 0 else self.low
        found = sign_of(goal.slope(log_ratio(first, second, side), end, end))
        if found is not None:
            return found
        place = end if not end.is_before else self._after(side)
        return 0 if place and is_zero(goal.exact_slope(self.exact_ratio(side), place.exact)) else None

    def _after(self, side: int) -> Cut | None:
        """The cut just past its first atom."""
        ranges = [each for own in self.ranges for each in own]
        if side > 0 or any(each.end(-1) is None for each in ranges):
            return None
        return self.atom_axis.cut(min((each.comb.position(each.first) for each in ranges), key=by_value))

    def exact_ratio(self, side: int) -> tuple[Expr, Expr]:
        """Two constants in the proportion mass 1 : mass 2, at one end of aligned ranges."""
        if not all(self.ranges):
            return sp.S(int(bool(self.ranges[0]))), sp.S(int(bool(self.ranges[1])))
        first, second = (sp.Add(*(each.exact_mass(side) for each in own)) for own in self.ranges)
        return first, second


def _has_density(law: BallLaw | None, after: Expr) -> bool:
    return law is not None and law.segments.piece(law.segments.find(after)).pdf != 0


def _middle(first: Index, last: Index) -> int:
    """An index short of the last. Towards an infinite end, the steps double."""
    if isinstance(first, int) and isinstance(last, int):
        return (first + last) // 2
    if isinstance(first, int):
        return first + abs(first) + 1
    return last - abs(last) - 2 if isinstance(last, int) else 0
