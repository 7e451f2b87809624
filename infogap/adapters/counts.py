"""The discrete distributions of scipy.stats and sympy.stats, in our terms."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import comb
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_poly
from sympy import Basic, Expr

from infogap.adapters.parameters import Convention, Form, X, mixed, same
from infogap.core.language.numbers import exact_floats, exact_number
from infogap.errors import InputError, quoted

MAX_LISTED = 1_000  # values of a family that is written out as points
MAX_BIASED_DRAWS = 150  # of Wallenius' law, whose exact masses grow with the square of that


def _points(values: Iterable[Any], masses: Iterable[Any]) -> Form:
    return ("points", ("[]", *map(sp.S, values)), ("[]", *masses))


def in_proportion(values: Iterable[Any], weights: Sequence[Any]) -> Form:
    total = sum(weights)
    return _points(values, (exact_number(weight / total) for weight in weights))


def _fraction(number: Expr, name: str) -> fmpq:
    if not number.is_Rational:
        raise InputError(f"{name}: the parameters must be rational, since each mass is worked out exactly")
    return fmpq(number.p, number.q)


def _within_limit(count: int, limit: int, name: str, what: str) -> None:
    if count > limit:
        raise InputError(f"{name} is worked out value by value, and is limited to {limit:,} {what}")


def _discrete_laplace(rate: Expr) -> Form:
    half, rest = ("discrete_exponential", rate), 1 / (1 + sp.exp(rate))
    return mixed((1 - rest, half), (rest, ("transformed", half, -1 - X)))


def _negative_hypergeometric(total: Expr, marked: Expr, stops: Expr) -> Form:
    return ("beta_binomial", marked, stops, total - marked - stops + 1) if stops else _points([0], [sp.S.One])


def _fisher(total: Expr, marked: Expr, draws: Expr, odds: Expr) -> Form:
    good, bad, n = int(marked), int(total - marked), int(draws)
    values, bias = range(max(0, n - bad), min(good, n) + 1), _fraction(odds, "nchypergeom_fisher")
    _within_limit(n, MAX_LISTED, "nchypergeom_fisher", "draws")
    return in_proportion(values, [comb(good, k) * comb(bad, n - k) * bias**k for k in values])


def _wallenius(total: Expr, marked: Expr, draws: Expr, odds: Expr) -> Form:
    """Draw by draw, with each marked item that is left `odds` times as likely as another."""
    good, bad, bias = int(marked), int(total - marked), _fraction(odds, "nchypergeom_wallenius")
    _within_limit(int(draws), MAX_BIASED_DRAWS, "nchypergeom_wallenius", "draws")
    masses = [fmpq(1)]
    for drawn in range(int(draws)):
        following = [fmpq(0)] * (drawn + 2)
        for k, mass in enumerate(masses):
            if mass:
                chance = bias * (good - k) / (bias * (good - k) + bad - (drawn - k))
                following[k] += mass * (1 - chance)
                following[k + 1] += mass * chance
        masses = following
    return in_proportion(range(len(masses)), masses)


def _poisson_binomial(*chances: Expr) -> Form:
    _within_limit(len(chances), MAX_LISTED, "poisson_binom", "trials")
    product = fmpq_poly([1])
    for chance in (_fraction(each, "poisson_binom") for each in chances):
        product *= fmpq_poly([1 - chance, chance])
    return in_proportion(range(product.length()), product.coeffs())


# By scipy's name, from its shapes. The caller adds loc.
SCIPY_COUNTS: dict[str, Convention] = {
    "bernoulli": same("bernoulli"),
    "betabinom": same("beta_binomial"),
    "betanbinom": same("beta_negative_binomial"),
    "binom": same("binomial"),
    "boltzmann": lambda rate, count: ("truncated", ("discrete_exponential", rate), 0, count - 1),
    "dlaplace": _discrete_laplace,
    "geom": same("geometric"),
    "hypergeom": same("hypergeometric"),
    "logser": same("log_series"),
    "nbinom": same("negative_binomial"),
    "nchypergeom_fisher": _fisher,
    "nchypergeom_wallenius": _wallenius,
    "nhypergeom": _negative_hypergeometric,
    "planck": same("discrete_exponential"),
    "poisson": same("poisson"),
    "poisson_binom": _poisson_binomial,
    "randint": lambda low, high: ("discrete_uniform", low, high - 1),
    "skellam": same("skellam"),
    "yulesimon": same("yule_simon"),
    "zipf": same("zipf"),
    "zipfian": same("zipfian"),
}


def _trials(n: Expr, p: Expr, success: Expr, failure: Expr) -> Form:
    """sympy lets each success and each failure score any amount."""
    if (success, failure) == (1, 0):
        return ("binomial", n, p)
    if not (success.is_number and failure.is_number):
        raise InputError("the outcomes of a sympy.stats variable must be numbers")
    if success == failure:
        return _points([n * success], [sp.S.One])
    return ("transformed", ("binomial", n, p), n * failure + (success - failure) * X)


# By the name of sympy's class, less "Distribution". Any other finite one is read from its table.
SYMPY_COUNTS: dict[str, Convention] = {
    "Bernoulli": partial(_trials, sp.S.One),
    "BetaBinomial": same("beta_binomial"),
    "Binomial": _trials,
    "Die": lambda sides: ("discrete_uniform", 1, sides),
    "FlorySchulz": lambda a: ("shifted", ("negative_binomial", 2, a), 1),
    "Geometric": same("geometric"),
    "Hypergeometric": same("hypergeometric"),
    "Logarithmic": same("log_series"),
    "NegativeBinomial": lambda r, p: ("negative_binomial", r, p if _counts_failures() else 1 - p),
    "Poisson": same("poisson"),
    "Skellam": same("skellam"),
    "YuleSimon": same("yule_simon"),
    "Zeta": same("zipf"),
}


def _counts_failures() -> bool:
    """Whether sympy's p is the chance of what ends the count. Its versions differ."""
    from sympy.stats.drv_types import NegativeBinomialDistribution

    return bool(NegativeBinomialDistribution(1, sp.Rational(1, 3)).pdf(0) == sp.Rational(1, 3))


def sympy_count(family: Basic) -> Form | None:
    """None unless it is one of sympy's discrete or finite distributions."""
    name, module = type(family).__name__.removesuffix("Distribution"), type(family).__module__
    if module not in ("sympy.stats.drv_types", "sympy.stats.frv_types"):
        return None
    if name in SYMPY_COUNTS:
        return SYMPY_COUNTS[name](*map(exact_floats, family.args))
    if module.endswith("drv_types"):
        raise InputError(f"there is no count family for sympy's {quoted(name)}; list its masses with points")
    if family.free_symbols and name != "FiniteDistributionHandmade":
        raise InputError(f"the parameters and outcomes of sympy's {quoted(name)} must be numbers")
    values, masses = (
        [exact_floats(sp.S(v)) for v in column] for column in zip(*family.dict.items(), strict=True)
    )
    total = sp.Add(*masses)
    is_rounded = total.is_Rational and abs(total - 1) < sp.Rational(1, 10**12)
    return _points(values, [mass / total for mass in masses] if is_rounded else masses)
