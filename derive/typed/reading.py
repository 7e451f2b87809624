"""A typed density or cdf as a law. The algebra is open-ended, so it runs in the worker."""

import sympy as sp
from sympy import Expr

from infogap.core import worker
from infogap.core.balls.exact import relation
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.language.printing import abridged, shown, written
from infogap.core.prover.parameters import throughout
from infogap.derive.laws.family import Shape
from infogap.derive.laws.law import Law, Member
from infogap.derive.notation import x
from infogap.derive.typed.densities import as_typed, normalised
from infogap.derive.typed.working import UNKNOWN_JUMP, typed_shape
from infogap.errors import InputError, OutOfTime, Undecided

MAX_OPERATIONS = 2_000
_SHARE = 0.4  # of the time left; a second class and the question itself must fit in the rest
_MAX_SECONDS = 60
_KEPT = 512

_found: dict[tuple[str, Expr, Expr, Expr], tuple[Law, float]] = {}  # each with the seconds that it was given


def typed_law(kind: str, formula: Expr, low: Expr, high: Expr) -> Law:
    """The law of `pdf(formula, low, high)` or `cdf(formula, low, high)`."""
    key, seconds = (kind, formula, low, high), min(_SHARE * worker.seconds_left(), _MAX_SECONDS)
    law, given = _found.get(key, (None, 0))
    if law is None or (seconds > 2 * given and law.needs_quadrature):
        law = _worked_out(kind, formula, low, high, seconds)
        if len(_found) >= _KEPT:
            _found.clear()
        _found[key] = law, seconds
    return law


@undecided_if_sympy_fails()
def _worked_out(kind: str, formula: Expr, low: Expr, high: Expr, seconds: float) -> Law:
    if sum(1 for _ in sp.preorder_traversal(formula)) > MAX_OPERATIONS:
        raise InputError(f"a typed formula is limited to {MAX_OPERATIONS:,} terms and operations")
    name = f"{kind}({written(formula)}, {written(low)}, {written(high)})"
    try:
        if formula.has(sp.oo, -sp.oo) and not formula.has(sp.Piecewise):
            raise InputError("the formula must be finite")
        if relation(low, "<", high) == sp.false:
            raise InputError(f"the support is empty: {shown(low)} is not below {shown(high)}")
        shape, lifted = _shape(kind, formula, low, high, seconds)
    except InputError as refusal:
        raise InputError(f"{abridged(name)}: {refusal}") from None
    symbols = sorted((formula.free_symbols | low.free_symbols | high.free_symbols) - {x}, key=str)
    return Member(name, shape, (*symbols, *lifted), (*symbols, *lifted.values()))


def _shape(kind: str, formula: Expr, low: Expr, high: Expr, seconds: float) -> tuple[Shape, dict[Expr, Expr]]:
    try:
        found = worker.call(typed_shape, kind, formula, low, high, seconds / 2, seconds=seconds)
    except OutOfTime:
        if kind == "cdf":
            raise OutOfTime("the time ran out before the cdf was checked") from None
        found = None
    except worker.Died:
        found = None
    if found is not None:
        return found
    if kind == "cdf":
        raise Undecided("cannot check that the formula is a cdf; type its density instead")
    if formula.has(sp.Piecewise):
        raise Undecided(UNKNOWN_JUMP)
    if formula.is_negative:
        raise InputError(f"the density is negative between {shown(low)} and {shown(high)}")
    part = as_typed(formula, low, high)
    claims = (
        relation(low, "<", high),
        throughout(formula >= 0, low, high),
        sp.Lt(part.mass, sp.oo, evaluate=False),
    )
    return Shape((low, high), normalised([part]).pieces, claims), {}
