"""Rebuilding a formula from the leaves up, without the evaluation that sympy's own substitution starts."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp
from sympy import Basic

from infogap.core.language.atoms import Atom

# Evaluating these is slow, or turns them into something that cancels or is huge.
_LAZY = (
    sp.Abs,
    sp.Min,
    sp.Max,
    sp.erfc,
    sp.lowergamma,
    sp.uppergamma,
    sp.loggamma,
    sp.LambertW,
    sp.sign,
    sp.re,
)


def transformed(formula: Any, rebuild: Callable[[Any, list[Any]], Any], rule: Mapping[Any, Any]) -> Any:
    """Put in what `rule` gives, and make every other inner node anew with `rebuild(node, its new parts)`."""
    done = dict(rule)

    def visit(node: Any) -> Any:
        if node not in done:
            done[node] = rebuild(node, list(map(visit, node.args))) if node.args else node
        return done[node]

    return visit(formula)


def is_unchanged(node: Basic, parts: list[Any]) -> bool:
    return all(new is old for new, old in zip(parts, node.args, strict=True))


def filled(formula: Any, rule: Mapping[Any, Any]) -> Any:
    """`xreplace`, without asking sympy to decide conditions or to rewrite special functions."""
    return transformed(formula, _lazily, rule)


def without_atoms(formula: Any) -> Any:
    """As `unfold`, but for output: sympy may not turn erfc(-z) into 2 − erfc(z) on the way."""

    def rebuild(node: Any, parts: list[Any]) -> Any:
        if isinstance(node, Atom):
            return without_atoms(node.definition())
        result = _lazily(node, parts)
        if node.is_Relational:  # sympy would not compare the lower branch of W, thinking it complex
            lower = [call for call in result.atoms(sp.LambertW) if len(call.args) == 2]
            return filled(result, {call: sp.re(call, evaluate=False) for call in lower})
        return result

    return transformed(formula, rebuild, {})


def _lazily(node: Any, parts: list[Any]) -> Any:
    if is_unchanged(node, parts):
        return node
    if isinstance(node, sp.Piecewise):
        cases = [case for case in parts if case.cond != sp.false]
        return cases[0].expr if cases[0].cond == sp.true else sp.Piecewise(*cases, evaluate=False)
    is_lazy = node.is_Relational or isinstance(node, _LAZY)
    is_plain = all(part.is_Rational for part in parts) and not isinstance(node, sp.Function)
    return node.func(*parts, evaluate=False) if is_lazy and not is_plain else node.func(*parts)
