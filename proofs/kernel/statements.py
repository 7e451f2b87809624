"""Statements.v: each claim as a Coq proposition, from the very object that the checker and the report read.

Coq gives x/0 a value. So the conditions under which a claim is defined are part of its statement: a proved
claim must show them, and a refuted one may assume them.
"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp
from sympy import Basic
from sympy.logic.boolalg import Boolean

from infogap.core.language.branching import guarded_branches
from infogap.core.language.functions import domain
from infogap.core.language.logic import ABBREVIATIONS, Abbreviation, Both, Exists, If, abbreviations_in, names
from infogap.proofs.checker.claims import Claim
from infogap.proofs.kernel.notation import COQ, SPACE, NotStated, binders, name_of, operand, parts_of

_WIDTH = 100
_PREAMBLE = """(** The claims of the audit, written by infogap from the objects that its own checker reads.
    With Definitions.v, this is all that a reader must compare with the paper.

    ID_statement is a claim. ID_possible says that its hypotheses can hold. *)

Require Export Infogap.Definitions.
"""


def coq_name(claim: Claim) -> str:
    return claim.id.replace("-", "_")


def statements_file(claims: Sequence[Claim]) -> str:
    stated = (part for claim in claims for part in (claim.goal, *claim.hypotheses.values()))
    used = abbreviations_in(Both(*stated))
    definitions = [_definition(short) for short in ABBREVIATIONS if short.__name__ in used]
    sections = ["(** * Definitions *)\n", *definitions, "(** * Claims *)\n", *map(_claim, claims)]
    return "\n".join([_PREAMBLE, *sections])


def _definition(short: Any) -> str:
    head = _wrapped(f"Definition {name_of(short)} {binders(short.body, short.parameters)} :=", "")
    return head + _conjunction([("", short.body)])


def _claim(claim: Claim) -> str:
    name, goal, given = coq_name(claim), sp.S(claim.goal), list(claim.hypotheses.items())
    whole = Both(goal, *claim.hypotheses.values())
    conditions = Both(*dict.fromkeys(_domain(whole)))
    if names(conditions) - names(whole):
        raise NotStated  # a bound variable in a denominator
    defined = [("defined", conditions)] if conditions.args else []
    assumed, shown = (given + defined, []) if claim.corrections else (given, defined)
    text = f"(** {claim.title} *)\nDefinition {name}_statement : Prop :=\n" + _wrapped(
        f"forall {binders(whole)},"
    )
    text += "".join(_wrapped(f"{_label(label)}{operand(each, If)} ->") for label, each in assumed)
    text += _conjunction([*shown, ("", goal)])
    if claim.corrections:
        return text
    occasion = given + _conditions_in(goal)
    text += f"\nDefinition {name}_possible : Prop :=\n"
    return (
        text + _wrapped(f"exists {binders(Both(*(each for _, each in occasion)))},") + _conjunction(occasion)
    )


def _domain(node: Basic) -> Iterator[Boolean]:
    """What each operation needs, in the case to which it belongs."""
    if isinstance(node, Abbreviation):
        yield from _domain(node.unfolded())
    elif isinstance(node, sp.Piecewise):
        for value, guard in guarded_branches(node):
            yield from _domain(guard)
            if inner := list(_domain(value)):
                yield If(guard, Both(*inner))
    else:
        yield from (condition for part in node.args for condition in _domain(part))
        yield from domain(node)


def _conditions_in(goal: Boolean) -> list[tuple[str, Boolean]]:
    """That of a goal "if …", or "there is a z such that …, and if …". It must be able to hold too."""
    if isinstance(goal, If):
        return [("condition", goal.args[0])]
    if isinstance(goal, Exists) and isinstance(goal.body, Both) and isinstance(goal.body.args[-1], If):
        *first, last = goal.body.args
        return [("condition", Exists(*goal.variables, Both(*first, last.args[0])))]
    return []


def _conjunction(statements: Sequence[tuple[str, Basic]]) -> str:
    """To the end of the sentence. Each named statement has a line, as has each part of one with no name."""
    parts = [(label, part) for label, each in statements for part in ([each] if label else parts_of(each))]
    if len(parts) == 1:
        return _wrapped(f"{_label(parts[0][0])}{COQ(parts[0][1])}.")
    ends = [*[" /\\"] * (len(parts) - 1), "."]
    return "".join(
        _wrapped(_label(label) + operand(part, Both) + end)
        for (label, part), end in zip(parts, ends, strict=True)
    )


def _label(name: str) -> str:
    return f"(* {name} *) ".replace(" ", SPACE) if name else ""


def _wrapped(text: str, margin: str = "  ") -> str:
    """Broken after a connective, wherever the stretch to the next one fits on a line."""
    for joint in ("/\\", "\\/", "->", ",", "else", " ="):
        text = text.replace(f"{joint} ", f"{joint}\n")
    stretches = (each.replace(" ", SPACE) if len(each) < _WIDTH - 4 else each for each in text.split("\n"))
    wrapper = textwrap.TextWrapper(
        _WIDTH, margin, margin + "  ", break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(" ".join(stretches)).replace(SPACE, " ") + "\n"
