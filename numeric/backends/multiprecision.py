"""mpmath, in a context of the caller's choosing, so that the global precision is never touched."""

from collections.abc import Callable
from operator import eq, le, lt, ne, not_
from typing import Any

from mpmath import MPContext

from infogap.numeric.compiler import Backend


def _choose(*cases: Callable[[], Any]) -> Any:
    return next(value() for test, value in zip(cases[::2], cases[1::2], strict=True) if test())


def multiprecision(mp: MPContext) -> Backend:
    """The table for one context."""
    return {
        **{name: getattr(mp, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "atan", "power")},
        **{name: getattr(mp, name) for name in ("gamma", "loggamma", "beta")},
        "number": lambda p, q: mp.mpf(p) / q,
        "pi": lambda: +mp.pi,
        "euler": lambda: +mp.euler,
        "infinity": lambda: mp.inf,
        "total": lambda *terms: mp.fsum(terms),
        "integer_power": pow,
        "less": lt,
        "less_equal": le,
        "equal": eq,
        "unequal": ne,
        "negate": not_,
        "both": lambda *truths: all(truths),
        "either": lambda *truths: any(truths),
        "choose": _choose,
        "Abs": abs,
        "Min": min,
        "Max": max,
        "LambertW": lambda z, branch=0: mp.lambertw(z, int(branch)).real,
        "Phi": mp.ncdf,
        "LogPhi": lambda z: mp.log1p(-mp.ncdf(-z)) if z > 0 else mp.log(mp.ncdf(z)),
        "GammaP": lambda shape, z: mp.gammainc(shape, 0, z, regularized=True),
        "GammaQ": lambda shape, z: mp.gammainc(shape, z, mp.inf, regularized=True),
        "BetaI": lambda p, q, z, rest: mp.betainc(p, q, 0, z, regularized=True),
        "Expit": mp.sigmoid,
        "CauchyCdf": lambda z: mp.atan2(1, -z) / mp.pi,
        "Expm1": mp.expm1,
        "Log1p": mp.log1p,
        "LogAddExp": lambda first, second: mp.log(mp.exp(first) + mp.exp(second)),
        "Between": lambda f0, s0, f1, s1: f1 - f0 if f1 < s0 else s0 - s1,
    }
