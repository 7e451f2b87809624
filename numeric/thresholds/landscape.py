"""What is learnt of the two errors along the axis. It is kept, and serves every question on one problem."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import sympy as sp
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import sign_of
from infogap.core.balls.precision import FIRST_BITS, recording, working
from infogap.core.balls.signs import compare, decided_sign
from infogap.core.language.printing import shown
from infogap.derive.notation import a, b, eps_c
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.derive.paper.setting import Setting
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.cells import Cell, cells_between, slope_runs
from infogap.numeric.thresholds.goals import Errors, NominalError, log_gap
from infogap.numeric.thresholds.optima import Choice, Minimum, minimum, representative
from infogap.numeric.thresholds.points import ExactPoint, Point, Root


class Landscape:
    """Its methods are called inside `searching`, whose lock on the precision also guards what is kept."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.class1, self.class2 = BallLaw(setting.class1), BallLaw(setting.class2)
        self.errors = Errors(setting, self.class1, self.class2)
        self._doubts: set[str] = set()
        self.edges, self.cells = self._laid_out()

    def _laid_out(self) -> tuple[list[ExactPoint], list[Cell]]:
        edges = [ExactPoint(edge) for edge in common_edges([self.class1, self.class2])]
        return edges, cells_between(edges, self.class1, self.class2)

    @contextmanager
    def searching(self) -> Iterator[None]:
        with working(FIRST_BITS), recording(self._doubts):
            yield

    @cached_property
    def separable(self) -> bool:
        """Whether some threshold makes no error."""
        return compare(self.class1.support[1], self.class2.support[0]) <= 0

    @cached_property
    def error_free(self) -> tuple[ExactPoint, ExactPoint]:
        """The last point that never errs on class 2, and the first that never errs on class 1."""
        return ExactPoint(self.class2.support[0]), ExactPoint(self.class1.support[1])

    @property
    def is_balanced(self) -> bool:
        """Whether the two errors are equal at θl, where they do not jump."""
        return True

    def reported(self, choice: Choice) -> Choice:
        """An optimum as an answer gives it."""
        return choice

    @cached_property
    def identical(self) -> bool:
        """Whether the classes are proved to have the same density."""
        with self.searching():
            return all(cell.ratio.is_empty or _has_equal_densities(cell) for cell in self.cells)

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether reflection in θl is proved to exchange the two errors."""
        centre, edges = self.limiting.point.recognise(), [edge.exact for edge in self.edges]
        if centre is None or compare(*self.setting.weights):
            return False
        if any(compare(2 * centre - edge, image) for edge, image in zip(edges, edges[::-1], strict=True)):
            return False
        point = sp.Dummy(real=True)

        def density(law: BallLaw, after: Expr, at: Expr) -> Expr:
            return law.exactly(sp.S(law.segments.piece(law.segments.find(after)).pdf), at)

        return all(
            is_zero(density(self.class1, low, centre + point) - density(self.class2, image, centre - point))
            for low, image in zip(edges[:-1], edges[-2::-1], strict=True)
        )

    @cached_property
    def bayes_minimum(self) -> Minimum:
        goal = NominalError(self.errors)
        cells = (
            self.cells if goal.sides == (self.class1, self.class2) else cells_between(self.edges, *goal.sides)
        )
        return minimum([(goal, slope_runs(cells, goal))])

    @cached_property
    def balance(self) -> tuple[Point, Point]:
        """The ends of the set on which ε1 = ε2; they differ only across a gap in both densities."""

        first = last = bisect_left(self.edges, 0, key=self._gap_at)  # ε2 − ε1 rises from −λ1 to λ2
        if self._gap_at(self.edges[first]) == 0:
            while self.cells[last].ratio.is_empty:
                last += 1
            return self.edges[first], self.edges[last]
        root = self._balance_between(self.edges[first - 1], self.edges[first])
        return root, root

    def _gap_at(self, edge: ExactPoint) -> int:
        """The sign of ε2 − ε1."""
        return (
            sign_of(log_gap(*self.errors.at(edge, edge)[::-1]))
            or decided_sign(
                lambda: log_gap(*self.errors.at(edge, edge)[::-1]),
                lambda: is_zero(self.errors.exactly_at(b - a, edge)),
                f"the two errors are equal at {shown(edge.exact)}",
            )[0]
        )

    def _balance_between(self, low: Point, high: Point) -> Root:
        root = Root(
            lambda place: log_gap(*self.errors.at(place, place)),
            lambda point: is_zero(self.errors.exactly(b - a, point)),
            (low, high),
            False,
            low.exact,
        )
        self.errors.balanced = root
        return root

    @cached_property
    def limiting(self) -> Choice:
        """θl."""
        low, high = self.balance
        return Choice(representative(low, high), () if low is high else ((low, high),))

    @property
    def doubts(self) -> list[str]:
        """Why any ball so far was only an estimate."""
        return sorted(self._doubts | self.class1.doubts | self.class2.doubts)

    @cached_property
    def sides(self) -> dict[Branch, list[Cell]]:
        """The cells below θl, where ε1 > ε2, and those above it."""
        low, high = self.balance
        if isinstance(low, Root):
            index = [edge.exact for edge in self.edges].index(low.after)
            below, above = self.cells[index].cut_at(low)
            left, right = [*self.cells[:index], below], [above, *self.cells[index + 1 :]]
        else:
            left, right = self.cells[: self.edges.index(low)], self.cells[self.edges.index(high) :]  # type: ignore[arg-type]
        return {Branch.MIRRORED: left, Branch.PAPER: right}

    def versus_limiting_error(self, demand: Expr) -> tuple[int, int]:
        if self.identical:  # then sf1 + cdf2 = 1, which fixes the error although θl has no exact value
            first, second = self.setting.weights
            if compare(demand, first * second / (first + second)) == 0:
                return 0, FIRST_BITS
        return self.versus(demand, formulas.error(), self.limiting.point, "the limiting error")

    def versus(
        self, demand: Expr, formula: Expr, place: Point, name: str, level: str = "demand"
    ) -> tuple[int, int]:
        """The sign of demand − formula at a place, and the precision that it took."""

        def is_tie() -> bool:
            gap = self.errors.exactly_at(eps_c - formula, place, demand)
            return gap is not None and is_zero(gap)

        size = max((min(abs(r.p), r.q).bit_length() for r in demand.atoms(sp.Rational)), default=0)
        return decided_sign(
            lambda: self.errors.value(eps_c - formula, demand, place),
            is_tie,
            f"the {level} {shown(demand)} equals {name}",
            size,
        )


def _has_equal_densities(cell: Cell) -> bool:
    if not cell.ratio.is_constant:
        return False
    finite = [end for end in (cell.ratio.low, cell.ratio.high) if end not in (sp.oo, -sp.oo)]
    densities = cell.ratio.exact_densities(finite[0] if finite else sp.S.Zero)
    return densities is not None and is_zero(densities[0] - densities[1])
