"""The vocabulary of claims about K classes and N actions, for every K and N. Both are numbered from 0.

The formulas of `derive` sum over a list of classes. Given one general class, each gives its general term.
"""

import sympy as sp
from sympy import Expr, Function, ImmutableMatrix, Lambda
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import each, summed
from infogap.core.language.logic import Both, Index, abbreviation, cases, equal, ordered
from infogap.derive.paper import decisions

K, N, X, i, j, k, n, y = (Index(name, real=True) for name in "KNXijkny")
# By class: the prior, the density at x, the posterior and the risk. By class and action: the loss.
PRIORS, DENSITIES, BELIEFS, RISKS, LOSS = (Function(name, real=True) for name in "PpqrL")

_right, _wrong = decisions.zero_one_loss(2).row(0)
zero_one = abbreviation(
    "zero_one", (j, i), cases((_right, equal(j, i)), (_wrong, sp.true)), "L01(#0, #1)", "L_{01}(#0, #1)"
)


def is_distribution(index: Index, count: Expr, term: Expr) -> Boolean:
    return Both(each(index, count, ordered(0, term)), equal(summed(index, count, term), 1))


def cost(loss: Expr, belief: Expr) -> Expr:
    """The share of class j in the conditional risk of an action."""
    (term,) = decisions.conditional_risks(ImmutableMatrix([loss]), [belief])
    return term


def conditional_risk(loss: Expr, belief: Expr) -> Expr:
    return summed(j, K, cost(loss, belief))


def overall_risk(prior: Expr, risk: Expr, count: Expr = K) -> Expr:
    return summed(j, count, decisions.overall_risk([prior], [risk]))


def listed(numbers: str) -> Lambda:
    """For an example: a function of the class."""
    *first, last = map(sp.Rational, numbers.split())
    return Lambda(j, cases(*((value, equal(j, place)) for place, value in enumerate(first)), (last, sp.true)))
