"""One threshold, beyond the paper's case: a marker that falls with class 2, and an interval of priors."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.values import Value, is_infinite
from infogap.core.language.algebra import ball
from infogap.core.reading import compare
from infogap.derive.models.infogap import width
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.derive.paper.setting import Setting
from infogap.derive.paper.stakes import Interval
from infogap.numeric.decisions.results import Minimax
from infogap.numeric.thresholds.cells import search
from infogap.numeric.thresholds.goals import Cost, Errors
from infogap.numeric.thresholds.optima import Minimum, minimum
from infogap.numeric.thresholds.points import Point
from infogap.numeric.thresholds.solver import Solver


@dataclass(frozen=True)
class Exchanged(Setting):
    """The classes of a problem under each other's numbers, so that its class 2 lies below the threshold."""

    @classmethod
    def of(cls, setting: Setting) -> "Exchanged":
        first, second = setting.weights
        return cls(setting.class2, setting.class1, 1 - setting.prior, (second, first), setting.uncertainty)

    @property
    def width(self) -> Expr:
        """The info-gap model still speaks of the original class 1."""
        return width(self.uncertainty, 1 - self.prior)


class ErrorAtPrior(Cost):
    """Eq. 2 at any prior, on the cells of the two classes themselves."""

    def __init__(self, errors: Errors, prior: Expr) -> None:
        self.errors = Errors(replace(errors.setting, prior=prior), errors.class1, errors.class2)
        self.formula = formulas.error()
        first, second = errors.setting.weights
        self.shares = prior * first, (1 - prior) * second

    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        if 0 not in self.shares:
            return log_ratio + (ball(self.shares[1]) / ball(self.shares[0])).log()
        side = 1 if self.shares[0] == 0 else -1  # one error alone counts; it is flat where its density is 0
        return arb(0 if is_infinite(log_ratio) and side * log_ratio < 0 else side)

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        return self.shares[1] * densities[1] - self.shares[0] * densities[0]

    def cost(self, a_at: Point, b_at: Point) -> arb:
        return self.errors.nominal(a_at, b_at)


class ThresholdSolver(Solver):
    """For an `Exchanged` setting, the priors that it takes and returns are those of the original class 1."""

    def minimax(self, interval: Interval, digits: int) -> Minimax:
        """Γ-minimax: the threshold whose worst error over an interval of priors is least."""
        low, high = (1 - end for end in interval[::-1]) if isinstance(self.setting, Exchanged) else interval
        with self.searching():
            best = self._least_worst(low, high)
            if best is None:
                found = self.limiting(digits)
                return Minimax(**vars(found), worst_prior=None)
            place, errors = best.place, best.goal.errors

            def compute() -> dict[str, arb]:
                worst = {"worst_prior": ball(errors.setting.prior), "error": errors.nominal(place, place)}
                return {"threshold": place.ball(), **worst}

            return Minimax(
                **self._values(compute, best.doubts, digits),
                ties=self._intervals(best.ties, digits),
                doubts=self._all_doubts(best.doubts),
            )

    def _least_worst(self, low: Expr, high: Expr) -> Minimum | None:
        """None for θl. Below it the highest prior is the worst, and above it the lowest."""
        searches = []
        for branch, prior, futile in ((Branch.MIRRORED, high, sp.S.One), (Branch.PAPER, low, sp.S.Zero)):
            if compare(prior, futile):  # at a prior of 0 or 1 the error only grows away from θl
                goal = ErrorAtPrior(self.errors, prior)
                runs = search(self.sides[branch], goal)
                best = minimum([(goal, runs)])
                if best.place not in self.balance or best.ties or best.doubts:
                    searches.append((goal, runs))
        return minimum(searches) if searches else None

    def _values(
        self, compute: Callable[[], dict[str, arb]], doubts: tuple[str, ...], digits: int
    ) -> dict[str, Value]:
        def restored() -> dict[str, arb]:
            return {name: 1 - each if name == "worst_prior" else each for name, each in compute().items()}

        return super()._values(restored if isinstance(self.setting, Exchanged) else compute, doubts, digits)
