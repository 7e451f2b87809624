"""Families with a least value and no greatest."""

from sympy import Expr, exp, log, oo

from infogap.derive.family import POSITIVE, REAL, Shape, family, on, tails
from infogap.derive.notation import x
from infogap.derive.special import Expm1, GammaP, GammaQ, Phi


@family(mu=REAL, sigma=POSITIVE)
def lognormal(mu: Expr, sigma: Expr) -> Shape:
    """log(x) is normal(mu, sigma)."""
    z = (log(x) - mu) / sigma
    return on([0, oo], tails(Phi(z), Phi(-z)))


@family(rate=POSITIVE)
def exponential(rate: Expr) -> Shape:
    """sf = exp(-rate*x); the mean is 1/rate."""
    return on([0, oo], tails(-Expm1(-rate * x), exp(-rate * x)))


@family(shape=POSITIVE, scale=POSITIVE)
def gamma(shape: Expr, scale: Expr) -> Shape:
    """The mean is shape*scale."""
    return on([0, oo], tails(GammaP(shape, x / scale), GammaQ(shape, x / scale)))


@family(shape=POSITIVE, scale=POSITIVE)
def weibull(shape: Expr, scale: Expr) -> Shape:
    """sf = exp(-(x/scale)^shape)."""
    hazard = (x / scale) ** shape
    return on([0, oo], tails(-Expm1(-hazard), exp(-hazard)))
