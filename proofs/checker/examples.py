"""Statements about functions, decided in an example whose functions are piecewise polynomials."""

from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import holds
from infogap.core.language.logic import (
    Both,
    HasDerivative,
    Integrable,
    Property,
    Symmetric,
    expanded,
    high,
    low,
    rebuilt,
    substitute,
    x,
)
from infogap.core.prover.domains import needs
from infogap.core.prover.smt import Transcript
from infogap.errors import Undecided
from infogap.proofs.checker.claims import Example


def confirms(transcript: Transcript, name: str, example: Example, statement: Boolean) -> bool:
    """Is the statement certainly defined and true in the example?"""
    concrete = interpreted(example, statement)
    concrete = Both(*(need.condition for need in needs(concrete)), concrete)
    if not concrete.free_symbols and (truth := holds(concrete)) is not None:
        return truth
    return transcript.follows(name, concrete, [], example.at, effort=4)


@lru_cache(maxsize=4096)
def interpreted(example: Example, formula: Basic) -> Any:
    bounded = all(sp.S(example.meanings.get(end, end)).is_Rational for end in (low, high))
    concrete = _computed(substitute(expanded(formula), example.meanings), bounded)
    if concrete.has(sp.nan, sp.zoo):
        raise Undecided("the example divides by zero")
    return concrete


@lru_cache(maxsize=1 << 14)
def _computed(node: Any, bounded: bool) -> Any:
    if isinstance(node, Symmetric):
        return sp.S(node.args[0].is_symmetric())
    if isinstance(node, Property):
        if not (bounded and _is_tame(node)):
            raise Undecided(f"the example does not show {node}")
        return sp.S(
            not isinstance(node, HasDerivative) or sp.expand(node.args[0].diff(x) - node.args[1]) == 0
        )
    if isinstance(node, sp.Trace | sp.Determinant):
        return node.doit()
    if isinstance(node, sp.Integral):
        return _integral(node.function, *node.limits[0][1:])
    parts = [_computed(part, bounded) for part in node.args]
    return node if tuple(parts) == node.args else rebuilt(node, parts)


def _is_tame(node: Property) -> bool:
    if isinstance(node, Integrable):
        return all(piece.is_polynomial(x) for _, _, piece in _pieces(node.args[0], -sp.oo, sp.oo))
    return all(part.is_polynomial(x) for part in node.args)


def _integral(integrand: Expr, start: Expr, end: Expr) -> Expr:
    result = sp.S.Zero
    for left, right, piece in _pieces(integrand, start, end):
        primitive = sp.Poly(piece, x).integrate().as_expr()
        result += primitive.xreplace({x: right}) - primitive.xreplace({x: left})
    return result


def _pieces(function: Expr, start: Expr, end: Expr) -> list[tuple[Expr, Expr, Expr]]:
    """Between the constants with which x is compared, a function is one formula."""
    tests = function.atoms(sp.Rel)
    if not tests:
        return [(start, end, function)]
    if any(test.lhs != x or not test.rhs.is_Rational for test in tests):
        raise Undecided("an example may only compare x with a rational")
    edges = [start, *sorted({test.rhs for test in tests if start < test.rhs < end}), end]
    pieces = []
    for index, left in enumerate(edges[:-1]):
        right = edges[index + 1]
        within = right - 1 if left == -sp.oo else left + 1 if right == sp.oo else (left + right) / 2
        pieces.append((left, right, function.xreplace({test: test.subs(x, within) for test in tests})))
    return pieces
