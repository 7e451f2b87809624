"""A two-class problem: the way in from Python to thresholds, robustness and closed forms."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from infogap.api.variants import Variant, read_variant
from infogap.core.reading import Number, exact, shown
from infogap.derive.paper.setting import Setting, read_prior, read_weights
from infogap.derive.paper.stakes import read_intervals
from infogap.errors import InputError
from infogap.numeric.decisions.results import in_digits

if TYPE_CHECKING:
    from infogap.api.closed_forms import ClosedForms


class Problem:
    """Class 1 lies below the threshold and class 2 above it; `prior` is the nominal prior of class 1.

    Methods compute in float64, with broadcasting. With `digits` they take exact scalars and return
    certified `Value`s. A prior or weights of None stay symbolic, for `closed_forms` and `lambdify`.

    `rule` may also be "reversed", with class 2 below the threshold, or "regions", for any decision regions.
    `reject` adds a third action at that cost. With either of the last two, answers have `regions` in place of
    a threshold. An `uncertainty` of "contamination" or "envelope" is in the densities, not in the prior.
    """

    def __init__(
        self,
        class1: Any,
        class2: Any,
        prior: Number | None = None,
        weights: Sequence[Number] | None = (0.5, 0.5),
        uncertainty: str = "fractional",
        *,
        rule: str = "threshold",
        reject: Any = None,
        real: Collection[str] = (),
    ) -> None:
        self._variant = variant = read_variant(rule, reject, uncertainty)
        (first, second), self._typed = variant.read_classes([class1, class2], real)
        model = Setting.uncertainty if variant.densities else uncertainty
        self._given = Setting(first, second, read_prior(prior), read_weights(weights), model)

    def bayes(self, digits: int | None = None) -> Any:
        """The threshold of least nominal error."""
        return in_digits(self._solver.bayes, digits)

    def limiting(self, digits: int | None = None) -> Any:
        """The threshold at which the two weighted errors are equal, so that the prior does not matter."""
        return in_digits(self._priorless_solver.limiting, digits)

    def minimax(self, interval: Sequence[Number] = (0, 1), digits: int | None = None) -> Any:
        """The threshold of least worst error for priors of class 1 within an interval: Γ-minimax."""
        ends = read_intervals(interval, 2)[0]
        return in_digits(lambda n: self._priorless_solver.minimax(ends, n), digits)

    def robust(self, demand: Any, digits: int | None = None) -> Any:
        """The threshold that keeps the error within `demand` for the widest range of priors."""
        if digits is None:
            return self._floats.robust(demand)
        return self._solver.robust(exact(demand, "the demand"), digits)

    def robustness(self, demand: Any, threshold: Any, digits: int | None = None) -> Any:
        """α̂: the greatest horizon of uncertainty at which `threshold` still meets `demand`."""
        if digits is None:
            return self._floats.robustness(demand, threshold)
        point = exact(threshold, "the threshold", infinite=True)
        return self._solver.robustness(exact(demand, "the demand"), point, digits).robustness

    def closed_forms(self, timeout: float = 60.0) -> "ClosedForms":
        """The derived formulas for these classes as sympy expressions, and the thresholds that have one."""
        from infogap.api.closed_forms import closed_forms

        return closed_forms(self._setting, timeout, self._typed)

    def lambdify(self, name: str, backend: str = "numpy") -> Callable[..., Any]:
        """A derived formula as a function for "numpy", "mpmath" or "arb"."""
        from infogap.api.closed_forms import lambdify

        return lambdify(self._setting, name, backend)

    def __repr__(self) -> str:
        setting, variant = self._given, self._variant
        prior = None if setting.prior.free_symbols else shown(setting.prior)
        weights = None if setting.weights[0].free_symbols else tuple(map(shown, setting.weights))
        parts = [
            f"{str(setting.class1)!r}, {str(setting.class2)!r}, prior={prior!r}, weights={weights!r}",
            f"uncertainty={variant.densities or setting.uncertainty!r}",
            *[f"rule={variant.rule!r}"] * (variant.rule != Variant.rule),
            *([f"reject={tuple(map(shown, variant.reject))!r}"] if variant.reject else []),
        ]
        return f"Problem({', '.join(parts)})"

    def __getstate__(self) -> dict[str, Any]:
        """The solvers are left behind, for their balls do not pickle."""
        return {"_given": self._given, "_variant": self._variant, "_typed": self._typed}

    @property
    def _setting(self) -> Setting:
        """For whatever holds only in the paper's case, such as its formulas and its figures."""
        if self._variant != Variant():
            raise InputError("this is only available for one rising threshold under an uncertain prior")
        return self._given

    @cached_property
    def _solver(self) -> Any:
        if self._given.prior.free_symbols or self._given.weights[0].free_symbols:
            raise InputError("numbers need a prior and weights; this problem leaves them symbolic")
        return self._variant.solver(self._given)

    @cached_property
    def _priorless_solver(self) -> Any:
        """For the answers that do not depend on the nominal prior, so that it may be left out."""
        if self._given.prior.free_symbols and not self._given.weights[0].free_symbols:
            return self._variant.solver(replace(self._given, prior=read_prior("1/2")))
        return self._solver

    @cached_property
    def _floats(self) -> Any:
        return self._variant.float_solver(self._solver)
