"""An arc of the operating curve, and its demands and worst priors at given thresholds.

c(θ) has a double root at θl, so θ is smooth in the depth √log(c_peak/c), which stands for the demand here.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from flint import arb
from sympy import Expr, cancel

from infogap.core.balls.compiler import bound
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import rising, working
from infogap.core.balls.real import BALLS
from infogap.derive.notation import a, b, u, v
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.numeric.arrays.float64 import FLOAT64, Array
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.points import InnerPoint, Point
from infogap.numeric.thresholds.ratio import Ratio

ZERO, NEAR, FAR = range(3)  # the origins from which a threshold may be measured
_BITS = 96

Band = tuple[float, float]  # the least and the greatest demand


@dataclass(frozen=True, eq=False)
class Arc:
    """c(θ) falls strictly from `near`, the end towards θl, to `far`. Demands are multiples of `unit`."""

    branch: Branch
    band: Band
    near: float
    far: float
    length: float  # far − near, with its digits
    peak: float  # about where c(θ) would turn if it went on past `near`; at θl it turns at once
    unit: float
    ends: tuple[Point, Point]
    ratio: Ratio


@cache
def _curve_odds() -> Expr:
    """Q(θ)/(1 − Q(θ))."""
    return cancel(formulas.curve_prior() / (1 - formulas.curve_prior()))


def underflow(weights: tuple[float, ...]) -> float:
    """A smaller error may be a tail that underflowed."""
    return max(1, *weights) * 1e-305


class FloatArc:
    """Its samples are two rows: the depths, and the log odds of Q(θ). They are nan where balls fail too."""

    def __init__(
        self, arc: Arc, landscape: Landscape, laws: tuple[FloatLaw, FloatLaw], weights: tuple[float, ...]
    ) -> None:
        self.arc, self._landscape, self._weights = arc, landscape, weights
        self._segments = [(law, law.segments.find(arc.ratio.low)) for law in laws]
        self.end_depths = self.depths(np.array([arc.band[1], max(arc.band[0], TINY)]))

    def depths(self, demands: Array) -> Array:
        depth = self.arc.peak / demands
        return np.sqrt(np.log(np.maximum(depth, 1, out=depth), out=depth), out=depth)

    def in_floats(self, thresholds: Array) -> Array:
        weight1, weight2 = self._weights
        first = weight1 * self._quantity(0, "sf", thresholds)
        second = weight2 * self._quantity(1, "cdf", thresholds)
        densities = self._quantity(0, "pdf", thresholds), self._quantity(1, "pdf", thresholds)
        # Only the ratio of u and v matters, and a product of two small tails would underflow.
        ratio = densities[1] / densities[0] * (weight2 / weight1)
        demands = bound(formulas.curve_demand(), (a, b, u, v), FLOAT64)(first, second, 1, ratio)[0]
        odds = bound(_curve_odds(), (u, v), FLOAT64)(1, ratio)[0]
        rows = np.array([self.depths(demands / self.arc.unit), np.log(odds)])
        is_kept = (demands > underflow(self._weights)) & (np.minimum(*densities) > TINY) & np.isfinite(ratio)
        if not is_kept.all():
            rows[:, ~is_kept] = self.in_balls(ZERO, thresholds[~is_kept])
        return rows

    def in_balls(self, origin: int, offsets: Array) -> Array:
        with self._landscape.searching():
            demands, log_odds = np.transpose([self._at(origin, offset) for offset in offsets.tolist()])
        return np.array([self.depths(demands), log_odds])

    def _quantity(self, index: int, name: str, points: Array) -> Array:
        law, segment = self._segments[index]
        values = law.raw(getattr(law.segments.piece(segment), name), points)
        if (failed := ~np.isfinite(values)).any():
            values = values.copy()
            values[failed] = law.in_floats(name, segment, points[failed])
        return values

    def _at(self, origin: int, offset: float) -> tuple[float, float]:
        arc, errors = self.arc, self._landscape.errors
        cancelled = max(0, math.frexp((offset, arc.near, arc.far)[origin])[1] - math.frexp(offset)[1])
        for bits in rising(_BITS + cancelled // 64 * 64, 0):  # in steps, since constants are kept for each
            with working(bits):
                start = arb(0) if origin == ZERO else arc.ends[origin - NEAR].ball()
                place = InnerPoint((start + offset).mid(), arc.ratio.low)
                ratio = (log_ratio := arc.ratio.at(place)).exp()
                demand = errors.curve_demand(log_ratio, place, place)
                if min(demand.rel_accuracy_bits(), ratio.rel_accuracy_bits()) > 56:
                    first, second = map(ball, errors.setting.weights)
                    (odds,) = bound(_curve_odds(), (u, v), BALLS)(first, second * ratio)
                    return float(demand / arc.unit), float(odds.log())
        return math.nan, math.nan
