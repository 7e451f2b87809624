"""Formulas written back in the grammar that users type."""

from decimal import Decimal

import sympy as sp
from sympy import Basic, Expr
from sympy.printing.str import StrPrinter

_SPELLING = {"Abs": "abs", "LambertW": "lambertw", "Min": "min", "Max": "max"}


class _Grammar(StrPrinter):
    def _print_Function(self, node: Expr) -> str:
        name = node.func.__name__
        return f"{_SPELLING.get(name, name)}({self.stringify(node.args, ', ')})"

    def _print_LatticeOp(self, node: Expr) -> str:
        first, *rest = sorted(node.args, key=sp.default_sort_key)
        return f"{_SPELLING[node.func.__name__]}({self._print(first)}, {self._print(node.func(*rest))})"

    def _print_Integer(self, node: sp.Integer) -> str:
        return str(Decimal(node.p))  # str(int) refuses long numbers

    def _print_Rational(self, node: sp.Rational) -> str:
        return f"{Decimal(node.p)}/{Decimal(node.q)}"

    def _print_Exp1(self, _: Expr) -> str:
        return "exp(1)"

    def _print_Infinity(self, _: Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, _: Expr) -> str:
        return "-inf"

    def _print_expint(self, node: Expr) -> str:
        order, z = node.args
        return f"({self._print(z ** (order - 1))}*uppergamma({self.stringify((1 - order, z), ', ')}))"

    def _print_Relational(self, node: Basic) -> str:
        return f"{self._print(node.lhs)} {node.rel_op} {self._print(node.rhs)}"

    def _print_ITE(self, node: Basic) -> str:
        return f"({self._print(node.to_nnf())})"

    def _print_Piecewise(self, node: sp.Piecewise) -> str:
        parts = [part for case in node.args for part in case.args]
        return f"piecewise({self.stringify(parts[:-1] if parts[-1] == sp.true else [*parts, 0], ', ')})"


def abridged(text: str) -> str:
    """Short enough for a one-line message."""
    return text if len(text) <= 90 else text[:87] + "..."


def written(formula: Basic) -> str:
    return _Grammar().doprint(formula).replace("**", "^")
