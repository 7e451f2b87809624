"""Posteriors and the action of least risk at given points."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr, ImmutableMatrix

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import is_infinite, nearest_float
from infogap.core.balls.enclosing import fixes_a_float
from infogap.core.balls.precision import FIRST_BITS, FLOAT_DIGITS, recording, rising, working
from infogap.core.balls.signs import compare
from infogap.core.balls.values import Value, to_digits
from infogap.core.language.printing import shown
from infogap.core.reading import exact
from infogap.derive.laws.law import Law
from infogap.derive.paper.classes import Gaussian, listed
from infogap.derive.paper.discriminants import log_joint
from infogap.derive.paper.stakes import Stakes
from infogap.errors import InputError, Undecided
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.arrays.float_atoms import meant
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.decisions.discriminant import Discriminant
from infogap.numeric.decisions.line import Line
from infogap.numeric.decisions.outcomes import Outcomes
from infogap.numeric.decisions.rules import balls, dot, risk_sign
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ball_law import BallLaw

_SMALLEST_DENSITY = 1e-280  # below it, a rival that underflowed might still matter
_SMALLEST_JOINT = 1e-290
_DISTANT = 16  # a log likelihood ratio


@dataclass(frozen=True)
class Posteriors:
    posteriors: tuple[Value, ...]
    risks: tuple[Value, ...]  # of each action
    action: str
    doubts: tuple[str, ...]


class Densities(ABC):
    """The densities of all classes at a point, up to a factor that they share."""

    def __init__(self, stakes: Stakes) -> None:
        self.stakes = stakes

    @abstractmethod
    def read(self, given: Any) -> Any:
        """One point, exact and checked."""

    @abstractmethod
    def exactly(self, point: Any) -> Sequence[Expr]: ...

    @abstractmethod
    def floats(self, given: Any) -> Array:
        """At many points, with the classes in the last axis."""

    def balls(self, point: Any) -> list[arb]:
        return balls(self.exactly(point))

    def posteriors(self, given: Any) -> Array:
        """nan where no class has any density."""
        table, priors = self.floats(given), [nearest_float(prior) for prior in self.stakes.priors]
        with np.errstate(all="ignore"):
            joint, largest = table * priors, table.max(axis=-1)
            shares = joint / joint.sum(axis=-1, keepdims=True)
            # A tiny prior can leave the lead to a density, or a prior, that underflowed.
            is_lost = (joint.max(axis=-1) < _SMALLEST_JOINT * np.maximum(largest, 1)) & (largest > 0)
        points = float_array(given, "the points")
        for index in map(tuple, np.argwhere(is_lost)):
            with suppress(InputError):
                shares[index] = list(map(float, self.at(points[index].tolist(), FLOAT_DIGITS).posteriors))
        return shares

    def at(self, given: Any, digits: int) -> Posteriors:
        point, loss = self.read(given), self.stakes.loss

        def risk(weights: Sequence[Expr]) -> arb:
            number = dot(self._posteriors(point), balls(weights))
            unsure = number.contains(0) and not number.is_zero()
            return arb(0) if unsure and is_zero(self._weighed(point, weights)) else number

        def compute() -> dict[tuple[str, int], arb]:
            found = {("posterior", j): share for j, share in enumerate(self._posteriors(point))}
            return found | {("risk", i): risk(loss[:, i]) for i in range(loss.cols)}

        def beats(rival: int, holder: int) -> bool:
            gap = loss[:, holder] - loss[:, rival]
            return risk_sign(lambda: risk(gap), lambda: self._weighed(point, gap), "two actions tie") > 0

        doubts: set[str] = set()
        with working(FIRST_BITS), recording(doubts):
            values, best = list(to_digits(compute, digits).values()), 0
            for rival in range(1, loss.cols):
                best = rival if beats(rival, best) else best
        shares, risks = tuple(values[: loss.rows]), tuple(values[loss.rows :])
        return Posteriors(shares, risks, self.stakes.actions[best], tuple(sorted(doubts)))

    def _posteriors(self, point: Any) -> list[arb]:
        joint = [prior * p for prior, p in zip(balls(self.stakes.priors), self.balls(point), strict=True)]
        if all(share.is_zero() for share in joint) or any(map(is_infinite, joint)):
            raise InputError(f"there are no posteriors at {shown(point)}: the density there is 0 or infinite")
        return [share / sum(joint) for share in joint]

    def _weighed(self, point: Any, weights: Sequence[Expr]) -> Expr:
        return sp.Add(*map(sp.Mul, weights, self.stakes.priors, self.exactly(point)))


class _OfOneVariable(Densities):
    def __init__(self, laws: Sequence[BallLaw], stakes: Stakes) -> None:
        super().__init__(stakes)
        self._laws = laws

    def read(self, given: Any) -> Expr:
        return exact(given, "the point")

    @cached_property
    def _floats(self) -> list[FloatLaw]:
        return [FloatLaw(law) for law in self._laws]

    def _shares_at(self, point: Expr, size: float) -> list[float]:
        """From balls, where the densities underflow. An exponent may be as large as the point's square."""
        for bits in rising(FIRST_BITS + 2 * max(0, int(np.frexp(size)[1]))):
            with working(bits):
                densities = self.balls(point)
                shares = [density / sum(densities) for density in densities]
            has_none = all(density.is_zero() for density in densities) or any(map(is_infinite, densities))
            if has_none or all(share.is_finite() and fixes_a_float(share) for share in shares):
                return list(map(float, shares))
        if any(density.is_nan() for density in densities):
            return [np.nan] * len(densities)
        raise Undecided(f"the posteriors at {shown(point)} are undecided at the cap on precision")


class LineDensities(_OfOneVariable):
    def __init__(self, space: Line, stakes: Stakes) -> None:
        super().__init__(space.laws, stakes)

    def exactly(self, point: Expr) -> list[Expr]:
        return [_exact_density(law, point) for law in self._laws]

    def balls(self, point: Expr) -> list[arb]:
        return [law.pdf_at(point) for law in self._laws]

    def floats(self, given: Any) -> Array:
        points = float_array(given, "the points")
        flat = points.ravel()
        table = np.stack([law.evaluate("pdf", flat) for law in self._floats], axis=-1)
        for index in np.flatnonzero((table.max(axis=-1) < _SMALLEST_DENSITY) & np.isfinite(flat)):
            table[index] = self._shares_at(sp.Rational(flat[index]), flat[index])
        return table.reshape((*points.shape, len(self._laws)))


def _exact_density(law: BallLaw, point: Expr) -> Expr:
    """At the top of a support, from the left."""
    segment = law.segments.find(point) - (compare(point, law.support[1]) == 0)
    return law.exactly(law.segments.piece(segment).pdf, point)


class MassesOrDensities(_OfOneVariable):
    """Where any class has an atom only the masses count, for a density gives a point no chance."""

    def __init__(self, laws: Sequence[Law], stakes: Stakes) -> None:
        super().__init__([BallLaw(law) for law in laws], stakes)
        self._parts = list(map(AtomicLaw.of, self._laws))

    def exactly(self, point: Expr) -> list[Expr]:
        masses = [law.exact_mass(point) for law in self._parts]
        if any(mass != 0 for mass in masses):
            return masses
        return [
            law.share * _exact_density(law.smooth, point) if law.smooth else sp.S.Zero for law in self._parts
        ]

    def balls(self, point: Expr) -> list[arb]:
        masses = [law.mass(point) for law in self._parts]
        return [law.pdf(point) for law in self._parts] if all(mass.is_zero() for mass in masses) else masses

    def floats(self, given: Any) -> Array:
        points = float_array(given, "the points")
        flat, where = np.unique(points, return_inverse=True)
        with np.errstate(all="ignore"):
            hits = np.stack(
                [law.atoms.hits(flat) if law.atoms else 0 * flat for law in self._floats], axis=-1
            )
        table = np.stack([law.evaluate("pdf", flat) for law in self._floats], axis=-1)
        table = np.where(hits.any(axis=-1, keepdims=True), table * hits, table)
        for index in np.flatnonzero(~(table.max(axis=-1) >= _SMALLEST_DENSITY) & np.isfinite(flat)):
            table[index] = self._shares_at(meant(self._floats, float(flat[index])), flat[index])
        return table[where.ravel()].reshape((*points.shape, len(self._laws)))


class OutcomeDensities(Densities):
    def __init__(self, space: Outcomes, stakes: Stakes) -> None:
        super().__init__(stakes)
        self._table = space.table
        self._refusal = InputError(f"an outcome is a whole number from 1 to {len(self._table)}")

    def read(self, given: Any) -> Expr:
        outcome = exact(given, "the outcome")
        if not outcome.is_Integer or not 1 <= outcome <= len(self._table):
            raise self._refusal
        return outcome

    def exactly(self, point: Expr) -> Sequence[Expr]:
        return self._table[point - 1]

    def floats(self, given: Any) -> Array:
        outcomes = float_array(given, "the outcomes")
        if not np.isin(outcomes, np.arange(1, len(self._table) + 1)).all():
            raise self._refusal
        table = np.array([[nearest_float(mass) for mass in row] for row in self._table])
        return table[outcomes.astype(int) - 1]


class GaussianDensities(Densities):
    def __init__(self, classes: Sequence[Gaussian], stakes: Stakes) -> None:
        super().__init__(stakes)
        self._classes = classes
        self._rivals: dict[int, list[Discriminant]] = {}

    def read(self, given: Any) -> ImmutableMatrix:
        coordinates = [given] if isinstance(given, str | float) else listed(given, "a point")
        size = self._classes[0].mean.rows
        if len(coordinates) != size:
            raise InputError(f"a point needs {size} coordinates, not {len(coordinates)}")
        return ImmutableMatrix([exact(coordinate, "a coordinate") for coordinate in coordinates])

    def exactly(self, point: ImmutableMatrix) -> list[Expr]:
        logs = [log_joint(sp.S.One, each.mean - point, each.covariance).constant for each in self._classes]
        return [sp.exp(value - logs[0]) for value in logs]

    def floats(self, given: Any) -> Array:
        logs = self._logs_against(0, given)
        # Against a distant class, the logs are too large to keep their differences; use the likeliest.
        references = np.zeros(logs.shape[:-1], dtype=int)
        for _ in self._classes[2:]:
            stale = logs.max(axis=-1) > _DISTANT
            references[stale] = logs[stale].argmax(axis=-1)
            for reference in np.unique(references[stale]):
                chosen = stale & (references == reference)
                logs[chosen] = self._logs_against(reference, float_array(given, "the points")[chosen])
        return np.exp(logs - logs.max(axis=-1, keepdims=True))

    def _logs_against(self, reference: int, points: Any) -> Array:
        if reference not in self._rivals:
            pairs = ((member, self._classes[reference]) for member in self._classes)
            self._rivals[reference] = [Discriminant((sp.S.One, sp.S.One), pair) for pair in pairs]
        return np.stack([rival(points) for rival in self._rivals[reference]], axis=-1)
