"""The series and the approximation, in each kind of output."""

import json
import pickle
import shutil
import subprocess

import numpy as np
import pytest
import sympy as sp

import infogap as ig

SERIES, APPROXIMATION = "robust_threshold_series", "robust_threshold_approximation"
PROBLEM = ig.Problem("normal(0, 1)", "normal(2, 1)", 0.99)


@pytest.fixture(scope="module")
def forms():
    return PROBLEM.closed_forms(series=4, approximate=1e-12)


def test_the_printed_decimals_are_the_certified_numbers(forms):
    found = json.loads(forms.export("json"))["formulas"][APPROXIMATION]
    printed = sp.sympify(found["sympy"], locals=forms.symbols, rational=True, evaluate=False)
    at = {forms.symbols["eps_c"]: sp.Rational(1, 20)}
    values = [formula.args[1].expr.evalf(50, subs=at) for formula in (printed, forms[APPROXIMATION])]
    assert abs(values[0] - values[1]) < 1e-45
    assert float(found["error_bound"]) == float(forms.error_bound) <= 1e-12
    assert (found["status"], found["gaps"]) == ("certified", [])


def test_python_keeps_the_bound_up_to_the_limiting_error(forms):
    module = {"__name__": "exported"}
    exec(forms.export("python"), module)
    module["self_test"]()
    limit = PROBLEM.limiting()
    for demand in (0.005, 0.05, np.nextafter(limit.error, 0)):
        truth = PROBLEM.robust(sp.Rational(float(demand)), digits=20).threshold
        assert abs(module[APPROXIMATION](demand) - truth) < 1e-12
    assert np.isnan(module[APPROXIMATION]([0.001, 0.1])).all()
    near = module[SERIES](0.0793, eps_l=limit.error, theta_l=limit.threshold)
    assert near == pytest.approx(PROBLEM.robust(0.0793).threshold, abs=1e-8)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_c_passes_its_own_test(forms, tmp_path):
    (tmp_path / "forms.c").write_text(forms.export("c"))
    subprocess.run(["cc", "-DINFOGAP_SELF_TEST", "forms.c", "-lm"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "a.out"], check=True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_fits_the_page(forms, tmp_path):
    text = forms.export("latex")
    body = text[text.index(r"\paragraph{Robust-satisficing threshold, as") :]
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"too wide) detected" not in done.stdout


def test_each_says_what_it_is_worth(forms):
    assert (forms.status[SERIES], forms.status[APPROXIMATION]) == ("truncated", "certified")
    assert "no error bound" in repr(forms)
    assert pickle.loads(pickle.dumps(forms))[APPROXIMATION] == forms[APPROXIMATION]


def test_leading_terms_stand_in_unasked_and_names_do_not_clash():
    forms = ig.Problem("normal(0, 1)", "normal(z, 1)", 0.8).closed_forms()
    robust = repr(forms).split("Robust-satisficing threshold")[1]
    assert "theta_rs ~ theta_l + z_ - A1*z_^2/2" in robust
    assert "none found" not in robust
    assert SERIES not in forms
    with pytest.raises(AttributeError, match="series=ORDER"):
        _ = forms.robust_threshold_series


def test_a_missing_one_is_null_with_its_reason():
    forms = ig.Problem("uniform(0, 1)", "uniform(2, 3)", 0.8).closed_forms(series=2, approximate=1e-6)
    document = json.loads(forms.export("json"))
    assert forms[SERIES] is forms.error_bound is document["formulas"][APPROXIMATION] is None
    assert "no trade-off range" in document["not_found"][APPROXIMATION]
    assert "None: there is no trade-off range" in repr(forms)


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        *((PROBLEM, {"series": order}, "from 1 to 8") for order in (0, 1000, 2.5, True)),
        *((PROBLEM, {"approximate": tolerance}, "at least 1e-30") for tolerance in (0, -1, "1e-31")),
        (ig.Problem("normal(0, 1)", "normal(m, 1)", 0.8), {"approximate": 1e-6}, "m is a symbol"),
        (ig.Problem("normal(0, 1)", "normal(2, 1)"), {"approximate": 1e-6}, "the prior and the weights"),
    ],
)
def test_bad_input(problem, options, message):
    with pytest.raises(ig.InputError, match=message):
        problem.closed_forms(**options)
