"""The facts about finite sums that a proof may cite, so that a claim can hold for every number of classes.

Each is a schema over arbitrary terms in an index j, summed for j = 0, …, K − 1.
"""

from typing import Any

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import each, summed
from infogap.core.language.logic import (
    Both,
    ForAll,
    If,
    Index,
    equal,
    is_index,
    ordered,
    rising,
    substitute,
    unequal,
)
from infogap.proofs.checker.claims import Fact
from infogap.proofs.checker.facts import Terms, free_of, listed


def _whole(index: Index, *numbers: Any) -> None:
    if not isinstance(index, Index) or not all(is_index(sp.S(number)) for number in numbers):
        raise ValueError(f"a sum or an induction is over whole numbers, unlike {(index, *numbers)}")


def _combined(j: Index, count: Expr, terms: tuple[Terms, ...]) -> tuple[Expr, Expr]:
    """The combination of the terms at j, and that of their sums."""
    _whole(j, count)
    free_of(j, count, *(factor for factor, _ in terms))
    return sum(k * term for k, term in terms), sum(k * summed(j, count, term) for k, term in terms)


@listed
def linearity(j: Index, count: Expr, whole: Expr, *terms: Terms) -> Fact:
    at_j, sums = _combined(j, count, terms)
    return Fact(
        "linearity of sums", (each(j, count, equal(whole, at_j)),), equal(summed(j, count, whole), sums)
    )


@listed
def comparison(j: Index, count: Expr, *terms: Terms) -> Fact:
    """A combination that is nowhere negative."""
    at_j, sums = _combined(j, count, terms)
    return Fact("monotonicity of sums", (each(j, count, ordered(0, at_j)),), ordered(0, sums))


@listed
def fewer_terms(j: Index, fewer: Expr, count: Expr, *terms: Terms) -> Fact:
    """Of a combination that is nowhere negative."""
    (at_j, whole), part = _combined(j, count, terms), _combined(j, fewer, terms)[1]
    premises = ordered(fewer, count), each(j, count, ordered(0, at_j))
    return Fact("monotonicity of sums", premises, ordered(part, whole))


@listed
def one_term(j: Index, count: Expr, term: Expr, only: Expr) -> Fact:
    """If all the others are 0."""
    _whole(j, count, only)
    free_of(j, count, only)
    premises = rising(only, count), each(j, count, If(unequal(j, only), equal(term, 0)))
    return Fact("linearity of sums", premises, equal(summed(j, count, term), substitute(term, {j: only})))


@listed
def exchange(j: Index, count: Expr, factor: Expr, i: Index, inner: Expr, term: Expr) -> Fact:
    """Σ_j factor·Σ_i term, summed the other way round."""
    _whole(j, count)
    _whole(i, inner)
    free_of(i, j, count, inner, factor)
    free_of(j, count, inner)
    sides = (
        summed(j, count, factor * summed(i, inner, term)),
        summed(i, inner, summed(j, count, factor * term)),
    )
    return Fact("linearity of sums", (), equal(*sides))


@listed
def recursion(j: Index, n: Index, *terms: Expr) -> Fact:
    """What a sum is."""
    _whole(j, n)
    free_of(n, j, *terms)
    empty = (equal(summed(j, 0, term), 0) for term in terms)
    longer = (equal(summed(j, n + 1, term), summed(j, n, term) + substitute(term, {j: n})) for term in terms)
    return Fact("definition of a sum", (), Both(*empty, ForAll(n, Both(*longer))))


@listed
def induction(n: Index, count: Expr, statement: Boolean) -> Fact:
    _whole(n, count)
    free_of(n, count)

    def at(value: Any) -> Boolean:
        return substitute(statement, {n: sp.S(value)})

    step = ForAll(n, If(Both(ordered(n + 1, count), statement), at(n + 1)))
    return Fact("induction", (at(0), step), ForAll(n, If(ordered(n, count), statement)))
