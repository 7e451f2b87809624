"""Bounds that cannot be improved, and the same nudged past their optimum, where sampling would miss it."""

import re
from fractions import Fraction
from functools import cache

import mpmath
from inequality_oracle import Case, Range
from plain_values import in_mpmath

# Convex function; its derivative; the open range on which it is convex.
_CONVEX = """exp(x); exp(x); -9 9
-log(x); -1/x; 0 20
x*log(x); log(x) + 1; 0 20
-sqrt(x); -1/(2*sqrt(x)); 0 20
-cbrt(x); -cbrt(x)/(3*x); 0 20
cosh(x); sinh(x); -9 9
-sin(x); -cos(x); 0 3
tan(x); sec(x)^2; 0 3/2
-atan(x); -1/(1 + x^2); 0 20
asin(x); 1/sqrt(1 - x^2); 0 1
atanh(x); 1/(1 - x^2); 0 1
-tanh(x); -sech(x)^2; 0 9
-asinh(x); -1/sqrt(1 + x^2); 0 20
-acosh(x); -1/sqrt(x^2 - 1); 1 20
erfc(x); -2*exp(-x^2)/sqrt(pi); 0 6
Phi(x); exp(-x^2/2)/sqrt(2*pi); -6 0
-lambertw(x); -1/(x + exp(lambertw(x))); 0 20
besseli(0, x); besseli(1, x); -6 6
uppergamma(1/3, x); -x^(-2/3)*exp(-x); 0 9
log(1 + exp(x)); 1/(1 + exp(-x)); -9 9"""

# Each has rational Taylor coefficients at 0, and converges on (-1, 1).
_SERIES = """exp(x); expm1(-x); log1p(x); sqrt(1 + x); cbrt(1 + x); sin(x); cos(x); tan(x); sec(x); asin(x);
atan(x); sinh(x); cosh(x); tanh(x); sech(x); asinh(x); atanh(x); sqrt(pi)*erf(x); besseli(0, x);
besseli(1, x); log(cos(x)); exp(sin(x)); exp(-x^2); log(cosh(x)); (1 + x)^(-1/2); sin(x)*exp(x)"""

# Greater side; lesser side; open range. Each holds for E = 0, and fails for every small E > 0.
_SHARP = """sin(pi*x/2); (1 + E)*x; 0 1
(1 - E)*x; sin(x); 0 inf
cos(x); 1 - (1/2 - E)*x^2; -inf inf
exp((1/2 - E)*x^2); cosh(x); -inf inf
(1/exp(1) - E)*x; log(x); 0 inf
exp(x); (exp(1) + E)*x; -inf inf
x*log(x); E - exp(-1); 0 inf
x^x; exp(-exp(-1)) + E; 0 inf
(1/2 - E)*exp(-x^2/2); Phi(-x); 0 inf
(1/sqrt(2*pi) - E)*exp(-x^2/2); x*Phi(-x); 0 inf
(1/sqrt(pi) - E)*exp(-x^2); x*erfc(x); 0 inf
(2/sqrt(pi) - E)*x; erf(x); 0 inf
pi/2 - E; atan(x); -inf inf
(1 - E)/x; pi/2 - atan(x); 0 inf
1 - E; tanh(x); -inf inf
coth(x); 1 + E; 0 inf
1 - E; erf(x); -inf inf
exp(1) - E; (1 + 1/x)^x; 0 inf
(1 + 1/x)^(x + 1/2 - E); exp(1); 0 inf
asinh(x); log(2*x) + E; 0 inf
log(2*x) - E; acosh(x); 1 inf
sqrt(x^2 + 1); x + E; -inf inf
log(1 + exp(x)); max(x, 0) + E; -inf inf
log(2) - E + max(x, 0); log(1 + exp(x)); -inf inf
log(cosh(x)); abs(x) - log(2) + E; -inf inf
loggamma(x); (x - 1/2)*log(x) - x + log(2*pi)/2 + E; 0 inf
1 - E; x*gamma(x); 0 1
1 - E; x*beta(x, 2); 0 inf
(1 - E)*besseli(0, x); besseli(1, x); 0 inf
(1 - E)*sqrt(pi/(2*x))*exp(-x); besselk(0, x); 0 inf
1 - E; x*besselk(1, x); 0 inf
gamma(1/3) - E; lowergamma(1/3, x); 0 inf
(1 - E)*x; lambertw(x); 0 inf
(1 - E)*log(x); lambertw(x); 3 inf
(pi/2 - E)*x; asin(x); 0 1
acos(x); (sqrt(2) + E)*sqrt(1 - x); 0 1
1/x - cot(x); (1/3 + E)*x; 0 3
csc(x); 1 + E; 0 3
1 - E; x*csch(x); 0 inf
log(2) - E; -x*log(x) - (1 - x)*log(1 - x); 0 1
(x + y)/2; (1 + E)*sqrt(x*y); 0 inf
x*log(x/y) - x + y; E*y; 0 inf
(1 - E)*(exp(x) + exp(y)); 2*exp((x + y)/2); -inf inf
(1 - E)*abs(x - y); abs(atan(x) - atan(y)); -inf inf
x + y + z; (3 + E)*cbrt(x*y*z); 0 inf"""


def tangent(rng, nudge):
    """A tangent that is raised, or turned, or said never to touch."""
    function, slope, ends = rng.choice(_CONVEX.splitlines()).split("; ")
    low, high = map(Fraction, ends.split())
    at = low + (high - low) * Fraction(rng.randrange(1, 12), 12)
    way = rng.choice(("raised", "turned", "strict")) if nudge else ""
    turn = f" {rng.choice('+-')} {nudge}" if way == "turned" else ""
    line = f"{put(function, at)} + ({put(slope, at)}{turn})*(x - ({at}))"
    line += f" + {nudge}" if way == "raised" else ""
    return Case("tangent", function, line, way == "strict", (Range("x", low, high, True, True),))


def taylor(rng, nudge):
    """On the side of its first omitted term, with one of the kept terms moved towards the function."""
    function = rng.choice(_SERIES.split(";")).strip()
    coefficients = _coefficients(function)
    omitted = rng.choice([n for n, each in enumerate(coefficients) if n and each])
    terms = [f"({each})*x^{n}" for n, each in enumerate(coefficients[:omitted]) if each]
    is_below, is_touching = coefficients[omitted] > 0, bool(nudge) and rng.random() < 0.2
    if nudge and not is_touching:
        terms.append(f"({'' if is_below else '-'}{nudge})*x^{rng.randrange(omitted)}")
    sides = (function, " + ".join(terms).replace("*x^0", "") or "0")[:: 1 if is_below else -1]
    is_open = not is_touching and rng.random() < 0.5
    span = Range("x", Fraction(0), Fraction(rng.randrange(1, 8), 8), is_open)
    return Case("taylor", *sides, is_touching or (is_open and rng.random() < 0.5), (span,))


def sharp(rng, nudge):
    """A best constant or an asymptote, moved along the axis and perhaps reflected."""
    greater, lesser, ends = rng.choice(_SHARP.splitlines()).split("; ")
    ends = [None if "inf" in end else Fraction(end) for end in ends.split()]
    names = [name for name in "xyz" if re.search(rf"\b{name}\b", f"{greater} {lesser}")]
    ranges = [Range(name, *ends, True, True) for name in names]
    sides = [side.replace("E", f"({nudge or 0})") for side in (greater, lesser)]
    if rng.random() < 0.6:
        scale, shift = rng.choice((1, -1, 2, -3)), Fraction(rng.randint(-4, 4), 2)
        sides = [put(side, f"{scale}*x + {shift}") for side in sides]
        moved = [None if end is None else (end - shift) / scale for end in ends]
        ranges[0] = Range("x", *moved[:: 1 if scale > 0 else -1], True, True)
    return Case("sharp", *sides, False, tuple(ranges))


def put(text, value):
    """The text with `value` for x."""
    return re.sub(r"\bx\b", f"({value})", text)


@cache
def _coefficients(function):
    with mpmath.workdps(60):
        found = mpmath.taylor(lambda x: in_mpmath(function, {"x": x}), 0, 6, chop=True)
        return [Fraction(mpmath.nstr(each, 40)).limit_denominator(10**6) for each in found]
