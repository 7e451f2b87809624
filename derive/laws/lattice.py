"""How a family on whole numbers is declared, and the law of one of its members."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy import Expr
from sympy.functions.combinatorial.numbers import stirling
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import exactly_at, holds
from infogap.core.language.printing import abridged
from infogap.derive.laws.components import Component, ComponentMaker
from infogap.derive.laws.family import ORDERS, Piece, Shape
from infogap.derive.laws.law import Law, Locate, Member, anywhere
from infogap.derive.notation import x
from infogap.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Lattice(Shape):
    """Mass on each whole number from one edge to the other.

    The one piece has Pr(X ≤ x) and Pr(X > x) for whole x short of the last, and the mass as its pdf.
    """

    is_summed: bool  # then the tails have no formula
    ratio: Expr | None  # mass(x + 1)/mass(x)
    is_log_concave: bool  # so that the ratio falls, and a sum of masses can stop early on either side
    ceiling: Expr | None  # a bound on every ratio, which lets a sum stop on the upper side
    # With no `ratio`: two formulas that enclose it going down from 0, and two going up.
    ratio_bounds: tuple[tuple[Expr, ...], ...]
    certain: tuple[tuple[Boolean, Expr], ...]  # cases in which the formulas fail, as one value has all mass


def counting(
    first: Expr | int,
    last: Expr | int,
    mass: Expr,
    *,
    ratio: Expr | None,
    moment: Callable[[int], Expr],
    tails: tuple[Expr, Expr] | None = None,
    is_log_concave: bool = False,
    ceiling: Expr | None = None,
    ratio_bounds: tuple[tuple[Expr, ...], ...] = ((), ()),
    moments_below: Expr = sp.oo,
    certain: Sequence[tuple[Boolean, Expr | int]] = (),
    given: Sequence[Boolean] = (),
) -> Lattice:
    cdf, sf = tails or (sp.nan, sp.nan)
    return Lattice(
        (sp.S(first), sp.S(last)),
        (Piece(cdf, sf, mass),),
        tuple(given),
        is_summed=tails is None,
        ratio=ratio,
        is_log_concave=is_log_concave,
        ceiling=ceiling,
        ratio_bounds=ratio_bounds,
        certain=tuple((case, sp.S(value)) for case, value in certain),
        moments=tuple(map(moment, ORDERS)),
        moments_below=moments_below,
    )


def from_factorial(moment: Callable[[int], Expr]) -> Callable[[int], Expr]:
    """The means of powers, from those of X·(X − 1)·…, with that many factors."""
    return lambda order: sp.Add(*(stirling(order, j) * moment(j) for j in range(1, order + 1)))


@dataclass(frozen=True)
class Count(Member):
    shape: Lattice

    @property
    def has_atoms(self) -> bool:
        return True

    @property
    def certain_value(self) -> Expr | None:
        """The one value that has all the mass, if the arguments leave no other."""
        for case, value in self.shape.certain:
            if holds(case, self._values):
                return self.filled(value)
        first, last = self.support
        return first if first == last else None

    def filled(self, formula: Expr) -> Expr:
        """A formula of the declaration, at this member's arguments."""
        return exactly_at(formula, self._values)

    def moment(self, order: int) -> Expr:
        """The mean of X^order, for an order from 0 to 4; oo if the sum diverges."""
        if order == 0:
            return sp.S.One
        if (value := self.certain_value) is not None:
            return value**order
        bound = self.filled(self.shape.moments_below)
        exists = bound is sp.oo or holds(sp.Lt(order, bound, evaluate=False))
        if exists is False:
            return sp.oo
        mean = self.filled(self.shape.moments[order - 1])
        return mean if exists else sp.Piecewise((mean, order < bound), (sp.oo, True))

    def components(self, maker: ComponentMaker) -> list[Component]:
        return [maker.of_count(self)]

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        raise without_density(self)


def without_density(law: Law) -> InputError:
    return InputError(
        f"{abridged(str(law))} has atoms, and these formulas need a density; "
        "`eval`, `solve`, `decide`, `table` and `plot` take it"
    )


def require_density(*laws: Law) -> None:
    for law in laws:
        if law.has_atoms:
            raise without_density(law)
