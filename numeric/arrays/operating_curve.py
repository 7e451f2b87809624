"""The operating curve cut into the parts that can hold an optimum, for all demands at once.

A local maximum of α̂ is either a root of Eq. 8 where the likelihood ratio rises (an arc) or an edge (a
corner). Balls find these parts, so float64 chooses among the same candidates as the certified search.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial, reduce
from itertools import islice

from flint import arb

from infogap.core.balls.compiler import bound
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.precision import FIRST_BITS, rising, working
from infogap.core.balls.real import BALLS
from infogap.core.calculus.search import middle, search
from infogap.derive.notation import P, a, b, eps_c, w
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.errors import Undecided
from infogap.numeric.thresholds.cells import Cell, root_in
from infogap.numeric.thresholds.goals import Errors, Fragility
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import representative
from infogap.numeric.thresholds.points import InnerPoint, Point

_MAX_SPLITS, _MAX_RIVALS = 600, 200
_NARROW = 1e-7  # a band of demands this narrow, relatively, is left to the certified search
_LARGEST = 1e300
_SMALL_UNIT = 2.0**-512

Band = tuple[float, float]  # the least and the greatest demand


@dataclass(frozen=True)
class Arc:
    """c(θ) falls strictly from `near`, the end towards θl, to `far`."""

    branch: Branch
    band: Band
    near: float
    far: float
    is_from_limiting: bool  # whether `near` is θl
    segments: tuple[int, int]  # of the two classes
    in_balls: Callable[[list[float]], list[list[float]]]  # c(θ), ε1 and ε2 at each threshold


@dataclass(frozen=True)
class Corner:
    branch: Branch
    band: Band
    threshold: float
    errors: tuple[float, float]


@dataclass
class OperatingCurve:
    """Its errors and demands are multiples of `unit`, which keeps those of far classes from underflowing."""

    unit: float
    bayes_error: float
    limiting_error: float
    limiting_threshold: float
    arcs: list[Arc] = field(default_factory=list)
    corners: list[Corner] = field(default_factory=list)
    unsure: list[Band] = field(default_factory=list)  # demands that may have an optimum elsewhere


def operating_curve(landscape: Landscape) -> OperatingCurve:
    with landscape.searching():
        for bits in rising(FIRST_BITS):
            with working(bits), suppress(_Blurred):
                return _Tracer(landscape).trace()
    raise Undecided("the operating curve cannot be traced to the accuracy of float64")


class _Blurred(Exception):
    """A ball is too wide to stand for a float."""


def _sharp(value: arb) -> float:
    if not (value.rel_accuracy_bits() > 60 or abs(value) < arb(2) ** -1100):
        raise _Blurred
    return float(value)


class _Rivals:
    """Thresholds seen on one side of θl. The α̂ of each is a line in the demand, and the optimum is above all."""

    def __init__(self, errors: Errors, branch: Branch, least: arb, greatest: arb) -> None:
        self._errors, self._branch, self._least, self._greatest = errors, branch, least, greatest
        self._robustness = bound(formulas.linear_robustness(branch), (a, b, eps_c, P, w), BALLS)
        self._constants = ball(errors.setting.prior), ball(errors.setting.width)
        self._lines: dict[Point, tuple[arb, arb] | None] = {}

    def _line(self, a_at: Point, b_at: Point) -> tuple[arb, arb] | None:
        """α̂ at a demand of 0, and its slope."""
        first, second = self._errors.at(a_at, b_at)
        if not (first < second if self._branch is Branch.PAPER else first > second):
            return None
        start, end = (self._robustness(first, second, c, *self._constants)[0] for c in (0, self._greatest))
        return start, (end - start) / self._greatest

    def see(self, *points: Point) -> None:
        self._lines |= {point: self._line(point, point) for point in points if point not in self._lines}

    def beat(self, low: Point, high: Point, demands: tuple[arb, arb] | None = None) -> bool:
        """Whether one is more robust than all from `low` to `high`, at the demands of interest between two."""
        if (best := self._line(high, low)) is None:  # ε1 falls and ε2 rises
            return False
        least, greatest = demands or (self._least, self._greatest)
        ends = least.max(self._least).max(-best[0] / best[1]).lower(), greatest.min(self._greatest).upper()
        first, last = (best[0] + best[1] * end for end in ends)
        lines = filter(None, islice(reversed(self._lines.values()), _MAX_RIVALS))
        return any(start + rate * ends[0] > first and start + rate * ends[1] > last for start, rate in lines)


class _Tracer:
    def __init__(self, landscape: Landscape) -> None:
        self.landscape, self.errors = landscape, landscape.errors
        self.bayes, self.limiting = landscape.bayes_minimum.point, landscape.limiting.point
        self.least, self.greatest = (
            self.errors.nominal(place, place) for place in (self.bayes, self.limiting)
        )
        prior, (weight1, weight2) = landscape.setting.prior, landscape.setting.weights
        self._demands = cache(self._demands_in)
        self.level = ball(prior * weight1 / ((1 - prior) * weight2)).log()  # L at a root of Eq. 17
        self.unit = _SMALL_UNIT if self.greatest < _SMALL_UNIT else 1.0

    def _sharp(self, error: arb) -> float:
        return _sharp(error / self.unit)

    def _span(self, demand: arb) -> Band:
        demand = demand / self.unit
        return (float(demand.lower()), float(demand.upper())) if demand.is_finite() else (0.0, math.inf)

    def trace(self) -> OperatingCurve:
        least, greatest = self._sharp(self.least), self._sharp(self.greatest)
        curve = OperatingCurve(self.unit, least, greatest, float(self.limiting.ball()))
        if not self.least < self.greatest or curve.limiting_error == 0:
            return curve
        for branch, cells in self.landscape.sides.items():
            rivals = _Rivals(self.errors, branch, self.least, self.greatest)
            for cell in self._rising_cells(branch, cells, rivals, curve.unsure):
                curve.arcs += self._arc(branch, cell)
            curve.corners += self._corners(branch, cells, rivals)
        return curve

    def _is_past_bayes(self, branch: Branch, point: Point) -> bool:
        """Whether θb lies between θl and it. Then θb has no greater nominal error, and a smaller gap."""
        places = (self.limiting, self.bayes, point)[:: 1 if branch is Branch.PAPER else -1]
        return bool(places[0].ball() < places[1].ball() < places[2].ball())

    def _demand_at(self, cell: Cell, end: Point) -> arb:
        return self.errors.curve_demand(cell.log_ratio(end), end, end)

    def _rising_cells(
        self, branch: Branch, roots: list[Cell], rivals: _Rivals, unsure: list[Band]
    ) -> list[Cell]:
        """The longest cells on which L is proved to rise, leaving out what is best for no demand."""
        outward = branch is Branch.PAPER

        def is_rising(cell: Cell) -> bool | None:
            if self._is_past_bayes(branch, cell.low if outward else cell.high):
                return False
            if self.errors.nominal(cell.high, cell.low) > self.greatest:
                return False
            if not cell.is_surveyed:  # a survey that reaches an edge is dear
                rivals.see(cell.low, cell.high)
                if rivals.beat(cell.low, cell.high):
                    return False
            lower, upper, trend = cell.survey
            if trend is not None:
                return trend == 1
            if lower > self.level if outward else upper < self.level:
                return False  # the worst prior is past the nominal one, so α̂ is negative
            rivals.see(cell.low, cell.high)
            demands = self._demands(cell)
            is_bounded = all(demand.is_finite() for demand in demands)
            span = (reduce(arb.min, demands), reduce(arb.max, demands)) if is_bounded else None
            return None if self._band(cell) and not rivals.beat(cell.low, cell.high, span) else False

        def halves(cell: Cell) -> Sequence[Cell]:
            low, high = self._band(cell) or (0, 0)
            is_narrow = high - low < _NARROW * min(high, float((self.greatest - self.least) / self.unit))
            return () if is_narrow else cell.halves()

        leaves = sorted(search(roots, is_rising, halves, splits=_MAX_SPLITS))
        unsure += filter(None, (self._band(cell) for _, cell, rises in leaves if rises is None))
        joined: list[Cell] = []
        for cell in (cell for _, cell, rises in leaves if rises):
            continues = joined and joined[-1].high is cell.low and joined[-1].ratio is cell.ratio
            joined.append(Cell(cell.ratio, joined.pop().low, cell.high, 1) if continues else cell)
        return joined

    def _demands_in(self, cell: Cell) -> list[arb]:
        """Every demand that is stationary in a cell lies among these."""
        corners = ((cell.low, cell.high), (cell.high, cell.low))
        return [self.errors.curve_demand(value, *at) for value in cell.survey[:2] for at in corners]

    def _band(self, cell: Cell) -> Band | None:
        """The demands of interest that may be stationary in a cell."""
        demands = self._demands(cell)
        if all(demand < self.least for demand in demands) or all(d > self.greatest for d in demands):
            return None
        lows, highs = zip(*map(self._span, demands), strict=True)
        return min(lows), min(max(highs), float(self.greatest / self.unit))

    def _arc(self, branch: Branch, cell: Cell) -> list[Arc]:
        near, far = (cell.low, cell.high) if branch is Branch.PAPER else (cell.high, cell.low)
        top = self._demand_at(cell, near)
        # Along an arc the worst prior moves away from θl's; past the nominal prior, α̂ is negative.
        past_nominal = cell.log_ratio(near) - self.level
        if top < self.least or (past_nominal > 0 if branch is Branch.PAPER else past_nominal < 0):
            return []
        if cell.low.ball() < self.bayes.ball() < cell.high.ball():
            far, bottom = self.bayes, self.least
        elif (bottom := self._demand_at(cell, far)) < self.least.mid():
            far = root_in(cell, Fragility(self.errors, rational(self.least), branch), rises=True)
            bottom = self.least
        if bottom > self.greatest:
            return []
        band = (self._span(bottom)[0], self._sharp(top))
        segments = tuple(
            law.segments.find(cell.ratio.low) for law in (self.landscape.class1, self.landscape.class2)
        )
        end = self._finite_end(cell, near, far, bottom)
        is_from_limiting, along = near in self.landscape.balance, partial(self._along, cell)
        return [
            Arc(branch, band, float(near.ball()), end, is_from_limiting, (segments[0], segments[1]), along)
        ]

    def _along(self, cell: Cell, thresholds: list[float]) -> list[list[float]]:
        def at(threshold: float) -> list[float]:
            place = InnerPoint(arb(threshold), cell.ratio.low)
            for bits in rising(96, 0):
                with working(bits):
                    demand = self.errors.curve_demand(cell.ratio.at(place), place, place)
                    if demand.rel_accuracy_bits() > 56:
                        return [float(value / self.unit) for value in (demand, *self.errors.at(place, place))]
            return [math.nan] * 3

        with self.landscape.searching():
            return list(map(at, thresholds))

    def _finite_end(self, cell: Cell, near: Point, far: Point, bottom: arb) -> float:
        """The far end, or a point so far out that c(θ) has stopped changing in float64."""
        if abs(far.ball()) < _LARGEST:
            return float(far.ball())
        direction = 1 if far.ball() > 0 else -1
        point = near.ball() * direction
        while (point := middle(point, arb.pos_inf())) is not None and point < _LARGEST:
            place = InnerPoint(point * direction, cell.ratio.low)
            if self.errors.curve_demand(cell.ratio.at(place), place, place) < bottom * (1 + 2**-50):
                return float(place.ball())
        return direction * _LARGEST

    def _corners(self, branch: Branch, cells: list[Cell], rivals: _Rivals) -> Iterator[Corner]:
        """An edge is a local maximum for the demands between c(θ) just beyond it and just before it."""
        outward = branch is Branch.PAPER
        live = [cell for cell in (cells if outward else cells[::-1]) if not cell.ratio.is_empty]
        for before, beyond in zip(live, [*live[1:], None], strict=True):
            edge = before.high if outward else before.low
            if self.errors.nominal(edge, edge) > self.greatest or self._is_past_bayes(branch, edge):
                continue
            if rivals.beat(edge, edge):
                continue
            other = edge if beyond is None else beyond.low if outward else beyond.high
            top = self._demand_at(before, edge)
            bottom = arb(0) if beyond is None else self._demand_at(beyond, other)
            band = (self._span(bottom)[0], self._span(top)[1])
            if band[0] < band[1]:
                first, second = map(self._sharp, self.errors.at(edge, edge))
                yield Corner(branch, band, float(representative(edge, other).ball()), (first, second))
