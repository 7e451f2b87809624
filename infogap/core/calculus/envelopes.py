"""A bound on the modulus of a product whose factors grow and decay steeply, and nearly cancel.

Bounding each factor by itself loses exp(the sum of their variations). The mean value theorem for the
logarithm of the whole product lets their slopes cancel first, and so loses only to second order.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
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
        self._terms = [_ways(factors, balls) for factors in _products(formula)]

    def bound(self, box: acb, enough: arb) -> arb:
        """For a box with a real midpoint; finite only if the formula continues analytically over it."""
        total = arb(0)
        for first, *others in self._terms:
            least = _bound(first, box)
            total += least if least < enough else min([least, *(_bound(way, box) for way in others)])
        return total.upper() if total.is_finite() else arb.pos_inf()


class _Factor:
    """f(inner)^power, where the power is constant."""

    def __init__(self, factor: Expr, balls: Mapping[Symbol, arb]) -> None:
        self._value, self._parts, self._bend = _on_boxes(balls, factor), None, None
        base, power = factor.args if factor.is_Pow else (factor, sp.S.One)
        if power.has(x):
            base, power = sp.exp(power * sp.log(base), evaluate=False), sp.S.One
        is_listed = base.func in _LOG_SLOPES and not any(part.has(x) for part in base.args[:-1])
        self._outer: Callable[..., Any] = _LOG_SLOPES[base.func] if is_listed else lambda z: 1 / z
        *orders, inner = base.args if is_listed else (base,)
        with suppress(Unsupported):
            self._parts = _on_boxes(balls, *orders, inner, power * inner.diff(x)) if inner.has(x) else None
        if (bend := _bend_of_hyperbola(inner)) is not None:
            self._bend = _on_boxes(balls, power * bend)

    def value(self, point: arb | acb) -> Any:
        value = self._value(point)[0]
        return value if value.is_finite() else arb.pos_inf()

    def log_slope(self, box: acb) -> acb:
        if self._parts is None:
            return _UNKNOWN
        *orders, inner, rate = self._parts(box)
        if self._bend is not None:
            centre = box.real.mid()
            closer = self._parts(centre)[-1] + self._bend(box)[0] * (box - centre)
            rate = closer if closer.rad() < rate.rad() else rate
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


def _bend_of_hyperbola(formula: Expr) -> Expr | None:
    """The second derivative of c·√(a quadratic). Its slope is nearly constant, which balls cannot see."""
    scale, root = formula.as_independent(x, as_Add=False)
    if not (root.is_Pow and root.exp == sp.S.Half and root.base.is_polynomial(x)):
        return None
    square, slope, bend = (root.base.diff(x, order) for order in range(3))
    if bend.has(x):
        return None
    return scale * (2 * square * bend - slope**2).xreplace({x: sp.S.Zero}) / (4 * root**3)


def _bound(factors: list[_Factor], box: acb) -> arb:
    height, slope, centre = arb(1), acb(0), box.real.mid()
    for factor in factors:
        if (own := factor.log_slope(box)).is_finite():
            height, slope = height * abs(factor.value(centre)), slope + own
        else:
            height *= factor.value(box).abs_upper()
    height *= (slope * (box - centre)).real.upper().exp()
    return height.upper() if height.is_finite() else arb.pos_inf()


def _ways(factors: tuple[Expr, ...], balls: Mapping[Symbol, arb]) -> list[list[_Factor]]:
    """A Bessel function is best bounded scaled where its argument is far above its order, and else whole."""
    whole: list[_Factor] = []
    scaled: list[_Factor] = []
    for factor in factors:
        base, power = factor.as_base_exp()
        parts = (
            [sp.exp(term, evaluate=False) for term in sp.Add.make_args(power)] if base is sp.E else [factor]
        )
        whole += (own := [_Factor(part, balls) for part in parts])
        if base.func in _SIDES and power.is_Rational and power > 0 and not base.args[0].has(x):
            growth = sp.exp(_SIDES[base.func] * power * base.args[1], evaluate=False)
            own = [_ScaledBessel(base, power, balls), _Factor(growth, balls)]
        scaled += own
    return [whole] if scaled == whole else [scaled, whole]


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
