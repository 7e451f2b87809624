"""Definite integrals in balls, and the tables of functions that have them.

An integrand may be singular at 0 and may reach to ±∞. A singular end anywhere else should be moved to 0, or
the result is only an estimate.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from flint import arb, arb_series, ctx
from sympy import Expr, Symbol

from infogap.core.balls.compiler import Backend, Program, Unsupported
from infogap.core.balls.enclosing import fingerprint
from infogap.core.balls.precision import bits_for, working
from infogap.core.balls.real import BALLS
from infogap.core.balls.series import SERIES
from infogap.core.calculus.integrand import Integrand
from infogap.core.calculus.panels import Panels
from infogap.errors import Undecided

MAX_DIGITS = 200
_MAX_BITS = bits_for(MAX_DIGITS) * 5 // 4  # room for the precision to rise once
GUARD_BITS = 16
_KEPT = 64  # integrands whose panels are remembered

_exact: ContextVar[Mapping[Symbol, Expr] | None] = ContextVar("exact", default=None)
_panels: dict[tuple[Any, ...], Panels] = {}


@contextmanager
def exact_parameters(values: Mapping[Symbol, Expr]) -> Iterator[None]:
    """Name the exact values behind the parameters: a tail can be bounded only from exact exponents."""
    token = _exact.set(values)
    try:
        yield
    finally:
        _exact.reset(token)


def ball_integral(integrand: Program, parameters: Sequence[arb], low: arb, high: arb) -> arb:
    """An enclosure, as tight in relative terms as the precision allows; or an estimate, with a `doubt`."""
    if any(value.is_nan() for value in (*parameters, low, high)):
        return arb.nan()
    panels = panels_of(integrand, parameters)
    with working(panels.bits + GUARD_BITS):
        value = panels.between(low, high)
    return +value


def panels_of(integrand: Program, parameters: Sequence[arb]) -> Panels:
    if ctx.prec > _MAX_BITS:
        raise Undecided(f"this needs quadrature, which is limited to about {MAX_DIGITS} digits")
    bits = -(-ctx.prec // 32) * 32  # so that nearby precisions share their panels
    known = tuple((_exact.get() or {}).get(symbol) for symbol in integrand.parameters)
    key = (integrand, bits, known, *map(fingerprint, parameters))
    with working(bits + GUARD_BITS):
        panels = _panels.pop(key, None) or Panels(Integrand(integrand, parameters, known), bits)
        _panels[key] = panels
        if len(_panels) > _KEPT:
            del _panels[next(iter(_panels))]
    return panels


def _constant_integral(integrand: Program, parameters: Sequence[Any], low: Any, high: Any) -> arb:
    if arb_series in map(type, (*parameters, low, high)):
        raise Unsupported("an integral has no Taylor series")
    return ball_integral(integrand, parameters, low, high)


INTEGRATING: Backend = {**BALLS, "integral": ball_integral}
INTEGRATING_SERIES: Backend = {**SERIES, "integral": _constant_integral}
