"""Decisions among classes with atoms, against sums over every atom and against the solver for outcomes."""

import os
import random
from fractions import Fraction as F

import numpy as np
import pytest
from count_oracle import close, masses, mp

import infogap as ig

ROUNDS = int(os.environ.get("INFOGAP_ROUNDS", "1"))


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_points_decide_as_outcomes_do(seed):
    draw = random.Random(seed)
    counts = [[draw.randint(k == 0, 4) for k in range(6)] for _ in range(draw.choice([2, 3]))]
    options = {"reject": F(1, 3)} if seed % 2 else {}
    outcomes = ig.DecisionProblem([[F(n, sum(row)) for n in row] for row in counts], **options)
    points = ig.DecisionProblem([ig.points(np.arange(6) / 2, row) for row in counts], **options)
    least, most = outcomes.bayes().risk, outcomes.minimax().risk
    demand = round((least + most) / 2, 6)
    assert (points.bayes().risk, points.minimax().risk) == (least, most)
    assert points.robust(demand).robustness == outcomes.robust(demand).robustness
    assert points.bayes().confusion == outcomes.bayes().confusion


def bayes_risk(tables, priors):
    joint = (
        [prior * table.get(k, 0) for prior, table in zip(priors, tables, strict=True)] for k in range(400)
    )
    return sum(sum(row) - max(row) for row in joint)


POISSON, SPREAD = masses("poisson", ["9"]), masses("negative_binomial", ["4", "0.4"], range(400))
INFLATED = {k: 0.75 * m + (k == 0) / 4 for k, m in masses("poisson", ["2"]).items()}


@pytest.mark.parametrize(
    ("texts", "tables"),
    [
        (["negative_binomial(4, 0.4)", "poisson(9)"], [SPREAD, POISSON]),
        (["0.25*points([0], [1]) + 0.75*poisson(2)", "poisson(9)"], [INFLATED, POISSON]),
        (["binomial(25, 0.3)", "poisson(9)"], [masses("binomial"), POISSON]),
    ],
)
def test_two_counts(texts, tables):
    problem = ig.DecisionProblem(texts, [0.75, 0.25])
    bayes, minimax = problem.bayes(30), problem.minimax(digits=30)
    assert close(bayes.risk, bayes_risk(tables, [0.75, 0.25]))
    # B is concave, so a rule with equal class risks that is a Bayes rule somewhere is the minimax rule.
    assert close(minimax.risk, bayes_risk(tables, [mp.mpf(str(q)) for q in minimax.worst_priors]))
    assert close(minimax.class_risks[0], mp.mpf(str(minimax.class_risks[1])))
    demand = round(float(bayes.risk + minimax.risk) / 2, 6)
    robust = problem.robust(demand, 30)
    assert close(str(demand), bayes_risk(tables, [mp.mpf(str(q)) for q in robust.worst_priors]))
    assert bayes.certified and minimax.certified and robust.certified


def test_three_counts():
    texts, priors = ["poisson(3.5)", "negative_binomial(4, 0.4)", "poisson(9)"], [0.5, 0.25, 0.25]
    problem, tables = ig.DecisionProblem(texts, priors), [masses("poisson"), SPREAD, POISSON]
    assert close(problem.bayes(30).risk, bayes_risk(tables, priors))
    minimax = problem.minimax(digits=12)
    assert close(minimax.risk, bayes_risk(tables, minimax.worst_priors), 10)
    assert float(max(minimax.class_risks)) == pytest.approx(float(minimax.risk), rel=1e-10)


def test_an_atom_has_a_region_of_its_own():
    answer = ig.DecisionProblem(["uniform(0, 2)", "points([1, 3], [1/2, 1/2])"]).bayes()
    assert "class 1 in (-inf, 1), class 2 at 1, class 1 in (1, 2], class 2 in (2, inf)" in str(answer)
    assert answer.risk == 0


def test_counts_within_a_density():
    assert ig.DecisionProblem(["poisson(3)", "normal(6, 2)"]).bayes().risk == 0
    problem = ig.DecisionProblem(["0.5*poisson(2) + 0.5*normal(0, 1)", "0.5*poisson(9) + 0.5*normal(2, 1)"])
    answer = problem.bayes(30)
    assert close(answer.risk, (bayes_risk([masses("poisson", ["2"]), POISSON], [0.5, 0.5]) + mp.ncdf(-1)) / 2)
    assert [(zone.high, zone.among) for zone in answer.regions[::2]] == [
        (4, "the atoms"),
        (1, "the other values"),
    ]
    minimax = problem.minimax(digits=20)
    assert minimax.certified
    assert close(minimax.class_risks[0], mp.mpf(str(minimax.class_risks[1])), 18)
    given = problem.assess(cuts=[4], digits=30)
    assert close(given.class_risks[1], (sum(POISSON[k] for k in range(5)) + mp.ncdf(2)) / 2)


def test_posteriors_count_only_masses_at_an_atom():
    problem = ig.DecisionProblem(["poisson(3)", "normal(3, 1)", "poisson(9)"])
    share = masses("poisson", ["3"])[3] / (masses("poisson", ["3"])[3] + POISSON[3])
    assert close(problem.posteriors(3, 30)[0], share)
    assert problem.posteriors([3, 3.5]) == pytest.approx(np.array([[share, 0, 1 - share], [0, 1, 0]], float))
    assert problem.decide([3, 3.5, 5000]).tolist() == [0, 1, 2]


def test_interleaved_lattices_are_refused():
    with pytest.raises(ig.Undecided, match="not on one lattice"):
        ig.DecisionProblem(["poisson(3)", "shifted(poisson(3), 1/2)"]).bayes()
