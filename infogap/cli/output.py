"""What every command's output has in common: JSON, tables, complaints, progress and the time limit."""

import json
import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from infogap.core.language.columns import aligned
from infogap.core.worker import deadline

if TYPE_CHECKING:
    from rich.console import Console

QUADRATURE_NOTE = "No closed form was found for a typed density's tails, so they come from quadrature."
_GRACE_SECONDS = 2  # for work that honours the deadline to report what it has


def console() -> "Console":
    """Markup is off, so that a user's brackets stay text; style with `rich.text.Text`."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def complain(message: str, status: int) -> int:
    """Name the cause on standard error, in one line, and hand back the exit status."""
    sys.stderr.write(f"infogap: {' '.join(message.split())}\n")
    sys.stderr.flush()
    return status


def print_json(document: Mapping[str, Any]) -> None:
    sys.stdout.write(json.dumps(document, indent=2) + "\n")


def print_fields(title: str, fields: Iterable[tuple[str, object]]) -> None:
    """A heading with named values under it. Lines are never wrapped, so long numbers can be copied."""
    out = console()
    out.print(title, style="bold", soft_wrap=True)
    for line in aligned(field for field in fields if field[1] is not None):
        out.print(f"  {line}", soft_wrap=True)


def print_certificate(doubts: Sequence[str], claim: str) -> None:
    if doubts:
        console().print(f"Not certified: {'; '.join(doubts)}.", style="yellow")
    else:
        console().print(f"Certified: {claim}.", style="green")


def spinner(activity: str) -> AbstractContextManager[Any]:
    """Shown only on a terminal."""
    if not (activity and sys.stderr.isatty()):
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(activity)


@contextmanager
def time_limit(seconds: float, activity: str = "working") -> Iterator[None]:
    """Run a block under a deadline, with a spinner on a terminal; exit with 3 if it overstays."""

    def give_up() -> None:
        stack.close()
        os._exit(complain(f"no result within {seconds:g} s; raise --timeout or ask for less", 3))

    watchdog = threading.Timer(min(seconds + _GRACE_SECONDS, threading.TIMEOUT_MAX), give_up)
    watchdog.daemon = True
    with deadline(seconds), ExitStack() as stack:
        stack.enter_context(spinner(activity))
        watchdog.start()
        try:
            yield
        finally:
            watchdog.cancel()
