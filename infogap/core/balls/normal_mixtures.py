"""Normal distributions with a random variance, in balls: the noncentral t and the generalised hyperbolic.

A tail is the integral of a weight times Φ(z) over the logarithm of the mixing variable, so nothing cancels.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from flint import acb, arb, ctx

from infogap.core.balls.enclosing import (
    accuracy,
    at_corners,
    extra,
    is_narrow,
    monotone,
    remembered,
    size,
    within,
)
from infogap.core.balls.humps import ceiling, folded, outwards
from infogap.core.balls.incomplete import gamma_kernel
from infogap.core.balls.sums import phi
from infogap.core.balls.trapezoid import Shape

_SERIES_BITS = 2_000  # Kummer's series serves while its terms stay under this many bits
_FAR = 256  # deviations, from which Mills' ratio is quick
_UNKNOWN = arb(0.5, 0.5)


class Hump(NamedTuple):
    """The exponential of right·f(d) + left·f(−d) − square·(exp(d) − 1)²/2, where f(d) = 1 + d − exp(d)."""

    right: arb
    left: arb = arb(0)
    square: arb = arb(0)

    def log(self, d: Any) -> Any:
        total = 0 if self.right.is_zero() else self.right * _shortfall(d)
        if not self.left.is_zero():
            total += self.left * _shortfall(-d)
        if not self.square.is_zero():
            rise = d.expm1() if isinstance(d, arb) or abs(d) < 1 else d.exp() - 1
            total -= self.square * rise * rise / 2
        return total

    def beyond(self, d: arb, log_unit: arb | int = 0) -> arb:
        """Bounds its integral from d outwards. The last term only hastens the fall of the concave rest."""
        return ceiling(self.log(d) - log_unit) / abs(self.right * d.expm1() - self.left * (-d).expm1())

    @property
    def width(self) -> arb:
        return 1 / (self.right + self.left + self.square + 1).sqrt()

    def area(self) -> arb:
        return self.integral(lambda d: self.log(d).exp(), lambda d: ceiling(self.log(d).real), self.beyond)

    def integral(
        self,
        height: Callable[[arb], arb],
        most: Callable[[acb], arb],
        beyond: Callable[[arb], arb],
    ) -> arb:
        """Of an entire function of about this shape. exp(k·d) makes it fall only while |Im d| < π/2k."""
        shape = Shape(most, beyond, self.width.min(arb(0.25)), 1.25 if self.square.is_zero() else 0.625)
        if not (self.left.is_zero() and self.right < 64):
            return outwards(height, shape)
        place, shape = folded(shape, -2)

        def bent(u: arb) -> arb:
            d, slope = place(u)
            return height(d) * slope

        return outwards(bent, shape)


def _shortfall(d: Any) -> Any:
    """1 + d − exp(d). On a small box, Taylor's theorem is the tighter."""
    if isinstance(d, acb) and abs(d) < 0.25:
        spread = within(d.abs_upper() / 2)
        return -d * d / 2 * acb(1 + spread, spread)
    if isinstance(d, acb) and abs(d) < 1:  # the mean value theorem
        centre = d.mid()
        return centre - centre.expm1() - d.expm1() * (d - centre)
    if isinstance(d, arb) and abs(d) < 2**-10:  # where the difference would cancel
        return -d * d / 2 * d.hypgeom_1f1(1, 3)
    return d - d.expm1()


def _mean_of_phi(
    weight: Hump,
    offset: arb,
    z: Callable[[Any], Any],
    product: Hump,
    stays_negative: Callable[[arb], bool],
    crossing: arb,
) -> arb:
    """The integral of weight(offset + d)·Φ(z(d)). With exp(−z²/2) for Φ, it would have the shape `product`.

    That bounds |Φ(z)| for Re z ≤ 0, and 1 more than it does elsewhere. `stays_negative` says whether a z that
    is negative at d stays so from there outwards. z has at most one root, at about `crossing`.
    """
    top = weight.log(offset) - z(arb(0)) * z(arb(0)) / 2
    turn, slope = (crossing * (1 - 2**-10)).mid(), -arb(0.5).sqrt()

    def most(d: acb) -> arb:
        excess = 0 if z(d).real <= 0 else ceiling(weight.log(offset + d).real - top)
        return ceiling(product.log(d).real) + excess

    def beyond(d: arb) -> arb:
        if z(d) <= 0 and stays_negative(d):
            return product.beyond(d)
        is_short = d * (turn - d) > 0 and d * (offset + turn) > 0 and z(d) <= 0 and z(turn) <= 0
        start = offset + (turn if is_short else d)  # from where z may be positive
        return product.beyond(d) + weight.beyond(start, top) if d * start > 0 else arb.nan()

    def height(d: arb) -> arb:
        if (point := z(d)) < -_FAR:  # the two large exponents have cancelled in `product`
            half = arb(0.5)
            return (
                product.log(d).exp() * (point * point / 2).hypgeom_u(half, half) / (2 * arb.const_sqrt_pi())
            )
        share = (point * slope).erfc() / 2 if point.rad() < 2**-40 else phi(point)
        return (weight.log(offset + d) - top).exp() * share

    return product.integral(height, most, beyond) * top.exp()


def _root(a: arb, b: arb, c: arb) -> arb:
    """The positive s with a·s² = b·s + c."""
    root = ((b * b).nonnegative_part() + 4 * a * c).sqrt()
    return (root + b) / (2 * a) if b.mid() > 0 else 2 * c / (root - b)


def _guard(df: arb, shift: arb) -> float:
    return 16 + math.log2(1 + abs(size(df)) + size(shift) ** 2)


def noncentral_t(df: arb, nc: arb, t: arb) -> arb:
    def at_point(point: arb) -> arb:
        if not point.is_finite():
            return phi(point)
        if point.is_zero():
            return phi(-nc)
        if not (is_narrow(df) and nc.rad() < 2**-20):
            return _UNKNOWN
        if point.mid() <= nc.mid():
            return _t_tail(df, nc, point)
        return 1 - _t_tail(df, -nc, -point)

    return monotone(at_point, t).nonnegative_part() if df > 0 and nc.is_finite() else arb.nan()


@remembered
def _t_tail(df: arb, nc: arb, t: arb) -> arb:
    """For t ≤ nc: the mean of Φ(t·s − nc), where df·s² is chi-squared and s = peak·exp(d)."""
    with extra(_guard(df, nc)):
        peak = _root(df + t * t, t * nc, df)
        reach, product = t * peak, Hump(df, square=(df + t * t) * peak * peak)
        area = _mean_of_phi(
            Hump(df, square=df),
            peak.log(),
            lambda d: reach * d.exp() - nc,
            product,
            lambda d: t <= 0 if d > 0 else nc >= 0,
            (nc / reach).log(),
        )
        return 2 * gamma_kernel(df / 2, df / 2) * area


def noncentral_t_density(df: arb, nc: arb, t: arb) -> arb:
    with extra(_guard(df, nc)):
        square = (t * t).nonnegative_part()
        central = ((df + 1) / 2).lgamma() - (df / 2).lgamma() - (df + 1) / 2 * (square / df).log1p()
        w = nc * monotone(lambda point: point / (df + point * point).sqrt(), t)
        return (central + log_chi_mgf(df + 1, w) - nc * nc / 2).exp() / (arb.pi() * df).sqrt()


def log_chi_mgf(df: arb, w: arb) -> arb:
    if not (df > 0 and w.is_finite()):
        return arb.nan()
    return monotone(lambda point: _log_mgf(df, point), w)


def tilted_mean(df: arb, w: arb) -> arb:
    """The slope of `log_chi_mgf`, which rises with w."""

    def at_point(point: arb) -> arb:
        with extra(_guard(df, point)):
            return _chi_mean(df) * (log_chi_mgf(df + 1, point) - log_chi_mgf(df, point)).exp()

    return monotone(at_point, w)


def _chi_mean(df: arb) -> arb:
    return (((df + 1) / 2).lgamma() - (df / 2).lgamma()).exp() * arb(2).sqrt()


@remembered
def _log_mgf(df: arb, w: arb) -> arb:
    bits = (size(w) ** 2 / 2 + 2 * abs(size(w)) * math.sqrt(size(df))) / math.log(2)
    with extra(_guard(df, w)):
        if bits < _SERIES_BITS + ctx.prec:
            # Its two halves cancel for w < 0, and would magnify a radius. It is monotone in each argument.
            with extra(bits + 8 if w < 0 else 0):
                return at_corners(_log_mgf_by_series, df, w)
        peak = _root(arb(1), w, df)
        top = df * peak.log() + peak * (w - peak / 2) - (df / 2 - 1) * arb(2).log() - (df / 2).lgamma()
        return top + Hump(df, square=peak * peak).area().log()


def _log_mgf_by_series(df: arb, w: arb) -> arb:
    even, odd = ((w * w / 2).hypgeom_1f1((df + k) / 2, arb(k + 0.5)) for k in (0, 1))
    return (even + w * _chi_mean(df) * odd).log()


def hyperbolic_cdf(p: arb, rate: arb, b: arb, x: arb) -> arb:
    def at_point(point: arb) -> arb:
        if not point.is_finite():
            return phi(point)
        if not all(ball.rad() < 2**-20 * (1 + abs(ball)) for ball in (p, rate, b)):
            return _UNKNOWN
        if point.mid() <= (b * _root(rate, 2 * p, arb(1))).mid():
            return _hyperbolic_tail(p, rate, b, point)
        return 1 - _hyperbolic_tail(p, rate, -b, -point)

    is_law = (rate > 0 or (rate.is_zero() and p < 0)) and (p + rate + b).is_finite()
    if not is_law:
        return arb.nan()
    # Far out a tail loses as many bits as x has, and asking again at both ends of x would not save them.
    if 2 * accuracy(x) > ctx.prec and abs(x) > _FAR and (tail := at_point(x)).is_finite():
        return tail.nonnegative_part()
    return monotone(at_point, x).nonnegative_part()


def _variances(p: arb, rate: arb, spread: arb) -> tuple[arb, Hump]:
    """The peak of w^p·exp(−(rate·w + spread/w)/2), and its shape in log w."""
    peak = _root(rate, 2 * p, spread)
    return peak, Hump(rate * peak / 2, spread / (2 * peak))


@remembered
def _mixing_area(p: arb, rate: arb) -> arb:
    return _variances(p, rate, arb(1))[1].area()


@remembered
def _hyperbolic_tail(p: arb, rate: arb, b: arb, x: arb) -> arb:
    """The mean of Φ((x − b·w)/√w), where w = peak·exp(d)."""
    with extra(_guard(abs(p) + rate, b)):
        (mode, weight), area = _variances(p, rate, arb(1)), _mixing_area(p, rate)
        peak, product = _variances(p, rate + b * b, 1 + x * x)
        near, far = x / peak.sqrt(), b * peak.sqrt()

        def z(d: Any) -> Any:
            if isinstance(d, acb):  # a quotient of boxes is much wider
                return near * (-d / 2).exp() - far * (d / 2).exp()
            root = (d / 2).exp()
            return near / root - far * root

        return (
            _mean_of_phi(
                weight,
                (peak / mode).log(),
                z,
                product,
                lambda d: b >= 0 if d > 0 else x <= 0,
                (near / far).log(),
            )
            / area
        )
