"""The two kinds of class that have no tails: multivariate Gaussians, and finitely many outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy import Expr, ImmutableMatrix

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.signs import compare
from infogap.core.language.printing import shown
from infogap.core.language.syntax import Call, parse
from infogap.core.reading import exact, expression
from infogap.derive.reading import arguments_of, items_of, symbols_of
from infogap.errors import InputError

MAX_DIMENSION = 100
MAX_OUTCOMES = 10_000


@dataclass(frozen=True)
class Gaussian:
    mean: ImmutableMatrix  # a column
    covariance: ImmutableMatrix

    def __str__(self) -> str:
        rows = ", ".join(map(_bracketed, self.covariance.tolist()))
        return f"mvnormal({_bracketed(self.mean)}, [{rows}])"


@dataclass(frozen=True)
class Discrete:
    masses: tuple[Expr, ...]

    def __str__(self) -> str:
        return f"discrete({', '.join(map(shown, self.masses))})"


def read_class(source: Any) -> Gaussian | Discrete | None:
    """From text, a frozen scipy multivariate normal or a sequence of masses; None for anything else."""
    if isinstance(source, str):
        return _from_text(source)
    if type(source).__name__ == "multivariate_normal_frozen":
        # Like scipy, read the lower triangle: the two halves of a computed matrix may differ by rounding.
        size = range(len(source.mean))
        rows = [[exact(source.cov[max(i, j), min(i, j)], "a covariance") for j in size] for i in size]
        return gaussian([exact(entry, "a mean") for entry in source.mean], rows)
    if isinstance(source, list | tuple) or getattr(source, "ndim", 0) == 1:
        return _discrete(source)
    return None


def gaussian(mean: Sequence[Expr], rows: Sequence[Sequence[Expr]]) -> Gaussian:
    size = len(mean)
    if not 1 <= size <= MAX_DIMENSION:
        raise InputError(f"mvnormal: the dimension must be from 1 to {MAX_DIMENSION}, not {size}")
    if len(rows) != size or any(len(row) != size for row in rows):
        raise InputError(
            f"mvnormal: the mean has dimension {size}, so the covariance must be {size} by {size}"
        )
    if any(entry.has(sp.oo, -sp.oo) for row in (mean, *rows) for entry in row):
        raise InputError("mvnormal: the mean and the covariance must be finite")
    for i in range(size):
        for j in range(i):
            if rows[i][j] != rows[j][i] and not is_zero(rows[i][j] - rows[j][i]):
                raise InputError(f"mvnormal: the covariance is not symmetric in row {i + 1}, column {j + 1}")
    return Gaussian(ImmutableMatrix(mean), ImmutableMatrix(rows))


def probabilities(given: Any, what: str) -> tuple[Expr, ...]:
    """Exact masses that sum to 1. Floats that miss 1 by no more than their rounding are rescaled."""
    given = listed(given, what)
    masses = [exact(mass, what) for mass in given]
    if any(compare(mass, sp.S.Zero) < 0 for mass in masses):
        raise InputError(f"{what} must not be negative")
    total = sp.Add(*masses)
    is_rounded = any(isinstance(mass, float) or hasattr(mass, "_mpf_") for mass in given)
    if is_rounded and total.is_Rational and abs(total - 1) <= sp.Rational(len(masses), 2**52):
        return tuple(mass / total for mass in masses)
    if compare(total, sp.S.One):
        raise InputError(f"{what} must sum to 1, not {shown(total)}")
    return tuple(masses)


def listed(given: Any, what: str) -> list[Any]:
    """The items of a list, a tuple or an array."""
    items = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(items, list | tuple | range):
        raise InputError(f"{what} must be a list")
    return list(items)


def _from_text(text: str) -> Gaussian | Discrete | None:
    tree = parse(text)
    if not isinstance(tree, Call) or tree.head not in ("mvnormal", "discrete"):
        return None
    if tree.head == "discrete":
        if tree.keywords:
            raise InputError("discrete takes one probability for each outcome, and no keywords")
        first = tree.arguments[0] if len(tree.arguments) == 1 else None
        items = first.arguments if isinstance(first, Call) and first.head == "[]" else tree.arguments
        return _discrete([expression(item, {}) for item in items])
    symbols = symbols_of([tree])
    mean, covariance = arguments_of(tree, ["mean", "covariance"])
    rows = [items_of(row, "each row of a covariance") for row in items_of(covariance, "a covariance")]
    return gaussian(
        [expression(item, symbols) for item in items_of(mean, "the mean of mvnormal")],
        [[expression(item, symbols) for item in row] for row in rows],
    )


def _discrete(masses: Any) -> Discrete:
    if len(masses) > MAX_OUTCOMES:
        raise InputError(f"a discrete class is limited to {MAX_OUTCOMES:,} outcomes")
    return Discrete(probabilities(masses, "the probabilities of a discrete class"))


def _bracketed(entries: Any) -> str:
    return f"[{', '.join(map(shown, entries))}]"
