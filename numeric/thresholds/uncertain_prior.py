"""The robustness of a threshold to the prior, Eq. 3, and the threshold that maximises it, Eq. 7."""

from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.numeric.answers import GUARANTEED, TRADEOFF
from infogap.numeric.thresholds.cells import slope_runs
from infogap.numeric.thresholds.goals import Fragility
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.optima import Choice, Robustness, minimum
from infogap.numeric.thresholds.points import Point
from infogap.numeric.thresholds.sides import best_side


class UncertainPrior:
    """Each method is for a demand that is at least the nominal error, which is least at θb."""

    def __init__(self, landscape: Landscape) -> None:
        self._landscape = landscape

    def most_robust(self, demand: Expr, *, is_least: bool, bits: int) -> Robustness:
        """`bits` is the precision that told the demand from the Bayes error."""
        landscape = self._landscape
        side, more_bits = landscape.versus_limiting_error(demand)
        if side >= 0:
            return Robustness(GUARANTEED, landscape.limiting)
        if is_least:
            return self.tradeoff(demand, landscape.bayes_minimum, is_nominal=True)
        bits, goals = max(bits, more_bits), [Fragility(landscape.errors, demand, branch) for branch in Branch]
        if landscape.setting.model.is_linear:  # then the costs of the two sides compare as they are
            searches = [(goal, slope_runs(landscape.sides[goal.branch], goal, bits)) for goal in goals[::-1]]
            best = minimum(searches, bits)
        else:
            best = best_side(landscape, goals[::-1], bits)
        assert isinstance(best.goal, Fragility)
        return self._on_branch(best.goal.branch, demand, best)

    def is_guaranteed(self, demand: Expr, point: Point) -> bool:
        return self._failing_branch(demand, point) is None

    def tradeoff(self, demand: Expr, choice: Choice, *, is_nominal: bool) -> Robustness:
        if is_nominal:
            return Robustness(TRADEOFF, choice, lambda: {"worst_prior": ball(self._landscape.setting.prior)})
        branch = self._failing_branch(demand, choice.point)
        assert branch is not None
        return self._on_branch(branch, demand, choice)

    def _failing_branch(self, demand: Expr, point: Point) -> Branch | None:
        """That on which the error at a prior of 0 or 1 is above the demand."""
        for branch in Branch:
            if self._landscape.versus(demand, formulas.saturated_error(branch), point, "an error")[0] < 0:
                return branch
        return None

    def _on_branch(self, branch: Branch, demand: Expr, choice: Choice) -> Robustness:
        errors, point = self._landscape.errors, choice.point

        def numbers() -> dict[str, arb]:
            if errors.setting.model.is_linear:
                horizon = errors.value(formulas.linear_robustness(branch), demand, point)
            else:
                horizon = errors.distance(demand, point)
            return {
                "robustness": horizon,
                "worst_prior": errors.value(formulas.prior_at_demand(), demand, point),
            }

        return Robustness(TRADEOFF, choice, numbers)
