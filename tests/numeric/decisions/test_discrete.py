"""Discrete classes against the linear programme over all randomised rules, and against Eq. 3."""

from fractions import Fraction

import finite_decisions as brute
import numpy as np
import pytest

from infogap.api.decisions import DecisionProblem

BOYD = ["discrete(0.70, 0.20, 0.05, 0.05)", "discrete(0.10, 0.10, 0.70, 0.10)"]
WIDTHS = {"fractional": lambda p: p, "minority": lambda p: np.minimum(p, 1 - p), "constant": np.ones_like}


def fractions(rng, size, least):
    """Small counts, so that ties and empty outcomes are common."""
    counts = rng.integers(least, 5, size) + (np.arange(size) == rng.integers(size))
    return [Fraction(int(count), int(counts.sum())) for count in counts]


def risks_of(decision, table, loss):
    chances = [r.chances for r in decision.regions for _ in range(r.low, r.high + 1)]
    return (table @ np.array(chances) * loss).sum(axis=1)


@pytest.mark.parametrize("seed", range(45))
def test_random_problems(seed):
    rng = np.random.default_rng(seed)
    count, outcomes, choices = 2 + seed % 4, rng.integers(1, 9), rng.integers(2, 5)
    classes, priors = [fractions(rng, outcomes, 0) for _ in range(count)], fractions(rng, count, 1)
    loss = rng.integers(-2, 7, (count, choices)) if seed % 5 < 2 else 1 - np.eye(count, dtype=int)
    model = list(WIDTHS)[seed % 3]
    problem = DecisionProblem(classes, priors, loss, uncertainty=model)
    table, priors = np.array(classes, dtype=float), np.array(priors, dtype=float)
    widths = WIDTHS[model](priors)

    bayes, minimax = problem.bayes(), problem.minimax()
    assert bayes.risk == pytest.approx(brute.bayes_risk(table, priors, loss))
    assert bayes.class_risks == pytest.approx(risks_of(bayes, table, loss))
    assert minimax.risk == pytest.approx(brute.minimax_risk(table, loss))
    assert risks_of(minimax, table, loss).max() == pytest.approx(minimax.risk)
    assert brute.bayes_risk(table, minimax.worst_priors, loss) == pytest.approx(minimax.risk)

    intervals = [(round(0.7 * p, 3), min(round(1.2 * p, 3), 1)) for p in priors.tolist()]
    bounded = problem.minimax(intervals)
    assert bounded.risk == pytest.approx(brute.minimax_risk(table, loss, intervals))
    worst = brute.worst_risk(risks_of(bounded, table, loss), *np.transpose(intervals))
    assert worst == pytest.approx(bounded.risk)

    assert problem.robust(bayes.risk - 1e-9).regime == "infeasible"
    assert problem.robust(minimax.risk + 1e-9).robustness == np.inf
    if minimax.risk > bayes.risk + 1e-9:
        demand = bayes.risk + rng.uniform(0.1, 0.9) * (minimax.risk - bayes.risk)
        best = problem.robust(demand)
        assert best.robustness == pytest.approx(
            brute.greatest_robustness(table, loss, priors, widths, demand)
        )
        attained = brute.robustness(risks_of(best, table, loss), priors, widths, demand + 1e-13)
        assert attained == pytest.approx(best.robustness)
        wanted = brute.robustness(bayes.class_risks, priors, widths, demand)
        assert problem.assess(demand=demand).robustness == pytest.approx(wanted)
        assert best.certified
    assert bayes.certified and minimax.certified and bounded.certified


def test_the_minimax_detector_of_boyd_and_vandenberghe():
    decision = DecisionProblem(BOYD).minimax(digits=40)
    assert str(decision.risk) == "0.1" + "6" * 38 + "7"
    assert [region.action for region in decision.regions] == ["class 1", "randomised", "class 2"]
    assert float(decision.regions[1].chances[0]) == 2 / 3


@pytest.mark.parametrize(
    ("classes", "bayes"),
    [(BOYD, "3/20"), ([*BOYD, "discrete(0.2, 0.5, 0.2, 0.1)"], "1/3")],
)
def test_demands_exactly_at_the_ends_of_the_tradeoff(classes, bayes):
    table = np.array([[0.7, 0.2, 0.05, 0.05], [0.1, 0.1, 0.7, 0.1], [0.2, 0.5, 0.2, 0.1]])[: len(classes)]
    minimax = Fraction(brute.minimax_risk(table, 1 - np.eye(len(classes)))).limit_denominator(1000)
    problem, tiny = DecisionProblem(classes), Fraction(1, 10**80)
    demands = Fraction(bayes) - tiny, bayes, minimax - tiny, minimax
    answers = [problem.robust(demand) for demand in demands]
    assert [answer.regime for answer in answers] == ["infeasible", "tradeoff", "tradeoff", "guaranteed"]
    assert answers[1].robustness == 0 < answers[2].robustness < np.inf


def test_irrational_masses_and_losses():
    classes = ["discrete(1/sqrt(2), 1 - 1/sqrt(2))", "discrete(1/pi, 1 - 1/pi)", "discrete(0.1, 0.9)"]
    table = np.array([[p, 1 - p] for p in (2**-0.5, 1 / np.pi, 0.1)])
    for count in (2, 3):
        loss = np.hstack([1 - np.eye(count), np.full((count, 1), np.sqrt(0.3))])
        found = DecisionProblem(classes[:count], reject="sqrt(0.3)").minimax()
        assert found.risk == pytest.approx(brute.minimax_risk(table[:count], loss))


def test_a_given_lottery():
    found = DecisionProblem(BOYD, [0.8, 0.2]).assess([0, [0.5, 0.5], "class 2", 1], demand=0.19)
    assert found.class_risks == pytest.approx((0.2, 0.15))
    assert (found.regime, found.robustness) == ("tradeoff", 0)


def test_gains_and_losses_that_cancel_are_exactly_zero():
    pennies = DecisionProblem(["discrete(0.3, 0.7)"] * 2, utility=[[1, -1], [-1, 1]])
    for decision in (pennies.bayes(digits=5), pennies.minimax(digits=5)):
        assert str(decision.risk) == "0" and decision.certified
