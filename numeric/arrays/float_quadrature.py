"""Definite integrals on float64 arrays, from the rigorous panels."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from flint import arb

from infogap.core.balls.compiler import Backend, Program
from infogap.core.balls.precision import recording, working
from infogap.core.calculus.panels import Panels, gauss_legendre
from infogap.core.calculus.quadrature import GUARD_BITS, ball_integral, panels_of
from infogap.errors import InputError, OutOfTime, Undecided
from infogap.numeric.arrays.float_special import TINY

_FLOAT_BITS = 64
_TOLERANCE = 2e-13


def float_integral(
    floats: Backend, integrand: Program, parameters: Sequence[Any], low: Any, high: Any
) -> Any:
    """Broadcasts. Whole panels come from balls, and the part of a panel up to each point from `floats`."""
    *values, lows, highs = np.broadcast_arrays(*parameters, low, high)
    with working(_FLOAT_BITS), np.errstate(all="ignore"):
        if any(map(np.ndim, parameters)) or bool(np.ndim(low)) == bool(np.ndim(high)):
            rows = zip(*(array.ravel().tolist() for array in (*values, lows, highs)), strict=True)
            balls = ([arb(float(number)) for number in row] for row in rows)
            result = np.array([_nearest(integrand, row[:-2], *row[-2:]) for row in balls])
        elif np.ndim(high):
            result = _from_one_end(floats, integrand, parameters, float(low), highs.ravel())
        else:
            result = -_from_one_end(floats, integrand, parameters, float(high), lows.ravel())
    result = result.reshape(lows.shape)
    trusted = np.isfinite(result) & (np.abs(result) > TINY)
    return np.where(lows == highs, 0.0, np.where(trusted, result, np.nan))[()]


def _from_one_end(
    floats: Backend, integrand: Program, parameters: Sequence[Any], end: float, points: Any
) -> Any:
    balls = [arb(float(value)) for value in parameters]
    panels, function = panels_of(integrand, balls), integrand.bind(floats, *parameters)
    order = np.argsort(points)
    ordered, result = points[order], np.full(points.shape, np.nan)
    first, count = 0, int(np.count_nonzero(~np.isnan(points)))
    while first < count:
        point = float(ordered[first])
        with working(panels.bits + GUARD_BITS):
            panel = panels.smooth_panel_at(arb(point)) if point and np.isfinite(point) else None
        last = np.searchsorted(ordered, point if panel is None else max(point, float(panel.high)), "right")
        start = point if panel is None else min(max(end, float(panel.low)), float(panel.high))
        total: Any = _nearest(integrand, balls, arb(end), arb(start))
        if panel is not None:
            half, heights = (ordered[first:last] - start) / 2, np.zeros(last - first)
            for node, weight in gauss_legendre(panel.degree, _FLOAT_BITS):
                heights += float(weight) * function(start + half * float(1 + node))[0]
            is_sound = _agrees(function, panels, start, ordered[first], ordered[last - 1])
            total = np.where(is_sound & (np.abs(heights) > TINY), total + half * heights, np.nan)
        result[order[first:last]], first = total, int(last)
    return result


def _agrees(function: Callable[..., Any], panels: Panels, *points: float) -> bool:
    """Floats may cancel, or one factor may underflow unseen. Balls tell, at the extreme points."""
    with working(panels.bits + GUARD_BITS):
        truths = np.array([float(panels.integrand(arb(float(point)))) for point in points])
    return bool(np.all(np.abs(function(np.array(points))[0] - truths) <= _TOLERANCE * np.abs(truths)))


def _nearest(integrand: Program, parameters: Sequence[arb], low: arb, high: arb) -> float:
    """A fault is nan, since arrays also go through pieces that do not apply. Balls report a real one."""
    try:
        with recording(set()):  # float64 claims no certificate
            value = ball_integral(integrand, parameters, low, high)
    except OutOfTime:
        raise
    except (Undecided, InputError):
        return float("nan")
    return float(value) if value.rel_accuracy_bits() > 52 else float("nan")
