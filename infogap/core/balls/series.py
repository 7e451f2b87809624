"""Taylor series with ball coefficients. Around a ball, they enclose the derivatives at all its points."""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import takewhile
from typing import Any

import sympy as sp
from flint import arb, arb_series

from infogap.core.balls import bessel
from infogap.core.balls.compiler import SYMPY_FUNCTIONS, Backend, Program, Unsupported, compile_formulas
from infogap.core.balls.normal_mixtures import tilted_mean
from infogap.core.balls.real import BALLS
from infogap.core.language import atoms, tails


def coefficient(series: Any, order: int) -> arb:
    """Of a series, or of a ball taken as a constant one."""
    if isinstance(series, arb_series):
        return series[order]
    return series if order == 0 else arb(0)


def taylor_coefficients(function: Callable[[arb_series], Any], centre: arb, terms: int) -> list[arb]:
    """Of a function compiled for `SERIES`; nan from the first one that does not exist all over the centre."""
    try:
        series = function(arb_series([centre, 1], prec=terms))
    except (Unsupported, ValueError, ZeroDivisionError):  # flint refuses to divide by a ball around 0
        return [arb.nan()] * terms
    known = min(series.prec, terms) if isinstance(series, arb_series) else terms
    # flint's arithmetic leaves zeros above a nan, which would make a kink look smooth.
    found = list(takewhile(arb.is_finite, (coefficient(series, order) for order in range(known))))
    return found + [arb.nan()] * (terms - len(found))


def polynomial_range(terms: list[arb], radius: arb) -> arb:
    """Σ terms[k]·h^k for all |h| ≤ radius."""
    total, power = terms[0], arb(1)
    for order, term in enumerate(terms[1:], 1):
        power *= radius
        total += term * power.union(-power if order % 2 else arb(0))
    return total


def _integer_power(base: arb_series, exponent: int) -> arb_series:
    if exponent == 1:
        return base
    half = _integer_power(base, exponent // 2)
    power = half * half * base if exponent % 2 else half * half
    power[0] = _tight_power(base[0], exponent)
    return power


def _tight_power(base: arb, exponent: int) -> arb:
    """A product of wide balls spills over zero; the ends do not."""
    power = BALLS["integer_power"]
    if base.contains(0):
        return power(base, exponent)
    return power(base.lower(), exponent).union(power(base.upper(), exponent))


def _log_add_exp(first: Any, second: Any) -> arb_series:
    if coefficient(first, 0).mid() < coefficient(second, 0).mid():
        first, second = second, first
    return first + (1 + (second - first).exp()).log()


def _absolute(series: arb_series) -> arb_series:
    if series[0] > 0:
        return series
    if series[0] < 0:
        return -series
    return arb_series([arb.nan()] * series.prec, prec=series.prec)


@cache
def _partial_derivative(name: str, count: int, index: int) -> Program:
    function = getattr(atoms, name, None) or getattr(tails, name, None) or getattr(sp, name)
    arguments = sp.symbols(f"z:{count}", real=True)
    derivative = function(*arguments).diff(arguments[index])
    return compile_formulas((atoms.unfold(derivative, only_elementary=True),), arguments)


def _by_chain_rule(name: str) -> Callable[..., arb_series]:
    """f(g) = f(g(0)) + ∫ f'(g)·g'. Each use of f inside f' needs one term fewer, so the recursion ends."""

    def function(*arguments: Any) -> arb_series:
        terms = min(argument.prec for argument in arguments if isinstance(argument, arb_series))
        result = arb_series([BALLS[name](*(coefficient(argument, 0) for argument in arguments))], prec=terms)
        if terms == 1:
            return result
        shorter = [
            arb_series(a.coeffs(), prec=terms - 1) if isinstance(a, arb_series) else a for a in arguments
        ]
        for index, argument in enumerate(arguments):
            if isinstance(argument, arb_series):
                (rate,) = _partial_derivative(name, len(arguments), index).bind(SERIES)(*shorter)
                result += (rate * argument.derivative()).integral()
        return result

    return function


def _log_phi(series: arb_series) -> arb_series:
    """log Φ and its first two derivatives are monotone, so a wide ball needs only its ends."""
    generic, z = _by_chain_rule("LogPhi"), series[0]
    if not z.rad() * (1 + abs(z)) > 1 / 64:
        return generic(series)
    low, high = (generic(arb_series([end, 1], prec=3)) for end in (z.lower(), z.upper()))
    step = arb_series([0, *series.coeffs()[1:3]], prec=min(series.prec, 3))
    first, second, third = (low[order].union(high[order]) for order in range(3))
    return arb_series((first + step * (second + step * third)).coeffs(), prec=step.prec)


def _log_chi_mgf(df: arb, w: arb_series) -> arb_series:
    """Its slope m has m' = df + w·m − m². That is the variance of a tilted law, so it is positive."""
    if isinstance(df, arb_series):
        return _unsupported()
    start, rate = tilted_mean(df, w[0]), w.derivative()
    mean = arb_series([start], prec=1)
    for _ in range(w.prec - 2):
        variance = df + (w - mean) * mean
        if df >= 1 and variance[0].is_finite():  # the tilted law is then more concave than a unit normal
            variance[0] = variance[0].intersection(arb(0.5, 0.5))
        mean = start + (variance * rate).integral()
    return BALLS["LogChiMgf"](df, w[0]) + (mean * rate).integral()


def _scaled_bessel_bounds(order: arb, z: arb) -> tuple[arb, arb]:
    """exp(−z)·I(order, z) and its log derivative, from the fact that I(order + 1)/I(order) rises."""
    scaled = BALLS["ScaledBesselI"]
    if not (z > 0 and order >= -0.5 and z.rad() > 2**-20):
        return scaled(order, z), arb.nan()
    low, high = (scaled(order + 1, end) / scaled(order, end) for end in (z.lower(), z.upper()))
    log_slope = low.union(high) + order / z - 1
    return scaled(order, z.mid()) * (log_slope * arb(0, z.rad())).exp(), log_slope


def _scaled_bessel_i(order: arb, z: arb_series) -> arb_series:
    """From the differential equations that tie two adjacent orders, so two values give every term."""
    if isinstance(order, arb_series):
        return _unsupported()
    (value, log_slope), (above, _) = (_scaled_bessel_bounds(order + step, z[0]) for step in (0, 1))
    if z[0].rad() > 0.25:  # the equations cancel on a wide ball
        return arb_series([value, value * log_slope * z[1]], prec=min(z.prec, 2))
    starts = value, above
    this, next_ = (arb_series([start], prec=1) for start in starts)
    inverse, rate = 1 / z, z.derivative()
    for _ in range(z.prec - 1):
        slopes = (order * inverse - 1) * this + next_, this - ((order + 1) * inverse + 1) * next_
        this, next_ = (start + (slope * rate).integral() for start, slope in zip(starts, slopes, strict=True))
    return this


def _bessel(name: str, side: int, order: arb, z: arb_series) -> arb_series:
    """A derivative of I, or with `side` −1 of K, is a binomial mean over nearby orders (DLMF 10.29.5)."""
    if isinstance(order, arb_series):
        return _unsupported()
    around = {step: BALLS[name](abs(order + step), z[0]) for step in range(1 - z.prec, z.prec)}
    result, shift = arb_series([], prec=z.prec), arb_series([0, *z.coeffs()[1:]], prec=z.prec)
    for n in reversed(range(z.prec)):
        total = sum(math.comb(n, k) * around[2 * k - n] for k in range(n + 1))
        result = result * shift + total / (math.factorial(n) * (2 * side) ** n)
    return result


def _bessel_i(order: arb, z: arb_series) -> arb_series:
    if isinstance(order, arb) and order.is_integer() and not z[0] > 1:  # the equations divide by z
        return _bessel("besseli", 1, order, z)
    return _scaled_bessel_i(order, z) * z.exp()


def _log_bessel(side: int, order: arb, z: arb_series) -> arb_series:
    if not isinstance(order, arb):
        return _unsupported()
    z = -z if side > 0 and order.is_integer() and z[0] < 0 else z
    if z[0] > 0 and (side < 0 or order > -1):
        return bessel.log_series(side, order, z)
    return _absolute(_bessel_i(order, z)).log() if side > 0 else _unsupported()


def _unsupported(*_: Any) -> arb_series:
    raise Unsupported("no Taylor series")


_DIRECT: dict[str, Callable[..., Any]] = {
    **{name: getattr(arb_series, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "atan")},
    "gamma": arb_series.gamma,
    "loggamma": arb_series.lgamma,
    "total": lambda *terms: sum(terms),
    "power": lambda base, exponent: (exponent * base.log()).exp(),
    "integer_power": _integer_power,
    "Abs": _absolute,
    "LogAddExp": _log_add_exp,
    "LogPhi": _log_phi,
    "LogChiMgf": _log_chi_mgf,
    "ScaledBesselI": _scaled_bessel_i,
    "LogBesselI": partial(_log_bessel, 1),
    "LogBesselK": partial(_log_bessel, -1),
    "besseli": _bessel_i,
    "besselk": partial(_bessel, "besselk", -1),
    **dict.fromkeys(("sign", "Min", "Max"), _unsupported),
}


def _entry(name: str) -> Callable[..., Any]:
    smooth = name in SYMPY_FUNCTIONS or hasattr(atoms, name) or hasattr(tails, name)
    on_series = _DIRECT.get(name) or (_by_chain_rule(name) if smooth else _unsupported)
    on_balls = BALLS[name]

    def function(*arguments: Any) -> Any:
        return (on_series if arb_series in map(type, arguments) else on_balls)(*arguments)

    return function


SERIES: Backend = {name: _entry(name) for name in BALLS}
