"""Arb balls. Every result encloses the true value for every point of its arguments, or is nan.

Comparisons have three values: True, False, and None where the balls overlap.
"""

from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from infogap.numeric.compiler import Backend

Truth = bool | None


def integer_power(base: arb, exponent: int) -> arb:
    """By multiplication, because `ball ** n` is nan for a ball around 0."""
    if exponent == 1:
        return base
    half = integer_power(base, exponent // 2)
    square = (half * half).nonnegative_part()
    return square * base if exponent % 2 else square


def log_add_exp(first: arb, second: arb) -> arb:
    high, low = (first, second) if first.mid() >= second.mid() else (second, first)
    return high + (low - high).exp().log1p()


def _phi(z: arb) -> arb:
    return (-z / arb(2).sqrt()).erfc() / 2


def _between(cdf_left: arb, sf_left: arb, cdf_right: arb, sf_right: arb) -> arb:
    return cdf_right - cdf_left if cdf_right.mid() < sf_left.mid() else sf_left - sf_right


def _less(left: arb, right: arb) -> Truth:
    return True if left < right else False if left >= right else None


def _equal(left: arb, right: arb) -> Truth:
    return True if left == right else False if left != right else None


def _negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _both(*truths: Truth) -> Truth:
    return False if False in truths else None if None in truths else True


def _choose(*cases: Callable[[], arb]) -> arb:
    """The hull of every branch that may apply."""
    possible = []
    for test, value in zip(cases[::2], cases[1::2], strict=True):
        holds = test()
        if holds is not False:
            possible.append(value())
        if holds is True:
            return reduce(arb.union, possible)
    return arb.nan()


BALLS: Backend = {
    **{name: getattr(arb, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "atan", "gamma")},
    "number": lambda p, q: arb(p) if q == 1 else arb(fmpq(p, q)),
    "pi": arb.pi,
    "euler": arb.const_euler,
    "infinity": arb.pos_inf,
    "total": lambda *terms: sum(terms),
    "power": pow,
    "integer_power": integer_power,
    "less": _less,
    "less_equal": lambda left, right: _negate(_less(right, left)),
    "equal": _equal,
    "unequal": lambda left, right: _negate(_equal(left, right)),
    "negate": _negate,
    "both": _both,
    "either": lambda *truths: _negate(_both(*map(_negate, truths))),
    "choose": _choose,
    "Abs": abs,
    "Min": lambda *values: reduce(arb.min, values),
    "Max": lambda *values: reduce(arb.max, values),
    "loggamma": arb.lgamma,
    "beta": lambda p, q: p.gamma() * q.gamma() / (p + q).gamma(),
    "LambertW": lambda z, branch=0: z.lambertw(int(arb(branch).unique_fmpz())),
    "Phi": _phi,
    "LogPhi": lambda z: (-_phi(-z)).log1p() if z > 0 else _phi(z).log(),
    "GammaP": lambda shape, z: z.gamma_lower(shape, regularized=1),
    "GammaQ": lambda shape, z: z.gamma_upper(shape, regularized=1),
    "BetaI": lambda p, q, z, rest: z.beta_lower(p, q, regularized=1),
    "Expit": lambda z: 1 / (1 + (-z).exp()),
    "CauchyCdf": lambda z: arb.atan2(arb(1), -z) / arb.pi(),
    "Expm1": arb.expm1,
    "Log1p": arb.log1p,
    "LogAddExp": log_add_exp,
    "Between": _between,
}
