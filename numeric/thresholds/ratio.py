"""The log likelihood ratio L = log(p2/p1) on one segment: its limits, its range and its trend.

Every optimum here is found from these. L − const has the sign of the nominal error's slope, and since
c'(θ) = Q'(θ)·(a − b), Eq. 8 has at most one root wherever L is monotone and a − b keeps its sign.
"""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball, sign_of, simplest_in
from infogap.core.balls.series import polynomial_range
from infogap.core.balls.signs import compare
from infogap.core.calculus.expansions import Coefficient, Expansion, NoExpansion, approach
from infogap.core.calculus.search import FAR, middle
from infogap.derive.laws.law import density_terms
from infogap.derive.notation import x
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.log_density import LogDensity
from infogap.numeric.thresholds.points import Point

_ORDER = 5  # of the Taylor forms; a high order lets nearly equal classes cancel over wide cells
_BLOWN_UP = arb(2) ** 100
_PATIENCE = 16  # cells on which a Taylor form finds no trend


class Survey(NamedTuple):
    """What is proved of L on an interval."""

    lower: arb
    upper: arb
    trend: int | None  # 1 strictly rising, -1 strictly falling, 0 constant, None unknown


UNKNOWN = Survey(arb.neg_inf(), arb.pos_inf(), None)


class Ratio:
    """L between two adjacent edges. A class of None has density 0."""

    def __init__(self, class1: BallLaw | None, class2: BallLaw | None, low: Expr, high: Expr) -> None:
        self.low, self.high = low, high
        self._first, self._second = (_log_density(law, low) for law in (class1, class2))
        self.is_empty = self._first is None and self._second is None  # neither class has mass here
        self._origin = next((end for end in (low, high) if FAR < abs(ball(end)) < arb.pos_inf()), sp.S.Zero)
        self._misses, self._hopeless = 0, {1: arb(0), -1: arb(0)}
        self._one_sided = None
        if self._first is None or self._second is None:
            self._one_sided = sp.oo if self._first is None else -sp.oo

    @property
    def _pair(self) -> tuple[LogDensity, LogDensity]:
        assert self._first is not None and self._second is not None
        return self._first, self._second

    def at(self, place: Point) -> arb:
        """L at a place; at an edge, its limit from inside. nan if unknown."""
        if self._one_sided is not None:
            return ball(self._one_sided)
        value = self._direct(place.ball())
        return value if value.is_finite() or not self._is_edge(place) else self._limit(place.exact).ball

    def exact_densities(self, point: Expr) -> tuple[Expr, Expr] | None:
        """Two constants in the proportion p1 : p2 at an exact point, if they can be had."""
        if self._one_sided is None and self._direct(ball(point)).is_finite():
            first, second = (side.law.exactly(side.piece.pdf, point) for side in self._pair)
            return first, second
        at_edge = point in (self.low, self.high)
        limit = self._one_sided or (self._limit(point).exact if at_edge else None)
        return (
            None if limit is None else (sp.S.Zero, sp.S.One) if limit == sp.oo else (sp.S.One, sp.exp(limit))
        )

    @cached_property
    def is_constant(self) -> bool:
        if self._one_sided is not None:
            return True
        sample = middle(ball(self.low), ball(self.high))
        if sample is not None and any(sign_of(term) for term in self._taylor(sample, 3, 0)[1:]):
            return False
        variable = sp.Dummy(positive=True) if compare(self.low, sp.S.Zero) >= 0 else x
        first, second = (side.exact_derivative(variable) for side in self._pair)
        return is_zero(second - first)

    def survey(self, low: Point, high: Point) -> Survey:
        s, t = low.ball(), high.ball()
        found = self._taylor_form(s, t) if s.is_finite() and t.is_finite() else UNKNOWN
        # Double exponentials defeat Taylor forms long before infinity, so asymptotics must cover such a cell.
        blown_up = found.trend is None and _BLOWN_UP < found.upper - found.lower < arb.pos_inf()
        self._misses += found.trend is None
        for edge, end, side, inner in ((self.low, low, 1, t), (self.high, high, -1, s)):
            unbounded, touches = edge in (sp.oo, -sp.oo), found is UNKNOWN and self._is_edge(end)
            distance = -side * (inner - ball(self._origin)) if unbounded else t - s
            # In other units a tail does not start at FAR, so a long search tries from ever further out.
            is_long = found.trend is None and self._misses > _PATIENCE and distance > self._hopeless[side]
            if (unbounded and (blown_up or is_long)) or (
                touches and self._is_worth_expanding(edge, distance)
            ):
                far = self._asymptotic_form(edge, side, distance) if distance.is_finite() else UNKNOWN
                if far.trend or far.lower > found.lower or far.upper < found.upper:
                    found = Survey(max(found.lower, far.lower), min(found.upper, far.upper), far.trend)
                elif is_long and unbounded and distance.is_finite():
                    self._hopeless[side] = 2 * distance.upper()
        return self._plain_form(s, t) if found is UNKNOWN else found

    def exact_turn(self, cell: arb) -> tuple[Expr, int] | None:
        """A simple fraction in a narrow cell at which L' = 0 exactly, and the sign of L'' on the cell."""
        point = simplest_in(cell) if cell.rad() < 2**-16 else None
        if point is None or sign_of(self._taylor(ball(point), 2, 0)[1]):
            return None
        if not (bend := sign_of(self._taylor(cell, 3, 0)[2])):  # the point may even lie outside the segment
            return None
        first, second = (side.exact_derivative(point) for side in self._pair)
        return (point, bend) if is_zero(second - first) else None

    def _is_worth_expanding(self, edge: Expr, distance: arb) -> bool:
        if edge in (sp.oo, -sp.oo):
            return distance >= FAR
        # Bisection nears an edge a bit at a time, and an expansion that failed will not work one bit later.
        bits = -distance.log_base(2)
        return not bits > 32 or edge == 0 or int(float(bits)) % 32 == 0

    def _is_edge(self, place: Point) -> bool:
        return place.exact is not None and place.exact in (self.low, self.high)

    def _direct(self, point: arb) -> arb:
        first, second = self._pair
        return second.at(point) - first.at(point) if point.is_finite() else arb.nan()

    def _taylor(self, centre: arb, terms: int, scale: int) -> list[arb]:
        first, second = (side.taylor(centre, terms, scale) for side in self._pair)
        return [q - p for p, q in zip(first, second, strict=True)]

    def _taylor_form(self, s: arb, t: arb) -> Survey:
        scale = 1 if t > 8 * s > 0 else -1 if s < 8 * t < 0 else 0
        cell = abs(s).log().union(abs(t).log()) if scale else s.union(t)
        remainders = self._taylor(cell, _ORDER + 1, scale)
        if not remainders[1].is_finite():
            return UNKNOWN
        if trend := sign_of(remainders[1]):
            return UNKNOWN._replace(trend=trend * (scale or 1))
        centred = self._taylor(cell.mid(), _ORDER, scale)
        lower, upper, _ = UNKNOWN
        for order, remainder in enumerate(remainders):  # every order is valid, and any may be the tightest
            terms = [*centred[:order], remainder]
            slopes = [power * term for power, term in enumerate(terms)][1:]
            if slopes and (trend := sign_of(polynomial_range(slopes, cell.rad()))):
                return UNKNOWN._replace(trend=trend * (scale or 1))
            if (values := polynomial_range(terms, cell.rad())).is_finite():
                lower, upper = max(lower, values.lower()), min(upper, values.upper())
        return Survey(lower, upper, None)

    def _expansion(self, variable: Expansion, *, derivative: bool = False) -> Expansion:
        first, second = (side.expansion(variable, derivative=derivative) for side in self._pair)
        return second + -first

    def _asymptotic_form(self, edge: Expr, side: int, distance: arb) -> Survey:
        with suppress(NoExpansion):
            if trend := sign_of(
                self._expansion(approach(edge, side, distance, self._origin), derivative=True).factor
            ):
                return UNKNOWN._replace(trend=trend)
        with suppress(NoExpansion):
            return Survey(*self._expansion(approach(edge, side, distance, self._origin)).bounds(), None)
        return UNKNOWN

    def _limit(self, edge: Expr) -> Coefficient:
        with suppress(NoExpansion):
            return self._expansion(approach(edge, 1 if edge == self.low else -1)).limit()
        return Coefficient(arb.nan())

    def _plain_form(self, s: arb, t: arb) -> Survey:
        """From the densities themselves, which still bound L on one side where one of them vanishes."""
        if not (s.is_finite() and t.is_finite()):
            return UNKNOWN
        first, second = (side.density(s.union(t)) for side in self._pair)
        lower, upper = (second.lower() / first.upper()).log(), (second.upper() / first.lower()).log()
        return Survey(
            lower.lower() if lower.is_finite() else UNKNOWN.lower,
            upper.upper() if upper.is_finite() and first > 0 else UNKNOWN.upper,
            None,
        )


def _log_density(law: BallLaw | None, after: Expr) -> LogDensity | None:
    if law is None:
        return None
    segment = law.segments.find(after)
    return LogDensity(law, segment) if density_terms(law.segments.piece(segment)) else None
