"""What an error means: its weights, and the unweighted shares of cases that the rule gets wrong.

These only explain an answer. One that cannot be had cheaply is None, and the answer stands without it.
"""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from flint import arb
from sympy import Expr, S

from infogap.core.balls.constants import ball, nearest_float
from infogap.core.balls.precision import bits_for
from infogap.core.balls.values import Value, to_digits
from infogap.core.language.printing import shown
from infogap.core.reading import exact
from infogap.derive.paper.decisions import zero_one_loss
from infogap.derive.paper.setting import Setting
from infogap.derive.paper.stakes import REJECT, Stakes
from infogap.errors import Undecided
from infogap.numeric.answers import (
    Answer,
    Decision,
    ExactOpportune,
    ExactRobust,
    Robust,
    Solution,
    in_digits,
)
from infogap.numeric.solver import Solver

A = TypeVar("A", bound=Answer[Any])

_SPARE_BITS = 1_024  # enough for a threshold that is 1e300 scales away from 0
_QUADRATURE_BITS = 128  # past what the digits need, for there each further bit is slow
_MOST_LOSSES = 20  # that a sentence lists


class Explaining:
    """A `Solver` whose answers also state their weights, and the share misclassified if there is a prior."""

    def __init__(self, solver: Solver, given: Setting) -> None:
        self._solver = solver
        self._weights = tuple(map(shown, given.weights))
        self._priors = None if given.prior.free_symbols else (given.prior, 1 - given.prior)

    @property
    def notes(self) -> list[str]:
        return self._solver.notes

    def bayes(self, digits: int) -> Solution[Value]:
        return self._explained(self._solver.bayes(digits), digits)

    def limiting(self, digits: int) -> Solution[Value]:
        return self._explained(self._solver.limiting(digits), digits)

    def minimax(self, interval: tuple[Expr, Expr], digits: int) -> Solution[Value]:
        return self._explained(self._solver.minimax(interval, digits), digits)

    def nominal(self, threshold: Expr, digits: int) -> Solution[Value]:
        return self._explained(self._solver.nominal(threshold, digits), digits)

    def robust(self, demand: Expr, digits: int) -> ExactRobust:
        return self._explained(self._solver.robust(demand, digits), digits)

    def robustness(self, demand: Expr, threshold: Expr, digits: int) -> ExactRobust:
        return self._explained(self._solver.robustness(demand, threshold, digits), digits)

    def opportune(self, windfall: Expr, threshold: Expr | None, digits: int) -> ExactOpportune:
        return self._explained(self._solver.opportune(windfall, threshold, digits), digits)

    def of_floats(self, answer: Robust[Any, Any, Any]) -> Robust[Any, Any, Any]:
        """The same for an answer in float64. An array gets only its weights, which cost nothing."""
        if answer.weights:  # it came from this solver, and was only rounded
            return answer
        cut, rates, share = answer.threshold, answer.error_rates, None
        if not rates and isinstance(cut, float) and cut == cut:
            with suppress(Undecided):
                point = exact(cut, "the threshold", infinite=True)
                rates = in_digits(partial(self._solver.nominal, point), None).error_rates
        if self._priors and rates and None not in rates:
            share = sum(map(operator.mul, map(nearest_float, self._priors), rates))
        return replace(answer, weights=self._weights, error_rates=rates, misclassified=share)

    def _explained(self, answer: A, digits: int) -> A:
        rates = answer.error_rates
        share = _weighted_sum(self._priors, rates, digits) if self._priors and rates else None
        return replace(answer, weights=self._weights, misclassified=share)


def threshold_rates(
    setting: Setting, above: Callable[[], arb], below: Callable[[], arb], digits: int
) -> tuple[Value | None, ...]:
    """By class as the user numbered them, from the lower class's mass `above` and the upper's `below`."""
    is_slow = setting.class1.needs_quadrature or setting.class2.needs_quadrature
    spare = _QUADRATURE_BITS - bits_for(digits) if is_slow else _SPARE_BITS
    rates = _if_possible(above, digits, spare), _if_possible(below, digits, spare)
    return rates[::-1] if setting.is_exchanged else rates


def with_rates(decision: Decision[Value], stakes: Stakes, digits: int) -> Decision[Value]:
    """A decision with its loss and, where each action names a class, the rates in its confusion matrix."""
    count, loss = len(stakes.priors), stakes.loss
    rows = "; ".join(", ".join(map(shown, row)) for row in loss.tolist()) if len(loss) <= _MOST_LOSSES else ""
    decision = replace(decision, loss="0-1" if loss == zero_one_loss(count) else rows or "as given")
    if not decision.confusion or not stakes.actions[0].startswith("class"):
        return decision
    wrong = [(*row[:j], *row[j + 1 : count]) for j, row in enumerate(decision.confusion)]
    rates = tuple(row[0] if count == 2 else _weighted_sum([S.One] * len(row), row, digits) for row in wrong)
    return replace(
        decision,
        error_rates=rates,
        reject_rates=tuple(row[-1] for row in decision.confusion) if stakes.actions[-1] == REJECT else None,
        misclassified=_weighted_sum(stakes.priors, rates, digits),
    )


def _weighted_sum(weights: Sequence[Expr], rates: Sequence[Value | None], digits: int) -> Value | None:
    """From their enclosures. Nothing is negative, so no digit cancels."""
    known = [rate for rate in rates if rate is not None]
    if len(known) < len(rates):
        return None

    def total() -> arb:
        balls = (arb(rate.enclosure[0]).union(arb(rate.enclosure[1])) for rate in known)
        return sum(map(arb.__mul__, map(ball, weights), balls), arb(0))

    if (found := _if_possible(total, digits, _SPARE_BITS)) is not None:
        found.certified &= all(rate.certified for rate in known)
    return found


def _if_possible(enclose: Callable[[], arb], digits: int, spare: int) -> Value | None:
    with suppress(Undecided, ArithmeticError):
        return to_digits(lambda: {"rate": enclose()}, digits, spare)["rate"]
    return None
