"""The formulas that depend on the info-gap model, for any distance d(Q, P), in the shorthand a, b, u, v.

The error is linear in the prior and U(α) is an interval that grows, so a threshold breaks, or reaches a
windfall, at the horizon d(Q*, P), where Q* is the prior at which its error equals that level.
"""

import math
from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy import And, Expr, Piecewise, S, oo

from infogap.core.language.branching import branches
from infogap.core.language.logic import in_sympy, rebuilt
from infogap.core.language.rewriting import filled, transformed
from infogap.derive.models.infogap import InfoGapModel
from infogap.derive.notation import Q, a, b, eps_c, w
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch, cases_of
from infogap.derive.typed.printable import is_quick_to_factor
from infogap.errors import Undecided

_MAX_CASES = 64  # combinations of the cases of a distance that are written out one by one


def worst_error(model: InfoGapModel) -> Expr:
    if model.reach is None:
        raise Undecided("the worst prior solves d(Q, P) = alpha, which is not inverted for this distance")
    lowest, highest = map(formulas.error, model.reach)
    return Piecewise((lowest, Branch.PAPER.condition), (highest, True))


def robustness(model: InfoGapModel) -> Expr:
    return _in_tradeoff(_at_level(model.distance), oo)


def robustness_derivative(model: InfoGapModel) -> Expr:
    """d′(Q*) times the slope of Q*, whose numerator is Eq. 8."""
    rate = transformed(model.distance, _by_cases, {}).diff(Q)
    if math.prod(len(part.args) for part in rate.atoms(Piecewise)) <= _MAX_CASES:
        rate = sp.piecewise_fold(rate)
    moving = -formulas.stationarity() / (a - b) ** 2
    slopes = ((_at_level(_tidied(value)) * moving, _at_level(test)) for value, test in cases_of(rate))
    return Piecewise(*_in_tradeoff(S.Zero, S.Zero).args[:-1], *slopes, evaluate=False)


def curve_robustness(model: InfoGapModel) -> Expr:
    return _at(model.distance, formulas.curve_prior())


def opportuneness(model: InfoGapModel | None = None) -> Expr:
    """β̂, with ε_c for the windfall: the least horizon at which so low an error is possible.

    By default it is for a width w.
    """
    cases = [(S.Zero, eps_c >= formulas.error()), (oo, And(eps_c < a, eps_c < b))]
    if model is None:
        linear = (formulas.error() - eps_c) / (w * sp.Abs(a - b, evaluate=False))
        return Piecewise(*cases, (linear, True), evaluate=False)
    if model.limits == (oo, oo):
        cases[1] = oo, And(eps_c <= a, eps_c <= b)
    elif model.limits:
        cases += zip(model.limits, (sp.Eq(eps_c, b), sp.Eq(eps_c, a)), strict=True)
    return Piecewise(*cases, (_at_level(model.distance), True), evaluate=False)


FOR_ANY_DISTANCE: dict[str, Callable[[InfoGapModel], Expr]] = {
    each.__name__: each
    for each in (worst_error, robustness, robustness_derivative, curve_robustness, opportuneness)
}


def provisos(name: str, model: InfoGapModel) -> list[str]:
    """What a typed distance adds to the conditions under which a formula is right."""
    if model.is_linear or model.limits or name not in FOR_ANY_DISTANCE:
        return []
    own = {
        "robustness_derivative": ["the distance is smooth at the worst prior"],
        "opportuneness": ["the distance has a value at the best prior, which may be 0 or 1"],
    }
    return own.get(name, []) + ["the distance is nested, which is not proved"] * bool(model.doubts)


def _at(formula: Any, prior: Expr) -> Any:
    """1 − Q is put in as one fraction, which reads better and keeps its digits near Q = 1."""
    top, bottom = prior.as_numer_denom()
    rest = (bottom - top) / bottom
    return filled(formula, {1 - Q: rest, Q - 1: -rest, Q: prior})


def _at_level(formula: Any) -> Any:
    return _at(formula, formulas.prior_at_demand())


def _tidied(rate: Expr) -> Expr:
    is_plain = rate.is_rational_function(Q) and is_quick_to_factor(rate)
    return min(rate, sp.factor(rate), key=sp.count_ops) if is_plain else rate


def _in_tradeoff(value: Expr, always_met: Expr) -> Expr:
    regions = (S.Zero, eps_c < formulas.error()), (always_met, And(eps_c >= a, eps_c >= b))
    return Piecewise(*regions, (value, True), evaluate=False)


def _by_cases(node: Any, parts: list[Any]) -> Any:
    """sympy differentiates abs and max into functions that no backend has."""
    node = rebuilt(node, parts)
    if isinstance(node, Piecewise) or not branches(node):
        return node
    *first, (last, _) = branches(node)
    return Piecewise(*((value, in_sympy(test)) for value, test in first), (last, True))
