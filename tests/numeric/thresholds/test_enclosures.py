"""The bounds that the certificate rests on hold at sampled points, and are tight enough to be of use."""

import pytest
import sympy as sp
from flint import arb

from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.core.calculus import search
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.expansions import Coefficient, NoExpansion, approach
from infogap.core.language.atoms import LogAddExp, LogPhi, Phi
from infogap.derive.notation import x
from infogap.derive.reading import read_laws
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.cells import cells_between
from infogap.numeric.thresholds.points import ExactPoint, InnerPoint
from infogap.numeric.thresholds.sign_pattern import likelihood_ratio_rises, sign_pattern

half = sp.S.Half


def laws(*texts):
    return [BallLaw(law) for law in read_laws(texts)[0]]


def expansion(formula, edge, distance=None):
    variable = approach(edge, -1 if edge == sp.oo else 1, distance)
    return expand(formula, variable, lambda constant: Coefficient(ball(constant), constant))


@pytest.mark.parametrize(
    ("formula", "edge", "limit"),
    [
        (x * (sp.log(1 + x**2) - sp.log(1 + (x - 3) ** 2)), sp.oo, 6),
        (sp.log(x) / x, sp.oo, 0),
        (sp.log(sp.log(x)) / sp.log(x), sp.oo, 0),
        (LogAddExp(-x, 2 * x) + x, -sp.oo, 0),
        (LogPhi(x) + x**2 / 2 + sp.log(-x), -sp.oo, -sp.log(2 * sp.pi) / 2),
        (Phi(x) + sp.atan(x), sp.oo, 1 + sp.pi / 2),
        (sp.exp(x - sp.exp(x)) + sp.sin(x) / x, sp.oo, 0),
        (sp.log(sp.besseli(0, x)) / x, sp.oo, 1),
        (sp.log(sp.besseli(3, x)) / x, sp.oo, 1),
        (sp.besseli(half, x) / sp.sqrt(x), sp.S.Zero, sp.sqrt(2 / sp.pi)),
        ((1 - sp.exp(-x)) / x + x**x, sp.S.Zero, 2),
        (sp.sqrt(x - 1) / sp.sqrt(x**2 - 1), sp.S.One, 1 / sp.sqrt(2)),
    ],
)
def test_a_expansion_bounds_its_formula_and_finds_its_limit(formula, edge, limit):
    with working(400):
        assert abs(expansion(formula, edge).limit().ball - ball(sp.S(limit))) < 1e-50
        distance = arb(100) if edge.is_infinite else arb(1) / 100
        lower, upper = expansion(formula, edge, distance).bounds()
        assert upper - lower < 20
        function = compile_formulas((formula,), (x,)).bind(BALLS)
        for step in (1, 1.5, 4, 50):
            point = distance * step * int(sp.sign(edge)) if edge.is_infinite else ball(edge) + distance / step
            assert not (function(point)[0] < lower or function(point)[0] > upper)


def test_a_expansion_refuses_a_sign_that_changes_later():
    with working(100), pytest.raises(NoExpansion):
        expansion(sp.log(x - 1000), sp.oo, arb(20))


@pytest.mark.parametrize(
    "pair",
    [
        ("normal(0, 1)", "normal(1, 1.1)"),
        ("cauchy(0, 1)", "logistic(40, 9)"),
        ("gamma(0.5, 30)", "lognormal(1, 2)"),
        ("0.5*normal(0, 1) + 0.5*laplace(20, 3)", "student_t(3, 1, 2)"),
        ("rice(3, 1)", "skew_normal(-4, 5, 2)"),
        ("beta(0.5, 3)", "beta(2, 0.7)"),
    ],
)
def test_a_survey_holds_throughout_its_cell(pair):
    classes, trends = laws(*pair), 0
    with working(200):
        cells = cells_between([ExactPoint(edge) for edge in common_edges(classes)], *classes)
        for _ in range(4):
            cells = [part for cell in cells for part in cell.halves()]
            for cell in (cell for cell in cells if not cell.ratio.is_constant):
                middle = search.middle(cell.low.ball(), cell.high.ball())
                points = (
                    search.middle(cell.low.ball(), middle),
                    middle,
                    search.middle(middle, cell.high.ball()),
                )
                values = [cell.ratio.at(InnerPoint(point, cell.ratio.low)) for point in points]
                lower, upper, trend = cell.survey
                assert not any(value < lower or value > upper for value in values)
                if trend:
                    trends += 1
                    assert not trend * (values[1] - values[0]) < 0 and not trend * (values[2] - values[1]) < 0
    assert trends > 5


@pytest.mark.parametrize(
    ("pair", "rises"),
    [
        (("normal(0, 1)", "normal(2, 1)"), True),
        (("normal(0, 1)", "normal(2, 1.000001)"), False),
        (("logistic(0, 1)", "logistic(4, 1)"), True),
        (("gamma(2, 1)", "gamma(5, 2)"), True),
        (("cauchy(0, 1)", "cauchy(4, 1)"), False),
        (("laplace(0, 1)", "laplace(1, 1)"), False),
    ],
)
def test_monotone_likelihood_ratio(pair, rises):
    assert likelihood_ratio_rises(*laws(*pair)) is rises


def test_sign_pattern_cancels_a_shared_part():
    classes = laws("0.5*cauchy(0, 1) + 0.5*normal(0, 1)", "0.5*cauchy(0, 1) + 0.5*normal(0, 2)")
    pattern = sign_pattern([sp.S.NegativeOne, sp.S.One], classes)
    assert (pattern.signs, pattern.doubts) == ((1, -1, 1), ())
    with working(100):
        assert abs(pattern.cuts[2].ball() - (8 * arb(2).log() / 3).sqrt()) < 1e-25


def test_sign_pattern_settles_a_level_that_is_only_touched():
    pattern = sign_pattern([sp.S.NegativeOne, sp.S(2)], laws("normal(1/3, 1)", "normal(1/3, 2)"))
    assert (pattern.signs, pattern.doubts) == ((1,), ())
