"""The one grammar for all that users type: numbers, formulas, conditions and distributions.

Text becomes a small tree and is never executed. What a tree means is decided elsewhere.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from infogap.errors import InputError, quoted

MAX_LENGTH = 200_000
MAX_DEPTH = 40
MAX_DIGITS = 20_000
MAX_EXPONENT = 20_000
MAX_EXPONENT_SUM = 2_000_000  # over a whole text, since each number is written out in full

_GRAMMAR = r"""
?start: statement
?statement: implication (_IFF implication)?
?implication: either (_IMPLIES implication)?
?either: both (_OR both)*
?both: negation (_AND negation)*
?negation: _NOT negation -> negate
         | comparison
?comparison: sum (COMPARE sum)*
?sum: product ((PLUS | MINUS) product)*
?product: signed ((TIMES | DIVIDE) signed)*
?signed: MINUS signed -> minus
       | PLUS signed -> plus
       | power
?power: atom (_POWER signed)?
?atom: NUMBER -> number
     | NAME -> name
     | NAME "(" (argument ("," argument)* ","?)? ")" -> call
     | "[" (either ("," either)* ","?)? "]" -> items
     | "(" statement ")"
?argument: either
         | NAME "=" either -> keyword

_IFF.3: "<=>"
_IMPLIES.3: /==?>/
_OR.2: /or\b/ | "|"
_AND.2: /and\b/ | "&"
_NOT.2: /not\b/ | "~"
_POWER.2: "^" | "**"
COMPARE: "<=" | ">=" | "==" | "!=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*"
DIVIDE: "/"
NAME: /[^\W\d_]\w*/
NUMBER: /0[xX][0-9a-fA-F]+(\.[0-9a-fA-F]*)?([pP][+-]?[0-9]+)?|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
%ignore /\s+/
"""

# What a paste from a paper brings along.
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "·": "*", "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "inf", "⇒": "=>", "⇔": "<=>"}
)


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Call:
    """A function or an operator: + and * take any number of arguments, `neg` and `1/` take one.

    The others are ^, the six comparisons, `and`, `or`, `not`, =>, <=>, and [] for a list.
    """

    head: str
    arguments: tuple["Node", ...]
    keywords: tuple[tuple[str, "Node"], ...] = ()

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Call":
        """The same call with each argument changed."""
        keywords = tuple((name, change(value)) for name, value in self.keywords)
        return Call(self.head, tuple(map(change, self.arguments)), keywords)


Node = Fraction | Name | Call


def parse(text: str) -> Node:
    """The tree of `text`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text is too long: {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    text = text.translate(_TYPOGRAPHY)
    if sum(map(int, re.findall(r"[0-9.][eE][+-]?0*([0-9]{1,5})", text))) > MAX_EXPONENT_SUM:
        raise InputError(f"the exponents in the text add up to more than the limit of {MAX_EXPONENT_SUM:,}")
    try:
        tree: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise InputError(f"cannot read {quoted(text)}: {_complaint(error, text)}") from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in children(node)]
    if level or _bracket_depth(text) > MAX_DEPTH:
        raise InputError(f"the text is nested too deeply: the limit is {MAX_DEPTH} levels")
    return tree


def children(node: Node) -> tuple[Node, ...]:
    return (*node.arguments, *(value for _, value in node.keywords)) if isinstance(node, Call) else ()


def names_in(node: Node) -> set[str]:
    return {node.text} if isinstance(node, Name) else set().union(*map(names_in, children(node)))


def _bracket_depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[][()]", text):
        depth += 1 if bracket in "([" else -1
        deepest = max(deepest, depth)
    return deepest


def _complaint(error: UnexpectedInput, text: str) -> str:
    if isinstance(error, UnexpectedCharacters):
        return f"unexpected {error.char!r} at column {error.column}"
    token = getattr(error, "token", None)
    if token is None or token.type == "$END":
        return "it ends too soon" if text.strip() else "it is empty"
    hint = "; write * for a product" if token.type in ("NAME", "NUMBER", "LPAR") else ""
    return f"unexpected {quoted(str(token))} at column {error.column}{hint}"


def parse_number(text: str) -> Fraction:
    """A decimal or a hex float, with no sign."""
    if len(text) > MAX_DIGITS:
        raise InputError(f"a number has more than {MAX_DIGITS:,} digits")
    is_hex = text[:2].lower() == "0x"
    mantissa, _, exponent = text.lower().partition("p" if is_hex else "e")
    if len(exponent) > 12 or abs(int(exponent or 0)) > MAX_EXPONENT:
        raise InputError(f"the exponent of {quoted(text)} is past the limit of ±{MAX_EXPONENT:,}")
    if not is_hex:
        return Fraction(Decimal(text))
    whole, _, part = mantissa[2:].partition(".")
    return int(whole + part, 16) * Fraction(2) ** (int(exponent or 0) - 4 * len(part))


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def number(self, token: Token) -> Node:
        return parse_number(str(token))

    def name(self, token: Token) -> Node:
        return Name(str(token))

    def keyword(self, name: Token, value: Node) -> tuple[str, Node]:
        return str(name), value

    def call(self, name: Token, *given: Any) -> Node:
        positional = tuple(item for item in given if not isinstance(item, tuple))
        if any(isinstance(item, tuple) for item in given[: len(positional)]):
            raise InputError(f"in {quoted(str(name))}, a positional argument follows a keyword")
        return Call(str(name), positional, given[len(positional) :])

    def items(self, *items: Node) -> Node:
        return Call("[]", items)

    def statement(self, *sides: Node) -> Node:
        return Call("<=>", sides)

    def implication(self, *sides: Node) -> Node:
        return Call("=>", sides)

    def either(self, *parts: Node) -> Node:
        return Call("or", parts)

    def both(self, *parts: Node) -> Node:
        return Call("and", parts)

    def negate(self, part: Node) -> Node:
        return Call("not", (part,))

    def comparison(self, *parts: Any) -> Node:
        links = [Call(str(parts[i]), (parts[i - 1], parts[i + 1])) for i in range(1, len(parts), 2)]
        return links[0] if len(links) == 1 else Call("and", tuple(links))

    def sum(self, first: Node, *rest: Any) -> Node:
        return _chain("+", "neg", first, rest)

    def product(self, first: Node, *rest: Any) -> Node:
        return _chain("*", "1/", first, rest)

    def minus(self, _: Token, operand: Node) -> Node:
        return Call("neg", (operand,))

    def plus(self, _: Token, operand: Node) -> Node:
        return operand

    def power(self, base: Node, exponent: Node) -> Node:
        return Call("^", (base, exponent))


def _chain(head: str, inverse: str, first: Node, rest: tuple[Any, ...]) -> Node:
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return Call(head, (first, *(node if sign == head else Call(inverse, (node,)) for sign, node in pairs)))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())
