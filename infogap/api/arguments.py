"""The types of what the public functions take."""

from collections.abc import Sequence
from typing import Any, Protocol

# Text, a Distribution, a sympy expression, a sympy.stats variable or a frozen scipy.stats distribution.
# Neither package publishes its types.
Source = object

# Definitions of one's own families, one a line.
Let = str | Sequence[str]


class _ArrayLike(Protocol):
    def __len__(self) -> int: ...
    def __array__(self) -> Any: ...


# Not `Sequence`, which text is too.
Numbers = _ArrayLike | list[Any] | tuple[Any, ...] | range
