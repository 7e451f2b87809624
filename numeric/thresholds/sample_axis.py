"""Two lists of points as one staircase of whole numbers, so that a million cuts are searched as arrays.

Every cost here is least on the lower convex hull of the pairs of errors, along which L rises. The hull is
found exactly and once, and each goal then takes a bisection of its few corners.
"""

from bisect import bisect_left
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from numpy.typing import NDArray
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import sign_of
from infogap.core.balls.signs import by_value, compare
from infogap.core.language.numbers import exact_number
from infogap.derive.laws.points import Points
from infogap.numeric.answers import MOST_TIES
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.cells import Goal, Run, Stretch
from infogap.numeric.thresholds.points import Cut, Point

_MOST_MERGED_EXACTLY = 50_000
_SHORT = 48  # a chain that a plain loop finishes sooner than arrays would


class SampleCut(Cut):
    """The cut that leaves the first `index` values below it."""

    def __init__(self, axis: "SampleAxis", index: int) -> None:
        Point.__init__(self)
        self.axis, self.index = axis, index

    @cached_property
    def exact(self) -> Expr:  # type: ignore[override]
        value = self.axis.values[self.index - 1] if self.index else -sp.oo
        return value if isinstance(value, Expr) else exact_number(value)

    def reported(self) -> Cut:
        return self

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        below = self.axis.below[self.axis.classes.index(law)]
        passed, total = int(below[self.index]), int(below[-1])
        return arb(passed) / total, arb(total - passed) / total


class SampleAxis:
    """It offers the search what an `AtomAxis` does."""

    def __init__(self, classes: tuple[BallLaw, BallLaw], first: Points, second: Points) -> None:
        self.classes = classes
        self.values, counts = _merged(first, second)
        below = [law.below[count] for law, count in zip((first, second), counts, strict=True)]
        fits = int(first.below[-1]) * int(second.below[-1]) < 2**62
        self.below = [column.astype(np.int64 if fits else object, copy=False) for column in below]
        self._steps: dict[int, SampleCut] = {}
        self.cells: list[Stretch] = [SampleSpan(self, 0, len(self.values))]

    @staticmethod
    def of(class1: BallLaw, class2: BallLaw) -> "SampleAxis | None":
        first, second = class1.law, class2.law
        if not (isinstance(first, Points) and isinstance(second, Points)):
            return None
        are_floats = object not in (first.values.dtype, second.values.dtype)
        is_quick = are_floats or len(first) + len(second) <= _MOST_MERGED_EXACTLY
        return SampleAxis((class1, class2), first, second) if is_quick else None

    def step(self, index: int) -> SampleCut:
        if index not in self._steps:
            self._steps[index] = SampleCut(self, index)
        return self._steps[index]

    def between(self, low: Point, high: Point) -> list[Stretch]:
        assert isinstance(low, SampleCut) and isinstance(high, SampleCut)
        return [SampleSpan(self, low.index, high.index)]


class SampleSpan:
    """The cuts from one index to another."""

    splits = 0

    def __init__(self, axis: SampleAxis, first: int, last: int) -> None:
        self.axis, self.first, self.last = axis, first, last
        self.low, self.high = axis.step(first), axis.step(last)

    def halves(self) -> list[Stretch]:
        middle = (self.first + self.last) // 2
        ends = ((self.first, middle), (middle, self.last)) if middle > self.first else ()
        return [SampleSpan(self.axis, *pair) for pair in ends]

    @cached_property
    def _corners(self) -> list[int]:
        across, up = (column[self.first : self.last + 1] for column in self.axis.below)
        return [self.first + index for index in _lower_hull(across, up)]

    def settle(self, goal: Goal) -> list[Run]:
        corners, step = self._corners, self.axis.step

        def slope(edge: int) -> int:
            """0 also where it is undecided."""
            first, second = self._rises(corners[edge], corners[edge + 1])
            ratio = (arb(second) / first).log() if first and second else arb.pos_inf() * (1 if second else -1)
            return sign_of(goal.slope(ratio, step(corners[edge]), step(corners[edge]))) or 0

        edges = range(len(corners) - 1)
        start = stop = bisect_left(edges, 0, key=slope)
        while stop in edges and slope(stop) <= 0:
            stop += 1
        spans = [(corner, corner) for corner in corners[start : stop + 1]]
        for low, high in zip(corners[start:stop], corners[start + 1 :], strict=False):
            first, second = map(sp.Integer, self._rises(low, high))
            if is_zero(goal.exact_slope((first, second), step(low).exact)):
                spans += self._in_line(low, high)
        return [Run(step(low), step(high), 0) for low, high in sorted(set(spans))]

    def _rises(self, low: int, high: int) -> tuple[int, int]:
        """In the proportion of the masses of the two classes between two cuts."""
        first, second = self.axis.below
        return int(first[high] - first[low]) * int(second[-1]), int(second[high] - second[low]) * int(
            first[-1]
        )

    def _in_line(self, low: int, high: int) -> list[tuple[int, int]]:
        """The last runs of neighbouring cuts that lie on an edge of the hull."""
        across, up = (column[low : high + 1] - column[low] for column in self.axis.below)
        is_on = np.concatenate(([False], across * up[-1] == up * across[-1], [False]))
        changes = (low + np.flatnonzero(is_on[1:] != is_on[:-1])[-2 * MOST_TIES :]).tolist()
        return [(start, stop - 1) for start, stop in zip(changes[::2], changes[1::2], strict=True)]


def _merged(first: Points, second: Points) -> tuple[NDArray[Any], list[NDArray[np.intp]]]:
    """Every value once, and for each law how many of its own lie below each cut."""
    if object in (first.values.dtype, second.values.dtype):
        own = [[law.value(i) for i in range(len(law))] for law in (first, second)]
        tagged = sorted(((value, j) for j, values in enumerate(own) for value in values), key=_by_first)
        values = np.array([value for value, _ in tagged], dtype=object)
        is_second = np.array([j for _, j in tagged])
        is_last = np.array([*(compare(*pair) != 0 for pair in pairwise(values)), True])
    else:
        values = np.concatenate((first.values, second.values))
        order = np.argsort(values, kind="stable")  # which merges two sorted runs in one pass
        values, is_second = values[order], order >= len(first)
        is_last = np.append(values[1:] != values[:-1], True)
    passed = np.flatnonzero(np.append(True, is_last))
    seconds = np.append(0, np.cumsum(is_second))[passed]
    return values[is_last], [passed - seconds, seconds]


def _by_first(pair: tuple[Expr, int]) -> Any:
    return by_value(pair[0])


def _lower_hull(across: NDArray[Any], up: NDArray[Any]) -> list[int]:
    """The corners of a rising chain. Those that turn the wrong way go all at once, while they are many."""
    kept = np.arange(len(across))
    while len(kept) > _SHORT:
        wide, tall = across[1:] - across[:-1], up[1:] - up[:-1]
        turns = np.flatnonzero(np.concatenate(([True], wide[:-1] * tall[1:] > tall[:-1] * wide[1:], [True])))
        is_slow = 16 * len(turns) > 15 * len(kept)
        kept, across, up = kept[turns], across[turns], up[turns]
        if is_slow:
            break
    hull: list[tuple[int, int, int]] = []
    for index, s, t in zip(kept.tolist(), across.tolist(), up.tolist(), strict=True):
        while len(hull) > 1:
            (_, s0, t0), (_, s1, t1) = hull[-2:]
            if (s1 - s0) * (t - t1) > (t1 - t0) * (s - s1):
                break
            hull.pop()
        hull.append((index, s, t))
    return [index for index, _, _ in hull]
