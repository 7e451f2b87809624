"""Giving up on one attempt at algebra without losing the worker, and with it all that was found before."""

import _thread
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from infogap.errors import InfogapError, Undecided

T = TypeVar("T")

_LIBRARIES = ("sympy", "mpmath", "flint")
_TICK = 0.05  # seconds between looks at an attempt


class Fork(Exception):
    """The way on depends on the sign of this constant, which the parameters leave open."""

    optional = False  # True if only a closed form depends on it


class GivingUp(Exception):
    """This attempt has no way on."""


class _Spent(BaseException):
    """Not an Exception, which sympy would swallow."""


_ends: list[float] = []  # of the attempts under way, in processor time; the innermost is the earliest
_armed = False


def arm() -> None:
    """Let `attempt` interrupt. Only a worker may call this, since it takes over a signal."""
    global _armed
    if _armed or threading.current_thread() is not threading.main_thread():
        return
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, _interrupt)
    else:
        signal.signal(signal.SIGINT, _interrupt)
        threading.Thread(target=_tick, daemon=True).start()
    sys.unraisablehook = _unless_spent
    _armed = True


def _tick() -> None:
    """In place of the timer, where there is none."""
    while True:
        time.sleep(_TICK)
        if _ends:
            _thread.interrupt_main()


def _set_timer(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)


def _unless_spent(event: Any) -> None:
    """A signal that lands in a destructor is lost, and the next one does its work."""
    if event.exc_type is not _Spent:
        sys.__unraisablehook__(event)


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
                    _set_timer(_TICK)
            return function(*arguments)
        finally:
            del _ends[depth:]
            if _armed and not depth:
                _set_timer(0)
    except _Spent:
        del _ends[depth:]
        _interrupt()  # an enclosing attempt may be spent too
    except Exception as failure:
        if not gave_up(failure):
            raise
    return None


def gave_up(failure: Exception) -> bool:
    """The libraries give up with every kind of exception. One that arises in our own code is a fault."""
    if isinstance(failure, Fork | InfogapError):
        return False
    # A library also fails inside code that it generates, or inside the standard library.
    modules = (_module(frame) for frame, _ in traceback.walk_tb(failure.__traceback__))
    packages = [name for module in modules if (name := module.partition(".")[0]) in ("infogap", *_LIBRARIES)]
    return isinstance(failure, GivingUp | RecursionError | MemoryError) or (
        bool(packages) and packages[-1] in _LIBRARIES
    )


def _module(frame: FrameType) -> str:
    """Compiled code has no globals, but its functions have full names."""
    is_compiled = frame.f_code.co_filename.endswith(".pyx")
    return frame.f_code.co_name if is_compiled else frame.f_globals.get("__name__", "")


@contextmanager
def undecided_if_sympy_fails(kind: type[Undecided] = Undecided) -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        if gave_up(failure):
            raise kind(f"the algebra raised {type(failure).__name__}") from failure
        raise
