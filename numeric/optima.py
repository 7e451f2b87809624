"""From the runs of a search to the global minimum, with its ties."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.numeric.cells import SEARCH_BITS, Goal, Run
from infogap.numeric.exact import is_zero
from infogap.numeric.places import Exact, Place
from infogap.numeric.precision import working
from infogap.numeric.signs import brief, span

_TIE_BITS = (0, 200, 800, 2_800)  # added to the precision of the search while candidates stay level


@dataclass(frozen=True)
class Candidate:
    """A local minimum: one place, or the ends of an interval on which the cost is constant."""

    low: Place
    high: Place
    goal: Goal

    def cost(self) -> arb:
        return self.goal.cost(self.low, self.low)


@dataclass(frozen=True)
class Minimum:
    place: Place
    goal: Goal
    ties: tuple[
        tuple[Place, Place], ...
    ]  # every optimal point and interval; empty if `place` is the only one
    doubts: tuple[str, ...]


def representative(low: Place, high: Place) -> Place:
    """The point reported for an interval of equals: its middle, or else its finite end."""
    if low is high or low.exact is None or high.exact is None:
        return low
    finite = [end for end in (low.exact, high.exact) if end not in (sp.oo, -sp.oo)]
    return Exact(sp.Add(*finite) / max(len(finite), 1))


def minimum(
    searches: Sequence[tuple[Goal, Sequence[Run]]],
    exact_cost: Callable[[Goal, Expr], Expr],
    bits: int = SEARCH_BITS,
) -> Minimum:
    """The least of the local minima that the searches leave."""
    candidates = [candidate for goal, runs in searches for candidate in _local_minima(goal, runs)]
    candidates, tied = _least(candidates, exact_cost, bits)
    with working(bits):
        best = candidates[0].cost()
        doubts = [
            f"a better threshold {span(run)} could not be ruled out"
            for goal, runs in searches
            for run in runs
            if run.sign is None and not goal.cost(run.high, run.low) > best
        ]
        if not tied and not doubts:
            places = " and ".join(brief(candidate.low) for candidate in candidates[:3])
            doubts.append(f"it is undecided which of {places} is better; they may tie exactly")
    first = candidates[0]
    ties = tuple((candidate.low, candidate.high) for candidate in candidates) if tied else ()
    unique = len(ties) == 1 and first.low is first.high
    return Minimum(representative(first.low, first.high), first.goal, () if unique else ties, tuple(doubts))


def _local_minima(goal: Goal, runs: Sequence[Run]) -> Iterator[Candidate]:
    """Beside a dropped cell the cost is not least, so such a border may count as a minimum without harm."""
    for index, run in enumerate(runs):
        before = runs[index - 1].sign if index and runs[index - 1].high is run.low else -1
        follows = index + 1 < len(runs) and runs[index + 1].low is run.high
        after = runs[index + 1].sign if follows else 1
        if run.sign == 0 and before != 1 and after != -1:
            yield Candidate(run.low, run.high, goal)
        elif run.sign is None:
            yield from (Candidate(end, end, goal) for end in (run.low, run.high))
        elif run.sign == 1 and before == -1:
            yield Candidate(run.low, run.low, goal)
        elif run.sign == -1 and not follows:
            yield Candidate(run.high, run.high, goal)


def _least(
    candidates: list[Candidate], exact_cost: Callable[[Goal, Expr], Expr], bits: int
) -> tuple[list[Candidate], bool]:
    """The candidates that may be least, and whether they are proved to tie."""
    for extra in _TIE_BITS:
        if len(candidates) == 1:
            break
        with working(bits + extra):
            costs = [candidate.cost() for candidate in candidates]
            best = min((cost.upper() for cost in costs if cost.is_finite()), default=arb.pos_inf())
            candidates = [
                candidate for candidate, cost in zip(candidates, costs, strict=True) if not cost > best
            ]
            if len(candidates) > 1 and _tie_exactly(candidates, exact_cost):
                return candidates, True
    return candidates, len(candidates) == 1


def _tie_exactly(candidates: Sequence[Candidate], exact_cost: Callable[[Goal, Expr], Expr]) -> bool:
    points = [candidate.low.recognise() for candidate in candidates]
    if None in points:
        return False
    first, *rest = (exact_cost(c.goal, point) for c, point in zip(candidates, points, strict=True))
    return all(is_zero(cost - first) for cost in rest)
