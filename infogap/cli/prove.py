"""`infogap prove`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from infogap.cli.options import Json, Let, Timeout, with_definitions
from infogap.cli.output import console, print_json, spinner
from infogap.cli.verify_report import COLOURS, print_argument
from infogap.errors import InputError

_STATUS = {"proved": 0, "refuted": 1, "invalid": 2, "undecided": 3}


def command(
    goal: Annotated[str, Argument(metavar="GOAL", help='Such as "x^2 + y^2 >= 2*x*y".')],
    given: Annotated[
        list[str] | None, Option(metavar="HYPOTHESIS", help='Such as "0 < P < 1". Repeatable.')
    ] = None,
    paper: Annotated[bool, Option("--paper", help="Add the paper's words, for any densities.")] = False,
    pair: Annotated[
        tuple[str, str] | None, Option(metavar="CLASS1 CLASS2", help="Add them for these two classes.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write the proof as .md, .tex or .html.")
    ] = None,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Prove or refute a statement about real numbers.

    \b
    Examples:
      infogap prove "tanh(x) < x" --given "x > 0"
      infogap prove "integral(exp(-r*x), x, 0, inf) == 1/r" --given "r > 0"
      infogap prove --paper "s < t => error1(s) > error1(t)"

    A statement may use and, or, not, =>, diff(FORMULA, x) and integral(FORMULA, x, LOW, HIGH). The paper's
    words are P, lambda1, lambda2, p1(t), p2(t), error1(t), error2(t), error(t, Q) and robustness(c, t).

    The exit status is 0 if it is proved, 1 if refuted, 2 if invalid and 3 if undecided.
    Put -- before a goal that starts with a minus sign.
    """
    from rich.text import Text

    from infogap import reports
    from infogap.api.proving import prove

    if report is not None:
        reports.check_destination(report)
    if let:
        if pair is None:
            raise InputError("--let goes with --pair CLASS1 CLASS2")
        first, second = with_definitions(let, *pair)
        pair = first, second
    with spinner("proving"):
        verdict = prove(goal, given or (), paper=paper, pair=pair, timeout=timeout)
    if report is not None:
        reports.write_proof(replace(verdict, title=goal), report)
    found = verdict.counterexample
    if as_json:
        fields = verdict.as_json()
        print_json(
            {name: fields[name] for name in ("verdict", "counterexample", "method", "reason", "steps")}
        )
    else:
        where = str(replace(found, problem="")) if found else ""
        detail = {
            "proved": f"by {verdict.method}.",
            "refuted": f"it fails at {where}." if where else "it is false.",
        }.get(verdict.verdict, verdict.reason + (f", as at {where}" if where else "") + ".")
        word = Text(verdict.verdict.capitalize(), style=f"bold {COLOURS[verdict.verdict]}")
        out = console()
        out.print(Text.assemble(word, " " if verdict else ": ", detail), soft_wrap=True)
        for number, law in enumerate(found.classes if found and paper else (), 1):
            out.print(Text(f"Class {number}: {law}"), soft_wrap=True)
        if verdict:
            print_argument(out, verdict)
    raise Exit(_STATUS[verdict.verdict])
