"""Cells as numbers. One decimal mark holds for a whole table, and it is never guessed in silence."""

import re
from collections.abc import Iterator, Sequence

from infogap.data.sheets import Sheet
from infogap.data.sources import Stored
from infogap.errors import InputError, quoted, unknown

MARKS = {"point": ".", "comma": ","}

# Not NFKC, which would turn 10² into 102.
_TYPOGRAPHY = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("\u00a0\u2009\u202f'’", " ")
    | dict.fromkeys("\0\u200b\u200e\u200f\ufeff", "")
    | {"∞": "inf"}
)
_SPECIAL = re.compile(r"[+-]?(inf|infinity|nan|0x[0-9a-f]+(\.[0-9a-f]*)?p[+-]?[0-9]{1,5})", re.I | re.A)
_BOOKKEEPING = re.compile(r"\([0-9][0-9., ]*\)|[0-9][0-9., ]*-")
_EXPONENT = r"[+-]?[0-9]{1,4000}"  # that of a far tail can itself have hundreds of digits


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{group} ][0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}}(?=\.))"
    return re.compile(
        rf"[+-]?(?:(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eEdD]{_EXPONENT})?"
    )


_WRITTEN = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {mark: re.compile(rf"-?[0-9]+(?:[{mark}][0-9]+)?(?:[eE]{_EXPONENT})?") for mark in ".,"}
_CANONICAL = {
    ".": str.maketrans({",": "", " ": "", "d": "e", "D": "e"}),
    ",": str.maketrans({".": "", " ": "", "d": "e", "D": "e", ",": "."}),
}


class Numerals:
    """Reads the numbers in some columns of a sheet. `notes` says what it had to assume."""

    def __init__(self, sheet: Sheet, names: Sequence[str], decimal: str | None = None) -> None:
        self.notes: list[str] = []
        self._sheet, self._names = sheet, names
        self._witness = ""  # the cell that showed which mark is in use
        if decimal is not None and decimal not in (*MARKS, *MARKS.values()):
            raise unknown("decimal mark", str(decimal), MARKS)
        self._mark = MARKS.get(decimal, decimal) if decimal else self._find_mark()
        self._is_plain = _PLAIN[self._mark].fullmatch

    def read(self, cell: str, line: int) -> str | None:
        """A cell in Python's notation, or None if it is not a number."""
        if self._is_plain(cell):
            return cell.replace(",", ".")
        if isinstance(cell, Stored):
            return cell
        text = cell.translate(_TYPOGRAPHY).strip()
        readings = _readings(text)
        if self._mark in readings:
            number = readings[self._mark]
            if self._witness and not self.notes and len(set(readings.values())) > 1 and "." not in number:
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
            if cell.isdigit():
                has_whole_numbers = True
                continue
            text = cell.translate(_TYPOGRAPHY).strip()
            readings = _readings(text)
            if len(readings) == 1:
                self._witness = f"{quoted(cell)} in row {line}"
                return next(iter(readings))
            if len(set(readings.values())) > 1:
                doubtful.setdefault("," if "," in text else ".", (line, cell))
        separator = self._sheet.separator
        if not doubtful or (set(doubtful) == {"."} and separator in (",", " ", "|")):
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


def _readings(text: str) -> dict[str, str]:
    """The value of a text under each decimal mark that makes it a number."""
    return {mark: text.translate(_CANONICAL[mark]) for mark in ".," if _WRITTEN[mark].fullmatch(text)}
