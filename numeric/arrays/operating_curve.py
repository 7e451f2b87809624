"""The operating curve cut into the parts that can hold an optimum, for all demands at once.

A local maximum of α̂ is either a root of Eq. 8 where the likelihood ratio rises (an arc) or an edge (a
corner). Balls find these parts, so float64 chooses among the same candidates as the certified search.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from infogap.core.balls.constants import rational
from infogap.core.balls.precision import FIRST_BITS, refined, rising, working
from infogap.core.calculus.search import middle, search
from infogap.derive.paper.formulas import Branch
from infogap.errors import Undecided
from infogap.numeric.arrays.arcs import Arc, Band
from infogap.numeric.arrays.rivals import Rivals
from infogap.numeric.thresholds.cells import Cell, root_in
from infogap.numeric.thresholds.goals import Fragility
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import representative
from infogap.numeric.thresholds.points import InnerPoint, Point
from infogap.numeric.thresholds.sides import is_even_handed

_MAX_SPLITS = 600
_HALVINGS = 3  # of a part that has rivals, to find how much of it they leave
_NARROW = 1e-7  # a band of demands this narrow, relatively, is left to the certified search
_LARGEST = 1e300
_SHARP_BITS = 60  # of a ball that stands for a float
_LENGTH_BITS = 1_024  # that the two ends of an arc may share
_SMALL_UNIT = 2.0**-512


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
    if not (value.rel_accuracy_bits() > _SHARP_BITS or abs(value) < arb(2) ** -1100):
        raise _Blurred
    return float(value)


class _Station(NamedTuple):
    """A threshold, and a demand at which it is a local maximum."""

    point: Point
    demand: arb


class _Tracer:
    def __init__(self, landscape: Landscape) -> None:
        self.landscape, self.errors = landscape, landscape.errors
        self.bayes, self.limiting = landscape.bayes_minimum.point, landscape.limiting.point
        self.least, self.greatest = (
            self.errors.nominal(place, place) for place in (self.bayes, self.limiting)
        )
        self._demands = cache(self._demands_in)
        self.rivals = Rivals(self.errors, self.greatest)
        self.unit = _SMALL_UNIT if self.greatest < _SMALL_UNIT else 1.0

    def _sharp(self, error: arb) -> float:
        return _sharp(error / self.unit)

    def _span(self, demand: arb) -> Band:
        demand = demand / self.unit
        return (float(demand.lower()), float(demand.upper())) if demand.is_finite() else (0.0, math.inf)

    def _between(self, stations: list[_Station]) -> Band:
        return self._span(stations[-1].demand)[0], self._span(stations[0].demand)[1]

    def trace(self) -> OperatingCurve:
        least, greatest = self._sharp(self.least), self._sharp(self.greatest)
        curve = OperatingCurve(self.unit, least, greatest, float(self.limiting.ball()))
        if not self.least < self.greatest or curve.limiting_error == 0:
            return curve
        arcs: list[tuple[Branch, Cell, list[_Station]]] = []
        corners: list[tuple[Branch, Point, list[_Station]]] = []
        home = Branch.PAPER if self.bayes.ball() > self.limiting.ball() else Branch.MIRRORED
        self.rivals.see(home, self.bayes)
        for branch in (home, home.other):
            cells = self.landscape.sides[branch]
            rising = self._rising_cells(branch, cells, curve)
            arcs += [(branch, cell, ends) for cell in rising if (ends := self._ends(branch, cell))]
            corners += self._corners(branch, cells, rising)
        sides = {branch for branch, *_ in (*arcs, *corners)}
        if len(sides) > 1 and is_even_handed(self.landscape) and self.landscape.is_symmetric:
            # The sides tie at every demand, and an answer gives the lower threshold.
            arcs = [arc for arc in arcs if arc[0] is Branch.MIRRORED]
            corners = [corner for corner in corners if corner[0] is Branch.MIRRORED]
        if len(arcs) + len(corners) > 1:
            arcs = [(branch, cell, self._stations(branch, cell, ends)) for branch, cell, ends in arcs]
            arcs = [(branch, cell, self._unbeaten(branch, stations)) for branch, cell, stations in arcs]
            corners = [(branch, at, self._unbeaten(branch, stations)) for branch, at, stations in corners]
        for branch, cell, left in (arc for arc in arcs if arc[-1]):
            low, high = (left[0].point, left[-1].point)[:: 1 if branch is Branch.PAPER else -1]
            if end := self._stand_in(low, high):
                curve.corners += self._corner(branch, self._between(left), end, end)
            else:
                curve.arcs.append(self._arc(branch, cell, left[0], left[-1]))
        for branch, reported, left in corners:
            if left:
                curve.corners += self._corner(branch, self._between(left), reported, left[0].point)
        return curve

    def _corner(self, branch: Branch, band: Band, reported: Point, point: Point) -> list[Corner]:
        """None at θl, which meets no demand of the trade-off."""
        if point in self.landscape.balance:
            return []
        if not all(map(self._is_settled, errors := self.errors.at(point, point))):
            raise _Blurred
        first, second = (float(error / self.unit) for error in errors)
        return [Corner(branch, band, float(reported.ball()), (first, second))]

    def _is_settled(self, error: arb) -> bool:
        """To float64 by itself, or else beside any demand."""
        return error.rel_accuracy_bits() > _SHARP_BITS or bool(abs(error) * 2**_SHARP_BITS < self.least)

    def _stand_in(self, low: Point, high: Point) -> Point | None:
        """An end that float64 cannot tell from all between the two, nor from the best that is there."""
        if low.ball().union(high.ball()).rel_accuracy_bits() <= _SHARP_BITS:
            return None
        best = self.errors.at(high, high)[0], self.errors.at(low, low)[1]
        for end in (low, high):
            if all(map(self._is_settled, map(arb.union, self.errors.at(end, end), best))):
                return end
        return None

    def _stations(self, branch: Branch, cell: Cell, ends: list[_Station]) -> list[_Station]:
        """More of them between the ends of an arc. Each becomes a rival to the other parts."""
        stations = ends[:: 1 if branch is Branch.PAPER else -1]
        for _ in range(_HALVINGS):
            for index in range(len(stations) - 1, 0, -1):
                point = middle(stations[index - 1].point.ball(), stations[index].point.ball())
                if point is not None and 1 / _LARGEST < abs(point) < _LARGEST:
                    place = InnerPoint(point, cell.ratio.low)
                    stations.insert(index, _Station(place, self._demand_within(cell, place)))
        for station in stations:
            self.rivals.see(branch, station.point)
        return stations[:: 1 if branch is Branch.PAPER else -1]

    def _unbeaten(self, branch: Branch, stations: list[_Station]) -> list[_Station]:
        """Less the stretches at either end that are best for no demand. α̂ is convex, so under each chord."""

        def is_beaten(near: _Station, far: _Station) -> bool:
            first, last = (self.rivals.see(branch, each.point) for each in (near, far))
            if far.demand > self.greatest:
                return True
            if not (first and last):
                return False
            return self.rivals.beat(
                branch, (near.demand, first.at(near.demand)), (far.demand, last.at(far.demand))
            )

        kept = [index for index, pair in enumerate(pairwise(stations)) if not is_beaten(*pair)]
        return stations[kept[0] : kept[-1] + 2] if kept else []

    def _is_beaten(self, branch: Branch, low: Point, high: Point, demands: Sequence[arb] = ()) -> bool:
        """Whether a rival beats all from `low` to `high`, at the demands of interest among those given."""
        self.rivals.see(branch, low)
        self.rivals.see(branch, high)
        if (best := self.rivals.line(branch, high, low)) is None:  # ε1 falls and ε2 rises
            return False
        least, greatest = self.least.max(-best.start / best.rate), self.greatest
        if demands and all(demand.is_finite() for demand in demands):
            least, greatest = least.max(reduce(arb.min, demands)), greatest.min(reduce(arb.max, demands))
        least, greatest = least.lower(), greatest.upper()
        return self.rivals.beat(branch, (least, best.at(least)), (greatest, best.at(greatest)))

    def _is_past_bayes(self, branch: Branch, point: Point) -> bool:
        """Whether θb lies between θl and it. Then θb has no greater nominal error, and a smaller gap."""
        places = (self.limiting, self.bayes, point)[:: 1 if branch is Branch.PAPER else -1]
        return bool(places[0].ball() < places[1].ball() < places[2].ball())

    def _demand_within(self, cell: Cell, place: Point) -> arb:
        return self.errors.curve_demand(cell.ratio.at(place), place, place)

    def _demand_at(self, cell: Cell, end: Point) -> arb:
        return self.errors.curve_demand(cell.log_ratio(end), end, end)

    def _rising_cells(self, branch: Branch, roots: list[Cell], curve: OperatingCurve) -> list[Cell]:
        """The longest cells on which L is proved to rise, leaving out what is best for no demand.

        What stays undecided is entered in the curve.
        """
        outward = branch is Branch.PAPER

        def is_rising(cell: Cell) -> bool | None:
            if self._is_past_bayes(branch, cell.low if outward else cell.high):
                return False
            if self.errors.nominal(cell.high, cell.low) > self.greatest:
                return False
            if not cell.is_surveyed and self._is_beaten(branch, cell.low, cell.high):
                return False  # which spares a survey, and those are dear next to an edge
            lower, upper, trend = cell.survey
            if trend is not None:
                return trend == 1
            if self.errors.past_nominal(branch, lower if outward else upper):
                return False  # the worst prior is past the nominal one, so α̂ is negative
            is_open = self._band(cell) and not self._is_beaten(
                branch, cell.low, cell.high, self._demands(cell)
            )
            return None if is_open else False

        def halves(cell: Cell) -> Sequence[Cell]:
            low, high = self._band(cell) or (0, 0)
            is_narrow = high - low < _NARROW * min(high, float((self.greatest - self.least) / self.unit))
            return () if is_narrow or self._stand_in(cell.low, cell.high) else cell.halves()

        leaves = sorted(search(roots, is_rising, halves, splits=_MAX_SPLITS))
        for cell in (cell for _, cell, rises in leaves if rises is None):
            if (band := self._band(cell)) and (end := self._stand_in(cell.low, cell.high)):
                curve.corners += self._corner(branch, band, end, end)
            elif band:
                curve.unsure.append(band)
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

    def _ends(self, branch: Branch, cell: Cell) -> list[_Station]:
        """Of the arc in a rising cell, from near to far; none if it meets no demand of interest."""
        near, far = (cell.low, cell.high) if branch is Branch.PAPER else (cell.high, cell.low)
        top = self._demand_at(cell, near)
        # Along an arc the worst prior moves away from θl's; past the nominal prior, α̂ is negative.
        if top < self.least or self.errors.past_nominal(branch, cell.log_ratio(near)):
            return []
        if cell.low.ball() < self.bayes.ball() < cell.high.ball():
            far, bottom = self.bayes, self.least
        elif (bottom := self._demand_at(cell, far)) < self.least.mid():
            far = root_in(cell, Fragility(self.errors, rational(self.least), branch), rises=True)
            bottom = self.least
        return [] if bottom > self.greatest else [_Station(near, top), _Station(far, bottom)]

    def _arc(self, branch: Branch, cell: Cell, first: _Station, last: _Station) -> Arc:
        (near, top), (far, bottom) = first, last
        band = (self._span(bottom)[0], self._sharp(top))
        end = self._finite_end(cell, near, far, bottom)
        places = float(near.ball()), float(end.ball())
        length = float(refined(lambda: end.ball() - near.ball(), _SHARP_BITS, _LENGTH_BITS))
        peak = band[1] if near in self.landscape.balance else self._peak(cell, first, length, band)
        return Arc(branch, band, *places, length, peak, self.unit, (near, end), cell.ratio)

    def _peak(self, cell: Cell, first: _Station, length: float, band: Band) -> float:
        """The vertex of a parabola through the start of an arc. It need not be exact, nor lie far above."""
        start = first.point.ball()
        places = (InnerPoint((start + arb(length) * k / 2**32).mid(), cell.ratio.low) for k in (1, 2))
        second, third = (self._demand_within(cell, place) for place in places)
        bend = 2 * second - first.demand - third
        slope = second - first.demand + bend / 2
        rise = float(slope * slope / (2 * bend) / self.unit) if bend > 0 else math.inf
        return band[1] + min(band[1] - band[0], rise)

    def _finite_end(self, cell: Cell, near: Point, far: Point, bottom: arb) -> Point:
        """The far end, or a point so far out that c(θ) has stopped changing in float64."""
        if abs(far.ball()) < _LARGEST:
            return far
        direction = 1 if far.ball() > 0 else -1
        point = near.ball() * direction
        while (point := middle(point, arb.pos_inf())) is not None and point < _LARGEST:
            place = InnerPoint(point * direction, cell.ratio.low)
            if self._demand_within(cell, place) < bottom * (1 + 2**-50):
                return place
        return InnerPoint(arb(direction * _LARGEST), cell.ratio.low)

    def _corners(
        self, branch: Branch, cells: list[Cell], rising: list[Cell]
    ) -> Iterator[tuple[Branch, Point, list[_Station]]]:
        """An edge is a local maximum for the demands between c(θ) just beyond it and just before it."""
        outward = branch is Branch.PAPER
        live = [cell for cell in (cells if outward else cells[::-1]) if not cell.ratio.is_empty]
        arc_ends = {cell.high if outward else cell.low for cell in rising}
        for before, beyond in zip(live, [*live[1:], None], strict=True):
            edge = before.high if outward else before.low
            if self.errors.nominal(edge, edge) > self.greatest or self._is_past_bayes(branch, edge):
                continue
            if self._is_beaten(branch, edge, edge):
                continue
            other = edge if beyond is None else beyond.low if outward else beyond.high
            # A limit at infinity is dear, and only an arc that runs up to it could be confused with it.
            is_apart = not edge.ball().is_finite() and edge not in arc_ends
            top = self.greatest if is_apart else self._demand_at(before, edge)
            bottom = arb(0) if beyond is None else self._demand_at(beyond, other)
            if self._span(bottom)[0] < self._span(top)[1]:
                top = top.min(self.greatest).upper() if top.is_finite() else self.greatest.upper()
                bottom = bottom.max(self.least).lower() if bottom.is_finite() else self.least.lower()
                steps = 2**_HALVINGS
                demands = [
                    top,
                    *((top * (steps - k) + bottom * k).mid() / steps for k in range(1, steps)),
                    bottom,
                ]
                if bottom <= top:
                    yield branch, representative(edge, other), [_Station(edge, demand) for demand in demands]
