"""Balls as N right digits.

The contract: a Value's text is the true value correctly rounded. The one exception is a value within
10^-10 of a last place of halfway, which may be rounded either way, since balls cannot decide a tie.
"""

import math
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

import mpmath
from flint import arb, fmpz
from mpmath.libmp import to_float

from infogap.core.balls.constants import as_mpf, is_infinite
from infogap.core.balls.precision import SPARE_BITS, bits_for, recording, rising, working
from infogap.errors import Undecided

K = TypeVar("K")

_FAR_EXPONENT = 5_000_000  # stands in for one that is past Decimal's range
_EXTRA = 12  # digits of an enclosure beyond those asked for
_SMALL_RADIUS = fmpz(10) ** (_EXTRA - 4)


class Value(mpmath.mpf):
    """A number to N significant digits. It prints as those digits, and computes as an mpmath number.

    `enclosure` is a pair of decimal strings with the true value between them. That is proved if
    `certified`, and otherwise an estimate.
    """

    __slots__ = ("certified", "enclosure", "text")
    certified: bool
    enclosure: tuple[str, str]
    text: str

    def __new__(cls, text: str, enclosure: tuple[str, str], binary: Any, certified: bool = True) -> "Value":
        self = object.__new__(cls)
        self._mpf_, self.text, self.enclosure, self.certified = binary, text, enclosure, certified
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Value, (self.text, self.enclosure, self._mpf_, self.certified)

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__

    def __format__(self, specification: str) -> str:
        if not specification:
            return self.text
        mantissa, _, exponent = self.text.partition("e")
        if len(exponent) <= len(str(_FAR_EXPONENT)):
            return format(Decimal(self.text), specification)
        return _far_format(mantissa, fmpz(exponent.removeprefix("+")), specification)

    def __float__(self) -> float:
        return to_float(self._mpf_, rnd="n")


def _far_format(mantissa: str, exponent: fmpz, specification: str) -> str:
    """Formats the number under a smaller exponent, puts the true one back, and only then pads it."""
    parts = re.fullmatch(r"(?:(.)?([<>^]))?([-+ ]?)(\d*)(.*)", specification, re.DOTALL)
    assert parts is not None
    fill, align, sign, width, style = parts.groups()
    if exponent > 0 and style.endswith(("f", "F", "%")):
        raise ValueError("the number is too large to write without an exponent")
    stand_in = _FAR_EXPONENT if exponent > 0 else -_FAR_EXPONENT
    text = format(Decimal(f"{mantissa}e{stand_in}"), sign + style)
    text = re.sub(r"(?<=[eE][-+])\d+", lambda shown: str(int(shown[0]) - _FAR_EXPONENT + abs(exponent)), text)
    return format(text, f"{fill or ' '}{align or '>'}{width.lstrip('0')}")


def rounded(ball: arb, digits: int) -> Value | None:
    """The ball to `digits` significant digits, or None if it is too wide to fix them."""
    if ball.is_zero():
        return Value("0", ("0", "0"), as_mpf(ball))
    if is_infinite(ball):
        text = "inf" if ball > 0 else "-inf"
        return Value(text, (text, text), as_mpf(ball))
    if not ball.is_finite() or ball.rel_accuracy_bits() < digits * math.log2(10):
        return None
    middle, radius, exponent = ball.mid_rad_10exp(digits + _EXTRA)
    sign, middle = "-" if middle < 0 else "", abs(middle)
    if (spare := len(str(middle)) - digits) < 1:
        return None
    unit = fmpz(10) ** spare
    low, high = (middle - radius + unit // 2 - 1) // unit, (middle + radius + unit // 2) // unit
    spans_decades = len(str(middle - radius)) < digits + spare  # below a power of ten, a last place is finer
    if (low != high or spans_decades) and radius * 10**10 > unit:
        return None
    figures = str(high if low % 2 else low)  # a tie goes to the even neighbour
    text = sign + _decimal(figures[:digits], exponent + spare + len(figures) - digits)
    ends = [sign + _decimal(str(middle + side * radius), exponent) for side in (-1, 1)]
    lower, upper = reversed(ends) if sign else ends
    return Value(text, (lower, upper), as_mpf(ball))


def rounded_text(ball: arb, digits: int) -> str | None:
    """The text of `rounded` alone, several times sooner; None wherever that is not plain at a glance."""
    if not ball.is_finite():
        return None
    middle, radius, exponent = ball.mid_rad_10exp(digits + _EXTRA)
    _, sign, figures = middle.str().rpartition("-")
    spare = len(figures) - digits
    # The radius is under one unit of the last figure of `lead`, so it cannot carry the ball past halfway.
    lead = figures[digits : digits + 4]
    if spare < _EXTRA or radius >= _SMALL_RADIUS or lead in ("4999", "5000"):
        return None
    kept = figures[:digits]
    if lead > "5":
        kept = (fmpz(kept) + 1).str() if kept[-1] == "9" else kept[:-1] + chr(ord(kept[-1]) + 1)
    return sign + _decimal(kept[:digits], int(exponent) + spare + len(kept) - digits)


def _decimal(figures: str, exponent: fmpz | int) -> str:
    """The text of figures·10^exponent, in positional form unless that needs many zeros."""
    point = len(figures) + exponent
    if 0 < point <= len(figures):
        return f"{figures[: int(point)]}.{figures[int(point) :]}".rstrip(".")
    if -5 < point <= 0:
        return f"0.{'0' * int(-point)}{figures}"
    return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{'+' if point > 0 else ''}{fmpz(point - 1)}"


def to_digits(compute: Callable[[], Mapping[K, arb]], digits: int, spare: int = SPARE_BITS) -> dict[K, Value]:
    """Run `compute` at rising precision until every ball that it returns fixes `digits` digits."""
    doubts: set[str] = set()
    for bits in rising(bits_for(digits), spare):
        with working(bits), recording(doubts):
            values = {key: rounded(ball, digits) for key, ball in compute().items()}
        fixed = {key: value for key, value in values.items() if value is not None}
        if len(fixed) == len(values):
            for value in fixed.values():
                value.certified = not doubts
            return fixed
    names = (key[0] if isinstance(key, tuple) else key for key, value in values.items() if value is None)
    missing = ", ".join(dict.fromkeys(map(str, names)))
    raise Undecided(
        f"{digits} digits of {missing} are still undecided at {bits:,} bits; it may be 0, or too extreme"
    )
