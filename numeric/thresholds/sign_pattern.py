"""The certified sign of a linear combination of densities, which is what draws every Bayes region."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import FIRST_BITS, recording, working
from infogap.core.balls.signs import compare
from infogap.core.calculus.search import search
from infogap.derive.laws.law import Law, Mixture
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.cells import Cell, Goal, Run, cells_between, slope_runs
from infogap.numeric.thresholds.points import ExactPoint, Point

_MONOTONE_SPLITS = 150


@dataclass(frozen=True)
class SignPattern:
    """signs[i] holds between cuts[i] and cuts[i + 1]. The cuts span the joint support."""

    cuts: tuple[Point, ...]
    signs: tuple[int, ...]
    doubts: tuple[str, ...]


class Combination(Goal):
    """The sign of Σ coefficient·density, as that of L − level for its negative and positive parts."""

    def __init__(self, coefficients: Sequence[Expr], laws: Sequence[BallLaw]) -> None:
        self._laws = {law.law: law for law in laws}
        # A part that the classes share cancels here, exactly; in balls it would swamp the rest.
        shares: dict[Law, Expr] = {}
        for coefficient, law in zip(coefficients, laws, strict=True):
            for weight, part in law.law.shares:
                shares[part] = shares.get(part, 0) + coefficient * weight
        self._masses, self.sides = zip(*(self._side(shares, sign) for sign in (-1, 1)), strict=True)

    def _side(self, shares: dict[Law, Expr], sign: int) -> tuple[Expr, BallLaw | None]:
        kept = {part: sign * share for part, share in shares.items() if compare(share, sp.S.Zero) == sign}
        if not kept:
            return sp.S.One, None
        mass = sp.Add(*kept.values())
        weights = tuple(share / mass for share in kept.values())
        law = Mixture(weights, tuple(kept)) if len(kept) > 1 else next(iter(kept))
        return mass, self._laws.get(law) or BallLaw(law)

    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        return log_ratio + (ball(self._masses[1]) / ball(self._masses[0])).log()

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        return self._masses[1] * densities[1] - self._masses[0] * densities[0]


def sign_pattern(coefficients: Sequence[Expr], laws: Sequence[BallLaw]) -> SignPattern:
    """Where Σ coefficients[j]·p_j(x) is negative, zero and positive."""
    goal, doubts = Combination(coefficients, laws), set[str]()
    with working(FIRST_BITS), recording(doubts):
        runs = slope_runs(_cells(tuple(laws), *goal.sides), goal, FIRST_BITS + _shared_bits(laws))
        cuts, signs = joined(runs[0].low, runs, doubts)
    return SignPattern((*cuts[: len(signs) or 1], runs[-1].high), tuple(signs or [0]), tuple(sorted(doubts)))


@lru_cache(maxsize=8)
def _cells(laws: tuple[BallLaw, ...], negative: BallLaw | None, positive: BallLaw | None) -> list[Cell]:
    """What is learnt of two classes serves every ratio of their coefficients."""
    return cells_between([ExactPoint(edge) for edge in common_edges(laws)], negative, positive)


def _shared_bits(laws: Sequence[BallLaw]) -> int:
    """How many bits two nearly equal parameters have in common. As many cancel in a far tail."""
    values = {abs(value) for law in laws for value in law.segments.values.values() if value.is_Rational}
    gaps = ((high - low) / high for low, high in pairwise(sorted(values)))
    shared = max((gap.q.bit_length() - gap.p.bit_length() for gap in gaps), default=0)
    return shared if shared > FIRST_BITS // 2 else 0


def likelihood_ratio_rises(class1: BallLaw, class2: BallLaw) -> bool | None:
    """Whether p2/p1 strictly increases within one shared support; None if that stays undecided."""
    if any(map(compare, class1.support, class2.support)):
        return False
    with working(FIRST_BITS):
        cells = cells_between([ExactPoint(edge) for edge in common_edges([class1, class2])], class1, class2)
        jumps = [_jump(left, right) for left, right in pairwise(cells)]
        if -1 in jumps:
            return False
        for leaf in search(cells, lambda cell: cell.survey.trend, Cell.halves, splits=_MONOTONE_SPLITS):
            if leaf.finding != 1:
                return None if leaf.finding is None else False
    return None if None in jumps else True


def span(run: Run) -> str:
    """Where a run lies, for a message."""
    low, high = (brief(end) for end in (run.low, run.high))
    return f"near {low}" if low == high else f"between {low} and {high}"


def brief(place: Point) -> str:
    point = place.ball()
    return point.mid().str(8, radius=False) if point.is_finite() else "inf" if point > 0 else "-inf"


def _jump(left: Cell, right: Cell) -> int | None:
    step = right.log_ratio(right.low) - left.log_ratio(left.high)
    if step > 0 or step < 0:
        return 1 if step > 0 else -1
    before, after = (cell.ratio.exact_densities(right.ratio.low) for cell in (left, right))
    return 0 if before and after and is_zero(before[0] * after[1] - before[1] * after[0]) else None


def joined(start: Point, runs: Iterable[Run], doubts: set[str]) -> tuple[list[Point], list[int]]:
    """The cuts from `start` on, and the sign between each two. An undecided run is a doubt."""
    cuts = [start]
    signs: list[int] = []
    for run in runs:
        if run.sign is None:
            doubts.add(f"which class is likelier is undecided {span(run)}")
        if signs and run.sign in (None, signs[-1]):
            cuts[-1] = run.high
        elif run.sign is not None:
            cuts.append(run.high)
            signs.append(run.sign)
    return cuts, signs
