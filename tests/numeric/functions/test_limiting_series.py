"""The series about θl, against the certified solver."""

import re

import pytest
import sympy as sp

import infogap as ig
from infogap.api.problem import formulation
from infogap.derive.notation import eps_c
from infogap.derive.paper.series import eps_l, theta_l
from infogap.numeric.functions.limiting_series import checked_series


@pytest.mark.parametrize(
    ("first", "second", "values", "prior", "order"),
    [
        ("normal(0, 1)", "normal(m, s)", {"m": 3, "s": 2}, 0.9, 8),
        ("gamma(k, 1)", "gamma(5.5, 1)", {"k": 2}, 0.1, 4),
        ("logistic(0, 1)", "laplace(m, 1)", {"m": 3}, 0.8, 5),
        ("laplace(0, 1)", "laplace(3, 2)", {}, 0.1, 3),
        ("0.5*normal(0, 1) + 0.5*exponential(1)", "normal(m, 1)", {"m": 3}, 0.9, 3),
        ("pdf(x^2*exp(-x/s), 0, inf)", "weibull(3, 6)", {"s": 1}, 0.9, 1),
    ],
)
def test_the_error_is_of_the_next_order(first, second, values, prior, order):
    found = checked_series(formulation(ig.Problem(first, second, prior)).setting, order)
    for name, value in values.items():
        first, second = (re.sub(rf"\b{name}\b", str(value), text) for text in (first, second))
    problem = ig.Problem(first, second, prior)
    limit = problem.limiting(digits=120)
    known = {theta_l: sp.Float(str(limit.threshold), 120), eps_l: sp.Float(str(limit.error), 120)}
    known[eps_c] = known[eps_l] - sp.Rational(1, 10**16)
    for symbol, meaning in found.where:
        own = {free: sp.S(values[free.name]) for free in meaning.free_symbols if free.name in values}
        known[symbol] = meaning.xreplace(known | own).evalf(120)
    truth = sp.Float(str(problem.robust(str(known[eps_c]), digits=100).threshold), 100)
    assert abs(sp.Add(*found.terms).xreplace(known) - truth) < (1e-8 * 30) ** (order + 1)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("normal(2, 1)", "normal(0, 1)", "not shown to rise"),
        ("uniform(0, 2)", "uniform(1, 4)", "not shown to rise"),
        ("uniform(0, 1)", "uniform(2, 3)", "outside a support"),
        ("uniform(0, a)", "uniform(1, b)", "constant"),
    ],
)
def test_a_pair_may_have_none(first, second, reason):
    with pytest.raises(ig.Undecided, match=reason):
        checked_series(formulation(ig.Problem(first, second)).setting, 2)
