"""The tails of one distribution at many float64 points, without the exact arithmetic of a single row.

It gives the same text as `cases.truth`, and leaves to it any point that the first precision does not settle.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from flint import arb

from infogap.api.distributions import Distribution, ball_law
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import bits_for, working
from infogap.core.balls.values import rounded, rounded_text
from infogap.derive.laws.family import OTHER_TAIL
from infogap.numeric.laws.ball_law import BallLaw
from infogap.tables.cases import Inputs, subject
from infogap.tables.inputs import FLOAT64

TAILS = ("cdf", "sf")
_HALF, _ONE = arb(0.5), arb(1)

Cells = Sequence[str]  # each result, and after it its two ends if they are wanted; empty if not settled


def swept(
    fixed: Inputs, points: Sequence[str], results: Sequence[str], digits: int, has_ends: bool
) -> list[Cells]:
    """The certified cells at each point, for the distribution that the `fixed` inputs give."""
    with suppress(Exception):  # the single row that meets it again will give the cause
        found = subject(fixed, FLOAT64)
        assert isinstance(found, Distribution)
        law = ball_law(found)
        if not (law.atoms or law.law.needs_quadrature):
            with working(bits_for(digits)):
                return list(_along(law, map(float, points), results, digits, has_ends))
    return [()] * len(points)


def _along(
    law: BallLaw, points: Iterable[float], results: Sequence[str], digits: int, has_ends: bool
) -> Iterator[Cells]:
    # A float that is not the nearest to an edge lies on the same side of both.
    edges = [nearest_float(edge) for edge in law.segments.edges]
    left = right = math.nan  # the ends of the segment that held the last point
    side = results[0]  # the tail that was the smaller there
    for point in points:
        if not left < point < right:
            above = bisect_left(edges, point)
            if edges[above] == point:
                yield ()
                continue
            left, right, piece = edges[above - 1], edges[above], law.segments.piece(above - 1)
            formulas = {"cdf": (piece.cdf,), "sf": (piece.sf,)}
        cells: list[Any]
        if has_ends:
            tails = dict(zip(TAILS, law.evaluate((piece.cdf, piece.sf), arb(point)), strict=True))
            values = [rounded(tails[name], digits) for name in results]
            cells = [
                text
                for value in values
                for text in ((None,) if value is None else (value.text, *value.enclosure))
            ]
        else:  # the digits alone do not depend on the formula, so one tail gives the other
            (tail,) = law.evaluate(formulas[side], arb(point))
            if len(results) == 1:
                cells = [rounded_text(tail, digits)]
            else:
                if tail > _HALF:
                    side = OTHER_TAIL[side]
                    (tail,) = law.evaluate(formulas[side], arb(point))
                cells = [rounded_text(tail, digits), rounded_text(_ONE - tail, digits)]
                if side != results[0]:
                    cells.reverse()
        yield () if None in cells or law.doubts else cells
