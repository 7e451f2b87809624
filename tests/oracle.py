"""Textbook densities in plain mpmath. Nothing here comes from infogap, so agreement means something.

`DENSITIES[name](*parameters)` gives the density and the points that cut its support into smooth parts.
"""

from itertools import count, pairwise

from mpmath import (
    asinh,
    besseli,
    besselk,
    binomial,
    cos,
    erfc,
    exp,
    expm1,
    factorial,
    findroot,
    floor,
    fsum,
    gamma,
    hyp0f1,
    hyp1f1,
    hyp2f1,
    inf,
    log,
    mp,
    ncdf,
    npdf,
    pcfd,
    pi,
    quad,
    sech,
    sqrt,
    zeta,
)
from mpmath import beta as beta_function

LINE, HALF_LINE, UNIT = [-inf, inf], [0, inf], [0, 1]


def _placed(standard, cuts=LINE):
    """A family whose last two parameters are a location and a scale."""

    def member(*parameters):
        *shapes, loc, scale = parameters
        return (lambda x: standard((x - loc) / scale, *shapes) / scale), [loc + scale * cut for cut in cuts]

    return member


def _scaled(standard, cuts=HALF_LINE):
    return lambda *parameters: _placed(standard, cuts)(*parameters[:-1], 0, parameters[-1])


def _fixed(density, cuts):
    return lambda *parameters: ((lambda x: density(x, *parameters)), cuts)


def _between(density):
    """A family whose last two parameters are the ends of its support."""
    return lambda *parameters: ((lambda x: density(x, *parameters)), list(parameters[-2:]))


def _beta(x, a, b):
    return x ** (a - 1) * (1 - x) ** (b - 1) / beta_function(a, b)


def _gamma(z, k):
    return z ** (k - 1) * exp(-z) / gamma(k)


def _f(x, m, n):
    return sqrt((m * x) ** m * n**n / (m * x + n) ** (m + n)) / (x * beta_function(m / 2, n / 2))


def _noncentral_beta(x, a, b, noncentrality):
    mean = noncentrality / 2
    term, total, j = exp(-mean) * _beta(x, a, b), 0, 0
    while term > total * mp.eps:
        total, term, j = total + term, term * mean / (j + 1) * x * (a + b + j) / (a + j), j + 1
    return total


def _trapezoid(a, b, c, d):
    def density(x):
        return 2 / (d + c - a - b) * ((x - a) / (b - a) if x < b else 1 if x <= c else (d - x) / (d - c))

    return density, sorted({a, b, c, d})


def _irwin_hall(n):
    def density(x):
        with mp.extradps(4 * int(n) + int(n * abs(log(n - x, 10)))):
            terms = ((-1) ** k * binomial(n, k) * (x - k) ** (n - 1) for k in range(int(floor(x)) + 1))
            return fsum(terms) / factorial(n - 1)

    return density, list(range(int(n) + 1))


def _ex_gaussian(x, m, s, r):
    return r / 2 * exp(r / 2 * (2 * m + r * s**2 - 2 * x)) * erfc((m + r * s**2 - x) / (sqrt(2) * s))


def _noncentral_t(x, n, d):
    w = d * x / sqrt(n + x**2)
    height = n ** (n / 2) * gamma(n + 1) * exp(w**2 / 4 - d**2 / 2) * pcfd(-n - 1, -w)
    return height / (sqrt(pi) * gamma(n / 2) * 2 ** ((n - 1) / 2) * (n + x**2) ** ((n + 1) / 2))


def _jones_faddy(x, a, b):
    with mp.extradps(int(2 * log(2 + abs(x), 10))):
        r = x / sqrt(a + b + x**2)
        return (
            (1 + r) ** (a + 0.5)
            * (1 - r) ** (b + 0.5)
            / (2 ** (a + b - 1) * beta_function(a, b) * sqrt(a + b))
        )


def _crystal_ball(b, m, loc, scale):
    def density(z):
        mass = m / b / (m - 1) * exp(-(b**2) / 2) + sqrt(2 * pi) * ncdf(b)
        return (
            exp(-(z**2) / 2) if z > -b else (m / b) ** m * exp(-(b**2) / 2) * (m / b - b - z) ** -m
        ) / mass

    return _placed(density, [-inf, -b, inf])(loc, scale)


def _hyperbolic(x, p, a, b):
    gap, r = sqrt(a**2 - b**2), sqrt(1 + x**2)
    return (
        gap**p
        * exp(b * x)
        * besselk(p - 0.5, a * r)
        * (r / a) ** (p - 0.5)
        / (sqrt(2 * pi) * besselk(p, gap))
    )


def _breit_wigner(x, m, w):
    g = sqrt(m**2 * (m**2 + w**2))
    return 2 * sqrt(2) * m * w * g / (pi * sqrt(m**2 + g)) / ((x**2 - m**2) ** 2 + (m * w) ** 2)


def _extreme_value(c, loc, scale):
    cuts = [-1 / c, inf] if c > 0 else [-inf, -1 / c]
    return _placed(lambda z: (1 + c * z) ** (-1 / c - 1) * exp(-((1 + c * z) ** (-1 / c))), cuts)(loc, scale)


def _kappa4(h, k):
    def density(x):
        return (1 - k * x) ** (1 / k - 1) * (1 - h * (1 - k * x) ** (1 / k)) ** (1 / h - 1)

    return density, [(1 - h**-k) / k if h > 0 else 1 / k if k < 0 else -inf, 1 / k if k > 0 else inf]


def _kolmogorov(z):
    if z < 0.25:  # the alternating series would cancel
        squares = [((2 * k - 1) * pi / z) ** 2 / 8 for k in range(1, 9)]
        return sqrt(2 * pi) / z**2 * fsum((2 * y - 1) * exp(-y) for y in squares)
    return 8 * z * fsum((-1) ** (k - 1) * k**2 * exp(-2 * (k * z) ** 2) for k in range(1, 60))


def _landau(z):
    """The inverse Laplace transform of s^s, by the trapezoidal rule on a parabola around its cut."""
    x = pi / 2 * z + log(pi / 2)
    digits = min(mp.dps // 2 + 2, 42)
    with mp.workdps(digits + 2 + int(log(2 + abs(x), 10))):
        start = max(exp(-x - 1), 2 / max(x, 1))
        step, total = min(mp.mpf(2) / digits, 1.2 / sqrt(digits * start)), mp.zero
        for k in count():
            w = 1 + 1j * k * step
            term = exp(start * w**2 * (log(start) + 2 * log(w) + x)) * w / (1 if k else 2)
            total += term.real
            if abs(term) < mp.eps * abs(total):
                return start * step * total


def tukey_lambda_cdf(c, x):
    def excess(y):
        return ((1 + exp(-y)) ** -c - (1 + exp(y)) ** -c) / c - x

    low, high = mp.mpf(-2048), mp.mpf(2048)
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) < 0 else (low, middle)
    return 1 / (1 + exp(-findroot(excess, (low, high), verify=False)))


def _tukey(c):
    def density(x):
        p = tukey_lambda_cdf(c, -abs(x))
        return 1 / (p ** (c - 1) + (1 - p) ** (c - 1))

    return density, [-1 / c, 1 / c] if c > 0 else LINE


DENSITIES = {
    "arcsin": _between(lambda x, a, b: 1 / (pi * sqrt((x - a) * (b - x)))),
    "benini": _scaled(
        lambda z, a, b: exp(-a * log(z) - b * log(z) ** 2) * (a + 2 * b * log(z)) / z, [1, inf]
    ),
    "beta": _fixed(_beta, UNIT),
    "beta_noncentral": _fixed(_noncentral_beta, UNIT),
    "beta_prime": _fixed(lambda x, a, b: x ** (a - 1) * (1 + x) ** (-a - b) / beta_function(a, b), HALF_LINE),
    "birnbaum_saunders": _scaled(
        lambda z, c: (sqrt(z) + sqrt(1 / z)) / (2 * c * z) * npdf((sqrt(z) - sqrt(1 / z)) / c)
    ),
    "bounded_pareto": _between(lambda x, k, a, b: k * a**k * x ** (-k - 1) / (1 - (a / b) ** k)),
    "burr_xii": _scaled(lambda z, c, k: c * k * z ** (c - 1) / (1 + z**c) ** (k + 1)),
    "cauchy": _placed(lambda z: 1 / (pi * (1 + z**2))),
    "chi": _fixed(lambda x, k: 2 ** (1 - k / 2) * x ** (k - 1) * exp(-(x**2) / 2) / gamma(k / 2), HALF_LINE),
    "chi_noncentral": _fixed(
        lambda x, k, n: exp(-(x**2 + n**2) / 2) * x**k * n / (n * x) ** (k / 2) * besseli(k / 2 - 1, n * x),
        HALF_LINE,
    ),
    "chi_squared": _fixed(
        lambda x, k: x ** (k / 2 - 1) * exp(-x / 2) / (2 ** (k / 2) * gamma(k / 2)), HALF_LINE
    ),
    "crystal_ball": _crystal_ball,
    "dagum": _scaled(lambda z, p, a: a * p * z ** (a * p - 1) / (z**a + 1) ** (p + 1)),
    "davis": _placed(lambda z, n: z ** (-1 - n) / (expm1(1 / z) * gamma(n) * zeta(n)), HALF_LINE),
    "erlang": _fixed(lambda x, k, r: r**k * x ** (k - 1) * exp(-r * x) / factorial(k - 1), HALF_LINE),
    "exp_modified_normal": _fixed(_ex_gaussian, LINE),
    "exponential": _fixed(lambda x, r: r * exp(-r * x), HALF_LINE),
    "exponentiated_weibull": _scaled(
        lambda z, a, c: a * c * (-expm1(-(z**c))) ** (a - 1) * exp(-(z**c)) * z ** (c - 1)
    ),
    "f_distribution": _fixed(_f, HALF_LINE),
    "fisher_z": _fixed(lambda x, m, n: 2 * exp(2 * x) * _f(exp(2 * x), m, n), LINE),
    "folded_cauchy": _fixed(
        lambda x, m, s: sum(s / (pi * (s**2 + (y - m) ** 2)) for y in (x, -x)), HALF_LINE
    ),
    "folded_normal": _fixed(lambda x, m, s: npdf(x, m, s) + npdf(-x, m, s), HALF_LINE),
    "frechet": _scaled(lambda z, k: k * z ** (-1 - k) * exp(-(z**-k))),
    "gamma": _scaled(_gamma),
    "gauss_hypergeometric": lambda a, b, c, z: _fixed(
        lambda x, mass: _beta(x, a, b) * (1 + z * x) ** -c / mass, UNIT
    )(hyp2f1(c, a, a + b, -z)),
    "generalised_exponential": _fixed(
        lambda x, a, b, c: (a - b * expm1(-c * x)) * exp(-(a + b) * x - b / c * expm1(-c * x)), HALF_LINE
    ),
    "generalised_extreme_value": _extreme_value,
    "generalised_gamma": _scaled(lambda z, a, c: abs(c) * z ** (c * a - 1) * exp(-(z**c)) / gamma(a)),
    "generalised_hyperbolic": _fixed(_hyperbolic, LINE),
    "generalised_inverse_gaussian": _scaled(
        lambda z, p, b: z ** (p - 1) * exp(-b * (z + 1 / z) / 2) / (2 * besselk(p, b))
    ),
    "generalised_logistic": _placed(lambda z, c: c * exp(-z) / (1 + exp(-z)) ** (c + 1)),
    "generalised_normal": _placed(lambda z, b: b * exp(-(abs(z) ** b)) / (2 * gamma(1 / b)), [-inf, 0, inf]),
    "generalised_pareto": lambda c, *place: _placed(
        lambda z: (1 + c * z) ** (-1 / c - 1), [0, inf if c > 0 else -1 / c]
    )(*place),
    "gompertz": _scaled(lambda z, c: c * exp(c + z - c * exp(z))),
    "gumbel": _placed(lambda z: exp(-z - exp(-z))),
    "gumbel_min": _placed(lambda z: exp(z - exp(z))),
    "half_normal": _scaled(lambda z: 2 * npdf(z)),
    "hyperbolic_secant": _placed(lambda z: sech(z) / pi),
    "inverse_gamma": _scaled(lambda z, k: z ** (-k - 1) * exp(-1 / z) / gamma(k)),
    "inverse_gaussian": _fixed(
        lambda x, m, s: sqrt(s / (2 * pi * x**3)) * exp(-s * (x - m) ** 2 / (2 * m**2 * x)), HALF_LINE
    ),
    "johnson_sb": _between(
        lambda x, a, b, s, t: b * (t - s) / ((x - s) * (t - x)) * npdf(a + b * log((x - s) / (t - x)))
    ),
    "johnson_su": _placed(lambda z, a, b: b / sqrt(z**2 + 1) * npdf(a + b * asinh(z))),
    "jones_faddy_t": _fixed(_jones_faddy, LINE),
    "kappa4": _kappa4,
    "kolmogorov": _scaled(_kolmogorov),
    "kumaraswamy": _fixed(lambda x, a, b: a * b * x ** (a - 1) * (1 - x**a) ** (b - 1), UNIT),
    "landau": _placed(_landau),
    "laplace": _placed(lambda z: exp(-abs(z)) / 2, [-inf, 0, inf]),
    "levy": _placed(lambda z: exp(-1 / (2 * z)) / sqrt(2 * pi * z**3), HALF_LINE),
    "log_cauchy": _fixed(lambda x, m, s: s / (pi * x * ((log(x) - m) ** 2 + s**2)), HALF_LINE),
    "log_logistic": _scaled(lambda z, k: k * z ** (k - 1) / (1 + z**k) ** 2),
    "logistic": _placed(lambda z: sech(z / 2) ** 2 / 4),
    "logit_normal": _fixed(lambda x, m, s: npdf(log(x / (1 - x)), m, s) / (x * (1 - x)), UNIT),
    "lognormal": _fixed(lambda x, m, s: npdf(log(x), m, s) / x, HALF_LINE),
    "lomax": _scaled(lambda z, k: k * (1 + z) ** (-k - 1)),
    "maxwell": _scaled(lambda z: sqrt(2 / pi) * z**2 * exp(-(z**2) / 2)),
    "moyal": _placed(lambda z: exp(-(z + exp(-z)) / 2) / sqrt(2 * pi)),
    "nakagami": _fixed(
        lambda x, m, w: 2 * m**m / (gamma(m) * w**m) * x ** (2 * m - 1) * exp(-m * x**2 / w), HALF_LINE
    ),
    "noncentral_chi_squared": _fixed(
        lambda x, k, n: _gamma(x / 2, k / 2) / 2 * exp(-n / 2) * hyp0f1(k / 2, n * x / 4), HALF_LINE
    ),
    "noncentral_f": _fixed(
        lambda x, m, n, c: (
            _f(x, m, n) * exp(-c / 2) * hyp1f1((m + n) / 2, m / 2, c * m * x / (2 * (m * x + n)))
        ),
        HALF_LINE,
    ),
    "noncentral_t": _fixed(_noncentral_t, LINE),
    "normal": _placed(lambda z: exp(-(z**2) / 2) / sqrt(2 * pi)),
    "normal_inverse_gaussian": _fixed(lambda x, a, b: _hyperbolic(x, -mp.one / 2, a, b), LINE),
    "pareto": _scaled(lambda z, k: k / z ** (k + 1), [1, inf]),
    "power_function": _between(lambda x, k, a, b: k * (x - a) ** (k - 1) / (b - a) ** k),
    "power_normal": _placed(lambda z, c: c * npdf(z) * ncdf(-z) ** (c - 1)),
    "quadratic_u": _between(lambda x, a, b: 12 / (b - a) ** 3 * (x - (a + b) / 2) ** 2),
    "raised_cosine": _placed(lambda z: cos(pi * z / 2) ** 2, [-1, 1]),
    "rayleigh": _scaled(lambda z: z * exp(-(z**2) / 2)),
    "reciprocal": _between(lambda x, a, b: 1 / (x * (log(b) - log(a)))),
    "relativistic_breit_wigner": _fixed(_breit_wigner, HALF_LINE),
    "rice": _fixed(
        lambda x, n, s: x / s**2 * exp(-(x**2 + n**2) / (2 * s**2)) * besseli(0, x * n / s**2), HALF_LINE
    ),
    "shifted_gompertz": _scaled(lambda z, c: exp(-z - c * exp(-z)) * (1 + c * (1 - exp(-z)))),
    "skew_normal": _placed(lambda z, a: 2 * npdf(z) * ncdf(a * z)),
    "student_t": _placed(
        lambda z, n: gamma((n + 1) / 2) / (sqrt(n * pi) * gamma(n / 2)) * (1 + z**2 / n) ** (-(n + 1) / 2)
    ),
    "trapezoidal": _trapezoid,
    "triangular": lambda a, c, b: _trapezoid(a, c, c, b),
    "tukey_lambda": _tukey,
    "uniform": _between(lambda x, a, b: 1 / (b - a)),
    "uniform_sum": _irwin_hall,
    "von_mises": lambda m, k: _fixed(lambda x, mass: exp(k * cos(x - m)) / mass, [0, 2 * pi])(
        2 * pi * besseli(0, k)
    ),
    "weibull": _scaled(lambda z, k: k * z ** (k - 1) * exp(-(z**k))),
    "wigner_semicircle": _scaled(lambda z: 2 / pi * sqrt(1 - z**2), [-1, 1]),
    "wrapped_cauchy": lambda s: _fixed(
        lambda x, c: (1 - c**2) / (2 * pi * (1 + c**2 - 2 * c * cos(x))), [0, 2 * pi]
    )((1 - s) / (1 + s)),
}


def mass(density, cuts, low, high):
    """The mass between two points. Quadrature's tolerance is absolute, so each part is scaled to about 1."""
    low, high = max(low, cuts[0]), min(high, cuts[-1])
    total = 0
    for start, end in pairwise([low, *(cut for cut in cuts if low < cut < high), high]):
        if start < end:
            unit = density(start + (end - start) / 3)
            total += (end - start) * unit * _unit_integral(density, start, end, unit)
    return total


def _unit_integral(density, start, end, unit):
    return quad(
        lambda t: density(start + (end - start) * t) / unit, [0, 1], method="gauss-legendre", maxdegree=3
    )
