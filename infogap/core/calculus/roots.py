"""A root between two points, enclosed to any precision."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Generic, NamedTuple, Protocol, TypeVar

from flint import arb, ctx

from infogap.core.balls.constants import sign_of
from infogap.core.balls.enclosing import binary_exponent
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.core.calculus.search import middle


class Enclosed(Protocol):
    def ball(self) -> arb:
        """An enclosure, about as tight as the working precision allows."""


E = TypeVar("E", bound=Enclosed)


class Bracket(Generic[E]):
    """Two ends between which a continuous function changes sign once.

    Signs alone keep the bracket, so it is rigorous. Inverse quadratic interpolation chooses where to probe,
    each time at only the precision that the next guesses need, and bisection takes over where that stalls.
    `end_at` makes an end of an exact ball.
    """

    def __init__(
        self, function: Callable[[E], arb], ends: tuple[E, E], end_at: Callable[[arb], E], *, rises: bool
    ) -> None:
        self.ends = list(ends)
        self._function, self._end_at, self._direction = function, end_at, 1 if rises else -1
        self._seen: list[tuple[arb, arb]] = []  # the latest points and their values, newest first
        self._moves = [arb.pos_inf()] * 2  # how far the last two guesses were from the point before
        self._bits = 0  # the precision to which it has been refined
        self._streak = 0  # bisections in a row that moved the same end; negative for the low one
        self._hull = arb.nan()

    def ball(self) -> arb:
        if self._bits < ctx.prec:
            self._refine()
            self._bits, self._hull = ctx.prec, self.ends[0].ball().union(self.ends[1].ball())
        return self._hull

    def _refine(self) -> None:
        bits = ctx.prec
        if self._bits:  # the values so far have too few digits to aim with
            self._seen, self._moves = [], [arb.pos_inf()] * 2
            for end in [end for end in self.ends if end.ball().is_finite() and end.ball().is_exact()]:
                self._value(end, _probe_bits(self._bits, bits))
        for _ in range(6 * bits):
            low, high = (end.ball() for end in self.ends)
            size = arb(2) ** -12 if low < 0 < high else min(abs(low), abs(high)).mid()
            tolerance = size * arb(2) ** (12 - bits)
            if (high - low).mid() < 4 * tolerance:
                return
            if not (self._interpolate(low, high) or self._bisect(low, high)):
                return

    def _interpolate(self, low: arb, high: arb) -> bool:
        """Probe a guess, or close in on it if it is good enough. False if that gained too little."""
        if len(self._seen) < 2:
            return False
        guess, error, slope = _inverse_interpolation(self._seen)
        bits, move = ctx.prec, abs(guess - self._seen[0][0]).mid()
        size = abs(guess) if not low < 0 < high else abs(guess).max(arb(2) ** -12)
        radius = (size * arb(2) ** (12 - bits)).mid()
        if not (low - radius < guess < high + radius and 2 * move < self._moves[1]):
            self._moves = [arb.pos_inf()] * 2
            return False
        self._moves = [move, self._moves[0]]
        if not error < radius and low < guess < high:
            if self._probe(guess, _probe_bits(_log2(size / error), bits)):
                return True
            noise = self._seen[0][1].rad() / abs(slope) if self._seen[0][0] == guess else arb.nan()
            radius = radius.max(4 * noise).mid()
        points = [(guess + side * radius).mid() for side in (-1, 1)]
        sides = [self._probe(at, bits) for at in points if self.ends[0].ball() < at < self.ends[1].ball()]
        return any(sides)

    def _bisect(self, low: arb, high: arb) -> bool:
        point = middle(low, high)
        if point is None:
            return False
        if abs(self._streak) > 6:  # the root hugs one end, so stride towards that
            kept = low if self._streak > 0 else high
            stride = (kept + (point - kept) / 2 ** abs(self._streak)).mid()
            point = stride if low < stride < high else point
        if side := self._probe(point, min(ctx.prec, FIRST_BITS)):
            self._streak = self._streak + side if self._streak * side > 0 else side
            if abs(self._streak) == 8 and self.ends[side < 0].ball().is_finite():
                self._value(self.ends[side < 0], ctx.prec)  # that end may never move, and a guess needs it
            return True
        # The point may be the root itself, to working precision, so move in from both sides.
        others = (middle(low, point), middle(point, high))
        return any([other is not None and self._probe(other, ctx.prec) for other in others])  # noqa: C419

    def _probe(self, point: arb, bits: int) -> int | None:
        """Which side of the root a point is on. It becomes that end of the bracket."""
        end = self._end_at(point)
        for precision in dict.fromkeys((bits, ctx.prec)):
            if side := sign_of(self._value(end, precision)):
                self.ends[side > 0] = end
                return side
        return None

    def _value(self, end: E, bits: int) -> arb:
        with working(bits) if bits != ctx.prec else nullcontext():
            value = self._function(end) * self._direction
        if value.is_finite():
            point = end.ball().mid()
            self._seen = [(point, value), *(seen for seen in self._seen if seen[0] != point)][:3]
        return value


def _inverse_interpolation(seen: list[tuple[arb, arb]]) -> tuple[arb, arb, arb]:
    """Where the function is 0, an estimate of the error in that, and its slope. From two or three values."""
    (x0, y0), (x1, y1), *older = seen
    rate = (x1 - x0) / (y1 - y0)
    secant = x0 - y0 * rate
    if not older:
        return secant.mid(), (abs(y0 * y1 * rate * rate) / (abs(x0) + abs(x1)) + secant.rad()).mid(), 1 / rate
    ((x2, y2),) = older
    correction = ((x2 - x1) / (y2 - y1) - rate) / (y2 - y0) * y0 * y1
    guess = secant + correction
    if not guess.is_finite() or correction.contains(0):  # the oldest value may have had too few digits
        return _inverse_interpolation(seen[:2])
    share = abs(correction * y2 / (y0 * y1 * rate))  # by which the next term should be smaller again
    error = abs(correction) * (share if share < 1 else 1) + guess.rad()
    return guess.mid(), error.upper(), 1 / rate


def _probe_bits(known: int, bits: int) -> int:
    """The precision at which to probe a guess that has `known` of the `bits` right.

    Its value serves three more guesses, and the last needs thrice its bits. The full precision waits until
    half are right, for from there on all probes are close enough for a function to share work among them.
    """
    if 2 * known > bits:
        return bits
    rounded = FIRST_BITS
    while rounded < 3 * known:  # in few steps, since callers keep constants for each precision
        rounded *= 4
    return min(rounded, bits // 2 + 64, bits)


def _log2(positive: arb) -> int:
    """Roughly, and no larger in size than the working precision."""
    if not positive.is_finite():
        return ctx.prec
    return max(-ctx.prec, min(ctx.prec, binary_exponent(positive) + 1))


class _Fixed(NamedTuple):
    value: arb

    def ball(self) -> arb:
        return self.value


def rising_root(function: Callable[[arb], arb], low: arb, high: arb) -> arb:
    """The root of a function that is negative at `low` and positive at `high`, at the working precision."""
    return Bracket(lambda end: function(end.value), (_Fixed(low), _Fixed(high)), _Fixed, rises=True).ball()
