"""numpy and scipy.special. A function returns nan where it cannot vouch for its digits.

Callers recompute those entries in balls, so nan here means "ask Arb", and never reaches a user.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy import special

from infogap.core.balls.compiler import Backend
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import rising, working
from infogap.core.balls.real import BALLS
from infogap.numeric.arrays import float_mixtures, float_special
from infogap.numeric.arrays.float_quadrature import float_integral
from infogap.numeric.arrays.float_special import TINY

Array = NDArray[np.float64]

_LEAST = 1e-307
_TOLERATED_CANCELLATION = 8
_COSTLY_CANCELLATION = 256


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


def as_float(ball: arb) -> float | None:
    """The float that a ball fixes to within a unit in the last place, if it does."""
    if ball.is_finite() and ball.rel_accuracy_bits() >= 60:
        return float(ball)
    if ball.is_nan() or not (ball.is_finite() or ball.is_exact()):
        return None
    low, high = float(ball.lower()), float(ball.upper())
    return float(ball) if low == high else None


def _from_balls(name: str, *arguments: Any) -> Array:
    """Entry by entry, for what scipy lacks."""

    def entry(*numbers: float) -> float:
        for bits in rising(80):
            with working(bits):
                value = BALLS[name](*(arb(float(number)) for number in numbers))
                if value.is_nan():
                    break
                if (found := as_float(value)) is not None:
                    return found
        return np.nan

    return np.vectorize(entry, otypes=[np.float64])(*arguments)[()]


def _incomplete_gamma(name: str, regularised: Callable[..., Array], shape: Array, z: Array) -> Array:
    share = regularised(shape, z)
    ordinary = (shape > 0) & (shape < 170) & (share > TINY)
    return float_special.patched(
        share * special.gamma(shape), ~ordinary, partial(_from_balls, name), shape, z
    )


def _beta(p: Array, q: Array) -> Array:
    """scipy subtracts large log-gammas."""
    return float_special.patched(special.beta(p, q), np.abs(p + q) > 170, partial(_from_balls, "beta"), p, q)


def _expint(order: Array, z: Array) -> Array:
    return float_special.patched(special.exp1(z), order != 1, partial(_from_balls, "expint"), order, z)


def _lambert_w(z: Array, branch: Any = 0) -> Array:
    value = special.lambertw(z, int(branch), tol=1e-15)
    # Near the branch point at −1/e, scipy's iteration stalls.
    return np.where((value.imag == 0) & (np.abs(np.e * z + 1) > 1e-4), value.real, np.nan)


def _reciprocal(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    return lambda z: 1 / function(z)


_AS_IN_NUMPY = "exp sqrt power less sign sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"
_RECIPROCALS = {
    "cot": np.tan,
    "sec": np.cos,
    "csc": np.sin,
    "coth": np.tanh,
    "sech": np.cosh,
    "csch": np.sinh,
}

FLOAT64: Backend = {
    **{name: getattr(np, name) for name in _AS_IN_NUMPY.split()},
    **{name: _reciprocal(function) for name, function in _RECIPROCALS.items()},
    **{name: getattr(special, name) for name in ("erf", "erfc", "erfi", "zeta", "polygamma")},
    "integral": lambda *arguments: float_integral(FLOAT64, *arguments),
    "number": _number,
    "sealed": lambda constant: np.float64(nearest_float(constant)),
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
    "beta": _beta,
    "lowergamma": partial(_incomplete_gamma, "lowergamma", float_special.gamma_p),
    "uppergamma": partial(_incomplete_gamma, "uppergamma", float_special.gamma_q),
    "besseli": special.iv,
    "besselk": special.kv,
    "LogBesselI": lambda order, z: _log(np.abs(special.ive(order, z))) + np.abs(z),
    "LogBesselK": lambda order, z: _log(special.kve(order, z)) - z,
    "expint": _expint,
    "Ei": special.expi,
    "LambertW": _lambert_w,
    "Phi": special.ndtr,
    "LogPhi": special.log_ndtr,
    "Probit": special.ndtri,
    "ExpPhi": float_special.exp_phi,
    "SkewPhi": float_special.skew_phi,
    "GammaP": float_special.gamma_p,
    "GammaQ": float_special.gamma_q,
    "GammaKernel": float_special.gamma_kernel,
    "BetaI": float_special.beta_i,
    "BetaKernel": float_special.beta_kernel,
    "MarcumP": float_special.marcum_p,
    "MarcumQ": float_special.marcum_q,
    "NoncentralBetaP": float_special.noncentral_beta_p,
    "NoncentralBetaQ": float_special.noncentral_beta_q,
    "NoncentralT": float_mixtures.noncentral_t,
    "NoncentralTDensity": float_mixtures.noncentral_t_density,
    "HyperbolicCdf": float_mixtures.hyperbolic_cdf,
    "LogChiMgf": partial(_from_balls, "LogChiMgf"),
    "PlanckP": float_special.planck_p,
    "PlanckQ": float_special.planck_q,
    "PartialTheta": float_special.partial_theta,
    "TukeyCdf": float_special.tukey_cdf,
    "BetaPowerMean": lambda a, b, c, z: special.hyp2f1(c, a, a + b, -z),
    "LandauP": float_special.landau_p,
    "LandauQ": float_special.landau_q,
    "Kummer": special.hyp1f1,
    "ScaledBesselI": float_special.scaled_bessel_i,
    "Expit": special.expit,
    "CauchyCdf": lambda z: np.arctan2(1, -z) / np.pi,
    "Expm1": np.expm1,
    "Log1p": np.log1p,
    "Pow1p": float_special.pow1p,
    "LogAddExp": np.logaddexp,
    "Between": _between,
}


def _away_from_minus_one(z: Array) -> Array:
    return np.where(z > 1 / (2 * _TOLERATED_CANCELLATION) - 1, z, np.nan)


# For formulas compiled with `guarded`: 1 + z is one more sum that can cancel.
GUARDED: Backend = {
    **FLOAT64,
    "Log1p": lambda z: np.log1p(_away_from_minus_one(z)),
    "Pow1p": lambda z, exponent: float_special.pow1p(_away_from_minus_one(z), exponent),
}


def _cautious_total(*terms: Array) -> Array:
    total = sum(terms)
    return np.where(sum(map(np.abs, terms)) <= _COSTLY_CANCELLATION * np.abs(total), total, np.nan)


def _cautious_log(z: Array) -> Array:
    return _log(np.where((z == 1) | (abs(z - 1) * _COSTLY_CANCELLATION > 1), z, np.nan))


# Also for `guarded` formulas, where some loss is cheaper than balls: in a sum, or in a logarithm near 1.
CAUTIOUS: Backend = dict(FLOAT64, total=_cautious_total, log=_cautious_log)


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0 and value.dtype == np.float64


def _watched(function: Callable[..., Any], *arguments: Any) -> Any:
    value = function(*arguments)
    if _is_array(value) and ((np.abs(value) < _LEAST) | np.isinf(value)).any():
        raise FloatingPointError
    return value


class Clamping(np.ndarray):
    """An array whose arithmetic stays inside the range of float64."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *arguments: Any, **options: Any) -> Any:
        return _clamped(partial(getattr(ufunc, method), **options), *arguments)


def _clamped(function: Callable[..., Any], *arguments: Any) -> Any:
    def in_range(value: Any) -> Any:
        if not _is_array(value):
            return value
        return np.copysign(np.clip(np.abs(np.asarray(value)), _LEAST, 1 / _LEAST), np.asarray(value))

    result = in_range(function(*map(in_range, arguments)))
    return result.view(Clamping) if _is_array(result) else result


# Raises when a function leaves the range of float64, as numpy can for arithmetic and scipy cannot.
WATCHED: Backend = {name: partial(_watched, function) for name, function in GUARDED.items()}
# With `Clamping` points, moves whatever left the range. A result that this changes had lost its digits.
CLAMPED: Backend = {name: partial(_clamped, function) for name, function in GUARDED.items()}
