"""What is known of the parameters, and the signs and inequalities that provably follow from it.

Z3 reasons about the polynomial part. Each transcendental term is a variable with a few true properties.
"""

import operator
from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from itertools import combinations
from typing import Any

import sympy as sp
import z3
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.atoms import BetaI, GammaP, GammaQ, Phi

_EFFORT = 30_000  # Z3's own count of steps, so that no answer depends on the clock
_MAX_NODES = 400
_MAX_DEGREE = 8
_MAX_COMPARED = 4
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Assumptions:
    def __init__(self, *given: Boolean) -> None:
        self.given = frozenset(given) - {sp.true}

    def assuming(self, *more: Boolean) -> "Assumptions":
        return Assumptions(*self.given, *more)

    def holds(self, claim: Boolean) -> bool:
        """True if the claim is proved. False means only that it was not."""
        return claim == sp.true or (claim != sp.false and _contradictory(self.given, sp.Not(claim)))

    def possible(self, claim: Boolean) -> bool:
        return claim != sp.false and (claim == sp.true or not _contradictory(self.given, claim))

    def sign(self, value: Expr) -> int | None:
        """-1, 0 or 1, if the facts settle it."""
        if value.is_zero or value.is_positive or value.is_negative:
            return 0 if value.is_zero else 1 if value.is_positive else -1
        for sign, operation in ((1, ">"), (-1, "<"), (0, "==")):
            if self.holds(relation(value, operation)):
                return sign
        return None

    def simplify(self, claim: Boolean) -> Boolean:
        """An equivalent claim, without the parts and the factors that the facts settle."""
        if isinstance(claim, sp.And | sp.Or):
            claim = claim.func(*map(self.simplify, claim.args))
        if not self.possible(claim) or self.holds(claim):
            return sp.S(self.possible(claim))
        if isinstance(claim, sp.And | sp.Or):
            return self._without_redundant(claim)
        return self._without_factors(claim) if claim.is_Relational and claim.rhs == 0 else claim

    def plainest(self, claim: Boolean) -> Boolean:
        """`simplify`; but comparisons of the symbols themselves where they say the same: s2 > s1."""
        claim = self.simplify(claim)
        symbols = list(sp.ordered(claim.free_symbols))
        if len(symbols) > _MAX_COMPARED or all(side.is_Atom for side in claim.args):
            return claim
        given, found = self.assuming(claim), []
        bounds = {side for test in claim.atoms(sp.Rel) for side in test.args if side.is_Rational}
        level = bounds.pop() if len(bounds) == len(symbols) == 1 else sp.S.Zero
        for first, second in combinations([*symbols, level], 2):
            tests = [relation(s, ">=", t) for s, t in ((first, second), (second, first))]
            tests = [test for test in tests if given.holds(test) and not self.holds(test)]
            strict = [relation(test.lhs, ">", test.rhs) for test in tests]
            found += (
                [relation(first, "==", second)]
                if len(tests) == 2
                else [*filter(given.holds, strict)] or tests
            )
        unequal = sp.Or(*(relation(test.lhs, ">", test.rhs) for test in found if test.rel_op == ">="))
        for plain in (sp.And(*found), sp.And(*found, unequal)):
            if found and self.assuming(plain).holds(claim) and given.holds(plain):
                return sp.And(
                    *(
                        test.reversed if test.is_Relational and test.lhs == level else test
                        for test in sp.And.make_args(plain)
                    )
                )
        return claim

    def _without_redundant(self, claim: Boolean) -> Boolean:
        kept = list(sp.ordered(claim.args))
        for part in kept[::-1]:
            rest = claim.func(*(other for other in kept if other is not part))
            premise, conclusion = (rest, part) if isinstance(claim, sp.And) else (part, rest)
            if len(kept) > 1 and self.assuming(premise).holds(conclusion):
                kept.remove(part)
        return claim.func(*kept)

    def _without_factors(self, claim: Any) -> Boolean:
        sign, rest = 1, sp.S.One
        for factor in sp.Mul.make_args(claim.lhs):
            if known := self.sign(factor):
                sign *= known
            else:
                rest *= factor.base if factor.is_Pow and factor.exp == -1 else factor
        terms = [sign * term / rest.primitive()[0].p for term in sp.Add.make_args(rest)]
        right = sp.Add(*(-term for term in terms if term.could_extract_minus_sign()))
        left = sp.Add(*terms) + right
        result = relation(left, claim.rel_op, right)
        return result.reversed if left.is_number and result.is_Relational else result


def relation(left: Expr, operation: str, right: Expr = sp.S.Zero) -> Boolean:
    """A comparison, decided at once only where that is cheap and safe."""
    gap = left - right
    if gap.is_Rational or gap in (sp.oo, -sp.oo):
        return sp.S(bool(_COMPARISONS[operation](sp.sign(gap), 0)))
    return sp.Rel(left, right, operation, evaluate=False)


@lru_cache(maxsize=16384)
def _contradictory(given: frozenset[Boolean], claim: Boolean) -> bool:
    if sum(1 for _ in sp.preorder_traversal(claim)) > _MAX_NODES:
        return False
    solver = _solver()
    solver.push()
    try:
        for part in (_premise(given), _term(claim), *_properties(claim)):
            z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, part.as_ast())  # `add` is mostly overhead
        return bool(solver.check() == z3.unsat)
    finally:
        solver.pop()


@cache
def _solver() -> Any:
    solver = z3.Tactic("qfnra-nlsat").solver()
    solver.set("rlimit", _EFFORT)
    return solver


@lru_cache(maxsize=1024)
def _premise(given: frozenset[Boolean]) -> Any:
    return z3.And(*(part for claim in sp.ordered(given) for part in (_term(claim), *_properties(claim))))


def _is_polynomial(node: Basic) -> bool:
    return bool(node.is_Add or node.is_Mul or node.is_Rational or _is_small_power(node))


def _is_small_power(node: Any) -> bool:
    return bool(node.is_Pow and node.exp.is_Integer and 0 < node.exp <= _MAX_DEGREE)


@cache
def _term(node: Any) -> Any:
    """Nothing is evicted: a term must stay the same variable for as long as its properties are kept."""
    if node in (sp.true, sp.false):
        return z3.BoolVal(bool(node))
    if node.is_Relational:
        return _COMPARISONS[node.rel_op](*map(_term, node.args))
    if isinstance(node, sp.And | sp.Or | sp.Not):
        return getattr(z3, node.func.__name__)(*map(_term, node.args))
    if isinstance(node, Boolean) and not node.is_Symbol:
        return z3.FreshBool()
    if node.is_Rational and max(abs(node.p), node.q).bit_length() < 2000:
        return z3.Q(node.p, node.q)
    if node.is_Add or node.is_Mul:
        return reduce(operator.add if node.is_Add else operator.mul, map(_term, node.args))
    if _is_small_power(node):
        return reduce(operator.mul, [_term(node.base)] * int(node.exp))
    return z3.FreshReal()


@lru_cache(maxsize=16384)
def _properties(node: Any) -> tuple[Any, ...]:
    if isinstance(node, sp.Piecewise | sp.Integral):
        return ()
    inner = [fact for part in node.args for fact in _properties(part)]
    is_opaque = isinstance(node, Expr) and not _is_polynomial(node)
    own = _own_properties(node, _term(node)) if is_opaque else ()
    return tuple({id(fact): fact for fact in (*inner, *own)}.values())


def _own_properties(node: Any, value: Any) -> Iterator[Any]:
    if node.is_number and (near := node.evalf(40)).is_Float and 1e-100 < abs(near) < 1e100:
        centre = sp.Rational(str(near))
        low, high = (_term(centre + side * abs(centre) / 10**30) for side in (-1, 1))
        yield z3.And(low < value, value < high)
    if node.is_positive:
        yield value > 0
    elif node.is_nonnegative:
        yield value >= 0
    inside = [_term(part) for part in node.args]
    if node.is_Pow and node.exp.is_Integer and -_MAX_DEGREE <= node.exp < 0:
        yield z3.Implies(inside[0] != 0, value * _term(sp.Pow(node.base, -node.exp, evaluate=False)) == 1)
    elif node.is_Pow:
        growth = (inside[0] - 1) * inside[1]
        yield z3.Implies(inside[0] > 0, z3.And(value > 0, _same_sign(value - 1, growth)))
        if node.exp == sp.S.Half:
            yield z3.Implies(inside[0] >= 0, z3.And(value >= 0, value * value == inside[0]))
    elif isinstance(node, sp.exp):
        yield z3.And(value > 0, _same_sign(value - 1, inside[0]))
    elif isinstance(node, sp.log):
        yield z3.Implies(inside[0] > 0, _same_sign(value, inside[0] - 1))
    elif isinstance(node, sp.gamma | sp.beta):
        yield z3.Implies(z3.And(*(part > 0 for part in inside)), value > 0)
    elif isinstance(node, sp.Abs):
        yield value == z3.If(inside[0] >= 0, inside[0], -inside[0])
    elif isinstance(node, sp.Min | sp.Max):
        yield z3.Or(*(value == part for part in inside))
        yield from (value <= part if isinstance(node, sp.Min) else value >= part for part in inside)
    elif isinstance(node, Phi | GammaP | GammaQ | BetaI):
        is_inside = z3.And(*(part > 0 for part in inside if not isinstance(node, Phi)))
        yield z3.And(value >= 0, value <= 1, z3.Implies(is_inside, z3.And(value > 0, value < 1)))


def _same_sign(first: Any, second: Any) -> Any:
    return z3.And((first > 0) == (second > 0), (first < 0) == (second < 0))
