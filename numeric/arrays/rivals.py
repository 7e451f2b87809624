"""Lower bounds on the greatest robustness, for all demands at once.

For a fixed threshold, α̂ is a line in the demand. The optimum is above every such line, so whatever lies under
one of them is not the optimum.
"""

from itertools import islice
from typing import NamedTuple

from flint import arb

from infogap.core.balls.compiler import bound
from infogap.core.balls.constants import ball
from infogap.core.balls.real import BALLS
from infogap.derive.notation import P, a, b, eps_c, w
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.numeric.thresholds.goals import Errors
from infogap.numeric.thresholds.points import Point

_MAX_RIVALS = 200  # the latest, which are the nearest to where a search is


class Line(NamedTuple):
    start: arb
    rate: arb

    def at(self, demand: arb) -> arb:
        return self.start + self.rate * demand


class Rivals:
    """The thresholds seen so far. `scale` is about the size of the demands."""

    def __init__(self, errors: Errors, scale: arb) -> None:
        self._errors, self._scale = errors, scale
        self._constants = ball(errors.setting.prior), ball(errors.setting.width)
        self._formulas = {
            branch: bound(formulas.linear_robustness(branch), (a, b, eps_c, P, w), BALLS) for branch in Branch
        }
        # Under a distance that is not linear, only thresholds on one side of θl compare as their lines do.
        shared: dict[Point, Line | None] = {}
        self._seen = {branch: shared if errors.setting.model.is_linear else {} for branch in Branch}

    def line(self, branch: Branch, a_at: Point, b_at: Point) -> Line | None:
        """With ε1 taken at one place and ε2 at another. None unless those errors are on the branch."""
        first, second = self._errors.at(a_at, b_at)
        if not (first < second if branch is Branch.PAPER else first > second):
            return None
        start, end = (self._formulas[branch](first, second, c, *self._constants)[0] for c in (0, self._scale))
        return Line(start, (end - start) / self._scale)

    def see(self, branch: Branch, point: Point) -> Line | None:
        seen = self._seen[branch]
        if point not in seen:
            seen[point] = self.line(branch, point, point)
        return seen[point]

    def beat(self, branch: Branch, first: tuple[arb, arb], last: tuple[arb, arb]) -> bool:
        """Whether one is above both pairs of a demand and a robustness, and so above the chord between."""
        lines = filter(None, islice(reversed(self._seen[branch].values()), _MAX_RIVALS))
        return any(
            start + rate * first[0] > first[1] and start + rate * last[0] > last[1] for start, rate in lines
        )
