"""The facts of analysis that a proof may cite. With those on sums, they are all that is taken on trust
beside sympy and Z3.

Each is a schema over arbitrary functions on a non-empty open interval S, written as expressions in x.
None knows anything of the paper, so none can restate a goal.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Continuous,
    Exists,
    ForAll,
    HasDerivative,
    HasSlope,
    If,
    Iff,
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
    unequal,
    x,
)
from infogap.proofs.checker.claims import Fact

_P = ParamSpec("_P")
_SCHEMAS: list[Callable[..., Fact]] = []
_s, _t, _z = sp.symbols("s t z", real=True)


def listed(schema: Callable[_P, Fact]) -> Callable[_P, Fact]:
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


def free_of(variable: Symbol, *terms: Expr) -> None:
    if any(variable in names(sp.S(term)) for term in terms):
        raise ValueError(f"{variable} is bound in this fact, so its arguments may not mention it")


def is_tail(tail: Expr, density: Expr, *, upper: bool) -> ForAll:
    """The statement that `tail` is the integral of `density` above x, or below it."""
    free_of(_t, tail, density)
    return everywhere(
        _t, equal(_at(tail, _t), sp.Integral(density, (x, _t, high) if upper else (x, low, _t)))
    )


@listed
def fundamental_theorem(tail: Expr, density: Expr, *, upper: bool) -> Fact:
    premises = (is_tail(tail, density, upper=upper), Continuous(density))
    return Fact(
        "fundamental theorem of calculus", premises, HasDerivative(tail, -density if upper else density)
    )


@listed
def limits_of_cdf(tail: Expr, density: Expr, margin: Expr, point: Symbol, *, upper: bool) -> Fact:
    """The tail of a positive density lies between 0 and the whole mass, and somewhere is below any margin."""
    free_of(point, tail, density, margin)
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


@listed
def continuity(polynomial: Expr) -> Fact:
    """Sums and products of continuous functions are continuous."""
    return Fact("rules of continuity", tuple(map(Continuous, _parts(polynomial))), Continuous(polynomial))


@listed
def differentiable_is_continuous(function: Expr, derivative: Expr) -> Fact:
    return Fact("rules of continuity", (HasDerivative(function, derivative),), Continuous(function))


@listed
def differentiation(polynomial: Expr, derivatives: Mapping[Expr, Expr]) -> Fact:
    """The sum and product rules, applied by sympy."""
    parts = _parts(polynomial)
    slope = expanded(polynomial).diff(x).xreplace({part.diff(x): derivatives[part] for part in parts})
    premises = tuple(HasDerivative(part, derivatives[part]) for part in parts)
    return Fact("rules of differentiation", premises, HasDerivative(polynomial, slope))


@listed
def monotonicity(
    function: Expr, derivative: Expr, left: Expr, right: Expr, *, sign: int = 1, strictly: bool = True
) -> Fact:
    """A function rises (sign 1) or falls (sign -1) where its derivative has that sign."""
    free_of(_z, function, derivative, left, right)
    chain = rising if strictly else ordered
    slope = ForAll(_z, If(rising(left, _z, right), chain(*(0, _at(derivative, _z))[::sign])))
    premises = (HasDerivative(function, derivative), rising(low, left, right, high), slope)
    conclusion = chain(*(_at(function, left), _at(function, right))[::sign])
    return Fact("sign of the derivative", premises, conclusion)


@listed
def intermediate_value(function: Expr, positive: Expr, negative: Expr, root: Symbol) -> Fact:
    free_of(root, function, positive, negative)
    signs = rising(_at(function, negative), 0, _at(function, positive))
    premises = (Continuous(function), inside(positive), inside(negative), signs)
    found = Both(between(positive, root, negative), equal(_at(function, root), 0))
    return Fact("intermediate value theorem", premises, Exists(root, found))


@listed
def fermat(function: Expr, derivative: Expr, minimum: Expr) -> Fact:
    free_of(_t, function, minimum)
    is_least = everywhere(_t, ordered(_at(function, minimum), _at(function, _t)))
    premises = (HasDerivative(function, derivative), inside(minimum), is_least)
    return Fact("Fermat's condition", premises, equal(_at(derivative, minimum), 0))


@listed
def lipschitz_value(
    function: Expr, slopes: tuple[Expr, Expr], ends: tuple[Expr, Expr], level: Expr, root: Symbol
) -> Fact:
    """On [0, 1], a function whose chords have bounded slopes takes each value between two of its own."""
    for variable in (_s, _t, root):
        free_of(variable, function, *slopes, *ends, level)
    change = _at(function, _t) - _at(function, _s)
    chords = ForAll(
        _s, _t, If(ordered(0, _s, _t, 1), ordered(slopes[0] * (_t - _s), change, slopes[1] * (_t - _s)))
    )
    reached = ordered(_at(function, ends[0]), level, _at(function, ends[1]))
    found = Both(between(ends[0], root, ends[1], strictly=False), equal(_at(function, root), level))
    premises = (chords, *(ordered(0, end, 1) for end in ends))
    return Fact("intermediate value theorem", premises, If(reached, Exists(root, found)))


@listed
def local_derivative(
    function: Expr, formula: Expr, region: Sequence[Expr], derivatives: Mapping[Expr, Expr], point: Expr
) -> Fact:
    """Of a function that is a quotient of polynomials wherever each polynomial in `region` is positive."""
    free_of(x, point)
    for variable in (_s, _t):
        free_of(variable, function, formula, point, *region, *derivatives.values())
    parts = [part for each in (*sp.fraction(formula), *region) for part in _parts(each)]
    slope = expanded(formula).diff(x).xreplace({part.diff(x): derivatives[part] for part in parts})
    within = Both(*(rising(0, each) for each in region))
    premises = (
        *(HasDerivative(part, derivatives[part]) for part in dict.fromkeys(parts)),
        Both(inside(point), _at(within, point), unequal(_at(sp.fraction(formula)[1], point), 0)),
        everywhere(_t, _at(If(within, equal(function, formula)), _t)),
    )
    conclusion = ForAll(_s, Iff(HasSlope(function, point, _s), equal(_s, _at(slope, point))))
    return Fact("rules of differentiation", premises, conclusion)


@listed
def supremum_at_most(named: Any, bound: Expr) -> Fact:
    """`named` abbreviates a supremum, here and below."""
    variable = named.unfolded().variable
    free_of(variable, bound)
    premise = ForAll(variable, If(named.unfolded().at(variable), ordered(variable, bound)))
    return Fact("least upper bounds", (premise,), ordered(named, bound))


@listed
def supremum_at_least(named: Any, member: Expr) -> Fact:
    return Fact("least upper bounds", (named.unfolded().at(member),), ordered(member, named))


@listed
def unbounded(named: Any) -> Fact:
    variable = named.unfolded().variable
    premise = ForAll(variable, If(ordered(0, variable), named.unfolded().at(variable)))
    return Fact("least upper bounds", (premise,), equal(named, sp.oo))


Terms = tuple[Any, Expr]  # a constant, and a function


def _combined(terms: Sequence[Terms]) -> tuple[tuple[Boolean, ...], Expr, Expr]:
    """That each function is integrable; their combination at t; and that of their integrals."""
    free_of(x, *(factor for factor, _ in terms))
    free_of(_t, *(part for term in terms for part in term))
    integrable = tuple(Integrable(function) for _, function in terms)
    return integrable, sum(k * _at(f, _t) for k, f in terms), sum(k * total(f) for k, f in terms)


@listed
def linearity(whole: Expr, *terms: Terms) -> Fact:
    """The integral of a combination."""
    free_of(_t, whole)
    integrable, at_a_point, integrals = _combined(terms)
    premises = (*integrable, everywhere(_t, equal(_at(whole, _t), at_a_point)))
    return Fact(
        "linearity of the integral", premises, Both(Integrable(whole), equal(total(whole), integrals))
    )


@listed
def comparison(*terms: Terms) -> Fact:
    """A combination that is nowhere negative."""
    integrable, at_a_point, integrals = _combined(terms)
    premises = (*integrable, everywhere(_t, ordered(0, at_a_point)))
    return Fact("monotonicity of the integral", premises, ordered(0, integrals))
