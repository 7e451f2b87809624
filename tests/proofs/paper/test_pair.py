"""The paper for a user's own classes."""

import pytest

from infogap.api.problem import Problem, formulation
from infogap.api.proving import verify
from infogap.core import worker
from infogap.proofs.paper import pair, printed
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
    monkeypatch.setattr(printed, "F2", 2 * printed.F2)
    with pytest.raises(pair.Undecided):
        pair.run(formulation(Problem("exponential(2)", "exponential(1)")).setting, "eq13", 60)


def _verdict(first, second, name):
    try:
        return worker.call(pair.run, formulation(Problem(first, second)).setting, name, 60).verdict
    except pair.Undecided:
        return "undecided"


@pytest.mark.parametrize(
    ("density", "verdict"),
    [
        ("pdf(2 + atan(1/x), -1, 1)", "refuted"),
        ("pdf(2 + sign(x - cos(x)), -1, 1)", "undecided"),
        ("pdf(abs(x)^(k - 1), -1, 1)", "undecided"),
        ("pdf(abs(x)^k, -1, 1)", "proved"),
    ],
)
def test_continuity_is_not_read_off_a_substitution(density, verdict):
    assert _verdict(density, "uniform(-1, 1)", "continuous") == verdict


@pytest.mark.parametrize("rate", ["1", "m"])
@pytest.mark.parametrize(("factor", "holds"), [("x^2", False), ("(1 + x^2)", True), ("exp(-abs(x))", True)])
def test_a_zero_that_cancels_from_the_ratio_is_not_positive(factor, holds, rate):
    first, second = f"pdf({factor}, -1, 1)", f"pdf({factor}*exp({rate}*x), -1, 1)"
    assert (_verdict(first, second, "mlr") == "proved") == holds


@pytest.mark.parametrize("name", ["continuous", "mlr"])
def test_a_normalising_integral_is_a_finite_constant(name):
    assert _verdict("pdf(exp(-x^4), -inf, inf)", "pdf(exp(x - x^4), -inf, inf)", name) == "proved"
