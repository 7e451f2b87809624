"""What every numeric call has in common: a `timeout`, and no exception but infogap's own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, signature
from typing import Any

from infogap.core.clock import stopping_after
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.worker import check_timeout, deadline

Seconds = float | None


@contextmanager
def guarded_for(timeout: Seconds) -> Iterator[None]:
    with undecided_if_sympy_fails():
        if timeout is None:
            yield
            return
        check_timeout(timeout)
        with stopping_after(timeout), deadline(timeout):
            yield


def timed(method: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the keyword `timeout`. Type checkers learn of it from the method's overloads."""

    @wraps(method)
    def guarded(*arguments: Any, timeout: Seconds = None, **keywords: Any) -> Any:
        with guarded_for(timeout):
            return method(*arguments, **keywords)

    own = signature(method)
    added = Parameter("timeout", Parameter.KEYWORD_ONLY, default=None, annotation=Seconds)
    guarded.__signature__ = own.replace(parameters=[*own.parameters.values(), added])  # type: ignore[attr-defined]
    return guarded
