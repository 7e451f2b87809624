"""The laws of the elementary functions: one spelling for each, and true equations between related terms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.atoms import Phi, unfold
from infogap.core.language.functions import PLAINER
from infogap.core.language.logic import Both, If, Iff, equal, rising, with_parts
from infogap.core.language.rewriting import transformed
from infogap.core.prover.domains import wherever_defined

_MAX_POWER = 12
_MAX_OPERATIONS = 30  # of an expanded sine or cosine
_MAX_SUMMANDS = 6  # of its angle
_MAX_TERMS = 24  # past this many, the laws would only slow the solver


@lru_cache(maxsize=4096)
def in_fewer_functions(formula: Expr) -> Expr:
    """The same wherever it is defined."""
    formula = unfold(formula, only_elementary=True)
    # Alone, an error function reads better as it was written.
    is_alone = sum(map(formula.has, (sp.erf, sp.erfc, Phi))) < 2

    def rebuild(node: Any, parts: list[Any]) -> Any:
        is_kept = is_alone and isinstance(node, sp.erf | sp.erfc)
        if node.func in PLAINER and node.free_symbols and not is_kept:
            return PLAINER[node.func](*parts)
        return with_parts(node, parts)

    return transformed(formula, rebuild, {})


def laws_for(statements: Sequence[Boolean]) -> list[Boolean]:
    """Equations and equivalences, true at every real point, that tie the terms of the statements together."""
    terms = list(sp.ordered(_terms_in(Both(*statements))))
    if len(terms) > _MAX_TERMS:
        return []
    found = [wherever_defined(term, law) for term in terms for law in _laws_of(term)]
    terms = list(sp.ordered(_terms_in(Both(*statements, *found))))
    pairs = combinations(terms[:_MAX_TERMS], 2)
    return [
        *found,
        *(wherever_defined(sp.Tuple(*pair), law) for pair in pairs for law in _laws_between(*pair)),
    ]


def _terms_in(statement: Boolean) -> set[Expr]:
    if statement.has(sp.Integral):
        return set()
    powers = {power for power in statement.atoms(sp.Pow) if not power.exp.is_Rational}
    return statement.atoms(sp.exp, sp.log, sp.sin, sp.cos, sp.gamma, sp.loggamma) | powers


def _laws_of(term: Expr) -> Iterator[Boolean]:
    z = term.args[0]
    if term.is_Pow:
        yield If(rising(0, z), equal(term, sp.exp(term.exp * sp.log(z), evaluate=False)))
    elif isinstance(term, sp.exp) and (parts := sp.expand_mul(sp.expand_multinomial(z))).is_Add:
        factors = [sp.exp(part, evaluate=False) for part in sp.Add.make_args(parts)]
        yield equal(term, sp.Mul(*factors, evaluate=False))
    elif isinstance(term, sp.log) and (len(powers := _powers_in(z)) > 1 or powers[0][1] != 1):
        positive = Both(*(rising(0, base) for base, _ in powers))
        yield If(positive, equal(term, sp.Add(*(power * sp.log(base) for base, power in powers))))
    elif isinstance(term, sp.sin | sp.cos) and _is_short_angle(z):
        if (opened := sp.expand_trig(term)) != term and sp.count_ops(opened) < _MAX_OPERATIONS:
            yield equal(term, opened)
    elif isinstance(term, sp.gamma | sp.loggamma) and z.is_Add and z.as_coeff_Add()[0] >= 1:
        lower = term.func(z - 1)
        yield If(
            rising(1, z),
            equal(term, (z - 1) * lower if isinstance(term, sp.gamma) else lower + sp.log(z - 1)),
        )


def _is_short_angle(angle: Expr) -> bool:
    """sympy writes sin(n·x) as a polynomial of degree n, and doubles the length for each term of a sum."""
    multiples = (product.as_coeff_Mul()[0] for product in angle.atoms(sp.Mul))
    is_low = all(abs(multiple) <= _MAX_OPERATIONS for multiple in multiples if multiple.is_Integer)
    return is_low and len(sp.Add.make_args(angle)) <= _MAX_SUMMANDS


def _powers_in(product: Expr) -> list[tuple[Expr, Expr]]:
    """Its factors, each as a base and a power."""
    number, rest = (sp.together(product) if product.is_Add else product).as_coeff_Mul()
    powers = [factor.as_base_exp() for factor in sp.Mul.make_args(rest) if factor != 1]
    if number < 0:
        return [(product, sp.S.One)]
    return [*powers, *([(number, sp.S.One)] if number != 1 else [])] or [(product, sp.S.One)]


def _laws_between(first: Expr, second: Expr) -> Iterator[Boolean]:
    if isinstance(first, sp.exp) and isinstance(second, sp.exp):
        ratio = first.args[0] / second.args[0]
        if ratio.is_Rational and abs(ratio.p) + ratio.q <= _MAX_POWER:
            left, right = (
                sp.Pow(*power, evaluate=False) for power in ((first, ratio.q), (second, abs(ratio.p)))
            )
            yield equal(left, right) if ratio > 0 else equal(sp.Mul(left, right, evaluate=False), 1)
    for power, logarithm in ((first, second), (second, first)):
        if isinstance(power, sp.exp) and isinstance(logarithm, sp.log):
            (y,), (z,) = power.args, logarithm.args
            order = Iff(rising(y, logarithm), rising(power, z)), Iff(rising(logarithm, y), rising(z, power))
            yield If(rising(0, z), Both(*order))
