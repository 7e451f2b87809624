"""The exceptions that infogap raises on purpose. Each message is one line that names the cause."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class InfogapError(Exception):
    """Base of every deliberate failure."""


class InputError(InfogapError, ValueError):
    """The input is malformed, outside its domain, or past a stated limit."""


class Undecided(InfogapError):
    """The question is sound, but could not be settled within the limits on precision or effort."""


class OutOfTime(Undecided):
    """A deadline passed."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with a suggestion."""
    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1)
    if close:
        return InputError(f"unknown {kind} {quoted(name)}; did you mean {close[0]!r}?")
    if len(choices) <= 8:
        return InputError(f"unknown {kind} {quoted(name)}; choose from {', '.join(choices)}")
    return InputError(f"unknown {kind} {quoted(name)}")


def quoted(text: str) -> str:
    """A user's text, made fit for a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def abridged(items: Sequence[object], most: int, *, counts_rest: bool = False) -> str:
    """The first few of a list that may be long."""
    rest = len(items) - most
    ending = "" if rest <= 0 else f" and {rest:,} more" if counts_rest else ", ..."
    return ", ".join(map(str, items[:most])) + ending
