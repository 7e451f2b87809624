"""A bound on Pr2(X > x)/Pr1(X > x) for all large x, where the two classes share no lattice.

It shows that no far threshold beats sending everything to class 1. Join the masses of a comb by exponentials,
to make a falling function f. Its tail beyond x lies between the integrals of f/step from x + step and from
x − step. So if one such f, or a density, falls faster than another throughout, their ratio at the start
bounds that of the tails. The lower tails are treated as the upper tails of −X.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball, sign_of
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.signs import compare
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.expansions import NoExpansion, approach, exactly
from infogap.core.calculus.search import FAR
from infogap.core.language.logarithms import log_of
from infogap.derive.notation import x
from infogap.numeric.laws.atom_sequences import CountSequence
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.components import Comb
from infogap.numeric.laws.log_density import LogDensity


class _Tail(NamedTuple):
    step: Expr  # 0 for a density
    rates: tuple[Expr, ...]  # the slope of log f at x lies between these
    most: arb  # f/step, a step before the start
    least: arb  # and a step after it


class _Axis(NamedTuple):
    """The variable of a tail counts steps outwards from an origin, so that no proof depends on the units."""

    origin: Expr
    unit: Expr  # negative for the lower tails

    def of(self, point: Expr) -> Expr:
        return (point - self.origin) / self.unit


def log_ratio_beyond(heavy: AtomicLaw, light: AtomicLaw, start: Expr, side: int = 1) -> arb | None:
    """For a start past which no part begins, ends or changes its formula. None if there is no proof."""
    lines = (comb.line for law in (heavy, light) for comb in _endless(law, side) if comb.line)
    origin, step = next(lines, (sp.S.Zero, sp.S.One))
    axis = _Axis(origin, side * step * compare(step, sp.S.Zero))
    rivals, total = _tails(heavy, start, axis, side), arb(0)
    for part in _tails(light, start, axis, side):
        found = (each for each in rivals if part and each and _falls_faster(part, each, axis.of(start)))
        if (rival := next(found, None)) is None or part is None:
            return None
        total += part.most / rival.least
    return total.log()


def _endless(law: AtomicLaw, side: int) -> list[Comb]:
    return [comb for comb in law.combs if comb.ends[side > 0] is side * sp.oo]


def _tails(law: AtomicLaw, start: Expr, axis: _Axis, side: int) -> list[_Tail | None]:
    found = [_of_comb(comb, start, axis, side) for comb in _endless(law, side)]
    if law.density:
        segment = law.density.segments.find(start) if side > 0 else 0
        if law.density.segments.piece(segment).pdf != 0:
            density = LogDensity(law.density, segment)
            height = density.density(ball(start)) * abs(ball(axis.unit))
            rate = density.exact_derivative(axis.origin + axis.unit * x) * axis.unit
            found.append(_Tail(sp.S.Zero, (rate,), height, height))
    return found


def _of_comb(comb: Comb, start: Expr, axis: _Axis, side: int) -> _Tail | None:
    sequence, way = comb.sequence, comb.direction * side
    # Numbered outwards, k is the last atom that is not past the start.
    k = comb.index(start) if side > 0 else -comb.index(start, is_strict=True) - 1
    innermost = comb.first if side > 0 else -comb.last
    if not (isinstance(sequence, CountSequence) and comb.line and k - 2 >= innermost):
        return None
    ratios = sequence.outward_ratios(way)
    # f must fall, and each ratio must be monotone for the rates to bound the slope between two atoms.
    if not ratios or any(
        _sign_beyond(ratio - 1, sp.S(k - 2)) != -1 or _sign_beyond(ratio.diff(x), sp.S(k - 2)) is None
        for ratio in ratios
    ):
        return None
    offset, step = axis.of(comb.line[0]), way * comb.line[1] / axis.unit
    places = [{x: (x - offset) / step - lag} for lag in (0, 1)]
    rates = tuple(log_of(exactly_at(ratio, place)) / step for ratio in ratios for place in places)
    most, least = (comb.between(side * index, side * index) / ball(step) for index in (k - 1, k + 2))
    return _Tail(step, rates, most, least)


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
