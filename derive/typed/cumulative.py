"""The shape of a typed cdf, which must rise from 0 to 1 with no jump."""

import sympy as sp
from sympy import Expr, S

from infogap.derive.constants import shown
from infogap.derive.family import Piece, Shape
from infogap.derive.notation import x
from infogap.derive.special import unfold
from infogap.derive.typed.checking import is_right
from infogap.derive.typed.effort import attempt
from infogap.derive.typed.ends import End, Near
from infogap.derive.typed.facts import Facts
from infogap.derive.typed.splitting import KINKS, Cell, between, cells_of
from infogap.derive.typed.stable import divided, finished, neat, polished
from infogap.derive.typed.validity import require_nonnegative
from infogap.errors import InputError, Undecided


def cdf_shape(formula: Expr, low: Expr, high: Expr, facts: Facts) -> Shape:
    cells = cells_of(formula, low, high, facts)
    pieces, reached = [], S.Zero
    for cell in cells:
        if cell.formula.has(*KINKS):
            raise Undecided(f"cannot find where the cdf changes its formula {between(cell.region)}")
        region, cdf = cell.region, polished(cell.formula, cell.region)
        left, right = (_near(cdf, end) for end in region.ends)
        here, was = shown(region.low), shown(unfold(reached))
        start = (
            f"the cdf must tend to 0 at {here}, not to"
            if cell is cells[0]
            else f"the cdf jumps at {here}, from {was} to"
        )
        _require_equal(left.limit, reached, start, facts)
        if cell is cells[-1]:
            _require_equal(right.limit, S.One, f"the cdf must tend to 1 at {shown(high)}, not to", facts)
        slope = Cell(region, _slope(cell.formula))
        require_nonnegative(slope, "the cdf falls")
        above = S.Zero if cell is cells[-1] else neat(1 - right.limit)
        sf = finished(divided(above - right.rest, S.One))
        piece = Piece(finished(cdf), sf, polished(slope.formula, region))
        if not attempt(5, is_right, piece, left.limit, above, region):
            piece = Piece(cell.formula, 1 - cell.formula, slope.formula)
        pieces.append(piece)
        reached = right.limit
    live = [i for i, piece in enumerate(pieces) if piece.pdf != 0]
    if not live:
        raise InputError("the cdf never rises, so its support is empty")
    kept = slice(live[0], live[-1] + 1)
    edges = (*(cell.region.low for cell in cells[kept]), cells[live[-1]].region.high)
    return Shape(edges, tuple(pieces[kept]), facts.conditions)


def _near(cdf: Expr, end: End) -> Near:
    near = end.near(cdf)
    if near.limit is sp.nan:
        raise Undecided(f"cannot find the limit of the cdf at {shown(end.point)}; type its density instead")
    return near


def _require_equal(limit: Expr, wanted: Expr, complaint: str, facts: Facts) -> None:
    gap = limit - wanted
    if facts.sign(gap) == 0 or attempt(1, sp.simplify, unfold(gap)) == 0:
        return
    if facts.sign(gap) is not None:
        raise InputError(f"{complaint} {shown(unfold(limit))}")
    facts.claims.append(sp.Eq(unfold(limit), unfold(wanted)))


def _slope(cdf: Expr) -> Expr:
    """The derivative, with its inner sums factored where that shortens them: they may cancel otherwise."""
    factors = sp.Mul.make_args(sp.factor_terms(cdf.diff(x)))
    return sp.Mul(*(min(f, (f.is_Add and attempt(1, sp.factor, f)) or f, key=sp.count_ops) for f in factors))
