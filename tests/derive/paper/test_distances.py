"""The formulas of each model agree with the certified solver, in every backend and export."""

import json
import math

import mpmath
import numpy as np
import pytest

from infogap import Problem, Undecided
from infogap.core.calculus.sampling import mp, value_of
from infogap.derive.models.infogap import read_model
from infogap.derive.notation import P, a, b, eps_c, u, v
from infogap.derive.paper import distances

PAIR = "exponential(3)", "exponential(1)"
MODELS = ["fractional", "odds", "kl", "distance(max(Q - P, 3*(P - Q)) + abs(Q - P)^3)"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("prior", "threshold", "demand"), [(0.8, 0.9, 0.12), (0.2, 0.1, 0.13)])
def test_formulas_agree_with_the_solver(model, prior, threshold, demand):
    problem = Problem(*PAIR, prior, uncertainty=model)
    levels = [-1, 0.01, 0.06, demand, 0.6]
    for name in ("robustness", "opportuneness"):
        truths = [float(getattr(problem, name)(level, threshold, 17)) for level in levels]
        assert any(0 < truth < math.inf for truth in truths)
        assert problem.lambdify(name)(threshold, np.array(levels)) == pytest.approx(truths, rel=1e-11)
        for backend in ("mpmath", "arb"):
            function = problem.lambdify(name, backend)
            assert [float(function(threshold, level)) for level in levels] == pytest.approx(truths)
    before, after = (problem.robustness(demand, threshold + step) for step in (-1e-6, 1e-6))
    slope = problem.lambdify("robustness_derivative", "mpmath")(threshold, mpmath.mpf(demand))
    assert float(slope) == pytest.approx((after - before) / 2e-6, rel=1e-5)
    best = problem.robust(demand)
    assert problem.lambdify("curve_robustness")(best.threshold) == pytest.approx(best.robustness)


def test_the_worst_error_at_the_robustness_is_the_demand():
    problem = Problem(*PAIR, 0.8, uncertainty="odds")
    for threshold, demand in ((0.9, 0.12), (0.1, 0.33)):
        horizon = problem.robustness(demand, threshold)
        assert problem.lambdify("worst_error")(threshold, horizon) == pytest.approx(demand)


def test_a_formula_that_the_model_lacks_is_left_out():
    problem = Problem(*PAIR, 0.8, uncertainty="kl")
    with pytest.raises(Undecided, match="not inverted"):
        problem.lambdify("worst_error")
    forms = problem.closed_forms()
    assert forms.worst_error is None and "worst_error" not in forms.valid_when
    assert json.loads(forms.export("json"))["formulas"]["worst_error"] is None
    assert r"\hat{\beta}" in forms.export("latex")
    exported = {"__name__": "exported"}
    exec(forms.export("python"), exported)
    assert "worst_error" not in exported
    assert exported["opportuneness"](0.9, 0.06) == pytest.approx(problem.opportuneness(0.06, 0.9))


@pytest.mark.parametrize(
    "distance",
    ["(Q - P)^2 + (Q - P)^400", " + ".join(f"max(0, abs(Q - P) - 1/{k})" for k in range(2, 16))],
)
def test_the_slope_of_a_long_distance_is_not_multiplied_out(distance):
    model = read_model(f"distance({distance})", prior=None)
    point = {P: 0.5, a: mp.mpf("0.1"), b: mp.mpf("0.5"), eps_c: 0.41, u: 1, v: 2}
    step = mp.mpf("1e-20")  # of θ, along which a falls by u and b rises by v
    moved = point | {a: point[a] - step, b: point[b] + 2 * step}
    before, after = (value_of(distances.robustness(model), each) for each in (point, moved))
    slope = value_of(distances.robustness_derivative(model), point)
    assert slope and float(slope) == pytest.approx(float((after - before) / step))
