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


class Cuts:
    """Every cut of two tables of masses by value. With fractions in them, all is exact."""

    def __init__(self, first, second, prior, weights):
        self.prior, self.errors = prior, {}
        for cut in [float("-inf"), *sorted({*first, *second})]:
            above, below = (
                sum(m for k, m in first.items() if k > cut),
                sum(m for k, m in second.items() if k <= cut),
            )
            self.errors[cut] = weights[0] * above, weights[1] * below

    def least(self, cost):
        """The least cost, and the cuts that have it."""
        costs = {cut: cost(*pair) for cut, pair in self.errors.items()}
        best = min(costs.values())
        return best, [cut for cut, value in costs.items() if value == best]

    def bayes(self):
        return self.minimax(self.prior, self.prior)

    def minimax(self, low=0, high=1):
        return self.least(lambda a, b: max(q * a + (1 - q) * b for q in (low, high)))

    def robust(self, demand, distance):
        """Minus the greatest robustness; inf if the demand is out of reach."""

        def cost(a, b):
            if self.prior * a + (1 - self.prior) * b > demand:
                return float("inf")
            return float("-inf") if max(a, b) <= demand else -distance((demand - b) / (a - b))

        return self.least(cost)

    def envelope(self, demand, weights):
        """Minus the greatest horizon of errors in the masses, by bisection."""

        def worst(errors, alpha):
            rates = [error / weight for error, weight in zip(errors, weights, strict=True)]
            first, second = (min((1 + alpha) * r, r + alpha * (1 - r), 1) for r in rates)
            return self.prior * weights[0] * first + (1 - self.prior) * weights[1] * second

        def cost(*errors):
            low, high = 0.0, 1e9
            for _ in range(90):
                low, high = (
                    ((low + high) / 2, high)
                    if worst(errors, (low + high) / 2) <= demand
                    else (low, (low + high) / 2)
                )
            return -low

        return self.least(cost)

    def opportune(self, windfall, distance):
        """For a windfall below the Bayes error."""
        return self.least(
            lambda a, b: distance((windfall - b) / (a - b)) if min(a, b) <= windfall else float("inf")
        )
