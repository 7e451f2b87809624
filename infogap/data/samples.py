"""A marker and a class label, from a file or from arrays, as the values of two classes."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from infogap.data.layouts import NOT_CALCULATED, UNCALCULATED
from infogap.data.numerals import Numerals
from infogap.data.sheets import (
    NoHeader,
    Sheet,
    Skipped,
    encoding_hint,
    is_missing,
    position,
    read_sheet,
    read_unnamed,
    tidied,
)
from infogap.data.sources import read_bytes
from infogap.errors import InputError, abridged, quoted

# A row is of class 1 or 2, or has one of these codes.
_NO_LABEL, _OTHER_LABEL, _UNCALCULATED_LABEL = 0, 3, 4
_LEFT_OUT = {
    _NO_LABEL: "there is no label",
    _OTHER_LABEL: "the label is of neither class",
    _UNCALCULATED_LABEL: NOT_CALCULATED,
}
_MAX_REASONS = 12
_WHOLE = re.compile(r"([+-]?[0-9]+)[.,]0*")


@dataclass(frozen=True, eq=False)
class Sample:
    """The values of both classes, and an account of what was left out or assumed."""

    values: tuple[NDArray[np.float64], NDArray[np.float64]]
    labels: tuple[str, str]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]


def read_sample(
    path: str | os.PathLike[str],
    value: str,
    label: str,
    class2: Any,
    class1: Any = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sample:
    """Two columns of a file, each given by its name or by its number from 1."""
    table = _columns(read_bytes(path), value, label, decimal, encoding, sheet)
    numerals, cells = Numerals(table, ["value"], decimal), table.columns["value"]
    values, lines = numerals.floats("value"), np.asarray(table.lines)
    notes = [*table.notes, *numerals.notes]
    return _split(
        values, cells.__getitem__, table.columns["label"], lines, class2, class1, notes, table.encoding
    )


def array_sample(values: Any, labels: Any, class2: Any, class1: Any = None) -> Sample:
    """Two arrays. Rows are counted from 0."""
    try:
        if np.iscomplexobj(values):
            raise TypeError
        numbers = np.ma.filled(np.ma.asarray(values, dtype=np.float64), np.nan)
        given: Any = np.ma.asarray(labels, dtype=object)
    except (ValueError, TypeError, OverflowError):
        raise InputError("the values must be an array of real numbers, and the labels an array") from None
    if numbers.ndim != 1 or numbers.shape != given.shape:
        raise InputError(
            f"values and labels must be flat and of one length, not {numbers.shape} and {given.shape}"
        )
    names = ["" if name is None else str(name) for name in given.tolist()]
    return _split(numbers, lambda row: str(numbers[row]), names, np.arange(len(names)), class2, class1, [])


def _columns(
    data: bytes, value: str, label: str, decimal: str | None, encoding: str | None, sheet: str | None
) -> Sheet:
    wanted = {"value": str(value), "label": str(label)}
    if wanted["value"] == wanted["label"]:
        raise InputError("the marker and the label must be different columns")
    numbered = {key: int(name) - 1 for key, name in wanted.items() if re.fullmatch("[1-9][0-9]{0,5}", name)}

    def recognise(cells: Sequence[str]) -> dict[str, int] | None:
        if len(numbered) == 2:  # a row of data may well hold these two numbers
            return None
        found = {key: position(cells, name) for key, name in wanted.items()}
        places = numbered | {key: index for key, index in found.items() if index is not None}
        return places if len(set(places.values())) == 2 and max(places.values()) < len(cells) else None

    try:
        return read_sheet(data, recognise, wanted, decimal=decimal, encoding=encoding, sheet=sheet)
    except NoHeader as error:
        if re.match(rb'\s*(\[\s*)?\{\s*"', data):
            raise InputError("the file is JSON, which fit does not read; save it as CSV") from None
        if len(numbered) == 2:
            return read_unnamed(error.layouts, numbered)
        raise error.missing([name for key, name in wanted.items() if key not in numbered]) from None


def _split(
    values: NDArray[np.float64],
    cell_at: Callable[[int], str],
    labels: Sequence[str],
    lines: NDArray[np.int_],
    class2: Any,
    class1: Any,
    notes: Sequence[str],
    encoding: str = "",
) -> Sample:
    usable = np.isfinite(values)
    reasons: dict[str, list[int]] = defaultdict(list)
    for row in np.flatnonzero(~usable).tolist():
        cell = cell_at(row).strip()
        reason = f"the value {quoted(cell)} is not a finite number" if cell else "there is no value"
        reason = NOT_CALCULATED if cell == UNCALCULATED else reason
        is_listed = reason == NOT_CALCULATED or reason in reasons or len(reasons) < _MAX_REASONS
        reasons[reason if is_listed else "the value is some other text"].append(int(lines[row]))
    skipped = [Skipped(reason, tuple(rows)) for reason, rows in reasons.items()]
    if not usable.any():
        raise InputError(f"no row has a number as its value{f' ({skipped[0]})' if skipped else ''}")

    spellings = Counter(compress(labels, usable.tolist()))
    if spellings.keys() == {UNCALCULATED}:
        raise InputError(f"no row has a label: {NOT_CALCULATED}")
    key_of = _keying(spellings, _listed(class2), _listed(class1))
    keys = {spelling: key_of(spelling) for spelling in spellings}
    chosen = _classes(spellings, keys, key_of, class2, class1, encoding)
    codes = {spelling: chosen.get(key) or _left_out(spelling) for spelling, key in keys.items()}
    classes = np.fromiter(map(codes.get, labels, repeat(_NO_LABEL)), np.int8, len(labels))
    for code, reason in _LEFT_OUT.items():
        if (left_out := usable & (classes == code)).any():
            skipped.append(Skipped(reason, tuple(lines[left_out].tolist())))

    names: dict[str, list[str]] = defaultdict(list)  # the commonest spelling first
    for spelling in sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling)):
        if keys[spelling] in chosen:
            names[keys[spelling]].append(unicodedata.normalize("NFC", spelling.strip()))
    merged = [list(dict.fromkeys(group)) for group in names.values()]
    notes = [
        *notes,
        *(f"took {_some(map(quoted, group))} as one label" for group in merged if len(group) > 1),
    ]
    if len({key.casefold() for key in chosen}) < len(chosen) and class1 is None:
        notes.append(f"took {_some(map(quoted, chosen))} as different labels, since there is no other")
    first, second = (" or ".join(names[key][0] for key in chosen if chosen[key] == code) for code in (1, 2))
    sides = (values[usable & (classes == 1)], values[usable & (classes == 2)])
    return Sample(sides, (first, second), tuple(skipped), tuple(notes))


def _keying(spellings: Iterable[str], class2: list[str], class1: list[str]) -> Callable[[str], str]:
    """From a label to its key. Case counts only where nothing else would tell the classes apart."""
    second, first = ({_cased_key(name).casefold() for name in names} for names in (class2, class1))
    others = (text for text in spellings if _cased_key(text).casefold() not in second and not _is_gap(text))
    cased = second & first if first else set() if any(others) else second
    present = {_cased_key(text) for text in spellings} if cased else set()
    cased = {fold for fold in cased if sum(key.casefold() == fold for key in present) > 1}

    def key_of(label: str) -> str:
        key = _cased_key(label)
        return key if key.casefold() in cased else key.casefold()

    return key_of


def _is_gap(label: str) -> bool:
    return label == UNCALCULATED or is_missing(label, surely=True)


def _left_out(label: str) -> int:
    if label == UNCALCULATED:
        return _UNCALCULATED_LABEL
    return _NO_LABEL if _is_gap(label) else _OTHER_LABEL


def _classes(
    spellings: Counter[str],
    keys: dict[str, str],
    key_of: Callable[[str], str],
    class2: Any,
    class1: Any,
    encoding: str,
) -> dict[str, int]:
    """The class of each label that has one."""
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[keys[spelling]] += count
    present = [key for key, _ in counts.most_common() if not _is_gap(key)]
    listing = _some(f"{quoted(key)} ({counts[key]:,})" for key in present) or "all blank"
    chosen: dict[str, int] = {}
    for code, given in ((2, class2), (1, class1)):
        for name in _listed(given):
            key = key_of(name)
            if key not in counts:
                raise InputError(
                    f"no row with a value has the label {quoted(name)}{encoding_hint(name, encoding)}; "
                    f"the labels are {listing}"
                )
            if chosen.setdefault(key, code) != code:
                raise InputError(f"{quoted(name)} is given as the label of both classes")
    if 2 not in chosen.values():
        raise InputError(f"give the label of class 2; the labels are {listing}")
    if 1 in chosen.values():
        return chosen
    others = [key for key in present if key not in chosen]
    if not others:
        raise InputError(f"no row is of class 1: the labels are {listing}")
    others = [key for key in others if not is_missing(key)] or others
    if len(others) > 1:
        raise InputError(f"there are more than two labels: {listing}; say which make class 1 with --class1")
    return chosen | {others[0]: 1}


def _cased_key(label: str) -> str:
    text = tidied(label)
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text.removesuffix(".")


def _listed(given: Any) -> list[str]:
    if given is None:
        return []
    return [str(item) for item in given] if isinstance(given, list | tuple | set) else [str(given)]


def _some(items: Iterable[str]) -> str:
    return abridged(list(items), 6, counts_rest=True)
