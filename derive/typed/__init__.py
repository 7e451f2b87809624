"""Densities and cdfs that users type: checked, normalised, and given both tails.

The algebra is open-ended, so it runs in the worker, and only there are its modules imported.
"""

from functools import partial

import sympy as sp
from sympy import Expr

from infogap.core import worker
from infogap.core.language.printing import abridged, written
from infogap.core.reading import shown
from infogap.derive.laws.family import Shape
from infogap.derive.laws.law import Law, Member, Mixture, Shifted, Truncated
from infogap.derive.notation import x
from infogap.derive.typed.conditions import throughout
from infogap.errors import InputError, OutOfTime, Undecided

QUADRATURE_NOTE = "No closed form was found for a typed density's tails, so they come from quadrature."
MAX_OPERATIONS = 2_000
_SHARE = 0.4  # of the time left; a second class and the question itself must fit in the rest
_MAX_SECONDS = 60
_KEPT = 512
_UNKNOWN_JUMP = "cannot locate where a condition of piecewise changes; write it as x < a number"

_found: dict[tuple[str, Expr, Expr, Expr], tuple[Law, float]] = {}  # each with the seconds that it was given


def typed_law(kind: str, formula: Expr, low: Expr, high: Expr) -> Law:
    """The law of `pdf(formula, low, high)` or `cdf(formula, low, high)`."""
    key, seconds = (kind, formula, low, high), min(_SHARE * worker.seconds_left(), _MAX_SECONDS)
    law, given = _found.get(key, (None, 0))
    if law is None or (seconds > 2 * given and needs_quadrature(law)):
        law = _worked_out(kind, formula, low, high, seconds)
        if len(_found) >= _KEPT:
            _found.clear()
        _found[key] = law, seconds
    return law


def typed_parts(law: Law) -> list[Member]:
    """The typed densities inside a law."""
    if isinstance(law, Mixture):
        return [typed for part in law.parts for typed in typed_parts(part)]
    if isinstance(law, Truncated | Shifted):
        return typed_parts(law.inner)
    return [law] if isinstance(law, Member) and "(" in law.name else []


def needs_quadrature(law: Law) -> bool:
    """Whether a typed density in the law was left with an integral for a tail."""
    return any(piece.cdf.has(sp.Integral) for part in typed_parts(law) for piece in part.shape.pieces)


def _worked_out(kind: str, formula: Expr, low: Expr, high: Expr, seconds: float) -> Law:
    if sum(1 for _ in sp.preorder_traversal(formula)) > MAX_OPERATIONS:
        raise InputError(f"a typed formula is limited to {MAX_OPERATIONS:,} terms and operations")
    name = f"{kind}({written(formula)}, {written(low)}, {written(high)})"
    try:
        if formula.has(sp.oo, -sp.oo) and not formula.has(sp.Piecewise):
            raise InputError("the formula must be finite")
        if (low < high) == sp.false:
            raise InputError(f"the support is empty: {shown(low)} is not below {shown(high)}")
        shape, lifted = _shape(kind, formula, low, high, seconds)
    except InputError as refusal:
        raise InputError(f"{abridged(name)}: {refusal}") from None
    symbols = sorted((formula.free_symbols | low.free_symbols | high.free_symbols) - {x}, key=str)
    return Member(name, shape, (*symbols, *lifted), (*symbols, *lifted.values()))


def _shape(kind: str, formula: Expr, low: Expr, high: Expr, seconds: float) -> tuple[Shape, dict[Expr, Expr]]:
    try:
        found = worker.call(_in_worker, kind, formula, low, high, seconds / 2, seconds=seconds)
    except OutOfTime:
        if kind == "cdf":
            raise OutOfTime("the time ran out before the cdf was checked") from None
        found = None
    if found is not None:
        return found
    if kind == "cdf":
        raise Undecided("cannot check that the formula is a cdf; type its density instead")
    if formula.has(sp.Piecewise):
        raise Undecided(_UNKNOWN_JUMP)
    from infogap.derive.typed.densities import as_typed, normalised

    part = as_typed(formula, low, high)
    claims = low < high, throughout(formula >= 0, low, high), sp.Lt(part.mass, sp.oo, evaluate=False)
    return Shape((low, high), normalised([part]).pieces, claims), {}


def _in_worker(
    kind: str, formula: Expr, low: Expr, high: Expr, seconds: float
) -> tuple[Shape, dict[Expr, Expr]] | None:
    """The shape, and the value of each symbol that stands in it for a large argument of Γ."""
    from infogap.core import effort
    from infogap.core.calculus import sampling
    from infogap.derive.typed import cumulative, densities, parameters

    def task(assumed: parameters.Parameters) -> Shape:
        if low != -sp.oo and high != sp.oo and assumed.settle(high - low) <= 0:
            raise InputError("the support is empty")
        if kind == "cdf":
            return cumulative.cdf_shape(formula, low, high, assumed)
        return densities.density_shape(formula, low, high, seconds, assumed)

    effort.arm()
    symbols = (formula.free_symbols | low.free_symbols | high.free_symbols) - {x}
    shape = effort.attempt(2 * seconds, partial(parameters.explore, task), parameters.Parameters(symbols))
    if shape is None:
        return None
    if any(piece.pdf.has(sp.Piecewise) for piece in shape.pieces):
        raise Undecided(_UNKNOWN_JUMP)
    calls = {
        call for piece in shape.pieces for call in sp.Tuple(*vars(piece).values()).atoms(sampling.LargeGamma)
    }
    names = {call: sp.Dummy(positive=True) for call in sorted(calls, key=sp.default_sort_key)}
    pieces = tuple(
        piece.xreplace({call: sp.gamma(name) for call, name in names.items()}) for piece in shape.pieces
    )
    return Shape(shape.edges, pieces, shape.conditions), {name: call.args[0] for call, name in names.items()}
