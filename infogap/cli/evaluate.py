"""`infogap eval`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from infogap.cli.answers import certificate_json, enclosures_of, input_text
from infogap.cli.options import Digits, Json, Let, Timeout, with_definitions
from infogap.cli.output import (
    QUADRATURE_NOTE,
    console,
    print_certificate,
    print_fields,
    print_json,
    time_limit,
)
from infogap.errors import InputError

if TYPE_CHECKING:
    from infogap.core.balls.values import Value

Several = list[str] | None


def command(
    distribution: Annotated[str, Argument(metavar="DISTRIBUTION", help='Such as "gamma(5, 1)".')],
    at: Annotated[Several, Option(metavar="X", help="A point. Repeatable.")] = None,
    lower: Annotated[
        Several, Option("--quantile", metavar="P", help="The least x whose cdf is at least P. Repeatable.")
    ] = None,
    upper: Annotated[
        Several,
        Option("--upper-quantile", metavar="P", help="The least x whose sf is at most P. Repeatable."),
    ] = None,
    with_moments: Annotated[
        bool, Option("--moments", help="The mean, variance, skewness and excess kurtosis.")
    ] = False,
    digits: Digits = 15,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Evaluate a density, its tails and hazard, its quantiles or its moments.

    \b
    Examples:
      infogap eval "gamma(5, 1)" --at 100 --digits 40
      infogap eval "student_t(3, 0, 1)" --upper-quantile 1e-300 --moments
    """
    with time_limit(timeout):
        from infogap.core.reading import exact
        from infogap.derive.laws.family import MOMENTS, QUANTILES
        from infogap.derive.reading import read_laws
        from infogap.numeric.laws.ball_law import QUANTITIES, BallLaw
        from infogap.numeric.laws.quantiles import quantile

        law = BallLaw(read_laws(with_definitions(let, distribution))[0][0])
        if not (at or lower or upper or with_moments):
            raise InputError("ask for something: --at X, --quantile P, --upper-quantile P or --moments")
        document: dict[str, Any] = {"values": [], "quantiles": [], "upper_quantiles": [], "moments": None}
        sections: list[tuple[str, Mapping[str, object]]] = []
        notes = [QUADRATURE_NOTE] if law.law.needs_quadrature else []
        for text, point in [(text, exact(text, "--at", infinite=True)) for text in at or ()]:
            values = law.values(point, digits)
            document["values"].append({"x": input_text(point, digits), **_entries(values, QUANTITIES)})
            sections.append((f"{law.law} at {text}", values))
        for (name, tail), texts in zip(QUANTILES.items(), (lower or (), upper or ()), strict=True):
            found = {}
            for text, p in [(text, exact(text, "--" + name.replace("_", "-"))) for text in texts]:
                found[text] = quantile(law, tail, p, digits)
                document[name + "s"].append(
                    {"p": input_text(p, digits), **_entries({"x": found[text]}, ["x"])}
                )
            sections += [(f"{name.replace('_', ' ').capitalize()}s of {law.law}", found)] if found else []
        if with_moments:
            from infogap.numeric.laws.moments import absences, moments

            absent = absences(values := moments(law, digits))
            existing = {name: value for name, value in values.items() if name not in absent}
            document["moments"] = _entries(existing, MOMENTS)
            sections.append((f"Moments of {law.law}", existing))
            notes += [f"{sentence.capitalize()}." for sentence in absent.values()]
    doubts = sorted(law.doubts)
    if as_json:
        print_json({**document, **certificate_json(doubts, notes)})
        return
    for title, fields in sections:
        print_fields(title, ((name.replace("_", " "), value) for name, value in fields.items()))
    for note in notes:
        console().print(note)
    print_certificate(doubts, "every digit is backed by an enclosure")


def _entries(values: Mapping[str, "Value"], names: Iterable[str]) -> dict[str, Any]:
    texts = {name: str(values[name]) if name in values else None for name in names}
    return {**texts, "enclosures": enclosures_of(values)}
