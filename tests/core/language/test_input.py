"""What text means, and how bad input is refused."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import infogap as ig
from infogap.core.balls.signs import compare
from infogap.core.reading import exact
from infogap.derive.reading import read_laws

CLASSES = ("normal(0, 1)", "normal(2, 1)")


@pytest.mark.parametrize(
    ("given", "value"),
    [
        ("0.1", sp.Rational(1, 10)),
        (0.1, sp.Rational(1, 10)),
        (np.float32(0.1), sp.Rational(1, 10)),
        (Fraction(0.1), sp.Rational(0.1)),
        ((0.1).hex(), sp.Rational(0.1)),
        ("2^-40", sp.Rational(1, 2**40)),
        ("-2**2", -4),
        ("2^3^2", 512),
        ("1 - 2 - 3/4/5", sp.Rational(-23, 20)),
        ("−sqrt(2)", -sp.sqrt(2)),
        ("1e-350", sp.Rational(1, 10**350)),
    ],
)
def test_numbers_are_exact(given, value):
    assert exact(given, "it") == value


def test_any_name_may_be_a_parameter():
    (law,), _ = read_laws(["0.5*gamma(lambda, gamma) + 0.25*normal(theta, E) + 0.25*normal(mu1, e)"])
    assert {symbol.name for symbol in law.free_symbols} == {"lambda_", "gamma_", "theta_", "E", "mu1", "e"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nomal(0, 1)", "did you mean 'normal'"),
        ("normal(0, -1)", "sd must be positive"),
        ("normal(0)", "missing sd"),
        ("normal(0, 1, 2)", "takes 2 arguments"),
        ("normal(0, sigma=1)", "no parameter 'sigma'"),
        ("normal(m, 1)", "'m' is a free symbol"),
        ("normal(inf, 1)", "must be finite"),
        ("normal(sqrt(-1), 1)", "not a real number"),
        ("normal(1/0, 1)", "divides by zero"),
        ("uniform(2, 1)", "must satisfy"),
        ("0.5*normal(0, 1) + 0.4*normal(1, 1)", "sum to 1"),
        ("truncated(exponential(1), -2, -1)", "empty"),
        ("truncated(0.5*uniform(0, 1) + 0.5*uniform(4, 5), 2, 3)", "no mass"),
        ("histogram([0, 2, 1], [0.5, 0.5])", "increasing"),
        ("normal(0, 1", "ends too soon"),
        ("__import__('os').system('true')", "unexpected"),
        ("normal(9^9^9^9, 1)", "too large"),
        ("normal(exp(exp(exp(9))), 1)", "limit"),
        ("normal(1e999999999, 1)", "exponent"),
        pytest.param("normal(" + "(" * 5000 + "0" + ")" * 5000 + ", 1)", "too deeply", id="deep"),
        pytest.param("normal(" + "-" * 5000 + "0, 1)", "too deeply", id="signs"),
        pytest.param("normal(0, 1)" + " " * 200_000, "too long", id="long"),
    ],
)
def test_a_bad_distribution_gets_one_line_and_status_2(cli, text, cause):
    run = cli("eval", text, "--at", "1")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--prior", "1"], "between 0 and 1"),
        (["--prior", "p"], "free symbol"),
        (["--prior", "0.5", "--weights", "1"], "two numbers"),
        (["--prior", "0.5", "--weights", "1,0"], "positive"),
        (["--prior", "0.5", "--digits", "10001"], "from 1 to 10,000"),
        (["--prior", "0.5", "--uncertainty", "fractionl"], "did you mean 'fractional'"),
        (["--prior", "0.5", "--timeout", "0"], "positive"),
        (["--prior", "0.5", "--bogus"], "No such option"),
    ],
)
def test_a_bad_option_gets_one_line_and_status_2(cli, options, cause):
    run = cli("solve", *CLASSES, *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_python_refuses_what_is_no_number():
    with pytest.raises(ig.InputError, match="nan"):
        ig.Problem(*CLASSES, 0.5).robust([0.1, np.nan])
    with pytest.raises(ig.InputError, match="need a prior"):
        ig.Problem(*CLASSES).bayes()


def test_constants_that_sympy_misjudges_are_compared_in_balls():
    assert compare(exact("asin(1 - 10^-20)", "it"), exact("pi/2 - 10^-10", "it")) == -1
    assert exact("piecewise(1, asin(1 - 10^-20) < pi/2 - 10^-10, 2)", "it") == 1
    gap = exact("abs(asin(1 - 10^-20) - pi/2 + 10^-10)", "it")
    assert float(gap) == pytest.approx((2**0.5 - 1) * 1e-10, rel=1e-14, abs=0)
    assert compare(exact("(1 + sqrt(2))^2", "it"), exact("3 + 2*sqrt(2)", "it")) == 0
    assert str(ig.distribution("exponential(1)").cdf("log(1 + exp(-40))", digits=4)) == "4.248e-18"
    assert ig.Problem("uniform(0, 1)", "uniform(1 - log(1 + exp(-200)), 2)", 0.5).bayes().error > 0


def test_a_goal_may_start_with_a_minus_sign(cli):
    assert cli("prove", "-x^2 <= 0").status == 0
