"""Tails that are integrals, far out and at large parameters, against the cases that have closed forms."""

import mpmath
import pytest
from flint import arb

import infogap as ig
from infogap.core.balls.normal_mixtures import hyperbolic_cdf
from infogap.core.balls.precision import working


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


@pytest.mark.parametrize(("p", "a", "b"), [(-0.5, 1.25, 0.5), (3, 0.5, -0.375), (-2.5, 2, -2)])
@pytest.mark.parametrize("point", [-2, -40, -(10**9), -(10**100)])
def test_a_hyperbolic_tail_is_the_integral_of_its_density(p, a, b, point):
    with working(480):
        found = hyperbolic_cdf(arb(p), arb(a * a - b * b), arb(b), arb(point))
    with mpmath.workdps(25 + len(str(point))):
        p, a, b = map(mpmath.mpf, (p, a, b))

        def density(x):
            r = mpmath.hypot(1, x)
            return mpmath.exp(b * x) * (r / a) ** (p - 0.5) * mpmath.besselk(p - 0.5, a * r)

        root, unit = mpmath.sqrt(a * a - b * b), 1 / (a + b) if a + b else -point
        mass = 2 * mpmath.besselk(p, root) / root**p if root else mpmath.gamma(-p) / 2**p
        bits, top = mpmath.mp.prec, density(point)

        def share(t):
            with mpmath.workprec(bits + max(0, mpmath.mag(t))):
                return density(point - unit * t) / top

        with mpmath.workdps(17):
            area = mpmath.quad(share, [0, 1, 8, mpmath.inf])
        expected = area * unit * top * mpmath.sqrt(2 / mpmath.pi) / mass
        assert found.rel_accuracy_bits() > 100
        assert abs(mpmath.mpf(found.mid()) / expected - 1) < 1e-14
