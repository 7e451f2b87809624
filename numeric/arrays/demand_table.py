"""The root of Eq. 8 along one arc of the operating curve, for many demands.

c(θ) has a double root at θl, so θ is smooth in the depth s = √log(c_top/c), and the tables are uniform in
s. A coarse table and one Newton step give full accuracy, with a bracketing solver behind them. For large
arrays those answers fill a fine table, which is used wherever it reproduces them between its nodes.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from infogap.core.balls.compiler import bound
from infogap.derive.notation import a, b, eps_c
from infogap.derive.paper import formulas
from infogap.numeric.arrays.float64 import FLOAT64, Array
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.arrays.operating_curve import Arc

_COARSE, _FINE = 512, 2048  # steps
_ROUGHNESS = 1e-6  # of a fourth difference against a first, past which a coarse cubic is not trusted
_RESIDUAL = 3e-7  # in coarse steps, past which one Newton step is not enough
_AGREEMENT = 2.0**-49  # asked of the fine table, times the condition number
_STEADY = 2.0**-42

# The cubic through the values at -1, 0, 1 and 2, by rising power; and its value one step past four nodes.
_CUBIC = np.linalg.inv(np.vander([-1.0, 0.0, 1.0, 2.0], increasing=True))
_ONE_MORE = np.array([4.0, -6.0, 4.0, -1.0])


def worst_odds(first: Array | float, second: Array | float, demands: Array) -> Array:
    """Q/(1 − Q) for the prior Q at which two errors reach the demand. Both Q and 1 − Q can be had from it."""
    return bound(formulas.odds_at_demand(), (a, b, eps_c), FLOAT64)(first, second, demands)[0]


class DemandTable:
    """`curve` maps thresholds to (c(θ), ε1, ε2). Answers are nan where float64 cannot find them."""

    def __init__(self, arc: Arc, curve: Callable[[Array], tuple[Array, Array, Array]]) -> None:
        self._arc, self._curve = arc, curve
        spans_magnitudes = arc.near * arc.far > 0 and not 1 / 8 < arc.near / arc.far < 8
        self._nodes = (np.geomspace if spans_magnitudes else np.linspace)(arc.near, arc.far, _COARSE + 1)
        self._deepest, self._coarse = self._tabulate()

    def solve(self, demands: Array) -> tuple[Array, Array]:
        """The threshold, and the odds of the worst prior, for each demand."""
        if demands.size <= 2 * _FINE:
            return self._by_newton(demands)
        index, t = _locate(self._depth(demands) * (_FINE / self._deepest), _FINE)
        threshold, odds = (
            _horner([row.take(index, mode="wrap") for row in cubics], t) for cubics in self._fine
        )
        np.exp(odds, out=odds)
        if (failed := np.isnan(threshold)).any():
            threshold[failed], odds[failed] = self._by_newton(demands[failed])
        return threshold, odds

    def _by_newton(self, demands: Array) -> tuple[Array, Array]:
        depth, step = self._depth(demands), self._deepest / _COARSE
        index, t = _locate(depth / step, _COARSE)
        c0, c1, c2, c3 = (row.take(index) for row in self._coarse)
        threshold = c0 + t * (c1 + t * (c2 + t * c3))
        reached, first, second = self._curve(threshold)
        shortfall = (reached - demands) / (demands * depth * (2 * step))
        threshold += shortfall * (c1 + t * (2 * c2 + 3 * t * c3))
        # The odds are stationary at the root, so the errors from before the Newton step are good enough.
        odds = worst_odds(first, second, demands)
        if (failed := ~(np.abs(shortfall) < _RESIDUAL)).any():
            threshold[failed], odds[failed] = self._by_bracketing(demands[failed])
        return threshold, odds

    def _depth(self, demands: Array) -> Array:
        depth = self._arc.band[1] / demands
        return np.sqrt(np.log(np.maximum(depth, 1, out=depth), out=depth), out=depth)

    def _profile(self, nodes: Array) -> tuple[Array, Array]:
        """The nodes that float64 can evaluate, and their depths, which never fall."""
        inner = self._depth(self._curve(nodes[1:])[0])
        usable = np.isfinite(inner)
        return np.append(nodes[0], nodes[1:][usable]), np.maximum.accumulate(np.append(0, inner[usable]))

    def _tabulate(self) -> tuple[float, Array]:
        nodes, depths = self._profile(self._nodes)
        wanted = np.linspace(0, depths[-1], _COARSE + 1)
        table = np.interp(wanted, depths, nodes)
        rates = np.gradient(table, wanted[1], edge_order=2)[1:]
        for _ in range(2):
            table[1:] += rates * (wanted[1:] - self._depth(self._curve(table[1:])[0]))
            table = np.clip(table, self._nodes.min(), self._nodes.max())
        cubics = _cubics(table)
        wobble = np.abs(np.pad(np.diff(table, 4), (1, 2), "edge"))
        cubics[:, ~(wobble <= _ROUGHNESS * np.abs(np.diff(table)))] = np.nan
        return depths[-1], cubics

    @cached_property
    def _fine(self) -> list[Array]:
        depths = np.linspace(0, self._deepest, 2 * _FINE + 1)
        tables, agrees = [], np.ones(_FINE, dtype=bool)
        thresholds, odds = self._by_newton(self._arc.band[1] * np.exp(-(depths[1:] ** 2)))
        for values, floor in ((thresholds, 0), (np.log(odds), 1)):  # the log is the smoother
            nodes, midway = np.append(np.nan, values[1::2]), values[::2]
            cubics = _cubics(nodes)
            sensitivity = np.abs(cubics[1]) / (2 * depths[1::2] * depths[2])  # d(value)/d(log c)
            miss = np.abs(_horner(list(cubics.copy()), np.full(_FINE, 0.5)) - midway)
            agrees &= miss <= _AGREEMENT * (floor + np.abs(midway) + sensitivity)
            tables.append(cubics)
        # One midpoint can agree by luck, at an inflection of the error; three in a row do not.
        padded = np.pad(agrees, 1, "edge")
        tables[0][:, ~(padded[:-2] & agrees & padded[2:])] = np.nan
        return tables

    @cached_property
    def _brackets(self) -> tuple[Array, Array]:
        near, far = self._arc.near, self._arc.far
        closing_in = (far - near) * 2.0 ** -np.arange(10, 1000 if near * far == 0 or abs(far) > 1e15 else 54)
        nodes = np.unique(np.concatenate([self._nodes, near + closing_in, far - closing_in]))
        return self._profile(nodes if near < far else nodes[::-1])

    def _by_bracketing(self, demands: Array) -> tuple[Array, Array]:
        from scipy.optimize.elementwise import find_root

        (nodes, depths), depth = self._brackets, self._depth(demands)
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
        (a0, b0), (a1, b1), errors = (self._curve(points)[1:] for points in (*sides, threshold))
        odds = worst_odds(*errors, demands)
        first_order = worst_odds(a0, b1, demands) - worst_odds(a1, b0, demands)
        second_order = worst_odds(a0, b0, demands) + worst_odds(a1, b1, demands) - 2 * odds
        is_steady = np.abs(np.where(pinned, first_order, second_order)) <= _STEADY * odds * (1 + 1 / depth)
        return threshold, np.where(is_steady, odds, np.nan)


def _cubics(table: Array) -> Array:
    """Four rows of coefficients, with a column for each step of the table."""
    padded = np.concatenate([[_ONE_MORE @ table[:4]], table, [_ONE_MORE @ table[:-5:-1]]])
    steps = len(table) - 1
    cubics = _CUBIC @ np.array([padded[shift : shift + steps] - table[:-1] for shift in range(4)])
    cubics[0] = table[:-1]
    return cubics


def _locate(position: Array, steps: int) -> tuple[Array, Array]:
    """The step that holds each position, and the place within it: nan past the end of the table."""
    index = np.fmin(position, steps - 1).astype(np.intp)
    t = position - index
    t[t > 1.001] = np.nan
    return index, t  # type: ignore[return-value]


def _horner(coefficients: Sequence[Array], t: Array) -> Array:
    """Overwrites the last coefficient."""
    *lower, value = coefficients
    for coefficient in reversed(lower):
        value *= t
        value += coefficient
    return value
