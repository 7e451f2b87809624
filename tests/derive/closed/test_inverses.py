"""Undoing the functions around x, one at a time."""

import pytest
import sympy as sp

from infogap.derive.closed.inverses import peeled
from infogap.derive.laws.flattening import stretches
from infogap.derive.notation import x
from infogap.derive.reading import read_laws


@pytest.mark.parametrize(
    ("text", "is_solved"), [("truncated(normal(m, s), 0, 1)", True), ("folded_normal(m, s)", False)]
)
def test_x_never_moves_to_the_other_side(text, is_solved):
    (law,), _ = read_laws([text])
    ((piece, _, _),) = stretches(law)
    left, right = peeled(piece.cdf, sp.Symbol("p"), lambda _: 1)
    assert (left == x, right.has(x)) == (is_solved, False)
