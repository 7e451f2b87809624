"""A bound on Pr2(X > x)/Pr1(X > x) for all large x, where the two classes share no lattice.

It shows that no far threshold beats sending everything to class 1. Join the masses of a comb by exponentials,
to make a falling function f. Its tail beyond x lies between the integrals of f/step from x + step and from
x − step. So if one such f, or a density, falls faster than another throughout, their ratio at the start
bounds that of the tails.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball, sign_of
from infogap.core.balls.exact import exactly_at
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.expansions import NoExpansion, approach, exactly
from infogap.core.calculus.search import FAR
from infogap.core.language.logarithms import log_of
from infogap.derive.notation import x
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ladders import CountLadder
from infogap.numeric.laws.log_density import LogDensity
from infogap.numeric.laws.strands import Comb


class _Tail(NamedTuple):
    step: Expr  # 0 for a density
    rates: tuple[Expr, ...]  # the slope of log f at x lies between these
    most: arb  # f/step, a step before the start
    least: arb  # and a step after it


def log_ratio_beyond(first: AtomicLaw, second: AtomicLaw, start: Expr) -> arb | None:
    """For a start past which no part begins, ends or changes its formula. None if there is no proof."""
    heavy, light = _tails(first, start), _tails(second, start)
    total = arb(0)
    for part in light:
        rival = part and next((each for each in heavy if each and _falls_faster(part, each, start)), None)
        if part is None or rival is None:
            return None
        total += part.most / rival.least
    return total.log()


def _tails(law: AtomicLaw, start: Expr) -> list[_Tail | None]:
    found = [_of_comb(comb, start) for comb in law.combs if comb.ends[1] is sp.oo]
    if law.density and law.density.segments.piece(segment := law.density.segments.find(start)).pdf != 0:
        density = LogDensity(law.density, segment)
        height = density.density(ball(start))
        found.append(_Tail(sp.S.Zero, (density.exact_derivative(x),), height, height))
    return found


def _of_comb(comb: Comb, start: Expr) -> _Tail | None:
    ladder, k = comb.ladder, comb.index(start)
    if not (isinstance(ladder, CountLadder) and comb.line and comb.direction > 0 and k - 2 >= comb.first):
        return None
    if ladder.ratio is None:
        return None
    offset, step = comb.line
    rates = tuple(log_of(exactly_at(ladder.ratio, {x: (x - offset) / step - lag})) / step for lag in (0, 1))
    # f must fall, and the ratio must be monotone for the rates to bound the slope between two teeth.
    if (
        _sign_beyond(ladder.ratio - 1, sp.S(k - 2)) != -1
        or _sign_beyond(ladder.ratio.diff(x), sp.S(k - 2)) is None
    ):
        return None
    return _Tail(step, rates, *(comb.between(tooth, tooth) / ball(step) for tooth in (k - 1, k + 2)))


def _falls_faster(light: _Tail, heavy: _Tail, start: Expr) -> bool:
    later: Sequence[Expr] = [exactly_at(rate, {x: x + light.step + heavy.step}) for rate in heavy.rates]
    gaps = (own - other for own in light.rates for other in later)
    return all(_sign_beyond(gap, start - light.step) in (-1, 0) for gap in gaps)


def _sign_beyond(formula: Expr, start: Expr) -> int | None:
    if not formula.has(x) and is_zero(formula):
        return 0
    if not ball(start) >= FAR:
        return None
    try:
        found = expand(formula, approach(sp.oo, -1, ball(start)), exactly)
    except NoExpansion:
        return None
    return sign_of(found.factor) or None
