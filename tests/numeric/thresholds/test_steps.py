"""Thresholds for classes with atoms, against every cut in turn."""

import os
import random
from fractions import Fraction as F

import numpy as np
import pytest
from count_oracle import Cuts, close, masses, mp

import infogap as ig

ROUNDS = int(os.environ.get("INFOGAP_ROUNDS", "1"))  # more, for a longer run by hand


def real(number):
    return mp.mpf(number.numerator) / number.denominator if isinstance(number, F) else mp.mpf(number)


def reported(answer, cuts):
    """The cuts that an answer calls best."""
    spans = answer.ties or [(answer.threshold,) * 2]
    assert any(low <= answer.threshold <= high for low, high in spans)
    assert answer.certified and answer.attained
    return [cut for cut in cuts.errors if any(float(low) <= cut <= float(high) for low, high in spans)]


def check(problem, cuts, levels, distance, turned=False):
    def agrees(answer, value, truth):
        assert close(value, abs(real(truth[0])), 17)
        assert reported(answer, cuts) == truth[1]

    agrees(answer := problem.bayes(20), answer.error, cuts.bayes())
    agrees(answer := problem.limiting(20), answer.error, cuts.minimax())
    ends = (F(1, 4), F(2, 3))
    number = F if isinstance(cuts.prior, F) else real
    own = [number(1 - end if turned else end) for end in ends]
    agrees(answer := problem.minimax(ends, 20), answer.error, cuts.minimax(*own))
    for level in levels:
        exact = number(level)
        answer, truth = problem.robust(level, 20), cuts.robust(exact, distance)
        assert answer.regime == {np.inf: "infeasible", -np.inf: "guaranteed"}.get(truth[0], "tradeoff")
        if answer.regime == "tradeoff":
            agrees(answer, answer.robustness, truth)
        if 0 <= exact < cuts.bayes()[0] and (truth := cuts.opportune(exact, distance))[0] < np.inf:
            agrees(answer := problem.opportune(level, 20), answer.opportuneness, truth)


def sample(draw):
    values = [draw.randint(-3, 9) / 2 for _ in range(draw.randint(1, 8))]
    return values, {value: F(values.count(value), len(values)) for value in values}


@pytest.mark.parametrize("form", ["arrays", "text", "moved"])
@pytest.mark.parametrize("seed", range(12 * ROUNDS))
def test_small_samples_with_every_tie(seed, form):
    draw = random.Random(seed)
    (first, table1), (second, table2) = sample(draw), sample(draw)
    prior, weights = F(draw.randint(1, 5), 6), draw.choice([(F(1, 2), F(1, 2)), (F(1), F(2))])
    classes = [ig.points(first), ig.points(second)]
    if form != "arrays":  # a shift of 0 sends them through the general search
        classes = [(str(each) if form == "text" else f"shifted({each}, 0)") for each in classes]
    turned = seed % 3 == 0
    problem = ig.Problem(*classes, prior, weights, rule="reversed" if turned else "threshold")
    cuts = Cuts(table2, table1, 1 - prior, weights[::-1]) if turned else Cuts(table1, table2, prior, weights)
    least, most = cuts.bayes()[0], cuts.minimax()[0]
    levels = [F(0), least / 2, least, (2 * least + most) / 3, (least + 9 * most) / 10, most]
    check(problem, cuts, levels, lambda q: abs(q - cuts.prior) / prior, turned)


def _count(draw):
    """Its text, and its masses."""
    p, n = draw.choice(["0.15", "0.35", "0.6", "0.85"]), str(draw.randint(3, 30))
    name, arguments, atoms = draw.choice(
        [
            ("poisson", [str(draw.randint(1, 90) / 10)], range(110)),
            ("binomial", [n, p], range(int(n) + 1)),
            ("negative_binomial", [str(draw.randint(1, 9) / 2), draw.choice(["0.7", "0.8"])], range(130)),
            ("geometric", [draw.choice(["0.65", "0.8"])], range(1, 130)),
            ("beta_binomial", [n, "2.3", p], range(int(n) + 1)),
        ]
    )
    text, table = f"{name}({', '.join(arguments)})", masses(name, arguments, atoms)
    if draw.random() < 0.25:
        return f"0.25*points([0], [1]) + 0.75*{text}", {0: 0.25} | {
            k: 0.75 * m + 0.25 * (k == 0) for k, m in table.items()
        }
    return text, table


@pytest.mark.parametrize("seed", range(10 * ROUNDS))
def test_counts(seed):
    draw = random.Random(seed)
    pairs = sorted([_count(draw), _count(draw)], key=lambda pair: sum(k * m for k, m in pair[1].items()))
    (first, table1), (second, table2) = pairs
    prior, model = F(draw.randint(11, 89), 101), draw.choice(["fractional", "odds"])
    cuts = Cuts(table1, table2, real(prior), (0.5, 0.5))
    least, most = cuts.bayes()[0], cuts.minimax()[0]
    problem = ig.Problem(first, second, prior, uncertainty=model)
    if abs(least / cuts.errors[max(cuts.errors)][1] / (1 - cuts.prior) - 1) < 1e-40 or first == second:
        answer = problem.bayes(20)  # the tables are too short to tell such cuts apart
        assert answer.certified and close(answer.error, least, 17)
        return
    levels = [
        F(str(mp.nstr(level, 9))) for level in (least / 2, (2 * least + most) / 3, (least + 9 * most) / 10)
    ]
    distances = {
        "fractional": lambda q: abs(q - cuts.prior) / cuts.prior,
        "odds": lambda q: abs(mp.log(q / (1 - q) * (1 - cuts.prior) / cuts.prior)),
    }
    check(problem, cuts, levels, distances[model])
