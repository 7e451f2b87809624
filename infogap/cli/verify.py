"""`infogap verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from infogap.cli.options import Json, Let, definitions, weight_pair
from infogap.cli.output import console, print_json, spinner
from infogap.cli.verify_report import WIDEST, print_proofs, print_table
from infogap.errors import InputError
from infogap.proofs.kernel.gate import INSTALL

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
    with spinner("checking"):  # no overall deadline, since each claim has its own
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
        out.width = min(out.width, WIDEST)
        (print_proofs if ids else print_table)(out, audit)
        if pair is None:
            out.print(
                audit.kernel_summary or _KERNEL_LEFT_OUT, style="bold" if kernel else "dim", markup=False
            )
    raise Exit(1 if audit.failed else 3 if audit.undecided else 0)
