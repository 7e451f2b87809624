"""Robust thresholds beside scipy and mpmath: many demands, many digits, and growth with size."""

import time
import tracemalloc

import mpmath
import numpy as np
from scipy import special
from scipy.optimize import brentq
from scipy.optimize.elementwise import find_root

import infogap as ig

PRIOR = 0.8
ROUNDS = 26


def normal_pair(gap):
    def parts(t):
        densities = (np.exp(-(z**2) / 2) for z in (t, t - gap))
        return special.ndtr(-t) / 2, special.ndtr(t - gap) / 2, *densities

    return ("normal(0, 1)", f"normal({gap}, 1)"), parts


def gamma_pair(gap):
    def density(shape, t):
        return np.exp(special.xlogy(shape - 1, t) - t - special.gammaln(shape))

    def parts(t):
        shape = 3.5 + gap
        return special.gammaincc(2, t) / 2, special.gammainc(shape, t) / 2, density(2, t), density(shape, t)

    return ("gamma(2, 1)", f"gamma({3.5 + gap}, 1)"), parts


def with_scipy(parts, demands):
    def stationarity(t, demand):
        a, b, u, v = parts(t)
        return v * (a - demand) + u * (b - demand)

    limiting = brentq(lambda t: parts(t)[0] - parts(t)[1], 0.1, 20, xtol=1e-15)
    bayes = brentq(lambda t: PRIOR * parts(t)[2] - (1 - PRIOR) * parts(t)[3], 0.1, 20, xtol=1e-15)
    return find_root(stationarity, (limiting, bayes), args=(demands,)).x


def tradeoff_demands(classes, count):
    problem = ig.Problem(*classes, PRIOR)
    return np.random.default_rng(0).uniform(problem.bayes().error, problem.limiting().error, count)


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def with_infogap(classes, demand, digits=None):
    return ig.Problem(*classes, PRIOR).robust(demand, digits).threshold


def many_demands(name, pair):
    """Each round is a new problem; the first, which compiles the families, is reported apart."""
    ours, theirs = [], []
    for round_ in range(ROUNDS):
        classes, parts = pair(2 + round_ / 256)
        demands = tradeoff_demands(classes, 100_000)
        seconds, found = timed(with_infogap, classes, demands)
        ours.append(seconds)
        seconds, peer = timed(with_scipy, parts, demands)
        theirs.append(seconds)
    truth = np.array([float(with_infogap(classes, demand.hex(), 20)) for demand in demands[:200]])
    errors = [np.max(np.abs(values[:200] / truth - 1)) for values in (found, peer)]
    mine, other = np.median(ours[1:]), np.median(theirs[1:])
    print(
        f"100,000 demands, {name}: infogap {mine * 1e3:.1f} ms (first {ours[0] * 1e3:.0f} ms), "
        f"find_root {other * 1e3:.0f} ms, {other / mine:.1f} times faster; "
        f"worst relative error of 200: {errors[0]:.1e} and {errors[1]:.1e}"
    )


def with_mpmath(gap, start):
    with mpmath.workdps(1000):
        gap, demand = mpmath.mpf(str(gap)), mpmath.mpf("0.07")

        def stationarity(t):
            a, b = mpmath.ncdf(-t) / 2, mpmath.ncdf(t - gap) / 2
            return mpmath.npdf(t - gap) * (a - demand) + mpmath.npdf(t) * (b - demand)

        return mpmath.findroot(stationarity, start)


def many_digits():
    ours, theirs = [], []
    for round_ in range(ROUNDS):
        gap = 2 + round_ / 256
        classes, _ = normal_pair(gap)
        seconds, found = timed(with_infogap, classes, "0.07", 1000)
        ours.append(seconds)
        seconds, peer = timed(with_mpmath, gap, float(found))
        theirs.append(seconds)
        assert abs(found - peer) < mpmath.mpf(10) ** -990
    mine, other = np.median(ours[1:]), np.median(theirs[1:])
    print(
        f"1,000 digits: infogap {mine * 1e3:.1f} ms (certified), mpmath.findroot {other * 1e3:.0f} ms, "
        f"{other / mine:.1f} times faster"
    )


def growth():
    classes, _ = normal_pair(2)
    for count in (10**5, 10**6, 10**7):
        demands = tradeoff_demands(classes, count)
        seconds, _ = timed(with_infogap, classes, demands)
        tracemalloc.start()
        with_infogap(classes, demands)
        peak = tracemalloc.get_traced_memory()[1] + demands.nbytes
        tracemalloc.stop()
        print(
            f"{count:>10,} demands: {seconds / count * 1e9:.0f} ns each, "
            f"peak memory {peak / (5 * demands.nbytes):.2f} times the input and the four outputs"
        )


if __name__ == "__main__":
    many_demands("normal pair", normal_pair)
    many_demands("gamma pair", gamma_pair)
    many_digits()
    growth()
