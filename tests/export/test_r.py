"""The exported R is run, and exported code says where it loses a tail."""

import shutil
import subprocess

import mpmath
import pytest

from infogap import Problem
from infogap.export import r

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")


def run(tmp_path, script):
    (tmp_path / "forms.R").write_text(script, encoding="utf-8")
    return subprocess.run(["Rscript", "forms.R"], cwd=tmp_path, capture_output=True, text=True, check=False)


@needs_r
@pytest.mark.parametrize(
    "pair", [("exponential(Inf)", "exponential(function)"), ("gamma(exp, 1)", "gamma(μ, 2)")]
)
def test_it_meets_its_reference_values_whatever_the_symbols_are_called(cli, pair, tmp_path):
    script = cli("derive", *pair, "--format", "r", "--timeout", 1.5).out
    done = run(tmp_path, script + "cat(length(sf1(1, c(1, 2, 3))), length(sf1(c(-1, 1), 1)))")
    assert (done.returncode, done.stderr) == (0, "")
    assert int(done.stdout.split()[0]) >= 27
    assert done.stdout.endswith("3 2")
    assert run(tmp_path, script.replace('list("error1"', 'list("error2"')).returncode


@needs_r
def test_helpers_keep_far_tails(tmp_path):
    truths = {
        ".quad(function(t) t^3 / expm1(t), 0, 1e7)": mpmath.pi**4 / 15,
        ".quad(function(t) (1 - t)^-0.5, 0, 1)": 2,
        ".quad(function(t) 1 / t, 1, Inf)": mpmath.nan,
        ".upper_gamma(-1.5, 2)": mpmath.gammainc(-1.5, 2),
        ".skew_phi(1, -20)": mpmath.ncdf(-20) ** 2,
        ".marcum(0.5, 50, 800, FALSE)": mpmath.ncdf(-30),
        ".lambert(1, 1000, 0)": mpmath.lambertw(mpmath.exp(1000)),
        ".lambert(-1, -3, -1)": mpmath.lambertw(-mpmath.exp(-3), -1).real,
        ".kummer(5, 2, 30)": mpmath.hyp1f1(5, 2, 30),
        ".zeta(1.25)": mpmath.zeta(1.25),
    }
    calls = (f'cat(sprintf("%.17g ", {call}))' for call in truths)
    found = map(float, run(tmp_path, "\n".join([*r._HELPERS.values(), *calls])).stdout.split())
    assert list(found) == pytest.approx(list(map(float, truths.values())), rel=1e-10, abs=0, nan_ok=True)


def test_every_language_says_where_a_tail_is_lost():
    forms = Problem("normal(0, 1)", "raised_cosine(0, 1)", 0.8).closed_forms(timeout=0.01)
    for language in ("python", "c", "r"):
        code = " ".join(word for word in forms.export(language).split() if word not in ("#", "//"))
        assert "The sf of class 1. Do not trust it for theta > 37.5, where it is about 5e-308." in code
        assert "It holds a difference" in code
        assert "Far tails:" in code
