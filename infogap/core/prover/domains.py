"""What must hold for a statement to mean anything: no division by zero, no function outside its domain."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from infogap.core.language.functions import domain
from infogap.core.language.logic import (
    Abbreviation,
    Both,
    Either,
    ForAll,
    HasSlope,
    If,
    Property,
    Proviso,
    Quantifier,
    Untrue,
    names,
    unequal,
)


@dataclass(frozen=True)
class Need:
    condition: Boolean
    operation: Expr | Str  # or, of a proviso, its fault in words


@lru_cache(maxsize=1 << 14)
def needs(node: Basic) -> tuple[Need, ...]:
    """Inner operations first. A part may rely on the condition, or on the parts, that come before it."""
    return tuple(dict.fromkeys(_needs(node)))


def wherever_defined(term: Basic, statement: Boolean) -> Boolean:
    """For what sympy has built from a term, and may have simplified as if the term had a value."""
    conditions = [need.condition for need in needs(term)]
    return If(Both(*conditions), statement) if conditions else statement


def _needs(node: Any) -> Iterator[Need]:
    if isinstance(node, Abbreviation):
        yield from needs(node.unfolded())
    elif isinstance(node, Quantifier | sp.Lambda):
        for need in needs(node.args[-1]):
            bound = [variable for variable in node.variables if variable in names(need.condition)]
            yield Need(ForAll(*bound, need.condition), need.operation) if bound else need
    elif isinstance(node, HasSlope):
        yield from (need for part in node.args[1:] for need in needs(part))
    elif isinstance(node, Proviso):
        yield from (Need(need.condition, node.args[1]) for need in needs(node.args[0]))
        yield Need(*node.args)
    elif isinstance(node, Both | Either | If):
        before: list[Boolean] = []
        for part in node.args:
            yield from _under(before, part)
            before.append(Untrue(part) if isinstance(node, Either) else part)
    elif isinstance(node, sp.Piecewise):
        before = []
        for value, condition in node.args:
            yield from _under(before, condition)
            yield from _under([*before, condition], value)
            before.append(Untrue(condition))
        if node.args[-1].cond != sp.true:
            yield Need(Untrue(Both(*before)), node)
    elif isinstance(node, sp.Integral) and isinstance(node.limits[0][0], sp.Dummy):
        # Whoever made it has shown that it converges, for an integrand that may be singular at an end.
        yield from (need for end in node.limits[0][1:] for need in needs(end))
    elif isinstance(node, sp.Trace):
        for inverse in node.atoms(sp.Inverse):
            matrix = inverse.arg.arg if isinstance(inverse.arg, sp.Transpose) else inverse.arg
            yield Need(unequal(sp.Determinant(matrix), 0), inverse)
    elif not isinstance(node, Property | sp.MatrixExpr):
        for part in node.args:
            yield from needs(part)
        if conditions := domain(node):
            yield Need(Both(*conditions), node)


def _under(context: list[Boolean], part: Basic) -> Iterator[Need]:
    for need in needs(part):
        yield Need(If(Both(*context), need.condition), need.operation) if context else need
