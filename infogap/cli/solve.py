"""`infogap solve`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from infogap.api.arguments import split_commas
from infogap.cli.answers import answer_json, certificate_json, doubts_of, input_text, print_answer, title_of
from infogap.cli.options import (
    Class1,
    Class2,
    Demands,
    Digits,
    Json,
    Let,
    Prior,
    Timeout,
    Weights,
    check_one_prior,
    weight_pair,
    with_definitions,
)
from infogap.cli.output import (
    QUADRATURE_NOTE,
    console,
    print_certificate,
    print_json,
    time_limit,
)
from infogap.errors import InputError

if TYPE_CHECKING:
    from infogap.numeric.answers import Answer


def command(
    class1: Class1,
    class2: Class2,
    prior: Prior = None,
    weights: Weights = "1/2,1/2",
    demands: Demands = None,
    windfalls: Annotated[
        list[str] | None,
        Option("--windfall", metavar="R", help="An error to hope for, below the nominal one. Repeatable."),
    ] = None,
    threshold: Annotated[
        str | None, Option(metavar="T", help="Report on this threshold in place of the best ones.")
    ] = None,
    uncertainty: Annotated[
        str,
        Option(
            metavar="U",
            help="The info-gap model. Of the prior: fractional, minority, constant, odds, kl, "
            "or distance(FORMULA) in Q and P. Of the densities: contamination or envelope.",
        ),
    ] = "fractional",
    rule: Annotated[
        str, Option(metavar="R", help="threshold; reversed, with class 2 below it; or regions, of any shape.")
    ] = "threshold",
    reject: Annotated[
        str | None, Option(metavar="COST", help="Allow rejection at this cost, or at D1,D2 by class.")
    ] = None,
    minimax: Annotated[bool, Option("--minimax", help="Also find the rule of least worst error.")] = False,
    interval: Annotated[
        str | None, Option(metavar="LOW,HIGH", help="As --minimax, for priors in this interval.")
    ] = None,
    digits: Digits = 15,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Find the Bayes, limiting, most robust and most opportune thresholds.

    \b
    Example:
      infogap solve "normal(0, 1)" "normal(2, 1)" --prior 0.8 --demand 0.07
      infogap solve "normal(0, 1)" "normal(2, 1)" --prior 0.8 --windfall 0.04 --uncertainty kl
      infogap solve "normal(0, 1)" "normal(1, 4)" --prior 0.4 --demand 0.113 --rule regions
    """
    if prior is None and (demands or windfalls or threshold or not (minimax or interval)):
        raise InputError("give the nominal prior of class 1 with --prior P")
    check_one_prior(prior)
    with time_limit(timeout):
        from infogap.api.problem import Problem, formulation
        from infogap.core.reading import exact
        from infogap.numeric.answers import prospect, tie_note, verdict

        class1, class2 = with_definitions(let, class1, class2)
        costs = None if reject is None else split_commas(reject)
        problem = Problem(class1, class2, prior, weight_pair(weights), uncertainty, rule=rule, reject=costs)
        posed = formulation(problem)
        solver = posed.priorless_solver
        wanted = [exact(text, "a demand") for text in demands or ()]
        hoped = [exact(text, "a windfall") for text in windfalls or ()]
        given = None if threshold is None else exact(threshold, "the threshold", infinite=True)
        points = {} if prior is None else {"bayes": solver.bayes(digits)}
        points["limiting"] = solver.limiting(digits)
        if minimax or interval is not None:
            points["minimax"] = problem.minimax(
                (0, 1) if interval is None else split_commas(interval), digits
            )
        if given is None:
            rows = [solver.robust(demand, digits) for demand in wanted]
        else:
            points["given"] = solver.nominal(given, digits)
            rows = [solver.robustness(demand, given, digits) for demand in wanted]
        opportunities = [solver.opportune(windfall, given, digits) for windfall in hoped]
        inputs = (*wanted, *hoped, *posed.given.weights)
        echoed = {number: input_text(number, digits) for number in inputs}
        optima = {} if given is not None else dict(zip(wanted, rows, strict=True))
        notes = [
            *solver.notes,
            *(posed.advice(points["bayes"], optima, digits) if prior else ()),
        ]
        if posed.given.class1.needs_quadrature or posed.given.class2.needs_quadrature:
            notes.append(QUADRATURE_NOTE)
    doubts = doubts_of([*points.values(), *rows, *opportunities])
    if as_json:
        print_json(
            {
                **{name: answer_json(point) for name, point in points.items()},
                "demands": [
                    {"demand": echoed[c], **answer_json(row)} for c, row in zip(wanted, rows, strict=True)
                ],
                "windfalls": [
                    {"windfall": echoed[r], **answer_json(row)}
                    for r, row in zip(hoped, opportunities, strict=True)
                ],
                "weights": [echoed[weight] for weight in posed.given.weights],
                **certificate_json(doubts, notes),
            }
        )
        return
    for name, point in points.items():
        print_answer(
            title_of(name, is_stepped=posed.has_regions or posed.given.has_atoms), point, tie_note(point)
        )
    for text, row in zip(demands or (), rows, strict=True):
        print_answer(f"Demand {text}", row, f"{verdict(row)} {tie_note(row)}")
    for text, opportunity in zip(windfalls or (), opportunities, strict=True):
        print_answer(f"Windfall {text}", opportunity, f"{prospect(opportunity)} {tie_note(opportunity)}")
    for note in (_meaning(points["limiting"]), *notes):
        console().print(note)
    print_certificate(doubts, "every digit is right, and each optimum is the global one")


def _meaning(answer: "Answer[Any]") -> str:
    from infogap.numeric.answers import weights_note

    overall = (
        "" if answer.misclassified is None else ", and misclassified is of all cases at the nominal prior"
    )
    return f"{weights_note(answer)} Each rate is an unweighted share of its class{overall}."
