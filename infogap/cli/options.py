"""Options that several commands share, so that each has one name and one help text."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

from typer import Argument, Option

from infogap.api.arguments import split_commas
from infogap.errors import InputError

Class1 = Annotated[str, Argument(metavar="CLASS1", help='The class below the threshold: "normal(0, 1)".')]
Class2 = Annotated[str, Argument(metavar="CLASS2", help="The class above the threshold.")]
Prior = Annotated[str | None, Option(metavar="P", help="The nominal prior of class 1, between 0 and 1.")]
Weights = Annotated[str, Option(metavar="L1,L2", help="The weights of the two errors.")]
Uncertainty = Annotated[
    str,
    Option(
        metavar="U", help="The info-gap model: fractional, minority, constant, odds, kl or distance(FORMULA)."
    ),
]
# For the commands that must know whether the option was given.
OptionalWeights = Annotated[str | None, Option(metavar="L1,L2", help="The weights; 1/2,1/2 by default.")]
OptionalUncertainty = Annotated[
    str | None,
    Option(metavar="U", help="fractional (default), minority, constant, odds, kl or distance(FORMULA)."),
]
Demands = Annotated[
    list[str] | None, Option("--demand", metavar="C", help="The largest acceptable error. Repeatable.")
]
Let = Annotated[
    list[str] | None,
    Option(
        metavar="DEFINITION|FILE",
        help='Your own family, such as "lindley(t) = pdf((1 + x)*exp(-t*x), 0, inf)", or a file with one '
        "a line. Repeatable.",
    ),
]
Digits = Annotated[int, Option(metavar="N", help="Significant digits, up to 10,000.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="Give up after this long.")]


def definitions(let: Sequence[str] | None) -> list[str]:
    """The texts that --let gives or names. They are read here, where a message can name the file."""
    if not let:
        return []
    from infogap.data.sources import read_text
    from infogap.derive.definitions import Definitions

    own, texts = Definitions(), []
    for given in let:
        is_file = os.path.exists(given) or not {"=", "("} & set(given)
        texts.append(read_text(given) if is_file else given)
        own.add(texts[-1], given if is_file else "")
    return texts


def with_definitions(let: Sequence[str] | None, *texts: str) -> list[str]:
    """The distributions, with the families of --let written out."""
    from infogap.derive.definitions import Definitions

    return list(map(Definitions(definitions(let)).expanded, texts))


def weight_pair(text: str) -> tuple[str, str]:
    parts = split_commas(text)
    if len(parts) != 2:
        raise InputError("--weights takes two numbers with a comma between them, such as 0.9,0.1")
    return parts[0], parts[1]


def list_of(text: str | None) -> list[str] | None:
    if text is None:
        return None
    inside = text.strip()
    return split_commas(inside[1:-1] if inside[:1] + inside[-1:] == "[]" else inside)


def matrix_of(text: str | None) -> list[Any] | None:
    """Rows end at semicolons, or stand in brackets as a covariance's do."""
    if text is None:
        return None
    rows = list_of(text) if text.replace(" ", "").startswith("[[") else text.strip().rstrip(";").split(";")
    return [list_of(row) for row in rows or ()]


def check_one_prior(prior: str | None) -> None:
    if prior is not None and len(split_commas(prior.strip("[]"))) > 1:
        raise InputError("--prior takes one number; for an interval of priors, use --interval LOW,HIGH")
