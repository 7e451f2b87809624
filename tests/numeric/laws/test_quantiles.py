"""Quantiles, logpdf and the hazard: against mpmath, exact sums, and the tails that they invert."""

import math
from fractions import Fraction
from itertools import accumulate

import mpmath
import numpy as np
import pytest
from count_oracle import COUNTS, masses, text
from family_samples import draw_member, seeded

import infogap as ig
from infogap.api.distributions import Distribution
from infogap.derive.laws.catalogue import CATALOGUE

mp = mpmath.mp.clone()
mp.dps = 60


@pytest.mark.parametrize("family", CATALOGUE, ids=lambda family: family.name)
def test_every_family_inverts_its_tails(family):
    law = Distribution(draw_member(family, seeded(family.name, "quantiles"), 0.5))
    for inverse, tail, trend in ((law.ppf, law.cdf, 1), (law.isf, law.sf, -1)):
        p = Fraction(1, 8) if trend > 0 else Fraction(1, 512)
        found = inverse(p, digits=12)
        low, high = map(Fraction, found.enclosure)
        step = abs(low) / 10**10
        assert found.certified
        assert trend * (tail(low - step, 16) - float(p)) <= 0 <= trend * (tail(high + step, 16) - float(p))
        assert inverse(float(p)) == pytest.approx(float(found), rel=1e-11)


@pytest.mark.parametrize(
    ("law", "is_upper", "p", "truth"),
    [
        ("exponential(2)", True, "1e-5000", lambda p: -mp.log(p) / 2),
        ("cauchy(0, 1)", False, "1e-5000", lambda p: -mp.cot(mp.pi * p)),
        ("weibull(0.1, 3)", False, "1e-5000", lambda p: 3 * p**10),
        ("gamma(1, 1)", False, "1e-5000", lambda p: p),
        ("beta(3, 1)", False, "1e-4998", mp.cbrt),
        ("uniform(1, 2)", False, "1e-5000", lambda p: mp.mpf(1)),
        ("student_t(2, 0, 1)", True, "1e-5000", lambda p: 1 / mp.sqrt(2 * p)),
        ("normal(1e9, 1)", False, "0.3", lambda p: 10**9 + mp.sqrt(2) * mp.erfinv(2 * p - 1)),
        ("0.5*normal(0, 1) + 0.5*normal(100, 1)", False, "0.5", lambda p: mp.mpf(50)),
        ("pdf((1 + x)*exp(-x), 0, inf)", True, "1e-40", lambda p: -2 - mp.lambertw(-2 * p / mp.e**2, -1)),
        ("0.5*points([0], [1]) + 0.5*exponential(1)", True, "1e-5000", lambda p: -mp.log(2 * p)),
        ("geometric(0.5)", True, "1e-5000", lambda p: mp.ceil(-mp.log(p, 2))),
    ],
)
def test_closed_quantiles(law, is_upper, p, truth):
    found = getattr(ig.distribution(law), "isf" if is_upper else "ppf")(p, digits=40)
    assert found.certified
    assert abs(mp.mpf(str(found)) / truth(mp.mpf(p)) - 1) < 1e-39


def test_a_thousand_digits():
    with mp.workdps(1010):
        truth = -mp.sqrt(2) * mp.erfinv(mp.mpf(2) / 5)
        assert abs(mp.mpf(str(ig.distribution("normal(0, 1)").ppf("0.3", 1000))) / truth - 1) < mp.mpf(
            "1e-999"
        )


@pytest.mark.parametrize(
    ("law", "p", "lower", "upper"),
    [
        ("normal(0, 1)", 0.5, 0, 0),
        ("pdf(exp(-x^2 - x^4), -inf, inf)", 0.5, 0, 0),
        ("gamma(2, 1)", 0, 0, math.inf),
        ("gamma(2, 1)", 1, math.inf, 0),
        ("histogram([0, 1, 2, 3], [0.5, 0, 0.5])", 0.5, 1, 1),
        ("points([0.1, 0.2, 5], [0.1, 0.2, 0.7])", 0.3, 0.2, 5),
        ("points([0.1, 0.2, 5], [0.1, 0.2, 0.7])", 0.7, 5, 0.2),
        ("binomial(5, 0.5)", 0.5, 2, 2),
        ("0.5*points([1], [1]) + 0.5*uniform(0, 2)", 0.25, 1, 1),
    ],
)
def test_ties_and_ends_give_the_least_point(law, p, lower, upper):
    law = ig.distribution(law)
    assert (float(law.ppf(p, 20)), float(law.isf(p, 20))) == (law.ppf(p), law.isf(p)) == (lower, upper)


@pytest.mark.parametrize("name", COUNTS)
def test_counts_against_running_sums(name):
    table, law = masses(name), ig.distribution(text(name))
    sums = dict(zip(table, accumulate(table.values()), strict=True))
    chances = np.linspace(0.013, 0.893, 150)
    least = [next(k for k, total in sums.items() if total >= p) for p in chances.tolist()]
    assert law.ppf(chances).tolist() == least
    assert law.ppf(Fraction(chances[100]), 10) == least[100]
    atoms = sorted(set(least))
    assert law.ppf(law.cdf(atoms)).tolist() == atoms


@pytest.mark.parametrize(
    "law", ["gamma(0.1, 1)", "student_t(3, 1, 2)", "beta(0.5, 40)", "0.3*normal(0, 1) + 0.7*normal(9, 0.1)"]
)
def test_large_arrays_agree_with_balls(law):
    law, rng = ig.distribution(law), np.random.default_rng(0)
    chances = np.concatenate([rng.random(9_000), 10 ** rng.uniform(-25, 0, 1_000), [1e-300, 1 - 2**-53]])
    for inverse in (law.ppf, law.isf):
        found = inverse(chances)
        for index in [*rng.integers(0, len(chances), 8), -2, -1]:
            assert found[index] == pytest.approx(
                float(inverse(Fraction(chances[index]), 17)), rel=2e-11, abs=0
            )


def test_shapes_gaps_and_refusals():
    law = ig.distribution("normal(0, 1)")
    assert law.ppf([[0.5], [0.5]]).tolist() == [[0], [0]] and law.ppf([]).size == 0
    assert math.isnan(law.ppf(math.nan))
    assert law.isf("1e-5000") == pytest.approx(151.70355667985052)
    for p, digits in ((1.5, None), ([-0.1], None), ("1.5", 10)):
        with pytest.raises(ig.InputError, match="from 0 to 1"):
            law.ppf(p, digits)


@pytest.mark.parametrize(
    ("law", "at", "logpdf", "hazard"),
    [
        ("normal(0, 1)", 1000, -500_000 - mp.log(2 * mp.pi) / 2, mp.npdf(1000) / mp.ncdf(-1000)),
        ("gompertz(1, 1)", 100, 101 - mp.exp(100), mp.exp(100)),
        ("beta(2, 1)", 0.5, 0, mp.mpf(4) / 3),
        ("f_distribution(2, 1)", 0, 0, 1),
        ("uniform(0, 2)", 2, -mp.log(2), mp.inf),
        ("uniform(0, 2)", -1, -mp.inf, 0),
        ("uniform(0, 2)", 3, -mp.inf, None),
        ("geometric(0.25)", 3, mp.log(mp.mpf(9) / 64), 0.25),
        ("bernoulli(0.25)", 1, -mp.log(4), 1),
        ("bernoulli(0.25)", 2, -mp.inf, None),
    ],
)
def test_logpdf_and_hazard(law, at, logpdf, hazard):
    law = ig.distribution(law)
    for method, truth in ((law.logpdf, logpdf), (law.hazard, hazard)):
        if truth is None:
            assert method(at, 30) is None and math.isnan(method(at))
        else:
            assert (found := mp.mpf(str(method(at, 30)))) == truth or abs(found / truth - 1) < 1e-29
            assert method(at) == pytest.approx(float(truth), rel=1e-13, abs=1e-15)
