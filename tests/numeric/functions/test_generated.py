"""Every family, formula and backend: the callables against sympy's own value of the printed formulas."""

import inspect
import math
from dataclasses import replace

import mpmath
import numpy as np
import oracle
import pytest
import sympy as sp
from family_samples import draw_member, seeded, spread_points
from flint import arb

from infogap.api.closed_forms import lambdify
from infogap.core.balls.precision import working
from infogap.core.language.rewriting import filled, without_atoms
from infogap.derive.closed.large_shapes import with_symbolic_shapes
from infogap.derive.laws.catalogue import CATALOGUE
from infogap.derive.notation import P, alpha, eps_c, lambda1, lambda2, theta
from infogap.derive.paper.explicit import (
    EXPLICIT,
    QUANTITIES,
    cdf2,
    in_quantities,
    pdf1,
    pdf2,
    quantities,
    sf1,
)
from infogap.derive.paper.setting import Setting
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.laws.ball_law import BallLaw

DIGITS = 22
GIVEN = {
    P: sp.Rational(3, 4),
    lambda1: sp.Rational(3, 8),
    lambda2: sp.Rational(7, 8),
    alpha: sp.Rational(1, 8),
}


def draw_pair(family, rng, decades):
    """A member, and one close enough to it that the two overlap."""
    first = draw_member(family, rng, decades)
    for index in reversed(range(len(first.arguments))):
        arguments = list(first.arguments)
        arguments[index] *= (
            1 if family.parameters[index][1].name in ("COUNT", "WHOLE") else sp.Rational(33, 32)
        )
        second = replace(first, arguments=tuple(arguments))
        if second != first and not second.conditions:
            return Setting(first, second)
    return Setting(first, first)


def quadrature(integral):
    variable, low, high = integral.limits[0]
    with mpmath.workdps(24):
        ends = [mpmath.mpf(sp.N(end, 30)) if end.is_finite else float(end) for end in (low, high)]
        tame = {"exp": lambda z: mpmath.exp(z) if z > -1e6 else mpmath.mpf(0)}  # exp(−exp(1e24)) never ends
        integrand = sp.lambdify(variable, integral.function, [tame, "mpmath"])
        value, error = mpmath.quad(integrand, ends, maxdegree=5, error=True)
        return sp.Float(value.real, 90) if error < 1e-12 * abs(value) else sp.nan


def tukey_lambda_cdf(*arguments):
    with mpmath.workdps(90):
        return sp.Float(oracle.tukey_lambda_cdf(*map(mpmath.mpf, arguments)), 90)


def symbolic_values(setting, point):
    """The tails and densities in stock sympy functions, evaluated by sympy; None if it cannot."""
    symbolic, numbers = with_symbolic_shapes(setting)
    found = {}
    for quantity, formula in quantities(symbolic, set(QUANTITIES)).items():
        formula = filled(
            without_atoms(formula), {symbol: sp.Float(value, 90) for symbol, value in numbers.items()}
        )
        formula = formula.xreplace({theta: sp.Float(point, 90)})
        formula = formula.replace(sp.Function("tukey_lambda_cdf"), tukey_lambda_cdf)
        value = formula.replace(lambda node: isinstance(node, sp.Integral), quadrature).evalf(80)
        if not (value.is_Float or value.is_Rational) or (value.is_Float and value._prec < 3.4 * DIGITS):
            return None
        found[quantity] = sp.Rational(value)
    # A tail of exactly 1 means that an argument was rounded to the end of its range.
    return (
        found if found[sf1] < 1 and found[pdf1] + found[pdf2] > 0 and found[sf1] + found[cdf2] > 0 else None
    )


def call(function, values, convert):
    names = inspect.signature(function).parameters
    return function(
        **{symbol.name: convert(value) for symbol, value in values.items() if symbol.name in names}
    )


@pytest.mark.parametrize("family", CATALOGUE, ids=lambda family: family.name)
def test_numeric_agrees_with_symbolic(family):
    rng = seeded("forms", family.name)
    # Plain quadrature gives fewer digits, and only for tame shapes and near the middle.
    is_integral = without_atoms(draw_member(family, rng).at().sf).has(sp.Integral)
    digits = 10 if is_integral else DIGITS - 4
    for _ in range(5):
        setting = draw_pair(family, rng, 0.4 if is_integral else 1)
        points = spread_points(FloatLaw(BallLaw(setting.class1)), rng, 1, -1.5 if is_integral else -25, -0.5)
        # float64 cannot tell the distance to an edge that it has to round.
        rounded = [
            float(edge)
            for edge in setting.class1.support
            if edge.is_finite and edge != sp.Rational(float(edge))
        ]
        points = points[[not np.isclose(point, rounded, rtol=1e-5, atol=0).any() for point in points]]
        chosen = points.tolist()[: 1 if is_integral else 2]
        if known := [(point, values) for point in chosen if (values := symbolic_values(setting, point))]:
            break
    assert known, "no point was usable"

    for index, (name, formula) in enumerate(EXPLICIT.items()):
        point, values = known[index % len(known)]
        errors = GIVEN[lambda1] * values[sf1], GIVEN[lambda2] * values[cdf2]
        demand = sp.Rational(float(0.875 * max(errors) + 0.125 * min(errors)))
        arguments = {**GIVEN, theta: sp.Rational(point), eps_c: demand}
        truth = in_quantities(formula(), setting).xreplace({**arguments, **values})

        fast = call(lambdify(setting, name, "numpy"), arguments, lambda value: np.full(2, float(value)))
        assert fast.shape == (2,)
        assert math.isclose(fast[0], truth, rel_tol=1e-9), name
        with mpmath.workdps(DIGITS):
            found = call(lambdify(setting, name, "mpmath"), arguments, lambda value: value)
            assert abs(sp.Rational(str(found)) - truth) <= abs(truth) / 10**digits, name
        with working(56):
            ball = call(lambdify(setting, name, "arb"), arguments, lambda value: value)
        with working(200):
            slack = arb(1, 10.0**-digits)
            assert ball.overlaps(arb(truth.p) / arb(truth.q) * slack), name
            assert ball.rel_accuracy_bits() >= 52, name
