"""A two-class problem: the way in from Python to thresholds, robustness and closed forms."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from infogap.derive.constants import Number, exact, shown
from infogap.derive.setting import Setting, read_prior, read_weights
from infogap.distributions import laws_of
from infogap.errors import InputError
from infogap.numeric.results import Robust, Threshold
from infogap.numeric.thresholds import Solver

if TYPE_CHECKING:
    from infogap.closed_forms import ClosedForms
    from infogap.numeric.float_solver import FloatSolver

_FLOAT_DIGITS = 17


class Problem:
    """Class 1 lies below the threshold and class 2 above it; `prior` is the nominal prior of class 1.

    Methods compute in float64, with broadcasting. With `digits` they take exact scalars and return
    certified `Value`s. A prior or weights of None stay symbolic, for `closed_forms` and `lambdify`.
    """

    def __init__(
        self,
        class1: Any,
        class2: Any,
        prior: Number | None = None,
        weights: Sequence[Number] | None = (0.5, 0.5),
        uncertainty: str = "fractional",
        *,
        real: Collection[str] = (),
    ) -> None:
        (first, second), _ = laws_of([class1, class2], real)
        self._setting = Setting(first, second, read_prior(prior), read_weights(weights), uncertainty)

    def bayes(self, digits: int | None = None) -> Threshold:
        """The threshold of least nominal error."""
        return _in_digits(self._solver.bayes, digits)

    def limiting(self, digits: int | None = None) -> Threshold:
        """The threshold at which the two weighted errors are equal, so that the prior does not matter."""
        return _in_digits(self._solver.limiting, digits)

    def robust(self, demand: Any, digits: int | None = None) -> Robust:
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
        from infogap.closed_forms import closed_forms

        return closed_forms(self._setting, timeout)

    def lambdify(self, name: str, backend: str = "numpy") -> Callable[..., Any]:
        """A derived formula as a function for "numpy", "mpmath" or "arb"."""
        from infogap.closed_forms import lambdify

        return lambdify(self._setting, name, backend)

    def __repr__(self) -> str:
        setting = self._setting
        prior = None if setting.prior.free_symbols else shown(setting.prior)
        weights = None if setting.weights[0].free_symbols else tuple(map(shown, setting.weights))
        classes = f"{str(setting.class1)!r}, {str(setting.class2)!r}"
        return (
            f"Problem({classes}, prior={prior!r}, weights={weights!r}, uncertainty={setting.uncertainty!r})"
        )

    def __getstate__(self) -> dict[str, Any]:
        return {"_setting": self._setting}  # the solvers hold balls, which do not pickle

    @cached_property
    def _solver(self) -> Solver:
        if self._setting.prior.free_symbols or self._setting.weights[0].free_symbols:
            raise InputError("numbers need a prior and weights; this problem leaves them symbolic")
        return Solver(self._setting)

    @cached_property
    def _floats(self) -> "FloatSolver":
        from infogap.numeric.float_solver import FloatSolver

        return FloatSolver(self._solver)


def _in_digits(solve: Callable[[int], Threshold], digits: int | None) -> Threshold:
    if digits is not None:
        return solve(digits)
    found = solve(_FLOAT_DIGITS)
    ties = tuple((float(low), float(high)) for low, high in found.ties)
    return replace(found, threshold=float(found.threshold), error=float(found.error), ties=ties)
