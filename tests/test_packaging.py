import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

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


def test_every_command_has_an_example_in_its_help(cli):
    from infogap.cli import app

    for command in app.registered_commands:
        assert f"infogap {command.name}" in cli(command.name, "--help").out.partition("Example")[2]


def test_every_public_name_exists():
    assert all(getattr(ig, name) is not None for name in ig.__all__)


def test_the_wheel_holds_every_module_and_runs_beside_a_users_derive_py(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")
    )
    python(f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})", cwd=source)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    for folder in ("infogap", "derive", "numeric", "proofs"):
        for module in (source / folder).rglob("*.py"):
            assert (site / "infogap" / str(module.relative_to(source)).removeprefix("infogap/")).exists()
    (site / "derive.py").write_text("raise SystemExit('the wrong derive')")
    problem = "ig.Problem('normal(0, 1)', 'normal(2, 1)', 0.5)"
    code = f"import infogap as ig; print(ig.__file__, {problem}.bayes(3).threshold)"
    assert python(code, cwd=site).split() == [str(site / "infogap" / "__init__.py"), "1.00"]
