"""A file as rows of text: its bytes, its encoding, its separator, or the sheets of a workbook."""

import csv
import io
import json
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from infogap.errors import InputError, quoted, unknown

MAX_BYTES = 500 * 2**20  # of a file, and of a workbook once unpacked
MAX_LINE = 2**20
HEAD_ROWS = 200  # the header is sought among this many
SEPARATORS = "\t;|, "  # the likeliest to be a separator, where it occurs at all, comes first

_CHUNK = 2**20
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"]
_CODE_PAGES += ["cp932", "gb18030", "cp949", "cp950", "mac_roman", "cp850"]
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an .xls or password-protected workbook",
    b"\x1f\x8b": "compressed",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"\x89PNG": "a picture",
}

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Stored(str):
    """The text of a number that its file stores as a number, so that its point is a decimal point."""

    __slots__ = ()


@dataclass(frozen=True)
class Layout:
    """One way of cutting a file into cells: a separator, or a sheet."""

    head: list[Row]
    after: Callable[[int], Iterator[Row]]  # the rows that follow so many of the first
    separator: str = ""
    sheet: str = ""


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
            # A pipe has no size, so the limit is also put on what is read.
            chunks = islice(
                iter(partial(file.read, _CHUNK), b""), 0 if too_large else MAX_BYTES // _CHUNK + 1
            )
            data = b"".join(chunks)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if too_large or len(data) > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // 2**20} MB")
    return data


def read_text(path: str | os.PathLike[str]) -> str:
    data = read_bytes(path)
    try:
        return data.decode(_encoding(data, ()))
    except UnicodeError:
        raise InputError(f"{path} is not text; save it as UTF-8") from None


def layouts(data: bytes, words: Collection[str], encoding: str | None, sheet: str | None) -> list[Layout]:
    """Every way of cutting up a file. `words` are expected in it, which settles a doubtful encoding."""
    if data.startswith(b"PK\x03\x04"):
        return _sheets(data, sheet)
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"the file is {kind}; save it as CSV or xlsx")
    if sheet is not None:
        raise InputError("--sheet needs an xlsx workbook, and this is a text file")
    encoding = encoding or _encoding(data, words)
    try:
        if not data.decode(encoding).strip("\ufeff \t\r\n"):
            raise InputError("the file is empty")
        next(_lines(data, encoding))
    except LookupError:
        raise InputError(f"unknown encoding {quoted(encoding)}") from None
    except UnicodeError:
        raise InputError(f"the file is not {encoding} text; name its encoding with --encoding") from None
    return [_delimited(data, encoding, separator) for separator in SEPARATORS]


def _encoding(data: bytes, words: Collection[str]) -> str:
    unicode = json.detect_encoding(data)  # UTF-8, -16 or -32, with or without a byte-order mark
    try:
        data.decode(unicode)
    except UnicodeError:
        from charset_normalizer import from_bytes

        telling = (line[0] for line in re.finditer(rb"[^\r\n]+", data) if not line[0].isascii())
        sample = b"\n".join(islice(dict.fromkeys(islice(telling, 100_000)), 1_000))
        guesses = list(from_bytes(sample, cp_isolation=_CODE_PAGES, threshold=1.0))
        if guesses and unicode == "utf-8":
            return max(guesses, key=lambda guess: _merit(guess, words)).encoding
    return unicode


def _merit(guess: Any, words: Collection[str]) -> tuple[int, bool]:
    # A few accents fit many code pages equally well, and then Western Windows is the likeliest.
    western = "cp1252" in guess.could_be_from_charset and guess.chaos < 0.1
    return sum(word.casefold() in str(guess).casefold() for word in words), western


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(io.BytesIO(data), encoding, newline="") as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise InputError(f"line {number} is past the limit of {MAX_LINE:,} characters")
            yield line.lstrip("\ufeff") if number == 1 else line


def _delimited(data: bytes, encoding: str, separator: str) -> Layout:
    def rows(skip: int, strict: bool) -> Iterator[Row]:
        lines = _lines(data, encoding)
        if separator == " ":
            lines = (line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines)
        # A title may hold any quotes. Among the data, a stray one would swallow the rows after it.
        above = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for _ in islice(above, skip):
            pass
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        first = line = above.line_num + 1
        try:
            for cells in reader:
                yield line, cells
                line = first + reader.line_num
        except csv.Error as error:
            if strict:
                raise InputError(f"line {line} has a stray quote or an overlong cell ({error})") from None

    return Layout(list(islice(rows(0, False), HEAD_ROWS)), partial(rows, strict=True), separator)


def _sheets(data: bytes, chosen: str | None) -> list[Layout]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, never values
                book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception:  # a damaged archive fails in any of a dozen ways
        raise InputError("the file is an archive but not a sound xlsx workbook; save it as CSV") from None
    if size > MAX_BYTES:
        raise InputError(f"unpacked, the workbook is past the limit of {MAX_BYTES // 2**20} MB")
    sheets = [sheet for sheet in book.worksheets if chosen is None or sheet.title.lower() == chosen.lower()]
    if not sheets:
        raise unknown("sheet", chosen or "", book.sheetnames)
    return [
        Layout(list(islice(_cells(sheet, 0), HEAD_ROWS)), partial(_cells, sheet), sheet=sheet.title)
        for sheet in sheets
    ]


def _cells(sheet: Any, skip: int) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers record a wrong size, which would cut the table short
    try:
        for line, values in islice(enumerate(sheet.iter_rows(values_only=True), 1), skip, None):
            yield line, [_text(value) for value in values]
    except Exception:
        raise InputError(f"sheet {quoted(sheet.title)} is damaged") from None


def _text(value: object) -> str:
    return "" if value is None else Stored(value) if type(value) in (int, float) else str(value)
