"""A two-class problem: the way in from Python to thresholds, robustness and closed forms."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, overload

from infogap.api.arguments import Let, Numbers, Source
from infogap.api.distributions import written_out
from infogap.api.formulation import RULES, Formulation, read_classes
from infogap.api.guarding import Seconds, guarded_for, timed
from infogap.core.balls.values import Value
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.language.printing import shown
from infogap.core.reading import Number, exact, underflows
from infogap.derive.models.infogap import read_model
from infogap.derive.paper.setting import Setting, read_prior, read_weights
from infogap.derive.paper.stakes import read_intervals, read_reject
from infogap.errors import InputError, unknown
from infogap.numeric.answers import ExactOpportune, ExactRobust, Opportune, Robust, Solution, in_digits

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from infogap.api.closed_forms import ClosedForms
    from infogap.numeric.arrays.float64 import Array


class Problem:
    """Class 1 lies below the threshold and class 2 above it; `prior` is the nominal prior of class 1.

    An atom at the threshold goes to class 1.

    Methods compute in float64, with broadcasting. With `digits` they take exact scalars and return
    certified `Value`s. A prior or weights of None stay symbolic, for `closed_forms` and `lambdify`.
    After `timeout` seconds a method raises `OutOfTime`.

    `rule` may also be "reversed", with class 2 below the threshold, or "regions", for any decision regions.
    `reject` adds a third action at that cost. With either of the last two, answers have `regions` in place of
    a threshold.

    `uncertainty` says how far a prior Q is from the nominal P: "fractional", "minority", "constant", "odds",
    "kl", or "distance(FORMULA)" in Q and P. "contamination" and "envelope" are in the densities instead.
    `let` defines families of one's own, as for `distribution`.
    """

    @undecided_if_sympy_fails()
    def __init__(
        self,
        class1: Source,
        class2: Source,
        prior: Number | None = None,
        weights: Numbers | None = (0.5, 0.5),
        uncertainty: str = "fractional",
        *,
        rule: str = "threshold",
        reject: Number | Numbers | None = None,
        real: Collection[str] = (),
        let: Let = (),
    ) -> None:
        if rule not in RULES:
            raise unknown("rule", str(rule), RULES)
        nominal = read_prior(prior)
        model, costs = (
            read_model(uncertainty, prior=nominal),
            None if reject is None else read_reject(reject, 2),
        )
        has_regions = rule == "regions" or costs is not None
        if has_regions and model.uncertain != "prior":
            raise InputError(
                f"the {model.name} model is for one threshold, not for regions or a reject option"
            )
        (first, second), symbols = read_classes(
            written_out([class1, class2], let), real, has_regions=has_regions
        )
        setting = Setting(first, second, nominal, read_weights(weights), model)
        self._posed = Formulation(setting, rule, costs, symbols)

    @overload
    def bayes(self, digits: None = None, *, timeout: Seconds = None) -> Solution[float]: ...
    @overload
    def bayes(self, digits: int, *, timeout: Seconds = None) -> Solution[Value]: ...
    @timed
    def bayes(self, digits: int | None = None) -> Solution[Any]:
        """The threshold of least nominal error."""
        return in_digits(self._posed.solver.bayes, digits)

    @overload
    def limiting(self, digits: None = None, *, timeout: Seconds = None) -> Solution[float]: ...
    @overload
    def limiting(self, digits: int, *, timeout: Seconds = None) -> Solution[Value]: ...
    @timed
    def limiting(self, digits: int | None = None) -> Solution[Any]:
        """The threshold at which the two weighted errors are equal, so that the prior does not matter.

        With atoms they seldom are: it is then the one whose larger error is least, and that is its `error`.
        """
        return in_digits(self._posed.priorless_solver.limiting, digits)

    @overload
    def minimax(
        self, interval: Numbers = ..., digits: None = None, *, timeout: Seconds = None
    ) -> Solution[float]: ...
    @overload
    def minimax(self, interval: Numbers, digits: int, *, timeout: Seconds = None) -> Solution[Value]: ...
    @overload
    def minimax(
        self, interval: Numbers = ..., *, digits: int, timeout: Seconds = None
    ) -> Solution[Value]: ...
    @timed
    def minimax(self, interval: Numbers = (0, 1), digits: int | None = None) -> Solution[Any]:
        """The threshold of least worst error for priors of class 1 within an interval: Γ-minimax."""
        ends = read_intervals(interval, 2)[0]
        return in_digits(lambda n: self._posed.priorless_solver.minimax(ends, n), digits)

    @overload
    def robust(
        self, demand: Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> "Robust[Array, Array, NDArray[np.object_]]": ...
    @overload
    def robust(
        self, demand: Number, digits: None = None, *, timeout: Seconds = None
    ) -> Robust[float, float, str]: ...
    @overload
    def robust(self, demand: Number, digits: int, *, timeout: Seconds = None) -> ExactRobust: ...
    @timed
    def robust(self, demand: Number | Numbers, digits: int | None = None) -> Robust[Any, Any, Any]:
        """The threshold that keeps the error within `demand` for the widest range of priors."""
        if digits is None and not underflows(demand, "the demand"):
            return self._posed.solver.of_floats(self._posed.array_solver.robust(demand))
        return in_digits(lambda n: self._posed.solver.robust(exact(demand, "the demand"), n), digits)

    @overload
    def robustness(
        self, demand: Numbers, threshold: Number | Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> "Array": ...
    @overload
    def robustness(
        self, demand: Number, threshold: Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> "Array": ...
    @overload
    def robustness(
        self, demand: Number, threshold: Number, digits: None = None, *, timeout: Seconds = None
    ) -> float: ...
    @overload
    def robustness(
        self, demand: Number, threshold: Number, digits: int, *, timeout: Seconds = None
    ) -> Value: ...
    @timed
    def robustness(
        self, demand: Number | Numbers, threshold: Number | Numbers, digits: int | None = None
    ) -> Any:
        """α̂: the greatest horizon of uncertainty at which `threshold` still meets `demand`."""
        if digits is None:
            return self._posed.array_solver.robustness(demand, threshold)
        point = exact(threshold, "the threshold", infinite=True)
        return self._posed.solver.robustness(exact(demand, "the demand"), point, digits).robustness

    @overload
    def opportune(
        self, windfall: Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> "Opportune[Array, Array]": ...
    @overload
    def opportune(
        self, windfall: Number, digits: None = None, *, timeout: Seconds = None
    ) -> Opportune[float, float]: ...
    @overload
    def opportune(self, windfall: Number, digits: int, *, timeout: Seconds = None) -> ExactOpportune: ...
    @timed
    def opportune(self, windfall: Number | Numbers, digits: int | None = None) -> Opportune[Any, Any]:
        """The threshold whose error falls to `windfall` with the least change in the prior."""
        if digits is None:
            from infogap.numeric.arrays.one_by_one import OneByOne

            return OneByOne(self._posed.solver).opportune(windfall)
        return self._posed.solver.opportune(exact(windfall, "the windfall"), None, digits)

    @overload
    def opportuneness(
        self, windfall: Numbers, threshold: Number | Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> "Array": ...
    @overload
    def opportuneness(
        self, windfall: Number, threshold: Numbers, digits: None = None, *, timeout: Seconds = None
    ) -> "Array": ...
    @overload
    def opportuneness(
        self, windfall: Number, threshold: Number, digits: None = None, *, timeout: Seconds = None
    ) -> float: ...
    @overload
    def opportuneness(
        self, windfall: Number, threshold: Number, digits: int, *, timeout: Seconds = None
    ) -> Value: ...
    @timed
    def opportuneness(
        self, windfall: Number | Numbers, threshold: Number | Numbers, digits: int | None = None
    ) -> Any:
        """β̂: the least horizon at which the error of `threshold` can be as low as `windfall`."""
        if digits is None:
            return self._posed.array_solver.opportuneness(windfall, threshold)
        point = exact(threshold, "the threshold", infinite=True)
        return self._posed.solver.opportune(exact(windfall, "the windfall"), point, digits).opportuneness

    @undecided_if_sympy_fails()
    def closed_forms(
        self, timeout: float = 60.0, *, series: int | None = None, approximate: Number | None = None
    ) -> "ClosedForms":
        """The derived formulas for these classes as sympy expressions, and the thresholds that have one.

        `series` adds θrs as a series of that order, and `approximate` a formula certified to that tolerance.
        """
        from infogap.api.closed_forms import closed_forms

        return closed_forms(
            self._posed.smooth_setting, timeout, self._posed.symbols, series=series, approximate=approximate
        )

    def lambdify(self, name: str, backend: str = "numpy", *, timeout: Seconds = None) -> Callable[..., Any]:
        """A derived formula as a function for "numpy", "mpmath" or "arb".

        `timeout` holds for the derivation, and afresh for each call of the function.
        """
        from infogap.api.closed_forms import lambdify

        with guarded_for(timeout):
            function = lambdify(self._posed.smooth_setting, name, backend)
        return function if timeout is None else guarded_for(timeout)(function)

    def __repr__(self) -> str:
        setting, rule, reject = self._posed.given, self._posed.rule, self._posed.reject
        prior = None if setting.prior.free_symbols else shown(setting.prior)
        weights = None if setting.weights[0].free_symbols else tuple(map(shown, setting.weights))
        text = f"{str(setting.class1)!r}, {str(setting.class2)!r}, prior={prior!r}, weights={weights!r}"
        text += f", uncertainty={setting.model.name!r}"
        if rule != "threshold":
            text += f", rule={rule!r}"
        if reject:
            text += f", reject={tuple(map(shown, reject))!r}"
        return f"Problem({text})"


def formulation(problem: Problem) -> Formulation:
    """What the rest of the package may know of a problem."""
    if not isinstance(problem, Problem):
        raise InputError(f"expected an infogap.Problem, and found a {type(problem).__name__}")
    return problem._posed
