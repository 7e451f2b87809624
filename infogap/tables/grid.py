"""The values along one axis of a table, from lists and ranges."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import islice
from typing import Any

from sympy import Expr, Rational

from infogap.api.arguments import split_commas
from infogap.core.balls.signs import sign
from infogap.core.reading import exact
from infogap.data.sheets import is_missing
from infogap.errors import InputError, quoted
from infogap.tables.inputs import FLOAT64, float_text, written

MAX_POINTS = 1_000_000  # on one axis

_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{4}")
_SHORT, _LONG = Context(15), Context(40)


class Axis:
    """`given` is a number, text such as "1, 2, 5:10:6, 1e2:1e6:5:log", or any iterable of those.

    Its length is known before any value is worked out.
    """

    def __init__(self, given: Any, what: str) -> None:
        self._what, self._parts = what, list(islice(_parts(given, what), MAX_POINTS + 1))
        self._length = sum(part.count if isinstance(part, _Range) else 1 for part in self._parts)
        if not 0 < self._length <= MAX_POINTS:
            raise InputError(f"{what} needs from 1 to {MAX_POINTS:,} values")

    def __len__(self) -> int:
        return self._length

    def texts(self, reading: str) -> tuple[str, ...]:
        return tuple(text for part in self._parts for text in _texts(part, self._what, reading))


@dataclass(frozen=True)
class _Range:
    first: Expr
    last: Expr
    count: int
    is_log: bool


def _parts(given: Any, what: str) -> Iterator[Any]:
    """Ranges, and single values as they were given."""
    if isinstance(given, str):
        yield from (_range(part, what) if ":" in part else part for part in split_commas(given))
    elif isinstance(given, float):
        yield given
    elif getattr(given, "shape", None) == ():
        yield given[()]
    elif isinstance(given, Iterable):
        for item in given:
            yield from _parts(item, what)
    else:
        yield given


def _texts(part: Any, what: str, reading: str) -> Iterable[str]:
    if reading == FLOAT64 and isinstance(part, float) and math.isfinite(part):
        return [float_text(float(part))]
    if not isinstance(part, _Range):
        return [written(_point(part, what), what, reading)]
    first, last, steps = part.first, part.last, part.count - 1
    if reading == FLOAT64 and not part.is_log and all(map(_is_plain, (first, last))):
        # A quotient of whole numbers is correctly rounded, and far quicker than sympy.
        start, stop, divisor = first.p * last.q, last.p * first.q, first.q * last.q * steps
        return (float_text((start * (steps - i) + stop * i) / divisor) for i in range(steps + 1))
    return (written(value, what, reading) for value in _points(part))


def _is_plain(end: Expr) -> bool:
    """Whether no point of its range can leave that of float64."""
    return bool(end.is_Rational) and max(abs(end.p), end.q).bit_length() < 400


def _point(given: Any, what: str) -> Expr:
    """A list may be pasted from a column. As arithmetic, n/a has symbols and a date has a value."""
    if isinstance(given, str) and (text := given.strip()) and (is_missing(text) or _DATE.fullmatch(text)):
        raise InputError(f"{what}: {quoted(text)} is not a number")
    return exact(given, what, infinite=True)


def _range(text: str, what: str) -> _Range:
    parts = [part.strip() for part in text.split(":")]
    if len(parts) < 3 or parts[3:] not in ([], ["log"]):
        raise InputError(f"{what}: a range is FIRST:LAST:COUNT or FIRST:LAST:COUNT:log, not {quoted(text)}")
    first, last, count = (exact(part, what) for part in parts[:3])
    if not (count.is_Integer and 2 <= count <= MAX_POINTS):
        raise InputError(
            f"{what}: the COUNT of FIRST:LAST:COUNT must be a whole number from 2 to {MAX_POINTS:,}"
        )
    if parts[3:] and sign(first * last) != 1:
        raise InputError(f"{what}: the ends of a logarithmic range must have one sign, and not be 0")
    return _Range(first, last, int(count), bool(parts[3:]))


def _points(of: _Range) -> Iterator[Expr]:
    first, last, steps = of.first, of.last, of.count - 1
    if not of.is_log:
        return (first + (last - first) * Rational(index, steps) for index in range(steps + 1))
    # The points between the ends are rounded, so that each is a number that can be written down.
    start, growth = Decimal(str(first.evalf(40))), _LONG.ln(Decimal(str((last / first).evalf(40))))
    factors = (_LONG.exp(_LONG.multiply(growth, _LONG.divide(index, steps))) for index in range(1, steps))
    return iter([first, *(Rational(*_SHORT.multiply(start, f).as_integer_ratio()) for f in factors), last])
