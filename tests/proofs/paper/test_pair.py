"""The paper for a user's own classes."""

import pytest

from infogap.api.problem import Problem, formulation
from infogap.api.proving import verify
from infogap.proofs.paper import pair
from infogap.reports.document import full_report


@pytest.mark.parametrize(
    ("first", "second", "prior", "failing"),
    [
        ("normal(0, 1)", "normal(2, 1)", "0.8", set()),
        ("gamma(2, 1)", "gamma(5, 1)", "0.3", set()),
        ("normal(0, 1)", "normal(2, 4)", "0.5", {"mlr", "H"}),
        ("laplace(0, 1)", "laplace(1, 1)", "0.5", {"mlr", "H"}),
        ("exponential(2)", "exponential(1)", "0.1", {"interior", "H"}),
        ("uniform(0, 2)", "uniform(1, 4)", "0.7", {"support", "continuous", "mlr", "H"}),
    ],
)
def test_hypothesis(first, second, prior, failing):
    audit = verify(problem=Problem(first, second, prior))
    assert {each.id for each in audit if each.verdict == "refuted"} == failing
    assert not audit.undecided
    assert "evaluated exactly" not in str(full_report(audit))


def test_with_symbols_it_says_for_which_parameters(cli):
    run = cli("verify", "--pair", "normal(m1, s)", "normal(m2, s)", "--json")
    claims = {claim["id"]: claim for claim in run.json["claims"]}
    assert run.status == 3
    assert claims["eq13"]["verdict"] == "proved"
    assert {"m1", "m2"} <= set(claims["mlr"]["reason"].replace("-", " ").split())


def test_a_root_takes_its_sign_from_both_edges_of_a_stretch():
    assert pair.run(formulation(Problem("student_t(3, 0, 1)", "student_t(3, 1, 1)")).setting, "slopes", 60)


def test_a_wrong_identity_is_not_proved(monkeypatch):
    monkeypatch.setattr(pair.printed, "F2", 2 * pair.printed.F2)
    with pytest.raises(pair.Undecided):
        pair.run(formulation(Problem("exponential(2)", "exponential(1)")).setting, "eq13", 60)
