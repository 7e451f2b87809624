"""A report as Markdown. Formulas are in Unicode, which reads the same rendered or not."""

import re
from collections.abc import Sequence

from infogap.proofs.checker.verdicts import Formula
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


def render(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {'Appendix: ' * block.is_appendix}{_phrase(block.parts)}"
    if isinstance(block, Paragraph):
        return _phrase(block.parts)
    if isinstance(block, Display):
        return "\n".join(f"    {line.text}" for line in block.formula.lines)
    if isinstance(block, Theorem):
        head = f'<a id="{block.id}"></a>**{block.kind} {block.number}.** {_phrase(block.title)}.'
        return "\n".join(f"> {line}".rstrip() for line in f"{head}\n\n{render(block.body)}".splitlines())
    if isinstance(block, Proof):
        return f"*{block.name}.* {render(block.body).rstrip()}"
    rows = [[_escaped(name) for name in block.header], ["---"] * len(block.header)]
    rows += [[_phrase(cell).replace("|", r"\|") for cell in row] for row in block.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _phrase(parts: Phrase) -> str:
    return "".join(map(_inline, parts)).strip()


def _inline(part: Inline) -> str:
    if isinstance(part, Formula):
        return "<br>".join(f"`{line.text}`" for line in part.lines)
    if isinstance(part, Link):
        return f"[{part.text}](#{part.id})"
    if isinstance(part, Code):
        return f"`{part.text}`"
    if isinstance(part, Status | Label):
        return f"**{part.verdict if isinstance(part, Status) else part.text}**"
    return _escaped(part.text if isinstance(part, Mathematics) else part)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]$&]|<(?! )", lambda found: "\\" + found[0], text)
