"""The modified Bessel functions in balls, for orders and arguments of any size.

`side` is 1 for I and −1 for K. Arb is asked only at exact points, since its sums magnify a radius.
"""

import math
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import TypeVar

from flint import acb, arb, arb_poly, arb_series, ctx, fmpq, fmpq_poly

from infogap.core.balls.enclosing import accuracy, afford, extra, size, within
from infogap.core.balls.incomplete import hypergeometric_series, terms_needed
from infogap.core.balls.precision import refined

Ball = TypeVar("Ball", arb, acb)

_MODEST = 100  # up to this order, Arb's own functions are quick
_MAX_DEBYE_TERMS = 150
_MAX_LOSS = 2_000  # bits that the equation of the ratio may be granted


def bessel_i(order: arb, z: arb) -> arb:
    if not z.is_finite() or z.is_zero():
        return z.bessel_i(order)
    if order.is_integer() and order < 0:
        return bessel_i(-order, z)
    if _is_mirrored(1, order, z):
        return bessel_i(order, -z) * (1 if (order / 2).is_integer() else -1)
    if order >= 0 and z.contains(0) and (order.is_integer() or z >= 0):
        most = bessel_i(order, z.abs_upper())
        return most.union(arb(0).bessel_i(order) if z >= 0 or (order / 2).is_integer() else -most)
    if not (order > -1 and z > 0):
        return z.bessel_i(order)
    if order >= 0:
        return _monotone(1, order, z)
    return _monotone(1, order, z, power=order)  # I/z^order rises


def bessel_k(order: arb, z: arb) -> arb:
    return _monotone(-1, abs(order), z) if z > 0 else arb.nan()


def scaled(side: int, order: arb, z: arb) -> arb:
    """exp(−z)·I(order, z), or exp(z)·K(order, z)."""
    if not (z > 0 and z.is_finite() and (side < 0 or order > -1)):
        return z.bessel_i(order, scaled=True) if side > 0 else arb.nan()
    if (drift := _drift(order, z)) < 2**-10:
        return _scaled_at(side, order, z.mid()) * drift.exp()
    return (bessel_i if side > 0 else bessel_k)(order, z) * (-side * z).exp()


scaled_bessel_i = partial(scaled, 1)


def logarithm(side: int, order: arb, z: arb) -> arb:
    """log |I| or log K, also where the function itself is past the range of a ball."""
    z = -z if _is_mirrored(side, order, z) else z
    if not (z > 0 and z.is_finite() and (side < 0 or order > -1)):
        return abs((bessel_i if side > 0 else bessel_k)(order, z)).log()
    if (drift := _drift(order, z)) < 2**-10:
        return _scaled_at(side, order, z.mid()).log() + side * z + drift
    ends = z.lower(), z.upper()
    power = order if side > 0 and not order >= 0 else 0  # I/z^order rises
    low, high = (_scaled_at(side, order, end).log() + side * end - power * end.log() for end in ends)
    return low.union(high) + power * ends[0].log().union(ends[1].log())


def scaled_modulus(side: int, order: arb, z: acb) -> arb:
    """A bound on the scaled function over a box, from the integrals of DLMF 10.32.2 and 10.32.9."""
    least = z.real.lower()
    if not (least > 0 and (side < 0 or order >= 0)):
        return arb.pos_inf()
    # exp(z)·K falls, and so does exp(−z)·I/z^order.
    return scaled(side, order, least) * ((z.abs_upper() / least) ** order if side > 0 else 1)


def log_slope(side: int, order: arb, z: Ball) -> Ball:
    """I′/I or K′/K on a ball or a box; nan if it meets the imaginary axis.

    I(ν + 1)/I(ν) and K(ν − 1)/K(ν) are each ∫ z/(z² + t) dμ(t) for a measure on t ≥ 0 (Ismail, 1977). From
    c to z = u·c, that integrand is divided by a weighted mean of u and 1/u.
    """
    order = order if side > 0 else abs(order)
    if _is_mirrored(side, order, z.real):
        return -log_slope(side, order, -z)
    if not (z.real > 0 and z.is_finite() and order > -1):
        return z * arb.nan()
    centre = z.real.mid()
    return side * (order / z + _ratio(side, order, centre) / (z / centre).union(centre / z))


def log_series(side: int, order: arb, z: arb_series) -> arb_series:
    """Of log I or log K, for z > 0 and an order above −1.

    The ratio in `log_slope`, over z, is completely monotone in z². So each of its Taylor coefficients lies
    between those at the two ends of the ball, however wide that is.
    """
    order, terms = order if side > 0 else abs(order), z.prec - 1
    value = arb_series([logarithm(side, order, z[0])], prec=z.prec)
    if not terms:
        return value
    ends = [_ratio_series(side, order, end, terms) for end in _ends(z[0])]
    step, ratio = arb_series([0, *(z * z).coeffs()[1:terms]], prec=terms), arb_series([], prec=terms)
    for k in reversed(range(terms)):
        ratio = ratio * step + ends[0][k].union(ends[-1][k])
    return value + side * ((order / z + ratio * z) * z.derivative()).integral()


def _is_mirrored(side: int, order: arb, z: arb) -> bool:
    return side > 0 and order.is_integer() and z < 0


def _ends(z: arb) -> list[arb]:
    return [z] if z.is_exact() else [z.lower(), z.upper()]


def _drift(order: arb, z: arb) -> arb:
    """How far the logarithm can move from the midpoint, scaled or not."""
    return within(z.rad() * (1 + (abs(order) + 1) / z.lower()))


def _monotone(side: int, order: arb, z: arb, power: arb | None = None) -> arb:
    """The function, which is monotone once divided by z^power."""
    if not z.is_finite():
        return arb.nan()
    if (drift := _drift(order, z)) < 2**-10:
        return _scaled_at(side, order, z.mid()) * (side * z.mid() + drift).exp()
    low, high = (_scaled_at(side, order, end) * (side * end).exp() for end in (z.lower(), z.upper()))
    if power is None:
        return low.union(high)
    return (low / z.lower() ** power).union(high / z.upper() ** power) * z**power


def _ratio(side: int, order: arb, z: arb) -> arb:
    return _scaled_at(side, order + side, z) / _scaled_at(side, order, z)


def _ratio_series(side: int, order: arb, z: arb, terms: int) -> arb_series:
    """The ratio over z, as a series r in y = z², from Riccati's equation, which cancels at either extreme."""
    with extra(min(terms * (2 * abs(math.log2(size(z))) + math.log2(2 + size(order))), _MAX_LOSS)):
        y, first = arb_series([z * z, 1], prec=terms), _ratio(side, order, z) / z
        r = arb_series([first], prec=1)
        for _ in range(terms - 1):
            r = first + ((side * (1 - r * (y * r + 2 * order)) - 2 * r) / (2 * y)).integral()
        return r


def _scaled_at(side: int, order: arb, z: arb) -> arb:
    """At an exact z > 0."""
    order = order if side > 0 else abs(order)
    nu, y = size(order), size(z)
    if not order.is_finite():
        return arb.nan()
    if order > _MODEST and (count := _debye_terms(nu, ctx.prec)):
        return _debye(side, order, z, count)
    if side < 0:
        return _scaled_k(order, z)
    if nu <= _MODEST or nu * nu < 8 * y:
        with extra(20):
            return z.bessel_i(order, scaled=True)
    with extra(10 + math.log2(nu + y)):
        length = terms_needed([], [nu + 1, 1], y * y / 4, ctx.prec)
        afford(length / 10, "the Bessel function")
        first = (order * (z / 2).log() - z - (order + 1).lgamma()).exp()
        return first * hypergeometric_series([], [order + 1], z * z / 4, length)


def _scaled_k(order: arb, z: arb) -> arb:
    afford(size(order) / 10, "the Bessel function")
    at_middle = partial(acb(z).bessel_k, acb(order.mid()), scaled=True)
    bits, y = ctx.prec, size(z)
    # The power series cancels by exp(2z), and if half the bits go, Arb turns to a far slower quadrature.
    with extra(24 + (max(3 * y, 6 * y - bits) if 2 * y < bits + 24 else 0)):
        value = at_middle().real
    if accuracy(value) < bits:
        value = refined(lambda: at_middle().real, bits)
    # log K is convex in the order, and K(ν + 1)/K(ν) is at most 1 + (2ν + 1)/z.
    return value * within(order.rad() * ((2 * order.abs_upper() + 1) / z).log1p()).exp()


def _debye(side: int, order: arb, z: arb, count: int) -> arb:
    """DLMF 10.41.3 and 10.41.4, with the bounds of Olver, Asymptotics and Special Functions, ch. 10, §7."""
    with extra(16 + math.log2(size(order))):
        root, step = (order * order + z * z).sqrt(), side / order
        total = arb(0)
        for polynomial in _debye_polynomials(count, ctx.prec):
            total = total * step + polynomial(order / root)
        error = within(4 * _variation(count) / order**count)
        height = (side * order * (order / (root + z) - (order / z).asinh())).exp() / (2 * root).sqrt()
        if side < 0:
            return height * arb.const_sqrt_pi() * (total + error)
        return height / arb.const_sqrt_pi() * (total + error) / (1 + error)


@cache
def _debye_polynomial(k: int) -> fmpq_poly:
    if k == 0:
        return fmpq_poly([1])
    last = _debye_polynomial(k - 1)
    return fmpq_poly([0, 0, 1, 0, -1]) * last.derivative() / 2 + (fmpq_poly([1, 0, -5]) * last).integral() / 8


@lru_cache(maxsize=64)
def _debye_polynomials(count: int, bits: int) -> list[arb_poly]:
    """The last comes first. `bits` is the working precision."""
    return [arb_poly(_debye_polynomial(k)) for k in reversed(range(count))]


@cache
def _variation(k: int) -> fmpq:
    """A bound on the variation of a polynomial of Debye's over [0, 1]: that of its Bernstein coefficients."""
    degree, shifted = 3 * k, fmpq_poly(_debye_polynomial(k).coeffs()[::-1])(fmpq_poly([1, 1]))
    heights = [shifted[degree - j] / math.comb(degree, j) for j in range(degree + 1)]
    return sum((abs(right - left) for left, right in pairwise(heights)), fmpq(0))


@lru_cache(maxsize=256)
def _debye_terms(order: float, bits: int) -> int:
    """How many reach the precision; 0 if the terms stop falling before that."""
    last = math.inf
    for k in range(1, _MAX_DEBYE_TERMS):
        bound = _variation(k)
        error = bound.p.bit_length() - bound.q.bit_length() - k * math.log2(order)
        if error < -bits or error > last + 2:
            return k if error < -bits else 0
        last = min(last, error)
    return 0
