"""A decision problem as it was posed, checked, with what is derived from it on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Expr

from infogap.api.classes import as_gaussians, require_numbers, space_of
from infogap.derive.laws.law import Law
from infogap.derive.paper.classes import Gaussian
from infogap.derive.paper.discriminants import scalar, square_root
from infogap.derive.paper.stakes import Stakes
from infogap.numeric.decisions.decider import Decider
from infogap.numeric.decisions.line import Line
from infogap.numeric.decisions.outcomes import Outcomes
from infogap.numeric.decisions.pointwise import (
    Densities,
    GaussianDensities,
    LineDensities,
    MassesOrDensities,
    OutcomeDensities,
)
from infogap.numeric.decisions.rules import Space


@dataclass(frozen=True)
class Situation:
    classes: Sequence[Any]  # as `classes_of` gives them
    stakes: Stakes

    def __reduce__(self) -> tuple[Any, ...]:
        """The rest holds balls, which do not pickle."""
        return Situation, (self.classes, self.stakes)

    @cached_property
    def space(self) -> Space:
        return space_of(self.classes)

    @cached_property
    def decider(self) -> Decider:
        return Decider(self.space, self.stakes)

    @cached_property
    def densities(self) -> Densities:
        if isinstance(self.classes[0], Gaussian):
            require_numbers(self.classes)
            return GaussianDensities(self.classes, self.stakes)
        if isinstance(self.classes[0], Law) and any(law.has_atoms for law in self.classes):
            return MassesOrDensities(self.classes, self.stakes)
        if isinstance(self.space, Outcomes):
            return OutcomeDensities(self.space, self.stakes)
        assert isinstance(self.space, Line)
        return LineDensities(self.space, self.stakes)

    @cached_property
    def distance(self) -> Expr | None:
        """Mahalanobis', if the classes are two distinct Gaussians of equal covariance."""
        pair = as_gaussians(self.classes) or ()
        if len(pair) != 2 or pair[0].covariance != pair[1].covariance or pair[0].mean == pair[1].mean:
            return None
        offset = pair[1].mean - pair[0].mean
        return square_root(scalar(offset.T * pair[0].covariance.inv() * offset))
