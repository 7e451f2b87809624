"""Gaussian errors beside Imhof's integral in mpmath, and decisions from posteriors beside bare numpy."""

import time

import mpmath
import numpy as np
from scipy import linalg, stats

from infogap.api.decisions import DecisionProblem, decide

DIGITS = 18


def timed(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)


def imhof_error(first, second):
    """Equal priors. The eigenvalues come from LAPACK, so this has about 15 right digits at best."""
    variances, axes = linalg.eigh(second.cov, first.cov)
    modes = [
        tuple(map(mpmath.mpf, pair))
        for pair in zip(variances, axes.T @ (second.mean - first.mean), strict=True)
    ]

    def above_zero(terms):
        """P(Σ a·z²/2 + b·z + c > 0), by inverting the characteristic function."""

        def integrand(y):
            s = mpmath.mpc(0, y)
            logs = (c * s + (b * b * s * s / (1 - a * s) - mpmath.log(1 - a * s)) / 2 for a, b, c in terms)
            return mpmath.exp(mpmath.fsum(logs)).imag / y

        return 0.5 + mpmath.quad(integrand, [0, *np.geomspace(1 / 16, 256, 37), mpmath.inf]) / mpmath.pi

    with mpmath.workdps(DIGITS):
        under1 = [(1 - 1 / v, m / v, -(m * m / v + mpmath.log(v)) / 2) for v, m in modes]
        under2 = [(v - 1, m * mpmath.sqrt(v), (m * m - mpmath.log(v)) / 2) for v, m in modes]
        return (above_zero(under1) + 1 - above_zero(under2)) / 2


def gaussian_errors():
    mean = [3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01]
    variances = [8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73]
    rng = np.random.default_rng(0)
    pairs = {
        "Fukunaga's 8 dimensions": [(np.zeros(8), np.eye(8)), (mean, np.diag(variances))],
        "50 dimensions, dense": [
            (rng.normal(size=50) / 7, np.cov(rng.normal(size=(50, 200)))) for _ in range(2)
        ],
    }
    for name, pair in pairs.items():
        laws = [stats.multivariate_normal(*parameters) for parameters in pair]
        found, ours = timed(lambda laws=laws: DecisionProblem(laws).bayes(DIGITS))
        peer, theirs = timed(lambda laws=laws: imhof_error(*laws))
        print(f"{name}: {found.risk} in {ours:.2f} s, certified: {found.certified}")
        print(f"  mpmath.quad: {theirs:.2f} s, relative error {float(abs(peer / found.risk - 1)):.0e}")


def posteriors(rows=10_000_000):
    rng = np.random.default_rng(0)
    for classes in (2, 3, 10):
        proba, loss = rng.random((rows, classes)), rng.uniform(0, 5, (classes, classes))
        proba /= proba.sum(axis=1, keepdims=True)
        actions, ours = timed(lambda proba=proba, loss=loss: decide(proba, loss), 3)
        bare, theirs = timed(lambda proba=proba, loss=loss: (proba @ loss).argmin(axis=1), 3)
        print(
            f"{rows:,} rows of {classes} posteriors: {ours:.2f} s with checks, bare numpy {theirs:.2f} s, "
            f"ratio {ours / theirs:.2f}; {np.sum(actions != bare)} decisions differ"
        )


if __name__ == "__main__":
    gaussian_errors()
    posteriors()
