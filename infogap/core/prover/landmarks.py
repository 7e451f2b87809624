"""Guesses at the exact places where a formula touches 0 or turns. Whoever uses one must check it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import sympy as sp
from sympy import Expr, Symbol

from infogap.core.balls.constants import nearest_float
from infogap.core.language.factoring import factors_of, with_masks

_MAX_SOLVED = 32  # operations in a factor whose roots are sought
_INVERSES = {sp.exp: sp.log, sp.log: sp.exp, sp.atan: sp.tan}


@lru_cache(maxsize=1024)
def landmarks(formula: Expr, variable: Symbol) -> list[Expr]:
    """Guesses at the values at which a formula touches 0, turns or has no value."""
    found = [sp.S.Zero, sp.S.One, *sp.ordered(formula.free_symbols - {variable})]
    if formula.has(sp.Integral, sp.Piecewise, sp.Abs, sp.Min, sp.Max, sp.sign):
        return found
    slope = formula.diff(variable)
    factors = [base for each in (formula, slope) for base, _ in factors_of(each)[1]]
    for factor in (*factors, sp.powsimp(slope)):
        if factor.has(variable) and sp.count_ops(factor) <= _MAX_SOLVED:
            found += roots_of(factor, variable)
    if formula.has(sp.sin, sp.cos):
        found += [sp.pi * sp.Rational(k, 4) for k in (1, 2, 4, 6, 8, -2, -4)]
    return list(dict.fromkeys(found))


def roots_of(factor: Expr, variable: Symbol) -> list[Expr]:
    """Where the variable occurs once, perhaps after exp or log, or the factor is quadratic in one term."""
    if factor.count(variable) == 1:
        return _isolated(factor, sp.S.Zero, variable)
    if len([each for each in factor.atoms(sp.log) if each.has(variable)]) > 1:
        ratio = sp.Mul(*(sp.exp(term) for term in sp.Add.make_args(sp.expand_mul(factor))))
        return [] if ratio.has(sp.log) else roots_of(sp.numer(sp.together(ratio - 1)), variable)
    if factor.is_Add and len(factor.args) == 2 and all(term.has(sp.exp) for term in factor.args):
        gap = sp.expand(sp.expand_log(sp.log(-factor.args[0] / factor.args[1]), force=True))
        if gap.is_polynomial(variable):
            return roots_of(sp.collect(gap, variable), variable)
    masked, meanings = with_masks(factor)
    unknowns = [name for name in masked.free_symbols if meanings.get(name, name).has(variable)]
    if len(unknowns) != 1 or not masked.is_polynomial(unknowns[0]) or sp.degree(masked, unknowns[0]) > 2:
        return []
    term, values = meanings.get(unknowns[0], variable), sp.ordered(sp.roots(masked, unknowns[0]))
    return [root for value in values for root in _isolated(term, value.xreplace(meanings), variable)]


def _isolated(term: Expr, value: Expr, variable: Symbol) -> list[Expr]:
    """The operations around the variable are undone, from the outside in."""
    inner = [part for part in term.args if part.has(variable)]
    if value.has(sp.I, sp.zoo, sp.nan) or len(inner) != 1:
        return [value] if term == variable and not value.has(sp.I, sp.zoo, sp.nan) else []
    rest = [part for part in term.args if part is not inner[0]]
    if term.is_Add or term.is_Mul:
        values = [value - sp.Add(*rest) if term.is_Add else value / sp.Mul(*rest)]
    elif term.is_Pow and inner[0] is term.base:
        values = [side * value ** (1 / term.exp) for side in ((1, -1) if term.exp.is_even else (1,))]
    elif term.is_Pow:
        values = [sp.log(value) / sp.log(term.base)]
    else:
        values = [_INVERSES[term.func](value)] if term.func in _INVERSES else []
    return [root for each in values for root in _isolated(inner[0], each, variable)]


def simple_near(point: Expr) -> Iterator[Expr]:
    """Guesses at the exact place of a zero on which the cells have closed in."""
    for unit in (sp.S.One, sp.pi, sp.E, sp.log(2), sp.sqrt(2), sp.sqrt(3)):
        if abs(share := nearest_float(point / unit)) < 1e6:
            yield unit * sp.Rational(Fraction(share).limit_denominator(120))
