"""Propositional simplification, in which each comparison is a bare proposition."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp
from sympy import S
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Both, Either, Untrue, is_strict
from infogap.core.prover.normal_forms import require


def simplified(statement: Boolean) -> Boolean:
    """Flattened, with each negation at a comparison, and with no `true` or `false` inside."""
    return _given(statement, True, {})


def propagated(*statements: Boolean) -> tuple[Boolean, ...]:
    """Unit propagation: their conjuncts, with each known sign put into the others."""
    truths: dict[Boolean, bool] = {}
    count = -1
    while count < len(truths):
        whole, count = _given(Both(*statements), True, truths), len(truths)
        statements = whole.args if isinstance(whole, Both) else (whole,)
        for part in statements:  # one that clashes with an earlier one becomes false in the next round
            if part.is_Relational and truths.setdefault(part, True) and is_strict(part):
                truths.setdefault(part.reversed.func(*part.args, evaluate=False), False)
            elif isinstance(part, Untrue):
                truths.setdefault(part.args[0], False)
    return *(test if truth else Untrue(test) for test, truth in truths.items()), *statements


def _given(statement: Any, wanted: bool, truths: Mapping[Boolean, bool]) -> Boolean:
    """The statement, or its negation, without the parts that are settled."""
    if isinstance(statement, Untrue):
        return _given(statement.args[0], not wanted, truths)
    if not isinstance(statement, Both | Either):
        truth = truths.get(statement) if statement.is_Relational else bool(statement)
        return S(truth == wanted) if truth is not None else statement if wanted else Untrue(statement)
    kind, decisive = (Both, sp.false) if isinstance(statement, Both) == wanted else (Either, sp.true)
    parts: dict[Boolean, None] = {}
    for part in statement.args:
        if (part := _given(part, wanted, truths)) is decisive:
            return decisive
        parts |= dict.fromkeys(part.args if isinstance(part, kind) or not part.args else [part])
    return kind(*parts) if len(parts) > 1 else next(iter(parts), ~decisive)


def with_comparisons(statement: Any, rebuild: Callable[[Any], Boolean]) -> Boolean:
    """With each comparison rebuilt, and connectives that sympy does not simplify."""
    if statement.is_Relational:
        return rebuild(statement)
    kind = {sp.And: Both, sp.Or: Either, sp.Not: Untrue}.get(statement.func, statement.func)
    if kind not in (Both, Either, Untrue):
        require(statement in (sp.true, sp.false))
        return statement
    return kind(*(with_comparisons(part, rebuild) for part in statement.args))


def iff(first: Boolean, second: Boolean) -> Boolean:
    return Both(Either(Untrue(first), second), Either(first, Untrue(second)))
