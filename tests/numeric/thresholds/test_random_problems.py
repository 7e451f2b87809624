"""No threshold beats the certified one, and the backends agree, on seeded random problems."""

import random

import brute_force
import numpy as np
import pytest
from scipy import stats

import infogap as ig

FAMILIES = {
    "normal": lambda m, s: (f"normal({m}, {s})", stats.norm(m, s)),
    "logistic": lambda m, s: (f"logistic({m}, {s})", stats.logistic(m, s)),
    "laplace": lambda m, s: (f"laplace({m}, {s})", stats.laplace(m, s)),
    "cauchy": lambda m, s: (f"cauchy({m}, {s})", stats.cauchy(m, s)),
    "gumbel": lambda m, s: (f"gumbel({m}, {s})", stats.gumbel_r(m, s)),
    "uniform": lambda m, s: (f"uniform({m} - {s}, {m} + 2*{s})", stats.uniform(m - s, 3 * s)),
    "lognormal": lambda m, s: (f"lognormal({m}/3, {s})", stats.lognorm(s, scale=np.exp(m / 3))),
    "gamma": lambda m, s: (f"gamma({m}, {s})", stats.gamma(m, scale=s)),
    "weibull": lambda m, s: (f"weibull({s}, {m})", stats.weibull_min(s, scale=m)),
    "beta": lambda m, s: (f"beta({m}, {s})", stats.beta(m, s)),
}
GRID = np.concatenate([np.linspace(-10, 20, 1501), np.geomspace(1e-9, 1e5, 300), [-np.inf, np.inf]])


def random_class(draw, centre):
    def part():
        location, scale = round(centre + draw.uniform(-0.7, 2), 2), round(draw.uniform(0.3, 2.5), 2)
        return FAMILIES[draw.choice(list(FAMILIES))](location, scale)

    if draw.random() < 0.3:
        (first, p), (second, q) = part(), part()
        return f"0.7*{first} + 0.3*{second}", [(0.7, p), (0.3, q)]
    text, frozen = part()
    return text, [(1, frozen)]


@pytest.mark.filterwarnings("ignore::RuntimeWarning:scipy")
@pytest.mark.parametrize("seed", range(40))
def test_no_threshold_beats_the_certified_one(seed):
    draw = random.Random(seed)
    texts, classes = zip(random_class(draw, 1), random_class(draw, 2.5), strict=True)
    prior, weights = round(draw.uniform(0.05, 0.95), 2), (draw.randint(1, 9), draw.randint(1, 9))
    model = draw.choice(["fractional", "minority", "constant"])
    width = {"fractional": prior, "minority": min(prior, 1 - prior), "constant": 1}[model]
    problem = ig.Problem(*texts, prior, weights, model)
    bayes, limiting = problem.bayes(), problem.limiting()
    assert bayes.certified

    first, second = brute_force.errors(
        classes, weights, np.append(GRID, [bayes.threshold, limiting.threshold])
    )
    nominal = prior * first + (1 - prior) * second
    assert nominal[-2] == pytest.approx(bayes.error, rel=1e-9)
    assert nominal.min() >= bayes.error * (1 - 1e-9)
    assert first[-1] == pytest.approx(second[-1], rel=1e-7)
    if limiting.error < bayes.error * 1.0001:
        return

    demands = np.linspace(bayes.error, limiting.error, 5002)[1:-1]
    fast = problem.robust(demands)
    for index in (40, 2500, 4900):
        demand = demands[index]
        found = problem.robust(demand, digits=20)
        assert found.certified and found.regime == fast.regime[index] == "tradeoff"
        threshold, robustness = float(found.threshold), float(found.robustness)
        errors = brute_force.errors(classes, weights, np.append(GRID, threshold))
        rivals = brute_force.robustness(*errors, prior, demand, width)
        assert rivals[-1] == pytest.approx(robustness, rel=1e-6)
        assert rivals.max() <= robustness * (1 + 1e-6)
        assert fast.threshold[index] == pytest.approx(threshold, rel=1e-9)
        assert fast.robustness[index] == pytest.approx(robustness, rel=1e-8)
        assert fast.worst_prior[index] == pytest.approx(float(found.worst_prior), rel=1e-8)
        assert problem.robust(demand).threshold == pytest.approx(threshold, rel=1e-9)
        assert problem.robustness(demand, threshold) == pytest.approx(robustness, rel=1e-7)
