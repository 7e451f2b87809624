"""Removing quantifiers, so that the solver sees only problems that it can decide.

An existential statement gets a new constant. A universal one is kept only at the points that the step
names, which weakens it: so "unsatisfiable" carries over to the original, and "satisfiable" does not.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from sympy import Basic, Symbol, Tuple
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import Aggregate
from infogap.core.language.logic import (
    Abbreviation,
    Both,
    Either,
    Exists,
    If,
    Iff,
    Property,
    Quantifier,
    Untrue,
    fresh,
    names,
    substitute,
)

# For each bound variable, the terms to put for it. Its own name is always tried unless terms are given.
# An abbreviation among the keys is left folded, as a statement of which nothing is known.
Points = Mapping[Any, Sequence[Any]]


class Grounder:
    def __init__(self, statements: Sequence[Boolean], points: Points) -> None:
        self.points = points
        self.taken = set().union(*map(names, statements))
        self.pointed = names(Tuple(*(term for terms in points.values() for term in terms)))
        self.weakened = False
        self.count = 0
        self.statements = [self._ground(statement, True, False) for statement in statements]

    def _ground(self, node: Any, asserted: bool, nested: bool) -> Boolean:
        if not has_quantifier(node):
            return node
        if isinstance(node, Abbreviation):
            return node if type(node) in self.points else self._ground(node.unfolded(), asserted, nested)
        if isinstance(node, Iff):
            return self._ground(Both(If(*node.args), If(*node.args[::-1])), asserted, nested)
        if isinstance(node, Untrue | If):
            first = self._ground(node.args[0], not asserted, nested)
            return node.func(first, *(self._ground(part, asserted, nested) for part in node.args[1:]))
        if isinstance(node, Both | Either):
            return node.func(*(self._ground(part, asserted, nested) for part in node.args))
        if not isinstance(node, Quantifier):
            raise ValueError(f"a quantifier cannot stand inside {type(node).__name__}")
        if isinstance(node, Exists) == asserted:
            constants = {variable: self._constant(variable, nested) for variable in node.variables}
            return self._ground(substitute(node.body, constants), asserted, nested)
        self.weakened = True
        choices = product(*(self.points.get(variable, [variable]) for variable in node.variables))
        instances = (substitute(node.body, dict(zip(node.variables, each, strict=True))) for each in choices)
        return (Both if asserted else Either)(*(self._ground(each, asserted, True) for each in instances))

    def _constant(self, variable: Symbol, nested: bool) -> Symbol:
        # One that depends on an instance must not be nameable as a point, or it could depend on itself.
        if nested:
            self.count += 1
            variable = type(variable)(f"{variable.name}!{self.count}")
        constant = fresh(variable, self.taken | self.pointed if nested else self.taken)
        self.taken.add(constant)
        return constant


@lru_cache(maxsize=1 << 14)
def has_quantifier(node: Basic) -> bool:
    if isinstance(node, Abbreviation):
        return has_quantifier(node.body)
    if isinstance(node, Aggregate):
        return False
    return isinstance(node, Quantifier) or any(map(has_quantifier, node.args))


def is_elementary(statement: Boolean) -> bool:
    """Whether the solver takes it as it stands: it has no quantifier, and is no property of a function."""
    return not has_quantifier(statement) and not isinstance(statement, Property)
