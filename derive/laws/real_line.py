"""Families on the whole real line."""

from sympy import (
    Add,
    And,
    Eq,
    Expr,
    Or,
    S,
    asinh,
    atan,
    beta,
    binomial,
    exp,
    factorial2,
    gamma,
    log,
    oo,
    pi,
    sqrt,
)

from infogap.core.language.atoms import (
    BetaI,
    Between,
    CauchyCdf,
    Expit,
    Expm1,
    ExpPhi,
    GammaQ,
    Log1p,
    LogPhi,
    Phi,
    Pow1p,
    SkewPhi,
)
from infogap.core.language.tails import (
    HyperbolicCdf,
    LandauP,
    LandauQ,
    NoncentralT,
    NoncentralTDensity,
    TukeyCdf,
)
from infogap.derive.laws.cases import by_cases, either
from infogap.derive.laws.family import POSITIVE, REAL, Shape, family, on, tails
from infogap.derive.laws.standard import beta_in, exponential_in, falling, half_normal_in, lomax_in, normal_in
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


@family("generalized_logistic", shape=POSITIVE, loc=REAL, scale=POSITIVE)
def generalised_logistic(shape: Expr, loc: Expr, scale: Expr) -> Shape:
    """Of type I: cdf = (1 + exp(-(x - loc)/scale))^-shape."""
    return on([-oo, oo], falling(lomax_in(shape, exp(-(x - loc) / scale))))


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


@family(df=POSITIVE, nc=REAL)
def noncentral_t(df: Expr, nc: Expr) -> Shape:
    """normal(nc, 1) over the root of chi_squared(df)/df."""

    def moment(k: int) -> Expr:
        normal = Add(*(binomial(k, j) * nc ** (k - j) * factorial2(j - 1) for j in range(0, k + 1, 2)))
        return normal * (df / 2) ** (S(k) / 2) * gamma((df - k) / 2) / gamma(df / 2)

    piece = tails(NoncentralT(df, nc, x), NoncentralT(df, -nc, -x), NoncentralTDensity(df, nc, x))
    return on([-oo, oo], piece, moment=moment, moments_below=df)


@family(a=POSITIVE, b=POSITIVE)
def jones_faddy_t(a: Expr, b: Expr) -> Shape:
    """A skew t: (1 + x/sqrt(a + b + x^2))/2 is beta(a, b)."""
    logit = 2 * asinh(x / sqrt(a + b))
    return on([-oo, oo], beta_in(a, b, Expit(logit), Expit(-logit), 2 / sqrt(a + b + x**2)))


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


@family(loc=REAL, scale=POSITIVE)
def landau(loc: Expr, scale: Expr) -> Shape:
    """(x - loc)/scale is stable with alpha = beta = 1. Landau's own is landau(log(pi/2), pi/2)."""
    z = pi / 2 * (x - loc) / scale + log(pi / 2)
    return on([-oo, oo], tails(LandauP(0, z), LandauQ(z)))


@family(df1=POSITIVE, df2=POSITIVE)
def fisher_z(df1: Expr, df2: Expr) -> Shape:
    """exp(2*x) is f_distribution(df1, df2)."""
    logit = 2 * x + log(df1 / df2)
    return on([-oo, oo], beta_in(df1 / 2, df2 / 2, Expit(logit), Expit(-logit), S(2)))


@family(a=REAL, b=POSITIVE, loc=REAL, scale=POSITIVE)
def johnson_su(a: Expr, b: Expr, loc: Expr, scale: Expr) -> Shape:
    """a + b*asinh((x - loc)/scale) is normal(0, 1)."""
    return on([-oo, oo], normal_in(a + b * asinh((x - loc) / scale)))


@family(power=POSITIVE, loc=REAL, scale=POSITIVE)
def power_normal(power: Expr, loc: Expr, scale: Expr) -> Shape:
    """sf = Phi(-(x - loc)/scale)^power."""
    z = (x - loc) / scale
    piece = exponential_in(-power * LogPhi(-z))
    pdf = power * exp((power - 1) * LogPhi(-z) - z**2 / 2) / (sqrt(2 * pi) * scale)
    return on([-oo, oo], tails(piece.cdf, piece.sf, pdf))


@family(cut=POSITIVE, power=POSITIVE, loc=REAL, scale=POSITIVE)
def crystal_ball(cut: Expr, power: Expr, loc: Expr, scale: Expr) -> Shape:
    """Normal above loc - cut*scale, and below it a power law that meets it with the same slope."""
    z, height = (x - loc) / scale, Phi(cut).derivative(0)
    depth, heavy = -(z + cut) * cut / power, height * power / (cut * (power - 1))
    mass, kept = heavy + Phi(cut), Pow1p(depth, 1 - power)
    core = Between(Phi(-cut), Phi(cut), Phi(z), Phi(-z))
    return on(
        [-oo, loc - cut * scale, oo],
        tails(
            heavy * kept / mass,
            (Phi(cut) - heavy * Expm1((1 - power) * Log1p(depth))) / mass,
            height * Pow1p(depth, -power) / (mass * scale),
        ),
        tails((heavy + core) / mass, Phi(-z) / mass, Phi(z).derivative(0) / (mass * scale)),
        given=[power > 1],
    )


@by_cases
@family("generalized_hyperbolic", p=REAL, a=POSITIVE, b=REAL)
def generalised_hyperbolic(p: Expr, a: Expr, b: Expr) -> Shape:
    """pdf is proportional to exp(b*x)*r^(p - 1/2)*besselk(p - 1/2, a*r), with r = sqrt(1 + x^2)."""
    cdf, sf = (
        either(Eq(a**2, b**2), HyperbolicCdf(p, 0, *side), HyperbolicCdf(p, a**2 - b**2, *side))
        for side in ((b, x), (-b, -x))
    )
    return on([-oo, oo], tails(cdf, sf), given=[Or(b**2 < a**2, And(b**2 <= a**2, p < 0))])


@by_cases
@family(a=POSITIVE, b=REAL)
def normal_inverse_gaussian(a: Expr, b: Expr) -> Shape:
    """generalised_hyperbolic(-1/2, a, b)."""
    return generalised_hyperbolic(-S.Half, a, b)


@by_cases
@family(shape=REAL)
def tukey_lambda(shape: Expr) -> Shape:
    """The quantile at p is (p^shape - (1 - p)^shape)/shape; at shape = 0 it is logistic(0, 1)."""
    cdf, sf = (either(Eq(shape, 0), Expit(z), TukeyCdf(shape, z)) for z in (x, -x))
    edges = [either(shape > 0, -1 / shape, -oo), either(shape > 0, 1 / shape, oo)]

    def moment(k: int) -> Expr:
        pairs = (
            (-1) ** j * binomial(k, j) * gamma(shape * (k - j) + 1) * gamma(shape * j + 1)
            for j in range(k + 1)
        )
        return Add(*pairs) / (shape**k * gamma(shape * k + 2))

    return on(edges, tails(cdf, sf), moment=moment, moments_below=either(shape < 0, -1 / shape, oo))
