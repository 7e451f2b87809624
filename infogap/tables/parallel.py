"""Rows computed by any executor, and handed back in order with only a few in flight."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextvars import copy_context
from typing import Any, TypeVar

from infogap.core import worker

S = TypeVar("S")
T = TypeVar("T")

_UNLIMITED_SECONDS = 1e9


class Workers(Executor):
    """Tasks in our killable subprocesses, which need no main guard and never outlive their parent."""

    def __init__(self, count: int) -> None:
        self._slots = threading.Semaphore(count)

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> "Future[T]":  # type: ignore[override]
        future: Future[T] = Future()

        def run() -> None:
            with self._slots, worker.deadline(_UNLIMITED_SECONDS):
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(worker.call(function, *arguments))
                    except Exception as error:
                        future.set_exception(error)

        # A pool's threads are joined at exit, which would make Ctrl-C wait for the slowest row.
        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
        return future


def in_order(executor: Executor, function: Callable[[S], T], tasks: Iterable[S], window: int) -> Iterator[T]:
    """`executor.map`, but without submitting every task at once."""
    pending: deque[Future[T]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(function, task))
            if len(pending) >= window:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
