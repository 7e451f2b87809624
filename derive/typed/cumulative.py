"""The shape of a typed cdf, which must rise from 0 to 1 with no jump."""

import sympy as sp
from sympy import Expr, S

from infogap.core.balls.exact import relation
from infogap.core.calculus.limits import Approach, Near
from infogap.core.effort import attempt
from infogap.core.language.atoms import unfold
from infogap.core.language.printing import shown
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.family import Piece, Shape
from infogap.derive.laws.flattening import first_to_last
from infogap.derive.notation import x
from infogap.derive.typed.checking import is_right
from infogap.derive.typed.splitting import KINKS, Section, between, sections_of
from infogap.derive.typed.stable import divided, finished, neat, polished
from infogap.derive.typed.validity import require_nonnegative
from infogap.errors import InputError, Undecided


def cdf_shape(formula: Expr, low: Expr, high: Expr, facts: Parameters) -> Shape:
    sections = sections_of(formula, low, high, facts)
    pieces, reached = [], S.Zero
    for section in sections:
        if section.formula.has(*KINKS):
            raise Undecided(f"cannot find where the cdf changes its formula {between(section.interval)}")
        interval, cdf = section.interval, polished(section.formula, section.interval)
        left, right = (_near(cdf, end) for end in interval.ends)
        here, was = shown(interval.low), shown(unfold(reached))
        start = (
            f"the cdf must tend to 0 at {here}, not to"
            if section is sections[0]
            else f"the cdf jumps at {here}, from {was} to"
        )
        _require_equal(left.limit, reached, start, facts)
        if section is sections[-1]:
            _require_equal(right.limit, S.One, f"the cdf must tend to 1 at {shown(high)}, not to", facts)
        slope = Section(interval, _slope(section.formula))
        require_nonnegative(slope, "the cdf falls")
        above = S.Zero if section is sections[-1] else neat(1 - right.limit)
        sf = finished(divided(above - right.rest, S.One))
        piece = Piece(finished(cdf), sf, polished(slope.formula, interval))
        if not attempt(5, is_right, piece, left.limit, above, interval):
            piece = Piece(section.formula, 1 - section.formula, slope.formula)
        pieces.append(piece)
        reached = right.limit
    kept = first_to_last(piece.pdf != 0 for piece in pieces)
    if not pieces[kept]:
        raise InputError("the cdf never rises, so its support is empty")
    edges = (*(section.interval.low for section in sections[kept]), sections[kept][-1].interval.high)
    return Shape(edges, tuple(pieces[kept]), facts.conditions)


def _near(cdf: Expr, end: Approach) -> Near:
    near = end.near(cdf)
    if near.limit is sp.nan:
        raise Undecided(f"cannot find the limit of the cdf at {shown(end.point)}; type its density instead")
    return near


def _require_equal(limit: Expr, wanted: Expr, complaint: str, facts: Parameters) -> None:
    gap = limit - wanted
    if facts.sign(gap) == 0 or attempt(1, sp.simplify, unfold(gap)) == 0:
        return
    if facts.sign(gap) is not None:
        raise InputError(f"{complaint} {shown(unfold(limit))}")
    facts.claims.append(relation(unfold(limit), "==", unfold(wanted)))


def _slope(cdf: Expr) -> Expr:
    """The derivative, with its inner sums factored where that shortens them: they may cancel otherwise."""
    slope = cdf.diff(x)
    for order, z in (call.args for call in sp.ordered(cdf.atoms(sp.besselk))):  # DLMF 10.29.1
        lower = sp.besselk(order - 1, z) + 2 * order / z * sp.besselk(order, z)
        slope = min(slope, sp.expand_mul(slope.xreplace({sp.besselk(order + 1, z): lower})), key=sp.count_ops)
    factors = sp.Mul.make_args(sp.factor_terms(slope))
    return sp.Mul(*(min(f, (f.is_Add and attempt(1, sp.factor, f)) or f, key=sp.count_ops) for f in factors))
