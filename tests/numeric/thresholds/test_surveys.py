"""What is proved of the log likelihood ratio on a cell must hold at points inside it.

A false trend seldom moves an optimum, so this sees faults that the answers themselves would hide.
"""

from itertools import pairwise

import pytest
import random_problems
from flint import arb

import infogap as ig
from infogap.core.balls.precision import working
from infogap.core.calculus.search import middle
from infogap.numeric.thresholds.cells import cells_between
from infogap.numeric.thresholds.points import InnerPoint

NEGATIVE_FACTOR = (
    "cauchy(151/256, 79/128)",
    "1/2*shifted(rayleigh(133/128), 3) + 1/2*davis(137/128, 301/128, 233/64)",
)


def points_in(cell):
    """From left to right, closing in on both ends."""
    low, high = cell.low.ball(), cell.high.ball()
    points = [middle(low, high)]
    for _ in range(3):
        if points[0] is not None and points[-1] is not None:
            points = [middle(low, points[0]), *points, middle(points[-1], high)]
    return [point for point in points if point is not None]


def check_surveys(classes, depth):
    """Of the cells that halving leaves beside each edge. Returns how many had something proved."""
    landscape, proved = ig.Problem(*classes, 0.5)._posed._bare_solver.landscape, 0
    with landscape.searching():
        for whole in cells_between(landscape.edges, landscape.class1, landscape.class2):
            for side in () if whole.ratio.is_empty else (0, -1):
                cell = whole
                for _ in range(depth):
                    lower, upper, trend = cell.survey
                    with working(256):
                        values = [cell.ratio.at(InnerPoint(at, cell.ratio.low)) for at in points_in(cell)]
                    where = f"{classes}, from {cell.low.ball()} to {cell.high.ball()}"
                    assert not any(value < lower or value > upper for value in values), where
                    steps = [right - left for left, right in pairwise(values)]
                    assert trend is None or not any(
                        step * trend < 0 if trend else abs(step) > arb(0) for step in steps
                    ), where
                    proved += trend is not None
                    if trend is not None or not cell.halves():
                        break
                    cell = cell.halves()[side]
    return proved


def test_a_density_with_a_negative_factor_keeps_its_sign_in_a_mixture():
    assert check_surveys(NEGATIVE_FACTOR, 20)
    found = ig.Problem(*NEGATIVE_FACTOR, "3/100", (9, 5)).bayes(digits=20)
    first, second = (ig.distribution(law).pdf(found.threshold, digits=20) for law in NEGATIVE_FACTOR)
    assert float(3 * 9 * first / (97 * 5 * second)) == pytest.approx(1, rel=1e-12)


def test_random_mixtures():
    cases = (random_problems.case(seed) for seed in range(40))
    assert sum(check_surveys(case.arguments[:2], 12) for case in cases if case.kind == "mixtures") > 10
