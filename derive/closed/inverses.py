"""The inverses of the monotone functions, in forms that keep their digits near 0."""

from collections.abc import Callable

import sympy as sp
from sympy import Expr

from infogap.core.language.atoms import Expm1, Log1p, Phi, Probit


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
