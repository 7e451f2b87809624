"""What the commands that work on rows share: `fit`, `table` and `check`."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from infogap.cli.output import console, time_limit
from infogap.core.language.columns import aligned
from infogap.errors import InputError, quoted

if TYPE_CHECKING:
    from infogap.data.sheets import Skipped

File = Annotated[
    Path, Argument(metavar="FILE", help="A table: text such as CSV, compressed or not, or xlsx.")
]
DecimalMark = Annotated[
    str | None,
    Option("--decimal", metavar="point|comma", help="The decimal mark, if the file leaves it open."),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding, such as cp1251, if it is not Unicode or cp1252.")
]
SheetName = Annotated[str | None, Option("--sheet", metavar="NAME", help="The sheet of a workbook.")]
Exact = Annotated[bool, Option("--exact", help="Read inputs exactly as written, not as the nearest float64.")]


def skipped_json(skipped: Iterable["Skipped"]) -> list[dict[str, Any]]:
    return [{"reason": group.reason, "rows": list(map(str, group.lines))} for group in skipped]


def print_reservations(skipped: Iterable["Skipped"], warnings: Iterable[str]) -> None:
    for line in [*(f"Skipped {group}." for group in skipped), *(f"Warning: {text}." for text in warnings)]:
        console().print(line, style="yellow", soft_wrap=True)


def print_columns(header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[int] = ()) -> None:
    """Aligned columns that are never wrapped or cut, so that any cell can be copied."""
    for index, line in enumerate(aligned([header, *rows], right)):
        console().print(f"  {line}", style="" if index else "dim", soft_wrap=True)


def assignments(texts: Iterable[str] | None, option: str, example: str) -> dict[str, str]:
    """The NAME=TEXT pairs of a repeatable option."""
    pairs: dict[str, str] = {}
    for text in texts or ():
        name, equals, rest = (part.strip() for part in text.partition("="))
        if not (name and equals and rest):
            raise InputError(f"{option} takes a name, = and a value, such as {example}; not {quoted(text)}")
        if name in pairs:
            raise InputError(f"{option} is given {quoted(name)} twice")
        pairs[name] = rest
    return pairs


@contextmanager
def progress_bar(
    activity: str, seconds: float | None, shown: bool = True
) -> Iterator[Callable[[int, int], None]]:
    """The time limit, and a function that takes the rows done and in all and shows them on a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not (shown and sys.stderr.isatty()),
    )
    task = bar.add_task(activity, total=None)
    with nullcontext() if bar.disable else bar, nullcontext() if seconds is None else time_limit(seconds, ""):
        yield lambda done, total: None if bar.disable else bar.update(task, completed=done, total=total)
