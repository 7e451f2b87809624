"""The law of a strictly monotone function of a variable."""

from dataclasses import dataclass, replace

from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.printing import written
from infogap.derive.laws.components import Component, ComponentMaker
from infogap.derive.laws.family import Piece
from infogap.derive.laws.lattice import without_density
from infogap.derive.laws.law import Law, Locate, Member, Substitute, anywhere
from infogap.derive.notation import x


@dataclass(frozen=True)
class Transformed(Law):
    """`image` has the pieces of `inner` at the inverse of `function`; `derive/typed` works it out."""

    inner: Law
    function: Expr  # in x and the symbols of the image
    image: Member

    @property
    def members(self) -> tuple[Member, ...]:
        return self.inner.members

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.image.support

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return self.image.breaks

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        known = {
            *self.inner.conditions,
            *(test.reversed for test in self.inner.conditions if test.is_Relational),
        }
        return (*self.inner.conditions, *(test for test in self.image.conditions if test not in known))

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        return self.image.at(point, locate)

    def map_arguments(self, substitute: Substitute) -> Law:
        image = self.image.map_arguments(substitute)
        return Transformed(self.inner.map_arguments(substitute), self.function, image)

    def __str__(self) -> str:
        values = dict(zip(self.image.symbols, self.image.arguments, strict=True))
        return f"transformed({self.inner}, {written(self.function.xreplace(values))})"


@dataclass(frozen=True)
class MovedAtoms(Law):
    """The same for a law with atoms, each of which keeps its mass."""

    inner: Law
    function: Expr  # in x alone
    direction: int
    ends: tuple[Expr, Expr]

    @property
    def has_atoms(self) -> bool:
        return True

    @property
    def members(self) -> tuple[Member, ...]:
        return self.inner.members

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.ends

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return self.ends

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        return self.inner.conditions

    def components(self, maker: ComponentMaker) -> list[Component]:
        return [component.moved(self.function, self.direction) for component in self.inner.components(maker)]

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        raise without_density(self)

    def map_arguments(self, substitute: Substitute) -> Law:
        return replace(self, inner=self.inner.map_arguments(substitute))

    def __str__(self) -> str:
        return f"transformed({self.inner}, {written(self.function)})"
