"""The worker's share of reading a typed density: open-ended algebra, under assumptions on its symbols."""

from collections.abc import Callable
from functools import partial

import sympy as sp
from sympy import Expr

from infogap.core.effort import Fork, GivingUp, arm, attempt
from infogap.core.language.atoms import LargeGamma
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.family import Shape
from infogap.derive.notation import x
from infogap.derive.typed.cumulative import cdf_shape
from infogap.derive.typed.densities import density_shape
from infogap.errors import InputError, Undecided

UNKNOWN_JUMP = "cannot locate where a condition of piecewise changes; write it as x < a number"


def typed_shape(
    kind: str, formula: Expr, low: Expr, high: Expr, seconds: float
) -> tuple[Shape, dict[Expr, Expr]] | None:
    """The shape, and the value of each symbol that stands in it for a large argument of Γ."""

    def task(assumed: Parameters, seeks_closed_forms: bool) -> Shape:
        if low != -sp.oo and high != sp.oo and assumed.settle(high - low) <= 0:
            raise InputError("the support is empty")
        if kind == "cdf":
            return cdf_shape(formula, low, high, assumed)
        return density_shape(formula, low, high, seconds if seeks_closed_forms else 0, assumed)

    arm()
    symbols = (formula.free_symbols | low.free_symbols | high.free_symbols) - {x}
    shape = attempt(2 * seconds, partial(explored, task), Parameters(symbols))
    if shape is None:
        return None
    if any(piece.pdf.has(sp.Piecewise) for piece in shape.pieces):
        raise Undecided(UNKNOWN_JUMP)
    calls = {call for piece in shape.pieces for call in sp.Tuple(*vars(piece).values()).atoms(LargeGamma)}
    names = {call: sp.Dummy(positive=True) for call in sorted(calls, key=sp.default_sort_key)}
    pieces = tuple(
        piece.xreplace({call: sp.gamma(name) for call, name in names.items()}) for piece in shape.pieces
    )
    return Shape(shape.edges, pieces, shape.conditions), {name: call.args[0] for call, name in names.items()}


def explored(task: Callable[[Parameters, bool], Shape], facts: Parameters, is_closed: bool = True) -> Shape:
    """The result of `task` under the first assumptions that it asks for and does not refuse.

    The task is told whether to seek closed forms: it stops once an assumption made for one has led to none.
    """
    try:
        return task(facts, is_closed)
    except Fork as fork:
        (fact,), optional = fork.args, fork.optional
    refusals = []
    for side in (1, -1):
        assumed = Parameters(facts.symbols, (*facts.positives, side * fact))
        try:
            shape = explored(task, assumed, is_closed) if assumed.witnesses else None
        except InputError as refusal:
            refusals.append(refusal)
            continue
        if shape and optional and shape.pieces[0].cdf.has(sp.Integral):
            return explored(task, Parameters(facts.symbols, facts.positives), False)
        if shape:
            return shape
    raise refusals[0] if refusals else GivingUp("no parameters were found that meet the conditions")
