"""The root of Eq. 8 along one arc of the operating curve, for many demands.

c(θ) has a double root at θl, so θ is smooth in the depth s = √log(c_peak/c). An `InverseFit` in s gives full
accuracy, with a bracketing solver behind it. For large arrays the fit fills a uniform table of quintics,
which is used wherever it reproduces the fit.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from infogap.core.balls.compiler import bound
from infogap.derive.notation import a, b, eps_c
from infogap.derive.paper import formulas
from infogap.numeric.arrays.float64 import FLOAT64, Array
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.arrays.inverse_fit import InverseFit, condition, polynomials_at
from infogap.numeric.arrays.operating_curve import Arc

_STEPS, _BRACKETS = 1024, 128
_AGREEMENT = 2.0**-51  # asked of the quintics, times the condition number
_STEADY = 2.0**-42

# The quintic through the values at -2 to 3, by rising power; and its value one step before six nodes.
_QUINTIC = np.linalg.inv(np.vander(np.arange(-2.0, 4), increasing=True))
_ONE_MORE = np.array([6.0, -15.0, 20.0, -15.0, 6.0, -1.0])
_MISS = np.concatenate([[24, 8], np.full(_STEPS - 4, 5), [8, 24]])[:, None] / 1024  # per sixth difference


def worst_odds(first: Array | float, second: Array | float, demands: Array) -> Array:
    """Q/(1 − Q) for the prior Q at which two errors reach the demand. Both Q and 1 − Q can be had from it."""
    return bound(formulas.odds_at_demand(), (a, b, eps_c), FLOAT64)(first, second, demands)[0]


def _depth(top: float, demands: Array) -> Array:
    depth = top / demands
    return np.sqrt(np.log(np.maximum(depth, 1, out=depth), out=depth), out=depth)


class _Quintics:
    """A fit on uniform steps, which need no search. Each passes through six nodes, or is nan if it misses."""

    def __init__(self, fit: InverseFit, shallowest: float, deepest: float) -> None:
        self._shallowest, self._step = shallowest, max((deepest - shallowest) / _STEPS, TINY)
        depths = self._shallowest + np.arange(_STEPS + 1) * self._step
        nodes = fit(depths, quorum=3)  # an end may be singular, and no demand so near it
        padded = nodes
        for _ in range(2):
            ends = [end[0] + _ONE_MORE @ (end - end[0]) for end in (padded[:6], padded[:-7:-1])]
            padded = np.concatenate([ends[:1], padded, ends[1:]])
        offsets = np.array([padded[shift : shift + _STEPS] for shift in range(6)]) - nodes[:-1]
        quintics = np.full((6, _STEPS + 1, 2), np.nan)  # the last step stands for all beyond
        quintics[:, :-1] = (_QUINTIC @ offsets.reshape(6, -1)).reshape(offsets.shape)
        quintics[0, :-1] = nodes[:-1]
        sixth = np.abs(np.diff(nodes, 6, axis=0)).take(np.arange(-3, _STEPS - 2), axis=0, mode="clip")
        allowed = _AGREEMENT * condition(nodes[:-1], quintics[1, :-1] / self._step, depths[1:])
        agrees = _MISS * np.maximum(sixth[:-1], sixth[1:]) <= allowed
        quintics[0, :-1][~(agrees[:, 0] & agrees[:, 1])] = np.nan
        self._powers = quintics  # by power, step and quantity

    def __call__(self, depths: Array) -> Array:
        position = (depths - self._shallowest if self._shallowest else depths) * (1 / self._step)
        index, t = position.astype(np.intp), np.empty((len(depths), 2))
        position -= index
        t[:, 0] = t[:, 1] = position
        return polynomials_at(self._powers, index, t)


class DemandTable:
    """`curve` maps thresholds to c(θ), ε1, ε2 and the odds of Q(θ). Answers are nan where float64 fails."""

    def __init__(self, arc: Arc, curve: Callable[[Array], tuple[Array, ...]], greatest: float) -> None:
        self._arc, self._curve = arc, curve
        bottom, top = max(arc.band[0], TINY), arc.band[1]
        depths = _depth(self._arc.peak, np.array([top, bottom]))
        self._fit = InverseFit(self._sample, (arc.near, arc.far), (depths[0], depths[1]))
        self._tabulated = _depth(self._arc.peak, np.array([min(top, greatest), bottom]))

    def solve(self, demands: Array, *, are_many: bool) -> tuple[Array, Array]:
        """The threshold, and the odds of the worst prior, for each demand."""
        depths = _depth(self._arc.peak, demands)
        rows = self._quintics(depths) if are_many else self._fit(depths)
        threshold, odds = rows[:, 0], rows[:, 1].copy()  # only a contiguous exponential is vectorised
        np.exp(odds, out=odds)
        if np.isnan(odds.min()):
            failed = np.flatnonzero(np.isnan(odds))
            rows = self._fit(depths[failed])
            threshold[failed], odds[failed] = rows[:, 0], np.exp(rows[:, 1])
            if (failed := failed[np.isnan(rows[:, 1])]).size:
                threshold[failed], odds[failed] = self._by_bracketing(demands[failed])
        return threshold, odds

    @cached_property
    def _quintics(self) -> _Quintics:
        return _Quintics(self._fit, *self._tabulated)

    def _sample(self, thresholds: Array) -> tuple[Array, Array]:
        demands, _, _, odds = self._curve(thresholds)
        return _depth(self._arc.peak, demands), np.log(odds)

    @cached_property
    def _brackets(self) -> tuple[Array, Array]:
        """Thresholds that float64 can evaluate, and their depths, which never fall."""
        near, far = self._arc.near, self._arc.far
        closing_in = (far - near) * 2.0 ** -np.arange(10, 1000 if near * far == 0 or abs(far) > 1e15 else 54)
        spans_magnitudes = near * far > 0 and not 1 / 8 < near / far < 8
        spread = (np.geomspace if spans_magnitudes else np.linspace)(near, far, _BRACKETS + 1)
        nodes = np.unique(np.concatenate([spread, near + closing_in, far - closing_in]))
        nodes = nodes if near < far else nodes[::-1]
        inner = _depth(self._arc.band[1], self._curve(nodes[1:])[0])
        usable = np.isfinite(inner)
        return np.append(nodes[0], nodes[1:][usable]), np.maximum.accumulate(np.append(0, inner[usable]))

    def _by_bracketing(self, demands: Array) -> tuple[Array, Array]:
        from scipy.optimize.elementwise import find_root

        (nodes, depths), depth = self._brackets, _depth(self._arc.band[1], demands)
        index = np.searchsorted(depths, depth)
        ends = nodes.take([np.maximum(index - 2, index > 1), index + 1], mode="clip")
        found = find_root(
            lambda threshold, demand: self._curve(threshold)[0] / demand - 1,
            (ends.min(axis=0), ends.max(axis=0)),
            args=(demands,),
        )
        # Where a density is singular, the root can be nearer to the end of the arc than any float is.
        before, after = np.append(nodes, self._arc.far).take([index - 1, index], mode="clip")
        pinned = (before != after) & (np.abs(after - before) <= 4 * np.spacing(np.abs(after)) + TINY)
        threshold = np.where(
            pinned, np.where(index > 1, after, before), np.where(found.success, found.x, np.nan)
        )
        # The nearest float stands for the root only if the odds do not change between floats: to second
        # order around a stationary point, and to first order where the root is pinned.
        step = np.spacing(np.abs(threshold))
        sides = np.where(pinned, [before, after], [threshold - step, threshold + step])
        (a0, b0), (a1, b1), (first, second) = (self._curve(at)[1:3] for at in (*sides, threshold))
        odds = worst_odds(first, second, demands)
        first_order = worst_odds(a0, b1, demands) - worst_odds(a1, b0, demands)
        second_order = worst_odds(a0, b0, demands) + worst_odds(a1, b1, demands) - 2 * odds
        is_steady = np.abs(np.where(pinned, first_order, second_order)) <= _STEADY * odds * (1 + 1 / depth)
        return threshold, np.where(is_steady, odds, np.nan)
