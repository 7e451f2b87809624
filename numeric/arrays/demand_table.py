"""The root of Eq. 8 along one arc of the operating curve, for many demands.

An `InverseFit` gives it to full accuracy. For large arrays the fit fills a uniform table of quintics, which
is used wherever it reproduces the fit.
"""

from functools import cached_property

import numpy as np

from infogap.numeric.arrays.arcs import FloatArc
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.arrays.inverse_fit import InverseFit, condition, polynomials_at

_STEPS = 1024
_AGREEMENT = 2.0**-51  # asked of the quintics, times the condition number

# The quintic through the values at -2 to 3, by rising power; and its value one step before six nodes.
_QUINTIC = np.linalg.inv(np.vander(np.arange(-2.0, 4), increasing=True))
_ONE_MORE = np.array([6.0, -15.0, 20.0, -15.0, 6.0, -1.0])
_MISS = np.concatenate([[24, 8], np.full(_STEPS - 4, 5), [8, 24]])[:, None] / 1024  # per sixth difference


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
    """No demand above `greatest` is asked of it. Answers are nan where the fit fails."""

    def __init__(self, curve: FloatArc, greatest: float) -> None:
        self._curve, self._greatest, self._fit = curve, greatest, InverseFit(curve)

    def solve(self, demands: Array, *, are_many: bool) -> tuple[Array, Array]:
        """The threshold, and the odds of the worst prior, for each demand."""
        depths = self._curve.depths(demands)
        rows = self._quintics(depths) if are_many else self._fit(depths)
        threshold, odds = rows[:, 0], rows[:, 1].copy()  # only a contiguous exponential is vectorised
        np.exp(odds, out=odds)
        if are_many and np.isnan(odds.min()):
            failed = np.flatnonzero(np.isnan(odds))
            rows = self._fit(depths[failed])
            threshold[failed], odds[failed] = rows[:, 0], np.exp(rows[:, 1])
        return threshold, odds

    @cached_property
    def _quintics(self) -> _Quintics:
        shallowest, deepest = self._curve.end_depths
        (wanted,) = self._curve.depths(np.array([self._greatest]))
        return _Quintics(self._fit, max(shallowest, wanted), deepest)
