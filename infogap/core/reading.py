"""Exact numbers: reading them from whatever a user passes, and comparing them."""

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy import Expr

from infogap.core.balls.constants import certain_sign, enclosures
from infogap.core.language.atoms import unfold
from infogap.core.language.expressions import expression
from infogap.core.language.syntax import parse
from infogap.errors import InputError, Undecided

Number = str | int | float | Fraction | Decimal | Expr


def exact(given: Any, what: str, *, infinite: bool = False) -> Expr:
    """`given` as an exact real constant. A float means the decimal that it prints as: 0.1 is 1/10."""
    try:
        value = _convert(given)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    if value.free_symbols:
        raise InputError(f"{what} must be a number, and {min(map(str, value.free_symbols))} is a free symbol")
    if value in (sp.oo, -sp.oo):
        if not infinite:
            raise InputError(f"{what} must be finite")
    elif not value.is_Rational and not any(ball.is_finite() for ball in enclosures(unfold(value))):
        raise InputError(f"{what} is not a real number")
    return value


def exact_floats(formula: Expr) -> Expr:
    """Read every float in a sympy expression as the decimal that it prints as."""
    decimals = {
        number: sp.Rational(repr(float(number)) if number._prec <= 53 else str(number))
        for number in formula.atoms(sp.Float)
    }
    return formula.xreplace(decimals)


def _convert(given: Any) -> Expr:
    if isinstance(given, sp.Expr):
        return exact_floats(given)
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        return sp.Rational(int(given.numerator), int(given.denominator))
    if isinstance(given, str):
        return expression(parse(given), {})
    if isinstance(given, numbers.Real | Decimal) and not isinstance(given, bool):
        if math.isnan(given):
            raise InputError("nan is not a number")
        if given in (math.inf, -math.inf):
            return sp.oo if given == math.inf else -sp.oo
        return _convert(Fraction(str(given)) if isinstance(given, float) else str(given))
    raise InputError(f"expected a number, and found a {type(given).__name__}")


def compare(left: Expr, right: Expr) -> int:
    """-1, 0 or 1 as the constant `left` is below, equal to or above `right`."""
    if left.is_Rational and right.is_Rational:
        gap = left.p * right.q - right.p * left.q
        return (gap > 0) - (gap < 0)
    if left == right:
        return 0
    if left is sp.oo or right is -sp.oo:
        return 1
    if left is -sp.oo or right is sp.oo:
        return -1
    difference = unfold(left - right)
    if sign := certain_sign(difference):
        return sign
    if sp.simplify(difference) == 0:
        return 0
    raise Undecided(f"cannot decide whether {shown(left)} equals {shown(right)}")


def shown(value: Expr) -> str:
    """A short form of an exact value, for messages and labels."""
    if long := [number for number in value.atoms(sp.Rational) if max(abs(number.p), number.q) >> 200]:
        # evalf alone leaves the numbers inside a function of a symbol, and str refuses very long ones.
        return str(value.evalf(15).xreplace({number: number.evalf(15) for number in long}))
    if value.is_Rational and value.q > 1 and 10**60 % value.q == 0:
        digits = str(abs(value.p) * 10**60 // value.q).rjust(61, "0")
        return f"{'-' * (value.p < 0)}{digits[:-60]}.{digits[-60:].rstrip('0')}"
    return {sp.oo: "inf", -sp.oo: "-inf"}.get(value) or str(value).replace("**", "^")
