"""The rows that are finished so far, kept beside the output so that an interrupted run can go on."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from infogap.errors import InputError

_MARK = b"infogap table "


class Journal:
    """A line that identifies the table, and then a numbered line of JSON for each row."""

    def __init__(self, output: Path, fingerprint: str) -> None:
        self.path = output.with_name(output.name + ".partial")
        self._heading = _MARK + f"{fingerprint}\n".encode()

    def open(self) -> int:
        """Start the file, or find how many rows it already holds."""
        if not self.path.exists() or self._is_cut_short():
            self.path.write_bytes(self._heading)
        with self.path.open("rb") as file:
            if file.readline(len(self._heading)) != self._heading:
                raise InputError(f"{self.path} is not from this table; finish its run, or delete it")
        return sum(1 for _ in self.rows())

    def _is_cut_short(self) -> bool:
        """Whether it ends within its heading, as a full disk leaves it. Then it holds no table's rows."""
        if self.path.stat().st_size >= len(self._heading):
            return False
        return _MARK.startswith(self.path.read_bytes()[: len(_MARK)])

    def extend(self, rows: Iterable[dict[str, Any]], start: int) -> Iterator[dict[str, Any]]:
        """Pass rows on, each once it is in the file."""
        with self.path.open("ab") as file:
            file.write(b"\n")  # ends a line that an interruption cut short
            for index, row in enumerate(rows, start):
                file.write(json.dumps([index, row]).encode() + b"\n")
                file.flush()
                yield row

    def rows(self) -> Iterator[dict[str, Any]]:
        """The rows in order, passing over a broken line or a repeat from a second run at once."""
        expected = 0
        with self.path.open("rb") as file:
            for line in file:
                try:
                    index, row = json.loads(line.decode())
                except (ValueError, TypeError):
                    continue
                if index == expected:
                    expected += 1
                    yield row
