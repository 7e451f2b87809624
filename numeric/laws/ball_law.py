"""A law's density, tails and log tails in balls."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import sympy as sp
from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import Backend, Unsupported, compile_formulas
from infogap.core.balls.constants import ball, is_infinite
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.precision import recording
from infogap.core.balls.signs import compare, distinct
from infogap.core.balls.values import Value, to_digits
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.expansions import Coefficient, Expansion, NoExpansion, approach
from infogap.core.calculus.quadrature import INTEGRATING, exact_parameters
from infogap.core.language.logarithms import log_of
from infogap.derive.laws.family import OTHER_TAIL, Piece
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.errors import InputError
from infogap.numeric.laws.segments import Segments, require_numbers
from infogap.numeric.laws.validity import doubts_about

if TYPE_CHECKING:
    from infogap.numeric.laws.atomic_law import AtomicLaw

QUANTITIES = ("pdf", "cdf", "sf", "logcdf", "logsf", "logpdf", "hazard")


class BallLaw:
    """Methods that take a segment need a ball inside it; the others take an exact point.

    All but `values` work at the precision that the caller holds. A law with `atoms` has no segments.
    """

    def __init__(self, law: Law) -> None:
        self.law = law
        require_numbers(law)
        self.doubts = doubts_about(law)  # why its balls are only estimates; empty while they are rigorous
        self._integrates = False
        self._bound: dict[tuple[Any, ...], Callable[..., tuple[Any, ...]]] = {}
        self.atoms: AtomicLaw | None = None
        if law.has_atoms:
            from infogap.numeric.laws import atomic_law  # which is made of laws without atoms

            self.atoms = atomic_law.AtomicLaw(law)
        self.support: tuple[Expr, Expr] = self.atoms.support if self.atoms else self._support()

    @cached_property
    def segments(self) -> Segments:
        return Segments(self.law)

    def _support(self) -> tuple[Expr, Expr]:
        """The ends of the interval outside which the density is 0."""
        segments, indices = self.segments, range(len(self.segments))
        first, last = (
            next((i for i in order if segments.piece(i).pdf != 0), -1) for order in (indices, indices[::-1])
        )
        if first < 0:
            raise InputError(f"{self.law} has no mass")
        return segments.edges[first], segments.edges[last + 1]

    def evaluate(
        self, formulas: tuple[Expr, ...], point: Any, backend: Backend = INTEGRATING
    ) -> tuple[Any, ...]:
        """Formulas of one of this law's pieces, at a point of any backend whose constants are balls."""
        key = (formulas, ctx.prec, id(backend))
        if key in self._bound and not self.doubts and not self._integrates:  # then there is nothing to record
            return self._bound[key](point)
        with recording(self.doubts), exact_parameters(self.segments.values):
            if key not in self._bound:
                program = compile_formulas(formulas, (x,))
                self._integrates |= "integral" in program.calls
                values = (ball(self.segments.values[symbol]) for symbol in program.parameters)
                self._bound[key] = program.bind(backend, *values)
            return self._bound[key](point)

    def tails(self, segment: int, point: arb) -> tuple[arb, arb]:
        piece = self.segments.piece(segment)
        return self.evaluate((piece.cdf, piece.sf), point)

    def piece_at(self, point: Expr) -> Piece:
        """The formulas whose tails are valid at an exact point."""
        segments = self.segments
        if point in (sp.oo, -sp.oo):
            return segments.piece_at_edge(len(segments) if point is sp.oo else 0)
        index = segments.find(point)
        return (
            segments.piece(index) if compare(segments.edges[index], point) else segments.piece_at_edge(index)
        )

    def tails_at(self, point: Expr) -> tuple[arb, arb]:
        if self.atoms:
            with recording(self.doubts):
                return self.atoms.tails(point)
        piece = self.piece_at(point)
        cdf, sf = self.evaluate((piece.cdf, piece.sf), ball(point))
        if (cdf + sf).is_finite() or point not in self.segments.edges:
            return cdf, sf
        return self._tails_at_singularity(piece, point)

    def _tails_at_singularity(self, piece: Piece, edge: Expr) -> tuple[arb, arb]:
        """Inside the support, where a ball meets log 0 or a root of a negative number."""
        exact = self.exactly(piece.cdf, edge), self.exactly(piece.sf, edge)
        with suppress(Unsupported):
            cdf, sf = self.evaluate(exact, arb(0))
            if (cdf + sf).is_finite():
                return cdf, sf
        step = (abs(edge) + 1) / sp.Integer(2) ** (ctx.prec - 24)  # a tail is monotone
        left, right = self.tails_at(edge - step), self.tails_at(edge + step)
        return left[0].union(right[0]), left[1].union(right[1])

    def exactly(self, formula: Expr, point: Expr) -> Expr:
        """One of this law's formulas at an exact point, as a sympy constant."""
        return exactly_at(formula, {**self.segments.values, x: point})

    def expansion(self, formula: Expr, variable: Expansion) -> Expansion:
        """One of this law's formulas as x approaches an edge."""

        def constant(part: Expr) -> Coefficient:
            exact = partial(exactly_at, part, self.segments.values)
            return Coefficient.formed(self.evaluate((part,), arb(0))[0], exact)

        return expand(formula, variable, constant)

    def pdf_at(self, point: Expr) -> arb:
        """At a jump, the limit from the right; at the top of the support, from the left; or a mass."""
        if point in (sp.oo, -sp.oo):
            return arb(0)
        if self.atoms:
            with recording(self.doubts):
                return self.atoms.pdf(point)
        index = self.segments.find(point)
        side = -1 if compare(point, self.support[1]) == 0 else 1
        formula = self._piece_of_density(point).pdf
        if compare(self.segments.edges[index], point) == 0:
            return self._limit(formula, point, side)
        density = self.evaluate((formula,), ball(point))[0]
        return arb(0) if density.contains(0) and is_zero(self.exactly(formula, point)) else density

    def _piece_of_density(self, point: Expr) -> Piece:
        return self.segments.piece(self.segments.find(point) - (compare(point, self.support[1]) == 0))

    def _limit(self, formula: Expr, edge: Expr, side: int) -> arb:
        density = self.evaluate((formula,), ball(edge))[0]
        if density.is_finite() and not density.contains(0):
            return density
        try:
            return self.expansion(formula, approach(edge, side)).limit().ball
        except NoExpansion:
            return density

    def balls_at(self, point: Expr, quantities: Sequence[str] = QUANTITIES) -> dict[str, arb]:
        """Those of the quantities that have a value there."""
        wanted, found = set(quantities), {}
        if wanted & {"pdf", "logpdf", "hazard"}:
            found["pdf"] = self.pdf_at(point)
        if wanted - {"pdf", "logpdf"}:
            found["cdf"], found["sf"] = self.tails_at(point)
        for name in wanted & {"logpdf", "logcdf", "logsf"}:
            found[name] = self._logarithm(name.removeprefix("log"), point, found)
        if "hazard" in wanted and (hazard := self._hazard(point, found["pdf"], found["sf"])) is not None:
            found["hazard"] = hazard
        return {name: found[name] for name in quantities if name in found}

    def _logarithm(self, quantity: str, point: Expr, known: Mapping[str, arb]) -> arb:
        value = known[quantity]
        if value.is_zero():
            return arb.neg_inf()
        if quantity != "pdf" and (rest := known[OTHER_TAIL[quantity]]) < 0.5:
            return (-rest).log1p()
        if is_infinite(value) or (value > 0 and not value.contains(1)):
            return value.log()
        if self.atoms:
            return value.log()
        piece = self._piece_of_density(point) if quantity == "pdf" else self.piece_at(point)
        formula = getattr(piece, quantity)
        if not value > 0:  # too small even for a ball
            return self.evaluate((log_of(formula),), ball(point))[0]
        exact = self.exactly(formula, point)
        if exact.has(sp.nan, sp.zoo):  # at an edge, where it is a limit
            with suppress(NoExpansion):
                side = -1 if compare(point, self.support[1]) == 0 else 1
                exact = self.expansion(formula, approach(point, side)).limit().exact or exact
        return arb(0) if value == 1 or is_zero(exact - 1) else value.log()

    def _hazard(self, point: Expr, pdf: arb, sf: arb) -> arb | None:
        """At an atom, its share of the mass from there on. At the top of the support, the left limit."""
        if self.atoms and point.is_finite and not (mass := self.atoms.mass(point)).is_zero():
            return arb(1) if sf.is_zero() else mass / (mass + sf)
        if sf.is_zero():
            return arb.pos_inf() if point.is_finite and compare(point, self.support[1]) == 0 else None
        if sf > 0 or self.atoms:
            return pdf if is_infinite(pdf) else pdf / sf
        piece = self.piece_at(point)  # both are too small for a ball, but what makes them so may cancel
        return self.evaluate((log_of(piece.pdf) - log_of(piece.sf),), ball(point))[0].exp()

    def values(self, point: Expr, digits: int, quantities: Sequence[str] = QUANTITIES) -> dict[str, Value]:
        """The named quantities at an exact point, to `digits` digits. One with no value is left out."""
        return to_digits(lambda: self.balls_at(point, quantities), digits)


def common_edges(laws: Sequence[BallLaw]) -> list[Expr]:
    """Every break of any of the laws, across the smallest interval that holds all their supports."""
    ends = distinct(end for law in laws for end in law.support)
    edges = distinct(edge for law in laws for edge in law.segments.edges)
    return [edge for edge in edges if compare(ends[0], edge) <= 0 <= compare(ends[-1], edge)]
