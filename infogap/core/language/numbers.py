"""The numbers of Python, numpy, mpmath, flint and sympy as exact values, with nothing rounded on the way."""

import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpz
from mpmath import libmp
from sympy import Expr

from infogap.core.language.expressions import MAX_BITS
from infogap.core.language.syntax import parse_number
from infogap.errors import InputError

_FLOAT_BITS, _FLOAT_DIGITS = 53, 17
_MPMATH_CONSTANTS = {"pi": sp.pi, "e = exp(1)": sp.E}


def exact_number(given: Any) -> Expr:
    """A float means the decimal that it prints as, so 0.1 is 1/10. An mpf or an arb is binary."""
    if isinstance(given, arb):
        if not given.is_exact():
            raise InputError("expected a number, and found a ball with a radius")
        return _scaled(*map(int, given.man_exp())) if given.is_finite() else exact_number(float(given))
    if isinstance(given, sp.Float):
        return _decimal_or_binary(given)
    if hasattr(given, "_mpf_") and callable(given):  # it is computed when used, at the global precision
        if given.name not in _MPMATH_CONSTANTS:
            raise InputError("this constant of mpmath has no fixed precision; pass it as an mpf")
        return _MPMATH_CONSTANTS[given.name]
    if hasattr(given, "_mpf_"):
        return _binary(given._mpf_)
    if isinstance(given, numbers.Rational | fmpq | fmpz) and not isinstance(given, bool):
        return sp.Rational(int(given.numerator), int(given.denominator))
    if isinstance(given, numbers.Real | Decimal) and not isinstance(given, bool):
        return _decimal(str(given))
    raise InputError(f"expected a number, and found a {type(given).__name__}")


def exact_floats(formula: Expr) -> Expr:
    """With every Float of a sympy expression read as `exact_number` reads it."""
    return formula.xreplace({number: exact_number(number) for number in formula.atoms(sp.Float)})


def _decimal(text: str) -> Expr:
    sign, size = -1 if text[0] == "-" else 1, text.lstrip("+-").lower()
    if "nan" in size:
        raise InputError("nan is not a number")
    return sign * (sp.oo if size.startswith("inf") else sp.Rational(parse_number(size)))


def _decimal_or_binary(number: sp.Float) -> Expr:
    """The decimal from which it was made, if one within its own precision gives every bit of it."""
    value, bits = _binary(number._mpf_), number._prec
    lengths = range(1, _FLOAT_DIGITS + 1) if bits <= _FLOAT_BITS else [libmp.prec_to_dps(bits)]
    for length in lengths:
        decimal = _decimal(libmp.to_str(number._mpf_, length))
        if libmp.from_rational(decimal.p, decimal.q, bits, "n") == number._mpf_:
            return decimal
    return value


def _binary(parts: tuple[int, int, int, int]) -> Expr:
    sign, mantissa, exponent, _ = parts
    if not mantissa:  # 0, an infinity or nan
        return _decimal(libmp.to_str(parts, 1))
    return _scaled(-int(mantissa) if sign else int(mantissa), int(exponent))


def _scaled(mantissa: int, exponent: int) -> Expr:
    if max(mantissa.bit_length() + exponent, -exponent) > MAX_BITS:
        raise InputError(
            f"the number is too large or too small: exact numbers are limited to {MAX_BITS:,} bits"
        )
    return sp.Rational(mantissa * Fraction(2) ** exponent)
