"""Certified quantiles beside `mpmath.findroot`, and float64 quantiles beside scipy's `ppf`."""

import statistics
import time
from fractions import Fraction

import mpmath
import numpy as np
from scipy import stats

import infogap as ig

DIGITS, POINTS, RUNS = 50, 100_000, 15


def student_cdf(df, t):
    tail = mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True) / 2
    return tail if t < 0 else 1 - tail


# For a shape k: our text, scipy's distribution, and the cdf in mpmath.
LAWS = {
    "normal": lambda k: (f"normal({k}, 2)", stats.norm(k, 2), lambda t: mpmath.ncdf(t, k, 2)),
    "gamma": lambda k: (
        f"gamma({k}, 1)",
        stats.gamma(k),
        lambda t: mpmath.gammainc(k, 0, t, regularized=True),
    ),
    "beta": lambda k: (
        f"beta({k}, 3.5)",
        stats.beta(k, 3.5),
        lambda t: mpmath.betainc(k, 3.5, 0, t, regularized=True),
    ),
    "t": lambda k: (f"student_t({k}, 0, 1)", stats.t(k), lambda t: student_cdf(mpmath.mpf(k), t)),
}


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def found_root(cdf, p, start):
    """From scipy's own quantile, which is not timed."""
    with mpmath.workdps(DIGITS + 5):
        return mpmath.findroot(lambda t: cdf(t) - p, (start, start * (1 + 1e-12)))


def main():
    rng = np.random.default_rng(0)
    print("In ms: a law's first 50-digit quantile, a later one, findroot; 100,000 in float64, scipy's ppf")
    for name, member in LAWS.items():
        times = []
        for run in range(RUNS):
            text, peer, cdf = member(2.5 + run / 8)
            (first, p), many = rng.uniform(0.001, 0.999, 2).tolist(), rng.random(POINTS)
            law = ig.distribution(text)
            _, cold = timed(law.ppf, Fraction(first), DIGITS)
            ours, warm = timed(law.ppf, Fraction(p), DIGITS)
            theirs, rooted = timed(found_root, cdf, p, float(peer.ppf(p)))
            with mpmath.workdps(DIGITS + 5):
                assert abs(ours / theirs - 1) < 10.0 ** (1 - DIGITS)
            floats, vectorised = timed(law.ppf, many)
            expected, stock = timed(peer.ppf, many)
            assert np.allclose(floats, expected, rtol=1e-9, atol=1e-9)  # scipy's t loses digits near 0
            times.append((cold, warm, rooted, vectorised, stock))
        print(
            f"{name:8}", *(f"{1000 * statistics.median(column):8.2f}" for column in zip(*times, strict=True))
        )


if __name__ == "__main__":
    main()
