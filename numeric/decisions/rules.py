"""Decision rules, and the spaces that they divide.

Every space is one axis: the measurement itself, the number of an outcome, or the log likelihood ratio of
two Gaussians. So a rule is always some cuts, and the chance of each action between two of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, cached_property, cmp_to_key
from itertools import pairwise

import sympy as sp
from flint import arb, ctx
from sympy import Expr, ImmutableMatrix

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import FIRST_BITS, doubt, working
from infogap.core.balls.signs import compare, decided_sign
from infogap.derive.paper.decisions import class_risks
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.points import Point
from infogap.numeric.thresholds.sign_pattern import brief

Balls = list[list[arb]]
Weights = Sequence[Expr]  # proportional to priors


class Space(ABC):
    """K classes on one axis."""

    axis: str
    count: int
    is_stepwise = False  # whether every likelihood ratio takes finitely many values
    is_rational = False  # whether, moreover, every Bayes rule has rational masses

    @abstractmethod
    def bayes_rule(self, loss: ImmutableMatrix, weights: Weights, then: Weights | None = None) -> "Zoned":
        """The action of least risk everywhere. Ties go by the weights `then`, and then to the first."""

    @abstractmethod
    def masses(self, low: Point, high: Point) -> list[arb]:
        """The mass of each class between two places."""

    @abstractmethod
    def exact_masses(self, low: Point, high: Point) -> list[Expr] | None: ...

    @abstractmethod
    def flat_ratios(self) -> list[tuple[Expr, Expr]]:
        """For two classes, each proportion p1 : p2 that holds on a set of positive mass, or at its border."""

    def hidden_ratios(self, first: "Zoned", second: "Zoned") -> list[tuple[Expr, Expr]] | None:
        """Those that `flat_ratios` leaves out, where two rules differ; None if they are too many."""
        return []

    def marks(self, low: Point, high: Point) -> dict[str, str]:
        """The fields of a `Region` that only classes with atoms need."""
        return {}

    def boundary(self, cuts: Sequence[Expr]) -> str | None:
        """The kind of surface that these inner cuts are, if the axis is not the measurement itself."""
        return None

    @property
    def doubts(self) -> set[str]:
        return set()


class OnSheet(Point):
    """A point on one of several copies of an axis, which follow one another."""

    def __init__(self, sheet: int, point: Point) -> None:
        super().__init__()
        self.sheet, self.point, self.exact, self.is_before = sheet, point, point.exact, point.is_before

    def ball(self) -> arb:
        return self.point.ball()

    def _compute_tails(self, law: BallLaw) -> tuple[arb, arb]:
        return self.point.tails(law)


class Rule(ABC):
    """Its methods work at the precision that the caller holds."""

    @property
    @abstractmethod
    def places(self) -> Sequence[Point]:
        """The cuts of `zones`, or points that are like them."""

    @abstractmethod
    def zones(self) -> tuple[list[arb], Balls]:
        """The cuts, ends included, and the chance of each action between each two."""

    @abstractmethod
    def confusion(self) -> Balls:
        """The chance of each action (columns) within each class (rows)."""

    @property
    def exact_confusion(self) -> ImmutableMatrix | None:
        return None

    def risks(self, loss: ImmutableMatrix) -> list[arb]:
        return [dot(balls(loss.row(j)), row) for j, row in enumerate(self.confusion())]

    def exact_risks(self, loss: ImmutableMatrix) -> tuple[Expr, ...] | None:
        confusion = self.exact_confusion
        return None if confusion is None else class_risks(loss, confusion)


class Zoned(Rule):
    """A rule with definite cuts and exact chances."""

    def __init__(self, space: Space, cuts: Sequence[Point], chances: Sequence[tuple[Expr, ...]]) -> None:
        starts = [i for i, row in enumerate(chances) if i == 0 or row != chances[i - 1]]
        self.space = space
        self.cuts = (*(cuts[i] for i in starts), cuts[-1])
        self.chances = tuple(chances[i] for i in starts)
        self._confusion: dict[int, Balls] = {}

    @classmethod
    def taking(cls, space: Space, cuts: Sequence[Point], actions: Sequence[int], choices: int) -> "Zoned":
        """The rule that takes one of `choices` actions in each zone."""
        rows = [tuple(sp.Integer(i == action) for i in range(choices)) for action in range(choices)]
        return cls(space, cuts, [rows[action] for action in actions])

    @property
    def places(self) -> Sequence[Point]:
        return self.cuts

    def zones(self) -> tuple[list[arb], Balls]:
        return [cut.ball() for cut in self.cuts], [balls(row) for row in self.chances]

    def confusion(self) -> Balls:
        if ctx.prec not in self._confusion:
            masses = [self.space.masses(low, high) for low, high in pairwise(self.cuts)]
            columns = [balls(column) for column in zip(*self.chances, strict=True)]
            self._confusion[ctx.prec] = [
                [dot(row, column) for column in columns] for row in zip(*masses, strict=True)
            ]
        return self._confusion[ctx.prec]

    @cached_property
    def exact_confusion(self) -> ImmutableMatrix | None:
        masses = [self.space.exact_masses(low, high) for low, high in pairwise(self.cuts)]
        return None if None in masses else ImmutableMatrix(masses).T * ImmutableMatrix(self.chances)


class Mixed(Rule):
    """One of several rules, drawn by lot."""

    def __init__(
        self, rules: Sequence[Zoned], shares: Callable[[], list[arb]], exact: Sequence[Expr] | None
    ) -> None:
        self._rules, self._shares, self._exact = rules, shares, exact

    @cached_property
    def overlay(self) -> tuple[list[Point], list[list[tuple[Expr, ...]]]]:
        """The cuts of all the rules, and what each rule does between each two."""
        marks = [(cut, i, k) for i, rule in enumerate(self._rules) for k, cut in enumerate(rule.cuts[:-1])]
        marks.sort(key=lambda mark: cmp_to_key(order)(mark[0]))
        cuts: list[Point] = []
        zones: list[list[tuple[Expr, ...]]] = []
        current = [rule.chances[0] for rule in self._rules]
        for cut, i, k in marks:
            if not cuts or order(cuts[-1], cut):
                cuts.append(cut)
                zones.append([])
            current[i] = self._rules[i].chances[k]
            zones[-1] = list(current)
        return [*cuts, self._rules[0].cuts[-1]], zones

    @property
    def places(self) -> Sequence[Point]:
        return self.overlay[0]

    def zones(self) -> tuple[list[arb], Balls]:
        cuts, zones = self.overlay
        shares = self._shares()
        chances = [
            [
                ball(column[0]) if len(set(column)) == 1 else dot(shares, balls(column))
                for column in zip(*rows, strict=True)
            ]
            for rows in zones
        ]
        return [cut.ball() for cut in cuts], chances

    def confusion(self) -> Balls:
        shares, tables = self._shares(), [rule.confusion() for rule in self._rules]
        return [[dot(shares, cell) for cell in zip(*rows, strict=True)] for rows in zip(*tables, strict=True)]

    @cached_property
    def exact_confusion(self) -> ImmutableMatrix | None:
        tables = [rule.exact_confusion for rule in self._rules]
        if self._exact is None or any(table is None for table in tables):
            return None
        first, *rest = (share * table for share, table in zip(self._exact, tables, strict=True))
        return sum(rest, first)


class Squeezed(Rule):
    """The Bayes rule of two classes at a prior that is only known to lie in a ball.

    As the prior of class 1 rises, every cut moves one way, so the rules at the ends enclose it.
    """

    def __init__(self, ends: Callable[[], tuple[Zoned, Zoned]]) -> None:
        self._ends = ends

    @property
    def places(self) -> Sequence[Point]:
        return self._ends()[0].cuts

    def zones(self) -> tuple[list[arb], Balls]:
        first, second = self._ends()
        cuts, chances = first.zones()
        if first.chances != second.chances:
            return [arb.nan()] * len(cuts), chances
        return list(map(_hull, cuts, second.zones()[0])), chances

    def confusion(self) -> Balls:
        # The mass of one action need not be monotone in the prior, but that on one side of each cut is.
        first, second = self._ends()
        if first.chances != second.chances:
            return [[arb.nan() for _ in row] for row in first.confusion()]
        slack = [arb(0)] * first.space.count
        for cuts in zip(first.cuts[1:-1], second.cuts[1:-1], strict=True):
            if cuts[0].exact is None or cuts[0].exact != cuts[1].exact:
                moved = first.space.masses(*cuts)
                slack = [total + abs(mass) for total, mass in zip(slack, moved, strict=True)]
        return [
            [
                cell if cell.is_zero() and other.is_zero() else cell + spare.union(-spare)
                for cell, other in zip(row, others, strict=True)
            ]
            for row, others, spare in zip(first.confusion(), second.confusion(), slack, strict=True)
        ]

    def risks(self, loss: ImmutableMatrix) -> list[arb]:
        first, second = (rule.risks(loss) for rule in self._ends())
        return list(map(_hull, first, second))


def balls(constants: Sequence[Expr]) -> list[arb]:
    return [ball(constant) for constant in constants]


def dot(left: Sequence[arb], right: Sequence[arb]) -> arb:
    return sum((first * second for first, second in zip(left, right, strict=True)), arb(0))


def order(left: Point, right: Point) -> int:
    """-1, 0 or 1. Points that neither balls nor algebra can tell apart count as one, with a doubt."""

    def are_equal() -> bool:
        first, second = left.recognise(), right.recognise()
        return first is not None and second is not None and first - second == 0

    if isinstance(left, OnSheet) and isinstance(right, OnSheet):
        return left.sheet - right.sheet or order(left.point, right.point)
    if left is right:
        return 0
    if left.exact is not None and right.exact is not None:
        return compare(left.exact, right.exact) or right.is_before - left.is_before
    try:
        with working(FIRST_BITS):
            side, _ = decided_sign(lambda: left.ball() - right.ball(), are_equal, "two cuts coincide")
            return side
    except Undecided:
        doubt(f"two boundaries near {brief(left)} could not be told apart")
        return 0


def risk_sign(difference: Callable[[], arb], exact: Callable[[], Expr | None], question: str) -> int:
    """The sign of a difference of risks. `exact` gives it as a constant, if it has one."""
    exact = cache(exact)

    def enclose() -> arb:
        enclosure = difference()
        value = exact() if enclosure.contains(0) else None
        return ball(value) if value is not None and value.is_Rational else enclosure

    return decided_sign(enclose, lambda: (value := exact()) is not None and is_zero(value), question)[0]


def _hull(first: arb, second: arb) -> arb:
    return first if first == second else first.union(second)
