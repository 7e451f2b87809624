"""Decision rules as functions: the chance of each action at each x. They need not be thresholds.

x serves only as a label here, so these claims hold in any number of dimensions.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

import sympy as sp
from sympy import Expr, Function, Lambda, Rational
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Both, If, equal, least, ordered, rising, x
from infogap.proofs.checker.claims import Claim, Solve

Rule = Sequence[type[Function]]


def numbered(stem: str, count: int) -> tuple[sp.Symbol, ...]:
    return tuple(sp.Symbol(f"{stem}{number}", real=True) for number in range(1, count + 1))


def functions(stem: str, count: int) -> Rule:
    return [Function(f"{stem}{number}", real=True) for number in range(1, count + 1)]


def chances(rule: Rule, point: Expr) -> list[Expr]:
    return [action(point) for action in rule]


def mean(weights: Sequence[Expr], costs: Sequence[Expr]) -> Expr:
    return sp.Add(*(weight * cost for weight, cost in zip(weights, costs, strict=True)))


def is_distribution(weights: Sequence[Expr]) -> Boolean:
    return Both(*(ordered(0, weight) for weight in weights), equal(sum(weights), 1))


def takes_least(weights: Sequence[Expr], costs: Sequence[Expr]) -> Boolean:
    """No chance goes to an action that another beats."""
    pairs = permutations(range(len(costs)), 2)
    return Both(*(If(rising(costs[j], costs[i]), equal(weights[i], 0)) for i, j in pairs))


def above_floor(weights: Sequence[Expr], costs: Sequence[Expr], floor: Expr) -> list[tuple[Expr, Expr]]:
    """The products whose signs put a mean above a floor."""
    return [
        (sum(weights) - 1, floor),
        *((weight, cost - floor) for weight, cost in zip(weights, costs, strict=True)),
    ]


@cache
def mixing_gains_nothing(actions: int) -> Claim:
    """Its symbols are the costs k, the chances r of a least-cost rule, and the chances d of any other."""
    costs, best, other = (numbered(stem, actions) for stem in "krd")
    return Claim(
        ordered(mean(best, costs), mean(other, costs)),
        {"best": Both(is_distribution(best), takes_least(best, costs)), "other": is_distribution(other)},
        [rising(mean(best, costs), mean(other, costs))],
        id=f"least-of-{actions}",
        title=f"No mixture of {actions} actions costs less than the cheapest",
        steps=[
            Solve("attains", equal(mean(best, costs), least(*costs))),
            Solve(
                "bound",
                ordered(least(*costs), mean(other, costs)),
                products=above_floor(other, costs, least(*costs)),
            ),
            Solve("compare", ordered(mean(best, costs), mean(other, costs)), using="attains bound"),
        ],
    )


def mixing(costs: Sequence[Expr], best: Sequence[Expr], other: Sequence[Expr]) -> dict[sp.Symbol, Expr]:
    """The meanings with which to use `mixing_gains_nothing`."""
    names = (name for stem in "krd" for name in numbered(stem, len(costs)))
    return dict(zip(names, (*costs, *best, *other), strict=True))


def cut_at(rule: Rule, cuts: str) -> dict[type[Function], Lambda]:
    """For an example: the rule that takes its actions in turn as x passes each cut."""
    edges = [x < Rational(cut) for cut in cuts.split()]
    return {
        action: Lambda(x, sp.Piecewise(*((int(i == j), test) for j, test in enumerate([*edges, True]))))
        for i, action in enumerate(rule)
    }
