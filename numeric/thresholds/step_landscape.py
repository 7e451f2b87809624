"""The landscape of classes with atoms, whose two errors move in steps and need never be equal."""

from bisect import bisect_left
from dataclasses import replace
from functools import cached_property, cmp_to_key, reduce
from typing import Any

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import sign_of
from infogap.core.balls.signs import compare
from infogap.core.calculus.search import search
from infogap.derive.notation import a, b
from infogap.derive.paper.formulas import Branch
from infogap.errors import Undecided
from infogap.numeric.answers import MOST_TIES
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.thresholds.atom_axis import AtomAxis, Span
from infogap.numeric.thresholds.cells import Cell, Run, Stretch, slope_runs
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.minimax import ErrorAtPrior, least_worst
from infogap.numeric.thresholds.optima import Choice, Minimum, minimum
from infogap.numeric.thresholds.points import Cut, ExactPoint, Point, Root
from infogap.numeric.thresholds.sample_axis import SampleAxis


class StepLandscape(Landscape):
    """Its cells are any stretches, and its edges only the two ends of the line."""

    def _laid_out(self) -> tuple[list[ExactPoint], list[Any]]:
        self.atom_axis = AtomAxis([AtomicLaw.of(self.class1), AtomicLaw.of(self.class2)])
        self._axis = SampleAxis.of(self.class1, self.class2) or self.atom_axis
        with self.searching():
            return [self.atom_axis.cut(-sp.oo), self.atom_axis.cut(sp.oo)], self._axis.cells

    @cached_property
    def error_free(self) -> tuple[ExactPoint, ExactPoint]:
        bottom = self.class2.support[0]
        is_atom = not self.atom_axis.laws[1].mass(bottom).is_zero()
        return self.atom_axis.cut(bottom, is_before=is_atom), self.atom_axis.cut(self.class1.support[1])

    @cached_property
    def separable(self) -> bool:
        with self.searching():
            bottom, top = self.error_free
            is_shared = bottom.is_before and not self.atom_axis.laws[0].mass(top.exact).is_zero()
            return compare(top.exact, bottom.exact) + is_shared <= 0

    @cached_property
    def identical(self) -> bool:
        return self.setting.class1 == self.setting.class2

    @cached_property
    def is_symmetric(self) -> bool:
        return False  # exact costs show such ties

    @cached_property
    def bayes_minimum(self) -> Minimum:
        goal = ErrorAtPrior(self.errors, self.setting.prior)
        return minimum([(goal, slope_runs(self.cells, goal))])

    def least_seen(self, splits: int) -> arb:
        """A nominal error that some cut attains, from a search with this small budget."""
        goal = ErrorAtPrior(self.errors, self.setting.prior)

        def floor(cell: Stretch) -> arb:
            return goal.cost(cell.high, cell.low).mid()

        leaves = search(
            self.cells, lambda cell: cell.settle(goal), lambda cell: cell.halves(), splits=splits, rank=floor
        )
        ends = (
            end
            for _, cell, runs in leaves
            for run in runs or [Run(cell.low, cell.high, None)]
            for end in (run.low, run.high)
        )
        return reduce(arb.min, (goal.cost(end, end) for end in ends))

    @cached_property
    def _crossing(self) -> tuple[int, Stretch]:
        """The smallest stretch at whose upper end ε2 has reached ε1, and the cell that holds it."""

        def first_past(cells: Any) -> int:
            return bisect_left(cells, 0, 0, len(cells) - 1, key=lambda cell: self._gap_at(cell.high))

        index = first_past(self.cells)
        cell: Stretch = self.cells[index]
        while not isinstance(cell, Cell) and (halves := cell.halves()):
            cell = halves[first_past(halves)]
        if isinstance(cell, Span) and cell.size > 1:
            raise Undecided("the two errors cross too far out in the tails")
        return index, cell

    @cached_property
    def balance(self) -> tuple[Point, Point]:
        """The last point at which ε1 ≥ ε2, and the first at which ε1 ≤ ε2."""
        cell: Any = self._crossing[1]
        if self._gap_at(cell.high) == 0:
            return cell.high, cell.high
        if isinstance(cell, Cell):
            root = self._balance_between(cell.low, cell.high)
            return root, root
        return cell.low, cell.high

    @property
    def is_balanced(self) -> bool:
        return isinstance(self.balance[0], Root)

    @cached_property
    def sides(self) -> dict[Branch, list[Any]]:
        (index, cell), (low, high) = self._crossing, self.balance
        whole, between = self.cells[index], self._axis.between
        if isinstance(cell, Cell) and isinstance(low, Root):
            below, above = cell.cut_at(low)
            left, right = [*between(whole.low, cell.low), below], [above, *between(cell.high, whole.high)]
        else:
            left, right = between(whole.low, low), between(high, whole.high)
        left, right = [*self.cells[:index], *left], [*right, *self.cells[index + 1 :]]
        return {Branch.MIRRORED: left or [self._alone(low)], Branch.PAPER: right or [self._alone(high)]}

    def _alone(self, cut: Point) -> Stretch:
        assert isinstance(cut, Cut)
        return Span(self.atom_axis, cut, cut)

    @cached_property
    def limiting(self) -> Choice:
        """The cut whose larger error is least. Of several, that whose smaller error is least too."""
        if self.is_balanced:
            return Choice(self.balance[0])
        best = least_worst(self, sp.S.Zero, sp.S.One)
        assert best is not None
        # Among equals, a cut that is nearer to the crossing errs more on the class that it errs less on.
        ends = [end for pair in best.ties for end in pair][::-1] or [best.point]
        point = min(
            ends, key=lambda end: (end.reported().is_before, arb.min(*self.errors.at(end, end)).mid())
        )
        return Choice(point, best.ties, best.doubts)

    def versus_limiting_error(self, demand: Expr) -> tuple[int, int]:
        if self.is_balanced:
            return super().versus_limiting_error(demand)
        larger = (
            self.versus(demand, error, end, "the limiting error")
            for error, end in zip((a, b), self.balance, strict=True)
        )
        signs, bits = zip(*larger, strict=True)
        return max(signs), max(bits)

    def reported(self, choice: Choice) -> Choice:
        """With each cut as the largest value that it leaves below, and ties that touch made one."""
        ties: list[tuple[Point, Point]] = []
        pairs = ((low.reported(), high.reported()) for low, high in choice.ties)
        for low, high in sorted(pairs, key=lambda pair: cmp_to_key(_order)(pair[0])):
            if ties and _order(low, ties[-1][1]) <= 0:
                ties[-1] = ties[-1][0], max(ties[-1][1], high, key=cmp_to_key(_order))
            else:
                ties.append((low, high))
        is_unique = len(ties) == 1 and _order(*ties[0]) == 0
        return replace(choice, point=choice.point.reported(), ties=() if is_unique else (*ties[-MOST_TIES:],))


def _order(left: Point, right: Point) -> int:
    if left.exact is not None and right.exact is not None:
        return compare(left.exact, right.exact) or right.is_before - left.is_before
    return 0 if left is right else sign_of(left.ball() - right.ball()) or 0
