"""Constants that floating point would lose, as they reach users."""

import math

import pytest
import sympy as sp

import infogap as ig
from infogap.errors import InputError


@pytest.mark.parametrize(
    ("text", "point", "cdf"),
    [
        ("cdf(log(1+x/1e10)/log(1+1e-10), 0, 1)", "0.5", 0.5000000000125),
        ("pdf(log(1+x/1e10) - log(1+1e-10), 1, 2)", "1.5", 0.250000000004167),
        ("cdf(log(x)/log(1.0000001), 1, 1.0000001)", "1.00000001", 0.1000000045),
        ("cdf(erf(x)/erf(1), 0, 1)", "0.5", math.erf(0.5) / math.erf(1)),
        ("cdf(tanh(x)/tanh(2), 0, 2)", "0.5", math.tanh(0.5) / math.tanh(2)),
        ("cdf(lowergamma(2.3, x)/lowergamma(2.3, 3), 0, 3)", "3", 1),
    ],
)
def test_a_normalising_constant_cancels_however_it_is_spelt(text, point, cdf):
    value = ig.distribution(text).cdf(point, 15)
    assert value.certified and float(value) == pytest.approx(cdf, rel=1e-13)


def test_sympy_makes_code_of_a_sealed_constant():
    forms = ig.Problem("normal(0, 1)", "normal(m*log(1+exp(-200)), 1)", 0.8).closed_forms()
    (m,) = forms.bayes_threshold.free_symbols
    assert sp.lambdify(m, forms.bayes_threshold)(1.0) == pytest.approx(math.log(4) * math.exp(200))
    assert "e-87" in sp.ccode(forms.bayes_threshold)


def test_an_argument_that_underflows_is_not_taken_for_zero():
    assert ig.Problem("normal(0, 1)", "normal(80, 1)", 0.8).robust("1e-330").regime == "guaranteed"
    assert ig.distribution("exponential(1)").logcdf("1e-400") == pytest.approx(-400 * math.log(10))
    with pytest.raises(InputError, match="rescale the losses"):
        ig.decide([[0.2, 0.8]], loss=[[0, "1e-400"], ["1e-400", 0]])


def test_a_formula_in_the_size_of_x_is_meant_for_the_whole_line():
    assert ig.distribution(sp.pi * sp.exp(-sp.pi * abs(sp.Symbol("x")))).cdf(0.0) == pytest.approx(0.5)
