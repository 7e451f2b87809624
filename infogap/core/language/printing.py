"""Expressions as text and as LaTeX: one printer, and a table of rules for each notation."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

# A template with #0, #1, … for the node's arguments; or a function of the printer and the node, which
# returns None to leave the node to sympy.
Rule = str | Callable[["Printer", Any], str | None]


@dataclass(frozen=True, eq=False)
class Notation:
    """How to print. A node takes the rule of its nearest class; sympy prints those that have none."""

    rules: Mapping[type, Rule]
    is_latex: bool = False
    positive_first: bool = False  # whether a sum is written as people write it: m2 − m1
    raised: str = r"\left(#0\right)^{#1}"  # in LaTeX, the power of a function that has a rule
    settings: Mapping[str, Any] = field(default_factory=dict)  # of sympy's printer

    def extended(self, rules: Mapping[type, Rule], **changes: Any) -> "Notation":
        return replace(self, rules={**self.rules, **rules}, **changes)

    def __call__(self, formula: Any) -> str:
        # To sort terms sympy evaluates constants, which for an integral is slow.
        is_sorted = not any(part.is_number for part in sp.S(formula).atoms(sp.Integral))
        return _printer(self, is_sorted).text(formula)


class Printer(sp.printing.printer.Printer):
    """sympy's printer, under a notation."""

    def __init__(self, notation: Notation, is_sorted: bool) -> None:
        super().__init__({**notation.settings, "order": None if is_sorted else "none"})
        self.notation = notation
        # The same terms recur all through a proof, and sympy sorts each sum whenever it prints it.
        self._remembered = lru_cache(maxsize=1 << 14)(self._by_rule)

    def text(self, node: Any) -> str:
        return self._print(node)

    def _print(self, node: Any, **options: Any) -> str:
        if options or not isinstance(node, Basic):
            return self._by_rule(node, **options)
        return self._remembered(node)

    def _by_rule(self, node: Any, **options: Any) -> str:
        rules = self.notation.rules
        rule = next((rules[kind] for kind in type(node).__mro__ if kind in rules), None)
        text = fill(rule, *map(self.text, node.args)) if isinstance(rule, str) else rule and rule(self, node)
        if text is None:
            return str(super()._print(node, **options))
        return fill(self.notation.raised, text, options["exp"]) if options.get("exp") else text

    def _as_ordered_terms(self, total: Expr, order: Any = None) -> list[Expr]:
        terms = super()._as_ordered_terms(total, order)
        if not self.notation.positive_first:
            return terms
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())


@lru_cache(maxsize=32)
def _printer(notation: Notation, is_sorted: bool) -> Printer:
    kind = type("Printer", (Printer, LatexPrinter if notation.is_latex else StrPrinter), {})
    return kind(notation, is_sorted)


def fill(template: str, *parts: str) -> str:
    return re.sub(r"#(\d)", lambda slot: parts[int(slot[1])], template)


def named(name: str) -> Rule:
    """The rule that prints a call under another name."""
    return lambda printer, node: f"{name}({', '.join(map(printer.text, node.args))})"


def digits_of(whole: int) -> str:
    return str(Decimal(whole))  # str(int) refuses long numbers


def under_one_root(printer: Printer, product: Expr) -> str | None:
    """√a·√b/√c as √(a·b/c), which sympy takes apart where the symbols are positive."""
    roots = [part for part in product.args if part.is_Pow and part.exp.is_Rational and part.exp.q > 1]
    roots = [root for root in roots if (root.base.is_Symbol and root.base.is_positive) or _is_odds(root.base)]
    roots = [root for root in roots if abs(root.exp) == abs(roots[0].exp)]
    if len(roots) < 2:
        return None
    power = max(root.exp for root in roots)
    inside = sp.Mul(*(root.base ** (root.exp / power) for root in roots))
    rest = [part for part in product.args if part not in roots]
    return printer.text(sp.Mul(*rest, sp.Pow(inside, power, evaluate=False), evaluate=False))


def _is_odds(base: Expr) -> bool:
    """1/(1 − p), which is what sympy leaves of p/(1 − p) under a root."""
    return any(base == 1 / (1 - symbol) for symbol in base.free_symbols)


def _joined(word: str) -> Rule:
    def rule(printer: Printer, test: Basic) -> str:
        texts = ((printer.text(part), isinstance(part, sp.And | sp.Or)) for part in sp.ordered(test.args))
        return f" {word} ".join(f"({text})" if is_compound else text for text, is_compound in texts)

    return rule


def _piecewise(printer: Printer, formula: sp.Piecewise) -> str:
    parts = [part for case in formula.args for part in case.args]
    return f"piecewise({', '.join(map(printer.text, parts[:-1] if parts[-1] == sp.true else [*parts, 0]))})"


def _in_pairs(name: str) -> Rule:
    """The grammar limits the number of arguments."""

    def rule(printer: Printer, node: Expr) -> str:
        first, *rest = sorted(node.args, key=sp.default_sort_key)
        return f"{name}({printer.text(first)}, {printer.text(node.func(*rest))})"

    return rule


def _expint(printer: Printer, node: Expr) -> str:
    order, z = node.args
    return f"({printer.text(z ** (order - 1))}*uppergamma({printer.text(1 - order)}, {printer.text(z)}))"


TEXT = Notation(
    {
        sp.Integer: lambda _, number: digits_of(number.p),
        sp.Rational: lambda _, number: f"{digits_of(number.p)}/{digits_of(number.q)}",
        type(sp.E): "exp(1)",  # E may be the user's symbol
    }
)
LATEX = Notation(
    {
        sp.Integer: lambda _, number: digits_of(number.p),
        sp.Rational: lambda _, r: fill(
            r"- \frac{#0}{#1}" if r < 0 else r"\frac{#0}{#1}", digits_of(abs(r.p)), digits_of(r.q)
        ),
    },
    is_latex=True,
)
_IN_WORDS = TEXT.extended(
    {
        sp.And: _joined("and"),
        sp.Or: _joined("or"),
        sp.Not: "not (#0)",
        sp.Implies: "#1 wherever #0",
        sp.ITE: lambda printer, test: f"({printer.text(test.to_nnf())})",
        sp.Rel: lambda printer, test: f"{printer.text(test.lhs)} {test.rel_op} {printer.text(test.rhs)}",
        sp.Piecewise: _piecewise,
        type(sp.oo): "inf",
        type(-sp.oo): "-inf",
    }
)
_SYMPY = TEXT.extended({sp.Mul: under_one_root})
_PLAIN = _IN_WORDS.extended({sp.Mul: under_one_root, sp.Eq: "#0 = #1"}, positive_first=True)
_GRAMMAR = _IN_WORDS.extended(
    {
        sp.Abs: named("abs"),
        sp.LambertW: named("lambertw"),
        sp.Min: _in_pairs("min"),
        sp.Max: _in_pairs("max"),
        sp.expint: _expint,
    }
)


def sympy_text(formula: Basic) -> str:
    """Text that `sympify` reads back, given the symbols as its locals."""
    return _SYMPY(formula)


def plain_text(formula: Basic) -> str:
    """Text for people, in the style of the input: x^2, and, or, inf."""
    return _PLAIN(formula).replace("**", "^")


def written(formula: Basic) -> str:
    """Text that our own grammar reads back."""
    return _GRAMMAR(formula).replace("**", "^")


def shown(value: Expr) -> str:
    """A short form of an exact value, for messages and labels."""
    if long := [number for number in value.atoms(sp.Rational) if max(abs(number.p), number.q) >> 200]:
        # evalf alone leaves the numbers inside a function of a symbol.
        return TEXT(value.evalf(15).xreplace({number: number.evalf(15) for number in long}))
    if value.is_Rational and value.q > 1 and 10**60 % value.q == 0:
        digits = str(abs(value.p) * 10**60 // value.q).rjust(61, "0")
        return f"{'-' if value.p < 0 else ''}{digits[:-60]}.{digits[-60:].rstrip('0')}"
    return written(value)


def abridged(text: str) -> str:
    """Short enough for a one-line message."""
    return text if len(text) <= 90 else text[:87] + "..."
