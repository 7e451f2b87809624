"""numpy and scipy.special. A function returns nan where it cannot vouch for its digits.

Callers recompute those entries in balls, so nan here means "ask Arb", and never reaches a user.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from infogap.numeric.compiler import Backend

Array = NDArray[np.float64]

TINY = 1e-290  # below this, a factor may have been subnormal
_TOLERATED_CANCELLATION = 8


def _number(p: int, q: int) -> np.float64:
    try:
        return np.float64(p / q)
    except OverflowError:
        return np.float64(np.nan)


def _total(*terms: Array) -> Array:
    result = sum(terms)
    return np.where(sum(map(np.abs, terms)) <= _TOLERATED_CANCELLATION * np.abs(result), result, np.nan)


def _log(value: Array) -> Array:
    return np.log(np.where(value > TINY, value, np.nan))


def _between(cdf_left: Array, sf_left: Array, cdf_right: Array, sf_right: Array) -> Array:
    mass = np.where(cdf_right < sf_left, _total(cdf_right, -cdf_left), _total(sf_left, -sf_right))
    return np.where(mass > TINY, mass, np.nan)


def _choose(*cases: Callable[[], Any]) -> Array:
    return np.select([test() for test in cases[::2]], [value() for value in cases[1::2]], np.nan)


FLOAT64: Backend = {
    **{name: getattr(np, name) for name in ("exp", "sqrt", "sin", "cos", "tan", "atan", "power", "less")},
    "number": _number,
    "pi": lambda: np.float64(np.pi),
    "euler": lambda: np.float64(np.euler_gamma),
    "infinity": lambda: np.float64(np.inf),
    "total": _total,
    "integer_power": lambda base, exponent: base**exponent,
    "less_equal": np.less_equal,
    "equal": np.equal,
    "unequal": np.not_equal,
    "negate": np.logical_not,
    "both": lambda *truths: reduce(np.logical_and, truths),
    "either": lambda *truths: reduce(np.logical_or, truths),
    "choose": _choose,
    "log": _log,
    "Abs": np.abs,
    "Min": lambda *values: reduce(np.minimum, values),
    "Max": lambda *values: reduce(np.maximum, values),
    "gamma": special.gamma,
    "loggamma": special.gammaln,
    "beta": special.beta,
    "Phi": special.ndtr,
    "LogPhi": special.log_ndtr,
    "GammaP": special.gammainc,
    "GammaQ": special.gammaincc,
    "BetaI": lambda p, q, z, rest: special.betainc(p, q, z),
    "Expit": special.expit,
    "CauchyCdf": lambda z: np.arctan2(1, -z) / np.pi,
    "Expm1": np.expm1,
    "Log1p": np.log1p,
    "LogAddExp": np.logaddexp,
    "Between": _between,
}
