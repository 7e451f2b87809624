"""A density that is flat between edges."""

from dataclasses import dataclass
from itertools import pairwise

from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.printing import shown
from infogap.derive.laws.family import Piece, required
from infogap.derive.laws.law import Law, Locate, Member, Substitute, anywhere, select, still_open, sums_to_one
from infogap.derive.notation import x


@dataclass(frozen=True)
class Histogram(Law):
    """Both tails are kept at each edge, so that neither needs a subtraction."""

    edges: tuple[Expr, ...]
    masses: tuple[Expr, ...]
    below: tuple[Expr, ...]
    above: tuple[Expr, ...]

    @property
    def members(self) -> tuple[Member, ...]:
        return ()

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.edges[0], self.edges[-1]

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return self.edges

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        rising = (required(left, "<", right) for left, right in pairwise(self.edges))
        total = sums_to_one(self.below[-1])
        return still_open([*rising, *(required(mass, ">=") for mass in self.masses), total])

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        def step(index: int) -> Piece:
            left, right = self.edges[index : index + 2]
            height = self.masses[index] / (right - left)
            cdf = self.below[index] + height * (point - left)
            return Piece(cdf, self.above[index + 1] + height * (right - point), height)

        return select(point, self.edges, step, locate)

    def map_arguments(self, substitute: Substitute) -> Law:
        def each(values: tuple[Expr, ...]) -> tuple[Expr, ...]:
            return tuple(value if value == 0 else substitute(value, False) for value in values)

        return Histogram(each(self.edges), each(self.masses), each(self.below), each(self.above))

    def __str__(self) -> str:
        return f"histogram([{', '.join(map(shown, self.edges))}], [{', '.join(map(shown, self.masses))}])"
