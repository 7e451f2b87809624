"""Families on a bounded interval."""

import sympy as sp
from sympy import Add, Dummy, Expr, Integral, S, atan, binomial, cos, exp, factorial, log, oo, pi, sin, sqrt

from infogap.core.language.atoms import BetaKernel, CauchyCdf, Expm1, Log1p, Pow1p, ScaledBesselI
from infogap.core.language.tails import BetaPowerMean
from infogap.derive.laws.family import COUNT, NONNEGATIVE, POSITIVE, REAL, Piece, Shape, family, on, tails
from infogap.derive.laws.standard import beta_in, noncentral_beta_in, normal_in
from infogap.derive.notation import x


@family(low=REAL, high=REAL)
def uniform(low: Expr, high: Expr) -> Shape:
    """Flat between low and high."""
    return on([low, high], tails((x - low) / (high - low), (high - x) / (high - low)), given=[low < high])


@family(low=REAL, mode=REAL, high=REAL)
def triangular(low: Expr, mode: Expr, high: Expr) -> Shape:
    """Rises from low to mode, and falls to high."""
    rise, _, fall = trapezoidal(low, mode, mode, high).pieces
    return on([low, mode, high], rise, fall, given=[low <= mode, mode <= high, low < high])


@family(low=REAL, left=REAL, right=REAL, high=REAL)
def trapezoidal(low: Expr, left: Expr, right: Expr, high: Expr) -> Shape:
    """Rises from low to left, is flat to right, and falls to high."""
    rise, fall, width = left - low, high - right, high - low + right - left
    below, above = (x - low) ** 2 / (rise * width), (high - x) ** 2 / (fall * width)
    return on(
        [low, left, right, high],
        tails(below, 1 - below, 2 * (x - low) / (rise * width)),
        tails((2 * x - low - left) / width, (high + right - 2 * x) / width),
        tails(1 - above, above, 2 * (high - x) / (fall * width)),
        given=[low <= left, left <= right, right <= high, low < high],
    )


@family("irwin_hall", n=COUNT)
def uniform_sum(n: Expr) -> Shape:
    """The sum of n copies of uniform(0, 1)."""

    def mass(distance: Expr, whole: int) -> Expr:
        return Add(
            *((-1) ** j * binomial(n, j) / factorial(n) * (distance - j) ** n for j in range(whole + 1))
        )

    def piece(k: int) -> Piece:
        """From the nearer end, where the alternating sum is shorter."""
        if 2 * k < n:
            return tails(mass(x, k), 1 - mass(x, k))
        return tails(1 - mass(n - x, n - 1 - k), mass(n - x, n - 1 - k))

    return on(range(n + 1), *map(piece, range(n)))


@family(low=REAL, high=REAL)
def quadratic_u(low: Expr, high: Expr) -> Shape:
    """pdf is proportional to the squared distance from the middle."""
    w = (2 * x - low - high) / (high - low)
    cdf, sf = (x - low) * (1 - w + w**2) / (high - low), (high - x) * (1 + w + w**2) / (high - low)
    piece = tails(cdf, sf, 3 * w**2 / (high - low))
    return on([low, (low + high) / 2, high], piece, piece, given=[low < high])


@family(a=POSITIVE, b=POSITIVE)
def beta(a: Expr, b: Expr) -> Shape:
    """pdf is proportional to x^(a - 1)*(1 - x)^(b - 1)."""
    return on([0, 1], beta_in(a, b, x, 1 - x, 1 / (x * (1 - x))))


@family("noncentral_beta", a=POSITIVE, b=POSITIVE, noncentrality=NONNEGATIVE)
def beta_noncentral(a: Expr, b: Expr, noncentrality: Expr) -> Shape:
    """beta(a + J, b), where J is Poisson with mean noncentrality/2."""
    return on([0, 1], noncentral_beta_in(a, b, noncentrality / 2, x, 1 - x, 1 / (x * (1 - x))))


@family(a=POSITIVE, b=POSITIVE, c=REAL, z=REAL)
def gauss_hypergeometric(a: Expr, b: Expr, c: Expr, z: Expr) -> Shape:
    """pdf is proportional to x^(a - 1)*(1 - x)^(b - 1)*(1 + z*x)^-c."""
    # In the odds t both singular ends are at 0 and infinity, where quadrature can bound them.
    t, odds, mean = Dummy("t", positive=True), x / (1 - x), BetaPowerMean(a, b, c, z)
    height = t ** (a - 1) * (1 + t) ** (c - a - b) * (1 + (1 + z) * t) ** -c
    cdf, sf = (Integral(height, (t, *ends)) / (sp.beta(a, b) * mean) for ends in ((0, odds), (odds, oo)))
    pdf = BetaKernel(a, b, x, 1 - x) / (x * (1 - x)) * Pow1p(z * x, -c) / mean
    return on([0, 1], tails(cdf, sf, pdf), given=[z > -1])


@family("arcsine", low=REAL, high=REAL)
def arcsin(low: Expr, high: Expr) -> Shape:
    """pdf = 1/(pi*sqrt((x - low)*(high - x)))."""
    left, right = sqrt(x - low), sqrt(high - x)
    piece = tails(2 * atan(left / right) / pi, 2 * atan(right / left) / pi, 1 / (pi * left * right))
    return on([low, high], piece, given=[low < high])


@family(radius=POSITIVE)
def wigner_semicircle(radius: Expr) -> Shape:
    """pdf is proportional to sqrt(radius^2 - x^2)."""
    shape, left, right = S(3) / 2, radius + x, radius - x
    piece = beta_in(shape, shape, left / (2 * radius), right / (2 * radius), 2 * radius / (left * right))
    return on([-radius, radius], tails(piece.cdf, piece.sf, 2 * sqrt(left) * sqrt(right) / (pi * radius**2)))


@family(a=POSITIVE, b=POSITIVE)
def kumaraswamy(a: Expr, b: Expr) -> Shape:
    """sf = (1 - x^a)^b."""
    pdf = a * b * x**a / x * Pow1p(-(x**a), b - 1)
    return on([0, 1], tails(-Expm1(b * Log1p(-(x**a))), Pow1p(-(x**a), b), pdf))


@family(shape=POSITIVE, low=REAL, high=REAL)
def power_function(shape: Expr, low: Expr, high: Expr) -> Shape:
    """cdf = ((x - low)/(high - low))^shape."""
    odds = (high - x) / (x - low)
    cdf, sf = Pow1p(odds, -shape), -Expm1(-shape * Log1p(odds))
    return on([low, high], tails(cdf, sf, shape * cdf / (x - low)), given=[low < high])


@family(shape=POSITIVE, low=POSITIVE, high=POSITIVE)
def bounded_pareto(shape: Expr, low: Expr, high: Expr) -> Shape:
    """pareto(shape, low), truncated at high."""

    def lost(start: Expr, end: Expr) -> Expr:
        return -Expm1(-shape * log(end / start))

    left = (x / low) ** -shape / lost(low, high)
    piece = tails(lost(low, x) / lost(low, high), left * lost(x, high), shape * left / x)
    return on([low, high], piece, given=[low < high])


@family("log_uniform", low=POSITIVE, high=POSITIVE)
def reciprocal(low: Expr, high: Expr) -> Shape:
    """log(x) is uniform between log(low) and log(high)."""
    span = log(high / low)
    return on([low, high], tails(log(x / low) / span, log(high / x) / span), given=[low < high])


@family(mu=REAL, sigma=POSITIVE)
def logit_normal(mu: Expr, sigma: Expr) -> Shape:
    """log(x/(1 - x)) is normal(mu, sigma)."""
    return on([0, 1], normal_in((log(x / (1 - x)) - mu) / sigma, slope=1 / (sigma * x * (1 - x))))


@family(loc=REAL, scale=POSITIVE)
def raised_cosine(loc: Expr, scale: Expr) -> Shape:
    """pdf = (1 + cos(pi*(x - loc)/scale))/(2*scale), within scale of loc."""
    left, right = pi * (x - loc + scale) / scale, pi * (loc + scale - x) / scale
    cdf, sf = (left - sin(left)) / (2 * pi), (right - sin(right)) / (2 * pi)
    return on([loc - scale, loc + scale], tails(cdf, sf, sin(left / 2) * sin(right / 2) / scale))


@family(mu=REAL, kappa=POSITIVE)
def von_mises(mu: Expr, kappa: Expr) -> Shape:
    """pdf is proportional to exp(kappa*cos(x - mu)), between 0 and 2*pi."""
    t = Dummy("t", real=True)
    height, mass = exp(-2 * kappa * sin((t - mu) / 2) ** 2), 2 * pi * ScaledBesselI(0, kappa)
    cdf, sf = Integral(height, (t, 0, x)) / mass, Integral(height, (t, x, 2 * pi)) / mass
    return on([0, 2 * pi], tails(cdf, sf, height.xreplace({t: x}) / mass))


@family(a=REAL, b=POSITIVE, low=REAL, high=REAL)
def johnson_sb(a: Expr, b: Expr, low: Expr, high: Expr) -> Shape:
    """a + b*log((x - low)/(high - x)) is normal(0, 1)."""
    slope = b * (high - low) / ((x - low) * (high - x))
    return on([low, high], normal_in(a + b * log((x - low) / (high - x)), slope), given=[low < high])


@family(spread=POSITIVE)
def wrapped_cauchy(spread: Expr) -> Shape:
    """An angle between 0 and 2*pi, where tan(x/2) is cauchy(0, spread)."""
    sine, cosine = sin(x / 2), cos(x / 2)
    z, pdf = spread * cosine / sine, spread / (2 * pi * (sine**2 + (spread * cosine) ** 2))
    return on([0, 2 * pi], tails(CauchyCdf(-z), CauchyCdf(z), pdf))
