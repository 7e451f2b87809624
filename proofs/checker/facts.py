"""The facts of analysis that a proof may cite. They are all that is taken on trust beside sympy and Z3.

Each is a schema over arbitrary functions on a non-empty open interval S, written as expressions in x.
None knows anything of the paper, so none can restate a goal.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, wraps
from typing import ParamSpec

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef

from infogap.core.language.logic import (
    Both,
    Continuous,
    Exists,
    ForAll,
    HasDerivative,
    If,
    Integrable,
    between,
    equal,
    everywhere,
    expanded,
    high,
    inside,
    low,
    names,
    ordered,
    rising,
    substitute,
    total,
    x,
)
from infogap.proofs.checker.claims import Fact

_P = ParamSpec("_P")
_SCHEMAS: list[Callable[..., Fact]] = []
_t, _z = sp.symbols("t z", real=True)


def _listed(schema: Callable[_P, Fact]) -> Callable[_P, Fact]:
    _SCHEMAS.append(schema)

    @wraps(schema)
    def instance(*arguments: _P.args, **options: _P.kwargs) -> Fact:
        return replace(schema(*arguments, **options), origin=partial(schema, *arguments, **options))

    return instance


def is_listed(fact: Fact) -> bool:
    """Whether it is just what one of the schemas here gives, when that is called again."""
    return fact.origin is not None and fact.origin.func in _SCHEMAS and fact.origin() == fact


def _at(function: Expr, point: Expr) -> Expr:
    return substitute(function, {x: point})


def _free_of(variable: Symbol, *terms: Expr) -> None:
    if any(variable in names(sp.S(term)) for term in terms):
        raise ValueError(f"{variable} is bound in this fact, so its arguments may not mention it")


def is_tail(tail: Expr, density: Expr, *, upper: bool) -> ForAll:
    """The statement that `tail` is the integral of `density` above x, or below it."""
    _free_of(_t, tail, density)
    return everywhere(
        _t, equal(_at(tail, _t), sp.Integral(density, (x, _t, high) if upper else (x, low, _t)))
    )


@_listed
def fundamental_theorem(tail: Expr, density: Expr, *, upper: bool) -> Fact:
    premises = (is_tail(tail, density, upper=upper), Continuous(density))
    return Fact(
        "fundamental theorem of calculus", premises, HasDerivative(tail, -density if upper else density)
    )


@_listed
def limits_of_cdf(tail: Expr, density: Expr, margin: Expr, point: Symbol, *, upper: bool) -> Fact:
    """The tail of a positive density lies between 0 and the whole mass, and somewhere is below any margin."""
    _free_of(point, tail, density, margin)
    positive = everywhere(_t, rising(0, _at(density, _t)))
    sizes = (rising(low, high), rising(0, margin))
    premises = (is_tail(tail, density, upper=upper), Integrable(density), positive, *sizes)
    bounded = everywhere(_t, rising(0, _at(tail, _t), total(density)))
    small = Both(inside(point), rising(_at(tail, point), margin), bounded)
    return Fact("limits of a cdf", premises, Exists(point, small))


def _parts(polynomial: Expr) -> list[Expr]:
    """The functions of x in which an expression is a polynomial."""
    parts = sorted((each for each in expanded(polynomial).atoms(AppliedUndef) if each.has(x)), key=str)
    dummies = {part: sp.Dummy() for part in parts}
    if not expanded(polynomial).xreplace(dummies).is_polynomial(x, *dummies.values()):
        raise ValueError(f"{polynomial} is not a polynomial in functions of x")
    return parts


@_listed
def continuity(polynomial: Expr) -> Fact:
    """Sums and products of continuous functions are continuous."""
    return Fact("rules of continuity", tuple(map(Continuous, _parts(polynomial))), Continuous(polynomial))


@_listed
def differentiable_is_continuous(function: Expr, derivative: Expr) -> Fact:
    return Fact("rules of continuity", (HasDerivative(function, derivative),), Continuous(function))


@_listed
def differentiation(polynomial: Expr, derivatives: Mapping[Expr, Expr]) -> Fact:
    """The sum and product rules, applied by sympy."""
    parts = _parts(polynomial)
    slope = expanded(polynomial).diff(x).xreplace({part.diff(x): derivatives[part] for part in parts})
    premises = tuple(HasDerivative(part, derivatives[part]) for part in parts)
    return Fact("rules of differentiation", premises, HasDerivative(polynomial, slope))


@_listed
def monotonicity(
    function: Expr, derivative: Expr, left: Expr, right: Expr, *, sign: int = 1, strictly: bool = True
) -> Fact:
    """A function rises (sign 1) or falls (sign -1) where its derivative has that sign."""
    _free_of(_z, function, derivative, left, right)
    chain = rising if strictly else ordered
    slope = ForAll(_z, If(rising(left, _z, right), chain(*(0, _at(derivative, _z))[::sign])))
    premises = (HasDerivative(function, derivative), rising(low, left, right, high), slope)
    conclusion = chain(*(_at(function, left), _at(function, right))[::sign])
    return Fact("sign of the derivative", premises, conclusion)


@_listed
def intermediate_value(function: Expr, positive: Expr, negative: Expr, root: Symbol) -> Fact:
    _free_of(root, function, positive, negative)
    signs = rising(_at(function, negative), 0, _at(function, positive))
    premises = (Continuous(function), inside(positive), inside(negative), signs)
    found = Both(between(positive, root, negative), equal(_at(function, root), 0))
    return Fact("intermediate value theorem", premises, Exists(root, found))


@_listed
def fermat(function: Expr, derivative: Expr, minimum: Expr) -> Fact:
    _free_of(_t, function, minimum)
    is_least = everywhere(_t, ordered(_at(function, minimum), _at(function, _t)))
    premises = (HasDerivative(function, derivative), inside(minimum), is_least)
    return Fact("Fermat's condition", premises, equal(_at(derivative, minimum), 0))


@_listed
def linearity(*terms: tuple[Expr, Expr]) -> Fact:
    """Of the integral, for pairs of a constant and a function."""
    _free_of(x, *(factor for factor, _ in terms))
    whole = sum(factor * function for factor, function in terms)
    parts = sum(factor * total(function) for factor, function in terms)
    premises = tuple(Integrable(function) for _, function in terms)
    return Fact("linearity of the integral", premises, Both(Integrable(whole), equal(total(whole), parts)))


@_listed
def comparison(smaller: Expr, larger: Expr) -> Fact:
    _free_of(_t, smaller, larger)
    premises = (
        Integrable(smaller),
        Integrable(larger),
        everywhere(_t, ordered(_at(smaller, _t), _at(larger, _t))),
    )
    return Fact("monotonicity of the integral", premises, ordered(total(smaller), total(larger)))
