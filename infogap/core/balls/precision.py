"""Working precision for balls: how it rises, and what could not be made rigorous."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral

from flint import arb, ctx

from infogap.core.clock import check_clock
from infogap.errors import InputError, Undecided

MAX_DIGITS = 10_000
FLOAT_DIGITS = 17  # asked of the certified path where the answer is to be a float64
SPARE_BITS = 8_192  # how far precision may rise past twice what the digits need

FIRST_BITS = 128  # at which a sign or a search is first tried
_SERIES_TERMS = 16  # flint cuts every series at its global cap

_lock = threading.RLock()  # Arb has one precision for the whole process
_doubts: ContextVar[set[str] | None] = ContextVar("doubts", default=None)


def _acquire() -> None:
    """All work on balls passes here, so this is where a call is stopped: also while it waits for another."""
    check_clock()
    while not _lock.acquire(timeout=0.05):
        check_clock()


@contextmanager
def working(bits: int) -> Iterator[None]:
    """Compute at `bits`, alone, and put the caller's precision back afterwards."""
    _acquire()
    before = ctx.prec, ctx.cap
    try:
        ctx.prec, ctx.cap = bits, max(ctx.cap, _SERIES_TERMS)
        yield
    finally:
        ctx.prec, ctx.cap = before
        _lock.release()


def callers_bits() -> int:
    """The precision that the caller has set, and not what another thread holds for the moment."""
    _acquire()
    try:
        return int(ctx.prec)
    finally:
        _lock.release()


def bits_for(digits: int) -> int:
    """The precision at which `digits` are first tried, guard bits included."""
    if isinstance(digits, bool) or not isinstance(digits, Integral) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits}")
    bits = math.ceil(digits * math.log2(10))
    return bits + 48 + bits // 40


def rising(bits: int, spare: int = SPARE_BITS) -> Iterator[int]:
    """Precisions to try in turn, up to the cap."""
    cap, step = 2 * bits + spare, max(64, bits // 8)
    while bits < cap:
        yield bits
        bits, step = bits + step, 3 * step
    yield cap


def refined(enclose: Callable[[], arb], bits: int, spare: int = SPARE_BITS) -> arb:
    """A ball with `bits` right, at whatever precision that takes; at the cap, the best that was had."""
    for precision in rising(bits + 32, spare):
        with working(precision):
            enclosure = enclose()
        if enclosure.rel_accuracy_bits() >= bits or (enclosure.is_exact() and not enclosure.is_nan()):
            break
    return enclosure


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
    """Say that the ball about to be returned has an estimated radius, not a proved one.

    Outside `recording` nobody would hear of it, so there the estimate is refused.
    """
    doubts = _doubts.get()
    if doubts is None:
        raise Undecided(f"no rigorous enclosure was found: {reason}")
    doubts.add(reason)
