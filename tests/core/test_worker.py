"""The worker: deadlines from any thread, no need for a main guard, and no orphans."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sympy as sp

from infogap.core import worker
from infogap.core.effort import attempt
from infogap.core.language.printing import shown
from infogap.errors import OutOfTime, Undecided


def test_a_deadline_holds_in_a_thread_and_the_next_call_works():
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(OutOfTime):
            pool.submit(worker.call, time.sleep, 600, seconds=0.2).result()
        pid = pool.submit(worker.call, os.getpid).result()
    assert worker.call(os.getpid) == pid != os.getpid()  # it outlives the thread that started it


def test_an_error_comes_back_as_itself():
    with pytest.raises(ZeroDivisionError):
        worker.call(divmod, 1, 0)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from infogap.core import worker\nprint('once')\nprint(worker.call(pow, 2, 5))\n")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True, timeout=60)
    assert done.stdout.split() == ["once", "32"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_worker_dies_with_a_killed_parent():
    # The sum never releases the interpreter's lock, so the worker cannot notice by itself.
    script = (
        "import os; from infogap.core import worker\n"
        "print(worker.call(os.getpid), flush=True)\nworker.call(sum, range(10**11))"
    )

    def state():
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        except OSError:
            return "Z"

    def reaches(wanted):
        return any(state() == wanted or time.sleep(0.02) for _ in range(1500))

    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        assert reaches("R")
        parent.send_signal(signal.SIGKILL)
    assert reaches("Z")


def test_the_worker_runs_its_parents_copy_of_the_package(tmp_path):
    shutil.copytree(Path(worker.__file__).parents[1], tmp_path / "infogap")
    code = "from infogap.core import worker; print(worker.call(eval, '__import__(\"infogap\").__file__'))"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert Path(done.stdout.strip()) == tmp_path / "infogap" / "__init__.py", done.stderr


def test_an_attempt_gives_up_with_sympy_but_hides_no_fault_of_ours():
    assert attempt(1, bool, sp.Symbol("y") > 0) is None
    with pytest.raises(AttributeError):
        attempt(1, shown, "no expression")


def test_a_comparison_crosses_to_the_worker_and_back_undecided():
    t = sp.Symbol("t")
    claim = sp.Lt(sp.Integral(1 / (1 + t), (t, 0, sp.oo)), sp.oo, evaluate=False)  # mpmath finds it finite
    assert worker.call(tuple, [claim]) == (claim,)


def test_mpmath_may_fail_in_code_that_it_generates():
    with pytest.raises(Undecided, match="NoConvergence"):
        worker.call(sp.N, sp.besseli(3349, 10**5))
