"""Regions and numbers, as `solve` and `decide` both show them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from infogap.numeric.answers import Answer, Region


def numbers_as_text(item: Any) -> Any:
    """For JSON, at any depth."""
    if isinstance(item, tuple | list):
        return [numbers_as_text(each) for each in item]
    if hasattr(item, "chances"):
        return {name: numbers_as_text(value) for name, value in vars(item).items() if value is not None}
    return None if item is None else str(item)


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
