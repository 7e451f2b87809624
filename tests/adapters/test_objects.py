"""Distributions that come from sympy and scipy keep their meaning."""

import pickle
import re

import numpy as np
import pytest
import sympy as sp
import sympy.stats
from scipy import stats as scipy_stats
from sympy import stats
from sympy.stats import crv_types

import infogap as ig
from infogap.api.distributions import ball_law, distribution, laws_of
from infogap.derive.laws.catalogue import FAMILIES
from infogap.errors import InputError

SYMPY_FAMILIES = [name for name in crv_types.__all__ if name != "ContinuousRV"]
SYMPY_ARGUMENTS = {
    "Chi": (3,), "ChiSquared": (3,), "ChiNoncentral": (3, 2), "Erlang": (3, 2), "FDistribution": (3, 5),
    "UniformSum": (3,), "Triangular": (1, 4, 3), "Trapezoidal": (1, 2, 3, 5), "Gumbel": (2, 3, True),
}  # fmt: skip


def test_every_family_of_sympy_has_its_snake_case_name():
    assert len(SYMPY_FAMILIES) == 53
    assert {re.sub("(?<!^)(?=[A-Z])", "_", name).lower() for name in SYMPY_FAMILIES} <= FAMILIES.keys()


@pytest.mark.parametrize("name", SYMPY_FAMILIES)
def test_sympy_variables(name):
    make = getattr(stats, name, None) or getattr(crv_types, name)
    count = make.__code__.co_argcount - 1
    variable = make("X", *SYMPY_ARGUMENTS.get(name, [sp.Rational(3, 2), 2, sp.Rational(7, 2)][:count]))
    ours = ig.distribution(variable)
    low, high = ball_law(ours).support
    point = (
        (3 * low + high) / 4 if high.is_finite else low + sp.Rational(3, 4) if low.is_finite else sp.S(1) / 3
    )
    theirs = stats.density(variable)(point).replace(
        sp.Sum, lambda term, span: sp.Sum(term, (*span[:2], min(span[2], 30)))
    )
    assert ours.pdf(point) == pytest.approx(float(theirs.doit().evalf(20)), rel=1e-12)


def test_scipy_parameters_by_position_and_keyword():
    assert str(ig.distribution(scipy_stats.gamma(a=2, scale=0.1))) == "gamma(2, 0.1)"
    assert str(ig.distribution(scipy_stats.gamma(np.float64(2), 5, 3))) == "shifted(gamma(2, 3), 5)"
    assert str(ig.distribution(scipy_stats.truncnorm(0, np.inf))) == "truncated(normal(0, 1), 0, inf)"


def test_a_line_through_a_sympy_variable():
    assert ig.distribution(2 * stats.Exponential("X", 1) + 3).sf(5) == pytest.approx(np.exp(-1))


def test_sympy_expressions():
    x, t = sp.Symbol("x"), sp.Symbol("t", positive=True)
    for ours in (
        ig.distribution(sp.exp(-2 * x), support=(0, np.inf)),
        ig.distribution(sp.exp(-2.0 * t)),
        ig.distribution(sp.Piecewise((sp.exp(-2 * x), x > 0), (0, True))),
        ig.distribution(stats.ContinuousRV(x, 2 * sp.exp(-2 * x), sp.Interval(0, sp.oo))),
    ):
        assert ours.sf(1) == pytest.approx(np.exp(-2))


def test_symbols_are_shared_and_keep_their_assumptions():
    m, s = sp.Symbol("m", positive=True), sp.Symbol("s", positive=True)
    laws, symbols = laws_of([stats.Normal("X", m, s), ig.distribution("normal(s, 1)")])
    assert symbols == {"m": m, "s": s}
    assert [law.free_symbols for law in laws] == [{m, s}, {s}]


def test_a_distribution_keeps_its_digits_and_its_real_symbols():
    long = ig.distribution(f"normal(0.{'123456789' * 12}, 1)")
    assert laws_of([long])[0] == [long._law]
    signed = pickle.loads(pickle.dumps(ig.distribution("pdf(exp(-(x - m)^2), -inf, inf)", real=["m"])))
    assert laws_of([signed, "normal(0, 1)"])[1] == {"m": sp.Symbol("m", real=True)}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: scipy_stats.norm, "freeze"),
        (lambda: scipy_stats.norm([0, 1], 1), "not an array"),
        (lambda: scipy_stats.norm(0, -1), "outside its domain"),
        (lambda: scipy_stats.norm(np.nan), "nan"),
        (lambda: stats.Normal("X", 0, 1) ** 2, "only a"),
        (lambda: stats.Normal("X", 0, 1) + stats.Normal("Y", 0, 1), "one sympy.stats variable"),
        (lambda: sp.exp(-sp.Symbol("y") * sp.Symbol("z")), "one symbol named x"),
        (lambda: sp.Function("f")(sp.Symbol("x")), "not supported"),
        (lambda: stats.Normal("X", sp.Symbol("a b"), 1), "cannot be the name"),
        (lambda: 3, "expected a distribution"),
        (lambda: "erlang(2.5, 1)", "whole number"),
        (lambda: "triangular(0, 2, 1)", "must satisfy"),
        (lambda: "scaled(normal(0, 1), 0)", "positive"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(ig.InputError, match=cause):
        ig.distribution(make())


@pytest.mark.parametrize(
    "source",
    [
        lambda stats: stats.density(2 * stats.Maxwell("X", 1)),
        lambda stats: stats.density(2 * stats.Exponential("X", 1)),
        lambda stats: stats.density(stats.Maxwell("X", 1))(sp.Symbol("x")),
        lambda stats: stats.density(stats.Maxwell("X", sp.Symbol("a", positive=True)))(sp.Symbol("x")),
        lambda stats: stats.density(2 * stats.Maxwell("X", 1) + 1)(sp.Symbol("x")),
        lambda stats: stats.density(stats.Gompertz("X", 1, 1))(sp.Symbol("x")),
    ],
)
def test_a_density_that_has_lost_its_support_is_refused(source):
    with pytest.raises(InputError, match="give support="):
        distribution(source(sympy.stats))


def test_a_density_whose_support_is_known_or_plain_is_taken():
    stats, y = sympy.stats, sp.Symbol("y")
    doubled = stats.density(2 * stats.Maxwell("X", 1))
    assert distribution(doubled, support=(0, sp.oo)).cdf(1) == pytest.approx(0.0308595957837267)
    assert distribution(stats.density(2 * stats.Normal("X", 0, 1))).cdf(2) == pytest.approx(0.841344746068543)
    assert distribution(stats.density(2 * stats.Uniform("X", 0, 1))).cdf(1) == pytest.approx(0.5)
    for unnormalised in (sp.sech(y) ** 2, sp.exp(-abs(y)), sp.sqrt(3) * sp.exp(-(y**2))):
        assert distribution(unnormalised).cdf(0) == pytest.approx(0.5)
