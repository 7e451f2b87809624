"""The rows that are finished so far, kept beside the output so that an interrupted run can go on."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from infogap.errors import InputError
from infogap.tables.blocks import Block

_MARK = b"infogap table "


def journal_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class Journal:
    """A line that identifies the table, and then for each block a line of JSON that numbers its first row."""

    def __init__(self, output: Path, fingerprint: str) -> None:
        self.path = journal_path(output)
        self._heading = _MARK + f"{fingerprint}\n".encode()

    def open(self) -> int:
        """Start the file, or find how many rows it already holds."""
        if not self.path.exists() or self._is_cut_short():
            self.path.write_bytes(self._heading)
        with self.path.open("rb") as file:
            if file.readline(len(self._heading)) != self._heading:
                raise InputError(f"{self.path} is not from this table; finish its run, or delete it")
        return sum(map(len, self.blocks()))

    def _is_cut_short(self) -> bool:
        """Whether it ends within its heading, as a full disk leaves it. Then it holds no table's rows."""
        if self.path.stat().st_size >= len(self._heading):
            return False
        return _MARK.startswith(self.path.read_bytes()[: len(_MARK)])

    def extend(self, blocks: Iterable[Block], start: int) -> Iterator[Block]:
        """Pass blocks on, each once it is in the file."""
        with self.path.open("ab") as file:
            file.write(b"\n")  # ends a line that an interruption cut short
            for block in blocks:
                line = [start, block.shared, block.varying] if block.varying else [start, block.shared]
                file.write(json.dumps(line).encode() + b"\n")
                file.flush()
                start += len(block)
                yield block

    def blocks(self) -> Iterator[Block]:
        """The rows in order, passing over a broken line, and repeats from a second run at the same time."""
        expected = 0
        with self.path.open("rb") as file:
            for line in file:
                try:
                    start, *parts = json.loads(line.decode())
                    block = Block(*parts)
                    is_next = start <= expected < start + len(block)
                except (ValueError, TypeError, AttributeError):
                    continue
                if is_next:
                    yield block.without_first(expected - start)
                    expected = start + len(block)
