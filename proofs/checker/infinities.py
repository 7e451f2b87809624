"""Arithmetic with an infinite robustness. What has no value there, such as ∞ − ∞, leaves a proviso."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import least, proviso, rising, unequal

_FAULT = "an infinite value may be used where it has no meaning, as in ∞ − ∞ or 0·∞"


class Infinite(sp.Function):
    """∞, with the sign of its argument, which is not 0."""


def is_infinite(*terms: Expr) -> bool:
    return any(isinstance(term, Infinite) for term in terms)


def applied(head: str, parts: Sequence[Expr], operations: list[Basic]) -> Expr:
    """An operation of the grammar, of whose arguments some are infinite."""
    signs = [part.args[0] for part in parts if is_infinite(part)]
    finite = [part for part in parts if not is_infinite(part)]
    if head in ("neg", "abs", "1/"):
        return {"neg": Infinite(-signs[0]), "abs": Infinite(1), "1/": sp.S.Zero}[head]
    if head == "+":
        operations += [proviso(rising(0, signs[0] * other), _FAULT) for other in signs[1:]]
        return Infinite(signs[0])
    if head == "*":
        operations += [proviso(unequal(factor, 0), _FAULT) for factor in finite]
        return Infinite(sp.Mul(*signs, *finite))
    operations += [proviso(rising(0, each), _FAULT) for each in signs]
    if head in ("min", "max") and finite:
        return Infinite(1) if head == "max" else least(*finite)
    if head == "^" and is_infinite(parts[0]) and finite:
        operations.append(proviso(rising(0, finite[0]), _FAULT))
        return Infinite(1)
    if head in ("min", "max") or (head in ("sqrt", "cbrt", "exp", "log", "ln", "log1p") and len(parts) == 1):
        return Infinite(1)
    return must_be_finite(Infinite(1), operations)


def must_be_finite(term: Expr, operations: list[Basic]) -> Expr:
    if is_infinite(term):
        operations.append(proviso(sp.false, "a value may be infinite where a real number is needed"))
    return sp.S.One if is_infinite(term) else term


def compared(relation: Any, left: Expr, right: Expr) -> Boolean:
    if is_infinite(left, right):
        left, right = (_side(each.args[0]) if is_infinite(each) else sp.S.Zero for each in (left, right))
    return relation(left, right, evaluate=False)


def _side(term: Expr) -> Expr:
    return sp.sign(term, evaluate=term.is_Rational)
