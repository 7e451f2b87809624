"""Symbols in place of large numeric shapes, because sympy would multiply out (θ/s)^5000 or Γ(10⁶)."""

from dataclasses import replace
from typing import Any

import sympy as sp
from sympy import Expr, Symbol

from infogap.core.language.atoms import unfold
from infogap.core.language.rewriting import is_unchanged, transformed
from infogap.derive.laws.law import Law
from infogap.derive.paper.setting import Setting

SMALL, MODERATE = 4, 200  # bounds on a numerator and a denominator that may be left in place
_MAX_ARGUMENTS = 400
_INERT = (sp.hyper, sp.betainc, sp.betainc_regularized)  # they need no `evaluate=False`, and may refuse it


def with_symbolic_shapes(setting: Setting, limit: int = SMALL) -> tuple[Setting, dict[Symbol, Expr]]:
    """The setting with a symbol for each shape past the limit, and the value of each symbol."""
    symbols: dict[Expr, Symbol] = {}

    def hold(law: Law) -> Law:
        abstract, values = law.abstracted
        large = {
            name for name, value in values.items() if value.is_Rational and max(value.p, value.q) > limit
        }
        if not large or len(values) > _MAX_ARGUMENTS:
            return law
        shapes, names = large & _shapes(abstract), iter(values)

        def argument(value: Expr, _: bool) -> Expr:
            if value in (sp.oo, -sp.oo) or next(names) not in shapes or value <= 0:
                return value
            return symbols.setdefault(value, Symbol(f"_h{len(symbols)}", positive=True))

        return law.map_arguments(argument) if shapes else law

    result = replace(setting, class1=hold(setting.class1), class2=hold(setting.class2))
    return result, {symbol: value for value, symbol in symbols.items()}


def with_numeric_shapes(formula: Any, values: dict[Symbol, Expr]) -> Any:
    """With the numbers put back, and only arithmetic on them carried out."""
    return transformed(formula, _built, values) if values else formula


def _built(node: Any, parts: list[Any]) -> Any:
    if is_unchanged(node, parts):
        return node
    is_rational = all(part.is_Rational for part in parts)
    if node.is_Add or (
        is_rational and (node.is_Mul or node.is_Relational or (node.is_Pow and node.exp.is_Integer))
    ):
        return node.func(*parts)
    if node.is_Mul:
        factors = [factor for part in parts for factor in sp.Mul.make_args(part)]
        number = sp.Mul(*(factor for factor in factors if factor.is_Rational))
        rest = [factor for factor in factors if not factor.is_Rational]
        return sp.Mul(*([number] if number != 1 else []), *rest, evaluate=False) if number else number
    if node.is_Pow or node.is_Relational or (isinstance(node, sp.Function) and not isinstance(node, _INERT)):
        return node.func(*parts, evaluate=False)
    return node.func(*parts)


def _shapes(law: Law) -> set[Symbol]:
    """The symbols that are in an exponent of the density, or in one of its gamma functions."""
    density = unfold(sp.S(law.at().pdf))
    places = [power.exp for power in density.atoms(sp.Pow)] + list(density.atoms(sp.gamma, sp.beta))
    return set().union(*(place.free_symbols for place in places))
