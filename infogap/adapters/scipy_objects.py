"""The distribution that an object of scipy.stats stands for: a frozen one, or a random variable."""

import inspect
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy import Expr

from infogap.adapters.counts import SCIPY_COUNTS, in_proportion
from infogap.adapters.parameters import SCIPY, Form, X, mixed, placed
from infogap.core.reading import exact
from infogap.errors import InputError, quoted

# Parameters at which scipy takes an infinity for the limit.
_MAY_BE_INFINITE = {
    "truncexpon": "b",
    "truncnorm": "a b",
    "truncpareto": "c",
    "truncweibull_min": "b",
    "t": "df",
}
# scipy's classes of random variables: the older name of each, and its arguments from their parameters.
_CLASSES: dict[str, tuple[str, Any]] = {
    "Binomial": ("binom", lambda n, p: {"n": n, "p": p}),
    "Logistic": ("logistic", lambda: {}),
    "Normal": ("norm", lambda mu, sigma: {"loc": mu, "scale": sigma}),
    "StandardNormal": ("norm", lambda: {}),
    "Uniform": ("uniform", lambda a, b: {"loc": a, "scale": b - a}),
}


def scipy_form(source: Any, stats: Any) -> Form | None:
    """None if the object is not a distribution of scipy's."""
    families = stats.rv_continuous | stats.rv_discrete
    if isinstance(getattr(source, "dist", None), families):
        return _frozen(source, stats)
    if isinstance(source, families):
        if table := _table(source, stats):
            return table
        raise InputError("freeze the scipy.stats distribution by giving its parameters, as in norm(0, 1)")
    if isinstance(source, type):
        if _is_variable(source):
            raise InputError("give the scipy.stats class its parameters, as in Normal(mu=0, sigma=1)")
        return None
    return _variable(source, stats) if _is_variable(type(source)) else None


def _is_variable(kind: type) -> bool:
    return any(base.__module__.startswith("scipy.stats") and hasattr(base, "iccdf") for base in kind.__mro__)


def _frozen(source: Any, stats: Any) -> Form:
    family = source.dist
    given = {**dict(zip(_parameters(family), source.args, strict=False)), **source.kwds}
    chances = given.pop("p") if family.name == "poisson_binom" else None  # its one parameter is a list
    values = _values(family.name, given)
    _check_domain(source, family.name)
    if chances is not None:
        table = SCIPY_COUNTS[family.name](*(_number(chance, "poisson_binom: each p") for chance in chances))
    elif not (table := _table(family, stats)):
        return _member(family, values, stats)
    return placed(table, values.get("loc", sp.S.Zero), values.get("scale", sp.S.One))


def _table(family: Any, stats: Any) -> Form:
    """A histogram, or a list of values with their masses; empty for any other family."""
    if type(family) is stats.rv_histogram:
        return _histogram(family)
    if not hasattr(family, "xk"):
        return ()
    # scipy lets the masses miss 1 by a little.
    return in_proportion(*([_number(item, "an entry") for item in part] for part in (family.xk, family.pk)))


def _parameters(family: Any) -> list[str]:
    """A family of counts has no scale."""
    place = ["loc"] if hasattr(family, "pmf") else ["loc", "scale"]
    return [*(family.shapes or "").replace(",", " ").split(), *place]


def _member(family: Any, values: Mapping[str, Expr], stats: Any) -> Form:
    """Every family is looked up here, by scipy's name, whichever kind of object it came in."""
    name = str(family.name)
    is_count = isinstance(family, stats.rv_discrete)
    if name not in (SCIPY_COUNTS if is_count else SCIPY) or type(family) is not type(getattr(stats, name)):
        raise InputError(
            f"scipy's {quoted(name)} has masses that only its own code knows; list them with points"
            if is_count
            else f"the catalogue has no family for scipy's {quoted(name)}; type its density as pdf(…)"
        )
    if getattr(family, "parameterization", "S1") != "S1":
        raise InputError(f"{name} is understood only in scipy's default parameterization, S1")
    values = {"loc": sp.S.Zero, "scale": sp.S.One, **values}
    arguments = [values[parameter] for parameter in _parameters(family)]
    if is_count:
        return placed(SCIPY_COUNTS[name](*arguments[:-1]), values["loc"], sp.S.One)
    return SCIPY[name](*arguments)


def _values(name: str, given: Mapping[str, Any]) -> dict[str, Expr]:
    infinite = _MAY_BE_INFINITE.get(name, "").split()
    return {key: _number(value, f"{name}: {key}", infinite=key in infinite) for key, value in given.items()}


def _number(value: Any, what: str, *, infinite: bool = False) -> Expr:
    if getattr(value, "ndim", 0) or isinstance(value, list | tuple):
        raise InputError(f"{what} must be one number, not an array")
    return exact(value.item() if hasattr(value, "item") else value, what, infinite=infinite)


def _check_domain(source: Any, name: str) -> None:
    """scipy has the last word on its own parameters: it answers nan for those that it rejects."""
    low, high = source.support()
    if getattr(low, "ndim", 0):
        raise InputError(f"each parameter of this {name} must be one number, not an array")
    if not low <= high:
        raise InputError(f"the parameters of this {name} are outside its domain")


def _histogram(source: Any) -> Form:
    import numpy as np

    heights, edges = ([_number(item, "a histogram's entry") for item in part] for part in source._histogram)
    widths = np.diff(source._histogram[1])
    if source._density or (source._density is None and not np.allclose(widths, widths[0])):
        heights = [
            height * (stop - start) for height, (start, stop) in zip(heights, pairwise(edges), strict=True)
        ]
    if (total := sp.Add(*heights)) <= 0:
        raise InputError("the histogram has no mass")
    return ("histogram", ("[]", *edges), ("[]", *(height / total for height in heights)))


def _variable(source: Any, stats: Any) -> Form:
    if type(source) is stats.Mixture:
        weights = [_number(weight, "a weight") for weight in source.weights]
        parts = [_variable(part, stats) for part in source.components]
        # scipy asks only that the weights sum to 1 within rounding, as three thirds do.
        return mixed(
            *((weight / sp.Add(*weights), part) for weight, part in zip(weights, parts, strict=True))
        )
    _check_domain(source, "scipy.stats variable")
    return _built(source, source._parameters, stats)


def _built(source: Any, given: Mapping[str, Any], stats: Any) -> Form:
    """A function of a variable holds that variable's parameters too, and scipy reads them from there."""
    kind = type(source).__name__

    def number(name: str, default: float = 0) -> Expr:
        return _number(given.get(name, default), name, infinite=name in ("lb", "ub"))

    if not type(source).__module__.startswith("scipy.stats"):
        raise InputError(f"{quoted(kind)} is not one of scipy's own classes; type its density as pdf(…)")
    if kind in _CLASSES:
        name, arguments = _CLASSES[kind]
        return _member(
            getattr(stats, name), arguments(*map(number, inspect.signature(arguments).parameters)), stats
        )
    if kind == "CustomDistribution":
        family = _made_from(source, stats)
        return _member(
            family, _values(family.name, {name: given[name] for name in source._parameters}), stats
        )
    if kind == "ShiftedScaledDistribution":
        inner = _built(source._dist, given, stats)
        own = source._original_parameters
        loc, scale = (
            number(name) if name in own else sp.S(unit) for name, unit in (("loc", 0), ("scale", 1))
        )
        if inner[0] == "normal":
            return ("normal", loc + scale * inner[1], abs(scale) * inner[2])
        return placed(inner, loc, scale)
    if kind == "TruncatedDistribution":
        return ("truncated", _built(source._dist, given, stats), number("lb", -sp.oo), number("ub", sp.oo))
    if kind == "MonotonicTransformedDistribution":
        return ("transformed", _built(source._dist, given, stats), _function(source._g))
    if kind == "FoldedDistribution":
        return _folded(_built(source._dist, given, stats), *source._dist.support())
    raise InputError(f"the catalogue has no family for scipy's {quoted(kind)}; type its density as pdf(…)")


def _made_from(source: Any, stats: Any) -> Any:
    """The family given to `make_distribution`, whose bound methods the class keeps."""
    for method in ("_pdf_formula", "_logpdf_formula", "_pmf_formula", "_cdf_formula"):
        if isinstance(
            family := getattr(getattr(source, method, None), "__self__", None),
            stats.rv_continuous | stats.rv_discrete,
        ):
            return family
    raise InputError("this variable was made from Python code, which cannot be certified; type it as pdf(…)")


def _function(function: Any) -> Any:
    name = getattr(function, "__qualname__", function.__name__)
    if name in ("exp", "log") and type(function).__name__ == "ufunc":
        return (name, X)
    if "__rtruediv__" in name:
        return 1 / X
    if "__pow__" in name or "__rpow__" in name:
        other = _number(inspect.getclosurevars(function).nonlocals["other"], "a power")
        return ("^", X, other) if "__pow__" in name else ("^", other, X)
    raise InputError(
        "this function of a variable is not understood; write it as transformed(distribution, g)"
    )


def _folded(inner: Form, low: float, high: float) -> Form:
    if low >= 0 or high <= 0:
        return placed(inner, sp.S.Zero, sp.S(1 if low >= 0 else -1))
    if inner[0] == "normal":
        return ("folded_normal", *inner[1:])
    raise InputError("abs, or an even power, of a variable with both signs is understood only for a normal")
