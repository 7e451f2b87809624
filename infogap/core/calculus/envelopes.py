"""A bound on the modulus of a product whose factors grow and decay steeply, and nearly cancel.

Bounding each factor by itself loses exp(the sum of their variations). The mean value theorem for the
logarithm of the whole product lets their slopes cancel first, and so loses only to second order.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from math import prod
from typing import Any

import sympy as sp
from flint import acb, arb
from sympy import Expr, Symbol

from infogap.core.balls import bessel
from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.complex import COMPLEX_BALLS
from infogap.core.language.logic import x

_MAX_TERMS = 16
_UNKNOWN = acb(arb.nan())

# f′/f, where the quotient of two enclosures would be far too wide.
_LOG_SLOPES: dict[type, Callable[..., Any]] = {
    sp.exp: lambda z: 1,
    sp.cosh: acb.tanh,
    sp.sinh: acb.coth,
    sp.gamma: acb.digamma,
    sp.besseli: partial(bessel.log_slope, 1),
    sp.besselk: partial(bessel.log_slope, -1),
}
_SIDES = {sp.besseli: 1, sp.besselk: -1}


class Envelope:
    def __init__(self, formula: Expr, balls: Mapping[Symbol, arb]) -> None:
        self._terms: list[list[list[_Factor]]] = []  # each term in one or two ways
        for factors in _products(formula):
            ways = [[_Factor(factor, balls) for factor in factors]]
            self._terms.append([*ways, *_power_tail(factors, balls)])

    def bound(self, box: acb) -> arb:
        """For a box with a real midpoint; finite only if the formula continues analytically over it."""
        return sum((min(_bound(way, box) for way in ways) for ways in self._terms), arb(0)).upper()


class _Factor:
    """f(inner)^power, where the power is constant."""

    def __init__(self, factor: Expr, balls: Mapping[Symbol, arb]) -> None:
        bound = partial(_on_boxes, balls)
        self._value = bound(factor)
        base, power = factor.args if factor.is_Pow else (factor, sp.S.One)
        if power.has(x):
            base, power = sp.exp(power * sp.log(base), evaluate=False), sp.S.One
        is_listed = base.func in _LOG_SLOPES and not any(part.has(x) for part in base.args[:-1])
        self._outer = _LOG_SLOPES[base.func] if is_listed else lambda z: 1 / z
        *orders, inner = base.args if is_listed else (base,)
        try:
            self._parts = bound(*orders, inner, power * inner.diff(x)) if inner.has(x) else None
        except Unsupported:
            self._parts = None

    def value(self, point: arb | acb) -> Any:
        value = self._value(point)[0]
        return value if value.is_finite() else arb.pos_inf()

    def log_slope(self, box: acb) -> acb:
        if self._parts is None:
            return _UNKNOWN
        *orders, inner, rate = self._parts(box)
        return acb(rate) * self._outer(*orders, acb(inner)) if inner.is_finite() else _UNKNOWN


class _ScaledBessel(_Factor):
    """A positive power of a Bessel function, less its exponential."""

    def __init__(self, call: Expr, power: Expr, balls: Mapping[Symbol, arb]) -> None:
        self._side, self._value, self._parts = _SIDES[call.func], _on_boxes(balls, *call.args, power), None

    def value(self, point: arb | acb) -> arb:
        order, z, power = self._value(point)
        return bessel.scaled_modulus(self._side, order, acb(z)) ** power


def _on_boxes(balls: Mapping[Symbol, arb], *formulas: Expr) -> Callable[..., tuple[Any, ...]]:
    program = compile_formulas(formulas, (x,))
    return program.bind(COMPLEX_BALLS, *(balls[symbol] for symbol in program.parameters))


def _bound(factors: list[_Factor], box: acb) -> arb:
    height, slope, centre = arb(1), acb(0), box.real.mid()
    for factor in factors:
        if (own := factor.log_slope(box)).is_finite():
            height, slope = height * abs(factor.value(centre)), slope + own
        else:
            height *= factor.value(box).abs_upper()
    height *= (slope * (box - centre)).real.upper().exp()
    return height.upper() if height.is_finite() else arb.pos_inf()


def _power_tail(factors: tuple[Expr, ...], balls: Mapping[Symbol, arb]) -> list[list[_Factor]]:
    """The product with its exponentials merged, if they cancel: second order is too weak far out."""
    others: list[_Factor] = []
    exponents, plain = [], []
    for factor in factors:
        base, power = factor.as_base_exp()
        if base is sp.E:
            exponents.append(power)
        elif base.func in _SIDES and power.is_Rational and power > 0 and not base.args[0].has(x):
            exponents.append(_SIDES[base.func] * power * base.args[1])
            others.append(_ScaledBessel(base, power, balls))
        else:
            plain.append(factor)
    offset, exponent = sp.expand_mul(sp.Add(*exponents)).as_independent(x, as_Add=True)
    if not exponents or (level := _levelled(exponent)) is None:
        return []
    return [[*others, *(_Factor(factor, balls) for factor in (*plain, sp.exp(offset + level)))]]


def _levelled(exponent: Expr) -> Expr | None:
    """An exponent that stays bounded towards an infinity, as in x − √(1 + x²), written not to cancel there."""
    terms = sp.Add.make_args(exponent)
    roots = [term for term in terms if not term.is_polynomial(x)]
    if len(terms) != 2 or len(roots) != 1:
        return exponent if exponent == 0 else None
    root, line = roots[0], exponent - roots[0]
    if line.diff(x).has(x) or not (root**2).is_polynomial(x) or (root**2).diff(x, 2).has(x):
        return None
    gap = sp.expand(line**2 - root**2)
    return gap / (line - root) if gap != 0 and gap.coeff(x, 2) == 0 else None


def _products(formula: Expr) -> list[tuple[Expr, ...]]:
    """The factors of each term, with sums of steep functions multiplied out while the terms are few."""
    if formula.is_Add and formula.has(*_LOG_SLOPES):
        terms = [term for part in formula.args for term in _products(part)]
        return terms if len(terms) <= _MAX_TERMS else [(formula,)]
    if not formula.is_Mul:
        return [(formula,)]
    choices = [_products(factor) for factor in formula.args]
    if prod(map(len, choices)) > _MAX_TERMS:
        return [formula.args]
    return [sum(choice, ()) for choice in product(*choices)]
