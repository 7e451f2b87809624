import os
import shutil
import subprocess
import sys
import tarfile
import textwrap
import zipfile
from pathlib import Path

import pytest

import infogap as ig

ROOT = Path(__file__).parents[1]


def python(code, **options):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_help_imports_nothing_heavy():
    loaded = python(
        "import sys, infogap.cli as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    assert not {"sympy", "numpy", "scipy", "mpmath", "flint", "z3", "matplotlib"} & set(loaded.split())


def test_solve_imports_only_what_balls_need():
    arguments = ["solve", "normal(0, 1)", "normal(2, 1)", "--prior", "0.8", "--demand", "0.07"]
    loaded = python(
        f"import sys, infogap.cli as c; c.app({arguments}, standalone_mode=False); print(*sys.modules)"
    )
    assert not {"numpy", "scipy", "z3", "matplotlib"} & set(loaded.split())


def test_every_command_has_an_example_in_its_help(cli):
    from infogap.cli import app

    for command in app.registered_commands:
        assert f"infogap {command.name}" in cli(command.name, "--help").out.partition("Example")[2]


def test_every_public_name_exists():
    assert all(getattr(ig, name) is not None for name in ig.__all__)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """A copy of the project, and the source distribution that is built from it."""
    folder = tmp_path_factory.mktemp("packaging")
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")
    source = shutil.copytree(ROOT, folder / "source", symlinks=True, ignore=litter)
    python(f"from setuptools import build_meta; build_meta.build_sdist({str(folder)!r})", cwd=source)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder / "sdist", filter="data")
    return source, next((folder / "sdist").iterdir())


def test_the_source_distribution_holds_the_docs_and_all_tests(unpacked):
    source, sdist = unpacked
    folders = ("docs", "tests", "examples", "benchmarks")
    files = [source / "Makefile", *(file for folder in folders for file in (source / folder).rglob("*"))]
    assert [file for file in files if not (sdist / file.relative_to(source)).exists()] == []


def test_the_wheel_holds_every_module_and_runs_beside_a_users_derive_py(unpacked, tmp_path):
    """It is built from the source distribution, which like a clone on Windows has no symbolic links."""
    (source, sdist), site = unpacked, tmp_path / "site"
    python(f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})", cwd=sdist)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    for folder in ("infogap", "derive", "numeric", "proofs"):
        for module in [*(source / folder).rglob("*.py"), *(source / folder).rglob("*.v")]:
            assert (site / "infogap" / str(module.relative_to(source)).removeprefix("infogap/")).exists()
    (site / "derive.py").write_text("raise SystemExit('the wrong derive')")
    problem = "ig.Problem('normal(0, 1)', 'normal(2, 1)', 0.5)"
    code = f"import infogap as ig; print(ig.__file__, {problem}.bayes(3).threshold)"
    assert python(code, cwd=site).split() == [str(site / "infogap" / "__init__.py"), "1.00"]


def test_output_survives_an_encoding_without_greek():
    command = [sys.executable, "-m", "infogap", "verify", "eq18"]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"\\u03b8" in done.stdout


def test_a_type_checker_knows_the_answers(tmp_path):
    script = """
        from typing import assert_type
        import numpy as np
        from numpy.typing import NDArray
        import infogap as ig
        problem, law = ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8), ig.distribution("gamma(2, 1)")
        assert_type(problem.bayes().threshold, float)
        assert_type(problem.minimax(digits=20).error, ig.Value)
        assert_type(problem.robust("0.07").regime, str)
        assert_type(problem.robust(np.linspace(0, 1)).threshold, NDArray[np.float64])
        assert_type(problem.robustness(0.07, [1, 2]), NDArray[np.float64])
        assert_type(law.sf(np.float64(1)), float)
        assert_type(law.sf(1, digits=20), ig.Value)
        assert_type(ig.DecisionProblem([law, law]).bayes().risk, float | None)
        problem.bayes().treshold  # type: ignore[attr-defined]
        problem.closed_forms().bayes_treshold  # type: ignore[attr-defined]
        problem.robust([0.07], digits=20)  # type: ignore[call-overload]
        ig.Problme  # type: ignore[attr-defined]
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(tmp_path / "script.py")]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
