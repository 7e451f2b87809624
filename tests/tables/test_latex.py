"""A choice of columns, and tables that are fit to print."""

import io
import json
import shutil
import subprocess

import pytest

import infogap as ig


def test_columns_are_those_chosen(cli):
    table = ig.table("exponential(1)", at=[1], digits=3, columns=["sf", "x", "digits"])
    assert list(table) == [{"sf": "0.368", "x": "1", "digits": "3"}]
    table.write(text := io.StringIO())
    assert text.getvalue() == "sf,x,digits\n0.368,1,3\n"
    table.write(text := io.StringIO(), "json")
    assert json.loads(text.getvalue())["rows"] == [{"sf": "0.368", "x": "1"}]
    table.write(text := io.StringIO(), "pytest")
    assert "({'distribution': 'exponential(1)', 'x': '1'}, {'sf': '0.368'}, '')" in text.getvalue()
    assert cli("table", "exponential(1)", "--at", 1, "--columns", "x,threshold").status == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_fits_the_page_and_marks_a_failed_row(tmp_path):
    ig.table("gamma(my_μ^2 - 1, 1)", vary={"my_μ": [1, 2]}, at="0:1000:25").write(tmp_path / "one.tex")
    pair = ("normal(0, 1)", "normal(2, 1)")
    ig.table(*pair, prior="4/5", demand=["0.05", "1/14", "sqrt(2)"], exact=True).write(tmp_path / "two.tex")
    assert r"$^\ddagger$Not computed." in (tmp_path / "one.tex").read_text()
    (tmp_path / "all.tex").write_text(
        r"\documentclass{article}\begin{document}\input{one}\input{two}\end{document}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"Overfull" not in done.stdout
