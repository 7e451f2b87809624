"""Exact cuts on samples, beside scikit-learn's roc_curve if it is installed; and certified cuts on counts."""

import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

import infogap as ig


def seconds(task: Callable[[], object], runs: int = 3) -> float:
    """The least CPU time."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        task()
        times.append(time.process_time() - start)
    return min(times)


def solve(first: object, second: object) -> None:
    problem = ig.Problem(first, second, 0.7)
    problem.robust((problem.bayes().error + problem.limiting().error) / 2)


def main() -> None:
    random = np.random.default_rng(0)
    is_ill = random.random(1_000_000) < 0.3
    marker = random.normal(is_ill)
    well, ill = marker[~is_ill][:700], marker[is_ill][:300]

    def resample() -> None:
        for _ in range(1_000):
            solve(ig.points(random.choice(well, len(well))), ig.points(random.choice(ill, len(ill))))

    times = {"a million rows": seconds(lambda: solve(ig.points(marker[~is_ill]), ig.points(marker[is_ill])))}
    with suppress(ImportError):
        from sklearn.metrics import roc_curve

        times["roc_curve on them"] = seconds(lambda: roc_curve(is_ill, marker))
    times["1,000 resamples of 1,000 rows"] = seconds(resample, 1)
    for pair in (("poisson(3)", "poisson(8)"), ("poisson(1e9)", "poisson(1.00005e9)")):
        times[" against ".join(pair)] = seconds(lambda pair=pair: solve(*pair), 1)
    for task, taken in times.items():
        print(f"{task:42} {taken:7.3f} s")


if __name__ == "__main__":
    main()
