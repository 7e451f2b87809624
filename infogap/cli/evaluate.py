"""`infogap eval`."""

from typing import Annotated

from typer import Argument, Option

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


def command(
    distribution: Annotated[str, Argument(metavar="DISTRIBUTION", help='Such as "gamma(5, 1)".')],
    at: Annotated[list[str] | None, Option(metavar="X", help="A point. Repeatable.")] = None,
    digits: Digits = 15,
    let: Let = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Evaluate a density, both tails and their logarithms.

    \b
    Example:
      infogap eval "gamma(5, 1)" --at 100 --digits 40
    """
    with time_limit(timeout):
        from infogap.core.balls.constants import ball
        from infogap.core.balls.values import to_digits
        from infogap.core.reading import exact
        from infogap.derive.reading import read_laws
        from infogap.numeric.laws.ball_law import BallLaw

        law = BallLaw(read_laws(with_definitions(let, distribution))[0][0])
        if not at:
            raise InputError("give at least one point with --at X")
        points = [exact(text, "--at", infinite=True) for text in at]
        rows = [law.values(point, digits) for point in points]
        places = to_digits(lambda: dict(enumerate(map(ball, points))), digits)
    doubts = sorted(law.doubts)
    notes = [QUADRATURE_NOTE] if law.law.needs_quadrature else []
    if as_json:
        values = [
            {
                "x": str(places[i]),
                **{name: str(value) for name, value in row.items()},
                "enclosures": {name: value.enclosure for name, value in row.items()},
            }
            for i, row in enumerate(rows)
        ]
        print_json({"values": values, "certified": not doubts, "doubts": doubts, "notes": notes})
        return
    for text, row in zip(at, rows, strict=True):
        print_fields(f"{law.law} at {text}", row.items())
    for note in notes:
        console().print(note)
    print_certificate(doubts, "every digit is backed by an enclosure")
