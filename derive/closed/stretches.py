"""The axis cut at the breaks of both classes. With symbolic breaks there is one cutting for each order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import sympy as sp
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.language.atoms import BetaI, GammaP, GammaQ, unfold
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.simplifying import simplified
from infogap.derive.closed.sums import NoForm
from infogap.derive.laws.family import Piece
from infogap.derive.laws.flattening import first_to_last
from infogap.derive.laws.law import Law
from infogap.derive.notation import theta
from infogap.derive.paper.formulas import Classes
from infogap.derive.typed.printable import printable
from infogap.derive.typed.stable import beta_i_sum, gamma_q_sum

MAX_BREAKS = 24
MAX_ORDERS = 6
_MAX_SHAPE = 4  # a tail of a larger whole shape has too many terms to be solved


@dataclass(frozen=True)
class Stretch:
    """An open interval on which both classes are analytic."""

    low: Expr
    high: Expr
    classes: Classes
    complements: tuple[Expr, ...] = field(default=(), compare=False)  # the other tails: cdf1 and sf2

    @property
    def is_shared(self) -> bool:
        return self.classes.pdf1 != 0 and self.classes.pdf2 != 0

    @property
    def is_empty(self) -> bool:
        return self.classes.pdf1 == 0 and self.classes.pdf2 == 0

    def holds(self, point: Expr) -> tuple[Boolean, ...]:
        return within(point, self.low, self.high)


@dataclass(frozen=True)
class Cutting:
    order: Boolean  # when the breaks lie in this order, ties included
    facts: Assumptions  # with the order strict
    stretches: tuple[Stretch, ...]


def within(point: Expr, low: Expr, high: Expr, *, strictly: bool = True) -> tuple[Boolean, ...]:
    """That a point lies between two ends: a comparison for each that is finite."""
    tests = zip((">", "<") if strictly else (">=", "<="), (low, high), (-sp.oo, sp.oo), strict=True)
    return tuple(relation(point, operation, end) for operation, end, infinite in tests if end != infinite)


def is_linear(function: Expr) -> bool:
    return bool(function.is_polynomial(theta)) and not function.diff(theta).has(theta)


def smooth_piece(law: Law) -> Piece | None:
    """The formulas of a law whose breaks are all in its tails, and none in its density."""
    if law.support != (-sp.oo, sp.oo) or not 2 < len(set(law.breaks)) <= MAX_BREAKS:
        return None
    piece = law.at(theta)
    return None if piece.pdf.has(sp.Piecewise) else piece


def cuttings(laws: Sequence[Law], facts: Assumptions, for_tails: bool) -> tuple[Boolean, list[Cutting]]:
    """What was assumed of the order of the breaks, and a cutting for each order that remains.

    Unless it is `for_tails`, the axis is not cut where the densities go on smoothly.
    """
    whole = [None if for_tails else smooth_piece(law) for law in laws]
    breaks = (() if piece else law.breaks for law, piece in zip(laws, whole, strict=True))
    finite = [[point for point in dict.fromkeys(own) if point.is_finite is not False] for own in breaks]
    points = list(dict.fromkeys(finite[0] + finite[1]))
    if len(points) > MAX_BREAKS:
        raise NoForm(f"not attempted for more than {MAX_BREAKS} breaks")
    if any(sp.S(law.at().pdf).has(sp.Integral) for law in laws):
        raise NoForm("not attempted, because a density holds an integral")
    # Class 2 is the class above the threshold, so its breaks are taken to be the later ones.
    assumed = []
    pairs = zip(*finite, strict=True) if len(finite[0]) == len(finite[1]) else []
    for test in (relation(first, "<=", second) for first, second in pairs):
        if not facts.holds(test) and facts.possible(sp.Lt(*test.args, evaluate=False) if test.args else test):
            assumed.append(test)
            facts = facts.assuming(test)
    found: list[Cutting] = []
    for order, strict in _orders(points, [], facts):
        if len(found) == MAX_ORDERS:
            raise NoForm(f"not attempted for more than {MAX_ORDERS} orders of the breaks")
        weak = simplified(sp.And(*(relation(s, "<=", t) for s, t in pairwise(order))), facts)
        found.append(Cutting(weak, strict, _stretches(laws, whole, order, strict)))
    return sp.And(*assumed), found


def _orders(
    points: list[Expr], placed: list[Expr], facts: Assumptions
) -> Iterator[tuple[list[Expr], Assumptions]]:
    if not points:
        yield placed, facts
    elif any(facts.holds(relation(points[0], "==", other)) for other in placed):
        yield from _orders(points[1:], placed, facts)
    else:
        for index, (before, after) in enumerate(pairwise([-sp.oo, *placed, sp.oo])):
            tests = [relation(s, "<", t) for s, t in ((before, points[0]), (points[0], after))]
            tests = [test for test in tests if not test.has(sp.oo, -sp.oo)]
            if facts.possible(sp.And(*tests)):
                order = [*placed[:index], points[0], *placed[index:]]
                yield from _orders(points[1:], order, facts.assuming(*tests))


def _stretches(
    laws: Sequence[Law], whole: list[Piece | None], order: list[Expr], facts: Assumptions
) -> tuple[Stretch, ...]:
    found = []
    for low, high in pairwise([-sp.oo, *order, sp.oo]):

        def locate(point: Expr, edges: Sequence[Expr], low: Expr = low) -> int:
            here, operation = point.xreplace({theta: low}), "<=" if point.has(theta) else "<"
            finite = [edge for edge in edges if edge.is_finite is not False] if here != -sp.oo else []
            passed = sum(facts.holds(relation(edge, operation, here)) for edge in finite)
            at_top = edges[-1] != sp.oo and here != -sp.oo and facts.holds(relation(edges[-1], "<=", here))
            return len(edges) - 1 if at_top else passed - (edges[0] != -sp.oo)

        first, second = (
            printable(piece or law.at(theta, locate)) for law, piece in zip(laws, whole, strict=True)
        )
        classes = Classes(*map(plain, (first.sf, second.cdf, first.pdf, second.pdf)))
        found.append(Stretch(low, high, classes, (first.cdf, second.sf)))
    return tuple(found[first_to_last(not stretch.is_empty for stretch in found)])


def plain(formula: Expr) -> Expr:
    """In elementary functions wherever that is possible, as it is for a tail of whole shape."""

    def is_whole(shape: Expr) -> bool:
        return bool(shape.is_Integer and shape <= _MAX_SHAPE)

    def elementary(tail: Expr) -> Expr:
        if isinstance(tail, BetaI):
            p, q, z, rest = tail.args
            if is_whole(q):
                return beta_i_sum(p, q, z, rest)
            return 1 - beta_i_sum(q, p, rest, z) if is_whole(p) else tail
        if not is_whole(tail.args[0]):
            return tail
        return gamma_q_sum(*tail.args) if isinstance(tail, GammaQ) else 1 - gamma_q_sum(*tail.args)

    formula = unfold(S(formula), only_elementary=True)
    return formula.replace(lambda node: isinstance(node, GammaP | GammaQ | BetaI), elementary)
