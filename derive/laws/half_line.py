"""Families with a least value and no greatest, other than those given by a hazard: see `lifetimes`."""

from sympy import Add, Dummy, Eq, Expr, Integral, Mul, Ne, S, besselk, binomial, exp, log, oo, pi, sqrt, zeta

from infogap.core.language.atoms import (
    Between,
    CauchyCdf,
    Expm1,
    ExpPhi,
    GammaKernel,
    GammaP,
    GammaQ,
    Log1p,
    Phi,
    ScaledBesselI,
)
from infogap.core.language.tails import MarcumP, MarcumQ, PartialTheta, PlanckP, PlanckQ
from infogap.derive.laws.cases import by_cases, either
from infogap.derive.laws.family import NONNEGATIVE, POSITIVE, REAL, WHOLE, Shape, family, on, tails
from infogap.derive.laws.standard import (
    beta_in,
    falling,
    gamma_in,
    half_normal_in,
    noncentral_beta_in,
    normal_in,
)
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


@family(mean=REAL, sd=POSITIVE)
def folded_normal(mean: Expr, sd: Expr) -> Shape:
    """The absolute value of normal(mean, sd)."""
    left, right = (-x - mean) / sd, (x - mean) / sd
    pdf = (Phi(left).derivative(0) + Phi(right).derivative(0)) / sd
    return on(
        [0, oo], tails(Between(Phi(left), Phi(-left), Phi(right), Phi(-right)), Phi(left) + Phi(-right), pdf)
    )


@family(loc=REAL, scale=POSITIVE)
def folded_cauchy(loc: Expr, scale: Expr) -> Shape:
    """The absolute value of cauchy(loc, scale)."""
    z = ((x - loc) * (x + loc) - scale**2) / (2 * scale * x)
    pdf = scale / pi * (1 / (scale**2 + (x - loc) ** 2) + 1 / (scale**2 + (x + loc) ** 2))
    return on([0, oo], tails(CauchyCdf(z), CauchyCdf(-z), pdf))


@family(mass=POSITIVE, width=POSITIVE)
def relativistic_breit_wigner(mass: Expr, width: Expr) -> Shape:
    """pdf is proportional to 1/((x^2 - mass^2)^2 + (mass*width)^2)."""
    square = mass * sqrt(mass**2 + width**2)  # the poles are at ±real ± i·imaginary, and this is their norm
    real = sqrt((square + mass**2) / 2)
    imaginary = mass * width / (2 * real)
    near, far = ((x + side * real) ** 2 + imaginary**2 for side in (-1, 1))
    z, excess = (
        (x**2 - square) / (2 * imaginary * x),
        imaginary / (2 * pi * real) * Log1p(4 * real * x / near),
    )
    return on(
        [0, oo],
        tails(CauchyCdf(z) + excess, CauchyCdf(-z) - excess, 4 * square * imaginary / (pi * near * far)),
    )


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


@by_cases
@family("generalized_gamma", shape=POSITIVE, power=REAL, scale=POSITIVE)
def generalised_gamma(shape: Expr, power: Expr, scale: Expr) -> Shape:
    """(x/scale)^power is gamma(shape, 1)."""
    z = (x / scale) ** power
    below, above = GammaP(shape, z), GammaQ(shape, z)
    pdf = either(power > 0, power, -power) * GammaKernel(shape, z) / x
    piece = tails(either(power > 0, below, above), either(power > 0, above, below), pdf)
    return on([0, oo], piece, given=[Ne(power, 0)])


@family("generalized_inverse_gaussian", p=REAL, b=POSITIVE, scale=POSITIVE)
def generalised_inverse_gaussian(p: Expr, b: Expr, scale: Expr) -> Shape:
    """pdf is proportional to z^(p - 1)*exp(-b*(z + 1/z)/2), with z = x/scale."""
    t, z = Dummy("t", positive=True), x / scale
    height, mass = t ** (p - 1) * exp(-b * (t - 1) ** 2 / (2 * t)), 2 * besselk(p, b) * exp(b)
    cdf, sf = Integral(height, (t, 0, z)) / mass, Integral(height, (t, z, oo)) / mass
    return on([0, oo], tails(cdf, sf, height.xreplace({t: z}) / (mass * scale)))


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


@by_cases
@family("chi_squared_noncentral", df=POSITIVE, nc=NONNEGATIVE)
def noncentral_chi_squared(df: Expr, nc: Expr) -> Shape:
    """The sum of the squares of df unit normals, where nc is that of the squares of their means."""
    arguments, order = (df / 2, nc / 2, x / 2), df / 2 - 1
    gap = (x - nc) / (sqrt(x) + sqrt(nc))
    pdf = (x / nc) ** (order / 2) * exp(-(gap**2) / 2) * ScaledBesselI(order, sqrt(nc) * sqrt(x)) / 2
    pdf = either(Eq(nc, 0), GammaKernel(df / 2, x / 2) / x, pdf)
    piece = tails(MarcumP(*arguments), MarcumQ(*arguments), pdf)
    return on([0, oo], piece, moment=lambda k: 2**k * _poisson_gamma_moment(df / 2, nc / 2, k))


def _poisson_gamma_moment(shape: Expr, mean: Expr, k: int) -> Expr:
    """The mean of the kth power of gamma(shape + J, 1), where J is Poisson."""
    return Add(*(binomial(k, j) * mean**j * Mul(*(shape + i for i in range(j, k))) for j in range(k + 1)))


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


@family(df1=POSITIVE, df2=POSITIVE, nc=NONNEGATIVE)
def noncentral_f(df1: Expr, df2: Expr, nc: Expr) -> Shape:
    """noncentral_chi_squared(df1, nc)/df1 over chi_squared(df2)/df2."""
    scale = df2 / df1

    def moment(k: int) -> Expr:
        below = Mul(*(df2 / 2 - i for i in range(1, k + 1)))
        return scale**k * _poisson_gamma_moment(df1 / 2, nc / 2, k) / below

    piece = noncentral_beta_in(df1 / 2, df2 / 2, nc / 2, x / (x + scale), scale / (x + scale), 1 / x)
    return on([0, oo], piece, moment=moment, moments_below=df2 / 2)


@family(shape=POSITIVE, loc=REAL, scale=POSITIVE)
def davis(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """pdf is proportional to z^(shape + 1)/(exp(z) - 1), with z = scale/(x - loc)."""
    z = scale / (x - loc)
    pdf = -GammaKernel(shape, z) / ((x - loc) * Expm1(-z) * zeta(shape))
    return on([loc, oo], tails(PlanckQ(shape, z), PlanckP(shape, z), pdf), given=[shape > 1])


@family(scale=POSITIVE)
def kolmogorov(scale: Expr) -> Shape:
    """The limit of sqrt(n) times the Kolmogorov-Smirnov distance, if scale = 1."""
    z = x / scale
    # Jacobi's two series for one theta function, each where it converges fast.
    near, far = exp(-(pi**2) / (2 * z**2)), exp(-2 * z**2)
    lead, left, right = (
        sqrt(2 * pi) * exp(-(pi**2) / (8 * z**2)) / z,
        PartialTheta(1, 0, near),
        PartialTheta(2, 0, -far),
    )
    rise = (pi**2 / (4 * z**2) - 1) * left + pi**2 / z**2 * near * PartialTheta(1, 1, near)
    fall = right - far * PartialTheta(2, 1, -far)
    return on(
        [0, scale, oo],
        tails(lead * left, 1 - lead * left, lead * rise / x),
        tails(1 - 2 * far * right, 2 * far * right, 8 * z * far * fall / scale),
    )
