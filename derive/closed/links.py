"""One link of a change of axis: a function that is proved monotone, with its range and its inverse."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from sympy import Expr, S, Symbol

from infogap.core.effort import Fork, GivingUp
from infogap.core.language.atoms import unfold
from infogap.core.language.functions import traits
from infogap.core.language.rewriting import filled
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.intervals import OpenInterval
from infogap.derive.closed.inverses import BRANCHES, INVERSES, without_cancellation
from infogap.derive.closed.standardising import Standardised
from infogap.derive.closed.stretches import Stretch, is_linear, within
from infogap.derive.closed.sums import NoForm
from infogap.derive.closed.tidy import factored, upright
from infogap.derive.notation import theta, x
from infogap.derive.paper.formulas import Classes
from infogap.derive.typed.forking import parameters_under

Ends = tuple[Expr, Expr]

level = Symbol("_level", real=True)  # a value that a link takes
_MAX_DEGREE = 12


@dataclass(frozen=True)
class Link:
    function: Expr  # of θ
    trend: int
    edges: tuple[Expr, ...]  # rising
    images: tuple[Expr, ...]  # of the edges, in their order
    known: Callable[[Expr], Expr] | None  # the inverse, if it is one by definition
    root: Expr | None  # or else, if it was solved for, the θ at which the function equals `level`

    @property
    def is_invertible(self) -> bool:
        return self.known is not None or self.root is not None

    @property
    def range(self) -> Ends:
        rising = self.images[:: self.trend]
        return rising[0], rising[-1]

    def inverse(self, value: Expr) -> Expr:
        return self.known(value) if self.known else filled(self.root, {level: value})


def link(function: Expr, edges: Sequence[Expr], facts: Assumptions) -> Link | None:
    """None unless a function that is analytic between the edges is shown to be monotone across them all."""
    try:
        trends, ends = zip(
            *(_trend_and_limits(function, *pair, facts) for pair in pairwise(edges)), strict=True
        )
    except (Fork, GivingUp):
        return None
    images = (ends[0][0], *(high for _, high in ends))
    if set(trends) not in ({1}, {-1}) or sp.nan in images or sp.Tuple(*images[1:-1]).has(sp.oo, -sp.oo):
        return None
    if any(before[1] != after[0] for before, after in pairwise(ends)):
        return None
    domain, values = (edges[0], edges[-1]), (images[0], images[-1])[:: trends[0]]
    known = _known_inverse(function, domain, facts)
    root = None if known else _root(function, trends[0], domain, facts.assuming(*within(level, *values)))
    return Link(function, trends[0], tuple(edges), images, known, root)


def _trend_and_limits(
    function: Expr, low: Expr, high: Expr, facts: Assumptions
) -> tuple[int | None, list[Expr]]:
    """The sign of the slope, and the limits at both ends."""
    symbols = sp.Tuple(function, low, high).free_symbols - {theta}
    interval = OpenInterval(low, high, parameters_under(symbols, sp.ordered(facts.given)))
    formula = filled(function, {theta: x})
    trend = traits(function).trend if function.args[-1] == theta and len(function.args) == 1 else 0
    trend = trend or interval.sign(sp.factor_terms(formula.diff(x))) or 0
    limits = (end.glimpse(formula).limit if trend else sp.nan for end in interval.ends)
    return trend, [sp.expand_mul(unfold(limit, only_elementary=True)) for limit in limits]


def _known_inverse(function: Expr, domain: Ends, facts: Assumptions) -> Callable[[Expr], Expr] | None:
    inside = facts.assuming(*within(theta, *domain))
    if is_linear(function):
        start, slope = function.xreplace({theta: S.Zero}), function.diff(theta)
        return lambda value: without_cancellation(_divided(value - start, slope))
    if function.args == (theta,) and function.func in BRANCHES:
        inverse, low, high = BRANCHES[function.func]
        return inverse if inside.holds(sp.And(*within(theta, low, high))) else None
    if function.args == (-theta,) and function.func in INVERSES:
        return lambda value: -INVERSES[function.func](value)
    if function.args == (theta,):
        return INVERSES.get(function.func)
    if function.is_Pow and function.base == theta and not function.exp.has(theta):
        side = inside.sign(theta)
        if side == 1 or (side and function.exp.is_Integer):
            return lambda value: side * _power(side**function.exp * value, 1 / function.exp)
    return _of_one_power(function, domain) if function.is_polynomial(theta) else None


def _of_one_power(polynomial: Expr, domain: Ends) -> Callable[[Expr], Expr] | None:
    """The inverse of A + B·(θ − end)^n, however that is multiplied out."""
    for end, side in zip(domain, (1, -1), strict=True):
        if end.is_finite and sp.degree(polynomial, theta) <= _MAX_DEGREE:
            start = polynomial.xreplace({theta: end})
            terms = sp.Poly(polynomial.xreplace({theta: end + side * theta}) - start, theta).terms()
            if len(terms) == 1:
                ((degree,), size) = terms[0]
                break
    else:
        return None
    return lambda value: without_cancellation(end + side * _power((value - start) / size, S.One / degree))


def _divided(value: Expr, divisor: Expr) -> Expr:
    quotient = value / divisor
    return quotient if divisor in (1, -1) else min(quotient, factored(quotient), key=sp.count_ops)


def _power(positive: Expr, exponent: Expr) -> Expr:
    base, own = positive.as_base_exp()
    return base ** factored(own * exponent) if not own.is_Integer else positive**exponent


def _root(function: Expr, trend: int, domain: Ends, facts: Assumptions) -> Expr | None:
    """The solver finds the one crossing in a direction, as it does for a threshold."""
    if function.is_rational_function(theta) and is_linear(top := sp.numer(sp.together(function - level))):
        return upright(factored(-top.xreplace({theta: S.Zero}) / top.diff(theta)), facts)
    with suppress(NoForm):
        standard = Standardised(Stretch(*domain, Classes(function, *[S.Zero] * 3)), facts)
        found = standard.root(standard.terms(function - level), trend)
        if found and len(found.cases) == 1:
            return found.cases[0][0]
    return None
