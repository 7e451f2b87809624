"""The paper's problem over all decision regions, perhaps with rejection: a decision of two classes."""

from collections.abc import Sequence
from typing import NoReturn, cast

from sympy import Expr

from infogap.core.balls.values import Value
from infogap.derive.paper.decisions import weighted_loss, with_reject
from infogap.derive.paper.setting import Setting
from infogap.derive.paper.stakes import REJECT, Interval, Stakes, read_intervals
from infogap.errors import InputError
from infogap.numeric.answers import Decision, ExactRobust, Robust, Solution
from infogap.numeric.decisions.decider import Decider
from infogap.numeric.decisions.rules import Space


class RegionSolver:
    """A `Solver` for rules with any number of regions."""

    def __init__(self, space: Space, setting: Setting, reject: Sequence[Expr] | None) -> None:
        loss, actions = weighted_loss(setting.weights), ["class 1", "class 2"]
        if reject is not None:
            loss, actions = with_reject(loss, reject), [*actions, REJECT]
        priors = setting.prior, 1 - setting.prior
        distance = None if setting.model.is_linear else setting.distance
        self._decider = Decider(space, Stakes(priors, (setting.width,) * 2, loss, tuple(actions), distance))
        self._doubts = setting.model.doubts

    @property
    def notes(self) -> list[str]:
        return []

    def bayes(self, digits: int) -> Solution[Value]:
        return _regions(self._decider.bayes(digits))

    def limiting(self, digits: int) -> Solution[Value]:
        return _regions(self._decider.minimax(read_intervals(None, 2), digits))

    def minimax(self, interval: Interval, digits: int) -> Solution[Value]:
        return _regions(self._decider.minimax(read_intervals(interval, 2), digits))

    def robust(self, demand: Expr, digits: int) -> ExactRobust:
        found = self._decider.robust(demand, digits)
        assert found.regime is not None and found.robustness is not None
        found.robustness.certified &= not self._doubts
        return Robust(
            threshold=None,
            axis=found.axis,
            regime=found.regime,
            regions=found.regions,
            boundary=found.boundary,
            robustness=found.robustness,
            worst_prior=found.worst_priors[0] if found.worst_priors else None,
            error_rates=found.error_rates,
            reject_rates=found.reject_rates,
            doubts=found.doubts + self._doubts,
        )

    def opportune(self, windfall: Expr, threshold: Expr | None, digits: int) -> NoReturn:
        raise InputError("a windfall is for one threshold, not for regions or a reject option")

    def nominal(self, threshold: Expr, digits: int) -> NoReturn:
        raise InputError(
            "one threshold is not a rule with regions or a reject option; `decide` assesses those"
        )

    def robustness(self, demand: Expr, threshold: Expr, digits: int) -> NoReturn:
        self.nominal(threshold, digits)


def _regions(found: Decision[Value]) -> Solution[Value]:
    assert found.risk is not None
    return Solution(
        threshold=cast(Value, None),  # regions stand in its place
        is_worst=found.worst_priors is not None,
        axis=found.axis,
        regions=found.regions,
        boundary=found.boundary,
        error=found.risk,
        worst_prior=found.worst_priors[0] if found.worst_priors else None,
        error_rates=found.error_rates,
        reject_rates=found.reject_rates,
        doubts=found.doubts,
    )
