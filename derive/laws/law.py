"""Distributions of one variable: members of families, and their mixtures.

A law gives its formulas at a point. With symbols they are Piecewise; a caller that knows where the
point lies passes its own `locate`, and gets the one analytic piece that applies.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy as sp
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.exact import extreme
from infogap.core.language.printing import shown
from infogap.derive.laws.components import Component, ComponentMaker
from infogap.derive.laws.family import Piece, Shape, required, required_at
from infogap.derive.notation import x

# The index of the piece that holds a point, among those that the edges bound: -1 at or below the
# first edge, len(edges) - 1 at or above the last, and None if it cannot be told.
Locate = Callable[[Expr, Sequence[Expr]], int | None]
# Replaces an argument; the flag says whether that argument is always positive.
Substitute = Callable[[Expr, bool], Expr]

BELOW = Piece(S.Zero, S.One, S.Zero)
ABOVE = Piece(S.One, S.Zero, S.Zero)


@dataclass(frozen=True)
class Blend(Piece):
    """A piece of a mixture, which remembers the non-negative terms of its density."""

    terms: tuple[Expr, ...]


def density_terms(piece: Piece) -> tuple[Expr, ...]:
    """Non-negative terms that sum to the density; none where it is 0."""
    return tuple(term for term in (piece.terms if isinstance(piece, Blend) else (piece.pdf,)) if term != 0)


def anywhere(point: Expr, edges: Sequence[Expr]) -> None:
    return None


class Law(ABC):
    @property
    @abstractmethod
    def support(self) -> tuple[Expr, Expr]:
        """The ends of the smallest interval that the declaration confines the mass to."""

    @property
    @abstractmethod
    def breaks(self) -> tuple[Expr, ...]:
        """Every point at which a formula may change, ends included, in no order."""

    @property
    @abstractmethod
    def conditions(self) -> tuple[Boolean, ...]:
        """What its symbols must satisfy, beyond their assumptions."""

    @abstractmethod
    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        """The tails and density at `point`."""

    @abstractmethod
    def map_arguments(self, substitute: Substitute) -> "Law":
        """The same law with each of its arguments replaced."""

    @abstractmethod
    def __str__(self) -> str:
        """The law in the grammar of distributions."""

    @property
    @abstractmethod
    def members(self) -> tuple["Member", ...]:
        """The members of families, and the typed densities, from which it is built."""

    @property
    def shares(self) -> list[tuple[Expr, "Law"]]:
        """As a mixture: each weight with its part."""
        return [(S.One, self)]

    @property
    def placement(self) -> tuple["Law", Expr, Expr]:
        """As offset + slope·Y: the law of Y, the offset and the slope."""
        return self, S.Zero, S.One

    @property
    def has_atoms(self) -> bool:
        """Whether it is declared with points that carry mass. If so it has no formulas `at` a point."""
        return False

    def components(self, maker: ComponentMaker) -> list[Component]:
        """As a sum of parts, each of which has either atoms alone or a density alone."""
        return [maker.of_density(self)]

    @property
    def typed_parts(self) -> list["Member"]:
        return [member for member in self.members if member.is_typed]

    @property
    def needs_quadrature(self) -> bool:
        """Whether a typed density in it was left with an integral for a tail."""
        return any(piece.cdf.has(sp.Integral) for part in self.typed_parts for piece in part.shape.pieces)

    @cached_property
    def free_symbols(self) -> frozenset[Symbol]:
        return frozenset().union(*(value.free_symbols for value in self.abstracted[1].values()))

    @cached_property
    def abstracted(self) -> tuple["Law", dict[Symbol, Expr]]:
        """The law with a placeholder for each argument, and the value of each placeholder.

        Numerics compile this form: once for all members of a family, and with no value spread
        through a formula by sympy's arithmetic.
        """
        values: dict[Symbol, Expr] = {}

        def placeholder(value: Expr, positive: bool) -> Expr:
            if value in (sp.oo, -sp.oo):
                return value
            name = f"_{len(values)}"
            symbol = Symbol(name, positive=True) if positive else Symbol(name, real=True)
            values[symbol] = value
            return symbol

        return self.map_arguments(placeholder), values


@dataclass(frozen=True)
class Member(Law):
    """A catalogue family or a typed density, with arguments for the symbols of its shape."""

    name: str  # the family's name, or the whole text of a typed density
    shape: Shape
    symbols: tuple[Symbol, ...]
    arguments: tuple[Expr, ...]

    @cached_property
    def _values(self) -> dict[Symbol, Expr]:
        return dict(zip(self.symbols, self.arguments, strict=True))

    @property
    def is_typed(self) -> bool:
        return "(" in self.name

    @property
    def members(self) -> tuple["Member", ...]:
        return (self,)

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.breaks[0], self.breaks[-1]

    @cached_property
    def breaks(self) -> tuple[Expr, ...]:
        return tuple(edge.xreplace(self._values) for edge in self.shape.edges)

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        domains = [required(value, ">") for symbol, value in self._values.items() if symbol.is_positive]
        domains += [required(value, ">=") for symbol, value in self._values.items() if _may_be_zero(symbol)]
        return still_open([*domains, *(required_at(test, self._values) for test in self.shape.conditions)])

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        rule = {**self._values, x: point}
        return select(point, self.breaks, lambda index: self.shape.pieces[index].xreplace(rule), locate)

    def map_arguments(self, substitute: Substitute) -> "Member":
        arguments = (substitute(value, bool(symbol.is_positive)) for symbol, value in self._values.items())
        return replace(self, arguments=tuple(arguments))

    def __str__(self) -> str:
        return self.name if self.is_typed else f"{self.name}({', '.join(map(shown, self.arguments))})"


@dataclass(frozen=True)
class Mixture(Law):
    weights: tuple[Expr, ...]  # positive, and summing to 1
    parts: tuple[Law, ...]

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(member for part in self.parts for member in part.members)

    @property
    def shares(self) -> list[tuple[Expr, Law]]:
        return list(zip(self.weights, self.parts, strict=True))

    @property
    def has_atoms(self) -> bool:
        return any(part.has_atoms for part in self.parts)

    def components(self, maker: ComponentMaker) -> list[Component]:
        return [each.times(weight) for weight, part in self.shares for each in part.components(maker)]

    @property
    def support(self) -> tuple[Expr, Expr]:
        lows, highs = zip(*(part.support for part in self.parts), strict=True)
        return extreme(sp.Min, *lows), extreme(sp.Max, *highs)

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return tuple(point for part in self.parts for point in part.breaks)

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        own = [*(required(weight, ">") for weight in self.weights), sums_to_one(sp.Add(*self.weights))]
        return still_open([*own, *(test for part in self.parts for test in part.conditions)])

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        pieces = [part.at(point, locate) for part in self.parts]
        if set(pieces) in ({BELOW}, {ABOVE}):
            return pieces[0]
        columns = zip(*((piece.cdf, piece.sf, piece.pdf) for piece in pieces), strict=True)
        cdf, sf, pdf = (sp.Add(*map(sp.Mul, self.weights, column)) for column in columns)
        shares = zip(self.weights, pieces, strict=True)
        return Blend(cdf, sf, pdf, tuple(w * term for w, piece in shares for term in density_terms(piece)))

    def map_arguments(self, substitute: Substitute) -> Law:
        weights = tuple(substitute(weight, True) for weight in self.weights)
        return Mixture(weights, tuple(part.map_arguments(substitute) for part in self.parts))

    def __str__(self) -> str:
        weights = (f"({shown(weight)})" if weight.is_Add else shown(weight) for weight in self.weights)
        return " + ".join(f"{weight}*{part}" for weight, part in zip(weights, self.parts, strict=True))


def select(point: Expr, edges: Sequence[Expr], piece: Callable[[int], Piece], locate: Locate) -> Piece:
    """The piece that holds a point, or else all of them by cases."""
    count = len(edges) - 1
    index = locate(point, edges)
    if index is not None:
        return BELOW if index < 0 else ABOVE if index >= count else piece(index)
    cases = [] if edges[0] == -sp.oo else [(BELOW, point <= edges[0])]
    cases += [(piece(i), sp.true if edges[i + 1] == sp.oo else point < edges[i + 1]) for i in range(count)]
    cases.append((ABOVE, sp.true))
    return Piece(
        *(
            sp.Piecewise(*((getattr(case, name), test) for case, test in cases))
            for name in ("cdf", "sf", "pdf")
        )
    )


def _may_be_zero(symbol: Symbol) -> bool:
    return bool(symbol.is_nonnegative and not symbol.is_positive)


def sums_to_one(total: Expr) -> Boolean:
    """The condition that some weights or masses sum to 1."""
    return sp.true if is_zero(total - 1) else required(total, "==", S.One)


def still_open(conditions: Sequence[Boolean]) -> tuple[Boolean, ...]:
    """Those not already known to hold."""
    return tuple(dict.fromkeys(test for test in conditions if test != sp.true))
