"""What the special functions on balls share: tight enclosures of monotone functions, and a limit on work."""

import math
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from functools import reduce, wraps
from itertools import product
from typing import TypeVar

from flint import arb, ctx

from infogap.core.balls.precision import working
from infogap.core.clock import check_clock
from infogap.errors import Undecided

T = TypeVar("T")

MAX_TERMS = 1_000_000  # of a sum at low precision; longer numbers leave room for fewer
_REMEMBERED = 256
_NARROW_BITS = 24
_TOLERATED_LOSS = 16
_FLOAT_BITS = 53
_UNDERFLOW = arb(2) ** -1075  # anything smaller rounds to the float 0


def extra(bits: float) -> AbstractContextManager[None]:
    return working(ctx.prec + math.ceil(bits))


def accuracy(ball: arb) -> int:
    """The leading bits that are right, up to the working precision."""
    return min(ball.rel_accuracy_bits(), ctx.prec) if ball.is_finite() else -1


def is_narrow(ball: arb) -> bool:
    return accuracy(ball) >= _NARROW_BITS


def fixes_a_float(ball: arb) -> bool:
    """Whether its midpoint may stand for it in float64."""
    return ball.is_exact() or ball.rel_accuracy_bits() >= _FLOAT_BITS or abs(ball) < _UNDERFLOW


def size(ball: arb) -> float:
    """The midpoint as a float that is safe to plan with: never 0 by underflow, and never infinite."""
    value = 1.0 if ball.is_nan() else float(ball.mid())
    return math.copysign(min(max(abs(value), 1e-300), 1e150), value)


def binary_exponent(point: arb) -> int:
    """floor(log2 |midpoint|), for a finite midpoint other than 0."""
    mantissa, exponent = point.mid().man_exp()
    return int(mantissa).bit_length() + int(exponent) - 1


def fingerprint(ball: arb) -> Hashable:
    """A key for a cache, since balls themselves are equal only if they are exact."""
    if not ball.is_finite():  # both infinities print alike
        return ball.is_nan(), ball > 0, ball < 0
    return ball.mid().man_exp(), ball.rad().man_exp()


def within(bound: arb) -> arb:
    """The ball of all numbers no larger than `bound` in size."""
    return arb(0, bound.abs_upper()) if bound.is_finite() else arb.nan()


def monotone(function: Callable[[arb], arb], z: arb) -> arb:
    """A rising or falling function on a ball: from its ends, where Arb's own bound is too loose."""
    if z.is_exact():
        return function(z)
    if is_narrow(z):
        value = function(z)
        if accuracy(value) >= accuracy(z) - _TOLERATED_LOSS:
            return value
    if not z.is_finite():
        return function(z)
    return function(z.lower()).union(function(z.upper()))


def tight_exp(z: arb) -> arb:
    """Arb rounds the ends of a wide argument to 30 bits, which is far too coarse for a large one."""
    return z.lower().exp().union(z.upper().exp()) if z.rad() > 0.01 and z.is_finite() else z.exp()


def at_corners(function: Callable[..., arb], *balls: arb) -> arb:
    """A function that is monotone in each argument, either way, from exact points."""
    ends = ((ball,) if ball.is_exact() else (ball.lower(), ball.upper()) for ball in balls)
    return reduce(arb.union, (function(*corner) for corner in product(*ends)))


def tail(at_point: Callable[[arb], arb], z: arb, ends: tuple[int, int], top: float = math.inf) -> arb:
    """A monotone probability of z in [0, top]. It is `ends` at the two ends, and `at_point` between."""

    def anywhere(point: arb) -> arb:
        if point <= 0 or point >= top:
            return arb(ends[point > 0])
        return at_point(point) if 0 < point < top else arb.nan()

    return monotone(anywhere, z).nonnegative_part()


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keeps its latest results, which both tails, a Taylor series and neighbouring cells ask for again."""
    latest: dict[Hashable, T] = {}

    @wraps(function)
    def recall(*balls: arb) -> T:
        key = (ctx.prec, *map(fingerprint, balls))
        if (result := latest.get(key)) is None:
            result = function(*balls)
            if len(latest) >= _REMEMBERED:
                latest.clear()
            latest[key] = result
        return result

    return recall


def afford(terms: float, what: str) -> None:
    """Refuse a sum that is past the limit, before it starts."""
    check_clock()
    if terms * (1 + (ctx.prec / 2500) ** 1.6) > MAX_TERMS:
        raise Undecided(
            f"{what} needs too long a sum for these parameters at {ctx.prec:,} bits; "
            "see the limits in docs/distributions.md"
        )
