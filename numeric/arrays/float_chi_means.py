"""The noncentral t distribution on float64 arrays: the trapezoidal rule for the integrals of `chi_means`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from infogap.numeric.arrays.float_special import TINY, gamma_kernel, off_peak

_STEP = 1 / 20
_DEPTH = 45  # the logarithm of what may be left out
_BLOCK = 256  # points at a time, so that the table of nodes stays in the cache


def noncentral_t(df: Any, nc: Any, t: Any) -> Any:
    side = np.where(t <= nc, 1.0, -1.0)
    smaller = _mean(lambda _, z: special.ndtr(z), df, side * nc, side * t)
    return np.where(side > 0, smaller, np.where(smaller < 0.9, 1 - smaller, np.nan))[()]


def noncentral_t_density(df: Any, nc: Any, t: Any) -> Any:
    return _mean(lambda s, z: s * np.exp(-z * z / 2), df, nc, t) / np.sqrt(2 * np.pi)


def _mean(function: Callable[[Any, Any], Any], *arguments: Any) -> Any:
    """Of function(s, t·s − nc), where df·s² is chi-squared."""
    df, nc, t = (array.reshape(-1, 1) for array in np.broadcast_arrays(*arguments))
    result = np.empty(len(t))
    for first in range(0, len(t), _BLOCK):
        block = slice(first, first + _BLOCK)
        result[block] = _in_block(function, df[block], nc[block], t[block])
    return result.reshape(np.broadcast(*arguments).shape)[()]


def _in_block(function: Callable[[Any, Any], Any], df: Any, nc: Any, t: Any) -> Any:
    """log s = log(peak) + width·sinh(v), which reaches the slow tail of a small df in few steps."""
    length = np.hypot(np.sqrt(df), t)
    w = nc * (t / length)
    root = np.hypot(w, 2 * np.sqrt(df))
    y = np.where(w > 0, (root + w) / 2, 2 * df / (root - w))
    peak, width = y / length, 1 / np.sqrt(df + y * y + 4)
    reach = np.sqrt(_DEPTH / df)
    ends = (np.arcsinh(span / width) / _STEP for span in (reach * (reach + 1.5), np.log1p(2 * reach)))
    left, right = (int(np.max(end, initial=1, where=end < 1_000)) + 2 for end in ends)
    v = np.arange(-left, right) * _STEP
    d = width * np.sinh(v)
    s, logarithm = peak * np.exp(d), np.log(peak) + d
    weight = np.where(
        s > 1e-150, off_peak(df / 2, np.expm1(2 * logarithm), s * s), np.exp(df * (logarithm + 0.5))
    )
    terms = weight * function(s, t * s - nc) * np.cosh(v)
    total = terms.sum(axis=1)
    # Halving the step squares the error.
    is_sound = (np.abs(total - 2 * terms[:, ::2].sum(axis=1)) <= 1e-10 * total) & (total > TINY)
    is_sound &= terms[:, 0] + terms[:, -1] <= 1e-17 * total
    return np.where(is_sound, total, np.nan) * (2 * _STEP * width * gamma_kernel(df / 2, df / 2))[:, 0]
