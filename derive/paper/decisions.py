"""Decisions among K classes and A actions: posteriors, risks, rejection, and the worst risk over priors.

A loss matrix has a row per true class and a column per action. Any argument may be symbolic.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp
from sympy import Add, Expr, ImmutableMatrix, Max, Min, S, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.atoms import Phi
from infogap.core.language.rewriting import filled
from infogap.derive.notation import P, alpha, lambda1, lambda2, theta, x
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Classes

q = Symbol("q", real=True)  # the posterior of class 1
d1, d2 = sp.symbols("d1 d2", positive=True)  # the cost of rejecting a member of each class
t = Symbol("t", positive=True)  # reject where no posterior reaches this
delta = Symbol("delta", positive=True)  # the Mahalanobis distance between two Gaussian classes
P_low, P_high = sp.symbols("P_low P_high", nonnegative=True)  # the ends of an interval of priors


def posteriors(priors: Sequence[Expr], densities: Sequence[Expr]) -> tuple[Expr, ...]:
    """P(C_j | x), by Bayes' rule."""
    joint = [prior * density for prior, density in zip(priors, densities, strict=True)]
    return tuple(share / Add(*joint) for share in joint)


def zero_one_loss(classes: int) -> ImmutableMatrix:
    return ImmutableMatrix(sp.ones(classes) - sp.eye(classes))


def weighted_loss(weights: Sequence[Expr] = (lambda1, lambda2)) -> ImmutableMatrix:
    """The paper's problem as a loss matrix: any error on class j costs λ_j."""
    return ImmutableMatrix(sp.diag(*weights) * zero_one_loss(len(weights)))


def with_reject(loss: ImmutableMatrix, costs: Sequence[Expr]) -> ImmutableMatrix:
    """Rejection as one more action, with a cost for each class."""
    return loss.row_join(ImmutableMatrix(costs))


def conditional_risks(loss: ImmutableMatrix, beliefs: Sequence[Expr]) -> tuple[Expr, ...]:
    """R(a_i | x) = Σ_j L_ji·P(C_j | x) for each action."""
    return tuple(ImmutableMatrix([list(beliefs)]) * loss)


def class_risks(loss: ImmutableMatrix, confusion: ImmutableMatrix) -> tuple[Expr, ...]:
    """r_j, the expected loss within each class; confusion[j, i] is the chance of action i in class j."""
    return tuple(loss.row(j).dot(confusion.row(j)) for j in range(loss.rows))


def overall_risk(priors: Sequence[Expr], risks: Sequence[Expr]) -> Expr:
    """Σ_j P_j·r_j. For two classes under `weighted_loss` it is Eq. 2."""
    return Add(*(prior * risk for prior, risk in zip(priors, risks, strict=True)))


def prior_bounds(priors: Sequence[Expr], widths: Sequence[Expr]) -> list[tuple[Expr, Expr]]:
    """The ends of |Q_j − P_j| ≤ α·w_j for Q_j ≥ 0; that the Q_j sum to 1 keeps each below 1."""
    return [
        (Max(0, p - alpha * width, evaluate=False), p + alpha * width)
        for p, width in zip(priors, widths, strict=True)
    ]


def worst_priors(bounds: Sequence[tuple[Expr, Expr]]) -> tuple[Expr, ...]:
    """The worst priors within bounds, for classes in order of falling risk: filled in turn from below."""
    spare, priors = 1 - Add(*(low for low, _ in bounds)), []
    for low, high in bounds:
        priors.append(low + Min(high - low, Max(0, spare, evaluate=False), evaluate=False))
        spare -= high - low
    return tuple(priors)


def worst_risk(bounds: Sequence[tuple[Expr, Expr]], risks: Sequence[Expr]) -> Expr:
    """The maximum of the overall risk over the priors within bounds, for risks[0] ≥ risks[1] ≥ …."""
    return overall_risk(worst_priors(bounds), risks)


def interval_worst_error() -> Expr:
    """The maximum of Eq. 2 over P_low ≤ P1 ≤ P_high, which Γ-minimax minimises. Eq. 2 is linear in P1."""
    return Max(formulas.error(P_low), formulas.error(P_high))


def interval_threshold(bayes_low: Expr, limiting: Expr, bayes_high: Expr) -> Expr:
    """The Γ-minimax threshold if the likelihood ratio rises: θl clipped to [θb(P_low), θb(P_high)]."""
    return Min(Max(limiting, bayes_low), bayes_high)


@cache
def reject_band() -> tuple[Expr, Expr]:
    """The posteriors of class 1 between which rejecting costs less than either answer."""
    say1, say2, reject = conditional_risks(with_reject(weighted_loss(), (d1, d2)), (q, 1 - q))
    low, high = (sp.solve(answer - reject, q, simplify=False)[0] for answer in (say2, say1))
    return low, high


class ErrorReject(NamedTuple):
    """A point of the error-reject curve; both rates are fractions of all cases."""

    cuts: tuple[Expr, Expr]
    error: Expr
    rejected: Expr
    valid_when: Boolean = t >= S.Half


def error_reject(classes: Classes, low: Expr, high: Expr) -> ErrorReject:
    """The rule that says class 1 below `low`, class 2 above `high`, and rejects between them."""
    sf1, cdf2 = classes.sf1, classes.cdf2
    wrong = (filled(sf1, {theta: high}), filled(cdf2, {theta: low}))
    rejected = (filled(sf1, {theta: low}) - wrong[0], filled(cdf2, {theta: high}) - wrong[1])
    return ErrorReject((low, high), overall_risk((P, 1 - P), wrong), overall_risk((P, 1 - P), rejected))


@cache
def gaussian_error_reject() -> ErrorReject:
    """For Gaussians of equal covariance and t ≥ ½. Along their discriminant they are N(0, 1) and N(δ, 1)."""
    densities = [Phi(x - mean).diff(x) for mean in (S.Zero, delta)]
    log_odds = sp.expand(sp.log(sp.powsimp(densities[0] / densities[1])), force=True) + sp.log(P / (1 - P))
    low, high = (sp.solve(log_odds - side * sp.log(t / (1 - t)), x, simplify=False)[0] for side in (1, -1))
    pdf1, pdf2 = (density.subs(x, theta) for density in densities)
    return error_reject(Classes(Phi(-theta), Phi(theta - delta), pdf1, pdf2), low, high)
