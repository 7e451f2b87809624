"""Any law as one member: its breaks in order, with a piece between each two."""

from collections.abc import Iterable, Sequence
from functools import cmp_to_key
from itertools import pairwise

import sympy as sp
from sympy import Expr

from infogap.core.balls.signs import compare
from infogap.core.language.printing import abridged, shown
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.laws.family import Piece, Shape
from infogap.derive.laws.law import Law, Member
from infogap.derive.notation import x
from infogap.errors import Undecided


def flattened(law: Law) -> Member:
    """Its pieces are in placeholders, its edges in the law's own symbols, and it has no conditions."""
    abstract, values = law.abstracted
    facts = Assumptions(*(test for test in law.conditions if test.free_symbols and not test.has(x)))

    def order(left: Expr, right: Expr) -> int:
        if not left.free_symbols | right.free_symbols:
            return compare(left, right)
        if left.is_infinite or right.is_infinite:
            return 1 if sp.oo in (left, -right) else -1
        if (side := facts.sign(left - right)) is None:
            raise Undecided(
                f"in {abridged(str(law))}, the symbols leave open whether {shown(left)} < {shown(right)}"
            )
        return side

    def piece(low: Expr, high: Expr) -> Piece:
        known = {**values, x: inner_point(low, high)}

        def locate(point: Expr, edges: Sequence[Expr]) -> int:
            sides = [order(point.xreplace(known), edge.xreplace(known)) for edge in edges]
            return -1 if sides[0] <= 0 else sum(side >= 0 for side in sides) - 1

        return abstract.at(x, locate)

    points = sorted(dict.fromkeys(law.breaks), key=cmp_to_key(order))
    edges = [points[0], *(right for left, right in pairwise(points) if order(left, right))]
    pieces = [piece(low, high) for low, high in pairwise(edges)]
    kept = first_to_last(each.pdf != 0 for each in pieces)
    kept = kept if pieces[kept] else slice(0, 1)
    shape = Shape(tuple(edges[kept.start : kept.stop + 1]), tuple(pieces[kept]))
    own = sorted(law.free_symbols, key=str)
    return Member("flattened", shape, (*values, *own), (*values.values(), *own))


def stretches(law: Law) -> list[tuple[Piece, Expr, Expr]]:
    """Each piece that has mass, with its two ends, all in the placeholders of `law.abstracted`."""
    abstract, values = law.abstracted
    if abstract.members == (abstract,):  # its order is declared, even where the symbols allow a tie
        (own,), edges = abstract.members, abstract.breaks
        rule = dict(zip(own.symbols, own.arguments, strict=True))
        pieces = tuple(piece.xreplace(rule) for piece in own.shape.pieces)
    else:
        member, places = flattened(law), {point.xreplace(values): point for point in abstract.breaks}
        edges, pieces = tuple(places.get(point, point) for point in member.breaks), member.shape.pieces
    return [(piece, *ends) for piece, ends in zip(pieces, pairwise(edges), strict=True) if piece.pdf != 0]


def first_to_last(has_mass: Iterable[bool]) -> slice:
    """From the first piece that has mass to the last; empty if none has."""
    indices = [index for index, flag in enumerate(has_mass) if flag]
    return slice(indices[0], indices[-1] + 1) if indices else slice(0, 0)


def inner_point(low: Expr, high: Expr) -> Expr:
    """An exact point between two ends, either of which may be infinite."""
    if low == -sp.oo:
        return sp.S.Zero if high == sp.oo else high - 1
    return low + 1 if high == sp.oo else (low + high) / 2
