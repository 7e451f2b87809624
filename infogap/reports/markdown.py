"""A report as Markdown. Formulas are code spans in Unicode, which read the same rendered or not."""

import re

from infogap.proofs.checker.verdicts import Formula
from infogap.reports.document import Aside, Block, Heading, Inline, Link, Paragraph, Phrase, Status


def render(blocks: list[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return _cell(block.parts)
    rows = [[_escaped(name) for name in block.header], ["---"] * len(block.header)]
    rows += [[_cell(cell).replace("|", r"\|") for cell in row] for row in block.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(parts: Phrase) -> str:
    return "".join(map(_inline, parts))


def _inline(part: Inline) -> str:
    if isinstance(part, Formula):
        return "<br>".join(f"`{line.text}`" for line in part.lines)
    if isinstance(part, Link):
        return f"[{part.id}](#{part.id.lower()})"
    if isinstance(part, Status):
        return f"**{part.verdict}**"
    return f"<br>*{_escaped(part.text)}*" if isinstance(part, Aside) else _escaped(part)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]$&]|<(?! )", lambda found: "\\" + found[0], text)
