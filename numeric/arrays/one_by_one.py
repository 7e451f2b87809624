"""Arrays of demands for the variants of the two-class problem."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.reading import exact
from infogap.errors import InputError
from infogap.numeric.answers import in_digits, results_in
from infogap.numeric.solver import Solver


@dataclass(frozen=True)
class OneByOne:
    """Arrays for a solver that has no float64 path: each value is certified, and then rounded."""

    solver: Solver

    def robust(self, demands: Any) -> Any:
        given = np.asarray(demands, dtype=object)
        rows = [
            in_digits(partial(self.solver.robust, exact(demand, "the demand")), None) for demand in given.flat
        ]
        if not rows:
            raise InputError("give at least one demand")
        columns = {}
        for name in results_in(rows[0]).keys() - {"axis"}:
            is_number = name in ("threshold", "robustness", "worst_prior")
            column = np.empty(len(rows), dtype=float if is_number else object)  # where None becomes nan
            for index, row in enumerate(rows):
                column[index] = getattr(row, name)
            columns[name] = column.reshape(given.shape)[()]
        doubts = tuple(dict.fromkeys(reason for row in rows for reason in row.doubts))
        return replace(rows[0], **columns, ties=() if given.ndim else rows[0].ties, doubts=doubts)

    def robustness(self, demands: Any, thresholds: Any) -> Any:
        try:
            pairs = np.broadcast(np.asarray(demands, dtype=object), np.asarray(thresholds, dtype=object))
        except ValueError:
            raise InputError("the demands and the thresholds do not broadcast") from None
        exactly = ((exact(c, "the demand"), exact(at, "the threshold", infinite=True)) for c, at in pairs)
        found = [float(self.solver.robustness(*pair, FLOAT_DIGITS).robustness) for pair in exactly]
        return np.array(found).reshape(pairs.shape)[()]
