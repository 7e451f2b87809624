"""What can stand in for a closed form of θrs: a series, and a formula to a tolerance."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from sympy import Rational

from infogap.core import worker
from infogap.core.balls.constants import narrow_ball, rational
from infogap.core.balls.signs import compare
from infogap.core.language.printing import shown
from infogap.core.reading import Number, exact
from infogap.derive.paper.series import MAX_ORDER, Series
from infogap.derive.paper.setting import Setting
from infogap.errors import InputError, OutOfTime, Undecided
from infogap.numeric.approximation.fitting import approximation
from infogap.numeric.approximation.formula import Approximation
from infogap.numeric.functions.limiting_series import checked_series

SERIES, APPROXIMATION = "robust_threshold_series", "robust_threshold_approximation"
_MAX_DIGITS = 30  # of a tolerance
_SHARE = 0.7  # of the time that is left


@dataclass(frozen=True)
class StandIns:
    """Each is None if it was not asked for, and the reason if there is none."""

    series: Series | str | None = None
    approximation: Approximation | str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, own in self._by_name if own is not None)

    @property
    def reasons(self) -> dict[str, str]:
        return {name: own for name, own in self._by_name if isinstance(own, str)}

    @property
    def _by_name(self) -> tuple[tuple[str, object], ...]:
        return (SERIES, self.series), (APPROXIMATION, self.approximation)


def read_order(given: int | None) -> int | None:
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, Integral) or not 1 <= given <= MAX_ORDER:
        raise InputError(f"the order of a series must be a whole number from 1 to {MAX_ORDER}, not {given!r}")
    return int(given)


def read_tolerance(given: Number | None, setting: Setting) -> Rational | None:
    if given is None:
        return None
    tolerance = exact(given, "the tolerance")
    if compare(tolerance, Rational(10) ** -_MAX_DIGITS) < 0:
        raise InputError(f"the tolerance must be at least 1e-{_MAX_DIGITS}, not {shown(tolerance)}")
    if symbols := setting.class1.free_symbols | setting.class2.free_symbols:
        name = min(symbol.name for symbol in symbols)
        raise InputError(
            f"an approximation needs numeric classes, and {name} is a symbol; a series takes symbols"
        )
    if any(part.free_symbols for part in (setting.prior, *setting.weights)):
        raise InputError("an approximation needs numbers for the prior and the weights; give both")
    return tolerance if tolerance.is_Rational else rational(narrow_ball(tolerance, 30))


def stand_ins(setting: Setting, order: int | None, tolerance: Rational | None) -> StandIns:
    found: list[Any] = []
    for find, request in ((checked_series, order), (approximation, tolerance)):
        try:
            seconds = _SHARE * worker.seconds_left()
            found.append(None if request is None else worker.call(find, setting, request, seconds=seconds))
        except Undecided as reason:
            found.append("none found in the time allowed" if isinstance(reason, OutOfTime) else str(reason))
    return StandIns(*found)
