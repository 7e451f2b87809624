"""What a comb of atoms adds to the mean of a power of X."""

from decimal import Decimal
from functools import lru_cache
from operator import mul
from typing import cast

import sympy as sp
from flint import arb, fmpq
from sympy import Expr

from infogap.core.balls.constants import ball
from infogap.core.balls.opaque import Opaque
from infogap.core.balls.signs import sign
from infogap.core.language.numbers import exact_number
from infogap.derive.closed.moments import moved
from infogap.derive.laws.family import ORDERS
from infogap.derive.laws.points import Points
from infogap.errors import Undecided
from infogap.numeric.laws.atom_sequences import MAX_SUMMED, CountSequence, Index, PointSequence
from infogap.numeric.laws.components import Comb

_MAX_EXACT = 200  # masses of a count that are summed as formulas, so that a moment of 0 is seen to be so


def diverging_side(comb: Comb, order: int) -> int:
    """−1 or 1 if the sum is shown to diverge at that end, and else 0. Every heavy count is heavy upwards."""
    sequence = comb.sequence
    if (
        not isinstance(sequence, CountSequence)
        or comb.line is None
        or comb.in_sequence(comb.first, comb.last)[1] is not sp.oo
    ):
        return 0
    return sign(comb.line[1]) or 0 if sequence.law.moment(order) is sp.oo else 0


@lru_cache(maxsize=64)
def comb_moment(comb: Comb, order: int) -> Expr:
    """The family's own moment less the atoms that a truncation took, or else a sum of those that it left."""
    sequence = comb.sequence
    if isinstance(sequence, CountSequence) and comb.line is not None:
        first, last = (comb.direction * end for end in (sequence.first, sequence.last)[:: comb.direction])
        lost = [(first, comb.first - 1)] * (first != comb.first) + [(comb.last + 1, last)] * (
            last != comb.last
        )
        if sum(stop - start + 1 for start, stop in lost) < comb.last - comb.first:
            whole = moved([sequence.law.moment(k) for k in range(order + 1)], *comb.line)
            return comb.weight * whole - sp.Add(*(_sum(comb, *indices, order) for indices in lost))
    if isinstance(sequence, PointSequence) and comb.line is not None and sequence.law.values.dtype != object:
        return comb.weight * moved(
            _power_sums(sequence.law, *comb.in_sequence(comb.first, comb.last))[: order + 1], *comb.line
        )
    return _sum(comb, comb.first, comb.last, order)


@lru_cache(maxsize=4)
def _power_sums(law: Points, first: int, last: int) -> list[Expr]:
    """Of mass·value^k for a range of floats, from k = 0. Without sympy, since they may be millions."""
    values = [
        fmpq(*Decimal(repr(value)).as_integer_ratio()) for value in law.values[first : last + 1].tolist()
    ]
    terms = (law.below[first + 1 : last + 2] - law.below[first : last + 1]).tolist()
    sums = [sum(terms)]
    for _ in ORDERS:
        terms = list(map(mul, terms, values))
        sums.append(sum(terms))
    return [exact_number(total) / int(law.below[-1]) for total in sums]


def _sum(comb: Comb, first: Index, last: Index, order: int) -> Expr:
    sequence = comb.sequence
    if isinstance(sequence, CountSequence) and not last - first < MAX_SUMMED:
        raise Undecided(
            f"a moment of this law has no formula, and is a sum over more than {MAX_SUMMED:,} atoms"
        )
    indices = range(first, last + 1)
    if not isinstance(sequence, CountSequence) or len(indices) <= _MAX_EXACT:
        return sp.Add(*(comb.exact_mass(k) * comb.position(k) ** order for k in indices))

    def total() -> arb:
        return sum((comb.between(k, k) * ball(comb.position(k) ** order) for k in indices), arb(0))

    total.__name__ = (
        f"moment {order} of {sequence.law} from {first} to {last} at {comb.place} times {comb.weight}"
    )
    return Opaque(cast(type, total))
