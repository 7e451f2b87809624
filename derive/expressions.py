"""Syntax trees as sympy expressions, with limits on the exact arithmetic that they may start."""

import keyword
from collections.abc import Callable, Mapping
from fractions import Fraction

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.derive.notation import OUTPUT_SYMBOLS
from infogap.derive.special import Phi
from infogap.derive.syntax import Call, Name, Node
from infogap.errors import InputError, quoted, unknown

MAX_BITS = 140_000  # of an exact numerator or denominator
MAX_ROOT_BITS = 2_000  # sympy tries to factor a number before it takes a root
MAX_SYMBOLIC_POWER = 10**7

CONSTANTS = {"pi": sp.pi, "π": sp.pi, "inf": sp.oo, "oo": sp.oo}

_UNARY = """exp sqrt cbrt sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech csch
    asinh acosh atanh erf erfc gamma loggamma sign"""

# name: (function, the numbers of arguments that it takes)
FUNCTIONS: dict[str, tuple[Callable[..., Expr], range]] = {
    **{name: (getattr(sp, name), range(1, 2)) for name in _UNARY.split()},
    **{name: (getattr(sp, name), range(2, 3)) for name in ("beta", "lowergamma", "uppergamma")},
    **{name: (getattr(sp, name), range(2, 3)) for name in ("besseli", "besselk")},
    "log": (sp.log, range(1, 3)),
    "ln": (sp.log, range(1, 2)),
    "log1p": (lambda z: sp.log(1 + z), range(1, 2)),
    "expm1": (lambda z: sp.exp(z) - 1, range(1, 2)),
    "abs": (sp.Abs, range(1, 2)),
    "arctan": (sp.atan, range(1, 2)),
    "min": (sp.Min, range(2, 9)),
    "max": (sp.Max, range(2, 9)),
    "lambertw": (sp.LambertW, range(1, 3)),
    "Phi": (Phi, range(1, 2)),
}

# The largest constant argument; past it sympy computes a huge factorial, or evaluates without end.
_ARGUMENT_LIMITS = {
    **dict.fromkeys(("exp", "expm1", "sinh", "cosh", "sech", "csch", "besseli", "besselk"), 45_000),
    **dict.fromkeys(("gamma", "loggamma", "beta"), 5_000),
    **dict.fromkeys(("lowergamma", "uppergamma"), 200),
}

COMPARISONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "==": sp.Eq, "!=": sp.Ne}
_CONNECTIVES = {"and": sp.And, "or": sp.Or, "not": sp.Not}


def output_name(name: str) -> str:
    """The name under which a user's symbol is printed: with an underscore if it would clash."""
    is_function = name in FUNCTIONS or isinstance(getattr(sp, name, None), sp.FunctionClass)
    is_output = name == "x" or any(name == symbol.name for symbol in OUTPUT_SYMBOLS)
    return name + "_" if is_function or is_output or keyword.iskeyword(name) else name


def expression(node: Node, symbols: Mapping[str, Symbol]) -> Expr:
    """The value of a tree whose free names are all in `symbols`."""
    if isinstance(node, Fraction):
        return sp.Rational(node.numerator, node.denominator)
    if isinstance(node, Name):
        if node.text in symbols:
            return symbols[node.text]
        if node.text in CONSTANTS:
            return CONSTANTS[node.text]
        raise InputError(f"{quoted(node.text)} is a free symbol, and a number is needed here")
    if node.head in COMPARISONS or node.head in _CONNECTIVES or node.head == "[]":
        raise InputError(f"expected a value, and found a {'list' if node.head == '[]' else 'condition'}")
    if node.keywords:
        raise InputError(f"{quoted(node.head)} takes no keyword arguments")
    if node.head == "piecewise":
        return _piecewise(node, symbols)
    return _checked(_apply(node.head, [expression(child, symbols) for child in node.arguments]))


def condition(node: Node, symbols: Mapping[str, Symbol]) -> Boolean:
    """The truth value of a tree."""
    if isinstance(node, Call) and node.head in COMPARISONS:
        return COMPARISONS[node.head](*(expression(side, symbols) for side in node.arguments))
    if isinstance(node, Call) and node.head in _CONNECTIVES:
        return _CONNECTIVES[node.head](*(condition(part, symbols) for part in node.arguments))
    raise InputError("expected a condition, such as x < 1")


def _apply(head: str, arguments: list[Expr]) -> Expr:
    match head:
        case "+" | "*":
            if sum(_bits(argument) for argument in arguments) > 4 * MAX_BITS:
                raise _too_large()
            return (sp.Add if head == "+" else sp.Mul)(*arguments)
        case "neg":
            return -arguments[0]
        case "1/":
            return 1 / arguments[0]
        case "^":
            return _power(*arguments)
    if head not in FUNCTIONS:
        raise unknown("function", head, [*FUNCTIONS, "piecewise"])
    function, counts = FUNCTIONS[head]
    if len(arguments) not in counts:
        raise InputError(f"{head} takes {counts[0]} argument{'s' * (counts[0] > 1)}, not {len(arguments)}")
    if head in ("sqrt", "cbrt"):
        return _power(arguments[0], sp.Rational(1, 2 if head == "sqrt" else 3))
    if head in _ARGUMENT_LIMITS:
        _limit_arguments(head, arguments)
    try:
        return function(*arguments)
    except (ValueError, TypeError):
        raise InputError(f"{head} is undefined for these arguments") from None


def _limit_arguments(head: str, arguments: list[Expr]) -> None:
    limit = _ARGUMENT_LIMITS[head]
    for argument in arguments:
        if argument.is_number and argument.is_finite and _size(argument) > limit:
            raise InputError(f"a constant argument of {head} is past the limit of ±{limit:,}")
        if head.startswith("exp"):  # sympy turns exp(n·log(r)) into r^n
            for term in sp.Add.make_args(argument):
                factor, rest = term.as_coeff_Mul()
                if isinstance(rest, sp.log):
                    _power(rest.args[0], factor)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.is_number and exponent.is_finite:
        if not exponent.is_Integer and _bits(base) > MAX_ROOT_BITS:
            raise InputError(f"a root of a number of more than {MAX_ROOT_BITS:,} bits is past the limit")
        factor = base.as_independent(*base.free_symbols, as_Add=False)[0] if base.free_symbols else base
        bits = max(_bits(factor) - 1, 0 if factor.is_Rational else 1)
        if _size(exponent) * bits > MAX_BITS or _size(exponent) > MAX_SYMBOLIC_POWER:
            raise _too_large()
        if exponent.is_Rational and base.is_number and exponent.q > 1000:
            return sp.exp(exponent * sp.log(base), evaluate=False) if base.is_positive else base**exponent
    return base**exponent


def _piecewise(node: Call, symbols: Mapping[str, Symbol]) -> Expr:
    if len(node.arguments) < 3 or len(node.arguments) % 2 == 0:
        raise InputError("piecewise takes value, condition, …, and last the value otherwise")
    values = [expression(value, symbols) for value in node.arguments[::2]]
    conditions = [condition(test, symbols) for test in node.arguments[1::2]]
    return sp.Piecewise(*zip(values, [*conditions, True], strict=True))


def _checked(value: Expr) -> Expr:
    if value.has(sp.zoo, sp.nan, sp.AccumBounds):
        raise InputError("the expression is undefined: it divides by zero, or misuses an infinity")
    if _bits(value) > MAX_BITS:
        raise _too_large()
    if value.is_number and not value.is_Rational:
        if value.is_extended_real is False:
            raise InputError("the expression is not a real number")
        if value.is_finite and _size(value) > sp.Integer(2) ** MAX_BITS:
            raise _too_large()
    return value


def _size(number: Expr) -> Expr:
    size = abs(number) if number.is_Rational else abs(number.evalf(5))
    return size if size.is_Number else sp.S.One


def _bits(value: Expr) -> int:
    rationals = (value,) if value.is_Rational else value.atoms(sp.Rational)
    return max((max(abs(number.p), number.q).bit_length() for number in rationals), default=0)


def _too_large() -> InputError:
    return InputError(f"a power or product is too large: exact numbers are limited to {MAX_BITS:,} bits")
