"""Arrays of demands for the variants of the two-class problem."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sympy import Expr

from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.reading import exact
from infogap.errors import InputError
from infogap.numeric.answers import in_digits, results_in
from infogap.numeric.arrays.conversion import require_unmasked
from infogap.numeric.solver import Solver


@dataclass(frozen=True)
class OneByOne:
    """Arrays for a solver that has no float64 path: each value is certified, and then rounded."""

    solver: Solver

    def robust(self, demands: Any) -> Any:
        return self._stacked(self.solver.robust, demands, "demand")

    def opportune(self, windfalls: Any) -> Any:
        return self._stacked(lambda level, n: self.solver.opportune(level, None, n), windfalls, "windfall")

    def _stacked(self, solve: Callable[[Expr, int], Any], levels: Any, what: str) -> Any:
        given = _objects(levels, f"the {what}")
        rows = [in_digits(partial(solve, exact(level, f"the {what}")), None) for level in given.flat]
        if not rows:
            raise InputError(f"give at least one {what}")
        columns = {}
        for name in results_in(rows[0]).keys() - {"axis"}:
            is_number = name in ("threshold", "robustness", "worst_prior", "opportuneness", "best_prior")
            column = np.empty(len(rows), dtype=float if is_number else object)  # where None becomes nan
            for index, row in enumerate(rows):
                column[index] = getattr(row, name)
            columns[name] = column.reshape(given.shape)[()]
        doubts = tuple(dict.fromkeys(reason for row in rows for reason in row.doubts))
        no_rates: dict[str, Any] = dict.fromkeys(("error_rates", "reject_rates", "misclassified"))
        first = replace(rows[0], ties=(), just_below=(), **no_rates) if given.ndim else rows[0]
        return replace(first, **columns, attained=all(row.attained for row in rows), doubts=doubts)

    def robustness(self, demands: Any, thresholds: Any) -> Any:
        solve = self.solver.robustness
        return _pairwise(lambda c, at: solve(c, at, FLOAT_DIGITS).robustness, demands, thresholds, "demand")

    def opportuneness(self, windfalls: Any, thresholds: Any) -> Any:
        solve = self.solver.opportune
        return _pairwise(
            lambda r, at: solve(r, at, FLOAT_DIGITS).opportuneness, windfalls, thresholds, "windfall"
        )


def _objects(given: Any, what: str) -> Any:
    require_unmasked(given, what)
    return np.asarray(given, dtype=object)


def _pairwise(horizon: Callable[[Expr, Expr], Any], levels: Any, thresholds: Any, what: str) -> Any:
    arrays = _objects(levels, f"the {what}"), _objects(thresholds, "the threshold")
    try:
        pairs = np.broadcast(*arrays)
    except ValueError:
        raise InputError(f"the {what}s and the thresholds do not broadcast") from None
    exactly = (
        (exact(level, f"the {what}"), exact(at, "the threshold", infinite=True)) for level, at in pairs
    )
    return np.array([float(horizon(*pair)) for pair in exactly]).reshape(pairs.shape)[()]
