"""How the parameters of sympy.stats and scipy.stats map onto ours."""

from collections.abc import Callable
from typing import Any

from sympy import Expr, log, oo, pi

from infogap.errors import InputError

# A call of the grammar: its name, then its arguments, which are sympy expressions or forms.
Form = tuple[Any, ...]
Convention = Callable[..., Form]


def _same(name: str) -> Convention:
    return lambda *arguments: (name, *arguments)


def _shifted(name: str) -> Convention:
    """Ours has scipy's shapes and its scale, but no loc."""
    return lambda *given: ("shifted", (name, *given[:-2], given[-1]), given[-2])


def _placed(standard: Convention) -> Convention:
    """Ours has neither loc nor scale."""
    return lambda *given: ("shifted", ("scaled", standard(*given[:-2]), given[-1]), given[-2])


def _sympy_gumbel(scale: Expr, loc: Expr, minimum: Any) -> Form:
    if minimum not in (True, False):
        raise InputError("the `minimum` of a Gumbel variable must be True or False")
    return ("gumbel_min" if minimum else "gumbel", loc, scale)


def _generalised_pareto(c: Expr, loc: Expr, scale: Expr) -> Form:
    if c == 0:
        return ("shifted", ("exponential", 1 / scale), loc)
    if c > 0:
        return ("shifted", ("lomax", 1 / c, scale / c), loc)
    return ("shifted", ("scaled", ("kumaraswamy", 1, -1 / c), -scale / c), loc)


def _extreme_value(c: Expr, loc: Expr, scale: Expr) -> Form:
    if c > 0:
        raise InputError("the catalogue has no family for genextreme with c > 0; type it as cdf(…)")
    return ("gumbel", loc, scale) if c == 0 else ("shifted", ("frechet", -1 / c, -scale / c), loc + scale / c)


def _truncated_pareto(b: Expr, c: Expr, loc: Expr, scale: Expr) -> Form:
    return ("shifted", ("pareto", b, scale) if c == oo else ("bounded_pareto", b, scale, c * scale), loc)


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
    "arcsine": lambda loc, s: ("arcsin", loc, loc + s),
    "beta": _placed(_same("beta")),
    "betaprime": _placed(_same("beta_prime")),
    "burr": lambda c, d, loc, s: ("shifted", ("dagum", d, c, s), loc),
    "burr12": _shifted("burr_xii"),
    "cauchy": _same("cauchy"),
    "chi": _placed(_same("chi")),
    "chi2": _placed(_same("chi_squared")),
    "cosine": lambda loc, s: ("raised_cosine", loc, pi * s),
    "erlang": _shifted("gamma"),
    "expon": lambda loc, s: ("shifted", ("exponential", 1 / s), loc),
    "exponnorm": lambda k, loc, s: ("exp_modified_normal", loc, s, 1 / (k * s)),
    "f": _placed(_same("f_distribution")),
    "fatiguelife": _shifted("birnbaum_saunders"),
    "fisk": _shifted("log_logistic"),
    "gamma": _shifted("gamma"),
    "genextreme": _extreme_value,
    "gennorm": _same("generalised_normal"),
    "genpareto": _generalised_pareto,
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
    "laplace": _same("laplace"),
    "levy": _same("levy"),
    "logistic": _same("logistic"),
    "lognorm": lambda sigma, loc, s: ("shifted", ("lognormal", log(s), sigma), loc),
    "loguniform": lambda a, b, loc, s: ("shifted", ("reciprocal", a * s, b * s), loc),
    "lomax": _shifted("lomax"),
    "maxwell": _shifted("maxwell"),
    "mielke": lambda k, c, loc, s: ("shifted", ("dagum", k / c, c, s), loc),
    "moyal": _same("moyal"),
    "nakagami": lambda nu, loc, s: ("shifted", ("nakagami", nu, s**2), loc),
    "norm": _same("normal"),
    "pareto": _shifted("pareto"),
    "powerlaw": lambda a, loc, s: ("power_function", a, loc, loc + s),
    "rayleigh": _shifted("rayleigh"),
    "reciprocal": lambda a, b, loc, s: ("shifted", ("reciprocal", a * s, b * s), loc),
    "rice": lambda b, loc, s: ("shifted", ("rice", b * s, s), loc),
    "semicircular": lambda loc, s: ("shifted", ("wigner_semicircle", s), loc),
    "skewnorm": _same("skew_normal"),
    "t": _same("student_t"),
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
    "uniform": lambda loc, s: ("uniform", loc, loc + s),
    # scipy's vonmises repeats along the whole line; this is the one turn about loc.
    "vonmises": _placed(lambda kappa: ("shifted", ("von_mises", pi, kappa), -pi)),
    "vonmises_line": _placed(lambda kappa: ("shifted", ("von_mises", pi, kappa), -pi)),
    "wald": lambda loc, s: ("shifted", ("inverse_gaussian", s, s), loc),
    "weibull_min": _shifted("weibull"),
}
