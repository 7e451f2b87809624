"""The bound on the ratio of two far tails, against sums of textbook masses."""

import mpmath
import pytest
import sympy as sp
from flint import arb

import infogap as ig
from infogap.core.balls.precision import working
from infogap.derive.reading import read_laws
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.thresholds.far_tails import log_ratio_beyond


def atomic(text):
    return AtomicLaw(read_laws([text])[0][0])


def skellam(k):
    return mpmath.exp(-7) * mpmath.mpf(2.5) ** (k / 2) * mpmath.besseli(abs(k), 2 * mpmath.sqrt(10))


def beyond(mass):
    return lambda y: mpmath.fsum(mass(k) for k in range(int(mpmath.ceil(y)), int(y) + 200))


POISSON = beyond(lambda k: mpmath.exp(-3) * 3**k / mpmath.factorial(k))
PAIRS = [  # the heavy law and its tail, the light law and its tail, and the side
    ("skellam(5, 2)", beyond(skellam), "shifted(poisson(3), 1/4)", lambda y: POISSON(y - 0.25), 1),
    ("skellam(5, 2)", beyond(lambda k: skellam(-k)), "normal(0, 2)", lambda y: mpmath.ncdf(-y / 2), -1),
    ("laplace(0, 1)", lambda y: mpmath.exp(-y) / 2, "skellam(5, 2)", beyond(lambda k: skellam(-k)), -1),
    ("laplace(0, 1)", lambda y: mpmath.exp(-y) / 2, "transformed(poisson(3), -x)", POISSON, -1),
]


@pytest.mark.parametrize(("heavy", "heavy_tail", "light", "light_tail", "side"), PAIRS)
def test_the_bound_holds_from_its_start_outwards(heavy, heavy_tail, light, light_tail, side):
    with working(128):
        bound = log_ratio_beyond(atomic(heavy), atomic(light), sp.S(60 * side), side)
        ratios = (light_tail(y) / heavy_tail(y) for y in (60, 60.01, 60.25, 61, 75.5, 200))
        assert all(arb(mpmath.log(ratio)) < bound < 0 for ratio in ratios)
        assert log_ratio_beyond(atomic(light), atomic(heavy), sp.S(60 * side), side) is None


@pytest.mark.parametrize("way", [-1, 1])
def test_the_ratio_of_skellams_masses_is_within_its_bounds(way):
    (comb,) = atomic("skellam(5, 2)").combs
    low, high = (sp.lambdify(list(each.free_symbols), each) for each in comb.sequence.outward_ratios(way))
    assert all(low(k) < skellam(way * (k + 1)) / skellam(way * k) < high(k) for k in (0, 1, 7, 100))


@pytest.mark.parametrize(
    "arguments",
    [
        ("shifted(log_series(0.464), 1e9)", "shifted(discrete_exponential(0.89), 1e9 + 3/2)", 0.77, (6, 1)),
        ("skellam(4.92, 2)", "shifted(poisson(3.938), 1/4)", 0.84),
        ("transformed(shifted(poisson(3.64), 3), -x)", "transformed(moyal(1.8, 1.8), -x)", 0.12, (1, 2)),
        ("transformed(shifted(chi_noncentral(0.3, 0.3), 1.5), -x)", "transformed(gamma(0.3, 3.5), -x)", 0.54),
        ("skew_normal(1, 0, 1e-100)", "skew_normal(2, 1e-100, 1e-100)", 0.5),
    ],
)
def test_no_far_threshold_is_left_in_doubt(arguments):
    assert ig.Problem(*arguments).bayes(20).certified
