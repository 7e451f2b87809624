"""Families on whole numbers. Their parameters and supports are those of scipy.stats."""

from collections.abc import Callable

import sympy as sp
from sympy import Add, Eq, Expr, Max, Min, Mul, Piecewise, S, beta, exp, log, oo, polygamma, sqrt, zeta
from sympy.functions.combinatorial.numbers import stirling

from infogap.core.language.atoms import (
    BetaI,
    BetaKernel,
    Expm1,
    GammaKernel,
    GammaP,
    GammaQ,
    Log1p,
    Pow1p,
    ScaledBesselI,
)
from infogap.core.language.tails import MarcumP, MarcumQ
from infogap.derive.laws.family import (
    INTEGER,
    NATURAL,
    NONNEGATIVE,
    POSITIVE,
    PROBABILITY,
    WHOLE,
    Shape,
    family,
)
from infogap.derive.laws.lattice import counting, from_factorial
from infogap.derive.notation import x


def _falling(top: Expr, count: int) -> Expr:
    return Mul(*(top - i for i in range(count)))


def _rising(bottom: Expr, count: int) -> Expr:
    return Mul(*(bottom + i for i in range(count)))


def _choose(n: Expr, k: Expr) -> Expr:
    return 1 / ((n + 1) * beta(k + 1, n - k + 1))


def _from_one(factorial: Callable[[int], Expr]) -> Callable[[int], Expr]:
    """The means of powers of X, from the factorial moments of X − 1."""
    return lambda order: 1 + Add(*(stirling(order + 1, j + 1) * factorial(j) for j in range(1, order + 1)))


@family(mean=NONNEGATIVE)
def poisson(mean: Expr) -> Shape:
    """The mass at x is exp(-mean)*mean^x/x!."""
    return counting(
        0,
        oo,
        GammaKernel(x + 1, mean) / mean,
        tails=(GammaQ(x + 1, mean), GammaP(x + 1, mean)),
        ratio=mean / (x + 1),
        moment=from_factorial(lambda j: mean**j),
        certain=[(Eq(mean, 0), 0)],
    )


@family(n=NATURAL, p=PROBABILITY)
def binomial(n: Expr, p: Expr) -> Shape:
    """The successes in n trials, each with the chance p."""
    return counting(
        0,
        n,
        BetaKernel(x + 1, n - x + 1, p, 1 - p) / ((n + 1) * p * (1 - p)),
        tails=(BetaI(n - x, x + 1, 1 - p, p), BetaI(x + 1, n - x, p, 1 - p)),
        ratio=(n - x) * p / ((x + 1) * (1 - p)),
        moment=from_factorial(lambda j: _falling(n, j) * p**j),
        certain=[(Eq(p, 0), 0), (Eq(p, 1), n)],
    )


@family(p=PROBABILITY)
def bernoulli(p: Expr) -> Shape:
    """1 with the chance p, and else 0."""
    return binomial(1, p)


@family(r=POSITIVE, p=POSITIVE)
def negative_binomial(r: Expr, p: Expr) -> Shape:
    """The failures before success number r, where a success has the chance p."""
    return counting(
        0,
        oo,
        BetaKernel(r, x + 1, p, 1 - p) / ((r + x) * (1 - p)),
        tails=(BetaI(r, x + 1, p, 1 - p), BetaI(x + 1, r, 1 - p, p)),
        ratio=(x + r) * (1 - p) / (x + 1),
        moment=from_factorial(lambda j: _rising(r, j) * ((1 - p) / p) ** j),
        certain=[(Eq(p, 1), 0)],
        given=[p <= 1],
    )


@family(p=POSITIVE)
def geometric(p: Expr) -> Shape:
    """The trials up to and including the first success, so it starts at 1."""
    return counting(
        1,
        oo,
        p * Pow1p(-p, x - 1),
        tails=(-Expm1(x * Log1p(-p)), Pow1p(-p, x)),
        ratio=1 - p,
        moment=_from_one(lambda j: _rising(S.One, j) * ((1 - p) / p) ** j),
        certain=[(Eq(p, 1), 1)],
        given=[p <= 1],
    )


@family(rate=POSITIVE)
def discrete_exponential(rate: Expr) -> Shape:
    """exponential(rate), rounded down."""
    return counting(
        0,
        oo,
        -Expm1(-rate) * exp(-rate * x),
        tails=(-Expm1(-rate * (x + 1)), exp(-rate * (x + 1))),
        ratio=exp(-rate),
        moment=from_factorial(lambda j: _rising(S.One, j) / Expm1(rate) ** j),
    )


@family(low=INTEGER, high=INTEGER)
def discrete_uniform(low: Expr, high: Expr) -> Shape:
    """Each whole number from low to high, both included."""
    size = high - low + 1
    return counting(
        low,
        high,
        1 / size,
        tails=((x - low + 1) / size, (high - x) / size),
        ratio=S.One,
        moment=lambda k: (sp.bernoulli(k + 1, high + 1) - sp.bernoulli(k + 1, low)) / ((k + 1) * size),
        given=[low <= high],
    )


@family(total=WHOLE, marked=NATURAL, draws=NATURAL)
def hypergeometric(total: Expr, marked: Expr, draws: Expr) -> Shape:
    """The marked items among the draws, without replacement."""

    def factorial(j: int) -> Expr:
        return Piecewise(
            (_falling(marked, j) * _falling(draws, j) / _falling(total, j), total >= j), (0, True)
        )

    return counting(
        Max(0, draws + marked - total),
        Min(marked, draws),
        _choose(marked, x) * _choose(total - marked, draws - x) / _choose(total, draws),
        ratio=(marked - x) * (draws - x) / ((x + 1) * (total - marked - draws + x + 1)),
        is_log_concave=True,
        moment=from_factorial(factorial),
        given=[marked <= total, draws <= total],
    )


@family(n=NATURAL, a=POSITIVE, b=POSITIVE)
def beta_binomial(n: Expr, a: Expr, b: Expr) -> Shape:
    """binomial(n, p), where p is beta(a, b)."""
    return counting(
        0,
        n,
        _choose(n, x) * beta(x + a, n - x + b) / beta(a, b),
        ratio=(n - x) * (x + a) / ((x + 1) * (n - x - 1 + b)),
        moment=from_factorial(lambda j: _falling(n, j) * _rising(a, j) / _rising(a + b, j)),
    )


@family(r=POSITIVE, a=POSITIVE, b=POSITIVE)
def beta_negative_binomial(r: Expr, a: Expr, b: Expr) -> Shape:
    """negative_binomial(r, p), where p is beta(a, b)."""
    return counting(
        0,
        oo,
        beta(a + r, b + x) / ((r + x) * beta(r, x + 1) * beta(a, b)),
        ratio=(x + r) * (x + b) / ((x + 1) * (x + a + b + r)),
        moment=from_factorial(lambda j: _rising(r, j) * _rising(b, j) / _falling(a - 1, j)),
        moments_below=a,
    )


@family(shape=POSITIVE)
def yule_simon(shape: Expr) -> Shape:
    """The mass at x is shape*B(x, shape + 1), from 1."""
    above = x * beta(x, shape + 1)
    return counting(
        1,
        oo,
        shape * beta(x, shape + 1),
        tails=(1 - above, above),
        ratio=x / (x + shape + 1),
        moment=_from_one(lambda j: _rising(S.One, j) ** 2 / _falling(shape - 1, j)),
        moments_below=shape,
    )


@family("logarithmic", p=POSITIVE)
def log_series(p: Expr) -> Shape:
    """The mass at x is proportional to p^x/x, from 1."""
    return counting(
        1,
        oo,
        -(p**x) / (x * Log1p(-p)),
        ratio=p * x / (x + 1),
        ceiling=p,
        moment=from_factorial(lambda j: -_rising(S.One, j - 1) * (p / (1 - p)) ** j / Log1p(-p)),
        given=[p < 1],
    )


@family(a=POSITIVE)
def zipf(a: Expr) -> Shape:
    """The mass at x is proportional to x^(-a), from 1."""
    above = zeta(a, x + 1) / zeta(a)
    return counting(
        1,
        oo,
        x**-a / zeta(a),
        tails=(1 - above, above),
        ratio=(x / (x + 1)) ** a,
        moment=lambda k: zeta(a - k) / zeta(a),
        moments_below=a - 1,
        given=[a > 1],
    )


@family(a=NONNEGATIVE, n=WHOLE)
def zipfian(a: Expr, n: Expr) -> Shape:
    """The mass at x is proportional to x^(-a), from 1 to n."""

    def powers(s: Expr, after: Expr, last: Expr) -> Expr:
        """The sum of k^(−s) over after < k ≤ last."""
        ends = after + 1, last + 1
        harmonic = polygamma(0, ends[1], evaluate=False) - polygamma(0, ends[0], evaluate=False)
        general = zeta(s, ends[0], evaluate=False) - zeta(s, ends[1], evaluate=False)
        return Piecewise((harmonic, Eq(s, 1)), (general, True))

    whole = powers(a, S.Zero, n)
    return counting(
        1,
        n,
        x**-a / whole,
        tails=(powers(a, S.Zero, x) / whole, powers(a, x, n) / whole),
        ratio=(x / (x + 1)) ** a,
        moment=lambda k: powers(a - k, S.Zero, n) / whole,
    )


@family(mean1=POSITIVE, mean2=POSITIVE)
def skellam(mean1: Expr, mean2: Expr) -> Shape:
    """poisson(mean1) less an independent poisson(mean2)."""
    bessel = ScaledBesselI(abs(x), 2 * sqrt(mean1 * mean2))
    up, down = (x + 1, mean2, mean1), (-x, mean1, mean2)
    mean, variance = mean1 - mean2, mean1 + mean2  # the odd cumulants, and the even ones
    moments = (
        mean,
        mean**2 + variance,
        mean**3 + 3 * mean * variance + mean,
        mean**4 + 6 * mean**2 * variance + 4 * mean**2 + 3 * variance**2 + variance,
    )
    return counting(
        -oo,
        oo,
        exp(x * log(mean1 / mean2) / 2 - (mean1 - mean2) ** 2 / (sqrt(mean1) + sqrt(mean2)) ** 2) * bessel,
        tails=(
            Piecewise((MarcumP(*down), x < 0), (MarcumQ(*up), True)),
            Piecewise((MarcumQ(*down), x < 0), (MarcumP(*up), True)),
        ),
        ratio=None,
        # Going up, r(x) = mean1/(x + 1 + mean2·r(x + 1)), by Bessel's recurrence.
        ratio_bounds=tuple((m / (x + 1 + mean1 * mean2 / (x + 2)), m / (x + 1)) for m in (mean2, mean1)),
        moment=lambda k: moments[k - 1],
    )
