"""`infogap table`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from infogap.cli.options import (
    Digits,
    Json,
    Let,
    OptionalUncertainty,
    OptionalWeights,
    definitions,
    weight_pair,
)
from infogap.cli.output import complain, console
from infogap.cli.rows import Exact, assignments, progress_bar
from infogap.errors import InputError, OutOfTime

Grid = list[str] | None


def command(
    distributions: Annotated[
        list[str],
        Argument(metavar="DISTRIBUTION | CLASS1 CLASS2", help="Names in them take values from --vary."),
    ],
    at: Annotated[Grid, Option(metavar="GRID", help="The points, for one distribution.")] = None,
    quantile: Annotated[
        Grid,
        Option(
            "--quantile", "--upper-quantile", metavar="GRID", help="Or probabilities, each for both tails."
        ),
    ] = None,
    moments: Annotated[
        bool, Option("--moments", help="Or the mean, variance, skewness and kurtosis.")
    ] = False,
    vary: Annotated[Grid, Option(metavar="NAME=GRID", help="The values of a parameter. Repeatable.")] = None,
    prior: Annotated[Grid, Option(metavar="GRID", help="The nominal priors of class 1.")] = None,
    demand: Annotated[
        Grid, Option(metavar="GRID", help="The demands. Without them, the Bayes and limiting thresholds.")
    ] = None,
    threshold: Annotated[
        Grid, Option(metavar="GRID", help="Thresholds to report on, in place of the most robust one.")
    ] = None,
    weights: OptionalWeights = None,
    uncertainty: OptionalUncertainty = None,
    digits: Digits = 15,
    exact: Exact = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .csv, .json, .tex or .py file to write."),
    ] = None,
    form: Annotated[
        str | None, Option("--format", metavar="csv|json|latex|pytest", help="The format.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="NAME,...", help="Only these columns, in this order, such as x,cdf,sf.")
    ] = None,
    let: Let = None,
    as_json: Json = False,
    jobs: Annotated[int, Option(metavar="N", help="Processes to compute with.")] = 1,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")] = None,
) -> int:
    """Write certified reference values over a grid.

    A GRID is a list such as 1,2,1/3 or a range FIRST:LAST:COUNT, with :log for equal ratios. If a run with
    --output is interrupted, the same command resumes it.

    \b
    Examples:
      infogap table "gamma(k, 1)" --vary k=1,2,5 --at 0.1:1000:5:log --digits 30 --output gamma.csv
      infogap table "normal(0, 1)" "normal(2, 1)" --prior 0.8 --demand 0.06:0.08:21 --output test_mine.py
    """
    if as_json and form not in (None, "json"):
        raise InputError(f"--json and --format {form} disagree")
    try:
        # Rows that stream to the terminal are their own sign of progress.
        with progress_bar("rows", timeout, shown=output is not None or not sys.stdout.isatty()) as progress:
            from infogap.tables.tabulating import table

            rows = table(
                *distributions,
                at=at,
                quantile=quantile,
                moments=moments,
                vary=assignments(vary, "--vary", "k=1,2,5"),
                prior=prior,
                weights=None if weights is None else weight_pair(weights),
                uncertainty=uncertainty,
                demand=demand,
                threshold=threshold,
                digits=digits,
                exact=exact,
                jobs=jobs,
                columns=columns,
                let=definitions(let),
            )
            written = rows.write(output or sys.stdout, "json" if as_json else form, progress)
    except (KeyboardInterrupt, OutOfTime) as stop:
        from infogap.tables.journal import journal_path

        if output is None or not journal_path(output).exists():
            raise
        cause, status = ("the time ran out", 3) if isinstance(stop, OutOfTime) else ("interrupted", 130)
        return complain(f"{cause}; the same command will resume from {journal_path(output)}", status)
    if output is not None and not as_json:
        resumed = f", {written.resumed:,} of them from an earlier run" if written.resumed else ""
        console().print(f"Wrote {written.rows:,} rows to {output}{resumed}.", soft_wrap=True)
    if written.uncertified:
        complain(f"{written.uncertified:,} of {written.rows:,} rows are not certified; see their notes", 0)
    if written.failed:
        return complain(f"{written.failed:,} of {written.rows:,} rows failed; their notes say why", 3)
    return 0
