"""From the runs of a search to the global minimum, with its ties."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.numeric.thresholds.cells import Run
from infogap.numeric.thresholds.goals import Cost
from infogap.numeric.thresholds.points import Cut, ExactPoint, Point
from infogap.numeric.thresholds.sign_pattern import brief, span

TIE_BITS = (0, 200, 800, 2_800)  # added to the precision of the search while candidates stay level


@dataclass(frozen=True)
class LocalMinimum:
    """A local minimum: one place, or the ends of an interval on which the cost is constant."""

    low: Point
    high: Point
    goal: Cost

    def cost(self) -> arb:
        return self.goal.cost(self.low, self.low)

    def anchored_cost(self) -> tuple[Expr, arb]:
        return self.goal.errors.anchored(self.goal.formula, self.goal.demand, self.low)

    def exact_cost(self) -> Expr | None:
        return self.goal.errors.exactly_at(self.goal.formula, self.low, self.goal.demand)


@dataclass(frozen=True)
class Choice:
    """A threshold, with the others that do as well, and what could not be proved of it."""

    point: Point
    ties: tuple[tuple[Point, Point], ...] = ()  # every optimal point and interval, unless `point` is alone
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Minimum(Choice):
    goal: Cost


class Robustness(NamedTuple):
    """A regime and its threshold. In a trade-off, `numbers` encloses α̂ and any worst prior."""

    regime: str
    choice: Choice
    numbers: Callable[[], dict[str, arb]] = dict


def preferred(equals: Sequence[Point]) -> int:
    """Which to report, of points from left to right: the first or, among atoms, the last that is attained.

    An atom at which the classes tie then goes to class 1, as it does in a Bayes rule.
    """
    if not any(isinstance(point, Cut) for point in equals):
        return 0
    return min(reversed(range(len(equals))), key=lambda index: equals[index].reported().is_before)


def representative(low: Point, high: Point) -> Point:
    """The point reported for an interval of equals: its middle, or else its finite end.

    Among atoms it is an end.
    """
    if isinstance(low, Cut) or isinstance(high, Cut):
        return (low, high)[preferred([low, high])]
    if low is high or low.exact is None or high.exact is None:
        return low
    finite = [end for end in (low.exact, high.exact) if end not in (sp.oo, -sp.oo)]
    return ExactPoint(sp.Add(*finite) / max(len(finite), 1))


def minimum(searches: Sequence[tuple[Cost, Sequence[Run]]], bits: int = FIRST_BITS) -> Minimum:
    """The least of the local minima that the searches leave."""
    candidates = [candidate for goal, runs in searches for candidate in _local_minima(goal, runs)]
    candidates, tied = _least(candidates, bits)
    with working(bits):
        best = candidates[0].cost()
        doubts = [
            f"a better threshold {span(run)} could not be ruled out"
            for goal, runs in searches
            for run in runs
            if run.sign is None and not goal.cost(run.high, run.low) > best
        ]
        if not tied and not doubts:
            doubts.append(undecided_between([candidate.low for candidate in candidates[:3]]))
    ends = {end for each in candidates if each.low is not each.high for end in (each.low, each.high)}
    candidates = [each for each in candidates if each.low is not each.high or each.low not in ends]
    first = candidates[preferred([representative(each.low, each.high) for each in candidates])]
    ties = tuple((candidate.low, candidate.high) for candidate in candidates) if tied else ()
    unique = len(ties) == 1 and first.low is first.high
    return Minimum(
        representative(first.low, first.high), () if unique else ties, tuple(doubts), goal=first.goal
    )


def undecided_between(places: Sequence[Point]) -> str:
    return f"it is undecided which of {' and '.join(map(brief, places))} is better; they may tie exactly"


def _local_minima(goal: Cost, runs: Sequence[Run]) -> Iterator[LocalMinimum]:
    """Beside a dropped cell the cost is not least, so such a border may count as a minimum without harm."""
    for index, run in enumerate(runs):
        before = runs[index - 1].sign if index and runs[index - 1].high is run.low else -1
        follows = index + 1 < len(runs) and runs[index + 1].low is run.high
        after = runs[index + 1].sign if follows else 1
        if run.sign == 0 and before != 1 and after != -1:
            yield LocalMinimum(run.low, run.high, goal)
        elif run.sign is None:
            yield from (LocalMinimum(end, end, goal) for end in (run.low, run.high))
        elif run.sign == 1 and before == -1:
            yield LocalMinimum(run.low, run.low, goal)
        elif run.sign == -1 and not follows:
            yield LocalMinimum(run.high, run.high, goal)


def _least(candidates: list[LocalMinimum], bits: int) -> tuple[list[LocalMinimum], bool]:
    """The candidates that may be least, and whether they are proved to tie."""
    for extra in TIE_BITS:
        with working(bits + extra):
            if len(candidates) > 1:
                candidates = _not_beaten(candidates, [candidate.cost() for candidate in candidates])
            if len(candidates) > 1:
                anchors, rests = zip(*(candidate.anchored_cost() for candidate in candidates), strict=True)
                candidates = _not_beaten(candidates, rests) if _all_equal(anchors) else candidates
            if len(candidates) == 1 or _all_equal([candidate.exact_cost() for candidate in candidates]):
                return candidates, True
    return candidates, False


def _not_beaten(candidates: Sequence[LocalMinimum], costs: Sequence[arb]) -> list[LocalMinimum]:
    best = min((cost.upper() for cost in costs if cost.is_finite()), default=arb.pos_inf())
    return [candidate for candidate, cost in zip(candidates, costs, strict=True) if not cost > best]


def _all_equal(constants: Sequence[Expr]) -> bool:
    return None not in constants and all(is_zero(value - constants[0]) for value in constants[1:])
