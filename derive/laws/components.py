"""How a law with atoms takes itself apart. The laws know the order of the steps, and numerics does each."""

from typing import Any, Protocol

from sympy import Expr


class Component(Protocol):
    """A weighted part of a law: atoms alone, or a density alone."""

    @property
    def total(self) -> Expr:
        """Its mass."""

    def times(self, weight: Expr) -> "Component": ...

    def within(self, low: Expr, high: Expr) -> "Component | None":
        """What lies from `low` to `high`, both included; None if nothing does."""

    def moved(self, function: Expr, direction: int) -> "Component":
        """Under a formula in x that rises (1) or falls (−1)."""


class ComponentMaker(Protocol):
    """Makes the component of each kind of law that has no parts."""

    def of_density(self, law: Any) -> Component: ...

    def of_count(self, law: Any) -> Component: ...

    def of_points(self, law: Any) -> Component: ...
