"""Deadlines, and a killable process for work that may never end.

Signals reach only the main thread and cannot stop compiled code, and `multiprocessing` re-imports an
unguarded script. So open-ended work goes to a plain subprocess, which is kept between calls.
"""

import atexit
import ctypes
import io
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from numbers import Real
from typing import IO, Any, TypeVar

from infogap.core.clock import check_clock
from infogap.core.effort import undecided_if_sympy_fails
from infogap.errors import InputError, OutOfTime, Undecided

T = TypeVar("T")

DEFAULT_SECONDS = 60.0
_PR_SET_PDEATHSIG = 1
# The package is loaded from the parent's own file, since the path may lead to another installed copy.
_PACKAGE = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "__init__.py")
_START = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("infogap", sys.argv.pop(1))
sys.modules["infogap"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["infogap"])
from infogap.core.worker import _serve
_serve()
"""
_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class Died(Undecided):
    """The worker ended without a reply."""


def check_timeout(seconds: float | None) -> None:
    if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {seconds!r}")


@contextmanager
def deadline(seconds: float | None) -> Iterator[None]:
    """Let all calls in this block share `seconds`. An enclosing deadline still holds."""
    check_timeout(seconds)
    end = math.inf if seconds is None else time.monotonic() + seconds
    token = _deadline.set(min(end, _deadline.get()))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    """The time to the nearest deadline; the default budget if there is none."""
    end = _deadline.get()
    return DEFAULT_SECONDS if end == math.inf else max(0.0, end - time.monotonic())


def call(function: Callable[..., T], *arguments: Any, seconds: float = math.inf) -> T:
    """Return `function(*arguments)`, or raise OutOfTime after `seconds` or at the deadline.

    The function must be importable, and its arguments and result picklable.
    """
    budget = min(seconds, seconds_left())
    if budget <= 0:
        check_clock()
        raise OutOfTime("the time ran out")
    request = _packed((function, arguments))
    worker = _idle_worker()
    try:
        reply = worker.ask(request, budget)
    except BaseException:
        worker.kill()
        check_clock()
        raise
    _idle.append(worker)
    with undecided_if_sympy_fails():
        failed, outcome = pickle.loads(reply)
    if failed:
        raise outcome
    return outcome


class _Packer(pickle.Pickler):
    """sympy would decide a comparison of constants as it is unpickled, in floats and by mpmath's quadrature.

    Any other is rebuilt as usual, so that a goal whose two sides become one is seen to have collapsed.
    """

    def reducer_override(self, value: Any) -> Any:
        if getattr(type(value), "is_Relational", False) is True:
            from sympy import Integral

            if not value.free_symbols or value.has(Integral):
                return partial(value.func, evaluate=False), value.args
        return NotImplemented


def _packed(message: Any) -> bytes:
    stream = io.BytesIO()
    _Packer(stream).dump(message)
    return stream.getvalue()


def _packed_error(error: Exception) -> bytes:
    try:
        pickle.loads(reply := pickle.dumps((True, error)))
    except Exception:  # some libraries' exceptions cannot be rebuilt
        return pickle.dumps((True, RuntimeError(f"{type(error).__name__}: {error}")))
    return reply


def prepare(module: str) -> None:
    """Start a worker that imports a module of ours now, while the caller does its own imports."""
    if not _idle:
        _idle.append(_Worker(module))


class _Worker:
    def __init__(self, *modules: str) -> None:
        self.owner, self.modules = os.getpid(), modules
        self.replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # Linux ties a child's life to the thread that started it, so that thread must be ours.
        threading.Thread(target=self._start_and_listen, daemon=True).start()
        started = self.replies.get()
        if isinstance(started, OSError):
            raise Undecided(f"cannot start a worker process: {started}")
        self.process: subprocess.Popen[bytes] = started

    def _start_and_listen(self) -> None:
        # -P keeps the user's folder, which may hold a `sympy.py` or an `infogap.py`, off the path.
        command = [sys.executable, "-P", "-c", _START, _PACKAGE, *self.modules]
        path = os.pathsep.join(filter(os.path.isabs, sys.path[1:]))
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": path},
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
        except OSError as error:
            self.replies.put(error)
            return
        self.replies.put(process)
        assert process.stdout is not None
        with process.stdout:
            _pump(process.stdout, self.replies)
        self.replies.put(None)

    def ask(self, request: bytes, seconds: float) -> bytes:
        assert self.process.stdin is not None
        with suppress(BrokenPipeError):
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
        try:
            reply = self.replies.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            raise OutOfTime(f"no result within {seconds:.3g} s") from None
        if reply is None:
            raise Died("the worker process died, perhaps out of memory")
        return reply

    def kill(self) -> None:
        assert self.process.stdin is not None
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


_idle: list[_Worker] = []


def _idle_worker() -> _Worker:
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            if worker.owner == os.getpid() and worker.process.poll() is None:
                return worker
    return _Worker()


@atexit.register
def _stop_idle_workers() -> None:
    for worker in _idle:
        if worker.owner == os.getpid():
            worker.kill()


def _pump(stream: IO[bytes], messages: queue.SimpleQueue[Any]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(stream))


def _serve() -> None:
    """The worker's main loop."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    sys.set_int_max_str_digits(0)  # sympy and Z3 pass numbers as text
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        _pump(sys.stdin.buffer, requests)
        os._exit(0)  # the parent is gone

    threading.Thread(target=listen, daemon=True).start()
    for module in sys.argv[1:]:
        import_module(module)
    while True:
        request = requests.get()
        try:
            with undecided_if_sympy_fails():
                function, arguments = pickle.loads(request)
                reply = _packed((False, function(*arguments)))
        except Exception as error:
            reply = _packed_error(error)
        pickle.dump(reply, replies)
        replies.flush()
