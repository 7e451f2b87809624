"""The ways of cutting text into rows of cells: at a separator, or where its columns line up."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain, dropwhile, islice, pairwise, takewhile
from operator import or_

from infogap.data.sources import Text
from infogap.errors import InputError

HEAD_ROWS = 200  # the header is sought among this many
SEPARATORS = "\t;|,"  # the likeliest to be a separator, where it occurs at all, comes first
PADDING = "  "  # stands for the separator of aligned columns
UNCALCULATED = "=(not calculated)"  # stands for a formula that was saved without its value
NOT_CALCULATED = "a formula was never calculated; open the workbook in a spreadsheet and save it"

_EFFORT = 100_000  # the lines that are tried as an aligned header, times their length
_MAX_ROW_NAME = 200
_RULE = "-=_+─━═ \r\n"
_INK = bytes(b"10"[code in b" \r\n"] for code in range(256))
_QUOTED = re.compile(r'^"(.*)"$')

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Stored(str):
    """The text of a number that its file stores as a number, so that its point is a decimal point."""

    __slots__ = ()


@dataclass(frozen=True)
class Layout:
    """One way of cutting a file into cells."""

    head: list[Row]
    after: Callable[[int], Iterator[Row]]  # the rows that follow so many of the first
    separator: str = ""
    sheet: str = ""
    quoted: frozenset[int] = frozenset()  # the first lines that begin with a quote


def delimited(text: Text, separator: str, merges: bool = True) -> Layout:
    """With `merges`, a run of spaces is one separator, and spaces after any other are dropped."""

    def rows(skip: int, strict: bool) -> Iterator[Row]:
        lines: Iterator[str] = chain.from_iterable(_unescaped(batch, separator) for batch in text.batches())
        if separator == " " and merges:
            lines = (line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines)
        # A title may hold any quotes. Among the data, a stray one would swallow the rows after it.
        above = csv.reader(lines, delimiter=separator, skipinitialspace=merges)
        for _ in islice(above, skip):
            pass
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=merges, strict=strict)
        first = line = above.line_num + 1
        try:
            for cells in reader:
                yield line, cells
                line = first + reader.line_num
        except csv.Error as error:
            if strict:
                raise InputError(f"line {line} has a stray quote or an overlong cell ({error})") from None

    head = list(islice(rows(0, False), HEAD_ROWS))
    numbered = enumerate(islice(text.lines(), head[-1][0] if head else 0), 1)
    quoted = frozenset(number for number, line in numbered if line.startswith('"'))
    return Layout(head, partial(rows, strict=True), separator, quoted=quoted)


def _unescaped(lines: list[str], separator: str) -> list[str]:
    """As the csv module needs them. R writes a quote within quotes as \\" where CSV has ""."""

    def is_sound(line: str) -> bool:
        try:
            return any(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return False

    if '\\"' not in "".join(lines):
        return lines
    # A cell that begins with \" and holds a separator can pass for sound, but then a quote is left over.
    return [
        doubled
        if (doubled := line.replace('\\"', '""')) != line
        and is_sound(doubled)
        and (line.count('"') % 2 or not is_sound(line))
        else line
        for line in lines
    ]


def aligned(text: Text, is_header: Callable[[list[str]], object]) -> Layout | None:
    """A table as pandas, R and `column -t` print it, in which a cell may be blank or hold spaces."""
    head = [line.rstrip("\r\n") for line in islice(text.lines(), HEAD_ROWS)]
    tries = _EFFORT // max([1, *map(len, head)])
    for index, (header, following) in islice(enumerate(pairwise(head)), tries):
        # pandas names the index on a line of its own, to the left of the other names.
        levels = following.rstrip()
        if len(following) == len(header) and 0 < len(levels) < len(header) - len(header.lstrip()):
            header, index = levels + header[len(levels) :], index + 1
        else:
            levels = ""
        rows = list(_paragraph(head[index + 1 :]))
        shown = "|".join([header, *rows])
        # Where nothing is padded, what lines up does so by chance.
        is_padded = ("  " in shown or header.startswith(" ")) and "\t" not in shown
        if not (rows and is_padded and not header.startswith("#")):
            continue
        # A name with nothing below it is the first word of the next name, or else a blank column.
        ink = _ink(rows)
        joins = [j for j in (True, False) if is_header(_cut(header, _columns(header, rows, ink, j)))]
        if not joins:
            continue
        ink = _ink(_paragraph(islice(text.lines(), index + 1, None)))
        starts = _columns(header, rows, ink, joins[0])
        if not (is_header(_cut(header, starts)) and _is_faithful(header, rows, starts)):
            return None
        after = partial(
            _aligned_rows, text, index, header, starts, sum(start < len(levels) for start in starts)
        )
        return Layout(list(islice(after(0), HEAD_ROWS)), after, PADDING)
    return None


def _paragraph(lines: Iterable[str]) -> Iterator[str]:
    return takewhile(str.strip, dropwhile(lambda line: not line.strip(), lines))


def _ink(lines: Iterable[str]) -> int:
    """A bit for each place at which some line is not blank. A rule may cross columns, so is left out."""
    shapes = (line.encode("ascii", "replace").translate(_INK) for line in lines if line.strip(_RULE))
    return reduce(or_, (int(shape[::-1], 2) for shape in shapes), 0)


def _columns(header: str, rows: Sequence[str], ink: int, joins_names: bool) -> list[int]:
    """Where each column starts. A strip of text with no name, or no data, may be a word of its neighbour."""
    named = _ink([header])
    above, below, both = (f"{bits:b}"[::-1] for bits in (named, ink, named | ink))
    starts: list[int] = []
    is_open = has_row_names = False  # is_open: the last strip is the first word of a longer name or cell
    for strip in re.finditer("1+", both):
        start, end = strip.span()
        has_name, has_data = "1" in above[start:end], "1" in below[start:end]
        own = above if has_name else below
        is_part = not (has_name and has_data) and (joins_names or has_data)
        follows, leads = own[max(start - 2, 0) : start + 1] == "101", own[end - 1 : end + 2] == "101"
        if has_name and below[start - 2 : start - 1] == "1":
            follows = False  # the cells to the left end where their name does, so that name is whole
        if not (is_open or (is_part and follows and not leads)):
            starts.append(start)
        is_open = is_part and leads
        if not has_row_names and end < _MAX_ROW_NAME and "1" not in above[:end]:
            has_row_names = len({row[:end].strip() for row in rows} - {""}) == len(rows)
            is_open = is_open and not has_row_names
    return starts


def _cut(line: str, starts: Sequence[int]) -> list[str]:
    cells = [line[start:end].strip() for start, end in pairwise([0, *starts[1:], len(line)])]
    return [_QUOTED.sub(r"\1", cell) for cell in cells] if '"' in line else cells


def _is_faithful(header: str, rows: Sequence[str], starts: Sequence[int]) -> bool:
    """Cells that overflow their places run columns together, and then it is the words that count."""
    if any("  " in name for name in _cut(header, starts)):
        return False
    is_flush = all(len(row) == len(header) for row in rows)
    is_even = len({len(line.split()) for line in (header, *rows)}) == 1
    return is_flush or not is_even or all(_cut(row, starts) == row.split() for row in rows)


def _aligned_rows(
    text: Text, above: int, header: str, starts: Sequence[int], levels: int, skip: int
) -> Iterator[Row]:
    """In the first `levels` columns, which are an index, a blank repeats what is above it."""
    gutters, last = [start - 1 for start in starts[1:]], [""] * levels
    lines = chain([header], islice(text.lines(), above + 1, None))
    for number, line in islice(enumerate(lines, above + 1), skip, None):
        # What follows a blank line need not line up: it is more rows, or a footnote.
        if all(line[place : place + 1] in " \r\n" for place in gutters):
            cells = _cut(line, starts)
            if levels and any(cells):
                last = cells[:levels] = [cell or old for cell, old in zip(cells, last, strict=False)]
            yield number, cells
        else:
            yield number, words if len(words := line.split()) == len(starts) else [line.strip()]
