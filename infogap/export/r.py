"""The formulas as an R script that needs no package beyond those that come with R."""

import textwrap

from infogap.export.code import TOLERANCE, functions, helpers_of, preamble
from infogap.export.derivation import Derivation
from infogap.export.writer import Function, Language, Writer

_SAME = "exp log sqrt sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh sign gamma"

_TEMPLATES = {
    **{name: f"{name}({{}})" for name in _SAME.split()},
    **{"cot": "1 / tan({})", "sec": "1 / cos({})", "csc": "1 / sin({})"},
    **{"coth": "1 / tanh({})", "sech": "1 / cosh({})", "csch": "1 / sinh({})"},
    **{"oo": "Inf", "-oo": "-Inf", "nan": "NaN", "True": "TRUE", "False": "FALSE"},
    "power": "{0:()}^{1:()}",
    "where": ".where({}, {}, {})",
    "And": "{0:()} & {1:()}",
    "Or": "{0:()} | {1:()}",
    "Not": "!{0:()}",
    "Abs": "abs({})",
    "Min": "pmin({}, {})",
    "Max": "pmax({}, {})",
    "atan2": "atan2({}, {})",
    "erf": ".erf({})",
    "erfc": "2 * stats::pnorm(-sqrt(2) * {0:()})",
    "zeta": ".zeta({})",
    "loggamma": "lgamma({})",
    "beta": "beta({}, {})",
    "lowergamma": "stats::pgamma({1}, {0}) * gamma({0})",
    "uppergamma": ".upper_gamma({}, {})",
    "expint": "({1:()}^({0:()} - 1) * .upper_gamma(1 - {0:()}, {1}))",
    "besseli": "besselI({1}, {0})",
    "besselk": "besselK({1}, {0})",
    "Integral": ".quad(function({}) {}, {}, {}{})",
    "lambert": ".lambert({}, {}, {})",
    "Phi": "stats::pnorm({})",
    "LogPhi": "stats::pnorm({}, log.p = TRUE)",
    "Probit": "stats::qnorm({})",
    "ExpPhi": ".exp_phi({}, {}, {})",
    "GammaP": "stats::pgamma({1}, {0})",
    "GammaQ": "stats::pgamma({1}, {0}, lower.tail = FALSE)",
    "BetaI": ".beta_i({}, {}, {}, {})",
    "GammaKernel": ".gamma_kernel({}, {})",
    "BetaKernel": ".beta_kernel({}, {}, {}, {})",
    "ScaledBesselI": ".scaled_bessel_i({}, {})",
    "Kummer": ".kummer({}, {}, {})",
    "SkewPhi": ".skew_phi({}, {})",
    "PartialTheta": ".partial_theta({}, {}, {})",
    "MarcumP": ".marcum({}, {}, {}, TRUE)",
    "MarcumQ": ".marcum({}, {}, {}, FALSE)",
    "Expit": "stats::plogis({})",
    "CauchyCdf": "stats::pcauchy({})",
    "Expm1": "expm1({})",
    "Log1p": "log1p({})",
    "Pow1p": "exp({1:()} * log1p({0}))",
    "Between": ".between({}, {}, {}, {})",
}

# Each is named with a leading dot, which no symbol of a user's has.
_HELPERS = {
    "erf": ".erf <- function(z) .where(abs(z) < 1e-9, z * 2 / sqrt(pi), sign(z) * stats::pgamma(z^2, 0.5))",
    "zeta": """\
# Riemann's zeta function above 1, by the Euler-Maclaurin formula.
.zeta <- Vectorize(function(s) {
  n <- 200
  rest <- n / (s - 1) - 1 / 2 + s / (12 * n) - s * (s + 1) * (s + 2) / (720 * n^3)
  if (isTRUE(s > 1)) sum((n:1)^-s) + rest * n^-s else NaN
})""",
    "beta_kernel": """\
# z^p*rest^q/B(p, q), where rest = 1 - z.
.beta_kernel <- function(p, q, z, rest) {
  n <- p + q
  .gamma_kernel(p, n * z) / .gamma_kernel(n, n) * .gamma_kernel(q, n * rest)
}""",
    "gamma_kernel": """\
# z^k*exp(-z)/Gamma(k).
.gamma_kernel <- function(k, z) k * stats::dgamma(z, k + 1)""",
    "beta_i": """\
# The regularised incomplete beta function, from the smaller of z and rest = 1 - z.
.beta_i <- function(p, q, z, rest) {
  .where(z <= rest, stats::pbeta(z, p, q), stats::pbeta(rest, q, p, lower.tail = FALSE))
}""",
    "between": """\
# The mass between two points, from the smaller pair of tails.
.between <- function(cdf_left, sf_left, cdf_right, sf_right) {
  .where(cdf_right < sf_left, cdf_right - cdf_left, sf_left - sf_right)
}""",
    "exp_phi": """\
# exp(c)*Phi(w), where reduced is c - w^2/2. Far down, by the continued fraction of Mills' ratio.
.exp_phi <- function(c, w, reduced) {
  fraction <- -w
  for (n in 40:1) fraction <- -w + n / fraction
  .where(w > -8, exp(c) * stats::pnorm(w), exp(reduced) / fraction / sqrt(2 * pi))
}""",
    "scaled_bessel_i": """\
# exp(-z)*I(z). Past 1e5, besselI gives up and returns 0.
.scaled_bessel_i <- function(order, z) .where(z > 1e5, NaN, besselI(z, order, expon.scaled = TRUE))""",
    "kummer": """\
# The confluent hypergeometric function 1F1, where no term of its series is negative.
.kummer <- Vectorize(function(p, q, z) {
  if (!isTRUE(p > 0 && q > 0 && z >= 0 && z * max(1, p / q) < 1e6)) return(NaN)
  j <- 0:(2 * z * max(1, p / q) + 100)
  1 + sum(cumprod((p + j) / (q + j) * z / (j + 1)))
})""",
    "partial_theta": """\
# A derivative of the sum of q^(k*(k + step)) over k >= 0, for a small q.
.partial_theta <- Vectorize(function(step, order, q) {
  n <- 0:8 * (0:8 + step)
  n <- n[n >= order]
  sum(choose(n, order) * factorial(order) * q^(n - order))
})""",
    "marcum": """\
# A noncentral chi-squared tail, as a Poisson mixture: pchisq loses the upper one far out.
.marcum <- Vectorize(function(k, m, z, lower) {
  peak <- max(m, if (!lower && is.finite(z) && z > 0) sqrt(m * z))
  if (!isTRUE(peak < 1e7)) return(NaN)
  j <- 0:(peak + 40 * sqrt(peak) + 100)
  sum(stats::dpois(j, m) * stats::pgamma(z, k + j, lower.tail = lower))
})""",
    "lambert": """\
# Lambert's W of sign*exp(size), which may itself overflow. With v = log|W|, v + W = size; that is convex or
# concave in v, so Newton's method closes in from one side.
.lambert <- Vectorize(function(sign, size, branch) {
  if (is.na(sign) || is.na(size)) return(NaN)
  if (size == -Inf && branch == 0) return(0)
  s <- if (sign > 0) 1 else -1
  if (if (s > 0) branch != 0 else size > -1) return(NaN)
  v <- if (s > 0 && size > 1) log(size) else if (branch == 0) size else log(-2 * size)
  for (n in 1:100) {
    step <- (v + s * exp(v) - size) / (1 + s * exp(v))
    if (!isTRUE(abs(step) > 1e-16 * abs(v))) break
    v <- v - step
  }
  if (abs(size) > 4 && v > 0) size - v else s * exp(v)
})""",
    "upper_gamma": """\
# The upper incomplete gamma function, which pgamma has only for k > 0.
.upper_gamma <- Vectorize(function(k, z) {
  if (isTRUE(k > 0)) return(stats::pgamma(z, k, lower.tail = FALSE) * gamma(k))
  .quad(function(t) exp((k - 1) * log(t) - t), z, Inf)
})""",
    "skew_phi": """\
# The skew-normal cdf, as the integral of its density.
.skew_phi <- function(shape, z) {
  .quad(function(t, a) 2 * stats::dnorm(t) * stats::pnorm(a * t), -Inf, z, shape)
}""",
    "quad": """\
# An integral with no closed form; NaN if the quadrature does not converge.
.quad <- function(integrand, low, high, ...) {
  one <- function(low, high, ...) {
    if (!isTRUE(low < high)) return(if (isTRUE(low == high)) 0 else NaN)
    edges <- c(low, if (low < 0 && 0 < high) 0, high)
    total <- c(0, 0)
    for (i in seq_along(edges)[-1]) for (side in c(1, -1)) {
      end <- edges[i - (side > 0)]
      outwards <- function(d) integrand(end + side * d, ...)
      if (is.finite(end)) total <- total + .outwards(outwards, (edges[i] - edges[i - 1]) / 2)
    }
    if (isTRUE(total[2] <= 1e-9 * abs(total[1]))) total[1] else NaN
  }
  mapply(one, low, high, ...)
}""",
    "outwards": """\
# The integral from 0 to reach, and its error. A scan in logarithms finds the mass at any scale.
.outwards <- function(f, reach) {
  top <- min(log(reach), 700)
  scan <- unique(pmin(10 * sinh(seq(-4.95, 4.95, length.out = 4001)), top))
  in_logs <- function(u) f(exp(u)) * exp(u)
  heights <- abs(in_logs(scan))
  heights[!is.finite(heights)] <- 0
  if (!any(heights > 0)) return(c(0, 0))
  live <- range(which(heights > 1e-30 * max(heights))) + c(-1, 1)
  mass <- cumsum(heights) / sum(heights)
  marks <- findInterval(c(1e-8, 1e-3, 0.1, 0.5, 0.9, 0.999, 1 - 1e-8), mass) + 1
  cuts <- scan[sort(unique(pmax(1, pmin(c(live, marks), length(scan)))))]
  over <- function(g, low, high) tryCatch({
    part <- stats::integrate(g, low, high, rel.tol = 1e-12, abs.tol = 0, stop.on.error = FALSE)
    c(part$value, part$abs.error)
  }, error = function(failure) c(NaN, NaN))
  total <- c(0, 0)
  for (i in seq_along(cuts)[-1]) total <- total + over(in_logs, cuts[i - 1], cuts[i])
  if (!isTRUE(total[2] <= 1e-9 * abs(total[1]))) {  # the logarithm leads too close to a singular end
    total <- over(f, 0, reach)
    if (!isTRUE(abs(sum(heights * c(0, diff(scan))) - total[1]) < 0.1 * total[1])) total[2] <- Inf
  }
  total + c(0, 1e3 * (heights[1] + heights[length(scan)] * (top == 700)))  # what the scan could not reach
}""",
    "where": """\
# As ifelse, but as long as the longest of its arguments.
.where <- function(test, yes, no) {
  size <- if (length(test) && length(yes) && length(no)) max(length(test), length(yes), length(no)) else 0
  ifelse(rep_len(test, size), yes, no)
}""",
}

# R looks a function up apart from a number of the same name, so only its keywords need keeping clear.
_KEYWORDS = """if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA NA_integer_ NA_real_
    NA_character_ NA_complex_ sf1 cdf2 pdf1 pdf2"""

_R = Language(_TEMPLATES, "{} <- {}", frozenset(_KEYWORDS.split()))

_SELF_TEST = f"""\
# Compare with the reference values, and return how many there are.
self_test <- function() {{
  for (row in REFERENCE) {{
    found <- do.call(row[[1]], as.list(row[[2]]))
    if (!isTRUE(abs(found - row[[3]]) <= {TOLERANCE} * abs(row[[3]]))) {{
      stop(sprintf("%s is %.17g, not %.17g", row[[1]], found, row[[3]]))
    }}
  }}
  length(REFERENCE)
}}

if (sys.nframe() == 0 && !interactive()) cat(self_test(), "reference values agree\\n")"""


def render(derivation: Derivation) -> str:
    found = functions(derivation)
    code = "\n\n".join(map(_definition, found))
    rows = ",\n".join(
        f'  list("{own.name}", c({", ".join(map(repr, point))}), {value!r})'
        for own in found
        for point, value in own.references
    )
    comments = "\n".join(f"# {line}" for line in preamble(derivation))
    reference = (
        "# (function, arguments, value), each value computed in ball arithmetic and then rounded.\n"
        f"REFERENCE <- list(\n{rows}\n)"
    )
    return "\n\n".join([comments, *helpers_of(code, _HELPERS), code, reference, _SELF_TEST]) + "\n"


def _definition(function: Function) -> str:
    body = Writer(_R, function).body
    lines = [f'stop("base R has no {", ".join(sorted(body.missing))}")'] if body.missing else []
    about = "".join(f"# {line}\n" for line in textwrap.wrap(body.about, 105))
    statements = "".join(f"  {line}\n" for line in [*lines, *body.lines, body.result])
    # Branches that are not taken are computed too, and would warn of their NaNs.
    head = f"{function.name} <- function({', '.join(body.arguments)}) suppressWarnings({{\n"
    return f"{about}{head}{statements}}})"
