"""The one table of what is known of each function: its domain, range, sign and monotonicity.

Derivatives are sympy's own, or an atom's `derivative`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.atoms import BetaI, Expit, Expm1, GammaP, GammaQ, Log1p, Phi
from infogap.core.language.logic import Either, ordered, rising, unequal

Domain = Callable[..., list[Boolean]]


@dataclass(frozen=True)
class Traits:
    """The range holds strictly wherever the function is analytic, and weakly on the edge of its domain."""

    domain: Domain = lambda *_: []  # where it is real and finite, as conditions on the arguments
    low: Expr | int | None = None
    high: Expr | int | None = None
    root: int | None = None  # if it has the sign of z − root
    trend: int = 0  # 1 if it strictly rises with z throughout its domain, -1 if it strictly falls
    index: int = -1  # which argument z is


def _positive(*arguments: Expr) -> list[Boolean]:
    return [rising(0, argument) for argument in arguments]


def _unit_interval(z: Expr) -> list[Boolean]:
    return [ordered(-1, z), ordered(z, 1)]


def _incomplete_gamma(shape: Expr, z: Expr) -> list[Boolean]:
    return [rising(0, shape), ordered(0, z)]


def _incomplete_beta(p: Expr, q: Expr, z: Expr, rest: Expr) -> list[Boolean]:
    return [*_positive(p, q), ordered(0, z), ordered(0, rest)]


def _upper_gamma(shape: Expr, z: Expr) -> list[Boolean]:
    return _positive(z) if shape.is_nonpositive else _incomplete_gamma(shape, z)


def _lambert(z: Expr, branch: Expr = sp.S.Zero) -> list[Boolean]:
    if branch not in (0, -1):
        return [sp.false]
    return [ordered(-sp.exp(-1), z), rising(z, 0)] if branch else [ordered(-sp.exp(-1), z)]


def _power(base: Expr, exponent: Expr) -> list[Boolean]:
    if exponent.is_integer:
        return [] if exponent.is_nonnegative else [unequal(base, 0)]
    if exponent.is_Rational:
        return [ordered(0, base) if exponent > 0 else rising(0, base)]
    return [ordered(0, base), Either(rising(0, base), rising(0, exponent))]


_TABLE: dict[type, Traits] = {
    sp.Pow: Traits(_power),
    sp.exp: Traits(low=0, trend=1),
    Expm1: Traits(low=-1, root=0, trend=1),
    sp.log: Traits(_positive, root=1, trend=1),
    Log1p: Traits(lambda z: [rising(-1, z)], root=0, trend=1),
    sp.LambertW: Traits(_lambert, index=0),
    **dict.fromkeys((sp.tan, sp.sec), Traits(lambda z: [unequal(sp.cos(z), 0)])),
    **dict.fromkeys((sp.cot, sp.csc), Traits(lambda z: [unequal(sp.sin(z), 0)])),
    sp.asin: Traits(_unit_interval, -sp.pi / 2, sp.pi / 2, root=0, trend=1),
    sp.acos: Traits(_unit_interval, 0, sp.pi, trend=-1),
    sp.atan: Traits(low=-sp.pi / 2, high=sp.pi / 2, root=0, trend=1),
    **dict.fromkeys((sp.sinh, sp.asinh, sp.erfi), Traits(root=0, trend=1)),
    **dict.fromkeys((sp.cosh, sp.sech), Traits(low=0)),
    **dict.fromkeys((sp.coth, sp.csch), Traits(lambda z: [unequal(z, 0)], root=0)),
    **dict.fromkeys((sp.tanh, sp.erf), Traits(low=-1, high=1, root=0, trend=1)),
    sp.acosh: Traits(lambda z: [ordered(1, z)], low=0, root=1, trend=1),
    sp.atanh: Traits(lambda z: [rising(-1, z), rising(z, 1)], root=0, trend=1),
    sp.erfc: Traits(low=0, high=2, trend=-1),
    **dict.fromkeys((Phi, Expit), Traits(low=0, high=1, trend=1)),
    **dict.fromkeys((sp.gamma, sp.beta), Traits(_positive, low=0)),
    sp.loggamma: Traits(_positive),
    sp.polygamma: Traits(lambda order, z: _positive(z)),
    sp.lowergamma: Traits(_incomplete_gamma, low=0, trend=1),
    sp.uppergamma: Traits(_upper_gamma, low=0, trend=-1),
    GammaP: Traits(_incomplete_gamma, 0, 1, trend=1),
    GammaQ: Traits(_incomplete_gamma, 0, 1, trend=-1),
    BetaI: Traits(_incomplete_beta, 0, 1, trend=1, index=2),
    sp.besseli: Traits(lambda order, z: [] if order.is_integer else _positive(z)),
    **dict.fromkeys((sp.besselk, sp.expint), Traits(lambda order, z: _positive(z), low=0, trend=-1)),
    sp.Ei: Traits(lambda z: [unequal(z, 0)]),
}
_NOTHING_KNOWN = Traits()
# Functions in terms of fewer others. Each pair is equal wherever the function is defined.
PLAINER: dict[type, Callable[..., Expr]] = {
    sp.tan: lambda z: sp.sin(z) / sp.cos(z),
    sp.cot: lambda z: sp.cos(z) / sp.sin(z),
    sp.sec: lambda z: 1 / sp.cos(z),
    sp.csc: lambda z: 1 / sp.sin(z),
    sp.sinh: lambda z: (sp.exp(z) - sp.exp(-z)) / 2,
    sp.cosh: lambda z: (sp.exp(z) + sp.exp(-z)) / 2,
    sp.tanh: lambda z: (sp.exp(2 * z) - 1) / (sp.exp(2 * z) + 1),
    sp.coth: lambda z: (sp.exp(2 * z) + 1) / (sp.exp(2 * z) - 1),
    sp.sech: lambda z: 2 / (sp.exp(z) + sp.exp(-z)),
    sp.csch: lambda z: 2 / (sp.exp(z) - sp.exp(-z)),
    sp.asinh: lambda z: sp.log(z + sp.sqrt(z**2 + 1)),
    sp.acosh: lambda z: sp.log(z + sp.sqrt(z**2 - 1)),
    sp.atanh: lambda z: (sp.log(1 + z) - sp.log(1 - z)) / 2,
    sp.erf: lambda z: 1 - 2 * Phi(-sp.sqrt(2) * z),
    sp.erfc: lambda z: 2 * Phi(-sp.sqrt(2) * z),
    sp.beta: lambda p, q: sp.gamma(p) * sp.gamma(q) / sp.gamma(p + q),
}


def traits(operation: Basic) -> Traits:
    return _TABLE.get(operation.func, _NOTHING_KNOWN)


def domain(operation: Basic) -> list[Boolean]:
    """The conditions on the arguments of one operation, under which it is real and finite."""
    return traits(operation).domain(*operation.args)


def singularities(operation: Basic) -> Iterator[tuple[Expr, bool]]:
    """What must not vanish for one operation to be analytic, and whether it must also be positive."""
    for test in domain(operation):
        if isinstance(test, sp.Ne):
            yield test.lhs, False
        elif test.is_Relational:
            yield test.gts - test.lts, True


def analytic_where(operation: Basic, variable: Symbol) -> list[Boolean]:
    """The conditions under which one operation is analytic in a variable, if its arguments are."""
    gaps = (pair for pair in singularities(operation) if variable in pair[0].free_symbols)
    return [rising(0, gap) if is_positive else unequal(gap, 0) for gap, is_positive in gaps]
