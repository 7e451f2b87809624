"""The formulas as one C99 file that needs only the maths library."""

import re
import textwrap

from infogap.export.code import TOLERANCE, functions, helpers_of, preamble
from infogap.export.derivation import Derivation
from infogap.export.writer import Function, Language, Writer

_SAME = "exp log sqrt sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh erf erfc"

# Formulas that need one of these are compiled only if the user defines a macro of that name.
_LACKING = {
    "GammaP": "GammaP(shape, z), the regularised lower incomplete gamma function",
    "GammaQ": "GammaQ(shape, z), the regularised upper incomplete gamma function",
    "BetaI": "BetaI(p, q, z), the regularised incomplete beta function",
    "ScaledBesselI": "ScaledBesselI(order, z), exp(-z) times the modified Bessel function I",
    "Kummer": "Kummer(p, q, z), the confluent hypergeometric function 1F1",
    "SkewPhi": "SkewPhi(shape, z), the standard skew-normal cdf",
    "MarcumP": "MarcumP(k, m, z), the noncentral chi-squared cdf at 2z, with 2k degrees and noncentrality 2m",
    "MarcumQ": "MarcumQ(k, m, z), the noncentral chi-squared sf at 2z, with 2k degrees and noncentrality 2m",
    "Integral": "quadrature, for an integral with no closed form",
}

_TEMPLATES = {
    **{name: f"{name}({{}})" for name in _SAME.split()},
    **{name: f"{name}({{}}, {{}})" for name in ("GammaP", "GammaQ", "ScaledBesselI", "atan2")},
    **{name: f"{name}({{}}, {{}}, {{}})" for name in ("BetaI", "Kummer", "MarcumP", "MarcumQ")},
    **{"cot": "1.0 / tan({})", "sec": "1.0 / cos({})", "csc": "1.0 / sin({})"},
    **{"coth": "1.0 / tanh({})", "sech": "1.0 / cosh({})", "csch": "1.0 / sinh({})"},
    **{"oo": "INFINITY", "-oo": "-INFINITY", "nan": "NAN", "True": "1", "False": "0"},
    "SkewPhi": "SkewPhi({}, {})",
    "PartialTheta": "partial_theta({}, {}, {})",
    "power": "pow({}, {})",
    "where": "({0:()} ? {1} : {2})",
    "And": "{0:()} && {1:()}",
    "Or": "{0:()} || {1:()}",
    "Not": "!{0:()}",
    "Abs": "fabs({})",
    "sign": "(({0} > 0) - ({0} < 0))",
    "Min": "fmin({}, {})",
    "Max": "fmax({}, {})",
    "gamma": "tgamma({})",
    "loggamma": "lgamma({})",
    "beta": "exp(log_beta({}, {}))",
    "lowergamma": "GammaP({0}, {1}) * tgamma({0})",
    "uppergamma": "GammaQ({0}, {1}) * tgamma({0})",
    "lambert": "lambert({}, {}, {})",
    "Phi": "normal_cdf({})",
    "Probit": "probit({})",
    "WholeGammaP": "whole_gamma_p({}, {})",
    "ExpPhi": "exp_phi({}, {}, {})",
    "GammaKernel": "gamma_kernel({}, {})",
    "BetaKernel": "beta_kernel({}, {}, {}, {})",
    "CauchyCdf": "atan2(1.0, -{0:()}) / 3.141592653589793",
    "Expm1": "expm1({})",
    "Log1p": "log1p({})",
    "Pow1p": "exp({1:()} * log1p({0}))",
    "Between": "between({}, {}, {}, {})",
}

_HELPERS = {
    "beta_kernel": """\
// z^p*rest^q/B(p, q), where rest = 1 - z.
static inline double beta_kernel(double p, double q, double z, double rest) {
    const double n = p + q;
    return gamma_kernel(p, n * z) / gamma_kernel(n, n) * gamma_kernel(q, n * rest);
}""",
    "gamma_kernel": """\
// z^k*exp(-z)/Gamma(k). For a large k, Stirling's series cancels the large terms beforehand.
static inline double gamma_kernel(double k, double z) {
    if (k <= 60) return exp(k * log(z) - z - lgamma(k));
    const double d = (z - k) / k, stirling = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * k * k)) / (k * k)) / k;
    return exp(k * ((d > -0.5 ? log1p(d) : log(z / k)) - d) - stirling) * sqrt(k / 6.283185307179586);
}""",
    "partial_theta": """\
// A derivative of the sum of q^(k*(k + step)) over k >= 0, for a small q.
static inline double partial_theta(double step, double order, double q) {
    double total = 0;
    for (int k = 8; k >= 0; k--) {
        double n = k * (k + step), factor = 1;
        for (int j = 0; j < order; j++) factor *= n - j;
        if (n >= order) total += factor * pow(q, n - order);
    }
    return total;
}""",
    "whole_gamma_p": """\
// 1 - exp(-z)*(1 + z + ... + z^(n-1)/(n-1)!). Where that cancels, the rest of the series is summed.
static inline double whole_gamma_p(double n, double z) {
    double term = exp(-z), head = 0, rest = 0;
    if (term == 0) return 1;
    for (int j = 1; j <= n; j++) head += term, term *= z / j;
    if (!(z < n)) return 1 - head;
    for (double j = n + 1; rest + term > rest; j++) rest += term, term *= z / j;
    return rest;
}""",
    "probit": """\
// The inverse of normal_cdf. Its logarithm is concave, so Newton's method closes in from the left.
static inline double probit(double p) {
    if (!(p > 0 && p < 1)) return p == 0 ? -INFINITY : p == 1 ? INFINITY : NAN;
    const double q = fmin(p, 1 - p);
    double z = -sqrt(-2 * log(2 * q));
    for (int n = 0; n < 20; n++) {
        const double tail = normal_cdf(z);
        z -= log(tail / q) * exp(log(tail) + z * z / 2) * 2.5066282746310002;
    }
    return p > 0.5 ? -z : z;
}""",
    "normal_cdf": "static inline double normal_cdf(double z) { return erfc(-z * 0.7071067811865476) / 2; }",
    "log_beta": """\
static inline double log_beta(double p, double q) { return lgamma(p) + lgamma(q) - lgamma(p + q); }""",
    "between": """\
// The mass between two points, from the smaller pair of tails.
static inline double between(double cdf_left, double sf_left, double cdf_right, double sf_right) {
    return cdf_right < sf_left ? cdf_right - cdf_left : sf_left - sf_right;
}""",
    "exp_phi": """\
// exp(c)*Phi(w), where reduced is c - w^2/2. Far down, by the continued fraction of Mills' ratio.
static inline double exp_phi(double c, double w, double reduced) {
    if (w > -8) return exp(c) * erfc(-w * 0.7071067811865476) / 2;
    double fraction = -w;
    for (int n = 40; n > 0; n--) fraction = -w + n / fraction;
    return exp(reduced) / fraction / 2.5066282746310002;
}""",
    "lambert": """\
// Lambert's W of sign*exp(size), which may itself overflow. With v = log|W|, v + W = size; that is convex or
// concave in v, so Newton's method closes in from one side.
static inline double lambert(double sign, double size, double branch) {
    const double s = sign > 0 ? 1 : -1;
    if (size == -INFINITY && branch == 0) return 0;
    if (s > 0 ? branch != 0 : !(size <= -1)) return NAN;
    double v = s > 0 ? (size > 1 ? log(size) : size) : branch == 0 ? size : log(-2 * size);
    for (int n = 0; n < 100; n++) {
        const double step = (v + s * exp(v) - size) / (1 + s * exp(v));
        if (!(fabs(step) > 1e-16 * fabs(v))) break;
        v -= step;
    }
    return fabs(size) > 4 && v > 0 ? size - v : s * exp(v);
}""",
}

_KEYWORDS = """auto break case char const continue default do double else enum extern float for goto if
    inline int long register restrict return short signed sizeof static struct switch typedef union unsigned
    void volatile while asm typeof bool true false errno linux unix math_errhandling NULL EOF
    NAN INFINITY HUGE_VAL M_E M_PI I pow fabs fmin fmax tgamma lgamma expm1 log1p atan2 sf1 cdf2 pdf1 pdf2"""

_C = Language(
    _TEMPLATES,
    "const double {} = {};",
    frozenset([*_KEYWORDS.split(), *_SAME.split(), *_HELPERS, *_LACKING]),
    _LACKING,
)

_CHECK = f"""\
// Compile with -DINFOGAP_SELF_TEST to compare with values that were computed in ball arithmetic.
#ifdef INFOGAP_SELF_TEST
#include <stdio.h>

static int checked, failed;

static inline void check(const char *name, double found, double expected) {{
    checked++;
    if (fabs(found - expected) <= {TOLERANCE} * fabs(expected)) return;
    failed++;
    printf("%s is %.17g, not %.17g\\n", name, found, expected);
}}

int main(void) {{"""
_REPORT = """\
    printf("%d of %d reference values agree\\n", checked - failed, checked);
    return failed > 0;
}
#endif"""


def render(derivation: Derivation) -> str:
    needs: dict[str, set[str]] = {}
    definitions, checks = [], []
    for function in functions(derivation):
        text, needs[function.name] = _definition(function, needs)
        definitions.append(_guarded(text, needs[function.name]))
        calls = (
            f'    check("{function.name}", {function.name}({", ".join(map(repr, point))}), {value!r});'
            for point, value in function.references
        )
        checks += [_guarded("\n".join(calls), needs[function.name])] if function.references else []
    code, lines = "\n\n".join(filter(None, definitions)), preamble(derivation)
    for name in sorted(set().union(*needs.values())):
        users = ", ".join(own for own, missing in needs.items() if name in missing)
        remedy = "These are left out" if name == "Integral" else f"Define the macro {name} to get"
        lines += textwrap.wrap(f"C99 lacks {_LACKING.get(name, name)}. {remedy}: {users}.", 105)
    helpers = helpers_of(code, _HELPERS)
    comments = "\n".join(f"// {line}" for line in lines)
    test = "\n".join([_CHECK, *filter(None, checks), _REPORT])
    return "\n\n".join([comments, "#include <math.h>", *helpers, code, test]) + "\n"


def _definition(function: Function, needs: dict[str, set[str]]) -> tuple[str, set[str]]:
    """The text of a function, and what it lacks, itself or through the functions that it calls."""
    body = Writer(_C, function).body
    statements = "".join(f"    {line}\n" for line in [*body.lines, f"return {body.result};"])
    called = set(re.findall(r"\b(\w+)\(", statements))
    missing = body.missing.union(called & _LACKING.keys(), *(needs.get(name, ()) for name in called))
    about = "".join(f"// {line}\n" for line in textwrap.wrap(body.about, 105))
    arguments = ", ".join(f"double {name}" for name in body.arguments) or "void"
    return f"{about}double {function.name}({arguments}) {{\n{statements}}}", missing


def _guarded(text: str, missing: set[str]) -> str:
    if not missing or "Integral" in missing:
        return "" if missing else text
    return f"#if {' && '.join(f'defined({name})' for name in sorted(missing))}\n{text}\n#endif"
