"""Eq. 3 by brute force on scipy.stats, importing nothing of infogap."""

import numpy as np


def errors(classes, weights, thresholds):
    """ε1 and ε2. A class is a list of (weight, frozen scipy distribution)."""
    first = sum(share * part.sf(thresholds) for share, part in classes[0])
    second = sum(share * part.cdf(thresholds) for share, part in classes[1])
    return weights[0] * first, weights[1] * second


def robustness(first, second, prior, demand, width):
    """The greatest horizon at which a scan of the allowed priors meets the demand, by bisection."""
    scan = np.linspace(0, 1, 5)[:, None]

    def meets(alpha):
        low, high = np.maximum(0, prior - alpha * width), np.minimum(1, prior + alpha * width)
        priors = low + scan * (high - low)
        return (priors * first + (1 - priors) * second).max(axis=0) <= demand

    low, high = np.zeros_like(first), np.full_like(first, 1 / width)
    always = meets(high)
    for _ in range(60):
        middle = (low + high) / 2
        met = meets(middle)
        low, high = np.where(met, middle, low), np.where(met, high, middle)
    return np.where(always, np.inf, low)


def horizon(first, second, prior, level, distance, *, is_windfall):
    """α̂ or β̂ under any distance, from the definitions: by bisection on the prior, from P towards each end."""

    def is_past(priors):
        error = priors * first + (1 - priors) * second
        return error <= level if is_windfall else error > level

    least = np.full_like(first, np.inf)
    for end in (0.0, 1.0):
        near, far = np.full_like(first, prior), np.full_like(first, end)
        is_reached = is_past(far)
        for _ in range(60):
            middle = (near + far) / 2
            past = is_past(middle)
            near, far = np.where(past, near, middle), np.where(past, middle, far)
        with np.errstate(all="ignore"):
            least = np.fmin(least, np.where(is_reached, distance(far, prior), np.inf))
    return np.where(is_past(prior), 0, least)
