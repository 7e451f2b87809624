"""Robustness when the prior is known and the densities are not."""

from functools import cache

import sympy as sp
from sympy import Expr, Min, S

from infogap.derive.models.infogap import CONTAMINATION, ENVELOPE, InfoGapModel, r
from infogap.derive.notation import a, alpha, b, eps_c, lambda1, lambda2
from infogap.derive.paper import formulas


def worst_rate(model: InfoGapModel) -> Expr:
    """The largest error rate at the horizon α, for a threshold with room on its wrong side."""
    return Min(*model.rate_bounds, S.One, evaluate=False)


def error_at_rates(first: Expr, second: Expr) -> Expr:
    """Eq. 4 in a and b, once the rate r of each class has become `first` and `second`."""
    moved = {
        error: weight * rate.xreplace({r: error / weight})
        for error, weight, rate in ((a, lambda1, first), (b, lambda2, second))
    }
    return formulas.error().xreplace(moved)


def worst_error(model: InfoGapModel) -> Expr:
    """The inner maximum of Eq. 3. The two densities vary independently."""
    return error_at_rates(worst_rate(model), worst_rate(model))


@cache
def linear_robustness(first: Expr, second: Expr) -> Expr:
    """The horizon at which the error reaches the demand, while the two worst rates are as given."""
    error = sp.expand(error_at_rates(first, second))
    return (eps_c - error.subs(alpha, 0)) / error.diff(alpha)


def contamination_robustness() -> Expr:
    """α̂ of a finite threshold, from the nominal error up to the error of being always wrong."""
    (rate,) = CONTAMINATION.rate_bounds
    return linear_robustness(rate, rate)


def envelope_robustness() -> Expr:
    """α̂ while both rates are at most ½ and neither has reached 1."""
    rate = ENVELOPE.rate_bounds[0]
    return linear_robustness(rate, rate)
