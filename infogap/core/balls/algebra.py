"""Whether an exact constant is 0, which balls cannot show. The algebra has a budget in sizes, so it ends."""

import math
from functools import cache
from typing import Any

import sympy as sp
from sympy import Expr

from infogap.core.balls.constants import guarded_call, vetted
from infogap.core.language.atoms import (
    COMPLEMENTS,
    Atom,
    BetaI,
    GammaP,
    GammaQ,
    Kummer,
    Sealed,
    gamma,
    unfold,
)
from infogap.core.language.expressions import bits_in
from infogap.core.language.functions import PLAINER
from infogap.core.language.rewriting import is_unchanged, transformed

_MAX_OPERATIONS = 400
_MAX_TERMS = 5_000  # after multiplying out
_MAX_LOG_BITS = 4_000  # of a number under a logarithm; sympy searches it for powers
_SMALL_OPERATIONS, _SMALL_BITS = 30, 10  # within these, sympy's `simplify` is quick
_REGULARISED = {sp.lowergamma: GammaP, sp.uppergamma: GammaQ}
_VANISH_AT_ZERO = {BetaI: 2, GammaP: 1}  # by the index of the argument


def is_zero(constant: Expr) -> bool:
    """True if algebra shows the constant to be 0. False means only that it could not."""
    if constant.is_Number or constant.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
        return bool(constant == 0)
    constant = transformed(constant, _canonical, {node: _opened(node) for node in constant.atoms(Sealed)})
    if constant.is_Number or sp.count_ops(constant) > _MAX_OPERATIONS:
        return bool(constant == 0)
    if any(bits_in(logarithm) > _MAX_LOG_BITS for logarithm in constant.atoms(sp.log)):
        return False
    constant, bases = _with_symbolic_logarithms(sp.expand_log(constant, factor=False))
    numerator = _multiplied_out(constant)
    if numerator != 0 and bases:  # exp(2·log y) has become y², so the numbers go back outside the logarithms
        rule = {**bases, **{sp.log(name): sp.log(name) for name in bases}}
        numerator = _multiplied_out(transformed(numerator, _canonical, rule))
    return bool(numerator == 0)


def simplifies_to_zero(constant: Expr) -> bool:
    """A last resort for short constants, such as sin(1)² + cos(1)² − 1."""
    is_short = sp.count_ops(constant) <= _SMALL_OPERATIONS and bits_in(constant) <= _SMALL_BITS
    return is_short and not constant.has(sp.Integral) and sp.simplify(unfold(constant)) == 0


def _opened(sealed: Sealed) -> Expr:
    """The fraction that a sealed power is, if its roots undo those in its base. Otherwise it stays sealed."""
    power = sealed.definition()
    if sealed.function not in (sp.exp, sp.Pow) or bits_in(power) > _MAX_LOG_BITS or power.has(sp.Add):
        return sealed
    *base, exponent = sealed.arguments
    if base and not base[0].is_positive:
        return sealed
    logarithm = sp.expand_log(sp.Mul(exponent, *map(sp.log, base)), factor=False)
    logarithm, bases = _with_symbolic_logarithms(logarithm)
    powers = sp.expand_mul(logarithm, deep=False).as_coefficients_dict()
    numbers = {sp.log(name): number for name, number in bases.items()}
    if not all(term in numbers and power.is_Integer for term, power in powers.items()):
        return sealed
    return sp.Mul(*(guarded_call(sp.Pow, numbers[term], power) for term, power in powers.items()))


def _canonical(node: Any, parts: list[Any]) -> Any:
    """One spelling for each tail and its complement, and none of the atoms that only guard digits."""
    if isinstance(node, Atom) and node.elementary:
        return transformed(node.func(*parts).definition(), _canonical, {})
    if node.func in COMPLEMENTS:
        return _canonical_tail(node.func(*parts))
    if isinstance(node, Kummer) and parts[2] == 0:
        return sp.S.One
    if isinstance(node, sp.beta):
        return sp.beta(*sp.ordered(parts))
    if isinstance(node, sp.erf | sp.erfc | sp.sinh | sp.cosh | sp.tanh):
        return transformed(PLAINER[node.func](*parts), _canonical, {})
    if node.func in _REGULARISED and parts[0].is_positive:
        return gamma(parts[0]) * _canonical_tail(_REGULARISED[node.func](*parts))
    if is_unchanged(node, parts):  # it may have a sealed twin, with which it must cancel
        return node if node.is_Add or node.is_Mul or not isinstance(node, Expr) else vetted(node)
    return guarded_call(node.func, *parts)


def _canonical_tail(tail: Expr) -> Expr:
    complement = COMPLEMENTS[type(tail)](*tail.args)
    if complement == tail:
        return sp.S.Half
    for candidate, value in ((tail, sp.S.Zero), (complement, sp.S.One)):
        if type(candidate) in _VANISH_AT_ZERO and candidate.args[_VANISH_AT_ZERO[type(candidate)]] == 0:
            return value
    return tail if sp.default_sort_key(tail) < sp.default_sort_key(complement) else 1 - complement


def _with_symbolic_logarithms(constant: Expr) -> tuple[Expr, dict[Expr, Expr]]:
    """Each log(n) as a sum of logarithms of coprime numbers, with a symbol for each of those numbers.

    Equal sums then cancel, and sympy cannot turn k·log(n) into log(n^k).
    """
    wholes = sorted(int(call.args[0]) for call in constant.atoms(sp.log) if call.args[0].is_Integer)
    bases = {sp.Dummy(positive=True): sp.Integer(base) for base in _coprime_base(wholes)}
    sums = {
        sp.log(whole): sp.Add(*(sp.multiplicity(base, whole) * sp.log(name) for name, base in bases.items()))
        for whole in wholes
    }
    return constant.xreplace(sums), bases


def _coprime_base(wholes: list[int]) -> list[int]:
    """Numbers with no common factor, of which each given one is a product."""
    found: list[int] = []
    while wholes:
        number, *wholes = wholes
        other = next((base for base in found if math.gcd(base, number) > 1), None)
        if other is not None:
            found.remove(other)
            common = math.gcd(other, number)
            wholes = [*wholes, common, other // common, number // common]
        elif number > 1:
            found.append(number)
    return found


def _multiplied_out(constant: Expr) -> Expr:
    """Its numerator, expanded if that stays within the budget."""
    numerator = sp.together(constant).as_numer_denom()[0]

    @cache
    def terms(node: Expr) -> int:
        counts = [terms(part) for part in node.args]
        if node.is_Add or node.is_Mul:
            return min(sum(counts) if node.is_Add else math.prod(counts), _MAX_TERMS)
        if node.is_Pow and counts[0] > 1 and (power := abs(int(node.exp.as_coeff_Add()[0]))):
            return min(math.comb(min(power, _MAX_TERMS) + counts[0] - 1, counts[0] - 1), _MAX_TERMS)
        return _MAX_TERMS if _MAX_TERMS in counts else 1

    return sp.expand(numerator) if terms(numerator) < _MAX_TERMS else numerator
