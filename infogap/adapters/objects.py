"""The distribution that an object of sympy, sympy.stats or scipy.stats stands for."""

import sys
from typing import Any

import sympy as sp
from sympy import Basic, Expr

from infogap.adapters.counts import sympy_count
from infogap.adapters.parameters import SYMPY, Form, X, placed
from infogap.adapters.scipy_objects import scipy_form
from infogap.adapters.support import has_lost_its_support
from infogap.adapters.trees import Description, described
from infogap.core.language.numbers import exact_floats
from infogap.core.language.syntax import parse
from infogap.core.reading import exact
from infogap.errors import InputError, quoted


def describe(source: Any, support: tuple[Any, Any] | None = None) -> Description:
    """Text, a sympy expression, a sympy.stats variable, or a distribution of scipy.stats."""
    # Whoever passes an object of one of these packages has imported it; nobody else should wait for it.
    sympy_stats, scipy_stats = sys.modules.get("sympy.stats"), sys.modules.get("scipy.stats")
    is_sympy = isinstance(source, Basic)
    is_random = (
        is_sympy and sympy_stats and source.has(sympy_stats.rv.RandomSymbol, sympy_stats.rv.Distribution)
    )
    if isinstance(source, Expr) and not is_random:
        return described(_density(source, support))
    if support is not None:
        raise InputError(
            "support is for a sympy expression; for others, write truncated(distribution, low, high)"
        )
    if isinstance(source, str):
        return Description(parse(source))
    if is_random:
        return described(_random_variable(source, sympy_stats))
    if scipy_stats and (form := scipy_form(source, scipy_stats)):
        return described(form)
    raise InputError(
        f"expected a distribution, and found a {type(source).__name__}; pass text, a sympy expression, "
        "a sympy.stats variable or a scipy.stats distribution"
    )


def _density(formula: Expr, support: tuple[Any, Any] | None) -> Form:
    if isinstance(formula, sp.Lambda):
        variables, formula = set(formula.variables), formula.expr
    else:
        variables = {symbol for symbol in formula.free_symbols if symbol.name == "x"} or formula.free_symbols
    if len(variables) > 1:
        raise InputError("a density must have one symbol named x, or one symbol in all, or be a sympy Lambda")
    variable = next(iter(variables), X)
    if any(symbol.name == "x" for symbol in formula.free_symbols - {variable}):
        raise InputError("x stands for the variable of a density, so no parameter may have that name")
    is_guessed = support is None
    if support is None:
        support = (0 if variable.is_nonnegative else -sp.oo, 0 if variable.is_nonpositive else sp.oo)
    if isinstance(support, sp.Interval):
        support = (support.start, support.end)
    if not isinstance(support, tuple | list) or len(support) != 2:
        raise InputError("the support must be one interval, such as (0, sympy.oo)")
    ends = (
        end if isinstance(end, Expr) else exact(end, "an end of the support", infinite=True)
        for end in support
    )
    form = ("pdf", formula.xreplace({variable: X}), *ends)
    if is_guessed and has_lost_its_support(form, is_from_stats=isinstance(variable, sp.Dummy)):
        raise InputError(
            "this looks like a density of sympy.stats, which leaves out its support; "
            "give support=(low, high), or pass the random variable itself"
        )
    return form


def _random_variable(source: Basic, stats: Any) -> Form:
    """A variable X, or a·X + b, or the distribution of X."""
    if isinstance(source, stats.rv.Distribution):
        return _sympy_family(source)
    variables = source.atoms(stats.rv.RandomSymbol)
    if len(variables) != 1 or not isinstance(source, Expr):
        raise InputError("expected one sympy.stats variable whose parameters are not random")
    (variable,), place = variables, sp.Dummy()
    line = source.xreplace({variable: place})
    slope = line.diff(place)
    if slope.has(place) or not line.is_polynomial(place) or slope.is_nonpositive:
        raise InputError(
            "of the functions of a sympy.stats variable X, only a*X + b with a > 0 is understood"
        )
    form = _sympy_family(getattr(variable.pspace, "distribution", variable.pspace))
    return placed(form, line.xreplace({place: sp.S.Zero}), slope)


def _sympy_family(family: Basic) -> Form:
    if count := sympy_count(family):
        return count
    name = type(family).__name__.removesuffix("Distribution")
    if name == "ContinuousDistributionHandmade":
        return _density(*family.args)
    if name not in SYMPY or not type(family).__module__.startswith("sympy.stats"):
        raise InputError(f"{quoted(name)} is not a continuous sympy.stats family of one variable")
    return SYMPY[name](*map(exact_floats, family.args))
