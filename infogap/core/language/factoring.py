"""Factoring by FLINT, which is far faster than sympy. Masks for functions leave it only polynomials."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from flint import fmpz_mpoly_ctx
from sympy import Expr, S

_MAX_DEGREE = 12  # of a power of a mask

Quotient = tuple[Any, Any]


@lru_cache(maxsize=8192)
def factor(value: Expr) -> Expr:
    symbols = sorted(value.free_symbols, key=lambda symbol: symbol.name)
    if value.is_Atom or not symbols:
        return value
    ring = fmpz_mpoly_ctx.get(("x", len(symbols)), "lex")
    variables, one = dict(zip(symbols, ring.gens(), strict=True)), ring.constant(1)

    def quotient(node: Expr) -> Quotient:
        if node.is_Symbol:
            return variables[node], one
        if node.is_Rational:
            return one * node.p, one * node.q
        if node.is_Add or node.is_Mul:
            return reduce(_sum if node.is_Add else _product, map(quotient, node.args))
        if not (node.is_Pow and node.exp.is_Integer):
            raise TypeError(node)
        above, below = quotient(node.base)[:: 1 if node.exp > 0 else -1]
        return above ** abs(int(node.exp)), below ** abs(int(node.exp))

    def expression(polynomial: Any) -> Expr:
        terms = (sp.Mul(int(c), *map(sp.Pow, symbols, map(int, powers))) for powers, c in polynomial.terms())
        return sp.Add(*terms)

    try:
        above, below = quotient(value)
    except TypeError:
        return value
    if above.is_zero() or below.is_zero():
        return value if below.is_zero() else sp.S.Zero
    common = above.gcd(below)
    try:
        (top, tops), (bottom, bottoms) = ((part / common).factor() for part in (above, below))
    except OverflowError:  # python-flint cannot sort factors whose coefficients are large
        return sp.factor(value)
    powers = [*tops, *((base, -power) for base, power in bottoms)]
    return sp.Mul(sp.Rational(int(top), int(bottom)), *(expression(p) ** int(n) for p, n in powers))


def _sum(first: Quotient, second: Quotient) -> Quotient:
    common = first[1].gcd(second[1])
    return first[0] * (second[1] / common) + second[0] * (first[1] / common), first[1] * (second[1] / common)


def _product(first: Quotient, second: Quotient) -> Quotient:
    return first[0] * second[0], first[1] * second[1]


def with_masks(value: Expr) -> tuple[Expr, dict[Expr, Expr]]:
    """A rational function of masks, and their meanings. Related powers share a mask: e^2d is (e^d)²."""
    multiples: dict[tuple[Expr, Expr], set[Expr]] = defaultdict(set)

    def note(base: Expr, multiple: Expr, rest: Expr) -> Expr:
        multiples[base, rest].add(multiple)
        return S.One

    masks: dict[Expr, Expr] = {}

    def mask(meaning: Expr) -> Expr:
        return masks.setdefault(meaning, sp.Symbol(f"_m{len(masks):02}"))

    def power(base: Expr, multiple: Expr, rest: Expr) -> Expr:
        unit = reduce(sp.gcd, multiples[base, rest], S.Zero)
        if max(map(abs, multiples[base, rest])) > _MAX_DEGREE * unit:
            unit = abs(multiple)
        if rest == 1 and unit.is_Integer and unit <= _MAX_DEGREE and base.is_Symbol:
            return base**multiple
        return mask(base ** (unit * rest)) ** (multiple / unit)

    _rebuilt(value, note, lambda function: function)
    masked = _rebuilt(value, power, mask)
    return masked, {symbol: meaning for meaning, symbol in masks.items()}


def _rebuilt(node: Expr, power: Callable[[Expr, Expr, Expr], Expr], function: Callable[[Expr], Expr]) -> Expr:
    if node.is_Rational:
        return node
    if node.is_Add or node.is_Mul:
        return node.func(*(_rebuilt(part, power, function) for part in node.args))
    base, exponent = node.as_base_exp()
    if exponent.is_Integer and abs(exponent) <= _MAX_DEGREE and not (base.is_Symbol or base is S.Exp1):
        return function(node) if exponent == 1 else _rebuilt(base, power, function) ** exponent
    terms = sp.Add.make_args(sp.expand_mul(exponent) if exponent.is_polynomial() else exponent)
    return sp.Mul(*(power(base, *term.as_coeff_Mul(rational=True)) for term in terms))


@lru_cache(maxsize=4096)
def factors_of(value: Expr) -> tuple[Expr, list[tuple[Expr, int]]]:
    """A rational number, and each other factor with its whole power. Functions count as unknowns."""
    masked, meanings = with_masks(value)
    number, rest = factor(masked).as_coeff_Mul()
    powers = [part.as_base_exp() for part in sp.Mul.make_args(rest) if part != 1]
    return number, [(base.xreplace(meanings), int(power)) for base, power in powers]
