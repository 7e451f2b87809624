"""Trees and exact numbers as text that the grammar reads back."""

from decimal import Decimal
from fractions import Fraction

import sympy as sp

from infogap.core.language.syntax import Call, Name, Node

_INFIX = {"<", "<=", ">", ">=", "==", "!=", "and", "or", "^"}
_TIGHTER = {"+": ("*", "^"), "*": ("^",)}
_INVERSES = {"+": ("neg", "-"), "*": ("1/", "/")}


def unparsed(node: Node) -> str:
    """The inverse of `parse`."""
    if isinstance(node, Fraction):
        return (
            decimal_text(node.numerator, node.denominator)
            or f"({ratio_text(node.numerator, node.denominator)})"
        )
    if isinstance(node, Name):
        return node.text
    if node.head in _INVERSES:
        inverse, sign = _INVERSES[node.head]
        first, *rest = node.arguments
        gap = " " * (node.head == "+")
        terms = (
            (sign, child.arguments[0])
            if isinstance(child, Call) and child.head == inverse
            else (node.head, child)
            for child in rest
        )
        start = _operand(first, ("neg", *_TIGHTER[node.head]))
        return start + "".join(
            f"{gap}{mark}{gap}{_operand(term, _TIGHTER[node.head])}" for mark, term in terms
        )
    if node.head == "^":
        return "^".join(map(_operand, node.arguments))
    if node.head in _INFIX:
        return f" {node.head} ".join(map(_operand, node.arguments))
    if node.head in ("neg", "not"):
        return ("-" if node.head == "neg" else "not ") + _operand(node.arguments[0])
    inside = ", ".join(
        [*map(unparsed, node.arguments), *(f"{key}={unparsed(item)}" for key, item in node.keywords)]
    )
    return f"[{inside}]" if node.head == "[]" else f"{node.head}({inside})"


def _operand(node: Node, bare: tuple[str, ...] = ()) -> str:
    """In brackets if it is an operation, unless one of those that are `bare` here."""
    is_operation = isinstance(node, Call) and node.head in {*_INFIX, *_INVERSES, "neg", "not"} - {*bare}
    return f"({unparsed(node)})" if is_operation else unparsed(node)


def decimal_text(p: int, q: int) -> str | None:
    places = max(sp.multiplicity(2, q), sp.multiplicity(5, q))
    scaled, rest = divmod(abs(p) * 10**places, q)
    if rest or scaled.bit_length() > 60_000:
        return None
    return str(Decimal((p < 0, Decimal(scaled).as_tuple().digits, -places))).lower()


def ratio_text(p: int, q: int) -> str:
    # Python refuses to write a very long integer in decimal.
    top, bottom = (str(part) if part.bit_length() < 10_000 else hex(part) for part in (p, q))
    return top if q == 1 else f"({top}/{bottom})" if p < 0 else f"{top}/{bottom}"
