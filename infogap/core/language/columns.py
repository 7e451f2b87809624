"""Rows of text with their columns in line."""

from collections.abc import Collection, Iterable

_UNLIMITED = 10**9


def aligned(rows: Iterable[Iterable[object]], right: Collection[int] = ()) -> list[str]:
    """A line for each row. No cell is wrapped or cut, so that any can be copied."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2, 0, 0))
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    for index in right:
        table.columns[index].justify = "right"
    lines = Console(width=_UNLIMITED).render_lines(table, pad=False) if table.rows else []
    return ["".join(segment.text for segment in line).rstrip() for line in lines]
