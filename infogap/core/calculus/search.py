"""The one subdivision loop: take the most promising cell, and either settle it or split it."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from flint import arb

from infogap.core.clock import check_clock

FAR = 16  # above e^e, so that log log log t > 0: expansions hold from here, and unbounded cells are cut here
_OFF_CENTRE = arb(0.49307)  # an exact float; a simple fraction would land on the simple roots

C = TypeVar("C")
F = TypeVar("F")


class Leaf(NamedTuple, Generic[C, F]):
    position: tuple[int, ...]  # sorting by it puts the leaves in order from left to right
    cell: C
    finding: F | None  # None if the cell could be neither settled nor split


def search(
    cells: Iterable[C],
    settle: Callable[[C], F | None],
    split: Callable[[C], Sequence[C]],
    *,
    splits: int,
    rank: Callable[[C], Any] | None = None,
) -> Iterator[Leaf[C, F]]:
    """The cells that are not split, as they are reached: by rising `rank`, or else breadth first.

    `settle` returns what it finds of a cell, or None to have it split. It prunes with a finding that the
    caller ignores. The budget of `splits` is a count, so that no answer depends on the machine.
    """
    waiting: list[tuple[Any, int, tuple[int, ...], C]] = []
    tickets = count()

    def store(parts: Iterable[C], position: tuple[int, ...]) -> None:
        for index, part in enumerate(parts):
            heapq.heappush(waiting, (rank(part) if rank else 0, next(tickets), (*position, index), part))

    store(cells, ())
    while waiting:
        check_clock()
        _, _, position, cell = heapq.heappop(waiting)
        finding = settle(cell)
        if finding is None and splits > 0 and (parts := split(cell)):
            splits -= 1
            store(parts, position)
        else:
            yield Leaf(position, cell, finding)


def middle(low: arb, high: arb) -> arb | None:
    """An exact point between two balls that halves the interval in magnitude, or else in length.

    None if the working precision has no room for one.
    """
    s, t = low.upper(), high.lower()
    if abs(s) > abs(t):
        mirrored = middle(-high, -low)
        return None if mirrored is None else -mirrored
    if not t.is_finite():
        point = (s * s + FAR) / (2 * _OFF_CENTRE) if s.is_finite() else -_OFF_CENTRE
    elif s <= 0:
        point = (t if t > 1 else t * t / 2) * _OFF_CENTRE if t < 2 * FAR else t.sqrt() * _OFF_CENTRE
    elif t > 8 * s:
        point = (s * t).sqrt() * 2 * _OFF_CENTRE
    else:
        point = s + (t - s) * _OFF_CENTRE
    point = point.mid()
    return point if s < point < t else None
