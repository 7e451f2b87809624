"""The hypotheses of an inequality: the bounds that they give each variable, and points that satisfy them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate, islice
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import holds
from infogap.core.balls.precision import working
from infogap.core.balls.signs import by_value
from infogap.core.language.logic import (
    ORDERS,
    Both,
    above_zero,
    conjuncts,
    is_strict,
    negation_normal,
    replaced,
)
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.margins import TRIAL_BITS, Trial, margin, relative_value, value_at


class Bound(NamedTuple):
    value: Expr
    is_strict: bool
    source: Boolean  # the hypothesis that gives it


_SAMPLES, _TRIES = 24, 120
_SPREADS = (0.3, 0.3, 0.7, 1.5, 3)  # of the decimal exponent of a sample


@dataclass(frozen=True)
class Hypotheses:
    """Statements in negation normal form. Leaving one out is always safe: it only makes a goal harder."""

    given: tuple[Boolean, ...] = ()

    def plus(self, *more: Boolean) -> "Hypotheses":
        parts = (
            part for each in more for whole in conjuncts(negation_normal(each)) for part in _plain(whole)
        )
        return Hypotheses(tuple(dict.fromkeys((*self.given, *parts))))

    def at(self, variable: Symbol, value: Expr) -> "Hypotheses":
        moved = (replaced(each, {variable: value}) for each in self.given)
        return Hypotheses().plus(*(each for each in moved if not each.has(sp.nan, sp.zoo, sp.I)))

    def without(self, variable: Symbol) -> "Hypotheses":
        """What they say of the other variables."""
        lows, highs = self.bounds(variable)
        gaps = (above_zero(b.value - a.value, a.is_strict or b.is_strict) for a in lows for b in highs)
        return Hypotheses(tuple(each for each in self.given if not each.has(variable))).plus(*gaps)

    def around(self, variable: Symbol) -> "Hypotheses":
        """Those that still hold when the variable moves a little."""

        def is_open(test: Boolean) -> bool:
            return is_strict(test) and (test.lhs - test.rhs).is_polynomial(variable)

        return Hypotheses(tuple(each for each in self.given if not each.has(variable) or is_open(each)))

    def opened(self, bound: Bound) -> "Hypotheses":
        """With a weak bound made strict."""
        return Hypotheses(tuple(each.strict if each == bound.source else each for each in self.given))

    def bounds(self, variable: Symbol) -> tuple[list[Bound], list[Bound]]:
        """The lower and the upper ones, from the hypotheses that are linear in it. The latest come first."""
        return _bounds(self.given, variable)

    def span(self, variable: Symbol) -> tuple[Expr, Expr]:
        """Constants between which it lies."""
        known = reduce(Hypotheses.without, [other for other in self.symbols if other != variable], self)
        lows, highs = ([bound.value for bound in side] for side in known.bounds(variable))
        return next(iter(lows), -sp.oo), next(iter(highs), sp.oo)

    @property
    def symbols(self) -> list[Symbol]:
        return list(sp.ordered(set().union(*(each.free_symbols for each in self.given))))

    def samples(self, *formulas: Expr) -> list[Trial]:
        """Seeded points that satisfy them, in their symbols and those of the formulas. There may be none."""
        return _samples(self, frozenset(self.symbols).union(*(formula.free_symbols for formula in formulas)))

    def seems_negative(self, formula: Expr) -> bool:
        return any(relative_value(formula, trial) < 0 for trial in self.samples(formula))

    def trials(self, symbols: Iterable[Symbol], spreads: Sequence[float]) -> Iterator[Trial]:
        """Without end, and within the bounds. The other hypotheses may fail at them."""
        draw, order = random.Random(0), list(sp.ordered(symbols))
        stages = list(accumulate(order[:0:-1], Hypotheses.without, initial=self))[::-1]
        while True:
            trial: dict[Symbol, arb] = {}
            with working(TRIAL_BITS):
                for symbol, stage in zip(order, stages, strict=False):
                    lows, highs = ([value_at(b.value, trial) for b in side] for side in stage.bounds(symbol))
                    low, high = max(lows, default=arb.neg_inf()), min(highs, default=arb.pos_inf())
                    trial[symbol] = _drawn(low, high, draw.choice(spreads), draw)
            yield trial


def _plain(test: Boolean) -> list[Boolean]:
    """Without what is plainly true, and with |y| < c as two bounds."""
    if test == sp.true or (not test.free_symbols and holds(test)):
        return []
    if isinstance(test, ORDERS) and isinstance(test.lts, sp.Abs):
        return [above_zero(test.gts - side * test.lts.args[0], is_strict(test)) for side in (1, -1)]
    return [test]


@lru_cache(maxsize=4096)
def _bounds(given: tuple[Boolean, ...], variable: Symbol) -> tuple[list[Bound], list[Bound]]:
    found: dict[int, list[Bound]] = {1: [], -1: []}
    others = Assumptions(*(each for each in given if each.is_Relational and not each.has(variable)))
    for test in reversed(given):
        gap = test.gts - test.lts if isinstance(test, ORDERS) else sp.S.Zero
        if not gap.has(variable) or not gap.is_polynomial(variable):
            continue
        if not (rate := gap.diff(variable)).has(variable) and (side := others.sign(rate)):
            value = -replaced(gap, {variable: sp.S.Zero}) / rate
            found[side].append(Bound(value, is_strict(test), test))
    for side, bounds in found.items():  # of the constants, only the tightest matters
        constants = [bound for bound in bounds if bound.value.is_number]
        best = max(constants, key=lambda b: (by_value(side * b.value), b.is_strict), default=None)
        found[side] = [bound for bound in bounds if bound is best or not bound.value.is_number]
    return found[1], found[-1]


@lru_cache(maxsize=1024)
def _samples(known: Hypotheses, symbols: frozenset[Symbol]) -> list[Trial]:
    trials = islice(known.trials(symbols, _SPREADS), _TRIES)
    return list(islice((trial for trial in trials if margin(Both(*known.given), trial) > 0), _SAMPLES))


def _drawn(low: arb, high: arb, spread: float, draw: random.Random) -> arb:
    size = arb(10) ** draw.gauss(0, spread)
    if low.is_finite() and high.is_finite():
        near = size if size < high - low and draw.random() < 0.2 else (high - low) * size / (1 + size)
        return (low + near if draw.random() < 0.5 else high - near).mid()
    if low.is_finite() or high.is_finite():
        return (low + size if low.is_finite() else high - size).mid()
    return (size * draw.choice((1, -1))).mid()
