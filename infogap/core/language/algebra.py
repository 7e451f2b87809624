"""Exact constants beside balls: their enclosures, and the ties and zeros that only algebra can settle."""

from collections.abc import Mapping

import sympy as sp
from flint import arb, fmpq
from sympy import Basic, Expr, Symbol

from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.real import BALLS
from infogap.core.language.atoms import (
    COMPLEMENTS,
    BetaI,
    BetaKernel,
    Expm1,
    GammaKernel,
    GammaP,
    Pow1p,
    unfold,
)

_MAX_BITS = 200_000
_MAX_SIZE = 400
_opaque = sp.Function("opaque")
_VANISH_AT_ZERO = {BetaI: 2, GammaP: 1}  # by the index of the argument


def ball(constant: Expr) -> arb:
    """An enclosure of an exact constant, at the working precision."""
    if constant.is_Rational:
        return arb(constant.p) if constant.q == 1 else arb(fmpq(constant.p, constant.q))
    if constant is sp.oo or constant is -sp.oo:
        return arb.pos_inf() if constant is sp.oo else arb.neg_inf()
    return compile_formulas((constant,), ()).bind(BALLS)()[0]


def rational(point: arb) -> Expr:
    """The exact value of a ball's midpoint."""
    mantissa, exponent = point.mid().man_exp()
    return sp.Integer(int(mantissa)) * sp.Integer(2) ** int(exponent)


def simplest_in(enclosure: arb) -> Expr | None:
    """The rational of least denominator in a ball, if it is far simpler than chance would give."""
    if enclosure.contains(0):
        return sp.S.Zero if enclosure.is_finite() else None
    if not arb(2) ** -4000 < abs(enclosure) < arb(2) ** 4000:
        return None
    rest, (p, q, p0, q0) = enclosure.mid().fmpq(), (1, 0, 0, 1)
    while True:
        whole = rest.floor()
        p, q, p0, q0 = whole * p + p0, whole * q + q0, p, q
        if enclosure.rad() * q * q * 2**16 > 1:
            return None
        if rest == whole or enclosure.overlaps(arb(fmpq(p, q))):
            return sp.Rational(int(p), int(q))
        rest = 1 / (rest - whole)


def substitute(formula: Basic, values: Mapping[Symbol, Expr]) -> Expr:
    """`formula` at exact values. What sympy would expand into a huge number is left opaque."""
    if not formula.args or isinstance(formula, sp.Integral):
        return sp.S(formula.xreplace(values))
    if isinstance(formula, GammaKernel | BetaKernel | Pow1p | Expm1):
        return substitute(formula.definition(), values)  # or its powers would escape the limits below
    arguments = [substitute(part, values) for part in formula.args]
    if formula.is_Pow and arguments[1].is_Rational and arguments[0] not in (0, 1):
        bits = max((max(abs(r.p), r.q).bit_length() for r in arguments[0].atoms(sp.Rational)), default=1)
        if abs(arguments[1].p) * bits > _MAX_BITS or arguments[1].q > 1000:
            return _opaque(sp.S.Zero, *arguments)
    if isinstance(formula, sp.gamma | sp.loggamma) and arguments[0].is_Rational and abs(arguments[0]) > 1000:
        return _opaque(Symbol(formula.func.__name__), *arguments)
    return formula.func(*arguments)


def is_zero(constant: Expr) -> bool:
    """True if algebra shows the constant to be 0. False means only that it could not."""
    if constant.is_Number or constant.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
        return bool(constant == 0)
    constant = constant.replace(lambda node: type(node) in COMPLEMENTS, _canonical_tail)
    constant = unfold(constant, only_elementary=True)
    constant = constant.xreplace({node: sp.beta(*sp.ordered(node.args)) for node in constant.atoms(sp.beta)})
    if constant.is_Number:
        return bool(constant == 0)
    has_large_power = any(
        abs(p.exp) > 12 for p in constant.atoms(sp.Pow) if p.exp.is_Rational and p.base.is_Add
    )
    if has_large_power or sp.count_ops(constant) > _MAX_SIZE:
        return False
    numerator = sp.together(sp.expand_log(constant, factor=False)).as_numer_denom()[0]
    return bool(sp.expand(numerator) == 0 or sp.logcombine(sp.expand(numerator)) == 0)


def _canonical_tail(tail: Expr) -> Expr:
    complement = COMPLEMENTS[type(tail)](*tail.args)
    if complement == tail:
        return sp.S.Half
    for candidate, value in ((tail, sp.S.Zero), (complement, sp.S.One)):
        if type(candidate) in _VANISH_AT_ZERO and candidate.args[_VANISH_AT_ZERO[type(candidate)]] == 0:
            return value
    return tail if sp.default_sort_key(tail) < sp.default_sort_key(complement) else 1 - complement
