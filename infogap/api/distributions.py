"""One distribution, as users meet it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from infogap.adapters.objects import Description, describe
from infogap.core.reading import exact
from infogap.derive.laws.law import Law
from infogap.derive.reading import law as read_law
from infogap.derive.reading import symbols_of
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.validity import doubts_about

if TYPE_CHECKING:
    from infogap.numeric.arrays.float_law import FloatLaw


class Distribution:
    """A distribution of one variable; `infogap.distribution` makes one.

    Each method takes points and returns float64, with broadcasting. With `digits`, it takes one exact
    point and returns a `Value`.
    """

    def __init__(self, law: Law, description: Description | None = None) -> None:
        self._law, self._description = law, description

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
        return Distribution, (self._law, self._description)

    @cached_property
    def _balls(self) -> BallLaw:
        return BallLaw(self._law)

    @cached_property
    def _floats(self) -> "FloatLaw":
        from infogap.numeric.arrays.float_law import FloatLaw

        return FloatLaw(self._balls)

    def _evaluate(self, quantity: str, x: Any, digits: int | None) -> Any:
        if digits is not None:
            return self._balls.values(exact(x, "x", infinite=True), digits, [quantity])[quantity]
        from infogap.numeric.arrays.conversion import float_array

        points = float_array(x, "x")
        return self._floats.evaluate(quantity, points.ravel()).reshape(points.shape)[()]


def distribution(
    source: Any, *, real: Collection[str] = (), support: tuple[Any, Any] | None = None
) -> Distribution:
    """A distribution from text such as "gamma(5, 1)", or from an object of sympy or scipy.

    The objects are a density as a sympy expression, a sympy.stats variable, and a frozen scipy.stats
    distribution. `support` gives the two ends for a sympy expression, and `real` names the symbols of a
    typed density that may be negative.
    """
    if isinstance(source, Distribution) and not real and support is None:
        return source
    description = _describe(source, support)
    (law,), _ = _read([description], real)
    return Distribution(law, replace(description, real=description.real | set(_names(real))))


def laws_of(sources: Sequence[Any], real: Collection[str] = ()) -> tuple[list[Law], dict[str, Symbol]]:
    """The laws of anything that stands for a distribution, and their symbols by the name as typed."""

    def is_ready(source: Any) -> bool:
        """Only a law with symbols is read again, so that it can share them with the others."""
        return isinstance(source, Distribution) and not source._law.free_symbols

    laws, symbols = _read([_describe(source) for source in sources if not is_ready(source)], real)
    return [source._law if is_ready(source) else laws.pop(0) for source in sources], symbols


def _describe(source: Any, support: tuple[Any, Any] | None = None) -> Description:
    if isinstance(source, Distribution) and support is None:
        return source._description or describe(str(source))
    return describe(source, support)


def _read(descriptions: Sequence[Description], real: Collection[str]) -> tuple[list[Law], dict[str, Symbol]]:
    trees = [description.tree for description in descriptions]
    signed = set(_names(real)).union(*(description.real for description in descriptions))
    symbols = symbols_of(trees, sorted(signed))
    for name in set().union(*(description.positive for description in descriptions)) - signed:
        symbols[name] = Symbol(symbols[name].name, positive=True)
    laws = [read_law(tree, symbols) for tree in trees]
    for law in laws:
        doubts_about(law)  # refuses a typed density whose fault only balls can find
    return laws, symbols


def _names(real: Collection[str]) -> list[str]:
    return [real] if isinstance(real, str) else [str(name) for name in real]
