"""sympy expressions as trees of our grammar, so that one reader checks whatever a user passes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol

from infogap.adapters.parameters import Form
from infogap.core.language.expressions import CONSTANTS, FUNCTIONS
from infogap.core.language.numbers import exact_floats
from infogap.core.language.syntax import MAX_DEPTH, Call, Name, Node
from infogap.errors import InputError, quoted

_HEADS: dict[Any, str] = {
    **{function: name for name, (function, _) in reversed(FUNCTIONS.items())},
    **{sp.Add: "+", sp.Mul: "*", sp.Pow: "^", sp.And: "and", sp.Or: "or", sp.Not: "not"},
    **{relation: relation.rel_op for relation in (sp.Lt, sp.Le, sp.Gt, sp.Ge, sp.Eq, sp.Ne)},
}

_CONSTANTS: dict[Basic, Node] = {
    sp.pi: Name("pi"),
    sp.oo: Name("inf"),
    -sp.oo: Call("neg", (Name("inf"),)),
    sp.E: Call("exp", (Fraction(1),)),
}

_REWRITES: dict[Any, Callable[[Expr], Expr]] = {
    sp.Heaviside: lambda step: sp.Piecewise((1, step.args[0] > 0), (0, True)),
    sp.factorial: lambda node: sp.gamma(node.args[0] + 1),
    sp.binomial: lambda node: node.rewrite(sp.gamma),
    sp.ITE: lambda node: node.to_nnf(),
}


@dataclass(frozen=True)
class Description:
    """A distribution's tree, and what its source assumed of the symbols in it."""

    tree: Node
    real: frozenset[str] = frozenset()
    positive: frozenset[str] = frozenset()


def without_identities(form: Form) -> Form:
    """Without shifts by 0 and scalings by 1."""
    head, *arguments = (without_identities(part) if isinstance(part, tuple) else part for part in form)
    return arguments[0] if (head, arguments[-1]) in (("shifted", 0), ("scaled", 1)) else (head, *arguments)


def described(form: Form) -> Description:
    symbols: set[Symbol] = set()
    typed: set[Symbol] = set()

    def tree(part: Any) -> Node:
        if not isinstance(part, tuple):
            value = exact_floats(sp.S(part))
            symbols.update(value.free_symbols)
            return _tree(value, MAX_DEPTH)
        if part[0] == "pdf":
            typed.update(*(value.free_symbols for value in part[1:]))
        return Call(part[0], tuple(map(tree, part[1:])))

    root = tree(without_identities(form))
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InputError("two different sympy symbols have the same name")
    real = (symbol.name for symbol in typed if symbol.is_real and not symbol.is_nonnegative)
    return Description(root, frozenset(real), frozenset(s.name for s in symbols if s.is_positive))


def _tree(node: Basic, depth: int) -> Node:
    if depth < 0:
        raise InputError(f"the expression is nested too deeply: the limit is {MAX_DEPTH} levels")
    if node.is_Rational:
        return Fraction(int(node.p), int(node.q))
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if node.is_Symbol:
        if not re.fullmatch(r"[^\W\d_]\w*", node.name) or node.name in CONSTANTS:
            raise InputError(f"{quoted(node.name)} cannot be the name of a symbol")
        return Name(node.name)
    if node.func in _REWRITES:
        return _tree(_REWRITES[node.func](node), depth - 1)
    if isinstance(node, sp.Piecewise):
        parts = [part for case in node.args for part in case.args]
        parts = parts[:-1] if parts[-1] == sp.true else [*parts, sp.S.Zero]
        return Call("piecewise", tuple(_tree(part, depth - 1) for part in parts))
    if node.func not in _HEADS:
        raise InputError(f"{quoted(type(node).__name__)} is not supported in a distribution")
    return Call(_HEADS[node.func], tuple(_tree(part, depth - 1) for part in node.args))
