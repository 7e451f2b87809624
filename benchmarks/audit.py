"""The time and memory of the whole audit, beside those of merely importing what it needs."""

import subprocess
import sys
import time

# Each runs in a process of its own, which reports for itself and for the worker that it started.
MEASURE = """
import atexit, resource, sys
def report():
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    unit = 2**20 if sys.platform == "darwin" else 2**10
    seconds = sum(u.ru_utime + u.ru_stime for u in usage)
    print(seconds, sum(u.ru_maxrss for u in usage) / unit, file=sys.stderr)
atexit.register(report)  # first in, so it runs after the worker has been stopped
"""


def command(*arguments: str) -> str:
    return f"from infogap.cli import main; sys.argv[1:] = {list(arguments)}; main()"


RUNS = {
    "import sympy, z3, flint": "import sympy, z3, flint",
    "infogap verify": command("verify"),
    "infogap verify prop4": command("verify", "prop4"),
    "infogap prove": command("prove", "x^2 + y^2 >= 2*x*y"),
}

if __name__ == "__main__":
    print(f"{'':26}{'wall, s':>9}{'CPU, s':>9}{'peak, MB':>10}")
    for name, code in RUNS.items():
        start = time.perf_counter()
        run = subprocess.run(
            [sys.executable, "-c", MEASURE + code], capture_output=True, text=True, check=True
        )
        seconds, megabytes = map(float, run.stderr.split()[-2:])
        print(f"{name:26}{time.perf_counter() - start:9.1f}{seconds:9.1f}{megabytes:10.0f}")
