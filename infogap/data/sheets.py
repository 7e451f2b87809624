"""The one table reader: it finds the header among whatever precedes it, and collects columns of text."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from infogap.data.layouts import PADDING, SEPARATORS, Layout, aligned, delimited
from infogap.data.shifts import has_blanks, named_width, row_names, split_doubts, usual_width
from infogap.data.sources import MAX_LINE, ZIP, Text, decoded
from infogap.errors import InputError, abridged, quoted

MAX_ROWS = 10_000_000
MAX_CELLS = 50_000_000

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\ufeff]")
_ERROR_VALUE = re.compile(r"#(N/A|[A-Z/0]+[!?])", re.I)  # of a spreadsheet
_MISSING = frozenset(["", "na", "n/a", "<na>", "nan", "null", "?"])
# Each of these is a class in some files.
_PERHAPS_MISSING = frozenset(
    ["-", "--", "–", "—", "n.a", "nd", "n.d", "nat", "nil", "none", "\\n", "missing"]
)

# From the cells of a row to the position of each column that is wanted; None if it is not the header.
Recognise = Callable[[Sequence[str]], Mapping[str, int] | None]


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, list[str]]
    lines: Sequence[int]  # where each row is in the file
    separator: str = ""
    notes: tuple[str, ...] = ()  # what had to be assumed
    unnamed: tuple[int, ...] = ()  # the numbers of the columns that have data and no name
    encoding: str = ""  # if it was detected


@dataclass(frozen=True)
class Skipped:
    """Rows that were left out for one reason."""

    reason: str
    lines: tuple[int, ...]

    def __str__(self) -> str:
        shown = abridged(self.lines, 8, counts_rest=True)
        return f"row{'s' if len(self.lines) > 1 else ''} {shown}: {self.reason}"


class NoHeader(InputError):
    """No row near the top has the columns that are wanted."""

    def __init__(self, layouts: Sequence[Layout], encoding: str = "") -> None:
        self.layouts, self._encoding = layouts, encoding
        rows = [cells for layout in layouts if layout.separator != " " for _, cells in layout.head]
        if max(map(len, rows), default=0) < 2:  # between spaces, the rows with numbers are data
            spaced = [cells for layout in layouts for _, cells in layout.head]
            rows = [cells for cells in spaced if _wordiness(cells) == len(cells)] or spaced
        self.names = [cell.strip() for cell in max(rows, key=_wordiness, default=[]) if cell.strip()]
        listed = abridged(list(map(quoted, self.names)), 12)
        super().__init__(f"the columns seem to be {listed}" if listed else "the file has no header")

    def missing(self, names: Sequence[str]) -> InputError:
        """The error that names the first of `names` that the likeliest header lacks."""
        name = next((name for name in names if position(self.names, name) is None), None)
        if name is None:
            return InputError(
                "the rows do not have as many cells as the header; between spaces, quote each text that is "
                "blank or has spaces"
            )
        close = get_close_matches(folded(name), [folded(known) for known in self.names[:1000]], n=1)
        hint = f"did you mean {quoted(close[0])}?" if close else self
        return InputError(f"no column {quoted(name)}{encoding_hint(name, self._encoding)}; {hint}")


def encoding_hint(name: str, encoding: str) -> str:
    """For a name that was not found, in a file whose encoding was detected."""
    is_doubtful = encoding and not encoding.startswith("utf") and not name.isascii()
    return f" (the file was read as {encoding}; if it is not, give --encoding)" if is_doubtful else ""


def is_missing(cell: str, surely: bool = False) -> bool:
    """Whether a cell is one of the ways of writing that there is no value."""
    text = folded(cell).removesuffix(".")
    return text in _MISSING or bool(_ERROR_VALUE.fullmatch(text)) or (not surely and text in _PERHAPS_MISSING)


def folded(text: str) -> str:
    """A name or label without what a reader would not count as a difference: case, spacing, encoding."""
    return tidied(text).casefold()


def tidied(text: str) -> str:
    """As `folded`, but with its case."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).split())


def position(cells: Sequence[str], name: str) -> int | None:
    """Where a column is in a header. Case counts only if it tells two columns apart."""
    key = folded(name)
    if key not in folded(" ".join(cells)):
        return None
    found = [index for index, cell in enumerate(cells) if key in (plain := folded(cell), plain.lstrip("# "))]
    if len(found) > 1:
        found = [index for index in found if cells[index].strip() == name] or found
    if len(found) > 1:
        raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both named {quoted(name)}")
    return found[0] if found else None


def read_sheet(
    data: bytes,
    recognise: Recognise,
    needed: Collection[str],
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet:
    """The columns that `recognise` picks, without the blank rows. Those `needed` are sure to be in use."""
    layouts, detected = _layouts(data, recognise, encoding, sheet)
    found = [(layout, headers) for layout in layouts if (headers := _headers(layout, recognise))]
    if not found:
        raise NoHeader(layouts, detected)
    (layout, headers), *others = found
    if layout.sheet and others:
        names = " and ".join(quoted(layout.sheet) for layout, _ in found[:2])
        raise InputError(f"sheets {names} both have these columns; choose one with --sheet")
    index, positions = headers[0]
    for later, other in headers:
        if other != positions:
            lines = f"{layout.head[index][0]} and {layout.head[later][0]}"
            raise InputError(f"lines {lines} both look like the header, with the columns in other places")
    (line, header), below, notes = layout.head[index], layout.head[index + 1 :], []
    places = [place for name, place in positions.items() if name in needed]
    commas = layout.separator == "," and decimal not in ("point", ".")
    if shift := row_names(layout, header, below, places, commas):
        first = "first cell" if shift == 1 else f"first {shift} cells"
        notes.append(f"took the {first} of each row as its name, since line {line} has too few names")
        header, positions = [""] * shift + header, {name: place + shift for name, place in positions.items()}
    elif commas:
        notes += split_doubts(header, below, places)
    start = next(place for place, name in enumerate(header) if name.strip())  # row names may come before
    filled = {place for _, cells in below for place, cell in enumerate(cells) if cell.strip()}
    unnamed = [
        place + 1 for place in sorted(filled) if place > start and not "".join(header[place : place + 1])
    ]
    table = _collect(layout, index + 1, positions, header)
    return replace(table, notes=tuple(notes), unnamed=tuple(unnamed), encoding=detected)


def read_unnamed(layouts: Sequence[Layout], positions: Mapping[str, int]) -> Sheet:
    """Columns by position, from a file that need not have a header."""
    for layout in layouts:
        if (width := usual_width(layout.head)) > max(positions.values()):
            if layout.sheet and len(layouts) > 1:
                raise InputError("the workbook has several sheets; choose one with --sheet")
            return _collect(layout, 0, positions, ["?"] * width)
    raise InputError(f"the file has fewer than {max(positions.values()) + 1} columns")


def _layouts(
    data: bytes, recognise: Recognise, encoding: str | None, sheet: str | None
) -> tuple[list[Layout], str]:
    """Every way of cutting up a file, the likeliest first, and its encoding if that was detected."""
    if data.startswith(ZIP):
        from infogap.data.workbooks import sheets  # openpyxl is slow to import

        return sheets(data, sheet), ""
    if sheet is not None:
        raise InputError("--sheet needs an xlsx workbook, and this is a text file")
    # Judged on the bytes, of which a character has at most four, so that the worst is refused at once.
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS:
        raise InputError(f"the table is past the limit of {MAX_ROWS:,} rows")
    for start in range(0, len(data) - 4 * MAX_LINE, MAX_LINE):
        if all(data.find(end, start, start + 4 * MAX_LINE) < 0 for end in (b"\n", b"\r")):
            raise InputError(f"a line is past the limit of {MAX_LINE:,} characters")
    text = decoded(data, encoding)
    if not any("".join(batch).strip() for batch in text.batches()):
        raise InputError("the file is empty")
    layouts = [delimited(text, separator) for separator in SEPARATORS]
    if not any(_headers(layout, recognise) for layout in layouts):
        layouts += filter(None, [aligned(text, recognise), _spaced(text, recognise)])
    return layouts, "" if encoding else text.encoding


def _spaced(text: Text, recognise: Recognise) -> Layout:
    single = delimited(text, " ", merges=False)
    if any(
        has_blanks(single.head[at][1], single.head[at + 1 :]) for at, _ in _headers(single, recognise)[:1]
    ):
        return single
    return delimited(text, " ")


def _headers(layout: Layout, recognise: Recognise) -> list[tuple[int, Mapping[str, int]]]:
    filled = [(index, cells) for index, (_, cells) in enumerate(layout.head) if any(cells)]
    # Any sentence splits at its spaces, so there the next row must be as wide, or have a row name more.
    for extra in (0, 1) if layout.separator == " " else (None,):
        headers = [
            (index, positions)
            for (index, cells), (_, below) in zip(filled, filled[1:] + filled[-1:], strict=True)
            if extra in (None, len(below) - len(cells)) and (positions := recognise(cells))
        ]
        if headers:
            return headers
    return []


def _collect(layout: Layout, above: int, positions: Mapping[str, int], header: Sequence[str]) -> Sheet:
    columns: dict[str, list[str]] = {name: [] for name in positions}
    appends = [(columns[name].append, index) for name, index in positions.items()]
    lines, width, named = array("l"), len(header), named_width(header)
    has_spare_first = 0 not in positions.values()  # so a row that is commented out would pass for data
    limit = min(MAX_ROWS, MAX_CELLS // len(positions))
    usual, is_marked = usual_width(layout.head[above:]), None
    for line, cells in layout.after(above):
        if line > limit:
            raise InputError(f"the table is past the limit of {limit:,} rows")
        if not (cells and cells[0].strip()) and not "".join(cells).strip():
            continue
        if len(cells) != width:
            cells = _mended(layout, line, cells, width, named, usual)
        elif has_spare_first and (cells[0][:1] == "#") is not is_marked and not _ERROR_VALUE.match(cells[0]):
            if is_marked is not None:
                raise InputError(f"by line {line}, only some rows begin with #; delete them, or the #")
            is_marked = cells[0][:1] == "#"
        lines.append(line)
        for append, index in appends:
            append(cells[index])
    if not lines:
        raise InputError("the table has a header and no rows")
    if layout.separator in (" ", PADDING) and all(
        "..." in cells or ".." in cells for cells in columns.values()
    ):
        raise InputError("the table was printed with ... in place of some rows; save all of it, as CSV")
    return Sheet(columns, lines, layout.separator)


def _mended(layout: Layout, line: int, cells: list[str], width: int, named: int, usual: int) -> list[str]:
    """A row that is not as wide as the header, if it is clear which cell is in which column."""
    if len(cells) < width:
        # Between runs of spaces, there is no telling which cell is the missing one.
        return [""] * width if layout.separator in (" ", PADDING) else cells + [""] * (width - len(cells))
    if layout.sheet or (len(cells) == usual and not "".join(cells[named:]).strip()):
        return cells
    hints = {",": "a comma in a number or a text needs quotes", " ": "a text with spaces needs quotes"}
    hint = hints.get(layout.separator, "a column has no name")
    if len(cells) == usual:
        hint += ", and row names need a name in the header"
    raise InputError(f"line {line} has {len(cells)} cells and the table has {width} columns; {hint}")


def _wordiness(cells: Sequence[str]) -> int:
    return sum(cell.strip()[:1].isalpha() for cell in cells)
