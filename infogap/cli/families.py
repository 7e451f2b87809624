"""`infogap families`."""

from typing import Annotated

from typer import Argument

from infogap.cli.options import Json, Let, definitions
from infogap.cli.output import console, print_fields, print_json
from infogap.errors import unknown

_FORMS = (
    ("a mixture", "0.7*normal(0, 1) + 0.3*normal(6, 0.5)"),
    ("truncated", "truncated(normal(0, 1), 0, inf)"),
    ("moved", "shifted(gamma(2, 1), 5), scaled(beta(2, 3), 10)"),
    ("a monotone function", "transformed(gamma(2.5, 1), 1/x)"),
    ("edges, then masses", "histogram([0, 1, 2], [1/4, 3/4])"),
    ("values, then masses", "points([0, 1, 5], [1/2, 1/4, 1/4])"),
    ("typed", "pdf(x^2*exp(-x/s), 0, inf), cdf(1 - exp(-x^k), 0, inf)"),
)


def command(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Show these families in full.")
    ] = None,
    let: Let = None,
    as_json: Json = False,
) -> None:
    """List the named distributions, with their parameters and conventions.

    \b
    Example:
      infogap families weibull
    """
    from dataclasses import asdict

    from rich.table import Table

    from infogap.core.language.unparsing import unparsed
    from infogap.derive.definitions import Definitions
    from infogap.derive.laws.catalogue import ALL_FAMILIES, CATALOGUE, COUNTS
    from infogap.derive.laws.summary import summary

    own = Definitions(definitions(let)).by_name
    for name in names or ():
        if name not in ALL_FAMILIES and name not in own:
            raise unknown("family", name, [*ALL_FAMILIES, *own])
    families = [ALL_FAMILIES[name] for name in names if name not in own] if names else CATALOGUE + COUNTS
    defined = {own[name].signature: unparsed(own[name].body) for name in names or own if name in own}
    if as_json:
        ours = {"families": [asdict(summary(family)) for family in families]}
        print_json(ours | ({"defined": defined} if defined else {}))
        return
    if names:
        for family in families:
            entry = summary(family)
            fields = [
                ("convention", entry.convention),
                *((parameter.name, parameter.domain) for parameter in entry.parameters),
                ("provided", " and ".join(entry.conditions) or None),
                ("support", " to ".join(entry.support)),
                ("also named", ", ".join(entry.synonyms) or None),
            ]
            print_fields(entry.signature, fields)
    else:
        table = Table(box=None, pad_edge=False, header_style="bold")
        table.add_column("family", overflow="fold")
        table.add_column("convention", overflow="fold")
        for family in families:
            others = f" Also named {', '.join(family.synonyms)}." if family.synonyms else ""
            table.add_row(family.signature, family.about + others)
        console().print(table, "")
        print_fields("Any of them can be part of a larger distribution:", _FORMS)
        console().print("\nFor domains and supports: infogap families NAME")
    if defined:
        print_fields("Your own:", defined.items())
