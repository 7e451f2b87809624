import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb
from scipy import special

import infogap as ig
from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import recording, working
from infogap.core.calculus.integrand import Integrand
from infogap.core.calculus.quadrature import ball_integral, exact_parameters
from infogap.core.language.atoms import Expm1, Phi
from infogap.errors import InputError, Undecided
from infogap.numeric.arrays.float64 import FLOAT64
from infogap.numeric.functions.multiprecision import mp_integral

t, k = sp.symbols("t k", real=True)
oo, R = sp.oo, sp.Rational
GAUSSIAN = compile_formulas((sp.exp(-(t**2)),), (t,))
PLANCK = "pdf(x^3/(exp(x)-1), 0, inf)"


def integrate(formula, low, high, *parameters):
    doubts = set()
    with recording(doubts):
        program = compile_formulas((formula,), (t,))
        return ball_integral(program, [*map(ball, parameters)], ball(sp.S(low)), ball(sp.S(high))), doubts


@pytest.mark.parametrize(
    ("formula", "low", "high", "truth"),
    [
        (sp.exp(-(10**8) * (t - 10**6) ** 2), -oo, oo, sp.sqrt(sp.pi) / 10**4),
        (sp.exp(-(t**2)), 1000, oo, sp.sqrt(sp.pi) * Phi(-1000 * sp.sqrt(2))),
        (t ** R(-99, 100) * sp.exp(-t), 0, oo, sp.gamma(R(1, 100))),
        (1 / (1 + t ** R(11, 10)), 0, oo, 10 * sp.pi / 11 / sp.sin(sp.pi / 11)),
        (1 / (t * sp.log(t) ** 2), 2, oo, 1 / sp.log(2)),
        (-(t ** R(1, 3)) * sp.log(t), 0, 1, R(9, 16)),
        (t**3 / Expm1(t), 0, oo, sp.pi**4 / 15),
        (sp.exp(-3 * sp.asinh(-t)), -oo, 0, R(3, 8)),
        (sp.sqrt(t), 1, 4, R(14, 3)),  # wrong if the branch cut is overlooked
        (1 / t, 1, 2, sp.log(2)),  # it diverges only outside its limits
        (sp.Abs(t - R(1, 3)), 0, 1, R(5, 18)),
        (sp.Piecewise((1, t < R(1, 3)), (t, True)), 0, 1, R(7, 9)),
        (sp.atan(t), 3, -1, sp.pi / 4 - 3 * sp.atan(3) + sp.log(5) / 2),
        (sp.exp(2 * sp.cos(t)), -sp.pi, sp.pi, 2 * sp.pi * sp.besseli(0, 2)),
    ],
)
def test_enclosures_are_right_and_tight(formula, low, high, truth):
    with working(100):
        value, doubts = integrate(formula, low, high)
    with working(300):
        assert value.contains(ball(truth))
    assert value.rel_accuracy_bits() > 85
    assert not doubts


def test_wide_limits_are_enclosed():
    with working(100):
        value = ball_integral(GAUSSIAN, (), arb(0), arb(1, 0.25))
        assert all(value.contains(arb(end).erf() * arb.pi().sqrt() / 2) for end in (0.75, 1.25))
        assert value.rad() < 0.25


def test_a_tail_is_certain_only_with_exact_exponents():
    with working(100):
        estimate, doubts = integrate(t**k * sp.exp(-t), 0, oo, R(-1, 3))
        assert doubts
        with exact_parameters({k: R(-1, 3)}):
            value, doubts = integrate(t**k * sp.exp(-t), 0, oo, R(-1, 3))
        assert not doubts
        assert value.overlaps(ball(sp.gamma(R(2, 3)))) and value.overlaps(estimate)


def test_divergence_and_too_many_digits_are_refused():
    with working(100), pytest.raises(InputError, match="no finite mass"):
        integrate(1 / (1 + t), 0, oo)
    with pytest.raises(Undecided, match="200 digits"):
        ig.distribution(PLANCK).sf(1, 1000)


def test_float64_and_mpmath():
    points = np.array([[-4.0, 0.0, 1e-9], [0.3, 5.0, 20.0]])
    scale = np.sqrt(np.pi) / 2
    np.testing.assert_allclose(
        FLOAT64["integral"](GAUSSIAN, (), points, np.inf), scale * special.erfc(points), 2e-13
    )
    np.testing.assert_allclose(
        FLOAT64["integral"](GAUSSIAN, (), 0.0, points), scale * special.erf(points), 1e-14
    )
    mp = mpmath.MPContext()
    mp.dps = 50
    assert mp.almosteq(mp_integral(mp, GAUSSIAN, (), 0, mp.inf), mp.sqrt(mp.pi) / 2)


def test_eval_says_that_it_used_quadrature(cli):
    result = cli("eval", PLANCK, "--at", "200", "--digits", "40", "--json").json
    with mpmath.workdps(60):
        truth = mpmath.gammainc(4, 200) * 15 / mpmath.pi**4  # the next term is smaller by exp(−200)
        assert abs(mpmath.mpf(result["values"][0]["sf"]) / truth - 1) < 1e-39
    assert result["certified"]
    assert "quadrature" in cli("eval", PLANCK, "--at", "2").out


def test_singular_ends_away_from_zero_are_certified():
    value = ig.distribution("pdf(exp(x)/sqrt(1-x^2), -1, 1)").sf("1/2", 30)
    with mpmath.workdps(40):
        part = mpmath.quad(lambda angle: mpmath.exp(mpmath.cos(angle)), [0, mpmath.pi / 3])
        assert abs(value * mpmath.pi * mpmath.besseli(0, 1) / part - 1) < 1e-29
    assert value.certified


def test_solve_on_an_integral_inside_other_forms():
    second = f"0.5*shifted({PLANCK}, 3) + 0.5*truncated({PLANCK}, 4, inf)"
    bayes = ig.Problem(PLANCK, second, prior=0.6).bayes(digits=15)

    def tail(start):
        return (
            mpmath.quad(lambda y: y**3 / mpmath.expm1(y), [start, start + 9, mpmath.inf]) * 15 / mpmath.pi**4
        )

    def error(theta):
        missed = (1 - tail(max(theta - 3, 0))) / 2 + (1 - tail(max(theta, 4)) / tail(4)) / 2
        return (0.6 * tail(theta) + 0.4 * missed) / 2

    assert bayes.certified
    assert float(bayes.error) == pytest.approx(error(bayes.threshold), rel=1e-12)
    assert all(error(theta) >= bayes.error - 1e-12 for theta in np.arange(1, 12, 0.5))


def test_a_piece_that_does_not_apply_may_be_undefined():
    program = compile_formulas((sp.exp(-(t**2) - sp.sqrt(t)),), (t,))
    found = FLOAT64["integral"](program, [], np.array([-1.0, 1.0]), np.inf)
    assert np.isnan(found[0])
    assert found[1] == pytest.approx(float(mpmath.quad(lambda u: mpmath.exp(-(u**2) - u**0.5), [1, 3, 9])))


def test_nearby_limits_are_cheap_and_stay_tight(monkeypatch):
    program, calls = compile_formulas((sp.exp(-3 * t**2),), (t,)), []
    evaluate = Integrand.__call__
    monkeypatch.setattr(Integrand, "__call__", lambda *arguments: calls.append(1) or evaluate(*arguments))
    with working(128):
        for step in range(400):
            start = arb(2.5) + arb(step) / 256
            value = ball_integral(program, (), start, arb.pos_inf())
            assert value.overlaps((start * arb(3).sqrt()).erfc() * (arb.pi() / 12).sqrt())
            assert value.rel_accuracy_bits() > 120
        calls.clear()
        assert ball_integral(program, (), start + 2.0**-40, arb.pos_inf()) < value
    assert len(calls) <= 5
