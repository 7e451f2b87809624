import re
from itertools import pairwise

import mpmath
import numpy as np
import pytest
import sympy as sp
from lifetimes import LIFETIMES, VALUES

import infogap as ig
from infogap.core.language.atoms import Expm1, GammaP, Phi
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.family import Piece
from infogap.derive.notation import x
from infogap.derive.reading import read_laws
from infogap.derive.typed.checking import is_right
from infogap.derive.typed.stable import finished, polished
from infogap.numeric.laws.ball_law import BallLaw


def law_of(text, *real):
    return read_laws([text], real)[0][0]


def given(law, values):
    numbers = {symbol: sp.Rational(values[symbol.name]) for symbol in law.free_symbols}
    return law.map_arguments(lambda argument, _: argument.xreplace(numbers))


@pytest.mark.parametrize("name", LIFETIMES)
def test_lifetime_densities_close_with_symbols_and_with_numbers(name):
    formula, top, density = LIFETIMES[name]
    symbolic = law_of(f"pdf({formula}, 0, {top})")
    numbers = re.sub(r"\b[abkp]\b", lambda name: f"({VALUES[name[0]]})", formula)
    numeric = law_of(f"pdf({numbers}, 0, {top})")
    assert not symbolic.needs_quadrature
    assert not numeric.needs_quadrature
    cuts = [0, 0.25, 0.75, 1] if top == "1" else [0, 0.25, 0.75, 2, 4, 8, 30, mpmath.inf]
    masses = [mpmath.quad(density, pair) for pair in pairwise(cuts)]
    for law in map(BallLaw, (given(symbolic, VALUES), numeric)):
        for index in (1, 2):
            values = law.values(sp.Rational(cuts[index]), 15)
            assert float(values["cdf"]) == pytest.approx(sum(masses[:index]) / sum(masses), rel=1e-11)
            assert float(values["sf"]) == pytest.approx(sum(masses[index:]) / sum(masses), rel=1e-11)
            assert float(values["pdf"]) == pytest.approx(density(cuts[index]) / sum(masses), rel=1e-11)
            assert values["sf"].certified


@pytest.mark.parametrize(
    ("text", "family", "points"),
    [
        ("pdf(exp(-(x-100)^2/2), -inf, inf)", "normal(100, 1)", [70, 99, 130]),
        ("pdf(x^1000*exp(-x), 0, inf)", "gamma(1001, 1)", [500, 1000, 2000]),
        ("pdf(x^300*(1-x)^500, 0, 1)", "beta(301, 501)", [0.1, 0.4, 0.7]),
        ("pdf((1+x^2/5)^-3, -inf, inf)", "student_t(5, 0, 1)", [-1e30, -2, 0, 1e-9, 1e30]),
        ("pdf(1/(x^2+2*x+5), -inf, inf)", "cauchy(-1, 2)", [-1e200, 0, 1e200]),
        ("pdf(1/cosh(x), -inf, inf)", "hyperbolic_secant(0, 1)", [-600, 0.5, 600]),
        ("pdf(exp(-abs(x-1/3)), -inf, inf)", "laplace(1/3, 1)", [-500, 0.3, 500]),
        ("pdf(exp(-x^2/2), 30, 31)", "truncated(normal(0, 1), 30, 31)", [30.001, 30.9]),
        ("pdf(piecewise(1, x < 1, 0, x < 2, 3), 0, 3)", "histogram([0,1,2,3], [1/4,0,3/4])", [0.5, 1.5, 2.5]),
        ("cdf(1-exp(-x^2.5), 0, inf)", "weibull(2.5, 1)", [1e-100, 1, 10]),
        ("cdf((1+erf(x/sqrt(2)))/2, -inf, inf)", "normal(0, 1)", [-35, 1, 35]),
        ("cdf(1/2+atan(x)/pi, -inf, inf)", "cauchy(0, 1)", [-1e200, 1, 1e200]),
    ],
)
def test_both_tails_keep_their_digits(text, family, points):
    typed, known = ig.distribution(text), ig.distribution(family)
    for name in ("cdf", "sf", "pdf"):
        truth = [getattr(known, name)(point, 25) for point in points]
        assert [str(getattr(typed, name)(point, 25)) for point in points] == [*map(str, truth)]
        np.testing.assert_allclose(getattr(typed, name)(points), np.array(truth, float), rtol=1e-10)


@pytest.mark.parametrize(
    ("text", "real", "conditions"),
    [
        ("pdf(x^-a, 1, inf)", [], ["a > 1"]),
        ("pdf(exp(-a*x), 0, inf)", ["a"], ["a > 0"]),
        ("pdf(exp(-x)/(1-p*exp(-x))^2, 0, inf)", [], ["1 > p"]),
        ("pdf(1+q*x, -1, 1)", ["q"], ["1 - q >= 0", "q + 1 >= 0"]),
        ("pdf(piecewise((x-a)/(c-a), x<c, (b-x)/(b-c)), a, b)", [], ["b > a", "c > a", "b > c"]),
        ("pdf(exp(-x/s)/(1-(1-a)*exp(-x/s))^2, 0, inf)", [], []),
        ("pdf(x^(a-1)*(1-x)^(b-1)/(1-(1-c)*x)^(a+b), 0, 1)", [], []),
        ("cdf(c*x, 0, 2)", [], ["Eq(2*c, 1)"]),
    ],
)
def test_conditions_on_parameters_are_stated(text, real, conditions):
    assert [*map(str, law_of(text, *real).conditions)] == conditions


def test_pieces_are_analytic_and_the_name_reads_back():
    law = law_of("pdf(max(0, 2-abs(x-m))*piecewise(exp(1), x < m, 1/3), -inf, inf)", "m")
    (m,) = law.free_symbols
    assert law.breaks == (m - 2, m, m + 2)
    assert not any(piece.cdf.has(sp.Abs, sp.Max, sp.Piecewise) for piece in law.shape.pieces)
    assert law_of(str(law), "m") == law


@pytest.mark.parametrize("text", ["pdf(exp(-abs(x-1/3)^2.3), -inf, inf)", "pdf(-log(abs(x-1/3)), -2/3, 4/3)"])
def test_tails_at_a_singular_point_inside(text):
    assert str(ig.distribution(text).sf("1/3", 5)) == "0.50000"


def test_nested_complements_keep_a_far_tail():
    nested = ig.distribution("cdf(1-(1-(1-exp(-x))^3)^(1/2), 0, inf)")
    assert float(nested.logsf(10**6, 15)) == pytest.approx((np.log(3) - 10**6) / 2, rel=1e-14)
    assert nested.cdf(1e-50) == pytest.approx(0.5e-150, rel=1e-13)


def stable(formula, low=-sp.oo):
    return finished(polished(formula, OpenInterval(low, sp.oo, Parameters(()))))


def test_stock_tails_become_atoms():
    assert stable(1 - sp.exp(-(x**2)), sp.S.Zero) == -Expm1(-(x**2))
    assert stable((1 + sp.erf(x / sp.sqrt(2))) / 2) == Phi(x)
    third = sp.Rational(1, 3)
    assert stable(1 - sp.uppergamma(third, x) / sp.gamma(third), sp.S.Zero) == GammaP(third, x)


def test_the_check_rejects_wrong_tails():
    interval, tail = OpenInterval(sp.S.Zero, sp.oo, Parameters([])), sp.exp(-x)
    shift = sp.Rational(1, 10**9)

    def accepts(*formulas):
        return is_right(Piece(*formulas), sp.S.Zero, sp.S.Zero, interval)

    assert accepts(1 - tail, tail, tail)
    assert not accepts(1 - tail**2, tail**2, tail)
    assert not accepts(1 - tail + shift, tail - shift, tail)
    assert not accepts(1 - tail, 2 * tail, tail)


def test_a_fractional_power_of_a_negated_part():
    unit_gamma = ig.distribution("pdf(x*sqrt(-log(x)), 0, 1)")
    assert not unit_gamma._law.needs_quadrature
    assert unit_gamma.cdf(0.5) == pytest.approx(float(mpmath.gammainc(1.5, mpmath.log(4), regularized=True)))


def test_a_constant_that_may_vanish_is_a_stated_condition():
    (condition,) = law_of("pdf(exp(k*x), 0, 1)", "k").conditions
    assert str(condition) == "Ne(k, 0)"
    (condition,) = law_of("cdf((a^x - 1)/(a - 1), 0, 1)").conditions
    (a,) = condition.free_symbols
    assert [bool(condition.subs(a, value)) for value in (0.5, 1, 2)] == [True, False, True]
