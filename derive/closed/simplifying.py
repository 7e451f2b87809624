"""Conditions on the parameters in their shortest form, given what is already known."""

from itertools import combinations
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.prover.assumptions import Assumptions

_MAX_COMPARED = 4


def simplified(claim: Boolean, facts: Assumptions) -> Boolean:
    """An equivalent claim, without the parts and the factors that the facts settle."""
    if isinstance(claim, sp.And | sp.Or):
        claim = claim.func(*(simplified(part, facts) for part in claim.args))
    if not facts.possible(claim) or facts.holds(claim):
        return sp.S(facts.possible(claim))
    if isinstance(claim, sp.And | sp.Or):
        return _without_redundant(claim, facts)
    return _without_factors(claim, facts) if claim.is_Relational and claim.rhs == 0 else claim


def unwrapped(claim: Boolean, facts: Assumptions) -> Boolean:
    """`simplified`, and without an outer exponential or logarithm: exp(z) < 1 is z < 0."""
    if claim.is_Relational and claim.rhs.is_Rational:
        number, rest = claim.lhs.as_coeff_Add()
        side, operation = (
            (-1, claim.reversed.rel_op) if rest.could_extract_minus_sign() else (1, claim.rel_op)
        )
        if isinstance(side * rest, sp.exp):
            claim = relation(side * rest, operation, side * (claim.rhs - number))
    if claim.is_Relational and isinstance(claim.lhs, sp.exp) and claim.rhs == 1:
        claim = relation(claim.lhs.args[0], claim.rel_op)
    claim = simplified(claim, facts)
    if claim.is_Relational and isinstance(claim.lhs, sp.log) and claim.rhs == 0:
        above, below = sp.fraction(claim.lhs.args[0])
        return relation(above, claim.rel_op, below) if facts.sign(below) == 1 else claim
    return claim


def plainest(claim: Boolean, facts: Assumptions) -> Boolean:
    """`simplified`; but comparisons of the symbols themselves where they say the same: s2 > s1."""
    claim = simplified(claim, facts)
    symbols = list(sp.ordered(claim.free_symbols))
    if len(symbols) > _MAX_COMPARED or all(side.is_Atom for side in claim.args):
        return claim
    given, found = facts.assuming(claim), []
    bounds = {side for test in claim.atoms(sp.Rel) for side in test.args if side.is_Rational}
    level = bounds.pop() if len(bounds) == len(symbols) == 1 else sp.S.Zero
    for first, second in combinations([*symbols, level], 2):
        tests = [relation(s, ">=", t) for s, t in ((first, second), (second, first))]
        tests = [test for test in tests if given.holds(test) and not facts.holds(test)]
        strict = [relation(test.lhs, ">", test.rhs) for test in tests]
        found += (
            [relation(first, "==", second)] if len(tests) == 2 else [*filter(given.holds, strict)] or tests
        )
    unequal = sp.Or(*(relation(test.lhs, ">", test.rhs) for test in found if test.rel_op == ">="))
    for plain in (sp.And(*found), sp.And(*found, unequal)):
        if found and facts.assuming(plain).holds(claim) and given.holds(plain):
            return sp.And(
                *(
                    test.reversed if test.is_Relational and test.lhs == level else test
                    for test in sp.And.make_args(plain)
                )
            )
    return claim


def _without_redundant(claim: Boolean, facts: Assumptions) -> Boolean:
    kept = list(sp.ordered(claim.args))
    for part in kept[::-1]:
        rest = claim.func(*(other for other in kept if other is not part))
        premise, conclusion = (rest, part) if isinstance(claim, sp.And) else (part, rest)
        if len(kept) > 1 and facts.assuming(premise).holds(conclusion):
            kept.remove(part)
    return claim.func(*kept)


def _without_factors(claim: Any, facts: Assumptions) -> Boolean:
    sign, rest = 1, sp.S.One
    for factor in sp.Mul.make_args(claim.lhs):
        if known := facts.sign(factor):
            sign *= known
        else:
            rest *= factor.base if factor.is_Pow and factor.exp == -1 else factor
    terms = [sign * term / rest.primitive()[0].p for term in sp.Add.make_args(rest)]
    right = sp.Add(*(-term for term in terms if term.could_extract_minus_sign()))
    left = sp.Add(*terms) + right
    result = relation(left, claim.rel_op, right)
    return result.reversed if left.is_number and result.is_Relational else result
