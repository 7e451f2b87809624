"""The law of a strictly monotone function of a variable."""

from dataclasses import dataclass

from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.printing import written
from infogap.derive.laws.family import Piece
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
