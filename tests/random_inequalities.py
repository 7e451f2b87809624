"""Seeded inequalities over the whole grammar, for holding the prover's verdicts against an oracle.

A random inequality is nearly always false by a mile. So each is fitted to a few samples, which leaves most
true and the rest false in a corner that the samples missed.
"""

import random
from contextlib import suppress
from fractions import Fraction

import mpmath
from inequality_oracle import Case, Range
from plain_values import Undefined, in_mpmath
from tight_inequalities import put, sharp, tangent, taylor

_PLAIN = "exp log sqrt sin cos atan tanh abs"
_RARER = """expm1 ln log1p cbrt tan cot sec csc asin acos arctan sinh cosh coth sech csch asinh acosh atanh
    erf erfc Phi gamma loggamma lambertw sign"""
# Each is a function of #. mpmath is slow at whole orders of besselk, so those are left to the tight bounds.
FUNCTIONS = [
    *(f"{name}(#)" for name in [*_PLAIN.split() * 3, *_RARER.split()]),
    *("(#)^2", "(#)^3", "(#)^(3/2)", "(#)^(-1/3)", "2^(#)", "1/(#)", "1/(1 + (#)^2)"),
    *("beta(#, 3/2)", "lowergamma(4/3, #)", "uppergamma(1/3, #)", "besseli(0, #)", "besseli(1, #)"),
    *("besselk(1/3, #)", "min(#, 1)", "max(#, 1/2)"),
]
_JOINS = [*["{} + {}", "{} - ({})", "({})*({})"] * 3, "({})/({})", "min({}, {})", "max({}, {})", "({})^({})"]
_ARGUMENTS = [*["#"] * 8, "-#", "2*#", "#/3", "1 + #", "1 - #", "#^2", "1/#"]
_ENDS = [
    Fraction(text) for text in ("-3", "-1", "-1/2", "0", "0", "0", "0", "1/10", "1/2", "1", "1", "2", "5")
]
_LARGEST = 10**6  # of a sampled minimum; past it the function is taken to be unbounded


def case(seed, number):
    """It depends on nothing else, so one case of a long run can be had alone."""
    rng = random.Random(f"{seed} {number}")
    make = rng.choices(list(_SHARES), list(_SHARES.values()))[0]
    while True:
        with mpmath.workdps(50), suppress(Undefined):
            if found := make(rng):
                return found


def _shifted(rng):
    """A function against a little less than its least sample, or now and then a little more."""
    names = rng.choice(("x", "x", "x", "x", "xy", "xy", "xyz"))
    term = rng.choice(("{}", "-({})")).format(_term(rng, names))
    draft = Case("shifted", term, "0", rng.random() < 0.5, tuple(_range(rng, name) for name in names))
    gaps = _gaps(draft, rng)
    if not gaps or abs(least := min(gaps)) > _LARGEST or least == max(gaps):
        return None
    slack = (abs(least) + 0.1) * rng.choice((0.3, 0.1, 0.1, 0.01, 0.01, 1e-3, 1e-5, 0, -1e-5))
    return draft._replace(lesser=mpmath.nstr(mpmath.chop(least - slack, 1e-20), 7))


def _compared(rng):
    names = rng.choice(("x", "x", "x", "xy"))
    sides = _term(rng, names), _term(rng, "x")
    return _oriented(Case("compared", *sides, rng.random() < 0.5, tuple(_range(rng, n) for n in names)), rng)


def _monotone(rng):
    term, span = _term(rng, "x"), _range(rng, "x")
    ranges = (span, span._replace(name="y"))
    return _oriented(Case("monotone", put(term, "y"), term, rng.random() < 0.5, ranges, rising=True), rng)


def _tight(rng):
    return rng.choice((tangent, taylor, taylor, sharp))(rng, "")


def _nudged(rng):
    nudge = f"1e-{rng.choice((3, 4, 6, 9, 12, 16, 20, 30, 40))}"
    found = rng.choice((tangent, taylor, sharp))(rng, nudge)
    return found._replace(kind=f"{found.kind}, nudged", false=True)


_SHARES = {_shifted: 42, _compared: 20, _monotone: 8, _tight: 10, _nudged: 20}


def _term(rng, names):
    def call(argument):
        return rng.choice(FUNCTIONS).replace("#", argument)

    def factor(name):
        inner = rng.choice(_ARGUMENTS).replace("#", name)
        return rng.choice((inner, call(inner), call(inner), call(inner), call(call(inner))))

    first, *others = names if len(names) > 1 or rng.random() < 0.4 else names * 2
    term = factor(first)
    for name in others:
        term = rng.choice(_JOINS).format(term, factor(name))
    return call(term) if rng.random() < 0.15 else term


def _range(rng, name):
    low, high = sorted(rng.sample(_ENDS, 2))
    ends = rng.choice(
        [*[(low, high if high > low else low + 1)] * 5, *[(low, None)] * 3, (None, high), (None, None)]
    )
    return Range(name, *ends, rng.random() < 0.5, rng.random() < 0.5)


def _oriented(draft, rng):
    """The way round that the samples bear out, if either is."""
    signs = {mpmath.sign(gap) for gap in _gaps(draft, rng) if abs(gap) > 1e-15}
    if len(signs) != 1:
        return None
    return draft if signs == {1} else draft._replace(greater=draft.lesser, lesser=draft.greater)


def _gaps(draft, rng):
    gaps = []
    for point in draft.points(rng, 10 * len(draft.ranges)):
        with suppress(OverflowError):
            gaps.append(in_mpmath(draft.gap, point))
    return gaps
