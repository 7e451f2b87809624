"""How far a reported number is from the truth, in right digits and in units in the last place."""

import math
import re
import sys
from dataclasses import dataclass

from flint import arb

from infogap.core.balls.precision import FLOAT_DIGITS, MAX_DIGITS, bits_for, working
from infogap.core.balls.values import Value
from infogap.data.numerals import as_float

_TIE = 1 + 1e-9  # a value that is all but halfway may be rounded either way
_SMALLEST, _LARGEST = sys.float_info.min, sys.float_info.max


@dataclass(frozen=True)
class Accuracy:
    digits: float  # the most n for which the error is within half a unit of the nth digit; inf if it is 0
    ulps: float
    is_best_float: bool  # the truth is past the normal range of float64, and this is the nearest float64


def significant_digits(number: str) -> int:
    if "x" in number:
        return FLOAT_DIGITS
    return len(re.sub(r"\D", "", number.lower().partition("e")[0]).lstrip("0"))


def accuracy(number: str, truth: Value) -> Accuracy:
    """`number` is in Python's notation. An error is counted only as far as the enclosure proves it."""
    nearest = as_float(number)
    if math.isnan(nearest):
        return Accuracy(0, math.inf, False)
    if truth.text.endswith("inf"):
        is_right = "inf" in number and nearest == float(truth.text)
        return Accuracy(math.inf, 0, False) if is_right else Accuracy(0, math.inf, False)
    with working(_bits(number, truth)):
        true = _enclosure(truth)
        size = true.abs_upper()
        is_float = "inf" in number or _is_in_float_range(nearest) or _ball(number) == 0
        is_best_float = is_float and not _SMALLEST <= size <= _LARGEST and nearest == float(truth)
        if "inf" in number:
            return Accuracy(0, 0 if is_best_float else math.inf, is_best_float)
        reported = _ball(number)
        # A number with no more digits than a float64 needs is taken for a printed one.
        as_stored = (
            arb(nearest)
            if significant_digits(number) <= FLOAT_DIGITS and _is_in_float_range(nearest)
            else reported
        )
        unit = arb(2) ** (max(_floor_log(size, 2), -1022) - 52) if size > 0 else arb(math.ulp(0))
        ulps = float((as_stored - true).abs_lower() / unit)
        known = math.inf if true.is_exact() and truth.text == "0" else significant_digits(truth.text)
        error = (reported - true).abs_lower()
        if error == 0:
            return Accuracy(known, ulps, is_best_float)
        if size == 0:
            return Accuracy(0, ulps, False)
        right = _floor_log(arb(10) ** (_floor_log(size, 10) + 1) * _TIE / (2 * error), 10)
        return Accuracy(min(max(right, 0), known), ulps, is_best_float)


def overlaps(low: str, high: str, truth: Value) -> bool:
    """Whether the interval between two numbers may hold the truth."""
    if "nan" in low or "nan" in high:
        return False
    with working(_bits(max(low, high, key=len), truth)):
        return not (_ball(low) > _ball(truth.enclosure[1]) or _ball(high) < _ball(truth.enclosure[0]))


def lies_between(number: str, low: Value, high: Value) -> bool:
    with working(_bits(number, low)):
        return "nan" not in number and bool(
            _ball(low.enclosure[1]) <= _ball(number) <= _ball(high.enclosure[0])
        )


def _bits(number: str, truth: Value) -> int:
    return bits_for(min(MAX_DIGITS, max(len(number), len(truth.enclosure[0])))) + 512


def _is_in_float_range(nearest: float) -> bool:
    return nearest != 0 and math.isfinite(nearest)


def _ball(number: str) -> arb:
    return arb(as_float(number)) if "x" in number or "inf" in number else arb(number.lower().lstrip("+"))


def _enclosure(truth: Value) -> arb:
    return arb(truth.enclosure[0]).union(arb(truth.enclosure[1]))


def _floor_log(size: arb, base: int) -> int:
    return int((size.log() / arb(base).log()).upper().floor().unique_fmpz())
