"""That a formula is positive on an interval or a box, by enclosures on ever smaller cells."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr, Symbol

from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.enclosing import tight_exp
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.precision import working
from infogap.core.balls.series import polynomial_range, taylor_coefficients
from infogap.core.balls.signs import sign
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.expansions import ORDERS_TO_TRY, approach, exactly, to_order
from infogap.core.calculus.quadrature import INTEGRATING, INTEGRATING_SERIES
from infogap.core.calculus.search import FAR, Leaf, middle, search
from infogap.core.language.functions import singularities
from infogap.core.language.logic import x
from infogap.core.language.printing import shown
from infogap.errors import Undecided

_BITS = 256
_TERMS = 12  # of a Taylor model
_EXPANSIONS = 24  # that are tried at one end, on ever smaller cells
_MAX_LOG = 2**16  # of a point's size; past it a search that is closing in on 0 or ∞ gives up
_ENCLOSED, _OUTSIDE = "enclosed", "outside"


class _TooCoarse(Exception):
    """At this point the precision does not show the formula's sign, so no cell around it would."""


class Cover(NamedTuple):
    """`how` is set if the formula is positive throughout; `trouble` is where it is negative, or unsettled."""

    how: str = ""
    trouble: tuple[Expr, ...] = ()


def _cover(leaves: Iterable[Leaf[Any, Any]], centre: Callable[[Any], Sequence[arb]], kind: str) -> Cover:
    """Each finding is a way in which a cell was settled, or False at a negative centre."""
    ways: Counter[str] = Counter()
    for _, cell, finding in leaves:
        if not finding:
            return Cover(trouble=tuple(map(rational, centre(cell))))
        ways[finding] += 1
    count = ways.pop(_ENCLOSED, 0)
    cells = [kind.format(count, "s" if count > 1 else "")] if count else []
    return Cover(
        ", and ".join([*cells, *(way for way in ways if way != _OUTSIDE)]) or "there being no such point"
    )


class _Span(NamedTuple):
    """Part of the interval. It has the exact value of each end that is an end of the whole."""

    start: arb
    stop: arb
    first: Expr | None = None
    last: Expr | None = None


def positive_on_interval(
    formula: Expr, low: Expr, high: Expr, conditions: Sequence[Expr], *, strict: bool, splits: int
) -> Cover:
    """For x between `low` and `high`, ends excluded, wherever none of the `conditions` is negative."""
    for bits in (_BITS, 4 * _BITS):
        with working(bits):
            line = _Line(formula, conditions, strict)
            leaves = search([_Span(ball(low), ball(high), low, high)], line.settle, _halves, splits=splits)
            try:
                return _cover(leaves, lambda span: [_centre(span)], "Taylor models on {} interval{}")
            except _TooCoarse as trouble:
                (point,) = trouble.args
    return Cover(trouble=(rational(point),))


def _centre(span: _Span) -> arb:
    point = middle(span.start, span.stop)
    return point if point is not None else span.start.mid() if span.start.is_finite() else span.stop.mid()


def _halves(span: _Span) -> tuple[_Span, ...]:
    point = middle(span.start, span.stop)
    if point is None or abs(point).log().abs_lower() > _MAX_LOG:
        return ()
    return _Span(span.start, point, first=span.first), _Span(point, span.stop, last=span.last)


class _Enclosures:
    def __init__(
        self, formula: Expr, conditions: Sequence[Expr], variables: tuple[Symbol, ...], strict: bool
    ) -> None:
        self._strict, backend = strict, {**INTEGRATING, "exp": tight_exp}
        self._value = compile_formulas((formula,), variables).bind(backend)
        self._conditions = compile_formulas((sp.S.One, *conditions), variables).bind(backend)

    def _is_enough(self, values: arb) -> bool:
        return values > 0 if self._strict else values >= 0

    def _is_outside(self, *cell: arb) -> bool:
        return any(value < 0 for value in self._conditions(*cell))

    def _fails_at(self, *point: arb) -> bool:
        return self._value(*point)[0] < 0 and all(value > 0 for value in self._conditions(*point))


class _Line(_Enclosures):
    def __init__(self, formula: Expr, conditions: Sequence[Expr], strict: bool) -> None:
        super().__init__(formula, conditions, (x,), strict)
        self._formula = formula
        self._series = compile_formulas((formula,), (x,)).bind(INTEGRATING_SERIES)
        self._order_of_zero = cache(self._vanishing_terms)
        self._expansions: Counter[Expr] = Counter()

    def settle(self, span: _Span) -> str | bool | None:
        cell = span.start.union(span.stop)
        if cell.is_finite():
            if self._is_outside(cell):
                return _OUTSIDE
            if self._is_enough(self._value(cell)[0]):
                return _ENCLOSED
            remainders, centred = self._taylor(cell), self._taylor(cell.mid())
            models = (polynomial_range([*centred[:k], remainders[k]], cell.rad()) for k in (2, 5, _TERMS - 1))
            if any(map(self._is_enough, models)):
                return _ENCLOSED
        for edge, side in ((span.first, 1), (span.last, -1)):
            if edge is not None and (order := self._order_of_zero(edge) if cell.is_finite() else None):
                # By Taylor's theorem it is (x − edge)^order times that coefficient, somewhere in the cell.
                if remainders[order] * side**order > 0:
                    return f"a zero of order {order} at {shown(edge)}"
            elif edge is not None and self._holds_towards(edge, side, span):
                return f"an asymptotic expansion at {shown(edge)}"
        centre = _centre(span)
        (value,) = self._value(centre)
        is_open = value.is_finite() and value.contains(0) and not self._is_enough(value)
        if is_open and all(each > 0 for each in self._conditions(centre)):
            raise _TooCoarse(centre)
        return False if self._fails_at(centre) else None

    def _taylor(self, centre: arb) -> list[arb]:
        return taylor_coefficients(lambda series: self._series(series)[0], centre, _TERMS)

    def _vanishing_terms(self, edge: Expr) -> int | None:
        """How many of its first derivatives are exactly 0 at a point; None unless it is analytic there."""
        derivative = self._formula
        for order, term in enumerate(self._taylor(ball(edge))):
            if not term.contains(0):
                return order
            if not term.is_finite() or not (term.is_zero() or sign(exactly_at(derivative, {x: edge})) == 0):
                break
            derivative = derivative.diff(x)
        return None

    def _holds_towards(self, edge: Expr, side: int, span: _Span) -> bool:
        outer, inner = (span.start, span.stop)[::side]
        distance = (side * (inner - outer)).upper() if outer.is_finite() else -side * inner
        if not inner.is_finite() or not (FAR * distance < 1 if outer.is_finite() else distance > FAR):
            return False
        self._expansions[edge] += 1
        for order in ORDERS_TO_TRY if self._expansions[edge] <= _EXPANSIONS else ():
            with suppress(Undecided), to_order(order):
                variable = approach(edge, side, distance)
                expansion = expand(self._formula, variable, partial(exactly, backend=INTEGRATING))
                if self._is_enough(expansion.factor):
                    return True
        return False


_Sides = tuple[tuple[arb, arb], ...]


def positive_on_box(
    formula: Expr,
    spans: Mapping[Symbol, tuple[Expr, Expr]],
    conditions: Sequence[Expr],
    *,
    strict: bool,
    splits: int,
) -> Cover:
    """On a closed and bounded box, wherever none of the `conditions` is negative. It must have no kinks."""
    with working(_BITS // 4):
        box = _Box(formula, conditions, tuple(spans), strict)
        whole = tuple((ball(low).lower(), ball(high).upper()) for low, high in spans.values())
        return _cover(
            search([whole], box.settle, box.halves, splits=splits), _middles, "enclosures on {} cell{}"
        )


def _middles(sides: _Sides) -> list[arb]:
    return [((low + high) / 2).mid() for low, high in sides]


class _Box(_Enclosures):
    def __init__(
        self, formula: Expr, conditions: Sequence[Expr], variables: tuple[Symbol, ...], strict: bool
    ) -> None:
        super().__init__(formula, conditions, variables, strict)
        self._slopes = compile_formulas(tuple(map(formula.diff, variables)), variables).bind(INTEGRATING)
        gaps = (gap for node in sp.preorder_traversal(formula) for gap, _ in singularities(node))
        self._gaps = compile_formulas((sp.S.One, *gaps), variables).bind(INTEGRATING)
        self._widest: dict[_Sides, int] = {}

    def settle(self, sides: _Sides) -> str | bool | None:
        cell, centre = [low.union(high) for low, high in sides], _middles(sides)
        if self._is_outside(*cell):
            return _OUTSIDE
        if self._is_enough(self._value(*cell)[0]):
            return _ENCLOSED
        changes = [
            slope * (side - point)
            for slope, side, point in zip(self._slopes(*cell), cell, centre, strict=True)
        ]
        # The mean value theorem. The slopes do not show a jump, such as that of atan(tan(x)).
        is_smooth = not any(gap.contains(0) for gap in self._gaps(*cell))
        if is_smooth and self._is_enough(self._value(*centre)[0] + sum(changes)):
            return _ENCLOSED
        radii = changes if all(change.is_finite() for change in changes) else cell
        self._widest[sides] = max(range(len(sides)), key=lambda index: radii[index].rad())
        return False if self._fails_at(*centre) else None

    def halves(self, sides: _Sides) -> list[_Sides]:
        index = self._widest.pop(sides)
        (low, high), point = sides[index], _middles(sides)[index]
        parts = [(low, point), (point, high)] if low < point < high else []
        return [(*sides[:index], part, *sides[index + 1 :]) for part in parts]
