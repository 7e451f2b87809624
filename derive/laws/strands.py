"""How a law with atoms takes itself apart. The laws know the order of the steps, and numerics does each."""

from typing import Any, Protocol

from sympy import Expr


class Strand(Protocol):
    """A weighted part of a law: atoms alone, or a density alone."""

    @property
    def total(self) -> Expr:
        """Its mass."""

    def times(self, weight: Expr) -> "Strand": ...

    def within(self, low: Expr, high: Expr) -> "Strand | None":
        """What lies from `low` to `high`, both included; None if nothing does."""

    def moved(self, function: Expr, direction: int) -> "Strand":
        """Under a formula in x that rises (1) or falls (−1)."""


class Spinner(Protocol):
    """Makes the strand of each kind of law that has no parts."""

    def of_density(self, law: Any) -> Strand: ...

    def of_count(self, law: Any) -> Strand: ...

    def of_points(self, law: Any) -> Strand: ...
