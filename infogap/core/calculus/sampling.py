"""Formulas at sample points: for choosing among identities and for checking, never for proof."""

from collections.abc import Mapping
from typing import Any

import sympy as sp
from flint import arb
from mpmath import MPContext
from sympy import Expr

from infogap.core.balls.compiler import Unsupported, evaluate
from infogap.core.balls.constants import as_mpf
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.errors import Undecided

mp = MPContext()
mp.dps = 90

Sample = Mapping[Expr, Any]  # numbers of `mp`

_NEGLIGIBLE = 1e-40


def value_of(formula: Expr, sample: Sample) -> Any:
    """A number of `mp` whose sign is certain; 0 if it is negligible, and nan if undefined or unclear."""
    try:
        with working(mp.prec):
            balls = {symbol: arb(mp.mpf(value)) for symbol, value in sample.items()}
            enclosure = evaluate(sp.S(formula), balls, BALLS)
    except (Unsupported, Undecided):
        return mp.nan
    if enclosure.contains(0):
        return mp.zero if enclosure.rad() < _NEGLIGIBLE else mp.nan
    return mp.make_mpf(as_mpf(enclosure))


def spread(low: Any, high: Any, count: int) -> list[Any]:
    """Rising points inside an interval, closer together near a finite end, and none of them round."""
    steps = [mp.exp((2 * mp.mpf(i) + 1.1371 - count) / count * mp.log(3 * count)) for i in range(count)]
    if mp.isinf(low) and mp.isinf(high):
        return [step - 1 / step for step in steps]
    if mp.isinf(low) or mp.isinf(high):
        return sorted(high - step if mp.isinf(low) else low + step for step in steps)
    return [(low + high * step) / (1 + step) for step in steps]
