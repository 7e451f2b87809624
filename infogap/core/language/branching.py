"""Terms that are defined by cases: absolute values, signs, maxima, minima and piecewise formulas."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Both, Untrue, negation_normal, ordered, rising


@lru_cache(maxsize=4096)
def branches(node: Any) -> list[tuple[Expr, Boolean]]:
    """The values that a term takes by cases, each with its condition; the last is "otherwise"."""
    if isinstance(node, sp.Abs):
        return [(-node.args[0], rising(node.args[0], 0)), (node.args[0], sp.true)]
    if isinstance(node, sp.sign):
        return [
            (-sp.S.One, rising(node.args[0], 0)),
            (sp.S.One, rising(0, node.args[0])),
            (sp.S.Zero, sp.true),
        ]
    if isinstance(node, sp.Max | sp.Min):
        order, parts = (1 if isinstance(node, sp.Min) else -1), node.args
        return [
            (part, Both(*(ordered(*(part, later)[::order]) for later in parts[i + 1 :])))
            for i, part in enumerate(parts)
        ]
    is_total = isinstance(node, sp.Piecewise) and node.args[-1].cond == sp.true
    return [pair.args for pair in node.args] if is_total else []


def guarded_branches(node: Expr) -> Iterator[tuple[Expr, Boolean]]:
    """The same, each with the whole condition under which it is taken."""
    before: list[Boolean] = []
    for value, condition in branches(node):
        yield value, negation_normal(Both(*before, condition) if condition != sp.true else Both(*before))
        before.append(Untrue(condition))


def case_in(formula: Basic, variable: Symbol | None = None) -> Expr | None:
    """The outermost part that is defined by cases, and that has the variable, or else any."""
    walk = sp.preorder_traversal(formula)
    for node in walk:
        if isinstance(node, sp.Integral):
            walk.skip()
        elif branches(node) and (variable in node.free_symbols if variable else node.free_symbols):
            return node
    return None
