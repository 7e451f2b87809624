"""The operating curve cut into the parts that can hold an optimum, for all demands at once.

A local maximum of α̂ is either a root of Eq. 8 where the likelihood ratio rises (an arc) or an edge (a
corner). Balls find these parts, so float64 chooses among the same candidates as the certified search.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from flint import arb

from infogap.core.balls.constants import ball, rational
from infogap.core.balls.precision import FIRST_BITS, rising, working
from infogap.core.calculus.search import middle, search
from infogap.derive.paper.formulas import Branch
from infogap.errors import Undecided
from infogap.numeric.thresholds.cells import Cell, root_in
from infogap.numeric.thresholds.goals import Fragility
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import representative
from infogap.numeric.thresholds.points import InnerPoint, Point

_MAX_SPLITS = 600
_NARROW = 1e-7  # a band of demands this narrow, relatively, is left to the certified search
_LARGEST = 1e300

Band = tuple[float, float]  # the least and the greatest demand


@dataclass(frozen=True)
class Arc:
    """c(θ) falls strictly from `near`, the end towards θl, to `far`."""

    branch: Branch
    band: Band
    near: float
    far: float
    segments: tuple[int, int]  # of the two classes


@dataclass(frozen=True)
class Corner:
    branch: Branch
    band: Band
    threshold: float
    errors: tuple[float, float]


@dataclass
class OperatingCurve:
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


def _span(demand: arb) -> Band:
    return (float(demand.lower()), float(demand.upper())) if demand.is_finite() else (0.0, math.inf)


class _Tracer:
    def __init__(self, landscape: Landscape) -> None:
        self.landscape, self.errors = landscape, landscape.errors
        self.bayes, self.limiting = landscape.bayes_minimum.point, landscape.limiting.point
        self.least, self.greatest = (
            self.errors.nominal(place, place) for place in (self.bayes, self.limiting)
        )
        prior, (weight1, weight2) = landscape.setting.prior, landscape.setting.weights
        self._band = cache(self._demands_in)
        self.level = ball(prior * weight1 / ((1 - prior) * weight2)).log()  # L at a root of Eq. 17

    def trace(self) -> OperatingCurve:
        curve = OperatingCurve(_sharp(self.least), _sharp(self.greatest), float(self.limiting.ball()))
        if not self.least < self.greatest or curve.limiting_error == 0:
            return curve
        for branch, cells in self.landscape.sides.items():
            curve.corners += self._corners(branch, cells)
            for cell in self._rising_cells(cells, curve.unsure):
                curve.arcs += self._arc(branch, cell)
        return curve

    def _demand_at(self, cell: Cell, end: Point) -> arb:
        return self.errors.curve_demand(cell.log_ratio(end), end, end)

    def _rising_cells(self, roots: list[Cell], unsure: list[Band]) -> list[Cell]:
        """The longest cells on which L is proved to rise, leaving out what meets no demand of interest."""

        def is_rising(cell: Cell) -> bool | None:
            if self.errors.nominal(cell.high, cell.low) > self.greatest:
                return False
            if cell.survey.trend is None and self._band(cell):
                return None
            return cell.survey.trend == 1

        def halves(cell: Cell) -> Sequence[Cell]:
            low, high = self._band(cell) or (0, 0)
            is_narrow = high - low < _NARROW * min(high, float(self.greatest - self.least))
            return () if is_narrow else cell.halves()

        leaves = sorted(search(roots, is_rising, halves, splits=_MAX_SPLITS))
        unsure += filter(None, (self._band(cell) for _, cell, rises in leaves if rises is None))
        joined: list[Cell] = []
        for cell in (cell for _, cell, rises in leaves if rises):
            continues = joined and joined[-1].high is cell.low and joined[-1].ratio is cell.ratio
            joined.append(Cell(cell.ratio, joined.pop().low, cell.high, 1) if continues else cell)
        return joined

    def _demands_in(self, cell: Cell) -> Band | None:
        """The demands of interest that may be stationary in a cell."""
        corners = ((cell.low, cell.high), (cell.high, cell.low))
        demands = [self.errors.curve_demand(value, *at) for value in cell.survey[:2] for at in corners]
        if all(demand < self.least for demand in demands) or all(d > self.greatest for d in demands):
            return None
        lows, highs = zip(*map(_span, demands), strict=True)
        return min(lows), min(max(highs), float(self.greatest))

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
        band = (_span(bottom)[0], _sharp(top))
        segments = tuple(
            law.segments.find(cell.ratio.low) for law in (self.landscape.class1, self.landscape.class2)
        )
        end = self._finite_end(cell, near, far, bottom)
        return [Arc(branch, band, float(near.ball()), end, (segments[0], segments[1]))]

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

    def _corners(self, branch: Branch, cells: list[Cell]) -> Iterator[Corner]:
        """An edge is a local maximum for the demands between c(θ) just beyond it and just before it."""
        outward = branch is Branch.PAPER
        live = [cell for cell in (cells if outward else cells[::-1]) if not cell.ratio.is_empty]
        for before, beyond in zip(live, [*live[1:], None], strict=True):
            edge = before.high if outward else before.low
            if self.errors.nominal(edge, edge) > self.greatest:
                continue
            other = edge if beyond is None else beyond.low if outward else beyond.high
            top = self._demand_at(before, edge)
            bottom = arb(0) if beyond is None else self._demand_at(beyond, other)
            band = (_span(bottom)[0], _span(top)[1])
            if band[0] < band[1]:
                first, second = map(_sharp, self.errors.at(edge, edge))
                yield Corner(branch, band, float(representative(edge, other).ball()), (first, second))
