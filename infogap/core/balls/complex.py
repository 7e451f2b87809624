"""Complex balls, for bounding an analytic function. A result is finite only if it is analytic on the box.

Poles make a result infinite by themselves; branch cuts are checked here, which Arb does only on request.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import acb, arb

from infogap.core.balls.compiler import Backend
from infogap.core.balls.enclosing import tight_exp
from infogap.core.balls.real import BALLS

_NOT_ANALYTIC = acb(arb.nan(), arb.nan())


def _cut_along_reals(function: Callable[..., acb], safe: Callable[[arb], bool]) -> Callable[..., acb]:
    """A function whose last argument may cross the real axis only where it is `safe`."""

    def checked(*arguments: Any) -> acb:
        *orders, z = map(acb, arguments)
        return function(z, *orders) if safe(z.real) or not z.imag.contains(0) else _NOT_ANALYTIC

    return checked


def _cut_along_imaginaries(function: Callable[[acb], acb]) -> Callable[[acb], acb]:
    return lambda z: function(z) if abs(z.imag) < 1 or not z.real.contains(0) else _NOT_ANALYTIC


def _integer_power(base: acb, exponent: int) -> acb:
    if exponent == 1:
        return base
    if exponent > 4 and not base.contains(0):  # each product of boxes would widen the result
        return (exponent * (base.log() if base.real.mid() > 0 else (-base).log() + acb(0, arb.pi()))).exp()
    half = _integer_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _bessel_i(order: Any, z: Any) -> acb:
    entire = isinstance(order, arb) and order.is_integer()
    if isinstance(order, arb) and order >= 0 and (entire or z.real > 0):
        own = z.bessel_i(order) if z.abs_upper() + order < 100 else _NOT_ANALYTIC  # past that it is slow
        return _bounded(BALLS["besseli"](order, z.abs_upper()), own)
    return _cut_along_reals(acb.bessel_i, lambda real: entire or real > 0)(order, z)


def _bessel_k(order: Any, z: Any) -> acb:
    """Arb's own is slow on a box, and far too wide; |K(z)| is at most K(Re z)."""
    if not (isinstance(order, arb) and z.real > 0):
        return _NOT_ANALYTIC
    return _bounded(BALLS["besselk"](order, z.real.lower()))


def _kummer(p: Any, q: Any, z: Any) -> acb:
    """Its series has positive coefficients."""
    if not (isinstance(p, arb) and isinstance(q, arb) and p > 0 and q > 0 and z.is_finite()):
        return _NOT_ANALYTIC
    return _bounded(BALLS["Kummer"](p, q, z.abs_upper()))


def _asinh(z: acb) -> acb:
    """By the mean value theorem, since Arb's own is nan on all but a small box."""
    centre, least = z.mid(), ((z - 1j).abs_lower() * (z + 1j).abs_lower()).sqrt()
    return centre.asinh() + _bounded((z - centre).abs_upper() / least)


def _bounded(modulus: arb, other: acb = _NOT_ANALYTIC) -> acb:
    """The box that a bound on the modulus gives, or another enclosure if that is tighter."""
    size = arb(0, modulus.abs_upper())
    return other if other.is_finite() and other.abs_upper() < modulus else acb(size, size)


def _by_real_parts(comparison: Callable[[arb, arb], bool | None]) -> Callable[..., Any]:
    return lambda left, right: comparison(left.real, right.real)


def _choose(*cases: Callable[[], Any]) -> Any:
    for test, value in zip(cases[::2], cases[1::2], strict=True):
        if (holds := test()) is not False:
            return value() if holds else _NOT_ANALYTIC
    return _NOT_ANALYTIC


_principal_lambert = _cut_along_reals(acb.lambertw, lambda real: real > -0.36)

_MEROMORPHIC = "sin cos tan cot sec csc sinh cosh tanh coth sech csch erf erfc erfi gamma"
_CUT_BELOW_ZERO = {
    "log": acb.log,
    "sqrt": acb.sqrt,
    "loggamma": acb.lgamma,
    "Ei": acb.ei,
    "expint": acb.expint,
    "lowergamma": acb.gamma_lower,
    "uppergamma": acb.gamma_upper,
    "GammaP": lambda z, shape: z.gamma_lower(shape, regularized=1),
    "GammaQ": lambda z, shape: z.gamma_upper(shape, regularized=1),
}

ANALYTIC: dict[str, Callable[..., acb]] = {
    **{name: getattr(acb, name) for name in _MEROMORPHIC.split()},
    **{name: _cut_along_reals(f, lambda real: real > 0) for name, f in _CUT_BELOW_ZERO.items()},
    **{
        name: _cut_along_reals(getattr(acb, name), lambda real: abs(real) < 1)
        for name in ("asin", "acos", "atanh")
    },
    "atan": _cut_along_imaginaries(acb.atan),
    "asinh": _cut_along_imaginaries(_asinh),
    "acosh": _cut_along_reals(acb.acosh, lambda real: real > 1),
    "Log1p": _cut_along_reals(acb.log1p, lambda real: real > -1),
    "exp": lambda z: tight_exp(z.real) * acb(0, z.imag).exp(),
    "LambertW": lambda z, branch=0: _principal_lambert(z) if branch == 0 else _NOT_ANALYTIC,
    "Expm1": acb.expm1,
    "Phi": lambda z: (-z / arb(2).sqrt()).erfc() / 2,
    "Abs": lambda z: z.real_abs(analytic=True),
    "sign": lambda z: z.real_sgn(analytic=True),
    "Min": lambda *values: reduce(lambda y, z: y.real_min(z, analytic=True), map(acb, values)),
    "Max": lambda *values: reduce(lambda y, z: y.real_max(z, analytic=True), map(acb, values)),
    **{name: _by_real_parts(BALLS[name]) for name in ("less", "less_equal", "equal", "unequal")},
    "besseli": _bessel_i,
    "besselk": _bessel_k,
    "Kummer": _kummer,
    "PartialTheta": BALLS["PartialTheta"],
    "beta": lambda p, q: p.gamma() * q.gamma() * (p + q).rgamma(),
    "power": lambda base, exponent: (exponent * acb(base).log(analytic=True)).exp(),  # tighter than acb.pow
    "integer_power": _integer_power,
}


def _entry(name: str) -> Callable[..., Any]:
    on_reals, on_boxes = BALLS[name], ANALYTIC.get(name, lambda *_: _NOT_ANALYTIC)
    return lambda *arguments: (on_boxes if acb in map(type, arguments) else on_reals)(*arguments)


COMPLEX_BALLS: Backend = {name: _entry(name) for name in BALLS} | {"choose": _choose}
