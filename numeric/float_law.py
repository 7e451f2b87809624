"""A law's density, tails and log tails on float64 arrays."""

from collections.abc import Callable

import numpy as np
import sympy as sp
from sympy import Expr

from infogap.derive.logarithms import log_of
from infogap.derive.notation import x
from infogap.numeric.backends.float64 import FLOAT64, TINY, Array
from infogap.numeric.ball_law import BallLaw
from infogap.numeric.compiler import compile_formulas
from infogap.numeric.exact import ball
from infogap.numeric.precision import working

_OTHER_TAIL = {"logcdf": "sf", "logsf": "cdf"}


def nearest_float(constant: Expr) -> float:
    with working(128):
        return float(ball(constant))


class FloatLaw:
    def __init__(self, balls: BallLaw) -> None:
        self.balls = balls
        self.segments = balls.segments
        self.edges = np.array([nearest_float(edge) for edge in self.segments.edges])
        self._bound: dict[tuple[Expr, bool], Callable[..., tuple[Array, ...]]] = {}

    def raw(self, formula: Expr, points: Array, *, guarded: bool = True) -> Array:
        """One of this law's formulas at points inside its segment; nan where float64 is not to be trusted."""
        with np.errstate(all="ignore"):
            if (formula, guarded) not in self._bound:
                program = compile_formulas((formula,), (x,), guarded=guarded)
                values = (np.float64(nearest_float(self.segments.values[p])) for p in program.parameters)
                self._bound[formula, guarded] = program.bind(FLOAT64, *values)
            return np.broadcast_to(self._bound[formula, guarded](points)[0], points.shape)

    def evaluate(self, quantity: str, points: Array) -> Array:
        """A quantity at a flat array of points anywhere; balls stand in where float64 fails."""
        result = np.full(points.shape, np.nan)
        segment_of = np.searchsorted(self.edges, points) - 1
        interior = np.isfinite(points) & ~np.isin(points, self.edges)
        for segment in np.unique(segment_of[interior]):
            chosen = interior & (segment_of == segment)
            result[chosen] = self._in_segment(quantity, int(segment), points[chosen])
        failed = np.isnan(result) & ~np.isnan(points)
        hard, where = np.unique(points[failed], return_inverse=True)
        result[failed] = np.array([self._in_balls(quantity, point) for point in hard])[where]
        return result

    def _in_segment(self, quantity: str, segment: int, points: Array) -> Array:
        piece = self.segments.piece(segment)
        formula = getattr(piece, quantity.removeprefix("log"))
        value = self.raw(formula, points)
        with np.errstate(all="ignore"):
            result = np.log(value) if quantity in _OTHER_TAIL else value.copy()
            lost = ~((value > TINY) & np.isfinite(value))
            if formula != 0 and lost.any():
                logs = self.raw(log_of(formula), points[lost], guarded=False)
                logs = np.where(logs < np.log(TINY), logs, np.nan)
                result[lost] = logs if quantity in _OTHER_TAIL else np.where(logs < -750, 0.0, np.nan)
            if quantity in _OTHER_TAIL and (large := value > 0.5).any():
                result[large] = np.log1p(-self._in_segment(_OTHER_TAIL[quantity], segment, points[large]))
        return result

    def _in_balls(self, quantity: str, point: float) -> float:
        exact = sp.Rational(point) if np.isfinite(point) else sp.S(point)
        return float(self.balls.values(exact, 17, [quantity])[quantity])
