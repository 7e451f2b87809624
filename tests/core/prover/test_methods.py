"""Each method on a statement that needs it, and on a false neighbour that it must leave alone."""

import pytest
import sympy as sp

import infogap as ig
from infogap.core.calculus.asymptotics import exact_limit
from infogap.core.language.logic import x
from infogap.core.prover.deciding import decide
from infogap.core.prover.laws import laws_for
from infogap.core.prover.proof import Budget
from infogap.core.worker import deadline
from infogap.proofs.checker.claims import Claim
from infogap.proofs.checker.reading import read_claim

# Words of a step | a goal and its hypotheses | the text whose change makes it false | what it becomes
METHODS = """
Taylor models        | gamma(x) > 0.8856; x > 0                                  | 0.8856 | 0.88561
a zero of order 5    | tan(x) + 2*sin(x) > 3*x; 0 < x < 1                        | 3*x    | 3*x + x^2/10^6
a zero of order 2 at 0.5 | sin(pi*x) <= 4*x*(1 - x); 0 < x < 1                   | <=     | <
expansion at inf     | Phi(-x)*sqrt(2*pi) < exp(-x^2/2)/x; x > 0                 | /x     | /(x + 10^-4)
expansion at inf     | besselk(0, x) < sqrt(pi/(2*x))*exp(-x); x > 0             | (2*x)  | (2*x + 0.51)
expansion at inf     | besseli(1, x) < besseli(0, x); x > 0                      | (1, x) | (1, x + 10^-9)
expansion at inf     | uppergamma(2.3, x) > x^1.3*exp(-x); x > 0                 | x^1.3  | x^1.3001
expansion at inf     | lambertw(x) > log(x) - log(log(x)); x > 3                 | (x));  | (x)) + 10^-3;
expansion at 1       | asin(x) <= pi*x/(2 + sqrt(1 - x^2)); 0 <= x <= 1          | <= pi  | < pi
even in x            | besseli(0, x) <= exp(x^2/4)                               | /4     | /4.0001
enclosures on | sin(x + y) + (x - y)^2 - 1.5*x + 2.5*y > -2.92; -1.5 <= x <= 4; -3 <= y <= 3 | 2.92 | 2.91
its derivative       | (1 + x)^r >= 1 + r*x; x > -1; r >= 1                  | ; r >= 1 | ; r >= 1 - 10^-20
concavity            | gamma(x + 1) > x^(1 - s)*gamma(x + s); x > 0; 0 < s < 1   | s < 1  | s <= 1
two sides            | p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2; 0 < p < 1; 0 < q < 1 | >= | >
the cases of         | log(1 + exp(x)) <= max(x, 0) + log(2)                     | <=     | <
solving a hypothesis | atan(x) > x/t; x > 0; t^2 == 1 + x^2                      | > x/t  | > x/t + 10^-9
"""
ROWS = [[part.strip() for part in line.split("|")] for line in METHODS.strip().splitlines()]


@pytest.mark.parametrize(("words", "claim", "old", "new"), ROWS)
def test_a_method_leaves_a_step_and_proves_no_false_neighbour(words, claim, old, new):
    goal, *given = claim.split(";")
    found = ig.prove(goal, given)
    assert found and any(words in step.reason for step in found.steps), found.steps
    # With no search for a counterexample, only the method's own soundness keeps it from a proof.
    goal, *given = claim.replace(old, new, 1).split(";")
    false = read_claim(Claim(goal, given))
    with deadline(60):
        assert not decide(false.goal, list(false.hypotheses.values()), Budget(1, 60, 1, 60, refutes=False))


@pytest.mark.parametrize(
    "claim", ["log(x) < 1000; x > 0", "log(x) <= x/2.7183; x > 0", "exp(-1/x) > x^300; 0 < x < 1/2"]
)
def test_a_counterexample_is_found_at_any_magnitude(claim):
    goal, *given = claim.split(";")
    found = ig.prove(goal, given)
    assert found.verdict == "refuted" and len(found.counterexample.values["x"]) < 12


def test_an_undecided_answer_says_what_was_seen_and_that_it_is_no_proof():
    found = ig.prove("x^y + y^x > 1", ["x > 0", "y > 0"])
    assert found.verdict == "undecided"
    assert "the difficulty is x^y + y^x > 1" in found.reason and "which is no proof" in found.reason


@pytest.mark.parametrize(
    "claim",
    [
        "piecewise(cos(sqrt(x)), x >= 0, cosh(sqrt(-x))) <= 1",  # sympy would square the root away
        "piecewise(exp((cos(x) + 1)/cos(x)), cos(x) != 0, -1) > 0",  # or cancel the denominator
        "atan(tan(x)) + y > 0; 1 <= x <= 2; cos(x) != 0; 0 <= y <= 1/10",  # a jump that the slope hides
        "sin(Phi(1) - x) > 0; 0 <= x <= Phi(1)",  # an end that sympy does not know to be finite
    ],
)
def test_what_is_false_at_a_singular_point_is_not_proved(claim):
    goal, *given = claim.split(";")
    false = read_claim(Claim(goal, given))
    with deadline(60):
        assert not decide(false.goal, list(false.hypotheses.values()), Budget(1, 300, 1, refutes=False))


def test_a_limit_whose_constants_need_quadrature_is_left_open():
    t = sp.Dummy(real=True)
    assert exact_limit(sp.sin(x * sp.Integral(sp.exp(sp.sin(t)), (t, 0, 1))) / x, sp.S.Zero, 1) is None
    assert exact_limit(sp.sin(2 * x) / x, sp.S.Zero, 1) == 2


def test_a_large_multiple_of_an_angle_is_not_expanded():
    assert laws_for([sp.sin(10**9 * x) > x]) == []
    assert laws_for([sp.sin(2 * x) > x])
