"""Derivatives, integrals and the paper's words. Each line is a verdict, a goal, and then its hypotheses."""

import pytest
import sympy as sp

import infogap as ig
from infogap.errors import InputError

PLAIN = """
proved   x > 1 => x^2 > x
refuted  x^2 > 1 => x > 1
proved   x^2 < 1 <=> abs(x) < 1
proved   x > 0 => y > 0 => x/y > 0
proved   diff(x^x, x) == x^x*(1 + log(x)); x > 0
proved   diff(Phi(x), x, 2) == -x*diff(Phi(x), x)
proved   diff(diff(x^2*y^3, x), y) == 6*x*y^2
proved   diff(x*abs(x), x) == 2*abs(x)
proved   diff(max(x, 0)^2, x) >= 0
proved   diff(abs(x), x) == sign(x); x != 0
proved   diff(log(Phi(x)), x, 2) < 0
proved   diff(loggamma(x), x, 2) > 0; x > 0
refuted  diff(sin(a*x), x) == cos(a*x)
invalid  diff(abs(x), x) == sign(x)
invalid  diff(x*abs(x), x, 2) == 2*sign(x)
invalid  diff(sign(x), x) == 0
invalid  diff(sqrt(x)^2, x) == 1; x >= 0
invalid  diff(piecewise(1, x == 0, x), x) == 1
invalid  diff(integral(sign(u), u, 0, t), t) == 0; t == 0
proved   integral(x^2, x, a, b) == (b^3 - a^3)/3
proved   integral(x*exp(-r*x), x, 0, inf) == 1/r^2; r > 0
proved   integral(x^(k-1)*exp(-x), x, 0, inf) == gamma(k); k > 0
proved   integral(exp(-x^2/2), x, -inf, t) == sqrt(2*pi)*Phi(t)
proved   integral(x*exp(-(x-m)^2/2), x, -inf, inf) == m*sqrt(2*pi)
proved   integral(exp(-x^2/2), x, t, inf) < exp(-t^2/2)/t; t > 0
proved   integral(1/sqrt(x), x, 0, t) == 2*sqrt(t); t >= 0
proved   integral(1/x, x, -2, -1) == -log(2)
proved   integral(abs(x), x, -1, 2) == 5/2
proved   integral(integral(x*y, y, 0, x), x, 0, 1) == 1/8
proved   t > 0 => integral(1/x, x, 1, t) == log(t)
proved   integral(x, x, 0, x) == x^2/2
proved   0.78 < integral(x^x, x, 0, 1) < 0.79
proved   diff(integral(exp(sin(x)), x, 0, t), t) == exp(sin(t))
proved   integral(exp(sin(x)), x, 0, t) > 0; t > 0
refuted  integral(exp(-r*x), x, 0, inf) == r; r > 0
refuted  integral(exp(sin(x)), x, 0, 1) < 1.6
invalid  integral(1/x^2, x, -1, 1) == -2
invalid  integral(1/x, x, 0, 1) > 0
invalid  integral(x, x, -inf, inf) == 0
proved   diff(integral(exp(-y^2), y, 0, x), x) == exp(-x^2)
proved   integral(abs(y), y, a, b) == (b*abs(b) - a*abs(a))/2
proved   diff(lambertw(x), x) > 0; x > -1/4
undecided diff(sqrt(x^4), x) == 2*x
undecided diff(diff(x*abs(y), y), x) == 1; x == 0; y == 0
"""
PAPER = """
proved   diff(error(t, Q), t) == (1 - Q)*lambda2*p2(t) - Q*lambda1*p1(t)
proved   robustness(c, t) >= 0
proved   c <= d => robustness(c, t) <= robustness(d, t)
proved   robustness(c, t) == inf <=> c >= max(error1(t), error2(t))
proved   robustness(c, t) == 0; c < error(t, P)
proved   robustness(c, t) > 100; c > lambda1 + lambda2
proved   P*robustness(c, t) < 1 - P; c < error1(t); error2(t) < error1(t)
proved   diff(robustness(c, t), c) > 0; error(t, P) < c < error2(t)
proved   min(robustness(c, t), 1) <= 1
proved   t > 1 => error1(log(t)) > error1(t)
proved   integral(error(t, P), P, 0, 1) == (error1(t) + error2(t))/2
refuted  (t > 0 => error1(log(t)) > 0) and error1(t) < lambda1/2
undecided diff(error1(t), lambda1) == 0
undecided diff(min(robustness(c, t), 5), c) == 0; c >= error1(t); c >= error2(t)
proved   lambda1*integral(p1(x), x, t, inf) == error1(t)
proved   integral(P*p1(x) + (1 - P)*p2(x), x, -inf, inf) == 1
proved   error2(t + h) > error2(t); h > 0
proved   p1(s) == p1(t); s == t
proved   robustness(c, s) > robustness(c, t); error(s, P) < c < error(t, P)
refuted  robustness(c, t) < inf
refuted  robustness(c, t) < 1; c < error1(t)
refuted  c < d => robustness(c, t) < robustness(d, t)
refuted  s < t => p2(s)/p1(s) < p2(t)/p1(t)
invalid  robustness(c, t) - robustness(c, t) == 0
invalid  diff(robustness(c, t), c) >= 0
invalid  error1(t) > 0; P > 1
"""
PAIRS = """
normal(0, 1) | normal(m, 1) | proved   s < t => p2(s)/p1(s) < p2(t)/p1(t); m > 0
normal(0, 1) | normal(m, 1) | refuted  error1(t)/lambda1 + error2(t)/lambda2 < 1
normal(0, 1) | normal(2, 1) | proved   diff(error(t, P), t) == 0; t == 1 + log(P*lambda1/(1 - P)/lambda2)/2
normal(0, 1) | normal(2, 1) | proved   robustness(c, t) < 1; error(t, P) < c < error2(t)
normal(0, 1) | normal(2, s) | proved   integral(x*p2(x), x, -inf, inf) == 2
exponential(a) | exponential(b) | proved   error1(t)/lambda1 + error2(t)/lambda2 < 1; a > b; t > 0
exponential(a) | exponential(b) | refuted  s < t => error1(s) > error1(t)
exponential(a) | exponential(b) | invalid  diff(error1(t), t) <= 0
laplace(0, 1) | laplace(m, 1) | proved   diff(error1(t), t) == -lambda1*p1(t)
gamma(k, 1) | gamma(k, 2) | proved   diff(error2(t), t) == lambda2*p2(t); t > 0
logistic(0, 1) | logistic(m, 1) | proved   diff(p2(t)/p1(t), t) > 0; m > 0
uniform(0, 2) | uniform(1, 3) | proved   error(t, 1/2) >= 1/4; lambda1 == 1; lambda2 == 1
"""


def verdict_on(line, **options):
    expected, statements = line.split(maxsplit=1)
    goal, *given = statements.split(";")
    found = ig.prove(goal, given, **options)
    assert found.verdict == expected, found
    return found


@pytest.mark.parametrize("line", PLAIN.strip().splitlines())
def test_calculus(line):
    verdict_on(line)


@pytest.mark.parametrize("line", PAPER.strip().splitlines())
def test_for_any_densities(line):
    verdict_on(line, paper=True)


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_for_a_pair(line):
    *pair, claim = line.split(" | ")
    verdict_on(claim, pair=pair)


def test_the_densities_of_a_counterexample_have_its_values():
    found = verdict_on(
        "refuted  p1(s) + p2(t) < p1(t) or error1(s) < error2(t); s < t; p1(s) > 9", paper=True
    )
    values = {name: sp.Rational(value) for name, value in found.counterexample.values.items()}
    first, second = map(ig.distribution, found.counterexample.classes)
    for name, value in {
        "p1(s)": first.pdf(values["s"], 20),
        "p1(t)": first.pdf(values["t"], 20),
        "p2(t)": second.pdf(values["t"], 20),
        "error1(s)": values["lambda1"] * float(first.sf(values["s"], 20)),
        "error2(t)": values["lambda2"] * float(second.cdf(values["t"], 20)),
    }.items():
        assert float(value) == pytest.approx(float(values[name]), rel=1e-14)


def test_a_variable_that_only_a_word_mentions_gets_a_value():
    assert "t" in ig.prove("error1(t) < lambda1/2", paper=True).counterexample.values


def test_a_word_follows_the_variable_of_an_integral_into_its_parameters():
    assert ig.prove("integral(p1(0), m, -inf, inf) == 1", pair=("normal(m, 1)", "normal(2, 1)"))
    outside = ig.prove("integral(p1(0), s, -2, -1) < 0", pair=("normal(0, s)", "normal(2, 1)"))
    assert outside.verdict == "invalid"


def test_a_case_that_cannot_arise_does_not_stop_a_derivative_or_an_integral():
    pair = "exponential(2)", "exponential(1)"
    assert ig.prove("diff(p2(t)/p1(t), t) > 0", "t > 0", pair=pair)
    assert ig.prove("error1(t) == lambda1*integral(p1(x), x, t, inf)", pair=pair)


def test_a_renamed_parameter_is_not_taken_for_another_variable():
    with pytest.raises(InputError, match="theta_"):
        ig.prove("p1(theta) > 0", pair=("normal(theta, 1)", "normal(2, 1)"))


def test_sympy_has_the_same_words():
    x, t = sp.symbols("x t", real=True)
    r, lambda2 = sp.symbols("r lambda2", positive=True)
    assert ig.prove(sp.Eq(sp.Integral(sp.exp(-r * x), (x, 0, sp.oo)), 1 / r))
    assert ig.prove(sp.Eq(sp.Derivative(sp.sin(x), x, 2), -sp.sin(x)))
    assert ig.prove(sp.Eq(sp.Function("error2")(t).diff(t), lambda2 * sp.Function("p2")(t)), paper=True)


@pytest.mark.parametrize(
    ("goal", "paper", "reason"),
    [
        ("error1(t) > 0", False, "add --paper"),
        ("error(t) > 0", True, "takes 2 arguments"),
        ("diff(p1(t), t) > 0", True, "only continuous"),
        ("diff(x^2) > 0", False, "write diff"),
        ("diff(x^2, pi) > 0", False, "is a constant"),
        ("integral(x, 0, 1) > 0", False, "write integral"),
    ],
)
def test_a_misused_word_is_named(goal, paper, reason):
    with pytest.raises(InputError, match=reason):
        ig.prove(goal, paper=paper)


def test_an_integral_that_may_diverge_is_not_taken_for_a_number():
    found = ig.prove("integral(exp(-r*x), x, 0, inf) == integral(exp(-r*y), y, 0, inf)")
    assert found.verdict == "undecided" and "converges" in found.reason


@pytest.mark.parametrize(
    ("given", "verdict"), [("m > 0", "proved"), ("m < -1", "refuted"), ((), "undecided")]
)
def test_the_audit_of_a_pair_takes_hypotheses(given, verdict):
    assert ig.verify(problem=ig.Problem("normal(0, 1)", "normal(m, 1)"), given=given)["H"].verdict == verdict


@pytest.mark.parametrize(("given", "reason"), [("k > 0", "not a parameter"), ("s < 0", "cannot all hold")])
def test_and_refuses_those_that_make_no_sense(given, reason):
    with pytest.raises(InputError, match=reason):
        ig.verify(problem=ig.Problem("normal(0, s)", "normal(m, s)"), given=given)


@pytest.mark.parametrize("suffix", ["md", "tex", "html"])
def test_the_steps_are_in_the_text_the_json_and_the_report(cli, tmp_path, suffix):
    path = tmp_path / f"proof.{suffix}"
    arguments = "prove", "x - x^3/3 < atan(x)", "--given", "x > 0"
    steps = cli(*arguments, "--json", "--report", str(path)).json["steps"]
    assert steps[-1]["statement"] == "-x^3/3 + x < atan(x)"
    assert steps[-1]["by"][:12] in cli(*arguments).out and steps[-1]["by"][:12] in path.read_text()
