"""A typed distance is proved to be nested, refused with a point, or labelled."""

import pytest
import sympy as sp

from infogap import DecisionProblem, InputError, Problem
from infogap.derive.models import nesting
from infogap.derive.models.infogap import KL, ODDS, read_model
from infogap.derive.notation import P, Q

NORMALS = "normal(0, 1)", "normal(2, 1)"
PRIOR = sp.Rational(4, 5)


@pytest.mark.parametrize("model", [ODDS, KL], ids=lambda model: model.name)
def test_the_named_distances_are_nested_at_every_prior(model):
    assert nesting.nesting_doubts(model.distance, P) == ()
    at_prior = model.distance.subs(P, PRIOR)
    inner = at_prior.args[0] if isinstance(at_prior, sp.Abs) else at_prior
    limits = abs(sp.limit(inner, Q, 0, "+")), abs(sp.limit(inner, Q, 1, "-"))
    assert list(map(float, limits)) == pytest.approx([float(end.subs(P, PRIOR)) for end in model.limits])


@pytest.mark.parametrize(
    "formula",
    [
        "abs(Q - P)^3",
        "sqrt(abs(Q - P))",
        "piecewise(Q/P - 1, Q > P, P/Q - 1)",
        "1 - sqrt(P*Q) - sqrt((1 - P)*(1 - Q))",
        "abs((Q - 1/2)^3 - (P - 1/2)^3)",  # its slope touches 0
    ],
)
def test_nested(formula):
    assert read_model(f"distance({formula})", prior=PRIOR).doubts == ()


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        ("Q - P", r"shrinks away from P at Q = 0\.[0-7]"),
        ("abs(Q - P) + 1", "it is 1, not 0, at Q = P = 0.8"),
        ("min(abs(Q - P), 1/10)", "is flat at Q = "),
        ("max(abs(Q - P), Q - P) - max(Q - 0.9, 0)", r"is flat at Q = 0\.9"),
        ("piecewise(abs(Q - P), Q < 0.9, 2*abs(Q - P))", "jumps at Q = 0.9, P = 0.8"),
        ("(Q - P)^2/abs(Q - 1/3)", "no real value at Q = 1/3"),
        (
            "abs(Q - P) - 2*max(0, 1e-12 - abs(Q - 0.3))",
            r"not nested: .* Q = 0\.(3|29999)",
        ),  # no grid would see it
        ("abs(Q - R)", "in Q and P alone"),
        ("Q, P", "one formula"),
        ("__import__('os')", "cannot read"),
    ],
)
def test_refused(formula, complaint):
    with pytest.raises(InputError, match=complaint):
        Problem(*NORMALS, PRIOR, uncertainty=f"distance({formula})")


def test_a_given_prior_is_the_only_one_that_counts():
    assert Problem(*NORMALS, 0.8, uncertainty="distance(abs(Q - 0.8))").robust(0.07, 9).certified
    with pytest.raises(InputError, match="not 0, at Q = P"):
        Problem(*NORMALS, uncertainty="distance(abs(Q - 0.8))")


def test_what_is_not_proved_is_labelled():
    problem = Problem(*NORMALS, 0.8, uncertainty="distance(piecewise(abs(Q - P), Q < 1, 0))")
    assert problem.bayes(9).certified
    for answer in (problem.robust(0.07, 9), problem.robust([0.07]), problem.opportune(0.04, 9)):
        assert "the distance is not proved to be continuous" in answer.doubts
    assert not problem.robustness(0.07, 1.5, 9).certified


def test_k_classes_take_no_distance():
    with pytest.raises(InputError, match="choose from fractional, minority, constant"):
        DecisionProblem(NORMALS, uncertainty="kl")
