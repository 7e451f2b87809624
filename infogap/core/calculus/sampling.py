"""Formulas at sample points, in mpmath: for choosing among identities and for checking, never for proof."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import sympy as sp
from mpmath import MPContext
from mpmath.libmp import NoConvergence
from sympy import Basic, Expr

from infogap.core.language.atoms import Atom

mp = MPContext()
mp.dps = 90

Values = Mapping[Expr, Any]

_HUGE = 10**15  # past this an exponential is taken as 0 or ∞; mpmath would run out of memory


class LargeGamma(Atom):
    """Γ(z), kept from sympy, which would multiply out a factorial."""

    is_positive = True

    def definition(self) -> Expr:
        return sp.gamma(*self.args, evaluate=False)


def gamma(shape: Expr) -> Expr:
    return LargeGamma(shape) if shape.is_Rational and shape > 100 else sp.gamma(shape)


def _exp(z: Any) -> Any:
    return mp.exp(z) if abs(z) < _HUGE else mp.exp(z * mp.inf)


def _gamma_tail(shape: Any, z: Any, upper: bool) -> Any:
    if z > _HUGE or (z > shape) != upper:  # mpmath is reliable for the smaller tail
        return mp.mpf(not upper) if z > _HUGE else 1 - _gamma_tail(shape, z, not upper)
    return mp.gammainc(shape, *((z, mp.inf) if upper else (0, z)), regularized=True)


def _beta_tail(p: Any, q: Any, z: Any, rest: Any) -> Any:
    if z * q > rest * p:
        return 1 - mp.betainc(q, p, 0, rest, regularized=True)
    return mp.betainc(p, q, 0, z, regularized=True)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda *terms: mp.fsum(terms),
    "Mul": lambda *factors: mp.fprod(factors),
    "Pow": lambda base, power: _exp(power * mp.log(base)) if base > 0 and abs(power) > 999 else base**power,
    "exp": _exp,
    "Expm1": lambda z: mp.expm1(z) if abs(z) < 1 else _exp(z) - 1,
    "cosh": lambda z: (_exp(z) + _exp(-z)) / 2,
    "Log1p": mp.log1p,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "Phi": lambda z: mp.ncdf(z) if abs(z) < _HUGE else mp.mpf(z > 0),
    "GammaP": lambda shape, z: _gamma_tail(shape, z, False),
    "GammaQ": lambda shape, z: _gamma_tail(shape, z, True),
    "BetaI": _beta_tail,
    "LargeGamma": mp.gamma,
    "Between": lambda f0, s0, f1, s1: f1 - f0 if f1 < s0 else s0 - s1,
    "lowergamma": lambda shape, z: mp.gammainc(shape, 0, z),
    "uppergamma": mp.gammainc,
    "LambertW": lambda z, branch=0: mp.lambertw(z, int(branch)),
    "Ei": mp.ei,
}


def value_of(formula: Expr, values: Values) -> Any:
    """A real number or an infinity; nan where the formula is undefined, complex or out of reach."""

    @cache
    def value(node: Basic) -> Any:
        if node in values:
            return values[node]
        if node.is_Atom:
            return mp.mpf(node._to_mpmath(mp.prec)) if not node.is_Rational else mp.mpf(node.p) / node.q
        if isinstance(node, sp.Piecewise):
            return next(value(case.expr) for case in node.args if holds(case.cond))
        name = node.func.__name__
        if name not in _FUNCTIONS and isinstance(node, Atom):
            return value(node.definition())
        result = (_FUNCTIONS.get(name) or getattr(mp, name))(*map(value, node.args))
        return mp.nan if mp.im(result) else mp.re(result)

    def holds(test: Basic) -> bool:
        relations = test.atoms(sp.core.relational.Relational)
        return bool(test.xreplace({r: r.func(int(mp.sign(value(r.lhs - r.rhs))), 0) for r in relations}))

    try:
        return value(sp.S(formula))
    except (
        ArithmeticError,
        AttributeError,
        NoConvergence,
        RecursionError,
        StopIteration,
        TypeError,
        ValueError,
    ):
        return mp.nan


def spread(low: Any, high: Any, count: int) -> list[Any]:
    """Rising points inside an interval, closer together near a finite end, and none of them round."""
    steps = [mp.exp((2 * mp.mpf(i) + 1.1371 - count) / count * mp.log(3 * count)) for i in range(count)]
    if mp.isinf(low) and mp.isinf(high):
        return [step - 1 / step for step in steps]
    if mp.isinf(low) or mp.isinf(high):
        return sorted(high - step if mp.isinf(low) else low + step for step in steps)
    return [(low + high * step) / (1 + step) for step in steps]
