"""A law with atoms, in balls and exactly: its combs, and any density beside them."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.precision import FIRST_BITS, recording, working
from infogap.core.balls.signs import by_value
from infogap.core.language.printing import abridged
from infogap.derive.laws.law import Law, Mixture
from infogap.errors import InputError
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.components import Comb, ComponentMaker, Density


class AtomicLaw:
    """The sum of `combs`, and of `share` times the law `smooth`, which is None if there is no density.

    Points are exact. With `is_before`, a tail is taken just below the point, so an atom there is above.
    """

    def __init__(self, law: Law) -> None:
        with working(FIRST_BITS), recording(set()):  # no ball that is formed here is kept
            components = law.components(ComponentMaker())
            if not components:
                raise InputError(f"{abridged(str(law))} has no mass")
            self.combs = [component for component in components if isinstance(component, Comb)]
            densities = [component for component in components if isinstance(component, Density)]
            self.share = sp.Add(*(part.total for part in densities))
            self.smooth = (
                BallLaw(_mixed(densities, self.share) if law.has_atoms else law) if densities else None
            )
            spans = [comb.ends for comb in self.combs] + ([self.smooth.support] if self.smooth else [])
        lows, highs = zip(*spans, strict=True)
        self.support = min(lows, key=by_value), max(highs, key=by_value)

    @staticmethod
    def of(law: BallLaw) -> "AtomicLaw":
        """Any law in this form, even one with no atoms."""
        return law.atoms or AtomicLaw(law.law)

    def atoms_alone(self) -> "AtomicLaw":
        """Of this and of `density_alone`, the masses do not sum to 1, and so the tails mean nothing."""
        part = copy(self)
        part.smooth = part.density = None
        return part

    def density_alone(self) -> "AtomicLaw":
        part = copy(self)
        part.combs = []
        return part

    def at_or_below(self, point: Expr, *, is_strict: bool = False) -> Expr | None:
        """The greatest atom at or, if strict, below a point. Where atoms have no greatest, their limit."""
        indices = ((comb, comb.index(point, is_strict=is_strict)) for comb in self.combs)
        found = (
            comb.ends[1] if k is sp.oo else comb.position(k)
            for comb, k in indices
            if k >= comb.first and k is not -sp.oo
        )
        return max(found, key=by_value, default=None)

    def above(self, point: Expr, *, is_strict: bool = True) -> Expr | None:
        """The least atom above a point or, unless strict, at it. Where atoms have no least, their limit."""
        indices = ((comb, comb.index(point, is_strict=not is_strict) + 1) for comb in self.combs)
        found = (
            comb.ends[0] if k is -sp.oo else comb.position(k)
            for comb, k in indices
            if k <= comb.last and k is not sp.oo
        )
        return min(found, key=by_value, default=None)

    def tails(self, point: Expr, *, is_before: bool = False) -> tuple[arb, arb]:
        smooth = self.smooth.tails_at(point) if self.smooth else None
        return self.tails_with(smooth, point, is_before=is_before)

    def tails_with(
        self, smooth: tuple[arb, arb] | None, point: Expr, *, is_before: bool = False
    ) -> tuple[arb, arb]:
        """Given those of the density, which may be taken anywhere up to the next atom."""
        pairs = [comb.tails(comb.index(point, is_strict=is_before)) for comb in self.combs]
        if smooth:
            pairs.append((ball(self.share) * smooth[0], ball(self.share) * smooth[1]))
        cdf, sf = (sum(column, arb(0)) for column in zip(*pairs, strict=True))
        return arb(1) if sf.is_zero() else cdf, arb(1) if cdf.is_zero() else sf

    def mass(self, point: Expr) -> arb:
        return sum((comb.between(k, k) for comb, k in self._atoms_at(point)), arb(0))

    def pdf(self, point: Expr) -> arb:
        """The mass at an atom, and elsewhere the density."""
        mass = self.mass(point)
        return ball(self.share) * self.smooth.pdf_at(point) if self.smooth and mass.is_zero() else mass

    def exact_mass(self, point: Expr) -> Expr:
        return sp.Add(*(comb.exact_mass(k) for comb, k in self._atoms_at(point)))

    def exact_cdf(self, point: Expr, *, is_before: bool = False) -> Expr:
        """A constant for `is_zero`, and a rational where it is one and that is cheap. Its ball may cancel."""
        terms = [comb.exact_cdf(comb.index(point, is_strict=is_before)) for comb in self.combs]
        if self.smooth:
            terms.append(self.share * self.smooth.exactly(self.smooth.piece_at(point).cdf, point))
        return sp.Add(*terms)

    @cached_property
    def density(self) -> BallLaw | None:
        """A law whose density is this one's. Its tails are not, since it lacks the mass of the atoms."""
        if self.smooth is None or self.share == 1:
            return self.smooth
        return BallLaw(Mixture((self.share,), (self.smooth.law,)))

    def _atoms_at(self, point: Expr) -> Iterator[tuple[Comb, int]]:
        return ((comb, k) for comb in self.combs if (k := comb.index_at(point)) is not None)


def _mixed(densities: list[Density], share: Expr) -> Law:
    if len(densities) == 1:
        return densities[0].law
    return Mixture(tuple(part.total / share for part in densities), tuple(part.law for part in densities))
