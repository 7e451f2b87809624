"""Fitting families beside loadtxt and scipy.stats, and empirical cuts beside scikit-learn's roc_curve."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import roc_curve

from infogap.data.fitting import fit, fit_file

SIZES = (10_000, 100_000, 1_000_000)
# Our name for a family, and how scipy is asked for the same one.
PEERS = {
    "normal": (stats.norm, {}),
    "logistic": (stats.logistic, {}),
    "gumbel": (stats.gumbel_r, {}),
    "lognormal": (stats.lognorm, {"floc": 0}),
    "gamma": (stats.gamma, {"floc": 0}),
    "weibull": (stats.weibull_min, {"floc": 0}),
    "log_logistic": (stats.fisk, {"floc": 0}),
}


def write(path: Path, size: int) -> None:
    random = np.random.default_rng(size)
    is_ill = random.random(size) < 0.3
    values = random.gamma(np.where(is_ill, 9, 4), 2)
    with path.open("w") as file:
        file.write("id,marker,diagnosis\n")
        rows = enumerate(zip(values.tolist(), is_ill.tolist(), strict=True))
        file.writelines(f"{i},{value:.8f},{'ill' if ill else 'well'}\n" for i, (value, ill) in rows)


def ours(path: Path) -> float:
    found = fit_file(path, value="marker", label="diagnosis", class2="ill", family=list(PEERS))
    return sum(one.log_likelihood for ranking in found.rankings for one in ranking.candidates)


def peer(path: Path) -> float:
    kinds = [("value", float), ("label", "U4")]
    rows, total = np.loadtxt(path, kinds, delimiter=",", skiprows=1, usecols=(1, 2)), 0.0
    for label in ("well", "ill"):
        values = rows["value"][rows["label"] == label]
        for family, fixed in PEERS.values():
            fitted = family(*family.fit(values, **fixed))
            stats.ks_1samp(values, fitted.cdf, method="asymp")
            total += fitted.logpdf(values).sum()
    return total


def timed(run: Callable[[], float]) -> tuple[float, float]:
    start = time.process_time()
    return run(), time.process_time() - start


def peak_bytes(run: Callable[[], float]) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def empirical() -> None:
    random = np.random.default_rng(0)
    is_ill = random.random(1_000_000) < 0.3
    marker, names = random.normal(is_ill), np.where(is_ill, "ill", "well")

    def cut(labels: np.ndarray, ill: object, rows: int | None = None, **options: Any) -> float:
        found = fit(marker[:rows], labels[:rows], class2=ill, **{"family": "empirical"} | options)
        return found.cutoffs[0].error_on_data

    def peer_cut(labels: np.ndarray, ill: object) -> float:
        alarms, hits, _ = roc_curve(labels, marker, pos_label=ill)
        return float(((1 - is_ill.mean()) * alarms + is_ill.mean() * (1 - hits)).min() / 2)

    print("The best cut of a million rows (CPU seconds, the least of three runs)")
    for kind, labels, ill in (("numbers", is_ill.astype(int), 1), ("text", names, "ill")):
        (mine, seconds), (theirs, peer_seconds) = (
            min((timed(partial(run, labels, ill)) for _ in range(3)), key=lambda pair: pair[1])
            for run in (cut, peer_cut)
        )
        print(
            f"  labels as {kind:8} {seconds:.2f}, roc_curve {peer_seconds:.2f}; "
            f"errors differ by {mine - theirs:.0e}"
        )
    print("1,000 resamples of 1,000 rows")
    for options in ({}, {"demand": 0.14}, {"family": "normal"}):
        print(f"  {timed(partial(cut, names, 'ill', 1_000, bootstrap=1_000, **options))[1]:5.1f}  {options}")


def main() -> None:
    empirical()
    print(f"Read, fit {len(PEERS)} families to each of two classes, and measure the fit (CPU seconds)")
    print(f"{'rows':>10} {'infogap':>8} {'scipy':>8} {'ratio':>6} {'peak MB':>8}  gain in log-likelihood")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sample.csv"
        write(path, 100)
        ours(path)  # compiles the families
        for size in SIZES:
            write(path, size)
            (mine, seconds), (theirs, peer_seconds) = timed(partial(ours, path)), timed(partial(peer, path))
            megabytes = peak_bytes(partial(ours, path)) / 2**20
            print(
                f"{size:>10,} {seconds:>8.2f} {peer_seconds:>8.2f} {peer_seconds / seconds:>6.1f} "
                f"{megabytes:>8.0f}  {mine - theirs:+.1e}"
            )


if __name__ == "__main__":
    main()
