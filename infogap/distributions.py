"""One distribution, as users meet it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from infogap.derive.constants import exact
from infogap.derive.laws import Law
from infogap.derive.reading import read_laws
from infogap.errors import InputError
from infogap.numeric.ball_law import BallLaw

if TYPE_CHECKING:
    from infogap.numeric.float_law import FloatLaw


class Distribution:
    """A distribution of one variable; `infogap.distribution` makes one.

    Each method takes points and returns float64, with broadcasting. With `digits`, it takes one exact
    point and returns a `Value`.
    """

    def __init__(self, law: Law) -> None:
        self._law = law

    def pdf(self, x: Any, digits: int | None = None) -> Any:
        """The density."""
        return self._evaluate("pdf", x, digits)

    def cdf(self, x: Any, digits: int | None = None) -> Any:
        """The mass below x."""
        return self._evaluate("cdf", x, digits)

    def sf(self, x: Any, digits: int | None = None) -> Any:
        """The mass above x."""
        return self._evaluate("sf", x, digits)

    def logcdf(self, x: Any, digits: int | None = None) -> Any:
        """log(cdf), also where the cdf underflows or is nearly 1."""
        return self._evaluate("logcdf", x, digits)

    def logsf(self, x: Any, digits: int | None = None) -> Any:
        """log(sf), also where the sf underflows or is nearly 1."""
        return self._evaluate("logsf", x, digits)

    def __str__(self) -> str:
        return str(self._law)

    def __repr__(self) -> str:
        return f"distribution({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Distribution, (self._law,)

    @cached_property
    def _balls(self) -> BallLaw:
        return BallLaw(self._law)

    @cached_property
    def _floats(self) -> "FloatLaw":
        from infogap.numeric.float_law import FloatLaw

        return FloatLaw(self._balls)

    def _evaluate(self, quantity: str, x: Any, digits: int | None) -> Any:
        if digits is not None:
            return self._balls.values(exact(x, "x", infinite=True), digits, [quantity])[quantity]
        from infogap.numeric.arrays import float_array

        points = float_array(x, "x")
        return self._floats.evaluate(quantity, points.ravel()).reshape(points.shape)[()]


def distribution(source: Any, *, real: Collection[str] = ()) -> Distribution:
    """A distribution from text such as "gamma(5, 1)".

    `real` names the symbols of a typed density that may be negative.
    """
    return Distribution(laws_of([source], real)[0][0])


def laws_of(sources: Sequence[Any], real: Collection[str] = ()) -> tuple[list[Law], dict[str, Symbol]]:
    """The laws of anything that stands for a distribution, and their symbols by the name as typed."""
    for source in sources:
        if not isinstance(source, str | Distribution):
            raise InputError(f"expected a distribution, and found a {type(source).__name__}")
    return read_laws([str(source) for source in sources], real)
