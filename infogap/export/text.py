"""The formulas as plain text. No formula is wrapped, so that each can be copied."""

import textwrap
from collections.abc import Iterator
from typing import Any

import sympy as sp

from infogap.derive.stock import filled, plain_text
from infogap.export.derivation import Derivation
from infogap.export.outline import NOTATION, Entry, Named, entries, flattened, trend_in_words

_WIDTH = 100


def render(derivation: Derivation) -> str:
    lines = [*header(derivation), "".join(map(_shown, trend_in_words(derivation)))]
    for entry in entries(derivation):
        lines += ["", NOTATION[entry.name][0], *_lines(entry, derivation)]
    return "\n".join(lines) + "\n"


def header(derivation: Derivation) -> Iterator[str]:
    setting = derivation.setting
    yield f"Class 1: {setting.class1}"
    yield f"Class 2: {setting.class2}"
    prior, *weights = map(plain_text, (setting.prior, *setting.weights))
    yield f"Prior {prior}, weights {weights[0]} and {weights[1]}, {setting.uncertainty} uncertainty."
    if derivation.domain:
        yield f"Throughout, {', '.join(map(plain_text, derivation.domain))}."
    for typed, printed in derivation.renamed.items():
        yield f"Your symbol {typed} is written {printed}, because that name is taken."


def _lines(entry: Entry, derivation: Derivation) -> Iterator[str]:
    if entry.value is None:
        yield f"  No closed form: {entry.note}."
    else:
        head = f"  {NOTATION[entry.name][1]} = "
        cases = flattened(entry.value)
        for index, (value, test) in enumerate(cases):
            when = "" if len(cases) == 1 else "   otherwise" if test == sp.true else f"   if {_shown(test)}"
            yield f"{' ' * len(head) if index else head}{_shown(value)}{when}"
    for index, (symbol, meaning) in enumerate(entry.where):
        yield f"  {'     ' if index else 'where'} {symbol} = {_shown(meaning)}"
    for equation in entry.equations:
        meaning = "" if equation.y is None else f",  with {derivation.fresh('y')} = {_shown(equation.y)}"
        place = f",  for {_shown(equation.low)} < theta < {_shown(equation.high)}" * (
            len(entry.equations) > 1
        )
        yield f"  Reduced equation: {_shown(equation.zero)} = 0{meaning}{place}"
    for index, test in enumerate(entry.conditions):
        lead = "         and " if index else "  valid when "
        is_prose = isinstance(test, str)
        yield (
            textwrap.fill(test, _WIDTH, initial_indent=lead, subsequent_indent=" " * 13)
            if is_prose
            else lead + _shown(test)
        )
    if entry.value is not None and entry.note:
        yield f"  ({entry.note})"
    if entry.value is not None and entry.value.has(sp.Integral):
        yield "  No closed form was found for the integral; it is evaluated numerically."


def _shown(part: Any) -> str:
    if isinstance(part, str):
        return part
    return plain_text(filled(part, {named: Named(NOTATION[named.name][1]) for named in part.atoms(Named)}))
