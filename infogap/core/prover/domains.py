"""What must hold for a statement to mean anything: no division by zero, no function outside its domain."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Abbreviation,
    Both,
    Either,
    ForAll,
    If,
    Property,
    Quantifier,
    Untrue,
    ordered,
    rising,
    unequal,
)


@dataclass(frozen=True)
class Need:
    condition: Boolean
    operation: Expr


def _all_positive(*arguments: Expr) -> Boolean:
    return Both(*(rising(0, argument) for argument in arguments))


def _lambert(z: Expr, branch: Expr = sp.S.Zero) -> Boolean:
    if branch not in (0, -1):
        return sp.false
    return Both(ordered(-sp.exp(-1), z), *([rising(z, 0)] if branch else []))


# Where each function is real, finite and clear of its branch cuts. The rest are so on the whole line.
_DOMAINS: dict[tuple[Any, ...], Any] = {
    (sp.log, sp.gamma, sp.loggamma, sp.beta): _all_positive,
    (sp.besseli, sp.besselk): lambda order, z: rising(0, z),
    (sp.lowergamma, sp.uppergamma): lambda s, z: Both(rising(0, s), ordered(0, z)),
    (sp.tan, sp.sec): lambda z: unequal(sp.cos(z), 0),
    (sp.cot, sp.csc): lambda z: unequal(sp.sin(z), 0),
    (sp.coth, sp.csch): lambda z: unequal(z, 0),
    (sp.asin, sp.acos): lambda z: ordered(-1, z, 1),
    (sp.acosh,): lambda z: ordered(1, z),
    (sp.atanh,): lambda z: rising(-1, z, 1),
    (sp.LambertW,): _lambert,
}


def domain(operation: Basic) -> Boolean | None:
    """The condition on the arguments of one operation, if it has one."""
    for functions, condition in _DOMAINS.items():
        if operation.func in functions:
            return condition(*operation.args)
    if not isinstance(operation, sp.Pow):
        return None
    base, exponent = operation.args
    if exponent.is_Integer:
        return unequal(base, 0) if exponent < 0 else None
    if exponent.is_Rational:
        return ordered(0, base) if exponent > 0 else rising(0, base)
    return Either(rising(0, base), Both(ordered(0, base), rising(0, exponent)))


@lru_cache(maxsize=1 << 14)
def needs(node: Basic) -> tuple[Need, ...]:
    """Inner operations first. A part may rely on the condition, or on the parts, that come before it."""
    return tuple(dict.fromkeys(_needs(node)))


def _needs(node: Any) -> Iterator[Need]:
    if isinstance(node, Abbreviation):
        yield from needs(node.unfolded())
    elif isinstance(node, Quantifier):
        yield from (Need(ForAll(*node.variables, n.condition), n.operation) for n in needs(node.body))
    elif isinstance(node, Both | Either | If):
        before: list[Boolean] = []
        for part in node.args:
            yield from _under(before, part)
            before.append(Untrue(part) if isinstance(node, Either) else part)
    elif isinstance(node, sp.Piecewise):
        before = []
        for value, condition in node.args:
            yield from _under(before, condition)
            yield from _under([*before, condition], value)
            before.append(Untrue(condition))
        if node.args[-1].cond != sp.true:
            yield Need(Untrue(Both(*before)), node)
    elif isinstance(node, sp.Trace):
        for inverse in node.atoms(sp.Inverse):
            matrix = inverse.arg.arg if isinstance(inverse.arg, sp.Transpose) else inverse.arg
            yield Need(unequal(sp.Determinant(matrix), 0), inverse)
    elif not isinstance(node, Property | sp.MatrixExpr):
        for part in node.args:
            yield from needs(part)
        if (condition := domain(node)) is not None:
            yield Need(condition, node)


def _under(context: list[Boolean], part: Basic) -> Iterator[Need]:
    for need in needs(part):
        yield Need(If(Both(*context), need.condition), need.operation) if context else need
