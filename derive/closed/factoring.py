"""`sympy.factor` for rational functions with rational coefficients, done by FLINT, which is far faster."""

from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from flint import fmpz_mpoly_ctx
from sympy import Expr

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
