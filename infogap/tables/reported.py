"""A file of results as rows: the inputs of each, and the numbers that are claimed for them."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches

from infogap.data.layouts import NOT_CALCULATED, UNCALCULATED, Stored
from infogap.data.numerals import Numerals
from infogap.data.sheets import NoHeader, Sheet, folded, position, read_sheet
from infogap.data.sources import decoded, read_bytes
from infogap.derive.laws.family import MOMENTS, QUANTILES
from infogap.errors import InputError, abridged, quoted, unknown
from infogap.numeric.laws.ball_law import QUANTITIES
from infogap.tables.cases import (
    ENDS,
    FORMAT,
    INPUTS,
    LAWS,
    OF_A_LAW,
    OVERRIDABLE,
    PROVENANCE,
    RESERVED,
    RESULTS,
    ROBUST,
    VERDICT,
    WORDS,
)
from infogap.tables.inputs import READINGS, cell_fault, parameter_names

_DEFAULTS = {"weight1": "1/2", "weight2": "1/2", "uncertainty": "fractional"}
_MAX_COLUMNS = 1_000
_PROBABILITIES = ("probability", "p", "prob", "q", "u")
_NEEDED = ("x", "demand", *_PROBABILITIES[:2], *RESULTS)
_JOINTS = re.compile(r"\(x\)$|(?<=\w)[ _.(-]+(?=\w)|\)$")
_SPELLINGS = {name.replace("_", ""): name for name in (*RESULTS, "given_threshold", "weight1", "weight2")}
_SPELLINGS |= {"ppf": "quantile", "icdf": "quantile", "isf": "upper_quantile", "iccdf": "upper_quantile"}
_SPELLINGS |= {"pmf": "pdf", "logpmf": "logpdf", "var": "variance", "skew": "skewness"}
_NUMERAL = r"[-+−.]?[0-9]"
_NEAR = 0.82  # logsff is near logsf, and df is not near pdf


@dataclass(frozen=True)
class ReportedRow:
    """One row. Numbers are in Python's notation; other text in a result is "nan", and a blank is ""."""

    line: int
    inputs: dict[str, str]
    results: dict[str, str]
    cells: dict[str, str]  # the results as the file has them
    enclosures: dict[str, tuple[str, str]]
    digits: int | None  # these three as a table records them
    reading: str | None
    failed: bool
    fault: str  # why one of its inputs is not a number


class Results:
    """`given` holds the inputs that the file lacks, and `renamed` the file's own names for columns."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        given: Mapping[str, str],
        renamed: Mapping[str, str],
        *,
        decimal: str | None,
        encoding: str | None,
        sheet: str | None,
    ) -> None:
        self._given, self._renamed = given, renamed
        data = read_bytes(path)
        try:
            self._sheet = self._from_json(data, encoding) or read_sheet(
                data, self._recognise, _NEEDED, decimal=decimal, encoding=encoding, sheet=sheet
            )
        except NoHeader as error:
            if absent := [name for name in renamed.values() if position(error.names, name) is None]:
                raise error.missing(absent) from None
            raise InputError(
                f"no header has x with a result such as cdf, p with a quantile, "
                f"or demand with a result such as threshold: {error}; name your own with --column cdf=NAME"
            ) from None
        columns = self._sheet.columns
        self._parameters = self._find_parameters()
        free = [name for name in columns if name not in self._parameters.values()]
        if QUANTILES.keys() & free and (found := [n for p in _PROBABILITIES for n in free if folded(n) == p]):
            columns["probability"] = columns.pop(found[0])
            free.append("probability")
        self.quantities = _results_among(free)
        self._inputs = self._needed_inputs()
        numeric = {*RESERVED, *self._parameters.values()} - {*WORDS, *PROVENANCE, *VERDICT}
        self._numerals = Numerals(self._sheet, [name for name in columns if name in numeric], decimal)
        self._unused = self._unused_columns()

    @property
    def notes(self) -> list[str]:
        names = abridged(self._unused, 12)
        unused = f"did not check or use the column{'s' * (len(self._unused) > 1)} {names}"
        hint = "; if one holds a result, name it as in --column sf=NAME"
        return [*self._sheet.notes, *self._numerals.notes, *[unused + hint] * bool(names)]

    def __len__(self) -> int:
        return len(self._sheet.lines)

    def __iter__(self) -> Iterator[ReportedRow]:
        for index, line in enumerate(self._sheet.lines):
            yield self._row({name: cells[index] for name, cells in self._sheet.columns.items()}, line)

    def _recognise(self, cells: Sequence[str]) -> dict[str, int] | None:
        """Our columns under our names, and the others, which may be parameters, under theirs."""
        keys = [folded(cell).lstrip("# ").replace(" ", "_") for cell in cells[:_MAX_COLUMNS]]
        spelt = {*keys, *self._renamed}
        keys = [ours if (ours := _respelt(key)) and ours not in spelt else key for key in keys]
        found = {name: position(cells, theirs) for name, theirs in self._renamed.items()}
        places = {name: index for name, index in found.items() if index is not None}
        if len(places) < len(found) or not {*keys, *places} & set(RESULTS):
            return None
        taken, repeated = set(places.values()), []
        for index, key in enumerate(keys):
            name = key if key in RESERVED else cells[index].strip()
            if name and index not in taken and name not in self._renamed:
                repeated += [name] if name in places else []
                places.setdefault(name, index)
        results = _results_among([*places, *["probability"] * bool({*keys} & {*_PROBABILITIES})])
        has_point = "x" in places or "demand" in places
        if not results or ({*results} & {*QUANTITIES, *ROBUST} and not has_point):
            return None
        if results[0] in MOMENTS and any(re.match(_NUMERAL, key) for key in keys):  # a line such as "mean, 0"
            return None
        if len(cells) > _MAX_COLUMNS and any(cells[_MAX_COLUMNS:]):
            raise InputError(f"the table is past the limit of {_MAX_COLUMNS:,} columns")
        self._repeated = repeated
        self._displaced = [
            cells[index] for index, key in enumerate(keys) if key and index not in places.values()
        ]
        return places

    def _from_json(self, data: bytes, encoding: str | None) -> Sheet | None:
        if not data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith((b"{", b"[")):
            return None
        text = str(decoded(data, encoding))
        try:
            document = json.loads(text, parse_float=Stored, parse_int=Stored, parse_constant=Stored)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError) and error.lineno == 1 and error.pos < 3:
                return None  # a title in brackets
            raise InputError(f"the file is not sound JSON: {str(error)[:100]}") from None
        shared = document if isinstance(document, dict) else {"rows": document}
        _known_format(str(shared.get("format", FORMAT)))
        rows = shared.get("rows")
        if not isinstance(rows, list) or not rows or not all(isinstance(row, dict) for row in rows):
            raise InputError('the JSON must be a list of rows, each an object, or hold one as "rows"')
        names = list(
            dict.fromkeys([*(name for row in rows for name in row), *shared.keys() & set(PROVENANCE)])
        )
        places = self._recognise(names)
        if places is None:
            raise InputError(
                "the rows need x with a result such as cdf, or demand with one such as threshold"
            )
        columns = {
            name: [_cell(row.get(names[index], shared.get(names[index]))) for row in rows]
            for name, index in places.items()
        }
        return Sheet(columns, range(1, len(rows) + 1), ",")

    def _find_parameters(self) -> dict[str, str]:
        """The column of each name that is free in some distribution."""
        columns = self._sheet.columns
        names: set[str] = set()
        for law in LAWS:
            if law in self._given:
                names.update(wanted := parameter_names(self._given[law]))
                if absent := [name for name in wanted if position(list(columns), name) is None]:
                    raise InputError(f"the file has no column for the parameter {quoted(absent[0])}")
            for text in set(columns.get(law, ())):
                with suppress(InputError):  # reported with its row
                    names.update(parameter_names(text))
        for name in self._renamed.keys() - names - set(RESERVED):
            raise unknown("column", name, [*RESULTS, *INPUTS, *names])
        places = {
            name: position(list(columns), name)
            for name in sorted(names - {*RESERVED} | names & {*OVERRIDABLE})
        }
        return {name: list(columns)[index] for name, index in places.items() if index is not None}

    def _needed_inputs(self) -> list[str]:
        columns = self._sheet.columns
        if twice := [name for name in self._repeated if name in (*RESERVED, *self._parameters.values())]:
            raise InputError(f"two columns are named {quoted(twice[0])}")
        if both := [name for name in self._given if name in columns]:
            raise InputError(f"{both[0]} is given, and is also a column of the file; leave one out")
        if not self.quantities:
            raise InputError("the file has parameters, but no column of results")
        if set(self.quantities) <= set(OF_A_LAW):
            kinds = {"x": QUANTITIES, "probability": QUANTILES}
            needed = ["distribution", *(point for point, own in kinds.items() if {*own} & {*self.quantities})]
        elif set(self.quantities) & set(OF_A_LAW):
            raise InputError("the file mixes results of a distribution with those of a problem; split it")
        else:
            needed = ["class1", "class2", "prior", *_DEFAULTS]
            needed += ["given_threshold"] if "given_threshold" in columns else []
            needed += ["demand"] if set(self.quantities) & set(ROBUST) else []
        for name in needed:
            if name not in {*columns, *self._given, *_DEFAULTS}:
                raise InputError(f"the file has no column {quoted(name)}; add one, or give it after the file")
        if unused := [name for name in self._given if name not in needed]:
            raise InputError(f"{unused[0]} is given, but has no bearing on {self.quantities[0]}")
        return needed

    def _unused_columns(self) -> list[str]:
        """They are to be named in a warning. One that looks like a result misspelt is refused."""
        columns = self._sheet.columns
        used = {*self._inputs, *self._parameters.values(), *self.quantities, *VERDICT, *PROVENANCE}
        used.update(self._weight_parameters())
        for ends in ([name + end for end in ENDS] for name in self.quantities):
            used.update(ends if columns.keys() >= set(ends) else ())
        unused = [name for name in columns if name not in used]
        absent = [name for name in RESULTS if name not in columns and name not in MOMENTS]
        for name in (name for name in unused if name not in RESERVED):
            if (twin := _respelt(folded(name))) and twin not in self._renamed:
                raise InputError(f"columns {quoted(twin)} and {quoted(name)} name one thing; leave one out")
            close = get_close_matches(folded(name), absent, n=1, cutoff=_NEAR)
            if close and any(re.match(_NUMERAL, cell.strip()) for cell in columns[name]):
                raise InputError(
                    f"unknown column {quoted(name)}; if it holds {close[0]}, give --column "
                    f"{quoted(f'{close[0]}={name}')}, and otherwise rename it"
                )
        return [*map(quoted, unused + self._displaced), *(f"number {place}" for place in self._sheet.unnamed)]

    def _weight_parameters(self) -> list[str]:
        """A table of ours has its parameters between class2 and prior, and its weights already as numbers."""
        columns = self._sheet.columns
        is_ours = all(folded(cell) in READINGS for cell in set(columns.get("reading", [""])))
        if not (is_ours and columns.keys() >= {"class2", "prior", "weight1", "weight2"}):
            return []
        names = list(columns)
        return [name for name in names[names.index("class2") : names.index("prior")] if name not in RESERVED]

    def _row(self, cells: Mapping[str, str], line: int) -> ReportedRow:
        def number(name: str) -> str | None:
            return self._numerals.read(name, cells[name], line)

        def given(name: str) -> str:
            if name not in cells:
                return self._given.get(name) or _DEFAULTS[name]
            if name in WORDS:
                is_word = name == "uncertainty" and "(" not in cells[name]  # a formula keeps its capitals
                return folded(cells[name]) if is_word else cells[name].strip()
            return (number(name) or cells[name].strip()).replace("infinity", "inf")

        def result(name: str) -> str:
            return folded(cells[name]) if name in WORDS else cells[name].strip() and (number(name) or "nan")

        inputs = {name: given(name) for name in self._inputs}
        inputs |= {name: given(column) for name, column in self._parameters.items()}
        sources = {
            name: name for name in self._inputs if name in cells and name not in WORDS
        } | self._parameters
        faults = (cell_fault(name, cells[column], number(column)) for name, column in sources.items())
        fault = next(filter(None, faults), "")
        if not fault and (
            name := next((name for name in self.quantities if cells[name] == UNCALCULATED), "")
        ):
            raise InputError(f"{name} in row {line}: {NOT_CALCULATED}")
        enclosures = {
            name: (result(name + ENDS[0]), result(name + ENDS[1]))
            for name in self.quantities
            if all(cells.get(name + end, "").strip() for end in ENDS)
        }
        # Only in a table of ours do columns with these names mean what we mean by them.
        recorded = {name: folded(cells.get(name, "")) for name in (*PROVENANCE, "status")}
        is_ours = recorded["reading"] in READINGS
        if is_ours:
            _known_format(recorded["format"] or str(FORMAT))
        digits = recorded["digits"].removesuffix(".0")
        return ReportedRow(
            line,
            inputs,
            {name: result(name) for name in self.quantities},
            {name: cells[name].strip() for name in self.quantities},
            enclosures,
            int(digits) if is_ours and digits.isascii() and digits.isdigit() and len(digits) < 6 else None,
            recorded["reading"] if is_ours else None,
            is_ours and recorded["status"] == "failed",
            fault,
        )


def _results_among(names: Sequence[str]) -> list[str]:
    """A quantile counts only beside a probability, and a moment only alone: "mean" may be a mere label."""
    found = [name for name in RESULTS if name in names and (name not in QUANTILES or "probability" in names)]
    return [name for name in found if name not in MOMENTS] or ([] if "x" in names else found)


def _respelt(key: str) -> str | None:
    """The column that a name such as log_sf, ln(sf) or bayesThreshold spells in another way."""
    return _SPELLINGS.get(re.sub("^ln", "log", _JOINTS.sub("", key)))


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else type(value).__name__


def _known_format(text: str) -> None:
    if text.removesuffix(".0") not in map(str, range(1, FORMAT + 1)):
        raise InputError(f"the table is of format {quoted(text)}, and this version reads up to {FORMAT}")
