"""A law without symbols, cut at its breaks into segments on each of which one analytic formula holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

import sympy as sp
from sympy import Expr

from infogap.core.balls.signs import by_value, distinct
from infogap.derive.laws.family import Piece
from infogap.derive.laws.flattening import inner_point
from infogap.derive.laws.lattice import require_density
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.errors import InputError


class Segments:
    """Segment i lies between edges[i] and edges[i + 1]; the first and last edges are infinite.

    Formulas are in x and in the placeholders of `values`, so all laws of one form share them.
    """

    def __init__(self, law: Law) -> None:
        require_numbers(law)
        require_density(law)
        self.law = law
        self._abstract, self.values = law.abstracted
        self.edges = distinct([-sp.oo, *law.breaks, sp.oo])
        ranks = tuple(bisect_left(self.edges, by_value(point), key=by_value) for point in law.breaks)
        self._pieces = _shared_pieces(self._abstract, ranks)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def find(self, point: Expr) -> int:
        """The segment that holds a point, or starts at it."""
        return min(bisect_right(self.edges, by_value(point), key=by_value), len(self)) - 1

    def piece(self, segment: int) -> Piece:
        return self._piece(2 * segment + 1)

    def piece_at_edge(self, edge: int) -> Piece:
        """Tails that are valid at the edge itself, where those of a segment may be 0/0."""
        return self._piece(2 * edge)

    def _piece(self, position: int) -> Piece:
        if position not in self._pieces:
            index, inside = divmod(position, 2)
            sample = inner_point(*self.edges[index : index + 2]) if inside else self.edges[index]
            values = {**self.values, x: sample}

            def locate(point: Expr, edges: Sequence[Expr]) -> int:
                here = by_value(point.xreplace(values))
                passed = bisect_right(edges, here, key=lambda edge: by_value(edge.xreplace(values)))
                return -1 if here == by_value(edges[0].xreplace(values)) else passed - 1

            self._pieces[position] = self._abstract.at(x, locate)
        return self._pieces[position]


def require_numbers(law: Law) -> None:
    if law.free_symbols:
        name = min(symbol.name for symbol in law.free_symbols)
        hint = "" if law.has_atoms else "; `derive` takes symbols"
        raise InputError(f"{name!r} is a free symbol, and a number is needed here{hint}")


@lru_cache(maxsize=256)
def _shared_pieces(abstract: Law, ranks: tuple[int, ...]) -> dict[int, Piece]:
    """Which formula applies where depends on the values only through the order of the breaks."""
    return {}
