"""From labelled values to thresholds: empirical classes, counts, axes, the bootstrap and the figures."""

import pickle
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import optimize, special, stats

import infogap as ig
from infogap import plots

FILE = "it's a $file.csv"
COLUMNS = ("--value", "x (mg)", "--label", "state", "--class2", "ill `now`!")


def fitted(first, second, **options):
    return ig.fit(
        np.r_[first, second], ["well"] * len(first) + ["ill"] * len(second), class2="ill", **options
    )


def draws(kind, size=150):
    random = np.random.default_rng(5)
    first, second = random.normal(0, 1, 2 * size), random.normal(1.5, 1, size)
    return {
        "normal": (first, second),
        "falling": (second, first),
        "positive": (np.exp(2 * first), np.exp(2 * second)),
        "chances": (np.r_[0, 0, special.expit(4 * first - 4), 1], np.r_[special.expit(4 * second), [1] * 40]),
        "counts": (random.poisson(6, 2 * size), random.poisson(2, size)),
    }[kind]


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Write two classes to a file, and run `fit` on it."""
    monkeypatch.chdir(tmp_path)

    def run(classes, *options):
        labels = ("well", "ill `now`!")
        rows = [
            f"{value!r},{label}"
            for each, label in zip(classes, labels, strict=True)
            for value in each.tolist()
        ]
        (tmp_path / FILE).write_text("\n".join(["x (mg),state", *rows]))
        return cli("fit", FILE, *COLUMNS, *options)

    return run


def pasted(cli, line):
    """The JSON of a command, with its arguments as a real shell reads them."""
    script = f"infogap() {{ printf '%s\\0' \"$@\"; }}; {line}"
    words = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout
    return cli(*words.split("\0")[:-1], "--json").json


@pytest.mark.parametrize("seed", range(12))
def test_empirical_classes_agree_with_trying_every_cut(seed):
    random = np.random.default_rng(seed)
    first, second = random.integers(0, 9, 21) / 10, random.integers(0, 9, 12) / 10 + (0.2, -0.2)[seed % 2]
    weights, prior = (1, 1 + seed % 3), Fraction(21, 33)
    is_reversed = stats.mannwhitneyu(second, first).statistic < 21 * 12 / 2
    costs = {}
    for cut in (-np.inf, *first, *second):
        wrong = int(((first > cut) != is_reversed).sum()), int(((second <= cut) != is_reversed).sum())
        costs[cut] = weights[0] * Fraction(wrong[0], 21), weights[1] * Fraction(wrong[1], 12)
    nominal = {cut: prior * a + (1 - prior) * b for cut, (a, b) in costs.items()}
    least, limit = min(nominal.values()), min(map(max, costs.values()))
    demand = (least + limit) / 2
    result = fitted(first, second, family="empirical", weights=weights, demand=demand)
    assert result.rule == ("reversed" if is_reversed else "threshold")
    assert result.bayes.threshold == max(cut for cut in costs if nominal[cut] == least)
    assert result.bayes.error_on_data == pytest.approx(least) == float(result.bayes.answer.error)
    assert max(costs[result.limiting.threshold]) == limit

    def room(cut):
        a, b = costs[cut]
        return (demand - nominal[cut]) / abs(a - b) if a != b else -1

    if least < limit:
        assert room(result.demands[0].threshold) == max(map(room, costs))
    again = ig.Problem(result.class1, result.class2, result.prior, weights, rule=result.rule)
    assert again.bayes().threshold == result.bayes.threshold


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell")
@pytest.mark.parametrize(
    ("kind", "size", "options"),
    [
        ("falling", 150, "--family normal --prior 2/3 --weights 1,sqrt(2) --interval 0.5,0.9 --demand 0.28"),
        ("positive", 150, "--family logistic --axis log --demand 0.105"),
        ("chances", 150, "--family normal --axis logit --demand 0.06"),
        ("counts", 150, "--family poisson --demand 0.07"),
        ("falling", 8, "--family empirical --demand 0.1"),
        ("falling", 2500, "--family empirical --demand 0.11 --bootstrap 5 --seed 3"),
    ],
)
def test_the_last_command_gives_the_same_answers_in_a_shell(run, cli, kind, size, options):
    line = run(draws(kind, size), *options.split()).out.splitlines()[-1]
    found, again = run(draws(kind, size), *options.split(), "--json").json, pasted(cli, line)
    assert line.startswith("infogap fit" if size > 2000 else "infogap solve")
    assert (found["class2"] is None) == (size > 2000)
    assert np.isfinite(float(found["bayes"]["threshold"]))
    ours, theirs = (
        [*map(one.get, ("bayes", "limiting", "minimax")), *one["demands"]] for one in (found, again)
    )
    for mine, other in zip(ours, theirs, strict=True):
        for name in ("threshold", "error", "regime", "robustness", "threshold_interval"):
            assert (mine or {}).get(name) == (other or {}).get(name)
    # The threshold as printed splits the data as the figures say.
    below = np.mean(draws(kind, size)[1] <= float(found["bayes"]["threshold"]))
    sensitivity = below if found["rule"] == "reversed" else 1 - below
    assert float(found["bayes"]["data"]["sensitivity"]) == pytest.approx(sensitivity)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell")
@pytest.mark.parametrize(("kind", "last"), [("chances", "--axis logit"), ("counts", "--family counts")])
def test_a_poor_fit_says_what_to_run_and_that_holds_on_the_data(run, cli, kind, last):
    found = run(draws(kind), "--family", "exponential", "--prior", "0.7", "--json").json
    assert any("the model and the data part" in warning for warning in found["warnings"])
    remedies = [one["command"] for one in found["commands"][:-1]]
    assert remedies[1].endswith(last) or f"{last} " in remedies[1]
    for line in remedies:
        better = pasted(cli, line)
        assert better["prior"] == "0.7"
        assert float(better["bayes"]["error"]) == pytest.approx(
            float(better["bayes"]["error_on_data"]), abs=0.01
        )


def test_the_rates_of_the_model_and_of_the_data():
    result = fitted([-1, 1, -1, 1], [1, 3], family="normal", prior=0.8, weights=(1, 2), demand=0.01)
    cut = 1 + np.log(2) / 2
    specificity, sensitivity = stats.norm.cdf(cut), stats.norm.sf(cut - 2)
    model, data = result.bayes.model, result.bayes.data
    assert (result.bayes.threshold, model.sensitivity, model.specificity, model.ppv) == pytest.approx(
        (cut, sensitivity, specificity, sensitivity / (sensitivity + 4 * (1 - specificity)))
    )
    assert list(vars(data).values()) == pytest.approx([0.5, 1, 1, 8 / 9, 0.2, 1])
    assert (result.demands[0].data, result.demands[0].answer.regime) == (None, "infeasible")
    assert pickle.loads(pickle.dumps(result)).bayes == result.bayes


def test_nothing_is_labelled_certified(run):
    result = fitted([0, 1, 2], [1, 3], family="empirical")
    assert not result.bayes.answer.certified and not result.bayes.answer.threshold.certified
    assert run(draws("normal"), "--family", "empirical", "--json").json["certified"] is False
    text = " ".join(run(draws("normal"), "--family", "normal", "--prior", "0.9").out.split())
    assert "Certified" not in text and "Not certified" in text
    assert "prior of 'well' is 0.9" in text and "prevalence of 'ill `now`!' is 0.1" in text


def test_counts_are_fitted_by_maximum_likelihood():
    random = np.random.default_rng(6)
    first, second = random.binomial(20, 0.6, 400), random.negative_binomial(5, 0.02, 300)
    best = max(range(first.max(), 60), key=lambda n: stats.binom.logpmf(first, n, first.mean() / n).sum())
    peer = optimize.minimize_scalar(
        lambda r: -stats.nbinom.logpmf(second, r, r / (r + second.mean())).sum(), bounds=(1, 20)
    )
    result = fitted(first, second, family=["poisson", "binomial", "negative_binomial"])
    assert result.class1 == f"binomial({best}, {first.mean() / best:.7g})"
    overdispersed, poisson = result.rankings[1].candidates
    assert overdispersed.log_likelihood == pytest.approx(-peer.fun, abs=1e-3)
    assert poisson.log_likelihood == pytest.approx(stats.poisson.logpmf(second, second.mean()).sum())
    grid = np.arange(21)
    gap = np.abs(stats.binom.cdf(grid, best, first.mean() / best) - (first <= grid[:, None]).mean(1)).max()
    assert result.rankings[0].candidates[0].ks == pytest.approx(gap, abs=1e-6)


@pytest.mark.parametrize(("axis", "same"), [("log", "lognormal"), ("logit", "logit_normal")])
def test_a_normal_on_an_axis_is_the_family_of_that_name(axis, same):
    classes = [special.expit(each) for each in draws("normal")]
    on_axis, direct = fitted(*classes, family="normal", axis=axis), fitted(*classes, family=same)
    assert on_axis.bayes.threshold == pytest.approx(direct.bayes.threshold, rel=1e-6)
    assert on_axis.rankings[0].candidates[0].aic == pytest.approx(direct.rankings[0].candidates[0].aic)


def test_exact_ends_become_atoms():
    law = ig.distribution(fitted(*draws("chances"), family="normal", axis="logit").class1)
    assert law.pdf([0, 1]) == pytest.approx([2 / 303, 1 / 303])


def test_a_threshold_that_rounds_to_1_stays_below_the_atom_there():
    first, second = np.r_[np.linspace(0.05, 0.95, 50), [1] * 10], np.r_[0.02, 0.05, 0.1, 0.2, 0.5, [1] * 60]
    for family in ("logistic", "normal"):
        bayes = fitted(first, second, family=family, axis="logit").bayes
        assert bayes.threshold < 1 and not bayes.answer.attained
        assert bayes.error_on_data == pytest.approx(15 / 250) == float(bayes.answer.error)


def test_the_bootstrap_agrees_with_one_written_out():
    first, second = (np.sort(each) for each in draws("normal", 20))
    random, cuts, wrong, tested = np.random.default_rng(7), [], np.zeros(2), np.zeros(2)
    for _ in range(81):
        rows = random.integers(40, size=40), random.integers(20, size=20)
        a, b = first[rows[0]], second[rows[1]]
        cuts.append(min([-np.inf, *a, *b], key=lambda cut: ((a > cut).sum() + (b <= cut).sum(), -cut)))
        a, b = np.delete(first, rows[0]), np.delete(second, rows[1])
        wrong, tested = (
            wrong + np.array([(a > cuts[-1]).sum(), (b <= cuts[-1]).sum()]),
            tested + np.array([len(a), len(b)]),
        )
    seen = []
    result = fitted(
        first[::-1],
        second,
        family="empirical",
        demand=0.07,
        bootstrap=81,
        seed=7,
        progress=lambda *now: seen.append(now),
    )
    assert result.bayes.threshold_interval == (sorted(cuts)[2], sorted(cuts)[-3])
    assert result.bayes.out_of_bag.error == pytest.approx(wrong / tested @ [1 / 3, 1 / 6])
    assert result.bayes.out_of_bag.error > result.bayes.error_on_data
    assert 0 < result.demands[0].infeasible_share < 1
    assert seen == [(done, 81) for done in range(81)]
    assert any("wider than the whole trade-off range" in warning for warning in result.warnings)


def test_the_bootstrap_refits_a_family():
    first, second = draws("normal", 300)
    low, high = fitted(first, second, family="normal", bootstrap=41).limiting.threshold_interval
    # θl is (m1·s2 + m2·s1)/(s1 + s2), whose variance follows by the delta method.
    spread = np.sqrt((1 / 600 + 1 / 300) * (1 + 0.75**2 / 2)) / 2
    assert low < 0.8 and high > 0.7 and high - low == pytest.approx(3.92 * spread, rel=0.4)


def test_a_bootstrap_that_runs_out_of_time_writes_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setattr("infogap.data.resampling.seconds_left", [0, 1, 2].pop)
    done = run(draws("normal"), "--family", "empirical", "--bootstrap", 9, "--plot", "a.png")
    assert (done.status, done.out) == (3, "") and "after 2 of 9 resamples" in done.err
    assert not (tmp_path / "a.png").exists()


def test_tiny_and_constant_classes():
    result = fitted([2], [2, 2], family="empirical", bootstrap=5)
    assert result.bayes.out_of_bag is None and "calls every row 'ill'" in " ".join(result.warnings)
    result = fitted([0, 1], [3, 5], family="normal", bootstrap=20)
    assert 0 < result.bootstrap.failed < 20 and "are left out" in " ".join(result.warnings)


def test_a_stray_value_is_seen(run):
    first, second = draws("normal")
    text = run((np.r_[200 + 40 * first, 999], 260 + 40 * second), "--family", "empirical").out
    assert "to 999, median" in text and "the value 999 (1 of 'well')" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--family poisson", "for whole numbers"),
        ("--family poisson --family normal", "cannot be ranked"),
        ("--family empirical --family normal", "no AIC"),
        ("--family counts --axis log", "cannot be fitted on the log axis"),
        ("--family z --let z(m)=poisson(m)", "cannot fit z: it has atoms"),
        ("--axis logit", "for values from 0 to 1"),
        ("--axis lgo", "unknown axis"),
        ("--rule regions", "unknown rule"),
        ("--prior 1", "strictly between"),
        ("--prior 0.2,0.4", "--interval"),
        ("--bootstrap 0", "from 2 to"),
        ("--bootstrap 9 --seed -1", "the seed"),
        ("--seed 1", "--bootstrap"),
        ("--figure roc", "--plot"),
        ("--plot a.png --figure rock", "did you mean 'roc'"),
        ("--plot a.gif", "cannot tell the format"),
    ],
)
def test_refusals(run, tmp_path, options, cause):
    done = run(draws("normal", 5), *options.split())
    assert (done.status, done.out) == (2, "") and cause in done.err
    assert [path.name for path in tmp_path.iterdir()] == [FILE]


def test_the_figures_show_the_data_and_the_model():
    first, second = draws("chances")
    result = fitted(-first, -second, family="empirical")
    curve, bayes, _ = plots.roc(result, Figure().subplots()).lines[1:]
    across, up = curve.get_data()
    assert np.sum(np.diff(across) * (up[1:] + up[:-1]) / 2) == pytest.approx(1 - result.auc)
    cut = result.bayes.threshold
    assert bayes.get_xydata()[0] == pytest.approx([np.mean(-first <= cut), np.mean(-second <= cut)])
    line = plots.error_by_prior(result, Figure().subplots()).lines[0]
    assert np.interp(float(result.prior), *line.get_data()) == pytest.approx(result.bayes.error_on_data)

    ax = plots.histograms(fitted(first, second, family="normal", axis="logit"), Figure().subplots())
    (heights, edges, _), (at, density) = ax.patches[1].get_data(), ax.lines[1].get_data()
    assert (heights @ np.diff(edges), density.sum() * (at[1] - at[0])) == pytest.approx(
        [150 / 190] * 2, abs=0.02
    )
    assert "21% at 1" in ax.patches[1].get_label()


def test_names_stay_text_in_a_figure(cli, tmp_path):
    path, picture = tmp_path / "odd.csv", tmp_path / "odd.svg"
    path.write_text("$\\frac$,y\n1,_a\n2,_a\n2,$\\b$<\n3,$\\b$<\n")
    columns = ("--value", "$\\frac$", "--label", "y", "--class2", "_a")
    assert cli("fit", path, *columns, "--family", "empirical", "--plot", picture).status == 0
    assert "_a (n = 2)" in picture.read_text()
