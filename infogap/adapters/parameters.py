"""How the parameters of sympy.stats and scipy.stats map onto ours."""

from collections.abc import Callable
from typing import Any

from sympy import Expr, S, Symbol, cos, exp, log, oo, pi, sqrt

from infogap.errors import InputError

# A call of the grammar: its name, then its arguments, which are sympy expressions or forms.
Form = tuple[Any, ...]
Convention = Callable[..., Form]


X = Symbol("x")
_HALF = S.Half


def placed(form: Form, loc: Expr, scale: Expr) -> Form:
    """The law of loc + scale·X."""
    if scale.is_negative:
        form, scale = _reflected(form), -scale
    return ("shifted", ("scaled", form, scale), loc)


def mixed(*shares: tuple[Expr, Form]) -> Form:
    return ("+", *(("*", weight, form) for weight, form in shares))


def _reflected(form: Form) -> Form:
    return ("transformed", form, -X)


def _two_sided(form: Form) -> Form:
    return mixed((_HALF, _reflected(form)), (_HALF, form))


def _two_scales(name: str, left: Expr, right: Expr) -> Form:
    """A symmetric family with a scale for each side of 0, and a density that is continuous there."""
    return mixed(
        (left / (left + right), ("truncated", (name, 0, left), -oo, 0)),
        (right / (left + right), ("truncated", (name, 0, right), 0, oo)),
    )


def _same(name: str) -> Convention:
    return lambda *arguments: (name, *arguments)


def _shifted(name: str) -> Convention:
    """Ours has scipy's shapes and its scale, but no loc."""
    return lambda *given: ("shifted", (name, *given[:-2], given[-1]), given[-2])


def _placed(standard: Convention) -> Convention:
    """Ours has neither loc nor scale."""
    return lambda *given: placed(standard(*given[:-2]), *given[-2:])


def _sympy_gumbel(scale: Expr, loc: Expr, minimum: Any) -> Form:
    if minimum not in (True, False):
        raise InputError("the `minimum` of a Gumbel variable must be True or False")
    return ("gumbel_min" if minimum else "gumbel", loc, scale)


def _truncated_pareto(b: Expr, c: Expr, loc: Expr, scale: Expr) -> Form:
    if b < 0:
        return placed(("truncated", ("power_function", -b, 0, c), 1, c), loc, scale)
    return ("shifted", ("pareto", b, scale) if c == oo else ("bounded_pareto", b, scale, c * scale), loc)


def _von_mises(kappa: Expr) -> Form:
    return ("shifted", ("von_mises", pi, kappa), -pi) if kappa else ("uniform", -pi, pi)


def _pearson3(skew: Expr) -> Form:
    return placed(("gamma", 4 / skew**2, 1), -2 / skew, skew / 2) if skew else ("normal", 0, 1)


def _double_pareto_lognormal(u: Expr, s: Expr, a: Expr, b: Expr) -> Form:
    return mixed(
        (b / (a + b), ("transformed", ("exp_modified_normal", u, s, a), exp(X))),
        (a / (a + b), ("transformed", ("exp_modified_normal", -u, s, b), exp(-X))),
    )


_FINITE_SAMPLE = "its formula changes at about n points; its limit, kstwobign, is accepted"
# The cases of each that we have, and why we have no others.
PARTLY = {
    "ksone": ("n = 1", _FINITE_SAMPLE),
    "kstwo": ("n = 1", _FINITE_SAMPLE),
    "levy_stable": (
        "the normal, Cauchy, Lévy and Landau cases",
        "its density is an oscillating integral, with no certified method here",
    ),
    "studentized_range": ("k = 2", "its tails are double integrals, and quadrature here is in one variable"),
}


def _only(name: str, form: Form, is_known: bool) -> Form:
    if not is_known:
        raise InputError("scipy's {} is accepted only for {}: {}".format(name, *PARTLY[name]))
    return form


def _stable(alpha: Expr, beta: Expr, loc: Expr, scale: Expr) -> Form:
    if alpha == 2:
        return ("normal", loc, sqrt(2) * scale)
    if (alpha, beta) == (1, 0):
        return ("cauchy", loc, scale)
    if alpha == 1:  # in the parameterization S1, the scale also moves it
        loc += 2 / pi * beta * scale * log(scale)
    form = placed(("landau" if alpha == 1 else "levy", 0, 1), loc, beta * scale)
    return _only("levy_stable", form, alpha in (1, _HALF) and abs(beta) == 1)


_SAME_IN_SYMPY = {
    "Arcsin": "arcsin",
    "Benini": "benini",
    "Beta": "beta",
    "BetaNoncentral": "beta_noncentral",
    "BetaPrime": "beta_prime",
    "BoundedPareto": "bounded_pareto",
    "Cauchy": "cauchy",
    "Chi": "chi",
    "ChiNoncentral": "chi_noncentral",
    "ChiSquared": "chi_squared",
    "Dagum": "dagum",
    "ExGaussian": "exp_modified_normal",
    "Exponential": "exponential",
    "FDistribution": "f_distribution",
    "FisherZ": "fisher_z",
    "Gamma": "gamma",
    "GammaInverse": "inverse_gamma",
    "GaussianInverse": "inverse_gaussian",
    "Kumaraswamy": "kumaraswamy",
    "Laplace": "laplace",
    "Levy": "levy",
    "LogCauchy": "log_cauchy",
    "Logistic": "logistic",
    "LogitNormal": "logit_normal",
    "LogNormal": "lognormal",
    "Lomax": "lomax",
    "Maxwell": "maxwell",
    "Moyal": "moyal",
    "Nakagami": "nakagami",
    "Normal": "normal",
    "PowerFunction": "power_function",
    "QuadraticU": "quadratic_u",
    "RaisedCosine": "raised_cosine",
    "Rayleigh": "rayleigh",
    "Reciprocal": "reciprocal",
    "Trapezoidal": "trapezoidal",
    "Uniform": "uniform",
    "UniformSum": "uniform_sum",
    "VonMises": "von_mises",
    "WignerSemicircle": "wigner_semicircle",
}

# By the name of sympy's class, without "Distribution". Its Erlang and Wald are Gamma and GaussianInverse.
SYMPY: dict[str, Convention] = {
    **{theirs: _same(ours) for theirs, ours in _SAME_IN_SYMPY.items()},
    "Davis": lambda b, n, mu: ("davis", n, mu, b),
    "ExponentialPower": lambda mu, alpha, beta: ("generalised_normal", beta, mu, alpha),
    "Frechet": lambda a, s, m: ("shifted", ("frechet", a, s), m),
    "Gompertz": lambda b, eta: ("gompertz", eta, 1 / b),
    "Gumbel": _sympy_gumbel,
    "LogLogistic": lambda alpha, beta: ("log_logistic", beta, alpha),
    "Pareto": lambda xm, alpha: ("pareto", alpha, xm),
    "ShiftedGompertz": lambda b, eta: ("shifted_gompertz", eta, 1 / b),
    "StudentT": lambda nu: ("student_t", nu, 0, 1),
    "Triangular": lambda a, b, c: ("triangular", a, c, b),
    "Weibull": lambda alpha, beta: ("weibull", beta, alpha),
}

# Each takes scipy's shapes, then loc and scale.
SCIPY: dict[str, Convention] = {
    "alpha": _placed(lambda a: ("transformed", ("truncated", ("normal", a, 1), 0, oo), 1 / X)),
    "anglit": _placed(lambda: ("pdf", cos(2 * X), -pi / 4, pi / 4)),
    "arcsine": lambda loc, s: ("arcsin", loc, loc + s),
    "argus": _placed(
        lambda chi: ("transformed", ("truncated", ("gamma", 3 * _HALF, 2 / chi**2), 0, 1), sqrt(1 - X))
    ),
    "beta": _placed(_same("beta")),
    "betaprime": _placed(_same("beta_prime")),
    "bradford": _placed(
        lambda c: ("transformed", ("uniform", 0, 1), ("*", ("expm1", ("*", X, ("log1p", c))), 1 / c))
    ),
    "burr": lambda c, d, loc, s: ("shifted", ("dagum", d, c, s), loc),
    "burr12": _shifted("burr_xii"),
    "cauchy": _same("cauchy"),
    "chi": _placed(_same("chi")),
    "chi2": _placed(_same("chi_squared")),
    "cosine": lambda loc, s: ("raised_cosine", loc, pi * s),
    "crystalball": _same("crystal_ball"),
    "dgamma": _placed(lambda a: _two_sided(("gamma", a, 1))),
    "dpareto_lognorm": _placed(_double_pareto_lognormal),
    "dweibull": _placed(lambda c: _two_sided(("weibull", c, 1))),
    "erlang": _shifted("gamma"),
    "expon": lambda loc, s: ("shifted", ("exponential", 1 / s), loc),
    "exponnorm": lambda k, loc, s: ("exp_modified_normal", loc, s, 1 / (k * s)),
    "exponpow": _placed(lambda b: ("transformed", ("gompertz", 1, 1), X ** (1 / b))),
    "exponweib": _shifted("exponentiated_weibull"),
    "f": _placed(_same("f_distribution")),
    "fatiguelife": _shifted("birnbaum_saunders"),
    "fisk": _shifted("log_logistic"),
    "foldcauchy": lambda c, loc, s: ("shifted", ("folded_cauchy", c * s, s), loc),
    "foldnorm": lambda c, loc, s: ("shifted", ("folded_normal", c * s, s), loc),
    "gamma": _shifted("gamma"),
    "gausshyper": _placed(_same("gauss_hypergeometric")),
    "genexpon": _placed(_same("generalised_exponential")),
    "genextreme": lambda c, loc, s: ("generalised_extreme_value", -c, loc, s),
    "gengamma": _shifted("generalised_gamma"),
    "genhalflogistic": _placed(lambda c: ("truncated", ("kappa4", -1, c), 0, oo)),
    "genhyperbolic": _placed(_same("generalised_hyperbolic")),
    "geninvgauss": _shifted("generalised_inverse_gaussian"),
    "genlogistic": _same("generalised_logistic"),
    "gennorm": _same("generalised_normal"),
    "genpareto": _same("generalised_pareto"),
    "gibrat": lambda loc, s: ("shifted", ("lognormal", log(s), 1), loc),
    "gompertz": _shifted("gompertz"),
    "gumbel_l": _same("gumbel_min"),
    "gumbel_r": _same("gumbel"),
    "halfcauchy": lambda loc, s: ("truncated", ("cauchy", loc, s), loc, oo),
    "halfgennorm": lambda beta, loc, s: ("truncated", ("generalised_normal", beta, loc, s), loc, oo),
    "halflogistic": lambda loc, s: ("truncated", ("logistic", loc, s), loc, oo),
    "halfnorm": _shifted("half_normal"),
    "hypsecant": _same("hyperbolic_secant"),
    "invgamma": _shifted("inverse_gamma"),
    "invgauss": lambda mu, loc, s: ("shifted", ("inverse_gaussian", mu * s, s), loc),
    "invweibull": _shifted("frechet"),
    "irwinhall": _placed(_same("uniform_sum")),
    "jf_skew_t": _placed(_same("jones_faddy_t")),
    "johnsonsb": lambda a, b, loc, s: ("johnson_sb", a, b, loc, loc + s),
    "johnsonsu": _same("johnson_su"),
    "kappa3": _placed(lambda a: ("dagum", 1 / a, a, ("^", a, 1 / a))),
    "kappa4": _placed(_same("kappa4")),
    "ksone": _placed(lambda n: _only("ksone", ("uniform", 0, 1), n == 1)),
    "kstwo": _placed(lambda n: _only("kstwo", ("uniform", _HALF, 1), n == 1)),
    "kstwobign": _shifted("kolmogorov"),
    "landau": _same("landau"),
    "laplace": _same("laplace"),
    "laplace_asymmetric": _placed(lambda kappa: _two_scales("laplace", kappa, 1 / kappa)),
    "levy": _same("levy"),
    "levy_l": _placed(lambda: _reflected(("levy", 0, 1))),
    "levy_stable": _stable,
    "loggamma": _placed(lambda c: ("transformed", ("gamma", c, 1), log(X))),
    "logistic": _same("logistic"),
    "loglaplace": _placed(lambda c: ("transformed", ("laplace", 0, 1 / c), exp(X))),
    "lognorm": lambda sigma, loc, s: ("shifted", ("lognormal", log(s), sigma), loc),
    "loguniform": lambda a, b, loc, s: ("shifted", ("reciprocal", a * s, b * s), loc),
    "lomax": _shifted("lomax"),
    "maxwell": _shifted("maxwell"),
    "mielke": lambda k, c, loc, s: ("shifted", ("dagum", k / c, c, s), loc),
    "moyal": _same("moyal"),
    "nakagami": lambda nu, loc, s: ("shifted", ("nakagami", nu, s**2), loc),
    "ncf": _placed(_same("noncentral_f")),
    "nct": _placed(_same("noncentral_t")),
    "ncx2": _placed(_same("noncentral_chi_squared")),
    "norm": _same("normal"),
    "norminvgauss": _placed(_same("normal_inverse_gaussian")),
    "pareto": _shifted("pareto"),
    "pearson3": _placed(_pearson3),
    "powerlaw": lambda a, loc, s: ("power_function", a, loc, loc + s),
    "powerlognorm": _placed(lambda c, s: ("transformed", ("power_normal", c, 0, s), exp(X))),
    "powernorm": _same("power_normal"),
    "rayleigh": _shifted("rayleigh"),
    "rdist": lambda c, loc, s: placed(("beta", c / 2, c / 2), loc - s, 2 * s),
    "recipinvgauss": _placed(lambda mu: ("transformed", ("inverse_gaussian", mu, 1), 1 / X)),
    "reciprocal": lambda a, b, loc, s: ("shifted", ("reciprocal", a * s, b * s), loc),
    "rel_breitwigner": lambda rho, loc, s: ("shifted", ("relativistic_breit_wigner", rho * s, s), loc),
    "rice": lambda b, loc, s: ("shifted", ("rice", b * s, s), loc),
    "semicircular": lambda loc, s: ("shifted", ("wigner_semicircle", s), loc),
    "skewcauchy": _placed(lambda a: _two_scales("cauchy", 1 - a, 1 + a)),
    "skewnorm": _same("skew_normal"),
    "studentized_range": _placed(
        lambda k, df: _only("studentized_range", ("truncated", ("student_t", df, 0, sqrt(2)), 0, oo), k == 2)
    ),
    "t": lambda df, loc, s: ("normal", loc, s) if df == oo else ("student_t", df, loc, s),
    "trapezoid": lambda c, d, loc, s: ("trapezoidal", loc, loc + c * s, loc + d * s, loc + s),
    "triang": lambda c, loc, s: ("triangular", loc, loc + c * s, loc + s),
    "truncexpon": lambda b, loc, s: ("shifted", ("truncated", ("exponential", 1 / s), 0, b * s), loc),
    "truncnorm": lambda a, b, loc, s: ("truncated", ("normal", loc, s), loc + a * s, loc + b * s),
    "truncpareto": _truncated_pareto,
    "truncweibull_min": lambda c, a, b, loc, s: (
        "shifted",
        ("truncated", ("weibull", c, s), a * s, b * s),
        loc,
    ),
    "tukeylambda": _placed(_same("tukey_lambda")),
    "uniform": lambda loc, s: ("uniform", loc, loc + s),
    # scipy's vonmises repeats along the whole line; this is the one turn about loc.
    "vonmises": _placed(_von_mises),
    "vonmises_line": _placed(_von_mises),
    "wald": lambda loc, s: ("shifted", ("inverse_gaussian", s, s), loc),
    "weibull_max": _placed(lambda c: _reflected(("weibull", c, 1))),
    "weibull_min": _shifted("weibull"),
    "wrapcauchy": _placed(lambda c: ("wrapped_cauchy", (1 - c) / (1 + c))),
}
