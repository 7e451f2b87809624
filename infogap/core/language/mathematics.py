"""The mathematics in a sentence that is written in Unicode, such as "α̂ = ∞ from εc = max(ε1, ε2) on".

Only what is made of the tokens below is taken for a formula, so no text can pass into LaTeX as a command.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from infogap.core.language.latex import SIGNS

_SIGNS = {
    **SIGNS,
    **{"α": r"\alpha", "θ": r"\theta", "λ": r"\lambda", "μ": r"\mu", "ρ": r"\rho", "δ": r"\delta"},
    **{"Γ": r"\Gamma", "Δ": r"\Delta", "Σ": r"\Sigma"},
    **{"∈": r"\in", "·": r"\,", "½": r"\frac{1}{2}", "∫": r"\int", "max": r"\max", "min": r"\min"},
    **{"²": "^2", "*": "^*", "∗": "^*", "ᵀ": r"^{\top}", "⁻¹": "^{-1}"},
}
# A letter with its subscript. Only these pairs of Latin letters are not words.
_NAME = r"(α̂|[αεθλμρδΓΔΣ])(\d|rs|[bcjlx])?|([A-Za-z])(\d|(?<=[dpqrwGPQ])j)?(?![A-Za-z])"
_TOKEN = re.compile(rf"max|min|{_NAME}|\d+(?:\.\d+)?|\^\d|⁻¹|[-+=<>()\[\]|/,;' ∂∞≤≥≠∈−·½∫²*∗ᵀ]")
_PLAIN = re.compile(r"[aAI]|\(?[\d./]+\)?")  # these may join a formula, but are none alone
_WORDS = re.compile(r"H\d?|Z3|0-1|.*'s")  # which only look like formulas


class Span(NamedTuple):
    text: str
    latex: str = ""  # if it is a formula


def spans(sentence: str) -> list[Span]:
    found, done = [], 0
    for start, end in _formulas(sentence):
        found += [Span(sentence[done:start]), Span(sentence[start:end], typeset(sentence[start:end]))]
        done = end
    return [span for span in (*found, Span(sentence[done:])) if span.text]


def typeset(formula: str) -> str:
    """Of a text that is all tokens."""

    def token(found: re.Match[str]) -> str:
        letter, subscript = found[1] or found[3] or found[0], found[2] or found[4]
        command = _SIGNS.get(letter, letter)
        return f"{command}_{{{subscript}}}" if subscript else command + " " * command[-1].isalpha()

    return _TOKEN.sub(token, formula)


def _formulas(sentence: str) -> Iterator[tuple[int, int]]:
    """Each run of words that are all tokens, without the punctuation around it."""
    run: list[re.Match[str]] = []
    before = ""
    for word in re.finditer(r"[^\s“”]+|$", sentence):
        bare = word[0].rstrip(".,;:")
        is_formula = (
            bool(bare) and not _TOKEN.sub("", bare) and before != "Appendix" and not _WORDS.fullmatch(bare)
        )
        if is_formula:
            run.append(word)
        before = word[0]
        whole = sentence[run[0].start() : run[-1].end()] if run else ""
        is_open = whole.count("(") + whole.count("[") > whole.count(")") + whole.count("]")
        if run and not (is_formula and (bare == word[0] or (is_open and word[0][-1] in ",;"))):
            if not all(_PLAIN.fullmatch(each[0].rstrip(".,;:")) for each in run):
                yield _trimmed(sentence, run)
            run = []


def _trimmed(sentence: str, run: list[re.Match[str]]) -> tuple[int, int]:
    """Without an article at either end, or a bracket whose partner is in the text."""
    while run[0][0] in ("a", "A"):
        run = run[1:]
    while run[-1][0] == "a":
        run = run[:-1]
    start, whole = run[0].start(), sentence[run[0].start() : run[-1].end()].rstrip(".,;:")
    surplus = whole.count("(") - whole.count(")")
    if surplus > 0 and whole[0] == "(":
        return start + 1, start + len(whole)
    if surplus < 0 and whole[-1] == ")":
        return start, start + len(whole) - 1
    return start, start + len(whole)
