import inspect

import numpy as np
import pytest
from scipy import stats

import infogap as ig
from infogap.data.fitting import fit
from infogap.data.likelihood import Observations, maximise
from infogap.derive.laws.catalogue import CATALOGUE, FAMILIES
from infogap.derive.laws.family import COUNT, REAL, WHOLE


def estimate(name, values):
    return [float(argument) for argument in maximise(FAMILIES[name], Observations.of(values)).arguments]


def labelled(first, second):
    return np.r_[first, second], ["a"] * len(first) + ["b"] * len(second)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_estimates_agree_with_the_textbook_at_any_scale(scale):
    values = scale * np.random.default_rng(1).gamma(3, 2, 501)
    logs, median = np.log(values), np.median(values)
    shape, _, size = stats.gamma.fit(values, floc=0)
    expected = {
        "normal": [values.mean(), values.std()],
        "lognormal": [logs.mean(), logs.std()],
        "exponential": [1 / values.mean()],
        "gamma": [shape, size],
        "laplace": [median, np.abs(values - median).mean()],
        "uniform": [values.min(), values.max()],
        "pareto": [1 / (logs - logs.min()).mean(), values.min()],
        "inverse_gaussian": [values.mean(), 1 / (1 / values - 1 / values.mean()).mean()],
    }
    for name, parameters in expected.items():
        assert estimate(name, values) == pytest.approx(parameters, rel=2e-6, abs=0), name


def test_a_large_offset_keeps_the_digits_that_matter():
    values = np.random.default_rng(2).normal(1e9, 1, 50_000)
    mean, sd = estimate("normal", values)
    assert (mean - 1e9, sd) == pytest.approx(((values - 1e9).mean(), values.std()), abs=3e-4)


# Where rising arguments would break a condition, or put a pole at an end that moves.
ARGUMENTS = {
    "generalised_hyperbolic": [0.5, 2.5, 1],
    "kappa4": [0.25, 0.5],
    "normal_inverse_gaussian": [2.5, 1],
}


@pytest.mark.parametrize(
    "family", [one for one in CATALOGUE if one.name != "arcsin"], ids=lambda one: one.name
)
def test_no_family_fits_worse_than_the_member_that_made_the_data(family):
    rising = iter([1.5, 2.5, 4, 6])
    arguments = ARGUMENTS.get(family.name) or [
        3 if kind in (COUNT, WHOLE) else next(rising) - (kind is REAL) for _, kind in family.parameters
    ]
    source = ig.distribution(f"{family.name}({', '.join(map(str, arguments))})")
    values = source.ppf(np.linspace(0.01, 0.99, 60))
    found = maximise(family, Observations.of(values))
    fitted = ig.distribution(f"{family.name}({', '.join(map(str, found.arguments))})")
    assert found.log_likelihood == pytest.approx(np.log(fitted.pdf(values)).sum(), abs=1e-6)
    assert found.log_likelihood >= np.log(source.pdf(values)).sum() - 1e-3


def test_ranking_and_figures_agree_with_scipy():
    random = np.random.default_rng(3)
    first, second = random.normal(0, 1, 3000).round(2), random.lognormal(1, 0.6, 1000)
    result = fit(*labelled(first, second), class2="b")
    assert (result.class1[:7], result.class2[:10], result.prior) == ("normal(", "lognormal(", "0.75")
    best, peer = result.rankings[0].candidates[0], stats.norm(*stats.norm.fit(first))
    assert best.aic == pytest.approx(4 - 2 * peer.logpdf(first).sum(), abs=1e-3)
    assert best.ks == pytest.approx(stats.kstest(first, peer.cdf).statistic, abs=1e-6)
    assert result.auc == pytest.approx(stats.mannwhitneyu(second, first).statistic / 3e6)
    assert "gamma" in result.rankings[0].unfitted
    assert not result.warnings


def test_warnings():
    random = np.random.default_rng(4)
    two_humps = np.r_[random.normal(10, 1, 200), random.normal(20, 1, 200)]
    result = fit(*labelled(two_humps, random.normal(0, 1, 9)), class2="b", family="normal")
    assert all(words in " ".join(result.warnings) for words in ("poorly", "only 9", "runs the other way"))


def test_arrays_with_gaps_and_any_kind_of_label():
    result = fit([1, 2, np.nan, 4, 6, 7], [0.0, 0.0, 1.0, 1.0, 1.0, np.nan], class2=1, family="normal")
    assert (result.class1, result.class2) == ("normal(1.5, 0.5)", "normal(5, 1)")
    assert [group.lines for group in result.skipped] == [(2,), (5,)]


@pytest.mark.parametrize(
    ("values", "family", "cause"),
    [
        ([1, 1, 2, 3], "normal", "only the value 1"),
        ([-1, 1, 2, 3], "gamma", "positive density at every value"),
        ([0, 1, 2, 3], "arcsin", "no maximum"),
        ([0, 1, 2, 3], "norml", "did you mean 'normal'"),
        ([1, 2, 3], "normal", "of one length"),
        ([1j, 2, 3, 4], "normal", "real numbers"),
    ],
)
def test_refusals(values, family, cause):
    with pytest.raises(ig.InputError, match=cause):
        fit(values, list("aabb"), class2="b", family=family)


def test_a_likelihood_that_collapses_onto_tied_values_is_not_ranked():
    result = fit(*labelled([1, 1, 1, 1, 1, 1, 2, 5], [3, 4, 6]), class2="b", family=["cauchy", "normal"])
    assert list(result.rankings[0].unfitted) == ["cauchy"]


def test_solve_reads_what_fit_prints(cli, tmp_path):
    path = tmp_path / "sample.csv"
    path.write_text("size;group\n-1,0;a\n1,0;A\n?;a\n1,0;b\n3,0;b\n")
    arguments = ("fit", path, "--value", "size", "--label", "group", "--class2", "B", "--family", "normal")
    found = cli(*arguments, "--json").json
    assert found["skipped"][0]["rows"] == ["4"]
    solved = cli("solve", found["class1"], found["class2"], "--prior", found["prior"], "--json").json
    assert float(solved["bayes"]["threshold"]) == pytest.approx(1, abs=1e-6)
    assert 'infogap solve "normal(0, 1)" "normal(2, 1)" --prior 0.5' in cli(*arguments).out


def test_a_file_takes_every_option_of_arrays_with_the_same_default():
    of_arrays, of_file = (inspect.signature(each).parameters for each in (ig.fit, ig.fit_file))
    options = {name: one for name, one in of_arrays.items() if one.kind is one.KEYWORD_ONLY}
    assert {name: of_file.get(name) for name in options} == options
