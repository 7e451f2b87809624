"""A table as CSV, JSON, LaTeX or a pytest file, as its rows come. docs/tables.md defines the format."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TextIO

from infogap.tables.blocks import Block, rows_of
from infogap.tables.cases import INPUTS, LAWS, NOT_UNIQUE, PROVENANCE, RESULTS, WORDS, is_input, law_text
from infogap.tables.inputs import EXACT
from infogap.tables.latex import write_latex

Writer = Callable[[TextIO, Sequence[str], Mapping[str, Any], Iterable[Block]], None]

_TEST_HEAD = '''\
"""Reference values from infogap {version}: {digits} digits, inputs read as {reading}, format {format}.

Put a call of your own code in `under_test`, set the tolerance, and run this file with pytest.
"""

import math

import pytest

RELATIVE_TOLERANCE = 1e-9


def under_test(quantity, inputs):
    """The value of `quantity`. As written, this tests the float64 path of infogap."""
    import infogap

    if "distribution" in inputs:
        law = infogap.distribution(inputs["distribution"])
        if "x" in inputs:
            return getattr(law, quantity)(inputs["x"])
        if "probability" in inputs:
            return (law.ppf if quantity == "quantile" else law.isf)(inputs["probability"])
        return law.moments()[quantity]
    classes, weights = (inputs["class1"], inputs["class2"]), (inputs["weight1"], inputs["weight2"])
    problem = infogap.Problem(*classes, inputs["prior"], weights, inputs["uncertainty"])
    if "given_threshold" in inputs:
        return problem.robustness(inputs["demand"], inputs["given_threshold"])
    if "demand" in inputs:
        return getattr(problem.robust(inputs["demand"]), quantity)
    which, field = quantity.split("_")
    return getattr(getattr(problem, which)(), field)


# The inputs, the true values, and the reason if the row is not fit to test against.
ROWS = [
'''

_TEST_TAIL = """]

CASES = [
    pytest.param(name, inputs, value, id=f"{row}-{name}", marks=[pytest.mark.skip(why)] if why else [])
    for row, (inputs, values, why) in enumerate(ROWS, 1)
    for name, value in values.items()
]


@pytest.mark.parametrize(("quantity", "inputs", "value"), CASES)
def test_against_reference(quantity, inputs, value):
    found, truth = float(under_test(quantity, inputs)), float(value)
    assert math.isclose(found, truth, rel_tol=RELATIVE_TOLERANCE, abs_tol=5e-324), f"the truth is {value}"
"""


def write_csv(
    file: TextIO, columns: Sequence[str], provenance: Mapping[str, Any], blocks: Iterable[Block]
) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for block in blocks:
        shared = {**block.shared, **provenance, "certified": "true" if block.shared["certified"] else "false"}
        if block.varying.keys() >= {*columns}:  # numerals need no quotes, and the writer is slow to see it
            file.write("\n".join(map(",".join, block.cells(columns))) + "\n")
        else:
            writer.writerows(Block(shared, block.varying).cells(columns))


def write_json(
    file: TextIO, columns: Sequence[str], provenance: Mapping[str, Any], blocks: Iterable[Block]
) -> None:
    file.write(
        json.dumps({name: str(provenance[name]) for name in reversed(PROVENANCE)})[:-1] + ', "rows": ['
    )
    for index, row in enumerate(rows_of(blocks)):
        file.write(
            ("," if index else "") + "\n" + json.dumps({name: row[name] for name in columns if name in row})
        )
    file.write("\n]}\n")


def write_pytest(
    file: TextIO, columns: Sequence[str], provenance: Mapping[str, Any], blocks: Iterable[Block]
) -> None:
    file.write(_TEST_HEAD.format(**provenance))
    tested = [name for name in columns if name in RESULTS and name not in WORDS]
    tested = [name for name in tested if name == "robustness" or "given_threshold" not in columns]
    for row in rows_of(blocks):
        inputs = {name: row[name] for name in columns if is_input(name, row)}
        failed = row["status"] != "ok"
        if not failed and inputs.keys() - set(INPUTS):
            laws = [name for name in LAWS if name in inputs]
            inputs |= {name: law_text(inputs, name, EXACT) for name in laws}
        values = {
            name: row[name] for name in tested if name not in inputs and (failed or row[name] is not None)
        }
        why = "" if row["certified"] and NOT_UNIQUE not in (row["note"] or "") else row["note"]
        # `ascii` writes a literal, so whatever the texts hold stays text.
        file.write(f"    {(inputs, values, why)!a},\n")
    file.write(_TEST_TAIL)


WRITERS: dict[str, Writer] = {
    "csv": write_csv,
    "json": write_json,
    "pytest": write_pytest,
    "latex": write_latex,
}
SUFFIXES = {".csv": "csv", ".json": "json", ".py": "pytest", ".tex": "latex"}
