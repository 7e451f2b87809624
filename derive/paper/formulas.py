"""The paper's formulas, derived from its definitions (Eqs. 1 to 3) in the shorthand a, b, u, v, w.

`Classes.substitute` turns any of them into a formula for abstract or concrete densities.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache

from sympy import Abs, Add, And, Expr, Function, Integral, Piecewise, S, Symbol, cancel, oo
from sympy.logic.boolalg import Boolean

from infogap.derive.models.infogap import allowed_priors
from infogap.derive.notation import P1, P, a, alpha, b, eps_c, lambda1, lambda2, theta, u, v, w, x

p1, p2 = Function("p1", real=True), Function("p2", real=True)


@dataclass(frozen=True)
class Classes:
    """What the formulas need of two classes, as expressions in θ."""

    sf1: Expr
    cdf2: Expr
    pdf1: Expr
    pdf2: Expr

    @property
    def shorthand(self) -> dict[Symbol, Expr]:
        return {
            a: lambda1 * self.sf1,
            b: lambda2 * self.cdf2,
            u: lambda1 * self.pdf1,
            v: lambda2 * self.pdf2,
        }

    def substitute(self, formula: Expr) -> Expr:
        return formula.xreplace(self.shorthand)


ABSTRACT = Classes(Integral(p1(x), (x, theta, oo)), Integral(p2(x), (x, -oo, theta)), p1(theta), p2(theta))


class Branch(Enum):
    """Which error is larger. The appendices work on ε1 < ε2 and leave the other to "the same method"."""

    PAPER = "paper"
    MIRRORED = "mirrored"

    @property
    def other(self) -> "Branch":
        """The branch when the two classes exchange their numbers."""
        return Branch.MIRRORED if self is Branch.PAPER else Branch.PAPER

    @property
    def sign(self) -> int:
        """That of ε2 − ε1."""
        return 1 if self is Branch.PAPER else -1

    @property
    def condition(self) -> Boolean:
        return a < b if self is Branch.PAPER else a > b


@cache
def error(prior: Expr = P) -> Expr:
    """ε(θ, prior), Eq. 2; by default the nominal error, Eq. 4."""
    return prior * a + (1 - prior) * b


def worst_prior(branch: Branch) -> Expr:
    """ε is linear in the prior, so it is largest at the end of U(α) to which it slopes up."""
    lowest, highest = allowed_priors()
    slope = error(P1).diff(P1)
    gap = branch.condition.gts - branch.condition.lts
    return highest if cancel(slope / gap) > 0 else lowest


@cache
def worst_error() -> Expr:
    """The maximum of ε over U(α): the inner maximum of Eq. 3."""
    paper, mirrored = (error(worst_prior(branch)) for branch in Branch)
    return Piecewise((paper, Branch.PAPER.condition), (mirrored, True))


def unclipped_prior(branch: Branch) -> Expr:
    """The worst prior while it is still inside (0, 1)."""
    (moving,) = (end for end in worst_prior(branch).args if end.has(alpha))
    return moving


def saturated_error(branch: Branch) -> Expr:
    """The worst error once the worst prior has reached 0 or 1."""
    (bound,) = (end for end in worst_prior(branch).args if not end.has(alpha))
    return error(bound)


@cache
def linear_robustness(branch: Branch) -> Expr:
    """α̂ in its linear region: the horizon at which the worst error reaches the demand."""
    return _root(error(unclipped_prior(branch)) - eps_c, alpha)


@cache
def robustness() -> Expr:
    """α̂(ε_c, θ), Eq. 3 solved. It differs from Eq. 5 only at ε_c = max(ε1, ε2)."""
    return _by_region(S.Zero, {branch: linear_robustness(branch) for branch in Branch}, oo)


@cache
def slope(formula: Expr) -> Expr:
    """d/dθ of a formula in a and b, by the chain rule and the definitions of the errors."""
    short = {p1(theta): u / lambda1, p2(theta): v / lambda2}
    rates = {name: ABSTRACT.substitute(name).diff(theta).xreplace(short) for name in (a, b)}
    return sum(formula.diff(name) * rate for name, rate in rates.items())


@cache
def linear_robustness_derivative(branch: Branch) -> Expr:
    """∂α̂/∂θ in the linear region, Eq. 13."""
    denominator = w * (b - a) ** 2
    numerator = cancel(slope(linear_robustness(branch)) * denominator)
    return numerator.collect([u, v]) / denominator


@cache
def robustness_derivative() -> Expr:
    """∂α̂/∂θ; 0 where α̂ stays at 0 or at infinity."""
    return _by_region(S.Zero, {branch: linear_robustness_derivative(branch) for branch in Branch}, S.Zero)


@cache
def stationarity() -> Expr:
    """The left side of Eq. 8: the numerator of ∂α̂/∂θ."""
    return linear_robustness_derivative(Branch.PAPER).as_numer_denom()[0]


@cache
def curve_demand() -> Expr:
    """The operating curve c(θ): the demand at which θ is stationary, since Eq. 8 is linear in it."""
    return _root(stationarity(), eps_c)


@cache
def curve_prior() -> Expr:
    """Q(θ): the worst prior on the operating curve."""
    return cancel(prior_at_demand().subs(eps_c, curve_demand()))


@cache
def curve_robustness() -> Expr:
    """α̂ on the operating curve."""
    return Abs(horizon(Branch.MIRRORED).xreplace({P1: curve_prior()}) * w, evaluate=False) / w


@cache
def horizon(branch: Branch) -> Expr:
    """The α at which the worst prior reaches P1."""
    return _root(unclipped_prior(branch) - P1, alpha)


@cache
def prior_at_demand() -> Expr:
    """The prior at which the error of θ equals the demand: the worst prior at the horizon α̂."""
    return _root(error(P1) - eps_c, P1)


def crossing(branch: Branch, first: tuple[Expr, Expr], second: tuple[Expr, Expr]) -> Expr:
    """The α̂ at which the linear regions of two thresholds cross, Eq. 11. Each is given as (ε1, ε2)."""
    demands = [error(unclipped_prior(branch)).xreplace({a: e1, b: e2}) for e1, e2 in (first, second)]
    return _root(demands[0] - demands[1], alpha)


@cache
def odds_at_demand() -> Expr:
    """The odds of class 1 at that prior."""
    return cancel(prior_at_demand() / (1 - prior_at_demand()))


def cases_of(formula: Expr) -> Sequence[tuple[Expr, Boolean]]:
    """Those of a Piecewise. Any other formula is its own one case."""
    return formula.args if isinstance(formula, Piecewise) else [(formula, S.true)]


def _by_region(unmet: Expr, linear: dict[Branch, Expr], always_met: Expr) -> Expr:
    return Piecewise(
        (unmet, eps_c < error()),
        (always_met, And(*(eps_c >= saturated_error(branch) for branch in Branch))),
        (linear[Branch.PAPER], Branch.PAPER.condition),
        (linear[Branch.MIRRORED], True),
    )


def _root(linear: Expr, unknown: Symbol) -> Expr:
    """Solve a linear equation, keeping the grouping that `sympy.solve` would expand."""
    numerator, rate = -linear.subs(unknown, 0), linear.diff(unknown)
    assert not rate.has(unknown)
    if numerator.coeff(eps_c) == -1 or all(term.could_extract_minus_sign() for term in Add.make_args(rate)):
        numerator, rate = -numerator, -rate
    return numerator / rate.collect(w)
