"""Running the steps of a proof. Nothing enters what is established except through a check here."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import canonical, may_be_infinite
from infogap.core.language.logic import (
    Both,
    End,
    Exists,
    ForAll,
    If,
    conjuncts,
    names,
    substitute,
)
from infogap.core.prover.domains import needs
from infogap.core.prover.grounding import is_elementary
from infogap.core.prover.identities import is_identity
from infogap.core.prover.proof import SYMPY, Z3
from infogap.core.prover.smt import Transcript
from infogap.core.worker import seconds_left
from infogap.errors import OutOfTime, Undecided
from infogap.proofs.checker.claims import Cite, Claim, Simplify, Solve, Step, Use
from infogap.proofs.checker.facts import is_listed
from infogap.proofs.checker.notation import text


class Chain:
    def __init__(
        self, hypotheses: Mapping[str, Boolean], goal: Boolean, proved: Collection[Claim], effort: int = 5
    ) -> None:
        self.effort = effort
        self.known = dict(hypotheses)
        self.goal = goal
        self.proved = proved
        parts = (part for statement in hypotheses.values() for part in conjuncts(statement))
        self.background = list(filter(is_elementary, parts))
        self.lines: list[tuple[str, Boolean, str]] = []
        self.transcript = Transcript()
        self.methods: set[str] = set()

    def require(self, step: Step, statements: Sequence[Boolean]) -> None:
        """Each statement must be established already, or follow by the solver."""
        established = {canonical(part) for statement in self.known.values() for part in conjuncts(statement)}
        premises = [*self.background, *self._named(step)]
        for part in (part for each in statements for part in conjuncts(each)):
            if canonical(part) in established:
                continue
            if isinstance(part, Exists) and all(len(step.at.get(name, ())) == 1 for name in part.variables):
                witnesses = {name: step.at[name][0] for name in part.variables}
                self.require(step, [substitute(part.body, witnesses)])
                continue
            if not self.transcript.follows(
                step.name, part, premises, step.at, effort=self.effort, products=step.products
            ):
                raise Undecided(f"step {step.name}: {text(part)} does not follow")
            self.methods.add(Z3)

    def _named(self, step: Step) -> list[Boolean]:
        for name in step.using.split():
            if name not in self.known:
                raise Undecided(f"step {step.name}: {name} is not established")
        return [self.known[name] for name in step.using.split()]

    def prove(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self._run(step)
        if self.lines[-1][1] != self.goal:
            self.require(Step("goal", using=steps[-1].name), [self.goal])

    def _run(self, step: Step) -> None:
        if seconds_left() <= 0:
            raise OutOfTime("the time ran out")
        if step.name in self.known:
            raise Undecided(f"step {step.name}: the name is taken")
        self._guard_terms(step)
        if isinstance(step, Simplify):
            statement, reason = self._simplify(step), SYMPY
        elif isinstance(step, Solve):
            self.require(step, [step.statement])
            statement, reason = step.statement, Z3
        elif isinstance(step, Cite):
            if not is_listed(step.fact):
                raise Undecided(f"step {step.name}: {step.fact.name} is not one of the listed facts")
            self.require(step, step.fact.premises)
            statement, reason = step.fact.conclusion, step.fact.name
        else:
            assert isinstance(step, Use)
            statement, reason = self._use(step), f"claim {step.claim.id}"
        sources = f", from {', '.join(step.using.split())}" if step.using else ""
        self.lines.append((step.name, statement, reason + sources))
        if isinstance(statement, Exists) and not self._mentioned() & set(statement.variables):
            statement = statement.body
        self.known[step.name] = statement

    def _guard_terms(self, step: Step) -> None:
        """Whatever a step brings in must be defined: sympy would cancel y·(1/y) as it substitutes."""
        terms = [term for points in step.at.values() for term in points]
        terms += step.meanings.values() if isinstance(step, Use) else []
        terms = [sp.S(term) for term in terms]
        values = (term.expr if isinstance(term, sp.Lambda) else term for term in terms)
        if infinite := next(filter(may_be_infinite, values), None):
            raise Undecided(f"step {step.name}: {text(infinite)} may not be a real number")
        terms += [*step.fact.premises, step.fact.conclusion] if isinstance(step, Cite) else []
        terms += [step.statement] if isinstance(step, Solve) else []
        self.require(step, [need.condition for term in terms for need in needs(term)])

    def _mentioned(self) -> frozenset[Any]:
        return names(self.goal).union(*map(names, self.known.values()))

    def _use(self, step: Use) -> Boolean:
        if step.claim not in self.proved:
            raise Undecided(f"step {step.name}: the claim {step.claim.id} is not proved")
        if any(isinstance(name, End) for name in step.meanings):
            raise Undecided(f"step {step.name}: properties of functions are tied to the one support")
        conditions: list[Boolean] = []
        owed: list[Boolean] = []
        for name, general in step.claim.hypotheses.items():
            for part in conjuncts(substitute(general, step.meanings)):
                kept = name in step.assuming.split() or names(part) & set(step.for_all)
                (conditions if kept else owed).append(part)
        self.require(step, owed)
        statement = substitute(step.claim.goal, step.meanings)
        statement = If(Both(*conditions), statement) if conditions else statement
        return ForAll(*step.for_all, statement) if step.for_all else statement

    def _simplify(self, step: Simplify) -> Boolean:
        self.require(Step(f"{step.name}-defined"), [need.condition for need in needs(step.statement)])
        # An identity under a condition: the condition serves only to keep both sides defined.
        identities = step.statement.args[1] if isinstance(step.statement, If) else step.statement
        for part in conjuncts(identities):
            if not is_identity(part, self._named(step), self.background, self.transcript):
                raise Undecided(f"step {step.name}: {text(part)} leaves a residue")
        self.methods.add(SYMPY)
        return step.statement
