"""The unweighted error rates that go with an answer, against scipy and exact fractions."""

import numpy as np
import pytest
from scipy import stats

import infogap as ig
from infogap.errors import Undecided
from infogap.numeric import rates

NORMALS = "normal(0, 1)", "normal(2, 1)"
WEIGHTS = ("0.9", "1/3")


def assert_rates(answer, first, second, prior=0.8):
    assert list(map(float, answer.error_rates)) == pytest.approx([first, second], rel=1e-12)
    assert float(answer.misclassified) == pytest.approx(prior * first + (1 - prior) * second, rel=1e-12)


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("rule", ["threshold", "reversed"])
def test_every_answer_for_a_threshold_has_its_rates_by_the_users_numbering(rule, digits):
    mean = 2 if rule == "threshold" else -2
    problem = ig.Problem("normal(0, 1)", f"normal({mean}, 1)", 0.8, WEIGHTS, rule=rule)
    for answer in (
        problem.bayes(digits),
        problem.limiting(digits),
        problem.minimax((0.6, 0.9), digits),
        problem.robust(0.06, digits),
        problem.robust(0.5, digits),
        problem.opportune(0.03, digits),
    ):
        cut = abs(float(answer.threshold))
        assert_rates(answer, stats.norm.sf(cut), stats.norm.cdf(cut - 2))
        assert "by 0.9 in class 1 and 1/3 in class 2" in str(answer)
        assert digits is None or answer.misclassified.certified


def test_the_rates_are_those_of_the_true_threshold_and_not_of_its_digits():
    far = ig.Problem("normal(1e100, 1)", "normal(1e100 + 2, 1)", 0.8).robust(0.5, 15)
    assert_rates(far, stats.norm.sf(1), stats.norm.sf(1))
    thirds = ig.Problem("points([1/3, 1], [0.9, 0.1])", "points([1/3, 1], [0.2, 0.8])", 0.8)
    for answer in (thirds.bayes(3), thirds.robust(0.07), thirds.robust(0.07, 5)):
        assert_rates(answer, 0.1, 0.2)


def test_a_rejected_case_is_not_a_misclassified_one():
    answer = ig.Problem(*NORMALS, 0.8, reject=0.1).bayes()
    low, high = answer.regions[1].low, answer.regions[1].high
    assert_rates(answer, stats.norm.sf(high), stats.norm.cdf(low - 2))
    assert answer.reject_rates[1] == pytest.approx(stats.norm.cdf(high - 2) - stats.norm.cdf(low - 2))
    assert "It rejects" in str(answer)


def test_a_decision_sums_the_wrong_classes_and_has_no_rates_for_other_actions():
    classes = [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.25, 0.25, 0.5]]
    found = ig.DecisionProblem(classes, [0.4, 0.3, 0.3]).bayes(4)
    assert list(map(str, (*found.error_rates, found.misclassified))) == [
        "0.3000",
        "0.4000",
        "0.5000",
        "0.3900",
    ]
    other = ig.DecisionProblem(classes, loss=[[0, 1], [2, 0], [5, 0]]).bayes()
    assert other.error_rates is None and "The loss is 0, 1; 2, 0; 5, 0." in str(other)


@pytest.mark.parametrize("rule", ["threshold", "regions"])
def test_no_share_is_given_without_a_prior_and_no_rates_for_an_array(rule):
    assert ig.Problem(*NORMALS, rule=rule).limiting().misclassified is None
    many = ig.Problem(*NORMALS, 0.8, rule=rule).robust(np.array([0.07, 0.2]))
    assert (many.error_rates, many.misclassified, many.weights) == (None, None, ("0.5", "0.5"))


def test_a_rate_that_cannot_be_computed_leaves_the_answer_certified(cli, monkeypatch):
    def fail(*_):
        raise Undecided("too hard")

    monkeypatch.setattr(rates, "to_digits", fail)
    arguments = "solve", *NORMALS, "--prior", 0.8, "--demand", 0.07
    found = cli(*arguments, "--json").json
    assert found["certified"] and found["demands"][0]["threshold"] == "1.40893688816868"
    assert (found["bayes"]["error_rates"], found["bayes"]["misclassified"]) == ([None, None], None)
    assert "not computed" in cli(*arguments).out


def test_the_command_gives_the_weights_and_the_rates(cli):
    arguments = "solve", *NORMALS, "--prior", 0.8, "--weights", "3,1", "--threshold", 0, "--digits", 4
    found = cli(*arguments, "--json").json
    assert found["weights"] == ["3.000", "1.000"]
    assert (found["given"]["error_rates"], found["given"]["misclassified"]) == (
        ["0.5000", "0.02275"],
        "0.4046",
    )
    text = " ".join(cli(*arguments).out.split())
    assert "error rate 1 0.5000 error rate 2 0.02275 misclassified 0.4046" in text
    assert "by 3 in class 1 and 1 in class 2" in text
