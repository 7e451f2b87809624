"""Work on formulas with symbols: where it needs the sign of a constant, it starts again with that assumed."""

from collections.abc import Callable, Iterable

import sympy as sp
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.effort import Fork, GivingUp
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.family import Shape
from infogap.errors import InputError


def parameters_under(symbols: set[Symbol], conditions: Iterable[Boolean]) -> Parameters:
    """With the strict inequalities among the conditions that are about these symbols alone."""
    strict = (test for test in conditions if isinstance(test, sp.Gt | sp.Lt))
    gaps = (test.gts - test.lts for test in strict if not test.has(sp.Integral, sp.oo, -sp.oo))
    return Parameters(symbols, tuple(gap for gap in gaps if set() < gap.free_symbols <= symbols))


def explored(
    task: Callable[[Parameters, bool], Shape], facts: Parameters, seeks_closed_forms: bool = True
) -> Shape:
    """The result of `task` under the first assumptions that it asks for and does not refuse.

    The task is told whether to seek closed forms: it stops once an assumption made for one has led to none.
    """
    try:
        return task(facts, seeks_closed_forms)
    except Fork as fork:
        (fact,), optional = fork.args, fork.optional
    refusals = []
    for side in (1, -1):
        assumed = Parameters(facts.symbols, (*facts.positives, side * fact))
        try:
            shape = explored(task, assumed, seeks_closed_forms) if assumed.witnesses else None
        except InputError as refusal:
            refusals.append(refusal)
            continue
        if shape and optional and shape.pieces[0].cdf.has(sp.Integral):
            return explored(task, Parameters(facts.symbols, facts.positives), False)
        if shape:
            return shape
    raise refusals[0] if refusals else GivingUp("no parameters were found that meet the conditions")
