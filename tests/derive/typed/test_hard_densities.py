"""Typed densities with Bessel functions, against their known masses and against scipy."""

import mpmath
import numpy as np
import pytest
from scipy import stats

import infogap as ig

mp = mpmath.MPContext()
mp.dps = 45

NONCENTRAL = "pdf(exp(-x/2)*x^(3349/2)*besseli(3349, sqrt({}*x)), 0, inf)"
NIG = "pdf(besselk(1, sqrt(1 + (x - {0})^2))/sqrt(1 + (x - {0})^2), -inf, inf)"
K_LAW = "pdf(x^(3/2)*besselk(1, {}*sqrt(x)), 0, inf)"
F = mp.mpf


@pytest.mark.parametrize(
    ("law", "point", "density"),
    [
        (NONCENTRAL.format(5300), 12000, lambda: F("0.0021446742709780699040555218516860529984")),
        (NIG.format(0), 100, lambda: mp.e / mp.pi * mp.besselk(1, mp.sqrt(10001)) / mp.sqrt(10001)),
        (K_LAW.format(2), 4, lambda: 8 * mp.besselk(1, 4)),
        ("pdf(besselk(0, abs(x)), -inf, inf)", -2, lambda: mp.besselk(0, 2) / mp.pi),
        ("pdf(exp(-x)*besseli(2, x)/x, 0, inf)", 1000, lambda: mp.exp(-1000) * mp.besseli(2, 1000) / 500),
        ("cdf(1 - x*besselk(1, x), 0, inf)", 3, lambda: 3 * mp.besselk(0, 3)),
    ],
)
def test_densities_are_certified(law, point, density):
    value = ig.distribution(law).pdf(point, 30)
    assert value.certified and abs(F(str(value)) / density() - 1) < 1e-29


def test_arrays_where_the_factors_overflow():
    points = np.linspace(11000, 13000, 50)
    law = ig.distribution(NONCENTRAL.format(5300))
    np.testing.assert_allclose(law.sf(points), stats.ncx2.sf(points, 6700, 5300), 1e-10)


def test_arrays_where_a_factor_underflows_unseen():
    law, points = ig.distribution("pdf(exp(-x)*besseli(0, sqrt(400*x)), 0, inf)"), [700, 735, 740, 744]
    np.testing.assert_allclose(law.sf(points), [float(law.sf(point, 17)) for point in points], 1e-12)


def test_solve_on_two_of_them():
    bayes = ig.Problem(NIG.format(0), NIG.format(2), prior=0.5).bayes(digits=15)
    assert bayes.certified and float(bayes.threshold) == 1
    assert float(bayes.error) == pytest.approx(stats.norminvgauss.sf(1, 1, 0) / 2, rel=1e-7)
    bayes = ig.Problem(K_LAW.format(2), K_LAW.format(1), prior=0.5).bayes(digits=15)
    root = mp.findroot(lambda t: 32 * mp.besselk(1, 2 * mp.sqrt(t)) - mp.besselk(1, mp.sqrt(t)), 10)
    assert bayes.certified and abs(bayes.threshold / root - 1) < 1e-14


def test_an_infinite_mass_is_still_refused():
    for law in ("pdf(exp(-x)*besseli(40, x), 0, inf)", "pdf(besselk(1, x), 0, inf)"):
        with pytest.raises(ig.InputError, match="no finite mass"):
            ig.distribution(law)
