"""Seeded random problems, each held against independent oracles and against a related problem.

The cases and the checks are in tests/random_problems.py. It exits with 1 on a wrong answer or a crash.
"""

import argparse
import sys
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

from infogap.core import worker
from infogap.errors import OutOfTime, Undecided

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "tests"))
problems = import_module("random_problems")

STUCK = 12  # times the limit, by the clock; a problem that takes longer has its process killed


def outcome(seed: int, seconds: float) -> tuple[str, str]:
    try:
        with worker.deadline(STUCK * seconds):
            return worker.call(problems.outcome, seed, seconds)
    except Undecided as failure:
        return "late" if isinstance(failure, OutOfTime) else "crashed", str(failure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=5, help="of processor time, for each problem")
    options = parser.parse_args()
    counts = defaultdict(Counter)
    try:
        for seed in range(options.seed, options.seed + options.count):
            case, (result, cause) = problems.case(seed), outcome(seed, options.seconds)
            counts[case.kind][result] += 1
            if result != "right":
                print(
                    f"seed {seed}, {result}: Problem{case.arguments}, {case.relation}\n    {cause}",
                    flush=True,
                )
    except KeyboardInterrupt:
        print(f"stopped before seed {seed}")
    total = sum(counts.values(), Counter())
    print(f"{'':18}" + "".join(f"{name:>12}" for name in ("problems", *problems.OUTCOMES)))
    for kind, row in [*sorted(counts.items()), ("all", total)]:
        print(f"{kind:18}{row.total():12}" + "".join(f"{row[name]:12}" for name in problems.OUTCOMES))
    sys.exit(bool(total["wrong"] or total["crashed"]))


if __name__ == "__main__":
    main()
