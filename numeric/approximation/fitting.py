"""Polynomials in s that follow the robust-satisficing threshold, and the proof of their error.

Chebyshev interpolation only proposes. The bound comes from enclosing p(s(θ)) − θ, for the decimals that are
printed, over every θ of the arc.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from flint import arb, arb_poly, ctx, fmpz_poly
from sympy import Rational

from infogap.core.balls.constants import ball, rational
from infogap.core.balls.precision import working
from infogap.core.calculus.search import search
from infogap.core.calculus.taylor_models import size
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.numeric.approximation.chart import Chart, Patch
from infogap.numeric.approximation.formula import (
    Approximation,
    Gap,
    Part,
    Polynomial,
    decimal_above,
    decimal_near,
)
from infogap.numeric.approximation.itinerary import ARC, LEVEL, Itinerary, Leg
from infogap.numeric.thresholds.landscape import Landscape

MAX_NUMERALS = 600
_UNFITTED = "no short polynomial was certified"
_PIECES, _BOUND_SPLITS = 24, 60
_USED = 0.9  # of the tolerance, so that the bound stays within it when rounded up to two digits

Band = tuple[Rational, Rational]


def approximation(setting: Setting, tolerance: Rational) -> Approximation:
    """Raises `Undecided`, with the reason, if no part of the trade-off range gets a formula."""
    landscape = Landscape(setting)
    digits = max(4, math.ceil(-math.log10(min(tolerance, 1))))
    with landscape.searching(), working(128 + 10 * digits):
        itinerary = Itinerary(landscape, ball(tolerance))
        parts = [part for leg in itinerary.legs() for part in _parts(landscape, leg, tolerance, digits)]
        parts = _shortened(parts)
        if landscape.doubts:
            raise Undecided(f"no bound can be certified: {landscape.doubts[0]}")
        errors = [part.error for part in parts if isinstance(part, Polynomial)]
        if not errors:
            widest = max((p for p in parts if isinstance(p, Gap)), key=lambda gap: gap.high - gap.low)
            raise Undecided(f"over the trade-off range {widest.reason}")
        error = ball(max(errors))
        return Approximation(tuple(parts), decimal_above(error, error / 10) if error > 0 else Rational(0))


def _parts(landscape: Landscape, leg: Leg, tolerance: Rational, digits: int) -> list[Part]:
    band = leg.low.demand, leg.high.demand
    if leg.kind == LEVEL:
        return [_constant(leg, ball(tolerance))]
    if leg.kind != ARC:
        return [Gap(*band, leg.kind)]
    # A long demand is close to a singular one, and a large threshold needs more digits for the same error.
    spare = band[0].p.bit_length() + 2 * int(rational(abs(leg.far.ball()))).bit_length()
    with working(ctx.prec + 64 * (spare // 96)):
        terms = 12 + digits
        ctx.cap = terms + 2
        chart = Chart(landscape, leg, ball(tolerance), terms)
        return list(_Fitter(chart, ball(tolerance), min(48, 8 + 2 * digits)).parts(leg))


def _constant(leg: Leg, tolerance: arb) -> Polynomial:
    ends = leg.near.ball(), leg.far.ball()
    values = [decimal_near(sum(ends) / 2, tolerance * 10 / 10**k) for k in range(3)]
    errors = [max(abs(ball(value) - end).upper() for end in ends) for value in values]
    value, error = next(pair for pair in zip(values, errors, strict=True) if pair[1] < tolerance * _USED)
    is_exact = leg.near.exact == leg.far.exact == value
    return Polynomial(leg.low.demand, leg.high.demand, Rational(0) if is_exact else rational(error), (value,))


def _shortened(parts: list[Part]) -> list[Part]:
    """Within `MAX_NUMERALS`, at the cost of the narrowest parts; and with like gaps joined."""
    room, kept = MAX_NUMERALS - 50 - len(parts), set()  # 50 for the exponents
    for part in sorted(parts, key=lambda part: part.low - part.high):
        if isinstance(part, Polynomial):
            room -= len(part.coefficients) + (4 if part.variable else 0)
        if room >= 0 or isinstance(part, Gap):
            kept.add(part)
    joined: list[Part] = []
    for part in (own if own in kept else Gap(own.low, own.high, _UNFITTED) for own in parts):
        last = joined[-1] if joined else None
        if isinstance(last, Gap) and isinstance(part, Gap) and last.reason == part.reason:
            joined[-1] = replace(last, high=part.high)
        else:
            joined.append(part)
    return joined


class _Fitter:
    def __init__(self, chart: Chart, tolerance: arb, degree: int) -> None:
        self.chart, self.tolerance, self.degree = chart, tolerance, degree
        self._tops = [patch.ends[1].mid() for patch in chart.patches]
        count = degree + 12
        angles = [arb(2 * k + 1) / (2 * count) for k in range(count)]
        self._cosines = [[(angle * order).cos_pi() for angle in angles] for order in range(count)]

    def parts(self, leg: Leg) -> Iterator[Part]:
        chart, low, high = self.chart, leg.low.demand, leg.high.demand
        if not chart.is_whole:
            start, low = low, self._last_demand(high)
            yield Gap(start, low, _UNFITTED)
        if low < high:
            high = high if leg.high.branch else chart.variable.top
            for _, band, found in sorted(search([(low, high)], self._fit, self._halves, splits=_PIECES)):
                yield found or Gap(*band, _UNFITTED)

    def _last_demand(self, highest: Rational) -> Rational:
        """One down to which the patches certainly reach."""
        if len(self.chart.patches) < 2:
            return highest
        patch = self.chart.patches[-1]
        inner, outer = (self.chart.demand_at(patch.polynomial(t) - patch.rest) for t in (0, arb(0.5)))
        return min(highest, decimal_above(outer, inner - outer))

    def _range(self, band: Band) -> tuple[arb, arb]:
        """Bounds on s."""
        most, least = (self.chart.square_at(ball(demand)) for demand in band)
        return least.lower().sqrt().lower() if least > 0 else arb(0), most.sqrt().upper()

    def _halves(self, band: Band) -> list[Band]:
        least, most = self._range(band)
        first, second = (self.chart.demand_at(least + (most - least) * share) for share in (0.45, 0.55))
        if not first > second:
            return []
        cut = decimal_near((first + second) / 2, first - second)
        return [(band[0], cut), (cut, band[1])] if band[0] < cut < band[1] else []

    def _threshold(self, s: arb) -> arb:
        patch = self.chart.patches[min(bisect_left(self._tops, s.mid()), len(self._tops) - 1)]
        return (patch.centre + patch.reach * patch.place_of(s)).mid()

    def _fit(self, band: Band) -> Polynomial | None:
        least, most = self._range(band)
        if not least < most:
            return None
        centre, radius = (least + most) / 2, (most - least) / 2
        values = [self._threshold(centre + radius * node) for node in self._cosines[1]]
        weights = [sum(map(arb.__mul__, values, row)) * 2 / len(values) for row in self._cosines]
        weights[0] /= 2
        count = next((n for n in range(1, self.degree + 2) if size(weights[n:]) < self.tolerance / 2), None)
        if count is None:
            return None
        fitted = sum((arb_poly(fmpz_poly.chebyshev_t(k)) * weights[k] for k in range(count)), arb_poly())
        # With a short scale and shift, t runs over about −1 to 1.
        scale = decimal_near(1 / radius, 1 / radius / 100)
        shift = decimal_near(ball(scale) * centre, arb(0.01))
        fitted = fitted(arb_poly([ball(shift / scale) - centre, 1 / ball(scale)]) * (1 / radius))
        coefficients = tuple(decimal_near(fitted[k], self.tolerance / 100) for k in range(count))
        part = Polynomial(*band, Rational(0), coefficients, self.chart.variable, scale, shift)
        errors = [self._error(part, patch, least, most) for patch in self.chart.patches]
        if not all(error < self.tolerance * _USED for error in errors):
            return None
        return replace(part, error=max(rational(error.upper()) for error in errors))

    def _error(self, part: Polynomial, patch: Patch, least: arb, most: arb) -> arb:
        """A bound on |p(s(θ)) − θ| for those θ of a patch at which s is in a range."""
        polynomial, rest = patch.polynomial, patch.rest
        if patch.ends[1] + rest < least or patch.ends[0] - rest > most:
            return arb(0)
        margin = 2 * rest + (most - least) / 2**20
        first, last = patch.place_of(least - margin), patch.place_of(most + margin)
        first = first if polynomial(first) + rest < least else arb(patch.start)
        last = last if polynomial(last) - rest > most else arb(1)
        inside = _onto(first, last)
        scale, fitted = ball(part.scale), arb_poly(list(map(ball, part.coefficients)))
        t = polynomial(inside) * scale - ball(part.shift)
        # How far the printed s may be from the patch's polynomial, and what that can do to p.
        lowest, offset = polynomial(first) - rest, abs(self.chart.offset).upper()
        drift = scale * (rest + (offset.sqrt().min(offset / lowest) if lowest > 0 else offset.sqrt()))
        slopes = fitted.derivative()(_onto(t(-1) - drift, t(1) + drift))
        residual = (fitted(t) - inside * patch.reach - patch.centre).coeffs()
        spread = size(slopes.coeffs()) * drift + size(residual[2 * self.degree :])
        settle = partial(_bound, arb_poly(residual[: 2 * self.degree]), self.tolerance * _USED - spread)
        worst = arb(0)
        for leaf in search([(arb(-1), arb(1))], settle, _bisected, splits=_BOUND_SPLITS):
            if leaf.finding is None:
                return arb.nan()
            worst = max(worst, leaf.finding)
        return worst + spread


def _onto(low: arb, high: arb) -> arb_poly:
    """The line that takes −1 and 1 to these."""
    return arb_poly([(low + high) / 2, (high - low) / 2])


def _bound(polynomial: arb_poly, limit: arb, ends: tuple[arb, arb]) -> arb | None:
    found = size(polynomial(_onto(*ends)).coeffs())
    return found if found < limit else None


def _bisected(ends: tuple[arb, arb]) -> list[tuple[arb, arb]]:
    centre = (ends[0] + ends[1]) / 2
    return [(ends[0], centre), (centre, ends[1])]
