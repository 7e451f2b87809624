"""Gaussian discriminants against scipy's densities, and errors against integrals done another way."""

import finite_decisions as brute
import mpmath
import numpy as np
import pytest
import sympy as sp
from scipy import stats

from infogap import Problem
from infogap.api.decisions import DecisionProblem
from infogap.core.worker import deadline
from infogap.errors import OutOfTime

mp = mpmath.mp.clone()
mp.dps = 35


def diagonal(mean, variances):
    rows = [[v * (i == j) for j in range(len(mean))] for i, v in enumerate(variances)]
    return f"mvnormal({list(mean)}, {rows})"


def transformed(mean, variances, matrix):
    """The law of matrix·x, which changes no error but hides the structure."""
    matrix = sp.Matrix(matrix)
    covariance = matrix * sp.diag(*(sp.S(str(v), rational=True) for v in variances)) * matrix.T
    return f"mvnormal({list(matrix * sp.Matrix(mean))}, {covariance.tolist()})"


def agree(value, truth, digits):
    return abs(mp.mpf(str(value)) / truth - 1) < mp.mpf(10) ** -digits


def test_fukunagas_eight_dimensions():
    mean = [3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01]
    variances = [8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73]
    found = DecisionProblem([diagonal([0] * 8, [1] * 8), diagonal(mean, variances)]).bayes(digits=18)
    assert str(found.risk) == "0.0180063006570386845" and found.certified


@pytest.mark.parametrize(("size", "variance"), [(2, 4), (3, "1/3"), (7, "101/100"), (12, 10**30)])
def test_concentric_classes_are_a_chi_square(size, variance):
    matrix = np.tril(np.arange(1, size * size + 1).reshape(size, size) % 5 + 1).tolist()
    classes = [transformed([0] * size, [each] * size, matrix) for each in (1, variance)]
    v = mp.mpf(sp.S(variance).p) / sp.S(variance).q
    radius = size * mp.log(v) / (1 - 1 / v)
    narrow, wide = sorted([1, v])
    outside = mp.gammainc(size / 2, radius / narrow / 2, regularized=True)
    inside = mp.gammainc(size / 2, 0, radius / wide / 2, regularized=True)
    assert agree(DecisionProblem(classes).bayes(digits=26).risk, (outside + inside) / 2, 25)


@pytest.mark.parametrize(("mean", "deviation"), [(1, "2"), (60, "3/2"), (0, "1/1000"), (1, "1 + 10^-20")])
def test_a_difference_of_rank_one_is_the_problem_on_a_line(mean, deviation):
    matrix, variance = [[2, 1, 0], [1, 3, 1], [0, -1, 1]], sp.S(deviation) ** 2
    classes = [transformed([0] * 3, [1] * 3, matrix), transformed([mean, 0, 0], [variance, 1, 1], matrix)]
    line = DecisionProblem(["normal(0, 1)", f"normal({mean}, {deviation})"], [0.6, 0.4], reject=0.3)
    solid = DecisionProblem(classes, [0.6, 0.4], reject=0.3)
    assert str(solid.bayes(digits=22).confusion) == str(line.bayes(digits=22).confusion)


@pytest.mark.parametrize(("shift", "variance"), [((1, 1), 3), ((2, 0), "1/2"), (("sqrt(2)", 1), "pi")])
def test_a_parabola_against_one_integral(shift, variance):
    """Class 2 is wider along y alone, so for each y the boundary is one x."""
    a, b, v = (mp.mpf(str(sp.N(each, 40))) for each in (*shift, variance))

    def cut(y):
        return (a * a - y * y + (y - b) ** 2 / v + mp.log(v)) / (2 * a)

    def wrong(y):
        return mp.npdf(y) * mp.ncdf(-cut(y)) + mp.npdf(y, b, mp.sqrt(v)) * mp.ncdf(cut(y) - a)

    truth = mp.quad(wrong, mp.linspace(-21, 21, 22), method="gauss-legendre") / 2
    matrix = [[1, 2], [-1, 1]]
    classes = [transformed([0, 0], [1, 1], matrix), transformed(shift, [1, variance], matrix)]
    assert agree(DecisionProblem(classes).bayes(digits=22).risk, truth, 21)


def random_pair(size, seed):
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(2, size, 3 * size))
    return [stats.multivariate_normal(rng.normal(size=size) / 3, a @ a.T / size) for a in roots]


def test_twenty_dimensions_against_simulation():
    laws = random_pair(20, 0)
    found = DecisionProblem(laws, [0.7, 0.3]).bayes()
    for j, law in enumerate(laws):
        points = law.rvs(40_000, random_state=j)
        share = np.mean(laws[1].logpdf(points) - laws[0].logpdf(points) > np.log(0.7 / 0.3))
        assert found.confusion[j][1] == pytest.approx(share, abs=0.005)


def test_discriminants_and_posteriors():
    laws, priors = [*random_pair(3, 1), random_pair(3, 2)[0]], [0.5, 0.3, 0.2]
    problem, points = DecisionProblem(laws, priors), np.random.default_rng(0).normal(size=(4, 5, 3))
    logs = np.stack([law.logpdf(points) for law in laws], axis=-1) + np.log(priors)
    discriminant = problem.discriminant(2, 1)
    assert discriminant(points) == pytest.approx(logs[..., 2] - logs[..., 1])
    exactly = discriminant.expression.subs(dict(zip(discriminant.variables, points[0, 0], strict=True)))
    assert float(exactly) == pytest.approx(discriminant(points[0, 0]))
    assert (problem.decide(points) == logs.argmax(axis=-1)).all()
    assert list(map(float, problem.posteriors(points[0, 0], 20))) == pytest.approx(
        problem.posteriors(points[0, 0])
    )


def test_a_discriminant_far_from_the_origin_does_not_cancel():
    far = DecisionProblem([diagonal([10**9, 0], [1, 1]), diagonal([10**9 + 1, 0], [4, 1])])
    assert far.discriminant()([10**9, 0]) == pytest.approx(1 / 8 + np.log(2), rel=1e-14)


@pytest.mark.parametrize(
    ("mean", "variances", "priors", "kind"),
    [
        ([1, 1], [1, 1], None, "line"),
        ([1, 0, 0, 0], [1, 1, 1, 1], None, "hyperplane"),
        ([1, 0], [2, 3], None, "ellipse"),
        ([1, 0], [2, 0.25], None, "hyperbola"),
        ([0, 0], [2, 0.5], None, "pair of crossing lines"),
        ([1, 0], [1, 2], None, "parabola"),
        ([0, 1], [1, 2], None, "pair of parallel lines"),
        ([0, 0, 0], [2, 3, 1], None, "cylinder over an ellipse"),
        ([1, 0, 0], [1, 3, 2], None, "paraboloid"),
        ([0, 0], [4, 4], [0.2, 0.8], "none"),
        ([0, 0], [1, 1], [0.2, 0.8], "none"),
    ],
)
def test_kinds_of_boundary(mean, variances, priors, kind):
    size = len(mean)
    for matrix in (np.eye(size, dtype=int).tolist(), np.triu(np.full((size, size), 2)).tolist()):
        classes = [transformed([0] * size, [1] * size, matrix), transformed(mean, variances, matrix)]
        problem = DecisionProblem(classes, priors)
        assert problem.discriminant().kind == problem.bayes(digits=3).boundary == kind


def test_the_most_robust_regions_against_eq_3():
    classes = [diagonal([0, 0], [1, 1]), diagonal([0, 0], [4, 4])]
    best = Problem(*classes, 0.7, rule="regions").robust(0.11)
    radii = np.linspace(0.01, 15, 30_000)  # squared; the rules that can be best are discs
    first, second = stats.chi2.sf(radii, 2) / 2, stats.chi2.cdf(radii / 4, 2) / 2
    horizons = (0.11 - 0.7 * first - 0.3 * second) / (0.7 * abs(first - second))
    k = horizons.argmax()
    wanted = brute.robustness([first[k], second[k]], [0.7, 0.3], [0.7, 0.7], 0.11)
    assert best.robustness == pytest.approx(wanted, rel=1e-6) and best.boundary == "ellipse"


@pytest.mark.parametrize("matrix", [[[1, 0], [0, 1]], [[1, 2], [0, 1]]])
def test_symmetric_classes_tie_exactly(matrix):
    classes = [transformed([0, 0], variances, matrix) for variances in ([1, 2], [2, 1])]
    problem = DecisionProblem(classes)
    found = problem.minimax(digits=10)
    assert found.certified and str(found.regions[0].high) == "0"
    assert agree(found.risk, 2 * mp.atan(1 / mp.sqrt(2)) / mp.pi, 9)


def test_a_distant_class_does_not_blur_the_choice_between_near_ones():
    problem = DecisionProblem([f"mvnormal([{mean}, 0], [[1, 0], [0, 1]])" for mean in (1e9, 0, 1)])
    assert problem.posteriors([[2, 0]])[0, 2] == pytest.approx(1 / (1 + np.exp(-1.5)), rel=1e-14)
    assert problem.decide([2, 0]) == 2


def test_covariances_that_are_equal_but_written_differently_give_a_linear_discriminant():
    found = DecisionProblem(["mvnormal([0], [[sin(1)^2 + cos(1)^2]])", "mvnormal([1], [[1]])"]).discriminant()
    assert found.is_linear and found.kind == "point"


def test_the_algebra_of_many_square_roots_can_be_stopped():
    def correlated(*radicands):
        p, q, r = (f"sqrt({radicand})/9" for radicand in radicands)
        return f"mvnormal([0, 0, {p}], [[2, {p}, {q}], [{p}, 2, {r}], [{q}, {r}, 2]])"

    with pytest.raises(OutOfTime), deadline(1):
        DecisionProblem([correlated(2, 3, 5), correlated(7, 11, 13)]).bayes(digits=5)
