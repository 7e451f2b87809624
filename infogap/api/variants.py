"""Which kind of rule a two-class problem asks for, under which uncertainty, and the solver that serves it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Expr, Symbol

from infogap.api.distributions import laws_of
from infogap.derive.models.infogap import WIDTHS
from infogap.derive.paper.setting import Setting
from infogap.derive.paper.stakes import read_reject
from infogap.derive.paper.uncertain_densities import DENSITY_MODELS
from infogap.errors import InputError, unknown
from infogap.numeric.decisions.advice import better_rules
from infogap.numeric.thresholds.minimax import Exchanged, ThresholdSolver

_NOT_TWO_CUTS = (
    "The best rule here is not simply {}, {}, {}: the likelihood ratio does not keep to that order."
)
RULES = ("threshold", "reversed", "regions")


@dataclass(frozen=True)
class Variant:
    """By default the paper's: one rising threshold under an uncertain prior."""

    rule: str = "threshold"
    reject: tuple[Expr, ...] | None = None
    densities: str | None = None  # their info-gap model, if it is they that are uncertain

    @property
    def has_regions(self) -> bool:
        return self.rule == "regions" or self.reject is not None

    def read_classes(
        self, sources: Sequence[Any], real: Collection[str]
    ) -> tuple[list[Any], dict[str, Symbol]]:
        """The classes, and their symbols by the name as typed.

        Regions also divide classes that have no threshold: Gaussians of any dimension, and outcomes.
        """
        if not self.has_regions:
            return laws_of(sources, real)
        from infogap.api.classes import classes_of

        return classes_of(sources, real), {}

    def solver(self, setting: Setting) -> Any:
        """The certified one."""
        if self.has_regions:
            from infogap.api.classes import space_of
            from infogap.numeric.decisions.region_solver import RegionSolver

            return RegionSolver(space_of([setting.class1, setting.class2]), setting, self.reject)
        setting = Exchanged.of(setting) if self.rule == "reversed" else setting
        if self.densities is None:
            return ThresholdSolver(setting)
        from infogap.numeric.thresholds.uncertain_densities import DensitySolver

        return DensitySolver(setting, self.densities)

    def float_solver(self, solver: Any) -> Any:
        from infogap.numeric.arrays.float_solver import FloatSolver
        from infogap.numeric.arrays.one_by_one import OneByOne

        if self.has_regions or self.densities:
            return OneByOne(solver)
        return FloatSolver(solver, exchanged=self.rule == "reversed")

    def notes(self, solver: Any, bayes: Any, by_demand: Mapping[Expr, Any], digits: int) -> list[str]:
        """Where the answers might be misread, or another kind of rule would do better."""
        if self.has_regions:
            wanted = self.rule != "regions" and bayes.axis == "x"
            order = ["class 1", "reject", "class 2"][:: -1 if self.rule == "reversed" else 1]
            shapes = ([zone.action for zone in each.regions or ()] for each in (bayes, *by_demand.values()))
            is_plain = all(shape == [name for name in order if name in shape] for shape in shapes)
            return [] if is_plain or not wanted else [_NOT_TWO_CUTS.format(*order)]
        if self.rule == "reversed":
            return ["The rule is reversed: class 2 below the threshold, and class 1 above it."]
        return better_rules(solver, {} if self.densities else by_demand, digits)


def read_variant(rule: str, reject: Any, uncertainty: str) -> Variant:
    if rule not in RULES:
        raise unknown("rule", str(rule), RULES)
    if uncertainty not in (*WIDTHS, *DENSITY_MODELS):
        raise unknown("uncertainty model", str(uncertainty), (*WIDTHS, *DENSITY_MODELS))
    costs = None if reject is None else read_reject(reject, 2)
    variant = Variant(rule, costs, uncertainty if uncertainty in DENSITY_MODELS else None)
    if variant.has_regions and variant.densities:
        raise InputError(f"the {uncertainty} model is for one threshold, not for regions or a reject option")
    return variant
