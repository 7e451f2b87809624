"""Syntax trees as sympy expressions, with limits on the exact arithmetic that they may start.

sympy simplifies by the signs of constants, which it takes from floating point. So each constant goes to
`vet`, which returns it in a form whose sign sympy cannot get wrong; `core.reading` supplies that.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction

import sympy as sp
from mpmath.libmp import NoConvergence
from sympy import Basic, Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.language.atoms import Phi, Sealed, unfold
from infogap.core.language.syntax import Call, Name, Node
from infogap.errors import InputError, quoted, unknown

MAX_BITS = 140_000  # of an exact numerator or denominator
MAX_ROOT_BITS = 2_000  # sympy tries to factor a number before it takes a root
MAX_SYMBOLIC_POWER = 10**7
MAX_TERMS = 1_000  # of one sum or product
MAX_CONSTANT_DEPTH = 10  # of an irrational constant: sympy's time to evaluate one doubles with each level

Vet = Callable[[Expr], Expr]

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
    **dict.fromkeys(("erf", "erfc", "Phi"), 10**9),
}

COMPARISONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "==": sp.Eq, "!=": sp.Ne}
_CONNECTIVES = {"and": sp.And, "or": sp.Or, "not": sp.Not}


def build(node: Node, symbols: Mapping[str, Symbol], vet: Vet) -> Expr:
    """The value of a tree whose free names are all in `symbols`."""
    if isinstance(node, Fraction):
        return sp.Rational(node.numerator, node.denominator)
    if isinstance(node, Name):
        if node.text in symbols:
            return symbols[node.text]
        if node.text in CONSTANTS:
            return CONSTANTS[node.text]
        raise InputError(f"{quoted(node.text)} is a free symbol, and a number is needed here")
    if node.head in COMPARISONS or node.head in _CONNECTIVES or node.head in ("=>", "<=>", "[]"):
        raise InputError(f"expected a value, and found a {'list' if node.head == '[]' else 'condition'}")
    if node.keywords:
        raise InputError(f"{quoted(node.head)} takes no keyword arguments")
    if len(node.arguments) > MAX_TERMS:
        raise InputError(f"a sum, product or call is limited to {MAX_TERMS:,} terms")
    with refusing_failures():
        if node.head == "piecewise":
            return _piecewise(node, symbols, vet)
        value = _apply(node.head, [build(child, symbols, vet) for child in node.arguments], vet)
        return _real(vet(_limited(value)))


def _condition(node: Node, symbols: Mapping[str, Symbol], vet: Vet) -> Boolean:
    """The truth value of a tree."""
    if isinstance(node, Call) and node.head in COMPARISONS:
        with refusing_failures():
            left, right = (build(side, symbols, vet) for side in node.arguments)
            return _comparison(left, node.head, right, vet)
    if isinstance(node, Call) and node.head in _CONNECTIVES:
        return _CONNECTIVES[node.head](*(_condition(part, symbols, vet) for part in node.arguments))
    raise InputError("expected a condition, such as x < 1")


@contextmanager
def refusing_failures() -> Iterator[None]:
    """sympy evaluates constants as it builds an expression, and mpmath gives up in several ways."""
    try:
        yield
    except InputError:
        raise
    except (ArithmeticError, AttributeError, NoConvergence, RuntimeError, TypeError, ValueError):
        raise InputError("a constant in the expression is undefined, or too extreme to evaluate") from None


def _comparison(left: Expr, operation: str, right: Expr, vet: Vet) -> Boolean:
    if not (left - right).is_number or (left - right).has(sp.oo, -sp.oo, sp.nan):
        return COMPARISONS[operation](left, right)
    verdict = COMPARISONS[operation](vet(unfold(left - right)), 0)
    if isinstance(verdict, Relational):  # Piecewise would turn it round and round for ever
        raise InputError("the expression compares two constants that cannot be told apart")
    return verdict


def _extreme(head: str, arguments: list[Expr], vet: Vet) -> Expr:
    """min or max, with the constants among its arguments reduced to one."""
    beats = "<" if head == "min" else ">"
    constants = [argument for argument in arguments if argument.is_number]
    while len(constants) > 1:
        constants.pop(1 if _comparison(constants[0], beats, constants[1], vet) else 0)
    return FUNCTIONS[head][0](*constants, *(argument for argument in arguments if not argument.is_number))


def _apply(head: str, arguments: list[Expr], vet: Vet) -> Expr:
    match head:
        case "+" | "*":
            if sum(bits_in(argument) for argument in arguments) > 4 * MAX_BITS:
                raise _too_large()
            if head == "*" and sum(map(_radicand_bits, arguments)) > MAX_ROOT_BITS:  # sympy merges the roots
                raise _root_too_large()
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
        raise InputError(
            f"{head} takes {counts[0]} argument{'s' if counts[0] > 1 else ''}, not {len(arguments)}"
        )
    if head in ("sqrt", "cbrt"):
        return _power(arguments[0], sp.Rational(1, 2 if head == "sqrt" else 3))
    if head in ("min", "max"):
        return _extreme(head, arguments, vet)
    if len(arguments) == 2:
        _check_pair(head, *arguments)
    if head in _ARGUMENT_LIMITS:
        _limit_arguments(head, arguments)
    try:
        return function(*arguments)
    except (ValueError, TypeError):
        raise InputError(f"{head} is undefined for these arguments") from None


def _check_pair(head: str, first: Expr, second: Expr) -> None:
    """Refuse the arguments at which sympy returns a complex number in disguise, or never returns."""
    is_incomplete = head in ("lowergamma", "uppergamma")
    if first.has(sp.oo, -sp.oo) or (second.has(sp.oo, -sp.oo) and not (is_incomplete and second is sp.oo)):
        raise InputError(f"the arguments of {head} must be finite")
    if is_incomplete and second.is_number and second.is_negative:
        raise InputError(f"the second argument of {head} must not be negative")
    if head == "lambertw" and second not in (0, -1):
        raise InputError("lambertw is real only on the branches 0 and -1")


def _limit_arguments(head: str, arguments: list[Expr]) -> None:
    limit = _ARGUMENT_LIMITS[head]
    # At a whole or half order, sympy expands these into a polynomial of that degree.
    is_expanded = head in ("lowergamma", "uppergamma") and (2 * arguments[0]).is_Integer
    if is_expanded and abs(arguments[0]) * bits_in(arguments[1]) > MAX_ROOT_BITS:
        raise _too_large()
    for argument in arguments:
        if argument.is_number and not argument.is_infinite and _size(argument) > limit:
            raise InputError(f"a constant argument of {head} is past the limit of ±{limit:,}")
        if head.startswith("exp"):  # sympy turns exp(n·log(r)) into r^n
            for term in sp.Add.make_args(argument):
                factor, rest = term.as_coeff_Mul()
                if isinstance(rest, sp.log):
                    _power(rest.args[0], factor)


def _power(base: Expr, exponent: Expr) -> Expr:
    is_fractional = exponent.is_number and exponent.is_integer is False
    if (base.has(-sp.oo) and not exponent.is_Integer) or (is_fractional and base.is_extended_negative):
        raise InputError("the expression is not a real number")
    if exponent.is_number and not exponent.is_infinite:
        if not exponent.is_Integer and bits_in(base) > MAX_ROOT_BITS:
            raise _root_too_large()
        factor = base.as_independent(*base.free_symbols, as_Add=False)[0] if base.free_symbols else base
        bits = max(bits_in(factor) - 1, 0 if factor.is_Rational else 1)
        if _size(exponent) * bits > MAX_BITS or _size(exponent) > MAX_SYMBOLIC_POWER:
            raise _too_large()
        if exponent.is_Rational and base.is_number and exponent.q > 1000:
            return sp.exp(exponent * sp.log(base), evaluate=False) if base.is_positive else base**exponent
    return base**exponent


def _piecewise(node: Call, symbols: Mapping[str, Symbol], vet: Vet) -> Expr:
    if len(node.arguments) < 3 or len(node.arguments) % 2 == 0:
        raise InputError("piecewise takes value, condition, …, and last the value otherwise")
    values = [build(value, symbols, vet) for value in node.arguments[::2]]
    conditions = [_condition(test, symbols, vet) for test in node.arguments[1::2]]
    return sp.Piecewise(*zip(values, [*conditions, True], strict=True))


def _limited(value: Expr) -> Expr:
    if value.has(sp.zoo, sp.nan, sp.AccumBounds):
        raise InputError("the expression is undefined: it divides by zero, or misuses an infinity")
    if bits_in(value) > MAX_BITS:
        raise _too_large()
    if value.is_number and _depth(value) > MAX_CONSTANT_DEPTH:
        raise InputError(f"an irrational constant is nested past the limit of {MAX_CONSTANT_DEPTH} levels")
    return value


def _real(value: Expr) -> Expr:
    if value.is_number and not value.is_Rational:
        estimate = value.evalf(5)
        if estimate.has(sp.I, sp.zoo, sp.nan) or (estimate.is_infinite and not value.has(sp.oo, -sp.oo)):
            raise InputError("the expression is not a real number")
        if estimate.is_Float and abs(estimate) > sp.Float(2) ** MAX_BITS:
            raise _too_large()
    elif value.has(sp.LambertW) and not value.has(sp.I):  # sympy takes its lower branch for complex
        return value
    elif (value.is_Pow or value.is_Function or value.has(sp.I)) and value.is_extended_real is False:
        raise InputError("the expression is not a real number")
    return value


def _size(number: Expr) -> Expr:
    size = abs(number) if number.is_Rational else abs(number.evalf(5))
    return size if size.is_Number else sp.S.One


def bits_in(value: Expr) -> int:
    """The length of its longest numerator or denominator."""
    rationals = (value,) if value.is_Rational else value.atoms(sp.Rational)
    return max((max(abs(number.p), number.q).bit_length() for number in rationals), default=0)


def _radicand_bits(value: Expr) -> int:
    return sum(
        bits_in(part.base) for part in sp.Mul.make_args(value) if part.is_Pow and part.base.is_Rational
    )


def _depth(value: Basic) -> int:
    parts = value.arguments if isinstance(value, Sealed) else value.args
    return max((1 + _depth(part) for part in parts), default=0)


def _root_too_large() -> InputError:
    return InputError(f"a root of a number of more than {MAX_ROOT_BITS:,} bits is past the limit")


def _too_large() -> InputError:
    return InputError(f"a power or product is too large: exact numbers are limited to {MAX_BITS:,} bits")
