"""The inputs of a row as text, under either reading: exactly as written, or as the nearest float64."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy import Expr

from infogap.api.distributions import distribution
from infogap.core.balls.constants import nearest_float
from infogap.core.language import printing
from infogap.core.language.syntax import Call, Name, Node, names_in, parse
from infogap.core.reading import exact, expression
from infogap.derive.laws.catalogue import FAMILIES
from infogap.derive.reading import symbols_of
from infogap.errors import InputError

EXACT, FLOAT64 = READINGS = ("exact", "float64")

_INFIX = {"<", "<=", ">", ">=", "==", "!=", "and", "or", "^"}
_WRAPPERS = ("truncated", "shifted", "scaled")  # each takes a distribution, and then numbers
_INVERSES = {"+": ("neg", "-"), "*": ("1/", "/")}


def number(given: Any, what: str, reading: str) -> Expr:
    """The exact value that an input stands for."""
    value = exact(given, what, infinite=True)
    return value if reading == EXACT or value.is_infinite else sp.Rational(_as_float(value, what))


def written(value: Expr, what: str, reading: str) -> str:
    """Text from which `number` gets the value back, or under float64 its nearest float."""
    if value.is_infinite:
        return "inf" if value > 0 else "-inf"
    if reading == FLOAT64:
        return repr(_as_float(value, what)).removesuffix(".0")
    if value.is_Rational:
        return _decimal(value.p, value.q) or _ratio(value.p, value.q)
    text = printing.written(value)
    exact(text, what)  # refuses a sympy function that the grammar lacks
    return f"({text})" if text.startswith("-") else text  # a spreadsheet would take -… for a formula


def law_source(source: Any) -> str:
    """Anything that stands for a distribution, as one line of text."""
    text = " ".join((source if isinstance(source, str) else str(distribution(source))).split())
    return text if text[:1].isalnum() else f"({text})"  # a spreadsheet would take +… for a formula


def weight_texts(given: Sequence[Any] | None, reading: str) -> tuple[str, ...]:
    """Two numbers, or expressions in parameters."""
    pair = ("1/2", "1/2") if given is None else given
    if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
        raise InputError("the weights must be a pair of numbers")
    return tuple(
        weight
        if isinstance(weight, str) and parameter_names(weight)
        else written(exact(weight, "a weight"), "a weight", reading)
        for weight in pair
    )


def parameter_names(*texts: str) -> list[str]:
    return list(symbols_of([parse(text) for text in texts]))


def with_values(text: str, values: Mapping[str, str], reading: str) -> str:
    """A distribution with numbers for its parameters, in a form that is to be read exactly.

    Under float64 the numbers that a program would be passed are rounded: the arguments of a family, the
    ends of a truncation, a shift, a scale and the edges of a histogram. Weights and masses must still sum
    to 1, and a typed formula is code and not data, so in those only named parameters are rounded.
    """
    trees = {
        name: parse(written(number(value, name, reading), name, EXACT)) for name, value in values.items()
    }
    tree = _substituted(parse(text), trees)
    return _text(tree if reading == EXACT else _rounded_law(tree))


def _as_float(value: Expr, what: str) -> float:
    try:
        nearest = value.p / value.q if value.is_Rational else nearest_float(value)
    except OverflowError:
        nearest = math.inf
    if math.isinf(nearest) or (nearest == 0 and value != 0):
        raise InputError(f"{what} is outside the range of float64; read it with --exact")
    return nearest + 0.0


def _decimal(p: int, q: int) -> str | None:
    places = max(sp.multiplicity(2, q), sp.multiplicity(5, q))
    scaled, rest = divmod(abs(p) * 10**places, q)
    if rest or scaled.bit_length() > 60_000:
        return None
    return str(Decimal((p < 0, Decimal(scaled).as_tuple().digits, -places))).lower()


def _ratio(p: int, q: int) -> str:
    # Python refuses to write a very long integer in decimal.
    top, bottom = (str(part) if part.bit_length() < 10_000 else hex(part) for part in (p, q))
    return top if q == 1 else f"({top}/{bottom})" if p < 0 else f"{top}/{bottom}"


def _substituted(node: Node, trees: Mapping[str, Node]) -> Node:
    if not isinstance(node, Call):
        return trees.get(node.text, node) if isinstance(node, Name) else node
    keywords = tuple((name, _substituted(child, trees)) for name, child in node.keywords)
    return Call(node.head, tuple(_substituted(child, trees) for child in node.arguments), keywords)


def _rounded_law(node: Node) -> Node:
    if not isinstance(node, Call):
        return node

    def argument(place: int | str, child: Node) -> Node:
        if node.head in ("+", "*") or (node.head in _WRAPPERS and place in (0, "distribution")):
            return _rounded_law(child)
        if node.head == "histogram" and place in (0, "edges") and isinstance(child, Call):
            return Call(child.head, tuple(map(_rounded_constant, child.arguments)))
        takes_numbers = node.head in FAMILIES or node.head in _WRAPPERS
        return _rounded_constant(child) if takes_numbers else child

    keywords = tuple((name, argument(name, child)) for name, child in node.keywords)
    return Call(node.head, tuple(argument(*pair) for pair in enumerate(node.arguments)), keywords)


def _rounded_constant(node: Node) -> Node:
    if names_in(node) & set(symbols_of([node])):
        return node  # the reader of distributions names the free symbol
    return parse(written(number(expression(node, {}), "a parameter", FLOAT64), "a parameter", EXACT))


def _text(node: Node) -> str:
    """The inverse of `parse`."""
    if isinstance(node, Fraction):
        return _decimal(node.numerator, node.denominator) or f"({_ratio(node.numerator, node.denominator)})"
    if isinstance(node, Name):
        return node.text
    if node.head in _INVERSES:
        inverse, sign = _INVERSES[node.head]
        first, *rest = node.arguments
        return _operand(first) + "".join(
            sign + _operand(child.arguments[0])
            if isinstance(child, Call) and child.head == inverse
            else node.head + _operand(child)
            for child in rest
        )
    if node.head in _INFIX:
        return f" {node.head} ".join(map(_operand, node.arguments))
    if node.head in ("neg", "not"):
        return ("-" if node.head == "neg" else "not ") + _operand(node.arguments[0])
    inside = ", ".join(
        [*map(_text, node.arguments), *(f"{key}={_text(item)}" for key, item in node.keywords)]
    )
    return f"[{inside}]" if node.head == "[]" else f"{node.head}({inside})"


def _operand(node: Node) -> str:
    is_operation = isinstance(node, Call) and node.head in {*_INFIX, *_INVERSES, "neg", "not"}
    return f"({_text(node)})" if is_operation else _text(node)
