"""`infogap prove`."""

from typing import Annotated

from typer import Argument, Exit, Option

from infogap.cli.options import Json, Timeout
from infogap.cli.output import console, print_json
from infogap.cli.verify import COLOURS, waiting

_STATUS = {"proved": 0, "refuted": 1, "invalid": 2, "undecided": 3}


def command(
    goal: Annotated[str, Argument(metavar="GOAL", help='Such as "x^2 + y^2 >= 2*x*y".')],
    given: Annotated[
        list[str] | None, Option(metavar="HYPOTHESIS", help='Such as "0 < P < 1". Repeatable.')
    ] = None,
    as_json: Json = False,
    timeout: Timeout = 60,
) -> None:
    """Prove or refute a statement about real numbers.

    \b
    Example:
      infogap prove "P*a + (1 - P)*b <= max(a, b)" --given "0 < P < 1"

    The exit status is 0 if it is proved, 1 if refuted, 2 if invalid and 3 if undecided.
    Put -- before a goal that starts with a minus sign.
    """
    from rich.text import Text

    from infogap.api.proving import prove

    with waiting("proving"):
        verdict = prove(goal, given or (), timeout=timeout)
    found = verdict.counterexample
    if as_json:
        fields = verdict.as_json()
        print_json({name: fields[name] for name in ("verdict", "counterexample", "method", "reason")})
    else:
        where = str(found or "")
        detail = {
            "proved": f"by {verdict.method}.",
            "refuted": f"it fails at {where}." if where else "it is false.",
        }.get(verdict.verdict, verdict.reason + (f", as at {where}" if where else "") + ".")
        word = Text(verdict.verdict.capitalize(), style=f"bold {COLOURS[verdict.verdict]}")
        console().print(Text.assemble(word, " " if verdict else ": ", detail), soft_wrap=True)
    raise Exit(_STATUS[verdict.verdict])
