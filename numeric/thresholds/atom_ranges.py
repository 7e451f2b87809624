"""The atoms between two cuts, and what is proved there of L, the log ratio of two sums of their masses.

On one lattice, the ratio of two count families is monotone wherever their mass(k + 1)/mass(k) keep one order.
Those are rational functions, so Descartes' rule settles it, on unbounded ranges too.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.signs import compare, sign
from infogap.derive.notation import x
from infogap.numeric.laws.atom_sequences import CountSequence, Index
from infogap.numeric.laws.components import Comb
from infogap.numeric.thresholds.ratio import UNKNOWN, Survey


class AtomRange(NamedTuple):
    """Those of a comb from `first` to `last`: at least one."""

    comb: Comb
    first: Index
    last: Index

    @property
    def size(self) -> Index:
        return self.last - self.first + 1

    def end(self, side: int) -> int | None:
        """The first (−1) or the last (1), if there is one."""
        found = self.last if side > 0 else self.first
        return found if isinstance(found, int) else None

    def mass(self, side: int) -> arb:
        k = self.end(side)
        return self.comb.between(k, k)

    def exact_mass(self, side: int) -> Expr:
        return self.comb.exact_mass(self.last if side > 0 else self.first)


Side = Sequence[AtomRange]


def are_aligned(ranges: Side) -> bool:
    """Whether they all stand at the same points."""
    model = ranges[0]
    side = next((side for side in (-1, 1) if model.end(side) is not None), None)
    if side is None or any(each.end(side) is None or each.size != model.size for each in ranges):
        return False
    starts = [each.comb.position(each.last if side > 0 else each.first) for each in ranges]
    if any(compare(start, starts[0]) for start in starts):
        return False
    if model.size == 1 or len(ranges) == 1:
        return True
    if not all(isinstance(each.comb.sequence, CountSequence) for each in ranges):
        return False
    if all(each.comb.line for each in ranges):
        steps = [each.comb.line[1] * each.comb.direction for each in ranges if each.comb.line]
        return not any(compare(step, steps[0]) for step in steps)
    return all((each.comb.place, each.first) == (model.comb.place, model.first) for each in ranges)


def log_ratio(first: Side, second: Side, side: int) -> arb:
    """L at the first (−1) or the last (1) of aligned ranges."""
    if not first or not second:
        return arb.pos_inf() if second else arb.neg_inf()
    below, above = (sum((each.mass(side) for each in part), arb(0)) for part in (first, second))
    return (above / below).log()


def survey(first: Side, second: Side) -> Survey:
    """Here a trend need not be strict. Any but that of a missing side means that the ranges are aligned."""
    ranges = [*first, *second]
    if not first or not second:
        return UNKNOWN._replace(trend=0)
    if not are_aligned(ranges):
        return UNKNOWN
    if ranges[0].size == 1:
        return UNKNOWN._replace(trend=0)
    order = cache(lambda i, j: _trend(ranges[i], ranges[j]))
    trends = {order(i, j) for i in range(len(first), len(ranges)) for j in range(len(first))} - {0}
    if trends in ({1}, {-1}, set()):
        return UNKNOWN._replace(trend=trends.pop() if trends else 0)
    # Against one of the parts, each of the others may still be monotone, and so lie between its ends.
    lower, upper, _ = UNKNOWN
    for j, base in enumerate(ranges):
        bounds = [_range(each, base, order(i, j)) for i, each in enumerate(ranges)]
        (low1, high1), (low2, high2) = (
            [sum(column, arb(0)) for column in zip(*part, strict=True)]
            for part in (bounds[: len(first)], bounds[len(first) :])
        )
        if low2 > 0 and high1.is_finite():
            lower = max(lower, (low2 / high1).log().lower())
        if low1 > 0 and high2.is_finite():
            upper = min(upper, (high2 / low1).log().upper())
    return Survey(lower, upper, None)


def _range(own: AtomRange, base: AtomRange, trend: int | None) -> tuple[arb, arb]:
    """Bounds on the mass of one over that of the other."""
    if trend is None:
        return arb(0), arb.pos_inf()
    ends = {side: own.mass(side) / base.mass(side) for side in (-1, 1) if own.end(side) is not None}
    if trend == 0:
        return (next(iter(ends.values())),) * 2
    return ends.get(-trend, arb(0)), ends.get(trend, arb.pos_inf())


def _trend(own: AtomRange, base: AtomRange) -> int | None:
    """Of the mass of one over that of the other."""
    side = -1 if base.end(-1) is not None else 1
    shift = (own.end(side) or 0) - (base.end(side) or 0)
    gap = _gap(own.comb.sequence, own.comb.direction, shift, base.comb.sequence, base.comb.direction)
    if gap is None:
        return None
    numerator, denominator = gap
    low, high = base.first, base.last - 1
    # Each ratio is positive and finite throughout, so the denominator keeps its sign.
    above, below = _sign_on(numerator, low, high), sign(denominator.eval(low if side < 0 else high))
    return above * below if above is not None and below else None


@lru_cache(maxsize=1024)
def _gap(
    sequence: CountSequence, direction: int, shift: int, base: CountSequence, base_direction: int
) -> tuple[sp.Poly, sp.Poly] | None:
    """A fraction in the base's index, with the sign of the difference of the two ratios of neighbours."""
    if sequence.ratio is None or base.ratio is None:
        return None
    own, other = sequence.shape.ratio, base.shape.ratio
    assert own is not None and other is not None
    if own.is_Pow and other.is_Pow and own.base == other.base and (direction, shift) == (base_direction, 0):
        factor = sequence.law.filled(own.exp) - base.law.filled(other.exp)  # of two powers of one base
        gap = factor * (_upwards(sequence.law.filled(own.base), direction) - 1)
    else:
        gap = _upwards(sequence.ratio, direction).xreplace({x: x + shift}) - _upwards(
            base.ratio, base_direction
        )
    if not gap.is_rational_function(x):
        return None
    numerator, denominator = (sp.Poly(part, x) for part in sp.together(gap).as_numer_denom())
    return numerator, denominator


def _upwards(ratio: Expr, direction: int) -> Expr:
    return ratio if direction > 0 else 1 / ratio.xreplace({x: -x - 1})


def _sign_on(polynomial: sp.Poly, low: Index, high: Index) -> int | None:
    """1 if it is nowhere negative, −1 if nowhere positive, and 0 if both. It maps the range onto y ≥ 0."""
    if low == high:
        return sign(polynomial.eval(low))
    if isinstance(low, int) and isinstance(high, int):
        top, bottom = low + high * x, 1 + x
    else:
        top, bottom = low + x if isinstance(low, int) else high - x, sp.S.One
    moved = (
        polynomial.transform(sp.Poly(top, x), sp.Poly(bottom, x)) if polynomial.degree() > 0 else polynomial
    )
    signs = {sign(coefficient) for coefficient in moved.all_coeffs()} - {0}
    return None if len(signs) > 1 else signs.pop() if signs else 0
