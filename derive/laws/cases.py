"""Families whose formulas or support change with a parameter, as they do with the sign of a shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.derive.laws.family import Family, Shape, required_at


def either(test: Boolean, then: Expr, otherwise: Expr) -> Expr:
    """A formula that depends on a test of the parameters alone."""
    return sp.Piecewise((then, test), (otherwise, True))


@dataclass(frozen=True)
class _ByCases(Family):
    def shape(self, arguments: Sequence[Expr]) -> Shape:
        general, values = super().shape(arguments), dict(zip(self.symbols, arguments, strict=True))
        truths = ((test, required_at(test, values)) for test in _tests(general))
        return _settled(general, tuple(pair for pair in truths if pair[1] in (sp.true, sp.false)))


def by_cases(family: Family) -> Family:
    """Each member keeps only the cases of `either` that its arguments leave open."""
    return _ByCases(family.name, family.about, family.parameters, family.declare, family.synonyms)


@cache
def _tests(shape: Shape) -> tuple[Boolean, ...]:
    formulas = sp.Tuple(*shape.edges, *((piece.cdf, piece.sf, piece.pdf) for piece in shape.pieces))
    return tuple(sp.ordered(formulas.atoms(sp.core.relational.Relational)))


@cache
def _settled(shape: Shape, truths: tuple[tuple[Boolean, Boolean], ...]) -> Shape:
    rule = dict(truths)
    edges = tuple(edge.xreplace(rule) for edge in shape.edges)
    return replace(shape, edges=edges, pieces=tuple(piece.xreplace(rule) for piece in shape.pieces))
