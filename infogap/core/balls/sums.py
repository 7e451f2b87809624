"""Tails that Arb lacks, as sums with a proved bound on what is left out."""

import math
from itertools import count as counting
from typing import Any

from flint import acb, arb, ctx

from infogap.core.balls.bessel import scaled_bessel_i
from infogap.core.balls.enclosing import afford, at_corners, extra, monotone, remembered, size, tail, within
from infogap.core.balls.incomplete import (
    beta_i,
    beta_kernel,
    gamma_kernel,
    gamma_p,
    gamma_q,
)

_LN2 = math.log(2)
_CALL = 40  # a call of a special function costs about this many terms
_PLANCK_SEAM = 3  # below it Bernoulli's series gains a bit a term


def phi(z: arb) -> arb:
    if z.is_exact() and not z.is_finite():
        return arb(int(z > 0)) if not z.is_nan() else z
    return monotone(arb.erfc, -z / arb(2).sqrt()).nonnegative_part() / 2


def skew_phi(shape: arb, z: arb) -> arb:
    def at_point(point: arb) -> arb:
        if not point.is_finite():
            return phi(point)
        if point.is_zero():
            return arb.atan2(arb(1), shape) / arb.pi()
        depth = abs(point)
        with extra(16):
            wedge = _wedge(depth, abs(shape))
            if shape >= 0:
                return wedge if point < 0 else (depth / arb(2).sqrt()).erf() + wedge
            return 2 * phi(point) - wedge if point < 0 else 1 - wedge

    if not (shape >= 0 or shape < 0):  # it falls as the shape rises
        return (
            skew_phi(shape.lower(), z).union(skew_phi(shape.upper(), z)) if shape.is_finite() else arb.nan()
        )
    return monotone(at_point, z).nonnegative_part()


@remembered
def _wedge(depth: arb, slope: arb) -> arb:
    """The skew-normal cdf at −depth: ∫ exp(−depth²·(1 + t²)/2)/(π·(1 + t²)) over t > slope ≥ 0."""
    if slope.is_zero():
        return phi(-depth)
    if slope.mid() >= 1:
        return _steep_wedge(depth, slope)
    return 2 * phi(-depth) * phi(-depth * slope) - _steep_wedge(depth * slope, 1 / slope)


def _steep_wedge(depth: arb, slope: arb) -> arb:
    """Expands 1/(1 + t²) in powers of 1/t², and accelerates the alternating series.

    Its terms are the moments of a positive measure on [0, 1/slope²]. On [0, 1], n terms of the method of
    Cohen, Rodriguez Villegas and Zagier have a relative error of at most 1/T_n(3), with Chebyshev's T.
    """
    count = int(ctx.prec / 2.54) + 1
    afford(count, "the skew-normal tail")
    y, step = (depth * slope) ** 2 / 2, 1 / (slope * slope)
    with extra(10):
        divisor = arb(3).chebyshev_t(count)
        total, power, b, c = arb(0), arb(1), arb(-1), -divisor
        for k, moment in enumerate(_scaled_exponential_integrals(y, count)):
            c = b - c
            total += c * power * moment
            b, power = b * (2 * (k + count) * (k - count)) / ((2 * k + 1) * (k + 1)), power * step
        error = (2 * step - 1).max(arb(1)).abs_upper().chebyshev_t(count) / divisor
        total = total / divisor / (1 + within(error))
    return total * (-y - depth * depth / 2).exp() / (2 * arb.pi() * slope)


def _scaled_exponential_integrals(y: arb, count: int) -> list[arb]:
    """exp(y)·E_p(y) for p = 3/2, 5/2, …, by the recurrence p·f(p + 1) + y·f(p) = 1."""
    centre, values = y.mid(), []
    if centre > 4 * ctx.prec:  # downwards, where it forgets the rough start
        top = count + int(ctx.prec / math.log2(size(y) / (2 * ctx.prec))) + 1
        value, inverse = arb(0).union(1 / centre), 1 / centre
        for k in reversed(range(top)):
            value = (1 - (k + 1.5) * value) * inverse
            values.append(value)
        values = values[::-1][:count]
    else:
        with extra(1.5 * size(y) + 10):
            value = 2 - 2 * (arb.pi() * centre).sqrt() * centre.exp() * centre.sqrt().erfc()
            for k in range(count):
                values.append(value)
                value = (1 - centre * value) / (k + 1.5)
    # Each f falls, but y·f rises, so f moves no more than y does, in proportion.
    spread = centre / y
    return [value * (1 + within(spread - 1)) for value in values]


def marcum_p(shape: arb, mean: arb, z: arb) -> arb:
    return _marcum(shape, mean, z, lower=True)


def marcum_q(shape: arb, mean: arb, z: arb) -> arb:
    return _marcum(shape, mean, z, lower=False)


def _marcum(shape: arb, mean: arb, z: arb, *, lower: bool) -> arb:
    if mean.is_zero():
        return (gamma_p if lower else gamma_q)(shape, z)
    if not (shape > 0 and mean > 0):
        return arb.nan()

    def at_point(point: arb) -> arb:
        is_below = point.mid() < (shape + mean).mid()
        with extra(20):
            if is_below:
                smaller = _poisson_sum(shape, point, arb(1), mean)
            elif point > 16 * mean and (point * mean).sqrt() > 8 * (shape + ctx.prec):
                smaller = _far_marcum_q(shape, mean, point)
            else:
                smaller = _poisson_sum(arb(0), mean, shape, point)
            return smaller if lower == is_below else 1 - smaller

    return tail(at_point, z, (0, 1) if lower else (1, 0))


@remembered
def _poisson_sum(alpha: arb, u: arb, beta: arb, v: arb) -> arb:
    """Σ d(alpha + n, u)·Q(beta + n, v) over n ≥ 0, where d(s, u) = u^s·exp(−u)/Γ(s + 1).

    Both factors are log-concave in n, so each side of the peak lies under a geometric series.
    """
    a, b = size(alpha), size(beta)
    peak = max(0, size(u) - a, math.sqrt((a - b) ** 2 / 4 + size(u * v)) - (a + b) / 2)
    reach = math.sqrt(2 * _LN2 * ctx.prec * (a + peak)) + 10
    afford(min(peak, reach) + reach, "Marcum's function")
    first = max(0, int(peak - reach))
    s, t, small = alpha + first, beta + first, arb(2) ** -ctx.prec
    weight, step, mass = gamma_kernel(s + 1, u) / u, gamma_kernel(t, v) / t, gamma_q(t, v)
    total = term = weight * mass
    if first:
        ratio = u / (s + 1) * (1 + step / mass)
        total += within(term / (ratio - 1)) if ratio > 1 else arb.nan()
    while total.is_finite():
        for _ in range(8):
            s, t, mass = s + 1, t + 1, mass + step
            weight, step = weight * u / s, step * v / t
            previous, term = term, weight * mass
            total += term
        ratio = term / previous
        if not ratio.is_finite() or (term.mid() < small * total.mid() and ratio.mid() < 1):
            return total + within(term / (1 - ratio)) if ratio < 1 else arb.nan()
    return total


def _far_marcum_q(shape: arb, mean: arb, z: arb) -> arb:
    """Q of one order is its density plus Q of the order below, whatever the sign of the order.

    For −y ≤ order ≤ 0 and y ≥ 2, |I(order, y)| ≤ 2·exp(y), which bounds the integral that is left.
    """
    ratio, y = (mean / z).sqrt(), 2 * (mean * z).sqrt()
    count = int(size(shape) + (ctx.prec + size(y.log())) * _LN2 / -size(ratio.log())) + 2
    afford(count, "Marcum's function")
    if not count + 1 < y:
        return arb.nan()
    total, power = arb(0), arb(1)
    above, bessel = scaled_bessel_i(shape + 1, y), scaled_bessel_i(shape, y)
    for k in range(count):
        above, bessel = bessel, above + 2 * (shape - k) / y * bessel
        total += power * bessel
        power *= ratio
    gap = z.sqrt() - mean.sqrt()
    return (total + within(2 * power / (1 - ratio))) * ratio ** (1 - shape) * (-gap * gap).exp()


def noncentral_beta_p(p: arb, q: arb, mean: arb, z: arb, rest: arb) -> arb:
    return _noncentral_beta(p, q, mean, z, rest, lower=True)


def noncentral_beta_q(p: arb, q: arb, mean: arb, z: arb, rest: arb) -> arb:
    return _noncentral_beta(p, q, mean, z, rest, lower=False)


def _noncentral_beta(p: arb, q: arb, mean: arb, z: arb, rest: arb, *, lower: bool) -> arb:
    """With Poisson weights w_j and the steps I(p + j, q) − I(p + j + 1, q), so that nothing cancels."""
    if not (p > 0 and q > 0 and mean >= 0):
        return arb.nan()
    peak = size(mean) + math.sqrt(size(mean * q)) + 1
    afford(2 * (peak + ctx.prec / math.log2(2 + ctx.prec / peak)), "the noncentral beta tail")

    def at_point(point: arb, rest: arb) -> arb:
        with extra(20):
            small = arb(2) ** -ctx.prec
            weight, step = (-mean).exp(), beta_kernel(p, q, point, rest) / p
            total, j = arb(0), 0
            running = arb(0) if lower else beta_i(q, p, rest, point)  # Σ w_j, or 1 − I(p + j, q)
            while True:
                # From j on, the weights (times `running`, for the upper tail) fall at least by this ratio.
                ratio = mean / (j + 1) * (1 if lower else 1 + q / (p + j))
                left_out = weight * (1 if lower else running) / (1 - ratio)
                if ratio < 1 and not left_out.mid() > small * (1 if lower else total.mid()):
                    break
                if lower:
                    running += weight
                    total += step * running
                else:
                    total += weight * running
                    running += step
                weight, step, j = weight * mean / (j + 1), step * point * (p + q + j) / (p + j + 1), j + 1
            if lower:
                return total + beta_i(p + j, q, point, rest) * (1 + within(left_out))
            return total + within(left_out)

    if z.mid() <= rest.mid():  # the smaller is believed, as in `beta_i`
        return tail(lambda point: at_point(point, 1 - point), z, (0, 1) if lower else (1, 0), top=1)
    return tail(lambda point: at_point(1 - point, point), rest, (1, 0) if lower else (0, 1), top=1)


def planck_p(n: arb, z: arb) -> arb:
    def at_point(point: arb) -> arb:
        if point.mid() <= _PLANCK_SEAM:
            return _planck_head(n, point)
        if point.mid() > n.mid():
            return 1 - _planck_beyond(n, point)
        return _planck_head(n, arb(_PLANCK_SEAM)) + _planck_beyond(n, arb(_PLANCK_SEAM), point)

    return tail(at_point, z, (0, 1)) if n > 1 else arb.nan()


def planck_q(n: arb, z: arb) -> arb:
    def at_point(point: arb) -> arb:
        return 1 - _planck_head(n, point) if point.mid() <= _PLANCK_SEAM else _planck_beyond(n, point)

    return tail(at_point, z, (1, 0)) if n > 1 else arb.nan()


def _planck_head(n: arb, z: arb) -> arb:
    """From t/(exp(t) − 1) = Σ B_k·t^k/k!, where |B_k|/k! ≤ 4/(2π)^k."""
    ratio = z / (2 * arb.pi())
    count = int(ctx.prec * _LN2 / -size(ratio.log())) // 2 + 1
    afford(_CALL * count, "the Davis tail")
    total, power = 1 / (n - 1) - z / (2 * n), arb(1)
    for k in range(2, 2 * count + 1, 2):
        power *= z * z / (k * (k - 1))
        total += arb.bernoulli(k) * power / (k + n - 1)
    left_out = 4 * ratio ** (2 * count + 2) / ((1 - ratio) * n)
    return (total + within(left_out)) * z ** (n - 1) * n.rgamma() / n.zeta()


def _planck_beyond(n: arb, start: arb, end: arb | None = None) -> arb:
    """From 1/(exp(t) − 1) = Σ exp(−k·t): the terms past the Kth make up at most exp(−K·start) of it."""
    count = int(ctx.prec * _LN2 / size(start)) + 1
    afford(20 * _CALL * count, "the Davis tail")
    total = arb(0)
    for k in range(1, count + 1):
        mass = gamma_q(n, k * start) if end is None else gamma_p(n, k * end) - gamma_p(n, k * start)
        total += mass * arb(k) ** -n
    return total / (1 + within((-count * start).exp())) / n.zeta()


def partial_theta(step: arb, order: arb, q: Any) -> Any:
    """On a real or a complex ball. What is left out is under Σ n^order·|q|^(n − order) over every later n."""
    gap, times, radius = int(step.unique_fmpz()), int(order.unique_fmpz()), q.abs_upper()
    if not radius < 0.5:
        return q * arb.nan()
    total, power, exponent = 0 * q, 1 + 0 * q, 0
    for n in (k * (k + gap) for k in counting()):
        if n > 4 * times and (left_out := 4 * n**times * radius ** (n - times)) < arb(2) ** -ctx.prec:
            break
        if n >= times:
            power, exponent = math.prod([q] * (n - times - exponent), start=power), n - times
            total += math.perm(n, times) * power
    return total + (acb(within(left_out), within(left_out)) if isinstance(q, acb) else within(left_out))


def beta_power_mean(*arguments: arb) -> arb:
    """Monotone in each argument. Arb needs exact ones to see a whole difference, and cancels near one."""

    def at_corner(a: arb, b: arb, c: arb, z: arb) -> arb:
        with extra(2 * ctx.prec):
            return (-z).hypgeom_2f1(c, a, a + b)

    return at_corners(at_corner, *arguments)
