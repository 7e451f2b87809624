"""The options and the account of skipped rows that `fit` and `check` share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from infogap.cli.output import console

if TYPE_CHECKING:
    from infogap.data.sheets import Skipped

File = Annotated[Path, Argument(metavar="FILE", help="A table: CSV with any usual separator, or xlsx.")]
DecimalMark = Annotated[
    str | None,
    Option("--decimal", metavar="point|comma", help="The decimal mark, if the file leaves it open."),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding, such as cp1252, if it is misread.")
]
SheetName = Annotated[str | None, Option("--sheet", metavar="NAME", help="The sheet of a workbook.")]


def skipped_json(skipped: Iterable["Skipped"]) -> list[dict[str, Any]]:
    return [{"reason": group.reason, "rows": list(map(str, group.lines))} for group in skipped]


def print_reservations(skipped: Iterable["Skipped"], warnings: Iterable[str]) -> None:
    for line in [*(f"Skipped {group}." for group in skipped), *(f"Warning: {text}." for text in warnings)]:
        console().print(line, style="yellow", soft_wrap=True)


def print_columns(header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[int] = ()) -> None:
    """Aligned columns that are never wrapped or cut, so that any cell can be copied."""
    table, out = [header, *rows], console()
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = [(cell.rjust if i in right else cell.ljust)(widths[i]) for i, cell in enumerate(row)]
        out.print("  " + "  ".join(cells).rstrip(), style="dim" if row is header else "", soft_wrap=True)
