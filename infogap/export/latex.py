"""The formulas in the paper's notation: a LaTeX fragment, and Markdown for a notebook."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import sympy as sp

from infogap.core.language.latex import escaped, symbol, word
from infogap.core.language.printing import LATEX, Notation, Printer, fill, under_one_root
from infogap.derive.notation import P, eps_c
from infogap.export.derivation import Derivation
from infogap.export.outline import (
    NOTATION,
    Entry,
    Named,
    UserText,
    absence,
    cases_of,
    entries,
    header,
    trend_in_words,
)
from infogap.export.stand_in_forms import Piece, SeriesForm, StandIn

_PAPER = {P: r"\tilde{P}_1", eps_c: r"\varepsilon_c"}
_LINE, _SPACE = 60, 5  # characters in a display, and between two formulas


def _exponential(printer: Printer, power: sp.Expr) -> str:
    is_short = sp.count_ops(power.args[0]) <= 2
    return fill(r"\mathrm{e}^{#0}" if is_short else r"\exp\left(#0\right)", printer.text(power.args[0]))


latex = LATEX.extended(
    {
        sp.Mul: under_one_root,
        Named: lambda _, name: NOTATION[name.name][2],
        sp.Symbol: lambda _, name: _PAPER.get(name) or symbol(name.name.lstrip("_")),
        sp.Dummy: lambda _, name: f"{{{word(name.name.strip('_') or 't')}_{{*}}}}",  # apart from the user's
        type(sp.E): r"\mathrm{e}",
        sp.exp: _exponential,
        sp.loggamma: r"\ln \Gamma\left(#0\right)",
    },
    positive_first=True,
    settings={"ln_notation": True, "inv_trig_style": "full"},
)


def render(derivation: Derivation) -> str:
    blocks = _blocks(derivation, escaped, lambda title: rf"\paragraph{{{title}.}}", r"\[", r"\]")
    return "% Needs \\usepackage{amsmath}.\n" + "\n\n".join(blocks) + "\n"


def notebook(derivation: Derivation) -> str:
    def in_markdown(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>&$#|~]", lambda match: f"&#{ord(match[0])};", text)

    return "\n\n".join(_blocks(derivation, in_markdown, lambda title: f"**{title}**", "$$", "$$"))


def _blocks(
    derivation: Derivation, escape: Callable[[str], str], heading: Callable[[str], str], start: str, end: str
) -> Iterator[str]:
    def inline(part: Any, printer: Notation) -> str:
        if isinstance(part, UserText):
            return escape(part)
        return escape(part).replace("p2/p1", "$p_2/p_1$") if isinstance(part, str) else f"${printer(part)}$"

    def sentence(words: Iterable[Any], printer: Notation = latex) -> str:
        return "".join(inline(part, printer) for part in words)

    yield from map(sentence, [*header(derivation), trend_in_words(derivation)])
    for entry in entries(derivation):
        lines = [heading(escape(NOTATION[entry.name][0]))]
        lines += [escape(absence(entry))] if absence(entry) else []
        if form := entry.stand_in:
            lines += (f"{start} {display} {end}" for display in stand_in_displays(form))
            conditions = "; ".join(sentence(words, _printer(form)) for words in form.conditions)
            lines += [f"Valid when {conditions}.", escape(f"({form.note})")]
        lines += ["\nThe threshold itself solves" if form else "It solves"] if entry.equations else []
        lines += (f"{start} {display} {end}" for display in _displays(entry, derivation))
        lines += [f"Valid when {'; '.join(map(sentence, entry.conditions))}."] if entry.conditions else []
        lines += [escape(f"({entry.note})")] if entry.value is not None and entry.note else []
        yield "\n".join(lines)


def _displays(entry: Entry, derivation: Derivation) -> Iterator[str]:
    if entry.value is not None:
        yield f"{NOTATION[entry.name][2]} = {_cases(entry.value)}"
    for name, meaning in entry.where:
        yield f"{latex(name)} = {latex(meaning)}"
    for equation in entry.equations:
        meaning = (
            "" if equation.y is None else rf", \quad {latex(derivation.fresh('y'))} = {latex(equation.y)}"
        )
        place = (
            rf", \quad {latex(equation.low)} < \theta < {latex(equation.high)}"
            if len(entry.equations) > 1
            else ""
        )
        yield f"{latex(equation.zero)} = 0{meaning}{place}"


def stand_in_displays(form: StandIn) -> Iterator[str]:
    if not isinstance(form, SeriesForm):
        for piece in form.pieces:
            yield from _piece(piece)
        return
    printer = _printer(form)
    yield _wrapped(r"\theta_{rs} \approx", list(map(printer, form.terms)))
    row: list[str] = []
    for name, meaning in form.where:  # short ones share a line
        text = f"{printer(name)} = {printer(meaning)}"
        if row and _length(" ".join([*row, text])) + _SPACE * len(row) > _LINE:
            yield r", \qquad ".join(row)
            row = []
        is_long = meaning.is_Add and _length(text) > _LINE
        terms = sorted(sp.Add.make_args(meaning), key=lambda term: term.could_extract_minus_sign())
        row.append(_wrapped(f"{printer(name)} =", list(map(printer, terms))) if is_long else text)
    yield r", \qquad ".join(row)


def _printer(form: StandIn) -> Notation:
    names = form.latex_names if isinstance(form, SeriesForm) else {}
    return latex.extended({sp.Symbol: lambda _, name: names.get(name) or latex(name)})


def _wrapped(head: str, terms: list[str]) -> str:
    """A sum, on as many lines as it needs."""
    rows = [f"{head} {{}} &{terms[0]}"]
    for term in (term if term.startswith("-") else f"+ {term}" for term in terms[1:]):
        if _length(rows[-1] + term) > _LINE:
            rows.append("&")
        rows[-1] += f" {term}"
    return _aligned(rows) if len(rows) > 1 else rows[0].replace("{} &", "")


def _length(text: str) -> int:
    """Roughly, in printed characters."""
    return len(re.sub(r"[{}_^ ]|\\(left|right|frac)", "", re.sub(r"\\(?!left|right|frac)[a-z]+", "x", text)))


def _aligned(rows: list[str]) -> str:
    return "\\begin{aligned}\n  " + " \\\\\n  ".join(rows) + "\n\\end{aligned}"


def _piece(piece: Piece) -> Iterator[str]:
    def number(text: str) -> str:
        return re.sub(r"e(-?\d+)", r" \\cdot 10^{\1}", text)

    yield rf"{number(piece.low)} \leq \varepsilon_c < {number(piece.high)}:"
    if not piece.variable:
        yield rf"\theta_{{rs}} \approx {number(piece.coefficients[0])}"
        return
    top, floor = number(piece.top), number(piece.floor)
    below = r"\varepsilon_c" if floor == "0" else rf"\varepsilon_c - {floor}"
    square = rf"\ln \frac{{{top}}}{{{below}}}" if floor else rf"{top} - \varepsilon_c"
    yield rf"\theta_{{rs}} \approx \sum_{{k=0}}^{{{len(piece.coefficients) - 1}}} a_k t^k"
    yield rf"t = {number(piece.scale)} \sqrt{{{square}}} - {number(piece.shift)}"
    cells = [f"a_{{{k}}} &= {number(text)}" for k, text in enumerate(piece.coefficients)]
    across = max(1, _LINE // (max(map(len, piece.coefficients)) + _SPACE))
    yield _aligned([" & ".join(cells[at : at + across]) for at in range(0, len(cells), across)])


def _cases(value: sp.Expr) -> str:
    cases = cases_of(value)
    if len(cases) == 1:
        return latex(value)
    tests = (r"\text{otherwise}" if test == sp.true else rf"\text{{if }} {latex(test)}" for _, test in cases)
    rows = (rf"\displaystyle {latex(part)} & {test}" for (part, _), test in zip(cases, tests, strict=True))
    return "\\begin{cases}\n  " + " \\\\[3ex]\n  ".join(rows) + "\n\\end{cases}"
