"""By how much a statement holds at a point, in balls. It guides the search, and proves nothing."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache

import sympy as sp
from flint import arb
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.precision import recording, working
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.logic import Both, Either
from infogap.errors import InputError, Undecided

Trial = Mapping[Symbol, arb]  # exact balls

TRIAL_BITS = 192
_QUADRATURE_BITS, _REACH = 64, 20  # quadrature is slow, and slower still at extreme values


def margin(statement: Boolean, trial: Trial) -> float:
    """From -1 to 1, for a negation normal form: 0 if balls cannot tell, and nan if it is undefined."""
    if isinstance(statement, Both | Either):
        is_both, found = isinstance(statement, Both), []
        for part in statement.args:
            found.append(margin(part, trial))
            if math.isnan(found[-1]) or (found[-1] < 0 if is_both else found[-1] > 0):
                return found[-1]  # the later parts may be undefined
        return min(found, default=1.0) if is_both else max(found, default=-1.0)
    if not statement.is_Relational:
        return {sp.true: 1.0, sp.false: -1.0}.get(statement, math.nan)
    gap = relative_value(statement.lhs - statement.rhs, trial)
    return {"<": -gap, "<=": -gap, "==": -abs(gap), "!=": abs(gap)}.get(statement.rel_op, gap)


def relative_value(formula: Expr, trial: Trial) -> float:
    """As a share of the sizes of its terms, so that it means the same at every magnitude."""
    with working(TRIAL_BITS):
        terms = _terms_at(formula, trial)
        total = sum(terms, arb(0))
        if total.contains(0):
            return 0.0 if total.is_finite() else math.nan
        share = float(total.mid() / sum(abs(term.mid()) for term in terms))
    return math.copysign(max(abs(share), 1e-300), share)


def value_at(formula: Expr, trial: Trial) -> arb:
    with working(TRIAL_BITS):
        return sum(_terms_at(formula, trial), arb(0))


def _terms_at(formula: Expr, trial: Trial) -> tuple[arb, ...]:
    try:
        symbols, function, integrates = _compiled(formula)
        values = [trial[symbol] for symbol in symbols]
        if integrates and not all(1 / _REACH < abs(value) < _REACH for value in values):
            return (arb.nan(),)
        with recording(set()), working(_QUADRATURE_BITS if integrates else TRIAL_BITS):
            return function(*values)
    except (Unsupported, Undecided, InputError):
        return (arb.nan(),)


@lru_cache(maxsize=4096)
def _compiled(formula: Expr) -> tuple[tuple[Symbol, ...], Callable[..., tuple[arb, ...]], bool]:
    symbols = tuple(sp.ordered(formula.free_symbols))
    return (
        symbols,
        compile_formulas(sp.Add.make_args(formula), symbols).bind(INTEGRATING),
        formula.has(sp.Integral),
    )
