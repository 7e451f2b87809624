"""`infogap fit`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from infogap.api.arguments import split_commas
from infogap.cli.fit_commands import next_commands
from infogap.cli.fit_report import document, print_report
from infogap.cli.options import (
    Demands,
    Json,
    Let,
    Timeout,
    Weights,
    check_one_prior,
    definitions,
    weight_pair,
)
from infogap.cli.output import console, print_json, time_limit
from infogap.cli.rows import DecimalMark, Encoding, File, SheetName, progress_bar
from infogap.errors import InputError


def command(
    file: File,
    value: Annotated[str, Option(metavar="COLUMN", help="The marker's column, by name or number.")],
    label: Annotated[str, Option(metavar="COLUMN", help="The class label's column.")],
    class2: Annotated[
        list[str], Option(metavar="LABEL", help="The label of the positive class. Repeatable.")
    ],
    class1: Annotated[
        list[str] | None,
        Option(metavar="LABEL", help="Needed if there are more than two labels. Repeatable."),
    ] = None,
    family: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A family to fit; all; counts; or empirical, for the data as they are. Repeatable. "
            "By default, a dozen usual ones.",
        ),
    ] = None,
    axis: Annotated[
        str | None, Option(metavar="log|logit", help="Fit on this axis. Thresholds keep the marker's units.")
    ] = None,
    prior: Annotated[
        str | None,
        Option(
            metavar="P", help="The prior of class 1: 1 less the prevalence. By default, its share of rows."
        ),
    ] = None,
    weights: Weights = "1/2,1/2",
    demands: Demands = None,
    interval: Annotated[
        str | None, Option(metavar="LOW,HIGH", help="Also find the least worst error for these priors.")
    ] = None,
    rule: Annotated[
        str | None,
        Option(
            metavar="R", help="threshold, or reversed with class 2 below it. By default, as the data show."
        ),
    ] = None,
    bootstrap: Annotated[
        int | None, Option(metavar="N", help="Resample N times, for intervals and out-of-bag errors.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed of the bootstrap; 0 by default.")] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the figures in this .png, .svg or .pdf file.")
    ] = None,
    figures: Annotated[
        list[str] | None,
        Option("--figure", metavar="NAME", help="Draw only histograms, roc or error-by-prior. Repeatable."),
    ] = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Estimate both classes and the prior from labelled data, and find the thresholds.

    \b
    Example:
      infogap fit patients.csv --value radius --label diagnosis --class2 malignant
      infogap fit patients.csv --value score --label state --class2 ill --family empirical --bootstrap 1000
    """
    if seed is not None and bootstrap is None:
        raise InputError("--seed has no bearing without --bootstrap N")
    if figures and plot is None:
        raise InputError("--figure needs a file to draw in: --plot FILE")
    check_one_prior(prior)
    # By the name of its option, all that bears on the answers.
    given: dict[str, Any] = {"value": value, "label": label, "class2": class2, "class1": class1}
    given |= {"decimal": decimal, "encoding": encoding, "sheet": sheet, "let": let, "family": family}
    given |= {"axis": axis, "prior": prior, "weights": None if weights == "1/2,1/2" else weights}
    given |= {"demand": demands, "interval": interval, "rule": rule, "bootstrap": bootstrap, "seed": seed}
    given = {name: option for name, option in given.items() if option is not None}
    with progress_bar("resampling", timeout) if bootstrap else time_limit(timeout, "fitting") as progress:
        from infogap.data.fitting import fit_file

        if plot is not None:
            from infogap.plots.samples import drawer

            draw = drawer(plot, figures)
        ends = None if interval is None else split_commas(interval)
        options: dict[str, Any] = given | {
            "let": definitions(let),
            "weights": weight_pair(weights),
            "interval": ends,
        }
        fit = fit_file(file, **options, progress=progress)
        if plot is not None:
            draw(fit)
    commands = next_commands(fit, file, given | ({} if timeout == 60 else {"timeout": f"{timeout:g}"}))
    if as_json:
        print_json(document(fit, commands))
        sys.stderr.writelines(f"infogap: skipped {group}\n" for group in fit.skipped)
        sys.stderr.writelines(f"infogap: warning: {warning}\n" for warning in fit.warnings)
        return
    print_report(fit, demands or (), commands)
    if plot is not None:
        console().print(f"\nWrote {plot}.", soft_wrap=True)
