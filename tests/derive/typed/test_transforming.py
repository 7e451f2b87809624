"""`transformed(D, g)` against mpmath, and against the law of X itself."""

import mpmath
import pytest

import infogap as ig


@pytest.mark.parametrize(
    ("inner", "function", "points", "direction"),
    [
        ("gamma(2.5, 1)", "1/x", ["1e-40", "1000"], -1),
        ("gamma(2.5, 1)", "-x", ["1e-40", "1000"], -1),
        ("gamma(2.5, 1)", "log(x)", ["1e-40", "1000"], 1),
        ("normal(1, 1)", "exp(x)", ["-200", "200"], 1),
        ("normal(1, 1)", "sinh(x)", ["-200", "200"], 1),
        ("normal(1, 1)", "x^3", ["-200", "1/2", "200"], 1),
        ("normal(1, 1)", "1/(1 + exp(-x))", ["-100", "100"], 1),
        ("normal(1, 1)", "atan(x)", ["-100", "100"], 1),
        ("beta(2, 3)", "log(x/(1 - x))", ["1e-40", "1 - 1e-40"], 1),
        ("0.5*uniform(0, 1) + 0.5*laplace(2, 1)", "-x*abs(x)", ["-300", "1/2", "3/2", "300"], -1),
        ("truncated(normal(0, 1), -inf, -1)", "x^2", ["-50", "-2"], -1),
    ],
)
def test_tails_are_those_of_the_variable(inner, function, points, direction):
    plain, law = ig.distribution(inner), ig.distribution(f"transformed({inner}, {function})")
    for point in points:
        image = function.replace("exp", "E").replace("x", f"({point})").replace("E", "exp")
        found = [law.cdf(image, digits=25), law.sf(image, digits=25)][::direction]
        assert all(value.certified for value in found)
        assert list(map(str, found)) == [str(plain.cdf(point, digits=25)), str(plain.sf(point, digits=25))]


def test_the_density_has_the_slope_of_the_inverse():
    law = ig.distribution("transformed(normal(1, 1), -x^3)")
    assert law.pdf([-8, 8]).tolist() == pytest.approx([float(mpmath.npdf(z)) / 12 for z in (1, 3)], rel=1e-13)
    assert str(law.pdf(0, digits=5)) == "inf"


def test_robustness_does_not_depend_on_the_axis():
    pair = ("normal(0, 1)", "normal(2, 1)")
    moved = ig.Problem(*(f"transformed({law}, x^3)" for law in pair), 0.8).robust(0.07, digits=20)
    assert str(moved.robustness) == str(ig.Problem(*pair, 0.8).robust(0.07, digits=20).robustness)


def test_symbols():
    problem = ig.Problem("transformed(uniform(0, b), x^-c)", "normal(0, 1)", 0.5, (1, 1))
    assert problem.lambdify("error1")(theta=4, b=2, c=2) == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        ("x^2", "rises at x = 1.2 and falls at x = -1.2"),
        ("x^3 - x/10^12", "not monotone"),
        ("1/x", "at x = 0 it jumps"),
        ("max(x, 0)", "constant between -inf and 0"),
        ("log(x)", "not a real number"),
        ("x + exp(x)", "no inverse"),
        ("2", "formula in x"),
    ],
)
def test_refusals(function, complaint):
    with pytest.raises(ig.InputError, match=complaint):
        ig.distribution(f"transformed(normal(0, 1), {function})")


@pytest.mark.parametrize(
    "function",
    [
        "piecewise(x, x < 2, x - 10)",
        "piecewise(100, x == 2, x^3)",
        "piecewise(x^3, x < 2, 100, x <= 2, x^3)",
        "x^3 + 100*(1 - abs(sign(x - 2)))",
    ],
)
def test_with_atoms_a_jump_is_refused_even_at_one_point(function):
    with pytest.raises(ig.InputError, match="jumps") as refusal:
        ig.distribution(f"transformed(binomial(5, 1/2), {function})")
    assert "x = 2" in str(refusal.value)


def test_with_atoms_cases_that_meet_are_accepted():
    law = ig.distribution("transformed(binomial(5, 1/2), piecewise(x, x < 2, 2*x - 2))")
    assert [float(law.cdf(point, 10)) for point in (3.9, 4)] == [16 / 32, 26 / 32]


@pytest.mark.parametrize("inner", ["points([1, 2], [1/2, 1/2])", "0.5*points([2], [1]) + 0.5*uniform(1, 3)"])
def test_with_atoms_a_case_outside_the_support_does_not_count(inner):
    law = ig.distribution(f"transformed({inner}, piecewise(x + 5, x < 1/2, x))")
    assert str(law.cdf(1.5, 10)) == str(ig.distribution(inner).cdf(1.5, 10))
