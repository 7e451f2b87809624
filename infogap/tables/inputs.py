"""The inputs of a row as text, under either reading: exactly as written, or as the nearest float64."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import sympy as sp
from sympy import Expr

from infogap.api.distributions import distribution
from infogap.core.balls.constants import nearest_float
from infogap.core.language import printing
from infogap.core.language.syntax import Call, Name, Node, names_in, parse
from infogap.core.language.unparsing import decimal_text, ratio_text, unparsed
from infogap.core.reading import exact, expression
from infogap.data.layouts import NOT_CALCULATED, UNCALCULATED
from infogap.data.sheets import is_missing
from infogap.derive.definitions import Definitions
from infogap.derive.laws.catalogue import ALL_FAMILIES
from infogap.derive.reading import symbols_of
from infogap.errors import InputError, quoted

EXACT, FLOAT64 = READINGS = ("exact", "float64")

_WRAPPERS = ("truncated", "shifted", "scaled")  # each takes a distribution, and then numbers
_NUMERAL = re.compile(r"-?(0|[1-9][0-9]{0,19})(\.[0-9]{1,25})?(e[-+]?[0-9]{1,2})?")  # well within float64
# As arithmetic these would pass for numbers. A fraction has one stroke, and no leading zero.
_DATE = re.compile(
    r"\d{1,4} ?([-/.]) ?\d{1,2} ?\1 ?\d{1,4}([ T].*)?|\d{1,4} ?[-–] ?\d{1,4}|0\d/\d{1,4}|\d{1,4}/0\d"
    r"|\d{1,3}:\d\d.*|\d{4}-\d\d-\d\d.*"
)


def number(given: Any, what: str, reading: str) -> Expr:
    """The exact value that an input stands for."""
    is_plain = reading == FLOAT64 and isinstance(given, str) and _NUMERAL.fullmatch(given)
    if is_plain:  # as every point of a table is; the grammar would take longer than the row
        return sp.Rational(*float(given).as_integer_ratio())
    value = exact(given, what, infinite=True)
    return value if reading == EXACT or value.is_infinite else sp.Rational(_as_float(value, what))


def cell_fault(name: str, cell: str, numeral: str | None) -> str:
    """Why a cell of a file cannot be the input `name`, or "". `numeral` is the plain number in it, if any."""
    text = cell.strip()
    if numeral and "nan" not in numeral:
        return ""
    if text == UNCALCULATED:
        return NOT_CALCULATED
    if numeral or is_missing(text):
        return f"there is no {name}" + f", only {quoted(text)}" * bool(text)
    if _DATE.fullmatch(text):
        return f"{name} is {quoted(text)}, which is a date, a time or a range, and not a number"
    with suppress(InputError):
        if not parameter_names(text):
            return ""  # a constant, such as 1/3
    return f"{name} is {quoted(text)}, which is not a number"


def written(value: Expr, what: str, reading: str) -> str:
    """Text from which `number` gets the value back, or under float64 its nearest float."""
    if value.is_infinite:
        return "inf" if value > 0 else "-inf"
    if reading == FLOAT64:
        return float_text(_as_float(value, what))
    if value.is_Rational:
        return decimal_text(value.p, value.q) or ratio_text(value.p, value.q)
    text = printing.written(value)
    exact(text, what)  # refuses a sympy function that the grammar lacks
    return f"({text})" if text.startswith("-") else text  # a spreadsheet would take -… for a formula


def float_text(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def law_source(source: Any, own: Definitions) -> str:
    """Anything that stands for a distribution, as one line of text that needs no definitions."""
    text = " ".join((own.expanded(source) if isinstance(source, str) else str(distribution(source))).split())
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
    ends of a truncation, a shift, a scale, the edges of a histogram and the values of points. Weights and
    masses must still sum to 1, and a typed formula is code and not data, so in those only named parameters
    are rounded.
    """
    trees = {
        name: parse(written(number(value, name, reading), name, EXACT)) for name, value in values.items()
    }
    tree = _substituted(parse(text), trees)
    return unparsed(tree if reading == EXACT else _rounded_law(tree))


def _as_float(value: Expr, what: str) -> float:
    try:
        nearest = value.p / value.q if value.is_Rational else nearest_float(value)
    except OverflowError:
        nearest = math.inf
    if math.isinf(nearest) or (nearest == 0 and value != 0):
        raise InputError(f"{what} is outside the range of float64; read it with --exact")
    return nearest + 0.0


def _substituted(node: Node, trees: Mapping[str, Node]) -> Node:
    if not isinstance(node, Call):
        return trees.get(node.text, node) if isinstance(node, Name) else node
    return node.mapped(lambda child: _substituted(child, trees))


def _rounded_law(node: Node) -> Node:
    if not isinstance(node, Call):
        return node

    def argument(place: int | str, child: Node) -> Node:
        is_wrapped = node.head in (*_WRAPPERS, "transformed") and place in (0, "distribution")
        if node.head in ("+", "*") or is_wrapped:
            return _rounded_law(child)
        if (
            node.head in ("histogram", "points")
            and place in (0, "edges", "values")
            and isinstance(child, Call)
        ):
            return Call(child.head, tuple(map(_rounded_constant, child.arguments)))
        takes_numbers = node.head in ALL_FAMILIES or node.head in _WRAPPERS
        return _rounded_constant(child) if takes_numbers else child

    keywords = tuple((name, argument(name, child)) for name, child in node.keywords)
    return Call(node.head, tuple(argument(*pair) for pair in enumerate(node.arguments)), keywords)


def _rounded_constant(node: Node) -> Node:
    if names_in(node) & set(symbols_of([node])):
        return node  # the reader of distributions names the free symbol
    return parse(written(number(expression(node, {}), "a parameter", FLOAT64), "a parameter", EXACT))
