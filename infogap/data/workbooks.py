"""The sheets of an xlsx workbook as rows of text, as a spreadsheet would show them."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from infogap.data.layouts import HEAD_ROWS, UNCALCULATED, Layout, Row, Stored
from infogap.errors import InputError, quoted, unknown

_FORMULA = re.compile(rb"[<:]f[ >/]")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_STALE = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


def sheets(data: bytes, chosen: str | None) -> list[Layout]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, never values
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = (name for name in archive.namelist() if name.endswith("workbook.xml"))
            is_stale = any(_STALE.search(archive.read(name)) for name in parts)
    except Exception:  # a damaged archive fails in any of a dozen ways
        raise InputError("the file is an archive but not a sound xlsx workbook; save it as CSV") from None
    found = [sheet for sheet in book.worksheets if chosen is None or sheet.title.lower() == chosen.lower()]
    if not found:
        raise unknown("sheet", chosen or "", book.sheetnames)
    readers = [(sheet.title, _Sheet(sheet, is_stale).rows) for sheet in found]
    return [Layout(list(islice(rows(0), HEAD_ROWS)), rows, sheet=title) for title, rows in readers]


class _Sheet:
    """openpyxl's streaming reader gives a merged cell, and a formula with no saved value, as blank."""

    def __init__(self, sheet: Any, is_stale: bool) -> None:
        self._sheet, self._is_stale = sheet, is_stale
        sheet.reset_dimensions()  # some writers record a wrong size, which would cut the table short

    def rows(self, skip: int) -> Iterator[Row]:
        try:
            yield from islice(self._rows(), skip, None)
        except Exception:
            raise InputError(f"sheet {quoted(self._sheet.title)} is damaged") from None

    def _rows(self) -> Iterator[Row]:
        merged, uncalculated = self._hidden
        carried: dict[int, tuple[int, str]] = {}  # by column: the last row of a merged cell, and its text
        for line, values in enumerate(self._sheet.iter_rows(values_only=True), 1):
            cells = [_text(value) for value in values]
            for column in uncalculated.get(line, ()):
                _put(cells, column, UNCALCULATED)
            # A row with nothing of its own only makes the one above taller.
            if carried and any(cell for column, cell in enumerate(cells) if column not in carried):
                for column, (_, text) in carried.items():
                    _put(cells, column, text)
            for column, last in merged.get(line, ()):
                carried[column] = last, cells[column] if column < len(cells) else ""
            carried = {column: cell for column, cell in carried.items() if cell[0] > line}
            yield line, cells

    @cached_property
    def _hidden(self) -> tuple[dict[int, list[tuple[int, int]]], dict[int, list[int]]]:
        """By row: the column and last row of each merged cell, and the columns of formulas with no value."""
        with self._sheet._get_source() as source:  # noqa: SLF001 - no public call gives these while streaming
            xml = source.read()
        merged = defaultdict(list)
        for reference in _MERGED.findall(xml):
            left, top, _, bottom = range_boundaries(reference.decode())
            merged[top].append((left - 1, bottom))
        formulas = list(_formulas(xml)) if _FORMULA.search(xml) else []
        # XlsxWriter saves 0 for every formula, and asks for them all to be calculated on opening.
        are_placeholders = self._is_stale and all(value in ("0", None) for _, _, value in formulas)
        uncalculated = defaultdict(list)
        for row, column, value in formulas:
            if value is None or are_placeholders:
                uncalculated[row].append(column - 1)
        return merged, uncalculated


def _formulas(xml: bytes) -> Iterator[tuple[int, int, str | None]]:
    """The row, the column and the saved value of each."""
    row = 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            space, row, column = element.tag.removesuffix("row"), int(float(element.get("r", row + 1))), 0
            for cell in element:
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                if cell.find(space + "f") is not None:
                    value = cell.findtext(space + "v")
                    yield row, column, value if cell.get("t") == "str" else value or None
            element.clear()


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text


def _text(value: object) -> str:
    return "" if value is None else Stored(value) if type(value) in (int, float) else str(value)
