"""`infogap decide`."""

from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from infogap.cli.options import Digits, Json, Let, Timeout, Uncertainty, split_commas, with_definitions
from infogap.cli.output import console, print_certificate, print_fields, print_json, time_limit
from infogap.cli.regions import numbers_as_text, rate_lines, rates_as_json, region_lines
from infogap.core.language.columns import aligned
from infogap.errors import InputError

if TYPE_CHECKING:
    from infogap.api.decisions import DecisionProblem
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
            _items(priors),
            _rows(loss),
            utility=_rows(utility),
            reject=_items(reject),
            reject_below=reject_below,
            uncertainty=uncertainty,
        )
        first = situation(problem).classes[0]
        dimension = first.mean.rows if isinstance(first, Gaussian) else 1
        lacks_risk = dimension > 1 and len(classes) > 2
        decision: Decision[Any] | None
        if is_minimax:
            title, decision = "Minimax: the least worst risk", problem.minimax(_rows(interval), digits)
        elif is_given:
            title = "Bayes: the least nominal risk" if bayes else "The given rule"
            decision = problem.assess(_actions(actions), _items(cuts), demand, digits)
        elif demand is not None:
            title, decision = f"The most robust rule for the demand {demand}", problem.robust(demand, digits)
        else:
            title = "Bayes: the least nominal risk"
            decision = None if discriminant or lacks_risk else problem.bayes(digits)
        has_discriminants = discriminant or lacks_risk or 1 < dimension <= _SHOWN_DIMENSION
        pairs = combinations(range(len(classes)), 2) if has_discriminants else ()
        discriminants = [_discriminant(problem, i, j, digits) for i, j in pairs]
        points = [
            situation(problem).densities.at(_items(x) if dimension > 1 else x, digits) for x in at or ()
        ]
        rates = [problem.error_reject(threshold, digits) for threshold in _items(curve) or ()]
    answers: list[Any] = [decision, *rates, *points]
    doubts = list(dict.fromkeys(doubt for each in answers if each for doubt in each.doubts))
    notes = [_NO_RISK] if lacks_risk and not discriminant else []
    if as_json:
        found = {} if decision is None else results_in(decision)
        print_json(
            {
                **{name: numbers_as_text(value) for name, value in (dict.fromkeys(_FIELDS) | found).items()},
                **({} if decision is None else rates_as_json(decision)),
                "enclosures": {name: v.enclosure for name, v in found.items() if hasattr(v, "enclosure")},
                "discriminants": discriminants,
                "points": [
                    {"x": x, **_named(point, "posteriors", "risks", "action")}
                    for x, point in zip(at or (), points, strict=True)
                ],
                "curve": [_named(rate, "threshold", "error", "rejected") for rate in rates],
                "certified": not doubts,
                "doubts": doubts,
                "notes": notes,
            }
        )
        return
    if decision is not None:
        _show_decision(title, decision, is_minimax, utility is not None)
    for each in discriminants:
        _show(
            "Discriminant: log posterior odds of class {} to class {}".format(*each["classes"]),
            _discriminant_lines(each),
        )
    for x, point in zip(at or (), points, strict=True):
        beliefs = ((f"posterior of class {j + 1}", share) for j, share in enumerate(point.posteriors))
        risks = (
            (f"risk of choosing {name}", risk)
            for name, risk in zip(problem.actions, point.risks, strict=True)
        )
        _show(f"At {x}", [*beliefs, *risks, ("action", point.action)])
    if rates:
        table = [("threshold", "error", "rejected"), *((r.threshold, r.error, r.rejected) for r in rates)]
        _show_table("The error-reject curve of the 0-1 loss", table)
    for note in notes:
        console().print(note)
    is_optimum = decision is not None and (bayes or not is_given)
    print_certificate(doubts, "every digit is right" + (", and no rule does better" if is_optimum else ""))


def _items(text: str | None) -> list[str] | None:
    if text is None:
        return None
    inside = text.strip()
    return split_commas(inside[1:-1] if inside[:1] + inside[-1:] == "[]" else inside)


def _rows(text: str | None) -> list[Any] | None:
    """Rows end at semicolons, or stand in brackets as a covariance's do."""
    if text is None:
        return None
    rows = _items(text) if text.replace(" ", "").startswith("[[") else text.strip().rstrip(";").split(";")
    return [_items(row) for row in rows or ()]


def _actions(text: str | None) -> list[Any] | None:
    """People count from 1."""
    names = (name.strip() for name in _items(text) or ())
    return [int(name) - 1 if name.isdecimal() and len(name) < 9 else name for name in names] or None


def _named(source: Any, *names: str) -> dict[str, Any]:
    return {name: numbers_as_text(getattr(source, name)) for name in names}


def _discriminant(problem: "DecisionProblem", first: int, second: int, digits: int) -> dict[str, Any]:
    import sympy as sp

    found = problem.discriminant(first, second)
    formula = found.expression if found.is_short else None
    return {
        "classes": [str(first + 1), str(second + 1)],
        "kind": found.kind,
        "sympy": None if formula is None else str(formula),
        "latex": None if formula is None else sp.latex(formula),
        **{name: numbers_as_text(value) for name, value in found.coefficients(digits).items()},
    }


def _discriminant_lines(found: dict[str, Any]) -> list[tuple[str, object]]:
    lines: list[tuple[str, object]] = [("zero on", found["kind"]), ("formula", found["sympy"])]
    if found["sympy"] is None:
        rows = aligned(found["quadratic"])
        lines += [*zip(["quadratic", *[""] * len(rows)], rows, strict=False)]
        lines += [("linear", "  ".join(found["linear"])), ("constant", found["constant"])]
    return lines


def _show_decision(title: str, decision: "Decision[Any]", is_minimax: bool, has_utility: bool) -> None:
    from infogap.numeric.answers import verdict

    risk = str(decision.risk)
    gain = (
        None
        if not has_utility or decision.risk is None
        else risk
        if risk == "0"
        else f"-{risk}".removeprefix("--")
    )
    fields = [
        *region_lines(decision.regions or (), decision.axis, decision.actions),
        ("boundary", decision.boundary),
        ("loss", decision.loss),
        ("worst risk" if is_minimax else "risk", decision.risk),
        ("worst utility" if is_minimax else "utility", gain),
        ("error", decision.error),
        ("rejected", decision.rejected),
        ("regime", decision.regime),
        ("robustness", decision.robustness),
        ("worst priors", decision.worst_priors and ", ".join(map(str, decision.worst_priors))),
        # With a reject option, the share misclassified is already there as the error.
        *(line for line in rate_lines(decision) if line[0] != "misclassified" or decision.error is None),
    ]
    _show(title, fields, verdict(decision))
    if decision.confusion and decision.class_risks:
        rows = zip(decision.confusion, decision.class_risks, strict=True)
        table = [(f"true class {j + 1}", *row, risk) for j, (row, risk) in enumerate(rows)]
        _show_table("Confusion: the chance of each action", [("", *decision.actions, "class risk"), *table])


def _show(title: str, fields: list[tuple[str, Any]], sentence: str = "") -> None:
    print_fields(title, fields)
    console().print(f"  {sentence}\n" if sentence else "")


def _show_table(title: str, rows: list[tuple[Any, ...]]) -> None:
    console().print(title, style="bold", soft_wrap=True)
    console().print("".join(f"  {line}\n" for line in aligned(rows)), soft_wrap=True)
