"""Options that several commands share, so that each has one name and one help text."""

from typing import Annotated

from typer import Argument, Option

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
Demands = Annotated[
    list[str] | None, Option("--demand", metavar="C", help="The largest acceptable error. Repeatable.")
]
Digits = Annotated[int, Option(metavar="N", help="Significant digits, up to 10,000.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="Give up after this long.")]


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def weight_pair(text: str) -> tuple[str, str]:
    parts = split_commas(text)
    if len(parts) != 2:
        raise InputError("--weights takes two numbers with a comma between them, such as 0.9,0.1")
    return parts[0], parts[1]
