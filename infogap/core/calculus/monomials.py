"""The scale on which growth is measured as t → ∞: powers of t, of log t, and exponentials of such sums.

A monomial is exp(Σ cᵢ·mᵢ), stored as its pairs (mᵢ, cᵢ): each mᵢ tends to infinity, the fastest comes
first, and each cᵢ is exact. The recursion ends at log log log t.
"""

from functools import cached_property, cmp_to_key, lru_cache

import sympy as sp
from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.signs import compare


class Monomial(tuple[tuple["Monomial | None", Expr], ...]):
    """It keeps its hash, for sympy's numbers are slow to give theirs."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


ONE = Monomial()
LOG_LOG_T = Monomial([(None, sp.S.One)])  # None stands for log log log t
LOG_T = Monomial([(LOG_LOG_T, sp.S.One)])
T = Monomial([(LOG_T, sp.S.One)])


@lru_cache(maxsize=8192)
def times(first: Monomial, second: Monomial) -> Monomial:
    exponents = dict(first)
    for term, exponent in second:
        exponents[term] = exponents.get(term, 0) + exponent
    kept = [(term, exponent) for term, exponent in exponents.items() if compare(exponent, sp.S.Zero)]
    return Monomial(sorted(kept, key=lambda pair: fastest_first(pair[0])))


def raised(monomial: Monomial, power: Expr) -> Monomial:
    return Monomial((term, exponent * power) for term, exponent in monomial) if power != 0 else ONE


@lru_cache(maxsize=8192)
def over(first: Monomial, second: Monomial) -> Monomial:
    return times(first, raised(second, sp.S.NegativeOne))


def growth(monomial: Monomial) -> int:
    """1 if it tends to infinity, -1 if to zero, and 0 for the constant."""
    return compare(monomial[0][1], sp.S.Zero) if monomial else 0


@lru_cache(maxsize=8192)
def _slower(first: Monomial | None, second: Monomial | None) -> int:
    if first is None or second is None:
        return (first is None) - (second is None)
    return growth(over(second, first))


fastest_first = cmp_to_key(_slower)


def ceiling(monomial: Monomial, start: arb) -> arb:
    """A bound, for all t ≥ start ≥ 16, on a monomial that does not grow; +inf if none is found yet."""
    return _ceiling(monomial, start.lower().man_exp(), ctx.prec) if monomial else arb(1)


@lru_cache(maxsize=8192)
def _ceiling(monomial: Monomial, parts: tuple[int, int], _bits: int) -> arb:
    start = arb(parts)
    (lead, exponent), *rest = monomial
    rate = ball(exponent)
    if lead is None:
        return (rate * start.log().log().log()).exp().upper()
    if [term for term, _ in rest] == [term for term, _ in lead] == [LOG_T] and rate < 0 < ball(rest[0][1]):
        # t^k·exp(rate·t^p) has one peak. The bound below would need a start that depends on the units of t.
        k, p = ball(rest[0][1]), ball(lead[0][1])
        log_t = start.log().max((-k / (rate * p)).log() / p)
        bound = (k * log_t + rate * (p * log_t).exp()).upper().exp()
        return bound.upper() if bound.is_finite() else arb.pos_inf()
    for term, other in rest:
        if compare(other, sp.S.Zero) > 0:
            # log s ≤ s/e stands in for the one term that is no monomial.
            share = ceiling(over(LOG_LOG_T if term is None else term, lead), start)
            rate += ball(other) * (share / arb(1).exp() if term is None else share)
    if not rate < 0:
        return arb.pos_inf()
    bound = (rate.upper() / ceiling(over(ONE, lead), start)).exp()
    return bound.upper() if bound.is_finite() else arb.pos_inf()
