"""What `derive` prints is read back, compiled and run."""

import json
import math
import runpy
import shutil
import subprocess
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy as sp
from scipy import integrate, special

from infogap import Problem
from infogap.core.language.printing import sympy_text
from infogap.derive.notation import P, lambda1, lambda2
from infogap.export import python
from infogap.export.latex import latex


def value_of(formula, values):
    symbols = {name: sp.Symbol(name, real=True) for name in values}
    expression = sp.sympify(formula["sympy"], locals=symbols)
    return float(
        expression.subs({symbols[name]: sp.Rational(value) for name, value in values.items()}).evalf(25)
    )


def test_json_round_trips_with_symbols_named_like_constants(cli):
    document = cli("derive", "laplace(E, S)", "normal(I, lambda)", "--prior", "0.8", "--json").json
    assert document["renamed"] == {"lambda": "lambda_"}
    problem = Problem("laplace(0, 1)", "normal(2, 3/2)", prior=0.8, weights=(0.4, 0.6))
    values = {"E": 0, "S": 1, "I": 2, "lambda_": "3/2", "lambda1": "0.4", "lambda2": "0.6", "eps_c": "0.15"}
    for point in (-1, 1.5):
        found = value_of(document["formulas"]["robustness"], {**values, "theta": point})
        assert found == pytest.approx(problem.robustness(0.15, point), rel=1e-12)
    far = value_of(document["formulas"]["error2"], {**values, "theta": -43})
    assert far == pytest.approx(0.6 * 4.906713927148187e-198, rel=1e-12, abs=0)
    assert document["formulas"]["robust_threshold"] is None


def test_text_gives_the_formula_and_when_it_holds(cli):
    out = cli("derive", "exponential(r1)", "exponential(r2)").out
    assert "theta_b = log(K*r1/r2)/(r1 - r2)" in out
    assert "valid when r1 > r2" in out


@pytest.mark.parametrize(
    "options", [["--format", "pdf"], ["--format", "c", "--json"], ["--prior", "1"], ["--timeout", "0"]]
)
def test_bad_options(cli, options):
    run = cli("derive", "normal(0, 1)", "normal(1, 1)", *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


PAIRS = [
    ("exponential(np)", "uniform(0, double)"),
    ("gamma(k1, s1)", "gamma(k2, s2)"),
    ("truncated(normal(μ, 1), 0, inf)", "0.5*inverse_gaussian(1e3, 1e6) + 0.5*lomax(t1, 1)"),
]


@pytest.mark.parametrize("pair", PAIRS)
def test_exported_python_meets_its_reference_values(cli, pair):
    module = {"__name__": "exported"}
    exec(cli("derive", *pair, "--format", "python").out, module)
    assert module["self_test"]() >= 24
    module["REFERENCE"][0] = (*module["REFERENCE"][0][:2], 2.0)
    with pytest.raises(AssertionError):
        module["self_test"]()


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("pair", PAIRS)
def test_exported_c_compiles_cleanly_and_meets_its_reference_values(cli, pair, tmp_path):
    source = cli("derive", *pair, "--format", "c").out
    (tmp_path / "forms.c").write_text(source, encoding="utf-8")
    flags = ["-std=c99", "-pedantic", "-Wall", "-Werror", "-DINFOGAP_SELF_TEST"]
    subprocess.run(["cc", *flags, "forms.c", "-o", "forms", "-lm"], cwd=tmp_path, check=True)
    report = subprocess.run([tmp_path / "forms"], capture_output=True, text=True, check=True).stdout
    assert int(report.split()[0]) >= (3 if "gamma" in pair[0] else 24)
    assert ("C99 lacks GammaQ" in source) == ("gamma" in pair[0])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_symbols_are_called(cli, tmp_path):
    body = cli("derive", "laplace(my_mean_1, alpha)", "laplace(μ2, alpha)", "--format", "latex").out
    assert r"\tilde{P}_1" in body
    (tmp_path / "forms.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{amsmath}}\\begin{{document}}\n{body}\\end{{document}}",
        encoding="utf-8",
    )
    subprocess.run(["pdflatex", "-halt-on-error", "forms.tex"], cwd=tmp_path, check=True, capture_output=True)


def test_notebook_display():
    shown = Problem("normal(0, 1)", "normal(2, 1)", prior=0.8).closed_forms()._repr_markdown_()
    assert r"$$ \theta_b = " in shown


def test_the_table_of_pairs_is_current_for_a_sample_of_its_rows():
    generator = runpy.run_path(str(Path(__file__).parents[2] / "docs/generate/closed_form_table.py"))
    for pair in [("gamma(k1, s1)", "gamma(k2, s2)"), ("exponential(r1)", "exponential(r2)")]:
        assert generator["row"](pair) in generator["PAGE"].read_text(encoding="utf-8")


def test_a_tail_with_no_closed_form_stays_an_integral(cli):
    formulas = cli("derive", "pdf(exp(-x^2)*(2 + sin(x)), -inf, inf)", "normal(0, 1)", "--json").json[
        "formulas"
    ]
    assert "Integral" in formulas["robustness"]["sympy"]


def test_large_numeric_shapes_go_back_into_an_incomplete_beta_function():
    formulas = json.loads(Problem("beta(2, 5)", "beta(5, 2)", 0.8).closed_forms().export("json"))["formulas"]
    assert value_of(formulas["error1"], {"theta": "1/2"}) == pytest.approx(7 / 128, rel=1e-14)


def test_conditions_are_mathematics_and_the_odds_stay_whole(cli):
    pair = ("derive", "cauchy(0, 1)", "cauchy(m, 1)", "--weights", "1/2,1/2")
    text = cli(*pair).out
    assert "K = P/(1 - P)" in text
    assert "and (m > 0 or K != 1)" in text
    assert r"$p_2/p_1$ never falls ($m = 0$)" in cli(*pair, "--format", "latex").out
    assert "rises exactly when b > 1." in cli("derive", "beta(1, b)", "beta(b, 1)").out
    root = sp.sqrt(P * lambda1 / (lambda2 * (1 - P)))
    assert sympy_text(root) == "sqrt(P*lambda1/(lambda2*(1 - P)))"
    assert latex(root).count("sqrt") == 1


@pytest.mark.parametrize(
    ("call", "truth"),
    [
        ("_quad(lambda t: t**3 / np.expm1(t), 0.0, 1e7)", math.pi**4 / 15),
        ("_quad(lambda t: np.exp(-((t + 300) ** 2)), -np.inf, np.inf)", math.sqrt(math.pi)),
        ("_quad(lambda t: (1 - t) ** -0.5, 0.0, 1.0)", 2),
        ("_quad(lambda t: 1 / t, 1.0, np.inf)", math.nan),
        ("_upper_gamma(-1.5, 2.0)", float(mpmath.gammainc(-1.5, 2))),
        ("_partial_theta(2.0, 1.0, -0.125)", 3 / 8**2 - 8 / 8**7 + 15 / 8**14),
        ("_skew_phi(1.0, -20.0)", float(mpmath.ncdf(-20) ** 2)),
    ],
)
def test_exported_quadrature_finds_the_mass_at_any_scale(call, truth):
    module = {"np": np, "special": special, "integrate": integrate}
    exec("".join(python._HELPERS.values()), module)
    with np.errstate(all="ignore"):
        assert float(eval(call, module)) == pytest.approx(truth, rel=1e-10, abs=0, nan_ok=True)
