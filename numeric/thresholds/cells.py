"""Branch and bound over the closed support: where a slope is negative, zero and positive.

A cell is dropped if its best corner is worse than a point already seen. Otherwise the range or the trend
of the log likelihood ratio settles the sign of the slope on it, or it is split.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Protocol

from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import sign_of
from infogap.core.balls.precision import FIRST_BITS, rising, working
from infogap.core.calculus.search import middle, search
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.points import ExactPoint, InnerPoint, Point, Root
from infogap.numeric.thresholds.ratio import UNKNOWN, Ratio, Survey

MAX_SPLITS = 2_000
_STRIDES = 2
_OUT_OF_REACH = arb(2) ** 2**44
_VAST = arb(2) ** 64
_FAR_BITS = 640


class Stretch(Protocol):
    """What the search needs of a part of the axis."""

    @property
    def low(self) -> Point: ...

    @property
    def high(self) -> Point: ...

    @property
    def splits(self) -> int:
        """The budget of a search that starts from it."""

    def settle(self, goal: "Goal") -> "list[Run] | None":
        """Runs that hold every minimum in it, or None to have it split."""

    def halves(self) -> "Sequence[Stretch]": ...

    def __hash__(self) -> int: ...


class Cell:
    """An interval within one segment. What is learnt of L on it is kept, for it serves every demand."""

    splits = MAX_SPLITS

    def __init__(self, ratio: Ratio, low: Point, high: Point, trend: int | None = None) -> None:
        self.ratio, self.low, self.high = ratio, low, high
        self._survey = None if trend is None else UNKNOWN._replace(trend=trend)
        self._surveyed_at = 0
        self._halves: tuple[Cell, ...] = ()
        self._ends: dict[tuple[int, int], arb] = {}

    @property
    def is_surveyed(self) -> bool:
        return self._survey is not None

    @property
    def survey(self) -> Survey:
        if self._survey is None or (self._survey.trend is None and self._surveyed_at < ctx.prec):
            constant = self.ratio.is_constant
            self._survey = UNKNOWN._replace(trend=0) if constant else self.ratio.survey(self.low, self.high)
            self._surveyed_at = ctx.prec
        return self._survey

    def log_ratio(self, end: Point) -> arb:
        key = (end is self.high, ctx.prec)
        if key not in self._ends:
            self._ends[key] = self.ratio.at(end)
        return self._ends[key]

    def settle(self, goal: "Goal") -> "list[Run] | None":
        return _settle(self, goal)

    def halves(self) -> tuple["Cell", ...]:
        """None if the cell cannot be split at this precision."""
        if self._halves:
            return self._halves
        low, high = self.low.ball(), self.high.ball()
        # Halving never isolates a level that L only touches. A cut at the turning point does.
        turn = self.ratio.exact_turn(low.union(high)) if self.survey.trend is None else None
        if turn and low < (place := ExactPoint(turn[0])).ball() < high:
            self._halves = (
                Cell(self.ratio, self.low, place, -turn[1]),
                Cell(self.ratio, place, self.high, turn[1]),
            )
        elif (point := middle(low, high)) is not None and 1 / _OUT_OF_REACH < abs(point) < _OUT_OF_REACH:
            self._halves = self.cut_at(InnerPoint(point, self.ratio.low))
        return self._halves

    def cut_at(self, place: Point) -> tuple["Cell", "Cell"]:
        """Two cells that keep what is known of this one, the way that it was split included."""
        trend = self._survey.trend if self._survey else None
        left, right = Cell(self.ratio, self.low, place, trend), Cell(self.ratio, place, self.high, trend)
        if self._halves:
            first, second = self._halves
            if place.ball() < first.high.ball():
                left, inner = first.cut_at(place)
                right._halves = inner, second
            elif place.ball() > first.high.ball():
                inner, right = second.cut_at(place)
                left._halves = first, inner  # noqa: SLF001
        return left, right


def cells_between(edges: Sequence[ExactPoint], class1: BallLaw | None, class2: BallLaw | None) -> list[Cell]:
    """One cell for each segment."""
    return [Cell(Ratio(class1, class2, low.exact, high.exact), low, high) for low, high in pairwise(edges)]


class Goal(ABC):
    """A cost that grows with both errors, and whose slope in θ changes sign in the direction that L moves."""

    @abstractmethod
    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        """A number with the sign of the slope, monotone in each of L, ε1 and ε2."""

    @abstractmethod
    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        """A constant that is 0 exactly where the slope is."""

    def cost(self, a_at: Point, b_at: Point) -> arb:
        """With ε1 taken at one place and ε2 at another. By default nothing is ruled out."""
        return arb(0)

    def rules_out(self, cell: Cell) -> bool:
        """Whether the cost is infinite all over a cell on which L rises."""
        return False


@dataclass(frozen=True)
class Run:
    """An interval on which the slope has one sign; None where that could not be settled."""

    low: Point
    high: Point
    sign: int | None


def slope_runs(cells: Sequence[Stretch], goal: Goal, bits: int = FIRST_BITS) -> list[Run]:
    """The runs, from left to right, outside which the cost is certainly above its minimum."""
    for factor in (1, 4, 16):
        with working(bits * factor):
            runs, exhausted = _branch_and_bound(cells, goal)
        if all(run.sign is not None for run in runs) or (exhausted and factor > 1):
            break
    merged: list[Run] = []
    for run in runs:
        if merged and merged[-1].high is run.low and merged[-1].sign == run.sign:
            merged[-1] = replace(merged[-1], high=run.high)
        else:
            merged.append(run)
    return merged


def _branch_and_bound(cells: Sequence[Stretch], goal: Goal) -> tuple[list[Run], bool]:
    """The runs, and whether the budget ran out before the precision did."""
    best = arb.pos_inf()  # the least cost seen at any point

    def see(point: Point) -> None:
        nonlocal best
        if (cost := goal.cost(point, point)) < best:
            best = cost.upper()

    @cache
    def floor(cell: Stretch) -> arb:
        bound = goal.cost(cell.high, cell.low)  # ε1 falls and ε2 rises, so this corner is the best
        if bound > 0 and not bound.is_finite():
            return arb.pos_inf()
        see(cell.low)
        see(cell.high)
        return bound.lower() if bound.is_finite() else arb.neg_inf()

    def settle(cell: Stretch) -> list[Run] | None:
        if floor(cell) > best or floor(cell) == arb.pos_inf():
            return []
        runs = cell.settle(goal)
        if runs and runs[0].sign == -1:
            see(runs[0].high)
        return runs

    splits = max((cell.splits for cell in cells), default=0)
    leaves = sorted(search(cells, settle, lambda cell: cell.halves(), splits=splits, rank=floor))
    runs = []
    for _, cell, found in leaves:
        if not floor(cell) > best:
            runs += [Run(cell.low, cell.high, None)] if found is None else found
    return runs, any(found is None and cell.halves() for _, cell, found in leaves)


def _settle(cell: Cell, goal: Goal) -> list[Run] | None:
    low, high = cell.low, cell.high
    if cell.ratio.is_empty:
        return [Run(low, high, 0)]
    if (trend := cell.survey.trend) is None:
        return run_within(goal, cell.survey, low, high)
    if trend == 1 and goal.rules_out(cell):
        return []
    # The end that is cheaper to evaluate may settle the cell by itself.
    ends = sorted([(low, -1), (high, 1)], key=lambda end: not end[0].ball().is_finite())
    signs_seen = []
    for end, side in ends:
        sign = trend * side if _has_turned(cell, side, trend, goal) else _sign_at(cell, end, goal)
        if sign is not None and (trend == 0 or sign != trend * side):
            return [Run(low, high, sign if trend == 0 else -trend * side)]
        signs_seen.append(sign)
    if None in signs_seen:
        return None
    root = root_in(cell, goal, rises=trend > 0)
    return [Run(low, root, -trend), Run(root, high, trend)]


def run_within(goal: Goal, survey: Survey, low: Point, high: Point) -> list[Run] | None:
    """One run, if the slope has one sign for every L in its range and all errors between the two ends."""
    corners = [(value, *places) for value in survey[:2] for places in ((low, high), (high, low))]
    signs = {sign_of(goal.slope(*corner)) for corner in corners}
    return [Run(low, high, signs.pop())] if signs in ({1}, {-1}) else None


def root_in(cell: Cell, goal: Goal, *, rises: bool) -> Root:
    """The one zero of the slope in a cell at whose ends it has opposite signs."""
    return Root(
        lambda place: goal.slope(cell.ratio.at(place), place, place),
        lambda point: _is_stationary(cell.ratio, point, goal),
        (cell.low, cell.high),
        rises,
        cell.ratio.low,
    )


def _has_turned(cell: Cell, side: int, trend: int, goal: Goal) -> bool:
    """Whether the slope changes sign short of an infinite end, which spares the limit there."""
    start, end = (cell.low.ball(), cell.high.ball())[::side]
    if not trend or end.is_finite():
        return False
    point = start * side
    for _ in range(_STRIDES):
        if (point := middle(point, arb.pos_inf())) is None or not abs(point) < _OUT_OF_REACH:
            break
        place = InnerPoint(point * side, cell.ratio.low)
        if sign_of(goal.slope(cell.ratio.at(place), place, place)) == trend * side:
            return True
    return False


def _sign_at(cell: Cell, end: Point, goal: Goal) -> int | None:
    if (level := cell.log_ratio(end)).is_nan() and _VAST < abs(end.ball()) < _VAST**32:
        with working(ctx.prec + 2 * int(float(abs(end.ball()).log_base(2)))):  # exp(x) needs every bit of x
            level = cell.log_ratio(end)
    elif level.contains(0) and not level.rad() < 1 and end.exact is None and end.ball().is_exact():
        with suppress(Undecided), working(ctx.prec + _FAR_BITS):  # in tiny units, any point is that far out
            level = cell.log_ratio(end)
    sign = sign_of(goal.slope(level, end, end))
    if sign is not None or end.exact is None:
        return sign
    if not end.is_before and _is_stationary(cell.ratio, end.exact, goal):
        return 0
    for bits in rising(2 * ctx.prec, 4_096):  # a root hugs this end, and no splitting would part them
        with working(bits):
            slope = goal.slope(cell.log_ratio(end), end, end)
        if (sign := sign_of(slope)) is not None or not slope.is_finite():
            break
    return sign


def _is_stationary(ratio: Ratio, point: Expr, goal: Goal) -> bool:
    densities = ratio.exact_densities(point)
    return densities is not None and is_zero(goal.exact_slope(densities, point))
