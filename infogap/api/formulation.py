"""A two-class problem as it was posed, checked, with the solvers that serve its kind of rule."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sympy import Expr, S, Symbol

from infogap.api.arguments import Source
from infogap.api.distributions import laws_of
from infogap.core.balls.values import Value
from infogap.derive.laws.lattice import require_density
from infogap.derive.paper.setting import Setting
from infogap.errors import InputError
from infogap.numeric.answers import ExactRobust, Solution
from infogap.numeric.decisions.advice import better_reversed, better_rules
from infogap.numeric.rates import Explaining
from infogap.numeric.solver import Solver
from infogap.numeric.thresholds.solver import ThresholdSolver

if TYPE_CHECKING:
    from infogap.numeric.arrays.float_solver import FloatSolver
    from infogap.numeric.arrays.one_by_one import OneByOne

_NOT_TWO_CUTS = (
    "The best rule here is not simply {}, {}, {}: the likelihood ratio does not keep to that order."
)
_AT_THE_THRESHOLD = "A threshold is the largest value that is sent to class 1."
RULES = ("threshold", "reversed", "regions")


@dataclass(frozen=True)
class Formulation:
    given: Setting
    rule: str
    reject: tuple[Expr, ...] | None
    symbols: Mapping[str, Symbol]  # by the name as typed

    def __reduce__(self) -> tuple[Any, ...]:
        """The solvers are left behind, for their balls do not pickle."""
        return Formulation, (self.given, self.rule, self.reject, self.symbols)

    @property
    def has_regions(self) -> bool:
        return self.rule == "regions" or self.reject is not None

    @property
    def setting(self) -> Setting:
        """For whatever holds only in the paper's case, such as its formulas and its figures."""
        if self.rule != "threshold" or self.has_regions or self.given.model.uncertain != "prior":
            raise InputError("this is only available for one rising threshold under an uncertain prior")
        return self.given

    @property
    def smooth_setting(self) -> Setting:
        """For whatever also needs both classes to have densities."""
        require_density(self.setting.class1, self.setting.class2)
        return self.setting

    @cached_property
    def solver(self) -> Explaining:
        return Explaining(self._bare_solver, self.given)

    @cached_property
    def _bare_solver(self) -> Solver:
        setting = self.given
        if setting.prior.free_symbols or setting.weights[0].free_symbols:
            raise InputError("numbers need a prior and weights; this problem leaves them symbolic")
        if not self.has_regions:
            return ThresholdSolver(setting.exchanged() if self.rule == "reversed" else setting)
        from infogap.api.classes import space_of
        from infogap.numeric.decisions.region_solver import RegionSolver

        return RegionSolver(space_of([setting.class1, setting.class2]), setting, self.reject)

    @cached_property
    def priorless_solver(self) -> Solver:
        """For the answers that do not depend on the nominal prior, so that it may be left out."""
        if self.given.prior.free_symbols:
            return Explaining(replace(self, given=replace(self.given, prior=S.Half)).solver, self.given)
        return self.solver

    @cached_property
    def array_solver(self) -> "FloatSolver | OneByOne":
        from infogap.numeric.arrays.float_solver import FloatSolver
        from infogap.numeric.arrays.one_by_one import OneByOne
        from infogap.numeric.arrays.step_solver import StepSolver

        if isinstance(self._bare_solver, ThresholdSolver) and self.given.model.uncertain == "prior":
            return (StepSolver if self.given.has_atoms else FloatSolver)(self._bare_solver)
        return OneByOne(self.solver)

    def advice(self, bayes: Solution[Value], by_demand: Mapping[Expr, ExactRobust], digits: int) -> list[str]:
        """Where the answers might be misread, or another kind of rule would do better."""
        if not isinstance(solver := self._bare_solver, ThresholdSolver):
            wanted = self.rule != "regions" and bayes.axis == "x"
            order = ["class 1", "reject", "class 2"][:: -1 if self.rule == "reversed" else 1]
            zones = [bayes.regions, *(answer.regions for answer in by_demand.values())]
            shapes = ([zone.action for zone in each or ()] for each in zones)
            is_plain = all(shape == [name for name in order if name in shape] for shape in shapes)
            return [] if is_plain or not wanted else [_NOT_TWO_CUTS.format(*order)]
        if self.rule == "reversed":
            below = "at or below" if self.given.has_atoms else "below"
            return [f"The rule is reversed: class 2 {below} the threshold, and class 1 above it."]
        if self.given.has_atoms:
            return [_AT_THE_THRESHOLD, *better_reversed(solver.landscape, digits)]
        return better_rules(
            solver.landscape, by_demand if self.given.model.uncertain == "prior" else {}, digits
        )


def read_classes(
    sources: Sequence[Source], real: Collection[str], *, has_regions: bool
) -> tuple[list[Any], dict[str, Symbol]]:
    """The classes, and their symbols by the name as typed.

    Regions also divide classes that have no threshold: Gaussians of any dimension, and outcomes.
    """
    if not has_regions:
        return laws_of(sources, real)
    from infogap.api.classes import classes_of

    return classes_of(sources, real), {}
