"""The values along one axis of a table, from lists and ranges."""

import re
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal
from itertools import islice
from typing import Any

from sympy import Expr, Rational

from infogap.core.balls.signs import sign
from infogap.core.reading import exact
from infogap.data.sheets import is_missing
from infogap.errors import InputError, quoted
from infogap.tables.inputs import written

MAX_POINTS = 1_000_000  # on one axis

_COMMA = re.compile(r",(?![^(),]*\))")  # not the one in log(8, 2)
_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{4}")
_SHORT, _LONG = Context(15), Context(40)


def axis(given: Any, what: str, reading: str) -> tuple[str, ...]:
    """`given` is a number, text such as "1, 2, 5:10:6, 1e2:1e6:5:log", or any iterable of those."""
    values = list(islice(_values(given, what), MAX_POINTS + 1))
    if not 0 < len(values) <= MAX_POINTS:
        raise InputError(f"{what} needs from 1 to {MAX_POINTS:,} values")
    return tuple(written(value, what, reading) for value in values)


def _values(given: Any, what: str) -> Iterator[Expr]:
    if isinstance(given, str):
        for part in _COMMA.split(given):
            yield from _range(part, what) if ":" in part else [_point(part, what)]
    elif getattr(given, "shape", None) == ():
        yield exact(given[()], what, infinite=True)
    elif isinstance(given, Iterable):
        for item in given:
            yield from _values(item, what)
    else:
        yield exact(given, what, infinite=True)


def _point(text: str, what: str) -> Expr:
    """A list may be pasted from a column. As arithmetic, n/a has symbols and a date has a value."""
    if text.strip() and (is_missing(text) or _DATE.fullmatch(text.strip())):
        raise InputError(f"{what}: {quoted(text.strip())} is not a number")
    return exact(text, what, infinite=True)


def _range(text: str, what: str) -> Iterator[Expr]:
    parts = [part.strip() for part in text.split(":")]
    if len(parts) < 3 or parts[3:] not in ([], ["log"]):
        raise InputError(f"{what}: a range is FIRST:LAST:COUNT or FIRST:LAST:COUNT:log, not {quoted(text)}")
    first, last, count = (exact(part, what) for part in parts[:3])
    if not (count.is_Integer and 2 <= count <= MAX_POINTS):
        raise InputError(
            f"{what}: the COUNT of FIRST:LAST:COUNT must be a whole number from 2 to {MAX_POINTS:,}"
        )
    steps = int(count) - 1
    if len(parts) == 3:
        return (first + (last - first) * Rational(index, steps) for index in range(steps + 1))
    if sign(first * last) != 1:
        raise InputError(f"{what}: the ends of a logarithmic range must have one sign, and not be 0")
    # The points between the ends are rounded, so that each is a number that can be written down.
    start, growth = Decimal(str(first.evalf(40))), _LONG.ln(Decimal(str((last / first).evalf(40))))
    factors = (_LONG.exp(_LONG.multiply(growth, _LONG.divide(index, steps))) for index in range(1, steps))
    return iter([first, *(Rational(*_SHORT.multiply(start, f).as_integer_ratio()) for f in factors), last])
