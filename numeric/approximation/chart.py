"""An arc of the operating curve as Taylor models of s(θ), the variable in which θrs is to be fitted.

Since c' = Q'·(ε1 − ε2) and (ε1 − ε2)' = −(u + v), a model needs the tails at one point, and otherwise only
the densities. The fit and its certificate then read these polynomials alone.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from flint import arb, arb_poly, arb_series
from sympy import Expr

from infogap.core.balls.compiler import Unsupported, bound
from infogap.core.balls.constants import ball, is_infinite
from infogap.core.balls.series import SERIES, taylor_coefficients
from infogap.core.calculus.quadrature import INTEGRATING_SERIES
from infogap.core.calculus.search import middle, search
from infogap.core.calculus.taylor_models import TaylorModel, floor_of
from infogap.derive.notation import x
from infogap.derive.paper.formulas import Branch
from infogap.numeric.approximation.formula import Variable, decimal_above, decimal_near
from infogap.numeric.approximation.itinerary import Leg
from infogap.numeric.laws.log_density import LogDensity
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.points import InnerPoint

_SPLITS = 400
_SHARE = 32  # a model's remainder may use one part in this many of the tolerance


@dataclass(frozen=True)
class Patch:
    """At θ = centre + reach·t, for start ≤ t ≤ 1, s is within `rest` of a polynomial that rises with t."""

    centre: arb
    reach: arb
    start: int
    polynomial: arb_poly
    rest: arb

    @cached_property
    def ends(self) -> tuple[arb, arb]:
        return self.polynomial(self.start), self.polynomial(1)

    def place_of(self, s: arb) -> arb:
        """The t at which the polynomial is about s, or else the nearer end."""
        (low, high), slope = self.ends, self.polynomial.derivative()
        t = self.start + (1 - self.start) * (s - low) / (high - low)
        for _ in range(10):
            t = min(max(t.mid(), arb(self.start)), arb(1))
            t -= (self.polynomial(t) - s) / slope(t)
        return min(max(t.mid(), arb(self.start)), arb(1))


class Chart:
    """`patches` run outwards from the arc's end nearer θl. They reach its other end if `is_whole`.

    Their s is measured from the true limiting error. Its square is `offset` less than that of `variable`.
    """

    def __init__(self, landscape: Landscape, leg: Leg, tolerance: arb, terms: int) -> None:
        assert leg.cell is not None
        self._errors, self._leg, self._cell = landscape.errors, leg, leg.cell
        self._tolerance, self._terms = tolerance, terms
        self._outwards = 1 if leg.low.branch is Branch.PAPER else -1
        laws = (landscape.class1, landscape.class2)
        self._densities = [LogDensity(law, law.segments.find(leg.cell.ratio.low)) for law in laws]
        self._weights = [ball(weight) for weight in landscape.setting.weights]
        self._slope: Expr | None = None  # of log(p2/p1), where it must be had without cancellation
        limiting = landscape.limiting.point
        self._top = self._errors.nominal(limiting, limiting)
        near, far = leg.near.ball(), leg.far.ball()
        # An error δ in the limiting error moves θ by √δ.
        within = (self._top - ball(leg.low.demand)) * (tolerance / abs(far - limiting.ball()) / 1000) ** 2
        self.variable = Variable(decimal_above(self._top, within), self._floor())
        self.offset = -self.square_at(ball(self.variable.top))
        self.patches: list[Patch] = []
        self.is_whole = True
        self._start = near if leg.high.branch is None else None
        cells = search([(near, far)], self._patch, _halves, splits=_SPLITS, rank=self._distance)
        for leaf in sorted(cells):
            if leaf.finding is None:
                self.is_whole = False
                break
            self.patches.append(leaf.finding)

    def square_at(self, demand: arb) -> arb:
        """s²."""
        if self.variable.floor is None:
            return self._top - demand
        floor = ball(self.variable.floor)
        return ((self._top - floor) / (demand - floor)).log()

    def demand_at(self, s: arb) -> arb:
        if self.variable.floor is None:
            return self._top - s * s
        floor = ball(self.variable.floor)
        return floor + (self._top - floor) * (-s * s).exp()

    def _distance(self, cell: tuple[arb, arb]) -> arb:
        return (cell[0] * self._outwards).mid()

    def _floor(self) -> sp.Rational | None:
        """The demand at which θ(c) is singular beyond the arc, if that is close enough to matter."""
        lowest, floor = ball(self._leg.low.demand), sp.S.Zero
        edge = self._cell.high if self._outwards > 0 else self._cell.low
        limit = self._errors.curve_demand(self._cell.log_ratio(edge), edge, edge)
        if 0 < limit < lowest and not self._is_regular(edge.ball()):
            floor = decimal_near(limit, (lowest - limit) / 10**9)
        return floor if 4 * (lowest - ball(floor)) < self._top - ball(floor) else None

    def _is_regular(self, edge: arb) -> bool:
        """Whether log(p2/p1) is known to be smooth at an edge, with a slope that is not 0."""
        if is_infinite(edge):
            return False
        first, second = (density.taylor(edge, 3) for density in self._densities)
        if not (first[2] + second[2]).is_finite():
            slopes = [density.exact_derivative(x) for density in self._densities]
            self._slope = _cancelled(slopes[1] - slopes[0])
        return bool(second[1] - first[1] > 0 and self._slope is None)

    def _patch(self, cell: tuple[arb, arb]) -> Patch | None:
        near, far = cell
        is_first = near is self._start
        centre = near if is_first else ((near + far) / 2).mid()
        reach = self._outwards * abs(far - centre).max(abs(near - centre)).upper()
        model = self._demand(centre, reach, near.union(far), is_first=is_first)
        if model is None:
            return None
        if self.variable.floor is None:
            square = model.affine(-1, self._top)
        else:
            floor = ball(self.variable.floor)
            square = model.affine(1, -floor).log().affine(-1, (self._top - floor).log())
        terms, rest = square.sqrt_at_double_root() if is_first else square.sqrt()
        polynomial = arb_poly(terms)
        slope = floor_of(polynomial.derivative().coeffs()) if rest.is_finite() else arb.nan()
        if not (slope > 0 and (rest + terms[0].rad()) * abs(reach) * _SHARE < self._tolerance * slope):
            return None
        return Patch(centre, reach, 0 if is_first else -1, polynomial, rest.upper())

    def _demand(self, centre: arb, reach: arb, cell: arb, *, is_first: bool) -> TaylorModel | None:
        """c(θ) on a cell. The first is centred on θl."""
        if (around := self._rates(cell)) is None or (rates := self._rates(centre)) is None:
            return None
        value, gap = self._top, arb(0)
        if not is_first:
            place = InnerPoint(centre, self._cell.ratio.low)
            first, second = self._errors.at(place, place)
            value, gap = self._errors.curve_demand(self._cell.ratio.at(place), place, place), first - second
        count = self._terms
        slope = rates[0] * (gap - rates[1].integral())
        wide = around[0] * (gap - around[1][0] * (cell - centre) - around[1].integral())
        assert min(slope.prec, wide.prec) >= count  # flint reads a term past the end as 0
        terms = [value, *(slope[k - 1] / k * reach**k for k in range(1, count))]
        rest = abs(wide[count - 1] / count * reach**count).upper()
        return TaylorModel(terms, rest) if sum(terms, rest).is_finite() else None

    def _rates(self, at: arb) -> tuple[arb_series, arb_series] | None:
        """Q' and u + v, as series around a ball."""
        logs = []
        for density, weight in zip(self._densities, self._weights, strict=True):
            terms = _log_series(density, at, self._terms + 1)
            if not terms[-1].is_finite():
                return None
            logs.append(arb_series(terms, prec=len(terms)) + weight.log())
        log_odds = logs[1] - logs[0]
        if (slope := self._slope) is not None:
            with suppress(Unsupported):
                terms = taylor_coefficients(lambda z: bound(slope, (x,), SERIES)(z)[0], at, self._terms)
                if terms[-1].is_finite():
                    first, second = (density.at(at.mid()) for density in self._densities)
                    centred = second - first + (self._weights[1] / self._weights[0]).log()
                    value = centred + terms[0] * (at - at.mid())
                    log_odds = value + arb_series(terms, prec=len(terms)).integral()
        odds = (-log_odds if log_odds[0].mid() > 0 else log_odds).exp()
        total = logs[0].exp() + logs[1].exp()
        if not (1 + odds[0] > 0 and sum(odds.coeffs() + total.coeffs(), arb(0)).is_finite()):
            return None
        share = 1 / (1 + odds)
        return odds * share * share * log_odds.derivative(), total


def _cancelled(slope: Expr) -> Expr:
    """Without the poles that the two densities share."""
    is_short = sp.count_ops(slope) < 60 and all(
        abs(p.exp) < 9 for p in slope.atoms(sp.Pow) if p.exp.is_Integer
    )
    forms = [sp.expand_mul(slope, deep=False), *([sp.expand(slope), sp.cancel(slope)] if is_short else [])]
    return min(forms, key=lambda form: form.count(x))


def _log_series(density: LogDensity, at: arb, count: int) -> list[arb]:
    terms = density.taylor(at, count)
    if terms[-1].is_finite():
        return terms
    # Some logarithms, such as log Φ, have only a few terms around a wide ball.
    formulas = (density.piece.pdf,)
    plain = taylor_coefficients(lambda z: density.law.evaluate(formulas, z, INTEGRATING_SERIES)[0], at, count)
    if not (plain[-1].is_finite() and plain[0] > 0):
        return terms
    series = arb_series(plain, prec=count).log()
    return [series[order] for order in range(count)]


def _halves(cell: tuple[arb, arb]) -> list[tuple[arb, arb]]:
    near, far = cell
    low, high = (near, far) if near < far else (far, near)
    # `middle` hurries towards 0, where a density that is smooth there has nothing to resolve.
    point = middle(low, high) if low > 0 or high < 0 else ((low + high) / 2).mid()
    return [] if point is None else [(near, point), (point, far)]
