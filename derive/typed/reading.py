"""A typed density or cdf as a law. The algebra is open-ended, so it runs in the worker."""

import sympy as sp
from sympy import Expr

from infogap.core import worker
from infogap.core.balls.exact import relation
from infogap.core.effort import arm, attempt, undecided_if_sympy_fails
from infogap.core.language.atoms import LargeGamma
from infogap.core.language.printing import abridged, shown, written
from infogap.core.prover.parameters import Parameters, throughout
from infogap.derive.laws.family import Shape
from infogap.derive.laws.law import Law, Member
from infogap.derive.notation import x
from infogap.derive.typed.cumulative import cdf_shape
from infogap.derive.typed.densities import as_typed, density_shape, normalised
from infogap.derive.typed.forking import explored
from infogap.errors import InputError, OutOfTime, Undecided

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
    if law is None or (seconds > 2 * given and law.needs_quadrature):
        law = _worked_out(kind, formula, low, high, seconds)
        if len(_found) >= _KEPT:
            _found.clear()
        _found[key] = law, seconds
    return law


def check_size(formula: Expr, what: str) -> None:
    if sum(1 for _ in sp.preorder_traversal(formula)) > MAX_OPERATIONS:
        raise InputError(f"{what} is limited to {MAX_OPERATIONS:,} terms and operations")


@undecided_if_sympy_fails()
def _worked_out(kind: str, formula: Expr, low: Expr, high: Expr, seconds: float) -> Law:
    check_size(formula, "a typed formula")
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
    """If the algebra does not finish, a density is kept as typed, and numerics check its conditions."""
    try:
        found = worker.call(_typed_shape, kind, formula, low, high, seconds / 2, seconds=seconds)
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
        raise Undecided(_UNKNOWN_JUMP)
    if formula.is_negative:
        raise InputError(f"the density is negative between {shown(low)} and {shown(high)}")
    part = as_typed(formula, low, high)
    claims = (
        relation(low, "<", high),
        throughout(formula >= 0, low, high),
        sp.Lt(part.mass, sp.oo, evaluate=False),
    )
    return Shape((low, high), normalised([part]).pieces, claims), {}


def _typed_shape(
    kind: str, formula: Expr, low: Expr, high: Expr, seconds: float
) -> tuple[Shape, dict[Expr, Expr]] | None:
    """In the worker: the shape, and the value of each symbol that stands in it for a large argument of Γ."""

    def task(assumed: Parameters, seeks_closed_forms: bool) -> Shape:
        if low != -sp.oo and high != sp.oo and assumed.settle(high - low) <= 0:
            raise InputError("the support is empty")
        if kind == "cdf":
            return cdf_shape(formula, low, high, assumed)
        return density_shape(formula, low, high, seconds if seeks_closed_forms else 0, assumed)

    arm()
    symbols = (formula.free_symbols | low.free_symbols | high.free_symbols) - {x}
    shape = attempt(2 * seconds, explored, task, Parameters(symbols))
    if shape is None:
        return None
    if any(piece.pdf.has(sp.Piecewise) for piece in shape.pieces):
        raise Undecided(_UNKNOWN_JUMP)
    calls = {call for piece in shape.pieces for call in sp.Tuple(*vars(piece).values()).atoms(LargeGamma)}
    names = {call: sp.Dummy(positive=True) for call in sorted(calls, key=sp.default_sort_key)}
    pieces = tuple(
        piece.xreplace({call: sp.gamma(name) for call, name in names.items()}) for piece in shape.pieces
    )
    return Shape(shape.edges, pieces, shape.conditions), {name: call.args[0] for call, name in names.items()}
