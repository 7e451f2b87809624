"""Classes on finitely many outcomes. Outcome k lies between the cuts k and k + 1, and all is exact."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpq_mat
from sympy import Expr, ImmutableMatrix

from infogap.core.balls.signs import by_value
from infogap.derive.paper.classes import Discrete
from infogap.errors import InputError
from infogap.numeric.decisions.rules import Space, Weights, Zoned, balls
from infogap.numeric.thresholds.points import ExactPoint, Point


class Outcomes(Space):
    axis = "outcome"
    is_stepwise = True

    def __init__(self, classes: Sequence[Discrete]) -> None:
        sizes = [len(member.masses) for member in classes]
        if len(set(sizes)) > 1:
            raise InputError(f"the classes must have as many outcomes each, not {', '.join(map(str, sizes))}")
        self.count = len(classes)
        self.table = list(zip(*(member.masses for member in classes), strict=True))  # a row per outcome
        self.cuts = [ExactPoint(sp.Integer(k)) for k in range(len(self.table) + 1)]
        self._below = [tuple(accumulate(member.masses, initial=sp.S.Zero)) for member in classes]
        self._rational = rational_matrix(self.table)
        self.is_rational = self._rational is not None

    def bayes_rule(self, loss: ImmutableMatrix, weights: Weights, then: Weights | None = None) -> Zoned:
        tables = [self._risks(sp.diag(*each) * loss) for each in (weights, then) if each]
        actions = [
            min(range(loss.cols), key=lambda i: [table[k][i] for table in tables])
            for k in range(len(self.table))
        ]
        return Zoned.taking(self, self.cuts, actions, loss.cols)

    def masses(self, low: Point, high: Point) -> list[arb]:
        return balls(self.exact_masses(low, high))

    def exact_masses(self, low: Point, high: Point) -> list[Expr]:
        return [below[high.exact] - below[low.exact] for below in self._below]  # type: ignore[index]

    def flat_ratios(self) -> list[tuple[Expr, Expr]]:
        return [(first, second) for first, second in self.table]

    def _risks(self, weighted_loss: ImmutableMatrix) -> list[list[Any]]:
        """The risk of each action at each outcome, as anything that compares exactly."""
        rational = rational_matrix(weighted_loss.tolist())
        if rational is not None and self._rational is not None:
            return (self._rational * rational).tolist()
        return [list(map(by_value, row)) for row in (sp.Matrix(self.table) * weighted_loss).tolist()]


def rational_matrix(rows: Sequence[Sequence[Expr]]) -> fmpq_mat | None:
    if not all(entry.is_Rational for row in rows for entry in row):
        return None
    return fmpq_mat([[fmpq(entry.p, entry.q) for entry in row] for row in rows])
