"""The standard integrals in one variable that every substitution aims at: gamma, beta and Gaussian."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from sympy import Expr, S, Symbol
from sympy.integrals.rationaltools import ratint

from infogap.core.language.atoms import BetaI, GammaP, Phi, gamma
from infogap.core.prover.intervals import OpenInterval

SMALL = 12  # the largest whole power that is multiplied out


@dataclass(frozen=True)
class Substitution:
    """A variable of integration, and what it is in terms of x."""

    variable: Symbol
    in_x: Expr
    interval: OpenInterval

    def sign(self, formula: Expr) -> int | None:
        return self.interval.sign(formula.xreplace({self.variable: self.in_x}))

    def seen(self, formula: Expr) -> int:
        """The sign of something that has no zero, such as a denominator."""
        return self.interval.seen(formula.xreplace({self.variable: self.in_x}))

    def log(self, formula: Expr) -> Expr:
        return sp.log(-formula if self.seen(formula) < 0 else formula)


@dataclass(frozen=True)
class Product:
    """constant·Π base^power·exp(exponent)."""

    change: Substitution
    constant: Expr
    powers: dict[Expr, Expr]
    exponent: Expr

    @cached_property
    def formula(self) -> Expr:
        """Without the constant, and with one exponential for each term of the exponent."""
        exponentials = map(sp.exp, sp.Add.make_args(self.exponent))
        return sp.Mul(*(base**power for base, power in self.powers.items()), *exponentials)

    @cached_property
    def monomials(self) -> dict[Expr, Expr] | None:
        """{k: c}, if the exponent is the sum of c·t^k."""
        t, found = self.change.variable, {S.Zero: S.Zero}
        if any(
            power.exp.is_Integer and power.exp > 2 and power.base.is_Add
            for power in self.exponent.atoms(sp.Pow)
        ):
            return None
        for term in sp.Add.make_args(sp.expand(self.exponent, power_exp=False, log=False)):
            factor, part = term.as_independent(t, as_Add=False)
            base, power = sp.powsimp(part).as_base_exp() if part.has(t) else (t, S.Zero)
            if base != t or power.has(t):
                return None
            found[power] = found.get(power, 0) + factor
        return found


def as_product(formula: Expr, change: Substitution) -> Product:
    t, constants, exponents = change.variable, [], []
    powers: dict[Expr, Expr] = {}

    def include(base: Expr, power: Expr) -> None:
        if base.is_Add and base.has(t) and not power.has(t):
            base = sp.factor_terms(
                sp.together(base) if base.is_rational_function(t) else base, fraction=False
            )
        if not base.has(t) or power.has(t):
            if not base.has(t) and power.has(t):
                exponents.append(power * sp.log(base))
            elif power.has(t):
                powers[base**power] = S.One
            else:
                constants.append(base**power)
        elif isinstance(base, sp.exp):
            exponents.append(base.args[0] * power)
        elif base.is_Mul or (base.is_Pow and not base.exp.has(t)):
            for factor in sp.Mul.make_args(base):
                inner, times = (factor, S.One) if isinstance(factor, sp.exp) else factor.as_base_exp()
                side = 1
                if not power.is_integer and times.is_integer:  # the product is positive; a factor may not be
                    side = (change.seen(inner) or 1) if inner.has(t) else change.interval.facts.settle(inner)
                is_whole = inner.has(t) and (inner.is_Add or side < 0)  # −log t is not to be split again
                (merge if is_whole else include)(side * inner, times * power)
        else:
            merge(base, power)

    def merge(base: Expr, power: Expr) -> None:
        if power.has(t):
            powers[base**power] = S.One
            return
        if sum(term.has(t) for term in sp.Add.make_args(base)) > 1 and (line := linear(base, t)):
            base = sp.expand(line[0]) + sp.expand(line[1]) * t
        if -base in powers and (power.is_integer or powers[-base].is_integer):
            whole, kept = (base, -base) if power.is_integer else (-base, base)
            constants.append((-1) ** (power if whole == base else powers[whole]))
            base, power = kept, power + powers.pop(-base)
        powers[base] = sp.expand(powers.get(base, 0) + power)

    for factor in sp.Mul.make_args(formula):
        include(*((factor, S.One) if isinstance(factor, sp.exp) else factor.as_base_exp()))
    shift, exponent = sp.Add(*exponents).as_independent(t, as_Add=True)
    return Product(
        change, sp.Mul(*constants, sp.exp(shift)), {b: p for b, p in powers.items() if p != 0}, exponent
    )


def linear(formula: Expr, t: Symbol) -> tuple[Expr, Expr] | None:
    """(A, B), if the formula is A + B·t."""
    if formula.has(t) and all(not part.has(t) for part in formula.atoms(sp.Function, sp.Pow)):
        slope = formula.diff(t)
        if not slope.has(t) and slope != 0:
            return formula.xreplace({t: S.Zero}), slope
    return None


def is_small(power: Expr) -> bool:
    return bool(power.is_Integer and 0 <= power <= SMALL)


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
        return (
            -scale
            / c**shape
            * sp.gamma(shape)
            * sp.exp(-z)
            * sum(z**j / sp.factorial(j) for j in range(shape))
        )
    if not t.is_positive or (k == 2 and shape == S.Half) or facts.settle(c) < 0:
        return None
    return (
        scale
        * c**-shape
        * (gamma(shape) * GammaP(shape, z) if facts.sign(shape) == 1 else -sp.uppergamma(shape, z))
    )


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
    plain, below = S.Zero, S.Zero  # the multiples of exp(−cv²) and of its integral
    for n in reversed(range(len(coefficients))):
        if n == 0:
            below = coefficients[0]
        else:
            plain -= coefficients[n] * v ** (n - 1) / (2 * c)
        if n >= 2:
            coefficients[n - 2] += coefficients[n] * (n - 1) / (2 * c)
    mass = sp.factor(below) * sp.sqrt(sp.pi / c) * sp.exp(sp.factor(terms[S.Zero] + c * centre**2))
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
    (start, slope), third, flip = line, sp.expand(-p - q - 1), 1 if side > 0 else (-1) ** q
    if third == 1 and p != -1:
        return flip * (t / base) ** (p + 1) / (start * (p + 1))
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
