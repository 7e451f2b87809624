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
