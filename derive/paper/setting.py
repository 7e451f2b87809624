"""The data of a two-class problem, exact and checked. Any of it may be symbolic."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Expr, S

from infogap.core.balls.exact import exactly_at
from infogap.core.balls.signs import compare
from infogap.core.language.printing import shown
from infogap.core.reading import Number, exact
from infogap.derive.laws.law import Law
from infogap.derive.models.infogap import FRACTIONAL, InfoGapModel
from infogap.derive.notation import P, Q, lambda1, lambda2
from infogap.errors import InputError


@dataclass(frozen=True)
class Setting:
    class1: Law
    class2: Law
    prior: Expr = P
    weights: tuple[Expr, Expr] = (lambda1, lambda2)
    model: InfoGapModel = FRACTIONAL
    is_exchanged: bool = False  # if so, the model and each worst prior speak of what is now class 2

    @property
    def has_atoms(self) -> bool:
        return self.class1.has_atoms or self.class2.has_atoms

    @property
    def width(self) -> Expr:
        return self.model.width_at(self._given_prior)

    @property
    def _given_prior(self) -> Expr:
        return 1 - self.prior if self.is_exchanged else self.prior

    @cached_property
    def distance(self) -> Expr:
        """The horizon at which Q becomes an allowed prior of what is now class 1."""
        return exactly_at(self.model.distance, {Q: 1 - Q if self.is_exchanged else Q, P: self._given_prior})

    def distance_to_end(self, end: int) -> tuple[Expr, tuple[str, ...]]:
        """The same for a prior of 0 or 1, and any doubt of it."""
        if self.model.limits:
            return exactly_at(self.model.limits[end != self.is_exchanged], {P: self._given_prior}), ()
        from infogap.derive.models.nesting import value_at_end

        return value_at_end(self.distance, S(end))

    def exchanged(self) -> "Setting":
        """With the classes under each other's numbers, so that class 2 comes to lie below the threshold."""
        first, second = self.weights
        return Setting(
            self.class2, self.class1, 1 - self.prior, (second, first), self.model, not self.is_exchanged
        )


def read_prior(given: Number | None) -> Expr:
    """The nominal prior of class 1; None leaves it symbolic."""
    if given is None:
        return P
    prior = exact(given, "the prior")
    if compare(prior, S.Zero) <= 0 or compare(prior, S.One) >= 0:
        raise InputError(f"the prior must lie strictly between 0 and 1, not {shown(prior)}")
    return prior


def read_weights(given: Any) -> tuple[Expr, Expr]:
    """The weights of the two errors; None leaves them symbolic."""
    if given is None:
        return lambda1, lambda2
    if isinstance(given, str) or not hasattr(given, "__len__") or len(given) != 2:
        raise InputError("the weights must be a pair of numbers")
    first, second = (exact(weight, "a weight") for weight in given)
    if min(compare(first, S.Zero), compare(second, S.Zero)) <= 0:
        raise InputError(f"the weights must be positive, not {shown(first)} and {shown(second)}")
    return first, second
