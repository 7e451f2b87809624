"""The mass of a section whose tails have no closed form. A definite integral often has one."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import sympy as sp
from flint import arb
from sympy import Expr, S

from infogap.core.balls.compiler import Unsupported, evaluate
from infogap.core.balls.precision import recording, working
from infogap.core.calculus.limits import INFINITIES
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.calculus.sampling import mp
from infogap.core.language.atoms import COMPLEMENTS, gamma
from infogap.core.language.factoring import factors_of
from infogap.core.prover.intervals import OpenInterval
from infogap.derive.notation import x
from infogap.derive.typed.products import Product, as_product
from infogap.derive.typed.splitting import Section
from infogap.derive.typed.substitution import linear, standardised, substituted
from infogap.errors import Undecided

_BITS = 48


def standard_mass(section: Section) -> Expr | None:
    """By one of the integrals that define Bessel's functions and Riemann's."""
    low, high = section.interval.low, section.interval.high
    change, formula = standardised(section)
    product = as_product(formula, change)
    rules: tuple[Callable[[Product], Expr | None], ...] = ()
    if high == sp.oo and change.in_x == x - low:
        rules = (_bessel_k, _planck, _weber)
    elif sp.expand(high - low) == 2 * sp.pi:
        rules = (_bessel_i,)
    scale = product.constant * change.in_x.diff(x)  # a variable that falls with x turns the integral round
    return next((scale * mass for rule in rules if (mass := rule(product)) is not None), None)


def folded(section: Section) -> Iterator[Section]:
    """Half sections of equal mass: f(c + x) + f(c − x), where that has lost a factor that skews f."""
    interval = section.interval
    if (interval.low, interval.high) == (-sp.oo, sp.oo):
        lines = (linear(node, x) for node in sp.preorder_traversal(section.formula) if node.is_Add)
        centres, reach = [*(sp.cancel(-line[0] / line[1]) for line in lines if line), S.Zero], sp.oo
    elif interval.low not in INFINITIES and interval.high not in INFINITIES:
        centres, reach = [(interval.low + interval.high) / 2], (interval.high - interval.low) / 2
    else:
        return
    for centre in dict.fromkeys(centres):
        total = sp.Add(*(substituted(section.formula, x, centre + side * x, x) for side in (1, -1)))
        number, factors = factors_of(total.replace(_is_reflected, lambda t: 1 - t.func(-t.args[0])))
        total = sp.Mul(number, *(base**power for base, power in factors))
        if sp.count_ops(total) < sp.count_ops(section.formula):
            yield Section(OpenInterval(S.Zero, reach, interval.facts), total)


def agrees(mass: Expr, integral: Expr, interval: OpenInterval) -> bool:
    """A second look, by quadrature at one draw of the parameters."""
    with suppress(Unsupported, Undecided), working(_BITS), recording(set()):
        values = {symbol: arb(mp.mpf(value)).mid() for symbol, value in interval.facts.witness.items()}
        closed, summed = (evaluate(formula, values, INTEGRATING) for formula in (mass, integral))
        return bool(abs(closed / summed - 1) < 1e-8)
    return False


def _is_reflected(node: Expr) -> bool:
    return type(node) in COMPLEMENTS and len(node.args) == 1 and node.args[0].could_extract_minus_sign()


def _are_positive(product: Product, *constants: Expr) -> bool:
    return all(product.change.interval.facts.sign(constant) == 1 for constant in constants)


def _bessel_k(product: Product) -> Expr | None:
    """t^p·exp(−At − B/t)."""
    t, terms = product.change.variable, product.monomials
    if terms is None or terms.keys() != {0, 1, -1} or product.powers.keys() - {t}:
        return None
    order, rate, inverse = product.powers.get(t, S.Zero) + 1, -terms[S.One], -terms[S.NegativeOne]
    if not _are_positive(product, rate, inverse):
        return None
    size = 2 * sp.exp(terms[S.Zero]) * (inverse / rate) ** (order / 2)
    return size * sp.besselk(order, 2 * sp.sqrt(rate * inverse))


def _planck(product: Product) -> Expr | None:
    """t^p/(exp(ct) − 1)."""
    t = product.change.variable
    others = [base**power for base, power in product.powers.items() if base != t]
    growth = 1 / others[0] + 1 if len(others) == 1 and product.exponent == 0 else None
    if not isinstance(growth, sp.exp) or (rate := growth.args[0] / t).has(t):
        return None
    power = product.powers.get(t, S.Zero)
    is_finite = _are_positive(product, rate, power) and not (power.is_Rational and power > 100)
    return gamma(power + 1) * sp.zeta(power + 1) / rate ** (power + 1) if is_finite else None


def _weber(product: Product) -> Expr | None:
    """t^(n + 1)·exp(−c·t²)·I(n, bt)."""
    t, terms = product.change.variable, product.monomials
    calls = [base for base, power in product.powers.items() if isinstance(base, sp.besseli) and power == 1]
    if terms is None or terms.keys() != {0, 2} or len(calls) != 1:
        return None
    order, b, c = calls[0].args[0], calls[0].args[1] / t, -terms[S(2)]
    if (
        product.powers != {t: order + 1, calls[0]: 1}
        or b.has(t)
        or not _are_positive(product, b, c, order + 1)
    ):
        return None
    return sp.exp(terms[S.Zero] + b**2 / (4 * c)) * b**order / (2 * c) ** (order + 1)


def _bessel_i(product: Product) -> Expr | None:
    """exp(k·cos(t − m)), over a whole period."""
    t = product.change.variable
    size, wave = product.exponent.as_independent(t, as_Add=False)
    line = linear(wave.args[0], t) if isinstance(wave, sp.cos | sp.sin) else None
    is_periodic = line is not None and line[1].is_Integer and not product.powers
    return 2 * sp.pi * sp.besseli(0, size) if is_periodic else None
