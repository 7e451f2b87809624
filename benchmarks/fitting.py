"""Reading a CSV file and fitting families to both classes, beside numpy.loadtxt and scipy.stats."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from infogap.data.fitting import fit_file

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
    fit = fit_file(path, value="marker", label="diagnosis", class2="ill", family=list(PEERS))
    return sum(one.log_likelihood for ranking in fit.rankings for one in ranking.candidates)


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


def main() -> None:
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
