"""The integrals of `normal_mixtures` on float64 arrays, by the trapezoidal rule."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from infogap.numeric.arrays.float_special import TINY, gamma_kernel, off_peak

_STEP = 1 / 20
_DEPTH = 45  # the logarithm of what may be left out
_BLOCK = 256  # points at a time, so that the table of nodes stays in the cache


def noncentral_t(df: Any, nc: Any, t: Any) -> Any:
    side = np.where(t <= nc, 1.0, -1.0)
    return _from_smaller(
        side, _in_blocks(partial(_chi_mean, lambda _, z: special.ndtr(z)), df, side * nc, side * t)
    )


def noncentral_t_density(df: Any, nc: Any, t: Any) -> Any:
    return _in_blocks(partial(_chi_mean, lambda s, z: s * np.exp(-z * z / 2)), df, nc, t) / np.sqrt(2 * np.pi)


def hyperbolic_cdf(p: Any, rate: Any, b: Any, x: Any) -> Any:
    side = np.where(x <= b * _root(rate, 2 * p, 1), 1.0, -1.0)
    half = _in_blocks(_hyperbolic_tail, p, rate, 0.0, 0.0)
    return _from_smaller(side, _in_blocks(_hyperbolic_tail, p, rate, side * b, side * x) / (2 * half))


def _from_smaller(side: Any, smaller: Any) -> Any:
    return np.where(side > 0, smaller, np.where(smaller < 0.9, 1 - smaller, np.nan))[()]


def _root(a: Any, b: Any, c: Any) -> Any:
    root = np.sqrt(b * b + 4 * a * c)
    return np.where(b > 0, (root + b) / (2 * a), 2 * c / (root - b))


def _chi_mean(function: Callable[[Any, Any], Any], df: Any, nc: Any, t: Any) -> Any:
    """Of function(s, t·s − nc), where df·s² is chi-squared."""
    length = np.hypot(np.sqrt(df), t)
    y = _root(1, nc * (t / length), df)
    peak, reach = y / length, np.sqrt(_DEPTH / df)

    def height(d: Any) -> Any:
        s, logarithm = peak * np.exp(d), np.log(peak) + d
        weight = off_peak(df / 2, np.expm1(2 * logarithm), s * s)
        return np.where(s > 1e-150, weight, np.exp(df * (logarithm + 0.5))) * function(s, t * s - nc)

    area = _trapezoidal(height, 1 / np.sqrt(df + y * y + 4), reach * (reach + 1.5), np.log1p(2 * reach))
    return 2 * gamma_kernel(df / 2, df / 2) * area


def _hyperbolic_tail(p: Any, rate: Any, b: Any, x: Any) -> Any:
    """Times the area under the weight."""
    mode, peak = _root(rate, 2 * p, 1), _root(rate + b * b, 2 * p, 1 + x * x)
    right, left, offset = rate * mode / 2, 1 / (2 * mode), np.log(peak / mode)

    def height(d: Any) -> Any:
        u, root = offset + d, np.sqrt(peak) * np.exp(d / 2)
        weight = off_peak(right, np.expm1(u), np.exp(u)) * off_peak(left, np.expm1(-u), np.exp(-u))
        return weight * special.ndtr(x / root - b * root)

    def span(steep: Any, slow: Any) -> Any:
        """The weight falls doubly exponentially with one coefficient, and exponentially with the other."""
        return np.abs(offset) + np.minimum(
            np.log1p(2 * np.sqrt(_DEPTH / steep) + 2 * _DEPTH / steep), 1 + _DEPTH / slow
        )

    spans = span(left, right), span(right, left)
    return _trapezoidal(height, 1 / np.sqrt(((rate + b * b) * peak + (1 + x * x) / peak) / 2 + 16), *spans)


def _in_blocks(function: Callable[..., Any], *arguments: Any) -> Any:
    """The function takes columns, and spreads its nodes along the rows."""
    columns = [array.reshape(-1, 1) for array in np.broadcast_arrays(*arguments)]
    result = np.empty_like(columns[0], dtype=np.float64)
    for first in range(0, len(result), _BLOCK):
        result[first : first + _BLOCK] = function(*(column[first : first + _BLOCK] for column in columns))
    return result.reshape(np.broadcast(*arguments).shape)[()]


def _trapezoidal(height: Callable[[Any], Any], width: Any, *spans: Any) -> Any:
    """From one span below 0 to the other above it, at d = width·sinh(v), which soon reaches a slow tail."""
    ends = (np.arcsinh(span / width) / _STEP for span in spans)
    left, right = (int(np.max(end, initial=1, where=end < 1_000)) + 2 for end in ends)
    v = np.arange(-left, right) * _STEP
    terms = height(width * np.sinh(v)) * np.cosh(v)
    total, coarse = terms.sum(axis=1, keepdims=True), 2 * terms[:, ::2].sum(axis=1, keepdims=True)
    is_settled = np.abs(total - coarse) <= 1e-10 * total  # halving the step squares the error
    is_whole = terms[:, :1] + terms[:, -1:] <= 1e-17 * total
    return np.where((is_settled & is_whole & (total > TINY)) | (total == 0), _STEP * width * total, np.nan)
