"""Classes of one variable: the Bayes regions, from the certified sign of each difference of two risks."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import sympy as sp
from flint import arb
from sympy import Expr, ImmutableMatrix

from infogap.core.balls.precision import FIRST_BITS, doubt, working
from infogap.core.balls.real import BALLS
from infogap.core.balls.signs import compare
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.numeric.decisions.rules import Space, Weights, Zoned, order
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.cells import cells_between
from infogap.numeric.thresholds.points import ExactPoint, Point
from infogap.numeric.thresholds.sign_pattern import SignPattern, sign_pattern

Zone = tuple[Point, Point, int]  # its ends, and an action or a sign

_KEPT_PATTERNS = 512


class Line(Space):
    axis = "x"

    def __init__(self, laws: Sequence[Law]) -> None:
        self.laws = [BallLaw(law) for law in laws]
        self.count = len(laws)
        self.edges = [ExactPoint(edge) for edge in common_edges(self.laws)]
        self.is_stepwise = not any(
            law.segments.piece(i).pdf.has(x) for law in self.laws for i in range(len(law.segments))
        )
        self.is_rational = self.is_stepwise and all(
            each.is_Rational for pair in pairwise(self.edges) for each in self.exact_masses(*pair) or ()
        )
        self._patterns: dict[tuple[Expr, ...], SignPattern] = {}

    @property
    def doubts(self) -> set[str]:
        return set().union(*(law.doubts for law in self.laws))

    def bayes_rule(self, loss: ImmutableMatrix, weights: Weights, then: Weights | None = None) -> Zoned:
        """Each action in turn takes the places at which it beats the best so far."""
        zones: list[Zone] = [(self.edges[0], self.edges[-1], 0)]
        for rival in range(1, loss.cols):
            contested: list[Zone] = []
            for low, high, holder in zones:
                excess = loss[:, holder] - loss[:, rival]
                for start, end, sign in self._signs(
                    excess, [weights, then] if then else [weights], low, high
                ):
                    self._extend(contested, (start, end, rival if sign > 0 else holder))
            zones = contested
        cuts = [zones[0][0], *(high for _, high, _ in zones)]
        return Zoned.taking(self, cuts, [action for _, _, action in zones], loss.cols)

    def masses(self, low: Point, high: Point) -> list[arb]:
        return [mass(law, low, high) for law in self.laws]

    def exact_masses(self, low: Point, high: Point) -> list[Expr] | None:
        start, end = low.recognise(), high.recognise()
        if start is None or end is None:
            return None
        return [
            law.exactly(law.piece_at(end).cdf, end) - law.exactly(law.piece_at(start).cdf, start)
            for law in self.laws
        ]

    def flat_ratios(self) -> list[tuple[Expr, Expr]]:
        return self._flat_ratios

    @cached_property
    def _flat_ratios(self) -> list[tuple[Expr, Expr]]:
        found = []
        with working(FIRST_BITS):
            ratios = [cell.ratio for cell in cells_between(self.edges, *self.laws)]
            # Where a cut leaves a jump, B bends so sharply that a root search should start from there too.
            for left, right in pairwise(ratios):
                if left.is_constant != right.is_constant:
                    found.append((right if left.is_constant else left).exact_densities(left.high))
            for ratio in ratios:
                if not ratio.is_empty and ratio.is_constant:
                    finite = [end for end in (ratio.low, ratio.high) if end not in (sp.oo, -sp.oo)]
                    found.append(ratio.exact_densities(finite[0] if finite else sp.S.Zero))
        return [pair for pair in found if pair is not None]

    def _signs(
        self, excess: Sequence[Expr], priorities: Sequence[Weights], low: Point, high: Point
    ) -> Iterator[Zone]:
        """The sign of Σ weight·excess·density between two places; where it is 0, by the next weights."""
        coefficients = [weight * gap for weight, gap in zip(priorities[0], excess, strict=True)]
        scale = next((number for number in coefficients if number != 0), sp.S.One)
        pattern = self._pattern(tuple(number / scale for number in coefficients))
        # Multiples share a pattern, so that their cuts are known to coincide.
        side = compare(scale, sp.S.Zero)
        for (start, end), sign in zip(pairwise(pattern.cuts), pattern.signs, strict=True):
            if order(end, low) <= 0:
                continue
            start, is_last = low if order(start, low) <= 0 else start, order(end, high) >= 0
            end = high if is_last else end
            if sign == 0 and len(priorities) > 1:
                yield from self._signs(excess, priorities[1:], start, end)
            else:
                yield start, end, side * sign
            if is_last:
                return

    def _pattern(self, coefficients: tuple[Expr, ...]) -> SignPattern:
        pattern = self._patterns.get(coefficients) or self._sign_pattern(coefficients)
        if len(self._patterns) > _KEPT_PATTERNS:
            self._patterns.clear()
        self._patterns[coefficients] = pattern
        for reason in pattern.doubts:
            doubt(reason)
        return pattern

    def _sign_pattern(self, coefficients: tuple[Expr, ...]) -> SignPattern:
        return sign_pattern(coefficients, self.laws)

    def _extend(self, zones: list[Zone], zone: Zone) -> None:
        """A zone that no class reaches joins the one before it."""
        low, high, action = zone
        if zones and (zones[-1][2] == action or all(_is_void(law, low, high) for law in self.laws)):
            zones[-1] = (zones[-1][0], high, zones[-1][2])
        else:
            zones.append(zone)


def mass(law: BallLaw, low: Point, high: Point) -> arb:
    if _is_void(law, low, high) or (low.exact is not None and low.exact == high.exact):
        return arb(0)
    return BALLS["Between"](*low.tails(law), *high.tails(law))


def _is_void(law: BallLaw, low: Point, high: Point) -> bool:
    """Whether the density is 0 between two places, which a difference of two balls could never show."""
    segments = law.segments
    first, last = (segments.find(getattr(end, "after", end.exact)) for end in (low, high))
    if high.exact is not None and high.exact == segments.edges[last] and last > first:
        last -= 1
    return all(segments.piece(i).pdf == 0 for i in range(min(first, last), max(first, last) + 1))
