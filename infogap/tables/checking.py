"""Someone's results against the truth."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from infogap.api.arguments import Let, Progress, Source
from infogap.core.balls.precision import FLOAT_DIGITS, MAX_DIGITS, bits_for
from infogap.core.balls.values import Value
from infogap.core.reading import Number
from infogap.core.worker import seconds_left
from infogap.data.sheets import Skipped
from infogap.derive.definitions import Definitions
from infogap.derive.paper.setting import read_prior
from infogap.errors import InputError, OutOfTime, Undecided
from infogap.tables import cases
from infogap.tables.accuracy import (
    Accuracy,
    accuracy,
    lies_between,
    overlaps,
    significant_digits,
)
from infogap.tables.inputs import EXACT, FLOAT64, law_source, weight_texts, written
from infogap.tables.reported import ReportedRow, Results

DEFAULT_DIGITS = 12
_SPARE_DIGITS = 5
_RIGHT, _WRONG = Accuracy(math.inf, 0, False), Accuracy(0, math.inf, False)


@dataclass(frozen=True)
class Comparison:
    """One reported value. `digits` counts its right significant digits; `ulps` is its error in float64."""

    row: int
    quantity: str
    inputs: Mapping[str, str]
    value: str
    truth: str | None
    digits: float
    ulps: float
    passed: bool
    certified: bool
    note: str = ""


@dataclass(frozen=True, repr=False)
class Check:
    """Every comparison, and the rows for which there is none."""

    comparisons: tuple[Comparison, ...]
    tolerance: str
    readings: tuple[str, ...]
    skipped: tuple[Skipped, ...]  # rows that ask no sound question
    undecided: tuple[Skipped, ...]  # rows whose truth could not be computed
    warnings: tuple[str, ...]

    @property
    def passed(self) -> bool:
        """Whether every value is known to be within the tolerance."""
        return not self.undecided and all(one.passed for one in self.comparisons)

    def worst(self, count: int = 10) -> list[Comparison]:
        """Failures first, and then by falling error."""
        return sorted(self.comparisons, key=lambda one: (one.passed, -one.ulps, one.digits))[:count]

    def __repr__(self) -> str:
        total, failed = len(self.comparisons), sum(not one.passed for one in self.comparisons)
        verdict = f"{failed:,} of {total:,} values fail" if failed else f"{total:,} of {total:,} values meet"
        left = [
            (sum(len(group.lines) for group in getattr(self, kind)), kind)
            for kind in ("skipped", "undecided")
        ]
        rest = "".join(f"; {count:,} row{'s' if count > 1 else ''} {kind}" for count, kind in left if count)
        return f"{verdict} the tolerance of {self.tolerance}{rest}."


def check(
    path: str | os.PathLike[str],
    *distributions: Source,
    prior: Number | None = None,
    weights: Sequence[Number] | None = None,
    uncertainty: str | None = None,
    columns: Mapping[str, str] | None = None,
    digits: int | None = None,
    ulps: float | None = None,
    exact: bool = False,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
    let: Let = (),
) -> Check:
    """Compare the results in a CSV, xlsx or JSON file with certified values.

    Give the distribution, or the classes and the prior, unless the file has columns for them. `columns` maps
    our name for a column to the file's. The tolerance is `digits` right digits or `ulps`; by default 12
    digits, or as many as a table records. Inputs are read as float64, unless `exact` or a table says so.
    """
    if digits is not None:
        bits_for(digits)
    if ulps is not None and not ulps >= 0:
        raise InputError(f"the tolerance in ULP must be at least 0, not {ulps}")
    own = Definitions(let)
    given = _given([law_source(source, own) for source in distributions], prior, weights, uncertainty)
    results = Results(path, given, columns or {}, decimal=decimal, encoding=encoding, sheet=sheet)
    comparisons: list[Comparison] = []
    skipped: dict[str, list[int]] = defaultdict(list)
    undecided: dict[str, list[int]] = defaultdict(list)
    readings, demanded = set(), set()
    for done, row in enumerate(results, 1):
        if seconds_left() <= 0:
            raise OutOfTime(f"the time ran out after {done - 1:,} of {len(results):,} rows; raise --timeout")
        reading = EXACT if exact else row.reading or FLOAT64
        wanted = digits or (None if ulps is not None else row.digits or DEFAULT_DIGITS)
        try:
            laws = {
                name: own.expanded(text) for name, text in row.inputs.items() if text and name in cases.LAWS
            }
            found = list(_compare(replace(row, inputs=row.inputs | laws), reading, wanted, ulps))
        except OutOfTime:
            raise
        except (InputError, Undecided) as error:
            (skipped if isinstance(error, InputError) else undecided)[str(error)].append(row.line)
        else:
            comparisons += found
            readings.add(reading)
            demanded.add(wanted)
        if progress:
            progress(done, len(results))
    left_out, unknown = (
        tuple(Skipped(reason, tuple(rows)) for reason, rows in groups.items())
        for groups in (skipped, undecided)
    )
    if not comparisons:
        why, *_ = *unknown, *left_out, "none has a value"
        raise (Undecided if unknown else InputError)(f"no row could be checked ({why})")
    return Check(
        tuple(comparisons),
        _tolerance(demanded, ulps),
        tuple(sorted(readings)),
        left_out,
        unknown,
        tuple(results.notes),
    )


def _tolerance(digits: Iterable[int | None], ulps: float | None) -> str:
    counts = " or ".join(map(str, sorted(filter(None, digits))))
    limits = [f"{counts} right digits"] if counts else []
    return " and ".join(limits if ulps is None else [*limits, f"{ulps:g} ULP"])


def _given(
    distributions: Sequence[str], prior: Any, weights: Sequence[Any] | None, uncertainty: str | None
) -> dict[str, str]:
    if len(distributions) > 2:
        raise InputError(f"give one distribution or two classes, not {len(distributions)}")
    names = ["distribution"] if len(distributions) == 1 else ["class1", "class2"]
    given = dict(zip(names, distributions, strict=False))
    if prior is not None:
        given["prior"] = written(read_prior(prior), "the prior", EXACT)
    if weights is not None:
        given["weight1"], given["weight2"] = weight_texts(weights, EXACT)
    return given | ({} if uncertainty is None else {"uncertainty": uncertainty})


def _compare(row: ReportedRow, reading: str, digits: int | None, ulps: float | None) -> Iterator[Comparison]:
    if row.failed:
        raise InputError("the table marks it as failed")
    if row.fault:
        raise InputError(row.fault)
    for name, text in row.inputs.items():
        if not text:
            raise InputError(f"there is no {name}")
    longest = max(FLOAT_DIGITS, digits or 0, *map(significant_digits, row.results.values()))
    truth = cases.truth(row.inputs, list(row.results), min(longest + _SPARE_DIGITS, MAX_DIGITS), reading)
    # A table claims its digits at any size; a program can do no better than the nearest float64.
    is_recorded = digits is not None and digits == row.digits
    for name, reported in row.results.items():
        true = truth.values[name]
        is_blank = reported in ("", "nan")
        if true is None and is_blank and name not in truth.absent:
            continue
        found, note = _accuracy(reported, true, truth.ties.get(name, ()))
        if name in truth.absent:
            found, note = _RIGHT if is_blank else found, truth.absent[name]
        is_excused = found.is_best_float and not is_recorded
        passed = (digits is None or found.digits >= digits or is_excused) and (
            ulps is None or found.ulps <= ulps
        )
        if is_excused and found.digits != math.inf:
            note = "the nearest float64 to a value outside its normal range"
        if isinstance(true, Value) and name in row.enclosures and not overlaps(*row.enclosures[name], true):
            passed, note = False, "its enclosure excludes the truth"
        yield Comparison(
            row=row.line,
            quantity=name,
            inputs=row.inputs,
            value=row.cells[name],
            truth=None if true is None else str(true),
            digits=found.digits,
            ulps=found.ulps,
            passed=passed,
            certified=not truth.doubts,
            note=note,
        )


def _accuracy(
    reported: str, true: Value | str | None, ties: Sequence[tuple[Value, Value]]
) -> tuple[Accuracy, str]:
    if true is None:
        return _WRONG, "there is no such value"
    if not reported:
        return _WRONG, "the value is missing"
    if isinstance(true, str):
        return _RIGHT if reported == true else _WRONG, ""
    if any(lies_between(reported, low, high) for low, high in ties):
        return _RIGHT, "one of several thresholds that do equally well"
    candidates = [true, *(end for pair in ties for end in pair)]
    return max((accuracy(reported, one) for one in candidates), key=lambda one: (one.digits, -one.ulps)), ""
