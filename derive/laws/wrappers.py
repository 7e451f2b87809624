"""Laws made from one other: truncated, shifted or scaled."""

from dataclasses import dataclass

import sympy as sp
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import extreme
from infogap.core.language.atoms import Between
from infogap.core.language.printing import shown
from infogap.derive.laws.components import Component, ComponentMaker
from infogap.derive.laws.family import Piece, required
from infogap.derive.laws.law import (
    ABOVE,
    BELOW,
    Blend,
    Law,
    Locate,
    Member,
    Substitute,
    anywhere,
    density_terms,
    select,
    still_open,
)
from infogap.derive.notation import x


@dataclass(frozen=True)
class _Wrapper(Law):
    """A law made from one other."""

    inner: Law

    @property
    def members(self) -> tuple[Member, ...]:
        return self.inner.members

    @property
    def has_atoms(self) -> bool:
        return self.inner.has_atoms


@dataclass(frozen=True)
class Truncated(_Wrapper):
    """An atom at either end is kept."""

    low: Expr
    high: Expr

    @property
    def support(self) -> tuple[Expr, Expr]:
        low, high = self.inner.support
        return extreme(sp.Max, low, self.low), extreme(sp.Min, high, self.high)

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return (self.low, self.high, *self.inner.breaks)

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        low, high = self.inner.support
        pairs = (self.low, self.high), (self.low, high), (low, self.high)
        order = "<=" if self.has_atoms else "<"
        return still_open([*(required(start, order, stop) for start, stop in pairs), *self.inner.conditions])

    def components(self, maker: ComponentMaker) -> list[Component]:
        if not self.has_atoms:
            return super().components(maker)
        kept = [*filter(None, (each.within(self.low, self.high) for each in self.inner.components(maker)))]
        total = sp.Add(*(each.total for each in kept))
        return [each.times(1 / total) for each in kept]

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        def inside(_: int) -> Piece:
            low = BELOW if self.low == -sp.oo else self.inner.at(self.low, locate)
            high = ABOVE if self.high == sp.oo else self.inner.at(self.high, locate)
            here = self.inner.at(point, locate)
            mass = _between(low, high)
            if mass == 0 or here in (BELOW, ABOVE):  # with no mass at all, numerics refuse the law
                return BELOW if mass == 0 else here
            terms = tuple(term / mass for term in density_terms(here))
            return Blend(_between(low, here) / mass, _between(here, high) / mass, here.pdf / mass, terms)

        return select(point, (self.low, self.high), inside, locate)

    def map_arguments(self, substitute: Substitute) -> Law:
        inner = self.inner.map_arguments(substitute)
        return Truncated(inner, substitute(self.low, False), substitute(self.high, False))

    def __str__(self) -> str:
        return f"truncated({self.inner}, {shown(self.low)}, {shown(self.high)})"


@dataclass(frozen=True)
class Shifted(_Wrapper):
    by: Expr

    @property
    def support(self) -> tuple[Expr, Expr]:
        low, high = self.inner.support
        return low + self.by, high + self.by

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return tuple(point + self.by for point in self.inner.breaks)

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        return self.inner.conditions

    @property
    def placement(self) -> tuple[Law, Expr, Expr]:
        law, offset, slope = self.inner.placement
        return law, offset + self.by, slope

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        return self.inner.at(point - self.by, locate)

    def components(self, maker: ComponentMaker) -> list[Component]:
        return [each.moved(x + self.by, 1) for each in self.inner.components(maker)]

    def map_arguments(self, substitute: Substitute) -> Law:
        return Shifted(self.inner.map_arguments(substitute), substitute(self.by, False))

    def __str__(self) -> str:
        return f"shifted({self.inner}, {shown(self.by)})"


@dataclass(frozen=True)
class Scaled(_Wrapper):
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
        return still_open([required(self.by, ">"), *self.inner.conditions])

    @property
    def placement(self) -> tuple[Law, Expr, Expr]:
        law, offset, slope = self.inner.placement
        return law, offset * self.by, slope * self.by

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        piece = self.inner.at(point / self.by, locate)
        if piece in (BELOW, ABOVE):
            return piece
        terms = tuple(term / self.by for term in density_terms(piece))
        return Blend(piece.cdf, piece.sf, piece.pdf / self.by, terms)

    def components(self, maker: ComponentMaker) -> list[Component]:
        return [each.moved(x * self.by, 1) for each in self.inner.components(maker)]

    def map_arguments(self, substitute: Substitute) -> Law:
        return Scaled(self.inner.map_arguments(substitute), substitute(self.by, True))

    def __str__(self) -> str:
        return f"scaled({self.inner}, {shown(self.by)})"

    def _moved(self, point: Expr) -> Expr:
        return point if point in (sp.oo, -sp.oo) else point * self.by


def _between(left: Piece, right: Piece) -> Expr:
    if left == BELOW:
        return right.cdf
    if right == ABOVE:
        return left.sf
    return S.Zero if left == right else Between(left.cdf, left.sf, right.cdf, right.sf)
