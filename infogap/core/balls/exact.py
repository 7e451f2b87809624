"""Formulas and statements at exact values. Every case and every comparison is settled by `sign`."""

from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Backend
from infogap.core.balls.constants import guarded_call
from infogap.core.balls.real import BALLS
from infogap.core.balls.signs import sign
from infogap.core.language.atoms import Atom
from infogap.core.language.logic import Both, Either, If, Iff, Typed, Untrue, rebuilt
from infogap.core.language.rewriting import transformed

Values = Mapping[Symbol, Expr]

_SIGNS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}


def exactly_at(formula: Basic, values: Values) -> Any:
    """`formula` with the values put in, within the budget of `guarded_call`. Symbols may remain."""
    return transformed(sp.S(formula), _rebuilt_exactly, values)


def _rebuilt_exactly(node: Any, parts: list[Any]) -> Any:
    if isinstance(node, Atom) and node.elementary:  # its definition may hold a power, which must be guarded
        slots = sp.symbols(f"z:{len(parts)}", cls=sp.Dummy, real=True)
        return exactly_at(node.func(*slots).definition(), dict(zip(slots, parts, strict=True)))
    if isinstance(node, sp.Piecewise):
        while parts and (truth := holds(parts[0].cond)) is not None:
            if truth:
                return parts[0].expr
            parts = parts[1:]
        return rebuilt(node, parts) if parts else sp.nan
    if isinstance(node, sp.Abs | sp.sign) and (side := sign(parts[0])) is not None:
        return side * parts[0] if isinstance(node, sp.Abs) else sp.S(side)
    if isinstance(node, sp.Min | sp.Max):
        return extreme(node.func, *parts)
    if isinstance(node, sp.Abs | sp.sign) and parts[0].is_number:
        return node.func(*parts, evaluate=False)
    if isinstance(node, Boolean | ExprCondPair | sp.Tuple | sp.Integral):
        return rebuilt(node, parts)
    return guarded_call(node.func, *parts)


def extreme(kind: Any, *values: Expr) -> Expr:
    """sp.Min or sp.Max of the values, without those that another certainly beats."""
    kept: list[Expr] = []
    for value in values:
        tests = [relation(value, "<=" if kind is sp.Min else ">=", other) for other in kept]
        if sp.false not in tests:
            kept = [*(other for other, test in zip(kept, tests, strict=True) if test != sp.true), value]
    return kind(*kept, evaluate=not any(value.is_number for value in kept)) if len(kept) > 1 else kept[0]


def relation(left: Expr, operation: str, right: Expr = sp.S.Zero) -> Boolean:
    """A comparison: true or false if its sides differ by a constant of known sign, and else as written."""
    side = 0 if left == right else sign(left - right)
    return sp.Rel(left, right, operation, evaluate=False) if side is None else sp.S(side in _SIGNS[operation])


def holds(statement: Any, values: Values | None = None, backend: Backend = BALLS) -> bool | None:
    """Whether a statement is true at exact values; None if that is not known."""
    if statement in (sp.true, sp.false):
        return bool(statement)
    if statement.is_Relational:
        try:
            side = sign(exactly_at(statement.lhs - statement.rhs, values or {}), backend)
        except (TypeError, ValueError):  # sympy refuses a function outside its domain
            return None
        return None if side is None else side in _SIGNS[statement.rel_op]
    parts = statement.args
    if isinstance(statement, Typed):
        return holds(parts[0], values, backend)
    if isinstance(statement, Untrue | sp.Not):
        inner = holds(parts[0], values, backend)
        return None if inner is None else not inner
    if isinstance(statement, If | sp.Implies):
        return holds(Either(Untrue(parts[0]), parts[1]), values, backend)
    if isinstance(statement, Iff):
        return holds(Both(If(*parts), If(*parts[::-1])), values, backend)
    if not isinstance(statement, Both | Either | sp.And | sp.Or):
        return None
    decisive, is_unknown = isinstance(statement, Either | sp.Or), False
    for part in parts:
        if (truth := holds(part, values, backend)) is decisive:
            return decisive
        is_unknown |= truth is None
    return None if is_unknown else not decisive


def shortest(statement: Boolean, values: Values, backend: Backend = BALLS) -> Values:
    """Values with as few digits as keep a statement true, for a message."""
    for digits in (1, 2, 3, 6, 12, 24, 48):
        rounded = {symbol: sp.Rational(str(value.evalf(digits))) for symbol, value in values.items()}
        if holds(statement, rounded, backend):
            return rounded
    return values
