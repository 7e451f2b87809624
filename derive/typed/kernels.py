"""The standard integrals in one variable that every substitution aims at: gamma, beta and Gaussian."""

from collections.abc import Callable

import sympy as sp
from sympy import Expr, S
from sympy.integrals.rationaltools import ratint

from infogap.core.language.atoms import BetaI, GammaP, Phi, gamma
from infogap.derive.typed.products import Product
from infogap.derive.typed.stable import gamma_q_sum
from infogap.derive.typed.substitution import linear

_MAX_POWER = 12  # the largest whole power that is multiplied out


def is_small(power: Expr) -> bool:
    return bool(power.is_Integer and 0 <= power <= _MAX_POWER)


def _power(product: Product) -> Expr | None:
    """(A + Bt)^q."""
    if product.exponent != 0 or len(product.powers) > 1:
        return None
    t = product.change.variable
    ((base, q),) = product.powers.items() or [(t, S.Zero)]
    if (line := linear(base, t)) is None:
        return None
    return (product.change.log(base) if q == -1 else base ** (q + 1) / (q + 1)) / line[1]


def _gamma(product: Product) -> Expr | None:
    """t^p·exp(−c·t^k)."""
    t, terms, facts = product.change.variable, product.monomials, product.change.interval.facts
    if terms is None or len(terms) != 2 or product.powers.keys() - {t}:
        return None
    ((k, c),) = ((k, -c) for k, c in terms.items() if k != 0)
    shape = sp.cancel((product.powers.get(t, S.Zero) + 1) / k)
    z, scale = c * t**k, sp.exp(terms[S.Zero]) / k
    if is_small(shape - 1) and (shape == 1 or not t.is_positive or facts.sign(c) != 1):
        return -scale / c**shape * sp.gamma(shape) * gamma_q_sum(shape, z)
    if not t.is_positive or (k == 2 and shape == S.Half) or facts.settle(c) < 0:
        return None
    integral = gamma(shape) * GammaP(shape, z) if facts.sign(shape) == 1 else -sp.uppergamma(shape, z)
    return scale * c**-shape * integral


def _gaussian(product: Product) -> Expr | None:
    """polynomial·exp(A + Bt − c·t²)."""
    t, terms = product.change.variable, product.monomials
    if terms is None or 2 not in terms or terms.keys() - {0, 1, 2}:
        return None
    if not all(is_small(power) and base.is_polynomial(t) for base, power in product.powers.items()):
        return None
    c = sp.factor(-terms[S(2)])
    if product.change.interval.facts.settle(c) < 0:
        return None
    centre, v = sp.factor(terms.get(S.One, S.Zero) / (2 * c)), sp.Dummy(real=True)
    weight = sp.Mul(*(base**power for base, power in product.powers.items())).xreplace({t: v + centre})
    coefficients = sp.Poly(weight, v).all_coeffs()[::-1]
    plain = S.Zero  # the multiple of exp(−cv²); by parts, each power of v also adds to the one two below
    for n in reversed(range(1, len(coefficients))):
        plain -= coefficients[n] * v ** (n - 1) / (2 * c)
        if n >= 2:
            coefficients[n - 2] += coefficients[n] * (n - 1) / (2 * c)
    mass = sp.factor(coefficients[0]) * sp.sqrt(sp.pi / c) * sp.exp(sp.factor(terms[S.Zero] + c * centre**2))
    return (plain * sp.exp(product.exponent) + mass * Phi(sp.sqrt(2 * c) * v)).xreplace({v: t - centre})


def _reciprocal_gaussian(product: Product) -> Expr | None:
    """t^p·exp(−At − B/t), for p = −1/2 or −3/2."""
    t, terms, facts = product.change.variable, product.monomials, product.change.interval.facts
    if terms is None or terms.keys() != {0, 1, -1} or product.powers not in ({t: -S.Half}, {t: -3 * S.Half}):
        return None
    rate, inverse, side = -terms[S.One], -terms[S.NegativeOne], -2 * product.powers[t] - 2
    if facts.settle(rate) < 0 or facts.settle(inverse) < 0:
        return None
    rising, falling = sp.sqrt(2 * rate) * sp.sqrt(t), sp.sqrt(2 * inverse) / sp.sqrt(t)
    gap = 2 * sp.sqrt(rate * inverse)
    scale = sp.exp(terms[S.Zero] - gap) * sp.sqrt(sp.pi / (inverse if side > 0 else rate))
    return scale * (Phi(rising - falling) + side * sp.exp(2 * gap) * Phi(-rising - falling))


def _beta(product: Product) -> Expr | None:
    """t^p·(A + Bt)^q."""
    change, t, facts = product.change, product.change.variable, product.change.interval.facts
    if product.exponent != 0 or len(product.powers) != 2 or t not in product.powers or not t.is_positive:
        return None
    ((base, q),) = (item for item in product.powers.items() if item[0] != t)
    p = product.powers[t]
    side = 1 if not q.is_integer else change.seen(base) if q < 0 else change.sign(base)
    if not side or (line := linear(base := side * base, t)) is None:
        return None
    start, slope = line
    flip = 1 if side > 0 else (-1) ** q
    third = sp.expand(-p - q - 1)  # the exponent at infinity, as p + 1 and q + 1 are those at the two zeros
    if third == 1 and p != -1:
        return flip * (t / base) ** (p + 1) / (start * (p + 1))
    # Expanding or partial fractions need no new assumption, so none is made where they apply.
    has_other_way = is_small(p) or is_small(q) or (p.is_Integer and q.is_Integer)
    sign = facts.sign if has_other_way else facts.settle
    signs = sign(start), sign(slope)
    if signs == (1, 1):
        arguments = p + 1, third, slope * t / base, start / base
    elif signs == (1, -1):
        arguments = p + 1, q + 1, -slope * t / start, base / start
    elif signs == (-1, 1):
        arguments = q + 1, third, base / (slope * t), -start / (slope * t)
    else:
        return None
    first, second = arguments[:2]
    if -1 in map(facts.sign, (first, second)) or sign(first) != 1 or sign(second) != 1:
        return None
    scale = (signs[0] * start) ** (p + q + 1) * (signs[1] * slope) ** (-p - 1)
    return flip * scale * gamma(first) * gamma(second) / gamma(sp.expand(first + second)) * BetaI(*arguments)


def rational(product: Product, most: int = 8) -> Expr | None:
    """By partial fractions, if the denominator's distinct factors have at most this degree."""
    change, t = product.change, product.change.variable
    if product.exponent != 0 or not all(
        is_small(abs(p)) and b.is_polynomial(t) for b, p in product.powers.items()
    ):
        return None
    if sum(sp.degree(base, t) for base, power in product.powers.items() if power < 0) > most:
        return None
    result = ratint(product.formula, t, real=True)
    if result.has(sp.RootSum, sp.I, sp.re, sp.im):
        return None
    return result.replace(
        lambda node: isinstance(node, sp.log) and node.has(t), lambda node: change.log(*node.args)
    )


KERNELS: tuple[Callable[[Product], Expr | None], ...] = (
    _power,
    _gamma,
    _gaussian,
    _reciprocal_gaussian,
    _beta,
)
