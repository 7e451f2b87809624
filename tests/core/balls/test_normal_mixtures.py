"""Tails that are integrals, far out and at large parameters, against the cases that have closed forms."""

import mpmath
import pytest
from flint import arb

import infogap as ig
from infogap.core.balls.humps import outwards
from infogap.core.balls.precision import working
from infogap.errors import OutOfTime


def assert_digits(value, expected):
    assert value.certified
    assert abs(value / expected - 1) < mpmath.mpf(10) ** -28


@pytest.mark.parametrize(("nc", "t"), [(3, -2), (1000, -1), (1000, 5), (-(10**5), -(10**5)), (40, 10**30)])
def test_noncentral_t_with_two_degrees_of_freedom(nc, t):
    law = ig.distribution(f"noncentral_t(2, {nc})")
    with mpmath.workdps(150):
        root = mpmath.sqrt(2 + t * t)
        part = t / root * mpmath.exp(-((nc / root) ** 2)) * mpmath.ncdf(nc * t / root)
        assert_digits(law.cdf(t, digits=30), mpmath.ncdf(-nc) + part)
        if nc < 100:
            assert_digits(law.sf(t, digits=30), mpmath.ncdf(nc) - part)


@pytest.mark.parametrize(("df", "t"), [("0.01", "-1e100"), ("1e6", "-1e4"), ("1e8", "-3")])
def test_noncentral_t_with_no_noncentrality(df, t):
    ours, central = ig.distribution(f"noncentral_t({df}, 0)"), ig.distribution(f"student_t({df}, 0, 1)")
    with mpmath.workdps(40):
        assert_digits(ours.cdf(t, digits=30), central.cdf(t, digits=32))
        assert_digits(ours.pdf(t, digits=30), central.pdf(t, digits=32))


def test_a_noncentral_t_density_past_the_reach_of_its_series_is_the_slope_of_its_tail():
    law = ig.distribution("noncentral_t(5000, 300)")
    with mpmath.workdps(70):
        rise = law.cdf("-50 + 1e-20", digits=60) - law.cdf("-50 - 1e-20", digits=60)
        assert_digits(law.pdf(-50, digits=30), rise / mpmath.mpf("2e-20"))


def test_the_hyperbolic_law_whose_skew_is_at_its_limit_has_a_power_tail():
    law = ig.distribution("normal_inverse_gaussian(0.1, 0.1)")
    with mpmath.workdps(40):
        assert_digits(law.sf("1e40", digits=30), mpmath.sqrt(mpmath.mpf("2e-41") / mpmath.pi))


def test_a_deadline_passes_through_arb():
    def most(box):
        raise OutOfTime("late")

    with working(64), pytest.raises(OutOfTime):
        outwards(lambda d: (-d * d).exp(), most, lambda d: arb(0), arb(1))
