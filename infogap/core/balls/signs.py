"""The sign of a constant: from balls at rising precision, or from algebra where it is exactly 0."""

from collections.abc import Callable, Iterable
from functools import cache, cmp_to_key

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero, simplifies_to_zero
from infogap.core.balls.compiler import Backend, Unsupported
from infogap.core.balls.constants import CONSTANT_SPARE_BITS, ball, sign_of
from infogap.core.balls.precision import FIRST_BITS, SPARE_BITS, callers_bits, rising, working
from infogap.core.balls.real import BALLS
from infogap.core.language.expressions import bits_in
from infogap.core.language.printing import shown
from infogap.errors import Undecided

_TIE_ATTEMPTS = 3  # a point that is known only as a ball may be recognised as the precision rises


def _refined_sign(
    enclose: Callable[[], arb], is_tie: Callable[[], bool], size: int, spare: int
) -> tuple[int | None, int]:
    first = max(FIRST_BITS, callers_bits())
    for attempt, bits in enumerate(dict.fromkeys([first, *rising(first + size, spare)])):
        with working(bits):
            found = sign_of(enclose())
            if found is not None or (attempt < _TIE_ATTEMPTS and is_tie()):
                return found or 0, bits
    return None, bits


def decided_sign(
    enclose: Callable[[], arb], is_tie: Callable[[], bool], question: str, size: int = 0
) -> tuple[int, int]:
    """The sign of a number that can be enclosed at any precision, and the precision that it took.

    `size` is how many bits of it may be expected to cancel. `question` says what a tie would mean.
    """
    found, bits = _refined_sign(enclose, is_tie, size, SPARE_BITS)
    if found is None:
        raise Undecided(f"it is undecided whether {question}: they agree to {bits:,} bits")
    return found, bits


def sign(constant: Expr, backend: Backend = BALLS) -> int | None:
    """-1, 0 or 1; None if that stays undecided, or if it is no real constant."""
    if constant.is_Rational:
        return (constant.p > 0) - (constant.p < 0)
    if constant in (sp.oo, -sp.oo):
        return 1 if constant is sp.oo else -1
    if constant.free_symbols or constant.has(sp.nan, sp.zoo, sp.I):
        return None
    try:
        found, _ = _refined_sign(
            lambda: ball(constant, backend),
            cache(lambda: is_zero(constant)),
            bits_in(constant),
            CONSTANT_SPARE_BITS,
        )
    except (Unsupported, Undecided):
        found = None
    return 0 if found is None and simplifies_to_zero(constant) else found


def compare(left: Expr, right: Expr) -> int:
    """-1, 0 or 1 as the constant `left` is below, equal to or above `right`."""
    if left.is_Rational and right.is_Rational:
        gap = left.p * right.q - right.p * left.q
        return (gap > 0) - (gap < 0)
    if left == right:
        return 0
    if left is sp.oo or right is -sp.oo:
        return 1
    if left is -sp.oo or right is sp.oo:
        return -1
    if (found := sign(left - right)) is None:
        raise Undecided(f"cannot decide whether {shown(left)} equals {shown(right)}")
    return found


by_value = cmp_to_key(compare)


def distinct(points: Iterable[Expr]) -> list[Expr]:
    """Exact constants, sorted, each once."""
    ordered = sorted(set(points), key=by_value)
    return [point for i, point in enumerate(ordered) if i == 0 or compare(ordered[i - 1], point)]
