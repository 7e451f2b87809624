"""`infogap decide`."""

from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from infogap.cli.answers import (
    certificate_json,
    doubts_of,
    enclosures_of,
    numbers_as_text,
    rates_as_json,
)
from infogap.cli.decide_report import (
    discriminant_json,
    print_curve,
    print_decision,
    print_discriminant,
    print_point,
)
from infogap.cli.options import Digits, Json, Let, Timeout, Uncertainty, list_of, matrix_of, with_definitions
from infogap.cli.output import console, print_certificate, print_json, time_limit
from infogap.errors import InputError

if TYPE_CHECKING:
    from infogap.numeric.answers import Decision

_SHOWN_DIMENSION = 10  # above it, the discriminant is shown only on request
_FIELDS = ("risk", "regions", "confusion", "robustness")
_NO_RISK = "The risk of multivariate Gaussians is computed for two classes only."


def _text(metavar: str, explanation: str) -> Any:
    return Option(metavar=metavar, help=explanation)


def command(
    classes: Annotated[
        list[str],
        Argument(
            metavar="CLASS...", help='Distributions, "discrete(0.7, 0.3)" or "mvnormal(MEAN, COVARIANCE)".'
        ),
    ],
    priors: Annotated[str | None, _text("P1,P2,...", "One for each class; equal by default.")] = None,
    loss: Annotated[
        str | None, _text("MATRIX", 'A row per class and a column per action: "0,1;10,0". 0-1 by default.')
    ] = None,
    utility: Annotated[str | None, _text("MATRIX", "In place of --loss; a risk is minus a utility.")] = None,
    reject: Annotated[str | None, _text("COST", "Allow rejection at this cost, or one per class.")] = None,
    reject_below: Annotated[str | None, _text("T", "Reject where no posterior reaches T.")] = None,
    demand: Annotated[str | None, _text("C", "Find the most robust rule for this largest risk.")] = None,
    uncertainty: Uncertainty = "fractional",
    minimax: Annotated[bool, Option("--minimax", help="Find the rule of least worst risk.")] = False,
    interval: Annotated[
        str | None, _text("LOW,HIGH;...", "As --minimax, for priors in these intervals, one per class.")
    ] = None,
    bayes: Annotated[bool, Option("--bayes", help="With --demand, assess the Bayes rule.")] = False,
    cuts: Annotated[str | None, _text("T1,T2,...", "Assess the rule that changes action here.")] = None,
    actions: Annotated[
        str | None, _text("A1,A2,...", "Its action in each zone, or at each outcome: a number, or reject.")
    ] = None,
    at: Annotated[
        list[str] | None, _text("X", "Show the posteriors and the Bayes action. Repeatable.")
    ] = None,
    curve: Annotated[
        str | None, _text("T1,T2,...", "Show the error-reject curve at these thresholds.")
    ] = None,
    discriminant: Annotated[
        bool, Option("--discriminant", help="Show only the discriminants of Gaussians; symbols are allowed.")
    ] = False,
    digits: Digits = 15,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Decide among several classes under a loss matrix.

    \b
    Example:
      infogap decide "normal(0, 1)" "normal(2, 1)" --priors 0.8,0.2 --loss "0,1;10,0"
      infogap decide "discrete(0.7, 0.2, 0.1)" "discrete(0.1, 0.1, 0.8)" --minimax
    """
    is_minimax, is_given = minimax or interval is not None, bayes or cuts is not None or actions is not None
    if is_minimax and (is_given or demand is not None):
        raise InputError(
            "a minimax rule is found by itself: leave out --demand, --bayes, --cuts and --actions"
        )
    if bayes and (cuts is not None or actions is not None):
        raise InputError("assess either the Bayes rule or the rule of --cuts and --actions")
    if discriminant and (is_minimax or is_given or demand is not None):
        raise InputError("--discriminant shows no rule, so it does not go with the options that choose one")
    with time_limit(timeout):
        from infogap.api.decisions import DecisionProblem, situation
        from infogap.derive.paper.classes import Gaussian
        from infogap.numeric.answers import results_in

        problem = DecisionProblem(
            with_definitions(let, *classes),
            list_of(priors),
            matrix_of(loss),
            utility=matrix_of(utility),
            reject=list_of(reject),
            reject_below=reject_below,
            uncertainty=uncertainty,
        )
        first = situation(problem).classes[0]
        dimension = first.mean.rows if isinstance(first, Gaussian) else 1
        lacks_risk = dimension > 1 and len(classes) > 2
        decision: Decision[Any] | None
        if is_minimax:
            title, decision = "Minimax: the least worst risk", problem.minimax(matrix_of(interval), digits)
        elif is_given:
            title = "Bayes: the least nominal risk" if bayes else "The given rule"
            decision = problem.assess(_actions(actions), list_of(cuts), demand, digits)
        elif demand is not None:
            title, decision = f"The most robust rule for the demand {demand}", problem.robust(demand, digits)
        else:
            title = "Bayes: the least nominal risk"
            decision = None if discriminant or lacks_risk else problem.bayes(digits)
        has_discriminants = discriminant or lacks_risk or 1 < dimension <= _SHOWN_DIMENSION
        pairs = combinations(range(len(classes)), 2) if has_discriminants else ()
        discriminants = [discriminant_json(problem, i, j, digits) for i, j in pairs]
        points = [
            situation(problem).densities.at(list_of(x) if dimension > 1 else x, digits) for x in at or ()
        ]
        rates = [problem.error_reject(threshold, digits) for threshold in list_of(curve) or ()]
    doubts = doubts_of(filter(None, [decision, *rates, *points]))
    notes = [_NO_RISK] if lacks_risk and not discriminant else []
    if as_json:
        found = {} if decision is None else results_in(decision)
        print_json(
            {
                **{name: numbers_as_text(value) for name, value in (dict.fromkeys(_FIELDS) | found).items()},
                **({} if decision is None else rates_as_json(decision)),
                "enclosures": enclosures_of(found),
                "discriminants": discriminants,
                "points": [
                    {"x": x, **_named(point, "posteriors", "risks", "action")}
                    for x, point in zip(at or (), points, strict=True)
                ],
                "curve": [_named(rate, "threshold", "error", "rejected") for rate in rates],
                **certificate_json(doubts, notes),
            }
        )
        return
    if decision is not None:
        print_decision(title, decision, is_minimax, utility is not None)
    for each in discriminants:
        print_discriminant(each)
    for x, point in zip(at or (), points, strict=True):
        print_point(x, point, problem.actions)
    if rates:
        print_curve(rates)
    for note in notes:
        console().print(note)
    is_optimum = decision is not None and (bayes or not is_given)
    print_certificate(doubts, "every digit is right" + (", and no rule does better" if is_optimum else ""))


def _actions(text: str | None) -> list[Any] | None:
    """People count from 1."""
    names = (name.strip() for name in list_of(text) or ())
    return [int(name) - 1 if name.isdecimal() and len(name) < 9 else name for name in names] or None


def _named(source: Any, *names: str) -> dict[str, Any]:
    return {name: numbers_as_text(getattr(source, name)) for name in names}
