"""Quantiles in balls: the least x at which a tail has reached a given mass."""

from bisect import bisect_left
from contextlib import suppress
from functools import lru_cache

import sympy as sp
from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import ball, sign_of
from infogap.core.balls.precision import SPARE_BITS, working
from infogap.core.balls.signs import compare, decided_sign, distinct
from infogap.core.balls.values import Value, to_digits
from infogap.core.calculus.roots import rising_root
from infogap.core.calculus.search import middle
from infogap.core.language.expressions import bits_in
from infogap.core.language.printing import shown
from infogap.derive.closed.inverses import peeled
from infogap.derive.notation import x
from infogap.errors import InputError
from infogap.numeric.laws.ball_law import OTHER_TAIL, BallLaw
from infogap.numeric.laws.symmetry import is_symmetric

QUANTILES = {"quantile": "cdf", "upper_quantile": "sf"}  # each with the tail that it inverts

_NEWTON_STEPS = 80
_MAX_MASS_BITS = 20_000
_DIRECT_BITS = 400  # above this, the first steps are taken at a lower precision


def quantile(law: BallLaw, tail: str, probability: Expr, digits: int) -> Value:
    """The least x with cdf ≥ p, or for the tail "sf" with sf ≤ p. At 0 and 1, an end of the support."""
    place = Quantile(law, tail, probability)
    # Under a logarithmic tail, the quantile's exponent has as many digits as 1/p.
    spare = SPARE_BITS + 2 * min(bits_in(probability), _MAX_MASS_BITS)
    return to_digits(lambda: {"the quantile": place.ball()}, digits, spare)["the quantile"]


class Quantile:
    """Exact comparisons find its segment, and Newton's method on the smaller tail finds it there."""

    def __init__(self, law: BallLaw, tail: str, mass: Expr) -> None:
        if compare(mass, sp.S.Zero) < 0 or compare(mass, sp.S.One) > 0:
            raise InputError(f"a probability must be from 0 to 1, not {shown(mass)}")
        if compare(mass, sp.S.Half) > 0:
            tail, mass = OTHER_TAIL[tail], 1 - mass
        self._law, self._tail, self._mass = law, tail, mass
        self._trend = 1 if tail == "cdf" else -1
        self._ends = self._located()
        self._last = arb.nan()

    def ball(self) -> arb:
        low, high = self._ends
        if low == high:
            return ball(low)
        if ctx.prec > _DIRECT_BITS and not self._law.law.needs_quadrature:
            with working(ctx.prec // 2 + 32):
                self.ball()
        self._last = self._root(ball(low), ball(high))
        return self._last

    def _located(self) -> tuple[Expr, Expr]:
        """Two points between which it lies and the tail is analytic; or the quantile itself, twice."""
        first, last = self._law.support
        if self._mass == 0:
            return (first, first) if self._trend > 0 else (last, last)
        # 0 is among the points, since no ball around it has any digits.
        known = distinct([*self._law.segments.edges, sp.S.Zero])
        points = [point for point in known if compare(first, point) <= 0 <= compare(last, point)]
        sides: dict[Expr, int] = {first: -1, last: 1}

        def side(point: Expr) -> int:
            return sides[point] if point in sides else sides.setdefault(point, self._side(point))

        index = bisect_left(points, 0, key=side)
        return points[index - (side(points[index]) > 0)], points[index]

    def _side(self, point: Expr) -> int:
        """-1 if the tail has yet to reach the mass at this point, 0 if it just does, and else 1."""
        law = self._law

        def is_tie() -> bool:
            if self._mass is sp.S.Half and is_symmetric(law, point):
                return True
            return is_zero(law.exactly(getattr(law.piece_at(point), self._tail), point) - self._mass)

        def gap() -> arb:
            return law.tails_at(point)[self._trend < 0] - ball(self._mass)

        question = f"the {self._tail} at {point} is the probability"
        return self._trend * decided_sign(gap, is_tie, question)[0]

    def _root(self, low: arb, high: arb) -> arb:
        law, mass, trend = self._law, ball(self._mass), self._trend
        piece = law.segments.piece(law.segments.find(self._ends[0]))
        tail, density = getattr(piece, self._tail), piece.pdf
        origin = min((low, high), key=abs)
        guess = self._last.mid() if self._last.is_finite() else self._closed_form(tail, mass)
        for _ in range(_NEWTON_STEPS):
            point = guess if low < guess < high else middle(low, high)
            if point is None:
                return low.union(high)
            if abs(point.man_exp()[1]).bit_length() > ctx.prec - 48:  # its exponent alone takes this precision
                return arb.nan()
            value, slope = law.evaluate((tail, density), point)
            gap = (value - mass) * trend
            if (found := self._contracted(point, gap, slope, density)) is not None:
                return found
            if not (side := sign_of(gap)):
                break
            low, high = (low, point) if side > 0 else (point, high)
            guess = _newton_point(point, origin, value.mid(), mass, slope.mid() * trend)
            if not (low.is_finite() and high.is_finite()) and abs(guess) > point * point + 16:
                guess = arb.nan()  # a tail may be costly that far out
        return rising_root(lambda point: (law.evaluate((tail,), point)[0] - mass) * trend, low, high)

    def _contracted(self, point: arb, gap: arb, slope: arb, density: Expr) -> arb | None:
        """By the mean value theorem, once a step is so short that one more fills the precision."""
        step, size = gap / slope, abs(point)
        if not abs(step) < size / 2 ** (ctx.prec // 2):
            return None
        around = point + arb(0, 2 * step.abs_upper())
        root = point - gap / self._law.evaluate((density,), around)[0]
        is_tight = root.rad() <= 4 * step.rad() + size / 2 ** (ctx.prec - 16)
        return root if is_tight and self._inside(around) and (around.contains(root) or gap.is_zero()) else None

    def _inside(self, around: arb) -> bool:
        return bool(ball(self._ends[0]) < around < ball(self._ends[1]))

    def _closed_form(self, tail: Expr, mass: arb) -> arb:
        with suppress(Unsupported):
            if (inverse := guessed_inverse(tail)) is not None:
                return self._law.evaluate((inverse,), mass)[0].mid()
        return arb.nan()


def _newton_point(point: arb, origin: arb, value: arb, mass: arb, slope: arb) -> arb:
    """Newton's step for log(−log tail) against log |x − origin|, in which most tails are nearly straight."""
    logarithm = value.log()
    step = (logarithm / mass.log()).log() * logarithm * value / slope
    return (origin + (point - origin) * (step / (origin - point)).exp()).mid()


@lru_cache(maxsize=1024)
def guessed_inverse(tail: Expr) -> Expr | None:
    """A formula for the quantile, with x for the mass. It may cancel, or be on the wrong branch."""
    mass = sp.Dummy(positive=True)
    left, right = peeled(tail, mass, lambda _: 1)
    return right.xreplace({mass: x}) if left == x else None
