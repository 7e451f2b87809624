"""The formulas as plain text. No formula is wrapped, so that each can be copied."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from infogap.core.language.printing import plain_text
from infogap.core.language.rewriting import filled
from infogap.export.derivation import Derivation
from infogap.export.outline import NOTATION, Entry, Named, absence, cases_of, entries, header, trend_in_words
from infogap.export.stand_in_forms import SeriesForm, StandIn

_WIDTH = 100


def render(derivation: Derivation) -> str:
    lines = [*map(sentence, header(derivation)), sentence(trend_in_words(derivation))]
    for entry in entries(derivation):
        lines += ["", NOTATION[entry.name][0], *_lines(entry, derivation)]
    return "\n".join(lines) + "\n"


def sentence(words: Iterable[Any]) -> str:
    return "".join(map(_shown, words))


def _lines(entry: Entry, derivation: Derivation) -> Iterator[str]:
    if entry.stand_in is not None:
        yield from _stand_in(entry.stand_in)
    elif entry.value is None:
        yield f"  {absence(entry)}"
    else:
        head = f"  {NOTATION[entry.name][1]} = "
        cases = cases_of(entry.value)
        for index, (value, test) in enumerate(cases):
            when = "" if len(cases) == 1 else "   otherwise" if test == sp.true else f"   if {_shown(test)}"
            yield f"{' ' * len(head) if index else head}{_shown(value)}{when}"
    yield from _where(entry.where)
    for equation in entry.equations:
        meaning = "" if equation.y is None else f",  with {derivation.fresh('y')} = {_shown(equation.y)}"
        place = (
            f",  for {_shown(equation.low)} < theta < {_shown(equation.high)}"
            if len(entry.equations) > 1
            else ""
        )
        yield f"  Reduced equation: {_shown(equation.zero)} = 0{meaning}{place}"
    for index, words in enumerate(entry.conditions):
        is_choice = isinstance(words[0], sp.Or) and len(entry.conditions) > 1
        line = ("         and " if index else "  valid when ") + sentence(
            ["(", *words, ")"] if is_choice else words
        )
        is_prose = any(isinstance(part, str) for part in words)
        yield textwrap.fill(line, _WIDTH, subsequent_indent=" " * 13) if is_prose else line
    if entry.value is not None and entry.note:
        yield f"  ({entry.note})"
    if entry.value is not None and entry.value.has(sp.Integral):
        yield "  No closed form was found for the integral; it is evaluated numerically."


def _stand_in(form: StandIn) -> Iterator[str]:
    if isinstance(form, SeriesForm):
        first, *others = form.terms
        yield f"  theta_rs ~ {_shown(first)}" + "".join(f" + {_shown(t)}" for t in others).replace(
            "+ -", "- "
        )
        yield from _where(form.where)
    else:
        for piece in form.pieces:
            yield f"  For {piece.low} <= eps_c < {piece.high}:"
            yield f"    theta_rs ~ {piece.polynomial('t')}".replace("**", "^")
            yield from [f"    where t = {piece.variable}"] if piece.variable else []
    for index, words in enumerate(form.conditions):
        line = ("         and " if index else "  valid when ") + sentence(words)
        yield textwrap.fill(line, _WIDTH, subsequent_indent=" " * 13, break_on_hyphens=False)
    yield textwrap.fill(f"  ({form.note})", _WIDTH, subsequent_indent="   ", break_on_hyphens=False)


def _where(abbreviations: Iterable[tuple[sp.Symbol, sp.Expr]]) -> Iterator[str]:
    for index, (symbol, meaning) in enumerate(abbreviations):
        yield f"  {'     ' if index else 'where'} {symbol} = {_shown(meaning)}"


def _shown(part: Any) -> str:
    if isinstance(part, str):
        return part
    return plain_text(filled(part, {named: Named(NOTATION[named.name][1]) for named in part.atoms(Named)}))
