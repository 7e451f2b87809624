"""The incomplete gamma and beta functions, and Bessel's I, in balls and for parameters of any size.

Arb's own choice of method fails from shapes of about 1,000. The series here have positive terms, and what
they leave out is bounded in balls: floats only guess how many terms to ask for.
"""

import math
from collections.abc import Callable, Sequence

from flint import acb, arb, arb_poly, ctx

from infogap.numeric.backends.enclosing import (
    accuracy,
    afford,
    affordable,
    extra,
    is_narrow,
    monotone,
    size,
    tail,
    within,
)

_LN2 = math.log(2)
_MODEST = 100  # up to this shape, Arb's own functions are quick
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
    return tail(lambda point: _gamma_tail(shape, point, lower=True), z, (0, 1)) if shape > 0 else arb.nan()


def gamma_q(shape: arb, z: arb) -> arb:
    return tail(lambda point: _gamma_tail(shape, point, lower=False), z, (1, 0)) if shape > 0 else arb.nan()


def _gamma_tail(shape: arb, z: arb, *, lower: bool) -> arb:
    a = size(shape)
    is_below = size(z) < a
    if a <= _MODEST:
        with extra(12):
            value = (z.gamma_lower if lower else z.gamma_upper)(shape, regularized=1)
        if accuracy(value) >= min(accuracy(z), accuracy(shape)) - 16:
            return value
    with extra(10 + math.log2(1 + a)):
        smaller = _gamma_below(shape, z) if is_below else _gamma_above(shape, z)
        return smaller if lower == is_below else 1 - smaller


def _gamma_below(shape: arb, z: arb) -> arb:
    """P = kernel/shape · Σ z^k/((shape + 1)…(shape + k))."""
    count = _terms([], [size(shape) + 1], size(z), ctx.prec)
    if not affordable(count / _QUICKER) and ctx.prec <= 512:
        return z.gamma_lower(shape, regularized=1)  # by quadrature
    afford(count / _QUICKER, "the incomplete gamma function")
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


def _gamma_above(shape: arb, z: arb) -> arb:
    if ctx.prec <= 512 and size(shape) > _MODEST:
        value = z.gamma_upper(shape, regularized=1)
        if accuracy(value) >= min(accuracy(z), accuracy(shape)) - 16 - math.log2(size(z)):
            return value
    lost = -size(shape * z.log() - z - shape.lgamma() - z.log()) / _LN2
    if lost < 2 * ctx.prec + 50:
        with extra(max(lost, 0)):
            return _at_corners(lambda a, point: 1 - _gamma_below(a, point), (shape, 1), (z, -1))
    # Q(a) = z^(a−1)·exp(−z)/Γ(a) + Q(a − 1). What is left is at most the next term over 1 − ratio.
    gain = max(math.log2(size(z) / (size(shape) + 1)), 1e-9)
    afford(min(ctx.prec / gain, size(shape) + ctx.prec) / 3, "the incomplete gamma function")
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
        return tail(lambda point: _beta_tail(p, q, point, lower=True), z, (0, 1), top=1)
    return tail(lambda point: _beta_tail(q, p, point, lower=False), rest, (1, 0), top=1)


def _beta_tail(p: arb, q: arb, z: arb, *, lower: bool) -> arb:
    with extra(10 + math.log2(1 + size(p + q))):
        rest = 1 - z
        wanted, other = ((p, q, z, rest), (q, p, rest, z))[:: 1 if lower else -1]
        lost = max(0.0, -size((beta_kernel(*wanted) / wanted[0]).log()) / _LN2)
        direct, indirect = _beta_terms(*wanted[:3]), _beta_terms(*other[:3])
        # If the wanted tail is below the mean, then taking the other from 1 cancels.
        if wanted[2].mid() * (p + q) > wanted[0]:
            lost = 0
        if not lost < 4 * ctx.prec or direct <= indirect * (1 + lost / ctx.prec) ** 2:
            return _beta_series(*wanted, direct)
        if not lost:
            return 1 - _beta_series(*other, indirect)

        def complement(a: arb, b: arb, point: arb) -> arb:
            arguments = (b, a, 1 - point, point) if lower else (a, b, point, 1 - point)
            return 1 - _beta_series(*arguments, indirect)

        with extra(lost):
            return _at_corners(complement, (p, -1), (q, 1), (z, 1))


def _beta_terms(p: arb, q: arb, z: arb) -> float:
    return _terms([size(p + q)], [size(p) + 1], size(z), ctx.prec)


def _beta_series(p: arb, q: arb, z: arb, rest: arb, count: float) -> arb:
    """I = kernel/p · Σ z^k·(p + q)…(p + q + k − 1)/((p + 1)…(p + k))."""
    afford(count / _QUICKER, "the incomplete beta function")
    return beta_kernel(p, q, z, rest) / p * _series([p + q, arb(1)], [p + 1], z, count)


def kummer(p: arb, q: arb, z: arb) -> arb:
    """1F1(p; q; z)."""
    if not (p > 0 and q > 0 and z.is_finite() and z.mid() > 0):
        return z.hypgeom_1f1(p, q)

    def at_point(point: arb) -> arb:
        count = _terms([size(p)], [size(q), 1], abs(size(point)), ctx.prec)
        afford(count / _QUICKER, "the noncentral beta density")
        return _series([p], [q], point, count)

    return monotone(at_point, z) if z >= 0 else z.hypgeom_1f1(p, q)


def scaled_bessel_i(order: arb, z: arb) -> arb:
    """exp(−z)·I(order, z)."""
    if z.is_exact():
        return _scaled_bessel_at(order, z)
    if not (z > 0 and order > -1):
        return z.bessel_i(order, scaled=True)
    if is_narrow(z):
        # The slope of its logarithm is I(order + 1)/I(order) + order/z − 1, and that ratio is below 1 + 1/z.
        return _scaled_bessel_at(order, z.mid()) * within(z.rad() * (1 + (abs(order) + 1) / z)).exp()
    return bessel_i(order, z) * (-z).exp()


def bessel_i(order: arb, z: arb) -> arb:
    def at_point(point: arb) -> arb:
        return _scaled_bessel_at(order, point) * point.exp()

    return monotone(at_point, z) if order >= 0 and z >= 0 else z.bessel_i(order)


def _scaled_bessel_at(order: arb, z: arb) -> arb:
    nu, y = size(order), size(z)
    if nu <= _MODEST or nu * nu < 8 * y or not z > 0:
        with extra(20):
            return z.bessel_i(order, scaled=True)
    with extra(10 + math.log2(nu + y)):
        count = _terms([], [nu + 1, 1], y * y / 4, ctx.prec)
        afford(count / _QUICKER, "the Bessel function")
        first = (order * (z / 2).log() - z - (order + 1).lgamma()).exp()
        return first * _series([], [order + 1], z * z / 4, count)


def _series(above: Sequence[arb], below: Sequence[arb], z: arb, count: float) -> arb:
    """A hypergeometric series: `count` terms, and a bound on the rest."""
    return acb(z).hypgeom([*map(acb, above)], [*map(acb, below)], n=int(count)).real


def _terms(above: Sequence[float], below: Sequence[float], z: float, bits: float) -> float:
    """About the k from which z^k·Π(above)_k/Π(below)_k stays under 2^-bits."""
    count = 4.0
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
