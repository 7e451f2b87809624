"""Constants that floating point misjudges: each has one answer, and it is the right one."""

import os
import pickle
import subprocess
import sys

import mpmath
import pytest
import sympy as sp
from flint import arb, arb_series

import infogap as ig
from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.constants import guarded_call, nearest_float
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.precision import doubt
from infogap.core.balls.series import SERIES, taylor_coefficients
from infogap.core.balls.signs import compare
from infogap.core.language.logic import x
from infogap.core.language.printing import written
from infogap.core.prover.assumptions import Assumptions
from infogap.core.reading import exact

TINY = "log(1 + exp(-200))"


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        (TINY, lambda: mpmath.log1p(mpmath.exp(-200))),
        (f"abs(-{TINY})", lambda: mpmath.log1p(mpmath.exp(-200))),
        (f"1/sqrt({TINY})", lambda: mpmath.log1p(mpmath.exp(-200)) ** -0.5),
        (f"min({TINY}, 1e-100)", lambda: mpmath.mpf("1e-100")),
        (f"piecewise(1, {TINY} > 1e-100, 2)", lambda: 1),
        ("acos(1 - exp(-100))", lambda: mpmath.acos(1 - mpmath.exp(-100))),
        ("atanh(1 - exp(-300))", lambda: mpmath.atanh(1 - mpmath.exp(-300))),
        ("sign(log(erf(30)))", lambda: -1),
        ("1 + sin(1)^2 + cos(1)^2 - 2", lambda: 0),
    ],
)
def test_the_value_of_a_constant_that_cancels(text, truth):
    value = pickle.loads(pickle.dumps(exact(text, "it")))
    with mpmath.workdps(500):
        expected = float(truth())
    assert nearest_float(value) == float(value) == pytest.approx(expected, rel=1e-14, abs=0)
    assert compare(exact(written(value), "it"), value) == 0


@pytest.mark.parametrize(
    "text",
    [
        f"triangular(0, {TINY}, 1e-100)",
        f"normal(0, -{TINY})",
        f"uniform({TINY}, 1e-100)",
        f"truncated(normal(0, 1), {TINY}, 1e-100)",
        f"scaled(normal(0, 1), -{TINY})",
        f"histogram([0, {TINY}, 1e-100], [1/2, 1/2])",
        f"(1 + {TINY})*normal(0, 1) + (-{TINY})*normal(1, 1)",
        f"pdf(1, {TINY}, 1e-100)",
        f"normal(0, sqrt(-{TINY}))",
        "normal(0, Phi(1) - 0.9)",
        "normal(0, log(6) - log(2) - log(3))",
    ],
)
def test_parameters_outside_their_domain_are_refused(text):
    with pytest.raises(ig.InputError):
        ig.distribution(text)


def test_a_valid_parameter_is_accepted_on_every_run():
    code = f"import infogap as ig; print(ig.distribution('normal(0, {TINY})').cdf('exp(-200)', digits=8))"
    for seed in "123":
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
        assert done.stdout == "0.84134475\n", done.stderr


def test_a_sealed_constant_serves_every_backend():
    problem = ig.Problem(f"normal(0, {TINY})", f"normal(m, {TINY})", 0.5)
    assert ig.distribution(f"normal(0, {TINY})").cdf(float(mpmath.exp(-200))) == pytest.approx(
        0.8413447460685
    )
    for backend in ("numpy", "mpmath", "arb"):
        error = problem.lambdify("error1", backend)(theta=float(mpmath.exp(-200)))
        assert float(error) == pytest.approx((1 - 0.8413447460685) / 2)


def test_assumptions_take_constants_from_balls():
    small, s = sp.acos(1 - sp.exp(-100)), sp.Symbol("s", real=True)
    facts = Assumptions(sp.Eq(s, small, evaluate=False))
    assert not facts.holds(s > sp.Rational("2.8e-22"))
    assert facts.holds(s < sp.Rational("2.8e-22"))
    assert facts.sign(small - sp.Rational("2.8e-22")) == -1


@pytest.mark.parametrize(
    "constant",
    [
        sp.log(12) - 2 * sp.log(2) - sp.log(3),
        sp.Rational(0.1) * sp.log(6) - sp.Rational(0.1) * (sp.log(4) + sp.log(sp.Rational(3, 2))),
        sp.exp(-((1 + sp.log(2)) ** 2) / 2) - sp.exp(-((sp.log(2) - 1) ** 2) / 2) / 4,
        (1 + sp.sqrt(2)) ** 2 - 3 - 2 * sp.sqrt(2),
        guarded_call(sp.exp, sp.log(sp.Rational(109, 32) ** sp.Rational(-159, 512)) * 512 / 159) * 109 - 32,
    ],
)
def test_exact_zeros(constant):
    assert is_zero(constant)
    assert not is_zero(constant + sp.Rational(1, 10**400))


def test_exact_algebra_keeps_to_its_budget():
    y, k = sp.symbols("y k", positive=True)
    huge = exactly_at(y**k + sp.exp(k * sp.log(y)), {y: sp.Rational(2.9), k: sp.Rational(0.8)})
    assert nearest_float(huge) == pytest.approx(2 * 2.9**0.8)
    assert not is_zero((sp.sqrt(2) + sp.sqrt(3) + sp.sqrt(5) + sp.pi + sp.E) ** 200 - 1)


def test_a_doubt_that_nobody_records_is_an_error():
    with pytest.raises(ig.Undecided, match="a guess"):
        doubt("a guess")


def test_a_kink_has_no_taylor_coefficients():
    (series,) = compile_formulas((x + sp.Abs(x**2 - 2),), (x,)).bind(SERIES)(
        arb_series([arb(1.4, 0.1), 1], prec=6)
    )
    assert not any(series[order].is_finite() for order in range(6))
    poisoned = taylor_coefficients(lambda variable: variable * arb.nan(), arb(1), 6)
    assert not any(term.is_finite() for term in poisoned)


@pytest.mark.parametrize(
    ("specification", "expected"),
    [(".3e", "{0}e{1}"), (">40.3e", "{0}e{1}"), (".4g", "{0}e{1}"), (".3f", "0.000"), (".3E", "{0}E{1}")],
)
def test_a_value_past_decimals_range_can_be_formatted(specification, expected):
    with mpmath.workdps(60):
        logarithm = -mpmath.exp(60) / mpmath.log(10)
        parts = f"{float(10 ** mpmath.frac(logarithm)):.3f}", int(mpmath.floor(logarithm))
    text = format(ig.distribution("gumbel_min(0, 1)").sf(60, digits=10), specification)
    assert text == expected.format(*parts).rjust(40 if "40" in specification else 0)
