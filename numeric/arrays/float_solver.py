"""Robust thresholds and robustness for arrays of demands, in float64.

Whatever float64 cannot decide (a regime within rounding, two optima that nearly tie, an underflow)
goes to the certified solver, one value at a time.
"""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Expr

from infogap.core.balls.compiler import bound
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.reading import exact
from infogap.derive.notation import P1, P, a, b, eps_c, w
from infogap.derive.paper import distances, formulas
from infogap.derive.paper.formulas import Branch
from infogap.errors import InputError
from infogap.numeric.answers import GUARANTEED, IN_FLOAT64, INFEASIBLE, REGIMES, TRADEOFF, Robust
from infogap.numeric.arrays.arcs import Arc, Band, FloatArc, underflow
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.demand_table import DemandTable
from infogap.numeric.arrays.float64 import FLOAT64, Array
from infogap.numeric.arrays.float_distance import FloatDistance
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.arrays.operating_curve import Corner, OperatingCurve, operating_curve
from infogap.numeric.thresholds.solver import ThresholdSolver

_CHUNK = 14_336  # keeps the temporaries in cache, and memory flat
_MANY = 2_048  # demands in a chunk, which repay a uniform table
_ROUNDING = 2.0**-48
_NEAR_TIE = 2.0**-44
_NEAR_DISTANCE = 2.0**-30  # a distance may have cancelled

# The demands for which it is one, and for those its threshold, robustness and worst prior.
LocalMaximum = tuple[Any, Sequence[Any]]


def worst_odds(first: Array | float, second: Array | float, demands: Array) -> Array:
    """Q/(1 − Q) for the prior Q at which two errors reach the demand. Both Q and 1 − Q can be had from it."""
    return bound(formulas.odds_at_demand(), (a, b, eps_c), FLOAT64)(first, second, demands)[0]


class FloatSolver:
    def __init__(self, solver: ThresholdSolver) -> None:
        self._solver, setting = solver, solver.landscape.setting
        self._reported = int(setting.is_exchanged)  # the class whose worst prior is wanted
        self._laws = FloatLaw(solver.landscape.class1), FloatLaw(solver.landscape.class2)
        self._weights = tuple(map(nearest_float, setting.weights))
        self._underflow = underflow(self._weights)
        # A prior near 1 loses its digits as a float, so the formulas take the rarer class for their first.
        priors = nearest_float(setting.prior), nearest_float(1 - setting.prior)
        self._rarer = int(priors[1] < priors[0])
        self._constants = np.float64(priors[self._rarer]), np.float64(nearest_float(setting.width))
        self._is_subnormal = min(self._constants) < sys.float_info.min  # then float64 has lost their digits
        self._tables: dict[Arc, DemandTable] = {}
        self._distance = None if setting.model.is_linear else FloatDistance(setting)
        self._doubts = IN_FLOAT64, *setting.model.doubts

    def robust(self, given: Any) -> Robust[Any, Any, Any]:
        demands = _numbers(given, "the demand")
        rows = [np.empty(demands.size) for _ in range(3)]
        codes: Any = np.full(demands.size, REGIMES.index(TRADEOFF), np.int8)
        doubts = dict.fromkeys(self._doubts)
        flat = demands.reshape(-1) if demands.flags.c_contiguous else demands.flat
        with np.errstate(all="ignore"):
            for part in _chunks(demands.size):
                self._fill([row[part] for row in (*rows, codes)], flat[part], doubts)
        threshold, robustness, worst_prior = (row.reshape(demands.shape)[()] for row in rows)
        return Robust(
            regime=_regimes(codes).reshape(demands.shape)[()],
            threshold=threshold,
            robustness=robustness,
            worst_prior=worst_prior,
            doubts=tuple(doubts),
        )

    def robustness(self, demands: Any, thresholds: Any) -> Any:
        return _pairwise(self._robustness, _numbers(demands, "the demand"), thresholds)

    def opportuneness(self, windfalls: Any, thresholds: Any) -> Any:
        return _pairwise(self._opportuneness, _numbers(windfalls, "the windfall"), thresholds)

    @cached_property
    def _curve(self) -> OperatingCurve:
        return operating_curve(self._solver.landscape)

    def _robustness(self, demands: Array, thresholds: Array) -> Array:
        result, unsure = self._horizons(formulas.robustness(), np.maximum, demands, thresholds)
        for index, demand, point in unsure:
            result[index] = float(self._solver.robustness(demand, point, FLOAT_DIGITS).robustness)
        return result

    def _opportuneness(self, windfalls: Array, thresholds: Array) -> Array:
        result, unsure = self._horizons(distances.opportuneness(), np.minimum, windfalls, thresholds)
        for index, windfall, point in unsure:
            result[index] = float(self._solver.opportune(windfall, point, FLOAT_DIGITS).opportuneness)
        return result

    def _horizons(
        self, linear: Expr, brink: Callable[..., Array], levels: Array, thresholds: Array
    ) -> tuple[Array, Iterator[tuple[Any, Expr, Expr]]]:
        """α̂ or β̂, which jumps to infinity at the `brink` of the two errors; and the entries in doubt."""
        first = self._weights[0] * self._laws[0].evaluate("sf", thresholds)
        second = self._weights[1] * self._laws[1].evaluate("cdf", thresholds)
        errors = (second, first) if self._rarer else (first, second)
        formula = bound(linear, (a, b, eps_c, P, w), FLOAT64)
        result = np.maximum(formula(*errors, levels, *self._constants)[0], 0)
        if self._distance:
            result = self._measured(result, worst_odds(first, second, levels))
        edge = brink(first, second)
        is_near = np.abs(levels - edge) <= _ROUNDING * edge + self._underflow
        return result, (
            (i, exact(float(levels[i]), "the level"), self._exact_threshold(float(thresholds[i])))
            for i in np.flatnonzero(is_near | np.isnan(result) | self._is_subnormal)
        )

    def _exact_threshold(self, threshold: float) -> Expr:
        return exact(threshold, "the threshold", infinite=True)

    def _measured(self, linear: Array, odds: Array) -> Array:
        """The model's own distance in place of each |Q − P| that is positive and finite."""
        assert self._distance
        chosen = (linear > 0) & np.isfinite(linear)
        second = 1 / (1 + odds[chosen])
        linear[chosen] = self._distance(odds[chosen] * second, second)
        return linear

    def _fill(self, rows: list[Any], given: Array, doubts: dict[str, None]) -> None:
        """Write one chunk's thresholds, robustness, worst priors, and the index of each regime."""
        curve = self._curve
        demands = given if curve.unit == 1 else given / curve.unit
        least, greatest = (_widened(error, error) for error in (curve.bayes_error, curve.limiting_error))
        span = demands.min(), demands.max()
        if least[1] < span[0] and span[1] < greatest[0]:
            found, unsure = self._most_robust(demands, span)
            _put(rows[:3], slice(None), found)
        else:
            tradeoff = (demands > least[1]) & (demands < greatest[0])
            infeasible, guaranteed = demands < least[0], demands > greatest[1]
            unsure = ~(infeasible | guaranteed)
            found, unsure[tradeoff] = self._most_robust(demands[tradeoff], span)
            _put(rows[:3], tradeoff, found)
            _put(rows, infeasible, (np.nan, 0, np.nan, REGIMES.index(INFEASIBLE)))
            _put(rows, guaranteed, (curve.limiting_threshold, np.inf, np.nan, REGIMES.index(GUARANTEED)))
        if unsure.any():
            hard, where = np.unique(given[unsure], return_inverse=True)
            _put(rows, unsure, np.array([self._certified(demand, doubts) for demand in hard]).T[:, where])

    def _most_robust(self, demands: Array, span: Band) -> tuple[Sequence[Any], Any]:
        """The best local maximum for each demand, and where that is in doubt. All lie within `span`."""
        maxima = list(self._local_maxima(demands, span))
        if len(maxima) == 1 and isinstance(maxima[0][0], slice):
            best, unsure = maxima[0][1], np.zeros(demands.size, dtype=bool)
        else:
            best, unsure = self._greatest(maxima, demands)
        for band in (*self._curve.unsure, (0, self._underflow)):
            if (inside := _within(demands, span, band)) is not None:
                unsure[inside] = True
        if self._is_subnormal:
            unsure[:] = True
        return best, unsure | ~((best[1] > 0) & (best[2] >= 0) & (best[2] <= 1))

    def _greatest(self, maxima: Sequence[LocalMaximum], demands: Array) -> tuple[Sequence[Any], Any]:
        best = [np.full(demands.size, -np.inf) for _ in range(3)]
        unsure = np.zeros(demands.size, dtype=bool)
        for chosen, found in maxima:
            index = np.arange(demands.size) if isinstance(chosen, slice) else chosen
            leader = best[1][chosen]
            lead = found[1] - leader
            if np.isnan(lead.min()):
                unsure[index[np.isnan(lead)]] = True
            better = lead > 0
            rounding = _NEAR_TIE * np.maximum(leader, self._constants[0] / self._constants[1])
            if self._distance:
                rounding = _NEAR_DISTANCE * np.maximum(leader, 0)
            if (level := np.flatnonzero((np.abs(lead) < rounding) & (found[0] != best[0][chosen]))).size:
                # Two maxima that agree over many demands differ by a far tail, so one wins throughout.
                own, challengers = demands[chosen], np.broadcast_to(found[0], lead.shape)
                ends = level[[own[level].argmin(), own[level].argmax()]]
                wins = {self._prefers(own[end], challengers[end], best[0][index[end]]) for end in ends}
                better[level] = True in wins
                unsure[index[level]] |= len(wins) > 1
            if better.all():
                _put(best, chosen, found)
            else:
                won = np.flatnonzero(better)
                _put(best, index[won], [row[won] if np.ndim(row) else row for row in found])
        return best, unsure

    def _prefers(self, demand: float, challenger: float, holder: float) -> bool:
        winner = self._certified(demand * self._curve.unit, {})[0]
        return bool(winner == challenger or abs(winner - challenger) < abs(winner - holder))

    def _local_maxima(self, demands: Array, span: Band) -> Iterator[LocalMaximum]:
        parts: list[Arc | Corner] = [*self._curve.corners, *self._curve.arcs]
        for part in parts:
            if (chosen := _within(demands, span, part.band)) is None:
                continue
            own = demands[chosen]
            if isinstance(part, Arc):
                found = self._table(part).solve(own, are_many=demands.size > _MANY)
                yield chosen, self._answer(part.branch, *found)
            else:
                yield chosen, self._answer(part.branch, part.threshold, worst_odds(*part.errors, own))

    def _answer(self, branch: Branch, threshold: Any, odds: Array) -> Sequence[Any]:
        second = 1 / (1 + odds)
        priors = odds * second, second
        horizon = bound(formulas.horizon(branch.other if self._rarer else branch), (P1, P, w), FLOAT64)
        linear = horizon(priors[self._rarer], *self._constants)[0]
        return threshold, self._measured(linear, odds) if self._distance else linear, priors[self._reported]

    def _table(self, arc: Arc) -> DemandTable:
        if arc not in self._tables:
            curve = FloatArc(arc, self._solver.landscape, self._laws, self._weights)
            self._tables[arc] = DemandTable(curve, self._curve.limiting_error)
        return self._tables[arc]

    def _certified(self, demand: float, doubts: dict[str, None]) -> list[float]:
        found = self._solver.robust(exact(float(demand), "the demand"), FLOAT_DIGITS)
        doubts.update(dict.fromkeys(found.doubts))
        values = (found.threshold, found.robustness, found.worst_prior)
        return [
            *(math.nan if value is None else float(value) for value in values),
            REGIMES.index(found.regime),
        ]


def _regimes(codes: Any) -> Any:
    """Filling is many times faster than looking each name up."""
    names = np.empty(codes.size, dtype=object)
    names.fill(TRADEOFF)
    for regime in (INFEASIBLE, GUARANTEED):
        names[codes == REGIMES.index(regime)] = regime
    return names


def _numbers(given: Any, what: str) -> Array:
    array = float_array(given, what)
    if array.size and np.isnan(array.min()):
        raise InputError(f"{what} is nan")
    return array


def _pairwise(compute: Callable[[Array, Array], Array], given_levels: Array, given_thresholds: Any) -> Any:
    arrays = given_levels, _numbers(given_thresholds, "the threshold")
    try:
        levels, thresholds = np.broadcast_arrays(*arrays)
    except ValueError:
        raise InputError(f"shapes {arrays[0].shape} and {arrays[1].shape} do not broadcast") from None
    result = np.empty(levels.size)
    with np.errstate(all="ignore"):
        for part in _chunks(levels.size):
            result[part] = compute(levels.flat[part], thresholds.flat[part])
    return result.reshape(levels.shape)[()]


def _chunks(size: int) -> Iterator[slice]:
    return (slice(start, start + _CHUNK) for start in range(0, size, _CHUNK))


def _widened(low: float, high: float) -> Band:
    return low * (1 - _ROUNDING), high * (1 + _ROUNDING)


def _within(demands: Array, span: Band, band: Band) -> Any:
    """Which demands lie in a band: None, their indices, or for all of them a slice, which copies nothing."""
    low, high = _widened(*band)
    if not demands.size or span[1] < low or span[0] > high:
        return None
    if low <= span[0] and span[1] <= high:
        return slice(None)
    inside = np.flatnonzero((demands >= low) & (demands <= high))
    return inside if inside.size else None


def _put(rows: Sequence[Array], where: Any, values: Any) -> None:
    for row, value in zip(rows, values, strict=True):
        row[where] = value
