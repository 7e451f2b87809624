"""Writing an audit or one proof: as a report in Markdown, LaTeX or HTML, as SMT-LIB, and for Coq."""

from collections.abc import Callable, Mapping
from pathlib import Path

from infogap.errors import InputError
from infogap.files import replacing
from infogap.proofs.audit import coq_project
from infogap.proofs.checker.verdicts import Audit, Verdict
from infogap.reports import html, latex, markdown
from infogap.reports.blocks import Block
from infogap.reports.document import full_report, own_claim

_FORMATS: dict[str, Callable[[list[Block]], str]] = {
    ".md": markdown.render,
    ".tex": latex.render,
    ".html": html.render,
}


def check_destination(path: Path) -> None:
    """Refuse early what `write_report` would refuse after the work is done."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"the name of a report must end in .md, .tex or .html, and {path} does not")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def write_report(audit: Audit, path: Path) -> None:
    _write(full_report(audit), path)


def write_proof(verdict: Verdict, path: Path) -> None:
    _write(own_claim(verdict), path)


def _write(blocks: list[Block], path: Path) -> None:
    check_destination(path)
    text = _FORMATS[path.suffix.lower()](blocks)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_scripts(audit: Audit, folder: Path) -> None:
    """ID.STEP.smt2 for each problem that the solver decided."""
    verdicts = (*audit.claims, *audit.supporting)
    _write_all(
        {f"{each.id}.{step}.smt2": text for each in verdicts for step, text in each.scripts.items()}, folder
    )


def write_coq_project(folder: Path) -> None:
    _write_all(coq_project().files, folder)


def _write_all(files: Mapping[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        with replacing(folder / name) as draft:
            draft.write_text(text, encoding="utf-8")
