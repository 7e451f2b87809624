"""Finitely many values with rational masses, kept in arrays so that there may be millions."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.constants import nearest_float
from infogap.core.balls.signs import by_value, compare
from infogap.core.language.numbers import exact_number
from infogap.core.language.printing import shown
from infogap.derive.laws.components import Component, ComponentMaker
from infogap.derive.laws.family import Piece
from infogap.derive.laws.lattice import without_density
from infogap.derive.laws.law import Law, Locate, Member, Substitute, anywhere
from infogap.derive.notation import x

_MOST_WRITTEN = 5_000  # the text of more could not be read back


@dataclass(frozen=True, eq=False)
class Points(Law):
    values: NDArray[Any]  # rising: exact constants, or floats, each meaning the decimal that it prints as
    below: NDArray[Any]  # whole numbers: the weight before each value, and last that of all

    def __len__(self) -> int:
        return len(self.values)

    def value(self, index: int) -> Expr:
        found = self.values[index]
        return found if isinstance(found, Expr) else exact_number(found)

    def share(self, first: int, last: int) -> Expr:
        """The mass of the values with these indices and those between."""
        return sp.Rational(int(self.below[last + 1]) - int(self.below[first]), int(self.below[-1]))

    def index(self, point: Expr) -> int:
        """Of the greatest value that is at most the point; −1 if there is none."""
        if self.values.dtype == object:
            return bisect_right(self.values, by_value(point), key=by_value) - 1
        found = int(np.searchsorted(self.values, nearest_float(point), "right")) - 1
        return found - 1 if found >= 0 and compare(self.value(found), point) > 0 else found

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        return np.array([*map(nearest_float, self.values)]) if self.values.dtype == object else self.values

    @property
    def has_atoms(self) -> bool:
        return True

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.value(0), self.value(-1)

    @property
    def breaks(self) -> tuple[Expr, ...]:
        return self.support

    @property
    def conditions(self) -> tuple[Boolean, ...]:
        return ()

    @property
    def members(self) -> tuple[Member, ...]:
        return ()

    def components(self, maker: ComponentMaker) -> list[Component]:
        return [maker.of_points(self)]

    def at(self, point: Expr = x, locate: Locate = anywhere) -> Piece:
        raise without_density(self)

    def map_arguments(self, substitute: Substitute) -> Law:
        return self

    def __str__(self) -> str:
        if len(self) > _MOST_WRITTEN:
            return f"points({len(self):,} values from {shown(self.value(0))} to {shown(self.value(-1))})"
        values = ", ".join(shown(self.value(i)) for i in range(len(self)))
        return f"points([{values}], [{', '.join(shown(self.share(i, i)) for i in range(len(self)))}])"


def exact_points(values: Sequence[Expr], masses: Sequence[Expr]) -> Points:
    """From constants in any order, repeats allowed, and rational masses in proportion."""
    scale = math.lcm(*(mass.q for mass in masses))
    pairs = [(value, mass.p * (scale // mass.q)) for value, mass in zip(values, masses, strict=True) if mass]
    groups = groupby(sorted(pairs, key=lambda pair: by_value(pair[0])), key=lambda pair: by_value(pair[0]))
    kept = [[*group] for _, group in groups]
    weights = np.array([sum(weight for _, weight in group) for group in kept], dtype=object)
    return Points(np.array([group[0][0] for group in kept], dtype=object), _running_total(weights))


def float_points(values: NDArray[np.float64], weights: NDArray[Any] | None) -> Points:
    """From finite floats in any order, repeats allowed, and whole weights; by default 1 each."""
    if weights is None:
        values, below = np.sort(values), np.arange(len(values) + 1)
    else:
        order = np.flatnonzero(weights)
        order = order[np.argsort(values[order])]
        values, below = values[order], _running_total(weights[order])
    starts = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1], [True])))
    return Points(values[starts[:-1]] + 0.0, below[starts])


def _running_total(weights: NDArray[Any]) -> NDArray[Any]:
    fits = int(weights.max()) * len(weights) < 2**62
    return np.concatenate(([0], np.cumsum(weights.astype(np.int64 if fits else object))))
