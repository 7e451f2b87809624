"""Robust thresholds beside scipy and mpmath: many demands, varied pairs, many digits, and growth with size.

Times are of the processor. Each round is a new problem, whose set-up is counted.
"""

import time
import tracemalloc

import mpmath
import numpy as np
from pairs import GAMMA, NORMAL, VARIED
from scipy.optimize import brentq
from scipy.optimize.elementwise import find_root

import infogap as ig

DEMANDS = 100_000
ROUNDS, VARIED_ROUNDS = 26, 6
WRONG = 1e-9  # a relative error in a threshold


def with_scipy(classes, pair, demands):
    """Eq. 8 between the limiting and Bayes thresholds, the second found near the best point of a grid."""
    (first, second), prior = classes, pair.prior

    def stationarity(t, demand):
        return second.pdf(t) * (first.sf(t) / 2 - demand) + first.pdf(t) * (second.cdf(t) / 2 - demand)

    def slope(t):
        return prior * first.pdf(t) - (1 - prior) * second.pdf(t)

    with np.errstate(all="ignore"):
        grid = np.linspace(*pair.axis, 200)
        best = np.argmin(prior * first.sf(grid) + (1 - prior) * second.cdf(grid))
        low, high = grid.take([best - 1, best + 1], mode="clip")
        bayes = brentq(slope, low, high, xtol=1e-15) if slope(low) * slope(high) < 0 else grid[best]
        limiting = brentq(lambda t: first.sf(t) - second.cdf(t), *pair.axis, xtol=1e-15)
        return find_root(stationarity, sorted((limiting, bayes)), args=(demands,)).x


def problem_of(classes, pair):
    return ig.Problem(classes[0].text, classes[1].text, pair.prior)


def with_infogap(classes, pair, demand, digits=None):
    return problem_of(classes, pair).robust(demand, digits).threshold


def tradeoff_demands(classes, pair, count):
    problem = problem_of(classes, pair)
    return np.random.default_rng(0).uniform(problem.bayes().error, problem.limiting().error, count)


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def many_demands(name, pair, rounds, checked):
    """The first round, which compiles the families, is reported apart."""
    ours, theirs = [], []
    for round_ in range(rounds):
        classes = pair.classes(round_ / 256)
        # From a problem a hair away, so that nothing of the timed one is in a cache.
        demands = tradeoff_demands(pair.classes(round_ / 256 + 2**-30), pair, DEMANDS)
        seconds, found = timed(with_infogap, classes, pair, demands)
        ours.append(seconds)
        seconds, peer = timed(with_scipy, classes, pair, demands)
        theirs.append(seconds)
    problem = problem_of(classes, pair)
    truth = np.array([float(problem.robust(demand.hex(), 20).threshold) for demand in demands[:checked]])
    errors = [np.abs(values[:checked] / truth - 1) for values in (found, peer)]
    mine, other = np.median(ours[1:]), np.median(theirs[1:])
    wrong = np.count_nonzero(~(errors[1] < WRONG))
    verdict = f"wrong on {wrong} of {checked}" if wrong else f"{other / mine:.1f} times slower"
    print(
        f"{name}: infogap {mine * 1e3:.1f} ms (first {ours[0] * 1e3:.0f} ms), "
        f"find_root {other * 1e3:.0f} ms, {verdict}; "
        f"worst relative error of {checked}: {errors[0].max():.1e} and {errors[1].max():.1e}",
        flush=True,
    )


def set_up_apart():
    """What the normal pair costs once it has been set up, which bounds what a faster set-up could give."""
    classes = NORMAL.classes(0)
    problem, demands = problem_of(classes, NORMAL), tradeoff_demands(classes, NORMAL, DEMANDS)
    rounds = [
        (timed(problem.robust, demands)[0], timed(with_scipy, classes, NORMAL, demands)[0])
        for _ in range(ROUNDS)
    ]
    mine, other = np.median(rounds[1:], axis=0)
    print(f"normal pair, asked again: infogap {mine * 1e3:.1f} ms, find_root {other / mine:.1f} times slower")


def one_demand():
    pair = VARIED["mixtures of four families"]
    rounds = [
        (
            timed(with_infogap, pair.classes(round_ / 256), pair, [0.164])[0],
            timed(with_infogap, pair.classes((round_ + 0.5) / 256), pair, 0.164, 17)[0],
        )
        for round_ in range(VARIED_ROUNDS)
    ]
    floats, certified = np.median(rounds[1:], axis=0)
    print(f"one demand, four families: float64 {floats * 1e3:.0f} ms, certified {certified * 1e3:.0f} ms")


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
        classes = NORMAL.classes(round_ / 256)
        seconds, found = timed(with_infogap, classes, NORMAL, "0.07", 1000)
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
    classes = NORMAL.classes(0)
    for count in (10**5, 10**6, 10**7):
        demands = tradeoff_demands(classes, NORMAL, count)
        seconds, _ = timed(with_infogap, classes, NORMAL, demands)
        tracemalloc.start()
        with_infogap(classes, NORMAL, demands)
        peak = tracemalloc.get_traced_memory()[1] + demands.nbytes
        tracemalloc.stop()
        print(
            f"{count:>10,} demands: {seconds / count * 1e9:.0f} ns each, "
            f"peak memory {peak / (5 * demands.nbytes):.2f} times the input and the four outputs"
        )


if __name__ == "__main__":
    many_demands("normal pair", NORMAL, ROUNDS, 200)
    many_demands("gamma pair", GAMMA, ROUNDS, 200)
    set_up_apart()
    for name, pair in VARIED.items():
        many_demands(name, pair, VARIED_ROUNDS, 40)
    one_demand()
    many_digits()
    growth()
