"""The derivative of a formula that may have cases, and conditions under which it exists."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.branching import branches, case_in, guarded_branches
from infogap.core.language.functions import analytic_where
from infogap.core.language.logic import (
    Both,
    Either,
    If,
    Proviso,
    between,
    cases,
    equal,
    negation_normal,
    ordered,
    replaced,
    unequal,
)
from infogap.core.language.printing import abridged, plain_text
from infogap.errors import Undecided


class _Lambert(sp.Function):
    """sympy's formula for the derivative of W is 0/0 at 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sp.exp(-self) / (1 + self)


@lru_cache(maxsize=1024)
def derivative(formula: Expr, variable: Symbol) -> Expr:
    """It is right wherever `differentiable_where` holds."""
    if (node := _first_case(formula, variable)) is not None:
        pairs = [
            (derivative(replaced(formula, {node: value}), variable), test) for value, test in branches(node)
        ]
        return cases(*pairs[:-1], (pairs[-1][0], sp.true))
    # sympy would rewrite the conditions of the cases that are left, which are constants here.
    masks = {
        node: sp.Dummy(real=True)
        for node in sp.preorder_traversal(formula)
        if branches(node) and not node.has(variable)
    }
    masked = replaced(formula, masks)
    if masked.has(sp.nan, sp.zoo):  # a case in which it divides by 0, which its domain rules out
        return sp.S.Zero
    slope = masked.replace(sp.LambertW, _Lambert).diff(variable).replace(_Lambert, sp.LambertW)
    if unknown := slope.atoms(sp.Derivative, sp.Subs, sp.meijerg, sp.DiracDelta):
        raise Undecided(f"no formula is known for {abridged(plain_text(min(unknown, key=sp.count_ops)))}")
    return replaced(slope, {mask: node for node, mask in masks.items()})


def differentiable_where(formula: Expr, variable: Symbol) -> list[Boolean]:
    """Each formula that applies near the point is analytic there, and any two share value and slope."""
    return [*analytic_throughout(formula, variable), *joined_smoothly(formula, variable)]


def off_the_edges(analytic: Sequence[Boolean], variable: Symbol) -> Iterator[Boolean]:
    """The part of those conditions that a derivative cannot do without: a value on each side of the point."""
    for test in analytic:
        if isinstance(test, sp.Lt) and case_in(test) is None:
            gap = test.rhs - test.lhs
            yield Either(unequal(gap, 0), equal(derivative(gap, variable), 0))


def nearby(statement: Boolean, variable: Symbol) -> Boolean:
    """What makes a statement hold not only at a point, but on both sides of it."""
    failing = negation_normal(statement, negated=True)
    return negation_normal(closure(failing, variable), negated=True)


def joined_smoothly(formula: Expr, variable: Symbol) -> list[Boolean]:
    """Any two formulas that apply near the point share value and slope."""
    found = []
    for (first, near_first), (second, near_second) in combinations(_pieces(formula, variable), 2):
        slopes = (derivative(each, variable) for each in (first, second))
        is_void = sp.Tuple(first, second).has(sp.nan, sp.zoo)
        agree = Either() if is_void else Both(equal(first, second), equal(*slopes))
        found.append(If(Both(*near_first, *near_second), agree))
    return found


def analytic_throughout(node: Basic, variable: Symbol) -> list[Boolean]:
    """Conditions under which each formula that applies at the point, or next to it, is analytic there."""
    return list(dict.fromkeys(_analytic(node, variable)))


def _analytic(node: Basic, variable: Symbol) -> Iterator[Boolean]:
    if variable not in node.free_symbols:
        return
    if isinstance(node, Proviso):
        yield nearby(node.args[0], variable)
    elif branches(node):
        for value, guard in guarded_branches(node):
            yield from _analytic(guard, variable)
            if inner := analytic_throughout(value, variable):
                yield If(closure(guard, variable), Both(*inner))
    elif isinstance(node, sp.Integral):
        yield from _leibniz(node, variable)
    else:
        yield from (test for part in node.args for test in _analytic(part, variable))
        yield from analytic_where(node, variable)


def _leibniz(integral: sp.Integral, variable: Symbol) -> Iterator[Boolean]:
    (bound, *ends), integrand = integral.limits[0], integral.function
    if case_in(integrand) is not None or (integrand.has(variable) and any(end.is_infinite for end in ends)):
        raise Undecided(f"cannot differentiate {abridged(plain_text(integral))} under the integral sign")
    for end in (end for end in ends if end.has(variable)):
        yield from differentiable_where(end, variable)
        yield from (replaced(test, {bound: end}) for test in _analytic(integrand, bound))
    if integrand.has(variable):
        tests = (*_analytic(integrand, bound), *_analytic(integrand, variable))
        yield from (If(between(ends[0], bound, ends[1], strictly=False), test) for test in tests)


def _pieces(formula: Expr, variable: Symbol) -> list[tuple[Expr, list[Boolean]]]:
    """The formulas without cases to which it comes down, each with where it applies or nearly does."""
    if (node := _first_case(formula, variable)) is None:
        return [(formula, [])]
    return [
        (piece, [closure(guard, variable), *near])
        for value, guard in guarded_branches(node)
        for piece, near in _pieces(replaced(formula, {node: value}), variable)
    ]


def _first_case(formula: Basic, variable: Symbol) -> Expr | None:
    """One whose conditions have no cases of their own, so that they compare continuous functions."""
    if (node := case_in(formula, variable)) is None:
        return None
    inner = _first_case(Both(*(negation_normal(test) for _, test in branches(node))), variable)
    return node if inner is None else inner


def closure(guard: Boolean, variable: Symbol) -> Boolean:
    """What holds at a point if the guard holds at points as near to it as one likes."""
    if isinstance(guard, Both | Either):
        return guard.func(*(closure(part, variable) for part in guard.args))
    if not guard.has(variable):
        return guard
    if case_in(guard, variable) is not None or isinstance(guard, sp.Ne):
        return sp.true
    return guard if isinstance(guard, sp.Eq) else ordered(guard.lts, guard.gts)
