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


def same(name: str) -> Convention:
    """Ours takes the same arguments."""
    return lambda *arguments: (name, *arguments)


def _with_loc(name: str) -> Convention:
    """Ours has scipy's shapes and its scale, but no loc."""
    return lambda *given: ("shifted", (name, *given[:-2], given[-1]), given[-2])


def _with_loc_scale(standard: Convention) -> Convention:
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
    **{theirs: same(ours) for theirs, ours in _SAME_IN_SYMPY.items()},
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
    "alpha": _with_loc_scale(lambda a: ("transformed", ("truncated", ("normal", a, 1), 0, oo), 1 / X)),
    "anglit": _with_loc_scale(lambda: ("pdf", cos(2 * X), -pi / 4, pi / 4)),
    "arcsine": lambda loc, s: ("arcsin", loc, loc + s),
    "argus": _with_loc_scale(
        lambda chi: ("transformed", ("truncated", ("gamma", 3 * _HALF, 2 / chi**2), 0, 1), sqrt(1 - X))
    ),
    "beta": _with_loc_scale(same("beta")),
    "betaprime": _with_loc_scale(same("beta_prime")),
    "bradford": _with_loc_scale(
        lambda c: ("transformed", ("uniform", 0, 1), ("*", ("expm1", ("*", X, ("log1p", c))), 1 / c))
    ),
    "burr": lambda c, d, loc, s: ("shifted", ("dagum", d, c, s), loc),
    "burr12": _with_loc("burr_xii"),
    "cauchy": same("cauchy"),
    "chi": _with_loc_scale(same("chi")),
    "chi2": _with_loc_scale(same("chi_squared")),
    "cosine": lambda loc, s: ("raised_cosine", loc, pi * s),
    "crystalball": same("crystal_ball"),
    "dgamma": _with_loc_scale(lambda a: _two_sided(("gamma", a, 1))),
    "dpareto_lognorm": _with_loc_scale(_double_pareto_lognormal),
    "dweibull": _with_loc_scale(lambda c: _two_sided(("weibull", c, 1))),
    "erlang": _with_loc("gamma"),
    "expon": lambda loc, s: ("shifted", ("exponential", 1 / s), loc),
    "exponnorm": lambda k, loc, s: ("exp_modified_normal", loc, s, 1 / (k * s)),
    "exponpow": _with_loc_scale(lambda b: ("transformed", ("gompertz", 1, 1), X ** (1 / b))),
    "exponweib": _with_loc("exponentiated_weibull"),
    "f": _with_loc_scale(same("f_distribution")),
    "fatiguelife": _with_loc("birnbaum_saunders"),
    "fisk": _with_loc("log_logistic"),
    "foldcauchy": lambda c, loc, s: ("shifted", ("folded_cauchy", c * s, s), loc),
    "foldnorm": lambda c, loc, s: ("shifted", ("folded_normal", c * s, s), loc),
    "gamma": _with_loc("gamma"),
    "gausshyper": _with_loc_scale(same("gauss_hypergeometric")),
    "genexpon": _with_loc_scale(same("generalised_exponential")),
    "genextreme": lambda c, loc, s: ("generalised_extreme_value", -c, loc, s),
    "gengamma": _with_loc("generalised_gamma"),
    "genhalflogistic": _with_loc_scale(lambda c: ("truncated", ("kappa4", -1, c), 0, oo)),
    "genhyperbolic": _with_loc_scale(same("generalised_hyperbolic")),
    "geninvgauss": _with_loc("generalised_inverse_gaussian"),
    "genlogistic": same("generalised_logistic"),
    "gennorm": same("generalised_normal"),
    "genpareto": same("generalised_pareto"),
    "gibrat": lambda loc, s: ("shifted", ("lognormal", log(s), 1), loc),
    "gompertz": _with_loc("gompertz"),
    "gumbel_l": same("gumbel_min"),
    "gumbel_r": same("gumbel"),
    "halfcauchy": lambda loc, s: ("truncated", ("cauchy", loc, s), loc, oo),
    "halfgennorm": lambda beta, loc, s: ("truncated", ("generalised_normal", beta, loc, s), loc, oo),
    "halflogistic": lambda loc, s: ("truncated", ("logistic", loc, s), loc, oo),
    "halfnorm": _with_loc("half_normal"),
    "hypsecant": same("hyperbolic_secant"),
    "invgamma": _with_loc("inverse_gamma"),
    "invgauss": lambda mu, loc, s: ("shifted", ("inverse_gaussian", mu * s, s), loc),
    "invweibull": _with_loc("frechet"),
    "irwinhall": _with_loc_scale(same("uniform_sum")),
    "jf_skew_t": _with_loc_scale(same("jones_faddy_t")),
    "johnsonsb": lambda a, b, loc, s: ("johnson_sb", a, b, loc, loc + s),
    "johnsonsu": same("johnson_su"),
    "kappa3": _with_loc_scale(lambda a: ("dagum", 1 / a, a, ("^", a, 1 / a))),
    "kappa4": _with_loc_scale(same("kappa4")),
    "ksone": _with_loc_scale(lambda n: _only("ksone", ("uniform", 0, 1), n == 1)),
    "kstwo": _with_loc_scale(lambda n: _only("kstwo", ("uniform", _HALF, 1), n == 1)),
    "kstwobign": _with_loc("kolmogorov"),
    "landau": same("landau"),
    "laplace": same("laplace"),
    "laplace_asymmetric": _with_loc_scale(lambda kappa: _two_scales("laplace", kappa, 1 / kappa)),
    "levy": same("levy"),
    "levy_l": _with_loc_scale(lambda: _reflected(("levy", 0, 1))),
    "levy_stable": _stable,
    "loggamma": _with_loc_scale(lambda c: ("transformed", ("gamma", c, 1), log(X))),
    "logistic": same("logistic"),
    "loglaplace": _with_loc_scale(lambda c: ("transformed", ("laplace", 0, 1 / c), exp(X))),
    "lognorm": lambda sigma, loc, s: ("shifted", ("lognormal", log(s), sigma), loc),
    "loguniform": lambda a, b, loc, s: ("shifted", ("reciprocal", a * s, b * s), loc),
    "lomax": _with_loc("lomax"),
    "maxwell": _with_loc("maxwell"),
    "mielke": lambda k, c, loc, s: ("shifted", ("dagum", k / c, c, s), loc),
    "moyal": same("moyal"),
    "nakagami": lambda nu, loc, s: ("shifted", ("nakagami", nu, s**2), loc),
    "ncf": _with_loc_scale(same("noncentral_f")),
    "nct": _with_loc_scale(same("noncentral_t")),
    "ncx2": _with_loc_scale(same("noncentral_chi_squared")),
    "norm": same("normal"),
    "norminvgauss": _with_loc_scale(same("normal_inverse_gaussian")),
    "pareto": _with_loc("pareto"),
    "pearson3": _with_loc_scale(_pearson3),
    "powerlaw": lambda a, loc, s: ("power_function", a, loc, loc + s),
    "powerlognorm": _with_loc_scale(lambda c, s: ("transformed", ("power_normal", c, 0, s), exp(X))),
    "powernorm": same("power_normal"),
    "rayleigh": _with_loc("rayleigh"),
    "rdist": lambda c, loc, s: placed(("beta", c / 2, c / 2), loc - s, 2 * s),
    "recipinvgauss": _with_loc_scale(lambda mu: ("transformed", ("inverse_gaussian", mu, 1), 1 / X)),
    "reciprocal": lambda a, b, loc, s: ("shifted", ("reciprocal", a * s, b * s), loc),
    "rel_breitwigner": lambda rho, loc, s: ("shifted", ("relativistic_breit_wigner", rho * s, s), loc),
    "rice": lambda b, loc, s: ("shifted", ("rice", b * s, s), loc),
    "semicircular": lambda loc, s: ("shifted", ("wigner_semicircle", s), loc),
    "skewcauchy": _with_loc_scale(lambda a: _two_scales("cauchy", 1 - a, 1 + a)),
    "skewnorm": same("skew_normal"),
    "studentized_range": _with_loc_scale(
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
    "tukeylambda": _with_loc_scale(same("tukey_lambda")),
    "uniform": lambda loc, s: ("uniform", loc, loc + s),
    # scipy's vonmises repeats along the whole line; this is the one turn about loc.
    "vonmises": _with_loc_scale(_von_mises),
    "vonmises_line": _with_loc_scale(_von_mises),
    "wald": lambda loc, s: ("shifted", ("inverse_gaussian", s, s), loc),
    "weibull_max": _with_loc_scale(lambda c: _reflected(("weibull", c, 1))),
    "weibull_min": _with_loc("weibull"),
    "wrapcauchy": _with_loc_scale(lambda c: ("wrapped_cauchy", (1 - c) / (1 + c))),
}
