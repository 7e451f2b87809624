"""`infogap derive`."""

import sys
from typing import Annotated

from typer import Argument, Option

from infogap.cli.options import Class1, Json, Let, Uncertainty, weight_pair, with_definitions
from infogap.cli.output import time_limit
from infogap.core import worker
from infogap.errors import InputError, unknown

_FORMATS = ("text", "latex", "python", "c", "r")
_TIME_TO_PRINT = 20  # seconds; a search that runs out of time is a null, and must not cost the rest


def command(
    class1: Class1,
    class2: Annotated[
        str | None, Argument(metavar="[CLASS2]", help="Without it, the formulas of the one distribution.")
    ] = None,
    prior: Annotated[str | None, Option(metavar="P", help="The nominal prior; a symbol if omitted.")] = None,
    weights: Annotated[
        str | None, Option(metavar="L1,L2", help="The weights of the two errors; symbols if omitted.")
    ] = None,
    uncertainty: Uncertainty = "fractional",
    real: Annotated[
        list[str] | None, Option(metavar="NAME", help="A symbol that may be negative. Repeatable.")
    ] = None,
    series: Annotated[
        int | None, Option(metavar="ORDER", help="Add the robust threshold as a series of this order.")
    ] = None,
    approximate: Annotated[
        str | None,
        Option(metavar="TOLERANCE", help="Add a formula for it with a certified error. Needs numbers."),
    ] = None,
    form: Annotated[str, Option("--format", metavar="F", help="text, latex, python, c or r.")] = "text",
    let: Let = None,
    as_json: Json = False,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="Stop searching after this long, and print what was found.")
    ] = 60,
) -> None:
    """Derive the errors, robustness and thresholds in closed form.

    Of one distribution, derive its tails, hazard, quantiles and moments.

    \b
    Examples:
      infogap derive "weibull(k, s)"
      infogap derive "logistic(m1, s)" "logistic(m2, s)" --format latex
    """
    if form not in _FORMATS:
        raise unknown("format", form, _FORMATS)
    if as_json and form != "text":
        raise InputError("choose either --json or --format")
    worker.check_timeout(timeout)
    if class2 is None:
        if (prior, weights, series, approximate, uncertainty) != (None, None, None, None, "fractional"):
            raise InputError(
                "a prior, weights, an uncertainty, a series and an approximation need two classes"
            )
        with time_limit(timeout + _TIME_TO_PRINT, "deriving"):
            from infogap.api.distributions import distribution

            with worker.deadline(timeout):
                own = distribution(*with_definitions(let, class1), real=real or ()).closed_forms(timeout)
            sys.stdout.write(own.export("json" if as_json else form))
        return
    with time_limit(timeout + _TIME_TO_PRINT, "deriving"):
        with worker.deadline(timeout):
            worker.prepare("infogap.numeric.functions.checking")
            from infogap.api.closed_forms import closed_forms
            from infogap.derive.models.infogap import DISTANCE_MODELS, read_model
            from infogap.derive.paper.setting import Setting, read_prior, read_weights
            from infogap.derive.reading import read_laws

            numbers = read_prior(prior), read_weights(None if weights is None else weight_pair(weights))
            (first, second), typed = read_laws(with_definitions(let, class1, class2), real or ())
            setting = Setting(first, second, *numbers, read_model(uncertainty, DISTANCE_MODELS, numbers[0]))
            forms = closed_forms(setting, None, typed, series=series, approximate=approximate)
        output = forms.export("json" if as_json else form)
    sys.stdout.write(output)
