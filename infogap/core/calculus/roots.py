"""A root between two points, enclosed to any precision."""

from collections.abc import Callable
from typing import Generic, NamedTuple, Protocol, TypeVar

from flint import arb, ctx

from infogap.core.balls.constants import sign_of
from infogap.core.balls.precision import working
from infogap.core.calculus.search import middle


class Enclosed(Protocol):
    def ball(self) -> arb:
        """An enclosure, about as tight as the working precision allows."""


E = TypeVar("E", bound=Enclosed)


class Bracket(Generic[E]):
    """Two ends between which a continuous function changes sign once.

    Signs alone keep the bracket, so it is rigorous. It shrinks by quadratic interval refinement: a secant
    guess is tried in an ever narrower window, which doubles the bits each time that it holds.
    `end_at` makes an end of an exact ball.
    """

    def __init__(
        self, function: Callable[[E], arb], ends: tuple[E, E], end_at: Callable[[arb], E], *, rises: bool
    ) -> None:
        self.ends = list(ends)
        self._function, self._end_at, self._direction = function, end_at, 1 if rises else -1
        self._values = [arb.nan(), arb.nan()]
        self._bits = 0  # the precision to which it has been refined
        self._streak = 0  # bisections in a row that moved the same end; negative for the low one
        self._hull = arb.nan()

    def ball(self) -> arb:
        if self._bits < ctx.prec:
            self._refine()
            self._bits, self._hull = ctx.prec, self.ends[0].ball().union(self.ends[1].ball())
        return self._hull

    def _refine(self) -> None:
        bits, gain = ctx.prec, max(3, self._bits - 16)
        near_zero = arb(2) ** -bits
        for _ in range(4 * bits):
            low, high = (end.ball() for end in self.ends)
            width, size = (high - low).mid(), min(abs(low), abs(high)).mid()
            if low < 0 < high:
                room = _log2(width / near_zero)
            else:
                room = bits - 12 + _log2(width / size) if size > 0 else bits
            if room < 2:
                return
            step = min(gain, room)
            if low * high > 0 and width > size * 2**64:  # a window would take off few of its magnitudes
                step = 0
            # The values found now must be good enough to aim the next window.
            enough = 1 << (max(0, bits - room) + 3 * step + 48).bit_length()
            guess = self._secant()
            if step >= 3 and self._try_window(guess, width / 2 ** (step + 1), min(bits, enough)):
                # How far the guess now moves measures the curvature, and so what the next window can risk.
                straightness = _log2(width / abs(self._secant() - guess).upper())
                known = min(value.rel_accuracy_bits() for value in self._values)
                gain = min(max(2 * step, step + straightness - 3), known - 3)
                continue
            gain = max(3, step // 2)
            if step < 6 and not self._bisect(low, high):
                return

    def _secant(self) -> arb:
        """Where the chord between the ends crosses zero; of no use until both have finite values."""
        (low, high), (below, above) = (end.ball() for end in self.ends), (v.mid() for v in self._values)
        return (low + (high - low) * below / (below - above)).mid()

    def _try_window(self, guess: arb, radius: arb, bits: int) -> bool:
        if not all(value.is_finite() for value in (guess, radius, *self._values)):
            return False
        for side in (-1, 1):
            point = (guess + side * radius).mid()
            if self.ends[0].ball() < point < self.ends[1].ball() and self._probe(point, bits) != side:
                return False
        return True

    def _bisect(self, low: arb, high: arb) -> bool:
        point = middle(low, high)
        if point is None:
            return False
        if abs(self._streak) > 6:  # the root hugs one end, so stride towards that
            kept = low if self._streak > 0 else high
            stride = (kept + (point - kept) / 2 ** abs(self._streak)).mid()
            point = stride if low < stride < high else point
        if side := self._probe(point, min(ctx.prec, 128)):
            self._streak = self._streak + side if self._streak * side > 0 else side
            if abs(self._streak) == 8 and self.ends[side < 0].ball().is_finite():
                # That end may never move, and then a secant needs the value there.
                self._values[side < 0] = self._function(self.ends[side < 0]) * self._direction
            return True
        # The point may be the root itself, to working precision, so move in from both sides.
        others = (middle(low, point), middle(point, high))
        return any([other is not None and self._probe(other, ctx.prec) for other in others])  # noqa: C419

    def _probe(self, point: arb, bits: int) -> int | None:
        """Which side of the root a point is on. It becomes that end of the bracket."""
        end = self._end_at(point)
        for precision in dict.fromkeys((bits, ctx.prec)):
            with working(precision):
                value = self._function(end) * self._direction
            if side := sign_of(value):
                self.ends[side > 0], self._values[side > 0] = end, value
                return side
        return None


def _log2(positive: arb) -> int:
    """Roughly, and no larger in size than the working precision."""
    if not positive.is_finite():
        return ctx.prec
    mantissa, exponent = positive.mid().man_exp()
    return int(max(-ctx.prec, min(ctx.prec, mantissa.bit_length() + exponent)))


class _Fixed(NamedTuple):
    value: arb

    def ball(self) -> arb:
        return self.value


def rising_root(function: Callable[[arb], arb], low: arb, high: arb) -> arb:
    """The root of a function that is negative at `low` and positive at `high`, at the working precision."""
    return Bracket(lambda end: function(end.value), (_Fixed(low), _Fixed(high)), _Fixed, rises=True).ball()
