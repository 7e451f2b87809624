"""A law's mean, variance, skewness and excess kurtosis: by quadrature, by sums, or in closed form."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core import worker
from infogap.core.balls.compiler import evaluate
from infogap.core.balls.constants import ball, nearest_float, simplest_in
from infogap.core.balls.precision import FIRST_BITS, recording, working
from infogap.core.balls.signs import sign
from infogap.core.balls.values import Value, to_digits
from infogap.core.calculus.expansions import NoExpansion, approach
from infogap.core.calculus.monomials import LOG_T, T, growth, raised, times
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.derive.closed.moments import moved, raw_moments, statistic
from infogap.derive.laws.family import MOMENTS
from infogap.errors import OutOfTime, Undecided
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.comb_moments import comb_moment, diverging_side
from infogap.numeric.laws.symmetry import density_from, distance, is_symmetric

_QUADRATURE_DIGITS = 60  # past these, the search for a closed form is worth its time
_QUADRATURE_SPARE = 64  # and so it is once quadrature has lost this many bits
_MODEST = 200  # or where a parameter is larger, for a peak may then be narrow
_MAX_DEGREE = 60
_RAW = sp.symbols("m1:5", real=True)


def moments(law: BallLaw, digits: int, names: Sequence[str] = MOMENTS) -> dict[str, Value]:
    """One that does not exist is infinite if it diverges one way, and else left out."""
    source, orders = _Moments(law), {name: MOMENTS.index(name) + 1 for name in names}
    is_modest = all(abs(nearest_float(value)) <= _MODEST for value in law.law.abstracted[1].values())
    is_declared = all(member.shape.moments for member in law.law.members) and bool(law.law.members)
    if digits <= _QUADRATURE_DIGITS and is_modest and not is_declared:
        with suppress(Undecided), recording(doubts := set[str]()):
            found = to_digits(lambda: source.balls(orders, is_closed=False), digits, _QUADRATURE_SPARE)
            if not doubts:
                return found
    with recording(law.doubts):
        return to_digits(lambda: source.balls(orders, is_closed=True), digits)


def absences(found: Mapping[str, Value], names: Sequence[str] = MOMENTS) -> dict[str, str]:
    """For each moment that does not exist, a sentence that says so."""
    return {
        name: f"the {name.replace('_', ' ')} does not exist" + (f": it diverges to {value}" if value else "")
        for name in names
        if (value := found.get(name)) is None or value.text.endswith("inf")
    }


class _Moments:
    def __init__(self, law: BallLaw) -> None:
        self._law = law
        self._combs = law.atoms.combs if law.atoms else []
        self._smooth, self._share = (law.atoms.smooth, law.atoms.share) if law.atoms else (law, sp.S.One)
        shares = self._smooth.law.shares if self._smooth else []
        self._parts = [(weight, BallLaw(part)) for weight, part in shares]
        self._closed: dict[int, list[Expr]] = {}

    def balls(self, orders: dict[str, int], *, is_closed: bool) -> dict[str, arb]:
        """With `is_closed`, closed forms stand in for integrals wherever they are found."""
        sides = [self._diverging(order) for order in range(1, max(orders.values()) + 1)]
        finite = next((index for index, found in enumerate(sides) if found), len(sides))
        raw = self._raw(finite, is_closed)
        with recording(set(self._law.doubts)):
            means = [ball(constant, INTEGRATING) for constant in raw]
        found = {}
        for name, order in orders.items():
            if order > 2 and finite >= 2 and self._statistic(raw[:2], means, is_closed).is_zero():
                continue
            if order <= finite:
                found[name] = self._statistic(raw[:order], means, is_closed)
            elif finite >= 2 or len(sides[0]) < 2:
                signs = {side**order for side in sides[order - 1]}
                if len(signs) == 1 and (order <= 2 or finite >= 2):
                    found[name] = arb.pos_inf() * signs.pop()
        return found

    def _statistic(self, raw: list[Expr], means: list[arb], is_closed: bool) -> arb:
        formula = statistic(_RAW[: len(raw)])
        value = evaluate(formula, dict(zip(_RAW, means, strict=False)), INTEGRATING)
        if not value.contains(0):
            return value
        is_integral = sp.Tuple(*raw).has(sp.Integral)
        if not is_integral:  # one at a time, they are short enough for algebra
            raw = [
                sp.S.Zero if mean.contains(0) and sign(m) == 0 else m
                for m, mean in zip(raw, means, strict=False)
            ]
        if not is_integral and sign(formula.xreplace(dict(zip(_RAW, raw, strict=False)))) == 0:
            return arb(0)
        if len(raw) % 2 and self._is_symmetric(means[0] if len(raw) > 1 else arb(0)):
            return arb(0)
        if is_integral and not is_closed:
            raise Undecided("only a closed form can show it to be 0")
        return value

    def _is_symmetric(self, mean: arb) -> bool:
        if self._law.atoms:
            return False
        low, high = self._law.support
        centres = [simplest_in(mean), (low + high) / 2, *self._law.segments.values.values()]
        near = (c for c in centres if c is not None and c.is_finite and ball(c).overlaps(mean))
        return any(is_symmetric(self._law, centre) for centre in dict.fromkeys(near))

    def _raw(self, count: int, is_closed: bool) -> list[Expr]:
        """The means of X, X², … as constants."""
        orders = range(1, count + 1)
        sums = [sp.Add(*(comb_moment(comb, order) for comb in self._combs)) for order in orders]
        if self._smooth is None or not count:
            return sums
        if is_closed and count not in self._closed:
            self._closed[count] = []
            with suppress(OutOfTime):
                found = worker.call(raw_moments, self._smooth.law, count, seconds=worker.seconds_left() / 2)
                self._closed[count] = [moment.value for moment in found if not moment.conditions]
        closed = self._closed[count] if is_closed else []
        smooth = [*closed, *map(self._integral, orders[len(closed) :])]
        return [total + self._share * part for total, part in zip(sums, smooth, strict=True)]

    def _integral(self, order: int) -> Expr:
        """Term by term in powers of the distance, so that no integrand changes sign."""
        parts = (
            weight * moved([_power_integral(k, density, reach) for k in range(order + 1)], start, sp.S(side))
            for weight, start, side, density, reach in self._stretches
        )
        return sp.Add(*parts)

    @cached_property
    def _stretches(self) -> list[tuple[Expr, Expr, int, Expr, Expr]]:
        """Each is a weight, a start and a side; the density at each distance; and how far that runs."""
        return [(weight, *stretch) for weight, part in self._parts for stretch in _halves(part)]

    def _diverging(self, order: int) -> set[int]:
        """The ends, as −1 and 1, at which the mean of |X|^order is shown to diverge."""
        sides = {diverging_side(comb, order) for comb in self._combs} - {0}
        for _, part in self._parts:
            sides |= {side for side in (-1, 1) if _diverges(part, side, order)}
        return sides


def _halves(law: BallLaw) -> Iterator[tuple[Expr, int, Expr, Expr]]:
    """Each segment from its finite ends, since quadrature bounds a singular end only at 0."""
    for index, (low, high) in enumerate(pairwise(law.segments.edges)):
        if law.segments.piece(index).pdf == 0:
            continue
        if low.is_infinite and high.is_infinite:
            starts = [(sp.S.Zero, -1, sp.oo), (sp.S.Zero, 1, sp.oo)]
        else:
            reach = (high - low) / 2
            starts = [(end, side, reach) for end, side in ((low, 1), (high, -1)) if end.is_finite]
        for start, side, reach in starts:
            yield start, side, density_from(law, index, start, side), reach


def _power_integral(order: int, density: Expr, reach: Expr) -> Expr:
    constant, varying = density.as_independent(distance, as_Add=False)
    if all(power.exp in range(_MAX_DEGREE) for power in varying.atoms(sp.Pow)) and varying.is_polynomial(
        distance
    ):
        return constant * sp.Poly(distance**order * varying, distance).integrate().eval(reach)
    return constant * sp.Integral(distance**order * varying, (distance, 0, reach))


def _diverges(law: BallLaw, side: int, order: int) -> bool:
    """Where it does not, quadrature bounds the rest of the integral or says that it cannot."""
    if law.support[side > 0].is_finite:
        return False
    density = law.segments.piece(len(law.segments) - 1 if side > 0 else 0).pdf
    with suppress(NoExpansion), working(FIRST_BITS):
        expansion = law.expansion(density, approach(side * sp.oo, -side))
        border = times(raised(T, sp.S(order + 1)), LOG_T)
        return expansion.factor > 0 and growth(times(expansion.terms[0][0], border)) >= 0
    return False
