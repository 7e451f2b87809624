"""Giving up on one attempt without losing the worker, and with it all that was found before."""

import signal
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from infogap.errors import InfogapError

T = TypeVar("T")


class Fork(Exception):
    """The way on depends on the sign of this constant, which the parameters leave open."""

    optional = False  # True if only a closed form depends on it


class _Spent(BaseException):
    """Not an Exception, which sympy would swallow."""


_ends: list[float] = []  # of the attempts under way, in processor time; the innermost is the earliest
_armed = False


def arm() -> None:
    """Let `attempt` interrupt. Only a worker may call this, since it takes over a signal."""
    global _armed
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGPROF, _interrupt)
        _armed = True


def _interrupt(*_: Any) -> None:
    if _ends and time.process_time() >= _ends[-1]:
        raise _Spent


def attempt(seconds: float, function: Callable[..., T], *arguments: Any) -> T | None:
    """`function(*arguments)`; None if it takes longer, or if sympy fails, which it does in many ways.

    Processor time is counted, so a busy machine finds the same formulas as an idle one.
    """
    depth, end = len(_ends), time.process_time() + seconds
    try:
        try:
            if _armed:
                _ends.append(min([end, *_ends]))
                if not depth:
                    signal.setitimer(signal.ITIMER_PROF, 0.05, 0.05)
            return function(*arguments)
        finally:
            del _ends[depth:]
            if _armed and not depth:
                signal.setitimer(signal.ITIMER_PROF, 0)
    except _Spent:
        del _ends[depth:]
        _interrupt()  # an enclosing attempt may be spent too
    except (Fork, InfogapError):
        raise
    except Exception:
        pass
    return None
