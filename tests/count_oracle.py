"""Textbook masses in plain mpmath, and cuts by brute force. It imports nothing of infogap."""

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60
C, B = mp.binomial, mp.beta

# By family: its arguments, the atoms that hold all but 1e-45 of the mass (or else a prefix), and the mass.
COUNTS = {
    "poisson": (["3.5"], range(200), lambda k, m: mp.exp(-m) * m**k / mp.factorial(k)),
    "binomial": (["25", "0.3"], range(26), lambda k, n, p: C(n, k) * p**k * (1 - p) ** (n - k)),
    "bernoulli": (["0.3"], range(2), lambda k, p: p if k else 1 - p),
    "negative_binomial": (["2.5", "0.6"], range(200), lambda k, r, p: C(k + r - 1, k) * p**r * (1 - p) ** k),
    "geometric": (["0.6"], range(1, 200), lambda k, p: p * (1 - p) ** (k - 1)),
    "discrete_exponential": (["0.9"], range(200), lambda k, r: mp.exp(-r * k) - mp.exp(-r * (k + 1))),
    "discrete_uniform": (["-3", "8"], range(-3, 9), lambda k, low, high: 1 / (high - low + 1)),
    "hypergeometric": (
        ["30", "21", "14"],
        range(5, 15),
        lambda k, t, m, d: C(m, k) * C(t - m, d - k) / C(t, d),
    ),
    "beta_binomial": (
        ["12", "2.3", "0.6"],
        range(13),
        lambda k, n, a, b: C(n, k) * B(k + a, n - k + b) / B(a, b),
    ),
    "beta_negative_binomial": (
        ["2.5", "90.5", "1.5"],
        range(300),
        lambda k, r, a, b: C(k + r - 1, k) * B(a + r, b + k) / B(a, b),
    ),
    "yule_simon": (["80.5"], range(1, 300), lambda k, s: s * B(k, s + 1)),
    "log_series": (["0.4"], range(1, 200), lambda k, p: -(p**k) / k / mp.log(1 - p)),
    "zipf": (["30.5"], range(1, 300), lambda k, a: k**-a / mp.zeta(a)),
    "zipfian": (
        ["0.75", "15"],
        range(1, 16),
        lambda k, a, n: k**-a / sum(j**-a for j in range(1, int(n) + 1)),
    ),
    "skellam": (
        ["4.5", "2"],
        range(-70, 90),
        lambda k, u, v: mp.exp(-u - v) * (u / v) ** (mp.mpf(k) / 2) * mp.besseli(abs(k), 2 * mp.sqrt(u * v)),
    ),
}


def masses(name, arguments=None, atoms=None):
    usual, reach, mass = COUNTS[name]
    return {k: mass(k, *map(mp.mpf, arguments or usual)) for k in atoms or reach}


def text(name):
    return f"{name}({', '.join(COUNTS[name][0])})"


def close(value, truth, digits=25):
    return abs(mp.mpf(str(value)) - truth) <= abs(truth) * mp.mpf(10) ** -digits
