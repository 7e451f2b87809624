"""Cells as numbers. One decimal mark holds for a whole table, and it is never guessed in silence."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from infogap.data.layouts import PADDING, Stored
from infogap.data.sheets import Sheet
from infogap.errors import InputError, quoted, unknown

MARKS = {"point": ".", "comma": ","}

# Not NFKC, which would turn 10² into 102.
_TYPOGRAPHY = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("\u00a0\u2009\u202f'’", " ")
    | dict.fromkeys("\0\u200b\u200e\u200f\ufeff", "")
    | {"∞": "inf", "٪": "%"}
)
_SPECIAL = re.compile(r"[+-]?(inf|infinity|nan|0x[0-9a-f]+(\.[0-9a-f]*)?p[+-]?[0-9]{1,5})", re.I | re.A)
_DOUBTFUL = re.compile(r"-?[1-9][0-9]{0,2}([.,])[0-9]{3}%?")
_BOOKKEEPING = re.compile(r"\([0-9][0-9., ]*\)|[0-9][0-9., ]*-")
_EXPONENT = r"[+-]?[0-9]{1,4000}"  # that of a far tail can itself have hundreds of digits
_POWERS = {"%": -2, "‰": -3}
_UNITS = "%‰$€£¥"
_LEADING_UNIT = re.compile(rf"([+-]?)([{_UNITS}]) ?")
_BATCH = 1024


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{group} ][0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}}(?=\.))"
    return re.compile(
        rf"[+-]?(?:(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eEdD]{_EXPONENT})?"
    )


_WRITTEN = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {mark: re.compile(rf"-?[0-9]+(?:[{mark}][0-9]+)?(?:[eE]{_EXPONENT})?") for mark in ".,"}
# With only these characters, what float() accepts is what `read` accepts.
_BARE = {mark: re.compile(rf"[-+0-9eE{mark}]*") for mark in ".,"}
_CANONICAL = {
    ".": str.maketrans({",": "", " ": "", "d": "e", "D": "e"}),
    ",": str.maketrans({".": "", " ": "", "d": "e", "D": "e", ",": "."}),
}


class Numerals:
    """Reads the numbers in some columns of a sheet. `notes` says what it had to assume."""

    def __init__(self, sheet: Sheet, names: Sequence[str], decimal: str | None = None) -> None:
        self.notes: list[str] = []
        self._sheet, self._names = sheet, names
        self._units: dict[str, tuple[str, str]] = {}  # of each column, with the cell that showed it
        self._has_told = False
        self._witness = ""  # the cell that showed which mark is in use
        if decimal is not None and decimal not in (*MARKS, *MARKS.values()):
            raise unknown("decimal mark", str(decimal), MARKS)
        self._mark = MARKS.get(decimal, decimal) if decimal else self._find_mark()
        self._is_plain = _PLAIN[self._mark].fullmatch

    def floats(self, name: str) -> NDArray[np.float64]:
        """A whole column, with nan for what is not a number."""
        cells, lines = self._sheet.columns[name], self._sheet.lines
        values = np.empty(len(cells))
        for start in range(0, len(cells), _BATCH):
            part = slice(start, start + _BATCH)
            values[part] = self._bare(name, cells[part]) or [
                as_float(number) if (number := self.read(name, cell, line)) else math.nan
                for cell, line in zip(cells[part], lines[part], strict=True)
            ]
        return values

    def read(self, name: str, cell: str, line: int) -> str | None:
        """A cell of a column in Python's notation, or None if it is not a number."""
        number: str | None
        if self._is_plain(bare := cell.removesuffix("%")):
            number, unit = bare.replace(",", "."), cell[len(bare) :]
        elif isinstance(cell, Stored):
            number, unit = cell, ""
        else:
            text, unit = _without_unit(cell)
            number = self._written(text, cell, line)
        if number is None or (name in self._units and self._units[name][0] == unit == ""):
            return number
        if not number[-1].isdigit() or "x" in number:
            return None if unit else number
        if number.strip("+-0."):  # 0 is the same in any unit
            self._agree(name, unit, cell, line)
        if unit not in _POWERS:
            return number
        digits, _, exponent = number.lower().partition("e")
        return f"{digits}e{int(exponent or 0) + _POWERS[unit]}"

    def _bare(self, name: str, cells: list[str]) -> list[float] | None:
        """The quick way, for cells that are all plain numbers in a column that is known to have no unit."""
        if self._units.get(name, "?")[0] == "" and _BARE[self._mark].fullmatch("".join(cells)):
            with suppress(ValueError):
                return list(map(float, cells if self._mark == "." else [c.replace(",", ".") for c in cells]))
        return None

    def _agree(self, name: str, unit: str, cell: str, line: int) -> None:
        if name not in self._units:
            self._units[name] = unit, f"{quoted(cell)} in row {line}"
            if unit in _POWERS:
                self.notes.append(
                    f"read {quoted(cell)} and the like as fractions: 1{unit} is {10 ** _POWERS[unit]}"
                )
        first, witness = self._units[name]
        if unit != first:
            raise InputError(
                f"{witness} and {quoted(cell)} in row {line} differ in their {unit or first}; make them agree"
            )

    def _written(self, text: str, cell: str, line: int) -> str | None:
        readings = _readings(text)
        if self._mark in readings:
            number = readings[self._mark]
            if self._witness and not self._has_told and len(set(readings.values())) > 1 and "." not in number:
                self._has_told = True
                self.notes.append(f"read {quoted(cell)} in row {line} as {number}, given {self._witness}")
            return number
        if readings and self._witness:
            raise InputError(
                f"{self._witness} and {quoted(cell)} in row {line} have different decimal marks; "
                "make them agree"
            )
        if _BOOKKEEPING.fullmatch(text):
            raise InputError(f"{quoted(cell)} in row {line} may be negative; write it with a leading minus")
        return text.lower() if _SPECIAL.fullmatch(text) else None

    def _cells(self) -> Iterator[tuple[int, str]]:
        for name in self._names:
            for line, cell in zip(self._sheet.lines, self._sheet.columns[name], strict=True):
                if not isinstance(cell, Stored):
                    yield line, cell

    def _find_mark(self) -> str:
        doubtful: dict[str, tuple[int, str]] = {}  # such as 1,234, by the mark that it holds
        has_whole_numbers = False
        for line, cell in self._cells():
            if cell.isascii() and "." not in cell and "," not in cell:
                has_whole_numbers = has_whole_numbers or cell.isdigit()
                continue
            if (again := _DOUBTFUL.fullmatch(cell)) and again[1] in doubtful:
                continue
            text, _ = _without_unit(cell)
            readings = _readings(text)
            if len(readings) == 1:
                self._witness = f"{quoted(cell)} in row {line}"
                return next(iter(readings))
            if len(set(readings.values())) > 1:
                doubtful.setdefault("," if "," in text else ".", (line, cell))
        separator = self._sheet.separator
        if not doubtful or (set(doubtful) == {"."} and separator in (",", " ", PADDING, "|")):
            return "."
        mark = min(doubtful)
        line, cell = doubtful[mark]
        if len(doubtful) > 1 or has_whole_numbers or (mark == "," and separator != ";"):
            raise InputError(
                f"{quoted(cell)} in row {line} may have decimals or thousands; "
                "give the decimal mark with --decimal point or --decimal comma"
            )
        other = "comma" if mark == "." else "point"
        self.notes.append(
            f"read {quoted(cell)} as having three decimals; for thousands, give --decimal {other}"
        )
        return mark


def as_float(number: str) -> float:
    """The nearest float64 to what `Numerals.read` returned."""
    if "x" not in number:
        return float(number)
    try:
        return float.fromhex(number)
    except OverflowError:
        return float("-inf" if number.startswith("-") else "inf")


def _without_unit(cell: str) -> tuple[str, str]:
    """A cell in plain characters without its sign of percent or currency, and that sign."""
    text = cell.translate(_TYPOGRAPHY).strip()
    if text and text[-1] in _UNITS:
        return text[:-1].rstrip(), text[-1]
    if lead := _LEADING_UNIT.match(text):
        return lead[1] + text[lead.end() :], lead[2]
    return text, ""


def _readings(text: str) -> dict[str, str]:
    """The value of a text under each decimal mark that makes it a number."""
    return {mark: text.translate(_CANONICAL[mark]) for mark in ".," if _WRITTEN[mark].fullmatch(text)}
