"""The commands that `fit` suggests, each ready to be pasted into a POSIX shell."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from infogap.data.fitting import Fit

_LONGEST = 2_000  # characters of two classes that are still worth printing


def next_commands(fit: "Fit", file: Path, given: Mapping[str, Any]) -> dict[str, str]:
    """By purpose: each remedy, and last the command that gives these answers again."""
    from infogap.data.cutoffs import DIGITS

    path = f"./{file}" if str(file).startswith("-") else str(file)
    commands = {
        remedy.purpose: _command("fit", [path], {**given, "family": remedy.family, "axis": remedy.axis})
        for remedy in fit.remedies
    }
    classes = [text for text in (fit.class1, fit.class2) if isinstance(text, str)]
    if fit.is_empirical and (len(classes) < 2 or sum(map(len, classes)) > _LONGEST):
        purpose = "The classes are too long to write out; to solve them again"
        return commands | {purpose: _command("fit", [path], given)}
    options = {
        "prior": given.get("prior", str(fit.question.prior) if fit.is_empirical else fit.prior),
        "rule": None if fit.rule == "threshold" else fit.rule,
        **{name: given.get(name) for name in ("weights", "demand", "interval", "timeout")},
        "digits": None if fit.digits == DIGITS else fit.digits,
    }
    return commands | {"To solve these classes again": _command("solve", classes, options)}


def _command(verb: str, arguments: list[str], options: Mapping[str, Any]) -> str:
    words = list(arguments)
    for name, option in options.items():
        for item in option if isinstance(option, list) else [] if option is None else [option]:
            words += [f"--{name}", str(item)]
    return " ".join(["infogap", verb, *map(_word, words)])


def _word(text: str) -> str:
    """Double quotes, which Windows reads too, where they protect it. Control characters are never printed."""
    if not text.isprintable():
        octets = text.encode(errors="surrogateescape")
        return "$'" + "".join(chr(c) if bytes([c]).isalnum() else f"\\x{c:02x}" for c in octets) + "'"
    if shlex.quote(text) == text or re.search(r'["$`\\!]', text):
        return shlex.quote(text)
    return f'"{text}"'
