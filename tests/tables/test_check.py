import gzip
import json
import math
from pathlib import Path

import mpmath
import openpyxl
import pytest

from infogap import InputError, Undecided
from infogap.tables import cases
from infogap.tables.checking import check
from infogap.tables.tabulating import table

NORMALS = ("normal(0, 1)", "normal(2, 1)")
# Written once, by version 0.1.0. They must open for good, so they are never written again.
FORMAT_1 = sorted((Path(__file__).parent / "format1").iterdir())


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.csv").write_text(text, encoding)
        return tmp_path / "mine.csv"

    return write


def nearest_exp(argument):
    with mpmath.workdps(50):
        return float(mpmath.exp(argument))


@pytest.mark.parametrize("path", FORMAT_1, ids=lambda path: path.name)
def test_tables_of_format_1_still_open(path):
    report = check(path)
    assert report.passed
    assert len(report.comparisons) >= 4


@pytest.mark.parametrize("name", ["t.csv", "t.json"])
@pytest.mark.parametrize("exact", [True, False])
def test_a_table_passes_under_the_reading_that_it_records(tmp_path, name, exact):
    table("gamma(k, 0.1)", vary={"k": "0, 1/3"}, at="-1, 0, 0.7, 1e3, inf", digits=25, exact=exact).write(
        tmp_path / name
    )
    report = check(tmp_path / name)
    assert (report.passed, len(report.comparisons), len(report.skipped[0].lines)) == (True, 34, 5)
    assert check(tmp_path / name, exact=True).passed == exact


@pytest.mark.parametrize(
    ("column", "text"), [("sf", "2.5e-1000"), ("sf", "0"), ("sf_upper", "0"), ("pdf", None)]
)
def test_a_table_that_was_tampered_with_fails(tmp_path, column, text):
    path = tmp_path / "t.json"
    table("normal(0, 1)", at=[1, 60], digits=20).write(path)
    document = json.loads(path.read_text())
    document["rows"][1][column] = text
    path.write_text(json.dumps(document))
    assert [one.row for one in check(path).comparisons if not one.passed] == [2]


def test_one_wrong_last_digit_fails(file):
    assert check(file("x,sf\n1,0.36787944117144232160"), "exponential(1)", digits=20).passed
    (one,) = check(file("x,sf\n1,0.36787944117144232161"), "exponential(1)", digits=20).comparisons
    assert (one.passed, one.digits) == (False, 19)


def test_errors_in_units_of_the_last_place(file):
    right = nearest_exp(-3)
    rows = "".join(f"3,{right + steps * math.ulp(right)!r}\n" for steps in (0, 2, -100))
    report = check(file(f"x,sf\n{rows}3,{right.hex()}\n3,nan\n"), "exponential(1)", ulps=4)
    assert [one.ulps for one in report.comparisons] == pytest.approx([0, 2, 100, 0, math.inf], abs=0.5)
    assert [(one.row, one.passed) for one in report.worst(3)] == [(6, False), (4, False), (3, True)]


def test_inputs_are_what_the_program_saw_unless_exact(file):
    path = file(f"x,sf\n700.1,{nearest_exp(-700.1)!r}\n")
    assert check(path, "exponential(1)", ulps=0.5).passed
    assert check(path, "exponential(1)", ulps=100, exact=True).passed is False


def test_underflow_is_right_but_an_infinite_logarithm_is_not(file):
    report = check(file("x,sf,logsf\n800,0,-inf\n"), "exponential(1)")
    assert [one.passed for one in report.comparisons] == [True, False]


def test_a_file_as_a_spreadsheet_saves_it(file):
    path = file(
        "Mes résultats\r\n\r\nTaux;Point;Queue\r\n1/s;s;\r\n0,5;2;0,367879441171442\r\n;;\r\n", "utf-16"
    )
    report = check(path, "exponential(taux)", columns={"x": "point", "sf": "queue"})
    assert (report.passed, report.comparisons[0].row, report.skipped[0].lines) == (True, 5, (4,))


def test_any_of_several_best_thresholds_is_right(file):
    path = file("demand,threshold\n0.1,1.2\n0.1,2\n0.1,2.5\n")
    report = check(path, "uniform(0, 1)", "uniform(2, 3)", prior=0.5)
    assert [one.passed for one in report.comparisons] == [True, True, False]


def test_exit_status(cli, file, monkeypatch):
    path = file("demand,threshold,regime\n0.07,1.408937,Tradeoff\n0.01,,infeasible\n")
    arguments = ("check", path, *NORMALS, "--prior", "0.8")
    assert cli(*arguments, "--digits", 7).status == 0
    run = cli(*arguments, "--json")
    assert (run.status, run.json["worst"][0]["digits"]) == (1, "7")
    assert "FAILS" in cli(*arguments).out

    def undecided_at_first(inputs, *rest, truth=cases.truth):
        if inputs["demand"] == "0.07":
            raise Undecided("too hard")
        return truth(inputs, *rest)

    monkeypatch.setattr(cases, "truth", undecided_at_first)
    assert cli(*arguments).status == 3


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        ("x,tail\n1,0.1\n", ["normal(0, 1)"], "--column"),
        ("x,sf\n1,0.1\n", [], "no column 'distribution'"),
        ("x,sf\n1,0.1\n", ["normal(m, 1)"], "parameter 'm'"),
        ("x,sf\n1,0.1\n", ["norml(0, 1)"], "did you mean"),
        ("x,sf,SF\n1,0.1,0.2\n", ["normal(0, 1)"], "two columns"),
        ("x,sf,logsff\n1,0.1,-2\n", ["normal(0, 1)"], "unknown column 'logsff'"),
        ("x,logsf,log_sf\n1,-2,-2\n", ["normal(0, 1)"], "'logsf' and 'log_sf'"),
        ("x,sf,note\n1,0,36,\n2,0,13,\n", ["exponential(1)"], "may be one number"),
        ("x,sf\n0,1,0\n1,0,3678794\n2,0,1353353\n", ["exponential(1)"], "may be one number"),
        ("x,sf\nabc,0.1\n", ["normal(0, 1)"], "no row could be checked"),
        ('x,sf,distribution\n1,0.1,"normal(0, 2)"\n', ["normal(0, 1)"], "leave one out"),
        ("x,sf,reading,format\n1,0.1,exact,2\n", ["normal(0, 1)"], "format '2'"),
        ('{"format": "2", "rows": []}', [], "format '2'"),
        ('{"rows": [{"x": 1', [], "not sound JSON"),
    ],
)
def test_bad_input(file, text, given, cause):
    with pytest.raises(InputError) as refusal:
        check(file(text), *given)
    assert cause in str(refusal.value)


def test_a_tail_whose_exponent_has_hundreds_of_digits(tmp_path):
    table("normal(0, 1)", at=-1e300).write(tmp_path / "t.csv")
    assert check(tmp_path / "t.csv").passed


def test_a_blank_result_fails_since_that_is_how_nan_is_often_saved(file):
    report = check(file("x,sf\n0,1\n3,\n"), "exponential(1)")
    assert [(one.row, one.note) for one in report.comparisons if not one.passed] == [
        (3, "the value is missing")
    ]


@pytest.mark.parametrize("name", ["log_sf", "Log SF", "log.sf", "ln(sf)", "logsf(x)"])
def test_a_result_under_another_spelling_is_checked(file, name):
    report = check(file(f"x,sf,{name}\n0,1,-5\n"), "exponential(1)")
    assert [(one.quantity, one.passed) for one in report.comparisons] == [("sf", True), ("logsf", False)]


def test_every_column_that_is_not_checked_is_named(file):
    path = file("id,x,k,df,sf,tail,sf_lower,,comment\n1,0,2,3,1,1,1,7,fine\n")
    report = check(path, "exponential(k)", columns={"sf": "tail"})
    assert report.passed
    assert "columns 'id', 'df', 'sf_lower', 'comment', 'sf', number 8;" in report.warnings[0]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *((date, "a date") for date in ("2024-03-01", "3/1/24", "1.3.2024", "2024-03", "03/2024", "12:30")),
        *((gap, "there is no x") for gap in ("n/a", "N.A.", "#N/A", "-", "None", "NaN", "")),
        *((text, "which is not a number") for text in ("1-Mar", "5 mm", "<0.5")),
    ],
)
def test_a_point_that_is_not_a_number_is_listed_as_what_it_is(file, cell, cause):
    report = check(file(f"x,sf\n-1/3,1\n1e-9-1,1\n{cell},0\n"), "exponential(1)")
    assert (report.passed, len(report.comparisons), report.skipped[0].lines) == (True, 2, (4,))
    assert cause in report.skipped[0].reason


def test_a_percentage_keeps_every_digit(file):
    assert check(file("x,sf\n1,36.787944117144232159552377%\n"), "exponential(1)", digits=26).passed


def test_a_result_that_was_never_calculated_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in [("x", "sf"), (0, 1), (1, "=EXP(-A3)")]:
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    with pytest.raises(InputError, match="sf in row 3: a formula was never calculated"):
        check(tmp_path / "mine.xlsx", "exponential(1)")


@pytest.mark.parametrize("path", FORMAT_1, ids=lambda path: path.name)
def test_a_compressed_table(tmp_path, path):
    (tmp_path / "table.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert check(tmp_path / "table.gz") == check(path)


@pytest.mark.parametrize(
    ("law", "asked", "count"),
    [
        ("normal(mean, 1)", {"vary": {"mean": [0, 1]}, "at": [1]}, 14),
        ("exponential(hazard)", {"vary": {"hazard": [1, 2]}, "at": [1]}, 12),
        ("binomial(10, p)", {"vary": {"p": [0.1, 0.5]}, "quantile": [0.5, 1e-9]}, 8),
        ("student_t(k, 0, 1)", {"vary": {"k": [1, 3]}, "moments": True}, 8),
    ],
)
def test_a_table_of_any_kind_checks_itself_whatever_its_parameters_are_named(law, asked, count, tmp_path):
    table(law, **asked).write(tmp_path / "own.csv")
    report = check(tmp_path / "own.csv")
    assert (report.passed, len(report.comparisons), report.warnings) == (True, count, ())


@pytest.mark.parametrize(
    ("content", "law", "passes"),
    [
        ("p,ppf,isf\n0.1,-1.2815515655446004,1.28\n", "normal(0, 1)", [True, False]),
        ("x,logpdf,hazard\n1,-1,2\n", "exponential(1)", [True, False]),
        ("k,mean,var\n1,nan,1\n2,0,inf\n", "student_t(k, 0, 1)", [True, False, True, True]),
        ("mean,0\nx,mean,cdf\n0,7,0.5\n", "normal(0, 1)", [True]),
    ],
)
def test_quantiles_and_moments_in_a_users_file(content, law, passes, tmp_path):
    (tmp_path / "mine.csv").write_text(content)
    assert [one.passed for one in check(tmp_path / "mine.csv", law).comparisons] == passes


@pytest.mark.parametrize("name", ["t.csv", "t.json"])
def test_the_parameter_of_a_weight_is_no_unused_column_in_our_own_table(tmp_path, name):
    rows = table("normal(0, 1)", "normal(2, 1)", prior=0.8, weights=("1 - w", "w"), vary={"w": [0.5, 0.1]})
    rows.write(tmp_path / name)
    report = check(tmp_path / name)
    assert (report.passed, report.warnings) == (True, ())


def test_a_column_that_was_added_to_our_own_table_is_still_named(tmp_path):
    path = tmp_path / "t.csv"
    table("normal(0, 1)", "normal(2, 1)", prior=0.8, weights=("1 - w", "w"), vary={"w": 0.1}).write(path)
    header, row = path.read_text().splitlines()
    path.write_text(f"{header},mine\n{row},1\n")
    (warning,) = check(path).warnings
    assert "the column 'mine';" in warning
