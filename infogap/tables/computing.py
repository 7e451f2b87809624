"""The rows of a table from their inputs: what a worker process is sent to do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from infogap.core.balls.values import Value
from infogap.core.reading import exact
from infogap.core.worker import seconds_left
from infogap.errors import InfogapError, OutOfTime
from infogap.tables import cases
from infogap.tables.blocks import Block, Row
from infogap.tables.cases import ENDS, Inputs
from infogap.tables.inputs import EXACT, FLOAT64, parameter_names, with_values, written
from infogap.tables.sweep import TAILS, swept

Batch = Sequence[tuple[str, ...]]  # for each row, its value on every axis


@dataclass(frozen=True)
class Work:
    axes: Sequence[str]
    columns: Sequence[str]
    results: Sequence[str]
    digits: int
    reading: str
    has_ends: bool  # if not, the enclosures may be left out

    def __call__(self, batch: Batch) -> list[Block]:
        return list(self.blocks(batch))

    def blocks(self, batch: Batch) -> Iterator[Block]:
        if self.reading == FLOAT64 and {*self.results} <= {*TAILS} and seconds_left() > 0:
            for fixed, rows in groupby(batch, itemgetter(slice(-1))):  # x is the last axis
                yield from self._along_x(
                    dict(zip(self.axes[:-1], fixed, strict=True)), [row[-1] for row in rows]
                )
        else:
            yield from (self._single(dict(zip(self.axes, row, strict=True))) for row in batch)

    def _along_x(self, fixed: Inputs, points: Sequence[str]) -> Iterator[Block]:
        """A block for each run of points that the sweep settles, and a row for each point between."""
        found = swept(fixed, points, self.results, self.digits, self.has_ends)
        names = [name + end for name in self.results for end in (("", *ENDS) if self.has_ends else ("",))]
        shared = {**dict.fromkeys(self.columns), **fixed, "certified": True, "status": "ok"}
        start = 0
        for is_settled, run in groupby(found, bool):
            cells = list(run)
            here, start = points[start : start + len(cells)], start + len(cells)
            if is_settled:
                yield Block(shared, {"x": here, **dict(zip(names, zip(*cells, strict=True), strict=True))})
            else:
                yield from (self._single({**fixed, "x": point}) for point in here)

    def _single(self, inputs: Inputs) -> Block:
        return Block(dict.fromkeys(self.columns) | _row(inputs, self.results, self.digits, self.reading))


def with_numeric_weights(inputs: Inputs, reading: str) -> dict[str, str]:
    """The inputs with numbers for weights that are given in terms of parameters."""
    resolved = dict(inputs)
    for column in {"weight1", "weight2"} & inputs.keys():
        if names := parameter_names(inputs[column]):
            text = with_values(inputs[column], {name: inputs[name] for name in names}, EXACT)
            resolved[column] = written(exact(text, "a weight"), "a weight", reading)
    return resolved


def _row(inputs: Inputs, results: Sequence[str], digits: int, reading: str) -> Row:
    try:
        if seconds_left() <= 0:
            raise OutOfTime("the time ran out")
        inputs = with_numeric_weights(inputs, reading)
        truth = cases.truth(inputs, results, digits, reading)
    except Exception as error:  # whatever goes wrong in one row, the others are still worth having
        if isinstance(error, OutOfTime) and seconds_left() <= 0:
            raise
        cause = str(error) if isinstance(error, InfogapError) else f"{type(error).__name__}: {error}"
        return {**inputs, "certified": False, "status": "failed", "note": f"not computed: {cause}"}
    row: Row = {**inputs, "certified": not truth.doubts, "status": "ok"}
    for name, value in truth.values.items():
        row[name] = None if value is None else str(value)
        if isinstance(value, Value):
            row |= {name + end: text for end, text in zip(ENDS, value.enclosure, strict=True)}
    notes = [f"not certified: {doubt}" for doubt in truth.doubts]
    notes += [f"{name} {cases.NOT_UNIQUE}" for name in truth.ties] + list(truth.absent.values())
    return row | {"note": "; ".join(notes) or None}
