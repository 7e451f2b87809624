"""A distribution from arrays of values, with no text and no exact number for each."""

import math
from decimal import Decimal
from typing import Any

import numpy as np
import sympy as sp

from infogap.api.arguments import Numbers
from infogap.api.distributions import Distribution
from infogap.core.reading import exact
from infogap.derive.laws.points import exact_points, float_points
from infogap.errors import InputError
from infogap.numeric.arrays.conversion import require_unmasked

MAX_POINTS = 20_000_000
MAX_EXACT_POINTS = 100_000  # of values that are not floats


def points(values: Numbers, masses: Numbers | None = None) -> Distribution:
    """The distribution on some values, in any order and with any repeats; by default, that of a sample.

    `masses` are taken in proportion, so they may be counts. A float means the decimal that it prints as.
    """
    given = _column(values, "the values")
    weights = None if masses is None else _whole_numbers(_column(masses, "the masses"))
    if weights is not None and len(weights) != len(given):
        raise InputError(f"points needs one mass for each value, not {len(weights):,} for {len(given):,}")
    if weights is not None and (weights.min() < 0 or weights.max() == 0):
        raise InputError("the masses must not be negative, and not all 0")
    if given.dtype.kind == "f" or (
        given.dtype.kind in "iu" and -(2**53) < given.min() <= given.max() < 2**53
    ):
        return Distribution(float_points(given.astype(np.float64), weights))
    if len(given) > MAX_EXACT_POINTS:
        raise InputError(f"values that are not floats are limited to {MAX_EXACT_POINTS:,}")
    shares = [sp.S.One] * len(given) if weights is None else list(map(sp.Integer, weights.tolist()))
    return Distribution(exact_points([exact(value, "a value") for value in given.tolist()], shares))


def _column(given: Any, what: str) -> Any:
    require_unmasked(given, what)
    try:
        array = np.asarray(given)
    except ValueError:
        array = np.empty(())
    if array.ndim != 1 or array.dtype.kind not in "fiuOU" or not len(array):
        raise InputError(f"{what} must be a list of real numbers, with at least one")
    if len(array) > MAX_POINTS:
        raise InputError(f"{what} are limited to {MAX_POINTS:,}")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise InputError(f"{what} must be finite, and number {np.argmin(np.isfinite(array)) + 1} is not")
    return np.array(given, dtype=object) if _has_rounded_integer(given, array) else array


def _has_rounded_integer(given: Any, array: Any) -> bool:
    """numpy makes floats of a list that mixes them with integers, or that no one type of integer holds."""
    if array.dtype.kind != "f" or not isinstance(given, list | tuple):
        return False
    large = np.flatnonzero(np.abs(array) >= np.float64(2**53))
    return any(isinstance(given[index], int | np.integer) for index in large)


def _whole_numbers(masses: Any) -> Any:
    """In the same proportions."""
    if masses.dtype.kind in "iu":
        return masses
    if masses.dtype.kind == "f":
        distinct, where = np.unique(masses.astype(np.float64), return_inverse=True)
        pairs = [Decimal(repr(mass)).as_integer_ratio() for mass in distinct.tolist()]
    else:
        numbers, where = [exact(mass, "a mass") for mass in masses.tolist()], np.arange(len(masses))
        if not all(number.is_Rational for number in numbers):
            raise InputError("these masses must be rational; for others, write points([…], […]) as text")
        pairs = [(number.p, number.q) for number in numbers]
    scale = math.lcm(*{below for _, below in pairs})
    return np.array([above * (scale // below) for above, below in pairs], dtype=object)[where]
