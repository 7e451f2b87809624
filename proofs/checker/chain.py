"""Running the steps of a proof. Nothing enters what is established except through a check here."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sympy as sp
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    End,
    Exists,
    ForAll,
    If,
    Property,
    Symmetric,
    Typed,
    Untrue,
    conjuncts,
    expanded,
    names,
    ordered,
    rising,
    substitute,
)
from infogap.core.prover.counterexamples import definitions
from infogap.core.prover.domains import needs
from infogap.core.prover.grounding import Points, has_quantifier
from infogap.core.prover.identities import vanishes
from infogap.core.prover.smt import Products, Reply, solve
from infogap.core.worker import seconds_left
from infogap.errors import OutOfTime, Undecided
from infogap.proofs.checker.claims import Cite, Simplify, Solve, Step, Use
from infogap.proofs.checker.notation import text

SYMPY, Z3 = "sympy simplification", "z3"


class Chain:
    def __init__(
        self, hypotheses: Mapping[str, Boolean], goal: Boolean, proved: Collection[str], effort: int = 5
    ) -> None:
        self.effort = effort
        self.known = dict(hypotheses)
        self.goal = goal
        self.proved = proved
        parts = (part for statement in hypotheses.values() for part in conjuncts(statement))
        self.background = [
            part for part in parts if not has_quantifier(part) and not isinstance(part, Property)
        ]
        self.lines: list[tuple[str, Boolean, str]] = []
        self.scripts: dict[str, str] = {}
        self.methods: set[str] = set()

    def ask(
        self,
        name: str,
        statements: Sequence[Boolean],
        at: Points | None = None,
        effort: int = 5,
        products: Products = (),
    ) -> Reply:
        """Put a problem to the solver, and keep it for export if that proves something."""
        answer = solve(statements, at, effort=min(effort, self.effort), products=products)
        if answer.status == "unsat":
            self.keep(name, answer)
        return answer

    def keep(self, name: str, answer: Reply) -> None:
        label, count = name, 1
        while label in self.scripts:
            count += 1
            label = f"{name}-{count}"
        if answer.script not in self.scripts.values():
            self.scripts[label] = answer.script

    def require(self, step: Step, statements: Sequence[Boolean]) -> None:
        """Each statement must be established already, or follow by the solver."""
        established = {expanded(part) for statement in self.known.values() for part in conjuncts(statement)}
        premises = [*self.background, *self._named(step)]
        for part in (part for each in statements for part in conjuncts(each)):
            if expanded(part) in established:
                continue
            if isinstance(part, Exists) and all(len(step.at.get(name, ())) == 1 for name in part.variables):
                witnesses = {name: step.at[name][0] for name in part.variables}
                self.require(step, [substitute(part.body, witnesses)])
                continue
            if (
                self.ask(step.name, [*premises, Untrue(part)], step.at, products=step.products).status
                != "unsat"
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
            self.require(step, step.fact.premises)
            statement, reason = step.fact.conclusion, step.fact.name
        else:
            assert isinstance(step, Use)
            statement, reason = self._use(step), f"claim {step.claim.id}"
        sources = f", from {', '.join(step.using.split())}" * bool(step.using)
        self.lines.append((step.name, statement, reason + sources))
        if isinstance(statement, Exists) and not self._mentioned() & set(statement.variables):
            statement = statement.body
        self.known[step.name] = statement

    def _guard_terms(self, step: Step) -> None:
        """What is put for a variable must be a real number: sympy would cancel y·(1/y) as it substitutes."""
        terms = [term for points in step.at.values() for term in points]
        terms += step.meanings.values() if isinstance(step, Use) else []
        terms = [sp.S(term) for term in terms]
        if any(isinstance(term, End) for term in terms):
            raise Undecided(f"step {step.name}: an end of the support may not be a real number")
        terms += [*step.fact.premises, step.fact.conclusion] if isinstance(step, Cite) else []
        self.require(step, [need.condition for term in terms for need in needs(term)])

    def _mentioned(self) -> frozenset[Any]:
        return names(self.goal).union(*map(names, self.known.values()))

    def _use(self, step: Use) -> Boolean:
        if step.claim.id not in self.proved:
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
            if not self.is_identity(part, self._named(step)):
                raise Undecided(f"step {step.name}: {text(part)} leaves a residue")
        return step.statement

    def is_identity(self, statement: Boolean, equations: Sequence[Boolean]) -> bool:
        """Do the two sides of =, ≤ or ≥, which are known to be defined, simplify to the same?"""
        statement = statement.args[0] if isinstance(statement, Typed) else statement
        if not isinstance(statement, sp.Eq | sp.Le | sp.Ge):
            return False
        parts = [expanded(part) for equation in equations for part in conjuncts(equation)]
        difference = substitute(expanded(statement.lhs - statement.rhs), definitions(parts))
        symmetric = [part.args[0] for part in parts if isinstance(part, Symmetric)]
        if not vanishes(difference, self._sign, symmetric):
            return False
        self.methods.add(SYMPY)
        return True

    def _sign(self, symbol: Symbol) -> dict[str, bool]:
        tests = {
            "positive": rising(0, symbol),
            "negative": rising(symbol, 0),
            "nonnegative": ordered(0, symbol),
            "nonpositive": ordered(symbol, 0),
        }
        if any(symbol in names(statement) for statement in self.background):
            for assumption, test in tests.items():
                if self.ask("sign", [*self.background, Untrue(test)], effort=2).status == "unsat":
                    return {assumption: True}
        return {}
