"""Families on the whole real line."""

from sympy import Expr, S, atan, beta, exp, gamma, log, oo, pi, sqrt

from infogap.core.language.atoms import BetaI, CauchyCdf, Expit, ExpPhi, GammaQ, Phi, Pow1p, SkewPhi
from infogap.derive.laws.family import POSITIVE, REAL, Shape, family, on, tails
from infogap.derive.laws.standard import beta_in, exponential_in, falling, half_normal_in, normal_in
from infogap.derive.notation import x


@family("gaussian", mean=REAL, sd=POSITIVE)
def normal(mean: Expr, sd: Expr) -> Shape:
    """Gaussian; sd is the standard deviation, not the variance."""
    return on([-oo, oo], normal_in((x - mean) / sd))


@family(shape=REAL, loc=REAL, scale=POSITIVE)
def skew_normal(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """pdf = 2*phi(z)*Phi(shape*z)/scale, with z = (x - loc)/scale."""
    z = (x - loc) / scale
    return on([-oo, oo], tails(SkewPhi(shape, z), SkewPhi(-shape, -z)))


@family("ex_gaussian", mean=REAL, sd=POSITIVE, rate=POSITIVE)
def exp_modified_normal(mean: Expr, sd: Expr, rate: Expr) -> Shape:
    """The sum of normal(mean, sd) and exponential(rate)."""
    z, k = (x - mean) / sd, rate * sd
    delayed = ExpPhi(k * (k / 2 - z), z - k, -(z**2) / 2)
    return on([-oo, oo], tails(Phi(z) - delayed, Phi(-z) + delayed, rate * delayed))


@family("generalized_normal", "exponential_power", shape=POSITIVE, loc=REAL, scale=POSITIVE)
def generalised_normal(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """pdf is proportional to exp(-abs((x - loc)/scale)^shape)."""
    left, right = ((loc - x) / scale) ** shape, ((x - loc) / scale) ** shape
    below, above = GammaQ(1 / shape, left) / 2, GammaQ(1 / shape, right) / 2
    peak = shape / (2 * scale * gamma(1 / shape))
    return on(
        [-oo, loc, oo],
        tails(below, 1 - below, peak * exp(-left)),
        tails(1 - above, above, peak * exp(-right)),
    )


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


@family(df=POSITIVE, loc=REAL, scale=POSITIVE)
def student_t(df: Expr, loc: Expr, scale: Expr) -> Shape:
    """(x - loc)/scale is Student's t; df need not be whole."""
    square = ((x - loc) / scale) ** 2
    tail = BetaI(df / 2, S.Half, df / (df + square), square / (df + square)) / 2
    pdf = Pow1p(square / df, -(df + 1) / 2) / (scale * sqrt(df) * beta(df / 2, S.Half))
    return on([-oo, loc, oo], tails(tail, 1 - tail, pdf), tails(1 - tail, tail, pdf))


@family(loc=REAL, scale=POSITIVE)
def gumbel(loc: Expr, scale: Expr) -> Shape:
    """Of a maximum: cdf = exp(-exp(-(x - loc)/scale))."""
    return on([-oo, oo], falling(exponential_in(exp(-(x - loc) / scale))))


@family(loc=REAL, scale=POSITIVE)
def gumbel_min(loc: Expr, scale: Expr) -> Shape:
    """Of a minimum: sf = exp(-exp((x - loc)/scale))."""
    return on([-oo, oo], exponential_in(exp((x - loc) / scale)))


@family(loc=REAL, scale=POSITIVE)
def hyperbolic_secant(loc: Expr, scale: Expr) -> Shape:
    """pdf = sech((x - loc)/scale)/(pi*scale)."""
    z = (x - loc) / scale
    pdf = 2 / (pi * scale * (exp(z) + exp(-z)))
    return on([-oo, oo], tails(2 * atan(exp(z)) / pi, 2 * atan(exp(-z)) / pi, pdf))


@family(loc=REAL, scale=POSITIVE)
def moyal(loc: Expr, scale: Expr) -> Shape:
    """pdf is proportional to exp(-(z + exp(-z))/2), with z = (x - loc)/scale."""
    return on([-oo, oo], falling(half_normal_in(exp(-(x - loc) / (2 * scale)))))


@family(df1=POSITIVE, df2=POSITIVE)
def fisher_z(df1: Expr, df2: Expr) -> Shape:
    """exp(2*x) is f_distribution(df1, df2)."""
    logit = 2 * x + log(df1 / df2)
    return on([-oo, oo], beta_in(df1 / 2, df2 / 2, Expit(logit), Expit(-logit), S(2)))
