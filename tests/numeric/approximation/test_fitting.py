"""The certified bound, against the certified solver."""

import pytest
from flint import arb
from sympy import Rational

import infogap as ig
from infogap.api.problem import formulation
from infogap.core.balls.compiler import bound
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.derive.notation import eps_c
from infogap.numeric.approximation import fitting
from infogap.numeric.approximation.formula import Gap, Polynomial
from infogap.numeric.approximation.itinerary import JUMP, UNBOUNDED, UNSETTLED

INFINITE = "the threshold is inf"
TWO_HUMPS = "0.7*normal(0, 1) + 0.3*normal(4, 0.5)", "0.5*normal(2, 0.5) + 0.5*normal(6, 1)"


def checked(problem, tolerance="1e-12"):
    found = fitting.approximation(formulation(problem).setting, Rational(tolerance))
    assert found.error_bound <= Rational(tolerance)
    assert [part.high for part in found.parts[:-1]] == [part.low for part in found.parts[1:]]
    for part in (part for part in found.parts if isinstance(part, Polynomial)):
        for share in (Rational(1, 10**9), Rational(3, 7), 1 - Rational(1, 10**15)):
            demand = part.low + (part.high - part.low) * share
            truth = problem.robust(demand, digits=40).threshold
            with working(512):
                (value,) = bound(part.expression, (eps_c,), BALLS)(ball(demand))
                assert abs(value - arb(str(truth))) <= ball(found.error_bound) + 1e-35
    return found


@pytest.mark.parametrize(
    ("arguments", "gaps"),
    [
        (("normal(0, 1)", "normal(2, 1)", 0.8), []),
        (("normal(0, 1)", "normal(2, 1)", 1e-9), []),  # mirrored, and deep in a tail
        (("exponential(2)", "exponential(1)", 0.1), []),  # a corner at the end of the support
        (("maxwell(1)", "maxwell(2)", 0.001), []),  # the same, where both densities vanish
        (("uniform(0, 2)", "uniform(1, 4)", 0.7), []),
        (("laplace(0, 1)", "laplace(1, 1)", 0.9), [INFINITE, JUMP]),
        (("logistic(0, 1)", "logistic(1, 1)", 0.9), [INFINITE, UNBOUNDED]),
        (("cauchy(0, 1)", "cauchy(2, 1)", 0.9), [INFINITE, JUMP]),
        ((*TWO_HUMPS, 0.9), [UNSETTLED]),
        # The optimum leaves its arc for the other side of θl.
        (("normal(0, 1)", "normal(2, 4)", "5/6", (0.1, 0.9)), [JUMP, "the threshold is -inf", UNSETTLED]),
    ],
)
def test_the_bound_holds_and_only_the_expected_bands_are_left_out(arguments, gaps):
    left_out = [part for part in checked(ig.Problem(*arguments)).parts if isinstance(part, Gap)]
    assert [gap.reason for gap in left_out] == gaps
    assert all(gap.high - gap.low < 1e-10 for gap in left_out if not gap.reason.endswith("inf"))


@pytest.mark.parametrize("tolerance", ["10", "1e-2", "1e-30"])
def test_tolerances(tolerance):
    checked(ig.Problem("gamma(2, 1)", "gamma(5.5, 1)", 0.2, (0.3, 0.7)), tolerance)


def test_a_wrong_fit_is_not_certified(monkeypatch):
    right = fitting._Fitter._threshold
    monkeypatch.setattr(fitting._Fitter, "_threshold", lambda self, s: right(self, s) + 2e-6)
    with pytest.raises(ig.Undecided, match="no short polynomial"):
        checked(ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8), "1e-6")


def test_what_exceeds_the_length_is_left_out(monkeypatch):
    monkeypatch.setattr(fitting, "MAX_NUMERALS", 90)
    found = checked(ig.Problem("normal(0, 1)", "normal(2, 1)", 0.999999))
    assert [type(part) for part in found.parts] == [Gap, Polynomial]


def test_there_may_be_no_range():
    with pytest.raises(ig.Undecided, match="no trade-off range"):
        checked(ig.Problem("normal(0, 1)", "normal(2, 1)", 0.5))
