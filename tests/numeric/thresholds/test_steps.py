"""Thresholds for classes with atoms, against every cut in turn."""

import os
import random
from fractions import Fraction as F

import numpy as np
import pytest
from count_oracle import Cuts, close, masses, mp
from scipy import stats

import infogap as ig
from infogap.numeric.thresholds.solver import ThresholdSolver

ROUNDS = int(os.environ.get("INFOGAP_ROUNDS", "1"))  # more, for a longer run by hand
FAR = 70  # past it, the tables of infinite supports are too short to rank the cuts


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
        if min(truth[1]) > FAR:
            assert answer.threshold > FAR
        else:
            assert reported(answer, cuts) == truth[1]

    agrees(answer := problem.bayes(20), answer.error, cuts.bayes())
    assert float(answer.threshold) >= min(cuts.bayes()[1][-1], FAR)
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


@pytest.mark.parametrize("seed", range(8 * ROUNDS))
def test_uncertain_masses(seed):
    draw = random.Random(seed)
    first, second = ([draw.randint(0, 6) + shift for _ in range(12)] for shift in (0, draw.randint(1, 3)))
    tables = [{value: values.count(value) / 12 for value in values} for values in (first, second)]
    prior = draw.choice([0.35, 0.5, 0.7])
    cuts, classes = Cuts(*tables, prior, (0.5, 0.5)), [ig.points(first), ig.points(second)]
    least, blind = cuts.bayes()[0], min(prior, 1 - prior) / 2
    if 0 < least < blind - 1e-9:
        demand = round(least + draw.uniform(0.1, 0.95) * (blind - least), 9)
        for given in (classes, [f"shifted({each}, 0)" for each in classes]):
            answer = ig.Problem(*given, prior, uncertainty="envelope").robust(demand, 15)
            assert answer.certified
            assert float(answer.robustness) == pytest.approx(-cuts.envelope(demand, (0.5, 0.5))[0], rel=1e-9)


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_a_large_sample_against_every_cut(seed):
    draw = np.random.default_rng(seed)
    first, second = draw.normal(0, 1, 30_000).round(3), draw.normal(1, 2, 20_000).round(3)
    values = np.union1d(first, second)
    above = len(first) - np.searchsorted(np.sort(first), values, "right")
    a, b = above / len(first) / 2, np.searchsorted(np.sort(second), values, "right") / len(second) / 2
    problem, nominal = ig.Problem(ig.points(first), ig.points(second), 0.6), 0.6 * a + 0.4 * b
    assert problem.bayes().error == pytest.approx(nominal.min(), rel=1e-14)
    assert problem.limiting().error == pytest.approx(np.maximum(a, b).min(), rel=1e-14)
    demands = np.linspace(nominal.min(), np.maximum(a, b).min(), 202)[1:-1]
    with np.errstate(divide="ignore"):
        horizons = (demands[:, None] - nominal) / (0.6 * np.abs(a - b))
    found = problem.robust(demands)
    assert found.robustness == pytest.approx(horizons.max(axis=1), rel=1e-9)
    assert found.robustness == pytest.approx(problem.robustness(demands, found.threshold), rel=1e-9)


@pytest.mark.parametrize("options", [{}, {"rule": "reversed"}, {"uncertainty": "kl"}])
def test_arrays_agree_with_the_certified_answers(options):
    classes = ["scaled(poisson(3), 1/3)", "scaled(poisson(8), 1/3)"][:: -1 if "rule" in options else 1]
    problem, demands = ig.Problem(*classes, 0.9, **options), np.linspace(0.02, 0.1, 40)
    found = problem.robust(demands.reshape(8, 5))
    for name in ("threshold", "robustness", "worst_prior"):
        expected = np.array([getattr(problem.robust(demand), name) for demand in demands], dtype=float)
        assert getattr(found, name).ravel() == pytest.approx(expected, rel=1e-11, nan_ok=True)
    assert set(found.regime.flat) == {"infeasible", "tradeoff", "guaranteed"}


@pytest.mark.parametrize("model", ["odds", "kl"])
def test_many_demands_under_a_distance_need_few_searches_although_the_sides_compete(model, monkeypatch):
    classes = "points([0, 2], [0.6, 0.4])", "points([1, 3], [0.45, 0.55])"
    problem, searches = ig.Problem(*classes, 0.55, uncertainty=model), []
    demands = np.linspace(problem.bayes().error, problem.limiting().error, 5_002)[1:-1]
    expected = [float(problem.robust(demand.hex(), 17).robustness) for demand in demands[::100]]
    search = ThresholdSolver.robust
    monkeypatch.setattr(ThresholdSolver, "robust", lambda *given: searches.append(1) or search(*given))
    assert problem.robust(demands).robustness[::100] == pytest.approx(expected, rel=1e-9)
    assert len(searches) < 300


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_against_a_density(seed):
    """On a fine grid that has each atom, and the float below it."""
    draw = random.Random(seed)
    share, prior = draw.choice([0, 0.25]), draw.randint(5, 95) / 100
    mean, centre, spread = draw.randint(10, 70) / 10, draw.randint(10, 70) / 10, draw.choice([0.5, 1, 3])
    grid = np.unique(
        np.r_[np.linspace(-30, 90, 120_001).round(3), np.nextafter(np.arange(90.0), -1), -np.inf, np.inf]
    )
    texts = [f"{1 - share}*poisson({mean}) + {share}*normal(3, 2)", f"normal({centre}, {spread})"]
    cdfs = [
        (1 - share) * stats.poisson.cdf(grid, mean) + share * stats.norm.cdf(grid, 3, 2),
        stats.norm.cdf(grid, centre, spread),
    ]
    step = draw.choice([1, -1])
    problem, a, b = ig.Problem(*texts[::step], prior), (1 - cdfs[::step][0]) / 2, cdfs[::step][1] / 2
    nominal, bayes = prior * a + (1 - prior) * b, problem.bayes()
    assert bayes.certified
    assert nominal.min() - 1e-6 < bayes.error < nominal.min() + 1e-14
    assert problem.limiting().error == pytest.approx(np.maximum(a, b).min(), abs=2e-4)
    if (most := problem.limiting().error) > bayes.error + 1e-4:
        demand = round((bayes.error + most) / 2, 9)
        answer, best = problem.robust(demand), ((demand - nominal) / (prior * np.abs(a - b) + 1e-300)).max()
        assert answer.certified
        assert best - 1e-10 < answer.robustness < best * 1.001
        assert problem.robustness(demand, answer.threshold) == pytest.approx(answer.robustness, rel=1e-8)


def test_an_optimum_just_below_an_atom(cli):
    problem = ig.Problem("normal(2, 1)", "poisson(6)", 0.8)
    answer = problem.bayes(30)
    assert (answer.threshold, answer.attained) == (4, False)
    assert close(answer.error, (4 * mp.ncdf(-2) + sum(masses("poisson", ["6"], range(4)).values())) / 10)
    assert problem.bayes().threshold == np.nextafter(4, 0)
    arguments = "solve", "normal(2, 1)", "poisson(6)", "--prior", 0.8
    assert "only approached" in cli(*arguments).out
    assert cli(*arguments, "--json").json["bayes"]["attained"] is False
    assert "not attained" in cli("table", *arguments[1:], "--json").out


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("poisson(8)", "poisson(3)"),
        ("zipf(1.5)", "zipf(3)"),
        ("negative_binomial(2, 0.2)", "poisson(9)"),
        ("poisson(3)", "normal(5, 1)"),
        ("exponential(1/3)", "poisson(5)"),
        ("scaled(poisson(3), 2)", "poisson(3)"),
    ],
)
def test_no_cut_in_an_infinite_tail_does_better(first, second):
    answer = ig.Problem(first, second, 0.99).bayes()
    assert (answer.threshold, answer.error, answer.certified) == (np.inf, 0.005, True)


def test_a_gain_far_out_in_the_tail_is_found():
    """The Bayes cut of two Poissons is the last k with P·mass1(k) > (1 − P)·mass2(k)."""
    answer = ig.Problem("poisson(3)", "poisson(3.01)", 0.99).bayes(15)
    assert answer.certified
    assert answer.threshold == int((mp.log(99) + mp.mpf("0.01")) / mp.log(mp.mpf(301) / 300))
    assert 17 < ig.Problem("normal(6, 2)", "poisson(3)", 0.7).bayes().threshold < 18


def test_ties_that_need_algebra():
    assert ig.Problem("poisson(1)", "poisson(2)", "1/(1 + exp(1)/2)").bayes().ties == ((0, 1),)
    assert ig.Problem("geometric(1/2)", "shifted(geometric(1/2), 2)", 0.8).bayes().ties == ((2, np.inf),)
    assert ig.Problem("binomial(1e4, 0.4)", "binomial(1e4, 0.6)", 0.5).limiting().ties == (
        (4999,) * 2,
        (5000,) * 2,
    )


def test_very_many_ties_are_cut_short():
    answer = ig.Problem(ig.points(np.arange(0, 20_000, 2)), ig.points(np.arange(1, 20_000, 2)), 0.5).bayes()
    assert (answer.threshold, len(answer.ties)) == (19_998, 100)
    assert "at least 88 more" in str(answer)


def test_points_from_arrays():
    assert str(ig.points([2, 0.1, 2, 7], [0.1, 0.2, 0.3, 0])) == "points([0.1, 2], [1/3, 2/3])"
    assert str(ig.points(["sqrt(2)", F(1, 3)], [F(1, 3), 1])) == "points([1/3, sqrt(2)], [0.75, 0.25])"
    for arguments in (
        [[]],
        [[1, np.nan]],
        [[[1], [2]]],
        [[1, 2], [1]],
        [[1, 2], [1, -1]],
        [[1], [0]],
        [[1], ["pi"]],
    ):
        with pytest.raises(ig.InputError):
            ig.points(*arguments)


@pytest.mark.parametrize(
    "command",
    [
        ("derive", "poisson(a)", "poisson(b)"),
        ("prove", "error1(t) >= 0", "--pair", "normal(0, 1)", "poisson(3)"),
    ],
)
def test_no_formula_assumes_a_density(cli, command):
    run = cli(*command)
    assert run.status == 2
    assert "has atoms" in run.err
