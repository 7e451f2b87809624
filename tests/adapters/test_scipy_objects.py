"""Every continuous distribution of scipy.stats keeps its meaning, or is refused with a reason."""

import numpy as np
import pytest
from scipy import stats
from scipy.stats._distr_params import distcont

import infogap as ig

REFUSED = {
    "ksone": "formula changes",
    "kstwo": "formula changes",
    "levy_stable": "oscillating integral",
    "studentized_range": "double integral",
}
# Each sign and limit of a shape that scipy's own list leaves out.
OTHER_CASES = [
    ("foldnorm", (0,)),
    ("genextreme", (0,)),
    ("genextreme", (0.4,)),
    ("genhyperbolic", (-2.5, 1.5, -1.25)),
    ("geninvgauss", (-2.3, 0.5)),
    ("genpareto", (0,)),
    ("genpareto", (-1.5,)),
    *(("kappa4", (h, k)) for h, k in ((2, 0.5), (0.5, -1), (-0.5, 2), (0, -0.2))),
    ("ksone", (1,)),
    ("kstwo", (1,)),
    ("levy_stable", (1, -1)),
    ("levy_stable", (2, 0.5)),
    ("levy_stable", (1, 0)),
    ("levy_stable", (0.5, 1)),
    ("levy_stable", (0.5, -1)),
    ("ncf", (3, 5, 0)),
    ("nct", (0.5, -4)),
    ("ncx2", (3, 0)),
    ("pearson3", (0,)),
    ("rice", (0,)),
    ("skewcauchy", (-0.7,)),
    ("studentized_range", (2, 7)),
    ("t", (np.inf,)),
    ("truncpareto", (-1.5, 4)),
    *(("tukeylambda", (shape,)) for shape in (-2, 0, 0.14, 1)),
    ("vonmises_line", (0,)),
]
NORMAL, GAMMA = stats.Normal(mu=1, sigma=2), stats.make_distribution(stats.gamma)(a=2.5)


def assert_agree(theirs, points):
    ours = ig.distribution(theirs)
    assert ours.pdf(points) == pytest.approx(theirs.pdf(points), rel=1e-8)
    assert ours.cdf(points) == pytest.approx(theirs.cdf(points), rel=1e-7)
    certified = ours.cdf(float(points[0]), digits=20)
    assert certified.certified
    assert float(certified) == pytest.approx(theirs.cdf(points[0]), rel=1e-7)


@pytest.mark.parametrize(("name", "shapes"), [*(c for c in distcont if c[0] not in REFUSED), *OTHER_CASES])
def test_frozen_distributions(name, shapes):
    frozen = getattr(stats, name)(*shapes, loc=-0.75, scale=1 if name == "vonmises" else 2.5)
    assert_agree(frozen, getattr(stats, name).ppf([0.2, 0.7], *shapes) * frozen.kwds["scale"] - 0.75)


def test_a_case_whose_quantiles_scipy_lacks():
    assert_agree(stats.kappa4(-2, 0), np.array([-3.0, 1.0]))


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_reason(name):
    with pytest.raises(ig.InputError, match=REFUSED[name]):
        ig.distribution(getattr(stats, name)(*dict(distcont)[name]))


@pytest.mark.parametrize(
    "variable",
    [
        *(stats.Normal(), NORMAL, stats.Uniform(a=-1, b=2), stats.Logistic(), GAMMA),
        stats.make_distribution(stats.nct)(df=3, nc=-2),
        *(
            3 * GAMMA + 1,
            (1 - GAMMA) / 4,
            GAMMA + 2,
            stats.truncate(2 * NORMAL, lb=1),
            stats.truncate(GAMMA, 1, 2),
        ),
        *(stats.exp(NORMAL), 2 * stats.log(GAMMA), 3 / GAMMA, 0.5**NORMAL, GAMMA**2, NORMAL**2, NORMAL**3),
        *(abs(NORMAL), abs(2 * stats.Normal() - 1), abs(-GAMMA)),
        stats.Mixture([NORMAL, GAMMA, stats.Logistic()]),
        stats.Mixture([NORMAL, -GAMMA], weights=[0.3, 0.7]),
    ],
    ids=str,
)
def test_random_variables(variable):
    assert_agree(variable, variable.icdf(np.array([0.2, 0.7])))


@pytest.mark.parametrize("density", [False, True])
def test_histograms(density):
    steps = stats.rv_histogram((np.array([3, 0, 1, 2]), np.array([0, 1, 1.5, 4, 5])), density=density)
    assert_agree(steps, np.array([0.5, 1.25, 2, 4.5]))
    assert_agree(steps(loc=1, scale=2), np.array([2, 5, 10]))


class Doubled(stats.Uniform):
    def _pdf_formula(self, x, **_):
        return 2 * x


class Ramp:
    __make_distribution_version__ = "1.16.0"
    parameters = {"a": (0, 1)}  # noqa: RUF012
    support = (0, 1)

    def pdf(self, x, a):
        return 2 * x


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: stats.Normal, "give the scipy.stats class its parameters"),
        (lambda: stats.Normal(mu=[0, 1]), "not an array"),
        (lambda: stats.Normal(sigma=-1), "outside its domain"),
        (lambda: stats.norm(np.inf), "finite"),
        (lambda: stats.gamma(2, scale=-1), "outside its domain"),
        (lambda: abs(stats.Logistic()), "both signs"),
        (lambda: stats.order_statistic(NORMAL, r=1, n=3), "no family"),
        (lambda: Doubled(a=0, b=1), "not one of scipy's own"),
        (lambda: stats.make_distribution(Ramp())(a=0.5), "Python code"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(ig.InputError, match=cause):
        ig.distribution(make())
