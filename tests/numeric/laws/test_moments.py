"""Moments and the closed forms of one law: against mpmath's quadrature, sums, and textbook values."""

import math
from functools import cache

import mpmath
import pytest
import sympy as sp
from count_oracle import COUNTS, masses, text
from oracle import DENSITIES

import infogap as ig

mp = mpmath.mp.clone()
mp.dps = 25
INF, NONE = math.inf, math.nan


def statistics(mean_of):
    mean = mean_of(lambda t: t)
    second, third, fourth = (mean_of(lambda t, k=k: (t - mean) ** k) for k in (2, 3, 4))
    return [float(value) for value in (mean, second, third / second**1.5, fourth / second**2 - 3)]


def certified(law, digits=15):
    found = list(ig.distribution(law).moments(digits).values())
    assert all(value is None or value.certified for value in found)
    return [NONE if value is None else float(value) for value in found]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("beta", (0.75, 2.5)),
        ("inverse_gaussian", (0.5, 2)),
        ("triangular", (-1, 0, 3)),
        ("rice", (2, 1)),
        ("noncentral_chi_squared", (3, 2)),
        ("noncentral_f", (3, 21, 2)),
        ("noncentral_t", (12, 1.5)),
    ],
)
def test_against_quadrature_of_the_textbook_density(name, arguments):
    with mpmath.workdps(15):
        density, cuts = DENSITIES[name](*map(mpmath.mpf, arguments))
        density = cache(density)
        truth = statistics(lambda f: mpmath.quad(lambda t: f(t) * density(t), cuts, maxdegree=5))
    assert certified(f"{name}{arguments}") == pytest.approx(truth, rel=1e-6)


@pytest.mark.parametrize("name", [name for name in COUNTS if abs(sum(masses(name).values()) - 1) < 1e-40])
def test_counts_against_sums(name):
    truth = statistics(lambda f: sum(f(k) * mass for k, mass in masses(name).items()))
    assert certified(text(name)) == pytest.approx(truth, rel=1e-12, abs=1e-30)


@pytest.mark.parametrize(
    ("law", "kept"),
    [("truncated(poisson(3.5), 1, inf)", range(1, 200)), ("truncated(poisson(3.5), 2, 9)", range(2, 10))],
)
def test_truncated_and_moved_counts(law, kept):
    table = masses("poisson", atoms=kept)
    truth = statistics(lambda f: sum(f(1 - 2 * k) * mass for k, mass in table.items()) / sum(table.values()))
    assert certified(f"transformed({law}, 1 - 2*x)") == pytest.approx(truth, rel=1e-12)


@pytest.mark.parametrize(
    ("law", "truth"),
    [
        ("normal(1e9, 0.001)", [1e9, 1e-6, 0, 0]),
        ("gamma(1e10, 2)", [2e10, 4e10, 2e-5, 6e-10]),
        ("logistic(sqrt(2), 1)", [math.sqrt(2), math.pi**2 / 3, 0, 1.2]),
        ("tukey_lambda(1)", [0, 1 / 3, 0, -1.2]),
        ("student_t(4.0001, 0, 1)", [0, 4.0001 / 2.0001, 0, 60_000]),
        ("student_t(4, 1, 1)", [1, 2, 0, INF]),
        ("student_t(3, 0, 1)", [0, 3, NONE, INF]),
        ("pareto(2.5, 1)", [5 / 3, 20 / 9, INF, INF]),
        ("transformed(pareto(2.5, 1), -x)", [-5 / 3, 20 / 9, -INF, INF]),
        ("pareto(1, 1)", [INF, INF, NONE, NONE]),
        ("cauchy(0, 1)", [NONE] * 4),
        ("0.5*cauchy(0, 1) + 0.5*poisson(3)", [NONE] * 4),
        ("pdf(1/(1 + x^4), -inf, inf)", [0, 1, NONE, INF]),
        ("zipf(2)", [INF, INF, NONE, NONE]),
        ("points([3], [1])", [3, 0, NONE, NONE]),
        ("0.5*points([0], [1]) + 0.5*exponential(1)", [0.5, 0.75, 1.75 / 0.75**1.5, 10]),
    ],
)
def test_zeros_are_exact_and_absent_moments_are_absent(law, truth):
    assert certified(law) == pytest.approx(truth, rel=1e-11, abs=0, nan_ok=True)


def test_a_sample_has_the_moments_of_its_decimals():
    values = [0.1, 0.1, -2.5, 7e-3, 1e6]
    assert ig.points(values).moments(30) == ig.distribution(
        "points([-2.5, 0.007, 0.1, 1e6], [0.2, 0.2, 0.4, 0.2])"
    ).moments(30)


def test_a_truncation_far_out_in_a_tail():
    mean, variance, *_ = certified("truncated(normal(0, 1), 1000, inf)")
    with mp.workdps(50):
        hazard = mp.npdf(1000) / mp.ncdf(-1000)
        assert (mean, variance) == pytest.approx(
            (float(hazard), float(1 - hazard * (hazard - 1000))), rel=1e-14
        )


def test_past_the_digits_of_quadrature():
    law = ig.distribution("gumbel(0, 1)")
    with mp.workdps(510):
        assert abs(mp.mpf(str(law.mean(500))) / mp.euler - 1) < mp.mpf("1e-499")


def test_floats_follow_scipy():
    assert math.isnan(ig.distribution("cauchy(0, 1)").mean())
    assert ig.distribution("student_t(2, 0, 1)").var() == INF


def test_eval_says_what_does_not_exist(cli):
    run = cli(
        "eval", "student_t(2, 0, 1)", "--moments", "--quantile", "0.5", "--upper-quantile", "0", "--json"
    )
    found = run.json
    assert [found["moments"][name] for name in ("mean", "variance", "skewness")] == ["0", None, None]
    assert "The variance does not exist: it diverges to inf." in found["notes"]
    assert (found["quantiles"][0]["x"], found["upper_quantiles"][0]["x"], found["certified"]) == (
        "0",
        "inf",
        True,
    )


@pytest.mark.parametrize(
    ("law", "values", "missing"),
    [
        ("weibull(k, s)", {"k": 1.5, "s": 2}, []),
        ("triangular(a, b, c)", {"a": 0, "b": 1, "c": 4}, []),
        ("pareto(p, 1)", {"p": 5}, []),
        ("pdf((1 + x)*exp(-t*x), 0, inf)", {"t": 2}, []),
        ("shifted(gamma(k, 1), -1)", {"k": 2.5}, ["quantile", "upper_quantile"]),
        ("poisson(m)", {"m": 2.5}, ["quantile", "upper_quantile"]),
    ],
)
def test_closed_forms_agree_with_certified_values(law, values, missing):
    forms = ig.distribution(law).closed_forms()
    assert [name for name, formula in forms.items() if formula is None] == missing
    numeric = ig.distribution(
        f"own({', '.join(map(str, values.values()))})", let=f"own({', '.join(values)}) = {law}"
    )
    truths = {name: getattr(numeric, name)(2) for name in ("pdf", "cdf", "sf", "logpdf", "hazard")}
    truths |= {"quantile": numeric.ppf(0.125), "upper_quantile": numeric.isf(0.125)} | numeric.moments()
    at = {symbol: sp.Rational({"x": 2, **values}.get(name, 0.125)) for name, symbol in forms.symbols.items()}
    for name in forms.keys() - set(missing):
        assert float(forms[name].xreplace(at).doit()) == pytest.approx(truths[name], rel=1e-12), name


def test_derive_states_when_a_moment_exists(cli):
    formulas = cli("derive", "pareto(k, 1)", "--json").json["formulas"]
    assert "k > 2" in formulas["variance"]["valid_when"] and "k > 2" not in formulas["mean"]["valid_when"]
    assert cli("derive", "pareto(k, 1)", "--prior", "0.5").status == 2
