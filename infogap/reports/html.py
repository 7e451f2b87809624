"""A report as one HTML page. Its mathematics is MathML, which browsers draw with no script or download."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

from infogap.proofs.checker.verdicts import BREAK, Formula
from infogap.reports.blocks import (
    Block,
    Code,
    Display,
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

_STYLE = """
:root { color-scheme: light dark; --rule: #8884; --quiet: #777; }
body { font: 17px/1.55 Georgia, serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, h3, th { font-family: system-ui, sans-serif; }
h2 { margin-top: 3rem; border-bottom: 2px solid var(--rule); }
h3 { margin: 2rem 0 0; font-size: 1em; }
p { margin: .6rem 0; }
a { color: #2b6cb0; text-decoration: none; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin: 1rem 0; font-size: .92em; }
th { text-align: left; font-size: .85em; color: var(--quiet); }
th, td { padding: .3rem .6rem .3rem 0; border-bottom: 1px solid var(--rule); vertical-align: baseline; }
td, .display { overflow-x: auto; overflow-y: hidden; }
math { math-style: normal; }
.display { padding: .3rem 0 .3rem 4rem; text-indent: -2rem; }
.theorem { margin: 1.6rem 0 .4rem; padding: .1rem 1rem .4rem; border-left: 3px solid var(--rule); }
.quiet { color: var(--quiet); font-size: .88em; }
.proved { color: #1f8a4c; } .refuted, .invalid { color: #d03b3b; } .undecided { color: #b7791f; }
"""


def render(blocks: Sequence[Block]) -> str:
    title = next(_phrase(block.parts) for block in blocks if isinstance(block, Heading))
    head = (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n"
    )
    return f"{head}{_blocks(blocks)}\n</body>\n</html>\n"


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level}>{'Appendix: ' * block.is_appendix}{_phrase(block.parts)}</h{block.level}>"
    if isinstance(block, Paragraph):
        return ('<p class="quiet">' if block.is_quiet else "<p>") + f"{_phrase(block.parts)}</p>"
    if isinstance(block, Display):
        return "\n".join(f'<div class="display">{_mathml(line.latex)}</div>' for line in block.formula.lines)
    if isinstance(block, Theorem):
        head = f"<p><b>{block.kind} {block.number}.</b> <i>{_phrase(block.title)}.</i></p>"
        return f'<section class="theorem" id="{escape(block.id)}">{head}\n{_blocks(block.body)}</section>'
    if isinstance(block, Proof):
        body = _blocks(block.body).replace("<p>", f"<p><i>{block.name}.</i> ", 1)
        return f'<section class="proof">{body}</section>'
    columns = zip(block.header, block.shares, strict=True)
    rows = ["".join(f'<th style="width:{share:.0%}">{escape(name)}</th>' for name, share in columns)]
    rows += ["".join(f"<td>{_phrase(cell)}</td>" for cell in row) for row in block.rows]
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _phrase(parts: Phrase) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, Formula):
        return "<br/>".join(_mathml(line.latex) for line in part.lines)
    if isinstance(part, Mathematics):
        return _mathml(part.latex)
    if isinstance(part, Link):
        return f'<a href="#{escape(part.id)}">{escape(part.text)}</a>'
    if isinstance(part, Status):
        return f'<b class="{part.verdict}">{part.verdict}</b>'
    if isinstance(part, Label | Code):
        tag = "b" if isinstance(part, Label) else "code"
        return f"<{tag}>{escape(part.text)}</{tag}>"
    return escape(part)


@lru_cache(maxsize=4096)
def _mathml(latex: str) -> str:
    from latex2mathml.converter import convert

    # A browser breaks no line inside <math>, so each stretch between breaks is an element of its own.
    return "<wbr/>".join(map(convert, filter(str.strip, latex.split(BREAK))))
