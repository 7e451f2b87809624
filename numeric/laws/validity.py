"""The conditions that algebra left open on a typed density without symbols, settled in balls.

A condition that fails refuses the law. One that cannot be settled is a doubt on every value of it.
"""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache

import sympy as sp
from flint import arb, arb_series
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.complex import tight_exp
from infogap.core.balls.constants import working
from infogap.core.balls.precision import recording
from infogap.core.balls.real import BALLS, integer_power
from infogap.core.balls.series import SERIES, coefficient
from infogap.core.calculus.asymptotics import Coefficient, approach, expand
from infogap.core.language.algebra import ball, is_zero
from infogap.core.language.printing import abridged, written
from infogap.core.reading import shown
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.derive.typed import typed_parts
from infogap.derive.typed.conditions import read_throughout
from infogap.errors import InputError, Undecided

_BITS = 256
_MASS_BITS = 64
_CELLS = 4_000
_TERMS = 6  # of a Taylor bound
_NEAR = 16  # expansions start beyond this, or within its reciprocal


def doubts_about(law: Law) -> set[str]:
    """Why a typed density in the law may not be one. Those with symbols are passed over."""
    doubts: set[str] = set()
    for part in typed_parts(law):
        try:
            doubts.update(*map(_doubts, () if part.free_symbols else part.conditions))
        except InputError as refusal:
            raise InputError(f"{abridged(str(part))}: {refusal}") from None
    return doubts


@lru_cache(maxsize=1024)
def _doubts(condition: Boolean) -> frozenset[str]:
    doubts: set[str] = set()
    if condition == sp.false:
        raise InputError("the parameters do not meet its conditions")
    with recording(doubts):
        if claim := read_throughout(condition):
            with working(_BITS):
                doubts.update(_unproved(*claim))
        elif isinstance(condition, Relational) and condition.rhs == sp.oo:
            with working(_MASS_BITS):
                if (mass := ball(condition.lhs)).is_zero():
                    raise InputError("the density is 0 everywhere, so its support is empty")
                if not mass.is_finite():
                    doubts.add("it is undecided whether the density has a finite mass")
        elif (holds := _truth(condition)) is None:
            doubts.add(f"it is undecided whether {abridged(written(condition))}")
        elif not holds:
            raise InputError(f"it needs {abridged(written(condition))}, which is false")
    return frozenset(doubts)


def _truth(condition: Boolean) -> bool | None:
    with working(_BITS):
        (holds,) = compile_formulas((condition,), ()).bind(BALLS)()
    if holds is None and isinstance(condition, Relational) and is_zero(condition.lhs - condition.rhs):
        return bool(condition.func(0, 0))
    return holds


def _unproved(test: Relational, low: Expr, high: Expr) -> Iterator[str]:
    formula = test.lhs - test.rhs if test.rel_op[0] != "<" else test.rhs - test.lhs
    signs = _Signs(formula, strict=test.rel_op not in (">=", "<="))
    start, stop = ball(low), ball(high)
    if test.rel_op == "!=" and signs.at(_middle(start, stop)) < 0:
        signs = _Signs(-formula, strict=True)
    name = abridged(written(formula))
    waiting = deque([(start, stop, low, high)])
    for _ in range(_CELLS):
        if not waiting:
            return
        start, stop, first, last = waiting.popleft()
        if signs.holds_on(start, stop, first, last):
            continue
        middle = _middle(start, stop)
        if not start < middle < stop or abs(middle).log().abs_lower() > 2**16:
            waiting.append((start, stop, first, last))
            continue
        if signs.at(middle) < 0 and test.rel_op == "!=":
            raise InputError(f"it divides by {name}, which has a zero between {shown(low)} and {shown(high)}")
        if signs.at(middle) < 0:
            place = middle.str(
                max(6, 3 - int(float(((stop - start) / abs(middle)).min(1).log()) / 2.3)), radius=False
            )
            raise InputError(f"it is not a distribution, because {name} is negative at x = {place}")
        waiting += [(start, middle, first, None), (middle, stop, None, last)]
    if waiting:
        yield f"it is undecided whether {name} {test.rel_op} 0 for all x from {shown(low)} to {shown(high)}"


class _Signs:
    def __init__(self, formula: Expr, *, strict: bool) -> None:
        self._formula, self._strict = formula, strict
        program = compile_formulas((formula,), (x,))
        self._on_balls, self._on_series = program.bind({**BALLS, "exp": tight_exp}), program.bind(SERIES)

    def at(self, point: arb) -> arb:
        return self._on_balls(point)[0]

    def holds_on(self, start: arb, stop: arb, first: Expr | None, last: Expr | None) -> bool:
        """`first` and `last` are the exact ends, where the cell reaches to those of the whole interval."""
        if start.is_finite() and stop.is_finite():
            cell = start.union(stop)
            if self._is_enough(self.at(cell)) or self._is_enough(self._taylor(cell)):
                return True
        for edge, side, inner, outer in ((first, 1, stop, start), (last, -1, start, stop)):
            if edge is not None and inner.is_finite():
                distance = (side * (inner - outer)).upper() if outer.is_finite() else -side * inner
                try:
                    expansion = expand(
                        self._formula, approach(edge, side, distance), lambda c: Coefficient(ball(c), c)
                    )
                    return self._is_enough(expansion.factor)
                except Undecided:
                    continue
        return False

    def _is_enough(self, values: arb) -> bool:
        return values > 0 if self._strict else values >= 0

    def _taylor(self, cell: arb) -> arb:
        try:
            (middle,), (whole,) = (
                self._on_series(arb_series([c, 1], prec=_TERMS)) for c in (cell.mid(), cell)
            )
        except (Unsupported, TypeError, ValueError, ZeroDivisionError):
            return arb.nan()
        if any(getattr(series, "prec", _TERMS) < _TERMS for series in (middle, whole)):
            return arb.nan()
        terms = [coefficient(whole if order == _TERMS - 1 else middle, order) for order in range(_TERMS)]
        offset = arb(0, cell.rad())
        return terms[0] + sum(
            term * integer_power(offset, order) for order, term in enumerate(terms) if order
        )


def _middle(start: arb, stop: arb) -> arb:
    """Halves the magnitude, or else the length, and avoids round numbers."""
    if abs(start) > abs(stop):
        return -_middle(-stop, -start)
    if not stop.is_finite():
        return (start * start + _NEAR).mid() if start.is_finite() else arb(0.4931)
    if stop > _NEAR * abs(start).max(arb(1)):
        return (stop * abs(start).max(arb(1))).sqrt().mid()
    return (start + (stop - start) * 0.4931).mid()
