"""`infogap fit`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from infogap.cli.options import Json, Let, Timeout, definitions
from infogap.cli.output import console, print_json, time_limit
from infogap.cli.rows import (
    DecimalMark,
    Encoding,
    File,
    SheetName,
    print_columns,
    print_reservations,
    skipped_json,
)
from infogap.errors import quoted

if TYPE_CHECKING:
    from infogap.data.fitting import Fit, Ranking


def command(
    file: File,
    value: Annotated[str, Option(metavar="COLUMN", help="The marker's column, by name or number.")],
    label: Annotated[str, Option(metavar="COLUMN", help="The class label's column.")],
    class2: Annotated[
        list[str], Option(metavar="LABEL", help="The label of the class above the threshold. Repeatable.")
    ],
    class1: Annotated[
        list[str] | None,
        Option(metavar="LABEL", help="Needed if there are more than two labels. Repeatable."),
    ] = None,
    family: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A family to fit, or all. Repeatable. By default, a dozen usual ones."),
    ] = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Estimate both classes and the prior from labelled data.

    \b
    Example:
      infogap fit patients.csv --value radius --label diagnosis --class2 malignant
    """
    with time_limit(timeout, "fitting"):
        from infogap.data.fitting import fit_file

        fit = fit_file(
            file,
            value=value,
            label=label,
            class2=class2,
            class1=class1,
            family=family,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
            let=definitions(let),
        )
    if as_json:
        print_json(_document(fit))
        sys.stderr.writelines(f"infogap: skipped {group}\n" for group in fit.skipped)
        sys.stderr.writelines(f"infogap: warning: {warning}\n" for warning in fit.warnings)
        return
    for number, ranking in enumerate(fit.rankings, 1):
        _print_ranking(number, ranking)
    out = console()
    out.print(f"Estimated by maximum likelihood and ranked by AIC; the marker's AUC is {fit.auc:.3f}.")
    print_reservations(fit.skipped, fit.warnings)
    out.print(
        f'\ninfogap solve "{fit.class1}" "{fit.class2}" --prior {fit.prior}', style="bold", soft_wrap=True
    )


def _print_ranking(number: int, ranking: "Ranking") -> None:
    out, best = console(), ranking.candidates[0]
    out.print(f"Class {number}: {quoted(ranking.label)}, {ranking.size:,} values", style="bold")
    rows = [
        (one.distribution, f"{one.aic:.1f}", f"{one.aic - best.aic:.1f}", f"{one.ks:.4f}")
        for one in ranking.candidates
    ]
    print_columns(("distribution", "AIC", "excess", "KS distance"), rows, right=(1, 2, 3))
    for reason in dict.fromkeys(ranking.unfitted.values()):
        names = ", ".join(name for name, why in ranking.unfitted.items() if why == reason)
        out.print(f"  Not {names}: {reason}.", style="dim", soft_wrap=True)
    out.print()


def _document(fit: "Fit") -> dict[str, Any]:
    rankings = [
        {
            "label": ranking.label,
            "size": str(ranking.size),
            "candidates": [
                {
                    name: f"{item:.10g}" if isinstance(item, float) else item
                    for name, item in vars(one).items()
                }
                for one in ranking.candidates
            ],
            "unfitted": ranking.unfitted,
        }
        for ranking in fit.rankings
    ]
    return {
        "class1": fit.class1,
        "class2": fit.class2,
        "prior": fit.prior,
        "auc": f"{fit.auc:.10g}",
        "rankings": rankings,
        "skipped": skipped_json(fit.skipped),
        "warnings": fit.warnings,
    }
