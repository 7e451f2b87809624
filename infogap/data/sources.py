"""A user's file as bytes and as lines: read within limits, unpacked and decoded, or named for what it is."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath
from typing import IO, Any

from charset_normalizer import from_bytes

from infogap.errors import InputError, abridged, quoted

MAX_BYTES = 500 * 2**20  # of a file, and of what it unpacks to
MAX_LINE = 2**20
ZIP = b"PK\x03\x04"

_CHUNK = 2**20
_MAX_LAYERS = 3  # a .tar.gz has two
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1e]")

_STREAMS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2,
    rb"\xfd7zXZ|\]\0\0": lzma,
}
_TAR = re.compile(rb".{257}ustar(\x0000|  \0)", re.S)
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0|\x09[\0\x02\x04\x08][\x04-\x10]\0": "an old .xls or a password-protected workbook",
    rb"PK\x03\x04.{26}mimetype.{0,40}application/vnd\.oasis": "an OpenDocument (.ods) file",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": "a Stata data set",
    rb"\$FL[23]@|.{40}ASCII SPSS PORT FILE": "an SPSS data set",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS data set",
    rb"RD[ABX][23]\n|X\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n": "R data (RDS or RData)",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file",
    rb"PAR1[\x15\0]": "a Parquet file",
    rb"(ARROW1|FEA1)\0": "a Feather or Arrow file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"SQLite format 3": "an SQLite database",
    rb".{4}Standard (Jet|ACE) DB": "an Access database",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "an RTF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|div|meta|style)\b": "HTML or XML",
}
_OTHER_ARCHIVES = {
    "xl/workbook.bin": "a binary .xlsb workbook",
    "word/document.xml": "a Word document",
    "Index/Document.iwa": "an Apple Numbers or Pages document",
}


@dataclass(frozen=True)
class Text:
    """Kept as bytes, which are smaller, and decoded afresh for each pass."""

    data: bytes
    encoding: str

    def __str__(self) -> str:
        with self._opened() as text:
            return text.read().lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.batches())

    def batches(self) -> Iterator[list[str]]:
        """The lines, many at a time, so that a test of them all costs little."""
        done = 0
        with self._opened() as text:
            while lines := text.readlines(2**16):
                if len(lines[-1]) > MAX_LINE:  # a long line ends its batch
                    raise InputError(f"line {done + len(lines)} is past the limit of {MAX_LINE:,} characters")
                lines[0] = lines[0] if done else lines[0].lstrip("\ufeff")
                done += len(lines)
                yield lines

    def start(self) -> str:
        with self._opened() as text:
            return text.read(1000)

    @contextmanager
    def _opened(self) -> Iterator[IO[str]]:
        try:
            yield io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
        except LookupError:
            raise InputError(f"unknown encoding {quoted(self.encoding)}") from None
        except UnicodeError:
            raise InputError(
                f"the file is not {self.encoding} text; name its encoding with --encoding"
            ) from None


def decoded(data: bytes, encoding: str | None = None) -> Text:
    if not encoding:
        # A table has too few words to be judged by them, and UTF-8 would at times lose to its own garbling.
        # So one byte is sampled, which leaves the choice to the byte-order mark and to what decodes it all.
        match = from_bytes(
            data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        encoding = match.encoding if match else "utf_8"
    text = Text(data, encoding)
    start = text.start()
    if len(_CONTROL.findall(start)) > max(4, len(start) // 5):
        raise InputError("the file is not text, or needs --encoding, such as --encoding utf-16-le")
    return text


def read_text(path: str | os.PathLike[str]) -> str:
    data = read_bytes(path)
    if data.startswith(ZIP):
        raise InputError(f"{path} is a workbook, and not text")
    return str(decoded(data))


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file, out of any compression or archive: text, or an xlsx workbook."""
    try:
        with open(path, "rb") as file:
            data = _limited(file, str(path), os.fstat(file.fileno()).st_size)
    except InputError:
        raise
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    for _ in range(_MAX_LAYERS + 1):
        for signature, kind in _OTHER_FORMATS.items():
            if re.match(signature, data[:1000], re.S):
                raise _other_format(path, kind)
        try:
            inner = _unpacked(data, path)
        except InputError:
            raise
        except Exception as error:  # a damaged archive fails in any of a dozen ways
            raise InputError(
                f"{path} is cut short or damaged: not a sound xlsx workbook or compressed file "
                f"({str(error)[:80]})"
            ) from None
        if inner is None:
            return data
        data = inner
    raise InputError(f"{path} is packed more than {_MAX_LAYERS} times over; unpack it")


def _unpacked(data: bytes, path: object) -> bytes | None:
    """What is within one layer of packing, if there is one."""
    what = f"unpacked, {path}"
    for signature, module in _STREAMS.items():
        if re.match(signature, data):
            with module.open(io.BytesIO(data)) as stream:
                size = stream.seek(MAX_BYTES + 1)  # measured first, so that a bomb takes no memory
                stream.seek(0)
                return _limited(stream, what, size)
    if _TAR.match(data):
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
            member = tar.getmember(_only([member.name for member in tar if member.isfile()], path))
            return _limited(tar.extractfile(member) or io.BytesIO(), what, member.size)
    if not data.startswith(ZIP):
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise _too_large(what)
        for name in members.keys() & _OTHER_ARCHIVES:
            raise _other_format(path, _OTHER_ARCHIVES[name])
        if "[Content_Types].xml" in members:
            return None
        if members[name := _only(list(members), path)].flag_bits & 1:
            raise InputError(f"{path} is protected by a password; unpack it")
        with archive.open(name) as stream:
            return _limited(stream, what)


def _only(members: list[str], path: object) -> str:
    names = [name for name in members if not PurePosixPath(name).name.startswith(".")]  # macOS adds such
    if len(names) != 1:
        listed = f" ({abridged(list(map(quoted, names)), 3)})" if names else ""
        raise InputError(f"{path} is an archive of {len(names):,} files{listed}; unpack the one to be read")
    return names[0]


def _limited(stream: IO[bytes], what: str, size: int = 0) -> bytes:
    """A pipe has no size, so the limit is also put on what is read."""
    content = io.BytesIO()
    while max(size, content.tell()) <= MAX_BYTES:
        if not content.write(stream.read(_CHUNK)):
            return content.getvalue()
    raise _too_large(what)


def _too_large(what: str) -> InputError:
    return InputError(f"{what} is past the limit of {MAX_BYTES // 2**20} MB")


def _other_format(path: object, kind: str) -> InputError:
    return InputError(f"{path} is {kind}, which is not read; save it as plain text, such as CSV")
