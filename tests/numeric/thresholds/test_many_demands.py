"""Large arrays of demands agree with the certified path, and leave little work to it."""

from collections import Counter

import numpy as np
import pytest
from flint import arb

import infogap as ig
from infogap.core.balls.precision import working
from infogap.numeric.arrays.arcs import FloatArc
from infogap.numeric.arrays.float_solver import FloatSolver
from infogap.numeric.thresholds.points import InnerPoint
from infogap.numeric.thresholds.ratio import Ratio

FOUR_FAMILIES = (
    "0.01*maxwell(0.7) + 0.99*inverse_gaussian(2.4, 700)",
    "0.9*inverse_gamma(0.7, 0.84) + 0.1*lognormal(1, 12)",
)
INTERLEAVED = ("0.5*normal(0, 1) + 0.5*normal(6, 1)", "0.5*normal(3, 1) + 0.5*normal(9, 1)")
PROBLEMS = {
    "gamma": ("gamma(2, 1)", "gamma(5.5, 1)", 0.8),
    "errors that underflow": ("normal(0, 1)", "normal(75, 1)", 0.8),
    "subnormal demands": ("normal(0, 1)", "normal(76, 1)", 0.3),
    "densities that underflow": ("normal(0, 1)", "normal(1e-7, 1)", 0.6),
    "an arc to infinity": ("logistic(0, 1)", "logistic(3, 1)", 0.99),
    "an arc and a corner": ("normal(0, 1)", "normal(2, 4)", "5/6", (0.1, 0.9)),
    "a turn beside the limiting threshold": (*FOUR_FAMILIES, 0.79),
    "an arc on each side": (*INTERLEAVED, 0.52),
    "sides that a distance compares": (*INTERLEAVED, 0.52, (0.5, 0.5), "odds"),
    "sides that tie": (*INTERLEAVED, 0.5),
    "two arcs on one side": ("0.999*normal(0, 1) + 0.001*normal(1.3, 1e-4)", "normal(2, 1)", 0.8),
    "locations that float64 cannot hold": ("normal(1e9 + 0.1, 1)", "normal(1e9 + 2.3, 1)", 0.8),
    "optima that share one float": ("exponential(1)", "shifted(gamma(1.05, 1), 6)", 0.2),
    "an arc 1e-195 from an edge": ("uniform_sum(3)", "gumbel_min(-0.36, 0.496)", 0.81, (5, 4)),
    "a limiting threshold at an edge": ("half_normal(0.4)", "shifted(log_cauchy(-2, 2), 10)", 0.26),
    "an edge with no expansion": ("gumbel(0, 1)", "kappa4(109/32, 159/512)", 0.5, (1, 3)),
}


@pytest.fixture
def calls(monkeypatch):
    counts = Counter()

    def count(owner, name):
        original = getattr(owner, name)

        def counted(self, first, *rest):
            counts[name] += np.size(first)
            return original(self, first, *rest)

        monkeypatch.setattr(owner, name, counted)

    count(FloatSolver, "_certified")
    count(FloatArc, "in_floats")
    count(FloatArc, "_at")
    count(Ratio, "survey")
    return counts


@pytest.mark.parametrize("name", PROBLEMS)
def test_float64_agrees_with_the_certified_path_at_little_cost(name, calls):
    problem = ig.Problem(*PROBLEMS[name])
    least, greatest = problem.bayes().error, problem.limiting().error
    demands = least + (greatest - least) * np.linspace(0, 1, 5_002)[1:-1]
    many = problem.robust(demands)
    assert calls["_certified"] < 5
    assert calls["survey"] < 150 and calls["in_floats"] < 4_000 and calls["_at"] < 4_000

    chosen = [0, 700, 1_900, 3_100, 4_300, 4_999]
    few = problem.robust(demands[chosen])
    for place, index in enumerate(chosen):
        demand = demands[index]
        truth, beside = (problem.robust(c.hex(), digits=20) for c in (demand, np.nextafter(demand, 0)))
        for field in ("threshold", "worst_prior"):
            exact, moved = (getattr(answer, field) for answer in (truth, beside))
            # A few times what rounding the demand and the result would cost.
            allowed = 16 * (np.spacing(abs(float(exact))) + abs(float(exact - moved)))
            for found in (getattr(many, field)[index], getattr(few, field)[place]):
                assert found == exact or abs(found - float(exact)) <= allowed


def test_no_threshold_on_a_grid_beats_the_answer():
    """Parts of the curve are dropped as beaten, which would show here at any demand where one was not."""
    for name in ("an arc and a corner", "an arc on each side", "two arcs on one side"):
        problem = ig.Problem(*PROBLEMS[name])
        demands = np.linspace(problem.bayes().error, problem.limiting().error, 202)[1:-1]
        grid = np.concatenate([[-np.inf, np.inf, 1.3005], np.linspace(-12, 12, 961)])
        best = problem.robustness(demands[:, None], grid).max(axis=1)
        assert np.all(problem.robust(demands).robustness >= best * (1 - 1e-12))


@pytest.mark.parametrize("tail", ["cdf", "sf"])
def test_a_step_from_a_known_tail_encloses_the_tail(tail):
    law = ig.Problem("gamma(2.5, 1)", "normal(2, 1)", 0.5)._posed._bare_solver.landscape.class1
    edge, anchors = law.support[0], {}
    with working(512):
        start, point = arb(3), (3 + arb(2) ** -260).mid()
        InnerPoint(start, edge, anchors).tail(law, tail)
        stepped = InnerPoint(point, edge, anchors).tail(law, tail)
    assert [place for place, _ in anchors.values()] == [start]  # so the second was not computed afresh
    with working(1024):
        assert stepped.contains(InnerPoint(point, edge).tail(law, tail)) and stepped.rel_accuracy_bits() > 490
