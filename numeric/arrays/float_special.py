"""Special functions on float64 arrays, for where scipy has none or loses digits. nan means "ask Arb"."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

TINY = 1e-290  # below this, a factor may have been subnormal
_EPSILON = 2.0**-56
_SMALL_SHAPE = 2  # below it scipy's incomplete gamma loses up to hundreds of units near z = 1
_LARGE_SHAPE = 1e5  # past it scipy's series for P stops before it has converged
_MAX_MEAN = 600  # of Poisson weights, the first of which must not underflow
_PLANCK_SEAM = 2.0
_LANDAU_SEAM = 6.0

_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156)
_ATANH = 1 / np.arange(3, 39, 2)
# The Taylor coefficients in η of Temme's c0, c1 and c2 (DLMF 8.12).
_TEMME = (
    (
        -1 / 3,
        1 / 12,
        -2 / 135,
        1 / 864,
        1 / 2835,
        -139 / 777600,
        1 / 25515,
        -571 / 261273600,
        -281 / 151559100,
    ),
    (-1 / 540, -1 / 288, 1 / 378, -77 / 77760, 1 / 4860),
    (25 / 6048, -139 / 51840),
)


def patched(values: Any, where: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    """`values`, with `function` of the arguments in the chosen places. It is run on those alone."""
    if not np.any(where):
        return values
    values, where, *arrays = np.broadcast_arrays(values, where, *arguments)
    result = values.astype(np.float64)
    result[where] = function(*(array[where] for array in arrays))
    return result[()]


def _log1p_minus(t: Any) -> Any:
    """log(1 + t) − t, for |t| ≤ 1/2."""
    r = t / (2 + t)
    return r * (2 * r * r * polyval(r * r, _ATANH) - t)


def _peak(a: Any) -> Any:
    """a^a·exp(−a)/Γ(a)."""
    low, high = np.minimum(a, 10), np.maximum(a, 10)
    stirling = np.sqrt(high / (2 * np.pi)) * np.exp(-polyval(1 / high / high, _STIRLING) / high)
    return np.where(a < 10, low**low * np.exp(-low) / special.gamma(low), stirling)


def off_peak(a: Any, excess: Any, ratio: Any) -> Any:
    """(ratio·exp(−excess))^a, where ratio = 1 + excess and each has its own digits."""
    logarithm = np.where(excess <= 0.5, _log1p_minus(np.clip(excess, -0.5, 0.5)), np.log(ratio) - excess)
    return np.where(excess < -0.5, (ratio * np.exp(-excess)) ** a, np.exp(a * logarithm))


def gamma_kernel(shape: Any, z: Any) -> Any:
    if np.all(shape <= 100):
        z = np.minimum(z, 1150)  # from here on it is 0, and the power would overflow
        half = np.exp(-0.5 * z)
        return z**shape / special.gamma(shape) * half * half
    return _peak(shape) * off_peak(shape, (z - shape) / shape, z / shape)


def beta_kernel(p: Any, q: Any, z: Any, rest: Any) -> Any:
    gap, total = z * q - rest * p, p + q
    peak = _peak(p) * _peak(q) / _peak(total)
    return peak * off_peak(p, gap / p, z * total / p) * off_peak(q, -gap / q, rest * total / q)


def gamma_p(shape: Any, z: Any) -> Any:
    value = special.gammainc(shape, z)
    value = patched(value, z < shape / 64, _gamma_series, shape, z)
    if np.any(shape < _SMALL_SHAPE):
        value = patched(value, (shape < _SMALL_SHAPE) & (z < 1), _gamma_series, shape, z)
        value = patched(value, _has_fraction(shape, z), lambda a, t: 1 - _gamma_fraction(a, t), shape, z)
    return patched(value, shape > _LARGE_SHAPE, _temme, shape, z, -1)


def gamma_q(shape: Any, z: Any) -> Any:
    value = special.gammaincc(shape, z)
    if np.any(shape < _SMALL_SHAPE):
        is_large = (shape > 0.4) & (shape < _SMALL_SHAPE) & (z < 1)
        value = patched(value, is_large, lambda a, t: 1 - _gamma_series(a, t), shape, z)
        value = patched(value, _has_fraction(shape, z), _gamma_fraction, shape, z)
    return patched(value, shape > _LARGE_SHAPE, _temme, shape, z, 1)


def _gamma_series(shape: Any, z: Any) -> Any:
    """P near 0, where scipy takes z^shape through its logarithm and loses as many units as that is large."""
    series = 1.0
    for k in range(18, 0, -1):
        series = 1 + series * z / (shape + k)
    return gamma_kernel(shape, z) / shape * series


def _has_fraction(shape: Any, z: Any) -> Any:
    return (shape < _SMALL_SHAPE) & (z >= 1) & (z < 16)


def _gamma_fraction(shape: Any, z: Any) -> Any:
    """Q by Legendre's continued fraction. scipy runs it from the top, which gathers rounding errors."""
    rest, start = 0.0, z + 1 - shape
    for k in range(int(100 / z.min()) + 8, 0, -1):
        rest = k * (k - shape) / (start + 2 * k - rest)
    return gamma_kernel(shape, z) / (start - rest)


def _temme(shape: Any, z: Any, side: Any) -> Any:
    """Q for side 1 and P for side -1, by the uniform expansion in 1/shape."""
    excess = np.clip((z - shape) / shape, -0.5, 0.5)  # far past underflow
    exponent = _log1p_minus(excess)
    eta = np.sign(excess) * np.sqrt(-2 * exponent)
    series = sum(polyval(eta, row) / shape**k for k, row in enumerate(_TEMME))
    correction = np.exp(shape * exponent) * series / np.sqrt(2 * np.pi * shape)
    return special.ndtr(-side * eta * np.sqrt(shape)) + side * correction


def beta_i(p: Any, q: Any, z: Any, rest: Any) -> Any:
    unknown = np.full(np.broadcast(p, q, z, rest).shape, np.nan)
    value = patched(patched(unknown, z <= 0.75, special.betainc, p, q, z), z > 0.75, _beta_rest, q, p, rest)
    # Boost's factors underflow before their product does, and it then returns too few digits.
    return np.where((value > 0) & (value < 1e-240), np.nan, value)


def _beta_rest(p: Any, q: Any, z: Any) -> Any:
    """1 − I. scipy's own is far slower than its I, so it serves only where subtraction would lose much."""
    value = 1 - special.betainc(p, q, z)
    return patched(value, value < 1 / 8, special.betaincc, p, q, z)


def scaled_bessel_i(order: Any, z: Any) -> Any:
    if np.ndim(order) == 0 and order == 0:
        return special.i0e(z)
    is_moderate = (order > -1) & (order < 100) & (z > 0) & (z < 25)
    return patched(special.ive(order, z), is_moderate, _bessel_series, order, z)


def _bessel_series(order: Any, z: Any) -> Any:
    """scipy's recurrence loses about a hundred units here."""
    series, square = 1.0, z * z / 4
    for k in range(45, 0, -1):
        series = 1 + series * square / (k * (order + k))
    return (z / 2) ** order * np.exp(-z) * series * special.rgamma(order + 1)


def exp_phi(c: Any, w: Any, reduced: Any) -> Any:
    deep = np.exp(reduced) * special.erfcx(np.abs(w) / np.sqrt(2)) / 2
    return np.where(w < 0, deep, np.exp(np.where(w < 0, 0, c)) * special.ndtr(w))


def pow1p(z: Any, exponent: Any) -> Any:
    return np.where(np.abs(z) < 0.5, np.exp(exponent * np.log1p(z)), (1 + z) ** exponent)


def skew_phi(shape: Any, z: Any) -> Any:
    """From the wedge, the cdf at −|z| for the shape |shape|, in ways that never cancel."""
    depth, slope = np.abs(z), np.abs(shape)
    other = depth * slope
    steep = _steep_wedge(np.minimum(depth, other), np.maximum(depth, other), np.minimum(slope, 1 / slope))
    wedge = np.where(slope >= 1, steep, 2 * special.ndtr(-depth) * special.ndtr(-other) - steep)
    positive = np.where(z < 0, wedge, special.erf(depth / np.sqrt(2)) + wedge)
    return np.where(shape >= 0, positive, np.where(z < 0, 2 * special.ndtr(z) - wedge, 1 - wedge))


def _steep_wedge(near: Any, far: Any, ratio: Any) -> Any:
    """Twice the mass of a standard normal pair with X > near and ratio·Y > X, where near = ratio·far."""
    owen = 2 * special.owens_t(far, ratio) - special.ndtr(-far) * special.erf(near / np.sqrt(2))
    return patched(owen, far > 1, _deep_wedge, near, far)


def _deep_wedge(near: Any, far: Any) -> Any:
    square = near * near + far * far
    total = sum(weight / ((square + 2 * s) * np.sqrt(far * far + 2 * s)) for s, weight in _laplace_rule())
    return near * total * np.exp(-square / 2) / np.pi


@cache
def _laplace_rule() -> list[tuple[float, float]]:
    """Nodes and weights for ∫ exp(−s)·g(s) over s > 0: the trapezoidal rule after s = exp(t − exp(−t))."""
    t = np.arange(-30, 32) / 8
    s = np.exp(t - np.exp(-t))
    return list(zip(s, s * (1 + np.exp(-t)) * np.exp(-s) / 8, strict=True))


def marcum_p(shape: Any, mean: Any, z: Any) -> Any:
    return _marcum(shape, mean, z, lower=True)


def marcum_q(shape: Any, mean: Any, z: Any) -> Any:
    return _marcum(shape, mean, z, lower=False)


def _marcum(shape: Any, mean: Any, z: Any, *, lower: bool) -> Any:
    def below(shape: Any, mean: Any, z: Any) -> Any:
        return _poisson_sum(shape, z, 1.0, mean)

    def above(shape: Any, mean: Any, z: Any) -> Any:
        return _poisson_sum(0.0, mean, shape, z)

    is_below = z < shape + mean
    smaller = patched(patched(np.nan, is_below, below, shape, mean, z), ~is_below, above, shape, mean, z)
    vanishes = (z > 4 * shape) & (np.sqrt(z) / 2 - np.sqrt(mean) > 30)
    smaller = np.where(vanishes, 0, smaller)
    return np.where(is_below == lower, smaller, 1 - smaller)


def _poisson_sum(alpha: Any, u: Any, beta: Any, v: Any) -> Any:
    """Σ d(alpha + n, u)·Q(beta + n, v), where d(s, u) = u^s·exp(−u)/Γ(s + 1), from just below its peak."""
    peak = np.maximum(np.maximum(u - alpha, np.sqrt((alpha - beta) ** 2 / 4 + u * v) - (alpha + beta) / 2), 0)
    reach = np.sqrt(80 * (alpha + peak)) + 10
    first = np.where(reach < 5_000, np.floor(np.maximum(peak - reach, 0)), np.nan)
    s, t = alpha + first, beta + first
    weight = np.where(s == 0, np.exp(-u), gamma_kernel(s, u) / s)
    step, mass = gamma_kernel(t, v) / t, gamma_q(t, v)
    total = term = np.where((weight > TINY) & (mass > TINY), weight * mass, np.nan)
    while np.any(term > _EPSILON / 64 * total):
        s, t, mass = s + 1, t + 1, mass + step
        weight, step = weight * (u / s), step * (v / t)
        term = weight * mass
        total = total + term
    # A first term that underflowed would have ended the sum before its peak.
    return np.where(s - alpha >= peak - 1, total, np.nan)


def noncentral_beta_p(p: Any, q: Any, mean: Any, z: Any, rest: Any) -> Any:
    below, above = _noncentral_beta(p, q, mean, z, rest)
    return np.where(above < 0.5, 1 - above, below)


def noncentral_beta_q(p: Any, q: Any, mean: Any, z: Any, rest: Any) -> Any:
    below, above = _noncentral_beta(p, q, mean, z, rest)
    return np.where(below < 0.5, 1 - below, above)


def _noncentral_beta(p: Any, q: Any, mean: Any, z: Any, rest: Any) -> tuple[Any, Any]:
    """Both tails from the steps I(p + j, q) − I(p + j + 1, q), so that nothing cancels."""
    peak = np.max(mean + np.sqrt(mean * q), initial=0)
    if not peak <= _MAX_MEAN:
        return np.nan * z, np.nan * z
    count = int(peak + 9 * np.sqrt(peak)) + 12
    first = step = beta_kernel(p, q, z, rest) / p
    weight, weights, mass = np.exp(-mean), 0.0, beta_i(q, p, rest, z)
    below, above = beta_i(p + count, q, z, rest), 0.0
    for j in range(count):
        weights = weights + weight
        below, above, mass = below + step * weights, above + weight * mass, mass + step
        weight, step = weight * mean / (j + 1), step * (z * (p + q + j) / (p + j + 1))
    # The first step's error is as many units as its logarithm is large, and every step inherits it.
    is_sound = first > np.maximum(TINY, 1e-12 * np.minimum(below, above))
    return np.where(is_sound, below, np.nan), np.where(is_sound, above, np.nan)


def planck_p(n: Any, z: Any) -> Any:
    middle = _planck_head(n, np.minimum(z, _PLANCK_SEAM))
    for k in range(1, 21):
        end = k * np.maximum(z, _PLANCK_SEAM)
        middle = middle + k**-n * (gamma_p(n, end) - gamma_p(n, k * _PLANCK_SEAM)) / special.zeta(n)
    return middle


def planck_q(n: Any, z: Any) -> Any:
    end = np.maximum(z, _PLANCK_SEAM)
    beyond = sum(k**-n * gamma_q(n, k * end) for k in range(20, 0, -1)) / special.zeta(n)
    head = _planck_head(n, np.minimum(z, _PLANCK_SEAM))
    return np.where(z < _PLANCK_SEAM, np.where(head < 0.95, 1 - head, np.nan), beyond)


def _planck_head(n: Any, z: Any) -> Any:
    """B_2k/(2k)! is −2·ζ(2k)·(−1)^k/(2π)^2k."""
    ratio = -((z / (2 * np.pi)) ** 2)
    series = sum(-2 * special.zeta(2 * k) * ratio**k / (2 * k + n - 1) for k in range(18, 0, -1))
    return (series - z / (2 * n) + 1 / (n - 1)) * z ** (n - 1) * special.rgamma(n) / special.zeta(n)


def partial_theta(step: Any, order: Any, q: Any) -> Any:
    powers = [n for k in range(9) if (n := k * (k + int(step))) >= order]
    total = sum(special.perm(n, order) * q ** (n - int(order)) for n in powers)
    return np.where(np.abs(q) < 0.3, total, np.nan)


def tukey_cdf(shape: Any, x: Any) -> Any:
    """By bisection on the log odds, as far as those of the least float."""
    size = np.abs(x)
    low, width = np.zeros(np.broadcast(shape, x).shape), 1024.0
    for _ in range(64):
        width /= 2
        y = low + width
        quantile = np.exp(-shape * np.log1p(np.exp(-y))) * y * special.exprel(-shape * y)
        low = np.where(quantile < size, y, low)
    is_sound = (low < 660) & (shape * size < 1 - 2.0**-30) & (size < 1 / TINY)
    return np.where(is_sound, special.expit(np.copysign(low, x)), np.nan)


def landau_p(order: Any, x: Any) -> Any:
    if order == 0:
        return np.where(x < _LANDAU_SEAM, _zolotarev(lambda y: np.exp(-y), x), 1 - _landau_cut(0, x))
    density = np.where(x < _LANDAU_SEAM, _zolotarev(lambda y: y * np.exp(-y), x), _landau_cut(1, x))
    return density if order == 1 else density * np.nan


def landau_q(x: Any) -> Any:
    return np.where(x < _LANDAU_SEAM, _zolotarev(lambda y: -np.expm1(-y), x), _landau_cut(0, x))


def _zolotarev(function: Callable[[Any], Any], x: Any) -> Any:
    """A mean over an angle, in which nothing cancels. It is smooth and periodic, so midpoints serve."""
    angles = (np.arange(400) + 0.5) * np.pi / 400
    heights = angles / np.sin(angles) * np.exp(np.minimum(-angles / np.tan(angles), 100))
    scale = np.exp(-np.clip(x, -30, _LANDAU_SEAM))[..., None]
    parts = np.array_split(scale.reshape(-1, 1), scale.size // 256 + 1)
    return np.concatenate([function(part * heights).mean(axis=1) for part in parts]).reshape(np.shape(x))


def _landau_cut(order: int, x: Any) -> Any:
    """The sf or the density, as a Laplace integral."""
    x = np.maximum(x, _LANDAU_SEAM)
    return (
        sum(weight * (s / x) ** order * (s / x) ** (-s / x) * np.sinc(s / x) for s, weight in _laplace_rule())
        / x
    )
