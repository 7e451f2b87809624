"""Rows that are wider than their header: row names in front, spare separators behind, or split numbers.

Each puts other cells under the names, so a table is read only where its rows show which it is.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median_high

from infogap.data.layouts import Layout, Row
from infogap.errors import InputError, quoted

_WHOLE = re.compile(r"[-+−]?[0-9]+")
_POINTED = re.compile(r"[-+−]?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?%?")
_FRACTION = re.compile(r"[0-9]+([eE][-+]?[0-9]+)? ?%?")
_DECIMALS = re.compile(r"0[0-9]|[0-9]{7}|[0-9]+[eE]")  # unlike a whole number
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}\.[0-9]+")
_REMARKS = re.compile("note|comment|remark|unused|extra", re.I)
_COUNTER = re.compile(
    r"(?i)(.*(id|index|number)|(.*[\W_])?(i|idx|n|no|nr|num|row|case|obs|subject|patient))?\W*"
)


def row_names(
    layout: Layout, header: Sequence[str], rows: Sequence[Row], needed: Collection[int], commas: bool
) -> int:
    """How many cells come before the first that the header names, as when R or pandas writes row names.

    `rows` are the first below the header, `needed` the columns that cannot be unused, and `commas`
    says whether a comma could be part of a number.
    """
    rows = [(line, cells) for line, cells in rows if len(cells) > 1 and any(cells) and cells != header]
    if layout.sheet or not rows:
        return 0
    named = named_width(header)
    usual = usual_width(rows)
    wide = [cells for _, cells in rows if len(cells) == usual]
    extra, is_spare = usual - len(header), not any("".join(cells[named:]).strip() for cells in wide)
    splits = _splits(wide) if commas and usual > named else []
    if extra > 0 and all(len(cells) == usual or len(cells) < named for _, cells in rows):
        is_quoted = all(line in layout.quoted for line, cells in rows if len(cells) == usual)
        if not is_spare and _are_names(header, wide, extra, is_quoted, splits):
            return extra
        # Row names and a last column that is wholly blank look like a separator at the end of each row.
        is_filled = all(any(cells[index + 1] for cells in wide) for index in needed)
        if is_spare and extra == 1 and is_filled and _is_index(header, wide, is_quoted):
            return extra
    # A split number pushes a cell into the last column, which cannot show if that column is otherwise unused.
    can_hide = not is_spare or (extra > 0 and named - 1 not in needed)
    if can_hide and (found := [index for index in splits if index in needed]):
        line, cells = next(row for row in rows if _is_split(row[1], found[0]))
        raise InputError(
            f"line {line} has {len(cells)} cells for {named} named columns, so "
            f"{quoted(','.join(cells[found[0] : found[0] + 2]))} may be one number: quote it if it has a "
            "decimal comma, or give --decimal point if it is two"
        )
    return 0


def split_doubts(header: Sequence[str], rows: Sequence[Row], needed: Collection[int]) -> list[str]:
    """Between commas, decimals that fill an unused last column look like data. These are the signs of it."""
    last = len(header) - 1
    whole = [cells for _, cells in rows if len(cells) == len(header)]
    if last in needed or last - 1 not in needed or not whole or last - 1 not in _splits(whole):
        return []
    is_odd = any(len(cells) == last or _DECIMALS.match("".join(cells[last:])) for _, cells in rows)
    if not (is_odd or _REMARKS.match(header[last].strip())):
        return []
    return [
        f"took the digits under {quoted(header[last])} as a column; if they are the decimals of "
        f"{quoted(header[last - 1])}, quote those numbers"
    ]


def has_blanks(header: Sequence[str], rows: Sequence[Row]) -> bool:
    """Whether rows that were cut at every single space have blank cells, rather than padding."""
    cut = [cells for _, cells in rows if any(cells)]
    widths, words = {len(cells) for cells in cut}, {len(cells) - cells.count("") for cells in cut}
    if "" in header or widths not in ({len(header)}, {len(header) + 1}) or words == widths:
        return False
    if words != {len(header)} or _is_index(header, cut, False):
        return True
    # One gap of several is double in every row: a blank column, if the first cells can be row names.
    is_inner = len(header) > 2 and all(cells[0] and cells[-1] for cells in cut)
    return is_inner and not _COUNTER.fullmatch(header[0]) and _are_names(header, cut, 1, False, [])


def usual_width(rows: Sequence[Row]) -> int:
    return median_high([len(cells) for _, cells in rows if any(cells)] or [0])


def named_width(header: Sequence[str]) -> int:
    return max(index for index, name in enumerate(header) if name.strip()) + 1


def _are_names(
    header: Sequence[str], rows: Sequence[list[str]], extra: int, is_quoted: bool, splits: list[int]
) -> bool:
    is_distinct = len({tuple(cells[:extra]) for cells in rows}) == len(rows)
    if any(_POINTED.fullmatch(cells[0]) for cells in rows) and not is_quoted:
        return False
    if not (is_distinct or _counts(rows, 0, "0")):
        return False
    if not splits:
        return True
    has_fractions = any(_DECIMALS.match(cells[index + 1]) for cells in rows for index in splits if index)
    return extra == 1 and (is_quoted or (_is_index(header, rows, False) and not has_fractions))


def _is_index(header: Sequence[str], rows: Sequence[list[str]], is_quoted: bool) -> bool:
    """Whether the first cells are as pandas or R numbers rows, and the header does not claim them."""
    is_claimed = _COUNTER.fullmatch(header[0].strip()) and not _counts(rows, 1, rows[0][1])
    is_distinct = len({cells[0] for cells in rows}) == len(rows)
    return is_distinct and _counts(rows, 0, "1" if is_quoted else "0") and not is_claimed


def _counts(rows: Sequence[list[str]], index: int, first: str) -> bool:
    """Whether a column counts up from `first`. Where tables were joined, it starts again."""
    cells = [row[index] for row in rows]
    if cells[0] != first or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = list(pairwise(map(int, cells)))
    ups = sum(after == before + 1 for before, after in steps)
    return 3 * ups > 2 * len(steps) and all(after in (before + 1, int(first)) for before, after in steps)


def _splits(rows: Sequence[list[str]]) -> list[int]:
    """The places at which, in most rows, a cell and the next would make a number with their comma."""
    is_pointed = 2 * sum(any(map(_POINTED.fullmatch, cells)) for cells in rows) > len(rows)
    return [
        index
        for index in range(len(rows[0]) - 1)
        if 2 * sum(_is_split(cells, index, is_pointed) for cells in rows) > len(rows)
    ]


def _is_split(cells: Sequence[str], index: int, is_pointed: bool = False) -> bool:
    pair = cells[index : index + 2]
    if len(pair) < 2 or not _WHOLE.fullmatch(pair[0]):
        return False
    return bool(_THOUSANDS.fullmatch(",".join(pair)) or (not is_pointed and _FRACTION.fullmatch(pair[1])))
