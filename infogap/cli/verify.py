"""`infogap verify`."""

import sys
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from infogap.cli.options import Json, Let, definitions, weight_pair
from infogap.cli.output import console, print_json
from infogap.errors import InputError
from infogap.proofs.checker.verdicts import CHECKED, NOT_RUN, Audit, Formula, Verdict
from infogap.proofs.kernel.gate import INSTALL

if TYPE_CHECKING:
    from rich.console import Console

COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow", "invalid": "magenta"}
_MARKS = {"proved": "✓", "refuted": "✗", "undecided": "?", "invalid": "!"}
_WIDEST = 120
_KERNEL_LEFT_OUT = f"The kernel check was left out. For it, add --kernel, after: {INSTALL}"


def command(
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="Show these proofs step by step.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write the audit as .md, .tex or .html.")
    ] = None,
    smt: Annotated[Path | None, Option(metavar="DIR", help="Write each solver step as SMT-LIB.")] = None,
    coq: Annotated[
        Path | None, Option(metavar="DIR", help="Write the statements and their proofs as a Coq project.")
    ] = None,
    kernel: Annotated[bool, Option("--kernel", help="Have Coq's kernel check the claims too.")] = False,
    pair: Annotated[
        tuple[str, str] | None, Option(metavar="CLASS1 CLASS2", help="Check the paper for these two classes.")
    ] = None,
    prior: Annotated[
        str | None, Option(metavar="P", help="With --pair: the nominal prior of class 1.")
    ] = None,
    weights: Annotated[
        str | None, Option(metavar="L1,L2", help="With --pair: the weights of the errors.")
    ] = None,
    given: Annotated[
        list[str] | None, Option(metavar="HYPOTHESIS", help='With --pair: such as "m > 0". Repeatable.')
    ] = None,
    let: Let = None,
    as_json: Json = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Give up on a claim after this long.")] = 60,
) -> None:
    """Check the paper's equations and propositions, the slides, and their extensions.

    \b
    Examples:
      infogap verify
      infogap verify prop4 prop4-corrected
      infogap verify --kernel --report audit.html
      infogap verify --pair "gamma(2, 1)" "gamma(5, 1)" --prior 0.8
      infogap verify --pair "normal(0, 1)" "normal(m, 1)" --given "m > 0"

    The exit status is 0 if every claim is decided and every refuted one has a proved correction.
    """
    from infogap import reports
    from infogap.api.proving import verify

    if report is not None:
        reports.check_destination(report)
    for folder in (smt, coq):
        if folder is not None and folder.exists() and not folder.is_dir():
            raise InputError(f"cannot write to {folder}: it is not a folder")
    if pair is not None and coq is not None:
        raise InputError("the Coq project has the paper's claims, and not those of a --pair")
    if pair is None and (prior or weights or given or let):
        raise InputError("--prior, --weights, --given and --let go with --pair CLASS1 CLASS2")
    problem = None
    if pair is not None:
        from infogap.api.problem import Problem

        problem = Problem(*pair, prior, weight_pair(weights or "1/2,1/2"), let=definitions(let))
    with waiting("checking"):
        audit = verify(ids or (), problem=problem, given=given or (), kernel=kernel, timeout=timeout)
    if report is not None:
        reports.write_report(audit, report)
    if smt is not None:
        reports.write_scripts(audit, smt)
    if coq is not None:
        reports.write_coq_project(coq)
    if as_json:
        rows = {"claims": audit.claims, "supporting": audit.supporting}
        print_json(
            {name: [each.as_json() for each in found] for name, found in rows.items()}
            | {"ok": audit.ok, "kernel": audit.kernel_summary or None}
        )
    else:
        out = console()
        out.width = min(out.width, _WIDEST)
        (_print_proofs if ids else _print_table)(out, audit)
        if pair is None:
            out.print(
                audit.kernel_summary or _KERNEL_LEFT_OUT, style="bold" if kernel else "dim", markup=False
            )
    raise Exit(1 if audit.failed else 3 if audit.undecided else 0)


def waiting(activity: str) -> AbstractContextManager[Any]:
    """A spinner on a terminal. There is no overall deadline, since each claim has its own."""
    from rich.console import Console

    return Console(stderr=True).status(activity) if sys.stderr.isatty() else nullcontext()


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


def _print_table(out: "Console", audit: Audit) -> None:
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
    out.width = min(out.width, _WIDEST)
    for heading, rows in blocks.items():
        if rows:
            out.print(f"\n{heading}", style="bold")
            _grid(out, rows, width, None)


def _print_proofs(out: "Console", audit: Audit) -> None:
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
