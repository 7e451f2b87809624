"""Definite integrals for each backend, as integral(integrand, its parameters, low, high).

All three rest on the rigorous panels of `panels.py`. An integrand may be singular at 0 and may reach to
±∞; a singular end anywhere else should be moved to 0, or the result is only an estimate.

The backend tables import this module and the panels need those tables, so they are imported on first use.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from flint import arb, ctx
from sympy import Expr, Symbol

from infogap.core.balls.compiler import Program
from infogap.core.balls.constants import working
from infogap.core.balls.precision import bits_for
from infogap.errors import InputError, OutOfTime, Undecided

if TYPE_CHECKING:
    from infogap.core.calculus.panels import Panels

MAX_DIGITS = 200
_MAX_BITS = bits_for(MAX_DIGITS) * 5 // 4  # room for the precision to rise once
_GUARD_BITS = 16
_FLOAT_BITS = 64
_KEPT = 64  # integrands whose panels are remembered

_exact: ContextVar[Mapping[Symbol, Expr] | None] = ContextVar("exact", default=None)
_panels: dict[tuple[Any, ...], "Panels"] = {}


@contextmanager
def exact_parameters(values: Mapping[Symbol, Expr]) -> Iterator[None]:
    """Name the exact values behind the parameters: a tail can be bounded only from exact exponents."""
    token = _exact.set(values)
    try:
        yield
    finally:
        _exact.reset(token)


def ball_integral(integrand: Program, parameters: Sequence[arb], low: arb, high: arb) -> arb:
    """An enclosure, as tight in relative terms as the precision allows; or an estimate, with a `doubt`."""
    if any(value.is_nan() for value in (*parameters, low, high)):
        return arb.nan()
    panels = _panels_of(integrand, parameters)
    with working(panels.bits + _GUARD_BITS):
        value = panels.between(low, high)
    return +value


def mp_integral(mp: Any, integrand: Program, parameters: Sequence[Any], low: Any, high: Any) -> Any:
    def as_ball(number: Any) -> arb:
        number = mp.mpf(number)
        return arb(number) if mp.isfinite(number) else arb(float(number))

    with working(mp.prec + _GUARD_BITS):
        value = ball_integral(integrand, [*map(as_ball, parameters)], as_ball(low), as_ball(high))
    return mp.mpf(tuple(map(int, value.mid().man_exp()))) if value.is_finite() else mp.nan


def float_integral(integrand: Program, parameters: Sequence[Any], low: Any, high: Any) -> Any:
    """Broadcasts. Whole panels come from balls, and the part of a panel up to each point from float64."""
    import numpy as np

    from infogap.numeric.arrays.float64 import TINY

    *values, lows, highs = np.broadcast_arrays(*parameters, low, high)
    with working(_FLOAT_BITS), np.errstate(all="ignore"):
        if any(map(np.ndim, parameters)) or bool(np.ndim(low)) == bool(np.ndim(high)):
            rows = zip(*(array.ravel().tolist() for array in (*values, lows, highs)), strict=True)
            balls = ([arb(float(number)) for number in row] for row in rows)
            result = np.array([_nearest(integrand, row[:-2], *row[-2:]) for row in balls])
        elif np.ndim(high):
            result = _from_one_end(integrand, parameters, float(low), highs.ravel())
        else:
            result = -_from_one_end(integrand, parameters, float(high), lows.ravel())
    result = result.reshape(lows.shape)
    trusted = np.isfinite(result) & (np.abs(result) > TINY)
    return np.where(lows == highs, 0.0, np.where(trusted, result, np.nan))[()]


def _from_one_end(integrand: Program, parameters: Sequence[Any], end: float, points: Any) -> Any:
    import numpy as np

    from infogap.core.calculus.panels import gauss_legendre
    from infogap.numeric.arrays.float64 import FLOAT64, TINY

    balls = [arb(float(value)) for value in parameters]
    panels, function = _panels_of(integrand, balls), integrand.bind(FLOAT64, *parameters)
    order = np.argsort(points)
    ordered, result = points[order], np.full(points.shape, np.nan)
    first, count = 0, int(np.count_nonzero(~np.isnan(points)))
    while first < count:
        point = float(ordered[first])
        with working(panels.bits + _GUARD_BITS):
            panel = panels.smooth_panel_at(arb(point)) if point and np.isfinite(point) else None
        last = np.searchsorted(ordered, point if panel is None else max(point, float(panel.high)), "right")
        start = point if panel is None else min(max(end, float(panel.low)), float(panel.high))
        total: Any = _nearest(integrand, balls, arb(end), arb(start))
        if panel is not None:
            half, heights = (ordered[first:last] - start) / 2, np.zeros(last - first)
            for node, weight in gauss_legendre(panel.degree, _FLOAT_BITS):
                heights += float(weight) * function(start + half * float(1 + node))[0]
            total = np.where(np.abs(heights) > TINY, total + half * heights, np.nan)
        result[order[first:last]], first = total, int(last)
    return result


def _nearest(integrand: Program, parameters: Sequence[arb], low: arb, high: arb) -> float:
    """A fault is nan, since arrays also go through pieces that do not apply. Balls report a real one."""
    try:
        value = ball_integral(integrand, parameters, low, high)
    except OutOfTime:
        raise
    except (Undecided, InputError):
        return float("nan")
    return float(value) if value.rel_accuracy_bits() > 52 else float("nan")


def _panels_of(integrand: Program, parameters: Sequence[arb]) -> "Panels":
    from infogap.core.calculus.integrand import Integrand
    from infogap.core.calculus.panels import Panels

    if ctx.prec > _MAX_BITS:
        raise Undecided(f"this needs quadrature, which is limited to about {MAX_DIGITS} digits")
    bits = -(-ctx.prec // 32) * 32  # so that nearby precisions share their panels
    known = tuple((_exact.get() or {}).get(symbol) for symbol in integrand.parameters)
    fingerprints = (
        (value.mid().man_exp(), value.rad().man_exp()) if value.is_finite() else None for value in parameters
    )
    key = (integrand, bits, known, *fingerprints)
    with working(bits + _GUARD_BITS):
        panels = _panels.pop(key, None) or Panels(Integrand(integrand, parameters, known), bits)
        _panels[key] = panels
        if len(_panels) > _KEPT:
            del _panels[next(iter(_panels))]
    return panels
