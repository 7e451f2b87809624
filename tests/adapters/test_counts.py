"""Discrete objects of scipy.stats and sympy.stats, against their own masses."""

import numpy as np
import pytest
import sympy as sp
from scipy import stats
from scipy.stats._distr_params import distdiscrete
from sympy import stats as ss

import infogap as ig
from infogap.adapters.counts import SCIPY_COUNTS

THIRD = sp.Rational(1, 3)


@pytest.mark.parametrize(("name", "shapes"), distdiscrete)
def test_every_discrete_distribution_of_scipy(name, shapes):
    frozen = getattr(stats, name)(*shapes, loc=-2)
    ours, points = ig.distribution(frozen), np.arange(-8.0, 40)
    for own, theirs in (("pdf", "pmf"), ("cdf", "cdf"), ("sf", "sf")):
        assert getattr(ours, own)(points) == pytest.approx(
            getattr(frozen, theirs)(points), rel=1e-9, abs=1e-10
        )
    assert ours.sf(frozen.median(), digits=40).certified


def test_the_table_is_scipys_list():
    assert set(SCIPY_COUNTS) == {name for name, _ in distdiscrete}


def test_scipys_own_values():
    table = stats.rv_discrete(values=([0.5, 2, 7], [1 / 3, 1 / 3, 1 / 3]))
    assert str(ig.distribution(table)) == "points([0.5, 2, 7], [1/3, 1/3, 1/3])"
    assert ig.distribution(table(loc=1)).cdf([1, 1.5, 3]) == pytest.approx([0, 1 / 3, 2 / 3])
    assert str(ig.distribution(stats.binom(p=0.5, n=4))) == "binomial(4, 0.5)"


@pytest.mark.parametrize(
    "variable",
    [
        ss.Poisson("X", 2),
        ss.Geometric("X", THIRD),
        ss.NegativeBinomial("X", 3, THIRD),
        ss.Logarithmic("X", THIRD),
        ss.FlorySchulz("X", THIRD),
        ss.Skellam("X", 3, 2),
        ss.YuleSimon("X", 3),
        ss.Zeta("X", 3),
        ss.Die("X", 5),
        ss.Bernoulli("X", THIRD),
        ss.Bernoulli("X", THIRD, -1, 4),
        ss.Binomial("X", 4, THIRD),
        ss.Binomial("X", 3, THIRD, 2, -1),
        ss.BetaBinomial("X", 4, 2, 3),
        ss.Hypergeometric("X", 10, 4, 3),
        ss.Rademacher("X"),
        ss.DiscreteUniform("X", [1, 2, 5]),
        ss.IdealSoliton("X", 5),
        ss.FiniteRV("X", {0: 0.1, 3: 0.7, -2: 0.2}),
    ],
    ids=lambda variable: str(variable.pspace.distribution),
)
def test_sympys_discrete_variables(variable):
    law, points = variable.pspace.distribution, range(-3, 7)
    mass = (
        (lambda k: law.dict.get(k, 0))
        if hasattr(law, "dict")
        else (lambda k: law.pdf(k) if k in law.set else 0)
    )
    expected = [float(mass(sp.S(k))) for k in points]
    assert ig.distribution(variable).pdf(list(points)) == pytest.approx(expected, rel=1e-13)
    assert ig.distribution(2 * variable + 1).pdf([2 * k + 1 for k in points]) == pytest.approx(expected)


class Own(stats.rv_discrete):
    def _pmf(self, k):
        return 0.5**k


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (stats.poisson, "freeze"),
        (stats.poisson(-1), "outside its domain"),
        (stats.poisson([1, 2]), "one number"),
        (Own(a=1, name="poisson")(), "only its own code"),
        (stats.nchypergeom_wallenius(900, 400, 300, 2), "limited to 150 draws"),
        (ss.Coin("X"), "must be numbers"),
        (ss.Hermite("X", 1, 2), "no count family"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(ig.InputError, match=message):
        ig.distribution(source)
