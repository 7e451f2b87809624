"""The incomplete gamma and beta functions in balls and for parameters of any size.

Arb's own choice of method fails from shapes of about 1,000. The series here have positive terms, and what
they leave out is bounded in balls: floats only guess how many terms to ask for.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from flint import acb, arb, arb_poly, ctx

from infogap.core.balls.enclosing import (
    accuracy,
    afford,
    extra,
    monotone,
    remembered,
    size,
    tail,
    within,
)
from infogap.core.balls.peaks import Flank
from infogap.errors import Undecided

_LN2 = math.log(2)
_MODEST = 100  # up to this shape, Arb's own functions are quick
_QUADRATURE_BITS = 800  # and up to this precision, so is the quadrature that its Q falls back on
_VAST = 2.0**32  # a z this far past the shape needs few terms here, and Arb would be slow and loose
_LONG = 100  # terms for each bit, from which a series costs more than the integral of a flank
_QUICKER = 10  # Arb sums a series at least this many times faster than a loop here would


def gamma_kernel(shape: arb, z: arb) -> arb:
    """z^shape·exp(−z)/Γ(shape)."""
    if z.is_zero():
        return z
    with extra(10 + math.log2(1 + abs(size(shape)))):
        return (shape * z.log() - z - shape.lgamma()).exp()


def beta_kernel(p: arb, q: arb, z: arb, rest: arb) -> arb:
    """z^p·rest^q/B(p, q)."""
    if z.is_zero() or rest.is_zero():
        return arb(0)
    with extra(10 + math.log2(1 + abs(size(p + q)))):
        return (p * z.log() + q * rest.log() + (p + q).lgamma() - p.lgamma() - q.lgamma()).exp()


def gamma_p(shape: arb, z: arb) -> arb:
    return _gamma_tail(0, shape, z)


def gamma_q(shape: arb, z: arb) -> arb:
    return _gamma_tail(1, shape, z)


def _gamma_tail(index: int, shape: arb, z: arb) -> arb:
    if shape > 2**100 and z.overlaps(shape) and (z - shape).rad() > shape.sqrt():
        return arb(0.5, 0.5)  # the peak is narrower than the balls, and their ends may be out of reach
    if not shape > 0:
        return arb.nan()
    return tail(lambda point: _gamma_tails(shape, point)[index], z, (index, 1 - index))


@remembered
def _gamma_tails(shape: arb, z: arb) -> tuple[arb, arb]:
    """P and Q, the larger as 1 less the smaller."""
    a = size(shape)
    is_below = z.mid() < shape.mid() and (a >= 1 or shape * z.log() < -0.5)
    with extra(12 + math.log2(1 + a)):
        smaller = arb.nan()
        if math.sqrt(a * ctx.prec) > _LONG * ctx.prec and abs(size(z / shape) - 1) < 1 / _QUICKER:
            smaller = _by_flank(
                partial(_gamma_flank, is_below), (shape, 1 - 2 * is_below), (z, 2 * is_below - 1)
            )
        is_quick = a <= _MODEST or (not is_below and ctx.prec <= _QUADRATURE_BITS)
        if smaller.is_nan() and is_quick and size(z) < _VAST * (1 + a):
            smaller = (z.gamma_lower if is_below else z.gamma_upper)(shape, regularized=1)
        if not _is_sharp(smaller, shape, z):
            smaller = _gamma_below(shape, z) if is_below else _gamma_above(shape, z)
    return (smaller, 1 - smaller) if is_below else (1 - smaller, smaller)


def _gamma_flank(is_below: bool, shape: arb, z: arb) -> tuple[Flank, arb]:
    outwards = arb(-1 if is_below else 1)
    return Flank(shape - 1, outwards / z, arb(0), arb(0), -outwards), gamma_kernel(shape, z) / z


def _beta_flank(is_below: bool, p: arb, q: arb, z: arb) -> tuple[Flank, arb]:
    outwards, rest = -1 if is_below else 1, 1 - z
    flank = Flank(p - 1, outwards / z, q - 1, -outwards / rest, arb(0))
    return flank, beta_kernel(p, q, z, rest) / (z * rest)


def _by_flank(describe: Callable[..., tuple[Flank, arb]], *arguments: tuple[arb, int]) -> arb:
    """A tail, from its integrand and the density that scales it; nan unless the peak is sharp."""

    def at_corner(*corner: arb) -> arb:
        bits, length = ctx.prec, describe(*corner)[0].reach()
        if length is None:
            return arb.nan()
        with extra(2 * bits):
            flank, density = describe(*corner)
            return density * flank.integral(length, bits)

    with suppress(Undecided):  # a series may still be short enough
        return _at_corners(at_corner, *arguments)
    return arb.nan()


def _is_sharp(value: arb, shape: arb, z: arb) -> bool:
    """Whether it lost little more than the conditioning explains."""
    return accuracy(value) >= max(8, min(accuracy(z), accuracy(shape)) - 16 - math.log2(1 + size(shape + z)))


def _gamma_below(shape: arb, z: arb) -> arb:
    """P = kernel/shape · Σ z^k/((shape + 1)…(shape + k))."""
    count = terms_needed([], [size(shape) + 1], size(z), ctx.prec)
    if count > 100_000 and ctx.prec + (lost := _gamma_depth(shape, z)) <= _QUADRATURE_BITS and z < shape:
        with extra(lost):
            value = _at_corners(lambda a, t: 1 - t.gamma_upper(a, regularized=1), (shape, -1), (z, 1))
        if _is_sharp(value, shape, z):
            return value
    afford(count / 24, "the incomplete gamma function")
    return gamma_kernel(shape, z) / shape * _gamma_series(shape, z, count)


def _gamma_series(shape: arb, z: arb, count: float) -> arb:
    """Arb cannot bound the rest of this one, so it sums blocks of terms, each a ratio of polynomials."""
    length = min(int(math.sqrt(count)) + 1, 64)
    numerator, power = arb_poly([]), arb(1)
    for k in range(length):
        numerator, power = (numerator + power) * arb_poly([k + 1, 1]), power * z
    total, term, start = arb(0), arb(1), shape
    for _ in range(int(count) // length + 1):
        term /= (start + 1).rising(length)
        total, term, start = total + term * numerator(start), term * power, start + length
    return total + within(term / (1 - z / (start + 1))) if z < start + 1 else arb.nan()


def _gamma_depth(shape: arb, z: arb) -> float:
    """About the bits by which the smaller tail falls short of 1."""
    return max(0, -size(shape * z.log() - z - shape.lgamma() - (z + shape + 1).log()) / _LN2)


def _gamma_above(shape: arb, z: arb) -> arb:
    if not z > shape.max(arb(ctx.prec)):
        with extra(_gamma_depth(shape, z)):
            return _at_corners(lambda a, point: 1 - _gamma_below(a, point), (shape, 1), (z, -1))
    # Q(a) = z^(a−1)·exp(−z)/Γ(a) + Q(a − 1). What is left is at most the next term over 1 − ratio.
    gain = max(math.log2(size(z) / size(shape)), math.sqrt(ctx.prec / size(shape) / 1.4))
    afford(ctx.prec / gain / 16, "the incomplete gamma function")
    inverse, small = 1 / z, arb(2) ** -ctx.prec
    term, total, order = arb(1), arb(0), shape
    while abs(term).mid() > small and order > -z:
        total, order = total + term, order - 1
        term *= order * inverse
    left_out = term / (1 - ((order - 1) * inverse).max(arb(0)))
    return gamma_kernel(shape, z) * inverse * (total + within(left_out))


def _at_corners(function: Callable[..., arb], *arguments: tuple[arb, int]) -> arb:
    """A function that rises (1) or falls (-1) in each argument, from exact points: no radius can cancel."""
    if all(ball.is_exact() for ball, _ in arguments):
        return function(*(ball for ball, _ in arguments))
    least, most = (
        function(*(ball.upper() if sense == side else ball.lower() for ball, sense in arguments))
        for side in (-1, 1)
    )
    return least.union(most)


def beta_i(p: arb, q: arb, z: arb, rest: arb) -> arb:
    """I_z(p, q). Of z and rest = 1 − z the smaller is believed, since the other may have lost it."""
    if not (p > 0 and q > 0) or z.is_nan() or rest.is_nan():
        return arb.nan()
    if z.mid() <= rest.mid():
        return tail(lambda point: _beta_tails(p, q, point)[0], z, (0, 1), top=1)
    return tail(lambda point: _beta_tails(q, p, point)[1], rest, (1, 0), top=1)


@remembered
def _beta_tails(p: arb, q: arb, z: arb) -> tuple[arb, arb]:
    """I and 1 − I. The tail that leaves out the mean is summed, in the cheapest of four ways."""
    is_below = (z * (p + q)).mid() <= p.mid()

    def sides(a: arb, b: arb, point: arb) -> list[tuple[arb, arb, arb, arb]]:
        both = [(a, b, point, 1 - point), (b, a, 1 - point, point)]
        return both if is_below else both[::-1]

    def oriented(smaller: arb) -> tuple[arb, arb]:
        return (smaller, 1 - smaller) if is_below else (1 - smaller, smaller)

    with extra(10 + math.log2(1 + size(p + q))):
        outer, inner = sides(p, q, z)
        a, b, point, rest = outer
        if (direct := _beta_terms(*outer[:3])) <= 2 * ctx.prec:  # too short to be worth weighing the others
            return oriented(_beta_series(*outer, direct))
        indirect = _beta_terms(*inner[:3])
        lost = max(0.0, -size((beta_kernel(*outer) / a).log()) / _LN2)
        by_parts = direct > _QUICKER * ctx.prec and a * rest > 2 * point * (b + ctx.prec)
        value, sense = arb.nan(), 1 if is_below else -1
        if direct > _LONG * ctx.prec and not by_parts:
            value = _by_flank(partial(_beta_flank, is_below), (p, -sense), (q, sense), (z, sense))
        if value.is_finite():
            return oriented(value)
        if by_parts:
            value = _beta_by_parts(*outer)
        elif direct <= 4 * indirect * (1 + lost / ctx.prec) ** 2:
            value = _beta_series(*outer, direct)
        else:
            with extra(lost):
                value = _at_corners(
                    lambda *corner: 1 - _beta_series(*sides(*corner)[1], indirect), (p, -1), (q, 1), (z, 1)
                )
    return oriented(value)


def _beta_terms(p: arb, q: arb, z: arb) -> float:
    return terms_needed([size(p + q)], [size(p) + 1], size(z), ctx.prec)


def _beta_series(p: arb, q: arb, z: arb, rest: arb, count: float) -> arb:
    """I = kernel/p · Σ z^k·(p + q)…(p + q + k − 1)/((p + 1)…(p + k))."""
    afford(count / (40 if max(p.bits(), q.bits()) <= 64 else 4), "the incomplete beta function")
    return beta_kernel(p, q, z, rest) / p * hypergeometric_series([p + q, arb(1)], [p + 1], z, count)


def _beta_by_parts(p: arb, q: arb, z: arb, rest: arb) -> arb:
    """For a far tail of a large p, where z is so near 1 that the series crawls. Each term halves at least.

    I(p, q) = kernel/(p·rest) + I(p + 1, q − 1), and what is left is at most the next term over 1 − ratio.
    """
    afford(ctx.prec, "the incomplete beta function")
    odds, small = z / rest, arb(2) ** -ctx.prec
    total, term, k = arb(0), 1 / p, 0
    while abs(term).mid() * p.mid() > small and k < ctx.prec:
        total, k = total + term, k + 1
        term *= (q - k) / (p + k) * odds
    left_out = term / (1 - ((q - k - 1) / (p + k) * odds).max(arb(0)))
    return beta_kernel(p, q, z, rest) / rest * (total + within(left_out))


def kummer(p: arb, q: arb, z: arb) -> arb:
    """1F1(p; q; z)."""
    if not (p > 0 and q > 0 and z.is_finite() and z.mid() > 0):
        return z.hypgeom_1f1(p, q)

    def at_point(point: arb) -> arb:
        count = terms_needed([size(p)], [size(q), 1], abs(size(point)), ctx.prec)
        afford(count / _QUICKER, "the noncentral beta density")
        return hypergeometric_series([p], [q], point, count)

    return monotone(at_point, z) if z >= 0 else z.hypgeom_1f1(p, q)


def hypergeometric_series(above: Sequence[arb], below: Sequence[arb], z: arb, count: float) -> arb:
    """A hypergeometric series: `count` terms, and a bound on the rest."""
    return acb(z).hypgeom([*map(acb, above)], [*map(acb, below)], n=int(count)).real


def terms_needed(above: Sequence[float], below: Sequence[float], z: float, bits: float) -> float:
    """About the k from which z^k·Π(above)_k/Π(below)_k stays under 2^-bits."""
    count = 4.0 if z < 2**-8 else 24.0
    while count < 1e12:
        ratio = z * math.prod(a + count for a in above) / math.prod(b + count for b in below)
        log_term = (
            count * math.log(z)
            + sum(_log_rising(a, count) for a in above)
            - sum(_log_rising(b, count) for b in below)
        )
        if ratio < 1 and log_term < -bits * _LN2:
            break
        count = count * 1.25 + 2
    return count


def _log_rising(start: float, count: float) -> float:
    """log(start·(start + 1)·…), of `count` factors."""
    if start < 1e8:
        return math.lgamma(start + count) - math.lgamma(start)
    return (start - 0.5) * math.log1p(count / start) + count * (math.log(start + count) - 1)
