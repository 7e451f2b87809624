"""The prover's verdicts on seeded random inequalities, each held against an independent evaluator.

The cases and the oracle are those of tests/core/prover/test_soundness.py. It exits with 1 on a violation.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

from infogap.core import worker
from infogap.errors import InputError, OutOfTime, Undecided
from infogap.proofs import jobs
from infogap.proofs.checker.claims import Claim

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
generator, oracle = import_module("random_inequalities"), import_module("inequality_oracle")

OUTCOMES = ("proved", "refuted", "undecided", "invalid", "refused", "late", "unchecked", "crashed")
GRACE_SECONDS = 2  # killing a worker costs about as much, so a late one is given time to stop by itself
ORACLE_SECONDS = 20


def outcome(case, seconds: float) -> tuple[str, str]:
    """One of OUTCOMES, and what is wrong with it, if anything is."""
    worker.call(jobs.load, "infogap.proofs.checker.reading")  # so that starting a worker is not counted
    claim = Claim(case.goal, case.given)
    try:
        verdict = worker.call(jobs.check_own, claim, seconds, seconds=seconds + GRACE_SECONDS)
    except OutOfTime:
        return "late", ""
    except InputError:
        return "refused", ""
    except Undecided:
        return "undecided", ""
    except Exception as error:
        return "crashed", repr(error)
    try:
        return verdict.verdict, worker.call(oracle.violation, case, verdict, seconds=ORACLE_SECONDS)
    except Exception as error:
        return "unchecked", f"{verdict!r}, on which the oracle failed with {error!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=0.1, help="for the prover on each case")
    options = parser.parse_args()
    counts, violations, start = defaultdict(Counter), 0, time.perf_counter()
    for number in range(options.count):
        try:
            case = worker.call(generator.case, options.seed, number, seconds=ORACLE_SECONDS)
        except Undecided as doubt:
            print(f"case {number} could not be generated: {doubt}", flush=True)
            continue
        result, fault = outcome(case, options.seconds)
        counts[case.kind][result] += 1
        if fault:
            violations += 1
            print(f"case {number} ({case.kind}): {case}\n    {fault}", flush=True)
    total = sum(counts.values(), Counter())
    print(f"{'':18}" + "".join(f"{name:>10}" for name in OUTCOMES))
    for kind, row in [*sorted(counts.items()), ("all", total)]:
        print(f"{kind:18}" + "".join(f"{row[name]:10}" for name in OUTCOMES))
    elapsed = time.perf_counter() - start
    print(f"{violations} violations in {total.total()} cases; {1000 * elapsed / options.count:.0f} ms a case")
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
