"""A report as one HTML page. Its mathematics is MathML, which browsers draw with no script or download."""

from html import escape

from infogap.proofs.checker.verdicts import BREAK, Formula
from infogap.reports.document import Aside, Block, Heading, Inline, Link, Paragraph, Phrase, Status

_STYLE = """
:root { color-scheme: light dark; --rule: #8884; --quiet: #777; }
body { font: 16px/1.55 Georgia, serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, h3, th, .status, a, small { font-family: system-ui, sans-serif; }
h2 { margin-top: 3rem; border-bottom: 2px solid var(--rule); }
h3 { margin: 2.2rem 0 0; }
a { color: #2b6cb0; text-decoration: none; font-size: .92em; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin: 1rem 0; }
th { text-align: left; font-size: .85em; color: var(--quiet); white-space: nowrap; }
th, td { padding: .3rem .6rem .3rem 0; border-bottom: 1px solid var(--rule); vertical-align: baseline; }
td { overflow-x: auto; overflow-y: hidden; }
math { margin: .25rem 0; math-style: normal; }
small { display: block; color: var(--quiet); }
.status { font-weight: 600; font-size: .92em; }
.proved { color: #1f8a4c; } .refuted, .invalid { color: #d03b3b; } .undecided { color: #b7791f; }
"""


def render(blocks: list[Block]) -> str:
    title = next(block.text for block in blocks if isinstance(block, Heading))
    head = (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n"
    )
    return head + "\n".join(map(_block, blocks)) + "\n</body>\n</html>\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        anchor = f' id="{escape(block.anchor)}"' if block.anchor else ""
        return f"<h{block.level}{anchor}>{escape(block.text)}</h{block.level}>"
    if isinstance(block, Paragraph):
        return f"<p>{_cell(block.parts)}</p>"
    columns = zip(block.header, block.shares, strict=True)
    rows = ["".join(f'<th style="width:{share:.0%}">{escape(name)}</th>' for name, share in columns)]
    rows += ["".join(f"<td>{_cell(cell)}</td>" for cell in row) for row in block.rows]
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _cell(parts: Phrase) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, Formula):
        from latex2mathml.converter import convert

        # A browser breaks no line inside <math>, so each stretch between breaks is an element of its own.
        lines = (filter(str.strip, line.latex.split(BREAK)) for line in part.lines)
        return "<br/>".join("<wbr/>".join(map(convert, stretches)) for stretches in lines)
    if isinstance(part, Link):
        return f'<a href="#{escape(part.id)}">{escape(part.id)}</a>'
    if isinstance(part, Status):
        return f'<span class="status {part.verdict}">{part.verdict}</span>'
    return f"<small>{escape(part.text)}</small>" if isinstance(part, Aside) else escape(part)
