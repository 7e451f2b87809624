"""Points of the closed real line, each of which can be enclosed to any precision."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.constants import ball, simplest_in
from infogap.core.balls.precision import working
from infogap.core.calculus.roots import Bracket
from infogap.derive.laws.family import Piece
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw

Anchors = dict[tuple[BallLaw, str, int], tuple[arb, arb]]  # by law, tail and precision: a point and its tail
_VAST_BITS = 1_024  # for a double exponential far out: Arb gives up on exp(x) unless it has the bits of x


class Point(ABC):
    exact: Expr | None = None  # its value, where that is known
    is_before = False  # whether it is the limit from below, so that an atom at it lies on its upper side

    def __init__(self) -> None:
        self._tails: dict[tuple[BallLaw, int], tuple[arb, arb]] = {}

    @abstractmethod
    def ball(self) -> arb:
        """An enclosure, about as tight as the working precision allows."""

    @abstractmethod
    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]: ...

    def tails(self, law: BallLaw) -> tuple[arb, arb]:
        """The cdf and sf of a law here."""
        key = (law, ctx.prec)
        if key not in self._tails:
            self._tails[key] = self._compute_tails(law)
        return self._tails[key]

    def tail(self, law: BallLaw, name: str) -> arb:
        """Its "cdf" or its "sf" alone."""
        return self.tails(law)[name == "sf"]

    def recognise(self) -> Expr | None:
        """Its exact value, if that is known or turns out to be a simple fraction."""
        return self.exact

    def reported(self) -> "Point":
        """The point that an answer gives for it."""
        return self


class ExactPoint(Point):
    """A constant, or an infinity."""

    exact: Expr

    def __init__(self, value: Expr) -> None:
        super().__init__()
        self.exact = value

    def ball(self) -> arb:
        return ball(self.exact)

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        return law.tails_at(self.exact)


class Cut(ExactPoint):
    """A point among classes with atoms. All cuts that divide the mass alike are reported as one."""

    def __init__(self, value: Expr, is_before: bool, reported: Callable[["Cut"], "Cut"]) -> None:
        super().__init__(value)
        self.is_before, self._reported = is_before, reported

    def reported(self) -> "Cut":
        return self._reported(self)

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        return (
            law.atoms.tails(self.exact, is_before=self.is_before) if law.atoms else law.tails_at(self.exact)
        )


class InnerPoint(Point):
    """A ball inside the segment that starts at the edge `after`, with no atom between the two.

    Points that close in on one root share their `anchors`, since a short step from a known tail is cheap.
    """

    def __init__(self, point: arb, after: Expr, anchors: Anchors | None = None) -> None:
        super().__init__()
        self.point, self.after = point, after
        self._anchors = {} if anchors is None else anchors
        self._single: dict[tuple[BallLaw, str, int], arb] = {}

    def ball(self) -> arb:
        return self.point

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        if law.atoms:
            smooth = law.atoms.smooth
            return law.atoms.tails_with(self.tails(smooth) if smooth else None, self.after)
        return law.tails(law.segments.find(self.after), self.ball())

    def tail(self, law: BallLaw, name: str) -> arb:
        if law.atoms:
            return super().tail(law, name)
        key = (law, name, ctx.prec)
        if key not in self._single:
            self._single[key] = self._tail(law, name)
        return self._single[key]

    def _tail(self, law: BallLaw, name: str) -> arb:
        key, point, piece = (law, name, ctx.prec), self.ball(), _piece_after(law, self.after)
        if key in self._anchors:
            start, known = self._anchors[key]
            if 2 * (between := start.union(point)).rel_accuracy_bits() > ctx.prec:
                (density,) = law.evaluate((piece.pdf,), between)  # the mean value theorem
                if density.rad() * between.rad() < known.rad():
                    return known + density * (point - start if name == "cdf" else start - point)
        (value,) = law.evaluate((getattr(piece, name),), point)
        if not value.is_finite() and point.is_exact():
            with suppress(Undecided), working(ctx.prec + _VAST_BITS):
                (value,) = law.evaluate((getattr(piece, name),), point)
        if point.is_exact():
            self._anchors[key] = point, value
        return value


@lru_cache(maxsize=16)
def _piece_after(law: BallLaw, edge: Expr) -> Piece:
    return law.segments.piece(law.segments.find(edge))


class Root(InnerPoint):
    """The one point between two others at which a continuous function changes sign."""

    def __init__(
        self,
        function: Callable[[Point], arb],
        vanishes_at: Callable[[Expr], bool],
        ends: tuple[Point, Point],
        rises: bool,
        after: Expr,
    ) -> None:
        anchors: Anchors = {}
        super().__init__(arb.nan(), after, anchors)
        self._bracket = Bracket(function, ends, lambda point: InnerPoint(point, after, anchors), rises=rises)
        self._vanishes_at = cache(vanishes_at)

    def ball(self) -> arb:
        if self.exact is None and self._bracket.ball().contains(0):
            self.recognise()
        return self._bracket.ball() if self.exact is None else ball(self.exact)

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        cdf, sf = super()._compute_tails(law)
        return self._or_between_ends(cdf, law, "cdf"), self._or_between_ends(sf, law, "sf")

    def _tail(self, law: BallLaw, name: str) -> arb:
        return self._or_between_ends(super()._tail(law, name), law, name)

    def _or_between_ends(self, tail: arb, law: BallLaw, name: str) -> arb:
        """A root may hug an edge at which the formula is singular. A tail is monotone."""
        return tail if tail.is_finite() else arb.union(*(end.tail(law, name) for end in self._bracket.ends))

    def recognise(self) -> Expr | None:
        if self.exact is None and (guess := simplest_in(self._bracket.ball())) is not None:
            low, high = self._bracket.ends
            if low.ball() < ball(guess) < high.ball() and self._vanishes_at(guess):
                self.exact = guess
        return self.exact
