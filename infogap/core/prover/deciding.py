"""`decide`: a statement is proved with its steps, refuted with a point, or left undecided."""

from collections.abc import Sequence

import sympy as sp
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import Values, shortest
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.aggregates import Aggregate
from infogap.core.language.branching import branches
from infogap.core.language.logic import (
    ORDERS,
    Both,
    Property,
    Untrue,
    conjuncts,
    expanded,
    in_sympy,
    names,
    negation_normal,
)
from infogap.core.language.printing import abridged, plain_text
from infogap.core.prover.counterexamples import find_point, first_confirmed, least_margins
from infogap.core.prover.domains import needs
from infogap.core.prover.grounding import has_quantifier, is_elementary
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.identities import is_identity
from infogap.core.prover.inequalities import Prover
from infogap.core.prover.proof import (
    ENCLOSURES,
    PROVED,
    REFUTED,
    SYMPY,
    UNDECIDED,
    Z3,
    Budget,
    Inference,
    Proof,
    Steps,
)
from infogap.core.prover.smt import Transcript

_DEFAULT = Budget()


def decide(
    goal: Boolean,
    given: Sequence[Boolean] = (),
    budget: Budget = _DEFAULT,
    transcript: Transcript | None = None,
    name: str = "goal",
) -> Proof:
    """Does the goal hold for all real values that satisfy `given`? It must be defined at all of them.

    What Z3 settles outright is kept in the transcript, under `name`.
    """
    attempt = _Attempt(goal, given, budget, transcript or Transcript())
    # A quick look first: it also keeps a fault in sympy from proving what a point refutes.
    if (point := attempt.counterexample_by_solver(effort=1)) is not None:
        return Proof(REFUTED, point=point)
    steps: Steps = ()
    for number, part in enumerate(parts := list(conjuncts(goal)), 1):
        proof = attempt.decide(part, name if len(parts) == 1 else f"{name}-{number}")
        if not proof:
            return proof
        steps += proof.steps
    return Proof(PROVED, tuple(dict.fromkeys(steps)))


class _Attempt:
    def __init__(
        self, goal: Boolean, given: Sequence[Boolean], budget: Budget, transcript: Transcript
    ) -> None:
        self.given, self.budget, self.transcript = given, budget, transcript
        defined = (need.condition for need in needs(goal) if names(need.condition) <= names(goal))
        self.failing = [*given, *defined, Untrue(goal)]
        self.is_algebraic = not any(
            (isinstance(node, sp.Function | sp.Integral) and not branches(node))
            or (node.is_Pow and not node.exp.is_Integer)
            for node in sp.preorder_traversal(expanded(Both(goal, *given)))
        )
        self.background = [part for each in given for part in conjuncts(each) if is_elementary(part)]

    def decide(self, part: Boolean, name: str) -> Proof:
        """One part of the goal, by the cheapest methods first."""
        budget, given = self.budget, self.given
        # On polynomials the solver is complete, and so worth more patience.
        effort = min(budget.solver, 3 if self.is_algebraic else 1)
        if effort and self.transcript.follows(name, part, given, effort=effort):
            return Proof(PROVED, (Inference(part, Z3),))
        if (
            budget.solver
            and _may_be_identity(part, given)
            and is_identity(part, given, self.background, self.transcript)
        ):
            return Proof(PROVED, (Inference(part, SYMPY),))
        searched = self._search(part) if _is_about_numbers(Both(part, *given)) else Proof(UNDECIDED)
        if searched.verdict != UNDECIDED:
            return searched
        if budget.solver > 1 and self.transcript.follows(name, part, given, effort=budget.solver):
            return Proof(PROVED, (Inference(part, Z3),))
        point = self.counterexample_by_solver(effort=budget.solver)
        return searched if point is None else Proof(REFUTED, point=point)

    def counterexample_by_solver(self, effort: int) -> Values | None:
        if not (self.budget.refutes and self.budget.solver):
            return None
        return find_point(self.failing, self.transcript, "counterexample", effort=effort)

    def _search(self, part: Boolean) -> Proof:
        """With ever more depth. After the first round, a counterexample is sought."""
        goal, known = negation_normal(expanded(part)), Hypotheses().plus(*map(expanded, self.background))
        prover, margins = Prover(known, self.budget), None
        rounds = [(depth, prover.splits) for depth in range(self.budget.depth + 1) if self.budget.solver]
        for depth, splits in [*rounds, (0, self.budget.splits)]:
            prover.splits = splits
            if (steps := prover.statement(goal, known, depth)) is not None:
                last = steps[-1] if steps else Inference(part, Z3 if part.free_symbols else ENCLOSURES)
                if isinstance(goal, ORDERS):  # the last step is the goal, which reads best as it was typed
                    return Proof(PROVED, (*steps[:-1], last._replace(statement=part)))
                return Proof(
                    PROVED, (*steps, Inference(part, last.method, "the steps above" if steps else ""))
                )
            if margins is None and self.budget.refutes:
                margins = least_margins(goal, known, prover.suspects)
            failure = expanded(Both(*self.failing))
            guesses = [*(point for least, point in margins or () if least < 0), *prover.suspects]
            if (point := first_confirmed(failure, guesses) if self.budget.refutes else None) is not None:
                return Proof(REFUTED, point=shortest(failure, point, INTEGRATING))
            prover.suspects.clear()
        return Proof(UNDECIDED, difficulty=_difficulty(part, guesses, margins or []))


def _is_about_numbers(statement: Boolean) -> bool:
    """Not about functions or matrices, of which the solver alone knows."""
    plain = all(type(name) in (Symbol, sp.Dummy) for name in names(statement))
    return plain and not has_quantifier(statement) and not expanded(statement).has(Property, Aggregate)


def _may_be_identity(part: Boolean, given: Sequence[Boolean]) -> bool:
    """Simplifying takes long to fail, and a point at which the two sides differ spares it."""
    test = negation_normal(expanded(part))
    if not test.is_Relational or not _is_about_numbers(Both(part, *given)):
        return test.is_Relational
    gap = test.lhs - test.rhs
    return not Hypotheses().plus(*map(expanded, given)).seems_negative(-(gap**2))


def _difficulty(part: Boolean, troubles: Sequence[Values], margins: Sequence[tuple[float, Values]]) -> str:
    def at(point: Values) -> str:
        return ", ".join(f"{symbol} = {value.evalf(6)}" for symbol, value in sorted(point.items(), key=str))

    found = [f"the difficulty is {abridged(plain_text(in_sympy(part)))}"]
    if troubles:
        found[0] += f", where enclosures do not settle it near {at(troubles[0])}"
    if margins:
        least, point = margins[0]
        seen = (
            "it seemed to fail"
            if least < 0
            else f"it held at every point tried, by a share of {least:.2g} at least"
        )
        found.append(
            f"numerically, which is no proof, {seen}{'' if least < 0 else ', which was'} at {at(point)}"
        )
    return "; ".join(found)
