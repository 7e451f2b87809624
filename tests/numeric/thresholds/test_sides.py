"""Robustness and opportuneness under any distance, against brute force."""

import math

import brute_force
import numpy as np
import pytest
from scipy import special, stats

from infogap import InputError, Problem

WEIGHTS = (0.4, 0.6)
DISTANCES = {
    "fractional": lambda q, p: abs(q - p) / p,
    "odds": lambda q, p: abs(special.logit(q) - special.logit(p)),
    "kl": lambda q, p: special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p),
    "distance(max(Q - P, 9*(P - Q)))": lambda q, p: np.maximum(q - p, 9 * (p - q)),
    "distance(max(9*(Q - P), P - Q))": lambda q, p: np.maximum(9 * (q - p), p - q),
}
FRACTIONAL, ODDS, KL, LOW, HIGH = DISTANCES
WAVES = "0.5*normal(0, 0.5) + 0.5*normal(4, 0.5)", "0.5*normal(2, 0.5) + 0.5*normal(6, 0.5)"
NORMALS = "normal(0, 1)", "normal(2, 1)"
UNIFORMS = "uniform(0, 2)", "uniform(1, 4)"
LAWS = {
    WAVES[0]: [(0.5, stats.norm(0, 0.5)), (0.5, stats.norm(4, 0.5))],
    WAVES[1]: [(0.5, stats.norm(2, 0.5)), (0.5, stats.norm(6, 0.5))],
    "normal(0, 1)": [(1, stats.norm(0, 1))],
    "normal(2, 1)": [(1, stats.norm(2, 1))],
    "normal(1, 4)": [(1, stats.norm(1, 4))],
    "uniform(0, 2)": [(1, stats.uniform(0, 2))],
    "uniform(1, 4)": [(1, stats.uniform(1, 3))],
    "cauchy(0, 1)": [(1, stats.cauchy(0, 1))],
    "cauchy(3, 1)": [(1, stats.cauchy(3, 1))],
    "exponential(3)": [(1, stats.expon(0, 1 / 3))],
    "gamma(2, 1)": [(1, stats.gamma(2))],
}
SCAN = np.r_[-np.inf, np.arange(-2000, 2001) / 200, np.inf]


def by_brute_force(pair, rule, prior, model, level, thresholds, *, is_windfall):
    first, second = brute_force.errors([LAWS[text] for text in pair], WEIGHTS, np.atleast_1d(thresholds))
    if rule == "reversed":
        first, second = WEIGHTS[0] - first, WEIGHTS[1] - second
    return brute_force.horizon(first, second, prior, level, DISTANCES[model], is_windfall=is_windfall)


@pytest.mark.parametrize(
    ("pair", "rule", "prior", "model"),
    [
        (WAVES, "threshold", 0.6, LOW),
        (WAVES, "threshold", 0.6, HIGH),
        (WAVES[::-1], "reversed", 0.45, LOW),
        (("normal(0, 1)", "normal(1, 4)"), "threshold", 0.4, KL),
        (("cauchy(0, 1)", "cauchy(3, 1)"), "threshold", 0.7, FRACTIONAL),
        (("gamma(2, 1)", "exponential(3)"), "reversed", 0.8, ODDS),
        (UNIFORMS, "threshold", 0.3, KL),
    ],
)
def test_against_brute_force(pair, rule, prior, model):
    problem = Problem(*pair, prior, WEIGHTS, model, rule=rule)
    least, most = problem.bayes().error, problem.limiting().error
    for demand in least + (most - least) * np.array([0.3011, 0.8017]):
        best, scan = (
            problem.robust(demand, 12),
            by_brute_force(pair, rule, prior, model, demand, SCAN, is_windfall=False),
        )
        own = by_brute_force(pair, rule, prior, model, demand, float(best.threshold), is_windfall=False)
        assert best.certified
        assert scan.max() * (1 - 1e-9) <= best.robustness == pytest.approx(own[0], rel=1e-8)
        assert DISTANCES[model](float(best.worst_prior), prior) == pytest.approx(own[0], rel=1e-8)
        fast = problem.robust(demand)
        assert (fast.threshold, fast.robustness) == pytest.approx((float(best.threshold), own[0]), rel=1e-8)
        assert problem.robustness(demand, SCAN) == pytest.approx(scan, rel=1e-8)
    for windfall in least * np.array([0.0517, 0.7013]):
        best, scan = (
            problem.opportune(windfall, 12),
            by_brute_force(pair, rule, prior, model, windfall, SCAN, is_windfall=True),
        )
        own = by_brute_force(pair, rule, prior, model, windfall, float(best.threshold), is_windfall=True)
        assert best.certified
        assert scan.min() * (1 + 1e-9) >= best.opportuneness == pytest.approx(own[0], rel=1e-8)
        assert DISTANCES[model](float(best.best_prior), prior) == pytest.approx(own[0], rel=1e-8)
        assert problem.opportuneness(windfall, SCAN) == pytest.approx(scan, rel=1e-8)
        assert float(problem.opportuneness(windfall, best.threshold, 12)) == pytest.approx(own[0], rel=1e-8)


def test_the_distance_decides_between_the_sides():
    low, high = (Problem(*WAVES, 0.45, uncertainty=model) for model in (LOW, HIGH))
    assert low.robust(0.2, 10).threshold > 3 > high.robust(0.2, 10).threshold
    assert low.robust(0.2).threshold > 3 > high.robust(0.2).threshold


def test_windfalls_outside_the_range():
    problem = Problem(*NORMALS, 0.8)
    found = problem.opportune([-0.1, 0, 0.3])
    assert found.threshold == pytest.approx([math.nan, math.inf, problem.bayes().threshold], nan_ok=True)
    assert found.opportuneness == pytest.approx([math.inf, 0.25, 0])
    assert found.best_prior == pytest.approx([math.nan, 1, 0.8], nan_ok=True)
    assert str(problem.opportune(-1, 6)) == (
        "No threshold reaches the windfall at any horizon. "
        "Errors and demands weight a mistake by 0.5 in class 1 and 0.5 in class 2."
    )
    assert problem.opportuneness(0.001, 1.5, 6) == math.inf


def test_no_error_at_all_needs_a_prior_of_0_or_1():
    best = Problem(*UNIFORMS, 0.7, uncertainty="kl").opportune(0, 15)
    assert (best.threshold, best.best_prior, best.ties, best.certified) == (2, 1, ((2, 4),), True)
    assert float(best.opportuneness) == pytest.approx(-math.log(0.7))
    assert Problem(*UNIFORMS, 0.7, uncertainty="odds").opportune(0, 15).threshold is None
    turned = Problem(*UNIFORMS[::-1], 0.3, uncertainty="kl", rule="reversed").opportune(0, 15)
    assert (turned.threshold, turned.best_prior, turned.opportuneness) == (2, 0, best.opportuneness)
    # The smaller error is exactly the windfall.
    assert Problem(*UNIFORMS, 0.7, uncertainty="constant").opportuneness("1/40", 1.9) == pytest.approx(0.3)


def test_a_limit_that_is_not_proved_is_labelled():
    best = Problem(
        *UNIFORMS, 0.7, uncertainty="distance(Q*log(Q/P) + (1 - Q)*log((1 - Q)/(1 - P)))"
    ).opportune(0, 9)
    assert float(best.opportuneness) == pytest.approx(-math.log(0.7))
    assert not best.certified and not best.opportuneness.certified


@pytest.mark.parametrize("model", [FRACTIONAL, KL, "distance((Q - P)^2)"])
def test_mirror_images_are_proved_to_tie(model):
    best = Problem(*NORMALS, 0.5, uncertainty=model).opportune(0.05, 15)
    assert best.certified
    assert float(best.ties[0][0] + best.ties[1][0]) == pytest.approx(2)


def test_floats_keep_their_digits_where_a_distance_cancels_or_is_singular():
    problem = Problem(*NORMALS, 0.8, uncertainty="kl")
    demand = problem.bayes().error + 1e-8
    assert problem.robust(demand).robustness == pytest.approx(
        float(problem.robust(demand, 12).robustness), rel=1e-7, abs=0
    )
    problem = Problem(*NORMALS, 0.8, uncertainty="odds")
    assert problem.opportuneness(1e-30, 14) == pytest.approx(
        float(problem.opportuneness(1e-30, 14, 15)), rel=1e-12
    )


def test_regions_take_the_distance_to_the_same_worst_prior():
    pair = "normal(0, 1)", "normal(1, 4)"
    plain, own = (
        Problem(*pair, 0.4, uncertainty=u, rule="regions").robust(0.113, 12) for u in (FRACTIONAL, KL)
    )
    assert own.certified and own.worst_prior == plain.worst_prior
    assert float(own.robustness) == pytest.approx(DISTANCES[KL](float(own.worst_prior), 0.4), rel=1e-8)


@pytest.mark.parametrize("options", [{"rule": "regions"}, {"reject": 0.1}, {"uncertainty": "envelope"}])
def test_a_windfall_is_refused_where_it_is_not_offered(options):
    with pytest.raises(InputError, match="a windfall"):
        Problem(*NORMALS, 0.8, **options).opportune(0.04)
