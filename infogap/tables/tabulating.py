"""A grid of reference values, computed as it is read or written."""

import hashlib
import itertools
import json
import math
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TextIO

from infogap.api.arguments import Let, Numbers, Progress, Source
from infogap.core.balls.precision import bits_for
from infogap.core.reading import Number
from infogap.derive.definitions import Definitions
from infogap.derive.laws.family import MOMENTS, QUANTILES
from infogap.derive.models.infogap import DISTANCE_MODELS, read_model
from infogap.errors import InputError, quoted, unknown
from infogap.files import replacing
from infogap.tables import cases
from infogap.tables.blocks import Block, Row, rows_of
from infogap.tables.cases import ENDS, OVERRIDABLE, PROVENANCE, RESERVED, WORDS
from infogap.tables.computing import Work, with_numeric_weights
from infogap.tables.formats import SUFFIXES, WRITERS
from infogap.tables.grid import Axis
from infogap.tables.inputs import EXACT, FLOAT64, law_source, parameter_names, weight_texts
from infogap.tables.journal import Journal
from infogap.tables.parallel import Workers, in_order
from infogap.version import __version__

MAX_ROWS = 10_000_000
MAX_JOBS = 1_024
_TRIALS = 200  # rows that may all be invalid before the whole table is refused
_FLUSH_SECONDS = 0.05  # rows that come faster than this are streamed together


@dataclass(frozen=True)
class Written:
    """The rows written, and how many of them failed, are not certified, or came from an earlier run."""

    rows: int
    failed: int
    uncertified: int
    resumed: int


@dataclass(frozen=True, repr=False)
class Table:
    """What `table` returns. Iterate over it for the rows as dictionaries, or `write` it."""

    _axes: dict[str, tuple[str, ...]]  # the last varies fastest
    digits: int
    reading: str
    _jobs: int | None = field(compare=False)
    _executor: Executor | None = field(compare=False)
    _chosen: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return list(self._chosen) or self._all_columns

    @property
    def _all_columns(self) -> list[str]:
        results = cases.results_for(self._axes)
        ends = [name + end for name in results if name not in WORDS for end in ENDS]
        return [*self._axes, *results, *ends, *cases.VERDICT]

    @property
    def _results(self) -> list[str]:
        """Only those that are chosen are computed, if any is."""
        every = cases.results_for(self._axes)
        return [name for name in every if {name, *(name + end for end in ENDS)} & {*self._chosen}] or [*every]

    @property
    def _has_ends(self) -> bool:
        return any(name.endswith(ENDS) for name in self.columns)

    def __len__(self) -> int:
        return math.prod(map(len, self._axes.values()))

    def __iter__(self) -> Iterator[Row]:
        shared = {name: str(value) for name, value in self._provenance.items()}
        columns = self.columns
        return (
            {name: row.get(name, shared.get(name)) for name in columns} for row in rows_of(self._blocks(0))
        )

    def __repr__(self) -> str:
        results = ", ".join(cases.results_for(self._axes))
        return (
            f"<Table of {len(self):,} rows: {results}; {self.digits} digits, inputs read as {self.reading}>"
        )

    def write(
        self, to: str | os.PathLike[str] | TextIO, format: str | None = None, progress: Progress | None = None
    ) -> Written:
        """Write "csv", "json", "latex" or "pytest" to a path or an open file. A suffix implies the format.

        A path is replaced only when the table is whole. Until then the rows go to PATH.partial, from which
        the same call resumes. `progress` is called with the numbers of rows done and in all.
        """
        path = Path(to) if isinstance(to, str | os.PathLike) else None
        format = format or ("csv" if path is None else SUFFIXES.get(path.suffix.lower()))
        if format is None:
            raise InputError(
                f"cannot tell the format of {path}: end it in .csv, .json, .tex or .py, or name a format"
            )
        if format not in WRITERS:
            raise unknown("format", format, WRITERS)
        if not isinstance(to, str | os.PathLike):
            return self._emit(to, format, self._reported(self._blocks(0), 0, progress), 0)
        return self._save(Path(to), format, progress)

    def _save(self, path: Path, format: str, progress: Progress | None) -> Written:
        if not path.name or (path.exists() and not path.is_file()):
            raise InputError(f"cannot write {path}: it is not a regular file")
        identity = json.dumps([self._axes, self._provenance, self._results, self.columns])
        journal = Journal(path, hashlib.sha256(identity.encode()).hexdigest())
        try:
            done = journal.open()
            for _ in self._reported(journal.extend(self._blocks(done), done), done, progress):
                pass
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror or error}") from None
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            summary = self._emit(file, format, journal.blocks(), done)
            if summary.rows != len(self):
                raise InputError(f"{journal.path} was changed during the run; run again")
        journal.path.unlink(missing_ok=True)
        return summary

    @property
    def _provenance(self) -> dict[str, Any]:
        return {
            "digits": self.digits,
            "reading": self.reading,
            "version": __version__,
            "format": cases.FORMAT,
        }

    def _emit(self, file: TextIO, format: str, blocks: Iterable[Block], resumed: int) -> Written:
        counts = {"rows": 0, "failed": 0, "uncertified": 0}

        def counted() -> Iterator[Block]:
            due = 0.0
            for block in blocks:
                counts["rows"] += len(block)
                if not block.shared["certified"]:
                    counts["uncertified" if block.shared["status"] == "ok" else "failed"] += len(block)
                yield block
                if (now := time.monotonic()) >= due:
                    file.flush()
                    due = now + _FLUSH_SECONDS

        WRITERS[format](file, self._columns_in(format), self._provenance | self._fixed(format), counted())
        file.flush()
        return Written(**counts, resumed=resumed)

    def _columns_in(self, format: str) -> list[str]:
        if format == "pytest":  # a test needs every input
            return list(dict.fromkeys([*self._axes, *self.columns]))
        if self._chosen or format == "json":
            return self.columns
        if format == "latex":
            inputs = (name for name in self._axes if name not in self._fixed(format))
            return [*inputs, *cases.results_for(self._axes)]
        # The provenance is in every row, so that it survives sorting, filtering and any CSV reader.
        return [*self.columns, *PROVENANCE]

    def _fixed(self, format: str) -> dict[str, str]:
        """The inputs that a printed table states once."""
        fixed = {name: values[0] for name, values in self._axes.items() if len(values) == 1}
        return fixed if format == "latex" else {}

    def _reported(self, blocks: Iterable[Block], done: int, progress: Progress | None) -> Iterator[Block]:
        for block in blocks:
            yield block
            if progress:
                for _ in range(len(block)):
                    done += 1
                    progress(done, len(self))

    def _blocks(self, start: int) -> Iterator[Block]:
        needed = {*self._axes, *self.columns, *cases.VERDICT, *(name + ENDS[0] for name in self._results)}
        columns = [name for name in self._all_columns if name in needed]
        work = Work([*self._axes], columns, self._results, self.digits, self.reading, self._has_ends)
        inputs = itertools.islice(itertools.product(*self._axes.values()), start, None)
        jobs = self._jobs or os.cpu_count() or 1
        # Large enough to be worth sending, and small enough to keep every worker busy.
        most = (3_000 if "distribution" in self._axes else 300) // max(self.digits, 30)
        size = max(1, min(most, (len(self) - start) // (4 * jobs)))
        tasks = iter(lambda: list(itertools.islice(inputs, size)), [])
        batches: Iterator[Iterable[Block]]
        if self._executor is None and self._jobs in (None, 1):
            batches = map(work.blocks, tasks)
        else:
            batches = in_order(self._executor or Workers(jobs), work, tasks, 4 * jobs)
        for batch in batches:
            yield from batch


def table(
    *distributions: Source,
    at: Number | Numbers | None = None,
    vary: Mapping[str, Number | Numbers] | None = None,
    prior: Number | Numbers | None = None,
    weights: Sequence[Number] | None = None,
    uncertainty: str | None = None,
    demand: Number | Numbers | None = None,
    threshold: Number | Numbers | None = None,
    digits: int = 15,
    exact: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    let: Let = (),
    columns: str | Sequence[str] | None = None,
    quantile: Number | Numbers | None = None,
    moments: bool = False,
) -> Table:
    """Certified values of one distribution `at` points, or of a problem with two classes, over a grid.

    In place of `at`, `quantile` gives probabilities, each for both tails, or `moments` asks for those.
    These, `prior`, `demand`, `threshold` and each value of `vary` take a number, a list, or a range such as
    "0:1:11". `vary` gives values to the names in the distributions and the weights. Inputs are rounded to
    float64, unless `exact`. Rows are computed by `jobs` processes, or by `executor`, which `jobs` then sizes.
    `columns` chooses the columns and their order, as a list or as text with commas.
    """
    bits_for(digits)
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS:,}, not {jobs}")
    own = Definitions(let)
    reading, texts = EXACT if exact else FLOAT64, [law_source(source, own) for source in distributions]
    grid: dict[str, Axis | tuple[str, ...]]
    asked = (at is not None, quantile is not None, moments)
    if len(texts) == 1:
        if any(option is not None for option in (prior, weights, uncertainty, demand, threshold)):
            raise InputError("a prior, weights, demands and thresholds need two classes")
        if sum(asked) != 1:
            raise InputError(
                "give the points with --at, such as --at 0:10:11; or else --quantile or --moments"
            )
        taken = () if at is not None else ("probability", *(MOMENTS if moments else QUANTILES))
        grid = {"distribution": (texts[0],), **_varied(texts, vary, taken)}
        grid |= {} if at is None else {"x": Axis(at, "x")}
        grid |= {} if quantile is None else {"probability": Axis(quantile, "the probability")}
    elif len(texts) == 2:
        if any(asked) or prior is None or (threshold is not None and demand is None):
            raise InputError(
                "two classes take --prior, and then --demand, alone or with --threshold; "
                "not --at, --quantile or --moments"
            )
        read_model(uncertainty := uncertainty or "fractional", DISTANCE_MODELS, None)
        shares = weight_texts(weights, reading)
        grid = {"class1": (texts[0],), "class2": (texts[1],), **_varied([*texts, *shares], vary)}
        grid |= {"prior": Axis(prior, "the prior"), "weight1": shares[:1], "weight2": shares[1:]}
        grid |= {"uncertainty": (uncertainty,)}
        grid |= {} if threshold is None else {"given_threshold": Axis(threshold, "the threshold")}
        grid |= {} if demand is None else {"demand": Axis(demand, "the demand")}
    else:
        raise InputError(f"a table is of one distribution or of two classes, not of {len(texts)}")
    if (size := math.prod(map(len, grid.values()))) > MAX_ROWS:
        raise InputError(f"the grid has {size:,} rows, and the limit is {MAX_ROWS:,}")
    axes = {name: each.texts(reading) if isinstance(each, Axis) else each for name, each in grid.items()}
    whole = Table(axes, int(digits), reading, jobs, executor)
    chosen = () if columns is None else _choice(columns, [*whole.columns, *PROVENANCE])
    _refuse_if_all_invalid(axes, reading)
    return replace(whole, _chosen=chosen)


def _choice(columns: str | Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    names = [str(name).strip() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    for name in names or [""]:
        if name not in known:
            listed = ", ".join(each for each in known if not each.endswith(ENDS))
            raise InputError(f"the table has no column {quoted(name)}; it has {listed}")
    return tuple(dict.fromkeys(names))


def _varied(
    texts: Sequence[str], vary: Mapping[str, Any] | None, taken: Sequence[str] = ()
) -> dict[str, Axis]:
    names, vary = parameter_names(*texts), vary or {}
    for name in vary:
        if name not in names:
            raise InputError(
                f"{quoted(str(name))} is given values, but is not a parameter of the distributions"
            )
        if name.lower() in {*RESERVED} - {*OVERRIDABLE} | {*taken}:
            raise InputError(f"{quoted(name)} is a column of the table; give the parameter another name")
    if missing := [name for name in names if name not in vary]:
        raise InputError(f"the parameter {missing[0]} needs values, such as --vary {missing[0]}=1,2,3")
    return {name: Axis(values, name) for name, values in vary.items()}


def _refuse_if_all_invalid(axes: Mapping[str, Sequence[str]], reading: str) -> None:
    """A parameter outside its domain fails its own rows, but a misspelt family would fail every one."""
    fixed = {name: values[:1] if name in cases.POINTS else values for name, values in axes.items()}
    errors = []
    for values in itertools.islice(itertools.product(*fixed.values()), _TRIALS + 1):
        try:
            cases.subject(with_numeric_weights(dict(zip(fixed, values, strict=True)), reading), reading)
        except InputError as error:
            errors.append(error)
        else:
            return
    if len(errors) <= _TRIALS or len(set(map(str, errors))) == 1:
        raise errors[0]
