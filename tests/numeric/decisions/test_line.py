"""Classes of one variable against fine bins, and the paper's problem as a special case."""

import pickle

import finite_decisions as brute
import mpmath
import numpy as np
import pytest
import sympy as sp
from scipy import stats

from infogap import Problem
from infogap.api.decisions import DecisionProblem
from infogap.derive.paper.decisions import t

LAWS = {
    "normal(0, 1)": stats.norm(0, 1),
    "normal(2, 1)": stats.norm(2, 1),
    "normal(1, 3)": stats.norm(1, 3),
    "laplace(0, 1)": stats.laplace(0, 1),
    "laplace(1, 1)": stats.laplace(1, 1),
    "gamma(3, 1)": stats.gamma(3),
    "exponential(1)": stats.expon(),
    "uniform(0, 2)": stats.uniform(0, 2),
    "uniform(1, 4)": stats.uniform(1, 3),
    "uniform(5, 6)": stats.uniform(5, 1),
    "logistic(3, 1)": stats.logistic(3, 1),
    "cauchy(-1, 1)": stats.cauchy(-1, 1),
}
FAR = np.geomspace(16, 1e4, 50)
EDGES = np.concatenate([-FAR[::-1], np.arange(-15, 15, 1 / 512), FAR])


def check(names, priors, loss, share=0.6):
    """Each optimum is attained by the reported regions, and forced by the reported priors."""
    problem, laws = DecisionProblem(names, priors, loss), [LAWS[name] for name in names]
    table, priors = brute.binned(laws, EDGES), np.array(priors)
    bayes, minimax = problem.bayes(), problem.minimax()
    assert bayes.risk == pytest.approx(brute.bayes_risk(table, priors, loss), abs=2e-5)
    assert bayes.class_risks == pytest.approx(brute.class_risks(laws, bayes.regions, loss))
    assert np.sum(bayes.confusion, axis=1) == pytest.approx(1)
    assert bayes.certified
    assert minimax.risk == pytest.approx(brute.class_risks(laws, minimax.regions, loss).max())
    assert minimax.risk == pytest.approx(brute.bayes_risk(table, minimax.worst_priors, loss), abs=2e-5)
    if minimax.risk > bayes.risk + 1e-9:
        demand = bayes.risk + share * (minimax.risk - bayes.risk)
        best = problem.robust(demand)
        risks = brute.class_risks(laws, best.regions, loss)
        assert best.robustness == pytest.approx(brute.robustness(risks, priors, priors, demand))
        assert best.robustness == pytest.approx(np.abs(best.worst_priors / priors - 1).max())
        assert demand == pytest.approx(brute.bayes_risk(table, best.worst_priors, loss), abs=2e-5)
        assert best.certified or len(names) > 2
    return minimax


@pytest.mark.parametrize("seed", range(8))
def test_random_problems(seed):
    rng = np.random.default_rng(seed)
    count = 2 + seed % 2
    names = rng.choice(list(LAWS), count, replace=False).tolist()
    loss = (1 - np.eye(count)) * rng.integers(1, 4, (count, count))
    loss = np.hstack([loss, np.full((count, 1), 0.4)]) if seed % 3 == 0 else loss
    check(names, [[0.7, 0.3], [0.5, 0.2, 0.3]][count - 2], loss)


def test_a_flat_likelihood_ratio_forces_a_lottery():
    minimax = check(["laplace(0, 1)", "laplace(1, 1)"], [0.5, 0.5], [[0, 1], [10, 0]])
    assert [(r.action, r.high) for r in minimax.regions] == [("randomised", 0), ("class 2", np.inf)]
    assert minimax.certified


def test_steps_are_solved_exactly():
    assert check(
        ["uniform(0, 2)", "uniform(1, 4)", "uniform(5, 6)"], [0.5, 0.2, 0.3], 1 - np.eye(3)
    ).certified


def test_smooth_classes_certify_the_optimum_and_say_what_they_do_not():
    found = DecisionProblem(["normal(-2, 1)", "normal(0, 1)", "normal(2, 1)"]).minimax(digits=30)
    cut = sp.nsolve(sp.erfc((2 - t) / sp.sqrt(2)) / 2 - sp.erfc(t / sp.sqrt(2)), t, 1.2, prec=40)
    assert str(found.risk) == str(sp.erfc(cut / sp.sqrt(2)).evalf(30))
    assert found.risk.certified and not found.worst_priors[0].certified and not found.certified


@pytest.mark.parametrize("prior", ["0.8", "0.3"])
@pytest.mark.parametrize("classes", [("normal(0, 1)", "normal(2, 1)"), ("gamma(2, 1)", "gamma(6, 1)")])
def test_the_threshold_problem_is_a_special_case(classes, prior):
    paper = Problem(*classes, prior, ("0.4", "0.6"), "minority")
    general = DecisionProblem(classes, [prior, f"1 - {prior}"], [[0, "0.4"], ["0.6", 0]])
    demand = (paper.bayes().error + paper.limiting().error) / 2
    for own, other in (
        (paper.bayes(30), general.bayes(30)),
        (paper.limiting(30), general.minimax(digits=30)),
    ):
        assert (str(own.threshold), str(own.error)) == (str(other.regions[0].high), str(other.risk))
    own, other = paper.robust(demand, 30), general.robust(demand, 30)
    assert str(own.threshold) == str(other.regions[0].high)
    assert (str(own.robustness), str(own.worst_prior)) == (str(other.robustness), str(other.worst_priors[0]))
    given = general.assess(cuts=[1.5], demand=0.2, digits=30)
    assert str(given.robustness) == str(paper.robustness(0.2, 1.5, 30))


def test_three_boundaries_that_meet_and_gaps_between_supports():
    meeting = DecisionProblem(["normal(0, 1)", "normal(2, 1)"], [0.8, 0.2], reject_below=0.5).bayes()
    assert [r.action for r in meeting.regions] == ["class 1", "class 2"] and meeting.certified
    apart = DecisionProblem(["uniform(5, 6)", "0.5*uniform(0, 1) + 0.5*uniform(2, 3)"]).bayes(digits=5)
    assert [r.action for r in apart.regions] == ["class 2", "class 1"] and str(apart.risk) == "0"


def test_errors_far_below_float64():
    risk = DecisionProblem(["normal(0, 1)", "normal(200, 1)", "normal(400, 1)"]).bayes(digits=20).risk
    assert str(risk) == str((sp.erfc(100 / sp.sqrt(2)) * 2 / 3).evalf(20))


def test_posteriors_and_actions():
    names, points = ["normal(0, 1)", "gamma(3, 1)", "cauchy(-1, 1)"], np.array([[-3, 0.5], [2, 40]])
    problem = pickle.loads(pickle.dumps(DecisionProblem(names, [0.5, 0.3, 0.2])))
    joint = np.stack([LAWS[name].pdf(points) for name in names], axis=-1) * [0.5, 0.3, 0.2]
    assert problem.posteriors(points) == pytest.approx(joint / joint.sum(axis=-1, keepdims=True))
    assert (problem.decide(points) == joint.argmax(axis=-1)).all()
    assert list(map(float, problem.posteriors(2, digits=20))) == pytest.approx(problem.posteriors(2))
    underflowing = DecisionProblem(["normal(0, 1)", "normal(200, 1)"]).posteriors(100.005)
    assert underflowing[1] == pytest.approx(1 / (1 + np.exp(-1)))


@pytest.mark.parametrize(
    "names", [["normal(0, 1)", "normal(2, 1)"], ["normal(0, 1)", "gamma(3, 1)", "normal(1, 3)"]]
)
def test_the_error_reject_curve(names):
    priors, thresholds = [[0.8, 0.2], [0.5, 0.3, 0.2]][len(names) - 2], [0, 0.45, 0.7, 0.9]
    joint = brute.binned([LAWS[name] for name in names], EDGES).T * priors
    total, likeliest = joint.sum(axis=1), joint.max(axis=1)
    curve = DecisionProblem(names, priors).error_reject(thresholds)
    for threshold, error, rejected in zip(thresholds, curve.error, curve.rejected, strict=True):
        kept = likeliest >= threshold * total
        assert (error, rejected) == pytest.approx(
            ((total - likeliest)[kept].sum(), total[~kept].sum()), abs=1e-3
        )


@pytest.mark.parametrize("names", [["normal(1, 2)", "normal(-2, 2)"], ["exponential(1)", "exponential(9)"]])
def test_the_closed_form_of_the_curve_agrees_with_the_search(names):
    problem, at = DecisionProblem(names, [0.6, 0.4]), {t: sp.Rational(4, 5)}
    formula, point = problem.error_reject_formula(), problem.error_reject("0.8", digits=25)
    assert formula.valid_when.subs(at)
    for rate, value in ((formula.error, point.error), (formula.rejected, point.rejected)):
        assert str(rate.subs(at).evalf(25)) == str(value)


def test_a_cut_that_cannot_be_told_from_zero_is_not_certified():
    loss = [[0, "Phi(-2)"], ["Phi(-1)", 0]]
    found = DecisionProblem(["normal(-1, 1)", "normal(2, 1)"], loss=loss).minimax(digits=5)
    cut = found.regions[0].high
    assert cut == 0 < mpmath.mpf(cut.enclosure[1]) < 1e-100
    assert found.risk.certified and not cut.certified and "only known to within" in found.doubts[0]


def test_posteriors_where_a_density_both_underflows_and_cancels():
    problem = DecisionProblem(["pdf(exp(-x)*(exp(-x/14) - sin(exp(-x/14))), 0, inf)", "exponential(17/14)"])
    *far, outside = problem.posteriors([660.0, 800.0, -1.0])[:, 0]
    assert far == pytest.approx([float(problem.posteriors(800, digits=17)[0])] * 2, rel=1e-14)
    assert np.isnan(outside)
