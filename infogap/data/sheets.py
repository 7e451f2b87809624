"""The one table reader: it finds the header among whatever precedes it, and collects columns of text."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from infogap.data.sources import Layout, Row, layouts
from infogap.errors import InputError, quoted

MAX_ROWS = 10_000_000
MAX_CELLS = 50_000_000

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\ufeff]")
_ERROR_VALUE = re.compile(r"#(N/A|[A-Z/0]+[!?])")  # of a spreadsheet

# From the cells of a row to the position of each column that is wanted; None if it is not the header.
Recognise = Callable[[Sequence[str]], Mapping[str, int] | None]


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, list[str]]
    lines: Sequence[int]  # where each row is in the file
    separator: str = ""


@dataclass(frozen=True)
class Skipped:
    """Rows that were left out for one reason."""

    reason: str
    lines: tuple[int, ...]

    def __str__(self) -> str:
        shown = ", ".join(map(str, self.lines[:8]))
        more = f" and {len(self.lines) - 8:,} more" if len(self.lines) > 8 else ""
        return f"row{'s' if len(self.lines) > 1 else ''} {shown}{more}: {self.reason}"


class NoHeader(InputError):
    """No row near the top has the columns that are wanted."""

    def __init__(self, ways: Sequence[Layout]) -> None:
        self.ways = ways
        rows = [cells for way in ways if way.separator != " " for _, cells in way.head]
        self.names = [cell.strip() for cell in max(rows, key=_wordiness, default=[]) if cell.strip()]
        listed = ", ".join(map(quoted, self.names[:12])) + (", ..." if len(self.names) > 12 else "")
        super().__init__(f"the columns seem to be {listed}" if listed else "the file has no header")

    def missing(self, names: Sequence[str]) -> InputError:
        """The error that names the first of `names` that the likeliest header lacks."""
        name = next((name for name in names if position(self.names, name) is None), names[0])
        close = get_close_matches(folded(name), [folded(known) for known in self.names[:1000]], n=1)
        return InputError(
            f"no column {quoted(name)}; {f'did you mean {quoted(close[0])}?' if close else self}"
        )


def folded(text: str) -> str:
    """A name or label without what a reader would not count as a difference: case, spacing, encoding."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold().split())


def position(cells: Sequence[str], name: str) -> int | None:
    """Where a column is in a header. Case counts only if it tells two columns apart."""
    key = folded(name)
    found = [index for index, cell in enumerate(cells) if key in (plain := folded(cell), plain.lstrip("# "))]
    if len(found) > 1:
        found = [index for index in found if cells[index].strip() == name] or found
    if len(found) > 1:
        raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both named {quoted(name)}")
    return found[0] if found else None


def read_sheet(
    data: bytes,
    recognise: Recognise,
    *,
    words: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet:
    """The columns that `recognise` picks, without the blank rows."""
    ways = layouts(data, words, encoding, sheet)
    found = [(way, headers) for way in ways if (headers := _headers(way, recognise))]
    if not found:
        raise NoHeader(ways)
    (way, headers), *others = found
    if way.sheet and others:
        names = " and ".join(quoted(way.sheet) for way, _ in found[:2])
        raise InputError(f"sheets {names} both have these columns; choose one with --sheet")
    index, positions = headers[0]
    for later, other in headers:
        if other != positions:
            lines = f"{way.head[index][0]} and {way.head[later][0]}"
            raise InputError(f"lines {lines} both look like the header, with the columns in other places")
    return _collect(way, way.after(index + 1), positions, way.head[index][1])


def read_unnamed(ways: Sequence[Layout], positions: Mapping[str, int]) -> Sheet:
    """Columns by position, from a file that need not have a header."""
    for way in ways:
        widths = sorted(len(cells) for _, cells in way.head if any(cells))
        if widths and (width := widths[len(widths) // 2]) > max(positions.values()):
            if way.sheet and len(ways) > 1:
                raise InputError("the workbook has several sheets; choose one with --sheet")
            return _collect(way, way.after(0), positions, ["?"] * width)
    raise InputError(f"the file has fewer than {max(positions.values()) + 1} columns")


def _headers(way: Layout, recognise: Recognise) -> list[tuple[int, Mapping[str, int]]]:
    # Any sentence splits at its spaces, so there the next row must be of the same width.
    filled = [(index, cells) for index, (_, cells) in enumerate(way.head) if any(cells)]
    return [
        (index, positions)
        for (index, cells), (_, below) in zip(filled, filled[1:] + filled[-1:], strict=True)
        if (way.separator != " " or len(cells) == len(below)) and (positions := recognise(cells))
    ]


def _collect(way: Layout, rows: Iterator[Row], positions: Mapping[str, int], header: Sequence[str]) -> Sheet:
    columns: dict[str, list[str]] = {name: [] for name in positions}
    appends = [(columns[name].append, index) for name, index in positions.items()]
    lines, width = array("l"), len(header)
    has_spare_first = 0 not in positions.values()  # so a row that is commented out would pass for data
    limit = min(MAX_ROWS, MAX_CELLS // len(positions))
    usual, marks = 0, set()
    for line, cells in rows:
        if line > limit:
            raise InputError(f"the table is past the limit of {limit:,} rows")
        if not (cells and cells[0].strip()) and not "".join(cells).strip():
            continue
        usual = usual or len(cells)
        if len(cells) != width:
            cells = _mended(way, line, cells, header, usual)
        elif has_spare_first:
            marks.add(cells[0][:1] == "#" and not _ERROR_VALUE.match(cells[0]))
            if len(marks) > 1:
                raise InputError(f"by line {line}, only some rows begin with #; delete them, or the #")
        lines.append(line)
        for append, index in appends:
            append(cells[index])
    if not lines:
        raise InputError("the table has a header and no rows")
    return Sheet(columns, lines, way.separator)


def _mended(way: Layout, line: int, cells: list[str], header: Sequence[str], usual: int) -> list[str]:
    """A row that is not as wide as the header, if it is clear which cell is in which column."""
    if len(cells) < len(header):
        # Between runs of spaces, there is no telling which cell is the missing one.
        return [""] * len(header) if way.separator == " " else cells + [""] * (len(header) - len(cells))
    named = max(index for index, name in enumerate(header) if name.strip()) + 1
    if way.sheet or (len(cells) == usual and not "".join(cells[named:]).strip()):
        return cells
    hint = "a comma in a number or a text needs quotes" if way.separator == "," else "a column has no name"
    raise InputError(f"line {line} has {len(cells)} cells and the table has {len(header)} columns; {hint}")


def _wordiness(cells: Sequence[str]) -> int:
    return sum(cell.strip()[:1].isalpha() for cell in cells)
