"""Statements about functions, decided in an example whose functions are piecewise polynomials."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import holds
from infogap.core.language.aggregates import Total
from infogap.core.language.branching import case_in, guarded_branches
from infogap.core.language.logic import (
    Abbreviation,
    Both,
    ForAll,
    HasDerivative,
    HasSlope,
    If,
    Index,
    Integrable,
    Property,
    Symmetric,
    abbreviations_in,
    conjuncts,
    equal,
    expanded,
    high,
    low,
    names,
    rebuilt,
    replaced,
    substitute,
    x,
)
from infogap.core.prover.differentiating import nearby
from infogap.core.prover.domains import needs
from infogap.core.prover.smt import Transcript
from infogap.derive.laws.flattening import inner_point
from infogap.errors import Undecided
from infogap.proofs.checker.claims import Claim, Example


def confirms(transcript: Transcript, name: str, example: Example, statement: Boolean) -> bool:
    """Is the statement certainly defined and true in the example?"""
    concrete = interpreted(example, statement)

    def is_true(part: Boolean) -> bool:
        if not part.free_symbols and (truth := holds(part)) is not None:
            return truth
        return transcript.follows(name, part, [], example.at, effort=4)

    # One at a time, each is a problem in a variable or two.
    parts = (*(need.condition for need in needs(concrete)), *conjuncts(concrete))
    return all(map(is_true, dict.fromkeys(parts)))


def rewritten(statement: Boolean, lemma: Claim) -> Boolean:
    """By a lemma "f(a, …) = formula", for an abbreviation f. Its hypotheses must hold at each use."""
    general, formula = lemma.goal.args
    is_general = len({each for each in general.args if each.is_Symbol}) == len(general.args)
    if not (isinstance(lemma.goal, sp.Eq) and is_general):
        raise ValueError(f"{lemma.id} does not give {general.func} at all its arguments")
    given, conditions = Both(*lemma.hypotheses.values()), dict[Boolean, None]()

    def visit(node: Any) -> Any:
        if node.func == general.func:
            meanings = dict(zip(general.args, node.args, strict=True))
            conditions[substitute(given, meanings)] = None
            return substitute(formula, meanings)
        if general.func.__name__ not in abbreviations_in(node):
            return node
        return (
            visit(node.unfolded())
            if isinstance(node, Abbreviation)
            else rebuilt(node, [*map(visit, node.args)])
        )

    result = visit(statement)
    if names(Both(*conditions)) - names(statement) - (names(given) - set(general.args)):
        raise ValueError(f"a hypothesis of {lemma.id} speaks of a bound variable")
    return Both(*conditions, result) if conditions else result


@lru_cache(maxsize=4096)
def interpreted(example: Example, formula: Basic) -> Any:
    bounded = all(sp.S(example.meanings.get(end, end)).is_Rational for end in (low, high))
    if bounded and not example.meanings[low] < example.meanings[high]:
        raise Undecided("the support of the example is empty")
    concrete = _computed(substitute(expanded(formula), example.meanings), bounded)
    if concrete.has(sp.nan, sp.zoo):
        raise Undecided("the example divides by zero")
    return concrete


@lru_cache(maxsize=1 << 14)
def _computed(node: Any, bounded: bool) -> Any:
    if isinstance(node, Symmetric):
        return sp.S(node.args[0].is_symmetric())
    if isinstance(node, HasSlope):
        return equal(_slope(*node.args[:2]), node.args[2])
    if isinstance(node, Total) and node.args[1].is_Integer:
        return sp.Add(*(_computed(node.at(index), bounded) for index in range(node.args[1])))
    if (count := _count_of(node)) is not None:
        cases = (substitute(node.body.args[1], {node.variables[0]: index}) for index in range(count))
        return Both(*(_computed(case, bounded) for case in cases))
    if isinstance(node, Property):
        node = node.func(*(_computed(part, bounded) for part in node.args))
        if not (bounded and _is_tame(node)):
            raise Undecided(f"the example does not show {node}")
        return sp.S(
            not isinstance(node, HasDerivative) or sp.expand(node.args[0].diff(x) - node.args[1]) == 0
        )
    if isinstance(node, sp.Trace | sp.Determinant):
        return node.doit()
    if isinstance(node, sp.Integral):
        return _integral(_computed(node.function, bounded), *node.limits[0][1:])
    parts = [_computed(part, bounded) for part in node.args]
    return node if tuple(parts) == node.args else rebuilt(node, parts)


def _count_of(node: Any) -> int | None:
    """K, if the statement is "for all j < K" with a number for K."""
    if not (isinstance(node, ForAll) and isinstance(node.variables[0], Index) and isinstance(node.body, If)):
        return None
    test = node.body.args[0]
    is_range = isinstance(test, sp.Lt) and (test.lhs,) == node.variables and test.rhs.is_Integer
    return int(test.rhs) if is_range else None


def _slope(function: Expr, point: Expr) -> Expr:
    """Away from the edges of its cases, a function is one quotient of polynomials."""
    while (node := case_in(function, x)) is not None:
        for value, guard in guarded_branches(node):
            if holds(nearby(guard, x), {x: point}):
                function = replaced(function, {node: value})
                break
        else:
            raise Undecided("the example asks for a derivative where two cases meet")
    if function is sp.oo or not function.is_rational_function(x):
        raise Undecided("the example asks for the derivative of what may be infinite")
    return function.diff(x).xreplace({x: point})


def _is_tame(node: Property) -> bool:
    if isinstance(node, Integrable):
        return all(piece.is_polynomial(x) for _, _, piece in _pieces(node.args[0], -sp.oo, sp.oo))
    return all(part.is_polynomial(x) for part in node.args)


def _integral(integrand: Expr, start: Expr, end: Expr) -> Expr:
    result = sp.S.Zero
    for left, right, piece in _pieces(integrand, start, end):
        constants = {case: sp.Dummy() for case in piece.atoms(sp.Piecewise)}
        primitive = sp.Poly(piece.xreplace(constants), x).integrate().as_expr()
        primitive = replaced(primitive, {dummy: case for case, dummy in constants.items()})
        result += replaced(primitive, {x: right}) - replaced(primitive, {x: left})
    return result


def _pieces(function: Expr, start: Expr, end: Expr) -> list[tuple[Expr, Expr, Expr]]:
    """Between the constants with which x is compared, a function is one formula."""
    tests = {test for test in function.atoms(sp.Rel) if test.has(x)}
    if not tests:
        return [(start, end, function)]
    if any(test.lhs != x or not test.rhs.is_Rational for test in tests):
        raise Undecided("an example may only compare x with a rational")
    if not start < end:
        raise Undecided("an example integrates by pieces only upwards")
    edges = [start, *sorted({test.rhs for test in tests if start < test.rhs < end}), end]
    pieces = []
    for left, right in pairwise(edges):
        within = inner_point(left, right)
        pieces.append((left, right, function.xreplace({test: test.subs(x, within) for test in tests})))
    return pieces
