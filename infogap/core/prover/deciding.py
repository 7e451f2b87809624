"""`decide`: a statement is proved with its steps, refuted with a point, or left undecided."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.exact import Values, holds, shortest
from infogap.core.balls.signs import by_value
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.logic import Both, Typed, Untrue, conjuncts, expanded, names, substitute, x
from infogap.core.prover.counterexamples import find_point
from infogap.core.prover.domains import needs
from infogap.core.prover.grounding import is_elementary
from infogap.core.prover.identities import is_identity
from infogap.core.prover.smt import Transcript
from infogap.core.prover.subdivision import positive_by_cells

PROVED, REFUTED, UNDECIDED = "proved", "refuted", "undecided"
SYMPY, Z3, BALLS_METHOD = "sympy simplification", "z3", "balls"


@dataclass(frozen=True)
class Budget:
    """How much work each method may do, in counts."""

    solver: int = 5  # rounds of Z3, each with eight times the work of the last; 0 also leaves out algebra
    splits: int = 4_000  # of an interval
    refutes: bool = True  # whether to search for a counterexample


class Inference(NamedTuple):
    statement: Boolean
    method: str


@dataclass(frozen=True)
class Proof:
    """It is true in a condition only if the statement is proved."""

    verdict: str
    steps: tuple[Inference, ...] = ()
    point: Values | None = None  # at which it is refuted

    def __bool__(self) -> bool:
        return self.verdict == PROVED


def decide(
    goal: Boolean,
    given: Sequence[Boolean] = (),
    budget: Budget = Budget(),
    transcript: Transcript | None = None,
    name: str = "goal",
) -> Proof:
    """Does the goal hold for all real values that satisfy `given`? It must be defined at all of them.

    What is put to Z3 is kept in the transcript, under `name`.
    """
    transcript = transcript or Transcript()
    failing = [*given, *(need.condition for need in needs(goal)), Untrue(goal)]

    def refutation(effort: int) -> Proof | None:
        is_sought = budget.refutes and budget.solver
        point = find_point(failing, transcript, "counterexample", effort=effort) if is_sought else None
        return None if point is None else Proof(REFUTED, point=point)

    # A quick look first: it also keeps a fault in sympy from proving what a point refutes.
    if (refuted := refutation(2)) is not None:
        return refuted
    steps: list[Inference] = []
    for number, part in enumerate(parts := list(conjuncts(goal)), 1):
        proof = _decide_part(part, given, budget, transcript, name if len(parts) == 1 else f"{name}-{number}")
        if proof.verdict == REFUTED:
            return proof
        if not proof:
            refuted = refutation(budget.solver)
            return proof if refuted is None else refuted
        steps += proof.steps
    return Proof(PROVED, tuple(steps))


def _decide_part(
    goal: Boolean, given: Sequence[Boolean], budget: Budget, transcript: Transcript, name: str
) -> Proof:
    def by(method: str) -> Proof:
        return Proof(PROVED, (Inference(goal, method),))

    if budget.solver and transcript.follows(name, goal, given, effort=1):
        return by(Z3)
    background = [part for each in given for part in conjuncts(each) if is_elementary(part)]
    if budget.solver and is_identity(goal, given, background, transcript):
        return by(SYMPY)
    if not names(goal) and holds(goal, backend=INTEGRATING):
        return by(BALLS_METHOD)
    if (proof := _by_subdivision(goal, background, budget.splits)).verdict != UNDECIDED:
        return proof
    if budget.solver > 1 and transcript.follows(name, goal, given, effort=budget.solver):
        return by(Z3)
    return proof


def _by_subdivision(goal: Boolean, given: Sequence[Boolean], splits: int) -> Proof:
    """For an inequality in one variable, between the bounds that the hypotheses give it."""
    test = goal.args[0] if isinstance(goal, Typed) else goal
    symbols = list(names(test))
    if not isinstance(test, sp.Lt | sp.Le | sp.Gt | sp.Ge) or [type(each) for each in symbols] != [Symbol]:
        return Proof(UNDECIDED)
    (variable,), (low, high) = symbols, _bounds(symbols[0], given)
    formula = substitute(expanded(test.gts - test.lts), {variable: x})
    try:
        cover = positive_by_cells(formula, low, high, strict=test.rel_op in ("<", ">"), splits=splits)
    except Unsupported:
        return Proof(UNDECIDED)
    failure = Both(*given, Untrue(goal))
    if cover.negative_at is not None and holds(failure, point := {variable: cover.negative_at}, INTEGRATING):
        return Proof(REFUTED, point=shortest(failure, point))
    ends = ({variable: end} for end in (low, high) if end.is_finite)
    if cover.cells and all(holds(failure, end, INTEGRATING) is False for end in ends):
        return Proof(PROVED, (Inference(goal, BALLS_METHOD),))
    return Proof(UNDECIDED)


def _bounds(variable: Symbol, given: Sequence[Boolean]) -> tuple[Expr, Expr]:
    tests = (each.args[0] if isinstance(each, Typed) else each for each in given)
    pairs = [(test.lts, test.gts) for test in tests if isinstance(test, sp.Lt | sp.Le | sp.Gt | sp.Ge)]
    lows = [low for low, high in pairs if high == variable and low.is_number]
    highs = [high for low, high in pairs if low == variable and high.is_number]
    return max(lows, key=by_value, default=-sp.oo), min(highs, key=by_value, default=sp.oo)
