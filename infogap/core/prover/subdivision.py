"""That a formula in x is positive on an interval: by enclosures on ever smaller cells, and asymptotics."""

from contextlib import suppress
from typing import NamedTuple

from flint import arb
from sympy import Expr

from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.complex import tight_exp
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.precision import working
from infogap.core.balls.series import polynomial_range, taylor_coefficients
from infogap.core.calculus.asymptotics import Coefficient, approach, expand
from infogap.core.calculus.quadrature import INTEGRATING, INTEGRATING_SERIES
from infogap.core.calculus.search import middle, search
from infogap.core.language.logic import x
from infogap.errors import Undecided

_BITS = 256
_TERMS = 6  # of a Taylor model
_MAX_LOG = 2**16  # of a point's size; past it a search that is closing in on 0 or ∞ gives up


class Span(NamedTuple):
    """Part of the interval. It has the exact value of each end that is an end of the whole."""

    start: arb
    stop: arb
    first: Expr | None = None
    last: Expr | None = None


class Cover(NamedTuple):
    cells: int = 0  # how many it took, if the formula is positive on all of them
    negative_at: Expr | None = None


def positive_by_cells(formula: Expr, low: Expr, high: Expr, *, strict: bool, splits: int) -> Cover:
    """Between `low` and `high`, ends excluded. Neither field of the result is set if that stays undecided."""
    with working(_BITS):
        bounds = _Bounds(formula, strict)
        whole = Span(ball(low), ball(high), low, high)
        cells, is_complete = 0, True
        for leaf in search([whole], bounds.settle, _halves, splits=splits):
            if isinstance(leaf.finding, arb):
                return Cover(negative_at=rational(leaf.finding))
            cells, is_complete = cells + 1, is_complete and leaf.finding is not None
    return Cover(cells if is_complete else 0)


def _halves(span: Span) -> tuple[Span, ...]:
    point = middle(span.start, span.stop)
    if point is None or abs(point).log().abs_lower() > _MAX_LOG:
        return ()
    return Span(span.start, point, first=span.first), Span(point, span.stop, last=span.last)


class _Bounds:
    def __init__(self, formula: Expr, strict: bool) -> None:
        self._formula, self._strict = formula, strict
        program = compile_formulas((formula,), (x,))
        self._on_balls = program.bind({**INTEGRATING, "exp": tight_exp})
        self._on_series = program.bind(INTEGRATING_SERIES)

    def settle(self, span: Span) -> bool | arb | None:
        """True if the formula is positive on the span, or else a point at which it is negative."""
        if self._holds_on_cell(span) or self._holds_towards_end(span):
            return True
        halves = _halves(span)
        return halves[0].stop if halves and self._on_balls(halves[0].stop)[0] < 0 else None

    def _holds_on_cell(self, span: Span) -> bool:
        if not (span.start.is_finite() and span.stop.is_finite()):
            return False
        cell = span.start.union(span.stop)
        return self._is_enough(self._on_balls(cell)[0]) or self._is_enough(self._taylor_model(cell))

    def _holds_towards_end(self, span: Span) -> bool:
        start, stop, first, last = span
        for edge, side, inner, outer in ((first, 1, stop, start), (last, -1, start, stop)):
            if edge is not None and inner.is_finite():
                distance = (side * (inner - outer)).upper() if outer.is_finite() else -side * inner
                with suppress(Undecided):
                    variable = approach(edge, side, distance)
                    expansion = expand(
                        self._formula, variable, lambda c: Coefficient(ball(c, INTEGRATING), c)
                    )
                    return self._is_enough(expansion.factor)
        return False

    def _is_enough(self, values: arb) -> bool:
        return values > 0 if self._strict else values >= 0

    def _taylor_model(self, cell: arb) -> arb:
        centred, over_cell = (
            taylor_coefficients(lambda series: self._on_series(series)[0], centre, _TERMS)
            for centre in (cell.mid(), cell)
        )
        return polynomial_range([*centred[:-1], over_cell[-1]], cell.rad())
