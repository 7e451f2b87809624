"""`infogap solve`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from infogap.cli.options import (
    Class1,
    Class2,
    Demands,
    Digits,
    Json,
    Prior,
    Timeout,
    Uncertainty,
    Weights,
    weight_pair,
)
from infogap.cli.output import console, print_certificate, print_fields, print_json, time_limit

if TYPE_CHECKING:
    from infogap.numeric.results import Answer


def command(
    class1: Class1,
    class2: Class2,
    prior: Prior,
    weights: Weights = "1/2,1/2",
    demands: Demands = None,
    threshold: Annotated[
        str | None, Option(metavar="T", help="Report on this threshold in place of the most robust one.")
    ] = None,
    uncertainty: Uncertainty = "fractional",
    digits: Digits = 15,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Find the Bayes, limiting and most robust thresholds.

    \b
    Example:
      infogap solve "normal(0, 1)" "normal(2, 1)" --prior 0.8 --demand 0.07
    """
    with time_limit(timeout):
        from infogap.derive.constants import exact
        from infogap.numeric.exact import ball
        from infogap.numeric.values import to_digits
        from infogap.problem import Problem

        solver = Problem(class1, class2, prior, weight_pair(weights), uncertainty)._solver
        wanted = [exact(text, "a demand") for text in demands or ()]
        given = None if threshold is None else exact(threshold, "the threshold", infinite=True)
        points = {"bayes": solver.bayes(digits), "limiting": solver.limiting(digits)}
        if given is None:
            rows = [solver.robust(demand, digits) for demand in wanted]
        else:
            points["given"] = solver.nominal(given, digits)
            rows = [solver.robustness(demand, given, digits) for demand in wanted]
        echoed = to_digits(lambda: dict(enumerate(map(ball, wanted))), digits)
        notes = solver.notes
    doubts = list(dict.fromkeys(doubt for answer in (*points.values(), *rows) for doubt in answer.doubts))
    if as_json:
        print_json(
            {
                **{name: _as_json(point) for name, point in points.items()},
                "demands": [{"demand": str(echoed[i]), **_as_json(row)} for i, row in enumerate(rows)],
                "certified": not doubts,
                "doubts": doubts,
                "notes": notes,
            }
        )
        return
    for name, point in points.items():
        _show(_TITLES[name], point, point._tie_note())
    for text, row in zip(demands or (), rows, strict=True):
        _show(f"Demand {text}", row, f"{row._finding()} {row._tie_note()}")
    for note in notes:
        console().print(note)
    print_certificate(doubts, "every digit is right, and each optimum is the global one")


_TITLES = {
    "bayes": "Bayes: the least nominal error",
    "limiting": "Limiting: the same error at every prior",
    "given": "The given threshold",
}


def _fields(answer: "Answer") -> dict[str, Any]:
    return {name: value for name, value in vars(answer).items() if name not in ("ties", "doubts")}


def _as_json(answer: "Answer") -> dict[str, Any]:
    fields = _fields(answer)
    return {
        **{name: None if value is None else str(value) for name, value in fields.items()},
        "enclosures": {
            name: value.enclosure for name, value in fields.items() if hasattr(value, "enclosure")
        },
        "ties": [[str(low), str(high)] for low, high in answer.ties],
    }


def _show(title: str, answer: "Answer", sentence: str) -> None:
    from rich.padding import Padding

    print_fields(title, ((name.replace("_", " "), value) for name, value in _fields(answer).items()))
    if sentence:
        console().print(Padding(sentence.strip(), (0, 0, 0, 2), expand=False))
    console().print()
