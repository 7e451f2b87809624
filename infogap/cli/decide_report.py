"""The parts of what `decide` prints."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from infogap.cli.answers import numbers_as_text, rate_lines, region_lines
from infogap.cli.output import console, print_fields
from infogap.core.language.columns import aligned

if TYPE_CHECKING:
    from infogap.api.decisions import DecisionProblem
    from infogap.numeric.answers import Decision, ErrorRejectCurve


def discriminant_json(problem: "DecisionProblem", first: int, second: int, digits: int) -> dict[str, Any]:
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


def print_discriminant(found: dict[str, Any]) -> None:
    lines: list[tuple[str, object]] = [("zero on", found["kind"]), ("formula", found["sympy"])]
    if found["sympy"] is None:
        rows = aligned(found["quadratic"])
        lines += [*zip(["quadratic", *[""] * len(rows)], rows, strict=False)]
        lines += [("linear", "  ".join(found["linear"])), ("constant", found["constant"])]
    _show("Discriminant: log posterior odds of class {} to class {}".format(*found["classes"]), lines)


def print_point(x: str, point: Any, actions: Sequence[str]) -> None:
    posteriors = ((f"posterior of class {j}", share) for j, share in enumerate(point.posteriors, 1))
    risks = ((f"risk of choosing {name}", risk) for name, risk in zip(actions, point.risks, strict=True))
    _show(f"At {x}", [*posteriors, *risks, ("action", point.action)])


def print_curve(points: Sequence["ErrorRejectCurve[Any]"]) -> None:
    rows = [(point.threshold, point.error, point.rejected) for point in points]
    _show_table("The error-reject curve of the 0-1 loss", [("threshold", "error", "rejected"), *rows])


def print_decision(title: str, decision: "Decision[Any]", is_minimax: bool, has_utility: bool) -> None:
    from infogap.numeric.answers import verdict

    gain = _negated(str(decision.risk)) if has_utility and decision.risk is not None else None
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


def _negated(number: str) -> str:
    return number if number == "0" else f"-{number}".removeprefix("--")


def _show(title: str, fields: list[tuple[str, Any]], sentence: str = "") -> None:
    print_fields(title, fields)
    console().print(f"  {sentence}\n" if sentence else "")


def _show_table(title: str, rows: list[tuple[Any, ...]]) -> None:
    console().print(title, style="bold", soft_wrap=True)
    console().print("".join(f"  {line}\n" for line in aligned(rows)), soft_wrap=True)
