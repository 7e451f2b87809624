import csv
import io
import json
import runpy
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from infogap import InputError, __version__
from infogap.tables import cases
from infogap.tables.grid import Axis
from infogap.tables.inputs import with_values
from infogap.tables.tabulating import table

NORMALS = ("normal(0, 1)", "normal(2, 1)")


@pytest.mark.parametrize(
    ("given", "reading", "expected"),
    [
        ("0:1:4, -inf", "exact", ("0", "1/3", "2/3", "1", "-inf")),
        ("1/3, 0.1, 2^-1074", "float64", ("0.3333333333333333", "0.1", "5e-324")),
        ("1e-3:10:5:log", "exact", ("0.001", "0.01", "0.1", "1", "10")),
        (["-sqrt(2)", "log(8, 2)", "exp(1)"], "exact", ("(-sqrt(2))", "3", "exp(1)")),
        ("max(1, 2, 3), log(sqrt(4), 2), log(8, sqrt(4))", "exact", ("3", "1", "3")),
        (np.array([[0.1, 2.0]]), "exact", ("0.1", "2")),
    ],
)
def test_grids(given, reading, expected):
    assert Axis(given, "x").texts(reading) == expected


@pytest.mark.parametrize("exact", [True, False])
def test_each_reading_gives_the_value_at_its_own_inputs(exact):
    (row,) = table("normal(m, 0.3)", vary={"m": 0.7}, at=0.1, digits=40, exact=exact)
    with mpmath.workdps(70):
        x, mean, sd = (mpmath.mpf(text if exact else float(text)) for text in ("0.1", "0.7", "0.3"))
        truth = mpmath.ncdf(x, mean, sd)
        assert mpmath.mpf(row["cdf_lower"]) < truth < mpmath.mpf(row["cdf_upper"])
        assert row["cdf"] == mpmath.nstr(truth, 40, strip_zeros=False)


def test_float64_leaves_the_weights_of_a_mixture_summing_to_one():
    text = with_values(
        "w*normal(-m^2, sd=2) + (1 - w)*shifted(exponential(1), 0.1)", {"w": "0.3", "m": "-3"}, "float64"
    )
    (row,) = table(text, at="inf", exact=True)
    assert float(row["cdf"]) == 1
    assert "normal(-9, sd=2)" in text
    assert Fraction(text.rpartition(" ")[2].rstrip(")")) == Fraction(0.1)


def test_a_problem_over_demands_and_weights():
    rows = list(
        table(
            *NORMALS,
            prior=0.8,
            weights=("1 - w", "w"),
            vary={"w": [0.5, 0.1]},
            demand=[0.05, 0.07, 0.09],
            exact=True,
        )
    )
    assert [row["regime"] for row in rows[:3]] == ["infeasible", "tradeoff", "guaranteed"]
    assert (rows[0]["threshold"], rows[1]["threshold"], rows[2]["robustness"]) == (
        None,
        "1.40893688816868",
        "inf",
    )
    assert (rows[3]["weight1"], rows[3]["weight2"]) == ("0.9", "0.1")


def test_a_failed_row_is_marked_and_the_rest_go_on(cli):
    run = cli("table", "gamma(k, 1)", "--vary", "k=0,1", "--at", "1")
    rows = list(csv.DictReader(io.StringIO(run.out)))
    assert [(row["status"], row["certified"]) for row in rows] == [("failed", "false"), ("ok", "true")]
    assert "shape must be positive" in rows[0]["note"]
    assert (rows[1]["version"], rows[1]["format"], rows[1]["reading"]) == (__version__, "1", "float64")
    assert run.status == 3


def test_workers_give_the_same_rows_in_the_same_order():
    request = {"vary": {"k": "0:3:4"}, "at": "1:5:9"}
    alone = list(table("gamma(k, 1)", **request))
    with ThreadPoolExecutor(3) as pool:
        assert list(table("gamma(k, 1)", **request, executor=pool)) == alone
    assert list(table("gamma(k, 1)", **request, jobs=2)) == alone


def test_an_interrupted_run_keeps_the_old_file_and_resumes(tmp_path, monkeypatch):
    path, journal, rows = tmp_path / "t.json", tmp_path / "t.json.partial", table("normal(0, 1)", at="1:6:6")
    path.write_text("old")

    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rows.write(path, progress=interrupt)
    assert path.read_text() == "old"
    journal.write_bytes(journal.read_bytes()[:-20])  # as a power cut would leave it
    with pytest.raises(InputError, match="not from this table"):
        table("normal(0, 1)", at="1:6:6", digits=16).write(path)

    expected, computed, truth = list(rows), [], cases.truth
    monkeypatch.setattr(
        cases, "truth", lambda inputs, *rest: computed.append(inputs["x"]) or truth(inputs, *rest)
    )
    assert rows.write(path).resumed == 3
    assert computed == ["4", "5", "6"]
    assert json.loads(path.read_text())["rows"] == expected
    assert list(tmp_path.iterdir()) == [path]


def test_a_table_of_tails_resumes_from_blocks_and_single_rows_that_overlap(tmp_path):
    path, journal = tmp_path / "t.csv", tmp_path / "t.csv.partial"
    rows = table("gamma(k, 1)", vary={"k": [1, 0, 2]}, at="-2:9:23", columns="x,sf,cdf")
    expected = io.StringIO()
    rows.write(expected)

    def interrupt(done, total):
        if done == 60:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rows.write(path, progress=interrupt)
    heading, _, *lines = journal.read_text().splitlines()
    start, shared, varying = json.loads(lines[-2])
    assert len(varying["x"]) > 1
    # As a run that wrote a line for each row would leave it, had a second run overtaken it.
    single = json.dumps([start, shared | {name: column[0] for name, column in varying.items()}])
    journal.write_text("\n".join([heading, *lines[:-2], single, "7", lines[-2], lines[0], lines[-1][:-9]]))
    written = rows.write(path)
    assert (written.resumed, written.failed) == (start + len(varying["x"]), 23)
    assert path.read_text() == expected.getvalue()
    assert list(csv.DictReader(io.StringIO(path.read_text()))) == [
        {name: cell or "" for name, cell in row.items()} for row in rows
    ]


@pytest.mark.parametrize("kept", [5, 40])
def test_a_journal_that_ends_within_its_heading_is_started_again(tmp_path, kept):
    path, journal = tmp_path / "t.csv", tmp_path / "t.csv.partial"
    journal.write_bytes((b"infogap table " + b"0" * 64)[:kept])
    assert table("normal(0, 1)", at="1, 2").write(path).rows == 2
    journal.write_text("my notes")
    with pytest.raises(InputError, match="not from this table"):
        table("normal(0, 1)", at="1, 2").write(path)


def test_too_many_rows_are_refused_before_any_point_is_worked_out(monkeypatch):
    monkeypatch.delattr(Axis, "texts")
    with pytest.raises(InputError, match="1,000,000,000,000 rows"):
        table("gamma(k, 1)", vary={"k": "1:pi:1000000"}, at="1:2:1000000:log")


@pytest.mark.parametrize(
    "law",
    ["normal(k, 1)", "gamma(k, 1/3)", "uniform(-0.1, k)", "histogram([0, 0.1, k], [1/4, 3/4])", "poisson(k)"],
)
@pytest.mark.parametrize("columns", ["x,cdf,sf,note", "x,sf,certified", "x,sf_lower,cdf,cdf_upper,status"])
def test_a_table_of_tails_agrees_with_the_whole_table(law, columns):
    request = {"vary": {"k": [0, 2.5]}, "at": "-1:3:33, 0.1, -0.1, 40, -40, 1e-300, 1e3, inf", "digits": 2}
    whole = [{name: row[name] for name in columns.split(",")} for row in table(law, **request)]
    assert list(table(law, **request, columns=columns)) == whole


def test_a_table_of_tails_takes_no_single_rows_at_ordinary_points(monkeypatch):
    monkeypatch.delattr(cases, "truth")
    with mpmath.workdps(60):
        for row in table("normal(0, 1)", at="-9:9:50", digits=30, columns="x,cdf,sf"):
            truths = (mpmath.nstr(mpmath.ncdf(side * float(row["x"])), 30) for side in (1, -1))
            assert [Fraction(row["cdf"]), Fraction(row["sf"])] == list(map(Fraction, truths))


@pytest.mark.parametrize(
    "rows",
    [
        lambda: table("gamma(k, 0.1)", vary={"k": [0.3, 0]}, at=[0.7, 30]),
        lambda: table(*NORMALS, prior=[0.3, 0.8]),
        lambda: table(*NORMALS, prior=0.8, demand=[0.05, 0.07, 0.09]),
        lambda: table(*NORMALS, prior=0.8, demand=0.07, threshold=[1.5, "inf"]),
    ],
)
def test_the_pytest_file_passes_and_can_fail(tmp_path, rows):
    rows().write(tmp_path / "test_reference.py")
    module = runpy.run_path(str(tmp_path / "test_reference.py"))
    live = [case.values for case in module["CASES"] if not case.marks]
    for values in live:
        module["test_against_reference"](*values)
    with pytest.raises(AssertionError):
        module["test_against_reference"](*live[0][:2], "0.123")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gama(1, 1)", "--at", "1"], "did you mean 'gamma'"),
        (["gamma(k, 1)", "--at", "1"], "--vary k="),
        (["gamma(1, 1)", "--at", "1", "--vary", "k=1"], "not a parameter"),
        (["gamma(digits, 1)", "--at", "1", "--vary", "digits=1"], "another name"),
        (["gamma(1, 1)", "--at", "0:1"], "FIRST:LAST:COUNT"),
        (["gamma(1, 1)", "--at", "0:1:10^9"], "1,000,000"),
        (["gamma(1, 1)", "--at", "0:1:3:log"], "one sign"),
        (["gamma(1, 1)", "--at", "1e400"], "--exact"),
        (["gamma(k, 1)", "--at", "1:2:4000", "--vary", "k=1:2:4000"], "10,000,000"),
        (["gamma(1, 1)", "--at", "1", "--output", "table.txt"], ".csv"),
        (["gamma(1, 1)", "--at", "1", "--output", "absent/table.csv"], "cannot write"),
        ([*NORMALS, "--demand", "0.1"], "--prior"),
        ([*NORMALS, "--prior", "2"], "between 0 and 1"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("table", *arguments)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize("point", ["n/a", "2024-03-01", "3/1/2024"])
def test_a_gap_or_a_date_in_a_grid_is_refused_as_it_stands(point):
    with pytest.raises(InputError, match=f"'{point}' is not a number"):
        table("normal(0, 1)", at=f"1, {point}")
