"""The two-class problem beyond one rising threshold, against Eq. 3 on a grid of rules."""

import pickle

import brute_force
import numpy as np
import pytest
from scipy import stats

from infogap import InputError, Problem

PAIRS = {
    ("normal(0, 1)", "normal(2, 1)"): (stats.norm(0, 1), stats.norm(2, 1)),
    ("normal(0, 1)", "normal(1, 4)"): (stats.norm(0, 1), stats.norm(1, 4)),
    ("gamma(5, 1)", "exponential(1)"): (stats.gamma(5), stats.expon()),
    ("uniform(0, 2)", "uniform(1, 4)"): (stats.uniform(0, 2), stats.uniform(1, 3)),
    ("laplace(0, 1)", "cauchy(1, 1)"): (stats.laplace(), stats.cauchy(1)),
}
NORMALS = next(iter(PAIRS))
GRID = np.array([-np.inf, *np.arange(-14, 14, 1 / 512), np.inf])
WEIGHTS = (0.4, 0.6)


def rates(pair, rule, thresholds=GRID):
    first, second = PAIRS[pair]
    if rule == "reversed":
        return first.cdf(thresholds), second.sf(thresholds)
    return first.sf(thresholds), second.cdf(thresholds)


def errors(pair, rule, thresholds=GRID):
    return [weight * rate for weight, rate in zip(WEIGHTS, rates(pair, rule, thresholds), strict=True)]


@pytest.mark.parametrize(("uncertainty", "width"), [("fractional", 0.7), ("minority", 0.3)])
def test_a_reversed_threshold(uncertainty, width):
    pair = ("gamma(5, 1)", "exponential(1)")
    problem = pickle.loads(pickle.dumps(Problem(*pair, 0.7, WEIGHTS, uncertainty, rule="reversed")))
    demand = (problem.bayes().error + problem.limiting().error) / 2
    scan = brute_force.robustness(*errors(pair, "reversed"), 0.7, demand, width)
    for best in (problem.robust(demand), problem.robust(demand, digits=20)):
        assert float(best.robustness) == pytest.approx(scan.max(), rel=1e-4)
        assert float(best.threshold) == pytest.approx(GRID[scan.argmax()], abs=2e-3)
        first, second = errors(pair, "reversed", float(best.threshold))
        assert float(best.worst_prior) * (first - second) + second == pytest.approx(demand)
    assert problem.robustness(demand, GRID[8000:8600]) == pytest.approx(scan[8000:8600])


@pytest.mark.parametrize("rule", ["threshold", "reversed"])
@pytest.mark.parametrize("pair", PAIRS)
def test_intervals_of_priors(pair, rule):
    problem = Problem(*pair, weights=WEIGHTS, rule=rule)

    def worst(interval, thresholds):
        first, second = errors(pair, rule, thresholds)
        return np.max([prior * first + (1 - prior) * second for prior in interval], axis=0)

    for interval in ((0, 1), (0.3, 0.5), (0.7, 0.9), (0, 0.2), (0.6, 0.6), (1, 1)):
        found = problem.minimax(interval)
        assert found.error == pytest.approx(worst(interval, found.threshold), abs=1e-12)
        assert found.error <= worst(interval, GRID).min() + 1e-12 and found.certified


def test_the_robust_threshold_is_minimax_for_the_priors_that_it_tolerates():
    problem = Problem(*NORMALS, 0.8)
    best = problem.robust(0.07, digits=40)
    found = problem.minimax((str(best.worst_prior), f"1.6 - {best.worst_prior}"), digits=30)
    assert str(found.threshold) == str(problem.robust(0.07, digits=30).threshold)
    assert float(found.error) == 0.07


def two_cut_robustness(pair, prior, demand, loss):
    """The best of all rules with two cuts; `loss` is by class and by zone."""
    low, high = np.meshgrid(*[np.arange(-2.5, 3, 0.02)] * 2)
    low, high = low[low <= high], high[low <= high]
    risks = [
        np.dot(row, [law.cdf(low), law.cdf(high) - law.cdf(low), law.sf(high)])
        for row, law in zip(loss, PAIRS[pair], strict=True)
    ]
    return brute_force.robustness(*risks, prior, demand, prior).max()


def test_regions_beat_every_rule_with_two_cuts():
    pair = ("normal(0, 1)", "normal(1, 4)")
    best = Problem(*pair, 0.4, rule="regions").robust([0.1, 0.113, 0.2])
    assert list(best.regime) == ["infeasible", "tradeoff", "guaranteed"]
    scanned = two_cut_robustness(pair, 0.4, 0.113, [[0.5, 0, 0.5], [0, 0.5, 0]])
    assert scanned <= best.robustness[1] < 1.01 * scanned
    assert [region.action for region in best.regions[1]] == ["class 2", "class 1", "class 2"]


def test_a_grey_zone_beats_every_other():
    best = Problem(*NORMALS, 0.8, reject=(0.1, 0.2)).robust(0.055)
    scanned = two_cut_robustness(NORMALS, 0.8, 0.055, [[0, 0.1, 0.5], [0.5, 0.2, 0]])
    assert scanned <= best.robustness < 1.01 * scanned
    assert [region.action for region in best.regions] == ["class 1", "reject", "class 2"]


def test_rejecting_everything_is_infinitely_robust_at_its_cost():
    problem = Problem("laplace(0, 1)", "laplace(1, 1)", 0.9, reject=0.05)
    assert [region.action for region in problem.robust(0.05).regions] == ["reject"]
    assert problem.robust(0.05).robustness == np.inf > problem.robust(0.0499999).robustness


def test_the_counterexample_to_the_closing_remark():
    bins = "histogram([0, 1, 2, 3, 4, 5, 6], [{}/16, {}/16, {}/16, {}/16, {}/16, {}/16])"
    problem = Problem(bins.format(3, 4, 1, 1, 2, 5), bins.format(1, 2, 5, 4, 3, 1), 0.75, rule="regions")
    assert problem.robust(0.13).robustness == np.inf


def worst_rate(model, rate, alpha, has_room):
    """By moving as much mass to the wrong side as the model allows."""
    if model == "contamination":
        return np.where(has_room, rate + np.minimum(alpha, 1) * (1 - rate), 0)
    return rate + np.minimum(alpha * rate, np.minimum(alpha, 1) * (1 - rate))


def density_robustness(pair, rule, model, prior, demand, thresholds):
    room = [thresholds < np.inf, thresholds > -np.inf][:: -1 if rule == "reversed" else 1]
    classes = list(zip((prior, 1 - prior), WEIGHTS, rates(pair, rule, thresholds), room, strict=True))

    def meets(alpha):
        return sum(p * w * worst_rate(model, rate, alpha, has) for p, w, rate, has in classes) <= demand

    low, high = np.full(thresholds.shape, -30.0), np.full(thresholds.shape, 200.0)
    for _ in range(50):
        met = meets(np.exp((low + high) / 2))
        low, high = np.where(met, (low + high) / 2, low), np.where(met, high, (low + high) / 2)
    return np.where(low > 199, np.inf, np.exp(low))


@pytest.mark.parametrize("model", ["contamination", "envelope"])
@pytest.mark.parametrize("prior", [0.8, 0.45])
@pytest.mark.parametrize("pair", PAIRS)
def test_uncertain_densities(pair, prior, model):
    rule = "reversed" if pair[0].startswith("gamma") else "threshold"
    problem = Problem(*pair, prior, WEIGHTS, model, rule=rule)
    least, blind = problem.bayes().error, min(prior * WEIGHTS[0], (1 - prior) * WEIGHTS[1])
    for demand in (least + share * (blind - least) for share in (0.2, 0.9) if blind > least + 1e-9):
        best = problem.robust(demand)
        thresholds = np.array([best.threshold, *GRID[::8]])
        scan = density_robustness(pair, rule, model, prior, demand, thresholds)
        assert best.robustness == pytest.approx(scan[0]) and best.certified
        assert best.robustness >= scan.max() * (1 - 1e-9)
    assert problem.robust([least - 1e-9, blind + 1e-9]).robustness.tolist() == [0, np.inf]
    thresholds = np.array([-np.inf, -1, 0.5, 1, 2.5, np.inf])
    for demand in (0.1003, 0.2003, 0.4003):
        wanted = density_robustness(pair, rule, model, prior, demand, thresholds)
        assert problem.robustness(demand, thresholds) == pytest.approx(wanted, abs=1e-9)


def test_what_holds_only_for_the_papers_rule_is_refused_for_others():
    with pytest.raises(InputError, match="one rising threshold"):
        Problem(*NORMALS, 0.8, rule="reversed").lambdify("robustness")
    with pytest.raises(InputError, match="not a rule with regions"):
        Problem(*NORMALS, 0.8, reject=0.1).robustness(0.1, 1)


@pytest.mark.parametrize(
    ("arguments", "advised"),
    [
        ([*NORMALS, "--prior=0.8", "--demand=0.07"], []),
        (["uniform(0, 2)", "uniform(1, 4)", "--prior=0.7", "--demand=0.07"], []),
        (["laplace(0, 1)", "laplace(1, 1)", "--prior=0.6", "--demand=0.15"], []),
        (["normal(0, 1)", "normal(3, 1.001)", "--prior=0.5"], []),
        ([*NORMALS[::-1], "--prior=0.8"], ["reversed"]),
        (["laplace(1, 1)", "laplace(0, 1)", "--prior=0.95"], ["reversed"]),
        (["normal(0, 1)", "normal(1, 4)", "--prior=0.4"], ["regions"]),
        (["normal(0, 1)", "normal(-1, 4)", "--prior=0.4"], ["reversed", "regions"]),
        (["cauchy(0, 1)", "cauchy(1, 1)", "--prior=0.5"], []),
        (["cauchy(0, 1)", "cauchy(1, 1)", "--prior=0.5", "--weights=1,2"], ["regions"]),
    ],
)
def test_solve_says_when_another_rule_does_better(cli, arguments, advised):
    notes = cli("solve", *arguments, "--json").json["notes"]
    assert [note.rpartition("--rule ")[2].rstrip(".") for note in notes] == advised
