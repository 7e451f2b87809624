"""The discriminant of two Gaussian classes, as a formula and as a function."""

from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball, nearest_float
from infogap.core.balls.signs import sign
from infogap.core.balls.values import to_digits
from infogap.core.language.expressions import bits_in
from infogap.core.language.printing import LATEX
from infogap.derive.paper.classes import Gaussian
from infogap.derive.paper.discriminants import Quadric, quadratic_discriminant
from infogap.errors import InputError
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.decisions.gaussians import Gaussians

_SHORT_BITS = 200


class Discriminant:
    """Δ(x) = xᵀ·quadratic·x + linearᵀ·x + constant: the log of the posterior odds of one class to another.

    The coefficients are exact. Calling it evaluates Δ in float64 at points of shape (…, dimension).
    """

    def __init__(self, priors: tuple[Expr, Expr], classes: tuple[Gaussian, Gaussian]) -> None:
        self._priors, self._classes = priors, classes
        self._symbols = set().union(
            *(each.mean.free_symbols | each.covariance.free_symbols for each in classes)
        )

    @property
    def quadratic(self) -> Any:
        return self._quadric.quadratic

    @property
    def linear(self) -> Any:
        return self._quadric.linear

    @property
    def constant(self) -> Expr:
        return self._quadric.constant

    @property
    def is_linear(self) -> bool:
        gap = self._classes[0].covariance - self._classes[1].covariance
        return all(entry.expand() == 0 if entry.free_symbols else sign(entry) == 0 for entry in gap)

    @cached_property
    def variables(self) -> tuple[sp.Symbol, ...]:
        """x1, x2, …; with an underscore if a parameter has such a name."""
        names = [f"x{i + 1}" for i in range(self._classes[0].mean.rows)]
        while set(names) & {symbol.name for symbol in self._symbols}:
            names = [f"{name}_" for name in names]
        return tuple(sp.Symbol(name, real=True) for name in names)

    @cached_property
    def expression(self) -> Expr:
        tidy, x = sp.factor if self._symbols else sp.S, self.variables
        squares = (
            tidy((1 + (i != j)) * self.quadratic[i, j]) * x[i] * x[j]
            for i in range(len(x))
            for j in range(i + 1)
        )
        return sp.Add(*squares, *map(sp.Mul, map(tidy, self.linear), x), self.constant)

    @cached_property
    def kind(self) -> str:
        """The surface Δ = 0. With symbols, "hyperplane" or "hyperquadric"."""
        if self._symbols:
            return "hyperplane" if self.is_linear else "hyperquadric"
        return Gaussians(*self._classes).boundary_kind(sp.log(self._priors[0] / self._priors[1]))

    @property
    def is_short(self) -> bool:
        """Whether the exact formula is fit to print; its fractions can have thousands of digits."""
        numbers = (*self.quadratic, *self.linear, self.constant)
        return bool(self._symbols) or max(map(bits_in, numbers)) < _SHORT_BITS

    def coefficients(self, digits: int) -> dict[str, Any]:
        """`quadratic`, `linear` and `constant` to `digits` digits; None if there are symbols."""
        if self._symbols:
            return dict.fromkeys(Quadric._fields)
        numbers = {*self.quadratic, *self.linear, self.constant}
        values = to_digits(lambda: {number: _enclosure(number) for number in numbers}, digits)
        return {
            "quadratic": [[values[number] for number in row] for row in self.quadratic.tolist()],
            "linear": [values[number] for number in self.linear],
            "constant": values[self.constant],
        }

    def __call__(self, points: Any) -> Any:
        if self._symbols:
            raise InputError(
                f"{min(map(str, self._symbols))!r} is a free symbol, and a number is needed here"
            )
        centre, quadratic, linear, constant = self._floats
        given = float_array(points, "the points")
        if len(centre) == 1 and (given.ndim < 2 or given.shape[-1] != 1):
            given = given[..., None]
        if given.shape[-1:] != centre.shape:
            raise InputError(f"each point needs {len(centre)} coordinates, in the last axis of the array")
        offsets = given - centre
        return (((offsets @ quadratic + linear) * offsets).sum(axis=-1) + constant)[()]

    def __repr__(self) -> str:
        return f"Discriminant({self.expression if self.is_short else self.kind})"

    def _repr_latex_(self) -> str | None:
        return rf"$\Delta(x) = {LATEX(self.expression)}$" if self.is_short else None

    @cached_property
    def _quadric(self) -> Quadric:
        return self._about(0 * self._classes[0].mean)

    @cached_property
    def _floats(self) -> tuple[Array, Array, Array, float]:
        """About the first mean, since far from the origin the powers of x would cancel."""
        centre = self._classes[0].mean
        quadratic, linear, constant = self._about(centre)
        return floats(centre).ravel(), floats(quadratic), floats(linear).ravel(), nearest_float(constant)

    def _about(self, centre: Any) -> Quadric:
        first, second = self._classes
        means = first.mean - centre, second.mean - centre
        return quadratic_discriminant(self._priors, means, (first.covariance, second.covariance))


def _enclosure(constant: Expr) -> arb:
    number = ball(constant)
    return arb(0) if number.contains(0) and is_zero(constant) else number


def floats(matrix: Any) -> Array:
    return np.array([[nearest_float(entry) for entry in row] for row in matrix.tolist()])
