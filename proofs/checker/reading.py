"""A user's claim, from text or sympy, as statements that hide nothing from the checker.

sympy cancels x/x and folds exp(log(x)) as it builds them. So each operation that has a domain is kept
beside the comparison in which it was typed, for the checker to guard.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import holds
from infogap.core.language.atoms import Phi
from infogap.core.language.expressions import COMPARISONS, CONSTANTS, FUNCTIONS
from infogap.core.language.functions import domain
from infogap.core.language.logic import (
    Both,
    Either,
    If,
    Iff,
    Typed,
    Untrue,
    cases,
)
from infogap.core.language.numbers import exact_floats
from infogap.core.language.rewriting import transformed
from infogap.core.language.syntax import Call, Name, Node, children, parse
from infogap.core.reading import expression, vet
from infogap.errors import InputError, quoted
from infogap.proofs.checker.claims import Claim

MAX_LENGTH = 5_000
MAX_HYPOTHESES = 100

_CONNECTIVES = {"and": Both, "or": Either, "not": Untrue}
_FROM_SYMPY = {sp.And: Both, sp.Or: Either, sp.Not: Untrue, sp.Implies: If}
_ROOTS = {"sqrt": sp.S.Half, "cbrt": sp.Rational(1, 3)}
_ASSUMPTIONS = {
    "positive": sp.Gt,
    "negative": sp.Lt,
    "nonnegative": sp.Ge,
    "nonpositive": sp.Le,
    "nonzero": sp.Ne,
}
_FUNCTIONS = {function for function, _ in FUNCTIONS.values() if isinstance(function, type)} | {Phi}


def read_claim(claim: Claim) -> Claim:
    """With every statement read. What a sympy symbol assumes of itself becomes a hypothesis."""
    if len(claim.hypotheses) > MAX_HYPOTHESES:
        raise InputError(f"there are {len(claim.hypotheses)} hypotheses, and the limit is {MAX_HYPOTHESES}")
    if claim.steps or claim.examples or claim.reads or claim.illustrations:
        raise InputError(
            "give a claim only its goal, hypotheses and wrong variants; the checker finds the rest"
        )
    variants = [claim.wrong] if isinstance(claim.wrong, str | Boolean) else list(claim.wrong)
    given = {str(name): _statement(each) for name, each in claim.hypotheses.items()}
    goal, wrong = _statement(claim.goal), [_statement(each) for each in variants]
    written = (
        each for each in (claim.goal, *claim.hypotheses.values(), *variants) if isinstance(each, Boolean)
    )
    symbols = sorted(set().union(*(each.free_symbols for each in written)), key=str)
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InputError("two different symbols have the same name; use one kind of symbol for each name")
    given |= {f"symbol {symbol}": test for symbol in symbols for test in _assumed(symbol)}
    return replace(claim, goal=goal, given=given, wrong=wrong)


def _assumed(symbol: Symbol) -> Iterator[Boolean]:
    kind = next((name for name in _ASSUMPTIONS if symbol.assumptions0.get(name)), "real")
    if not symbol.assumptions0.items() <= Symbol(symbol.name, **{kind: True}).assumptions0.items():
        raise InputError(f"the symbol {symbol} may be declared real or given a sign, and nothing else")
    if kind in _ASSUMPTIONS:
        yield _ASSUMPTIONS[kind](Symbol(symbol.name, real=True), 0)


def _statement(given: Any) -> Boolean:
    if isinstance(given, str):
        if len(given) > MAX_LENGTH:
            raise InputError(f"a statement has {len(given):,} characters, and the limit is {MAX_LENGTH:,}")
        return _condition(parse(_with_double_equals(given)))
    if isinstance(given, bool) or given is sp.true or given is sp.false:
        return sp.S(given)  # the checker explains
    if isinstance(given, Boolean) and not isinstance(given, Symbol):
        return _from_sympy(given)
    raise InputError(
        f"expected a statement such as 'x < 1' or sympy.Eq(x, 1), and found a {type(given).__name__}"
    )


def _with_double_equals(text: str) -> str:
    """No function here takes a keyword, so a lone = can only be an equation."""
    padded = f" {text} "
    return "".join(
        "==" if letter == "=" and padded[i] not in "<>=!" and padded[i + 2] not in "<>=" else letter
        for i, letter in enumerate(text)
    )


def _from_sympy(node: Any) -> Any:
    if node.func in _FROM_SYMPY:
        return _FROM_SYMPY[node.func](*map(_from_sympy, node.args))
    if isinstance(node, sp.Equivalent):
        return Both(*(Iff(_from_sympy(node.args[0]), _from_sympy(other)) for other in node.args[1:]))
    if isinstance(node, sp.Piecewise):
        return cases(*((_from_sympy(value), _from_sympy(test)) for value, test in node.args))
    if node.is_Float:
        return exact_floats(node)
    if isinstance(node, Symbol):
        return Symbol(node.name, real=True)
    if node.is_Rational or node in (sp.pi, sp.E, sp.true, sp.false):
        return node
    if node.is_Relational or node.is_Add or node.is_Mul or node.is_Pow or node.func in _FUNCTIONS:
        parts = [_from_sympy(part) for part in node.args]
        return vet(node.func(*parts, evaluate=False))
    what = "an unspecified function" if isinstance(node, AppliedUndef) else quoted(str(node))
    raise InputError(f"a claim is about real numbers and known functions, so it cannot hold {what}")


def _condition(node: Node) -> Boolean:
    if isinstance(node, Call) and node.head in _CONNECTIVES and not node.keywords:
        return _CONNECTIVES[node.head](*map(_condition, node.arguments))
    if not isinstance(node, Call) or node.head not in COMPARISONS:
        raise InputError("expected a statement, such as x^2 >= 0 or x + y == 1")
    operations: list[Expr] = []
    relation = COMPARISONS[node.head](*(_term(side, operations) for side in node.arguments), evaluate=False)
    return Typed(relation, *operations) if operations else relation


def _term(node: Node, operations: list[Expr]) -> Expr:
    """The value of a tree. Each operation in it that has a domain is added to `operations`."""
    if isinstance(node, Fraction):
        return expression(node, {})
    if isinstance(node, Name):
        if node.text in CONSTANTS and CONSTANTS[node.text].is_infinite:
            raise InputError("a claim is about real numbers, and inf is not one")
        if not node.text.isidentifier():
            raise InputError(f"{quoted(node.text)} is not a name; write a power with ^")
        return CONSTANTS.get(node.text, Symbol(node.text, real=True))
    if node.head == "piecewise" and len(node.arguments) % 2 and len(node.arguments) > 1:
        return _piecewise(node, operations)
    if node.head in COMPARISONS or node.head in _CONNECTIVES or node.head in ("[]", "piecewise"):
        return expression(Call(node.head, ()), {})  # raises, with the reason
    parts = [_term(child, operations) for child in children(node)]
    slots = {f"#{i}": part for i, part in enumerate(parts)}
    call = Call(node.head, tuple(map(Name, slots)))
    opaque = {name: sp.Dummy(real=True) for name in slots}
    branch = {"#1": parts[1]} if node.head == "lambertw" and len(parts) > 1 else {}
    general = expression(call, opaque | branch)  # checks the name and the number of arguments
    typed = _as_typed(node.head, parts)
    operations += typed
    # These would be evaluated in floating point, or would rewrite the conditions of a case.
    if node.head in ("min", "max", "abs", "sign") or any(part.has(sp.Piecewise) for part in parts):
        rule = dict(zip(opaque.values(), parts, strict=True))
        return transformed(general, lambda call, given: call.func(*given, evaluate=False), rule)
    if any(not operation.free_symbols and _outside(operation) for operation in typed):
        return sp.S.One  # any value serves, since the checker will refuse the operation
    return expression(call, slots)


def _outside(operation: Expr) -> bool:
    return holds(Both(*domain(operation))) is False


def _as_typed(head: str, parts: list[Expr]) -> list[Expr]:
    if head in ("1/", "^", *_ROOTS):
        exponent = parts[1] if head == "^" else _ROOTS.get(head, sp.S.NegativeOne)
        found = [sp.Pow(parts[0], exponent, evaluate=False)]
    elif head in ("log", "ln", "log1p"):
        found = [sp.log(part + 1 if head == "log1p" else part, evaluate=False) for part in parts]
        found += [sp.Pow(base, -1, evaluate=False) for base in found[1:]]
    else:
        function = FUNCTIONS.get(head, [None])[0]
        found = [function(*parts, evaluate=False)] if function in _FUNCTIONS else []
    return [operation for operation in found if domain(operation)]


def _piecewise(node: Call, operations: list[Expr]) -> Expr:
    tests = [*map(_condition, node.arguments[1::2]), sp.true]
    inner: list[list[Expr]] = [[] for _ in tests]
    values = [_term(value, found) for value, found in zip(node.arguments[::2], inner, strict=True)]
    # An operation needs its domain only in the case to which it belongs.
    operations.append(cases(*((sp.Tuple(*found), test) for found, test in zip(inner, tests, strict=True))))
    return cases(*zip(values, tests, strict=True))
