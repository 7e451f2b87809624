"""Least favourable priors for three classes or more.

The Bayes rule at any priors gives a plane that touches B from above. A linear programme over the planes
found so far proposes the next priors, and its duals are a lottery over their rules. That lottery bounds the
optimum from one side, and B at any priors bounds it from the other, so the two bounds are the certificate.
With finitely many likelihood ratios and rational data they meet exactly, after finitely many steps: this is
the linear programme over all randomised rules, solved by generating its columns.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.language.numbers import exact_number
from infogap.core.language.printing import shown
from infogap.derive.paper.stakes import Interval, read_intervals
from infogap.errors import InputError, Undecided
from infogap.numeric.decisions.active_set import ActiveSet
from infogap.numeric.decisions.game import Game, Optimum, Search
from infogap.numeric.decisions.robustness import horizon, worst_risk
from infogap.numeric.decisions.rules import Mixed, Rule, Zoned, balls, dot, risk_sign
from infogap.numeric.decisions.simplex import Programme

MAX_STEPS = 3_000
_GUARD_BITS = 36
_POLISHES = 8
_NEGLIGIBLE = arb(2) ** -20_000
_CAVEAT = "the rule and the worst priors attain the optimum to every digit, but their own digits are unproved"


@dataclass(frozen=True)
class Plane:
    priors: list[fmpq]
    rule: Zoned
    risks: list[fmpq]  # rounded, unless the search is exact


class ManyClasses(Game):
    def minimax(self, intervals: Sequence[Interval]) -> Search:
        if not all(end.is_Rational for interval in intervals for end in interval):
            raise InputError("with three classes or more, intervals of priors must have rational ends")
        return self._peak if tuple(intervals) == self._peak.intervals else _Minimax(self, intervals)

    def is_guaranteed(self, demand: Expr) -> bool:
        def margin() -> arb:
            return ball(demand) - self._peak(enough=ball(demand)).value

        def exact() -> Expr | None:
            risks = self._peak().rule.exact_risks(self.stakes.loss)
            if risks is None or not all(risk.is_Rational for risk in risks):
                return None
            return demand - max(risks) if self._peak.is_exact or demand == max(risks) else None

        return risk_sign(margin, exact, f"the demand {shown(demand)} equals the minimax risk") >= 0

    def most_robust(self, demand: Expr) -> Search:
        return _MostRobust(self, demand, self._peak.best)

    @cached_property
    def _peak(self) -> "_Minimax":
        return _Minimax(self, read_intervals(None, self.space.count))


class _Search(ABC):
    """The programme has a variable for each prior, and a last one, s, which it minimises.

    Each prior lies between low − s·width and high + s·width.
    """

    best: Plane  # the one that concedes most
    demand: Expr | None = None

    def __init__(self, game: Game, intervals: Sequence[Interval], widths: Sequence[Expr]) -> None:
        self.space, self.stakes, self.loss = game.space, game.stakes, game.stakes.loss
        self.intervals, self.widths = tuple(intervals), widths
        data = [*self.loss, *widths, *(end for interval in intervals for end in interval), self.demand]
        self.is_exact = self.space.is_rational and all(item is None or item.is_Rational for item in data)
        self._bits = 0
        self._planes: list[Plane] = []

    @abstractmethod
    def constraint(self, plane: Plane) -> tuple[list[fmpq], fmpq]: ...

    @abstractmethod
    def attained(self, rule: Rule) -> arb:
        """What a rule is proved to achieve."""

    @abstractmethod
    def conceded(self, plane: Plane) -> arb:
        """What no rule can improve on, given B at the priors of a plane."""

    @abstractmethod
    def concedes_more(self, plane: Plane, other: Plane) -> bool: ...

    @abstractmethod
    def limits(self) -> list[tuple[fmpq, fmpq]]:
        """Where priors must lie for `conceded` to hold."""

    def __call__(self, enough: arb | None = None) -> Optimum:
        """Close the gap between the two bounds, or stop as soon as `enough` lies outside it."""
        self._start()
        polishes, next_polish = 0 if self.space.is_stepwise else _POLISHES, self.space.count + 1
        for step in range(1, MAX_STEPS):
            point, duals = self._programme.solve()
            lottery, is_new = self._lottery(duals), self._add(point[:-1])
            if self.is_exact and not is_new:
                return Optimum(lottery, list(map(arb, point[:-1])), self.attained(lottery))
            if polishes and (step >= next_polish or not is_new):
                polishes, next_polish = polishes - 1, 2 * step + 1
                if smooth := self._active(point).polish(point):
                    self._add(list(map(_rounded, smooth)))
            if self.is_exact and enough is None:
                continue
            for rule in (self.best.rule, lottery):
                value = self.conceded(self.best).union(self.attained(rule))
                is_tight = not self.is_exact and value.rel_accuracy_bits() >= ctx.prec - _GUARD_BITS
                is_enough = enough is not None and not value.overlaps(enough)
                if is_tight or is_enough or (rule is lottery and not is_new):
                    return Optimum(rule, list(map(arb, self.best.priors)), value, _CAVEAT)
        raise Undecided(f"the least favourable priors were not found within {MAX_STEPS:,} steps")

    def height(self, plane: Plane) -> arb:
        """B at the priors of a plane."""
        return dot(list(map(arb, plane.priors)), plane.rule.risks(self.loss))

    def _start(self) -> None:
        """Rounded planes serve only up to the precision at which they were found."""
        if self._bits and (self.is_exact or self._bits >= ctx.prec):
            return
        count = self.space.count
        self._bits, self._rules = ctx.prec, dict[int, Zoned]()
        self._programme = Programme([fmpq(0)] * count + [fmpq(1)])
        self._bounds = [
            (_fraction(low), _fraction(high), _fraction(width))
            for (low, high), width in zip(self.intervals, self.widths, strict=True)
        ]
        for side in (1, -1):
            self._programme.require([side] * count + [0], side)
            for j, (low, high, width) in enumerate(self._bounds):
                row = [*(side * (i == j) for i in range(count)), width]
                self._programme.require(row, low if side > 0 else -high)
        known = [self.best, *self._planes[-2 * count :]] if self._planes else []
        self._planes = []
        for priors in (list(map(_fraction, self.stakes.priors)), *(plane.priors for plane in known)):
            self._add(priors)

    def _plane(self, priors: Sequence[fmpq]) -> Plane:
        if not self.space.is_stepwise:  # or their numerators would grow with every step
            priors = [_rounded(arb(prior)) for prior in priors]
        priors = _within(priors, self.limits())
        weights = list(map(exact_number, priors))
        rule = self.space.bayes_rule(self.loss, weights, self.stakes.priors if 0 in weights else None)
        exact = rule.exact_risks(self.loss) if self.is_exact else None
        risks = map(_fraction, exact) if exact else map(_rounded, rule.risks(self.loss))
        return Plane(priors, rule, list(risks))

    def _add(self, priors: Sequence[fmpq]) -> bool:
        """Add the plane at some priors, and say whether it is a new one."""
        plane = self._plane(priors)
        if not self._planes or self.concedes_more(plane, self.best):
            self.best = plane
        is_new = all(plane.risks != other.risks for other in self._planes)
        if is_new:
            self._planes.append(plane)
            self._rules[self._programme.require(*self.constraint(plane))] = plane.rule
        return is_new

    def _active(self, point: Sequence[fmpq]) -> ActiveSet:
        bound: dict[int, tuple[arb, arb]] = {}
        for j, (low, high, width) in enumerate(self._bounds):
            for start, rate in ((fmpq(0), fmpq(0)), (low, -width), (high, width)):
                if point[j] == start + rate * point[-1]:
                    bound.setdefault(j, (arb(start), arb(rate)))
        floor = reduce(arb.min, balls(self.loss))

        def risks(priors: Sequence[arb]) -> list[arb]:
            return [arb(risk) - floor for risk in self._plane(list(map(_rounded, priors))).risks]

        return ActiveSet(bound, risks, None if self.demand is None else ball(self.demand) - floor)

    def _lottery(self, duals: dict[int, fmpq]) -> Rule:
        drawn = {key: share for key, share in duals.items() if key in self._rules and share > 0}
        if not drawn:
            return self._planes[0].rule
        shares = [exact_number(share / sum(drawn.values())) for share in drawn.values()]
        return Mixed([self._rules[key] for key in drawn], lambda: balls(shares), shares)


class _Minimax(_Search):
    """s is how far the worst risk lies below a ceiling."""

    def __init__(self, game: Game, intervals: Sequence[Interval]) -> None:
        super().__init__(game, intervals, [sp.S.Zero] * game.space.count)
        self._ceiling = 1 + 2 * max(abs(_fraction(entry)) for entry in self.loss)

    def constraint(self, plane: Plane) -> tuple[list[fmpq], fmpq]:
        return [*plane.risks, fmpq(1)], self._ceiling

    def attained(self, rule: Rule) -> arb:
        return worst_risk(rule.risks(self.loss), self.intervals)

    def conceded(self, plane: Plane) -> arb:
        return self.height(plane)

    def concedes_more(self, plane: Plane, other: Plane) -> bool:
        return not self.height(plane) < self.height(other)

    def limits(self) -> list[tuple[fmpq, fmpq]]:
        return [(low, high) for low, high, _ in self._bounds]


class _MostRobust(_Search):
    """s is the horizon α. `summit` is a plane at whose priors B exceeds the demand."""

    demand: Expr

    def __init__(self, game: Game, demand: Expr, summit: Plane) -> None:
        self.demand, self._summit = demand, summit
        super().__init__(game, [(prior, prior) for prior in game.stakes.priors], game.stakes.widths)

    def constraint(self, plane: Plane) -> tuple[list[fmpq], fmpq]:
        return [*plane.risks, fmpq(0)], _fraction(self.demand)

    def attained(self, rule: Rule) -> arb:
        return horizon(rule.risks(self.loss), ball(self.demand), self.stakes)

    def conceded(self, plane: Plane) -> arb:
        """B is concave, so on the way to the summit it reaches the demand no later than its chord does."""
        short = (ball(self.demand) - self.height(plane)).max(0)
        share = short / (short + self.height(self._summit) - ball(self.demand))
        reached = (q + share * (top - q) for q, top in zip(plane.priors, self._summit.priors, strict=True))
        gaps = zip(reached, balls(self.stakes.priors), balls(self.widths), strict=True)
        return reduce(arb.max, (abs(q - prior) / width for q, prior, width in gaps))

    def concedes_more(self, plane: Plane, other: Plane) -> bool:
        return not self.conceded(plane) > self.conceded(other)

    def limits(self) -> list[tuple[fmpq, fmpq]]:
        return [(fmpq(0), fmpq(1))] * self.space.count


def _within(priors: Sequence[fmpq], limits: Sequence[tuple[fmpq, fmpq]]) -> list[fmpq]:
    """Priors nearby that keep to their limits and sum to 1. The largest move first."""
    moved = [min(max(prior, low), high) for prior, (low, high) in zip(priors, limits, strict=True)]
    for j in sorted(range(len(moved)), key=moved.__getitem__, reverse=True):
        moved[j] = min(max(moved[j] + 1 - sum(moved), limits[j][0]), limits[j][1])
    return moved


def _rounded(number: arb) -> fmpq:
    if not number.is_finite():
        raise Undecided("the risk of a rule could not be evaluated")
    return fmpq(0) if abs(number) < _NEGLIGIBLE else number.mid().fmpq()


def _fraction(constant: Expr) -> fmpq:
    return fmpq(constant.p, constant.q) if constant.is_Rational else _rounded(ball(constant))
