"""The tails of one distribution at many float64 points, without the exact arithmetic of a single row.

It gives the same text as `cases.truth`, and leaves to it any point that the first precision does not settle.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby

from flint import arb

from infogap.api.distributions import Distribution, ball_law
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import bits_for, working
from infogap.core.balls.values import rounded, rounded_text
from infogap.derive.laws.family import OTHER_TAIL
from infogap.tables.cases import ENDS, Inputs, subject
from infogap.tables.inputs import FLOAT64

TAILS = ("cdf", "sf")
_HALF = arb(0.5)

Cells = dict[str, str]


def swept(batch: Sequence[Inputs], results: Sequence[str], digits: int, has_ends: bool) -> list[Cells | None]:
    """The certified cells of each row, or None. `x` is the last input."""
    found: list[Cells | None] = []
    for _, group in groupby(batch, lambda inputs: (*inputs.values(),)[:-1]):
        rows = list(group)
        end = len(found) + len(rows)
        with suppress(Exception):  # the row that meets it again will give the cause
            law = subject(rows[0], FLOAT64)
            assert isinstance(law, Distribution)
            with working(bits_for(digits)):
                found += list(_along(law, (float(row["x"]) for row in rows), results, digits, has_ends))
        found += [None] * (end - len(found))
    return found


def _along(
    of: Distribution, points: Iterable[float], results: Sequence[str], digits: int, has_ends: bool
) -> Iterator[Cells | None]:
    law = ball_law(of)
    if law.atoms or law.law.needs_quadrature:
        return
    # A float that is not the nearest to an edge lies on the same side of both.
    edges = [nearest_float(edge) for edge in law.segments.edges]
    pieces = cache(law.segments.piece)
    side = results[0]  # the tail that was the smaller at the last point
    for point in points:
        index, cells = bisect_left(edges, point), {}
        if edges[index] == point:
            yield None
            continue
        if has_ends:
            tails = dict(zip(TAILS, law.tails(index - 1, arb(point)), strict=True))
            for name in results:
                if (value := rounded(tails[name], digits)) is not None:
                    cells[name], cells[name + ENDS[0]], cells[name + ENDS[1]] = value.text, *value.enclosure
        else:  # the digits alone do not depend on the formula, so one tail gives the other
            (tail,) = law.evaluate((getattr(pieces(index - 1), side),), arb(point))
            if tail > _HALF and len(results) > 1:
                side = OTHER_TAIL[side]
                (tail,) = law.evaluate((getattr(pieces(index - 1), side),), arb(point))
            for name in results:
                if text := rounded_text(tail if name == side else 1 - tail, digits):
                    cells[name] = text
        yield cells if len(cells) == len(results) * (3 if has_ends else 1) and not law.doubts else None
