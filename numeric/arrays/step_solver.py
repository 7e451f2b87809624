"""Arrays of demands for classes with atoms.

Under a linear model the greatest α̂ is the upper envelope of lines in the demand, one for each cut. So a cut
that is proved best at two demands is best between them, and only a few demands need the certified solver.
Under another distance that holds on each side of θl, and the other side must be shown to stay behind.
"""

from typing import Any

import numpy as np
from sympy import Expr

from infogap.core.reading import exact
from infogap.numeric.answers import TRADEOFF, Robust, in_digits
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.arrays.float_atoms import meant
from infogap.numeric.arrays.float_solver import FloatSolver, worst_odds
from infogap.numeric.arrays.one_by_one import OneByOne
from infogap.numeric.thresholds.sides import losing_robustness

_AGREEMENT = 1e-11  # between float64 and the certified solver, at both ends of a range that float64 fills


class StepSolver(FloatSolver):
    def robust(self, given: Any) -> Robust[Any, Any, Any]:
        if np.ndim(given) == 0 or not np.size(given):
            return OneByOne(self._solver).robust(given)
        demands = float_array(given, "the demand")
        levels, where = np.unique(demands, return_inverse=True)
        numbers, regimes = np.empty((3, len(levels))), np.empty(len(levels), dtype=object)
        solved: dict[int, Robust[Any, Any, Any]] = {}

        def solve(index: int) -> Robust[Any, Any, Any]:
            if index not in solved:
                demand = exact(float(levels[index]), "the demand")
                found = solved[index] = in_digits(lambda digits: self._solver.robust(demand, digits), None)
                numbers[:, index] = found.threshold, found.robustness, found.worst_prior
                regimes[index] = found.regime
            return solved[index]

        ranges = [(0, len(levels) - 1)]
        while ranges:
            low, high = ranges.pop()
            first, last = solve(low), solve(high)
            if high - low < 2:
                continue
            if (filled := self._between(first, last, levels[low : high + 1])) is None:
                ranges += [(low, (low + high) // 2), ((low + high) // 2, high)]
            else:
                numbers[:, low + 1 : high], regimes[low + 1 : high] = filled[:, 1:-1], first.regime
        threshold, robustness, worst_prior = (row[where].reshape(demands.shape) for row in numbers)
        return Robust(
            regime=regimes[where].reshape(demands.shape),
            threshold=threshold,
            robustness=robustness,
            worst_prior=worst_prior,
            attained=all(found.attained for found in solved.values()),
            doubts=(
                *dict.fromkeys([*self._doubts, *(why for found in solved.values() for why in found.doubts)]),
            ),
        )

    def _between(
        self, first: Robust[Any, Any, Any], last: Robust[Any, Any, Any], levels: Array
    ) -> Array | None:
        """The three numbers at each level, if the answers at the two ends fix them."""
        if (first.regime, first.threshold) != (last.regime, last.threshold):
            return None
        ends = np.array(
            [[end.threshold, end.robustness, end.worst_prior] for end in (first, last)], dtype=float
        ).T
        if first.regime != TRADEOFF:
            return np.repeat(ends[:, :1], len(levels), axis=1)
        if self._distance and not self._stays_ahead(first.robustness, float(levels[-1])):
            return None
        at = np.array([first.threshold])
        above, below = (
            weight * law.evaluate(name, at)
            for weight, law, name in zip(self._weights, self._laws, ("sf", "cdf"), strict=True)
        )
        with np.errstate(all="ignore"):
            odds = worst_odds(above, below, levels)
            prior = (1 if self._reported else odds) / (1 + odds)
        filled = np.array([np.broadcast_to(at, levels.shape), self.robustness(levels, at), prior])
        return filled if np.allclose(filled[:, [0, -1]], ends, rtol=_AGREEMENT, atol=0) else None

    def _stays_ahead(self, least: float, greatest_demand: float) -> bool:
        """On each side α̂ rises with the demand."""
        with self._solver.landscape.searching():
            rival = losing_robustness(self._solver.landscape, exact(greatest_demand, "the demand"))
            return bool(rival < least * (1 - _AGREEMENT))

    def _exact_threshold(self, threshold: float) -> Expr:
        return meant(self._laws, threshold)
