"""Families on the whole real line."""

from sympy import Expr, exp, oo

from infogap.derive.family import POSITIVE, REAL, Shape, family, on, tails
from infogap.derive.notation import x
from infogap.derive.special import CauchyCdf, Expit, Phi


@family(mean=REAL, sd=POSITIVE)
def normal(mean: Expr, sd: Expr) -> Shape:
    """Gaussian; sd is the standard deviation, not the variance."""
    z = (x - mean) / sd
    return on([-oo, oo], tails(Phi(z), Phi(-z)))


@family(loc=REAL, scale=POSITIVE)
def logistic(loc: Expr, scale: Expr) -> Shape:
    """cdf = 1/(1 + exp(-(x - loc)/scale))."""
    z = (x - loc) / scale
    return on([-oo, oo], tails(Expit(z), Expit(-z)))


@family(loc=REAL, scale=POSITIVE)
def laplace(loc: Expr, scale: Expr) -> Shape:
    """pdf = exp(-abs(x - loc)/scale)/(2*scale)."""
    z = (x - loc) / scale
    return on([-oo, loc, oo], tails(exp(z) / 2, 1 - exp(z) / 2), tails(1 - exp(-z) / 2, exp(-z) / 2))


@family(loc=REAL, scale=POSITIVE)
def cauchy(loc: Expr, scale: Expr) -> Shape:
    """scale is the half width at half maximum."""
    z = (x - loc) / scale
    return on([-oo, oo], tails(CauchyCdf(z), CauchyCdf(-z)))
