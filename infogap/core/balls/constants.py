"""What every layer needs of Arb: sole use of its precision, and the certain sign of a constant.

sympy's `evalf` is no enclosure: it rounds a function's argument first, so log(1 + exp(-200)) comes out as 0.
"""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr

_SERIES_TERMS = 10  # flint cuts every series at its global cap
_SIGN_BITS = (64, 512, 4_096, 16_384)

_lock = threading.RLock()  # Arb has one precision for the whole process

_SAME_NAME = """exp log sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech csch asinh acosh atanh
    erf erfc erfi gamma zeta atan2"""
_FROM_SYMPY: dict[type, Callable[..., arb]] = {
    **{getattr(sp, name): getattr(arb, name) for name in _SAME_NAME.split()},
    type(sp.pi): arb.pi,
    type(sp.E): arb.const_e,
    type(sp.EulerGamma): arb.const_euler,
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(factors),
    sp.Pow: pow,
    sp.Abs: abs,
    sp.sign: arb.sgn,
    sp.Min: lambda *values: reduce(arb.min, values),
    sp.Max: lambda *values: reduce(arb.max, values),
    sp.loggamma: arb.lgamma,
    sp.Ei: arb.ei,
    sp.beta: lambda p, q: p.gamma() * q.gamma() / (p + q).gamma(),
    sp.betainc_regularized: lambda p, q, low, high: high.beta_lower(p, q, 1) - low.beta_lower(p, q, 1),
    sp.lowergamma: lambda shape, z: z.gamma_lower(shape),
    sp.uppergamma: lambda shape, z: z.gamma_upper(shape),
    sp.expint: lambda order, z: z.expint(order),
    sp.besseli: lambda order, z: z.bessel_i(order),
    sp.besselk: lambda order, z: z.bessel_k(order),
    sp.LambertW: lambda z, branch=0: z.lambertw(int(float(branch))) if branch in (0, -1) else arb.nan(),
}


@contextmanager
def working(bits: int) -> Iterator[None]:
    """Compute at `bits`, alone, and put the caller's precision back afterwards."""
    with _lock:
        before = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = bits, max(ctx.cap, _SERIES_TERMS)
        try:
            yield
        finally:
            ctx.prec, ctx.cap = before


def callers_bits() -> int:
    """The precision that the caller has set, and not what another thread holds for the moment."""
    with _lock:
        return int(ctx.prec)


def enclosures(constant: Expr) -> Iterator[arb]:
    """Ever tighter balls around a constant in stock sympy functions; nan where it is not shown to be real."""
    for bits in _SIGN_BITS:
        with working(bits):
            enclosure = _ball(constant)
        yield enclosure


def certain_sign(constant: Expr) -> int | None:
    """1 or -1; None if no ball excludes 0."""
    return next((1 if ball > 0 else -1 for ball in enclosures(constant) if ball > 0 or ball < 0), None)


def _ball(node: Expr) -> arb:
    if node.is_Rational or node.is_Float:
        return arb(fmpq(sp.Rational(node).p, sp.Rational(node).q))
    return _FROM_SYMPY[node.func](*map(_ball, node.args)) if node.func in _FROM_SYMPY else arb.nan()
