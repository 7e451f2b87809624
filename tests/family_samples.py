"""Seeded members of any family, points across their tails, and float64 error measured against balls."""

import math
import random
from fractions import Fraction

import numpy as np
import sympy as sp
from flint import arb

from infogap import InputError
from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import working
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.derive.laws.family import COUNT, REAL, WHOLE
from infogap.derive.notation import x
from infogap.derive.reading import member

QUANTITIES = ("pdf", "cdf", "sf", "logcdf", "logsf")


def seeded(*key):
    return random.Random(repr(key))


def draw_member(family, rng, decades=1.0):
    """A member whose parameters span ±decades orders of magnitude, and are exact in float64."""

    def draw(domain):
        if domain in (COUNT, WHOLE):
            return sp.Integer(rng.randint(1, min(50, int(6 * decades**2) + 1)))
        mantissa, exponent = math.frexp(10 ** rng.uniform(-decades, decades))
        size = sp.Rational(Fraction(round(mantissa * 256), 256) * Fraction(2) ** exponent)
        return size * rng.choice((-1, 1)) if domain is REAL else size

    while True:
        try:
            return member(family, [draw(domain) for _, domain in family.parameters])
        except InputError:  # the parameters broke a condition between them
            continue


def quantiles(floats, tail, masses):
    """Floats inside the support that leave about these masses in a tail, by bisection on their bits."""

    def as_floats(ranks):
        return np.copysign(np.abs(ranks).view(np.float64), ranks)

    def rank(point):
        return int(np.copysign(1, point)) * int(np.float64(min(abs(point), 1e300)).view(np.int64))

    ends = [float(end) for end in floats.balls.support]
    low, high = (np.full(len(masses), rank(end)) for end in ends)
    for _ in range(44):
        middle = low // 2 + high // 2
        points, values = as_floats(middle), np.zeros(len(masses))
        segments = np.clip(np.searchsorted(floats.edges, points) - 1, 0, None)
        for segment in set(segments):
            formula = getattr(floats.segments.piece(int(segment)), tail)
            values[segments == segment] = floats.raw(formula, points[segments == segment], guarded=False)
        if np.isnan(values).any():
            values[np.isnan(values)] = floats.evaluate(tail, points[np.isnan(values)])
        is_short = (values < masses) == (tail == "cdf")
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    points = as_floats(high if tail == "cdf" else low)
    return points[
        (points > ends[0]) & (points < ends[1]) & ~np.isin(points, floats.edges) & (abs(points) > 1e-300)
    ]


def spread_points(floats, rng, count, least, most):
    """Points on both sides whose tails lie between 10^least and 10^most, where float64 has such points."""
    masses = (np.array([10 ** rng.uniform(least, most) for _ in range(count)]) for _ in range(2))
    return np.unique(
        np.concatenate([quantiles(floats, *job) for job in zip(("cdf", "sf"), masses, strict=True)])
    )


def truth_and_condition(law, point):
    """For each quantity, a tight ball and its condition number in the point and all the parameters."""
    piece = law.piece_at(sp.Rational(point))
    program = compile_formulas((piece.pdf, piece.cdf, piece.sf), (x,))

    def quantities(inputs):
        pdf, cdf, sf = program.bind(INTEGRATING, *inputs[1:])(inputs[0])
        logs = [(-other).log1p() if other < 0.5 else own.log() for own, other in ((cdf, sf), (sf, cdf))]
        return [pdf, cdf, sf, *logs]

    for bits in (160, 400, 1600, 6400):
        with working(bits):
            inputs = [arb(point), *(ball(law.segments.values[name]) for name in program.parameters)]
            values = quantities(inputs)
            if min(value.rel_accuracy_bits() for value in values) < 110:
                continue
            step, conditions = arb(2) ** -80, [1.0] * len(values)
            for i in range(len(inputs)):
                moved = quantities([*inputs[:i], inputs[i] * (1 + step), *inputs[i + 1 :]])
                slopes = (float(abs(new / old - 1) / step) for new, old in zip(moved, values, strict=True))
                conditions = [total + slope for total, slope in zip(conditions, slopes, strict=True)]
            return dict(zip(QUANTITIES, zip(values, conditions, strict=True), strict=True))
    return {}


def ulps(found, truth):
    """The error of a float, in units in the last place of the true value."""
    nearest = float(truth)
    if found == nearest and not math.isfinite(found):
        return 0.0
    if not (math.isfinite(found) and math.isfinite(nearest)):
        return math.inf
    with working(160):
        return float(abs(arb(float(found)) - truth) / math.ulp(nearest))
