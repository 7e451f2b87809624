"""Users' words and names in LaTeX, as text that pdfLaTeX sets with no further package."""

import re
import unicodedata

from sympy.printing.latex import greek_letters_set

_CAPITALS = {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega"}
_GREEK = (greek_letters_set - {"omicron"}) | _CAPITALS
SIGNS = {
    "α̂": r"\hat\alpha",
    "ε": r"\varepsilon",
    "∂": r"\partial",
    "∞": r"\infty",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "−": "-",
}
_IN_TEXT = {**SIGNS, "·": r"\cdot", "½": r"\tfrac12", **{sign: sign for sign in "<>|"}}
_ESCAPES = {
    **{sign: f"${command}$" for sign, command in _IN_TEXT.items()},
    **{character: "\\" + character for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "[": "{[}", "]": "{]}"},
    **{"“": "``", "”": "''", "…": r"\dots{}"},
}


def escaped(text: str) -> str:
    """For running text."""
    characters = re.findall("α̂|.", text, re.DOTALL)
    return "".join(_ESCAPES.get(c) or (c if c.isascii() else f"${_letter(c)}$") for c in characters)


def word(name: str) -> str:
    """For a formula."""
    if name in _GREEK:
        return "\\" + name
    letters = "".join(r"\_" if c == "_" else c if c.isascii() else _letter(c) for c in name)
    return letters if len(name) == 1 or name.isdigit() else rf"\mathit{{{letters}}}"


def symbol(name: str) -> str:
    """m1 and mu_a get a subscript. Each final underscore becomes a prime."""
    stem, primes = name.rstrip("_'"), "'" * (len(name) - len(name.rstrip("_'")))
    match = re.fullmatch(r"([^\W\d_]+)(\d+)", stem) or re.fullmatch(r"([^\W_]+)_([^\W\d]\w*)", stem)
    text = f"{word(match[1])}_{{{word(match[2])}}}" if match else word(stem)
    return f"{{{text}{primes}}}" if primes else text


def _letter(character: str) -> str:
    """A Greek letter by its command, and any other by its code point."""
    description = unicodedata.name(character, "").lower()
    words = description.replace("lamda", "lambda").replace("micro sign", "mu").split() or [""]
    name = words[-1].title() if "capital" in words else words[-1]
    return rf"{{\{name}}}" if name in _GREEK else rf"\mathrm{{U{ord(character):04X}}}"
