"""Stopping a numeric call when its caller's time is up. The clock never changes an answer."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from infogap.errors import OutOfTime

_end: ContextVar[float] = ContextVar("end", default=math.inf)


class _Overdue(BaseException):
    """Not an Undecided, after which a caller might settle for a weaker answer, and keep it."""


@contextmanager
def stopping_after(seconds: float) -> Iterator[None]:
    """Raise OutOfTime from this block at the first `check_clock` after `seconds`."""
    token = _end.set(min(time.monotonic() + seconds, _end.get()))
    try:
        yield
    except _Overdue:
        raise OutOfTime(f"no result within {seconds:g} s; raise the timeout or ask for less") from None
    finally:
        _end.reset(token)


def check_clock() -> None:
    """For the loops that all long work passes through."""
    if (end := _end.get()) != math.inf and time.monotonic() >= end:
        raise _Overdue
