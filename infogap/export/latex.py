"""The formulas in the paper's notation: a LaTeX fragment, and Markdown for a notebook."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter, greek_letters_set

from infogap.core.language.rewriting import one_root, positive_first, term_order
from infogap.derive.notation import P, eps_c
from infogap.export.derivation import Derivation
from infogap.export.outline import (
    NOTATION,
    Entry,
    Named,
    UserText,
    entries,
    flattened,
    header,
    trend_in_words,
)

_PAPER = {P: r"\tilde{P}_1", eps_c: r"\varepsilon_c"}
_CAPITALS = {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega"}
_GREEK = (greek_letters_set - {"omicron"}) | _CAPITALS
_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$"},
}


def latex(formula: Any) -> str:
    return str(
        _Printer({"ln_notation": True, "inv_trig_style": "full", **term_order(formula)}).doprint(formula)
    )


def render(derivation: Derivation) -> str:
    blocks = _blocks(derivation, _escaped, lambda title: rf"\paragraph{{{title}.}}", r"\[", r"\]")
    return "% Needs \\usepackage{amsmath}.\n" + "\n\n".join(blocks) + "\n"


def notebook(derivation: Derivation) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>&$#|~]", lambda match: f"&#{ord(match[0])};", text)

    return "\n\n".join(_blocks(derivation, escaped, lambda title: f"**{title}**", "$$", "$$"))


def _blocks(
    derivation: Derivation, escaped: Callable[[str], str], heading: Callable[[str], str], start: str, end: str
) -> Iterator[str]:
    def inline(part: Any) -> str:
        if isinstance(part, UserText):
            return escaped(part)
        return escaped(part).replace("p2/p1", "$p_2/p_1$") if isinstance(part, str) else f"${latex(part)}$"

    def sentence(words: Iterable[Any]) -> str:
        return "".join(map(inline, words))

    yield from map(sentence, [*header(derivation), trend_in_words(derivation)])
    for entry in entries(derivation):
        lines = [heading(escaped(NOTATION[entry.name][0]))]
        lines += [escaped(f"No closed form: {entry.note}.")] if entry.value is None else []
        lines += ["It solves"] if entry.equations else []
        lines += (f"{start} {display} {end}" for display in _displays(entry, derivation))
        lines += [f"Valid when {'; '.join(map(sentence, entry.conditions))}."] if entry.conditions else []
        yield "\n".join(lines)


def _displays(entry: Entry, derivation: Derivation) -> Iterator[str]:
    if entry.value is not None:
        yield f"{NOTATION[entry.name][2]} = {_cases(entry.value)}"
    for symbol, meaning in entry.where:
        yield f"{latex(symbol)} = {latex(meaning)}"
    for equation in entry.equations:
        meaning = (
            "" if equation.y is None else rf", \quad {latex(derivation.fresh('y'))} = {latex(equation.y)}"
        )
        place = rf", \quad {latex(equation.low)} < \theta < {latex(equation.high)}" * (
            len(entry.equations) > 1
        )
        yield f"{latex(equation.zero)} = 0{meaning}{place}"


def _cases(value: sp.Expr) -> str:
    cases = flattened(value)
    if len(cases) == 1:
        return latex(value)
    tests = (r"\text{otherwise}" if test == sp.true else rf"\text{{if }} {latex(test)}" for _, test in cases)
    rows = (rf"\displaystyle {latex(part)} & {test}" for (part, _), test in zip(cases, tests, strict=True))
    return "\\begin{cases}\n  " + " \\\\[3ex]\n  ".join(rows) + "\n\\end{cases}"


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(c, c) if c.isascii() else f"${_letter(c)}$" for c in text)


def _letter(character: str) -> str:
    """Any letter, in a form that pdfLaTeX sets with no further package."""
    words = (
        unicodedata.name(character, "").lower().replace("lamda", "lambda").replace("micro sign", "mu").split()
    )
    name = words[-1].title() if "capital" in words else words[-1] if words else ""
    return rf"{{\{name}}}" if name in _GREEK else rf"\mathrm{{U{ord(character):04X}}}"


def _word(word: str) -> str:
    if word in _GREEK:
        return "\\" + word
    letters = "".join(r"\_" if c == "_" else c if c.isascii() else _letter(c) for c in word)
    return letters if len(word) == 1 or word.isdigit() else rf"\mathit{{{letters}}}"


class _Printer(LatexPrinter):
    def _as_ordered_terms(self, total: Any, order: Any = None) -> list[Any]:
        return positive_first(super()._as_ordered_terms(total, order))

    def _print_Mul(self, product: Any) -> str:
        merged = one_root(product)
        return str(super()._print_Mul(product) if merged is product else self._print(merged))

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        if isinstance(symbol, Named):
            return NOTATION[symbol.name][2]
        if symbol in _PAPER:
            return _PAPER[symbol]
        # A renamed symbol gets a prime for each underscore, and so stays apart from the paper's own.
        name = symbol.name.lstrip("_")
        stem, primes = name.rstrip("_"), "'" * (len(name) - len(name.rstrip("_")))
        match = re.fullmatch(r"([^\W\d_]+)(\d+)", stem) or re.fullmatch(r"([^\W_]+)_([^\W\d]\w*)", stem)
        text = f"{_word(match[1])}_{{{_word(match[2])}}}" if match else _word(stem)
        return f"{{{text}{primes}}}" if primes else text

    def _print_Dummy(self, symbol: Any) -> str:
        return f"{{{_word(symbol.name.strip('_') or 't')}_{{*}}}}"  # apart from the user's symbols

    def _print_Exp1(self, _: Any) -> str:
        return r"\mathrm{e}"

    def _print_ExpBase(self, power: Any, exp: Any = None) -> str:
        is_short = sp.count_ops(power.args[0]) <= 2
        inside = self._print(power.args[0])
        text = rf"\mathrm{{e}}^{{{inside}}}" if is_short else rf"\exp\left({inside}\right)"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def _print_loggamma(self, call: Any, exp: Any = None) -> str:
        text = rf"\ln \Gamma\left({self._print(call.args[0])}\right)"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"
