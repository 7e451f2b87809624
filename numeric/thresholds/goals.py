"""The two errors of a threshold in balls, and the two costs that thresholds minimise."""

from functools import cache, cached_property

import sympy as sp
from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import bound, evaluate
from infogap.core.balls.constants import ball, is_infinite, sign_of
from infogap.core.balls.real import BALLS
from infogap.derive.notation import P, Q, a, b, eps_c, lambda1, lambda2, u, v, w
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.derive.paper.setting import Setting
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.cells import Cell, Goal
from infogap.numeric.thresholds.points import Point
from infogap.numeric.thresholds.sign_pattern import Combination


def log_gap(first: arb, second: arb) -> arb:
    """A number with the sign of first − second, and nearly linear in θ even deep in the tails."""
    if first > 0 and second > 0:
        return (first / second).log()
    sign = sign_of(first - second)
    return arb.nan() if sign is None else arb.pos_inf() * sign if sign else arb(0)


def shares_of(log_ratio: arb) -> tuple[arb, arb]:
    """p1/(p1 + p2) and p2/(p1 + p2)."""
    if is_infinite(log_ratio):
        return (arb(0), arb(1)) if log_ratio > 0 else (arb(1), arb(0))
    if log_ratio.rad() < 2**-20 and abs(log_ratio) < 2**20:  # then one exponential serves both
        ratio = log_ratio.exp()
        first = 1 / (1 + ratio)
        return first, ratio * first
    return BALLS["Expit"](-log_ratio), BALLS["Expit"](log_ratio)


def _sharper(first: arb, second: arb) -> arb:
    """Of two enclosures of one number."""
    return second if second.is_finite() and not first.rad() <= second.rad() else first


_SYMBOLS = (a, b, P, w, lambda1, lambda2, eps_c)
_SECOND_PRIOR = formulas.prior_at_demand().xreplace({a: b, b: a})


class Errors:
    """ε1 and ε2, and the derived formulas in them, at places and at exact points."""

    def __init__(self, setting: Setting, class1: BallLaw, class2: BallLaw) -> None:
        self.setting, self.class1, self.class2 = setting, class1, class2
        self._constants = setting.prior, setting.width, *setting.weights
        self._constant_balls = cache(lambda bits: tuple(map(ball, self._constants)))
        self.balanced: Point | None = None  # a place at which ε1 = ε2 is known to hold
        self._nominal = bound(formulas.error(), (a, b, P), BALLS)
        self._curve_demand = bound(formulas.curve_demand(), (a, b, u, v), BALLS)

    def at(self, a_at: Point, b_at: Point) -> tuple[arb, arb]:
        *_, first, second = self._constant_balls(ctx.prec)
        errors = first * a_at.tail(self.class1, "sf"), second * b_at.tail(self.class2, "cdf")
        if a_at is b_at is self.balanced:  # next to a jump, one of the two may have no digits
            errors = (_sharper(*errors),) * 2
        return errors

    def nominal(self, a_at: Point, b_at: Point) -> arb:
        return self._nominal(*self.at(a_at, b_at), self._constant_balls(ctx.prec)[0])[0]

    def past_nominal(self, branch: Branch, log_ratio: arb) -> bool:
        """Whether the nominal error rises away from θl, where log(p2/p1) has the given value."""
        prior, (first, second) = self.setting.prior, self.setting.weights
        level = (ball(prior) * ball(first) / (ball(1 - prior) * ball(second))).log()  # at a root of Eq. 17
        return bool(log_ratio > level if branch is Branch.PAPER else log_ratio < level)

    def evaluate(self, formula: Expr, demand: Expr, a_at: Point, b_at: Point) -> arb:
        return self._evaluate(formula, demand, *self.at(a_at, b_at))

    def value(self, formula: Expr, demand: Expr, place: Point) -> arb:
        """As `evaluate`, but it keeps its digits where all but a far tail cancels exactly."""
        direct = self.evaluate(formula, demand, place, place)
        if direct.rel_accuracy_bits() > ctx.prec // 2:
            return direct
        anchor, rest = self.anchored(formula, demand, place)
        return _sharper(direct, rest) if is_zero(anchor) else direct

    def distance(self, level: Expr, place: Point) -> arb:
        """The horizon that first allows the prior at which the error equals a level."""
        prior, formula = self.value(formulas.prior_at_demand(), level, place), self.setting.distance
        if prior > 0.5:  # then the prior of class 2 has more digits
            prior, formula = self.value(_SECOND_PRIOR, level, place), self._exchanged.distance
        return evaluate(formula, {Q: prior}, BALLS)

    @cached_property
    def _exchanged(self) -> Setting:
        return self.setting.exchanged()

    def curve_demand(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        """c(θ), where log(p2/p1) has the given value."""
        first, second = shares_of(log_ratio)
        *_, weight1, weight2 = self._constant_balls(ctx.prec)
        return self._curve_demand(*self.at(a_at, b_at), weight1 * first, weight2 * second)[0]

    def anchored(self, formula: Expr, demand: Expr, place: Point) -> tuple[Expr, arb]:
        """A formula's exact value with each tail rounded to 0 or 1, and a ball for the rest of it.

        The rest keeps its digits where it is too small to show in the sum at any precision.
        """
        tails = place.tails(self.class1)[::-1], place.tails(self.class2)
        anchors, offsets = [], []
        for weight, (tail, other) in zip(self.setting.weights, tails, strict=True):
            anchors.append(weight if tail > other else sp.S.Zero)
            offsets.append(ball(weight) * (-other if tail > other else tail))
        between = [
            ball(anchor) + offset.union(arb(0)) for anchor, offset in zip(anchors, offsets, strict=True)
        ]
        rates = (self._evaluate(formula.diff(name), demand, *between) for name in (a, b))
        return self._substitute(formula, demand, *anchors), sum(map(arb.__mul__, rates, offsets))

    def exactly(self, formula: Expr, point: Expr, demand: Expr = eps_c, *, is_before: bool = False) -> Expr:
        def tail(law: BallLaw, name: str) -> Expr:
            if not law.atoms:
                return law.exactly(getattr(law.piece_at(point), name), point)
            cdf = law.atoms.exact_cdf(point, is_before=is_before)
            return cdf if name == "cdf" else 1 - cdf

        tails = tail(self.class1, "sf"), tail(self.class2, "cdf")
        return self._substitute(formula, demand, *map(sp.Mul, self.setting.weights, tails))

    def exactly_at(self, formula: Expr, place: Point, demand: Expr = eps_c) -> Expr | None:
        """None if the place has no exact value."""
        point = place.recognise()
        return None if point is None else self.exactly(formula, point, demand, is_before=place.is_before)

    def _evaluate(self, formula: Expr, demand: Expr, *errors: arb) -> arb:
        return bound(formula, _SYMBOLS, BALLS)(*errors, *self._constant_balls(ctx.prec), ball(demand))[0]

    def _substitute(self, formula: Expr, demand: Expr, *errors: Expr) -> Expr:
        return formula.xreplace(dict(zip(_SYMBOLS, (*errors, *self._constants, demand), strict=True)))


class Cost(Goal):
    """A goal whose cost is a derived formula in the two errors."""

    errors: Errors
    formula: Expr
    demand: Expr = sp.S.Zero

    def cost(self, a_at: Point, b_at: Point) -> arb:
        """Infinite where the demand fails even at the nominal prior."""
        if self.errors.nominal(a_at, b_at) > ball(self.demand):
            return arb.pos_inf()
        return self.errors.evaluate(self.formula, self.demand, a_at, b_at)


@cache
def _nominal_rates() -> tuple[Expr, ...]:
    """The factors of u and of v in the slope of the nominal error."""
    return tuple(map(formulas.slope(formulas.error()).coeff, (u, v)))


class NominalError(Combination, Cost):
    """Eq. 4, which the Bayes threshold minimises."""

    def __init__(self, errors: Errors) -> None:
        setting, self.errors, self.formula = errors.setting, errors, formulas.error()
        rates = (rate.xreplace({P: setting.prior}) for rate in _nominal_rates())
        coefficients = list(map(sp.Mul, rates, setting.weights))
        super().__init__(coefficients, [errors.class1, errors.class2])

    def cost(self, a_at: Point, b_at: Point) -> arb:
        return self.errors.nominal(a_at, b_at)


class Fragility(Cost):
    """−α̂ on one side of θl, which the robust-satisficing threshold minimises."""

    def __init__(self, errors: Errors, demand: Expr, branch: Branch) -> None:
        self.errors, self.demand, self.branch = errors, demand, branch
        self.formula = -formulas.linear_robustness(branch)

    def slope(self, log_ratio: arb, a_at: Point, b_at: Point) -> arb:
        gap = log_gap(ball(self.demand), self.errors.curve_demand(log_ratio, a_at, b_at))
        return gap if self.branch is Branch.PAPER else -gap

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        weighted = map(sp.Mul, self.errors.setting.weights, densities)
        equation = formulas.stationarity().xreplace(dict(zip((u, v), weighted, strict=True)))
        return self.errors.exactly(equation, point, self.demand)

    def rules_out(self, cell: Cell) -> bool:
        """The nominal error is too large at the end towards θl, and only grows from there."""
        near = cell.low if self.branch is Branch.PAPER else cell.high
        is_infeasible = self.errors.nominal(near, near) > ball(self.demand)
        return is_infeasible and self.errors.past_nominal(self.branch, cell.log_ratio(near))


class Remoteness(Fragility):
    """β̂ on one side of θl, for a windfall below the Bayes error: −α̂, continued past the nominal prior."""

    def cost(self, a_at: Point, b_at: Point) -> arb:
        smaller = self.errors.at(a_at, b_at)[self.branch is Branch.MIRRORED]
        if smaller > ball(self.demand):
            return arb.pos_inf()
        return self.errors.evaluate(self.formula, self.demand, a_at, b_at)

    def rules_out(self, cell: Cell) -> bool:
        return False
