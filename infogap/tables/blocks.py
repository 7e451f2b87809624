"""Rows that were finished together, held by column so that they can be stored and written together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Block:
    """One row, or with `varying` several, which differ only in those columns of numerals."""

    shared: Row
    varying: dict[str, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return min(map(len, self.varying.values()), default=1)

    def cells(self, columns: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        """Those columns of each row."""
        count = len(self)
        return zip(
            *(self.varying.get(name) or repeat(self.shared[name], count) for name in columns), strict=True
        )

    def without_first(self, count: int) -> "Block":
        return Block(self.shared, {name: column[count:] for name, column in self.varying.items()})


def rows_of(blocks: Iterable[Block]) -> Iterator[Row]:
    for block in blocks:
        columns = [*block.shared, *block.varying]
        yield from (dict(zip(columns, cells, strict=True)) for cells in block.cells(columns))
