"""A law stretched about 0, which gives a scale to the families that have none."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.derive.constants import shown
from infogap.derive.family import Piece
from infogap.derive.laws import ABOVE, BELOW, Blend, Law, Locate, Substitute, density_terms
from infogap.derive.notation import x


def _anywhere(point: Expr, edges: Sequence[Expr]) -> None:
    return None


@dataclass(frozen=True)
class Scaled(Law):
    inner: Law
    by: Expr  # positive

    @property
    def support(self) -> tuple[Expr, Expr]:
        low, high = self.inner.support
        return self._moved(low), self._moved(high)

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return tuple(map(self._moved, self.inner.breaks))

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        return self.inner.conditions if self.by.is_positive else (self.by > 0, *self.inner.conditions)

    def at(self, point: Expr = x, locate: Locate = _anywhere) -> Piece:
        piece = self.inner.at(point / self.by, locate)
        if piece in (BELOW, ABOVE):
            return piece
        terms = tuple(term / self.by for term in density_terms(piece))
        return Blend(piece.cdf, piece.sf, piece.pdf / self.by, terms)

    def map_arguments(self, substitute: Substitute) -> Law:
        return Scaled(self.inner.map_arguments(substitute), substitute(self.by, True))

    def __str__(self) -> str:
        return f"scaled({self.inner}, {shown(self.by)})"

    def _moved(self, point: Expr) -> Expr:
        return point if point in (sp.oo, -sp.oo) else point * self.by
