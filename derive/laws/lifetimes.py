"""Families on a half line whose tails are elementary."""

from sympy import Expr, exp, log, oo, sqrt

from infogap.core.language.atoms import Expm1, Log1p, Pow1p
from infogap.derive.laws.family import POSITIVE, Shape, family, on, tails
from infogap.derive.laws.standard import exponential_in, falling, lomax_in
from infogap.derive.notation import x


@family(rate=POSITIVE)
def exponential(rate: Expr) -> Shape:
    """sf = exp(-rate*x); the mean is 1/rate."""
    return on([0, oo], exponential_in(rate * x))


@family("generalized_exponential", a=POSITIVE, b=POSITIVE, c=POSITIVE)
def generalised_exponential(a: Expr, b: Expr, c: Expr) -> Shape:
    """Ryu's: the hazard rate is a + b*(1 - exp(-c*x))."""
    hazard = (a + b) * x + b / c * Expm1(-c * x)
    return on([0, oo], tails(-Expm1(-hazard), exp(-hazard), (a - b * Expm1(-c * x)) * exp(-hazard)))


@family(shape=POSITIVE, scale=POSITIVE)
def weibull(shape: Expr, scale: Expr) -> Shape:
    """sf = exp(-(x/scale)^shape)."""
    return on([0, oo], exponential_in((x / scale) ** shape))


@family(power=POSITIVE, shape=POSITIVE, scale=POSITIVE)
def exponentiated_weibull(power: Expr, shape: Expr, scale: Expr) -> Shape:
    """cdf = (1 - exp(-(x/scale)^shape))^power."""
    hazard = (x / scale) ** shape
    odds, below = 1 / Expm1(hazard), -Expm1(-hazard)
    pdf = power * shape * hazard / x * exp(-hazard) * exp((power - 1) * log(below))
    return on([0, oo], tails(Pow1p(odds, -power), -Expm1(-power * Log1p(odds)), pdf))


@family(sigma=POSITIVE)
def rayleigh(sigma: Expr) -> Shape:
    """sf = exp(-x^2/(2*sigma^2)): weibull(2, sqrt(2)*sigma)."""
    return weibull(2, sqrt(2) * sigma)


@family(shape=POSITIVE, scale=POSITIVE)
def frechet(shape: Expr, scale: Expr) -> Shape:
    """cdf = exp(-(x/scale)^-shape)."""
    return on([0, oo], falling(exponential_in((x / scale) ** -shape)))


@family(shape=POSITIVE, scale=POSITIVE)
def gompertz(shape: Expr, scale: Expr) -> Shape:
    """sf = exp(-shape*(exp(x/scale) - 1))."""
    return on([0, oo], exponential_in(shape * Expm1(x / scale)))


@family(shape=POSITIVE, scale=POSITIVE)
def shifted_gompertz(shape: Expr, scale: Expr) -> Shape:
    """cdf = (1 - exp(-x/scale))*exp(-shape*exp(-x/scale))."""
    decayed, risen = exp(-x / scale), -Expm1(-x / scale)
    factor = exp(-shape * decayed)
    pdf = decayed * factor * (1 + shape * risen) / scale
    return on([0, oo], tails(risen * factor, decayed * factor - Expm1(-shape * decayed), pdf))


@family(shape=POSITIVE, scale=POSITIVE)
def pareto(shape: Expr, scale: Expr) -> Shape:
    """sf = (x/scale)^-shape, from x = scale on."""
    sf = (x / scale) ** -shape
    return on([scale, oo], tails(-Expm1(-shape * log(x / scale)), sf, shape * sf / x))


@family(a=POSITIVE, b=POSITIVE, scale=POSITIVE)
def benini(a: Expr, b: Expr, scale: Expr) -> Shape:
    """sf = exp(-a*log(x/scale) - b*log(x/scale)^2), from x = scale on."""
    return on([scale, oo], exponential_in(a * log(x / scale) + b * log(x / scale) ** 2))


@family("burr", "burr12", c=POSITIVE, k=POSITIVE, scale=POSITIVE)
def burr_xii(c: Expr, k: Expr, scale: Expr) -> Shape:
    """sf = (1 + (x/scale)^c)^-k."""
    return on([0, oo], lomax_in(k, (x / scale) ** c))


@family(shape=POSITIVE, scale=POSITIVE)
def lomax(shape: Expr, scale: Expr) -> Shape:
    """sf = (1 + x/scale)^-shape: burr_xii(1, shape, scale)."""
    return burr_xii(1, shape, scale)


@family(p=POSITIVE, a=POSITIVE, scale=POSITIVE)
def dagum(p: Expr, a: Expr, scale: Expr) -> Shape:
    """cdf = (1 + (x/scale)^-a)^-p."""
    return on([0, oo], falling(lomax_in(p, (x / scale) ** -a)))


@family(shape=POSITIVE, scale=POSITIVE)
def log_logistic(shape: Expr, scale: Expr) -> Shape:
    """sf = 1/(1 + (x/scale)^shape); scale is the median."""
    odds = (x / scale) ** shape
    return on([0, oo], tails(odds / (1 + odds), 1 / (1 + odds), shape * odds / (x * (1 + odds) ** 2)))
