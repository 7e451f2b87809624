"""One distribution, as users meet it."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, overload

from sympy import Symbol

from infogap.adapters.objects import describe
from infogap.adapters.trees import Description
from infogap.api.arguments import Let, Numbers, Source
from infogap.api.guarding import Seconds, timed
from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.balls.values import Value
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.reading import EXACT_TYPES, Number, exact, underflows
from infogap.core.worker import deadline
from infogap.derive.definitions import Definitions
from infogap.derive.laws.family import MOMENTS
from infogap.derive.laws.law import Law
from infogap.derive.reading import law as read_law
from infogap.derive.reading import symbols_of
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.validity import doubts_about

if TYPE_CHECKING:
    from infogap.export.one_law import LawForms
    from infogap.numeric.arrays.float64 import Array
    from infogap.numeric.arrays.float_law import FloatLaw


class Distribution:
    """A distribution of one variable; `infogap.distribution` makes one.

    Each method takes points and returns float64, with broadcasting. With `digits`, it takes one exact
    point and returns a `Value`. After `timeout` seconds it raises `OutOfTime`.
    """

    def __init__(self, law: Law, description: Description | None = None) -> None:
        self._law, self._description = law, description

    @overload
    def pdf(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def pdf(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def pdf(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def pdf(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """The density, or at an atom its mass."""
        return self._evaluate("pdf", x, digits)

    @overload
    def cdf(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def cdf(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def cdf(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def cdf(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """The mass at and below x."""
        return self._evaluate("cdf", x, digits)

    @overload
    def sf(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def sf(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def sf(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def sf(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """The mass above x."""
        return self._evaluate("sf", x, digits)

    @overload
    def logcdf(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def logcdf(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def logcdf(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def logcdf(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """log(cdf), also where the cdf underflows or is nearly 1."""
        return self._evaluate("logcdf", x, digits)

    @overload
    def logsf(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def logsf(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def logsf(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def logsf(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """log(sf), also where the sf underflows or is nearly 1."""
        return self._evaluate("logsf", x, digits)

    @overload
    def logpdf(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def logpdf(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def logpdf(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def logpdf(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """log(pdf), also where the density underflows."""
        return self._evaluate("logpdf", x, digits)

    @overload
    def hazard(self, x: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def hazard(self, x: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def hazard(self, x: Number, digits: int, *, timeout: Seconds = None) -> Value | None: ...
    @timed
    def hazard(self, x: Number | Numbers, digits: int | None = None) -> Any:
        """The pdf over the mass from x on. Past the support there is none: nan, or None with `digits`."""
        return self._evaluate("hazard", x, digits)

    @overload
    def ppf(self, p: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def ppf(self, p: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def ppf(self, p: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def ppf(self, p: Number | Numbers, digits: int | None = None) -> Any:
        """The quantile: the least x whose cdf is at least p."""
        return self._quantile("cdf", p, digits)

    @overload
    def isf(self, p: Numbers, digits: None = None, *, timeout: Seconds = None) -> "Array": ...
    @overload
    def isf(self, p: Number, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def isf(self, p: Number, digits: int, *, timeout: Seconds = None) -> Value: ...
    @timed
    def isf(self, p: Number | Numbers, digits: int | None = None) -> Any:
        """The upper quantile: the least x whose sf is at most p."""
        return self._quantile("sf", p, digits)

    @overload
    def mean(self, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def mean(self, digits: int, *, timeout: Seconds = None) -> Value | None: ...
    @timed
    def mean(self, digits: int | None = None) -> Any:
        """The mean; see `moments` for one that does not exist."""
        return self._moments(["mean"], digits)["mean"]

    @overload
    def var(self, digits: None = None, *, timeout: Seconds = None) -> float: ...
    @overload
    def var(self, digits: int, *, timeout: Seconds = None) -> Value | None: ...
    @timed
    def var(self, digits: int | None = None) -> Any:
        """The variance; see `moments` for one that does not exist."""
        return self._moments(["variance"], digits)["variance"]

    @overload
    def moments(self, digits: None = None, *, timeout: Seconds = None) -> dict[str, float]: ...
    @overload
    def moments(self, digits: int, *, timeout: Seconds = None) -> dict[str, Value | None]: ...
    @timed
    def moments(self, digits: int | None = None) -> dict[str, Any]:
        """The "mean", "variance", "skewness" and "excess_kurtosis".

        One that does not exist is infinite if it diverges one way, and else nan, or None with `digits`.
        """
        return self._moments(MOMENTS, digits)

    @undecided_if_sympy_fails()
    def closed_forms(self, timeout: float = 60.0) -> "LawForms":
        """The tails, hazard, quantiles and moments as sympy expressions. The parameters may be symbols."""
        from infogap.export.one_law import LawForms

        with deadline(timeout):
            return LawForms(self._law)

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
            return self._balls.values(exact(x, "x", infinite=True), digits, [quantity]).get(quantity)
        if underflows(x, "x"):
            return _as_float(self._evaluate(quantity, x, FLOAT_DIGITS))
        return _on_array(partial(self._floats.evaluate, quantity), x, "x")

    def _quantile(self, tail: str, p: Any, digits: int | None) -> Any:
        if digits is not None:
            from infogap.numeric.laws.quantiles import quantile  # which brings numpy, through the atoms

            return quantile(self._balls, tail, exact(p, "a probability"), digits)
        if isinstance(p, EXACT_TYPES):  # as a float it might be 0 or 1
            return float(self._quantile(tail, p, FLOAT_DIGITS))
        from infogap.numeric.arrays.float_quantiles import quantiles

        return _on_array(partial(quantiles, self._floats, tail), p, "a probability")

    def _moments(self, names: Sequence[str], digits: int | None) -> dict[str, Any]:
        from infogap.numeric.laws.moments import moments

        found = moments(self._balls, FLOAT_DIGITS if digits is None else digits, names)
        return {name: _as_float(found.get(name)) if digits is None else found.get(name) for name in names}


def _on_array(function: Callable[["Array"], "Array"], given: Any, what: str) -> Any:
    from infogap.numeric.arrays.conversion import float_array

    points = float_array(given, what)
    return function(points.ravel()).reshape(points.shape)[()]


def _as_float(value: Value | None) -> float:
    return math.nan if value is None else float(value)


@undecided_if_sympy_fails()
def distribution(
    source: Source, *, real: Collection[str] = (), support: tuple[Number, Number] | None = None, let: Let = ()
) -> Distribution:
    """A distribution from text such as "gamma(5, 1)", or from an object of sympy or scipy.

    The objects are a density as a sympy expression, a sympy.stats variable, and a frozen scipy.stats
    distribution. `support` gives the two ends for a sympy expression, and `real` names the symbols of a
    typed density that may be negative. `let` defines families of one's own, one a line, such as
    "lindley(t) = pdf((1 + x)*exp(-t*x), 0, inf)".
    """
    (source,) = written_out([source], let)
    if isinstance(source, Distribution) and not real and support is None:
        return source
    description = _describe(source, support)
    (law,), _ = _read([description], real)
    return Distribution(law, replace(description, real=description.real | set(_names(real))))


def written_out(sources: Sequence[Source], let: Let) -> list[Source]:
    """With the user's own families replaced by their definitions."""
    own = Definitions(let)
    return [own.expanded(source) if isinstance(source, str) else source for source in sources]


def ball_law(of: Distribution) -> BallLaw:
    """What the rest of the package may know of a distribution."""
    return of._balls


def laws_of(sources: Sequence[Source], real: Collection[str] = ()) -> tuple[list[Law], dict[str, Symbol]]:
    """The laws of anything that stands for a distribution, and their symbols by the name as typed."""

    # Only a law with symbols is read again, so that it can share them with the others.
    ready = [s._law if isinstance(s, Distribution) and not s._law.free_symbols else None for s in sources]
    laws, symbols = _read([_describe(s) for s, law in zip(sources, ready, strict=True) if law is None], real)
    return [law or laws.pop(0) for law in ready], symbols


def _describe(source: Source, support: tuple[Any, Any] | None = None) -> Description:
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
