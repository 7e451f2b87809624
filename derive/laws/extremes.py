"""The families of extreme-value theory, whose support depends on the sign of a shape."""

from sympy import Eq, Expr, exp, log, oo

from infogap.core.language.atoms import Expm1, Log1p
from infogap.derive.laws.cases import by_cases, either
from infogap.derive.laws.family import POSITIVE, REAL, Shape, family, on, tails
from infogap.derive.laws.standard import exponential_in
from infogap.derive.notation import x


def _log1p_over(shape: Expr, z: Expr) -> Expr:
    """log(1 + shape·z)/shape, which is z in the limit."""
    return either(Eq(shape, 0), z, Log1p(shape * z) / shape)


def _ends(shape: Expr, loc: Expr, scale: Expr) -> tuple[Expr, Expr]:
    """Of the interval on which 1 + shape·(x − loc)/scale is positive."""
    return either(shape > 0, loc - scale / shape, -oo), either(shape < 0, loc - scale / shape, oo)


@by_cases
@family("generalized_extreme_value", "gev", shape=REAL, loc=REAL, scale=POSITIVE)
def generalised_extreme_value(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """cdf = exp(-(1 + shape*z)^(-1/shape)), with z = (x - loc)/scale; scipy's c is -shape."""
    y = _log1p_over(shape, (x - loc) / scale)
    piece = exponential_in(exp(-y))
    return on(_ends(shape, loc, scale), tails(piece.sf, piece.cdf, exp(-(1 + shape) * y - exp(-y)) / scale))


@by_cases
@family("generalized_pareto", shape=REAL, loc=REAL, scale=POSITIVE)
def generalised_pareto(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """sf = (1 + shape*z)^(-1/shape), with z = (x - loc)/scale."""
    y = _log1p_over(shape, (x - loc) / scale)
    return on([loc, _ends(shape, loc, scale)[1]], tails(-Expm1(-y), exp(-y), exp(-(1 + shape) * y) / scale))


@by_cases
@family(h=REAL, k=REAL)
def kappa4(h: Expr, k: Expr) -> Shape:
    """Hosking's: cdf = (1 - h*(1 - k*x)^(1/k))^(1/h), and its limits where h or k is 0."""
    y = _log1p_over(-k, x)
    log_cdf = _log1p_over(h, -exp(-y))
    low, high = _ends(-k, 0, 1)
    low = either(h > 0, either(Eq(k, 0), log(h), (1 - h**-k) / k), low)
    return on([low, high], tails(exp(log_cdf), -Expm1(log_cdf), exp(log_cdf + k * y) / (exp(y) - h)))
