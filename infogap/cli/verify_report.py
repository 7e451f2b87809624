"""An audit as a table of verdicts, and a proof step by step, on the terminal."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from infogap.proofs.checker.verdicts import CHECKED, NOT_RUN, Audit, Formula, Verdict

if TYPE_CHECKING:
    from rich.console import Console

COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow", "invalid": "magenta"}
_MARKS = {"proved": "✓", "refuted": "✗", "undecided": "?", "invalid": "!"}
WIDEST = 120


def _grid(out: "Console", rows: list[tuple[Any, ...]], *widths: int | None) -> None:
    """Aligned columns; the one whose width is None takes what is left, and wraps."""
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 1, 0, 0))
    for width in widths:
        table.add_column(width=width, overflow="fold")
    for row in rows:
        table.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    for line in out.render_lines(Padding(table, (0, 0, 0, 2)), pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        out.print(text, soft_wrap=True)


def _status(verdict: Verdict) -> Any:
    from rich.text import Text

    kernel = {NOT_RUN: "", CHECKED: " + Coq"}.get(verdict.kernel, ", no Coq")
    return Text(f"{_MARKS[verdict.verdict]} {verdict.verdict}{kernel}", style=COLOURS[verdict.verdict])


def _method(verdict: Verdict) -> str:
    short = [method.split()[0] for method in verdict.methods]
    return " + ".join([*short, *(["analysis"] if verdict.facts else [])])


def print_table(out: "Console", audit: Audit) -> None:
    from rich.text import Text

    status = max(len(_status(each)) for each in audit)
    names = max(len(each.id) for each in audit)
    roomy = out.width >= 110
    # On a narrow screen the few long ids take a line of their own, so that the titles keep their room.
    names = names if roomy else min(names, 17)
    for section, verdicts in groupby(audit, lambda each: each.section):
        out.print(section, style="bold")
        for each in verdicts:
            title, name = each.title, each.id
            if len(name) > names:
                _grid(out, [(_status(each), name)], status, None)
            first = ("", "") if len(name) > names else (_status(each), name)
            if roomy:
                row = (*first, title, Text(_method(each), style="dim"))
                _grid(out, [row], status, names, out.width - status - names - 27, 21)
            else:
                _grid(out, [(*first, title)], status, names, None)
        out.print()
    for each in audit:
        if each.verdict == "refuted" and (each.corrections or each.id != "H"):
            out.print(Text.assemble((f"{each.id} fails", "bold red"), f"  {each.title}"))
            _print_failure(out, audit, each, brief=True)
            out.print()
    if unsettled := [each for each in (*audit, *audit.supporting) if each.reason]:
        out.print("Not settled", style="bold yellow")
        _grid(
            out, [(each.id, each.reason) for each in unsettled], max(len(each.id) for each in unsettled), None
        )
        out.print()
    _print_summary(out, audit)


def _print_summary(out: "Console", audit: Audit) -> None:
    refuted = any(each.verdict == "refuted" for each in audit)
    ending = " Every refuted claim has a proved correction." if audit.ok and refuted else ""
    out.print(f"{audit.tally}.{ending}", style="bold green" if audit.ok else "bold")
    if audit.supporting:
        steps = sum(len(each.steps) for each in (*audit, *audit.supporting))
        out.print(
            f"With {len(audit.supporting)} lemmas: {steps} steps. For one proof: infogap verify ID",
            style="dim",
        )
    elif audit[-1].counterexample:
        out.print(f"{audit[-1].counterexample}.")


def _print_failure(out: "Console", audit: Audit, verdict: Verdict, *, brief: bool) -> None:
    found = verdict.counterexample
    assert found is not None
    rows = [("example", str(found)), *(("also", text) for text in found.findings[: 1 if brief else None])]
    for name in verdict.corrections[: 1 if brief else None]:
        correction = audit[name]
        rows.append(("corrected", f"{correction.title} ({name}, {correction.verdict})"))
    _grid(out, rows, 10, None)


def _lines(formula: Formula) -> str:
    return "\n".join(f"• {line}" for line in formula.lines) if len(formula.lines) > 1 else formula.text


def print_argument(out: "Console", verdict: Verdict) -> None:
    """The hypotheses, the goal and the steps."""
    from rich.text import Text

    width = max(map(len, [*verdict.hypotheses, *(line.name for line in verdict.steps), "corrected"])) + 1
    rests = (("claims", verdict.lemmas), ("facts", verdict.facts))
    blocks: dict[str, list[tuple[Any, ...]]] = {
        "Given": [(name, _lines(formula)) for name, formula in verdict.hypotheses.items()],
        "Goal": [("", _lines(verdict.goal))] if verdict.goal else [],
        "Steps": [
            (line.name, Text.assemble(_lines(line.statement), (f"\nby {line.reason}", "dim")))
            for line in verdict.steps
        ],
        "Refuted variants": [("", _lines(formula)) for formula in verdict.wrong],
        "Rests on": [(kind, ", ".join(names)) for kind, names in rests if names],
        "Not settled": [("", verdict.reason)] if verdict.reason else [],
    }
    out.width = min(out.width, WIDEST)
    for heading, rows in blocks.items():
        if rows:
            out.print(f"\n{heading}", style="bold")
            _grid(out, rows, width, None)


def print_proofs(out: "Console", audit: Audit) -> None:
    from rich.text import Text

    for each in audit:
        out.print(Text.assemble((each.id, "bold"), "  ", _status(each), "  ", each.title))
        if each.note:
            _grid(out, [(each.note,)], None)
        print_argument(out, each)
        if each.verdict == "refuted":
            out.print("\nCounterexample", style="bold")
            _print_failure(out, audit, each, brief=False)
        out.print()
    if definitions := audit.definitions_used():
        out.print("Where", style="bold")
        _grid(
            out,
            [(name.text, f":= {body}") for name, body in definitions],
            max(len(name.text) for name, _ in definitions),
            None,
        )
        out.print()
    out.print(f"{audit.tally}.", style="bold")
