"""Means over a chi variable, in balls: the noncentral t distribution, and the chi generating function.

Each is the integral of a positive function of the logarithm of that variable, so nothing cancels in a tail.
Arb integrates outwards from the peak, and is given bounds in which the large terms have already cancelled.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import acb, arb, ctx

from infogap.core.balls.enclosing import afford, at_corners, extra, is_narrow, monotone, size, within
from infogap.core.balls.incomplete import gamma_kernel
from infogap.core.balls.sums import phi

_MOST_PANELS = 200  # on each side of the peak, each twice as wide as the last
_SERIES_BITS = 2_000  # Kummer's series serves while its terms stay under this many bits


def noncentral_t(df: arb, nc: arb, t: arb) -> arb:
    def at_point(point: arb) -> arb:
        if not point.is_finite():
            return phi(point)
        if point.is_zero():
            return phi(-nc)
        if not (is_narrow(df) and nc.rad() < 2**-20):
            return arb(0.5, 0.5)
        if point.mid() <= nc.mid():
            return _recalled(_smaller_tail, df, nc, point)
        return 1 - _recalled(_smaller_tail, df, -nc, -point)

    return monotone(at_point, t).nonnegative_part() if df > 0 and nc.is_finite() else arb.nan()


def noncentral_t_density(df: arb, nc: arb, t: arb) -> arb:
    with extra(_guard(df, nc)):
        square = (t * t).nonnegative_part()
        central = ((df + 1) / 2).lgamma() - (df / 2).lgamma() - (df + 1) / 2 * (square / df).log1p()
        w = nc * monotone(lambda point: point / (df + point * point).sqrt(), t)
        return (central + log_chi_mgf(df + 1, w) - nc * nc / 2).exp() / (arb.pi() * df).sqrt()


def log_chi_mgf(df: arb, w: arb) -> arb:
    if not (df > 0 and w.is_finite()):
        return arb.nan()
    return monotone(lambda point: _recalled(_log_mgf, df, point), w)


def tilted_mean(df: arb, w: arb) -> arb:
    """The slope of `log_chi_mgf`, which rises with w."""

    def at_point(point: arb) -> arb:
        with extra(_guard(df, point)):
            return _chi_mean(df) * (log_chi_mgf(df + 1, point) - log_chi_mgf(df, point)).exp()

    return monotone(at_point, w)


def _recalled(function: Callable[..., arb], *balls: arb) -> arb:
    """Both tails, and the ends of neighbouring cells, ask for the same values."""
    return _at(function, ctx.prec, *((ball.mid().man_exp(), ball.rad().man_exp()) for ball in balls))


@lru_cache(maxsize=256)
def _at(function: Callable[..., arb], _: int, *parts: tuple[Any, Any]) -> arb:
    return function(*(arb(*part) for part in parts))


def _guard(df: arb, shift: arb) -> float:
    return 16 + math.log2(1 + size(df) + size(shift) ** 2)


def _chi_mean(df: arb) -> arb:
    return (((df + 1) / 2).lgamma() - (df / 2).lgamma()).exp() * arb(2).sqrt()


def _log_mgf(df: arb, w: arb) -> arb:
    bits = (size(w) ** 2 / 2 + 2 * abs(size(w)) * math.sqrt(size(df))) / math.log(2)
    with extra(_guard(df, w)):
        if bits < _SERIES_BITS + ctx.prec:
            # Its two halves cancel for w < 0, and would magnify a radius. It is monotone in each argument.
            with extra(bits + 8 if w < 0 else 0):
                return at_corners(_by_series, df, w)
        peak = _root(arb(1), w, df)
        area = _outwards(df, peak * peak, lambda d: _hump(df, peak * peak, d).exp())
        return (
            area.log()
            + df * peak.log()
            + peak * (w - peak / 2)
            - (df / 2 - 1) * arb(2).log()
            - (df / 2).lgamma()
        )


def _by_series(df: arb, w: arb) -> arb:
    z = w * w / 2
    return (z.hypgeom_1f1(df / 2, arb(0.5)) + w * _chi_mean(df) * z.hypgeom_1f1((df + 1) / 2, arb(1.5))).log()


def _smaller_tail(df: arb, nc: arb, t: arb) -> arb:
    """For t ≤ nc: the mean of Φ(t·s − nc), where df·s² is chi-squared and s = peak·exp(d).

    With Φ(z) replaced by exp(−z²/2), the integrand would be a `_hump`. For Re z ≤ 0 that bounds |Φ(z)|, and
    elsewhere 1 more than that does.
    """
    with extra(_guard(df, nc)):
        peak = _root(df + t * t, t * nc, df)
        centre, reach = peak.log(), t * peak
        curvature = df * peak * peak + reach * reach

        def log_weight(d: Any) -> Any:
            return df / 2 * _shortfall(2 * (centre + d))

        top = log_weight(arb(0)) - (reach - nc) * (reach - nc) / 2

        def height(d: arb) -> arb:
            return (log_weight(d) - top).exp() * phi(reach * d.exp() - nc)

        def excess(d: acb) -> arb:
            return arb(0) if (reach * d.exp() - nc).real <= 0 else _ceiling(log_weight(d).real - top)

        def excess_beyond(d: arb) -> arb:
            if reach * d.exp() <= nc and (t <= 0 if d > 0 else nc >= 0):
                return arb(0)
            slope = df * (2 * (centre + d)).expm1() * d.sgn()
            return (log_weight(d) - top).exp() / slope if slope > 0 else arb.pos_inf()

        area = _outwards(df, curvature, height, excess, excess_beyond)
        return 2 * gamma_kernel(df / 2, df / 2) * top.exp() * area


def _root(a: arb, b: arb, c: arb) -> arb:
    """The positive s with a·s² = b·s + c."""
    root = ((b * b).nonnegative_part() + 4 * a * c).sqrt()
    return (root + b) / (2 * a) if b.mid() > 0 else 2 * c / (root - b)


def _shortfall(d: Any) -> Any:
    """1 + d − exp(d). On a small box, Taylor's theorem is the tighter."""
    if isinstance(d, acb) and abs(d) < 0.25:
        spread = within(d.abs_upper() / 2)
        return -d * d / 2 * acb(1 + spread, spread)
    return d - d.expm1()


def _hump(df: arb, curvature: arb, d: Any) -> Any:
    """A logarithm with its peak of 0 at d = 0. Beyond any d, it falls faster than df·|exp(d) − 1|."""
    rise = d.expm1() if isinstance(d, arb) or abs(d) < 1 else d.exp() - 1
    return df * _shortfall(d) - curvature * rise * rise / 2


def _ceiling(logarithm: arb) -> arb:
    return logarithm.upper().exp() if logarithm.is_finite() else arb.nan()


def _outwards(
    df: arb,
    curvature: arb,
    height: Callable[[arb], arb],
    excess: Callable[[acb], arb] = lambda _: arb(0),
    excess_beyond: Callable[[arb], arb] = lambda _: arb(0),
) -> arb:
    """The integral over the line of an entire function that is at most exp(`_hump`) plus `excess` in size."""
    afford(60 * ctx.prec * (1 + ctx.prec / 1_000), "the noncentral t distribution")
    width = (1 / (df + curvature + 1).sqrt()).mid()
    tolerance = (width * height(arb(0))).abs_lower() * arb(2) ** -ctx.prec
    if not tolerance > 0:
        return arb.nan()

    def integrand(d: acb, is_bound: bool) -> acb:
        if not is_bound and d.imag.is_zero() and d.real.rad() < width * 2**-20:
            return acb(height(d.real))
        most = within(_ceiling(_hump(df, curvature, d).real) + excess(d))
        return acb(most, most if is_bound else 0)

    total = arb(0)
    for side in (-1, 1):
        start, stop = arb(0), 8 * side * width
        for _ in range(_MOST_PANELS):
            total += side * acb.integral(integrand, start, stop, abs_tol=tolerance).real
            beyond = _hump(df, curvature, stop).exp() / (df * abs(stop.expm1())) + excess_beyond(stop)
            if beyond < tolerance or not total.is_finite():
                break
            start, stop = stop, 2 * stop
        total += within(beyond)
    return total
