"""Every family × quantity × backend, against the symbolic form, the oracle, and each other."""

from functools import cache

import mpmath
import numpy as np
import oracle
import pytest
import sympy as sp
from family_samples import QUANTITIES, draw_member, seeded, spread_points, truth_and_condition, ulps
from flint import arb

import infogap as ig
from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.precision import working
from infogap.core.language.atoms import unfold
from infogap.derive.laws.catalogue import CATALOGUE
from infogap.derive.notation import x
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.functions.multiprecision import multiprecision
from infogap.numeric.laws.ball_law import BallLaw

every_family = pytest.mark.parametrize("family", CATALOGUE, ids=lambda family: family.name)
TOLERATED_ULPS = 12  # for each unit of the condition number


@cache
def sample(family, decades):
    """A member, and points in its centre, its tails and its far tails."""
    rng = seeded(family.name, decades)
    floats = FloatLaw(BallLaw(draw_member(family, rng, decades)))
    regions = [spread_points(floats, rng, 1, *span) for span in ((-1.5, -0.4), (-12, -2), (-300, -12))]
    assert len(regions[0]) == 2 or decades > 1, "too few usable points"
    return floats, regions


def number(value):
    return mpmath.mpf(sp.Rational(value).p) / sp.Rational(value).q


def textbook(member):
    return oracle.DENSITIES[member.name](*map(number, member.arguments))


STOCK = {
    sp.Add: lambda *terms: mpmath.fsum(terms),
    sp.Mul: lambda *factors: mpmath.fprod(factors),
    sp.Pow: mpmath.power,
    sp.Abs: abs,
    sp.lowergamma: lambda shape, z: mpmath.gammainc(shape, 0, z),
    sp.Function("tukey_lambda_cdf"): oracle.tukey_lambda_cdf,
    sp.uppergamma: mpmath.gammainc,
    sp.betainc_regularized: lambda *arguments: mpmath.betainc(*arguments, regularized=True),
}


def in_stock_mpmath(node, values):
    """A formula of stock sympy functions, walked with no help from our compiler or our tables."""
    if isinstance(node, sp.hyper):
        above, below = ([in_stock_mpmath(part, values) for part in side] for side in (node.ap, node.bq))
        return mpmath.hyper(above, below, in_stock_mpmath(node.argument, values))
    if isinstance(node, sp.Sum):  # a theta series
        terms = (node.function.xreplace({node.variables[0]: sp.S(k)}) for k in range(15))
        return mpmath.fsum(in_stock_mpmath(term, values) for term in terms)
    if not node.args:
        return mpmath.mpf(values.get(node, node).evalf(mpmath.mp.dps + 5))
    function = STOCK.get(node.func) or getattr(mpmath, node.func.__name__)
    return function(*(in_stock_mpmath(part, values) for part in node.args))


def close(found, expected, digits):
    return abs(found - expected) <= abs(expected) * mpmath.mpf(10) ** -digits


@every_family
def test_float64_is_within_a_few_ulps_times_the_condition_number(family):
    usable = 0
    for decades in (0.5, 2):
        floats, regions = sample(family, decades)
        points = np.concatenate(regions)
        found = {name: floats.evaluate(name, points) for name in QUANTITIES}
        for i, point in enumerate(points):
            for name, (truth, condition) in truth_and_condition(floats.balls, point).items():
                assert ulps(found[name][i], truth) <= TOLERATED_ULPS * condition, (
                    floats.balls.law,
                    name,
                    point,
                )
                usable += 1
    assert usable >= 5 * len(QUANTITIES)


@every_family
def test_balls_are_tight_and_hold_what_mpmath_and_sympy_compute(family):
    floats, regions = sample(family, 0.5)
    law, context = floats.balls, mpmath.MPContext()
    context.dps = 80
    for point in np.concatenate(regions[:2]):
        exact = sp.Rational(point)
        piece = law.piece_at(exact)
        with working(200):
            balls = law.balls_at(exact)
        assert all(enclosure.rel_accuracy_bits() > 100 for enclosure in balls.values())
        program = compile_formulas((piece.pdf, piece.cdf, piece.sf), (x,))
        values = (context.convert(law.segments.values[name]) for name in program.parameters)
        pdf, cdf, sf = program.bind(multiprecision(context), *values)(context.mpf(point))
        expected = dict(zip(QUANTITIES, (pdf, cdf, sf, context.log(cdf), context.log(sf)), strict=True))
        with working(400):
            for name, value in expected.items():
                assert balls[name].overlaps(arb(value) * (1 + arb(0, 1e-60))), (law.law, name, point)
        for name in ("pdf", "cdf", "sf"):
            formula = unfold(getattr(piece, name))
            if not formula.has(sp.Integral):  # those are left to the oracle's quadrature
                with mpmath.workdps(80):
                    value = in_stock_mpmath(formula, {**law.segments.values, x: exact})
                    assert close(value, expected[name], 40), (law.law, name, point)


@every_family
def test_the_oracle_agrees_on_densities_and_on_the_mass_near_each_point(family):
    floats, regions = sample(family, 0.5)
    law = floats.balls
    if family.name not in oracle.DENSITIES:
        pytest.skip("the oracle has no density for this family")
    for point in np.concatenate(regions):
        here = law.values(sp.Rational(point), 40)
        with mpmath.workdps(400 if abs(point) < 1e-20 else 80):
            density, cuts = textbook(law.law)
            assert close(here["pdf"], density(mpmath.mpf(point)), 38), (law.law, point)
        # A step that changes the smaller tail by about a thousandth tests that tail in relative terms.
        name = "cdf" if here["cdf"] < here["sf"] else "sf"
        room = min(abs(point - cut) for cut in cuts)
        end = sp.Rational(point) + sp.Rational(float(min(here[name] / here["pdf"], room) / 1000))
        there = law.values(end, 40, [name])
        with mpmath.workdps(45):
            expected = oracle.mass(density, cuts, mpmath.mpf(point), number(end))
            assert close(abs(there[name] - here[name]), expected, 20), (law.law, point)


@every_family
def test_a_wide_ball_encloses_the_values_inside_it(family):
    floats, (centre, *_) = sample(family, 0.5)
    law, checked = floats.balls, 0
    with working(64):
        for point in centre:
            segment = law.segments.find(sp.Rational(point))
            piece, room = law.segments.piece(segment), min(1.0, *np.abs(floats.edges - point))
            formulas = (piece.pdf, piece.cdf, piece.sf)
            for radius in (room / 3, room * 1e-4, room * 1e-10):
                wide = law.evaluate(formulas, arb(point, radius))
                for offset in (-0.99, 0.99):
                    inside = law.evaluate(formulas, arb(point) + offset * radius)
                    assert all(big.overlaps(small) for big, small in zip(wide, inside, strict=True))
                    checked += sum(big.rad() < 1 for big in wide)
    assert checked >= 24


@every_family
def test_truncating_shifting_scaling_and_mixing(family):
    floats, ((low, high), *_) = sample(family, 0.5)
    member = floats.balls.law
    low, high = sorted(map(sp.Rational, (low, high)))
    point = (2 * low + high) / 3
    moved = f"shifted(scaled(truncated({member}, {low}, {high}), 3), 5)"
    whole = ig.distribution(f"0.25*{moved} + 0.75*histogram([{3 * low + 4}, {3 * high + 5}], [1])")
    at_low, at_point, at_high = (floats.balls.values(place, 40) for place in (low, point, high))
    with mpmath.workdps(40):
        kept, width = at_high["cdf"] - at_low["cdf"], number(3 * (high - low) + 1)
        cdf = (at_point["cdf"] - at_low["cdf"]) / kept / 4 + number(3 * (point - low) + 1) / width * 3 / 4
        expected = {"pdf": at_point["pdf"] / kept / 12 + 3 / width / 4, "cdf": cdf, "sf": 1 - cdf}
        for name, value in expected.items():
            assert close(getattr(whole, name)(3 * point + 5, digits=25), value, 23)
            assert close(getattr(whole, name)(float(3 * point + 5)), value, 11)
