"""A density with given heights and masses at a few points, for a counterexample that a reader can check."""

from collections.abc import Mapping
from itertools import pairwise

import sympy as sp
from sympy import Expr

from infogap.core.balls.exact import extreme
from infogap.core.balls.signs import compare, distinct
from infogap.core.language.printing import written
from infogap.derive.notation import x


def density_through(heights: Mapping[Expr, Expr], masses: Mapping[Expr, Expr]) -> str:
    """Broken lines between the points, and exponential tails. Each mass is that below its point."""
    places = distinct([*heights, *masses]) or [sp.S.Zero]
    below = _filled([_at(masses, place) for place in places])
    levels = [_at(heights, place) or sp.S.One for place in places]
    pieces = [(levels[0] * sp.exp((x - places[0]) * levels[0] / below[0]), places[0])]
    for (start, left, before), (stop, right, after) in pairwise(zip(places, levels, below, strict=True)):
        # A ramp at each end, short enough to leave some of the mass for a floor between them.
        ramp = extreme(sp.Min, (stop - start) / 3, (after - before) / (left + right))
        floor = (after - before - ramp * (left + right) / 2) / (stop - start - ramp)
        pieces.append((left + (floor - left) * (x - start) / ramp, start + ramp))
        pieces += [(floor, stop - ramp), (right + (floor - right) * (stop - x) / ramp, stop)]
    tail = levels[-1] * sp.exp((places[-1] - x) * levels[-1] / (1 - below[-1]))
    parts = "".join(f"{written(value)}, x < {written(end)}, " for value, end in pieces)
    return f"pdf(piecewise({parts}{written(tail)}), -inf, inf)"


def _at(values: Mapping[Expr, Expr], place: Expr) -> Expr | None:
    return next((value for point, value in values.items() if compare(point, place) == 0), None)


def _filled(masses: list[Expr | None]) -> list[Expr]:
    """Where none is given, halfway from the last to the next."""
    found = [sp.S.Zero]
    for index, mass in enumerate(masses):
        following = next((each for each in masses[index:] if each is not None), sp.S.One)
        found.append((found[-1] + following) / 2 if mass is None else mass)
    return found[1:]
