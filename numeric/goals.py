"""The two errors of a threshold in balls, and the two costs that thresholds minimise."""

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.derive import formulas
from infogap.derive.formulas import Branch
from infogap.derive.notation import P, a, b, eps_c, u, v, w
from infogap.derive.setting import Setting
from infogap.numeric.backends.balls import BALLS
from infogap.numeric.ball_law import BallLaw
from infogap.numeric.cells import Goal
from infogap.numeric.compiler import bound
from infogap.numeric.exact import ball
from infogap.numeric.places import Place, sign_of
from infogap.numeric.signs import Combination
from infogap.numeric.values import is_infinite


def log_gap(first: arb, second: arb) -> arb:
    """A number with the sign of first − second, and nearly linear in θ even deep in the tails."""
    if first > 0 and second > 0:
        return first.log() - second.log()
    sign = sign_of(first - second)
    return arb.nan() if sign is None else arb.pos_inf() * sign if sign else arb(0)


class Errors:
    """ε1 and ε2, and the derived formulas in them, at places and at exact points."""

    def __init__(self, setting: Setting, class1: BallLaw, class2: BallLaw) -> None:
        self.setting, self.class1, self.class2 = setting, class1, class2
        self.width = setting.width
        self._nominal = formulas.error()

    def at(self, a_at: Place, b_at: Place) -> tuple[arb, arb]:
        first, second = map(ball, self.setting.weights)
        return first * a_at.tails(self.class1)[1], second * b_at.tails(self.class2)[0]

    def nominal(self, a_at: Place, b_at: Place) -> arb:
        return bound(self._nominal, (a, b, P), BALLS)(*self.at(a_at, b_at), ball(self.setting.prior))[0]

    def evaluate(self, formula: Expr, demand: Expr, a_at: Place, b_at: Place) -> arb:
        constants = map(ball, (self.setting.prior, self.width, demand))
        return bound(formula, (a, b, P, w, eps_c), BALLS)(*self.at(a_at, b_at), *constants)[0]

    def curve_demand(self, log_ratio: arb, a_at: Place, b_at: Place) -> arb:
        """c(θ), where log(p2/p1) has the given value."""
        if is_infinite(log_ratio):
            first, second = (arb(0), arb(1)) if log_ratio > 0 else (arb(1), arb(0))
        else:
            first, second = BALLS["Expit"](-log_ratio), BALLS["Expit"](log_ratio)
        weight1, weight2 = map(ball, self.setting.weights)
        compiled = bound(formulas.curve_demand(), (a, b, u, v), BALLS)
        return compiled(*self.at(a_at, b_at), weight1 * first, weight2 * second)[0]

    def exactly(self, formula: Expr, point: Expr, demand: Expr = eps_c) -> Expr:
        first, second = self.setting.weights
        values = {
            a: first * self.class1.exactly(self.class1.piece_at(point).sf, point),
            b: second * self.class2.exactly(self.class2.piece_at(point).cdf, point),
        }
        return formula.xreplace({**values, P: self.setting.prior, w: self.width, eps_c: demand})


class NominalError(Combination):
    """Eq. 4, which the Bayes threshold minimises."""

    def __init__(self, errors: Errors) -> None:
        setting, self.errors = errors.setting, errors
        rate = formulas.slope(formulas.error())
        coefficients = [
            rate.coeff(name).xreplace({P: setting.prior}) * weight
            for name, weight in zip((u, v), setting.weights, strict=True)
        ]
        super().__init__(coefficients, [errors.class1, errors.class2])

    def cost(self, a_at: Place, b_at: Place) -> arb:
        return self.errors.nominal(a_at, b_at)


class Fragility(Goal):
    """−α̂ on one side of θl, which the robust-satisficing threshold minimises."""

    def __init__(self, errors: Errors, demand: Expr, branch: Branch) -> None:
        self.errors, self.demand, self.branch = errors, demand, branch

    def slope(self, log_ratio: arb, a_at: Place, b_at: Place) -> arb:
        gap = log_gap(ball(self.demand), self.errors.curve_demand(log_ratio, a_at, b_at))
        return gap if self.branch is Branch.PAPER else -gap

    def exact_slope(self, densities: tuple[Expr, Expr], point: Expr) -> Expr:
        weighted = map(sp.Mul, self.errors.setting.weights, densities)
        equation = formulas.stationarity().xreplace(dict(zip((u, v), weighted, strict=True)))
        return self.errors.exactly(equation, point, self.demand)

    def cost(self, a_at: Place, b_at: Place) -> arb:
        if self.errors.nominal(a_at, b_at) > ball(self.demand):
            return arb.pos_inf()
        return -self.errors.evaluate(formulas.linear_robustness(self.branch), self.demand, a_at, b_at)
