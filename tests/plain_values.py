"""The value of a formula by mpmath or in balls, with none of infogap's code. Python reads the text.

Rational arithmetic stays exact, so that a point may lie on the very end of a range.
"""

import ast
import operator
from fractions import Fraction
from functools import lru_cache

import mpmath
from flint import arb, fmpq

# In mpmath's spelling, and in arb's where that differs.
_SHARED = """exp expm1 log log1p sqrt sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech csch
    asinh acosh atanh erf erfc gamma"""
_BY_MPMATH = {
    **{name: getattr(mpmath, name) for name in f"{_SHARED} cbrt loggamma beta besseli besselk sign".split()},
    "lambertw": mpmath.lambertw,
    "Phi": mpmath.ncdf,
    "lowergamma": lambda a, z: mpmath.gammainc(a, 0, z),
    "uppergamma": mpmath.gammainc,
}
_IN_BALLS = {
    **{name: getattr(arb, name) for name in _SHARED.split()},
    "cbrt": lambda z: z if z.is_zero() else z.root(3),
    "loggamma": arb.lgamma,
    "beta": lambda a, b: a.gamma() * b.gamma() / (a + b).gamma(),
    "besseli": lambda order, z: z.bessel_i(order),
    "besselk": lambda order, z: z.bessel_k(order),
    "sign": arb.sgn,
    "lambertw": arb.lambertw,
    "Phi": lambda z: (-z / arb(2).sqrt()).erfc() / 2,
    "lowergamma": lambda a, z: z.gamma_lower(a),
    "uppergamma": lambda a, z: z.gamma_upper(a),
    "min": arb.min,
    "max": arb.max,
}
_ON_ANY_NUMBER = {"abs": abs, "min": min, "max": max, "sign": lambda z: Fraction((z > 0) - (z < 0))}
_ALIASES = {"ln": "log", "arctan": "atan"}
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LARGEST = mpmath.mpf(10) ** 120  # of an argument; mpmath never returns from exp(exp(10^30))


class Undefined(ArithmeticError):
    """Not a real number, at least at this precision."""


def in_mpmath(text, point):
    """At the working precision. It raises an ArithmeticError where there is no value to be had."""
    try:
        return _mpf(_value(_tree(text), point, _mpf, _by_mpmath))
    except (ValueError, ZeroDivisionError):
        raise Undefined from None
    except mpmath.libmp.NoConvergence:
        raise OverflowError from None


def in_balls(text, point):
    """At the working precision. The ball is not finite where there is no value to be had."""
    try:
        return _ball(_value(_tree(text), point, _ball, _in_balls))
    except (ValueError, ZeroDivisionError):
        return arb.nan()


@lru_cache(maxsize=1024)
def _tree(text):
    source = text.replace("^", "**")
    tree = ast.parse(source, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.value = Fraction(ast.get_source_segment(source, node))
    return tree


def _value(node, point, convert, call):
    """A value in `point` is a Fraction, or the text of a constant."""

    def visit(node):
        match node:
            case ast.Constant(value):
                return value
            case ast.Name("pi"):
                return 4 * call("atan", convert(Fraction(1)))
            case ast.Name(name):
                return visit(_tree(point[name])) if isinstance(point[name], str) else point[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -visit(operand)
            case ast.BinOp(left, ast.Pow(), right):
                base, power = visit(left), visit(right)
                if isinstance(power, Fraction) and power.denominator == 1 and abs(power) <= 1000:
                    return base ** int(power)
                return call("^", convert(base), convert(power))
            case ast.BinOp(left, operation, right):
                parts = visit(left), visit(right)
                return _ARITHMETIC[type(operation)](*(parts if _exact(parts) else map(convert, parts)))
            case ast.Call(ast.Name(name), arguments):
                parts = [visit(each) for each in arguments]
                if name in _ON_ANY_NUMBER and _exact(parts):
                    return _ON_ANY_NUMBER[name](*parts)
                return call(_ALIASES.get(name, name), *map(convert, parts))
        raise SyntaxError(f"cannot evaluate {ast.unparse(node)}")

    return visit(node)


def _exact(numbers):
    return all(isinstance(each, Fraction) for each in numbers)


def _mpf(number):
    return mpmath.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else number


def _ball(number):
    return arb(fmpq(number.numerator, number.denominator)) if isinstance(number, Fraction) else number


def _by_mpmath(name, *arguments):
    if name in ("abs", "min", "max"):
        return _ON_ANY_NUMBER[name](*arguments)
    if any(abs(each) > _LARGEST or 0 < abs(each) < _LARGEST**-10 for each in arguments):
        raise OverflowError
    value = (operator.pow if name == "^" else _BY_MPMATH[name])(*arguments)
    if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value):
        raise Undefined
    return value


def _in_balls(name, *arguments):
    return {"^": operator.pow, "abs": abs, **_IN_BALLS}[name](*arguments)
