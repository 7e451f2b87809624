"""Formulas in stock sympy functions, built and printed so that sympy rewrites nothing on the way."""

from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy import Basic
from sympy.printing.str import StrPrinter

from infogap.core.language.atoms import Atom
from infogap.derive.notation import P

# Evaluating these is slow, or turns them into something that cancels or is huge.
_LAZY = (
    sp.Abs,
    sp.Min,
    sp.Max,
    sp.erfc,
    sp.lowergamma,
    sp.uppergamma,
    sp.loggamma,
    sp.LambertW,
    sp.sign,
    sp.re,
)


def filled(formula: Any, rule: Mapping[Any, Any]) -> Any:
    """`xreplace`, without asking sympy to decide conditions or to rewrite special functions."""
    done: dict[Basic, Basic] = dict(rule)

    def visit(node: Any) -> Any:
        if node not in done:
            done[node] = _rebuilt(node, [visit(part) for part in node.args])
        return done[node]

    return visit(formula)


def without_atoms(formula: Any) -> Any:
    """A formula or a condition with every atom replaced by its definition."""
    done: dict[Basic, Basic] = {}

    def visit(node: Any) -> Any:
        if node not in done:
            is_atom = isinstance(node, Atom)
            done[node] = visit(node.definition()) if is_atom else _rebuilt(node, list(map(visit, node.args)))
            if node.is_Relational:  # sympy would not compare the lower branch of W, thinking it complex
                lower = [call for call in done[node].atoms(sp.LambertW) if len(call.args) == 2]
                done[node] = filled(done[node], {call: sp.re(call, evaluate=False) for call in lower})
        return done[node]

    return visit(formula)


def sympy_text(formula: Basic) -> str:
    """Text that `sympify` reads back, given the symbols as its locals."""
    return str(_Printer(term_order(formula)).doprint(formula))


def plain_text(formula: Basic) -> str:
    """Text for people, in the style of the input: x^2, and, or, inf."""
    return str(_PlainPrinter(term_order(formula)).doprint(formula)).replace("**", "^")


def term_order(formula: Basic) -> dict[str, Any]:
    """A printer's settings. To sort terms sympy evaluates constants, which for an integral is slow."""
    return {"order": "none" if any(part.is_number for part in formula.atoms(sp.Integral)) else None}


def positive_first(terms: list[Any]) -> list[Any]:
    """The terms of a sum in the order in which people write them: m2 − m1."""
    return sorted(terms, key=lambda term: term.could_extract_minus_sign())


def one_root(product: Any) -> Any:
    """To be printed: √a·√b/√c as √(a·b/c), which sympy takes apart where the symbols are positive."""
    roots = [
        part
        for part in sp.Mul.make_args(product)
        if part.is_Pow and part.exp.is_Rational and not part.exp.is_Integer
    ]
    roots = [
        root for root in roots if root.base == 1 / (1 - P) or (root.base.is_Symbol and root.base.is_positive)
    ]
    roots = [root for root in roots if abs(root.exp) == abs(roots[0].exp)]
    if len(roots) < 2:
        return product
    power = max(root.exp for root in roots)
    inside = sp.Mul(*(root.base ** (root.exp / power) for root in roots))
    rest = [part for part in product.args if part not in roots]
    return sp.Mul(*rest, sp.Pow(inside, power, evaluate=False), evaluate=False)


def _rebuilt(node: Any, parts: list[Any]) -> Any:
    if all(new is old for new, old in zip(parts, node.args, strict=True)):
        return node
    if isinstance(node, sp.Piecewise):
        cases = [case for case in parts if case.cond != sp.false]
        return cases[0].expr if cases[0].cond == sp.true else sp.Piecewise(*cases, evaluate=False)
    is_lazy = node.is_Relational or isinstance(node, _LAZY)
    is_plain = all(part.is_Rational for part in parts) and not isinstance(node, sp.Function)
    return node.func(*parts, evaluate=False) if is_lazy and not is_plain else node.func(*parts)


class _Printer(StrPrinter):
    def _print_Mul(self, product: Any) -> str:
        merged = one_root(product)
        return str(super()._print_Mul(product) if merged is product else self._print(merged))

    def _print_Exp1(self, _: Basic) -> str:
        return "exp(1)"  # E may be the user's symbol


class _PlainPrinter(_Printer):
    def _as_ordered_terms(self, total: Any, order: Any = None) -> list[Any]:
        return positive_first(super()._as_ordered_terms(total, order))

    def _print_Relational(self, test: Any) -> str:
        return f"{self._print(test.lhs)} {test.rel_op.replace('==', '=')} {self._print(test.rhs)}"

    def _joined(self, test: Any, word: str) -> str:
        texts = ((self._print(part), isinstance(part, sp.And | sp.Or)) for part in sp.ordered(test.args))
        return f" {word} ".join(f"({text})" if is_compound else text for text, is_compound in texts)

    def _print_And(self, test: Any) -> str:
        return self._joined(test, "and")

    def _print_Or(self, test: Any) -> str:
        return self._joined(test, "or")

    def _print_Implies(self, test: Any) -> str:
        return f"{self._print(test.args[1])} wherever {self._print(test.args[0])}"

    def _print_Not(self, test: Any) -> str:
        return f"not ({self._print(test.args[0])})"

    def _print_Piecewise(self, formula: Any) -> str:
        parts = [part for case in formula.args for part in case.args if part != sp.true]
        return f"piecewise({', '.join(map(self._print, parts))})"

    def _print_Infinity(self, _: Basic) -> str:
        return "inf"

    def _print_NegativeInfinity(self, _: Basic) -> str:
        return "-inf"
