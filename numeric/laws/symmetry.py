"""Symmetry of a law, which makes an odd moment or a median exact where balls only come ever closer."""

import sympy as sp
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.signs import compare
from infogap.numeric.laws.ball_law import BallLaw

_offset = sp.Dummy("offset", positive=True)


def is_symmetric(law: BallLaw, centre: Expr) -> bool:
    """True if algebra shows that X − centre and centre − X have one law."""
    segments = law.segments
    if any(
        compare(left - centre, centre - right)
        for left, right in zip(segments.edges, segments.edges[::-1], strict=True)
    ):
        return False

    def density(segment: int, side: int) -> Expr:
        formula = law.exactly(segments.piece(segment).pdf, centre + side * _offset)
        return formula.replace(lambda node: node.is_Add and node.is_polynomial(_offset), sp.expand)

    pairs = ((index, len(segments) - 1 - index) for index in range((len(segments) + 1) // 2))
    return all(is_zero(density(left, -1) - density(right, 1)) for left, right in pairs)
