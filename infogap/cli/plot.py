"""`infogap plot`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from infogap.cli.options import (
    Let,
    OptionalUncertainty,
    Timeout,
    list_of,
    matrix_of,
    weight_pair,
    with_definitions,
)
from infogap.cli.output import console, time_limit
from infogap.errors import InputError, unknown

# The options that bear on each figure.
_FIGURES = {
    "densities": {"prior", "weights", "uncertainty", "rule", "reject", "threshold", "demand"},
    "crossing": {"prior", "weights", "uncertainty", "rule", "threshold"},
    "envelope": {"prior", "weights", "uncertainty", "rule"},
    "operating-curves": {"prior", "weights", "uncertainty", "rule"},
    "error-reject": {"priors"},
    "boundary": {"priors", "loss", "reject"},
}


def command(
    figure: Annotated[str, Argument(metavar="FIGURE", help=f"One of {', '.join(_FIGURES)}.")],
    classes: Annotated[list[str], Argument(metavar="CLASS...", help="Two; the last two figures take more.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")],
    prior: Annotated[str | None, Option(metavar="P", help="The nominal prior of class 1.")] = None,
    weights: Annotated[
        list[str] | None, Option(metavar="L1,L2", help="The weights. Repeatable for operating-curves.")
    ] = None,
    uncertainty: OptionalUncertainty = None,
    rule: Annotated[
        str | None,
        Option(
            metavar="R",
            help="threshold (default); reversed, with class 2 below it; or, for densities, regions.",
        ),
    ] = None,
    threshold: Annotated[
        list[str] | None, Option(metavar="T", help="The threshold for densities. Repeatable for crossing.")
    ] = None,
    demand: Annotated[
        str | None, Option(metavar="C", help="For densities: mark the most robust threshold at this demand.")
    ] = None,
    priors: Annotated[
        str | None, Option(metavar="P1,...", help="For error-reject and boundary; equal by default.")
    ] = None,
    loss: Annotated[str | None, Option(metavar="MATRIX", help='For boundary, such as "0,1;10,0".')] = None,
    reject: Annotated[
        str | None, Option(metavar="COST", help="For densities and boundary: the cost of rejecting.")
    ] = None,
    dpi: Annotated[int, Option(metavar="N", min=30, max=1200, help="The resolution of a PNG.")] = 300,
    let: Let = None,
    timeout: Timeout = 60,
) -> None:
    """Draw a figure for a problem.

    \b
    densities         both densities, the rule and the two errors
    crossing          robustness curves that cross
    envelope          the family of robustness curves, and the best at each demand
    operating-curves  the most robust threshold against the demand, for several weights
    error-reject      the error against the share of cases rejected
    boundary          the regions of the Bayes rule for two-dimensional Gaussians

    \b
    Example:
      infogap plot envelope "normal(0, 1)" "normal(2, 1)" --prior 0.8 --output envelope.pdf
    """
    if figure not in _FIGURES:
        raise unknown("figure", figure, _FIGURES)
    if prior is not None and priors is None and "priors" in _FIGURES[figure] and len(classes) == 2:
        prior, priors = None, f"{prior},1 - ({prior})"
    options = {"prior": prior, "weights": weights, "uncertainty": uncertainty, "threshold": threshold}
    options |= {"demand": demand, "priors": priors, "loss": loss, "reject": reject, "rule": rule}
    given = {name: option for name, option in options.items() if option is not None}
    if unused := sorted(given.keys() - _FIGURES[figure]):
        raise InputError(f"--{unused[0]} has no bearing on the figure {figure}")
    with time_limit(timeout, "drawing"):
        from matplotlib.figure import Figure

        from infogap.plots.canvas import SIZE, picture_format, save

        picture_format(output)
        classes = with_definitions(let, *classes)
        draw = (_of_decision if "priors" in _FIGURES[figure] else _of_problem)(figure, classes, given)
        page = Figure(figsize=SIZE, layout="constrained")
        draw(ax=page.subplots())
        save(page, output, dpi)
    console().print(f"Wrote {output}.", soft_wrap=True)


def _of_problem(figure: str, classes: list[str], given: dict[str, Any]) -> Callable[..., Any]:
    from infogap import plots
    from infogap.api.problem import Problem

    if len(classes) != 2 or "prior" not in given:
        raise InputError(f"the figure {figure} needs two classes and --prior")
    pairs = [weight_pair(text) for text in given.get("weights", ())]
    if len(pairs) > 1 and figure != "operating-curves":
        raise InputError(f"the figure {figure} takes one pair of weights")
    weights = pairs[0] if pairs else ("1/2", "1/2")
    model, rule = given.get("uncertainty", "fractional"), given.get("rule", "threshold")
    costs = list_of(given.get("reject"))
    problem = Problem(classes[0], classes[1], given["prior"], weights, model, rule=rule, reject=costs)
    return {
        "densities": partial(
            plots.densities, problem, threshold=given.get("threshold"), demand=given.get("demand")
        ),
        "crossing": partial(plots.crossing, problem, thresholds=given.get("threshold")),
        "envelope": partial(plots.envelope, problem),
        "operating-curves": partial(plots.operating_curves, problem, weights=pairs or None),
    }[figure]


def _of_decision(figure: str, classes: list[str], given: dict[str, Any]) -> Callable[..., Any]:
    from infogap import plots
    from infogap.api.decisions import DecisionProblem

    priors, loss = list_of(given.get("priors")), matrix_of(given.get("loss"))
    problem = DecisionProblem(classes, priors, loss, reject=list_of(given.get("reject")))
    return partial(plots.boundary if figure == "boundary" else plots.error_reject, problem)
