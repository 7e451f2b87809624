"""The inverses of the monotone functions, in forms that keep their digits near 0."""

from collections.abc import Callable

import sympy as sp
from sympy import Expr

from infogap.core.language.atoms import Between, CauchyCdf, Expit, Expm1, Log1p, Phi, Pow1p, Probit
from infogap.derive.notation import x


def logarithm(value: Expr) -> Expr:
    base, power = value.as_base_exp()
    if base is sp.E:
        return power
    if power == -1:
        return -logarithm(base)
    if isinstance(-value, Expm1):
        return Log1p(-1 - (-value).definition())
    if value.is_Add and sp.S.One in value.args:
        return Log1p(value - 1)
    return sp.log(value)


def without_cancellation(value: Expr) -> Expr:
    """exp(z) − 1 and (1 + z)^p − 1 through Expm1, which is printed as they were."""
    number, rest = value.as_coeff_Add()
    base, power = (-number * rest).as_base_exp()
    if abs(number) != 1 or not rest.free_symbols:
        return value
    if base is sp.E:
        return -number * Expm1(power)
    is_near = base.is_Add and sp.S.One in base.args and not power.is_Integer and base.free_symbols
    return -number * Expm1(power * Log1p(base - 1)) if is_near else value


def as_power(value: Expr) -> Expr:
    """exp(−log(p/q)/d) as (q/p)^(1/d)."""
    if value.could_extract_minus_sign() and isinstance(-value, sp.exp):
        return -as_power(-value)
    logs = [part for part in sp.Mul.make_args(value.as_base_exp()[1]) if isinstance(part, sp.log)]
    if not isinstance(value, sp.exp) or len(logs) != 1:
        return value
    base, power = logs[0].args[0], value.args[0] / logs[0]
    return (1 / base) ** -power if power.as_coeff_Mul()[0] < 0 else base**power


# Each is right for every value that the function takes.
INVERSES: dict[type, Callable[[Expr], Expr]] = {
    sp.exp: logarithm,
    sp.log: sp.exp,
    sp.sinh: sp.asinh,
    sp.asinh: sp.sinh,
    sp.acosh: sp.cosh,
    sp.tanh: sp.atanh,
    sp.atanh: sp.tanh,
    sp.atan: sp.tan,
    sp.asin: sp.sin,
    sp.acos: sp.cos,
    Phi: Probit,
    sp.erf: lambda value: Probit((1 + value) / 2) / sp.sqrt(2),
    sp.erfc: lambda value: -Probit(value / 2) / sp.sqrt(2),
}
# These are monotone only on part of the line. Each has the interval that its inverse maps to.
BRANCHES: dict[type, tuple[Callable[[Expr], Expr], Expr, Expr]] = {
    sp.sin: (sp.asin, -sp.pi / 2, sp.pi / 2),
    sp.cos: (sp.acos, sp.S.Zero, sp.pi),
    sp.tan: (sp.atan, -sp.pi / 2, sp.pi / 2),
    sp.cosh: (sp.acosh, sp.S.Zero, sp.oo),
}

_OF_ATOMS: dict[type, Callable[[Expr], Expr]] = {
    Expm1: Log1p,
    Log1p: Expm1,
    Expit: lambda value: sp.log(value / (1 - value)),
    CauchyCdf: lambda value: -sp.cot(sp.pi * value),
}


def peeled(formula: Expr, value: Expr, side_of: Callable[[Expr], int | None]) -> tuple[Expr, Expr]:
    """The equation formula = value, with each function that is wrapped around every x undone.

    The left side ends as x if that solves it. `side_of` gives the sign of the base of a whole power.
    """
    while formula != x and (step := _one_layer(formula, value, side_of)):
        formula, value = step
    return formula, value


def _one_layer(formula: Expr, value: Expr, side_of: Callable[[Expr], int | None]) -> tuple[Expr, Expr] | None:
    if isinstance(formula, Between):
        cdf_left, sf_left, cdf_right, sf_right = formula.args
        if cdf_left.has(x) and cdf_right.has(x):
            return None
        return (cdf_right, cdf_left + value) if cdf_right.has(x) else (sf_left, sf_right + value)
    varying = [part for part in formula.args if part.has(x)]
    if formula.is_Add or formula.is_Mul:
        constant, rest = formula.as_independent(x, as_Add=formula.is_Add)
        if rest == formula:
            return None
        return rest, without_cancellation(value - constant) if formula.is_Add else value / constant
    if len(varying) != 1:
        return None
    (inner,) = varying
    if formula.is_Pow and inner == formula.exp:
        return inner, logarithm(value) / sp.log(formula.base)
    if formula.is_Pow:
        side = side_of(inner) if formula.exp.is_Integer and formula.exp != -1 else 1
        return (inner, side * (side**formula.exp * value) ** (1 / formula.exp)) if side else None
    if isinstance(formula, Pow1p) and inner == formula.args[0]:
        return inner, Expm1(logarithm(value) / formula.args[1])
    inverse = INVERSES.get(formula.func) or _OF_ATOMS.get(formula.func)
    return (inner, inverse(value)) if inverse else None
