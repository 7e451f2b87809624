"""A report as LaTeX that pdflatex compiles with standard packages."""

import re
from collections.abc import Sequence

from infogap.core.language.latex import escaped
from infogap.proofs.checker.verdicts import BREAK, Formula
from infogap.reports.blocks import (
    Block,
    Code,
    Display,
    Grid,
    Heading,
    Inline,
    Label,
    Link,
    Mathematics,
    Paragraph,
    Phrase,
    Proof,
    Status,
    Theorem,
)

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,array,longtable,xcolor}
\usepackage[colorlinks,linkcolor=blue!50!black,bookmarks=false]{hyperref}
\theoremstyle{definition}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{claim}[theorem]{Claim}
% For a formula of several parts, or one that may need several lines.
\newenvironment{lines}
  {\list{}{\leftmargin=4em\itemindent=-2em\topsep=0pt\itemsep=0pt\parsep=4pt\lineskip=3pt}\raggedright}{\endlist}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\LTpre}{3pt}
\setlength{\LTpost}{3pt}
\setlength{\emergencystretch}{4em}
\renewcommand{\arraystretch}{1.25}
\begin{document}
"""
_COLOURS = {"proved": "green!45!black", "undecided": "orange!80!black"}
_ONE_LINE = 90  # characters of a formula's text


def render(blocks: Sequence[Block]) -> str:
    first = next((n for n, each in enumerate(blocks) if isinstance(each, Heading) and each.is_appendix), None)
    appendix = "" if first is None else "\n\n\\appendix\\small\n" + _blocks(blocks[first:])
    return f"{_PREAMBLE}{_blocks(blocks[:first])}{appendix}\n\\end{{document}}\n"


def _blocks(blocks: Sequence[Block]) -> str:
    """A displayed formula belongs to the paragraph before it."""
    return "".join(("\n" if isinstance(each, Display) else "\n\n") + _block(each) for each in blocks).strip()


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        if block.level == 1:
            return rf"\begin{{center}}\LARGE {_phrase(block.parts)}\end{{center}}"
        command = r"\section" if block.level == 2 else r"\subsubsection*"
        return "\\clearpage\n" * block.starts_page + f"{command}{{{_phrase(block.parts)}}}"
    if isinstance(block, Paragraph):
        if block.parts and isinstance(block.parts[0], Label):
            return f"\\bigskip {_phrase(block.parts)}"
        return rf"{{\small {_phrase(block.parts)}\par}}" if block.is_quiet else _phrase(block.parts)
    if isinstance(block, Display):
        return _display(block.formula)
    if isinstance(block, Theorem):
        opening = f"[{{{_phrase(block.title)}}}]\\label{{{block.id}}}\\raggedright\\leavevmode"
        return "\\medskip\n" + _environment(block.kind.lower(), opening, _blocks(block.body))
    if isinstance(block, Proof):
        return _environment("proof", f"[{block.name}]", _blocks(block.body))
    return _grid(block)


def _environment(name: str, opening: str, body: str) -> str:
    return f"\\begin{{{name}}}{opening}\n{body}\n\\end{{{name}}}"


def _display(formula: Formula) -> str:
    if len(formula.lines) == 1 and (len(formula.text) <= _ONE_LINE or r"\begin{cases}" in formula.latex):
        whole = formula.latex.replace("{}" + BREAK, "").replace(BREAK, "")
        return r"\[ " + whole.replace(r" \\ ", r" \\[7pt] ") + r" \]"
    return _environment(
        "lines", "", "\n".join(rf"\item $\displaystyle {each.latex}$" for each in formula.lines)
    )


def _grid(grid: Grid) -> str:
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr{share}\linewidth-2\tabcolsep}}"
        for share in grid.shares
    )
    header = " & ".join(rf"\textbf{{{escaped(name)}}}" for name in grid.header)
    rows = "".join(" & ".join(map(_phrase, row)) + " \\\\\n" for row in grid.rows)
    return _environment("longtable", f"{{{columns}}}", f"{header} \\\\ \\hline \\endhead\n{rows}")


def _phrase(parts: Phrase) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, Formula):
        return r"\newline ".join(f"${line.latex}$" for line in part.lines)
    if isinstance(part, Mathematics):
        return f"${part.latex.strip()}$"
    if isinstance(part, Link):
        return rf"\hyperref[{part.id}]{{{part.text.replace(' ', '~')}}}"
    if isinstance(part, Status):
        return rf"\textbf{{\textcolor{{{_COLOURS.get(part.verdict, 'red!75!black')}}}{{{part.verdict}}}}}"
    if isinstance(part, Label | Code):
        return rf"\{'textbf' if isinstance(part, Label) else 'texttt'}{{{escaped(part.text)}}}"
    return re.sub(r"\b(Eqs?|Props?|Figs?)\. ", r"\1.~", escaped(part))
