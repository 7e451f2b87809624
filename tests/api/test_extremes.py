"""Problems whose numbers are vast, tiny or nearly equal, each against a value found by hand."""

import pytest
import sympy as sp
from mpmath import beta, exp, findroot, hyp2f1, mpf, ncdf, quad

import infogap as ig
from infogap.core.balls.constants import Constant


def test_a_bracket_around_zero_may_be_vast():
    found = ig.Problem("logistic(0, 5e101)", "exponential(1e-100)", 0.41).limiting(30)
    root = findroot(lambda t: 1 / (1 + exp(t / 50)) - 1 + exp(-t), 0.7)
    assert found.certified and float(found.threshold) == pytest.approx(root * 1e100, rel=1e-13)


def test_a_boundary_may_hug_an_edge():
    found = ig.Problem("normal(0, 1)", "uniform(40, 41)", 0.8, rule="regions").limiting(15)
    assert found.certified
    assert abs(mpf(str(found.error)) / ((ncdf(-40) - ncdf(-41)) / 2) - 1) < 1e-12


def test_nearly_equal_spreads_cross_again_far_out():
    found = ig.Problem("normal(0, 1)", "normal(1, 1 + 1e-87)", 0.8, rule="regions").bayes()
    assert found.certified and found.regions[0].high == pytest.approx(-1e87)


def test_a_tie_at_one_prior_is_listed_whole():
    assert ig.Problem("uniform(0, 1)", "uniform(40, 41)").minimax((1, 1)).ties == ((1, 41),)


def test_a_prior_that_underflows_still_decides():
    problem = ig.DecisionProblem(["normal(0, 1)", "normal(2, 1)"], ["1e-400", "1 - 1e-400"])
    assert problem.decide([0, -459, -460]).tolist() == [1, 1, 0]  # the boundary is 1 − 200·log(10)
    with pytest.raises(ig.InputError, match="float64"):
        ig.correct_posteriors([[0.5, 0.5]], ["1e-400", "1 - 1e-400"], [0.5, 0.5])


def test_a_density_may_be_the_exponential_of_a_vast_number():
    assert ig.distribution("transformed(gompertz(1, 1), x^(10/503))").pdf(3.0) == 0


def test_long_exponents_do_not_stop_a_typed_density():
    a, b, c, z = 13.7637716041307, 3.118963664868143, 2.514598035018302, 5.1811649903971615
    law = ig.distribution(f"pdf(x^({a} - 1)*(1 - x)^({b} - 1)/(1 + {z}*x)^{c}, 0, 1)")
    mass = quad(lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / (1 + z * x) ** c, [0, 0.25, 0.5])
    assert float(law.cdf(0.5, 15)) == pytest.approx(mass / (beta(a, b) * hyp2f1(c, a, a + b, -z)), rel=1e-9)


@pytest.mark.parametrize(
    "classes",
    [
        ("shifted(noncentral_chi_squared(11/16, 43/32), -3000)", "shifted(gompertz(71/32, 187/64), -2999.5)"),
        ("landau(0, 1)", "student_t(3, -3, 3)"),
    ],
)
def test_a_far_tail_is_ruled_out(classes):
    assert ig.Problem(*classes, 0.28, (5, 1)).bayes(10).certified


def test_a_sealed_constant_that_is_not_real_has_no_sign():
    assert not Constant(sp.log, 2 + sp.I).is_extended_positive


def test_nearly_equal_tails_cross_beyond_all_floats():
    found = ig.Problem("pareto(1.000000001, 1)", "pareto(1, 2)", 0.8).robust(0.15, 10)
    assert found.certified and float(found.robustness) == 0.125  # all goes to class 1, until its prior is 0.7
