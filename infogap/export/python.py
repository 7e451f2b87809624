"""The formulas as a Python module that needs only numpy and scipy."""

import re
import textwrap

from infogap.export.code import TOLERANCE, functions, helpers_of, preamble
from infogap.export.derivation import Derivation
from infogap.export.writer import Function, Language, Writer

_TEMPLATES = {
    **{
        name: f"np.{name}({{}})"
        for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign")
    },
    **{f"a{name}": f"np.arc{name}({{}})" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: f"special.{name}({{}})" for name in ("erf", "erfc", "erfi", "gamma", "zeta")},
    **{"cot": "1 / np.tan({})", "sec": "1 / np.cos({})", "csc": "1 / np.sin({})"},
    **{"coth": "1 / np.tanh({})", "sech": "1 / np.cosh({})", "csch": "1 / np.sinh({})"},
    **{"oo": "np.inf", "-oo": "-np.inf", "nan": "np.nan", "True": "True", "False": "False"},
    "power": "np.power({}, {})",
    "where": "np.where({}, {}, {})",
    "And": "{0:()} & {1:()}",
    "Or": "{0:()} | {1:()}",
    "Not": "np.logical_not({})",
    "Abs": "np.abs({})",
    "Min": "np.minimum({}, {})",
    "Max": "np.maximum({}, {})",
    "atan2": "np.arctan2({}, {})",
    "loggamma": "special.gammaln({})",
    "beta": "special.beta({}, {})",
    "lowergamma": "special.gammainc({0}, {1}) * special.gamma({0})",
    "uppergamma": "_upper_gamma({}, {})",
    "besseli": "special.iv({}, {})",
    "besselk": "special.kv({}, {})",
    "Ei": "special.expi({})",
    "expint": "(np.power({1}, {0:()} - 1) * _upper_gamma(1 - {0:()}, {1}))",
    "Integral": "_quad(lambda {}: {}, {}, {}{})",
    "lambert": "_lambert({}, {}, {})",
    "Phi": "special.ndtr({})",
    "LogPhi": "special.log_ndtr({})",
    "Probit": "special.ndtri({})",
    "ExpPhi": "_exp_phi({}, {}, {})",
    "GammaP": "special.gammainc({}, {})",
    "GammaQ": "special.gammaincc({}, {})",
    "BetaI": "_beta_i({}, {}, {}, {})",
    "GammaKernel": "_gamma_kernel({}, {})",
    "BetaKernel": "_beta_kernel({}, {}, {}, {})",
    "ScaledBesselI": "special.ive({}, {})",
    "BetaPowerMean": "special.hyp2f1({2}, {0}, {0} + {1:()}, -{3:()})",
    "PartialTheta": "_partial_theta({}, {}, {})",
    "Kummer": "special.hyp1f1({}, {}, {})",
    "SkewPhi": "_skew_phi({}, {})",
    "MarcumP": "stats.ncx2.cdf(2 * {2:()}, 2 * {0:()}, 2 * {1:()})",
    "MarcumQ": "stats.ncx2.sf(2 * {2:()}, 2 * {0:()}, 2 * {1:()})",
    "NoncentralT": "stats.nct.cdf({2}, {0}, {1})",
    "NoncentralTDensity": "stats.nct.pdf({2}, {0}, {1})",
    "Expit": "special.expit({})",
    "CauchyCdf": "np.arctan2(1.0, -{0:()}) / np.pi",
    "Expm1": "np.expm1({})",
    "Log1p": "np.log1p({})",
    "Pow1p": "np.exp(special.xlog1py({1}, {0}))",
    "LogAddExp": "np.logaddexp({}, {})",
    "Between": "_between({}, {}, {}, {})",
}

_HELPERS = {
    "_partial_theta": '''
def _partial_theta(step, order, q):
    """A derivative of the sum of q^(k*(k + step)) over k >= 0, for a small q."""
    powers = [k * (k + step) for k in range(9)]
    return sum(special.perm(n, order) * np.power(q, n - order) for n in powers if n >= order)
''',
    "_beta_kernel": '''
def _beta_kernel(p, q, z, rest):
    """z^p*rest^q/B(p, q), where rest = 1 - z."""
    n = p + q
    return _gamma_kernel(p, n * z) / _gamma_kernel(n, n) * _gamma_kernel(q, n * rest)
''',
    "_gamma_kernel": '''
def _gamma_kernel(k, z):
    """z^k*exp(-z)/Gamma(k). For a large k, Stirling's series cancels the large terms beforehand."""
    d = (z - k) / k
    stirling = (1 / 12 - (1 / 360 - 1 / (1260 * k * k)) / (k * k)) / k
    large = k * (np.where(d > -0.5, np.log1p(d), np.log(z / k)) - d) - stirling + np.log(k / (2 * np.pi)) / 2
    return np.exp(np.where(k > 60, large, special.xlogy(k, z) - z - special.gammaln(k)))
''',
    "_lambert": '''
def _lambert(sign, size, branch):
    """Lambert's W of sign*exp(size), which may itself overflow."""
    negative = special.lambertw(-np.exp(size), int(branch), tol=1e-15).real
    if branch:
        far = size
        for _ in range(8):
            far = size - np.log(-far)
        negative = np.where(size < -600, far, negative)
    positive = np.nan if branch else special.wrightomega(size)
    return np.where(sign > 0, positive, np.where(size <= -1, negative, np.nan))
''',
    "_exp_phi": '''
def _exp_phi(c, w, reduced):
    """exp(c)*Phi(w), where reduced is c - w^2/2."""
    return np.where(w < 0, np.exp(reduced) * special.erfcx(-w / np.sqrt(2)) / 2, np.exp(c) * special.ndtr(w))
''',
    "_beta_i": '''
def _beta_i(p, q, z, rest):
    """The regularised incomplete beta function, from the smaller of z and rest = 1 - z."""
    return np.where(z <= rest, special.betainc(p, q, z), special.betaincc(q, p, rest))
''',
    "_between": '''
def _between(cdf_left, sf_left, cdf_right, sf_right):
    """The mass between two points, from the smaller pair of tails."""
    return np.where(cdf_right < sf_left, cdf_right - cdf_left, sf_left - sf_right)
''',
    "_upper_gamma": '''
def _upper_gamma(k, z):
    """The upper incomplete gamma function, which scipy has only for k > 0."""
    k, z = np.broadcast_arrays(k, z)
    value, rest = np.array(special.gammaincc(k, z) * special.gamma(k)), k <= 0
    value[rest] = _quad(lambda t, k: np.exp((k - 1) * np.log(t) - t), z[rest], np.inf, k[rest])
    return value
''',
    "_skew_phi": '''
def _skew_phi(shape, z):
    """The skew-normal cdf. Owen's formula cancels in the light tail, where the density is integrated."""
    shape, z = np.broadcast_arrays(shape, z)
    value = np.array(special.ndtr(z) - 2 * special.owens_t(z, shape))
    light = (shape > 0) & (value < 1e-3 * special.ndtr(z))
    density = lambda t, a: np.exp(special.log_ndtr(a * t) - t * t / 2) * np.sqrt(2 / np.pi)
    value[light] = _quad(density, -np.inf, z[light], shape[light])
    return value
''',
    "_quad": '''
def _quad(integrand, low, high, *parameters):
    """An integral with no closed form; nan if the quadrature does not converge."""

    def one(low, high, *parameters):
        if not low < high:
            return 0.0 if low == high else np.nan
        edges, total = [low, 0.0, high] if low < 0 < high else [low, high], np.zeros(2)
        for left, right in zip(edges, edges[1:]):
            reach = (right - left) / 2
            for end, side in ((left, 1), (right, -1)):
                if np.isfinite(end):
                    total += _outwards(lambda d: integrand(end + side * d, *parameters), reach)
        return total[0] if total[1] <= 1e-9 * abs(total[0]) else np.nan

    return np.vectorize(one, otypes=[float])(low, high, *parameters)
''',
    "_outwards": '''
def _outwards(function, reach):
    """The integral from 0 to reach, and its error. A scan in logarithms finds the mass at any scale."""
    top = min(np.log(reach), 700)
    scan = np.unique(np.minimum(10 * np.sinh(np.linspace(-4.95, 4.95, 4001)), top))
    in_logs = lambda u: function(np.exp(u)) * np.exp(u)
    heights = np.nan_to_num(np.abs(in_logs(scan)), posinf=0)
    if not heights.any():
        return 0.0, 0.0
    live, mass = np.flatnonzero(heights >= 1e-30 * heights.max() + 5e-324), np.cumsum(heights)
    ends = scan[[max(live[0] - 1, 0), min(live[-1] + 1, len(scan) - 1)]]
    cuts = scan[np.searchsorted(mass, mass[-1] * np.array([1e-8, 1e-3, 0.1, 0.5, 0.9, 0.999, 1 - 1e-8]))]
    options = {"epsabs": 0, "epsrel": 1e-12, "limit": 200, "full_output": 1}
    value, error, *_ = integrate.quad(in_logs, *ends, points=cuts, **options)
    if not error <= 1e-9 * abs(value) < np.inf:  # the logarithm leads too close to a singular end
        value, error, *_ = integrate.quad(function, 0, reach, **options)
        error = error if abs(np.sum(heights * np.gradient(scan)) - value) < 0.1 * value else np.inf
    return value, error + 1e3 * (heights[0] + heights[-1] * (top == 700))  # what the scan could not reach
''',
}

_ON_ARRAYS = '''
def _on_arrays(function):
    """Take float64 arrays, and stay quiet about the branches that are not taken."""

    @functools.wraps(function)
    def wrapped(*arguments, **keywords):
        arguments = [np.asarray(value, dtype=float) for value in arguments]
        keywords = {name: np.asarray(value, dtype=float) for name, value in keywords.items()}
        with np.errstate(all="ignore"):
            return np.asarray(function(*arguments, **keywords), dtype=float)[()]

    return wrapped
'''

_SELF_TEST = f'''
def self_test():
    """Compare with the reference values, and return how many there are."""
    for function, arguments, expected in REFERENCE:
        found = function(*arguments)
        np.testing.assert_allclose(found, expected, rtol={TOLERANCE}, err_msg=function.__name__)
    return len(REFERENCE)


if __name__ == "__main__":
    print(self_test(), "reference values agree")
'''

_PYTHON = Language(
    _TEMPLATES, "{} = {}", frozenset(["np", "special", "stats", "sf1", "cdf2", "pdf1", "pdf2"])
)


def render(derivation: Derivation) -> str:
    found = functions(derivation)
    code = "\n\n".join(map(_definition, found))
    helpers = "".join(f"{text}\n" for text in helpers_of(code, _HELPERS))
    modules = [
        name for name in ("integrate", "special", "stats") if re.search(rf"\b{name}\.", helpers + code)
    ]
    rows = (f"    ({own.name}, {point!r}, {value!r}),\n" for own in found for point, value in own.references)
    early = ["scipy's noncentral tails reach 0 sooner, from about 1e-200."] if "stats.ncx2" in code else []
    return (
        "".join(f"# {line}\n" for line in (*preamble(derivation), *early))
        + "\nimport functools\n\nimport numpy as np\n"
        + (f"from scipy import {', '.join(modules)}\n" if modules else "")
        + f"\n{_ON_ARRAYS}\n{helpers}\n{code}\n\n"
        + "# (function, arguments, value), each value computed in ball arithmetic and then rounded.\n"
        + f"REFERENCE = [\n{''.join(rows)}]\n\n{_SELF_TEST}"
    )


def _definition(function: Function) -> str:
    body = Writer(_PYTHON, function).body
    lines = [f"# {line}" for line in textwrap.wrap(body.about, 100)]
    if body.missing:
        lines.append(f"raise NotImplementedError({'scipy has no ' + ', '.join(sorted(body.missing))!r})")
    lines += [*body.lines, f"return {body.result}"]
    head = f"@_on_arrays\ndef {function.name}({', '.join(body.arguments)}):\n"
    return head + "".join(f"    {line}\n" for line in lines)
