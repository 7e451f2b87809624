"""An answer as text and as JSON, for `solve`, `decide`, `eval` and `fit`."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from infogap.cli.output import console, print_fields

if TYPE_CHECKING:
    from infogap.numeric.answers import Answer, Region

_TITLES = {
    "bayes": "Bayes: the least nominal error",
    "limiting": "Limiting: the same error at every prior",
    "minimax": "Minimax: the least worst error",
    "given": "The given threshold",
}
_REGION_TITLES = {"limiting": "Limiting: the least error that holds at every prior"}
_ACTIONS = ("class 1", "class 2", "reject")


def numbers_as_text(item: Any) -> Any:
    """For JSON, at any depth."""
    if isinstance(item, tuple | list):
        return [numbers_as_text(each) for each in item]
    if hasattr(item, "chances"):
        return {name: numbers_as_text(value) for name, value in vars(item).items() if value is not None}
    return None if item is None else str(item)


def input_text(number: Any, digits: int) -> str:
    """An exact input, to as many digits as the answers have."""
    from infogap.core.balls.constants import ball
    from infogap.core.balls.values import to_digits

    return str(to_digits(lambda: {"an input": ball(number)}, digits)["an input"])


def doubts_of(answers: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(doubt for answer in answers for doubt in answer.doubts))


def certificate_json(doubts: Sequence[str], notes: Sequence[str]) -> dict[str, Any]:
    return {"certified": not doubts, "doubts": doubts, "notes": notes}


def enclosures_of(fields: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    return {name: value.enclosure for name, value in fields.items() if hasattr(value, "enclosure")}


def rates_as_json(answer: "Answer[Any]") -> dict[str, Any]:
    names = ("error_rates", "misclassified", *(("reject_rates",) if answer.reject_rates else ()))
    return {name: numbers_as_text(getattr(answer, name)) for name in names}


def rate_lines(answer: "Answer[Any]") -> Iterator[tuple[str, object]]:
    """The unweighted shares of each class, and of all cases, that go wrong."""
    for kind, rates in (("error", answer.error_rates), ("reject", answer.reject_rates)):
        for j, rate in enumerate(rates or (), 1):
            yield f"{kind} rate {j}", "not computed" if rate is None else rate
    yield "misclassified", answer.misclassified


def region_lines(
    regions: Sequence["Region[Any]"], axis: str, actions: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """What is done, and where."""
    for region in regions:
        if axis == "outcome":
            where = (
                f"outcome {region.low}"
                if region.low == region.high
                else f"outcomes {region.low} to {region.high}"
            )
        else:
            where = f"{axis} {region.interval(str)}"
        lots = [
            f"{name} with chance {chance}"
            for name, chance in zip(actions, region.chances, strict=False)
            if chance
        ]
        yield region.action, where if len(lots) == 1 else f"{where}: {', '.join(lots)}"


def answer_json(answer: "Answer[Any]") -> dict[str, Any]:
    from infogap.numeric.answers import results_in

    fields = results_in(answer)
    return {
        **{name: numbers_as_text(value) for name, value in fields.items()},
        **rates_as_json(answer),
        "enclosures": enclosures_of(fields),
        "ties": [[str(low), str(high)] for low, high in answer.ties],
        **({} if answer.attained else {"attained": False}),
        **({"just_below": list(map(str, answer.just_below))} if answer.just_below else {}),
    }


def title_of(name: str, *, is_stepped: bool) -> str:
    return (_TITLES | (_REGION_TITLES if is_stepped else {}))[name]


def print_answer(title: str, answer: "Answer[Any]", sentence: str) -> None:
    from infogap.numeric.answers import results_in

    fields = results_in(answer)
    regions = region_lines(fields.pop("regions", None) or (), fields.pop("axis", ""), _ACTIONS)
    numbers = ((name.replace("_", " "), value) for name, value in fields.items())
    print_fields(title, [*regions, *numbers, *rate_lines(answer)])
    out = console()
    for line in textwrap.wrap(sentence, max(out.width, 40) - 2):
        out.print(f"  {line}", soft_wrap=True)
    out.print()
