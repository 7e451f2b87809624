"""Whether a reversed threshold, or several regions, would do better than one rising threshold.

A threshold is the best of all rules only if it is a Bayes rule at its own worst prior, so one pass over the
search's cells at that prior settles it. What is said is proved; past a small budget, nothing is said.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce

from flint import arb
from sympy import Expr

from infogap.core.balls.constants import ball, rational
from infogap.core.balls.precision import recording, working
from infogap.derive.paper.formulas import Branch
from infogap.errors import InfogapError, Undecided
from infogap.numeric.answers import ExactRobust
from infogap.numeric.decisions.line import mass
from infogap.numeric.thresholds.cells import slope_runs
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.minimax import ErrorAtPrior
from infogap.numeric.thresholds.points import Point, Root

_BUDGET = 600  # looks at a cell, beyond three for each segment
_BITS = 128


def better_rules(landscape: Landscape, answers: Mapping[Expr, ExactRobust], digits: int) -> list[str]:
    """A sentence for each kind of rule whose gain would show within `digits`. `answers` are by demand."""
    notes: dict[str, str] = {}
    with suppress(InfogapError), working(_BITS), recording(set()):
        if not landscape.separable and [cell.survey.trend for cell in landscape.cells] != [1]:
            for rule, own, better, aim in _comparisons(landscape, answers):
                if rule not in notes and own - better > own * arb(10) ** -digits:
                    notes[rule] = _SENTENCES[rule].format(aim.format(gain=100 * float((own - better) / own)))
    return list(notes.values())


def better_reversed(landscape: Landscape, digits: int) -> list[str]:
    """The same for classes with atoms, where only the Bayes error of a reversed threshold is tried."""
    from infogap.numeric.thresholds.step_landscape import StepLandscape  # which brings numpy

    with suppress(InfogapError), working(_BITS), recording(set()):
        bayes = landscape.bayes_minimum.point
        own = landscape.errors.nominal(bayes, bayes)
        turned = StepLandscape(landscape.setting.exchanged())
        better = turned.least_seen(_BUDGET // 10)
        if own - better > own * arb(10) ** -digits:
            return [_SENTENCES["reversed"].format("has a lower Bayes error")]
    return []


_SENTENCES = {
    "reversed": "A reversed threshold, with class 2 below it, {}; try --rule reversed.",
    "regions": "A rule with several regions {}; try --rule regions.",
}


def _comparisons(
    landscape: Landscape, answers: Mapping[Expr, ExactRobust]
) -> Iterator[tuple[str, arb, arb, str]]:
    """A kind of rule, the error to beat, an error that it attains, and what it would mean to beat it."""
    prior, errors = landscape.setting.prior, landscape.errors
    bayes, limiting = landscape.bayes_minimum.point, landscape.limiting.point
    own = errors.nominal(bayes, bayes)
    reversed_error, regions_error = _least_errors(landscape, ball(prior), prior)
    aim = "lowers the Bayes error by {gain:.3g}%"
    yield "reversed", own, reversed_error, aim
    yield "regions", own.min(reversed_error), regions_error, aim
    if reversed_error < own:  # then the reversed problem is the one to compare regions with
        return

    tradeoffs = [(row.worst_prior, demand) for demand, row in answers.items() if row.worst_prior is not None]
    for worst, demand in {*sorted(tradeoffs, key=lambda pair: pair[0])[:: max(len(tradeoffs) - 1, 1)]}:
        enclosure = arb(worst.enclosure[0]).union(arb(worst.enclosure[1]))
        yield "regions", ball(demand), _least_errors(landscape, enclosure)[1], "is more robust"

    own, aim = errors.nominal(limiting, limiting), "has a lower limiting error"
    weights = [ball(weight) for weight in landscape.setting.weights]
    turned = (weights[0] - own).max(weights[1] - own)
    yield "reversed", own, turned, aim
    if isinstance(limiting, Root) and not turned < own:
        ratio = landscape.sides[Branch.PAPER][0].log_ratio(limiting).exp()
        if (worst := 1 / (1 + weights[0] / (weights[1] * ratio))).is_finite():
            yield "regions", own, _least_errors(landscape, worst)[1], aim


def _least_errors(landscape: Landscape, prior: arb, exact: Expr | None = None) -> tuple[arb, arb]:
    """The errors at a prior of the best reversed threshold, and of the Bayes regions."""
    runs = slope_runs(landscape.cells, _Budgeted(landscape, rational(prior) if exact is None else exact))
    first, second = (
        share * ball(w) for share, w in zip((prior, 1 - prior), landscape.setting.weights, strict=True)
    )

    cuts, (class1, class2) = [runs[0].low, *(run.high for run in runs)], (landscape.class1, landscape.class2)
    turned = (first * cut.tails(class1)[0] + second * cut.tails(class2)[1] for cut in cuts)
    wrong = ((first, class1) if run.sign == 1 else (second, class2) for run in runs)
    losses = (share * mass(law, run.low, run.high) for run, (share, law) in zip(runs, wrong, strict=True))
    return reduce(arb.min, turned), sum(losses, arb(0))


class _Budgeted(ErrorAtPrior):
    """It rules nothing out, so the search yields the sign everywhere."""

    def __init__(self, landscape: Landscape, prior: Expr) -> None:
        super().__init__(landscape.errors, prior)
        self._left = _BUDGET + 3 * len(landscape.cells)

    def cost(self, a_at: Point, b_at: Point) -> arb:
        self._left -= 1
        if self._left < 0:
            raise Undecided("the budget is spent")
        return arb(0)
