"""Points of the closed real line, each of which can be enclosed to any precision."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.constants import working
from infogap.core.language.algebra import ball, simplest_in
from infogap.numeric.laws.ball_law import BallLaw

FAR = 16  # unbounded intervals are first cut beyond this, where asymptotic expansions start to hold
_OFF_CENTRE = arb(0.49307)  # an exact float; a simple fraction would land on the simple roots


def sign_of(value: arb) -> int | None:
    """None if the ball holds numbers of both signs."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None


class Point(ABC):
    exact: Expr | None = None  # its value, where that is known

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


class InnerPoint(Point):
    """A ball inside the segment that starts at the edge `after`."""

    def __init__(self, point: arb, after: Expr) -> None:
        super().__init__()
        self.point, self.after = point, after
        self._single: dict[tuple[BallLaw, str, int], arb] = {}

    def ball(self) -> arb:
        return self.point

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        return law.tails(law.segments.find(self.after), self.ball())

    def tail(self, law: BallLaw, name: str) -> arb:
        key = (law, name, ctx.prec)
        if key not in self._single:
            formula = getattr(law.segments.piece(law.segments.find(self.after)), name)
            (self._single[key],) = law.evaluate((formula,), self.ball())
        return self._single[key]


def split(low: arb, high: arb) -> arb | None:
    """An exact point between two balls that halves the interval in magnitude, or else in length.

    None if the working precision has no room for one.
    """
    s, t = low.upper(), high.lower()
    if abs(s) > abs(t):
        mirrored = split(-high, -low)
        return None if mirrored is None else -mirrored
    if not t.is_finite():
        point = (s * s + FAR) / (2 * _OFF_CENTRE) if s.is_finite() else -_OFF_CENTRE
    elif s <= 0:
        point = (t if t > 1 else t * t / 2) * _OFF_CENTRE if t < 2 * FAR else t.sqrt() * _OFF_CENTRE
    elif t > 8 * s:
        point = (s * t).sqrt() * 2 * _OFF_CENTRE
    else:
        point = s + (t - s) * _OFF_CENTRE
    point = point.mid()
    return point if s < point < t else None


class Root(InnerPoint):
    """The one point between two places at which a continuous function changes sign.

    Signs alone keep the bracket, so it is rigorous. It shrinks by quadratic interval refinement: a secant
    guess is tried in an ever narrower window, which doubles the bits each time that it holds.
    """

    def __init__(
        self,
        function: Callable[[Point], arb],
        vanishes_at: Callable[[Expr], bool],
        bracket: tuple[Point, Point],
        rises: bool,
        after: Expr,
    ) -> None:
        super().__init__(arb.nan(), after)
        self._function, self._vanishes_at, self._direction = function, vanishes_at, 1 if rises else -1
        self._ends = list(bracket)
        self._values = [arb.nan(), arb.nan()]
        self._bits = 0
        self._streak = 0  # bisections in a row that moved the same end; negative for the low one
        self._rejected: set[Expr] = set()

    def ball(self) -> arb:
        if self.exact is None and self._bits < ctx.prec:
            self._refine()
            self._bits = ctx.prec
            self.point = self._ends[0].ball().union(self._ends[1].ball())
            if self.point.contains(0):
                self.recognise()
        return self.point if self.exact is None else ball(self.exact)

    def recognise(self) -> Expr | None:
        guess = simplest_in(self.ball()) if self.exact is None else None
        if guess is not None and guess not in self._rejected:
            inside = self._ends[0].ball() < ball(guess) < self._ends[1].ball()
            if inside and self._vanishes_at(guess):
                self.exact = guess
            elif inside:
                self._rejected.add(guess)
        return self.exact

    def _refine(self) -> None:
        bits, gain = ctx.prec, max(3, self._bits - 16)
        near_zero = arb(2) ** -bits
        for _ in range(4 * bits):
            low, high = (end.ball() for end in self._ends)
            width, size = (high - low).mid(), min(abs(low), abs(high)).mid()
            if low < 0 < high:
                room = _log2(width / near_zero)
            else:
                room = bits - 12 + _log2(width / size) if size > 0 else bits
            if room < 2:
                return
            step = min(gain, room)
            # The values found now must be good enough to aim the next window.
            enough = 1 << (bits - room + 3 * step + 48).bit_length()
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
        (low, high), (below, above) = (end.ball() for end in self._ends), (v.mid() for v in self._values)
        return (low + (high - low) * below / (below - above)).mid()

    def _try_window(self, guess: arb, radius: arb, bits: int) -> bool:
        if not all(value.is_finite() for value in (guess, radius, *self._values)):
            return False
        for side in (-1, 1):
            point = (guess + side * radius).mid()
            if self._ends[0].ball() < point < self._ends[1].ball() and self._probe(point, bits) != side:
                return False
        return True

    def _bisect(self, low: arb, high: arb) -> bool:
        point = split(low, high)
        if point is None:
            return False
        if abs(self._streak) > 6:  # the root hugs one end, so stride towards that
            kept = low if self._streak > 0 else high
            stride = (kept + (point - kept) / 2 ** abs(self._streak)).mid()
            point = stride if low < stride < high else point
        if side := self._probe(point, min(ctx.prec, 128)):
            self._streak = self._streak + side if self._streak * side > 0 else side
            if abs(self._streak) == 8 and self._ends[side < 0].ball().is_finite():
                # That end may never move, and then a secant needs the value there.
                self._values[side < 0] = self._function(self._ends[side < 0]) * self._direction
            return True
        # The point may be the root itself, to working precision, so move in from both sides.
        others = (split(low, point), split(point, high))
        return any([other is not None and self._probe(other, ctx.prec) for other in others])  # noqa: C419

    def _probe(self, point: arb, bits: int) -> int | None:
        """Which side of the root a point is on. It becomes that end of the bracket."""
        place = InnerPoint(point, self.after)
        for precision in dict.fromkeys((bits, ctx.prec)):
            with working(precision):
                value = self._function(place) * self._direction
            if side := sign_of(value):
                self._ends[side > 0], self._values[side > 0] = place, value
                return side
        return None


def _log2(positive: arb) -> int:
    """Roughly; held within the working precision."""
    if not positive.is_finite():
        return ctx.prec
    mantissa, exponent = positive.mid().man_exp()
    return int(max(-ctx.prec, min(ctx.prec, mantissa.bit_length() + exponent)))
