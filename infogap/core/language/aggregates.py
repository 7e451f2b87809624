"""Terms that bind a variable: the supremum of a set, and a sum of any number of terms.

The solver cannot look into one. What is known of it comes from the facts that a proof cites.
"""

from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Abbreviation,
    End,
    ForAll,
    If,
    Index,
    Quantifier,
    expanded,
    rebuilt,
    rising,
    substitute,
)


class Over(Quantifier):
    """Over(variable, body): what the members of a set satisfy, or the general term of a sum."""


class Aggregate(Expr):
    is_commutative = True
    is_extended_real = True
    is_number = False

    @property
    def variable(self) -> Symbol:
        return self.args[0].variables[0]

    def at(self, value: Any) -> Any:
        """The general term, or the condition on a member, at one value."""
        return substitute(self.args[0].body, {self.variable: value})


class Supremum(Aggregate):
    """Supremum(Over(α, condition)). It may be ∞, so like an `End` it is only ever compared."""


class Total(Aggregate):
    """Total(Over(j, term), K): the sum for j = 0, …, K − 1."""


def summed(index: Index, count: Any, term: Any) -> Expr:
    return Total(Over(index, term), sp.S(count))


def each(index: Index, count: Any, statement: Boolean) -> Boolean:
    return ForAll(index, If(rising(index, count), statement))


def may_be_infinite(side: Basic) -> bool:
    """Of one side of a comparison."""
    if isinstance(side, Abbreviation):
        return may_be_infinite(side.unfolded())
    if isinstance(side, sp.Piecewise):
        return any(may_be_infinite(value) for value, _ in side.args)
    return side is sp.oo or isinstance(side, Supremum | End)


@lru_cache(maxsize=1 << 14)
def canonical(node: Basic) -> Any:
    """One spelling, whatever was abbreviated and whatever the index of each sum is called."""
    node = expanded(node)
    if not node.has(Total):
        return node
    if not isinstance(node, Total):
        return rebuilt(node, [canonical(part) for part in node.args])
    index = Index(f"#{_height(node)}", real=True)
    return summed(index, node.args[1], canonical(node.at(index)))


def _height(node: Basic) -> int:
    return isinstance(node, Total) + max(map(_height, node.args), default=0)
