"""The errata page, from a run of the audit."""

from pathlib import Path

from infogap.api.proving import verify
from infogap.proofs.checker.verdicts import Audit
from infogap.reports import markdown
from infogap.reports.document import errata

PAGE = Path(__file__).parents[1] / "errata.md"


def render(audit: Audit | None = None) -> str:
    blocks = errata(verify() if audit is None else audit)
    return "<!-- Written by docs/generate/errata.py -->\n" + markdown.render(blocks)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
