"""Bessel enclosures and the tails of sharp peaks, against mpmath."""

import mpmath
import pytest
import sympy as sp
from flint import acb, arb, arb_series

import infogap as ig
from infogap.core.balls import bessel
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.envelopes import Envelope
from infogap.core.calculus.expansions import approach, exactly
from infogap.core.calculus.sampling import value_of
from infogap.core.language.logic import x

mp = mpmath.MPContext()
mp.dps = 60
R = sp.Rational


def truth(side, order, z):
    """K by its integral where mpmath's sums are slow."""
    if side > 0:
        return mp.besseli(order, z, maxterms=10**6)
    if order < 100:
        return mp.besselk(order, z)
    peak, width = mp.asinh(order / mp.mpf(z)), mp.hypot(order, z) ** -0.5
    top = order * peak - z * mp.cosh(peak)
    cuts = [peak + step * width for step in (-60, -16, -6, 0, 6, 16, 40)]
    return mp.exp(top) / 2 * mp.quad(lambda t: mp.exp(order * t - z * mp.cosh(t) - top), cuts)


def holds(ball, value):
    with working(300):
        return ball.is_finite() and acb(ball).overlaps(acb(mp.mpc(value)) * acb(arb(1, 1e-55), arb(0, 1e-55)))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("order", [0, 1, 0.25, 7.5, 101, 130.5, 3349])
def test_values_are_right_and_tight(side, order):
    function = BALLS["besseli" if side > 0 else "besselk"]
    for z in (2.0**-40, 0.75, 45, 70, 8000):
        with working(144):
            value = function(arb(order), arb(z))
        assert holds(value, truth(side, order, z)) and value.rel_accuracy_bits() > 125


@pytest.mark.parametrize("order", [-0.75, -2.5, -3, 2, 3])
@pytest.mark.parametrize("centre", [-9, 0.25, 0.625, 9])
def test_wide_balls_of_any_sign_hold_their_values(order, centre):
    with working(64):
        value = bessel.bessel_i(arb(order), arb(centre, 0.5))
    if centre > 0.5 or order == int(order):
        assert all(holds(value, mp.besseli(order, centre + step)) for step in (-0.49, -0.25, 0, 0.49))


@pytest.mark.parametrize(("side", "order"), [(1, -0.75), (1, 0), (1, 30), (-1, 0.25), (-1, 2.5), (-1, 30.5)])
@pytest.mark.parametrize("centre", [0.125, 4, 200])
def test_slopes_and_series_hold_all_over_a_wide_ball(side, order, centre):
    function = mp.besseli if side > 0 else mp.besselk
    with working(128):
        wide = arb(centre, centre / 4)
        box = acb(wide, arb(0, centre / 4))
        slope, most = bessel.log_slope(side, arb(order), box), bessel.scaled_modulus(side, arb(order), box)
        series = bessel.log_series(side, arb(order), arb_series([wide, 1], prec=4))
    for share in (0.76, 1.24):
        z = mp.mpc(share, 0.24) * centre
        assert holds(slope, order / z + side * function(order + 1, z) / function(order, z))
        assert most > arb(abs(mp.exp(-side * z) * function(order, z)))
        terms = mp.taylor(lambda t: mp.log(function(order, t)), share * centre, 3)
        assert all(holds(series[k], term) for k, term in enumerate(terms))


@pytest.mark.parametrize("function", [sp.besseli, sp.besselk])
@pytest.mark.parametrize("order", [R(-5, 2), R(-1, 3), 0, R(1, 5), 1, 2, R(7, 2), 20])
def test_expansions_hold_at_both_ends(function, order):
    for edge, side, distance in ((sp.S.Zero, 1, 1 / 16), (sp.oo, -1, 16), (sp.oo, -1, 4096)):
        with working(128):
            expansion = expand(function(order, x), approach(edge, side, arb(distance)), exactly)
            t = arb(max(distance, 1 / distance))
            value = sum(coefficient.ball * _at(monomial, t) for monomial, coefficient in expansion.terms)
        assert holds(value, getattr(mp, function.__name__)(mp.mpf(sp.S(order)), distance))


def _at(monomial, t):
    if monomial is None:
        return t.log().log().log()
    return sum((exactly(power).ball * _at(term, t) for term, power in monomial), arb(0)).exp()


@pytest.mark.parametrize(
    ("formula", "centre", "radius"),
    [
        (sp.exp(-x / 2) * x**50 * sp.besseli(100, sp.sqrt(5300 * x)), 5500, 200),
        (sp.exp(99 * x) * sp.besselk(1, 100 * sp.sqrt(1 + x**2)), 8, 1),
        (sp.exp(-x) * sp.besseli(2, x) / x, 10**6, 4 * 10**5),
        (x**10000 * (sp.exp(-x) + sp.exp(-x - 1) / x), 10000, 150),
        (sp.exp(x) / sp.besseli(0, x), 50, 6),
    ],
)
def test_an_envelope_is_a_bound_and_a_close_one(formula, centre, radius):
    with working(128):
        bound = Envelope(formula, {}).bound(acb(arb(centre, radius), arb(0, radius)), arb(0))
    function = sp.lambdify(
        x, formula, [{"besseli": mp.besseli, "besselk": mp.besselk, "exp": mp.exp, "sqrt": mp.sqrt}]
    )
    heights = [abs(function(centre + radius * mp.mpc(u, v))) for u in (-1, 0, 1) for v in (0, 1)]
    assert arb(max(heights)) < bound < 1e12 * arb(value_of(formula, {x: centre}))


@pytest.mark.parametrize("deviations", [-300, -2.5, 0, 0.25, 40])
@pytest.mark.parametrize("law", ["beta(1e11, 1e13)", "beta(1e9 + 1/3, 1e20)", "gamma(1e15 + 1/3, 1)"])
def test_tails_of_huge_shapes(law, deviations):
    with mp.workdps(90):
        p, q = (mp.mpf(sp.Rational(part)) for part in sp.sympify(law[law.index("(") :], rational=True))
        if law.startswith("beta"):
            mean, scale = p / (p + q), mp.loggamma(p + q) - mp.loggamma(p) - mp.loggamma(q)
            spread, log_rest = mean * mp.sqrt((1 - mean) / p), lambda t: (q - 1) * mp.log1p(-t)
        else:
            mean, scale, spread, log_rest = p, -mp.loggamma(p), mp.sqrt(p), lambda t: -t
        text = mp.nstr(mean + deviations * spread, 30)
        point, step = mp.mpf(text), spread / (1 + abs(deviations)) * (1 if deviations > 0 else -1)

        def density(s):
            return mp.exp((p - 1) * mp.log(point + s * step) + log_rest(point + s * step) + scale)

        top, cuts = density(0), [0, 4, 12, 24, 60, 140]
        tail = (
            abs(step) * top * mp.quad(lambda s: density(s) / top, cuts, method="gauss-legendre", maxdegree=5)
        )
        value = getattr(ig.distribution(law), "sf" if deviations > 0 else "cdf")(text, 50)
        assert value.certified and abs(mp.mpf(str(value)) / tail - 1) < 1e-49


@pytest.mark.parametrize("deviations", [0, 1])
def test_a_gamma_whose_peak_is_narrower_than_a_float_is_normal(deviations):
    found = ig.distribution("gamma(1e100, 1)").cdf(f"1e100 + {deviations}*1e50", 20)
    with mp.workdps(30):
        assert abs(found / mp.ncdf(deviations) - 1) < 1e-19
