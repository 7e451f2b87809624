"""Integrals of humps: their errors are bounded, and an exception inside one comes out as itself."""

import signal
import sys

import mpmath
import pytest
from flint import acb, arb

from infogap.core.balls.enclosing import remembered
from infogap.core.balls.humps import ceiling, folded, integral, outwards
from infogap.core.balls.landau import landau_p, landau_q, log_density
from infogap.core.balls.precision import working
from infogap.core.balls.trapezoid import Shape, rule_for
from infogap.errors import OutOfTime


def gamma_shape(power):
    """Of exp(power·(d − exp(d))), whose integral is Γ(power)/power^power."""
    return Shape(
        lambda d: ceiling((power * (d - d.exp())).real),
        lambda d: ceiling(power * (d - d.exp())) / abs(power * d.expm1()),
        arb(0.25),
        1.25,
    )


@pytest.mark.parametrize("bits", [4, 12, 30, 100])
@pytest.mark.parametrize("power", [2, 9])
def test_the_error_of_a_coarse_rule_is_within_its_bound(power, bits):
    with working(256):
        exact = arb(power).gamma() / power**power
        rule = rule_for(gamma_shape(power), (exact / 2**bits).mid(), bits + 40)
        found = rule(lambda d: (power * (d - d.exp())).exp())
        assert found.contains(exact) and found.rel_accuracy_bits() > bits - 12


@pytest.mark.parametrize("is_folded", [False, True])
def test_a_hump_that_falls_slowly_on_one_side(is_folded):
    with working(128):
        power = arb(1) / 64
        place, shape = folded(gamma_shape(power), -2) if is_folded else (lambda u: (u, 1), gamma_shape(power))

        def height(u):
            d, slope = place(u)
            return (power * (d - d.exp())).exp() * slope

        found = outwards(height, shape)
        assert found.overlaps(power.gamma() / power**power) and found.rel_accuracy_bits() > 100


@pytest.mark.parametrize("error", [OutOfTime("late"), KeyboardInterrupt(), SystemError("its own")])
def test_an_exception_passes_through_arb(error):
    def integrand(z, _):
        raise error

    with working(64), pytest.raises(type(error)) as caught:
        integral(integrand, arb(0), arb(1))
    assert caught.value is error


def test_a_signal_handler_may_raise_as_a_callback_starts():
    class Stop(BaseException):
        pass

    def stop(*_):
        raise Stop

    def on_call(frame, event, _):
        if event == "call" and frame.f_code.co_name == "guarded":
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, stop)
    try:
        with working(64), pytest.raises(Stop):
            sys.setprofile(on_call)
            integral(lambda z, _: acb.exp(z), arb(0), arb(1))
        assert signal.getsignal(signal.SIGINT) is stop
    finally:
        sys.setprofile(None)
        signal.signal(signal.SIGINT, before)


def landau(order, x):
    """Along the cut, in mpmath. Order 0 gives cdf − 1."""
    unit = 1 / mpmath.mpf(max(x, 1))

    def height(s):
        t = s * unit
        return (-s) ** (order - 1) * mpmath.exp(-t * (mpmath.log(t) + x)) * mpmath.sinpi(t) / unit

    return mpmath.quad(height, [0, 1, *range(4, 100, 4), 200]) * unit ** (order + 1) / mpmath.pi


@pytest.mark.parametrize("x", [-3.5, -3, -2.51, 0, 2.999, 11, 1e4, 1e60])
@pytest.mark.parametrize("order", [0, 1, 6, 13])
def test_landau_on_each_path(order, x):
    with working(100):
        found = landau_p(arb(order), arb(x)) if order else -landau_q(arb(x))
        assert found.rel_accuracy_bits() > 80
    with mpmath.workdps(50), working(200):
        assert found.contains(arb(landau(order, x)))


@pytest.mark.parametrize(("x", "radius"), [(-4, 0.01), (-2.9, 0.2), (0, 0.05), (0, 1), (2, 0.5), (50, 20)])
@pytest.mark.parametrize("order", [1, 2, 6])
def test_landau_on_a_wide_ball_holds_its_values(order, x, radius):
    with working(100):
        whole = landau_p(arb(order), arb(x, radius))
        assert all(whole.contains(landau_p(arb(order), arb(x + radius * k / 5.001))) for k in range(-5, 6))


@pytest.mark.parametrize(("x", "radius"), [(-2.5, 0.1), (-3, 2), (-12, 0.5), (-30, 3)])
def test_the_logarithm_of_landaus_density_and_its_slope_on_a_wide_ball(x, radius):
    with working(128):
        value, slope = log_density(arb(x, radius))
        assert slope > 0
        for point in (arb(x + radius * k / 5.001) for k in range(-5, 6)):
            density = landau_p(arb(1), point)
            assert value.contains(density.log()) and slope.contains(landau_p(arb(2), point) / density)


def test_a_remembered_function_tells_the_infinities_apart():
    negated = remembered(lambda ball: -ball)
    assert negated(arb.pos_inf()) < 0 < negated(arb.neg_inf())
