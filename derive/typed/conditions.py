"""Conditions on a whole density that algebra could not settle, in a form that balls can check later."""

import sympy as sp
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.derive.notation import x


def throughout(test: Relational, low: Expr, high: Expr) -> Boolean:
    """`test` holds for every x between `low` and `high`."""
    return sp.Implies(sp.And(low < x, x < high), test)


def read_throughout(condition: Boolean) -> tuple[Relational, Expr, Expr] | None:
    """The arguments of `throughout`; None for any other condition."""
    if x not in condition.free_symbols:
        return None
    if not isinstance(condition, sp.Implies):
        return condition, -sp.oo, sp.oo
    premise, test = condition.args
    bounds = sp.And.make_args(premise)
    lows = [bound.lts for bound in bounds if bound.gts == x]
    highs = [bound.gts for bound in bounds if bound.lts == x]
    return test, (lows or [-sp.oo])[0], (highs or [sp.oo])[0]
