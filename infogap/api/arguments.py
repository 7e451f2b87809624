"""What the public functions take: the types, and lists that are given as text."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

# Text, a Distribution, a sympy expression, a sympy.stats variable or a frozen scipy.stats distribution.
# Neither package publishes its types.
Source = object

# Definitions of one's own families, one a line.
Let = str | Sequence[str]

# Called with how many are done, and of how many.
Progress = Callable[[int, int], object]


class _ArrayLike(Protocol):
    def __len__(self) -> int: ...
    def __array__(self) -> Any: ...


# Not `Sequence`, which text is too.
Numbers = _ArrayLike | list[Any] | tuple[Any, ...] | range


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
