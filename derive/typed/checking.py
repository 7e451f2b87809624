"""A second look at every closed tail before it is used, at sample parameters and points."""

from typing import Any

from sympy import Expr

from infogap.core.calculus.sampling import Sample, mp, value_of
from infogap.core.prover.intervals import OpenInterval
from infogap.derive.laws.family import Piece
from infogap.derive.notation import x

_POINTS = 6
_STEP = mp.mpf(10) ** -25
_TOLERANCE = mp.mpf(10) ** -20


def is_right(piece: Piece, below: Expr, above: Expr, interval: OpenInterval) -> bool:
    """Whether the tails have the density as slope, sum to 1, and tend to `below` and `above` at the ends."""
    witnesses = interval.facts.witnesses
    return bool(witnesses) and all(
        _agrees_inside(piece, interval.points(values, _POINTS))
        and _tends_to(piece.cdf, below, interval.low, 1, interval, values)
        and _tends_to(piece.sf, above, interval.high, -1, interval, values)
        for values in witnesses
    )


def _agrees_inside(piece: Piece, points: list[Sample]) -> bool:
    usable = 0
    scale = min(points[1][x] - points[0][x], 1)
    for point in points:
        cdf, sf, pdf = (value_of(formula, point) for formula in (piece.cdf, piece.sf, piece.pdf))
        if not mp.isfinite(pdf):
            continue  # it overflows on the way
        if not abs(cdf + sf - 1) <= _TOLERANCE * max(1, abs(cdf)):
            return False
        tail, size, side = (piece.cdf, cdf, 1) if abs(cdf) < abs(sf) else (piece.sf, sf, -1)
        step = _STEP * min(scale, abs(size / pdf) if size and pdf else 1)
        left, right = (value_of(tail, {**point, x: point[x] + shift}) for shift in (-step, step))
        noise = _STEP**3 / step
        if not abs(side * (right - left) / (2 * step) - pdf) <= _TOLERANCE * abs(pdf) + noise:
            return False
        usable += 1
    return usable > 0


def _tends_to(tail: Expr, limit: Expr, end: Expr, side: int, interval: OpenInterval, values: Sample) -> bool:
    """The gap to the limit must vanish, or, where the approach is very slow, keep shrinking."""
    edge, target = value_of(end, values), value_of(limit, values)
    width = min(value_of(interval.high - interval.low, values), max(abs(edge), 1) if mp.isfinite(edge) else 1)
    gaps: list[Any] = []
    # A point next to a finite end other than 0 soon runs out of digits.
    doublings = 15 if not edge or mp.isinf(edge) else 7
    for digits in (2**n for n in range(doublings)):
        distance = mp.mpf(10) ** digits
        point = edge + side * width / distance if mp.isfinite(edge) else -side * distance
        gap = abs(value_of(tail, {**values, x: point}) - target)
        if gap < _TOLERANCE:
            return True
        if mp.isfinite(gap):
            gaps.append(gap)
    return len(gaps) > 1 and gaps[-1] < 0.99 * gaps[-2]
