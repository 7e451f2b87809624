"""The Bayes, limiting and robust-satisficing thresholds, each proved to be the global optimum."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.constants import working
from infogap.core.balls.precision import bits_for, recording, rising
from infogap.core.balls.values import Value, to_digits
from infogap.core.language.algebra import ball, is_zero
from infogap.core.reading import compare, shown
from infogap.derive.notation import a, b, eps_c
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.answers import GUARANTEED, INFEASIBLE, TRADEOFF, Robust, Threshold
from infogap.numeric.thresholds.cells import SEARCH_BITS, Cell, cells_between, search
from infogap.numeric.thresholds.goals import Errors, Fragility, NominalError, log_gap
from infogap.numeric.thresholds.optima import Minimum, minimum, representative
from infogap.numeric.thresholds.points import ExactPoint, Point, Root, sign_of


class Solver:
    """One problem. What is learnt about it is kept, and holding the precision lock guards that too."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.class1, self.class2 = BallLaw(setting.class1), BallLaw(setting.class2)
        self.errors = Errors(setting, self.class1, self.class2)
        self.edges = [ExactPoint(edge) for edge in common_edges([self.class1, self.class2])]
        self.cells = cells_between(self.edges, self.class1, self.class2)
        self._doubts: set[str] = set()

    @contextmanager
    def searching(self) -> Iterator[None]:
        with working(SEARCH_BITS), recording(self._doubts):
            yield

    @cached_property
    def separable(self) -> bool:
        """Whether some threshold makes no error."""
        return compare(self.class1.support[1], self.class2.support[0]) <= 0

    @cached_property
    def identical(self) -> bool:
        """Whether the classes are proved to have the same density."""
        with self.searching():
            return all(cell.ratio.is_empty or _has_equal_densities(cell) for cell in self.cells)

    @property
    def notes(self) -> list[str]:
        """What is degenerate about the problem."""
        if self.separable:
            return ["The classes are separable: a threshold between them makes no error, whatever the prior."]
        if self.identical:
            return ["The classes are identical: the measurement says nothing about the class."]
        return []

    def bayes(self, digits: int) -> Threshold:
        with self.searching():
            best = self.bayes_minimum
            return self._threshold(best.place, best.ties, best.doubts, digits)

    def limiting(self, digits: int) -> Threshold:
        with self.searching():
            return self._threshold(self.limiting_point, self._limiting_ties, (), digits)

    def nominal(self, threshold: Expr, digits: int) -> Threshold:
        with self.searching():
            return self._threshold(ExactPoint(threshold), (), (), digits)

    def robust(self, demand: Expr, digits: int) -> Robust:
        """The threshold that maximises α̂ at a demand, Eq. 7."""
        with self.searching():
            bits_for(digits)
            bayes = self.bayes_minimum
            above_bayes, bits = self._versus(demand, formulas.error(), bayes.place, "the Bayes error")
            if above_bayes < 0:
                return self._robust(INFEASIBLE, None, demand, digits, doubts=bayes.doubts)
            above_limit, more_bits = self._versus_limiting_error(demand)
            if above_limit >= 0:
                return self._robust(GUARANTEED, self.limiting_point, demand, digits, ties=self._limiting_ties)
            if above_bayes == 0:
                return self._robust(TRADEOFF, bayes.place, demand, digits, None, bayes.ties, bayes.doubts)
            best = self._most_robust(demand, max(bits, more_bits))
            assert isinstance(best.goal, Fragility)
            return self._robust(
                TRADEOFF, best.place, demand, digits, best.goal.branch, best.ties, best.doubts
            )

    def robustness(self, demand: Expr, threshold: Expr, digits: int) -> Robust:
        """α̂ of a given threshold, Eq. 3."""
        with self.searching():
            place = ExactPoint(threshold)
            above_nominal, _ = self._versus(demand, formulas.error(), place, "the nominal error")
            if above_nominal < 0:
                return self._robust(INFEASIBLE, place, demand, digits)
            for branch in Branch:
                if self._versus(demand, formulas.saturated_error(branch), place, "an error")[0] < 0:
                    return self._robust(TRADEOFF, place, demand, digits, branch if above_nominal else None)
            return self._robust(GUARANTEED, place, demand, digits)

    @cached_property
    def bayes_minimum(self) -> Minimum:
        goal = NominalError(self.errors)
        cells = (
            self.cells if goal.sides == (self.class1, self.class2) else cells_between(self.edges, *goal.sides)
        )
        return minimum([(goal, search(cells, goal))])

    @cached_property
    def balance(self) -> tuple[Point, Point]:
        """The ends of the set on which ε1 = ε2; they differ only across a gap in both densities."""

        def sign_at(edge: ExactPoint) -> int:
            return _decide(
                lambda: log_gap(*self.errors.at(edge, edge)[::-1]),
                lambda: is_zero(self.errors.exactly(b - a, edge.exact)),
                f"the two errors are equal at {shown(edge.exact)}",
            )[0]

        first = last = bisect_left(self.edges, 0, key=sign_at)  # ε2 − ε1 rises from −λ1 to λ2
        if sign_at(self.edges[first]) == 0:
            while self.cells[last].ratio.is_empty:
                last += 1
            return self.edges[first], self.edges[last]
        root = Root(
            lambda place: log_gap(*self.errors.at(place, place)),
            lambda point: is_zero(self.errors.exactly(b - a, point)),
            (self.edges[first - 1], self.edges[first]),
            False,
            self.edges[first - 1].exact,
        )
        self.errors.balanced = root
        return root, root

    @cached_property
    def limiting_point(self) -> Point:
        return representative(*self.balance)

    @property
    def _limiting_ties(self) -> tuple[tuple[Point, Point], ...]:
        low, high = self.balance
        return () if low is high else ((low, high),)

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

    def _most_robust(self, demand: Expr, bits: int) -> Minimum:
        goals = {branch: Fragility(self.errors, demand, branch) for branch in Branch}
        return minimum(
            [(goals[side], search(cells, goals[side], bits)) for side, cells in self.sides.items()], bits
        )

    def _versus_limiting_error(self, demand: Expr) -> tuple[int, int]:
        if self.identical:  # then sf1 + cdf2 = 1, which fixes the error although θl has no exact value
            first, second = self.setting.weights
            if compare(demand, first * second / (first + second)) == 0:
                return 0, SEARCH_BITS
        return self._versus(demand, formulas.error(), self.limiting_point, "the limiting error")

    def _versus(self, demand: Expr, formula: Expr, place: Point, name: str) -> tuple[int, int]:
        """The sign of demand − formula at a place, and the precision that it took."""

        def is_tie() -> bool:
            point = place.recognise()
            return point is not None and is_zero(self.errors.exactly(eps_c - formula, point, demand))

        size = max((min(abs(r.p), r.q).bit_length() for r in demand.atoms(sp.Rational)), default=0)
        return _decide(
            lambda: self.errors.value(eps_c - formula, demand, place),
            is_tie,
            f"the demand {shown(demand)} equals {name}",
            size,
        )

    def _threshold(
        self, place: Point, ties: tuple[tuple[Point, Point], ...], doubts: tuple[str, ...], digits: int
    ) -> Threshold:
        values = self._values(
            lambda: {"threshold": place.ball(), "error": self.errors.nominal(place, place)}, doubts, digits
        )
        return Threshold(**values, ties=self._intervals(ties, digits), doubts=self._all_doubts(doubts))

    def _robust(
        self,
        regime: str,
        place: Point | None,
        demand: Expr,
        digits: int,
        branch: Branch | None = None,
        ties: tuple[tuple[Point, Point], ...] = (),
        doubts: tuple[str, ...] = (),
    ) -> Robust:
        """A trade-off with no branch is a demand that equals the nominal error exactly."""

        def compute() -> dict[str, arb]:
            found = {"robustness": arb.pos_inf() if regime == GUARANTEED else arb(0)}
            if place is not None:
                found["threshold"] = place.ball()
            if place is not None and branch is not None:
                found["robustness"] = self.errors.value(formulas.linear_robustness(branch), demand, place)
                found["worst_prior"] = self.errors.value(formulas.prior_at_demand(), demand, place)
            elif regime == TRADEOFF:
                found["worst_prior"] = ball(self.setting.prior)
            return found

        values = self._values(compute, doubts, digits)
        return Robust(
            regime=regime,
            threshold=values.get("threshold"),
            robustness=values["robustness"],
            worst_prior=values.get("worst_prior"),
            ties=self._intervals(ties, digits),
            doubts=self._all_doubts(doubts),
        )

    def _values(
        self, compute: Callable[[], dict[str, arb]], doubts: tuple[str, ...], digits: int
    ) -> dict[str, Value]:
        values = to_digits(compute, digits)
        for value in values.values():
            value.certified = not self._all_doubts(doubts)
        return values

    def _intervals(
        self, ties: tuple[tuple[Point, Point], ...], digits: int
    ) -> tuple[tuple[Value, Value], ...]:
        ends = to_digits(lambda: {end: end.ball() for pair in ties for end in pair}, digits) if ties else {}
        return tuple((ends[low], ends[high]) for low, high in ties)

    def _all_doubts(self, own: tuple[str, ...]) -> tuple[str, ...]:
        return (*own, *sorted(self._doubts | self.class1.doubts | self.class2.doubts))


def _has_equal_densities(cell: Cell) -> bool:
    if not cell.ratio.is_constant:
        return False
    finite = [end for end in (cell.ratio.low, cell.ratio.high) if end not in (sp.oo, -sp.oo)]
    densities = cell.ratio.exact_densities(finite[0] if finite else sp.S.Zero)
    return densities is not None and is_zero(densities[0] - densities[1])


def _decide(
    difference: Callable[[], arb], is_tie: Callable[[], bool], question: str, size: int = 0
) -> tuple[int, int]:
    """A sign from balls, or a tie from algebra, and the precision that it took. It never loops."""
    for attempt, bits in enumerate(dict.fromkeys([SEARCH_BITS, *rising(SEARCH_BITS + size)])):
        with working(bits):
            sign = sign_of(difference())
            if sign is not None or (attempt < 3 and is_tie()):
                return sign or 0, bits
    raise Undecided(f"it is undecided whether {question}: they agree to {bits:,} bits")
