"""mpmath, in a context of the caller's choosing, so that the global precision is never touched.

Where mpmath has no function, or has one that gives up on large parameters, the value comes from balls.
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import eq, le, lt, ne, not_
from typing import Any

from flint import arb
from mpmath import MPContext

from infogap.core.balls.compiler import Backend, Program
from infogap.core.balls.constants import as_mpf
from infogap.core.balls.precision import recording, refined, working
from infogap.core.balls.real import BALLS
from infogap.core.calculus.quadrature import GUARD_BITS, ball_integral
from infogap.errors import Undecided

_AS_IN_MPMATH = """exp log sqrt power sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh coth sech
    csch asinh acosh atanh erf erfc erfi gamma loggamma beta besseli besselk expint zeta sign"""
_FROM_BALLS = """lowergamma uppergamma GammaP GammaQ GammaKernel BetaI BetaKernel SkewPhi ExpPhi MarcumP
    MarcumQ NoncentralBetaP NoncentralBetaQ PlanckP PlanckQ Kummer ScaledBesselI LogPhi Probit
    NoncentralT NoncentralTDensity LogChiMgf HyperbolicCdf PartialTheta TukeyCdf BetaPowerMean
    LandauP LandauQ LogBesselI LogBesselK"""


def _from_balls(mp: MPContext, name: str, *arguments: Any) -> Any:
    value = refined(lambda: BALLS[name](*(_as_ball(mp, argument) for argument in arguments)), mp.prec)
    if not value.is_nan() and value.rel_accuracy_bits() < mp.prec:
        raise Undecided(f"{name} is still undecided at the cap on precision")
    return +mp.make_mpf(as_mpf(value))


def _as_ball(mp: MPContext, number: Any) -> arb:
    number = mp.mpf(number)
    return arb(number) if mp.isfinite(number) else arb(float(number))


def mp_integral(mp: MPContext, integrand: Program, parameters: Sequence[Any], low: Any, high: Any) -> Any:
    with working(mp.prec + GUARD_BITS), recording(set()):  # mpmath claims no certificate
        low, high, *parameters = (_as_ball(mp, number) for number in (low, high, *parameters))
        return +mp.make_mpf(as_mpf(ball_integral(integrand, parameters, low, high)))


def _log_add_exp(mp: MPContext, first: Any, second: Any) -> Any:
    high, low = max(first, second), min(first, second)
    return high if low == -mp.inf else high + mp.log1p(mp.exp(low - high))


def _choose(mp: MPContext, *cases: Callable[[], Any]) -> Any:
    return next((value() for test, value in zip(cases[::2], cases[1::2], strict=True) if test()), mp.nan)


def multiprecision(mp: MPContext) -> Backend:
    """The table for one context."""
    return {
        **{name: getattr(mp, name) for name in _AS_IN_MPMATH.split()},
        **{name: partial(_from_balls, mp, name) for name in _FROM_BALLS.split()},
        "integral": partial(mp_integral, mp),
        "Ei": mp.ei,
        "polygamma": mp.psi,
        "number": lambda p, q: mp.mpf(p) / q,
        "sealed": lambda constant: mp.mpf(constant.evalf(mp.dps + 5)._mpf_),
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
        "choose": partial(_choose, mp),
        "Abs": abs,
        "Min": min,
        "Max": max,
        "LambertW": lambda z, branch=0: mp.lambertw(z, int(branch)).real,
        "Phi": mp.ncdf,
        "Expit": mp.sigmoid,
        "CauchyCdf": lambda z: mp.atan2(1, -z) / mp.pi,
        "Expm1": mp.expm1,
        "Log1p": mp.log1p,
        "LogAddExp": partial(_log_add_exp, mp),
        "Pow1p": lambda z, p: mp.exp(p * mp.log1p(z)) if abs(z) < 0.5 else mp.power(1 + z, p),
        "Between": lambda f0, s0, f1, s1: f1 - f0 if f1 < s0 else s0 - s1,
    }
