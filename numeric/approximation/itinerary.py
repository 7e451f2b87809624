"""Where the global optimum lies for every demand of the trade-off range, from finitely many searches.

For a fixed θ, α̂ is linear in the demand with slope 1/(w·|ε1 − ε2|), and that gap grows away from θl. So on
each side of θl the best threshold moves towards θl as the demand rises: between two demands it lies between
their two optima. If those are close, a constant will do. If p2/p1 rises between them, it is the one root of
Eq. 8 there. Otherwise the demands are split again.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from flint import arb, ctx
from sympy import Rational

from infogap.core.balls.constants import ball, is_infinite
from infogap.core.balls.precision import FIRST_BITS, rising, working
from infogap.core.calculus.search import search
from infogap.derive.models.infogap import CONSTANT, FRACTIONAL, MINORITY
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.errors import Undecided
from infogap.numeric.approximation.formula import decimal_above, decimal_near, unit_below
from infogap.numeric.thresholds.cells import Cell, slope_runs
from infogap.numeric.thresholds.goals import Fragility, NominalError
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import minimum
from infogap.numeric.thresholds.points import InnerPoint, Point
from infogap.numeric.thresholds.ratio import Ratio

ARC, LEVEL = "arc", "level"
JUMP, UNSETTLED = "the optimum changes abruptly", "the global optimum is not certified"
UNBOUNDED = "the threshold grows without bound"

_SEARCHES, _TREND_SPLITS = 160, 200
_FAILURES = 4  # a search that cannot certify its answer has spent its whole budget
_RESOLUTION = 1e-20  # to which a jump is located, relative to the demand and to the range
_APPROACH = 1e-10  # how close to the demand at which θrs becomes infinite, relative to the range


@dataclass(frozen=True)
class Station:
    """A demand whose optimum is certified."""

    demand: Rational  # at the two ends of the range, rounded outwards
    point: Point
    branch: Branch | None  # None at θl, which is on both
    rival: arb  # w·α̂ of the best threshold on the other side; nan if unknown


@dataclass(frozen=True)
class Leg:
    """The demands between two stations. For each, the optimum lies between `near` and `far` from θl."""

    kind: str  # ARC, LEVEL, or why there is no formula
    low: Station
    high: Station
    near: Point
    far: Point
    cell: Cell | None = None  # that holds both, if p2/p1 rises between them


Span = tuple[Station, Station]


class Itinerary:
    """To be used inside `Landscape.searching`."""

    def __init__(self, landscape: Landscape, tolerance: arb) -> None:
        self.landscape, self.errors, self.tolerance = landscape, landscape.errors, tolerance
        self.bayes, self.limiting = landscape.bayes_minimum, landscape.limiting.point
        self.least, self.greatest = (self.errors.nominal(at, at) for at in (self.bayes.point, self.limiting))
        if not self.least < self.greatest:
            raise Undecided("there is no trade-off range: the Bayes and limiting errors cannot be told apart")
        if self.bayes.doubts:
            raise Undecided(f"the Bayes threshold is not certified: {self.bayes.doubts[0]}")
        self.range = self.greatest - self.least
        self._least_error, self._landmarks = cache(self._least_error_on), cache(self._landmarks_of)
        self._unbounded: set[tuple[Rational, ...]] = set()
        self._failures = 0

    def legs(self) -> list[Leg]:
        """By rising demand."""
        branch = Branch.PAPER if self.bayes.point.ball() > self.limiting.ball() else Branch.MIRRORED
        first = Station(self._end(self.bayes.point, self.least, -1), self.bayes.point, branch, arb(0))
        last = Station(self._end(self.limiting, self.greatest, 1), self.limiting, None, arb.nan())
        found: list[Leg] = []
        leaves = search([(first, last)], self._settle, self._split, splits=_SEARCHES)
        for _, (low, high), settled in sorted(leaves):
            leg = settled or Leg(self._why_unsettled(low, high), low, high, high.point, low.point)
            while found and (joined := self._joined(found[-1], leg)):
                found.pop()
                leg = joined
            found.append(leg)
        return found

    def _joined(self, first: Leg, second: Leg) -> Leg | None:
        kinds, is_one_arc = {first.kind, second.kind}, first.cell is second.cell is not None
        both = replace(first, high=second.high, near=second.near, cell=first.cell if is_one_arc else None)
        if kinds == {LEVEL} and self._are_close(both.near, both.far):
            return both
        if is_one_arc:
            return replace(both, kind=ARC)
        return both if len(kinds) == 1 and not kinds & {ARC, LEVEL} else None

    def _end(self, point: Point, error: arb, outwards: int) -> Rational:
        """A nominal error as a decimal: itself if it is one, and else just outside the range."""
        step = self._step(self.least)
        if point.exact is not None:
            exactly = self.errors.exactly(formulas.error(), point.exact)
            if exactly.is_Rational and (exactly / unit_below(step)).is_Integer:
                return exactly
        return outwards * decimal_above(outwards * error, step)

    def _step(self, demand: arb) -> arb:
        return demand.min(self.range) * _RESOLUTION

    def _are_close(self, first: Point, second: Point) -> bool:
        return bool(abs(first.ball() - second.ball()) < self.tolerance / 2)

    def _why_unsettled(self, low: Station, high: Station) -> str:
        if (low.demand, high.demand) in self._unbounded:
            return UNBOUNDED
        is_narrow = ball(high.demand - low.demand) < 4 * self._step(ball(high.demand))
        return JUMP if is_narrow and high.branch else UNSETTLED

    def _settle(self, span: Span) -> Leg | None:
        low, high = span
        branch = low.branch
        if branch is None or high.branch not in (branch, None) or not self._keeps_side(low, high, branch):
            return None
        near, far = high.point if high.branch else self.landscape.balance[branch is Branch.PAPER], low.point
        if is_infinite(far.ball()):
            kind = f"the threshold is {'inf' if far.ball() > 0 else '-inf'}"
            return Leg(kind, low, high, near, far) if near.exact == far.exact else None
        is_level = self._are_close(near, far)
        for cell in self.landscape.sides[branch]:
            inner, outer = (cell.low, cell.high) if branch is Branch.PAPER else (cell.high, cell.low)
            starts = near is inner and high.branch is None
            if starts and far is outer and cell.ratio.is_constant:  # there c(θ) is the limiting error
                return Leg(LEVEL, low, high, far, far)
            if (starts or _is_inside(near, cell)) and _is_inside(far, cell):
                ends = (near, far) if branch is Branch.PAPER else (far, near)
                if _rises(cell, *ends):
                    return Leg(LEVEL if is_level else ARC, low, high, near, far, cell)
        return Leg(LEVEL, low, high, near, far) if is_level else None

    def _keeps_side(self, low: Station, high: Station, branch: Branch) -> bool:
        """Whether the other side of θl loses at every demand in between."""
        if self._least_error(branch.other) > ball(high.demand):
            return True
        if high.branch is None or self.landscape.setting.model not in (FRACTIONAL, MINORITY, CONSTANT):
            return False
        # The rival is a maximum of lines, so it stays under a line that is above it at both ends.
        pairs = (low, high), (high, low)
        return any(self._scaled_robustness(own.point, at.demand) > at.rival for own, at in pairs)

    def _least_error_on(self, branch: Branch) -> arb:
        """Below this demand, no threshold on that side is feasible; inf if none is before θl is."""
        goal = NominalError(self.errors)
        cells = self.landscape.sides[branch]
        if goal.sides != (self.landscape.class1, self.landscape.class2):
            first, second = goal.sides
            cells = [Cell(Ratio(first, second, c.ratio.low, c.ratio.high), c.low, c.high) for c in cells]
        with working(FIRST_BITS):
            best = minimum([(goal, slope_runs(cells, goal))])
        if best.doubts:
            return self.least
        places = {best.point, *(end for tie in best.ties for end in tie)}
        is_limiting = places.intersection(self.landscape.balance)
        return arb.pos_inf() if is_limiting else self.errors.nominal(best.point, best.point)

    def _line(self, point: Point) -> tuple[arb, arb]:
        """The nominal error and the gap: w·α̂ = (c − error)/gap."""
        first, second = self.errors.at(point, point)
        return self.errors.nominal(point, point), abs(first - second)

    def _scaled_robustness(self, point: Point, demand: Rational) -> arb:
        """w·α̂."""
        error, gap = self._line(point)
        return (ball(demand) - error) / gap

    def _split(self, span: Span) -> Sequence[Span]:
        low, high = span
        if (low.demand, high.demand) in self._unbounded:
            return ()
        for demand in self._proposals(low, high):
            if low.demand < demand < high.demand and self.least < ball(demand) < self.greatest:
                if self._failures >= _FAILURES:
                    break
                with suppress(Undecided):
                    if station := self._station(demand):
                        return list(pairwise((low, station, high)))
                self._failures += 1
        return ()

    def _proposals(self, low: Station, high: Station) -> Iterator[Rational]:
        """Demands at which the optimum may change its kind, the likeliest first."""
        if low.branch and high.branch in (low.branch, None):
            ends = low.point.ball(), high.point.ball()
            for cell in self.landscape.sides[low.branch]:
                for edge in () if cell.ratio.is_constant else (cell.low, cell.high):
                    is_outside = all(edge.ball() < e for e in ends) or all(edge.ball() > e for e in ends)
                    if not is_outside and edge not in self.landscape.balance:
                        yield from self._landmarks(cell, edge)
        step = self._step(ball(high.demand))
        if high.branch is None:
            guess = self.greatest - (self.greatest - ball(low.demand)) / 10**5
        else:  # where the two robustness lines cross, which converges fast on a jump
            (error1, gap1), (error2, gap2) = self._line(low.point), self._line(high.point)
            guess = (error1 * gap2 - error2 * gap1) / (gap2 - gap1)
            if low.branch is high.branch and not self._keeps_side(low, high, high.branch):
                guess = arb.nan()
        if guess.is_finite() and guess.rad() < step:
            demand, unit = decimal_near(guess, step), unit_below(step)
            yield from (demand, demand + unit, demand - unit)
        width = ball(high.demand - low.demand)
        if width > 4 * step:
            yield decimal_near(ball(low.demand) + width / 2, width / 8)

    def _landmarks_of(self, cell: Cell, edge: Point) -> list[Rational]:
        """The demands around that at which an arc reaches an edge."""
        limit = self.errors.curve_demand(cell.log_ratio(edge), edge, edge)
        if not (limit.is_finite() and limit > 0):
            return []
        step = self.range.min(limit) * _APPROACH if is_infinite(edge.ball()) else self._step(limit) / 2
        around = [decimal_near(limit + side * step, step) for side in (-1, 1)]
        if is_infinite(edge.ball()):
            self._unbounded.add(tuple(around))
            return around
        inwards = self.tolerance if edge is cell.low else -self.tolerance
        for bits in rising(ctx.prec, 1024):  # c(θ) may be very flat there
            with working(bits):
                places = [InnerPoint((edge.ball() + inwards / n).mid(), cell.ratio.low) for n in (5, 8)]
                first, second = (self.errors.curve_demand(cell.ratio.at(at), at, at) for at in places)
                if (first - second).rel_accuracy_bits() > 8:
                    return [decimal_near((first + second) / 2, abs(first - second) / 2), *around]
        return around

    def _station(self, demand: Rational) -> Station | None:
        bits = FIRST_BITS + 64 * (demand.p.bit_length() // 64)
        goals = [
            Fragility(self.errors, demand, branch)
            for branch in Branch
            if not self._least_error(branch) > ball(demand)
        ]
        searches = [(goal, slope_runs(self.landscape.sides[goal.branch], goal, bits)) for goal in goals]
        best = minimum(searches, bits)
        if best.doubts:
            return None
        assert isinstance(best.goal, Fragility)
        rival = arb(0)
        for other in (minimum([each], bits) for each in searches if each[0] is not best.goal and each[1]):
            rival = arb.nan() if other.doubts else rival.max(self._scaled_robustness(other.point, demand))
        return Station(demand, best.point, best.goal.branch, rival)


def _is_inside(point: Point, cell: Cell) -> bool:
    return bool(cell.low.ball() < point.ball() < cell.high.ball())


def _rises(cell: Cell, low: Point, high: Point) -> bool:
    """The whole cell is searched, because next to an edge only an expansion about that edge will do."""
    start, end = low.ball(), high.ball()

    def trend(part: Cell) -> int | None:
        return 1 if part.high.ball() < start or part.low.ball() > end else part.survey.trend

    with working(FIRST_BITS):
        return all(leaf.finding == 1 for leaf in search([cell], trend, Cell.halves, splits=_TREND_SPLITS))
