"""Quantiles in balls: the least x at which a tail has reached a given mass."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

import sympy as sp
from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import ball, rational, sign_of
from infogap.core.balls.precision import SPARE_BITS, recording, working
from infogap.core.balls.signs import compare, decided_sign, distinct
from infogap.core.balls.values import Value, to_digits
from infogap.core.calculus.roots import rising_root
from infogap.core.calculus.search import middle
from infogap.core.language.expressions import MAX_BITS, bits_in
from infogap.core.language.printing import shown
from infogap.derive.closed.inverses import peeled
from infogap.derive.laws.family import OTHER_TAIL
from infogap.derive.notation import x
from infogap.errors import InputError, Undecided
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.symmetry import is_symmetric

_NEWTON_STEPS = 80
_SUMMED = 2**20
_MAX_MASS_BITS = 20_000
_DIRECT_BITS = 400  # above this, the first steps are taken at a lower precision


def quantile(law: BallLaw, tail: str, probability: Expr, digits: int) -> Value:
    """The least x with cdf ≥ p, or for the tail "sf" with sf ≤ p. At 0 and 1, an end of the support."""
    if compare(probability, sp.S.Zero) < 0 or compare(probability, sp.S.One) > 0:
        raise InputError(f"a probability must be from 0 to 1, not {shown(probability)}")
    place = (_AmongAtoms if law.atoms else _Smooth)(law, tail, probability)
    # Under a logarithmic tail, the quantile's exponent has as many digits as 1/p.
    spare = SPARE_BITS + 2 * min(bits_in(probability), _MAX_MASS_BITS)
    return to_digits(lambda: {"the quantile": place.ball()}, digits, spare)["the quantile"]


class _Quantile:
    """It is sought on the smaller tail."""

    def __init__(self, law: BallLaw, tail: str, mass: Expr) -> None:
        if compare(mass, sp.S.Half) > 0:
            tail, mass = OTHER_TAIL[tail], 1 - mass
        self._law, self._tail, self._mass = law, tail, mass
        self._trend = 1 if tail == "cdf" else -1
        # It lies past the first of these and no later than the second, or else it is both.
        self._ends = law.support if mass != 0 else (law.support[self._trend < 0],) * 2

    def _side(self, tails: Callable[[], tuple[arb, arb]], is_tie: Callable[[], bool]) -> int:
        """-1 if the tail has yet to reach the mass at some point, 0 if it just does, and else 1."""

        def gap() -> arb:
            return tails()[self._trend < 0] - ball(self._mass)

        with recording(self._law.doubts):
            return self._trend * decided_sign(gap, is_tie, "a tail equals the probability")[0]


class _AmongAtoms(_Quantile):
    """Bisection, moved to an atom at each step. Between two atoms it is a quantile of the density."""

    def ball(self) -> arb:
        atoms = self._law.atoms
        assert atoms is not None
        low, high = self._ends
        if low == high or (low == self._law.support[0] and low.is_finite and self._side_at(atoms, low) >= 0):
            return ball(low)
        while (first := atoms.above(low)) is not None and compare(first, high) < 0:
            if (halfway := middle(ball(low), ball(high))) is None:
                return ball(low).union(ball(high))
            if high is sp.oo and abs(ball(low)) < _SUMMED:  # a tail that is a sum must not be overshot
                halfway = halfway.min(2 * abs(ball(low)) + 16).mid()
            if halfway.man_exp()[1] > MAX_BITS:
                raise Undecided(f"the quantile lies beyond 2^{MAX_BITS:,}, among atoms too many to number")
            point = atoms.at_or_below(rational(halfway))
            point = point if point is not None and compare(point, low) > 0 else atoms.above(rational(halfway))
            assert point is not None
            self._ends = low, high = (low, point) if self._side_at(atoms, point) >= 0 else (point, high)
        if atoms.smooth is None or (high.is_finite and self._side_at(atoms, high, is_before=True) < 0):
            return ball(high)
        ends = (-sp.oo, low) if self._trend > 0 else (high, sp.oo)
        passed = (part.total for comb in atoms.combs if (part := comb.within(*ends)))
        return _Smooth(atoms.smooth, self._tail, (self._mass - sp.Add(*passed)) / atoms.share).ball()

    def _side_at(self, atoms: AtomicLaw, point: Expr, *, is_before: bool = False) -> int:
        level = self._mass if self._trend > 0 else 1 - self._mass
        return self._side(
            lambda: atoms.tails(point, is_before=is_before),
            lambda: is_zero(atoms.exact_cdf(point, is_before=is_before) - level),
        )


class _Smooth(_Quantile):
    """Exact comparisons find its segment, and Newton's method finds it there."""

    def __init__(self, law: BallLaw, tail: str, mass: Expr) -> None:
        super().__init__(law, tail, mass)
        self._last = arb.nan()
        first, last = self._ends
        if first != last:
            known = distinct([*law.segments.edges, sp.S.Zero])  # no ball around 0 has any digits
            points = [point for point in known if compare(first, point) <= 0 <= compare(last, point)]
            side = cache(lambda point: {first: -1, last: 1}.get(point) or self._side_at(point))
            index = bisect_left(points, 0, key=side)
            self._ends = points[index - (side(points[index]) > 0)], points[index]

    def ball(self) -> arb:
        low, high = self._ends
        if low == high:
            return ball(low)
        if ctx.prec > _DIRECT_BITS and not self._law.law.needs_quadrature:
            with working(ctx.prec // 2 + 32):
                self.ball()
        self._last = self._root(ball(low), ball(high))
        return self._last

    def _side_at(self, point: Expr) -> int:
        law = self._law

        def is_tie() -> bool:
            if self._mass is sp.S.Half and is_symmetric(law, point):
                return True
            return is_zero(law.exactly(getattr(law.piece_at(point), self._tail), point) - self._mass)

        return self._side(lambda: law.tails_at(point), is_tie)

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
            if (
                abs(point.man_exp()[1]).bit_length() > ctx.prec - 48
            ):  # its exponent alone takes this precision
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
        around = point + arb(0, (2 * abs(step) + size / 2 ** (ctx.prec - 4)).upper())
        root = point - gap / self._law.evaluate((density,), around)[0]
        is_tight = root.rad() <= 4 * step.rad() + size / 2 ** (ctx.prec - 16)
        is_inside = ball(self._ends[0]) < around < ball(self._ends[1]) and around.contains(root)
        return root if is_tight and is_inside else None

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
