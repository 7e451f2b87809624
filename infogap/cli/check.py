"""`infogap check`."""

import math
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from infogap.cli.options import (
    Json,
    Let,
    OptionalUncertainty,
    OptionalWeights,
    Timeout,
    definitions,
    weight_pair,
)
from infogap.cli.output import console, print_json
from infogap.cli.rows import (
    DecimalMark,
    Encoding,
    Exact,
    File,
    SheetName,
    assignments,
    print_columns,
    print_reservations,
    progress_bar,
    skipped_json,
)

if TYPE_CHECKING:
    from infogap.tables.checking import Check, Comparison

_WIDEST = 32  # characters of a number, in the text


def command(
    file: File,
    distributions: Annotated[
        list[str] | None,
        Argument(metavar="[DISTRIBUTION | CLASS1 CLASS2]", help="Unless the file has columns for them."),
    ] = None,
    prior: Annotated[str | None, Option(metavar="P", help="The nominal prior of class 1.")] = None,
    weights: OptionalWeights = None,
    uncertainty: OptionalUncertainty = None,
    column: Annotated[
        list[str] | None, Option(metavar="NAME=COLUMN", help="Your own name for a column. Repeatable.")
    ] = None,
    digits: Annotated[
        int | None, Option(metavar="N", help="Demand N right digits. By default 12, or what a table records.")
    ] = None,
    ulps: Annotated[
        float | None, Option(metavar="N", help="Allow an error of N units in the last place of float64.")
    ] = None,
    exact: Exact = False,
    worst: Annotated[int, Option(metavar="N", min=0, help="How many of the worst values to show.")] = 5,
    every: Annotated[bool, Option("--all", help="Show every value, in the order of the file.")] = False,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> int:
    """Check your own results against certified values.

    FILE has a column x with any of pdf, cdf, sf, their logarithms and hazard; or p with quantile or
    upper_quantile; or any of mean, variance, skewness and excess_kurtosis; or demand with any of threshold,
    robustness, worst_prior and regime. A name in a distribution takes its values from the column of that
    name. The exit status is 1 if a value is past the tolerance.

    \b
    Example:
      infogap check mine.csv "gamma(k, 1)" --column sf=my_tail --ulps 50
    """
    with progress_bar("rows", timeout) as progress:
        from infogap.tables.checking import check

        report = check(
            file,
            *(distributions or ()),
            prior=prior,
            weights=None if weights is None else weight_pair(weights),
            uncertainty=uncertainty,
            columns=assignments(column, "--column", "sf=my_tail"),
            digits=digits,
            ulps=ulps,
            exact=exact,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
            progress=progress,
            let=definitions(let),
        )
    if as_json:
        print_json(_document(report, worst))
    else:
        _show(report, list(report.comparisons) if every else report.worst(worst), every)
    return 0 if report.passed else 3 if all(one.passed for one in report.comparisons) else 1


def _show(report: "Check", shown: list["Comparison"], every: bool) -> None:
    out, first = console(), report.comparisons[0].inputs
    varying = [name for name in first if any(one.inputs[name] != first[name] for one in report.comparisons)]
    if shown:
        out.print("Every value" if every else "The worst values", style="bold")
        rows = [
            (
                *(str(one.row), *(_cut(one.inputs[name]) for name in varying), one.quantity),
                *(_cut(one.value), _cut(one.truth or "none"), _digits(one), f"{one.ulps:.3g}"),
                ": ".join(filter(None, ("" if one.passed else "FAILS", one.note))),
            )
            for one in shown
        ]
        header = ("row", *varying, "quantity", "value", "truth", "right digits", "ULP error", "")
        print_columns(header, rows, right=(0, len(header) - 3, len(header) - 2))
        out.print()
    print_reservations(report.skipped, report.warnings)
    for group in report.undecided:
        out.print(f"Undecided {group}.", style="yellow", soft_wrap=True)
    if doubtful := sum(not one.certified for one in report.comparisons):
        out.print(f"For {doubtful:,} values the truth is not certified.", style="yellow")
    ways = {"exact": "exactly as written", "float64": "as the nearest float64"}
    out.print(f"Inputs were read {' or '.join(ways[reading] for reading in report.readings)}.")
    out.print(repr(report), style="green" if report.passed else "bold red", soft_wrap=True)


def _digits(one: "Comparison") -> str:
    return "all" if math.isinf(one.digits) else str(one.digits)


def _cut(text: str) -> str:
    """A cell on one line, without the middle of a long one."""
    text = text if text.isprintable() else ascii(text)
    return text if len(text) <= _WIDEST else f"{text[: _WIDEST - 13]}...{text[-10:]}"


def _document(report: "Check", worst: int) -> dict[str, Any]:
    def entry(one: "Comparison") -> dict[str, Any]:
        return vars(one) | {"row": str(one.row), "digits": str(one.digits), "ulps": f"{one.ulps:.4g}"}

    return {
        "passed": report.passed,
        "tolerance": report.tolerance,
        "readings": report.readings,
        "certified": all(one.certified for one in report.comparisons),
        "worst": [entry(one) for one in report.worst(worst)],
        "values": [entry(one) for one in report.comparisons],
        "skipped": skipped_json(report.skipped),
        "undecided": skipped_json(report.undecided),
        "warnings": report.warnings,
    }
