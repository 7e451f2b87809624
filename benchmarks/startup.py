"""A whole `infogap solve` process beside one that only imports sympy, in CPU time."""

import os
import statistics
import subprocess
import sys
import tempfile

ROUNDS = 9
SYMPY = ["-c", "import sympy"]
SOLVE = ["-m", "infogap", "solve", "normal(0, 1)", "normal(2, 1)", "--prior", "0.8", "--demand", "0.07"]


def seconds(arguments, environment):
    process = subprocess.Popen([sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        # Both run from bytecode, as installed packages do. The first round compiles it, and is not counted.
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        rounds = [[seconds(each, environment) for each in (SOLVE, SYMPY)] for _ in range(ROUNDS + 1)][1:]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"infogap solve {ours:.2f} s, import sympy {theirs:.2f} s: {ours / theirs:.2f} times as long")
