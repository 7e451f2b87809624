"""A small linear programme in exact fractions, to which constraints are added one at a time.

Solvers in floating point cannot tell a tie from a near one, and here ties decide whether a rule randomises.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat

from infogap.core.clock import check_clock
from infogap.errors import Undecided

_PIVOTS = 100  # for each constraint


class Programme:
    """Minimise costs·v for v ≥ 0, subject to row·v ≥ bound for each constraint; no cost is negative.

    It is the revised simplex method on the dual, whose origin is feasible and whose columns are the
    constraints, so that a new constraint needs only a few more pivots.
    """

    def __init__(self, costs: Sequence[fmpq]) -> None:
        size = len(costs)
        self._costs = fmpq_mat(size, 1, costs)
        self._rows = [[fmpq(int(i == j)) for j in range(size)] for i in range(size)]  # v ≥ 0
        self._bounds = [fmpq(0)] * size
        self._basis = list(range(size))  # the constraints that hold with equality

    def require(self, row: Sequence[fmpq | int], bound: fmpq | int) -> int:
        """Add a constraint, and return its key in the duals."""
        self._rows.append([fmpq(entry) for entry in row])
        self._bounds.append(fmpq(bound))
        return len(self._rows) - 1

    def solve(self) -> tuple[list[fmpq], dict[int, fmpq]]:
        """The optimal v, and the dual of each active constraint. Both are feasible, with equal objectives."""
        everything, size, stalled = fmpq_mat(self._rows), len(self._basis), False
        for _ in range(_PIVOTS * len(self._rows)):
            check_clock()
            active = fmpq_mat([self._rows[i] for i in self._basis])
            point = active.solve(fmpq_mat(size, 1, [self._bounds[i] for i in self._basis]))
            duals = active.transpose().solve(self._costs).entries()
            shortfall = [
                bound - value
                for bound, value in zip(self._bounds, (everything * point).entries(), strict=True)
            ]
            violated = [i for i, gap in enumerate(shortfall) if gap > 0]
            if not violated:
                return point.entries(), dict(zip(self._basis, duals, strict=True))
            # After a pivot that gained nothing, Bland's rule prevents a cycle.
            entering = violated[0] if stalled else max(violated, key=shortfall.__getitem__)
            direction = active.transpose().solve(fmpq_mat(size, 1, self._rows[entering])).entries()
            limits = [(duals[k] / rate, self._basis[k], k) for k, rate in enumerate(direction) if rate > 0]
            if not limits:
                raise Undecided("the linear programme has no solution")
            gain, _, leaving = min(limits)
            self._basis[leaving], stalled = entering, gain == 0
        raise Undecided("the linear programme was not solved within its budget of pivots")
