"""The answers for one threshold, to N digits. Each is proved to be the global optimum."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.precision import bits_for
from infogap.core.balls.values import Value, to_digits
from infogap.derive.paper import formulas
from infogap.derive.paper.setting import Setting
from infogap.errors import InputError
from infogap.numeric.answers import (
    GUARANTEED,
    INFEASIBLE,
    ExactOpportune,
    ExactRobust,
    Opportune,
    Robust,
    Solution,
)
from infogap.numeric.rates import threshold_rates
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.minimax import least_worst
from infogap.numeric.thresholds.opportuneness import most_opportune, opportuneness
from infogap.numeric.thresholds.optima import Choice, Robustness
from infogap.numeric.thresholds.points import ExactPoint
from infogap.numeric.thresholds.uncertain_densities import UncertainDensities
from infogap.numeric.thresholds.uncertain_prior import UncertainPrior


def _landscape_of(setting: Setting) -> Landscape:
    if not setting.has_atoms:
        return Landscape(setting)
    from infogap.numeric.thresholds.step_landscape import StepLandscape  # which brings numpy

    return StepLandscape(setting)


class ThresholdSolver:
    def __init__(self, setting: Setting) -> None:
        self.landscape = _landscape_of(setting)
        kind = UncertainPrior if setting.model.uncertain == "prior" else UncertainDensities
        self._uncertainty = kind(self.landscape)

    @property
    def notes(self) -> list[str]:
        """What is degenerate about the problem."""
        if self.landscape.separable:
            return ["The classes are separable: a threshold between them makes no error, whatever the prior."]
        if self.landscape.identical:
            return ["The classes are identical: the measurement says nothing about the class."]
        return []

    def bayes(self, digits: int) -> Solution[Value]:
        with self.landscape.searching():
            return self._solution(self.landscape.bayes_minimum, digits)

    def limiting(self, digits: int) -> Solution[Value]:
        with self.landscape.searching():
            if self.landscape.is_balanced:
                return self._solution(self.landscape.limiting, digits)
            errors, choice = self.landscape.errors, self.landscape.limiting

            def numbers() -> dict[str, arb]:
                return {"error": arb.max(*errors.at(choice.point, choice.point))}

            return Solution(**self._fields(choice, numbers, digits), is_worst=True)

    def nominal(self, threshold: Expr, digits: int) -> Solution[Value]:
        with self.landscape.searching():
            return self._solution(Choice(ExactPoint(threshold)), digits)

    def minimax(self, interval: tuple[Expr, Expr], digits: int) -> Solution[Value]:
        low, high = (1 - end for end in interval[::-1]) if self.landscape.setting.is_exchanged else interval
        with self.landscape.searching():
            best = least_worst(self.landscape, low, high)
            if best is None:
                return replace(self.limiting(digits), is_worst=True)
            errors, point = best.goal.errors, best.point

            def numbers() -> dict[str, arb]:
                return {"error": errors.nominal(point, point), "worst_prior": ball(errors.setting.prior)}

            return Solution(**self._fields(best, numbers, digits), is_worst=True)

    def robust(self, demand: Expr, digits: int) -> ExactRobust:
        bits_for(digits)  # refuses bad digits before the search
        with self.landscape.searching():
            bayes = self.landscape.bayes_minimum
            side, bits = self.landscape.versus(demand, formulas.error(), bayes.point, "the Bayes error")
            if side < 0:
                return self._robust(Robustness(INFEASIBLE, replace(bayes, ties=())), digits, is_shown=False)
            return self._robust(self._uncertainty.most_robust(demand, is_least=side == 0, bits=bits), digits)

    def robustness(self, demand: Expr, threshold: Expr, digits: int) -> ExactRobust:
        with self.landscape.searching():
            given = Choice(ExactPoint(threshold))
            side, _ = self.landscape.versus(demand, formulas.error(), given.point, "the nominal error")
            if side < 0:
                return self._robust(Robustness(INFEASIBLE, given), digits)
            if self._uncertainty.is_guaranteed(demand, given.point):
                return self._robust(Robustness(GUARANTEED, given), digits)
            return self._robust(self._uncertainty.tradeoff(demand, given, is_nominal=side == 0), digits)

    def opportune(self, windfall: Expr, threshold: Expr | None, digits: int) -> ExactOpportune:
        landscape, model = self.landscape, self.landscape.setting.model
        if model.uncertain != "prior":
            raise InputError(f"a windfall needs an uncertain prior, and the {model.name} model has none")
        bits_for(digits)
        with landscape.searching():
            if threshold is None:
                choice, numbers, is_shown = most_opportune(landscape, windfall)
            else:
                choice, numbers, is_shown = opportuneness(landscape, windfall, ExactPoint(threshold))
            absent: dict[str, Any] = {"threshold": None, "best_prior": None}
            return Opportune(**absent | self._fields(self._under_model(choice), numbers, digits, is_shown))

    def _under_model(self, choice: Choice) -> Choice:
        return replace(choice, doubts=choice.doubts + self.landscape.setting.model.doubts)

    def _solution(self, choice: Choice, digits: int) -> Solution[Value]:
        errors, point = self.landscape.errors, choice.point
        return Solution(**self._fields(choice, lambda: {"error": errors.nominal(point, point)}, digits))

    def _robust(self, found: Robustness, digits: int, *, is_shown: bool = True) -> ExactRobust:
        def numbers() -> dict[str, arb]:
            return {"robustness": arb.pos_inf() if found.regime == GUARANTEED else arb(0), **found.numbers()}

        fields: dict[str, Any] = {
            "threshold": None,
            "worst_prior": None,
            **self._fields(self._under_model(found.choice), numbers, digits, is_shown),
        }
        return Robust(**fields, regime=found.regime, uncertain=self.landscape.setting.model.uncertain)

    def _fields(
        self, choice: Choice, numbers: Callable[[], dict[str, arb]], digits: int, is_shown: bool = True
    ) -> dict[str, Any]:
        """The threshold, the numbers that go with it, its ties and the doubts."""
        choice = self.landscape.reported(choice)

        def compute() -> dict[str, arb]:
            found = {"threshold": choice.point.ball(), **numbers()} if is_shown else numbers()
            if self.landscape.setting.is_exchanged:
                found |= {name: 1 - value for name, value in found.items() if name.endswith("_prior")}
            return found

        values = to_digits(compute, digits)
        ends = to_digits(lambda: {end: end.ball() for pair in choice.ties for end in pair}, digits)
        above = partial(choice.point.tail, self.landscape.class1, "sf")
        below = partial(choice.point.tail, self.landscape.class2, "cdf")
        rates = threshold_rates(self.landscape.setting, above, below, digits) if is_shown else ()
        doubts = tuple(dict.fromkeys((*choice.doubts, *self.landscape.doubts)))
        for value in (*values.values(), *(rate for rate in rates if rate is not None)):
            value.certified = not doubts
        return {
            **values,
            "error_rates": rates or None,
            "ties": tuple((ends[low], ends[high]) for low, high in choice.ties),
            "attained": not (is_shown and choice.point.is_before),
            "just_below": tuple(value for end, value in ends.items() if end.is_before),
            "doubts": doubts,
        }
