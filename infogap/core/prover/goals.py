"""A goal of the prover, and what one method may ask of the search for the others."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import above_zero
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.proof import Steps


class Inequality(NamedTuple):
    """formula > 0, or formula ≥ 0."""

    formula: Expr
    strict: bool
    known: Hypotheses

    def but(self, formula: Expr, known: Hypotheses | None = None) -> "Inequality":
        return Inequality(formula, self.strict, self.known if known is None else known)

    @property
    def statement(self) -> Boolean:
        return above_zero(self.formula, self.strict)

    @property
    def variables(self) -> list[Symbol]:
        return list(sp.ordered(self.formula.free_symbols))


def all_of(attempts: Iterable[Steps | None]) -> Steps | None:
    """The steps of every attempt; None at the first that fails."""
    steps: Steps = ()
    for attempt in attempts:
        if attempt is None:
            return None
        steps += attempt
    return steps


def first_of(attempts: Iterable[Steps | None]) -> Steps | None:
    return next((steps for steps in attempts if steps is not None), None)


class Search(Protocol):
    """As `Prover` has them."""

    def statement(self, goal: Boolean, known: Hypotheses, depth: int) -> Steps | None: ...
    def positive(self, goal: Inequality, depth: int) -> Steps | None: ...
    def sign(self, formula: Expr, known: Hypotheses, depth: int) -> tuple[int, Steps] | None: ...
    def step(self, goal: Inequality, before: Steps | None, method: str, how: str = "") -> Steps | None: ...
    def defined(self, formula: Expr, known: Hypotheses, *, like: Expr = ...) -> Steps | None: ...
    def at(self, goal: Inequality, variable: Symbol, value: Expr, depth: int) -> Steps | None: ...
