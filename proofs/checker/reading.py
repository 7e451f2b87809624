"""A user's claim, from text or sympy, as statements about real numbers."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from sympy import Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    SIGNS,
    Both,
    declared,
    names,
)
from infogap.core.language.numbers import exact_floats
from infogap.core.language.syntax import Call, Name, Node, parse
from infogap.errors import InputError, quoted
from infogap.proofs.checker.claims import Claim, Reading
from infogap.proofs.checker.terms import KNOWN_FUNCTIONS, Reader, Verbatim
from infogap.proofs.checker.words import ARITIES, Words

MAX_LENGTH = 5_000
MAX_HYPOTHESES = 100

_HEADS = {
    **KNOWN_FUNCTIONS,
    **{sp.Add: "+", sp.Mul: "*", sp.Pow: "^", sp.log: "log"},
    **{sp.And: "and", sp.Or: "or", sp.Not: "not", sp.Implies: "=>"},
}
_CONSTANTS: dict[Any, Node] = {
    sp.pi: Name("pi"),
    sp.E: Call("exp", (Fraction(1),)),
    sp.oo: Name("inf"),
    -sp.oo: Call("neg", (Name("inf"),)),
}


def read_claim(claim: Claim, words: Words | None = None) -> Claim:
    """With every statement read. What a sympy symbol assumes of itself becomes a hypothesis."""
    if len(claim.hypotheses) > MAX_HYPOTHESES:
        raise InputError(f"there are {len(claim.hypotheses)} hypotheses, and the limit is {MAX_HYPOTHESES}")
    if claim.steps or claim.examples or claim.reads or claim.illustrations:
        raise InputError(
            "give a claim only its goal, hypotheses and wrong variants; the checker finds the rest"
        )
    goals = [claim.goal, *([claim.wrong] if isinstance(claim.wrong, str | Boolean) else claim.wrong)]
    written = (each for each in (*goals, *claim.hypotheses.values()) if isinstance(each, Boolean))
    symbols = sorted(set().union(*(each.free_symbols for each in written)), key=str)
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InputError("two different symbols have the same name; use one kind of symbol for each name")
    assumed = {f"symbol {symbol}": test for symbol in symbols for test in declared(symbol)}
    reader = Reader(words).given(*assumed.values(), *(words.standing if words else ()))
    given = {}
    for name, hypothesis in claim.hypotheses.items():
        given[str(name)] = _statement(hypothesis, reader)
        reader = reader.given(given[str(name)])
    statements = [*given.values(), *(_statement(goal, reader) for goal in goals)]
    mentioned = names(Both(*statements))
    statements, brought = words.closed(statements) if words else (statements, {})
    goal, *wrong = statements[len(given) :]
    given = brought | dict(zip(given, statements, strict=False)) | assumed
    classes = words.classes if words else None
    hidden = mentioned - names(Both(*statements, *given.values()))
    return replace(
        claim,
        goal=goal,
        given=given,
        wrong=wrong,
        reading=Reading(tuple(reader.steps), tuple(reader.doubts), classes, hidden),
    )


def _statement(given: Any, reader: Reader) -> Boolean:
    if isinstance(given, str):
        if len(given) > MAX_LENGTH:
            raise InputError(f"a statement has {len(given):,} characters, and the limit is {MAX_LENGTH:,}")
        return reader.condition(parse(_with_double_equals(given)))
    if isinstance(given, bool) or given is sp.true or given is sp.false:
        return sp.S(given)  # the checker explains
    if isinstance(given, Boolean) and not isinstance(given, Symbol):
        return reader.condition(_tree(given))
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


def _tree(node: Any) -> Node:
    """The syntax tree that the same statement would have as text."""
    if isinstance(node, Symbol):
        if not any(
            node.assumptions0.items() <= Symbol("y", **{kind: True}).assumptions0.items() for kind in SIGNS
        ):
            raise InputError(f"the symbol {node} may be declared real or given a sign, and nothing else")
        return Name(Verbatim(node.name))
    if node.is_Rational or node.is_Float:
        return Fraction(*map(int, exact_floats(node).as_numer_denom()))
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if isinstance(node, sp.Derivative):
        return reduce(
            lambda inner, each: Call("diff", (inner, *map(_tree, each))),
            node.variable_count,
            _tree(node.expr),
        )
    if isinstance(node, sp.Integral) and all(len(limit) == 3 for limit in node.limits):
        return reduce(
            lambda inner, each: Call("integral", (inner, *map(_tree, each))),
            node.limits,
            _tree(node.function),
        )
    if isinstance(node, sp.Piecewise):
        parts = [part for pair in node.args for part in pair.args]
        is_total = parts[-1] == sp.true
        tree = tuple(map(_tree, parts[:-1] if is_total else parts))
        return Call("piecewise", tree if is_total else (*tree, Call("1/", (Fraction(0),))))
    if isinstance(node, sp.Equivalent):
        return Call("and", tuple(Call("<=>", (_tree(node.args[0]), _tree(other))) for other in node.args[1:]))
    is_word = isinstance(node, AppliedUndef) and node.name in ARITIES
    if head := node.name if is_word else node.rel_op if node.is_Relational else _HEADS.get(node.func):
        return Call(head, tuple(map(_tree, node.args)))
    what = "an unspecified function" if isinstance(node, AppliedUndef) else quoted(str(node))
    raise InputError(f"a claim is about real numbers and known functions, so it cannot hold {what}")
