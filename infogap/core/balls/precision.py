"""Working precision for balls: how it rises, and what could not be made rigorous."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral

from infogap.errors import InputError

MAX_DIGITS = 10_000
FLOAT_DIGITS = 17  # asked of the certified path where the answer is to be a float64
SPARE_BITS = 8_192  # how far precision may rise past twice what the digits need

_doubts: ContextVar[set[str] | None] = ContextVar("doubts", default=None)


def bits_for(digits: int) -> int:
    """The precision at which `digits` are first tried, guard bits included."""
    if isinstance(digits, bool) or not isinstance(digits, Integral) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits}")
    bits = math.ceil(digits * math.log2(10))
    return bits + 48 + bits // 40


def rising(bits: int) -> Iterator[int]:
    """Precisions to try in turn, up to the cap."""
    cap, step = 2 * bits + SPARE_BITS, max(64, bits // 8)
    while bits < cap:
        yield bits
        bits, step = bits + step, 3 * step
    yield cap


@contextmanager
def recording(doubts: set[str]) -> Iterator[None]:
    """Collect in `doubts` the reason for each ball computed in this block that is only an estimate."""
    outer = _doubts.get()
    token = _doubts.set(doubts)
    try:
        yield
    finally:
        _doubts.reset(token)
        if outer is not None:
            outer |= doubts


def doubt(reason: str) -> None:
    """Say that the ball about to be returned has an estimated radius, not a proved one."""
    doubts = _doubts.get()
    if doubts is not None:
        doubts.add(reason)
