"""A law's formulas as an author would write them. Numerics keep the forms that do not cancel."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations

import sympy as sp
from sympy import Expr, S

from infogap.core.language.atoms import Atom, Expm1, GammaP, GammaQ, unfold
from infogap.core.language.factoring import factors_of
from infogap.derive.laws.family import Piece
from infogap.derive.notation import theta

_MAX_OPERATIONS, _MAX_POWER, _MAX_DEGREE = 120, 12, 60


@lru_cache(maxsize=256)
def printable(piece: Piece) -> Piece:
    """Only a tail that was rewritten for its digits is ever long, so no other law is looked at."""
    cdf, sf, pdf = S(piece.cdf), S(piece.sf), S(piece.pdf)
    rewritten = [tail for tail in (cdf, sf) if tail.has(Expm1, GammaP)]
    sums = (part for formula in (pdf, *rewritten) for part in formula.atoms(sp.Add))
    if not rewritten or not (pdf.has(Expm1) or any(part.has(theta) for part in sums)):
        return piece
    return Piece(_shortest(cdf, sf), _shortest(sf, cdf), _shortest(pdf, None))


def _shortest(own: Expr, complement: Expr | None) -> Expr:
    if isinstance(own, sp.Piecewise):
        tests = [test for _, test in own.args]
        is_alike = isinstance(complement, sp.Piecewise) and [test for _, test in complement.args] == tests
        others = [case.expr for case in complement.args] if complement and is_alike else [None] * len(tests)
        values = [_shortest(case.expr, other) for case, other in zip(own.args, others, strict=True)]
        is_same = values == [case.expr for case in own.args]
        return own if is_same else sp.Piecewise(*zip(values, tests, strict=True), evaluate=False)
    forms = [*_forms(own), *(1 - form for form in (_forms(complement) if complement is not None else ()))]
    best = min(forms, key=_length, default=own)
    return best if forms and _length(best) < _length(own) else own


def _forms(formula: Expr) -> Iterator[Expr]:
    if formula.has(sp.Piecewise, sp.Integral, sp.gamma, sp.beta) or sp.count_ops(formula) > _MAX_OPERATIONS:
        return
    yield (plain := _merged(_cleared(unfold(formula, only_elementary=True))))
    is_short = all(max(abs(n.p), n.q) <= _MAX_POWER for n in plain.atoms(sp.Rational))
    if is_short and not plain.has(Atom) and is_quick_to_factor(plain):
        number, factors = factors_of(plain)
        yield sp.Mul(number, *(base**power for base, power in factors))


def is_quick_to_factor(formula: Expr) -> bool:
    """Whether its numerator and its denominator keep a low degree when they are multiplied out."""

    def degrees(node: Expr) -> tuple[int, int]:
        if node.is_Pow and node.exp.is_Rational:
            top, bottom = (abs(node.exp.p) * degree for degree in degrees(node.base))
            return (top, bottom) if node.exp > 0 else (bottom, top)
        if not (node.is_Add or node.is_Mul):
            return int(not node.is_Rational), 0
        tops, bottoms = zip(*map(degrees, node.args), strict=True)
        return sum(tops) if node.is_Mul else max(tops) + sum(bottoms), sum(bottoms)

    return max(degrees(formula)) <= _MAX_DEGREE


def _cleared(formula: Expr) -> Expr:
    """c·(θ − m + 1/c) as c·(θ − m) + 1."""
    rule = {}
    for product in formula.atoms(sp.Mul):
        for total, size in permutations(product.args, 2):
            if total.is_Add and size.is_Symbol and 1 / size in total.args:
                rule[total] = (size * (total - 1 / size) + 1) / size
    return formula.xreplace(rule)


def _merged(product: Expr) -> Expr:
    """g^a/(−g) as −g^(a − 1)."""
    powers: dict[Expr, Expr] = {}
    factors = sorted(
        (part.as_base_exp() for part in sp.Mul.make_args(product)), key=lambda p: p[1].is_Integer
    )
    sign = S.One
    for base, power in factors:
        if power.is_Integer and base.is_Add and -base in powers:
            base, sign = -base, sign * (-1) ** power
        powers[base] = powers.get(base, S.Zero) + power
    return sp.Mul(sign, *(base**power for base, power in powers.items()))


def _length(formula: Expr) -> int:
    """An incomplete gamma function counts as printed: a quotient of two calls."""
    return int(sp.count_ops(unfold(formula, only_elementary=True))) + 5 * len(formula.atoms(GammaP, GammaQ))
