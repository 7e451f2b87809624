"""Families with a least value and no greatest, other than those given by a hazard: see `lifetimes`."""

from sympy import Expr, S, exp, log, oo, sqrt, zeta

from infogap.core.language.atoms import (
    CauchyCdf,
    Expm1,
    ExpPhi,
    GammaKernel,
    MarcumP,
    MarcumQ,
    Phi,
    PlanckP,
    PlanckQ,
    ScaledBesselI,
)
from infogap.derive.laws.family import NONNEGATIVE, POSITIVE, REAL, WHOLE, Shape, family, on, tails
from infogap.derive.laws.standard import beta_in, falling, gamma_in, half_normal_in, normal_in
from infogap.derive.notation import x


@family("log_normal", mu=REAL, sigma=POSITIVE)
def lognormal(mu: Expr, sigma: Expr) -> Shape:
    """log(x) is normal(mu, sigma)."""
    return on([0, oo], normal_in((log(x) - mu) / sigma))


@family(mu=REAL, sigma=POSITIVE)
def log_cauchy(mu: Expr, sigma: Expr) -> Shape:
    """log(x) is cauchy(mu, sigma)."""
    z = (log(x) - mu) / sigma
    return on([0, oo], tails(CauchyCdf(z), CauchyCdf(-z)))


@family(scale=POSITIVE)
def half_normal(scale: Expr) -> Shape:
    """The absolute value of normal(0, scale)."""
    return on([0, oo], half_normal_in(x / scale))


@family(loc=REAL, scale=POSITIVE)
def levy(loc: Expr, scale: Expr) -> Shape:
    """cdf = erfc(sqrt(scale/(2*(x - loc))))."""
    return on([loc, oo], falling(half_normal_in(sqrt(scale) / sqrt(x - loc))))


@family(shape=POSITIVE, scale=POSITIVE)
def birnbaum_saunders(shape: Expr, scale: Expr) -> Shape:
    """cdf = Phi((sqrt(x/scale) - sqrt(scale/x))/shape)."""
    spread = shape * sqrt(scale * x)
    return on([0, oo], normal_in((x - scale) / spread, slope=(x + scale) / (2 * x * spread)))


@family("gaussian_inverse", "wald", mean=POSITIVE, shape=POSITIVE)
def inverse_gaussian(mean: Expr, shape: Expr) -> Shape:
    """The variance is mean^3/shape."""
    root = sqrt(shape) / sqrt(x)
    z = root * (x - mean) / mean
    image = ExpPhi(2 * shape / mean, -root * (x + mean) / mean, -(z**2) / 2)
    return on([0, oo], tails(Phi(z) + image, Phi(-z) - image, Phi(z).derivative(0) * root / x))


@family(shape=POSITIVE, scale=POSITIVE)
def gamma(shape: Expr, scale: Expr) -> Shape:
    """The mean is shape*scale."""
    return on([0, oo], gamma_in(shape, x / scale))


@family(shape=WHOLE, rate=POSITIVE)
def erlang(shape: Expr, rate: Expr) -> Shape:
    """gamma(shape, 1/rate)."""
    return gamma(shape, 1 / rate)


@family(df=POSITIVE)
def chi_squared(df: Expr) -> Shape:
    """gamma(df/2, 2)."""
    return gamma(df / 2, 2)


@family("gamma_inverse", shape=POSITIVE, scale=POSITIVE)
def inverse_gamma(shape: Expr, scale: Expr) -> Shape:
    """scale/x is gamma(shape, 1)."""
    return on([0, oo], falling(gamma_in(shape, scale / x)))


@family(m=POSITIVE, omega=POSITIVE)
def nakagami(m: Expr, omega: Expr) -> Shape:
    """x^2 is gamma(m, omega/m), so omega is the mean of x^2."""
    return on([0, oo], gamma_in(m, m * x**2 / omega))


@family(df=POSITIVE)
def chi(df: Expr) -> Shape:
    """The root of chi_squared(df): nakagami(df/2, df)."""
    return nakagami(df / 2, df)


@family(scale=POSITIVE)
def maxwell(scale: Expr) -> Shape:
    """scale times chi(3): nakagami(3/2, 3*scale^2)."""
    return nakagami(S(3) / 2, 3 * scale**2)


def _length(df: Expr, nu: Expr, sigma: Expr) -> Shape:
    """Of a normal vector with df components, each of deviation sigma, whose mean has length nu."""
    arguments = (df / 2, nu**2 / (2 * sigma**2), x**2 / (2 * sigma**2))
    bessel = ScaledBesselI(df / 2 - 1, x * nu / sigma**2)
    pdf = x / sigma**2 * (x / nu) ** (df / 2 - 1) * exp(-((x - nu) ** 2) / (2 * sigma**2)) * bessel
    return on([0, oo], tails(MarcumP(*arguments), MarcumQ(*arguments), pdf))


@family(nu=NONNEGATIVE, sigma=POSITIVE)
def rice(nu: Expr, sigma: Expr) -> Shape:
    """The length of (normal(nu, sigma), normal(0, sigma))."""
    return _length(S(2), nu, sigma)


@family("noncentral_chi", df=POSITIVE, nu=POSITIVE)
def chi_noncentral(df: Expr, nu: Expr) -> Shape:
    """The length of df unit normals whose means have length nu."""
    return _length(df, nu, S.One)


def _odds(p: Expr, q: Expr, scale: Expr) -> Shape:
    return on([0, oo], beta_in(p, q, x / (x + scale), scale / (x + scale), 1 / x))


@family(a=POSITIVE, b=POSITIVE)
def beta_prime(a: Expr, b: Expr) -> Shape:
    """x/(1 + x) is beta(a, b)."""
    return _odds(a, b, S.One)


@family(df1=POSITIVE, df2=POSITIVE)
def f_distribution(df1: Expr, df2: Expr) -> Shape:
    """Snedecor's F: df2/df1 times beta_prime(df1/2, df2/2)."""
    return _odds(df1 / 2, df2 / 2, df2 / df1)


@family(shape=POSITIVE, loc=REAL, scale=POSITIVE)
def davis(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """pdf is proportional to z^(shape + 1)/(exp(z) - 1), with z = scale/(x - loc)."""
    z = scale / (x - loc)
    pdf = -GammaKernel(shape, z) / ((x - loc) * Expm1(-z) * zeta(shape))
    return on([loc, oo], tails(PlanckQ(shape, z), PlanckP(shape, z), pdf), given=[shape > 1])
