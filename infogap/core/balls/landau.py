"""Landau's distribution in balls. The Laplace transform of its density is s^s."""

import math

from flint import acb, arb

from infogap.core.balls.enclosing import extra, monotone, within
from infogap.core.balls.humps import ceiling, outwards, recalled

_SEAM = -3  # above it the integral along the cut cancels by less than the guard bits
_GUARD_BITS = 32
_DEPTH = -1_000  # below it the cdf is under exp(−10^434), and is only bounded


def landau_p(order: arb, x: arb) -> arb:
    """The cdf, or one of its derivatives."""
    if order.is_zero():
        return monotone(lambda point: _tails(point)[0], x).nonnegative_part()
    if not x.is_finite():
        return arb.nan()
    return _at(order, x.mid()) + within(x.rad() * _bound(int(order.unique_fmpz()) + 1, x))


def landau_q(x: arb) -> arb:
    return monotone(lambda point: _tails(point)[1], x).nonnegative_part()


def _tails(x: arb) -> tuple[arb, arb]:
    if not x.is_finite():
        return (x, x) if x.is_nan() else (arb(int(x > 0)), arb(int(x < 0)))
    value = _at(arb(0), x.mid()) + within(x.rad() * _bound(1, x))
    return (value, 1 - value) if x.mid() < _SEAM else (1 + value, -value)


def _at(order: arb, x: arb) -> arb:
    if x < _DEPTH:  # the bound falls faster than exp(x), so it also bounds its own integral
        return within(_bound(int(order.unique_fmpz()) + 1, x))
    with extra(_GUARD_BITS):
        return recalled(_through_saddle if x < _SEAM else _along_cut, order, x)


def _bound(order: int, x: arb) -> arb:
    """On the size of a derivative, from the modulus of the integrand on either path."""
    if x > 1:
        return 1.45 * math.factorial(order) / x.lower() ** (order + 1)
    c = (-x.upper() - 1).min(arb(-_DEPTH)).exp().max(arb(1))
    return 1.04 * math.factorial(order - 1) * (1.28 * c) ** order * ceiling(c * (c.log() + x.upper()))


def _through_saddle(order: arb, x: arb) -> arb:
    """The inverse transform on the line s = saddle·(1 + i·y). The term of the lower half is the conjugate."""
    saddle = (-x - 1).exp()

    def logarithm(y: acb) -> acb:
        step = y * acb(0, 1)
        log_w = (1 + step).log(analytic=True)
        if abs(y) < 0.25:  # w·log w − w + 1, by Taylor's theorem, where it would cancel on a box
            spread = within(y.abs_upper() / 2)
            return saddle * step * step / 2 * acb(1 + spread, spread) + (order - 1) * log_w
        return saddle * ((1 + step) * log_w - step) + (order - 1) * log_w

    def height(y: arb) -> arb:
        step = acb(0, y)
        return ((saddle * (1 + step) + order - 1) * step.log1p() - saddle * step).exp().real

    def beyond(y: arb) -> arb:
        fall = saddle * abs(y).atan() - order / (1 + abs(y)) * 2
        return ceiling(logarithm(acb(y)).real) / fall if fall > 0 else arb.nan()

    def most(y: acb) -> arb:
        return ceiling(logarithm(y).real).max(ceiling(logarithm(-y).real))

    with extra(-float(x)):
        return (
            outwards(height, most, beyond, 1 / saddle.sqrt())
            * (-saddle).exp()
            * saddle**order
            / (2 * arb.pi())
        )


def _along_cut(order: arb, x: arb) -> arb:
    """The integral of (−t)^(order − 1)·t^−t·exp(−x·t)·sin(π·t)/π over t > 0. At order 0 it is cdf − 1."""
    start = -(x.max(arb(0)) + 3).log()

    def height(d: arb) -> arb:
        t = (start + d).exp()
        return (order * (start + d) - t * (start + d + x)).exp() * t.sin_pi()

    def most(d: acb) -> arb:
        t = (start + d).exp()
        sine = ceiling(arb.pi() * abs(t.imag)) * (arb.pi() * t.abs_upper()).min(arb(1))
        return ceiling((order * (start + d) - t * (start + d + x)).real) * sine

    def beyond(d: arb) -> arb:
        u = start + d
        if d < 0:  # t < 1/3, so t^−t·exp(−x·t) < 4
            return 4 * arb.pi() * ((order + 1) * u).exp()
        fall = u.exp() * (u + x + 1) - order
        return ceiling(order * u - u.exp() * (u + x)) / fall if fall > 0 else arb.nan()

    area = outwards(height, most, beyond, arb(0.25)) / arb.pi()
    return area if int(order.unique_fmpz()) % 2 else -area
