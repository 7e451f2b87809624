import pytest

import infogap as ig
from infogap.core.worker import deadline
from infogap.errors import InputError


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("pdf(sin(x), 0, 7)", "negative at x = 3.2"),
        ("pdf(log(x), 0, 1)", "negative between 0 and 1"),
        ("pdf((x-1/3)^2-1e-30, 0, 1)", "negative at x = 0.33333333333333"),
        ("pdf(1-2*exp(-1e12*(x-0.3)^2), 0, 1)", "negative at x = 0.3$"),
        ("pdf(-a*exp(-x), 0, inf)", "negative"),
        ("pdf(1/x, 0, 1)", "no finite mass.* 0"),
        ("pdf(a, 0, inf)", "no finite mass.* inf"),
        ("pdf(1/(x*log(x)), 2, inf)", "no finite mass"),
        ("pdf(1/(x-1)^2, 0, 3)", "no finite mass.* 1"),
        ("pdf((2+sin(x))/x, 1, inf)", "no finite mass"),
        ("pdf(1/(x-cos(x))^2, 0, 3)", "divides by x - cos"),
        ("pdf(sqrt(x), -1, 1)", "not a real number between -1 and 0"),
        ("pdf(piecewise(1, x > 5, 0), 0, 1)", "support is empty"),
        ("pdf(1, 2, 1)", "support is empty"),
        ("pdf(1, a+1, a)", "support is empty"),
        ("cdf(x/2, 0, 1)", "must tend to 1 at 1, not to 0.5"),
        ("cdf(exp(-x), 0, inf)", "must tend to 0 at 0, not to 1"),
        ("cdf(x+sin(2*pi*x), 0, 1)", "falls at x"),
        ("cdf(piecewise(x/2, x < 1/2, x), 0, 1)", "jumps at 0.5, from 0.25 to 0.5"),
    ],
)
def test_the_reason_is_named(text, reason):
    with pytest.raises(InputError, match=reason):
        ig.distribution(text)


def test_a_refusal_on_the_command_line(cli):
    run = cli("eval", "0.5*normal(0, 1) + 0.5*shifted(pdf(x, -1, 2), 3)", "--at", "1")
    assert run.status == 2
    assert "negative" in run.err


def test_an_undecided_sign_is_never_certified(cli):
    run = cli("eval", "pdf(exp(x - cos(x)) - 1 - x + cos(x), 0, 2)", "--at", "1/2", "--json")
    assert run.json["certified"] is False
    assert "undecided whether" in run.json["doubts"][0]


def test_with_no_time_for_algebra_the_integral_is_kept_and_checked():
    with deadline(0.001):
        kept = ig.distribution("pdf(exp(-7*x), 0, inf)")
        with pytest.raises(InputError, match="negative"):
            ig.distribution("pdf(exp(-7*x) - 1/2, 0, 1)")
        with pytest.raises(InputError, match="negative"):
            ig.distribution("pdf(-exp(-7*x), 0, 1)")
    assert str(kept.sf(1, 30)) == str(ig.distribution("exponential(7)").sf(1, 30))
    assert kept.sf(1, 30).certified


def test_a_jump_that_cannot_be_located_is_undecided(cli):
    run = cli("eval", "pdf(piecewise(3, x^5 - x - 1 > 0, 1), 0, 2)", "--at", "1.5")
    assert run.status == 3 and "cannot locate" in run.err


@pytest.mark.parametrize(
    "test", ["(x + 1)^2 == x^2 + 2*x + 1", "max(x, cos(x)) == x", "sqrt(x^2 + 2*x + 1) != x + 1"]
)
def test_an_equation_that_holds_on_a_stretch_is_not_passed_over(test):
    with pytest.raises(ig.Undecided, match="cannot locate"):
        ig.distribution(f"pdf(piecewise(3*x, {test}, 1), 0, 1)")


@pytest.mark.parametrize("test", ["x == 1/2", "x == cos(x)", "x^2 == a", "exp(a*x) == 2"])
def test_an_equation_that_holds_at_single_points_is_passed_over(test):
    problem = ig.Problem(f"pdf(piecewise(3, {test}, 1), 0, 1)", "normal(0, 1)", 0.5, (1, 1))
    assert problem.lambdify("error1")(0.25) == pytest.approx(0.75)


DIPPING = "pdf(1 - 2*exp(-1e12*(x - 0.3)^2), 0, 1)"


@pytest.mark.parametrize(
    "text",
    [
        f"scaled({DIPPING}, 2)",
        f"shifted(scaled(truncated({DIPPING}, 0, 0.9), 2), 1)",
        f"0.5*normal(0, 1) + 0.5*scaled({DIPPING}, 3)",
        "pdf(1+(1e8*(x^2-2)^2+x-3)-abs(1e8*(x^2-2)^2+x-3), 1, 2)",
    ],
)
def test_a_negative_density_is_refused_wherever_it_hides(cli, text):
    run = cli("eval", text, "--at", "0.6")
    assert (run.status, "is negative at x" in run.err) == (2, True)
