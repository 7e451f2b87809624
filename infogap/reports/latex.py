"""A report as LaTeX that pdflatex compiles with standard packages."""

from infogap.core.language.latex import escaped
from infogap.proofs.checker.verdicts import Formula
from infogap.reports.document import Aside, Block, Heading, Inline, Link, Paragraph, Phrase, Status

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{amsmath,amssymb,array,longtable,xcolor}
\usepackage[colorlinks,linkcolor=blue!50!black]{hyperref}
\setcounter{secnumdepth}{0}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\LTpre}{2pt}
\setlength{\LTpost}{2pt}
\setlength{\emergencystretch}{4em}
\renewcommand{\arraystretch}{1.3}
\begin{document}
"""
_COLOURS = {"proved": "green!45!black", "undecided": "orange!80!black"}


def render(blocks: list[Block]) -> str:
    return _PREAMBLE + "\n\n".join(map(_block, blocks)) + "\n\\end{document}\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        if block.level == 1:
            return rf"{{\LARGE\bfseries {escaped(block.text)}\par}}\medskip"
        label = rf"\label{{{block.anchor}}}" if block.anchor else ""
        return rf"\{'sub' * (block.level - 2)}section{{{escaped(block.text)}}}{label}"
    if isinstance(block, Paragraph):
        return _cell(block.parts)
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr{share}\linewidth-2\tabcolsep}}"
        for share in block.shares
    )
    header = " & ".join(rf"\makebox[0pt][l]{{\textbf{{{escaped(name)}}}}}" for name in block.header)
    rows = "".join(" & ".join(map(_cell, row)) + " \\\\\n" for row in block.rows)
    return f"\\begin{{longtable}}{{{columns}}}\n{header} \\\\ \\hline \\endhead\n{rows}\\end{{longtable}}"


def _cell(parts: Phrase) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, Formula):
        return r"\par\smallskip ".join(f"${line.latex}$" for line in part.lines)
    if isinstance(part, Link):
        return rf"\hyperref[{part.id}]{{{escaped(part.id)}}}"
    if isinstance(part, Status):
        return rf"\textbf{{\textcolor{{{_COLOURS.get(part.verdict, 'red!75!black')}}}{{{part.verdict}}}}}"
    if isinstance(part, Aside):
        return rf"\newline\textcolor{{black!55}}{{\small {escaped(part.text)}}}"
    return escaped(part)
