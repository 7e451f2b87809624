"""Deciding one claim.

First the gates: the goal has not collapsed, nothing is undefined, and the hypotheses can hold together.
Then a counterexample, or a proof and the refutation of every wrong variant. Whatever is left is undecided:
a residue or a model of an approximation never refutes, and agreement at sample points never proves.
"""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Both, End, Untrue, abbreviations_in, conjuncts, expanded, names
from infogap.core.prover.counterexamples import Point, boundary_points, holds, landmarks, samples
from infogap.core.prover.domains import Need, needs
from infogap.core.prover.smt import solve
from infogap.errors import OutOfTime, Undecided
from infogap.proofs.checker.chain import SYMPY, Z3, Chain
from infogap.proofs.checker.claims import Cite, Claim, Example
from infogap.proofs.checker.examples import confirms
from infogap.proofs.checker.notation import formula, text
from infogap.proofs.checker.verdicts import Counterexample, ProofLine, Verdict


class _Invalid(Exception):
    def __init__(self, reason: str, point: Point | None = None) -> None:
        self.reason, self.point = reason, point


def check(claim: Claim, proved: Collection[str] = (), *, paper: bool = True) -> Verdict:
    """The verdict on a claim, given the ids of those already proved. `paper` prints in its notation."""
    return _Check(claim, proved, paper).verdict()


class _Check:
    def __init__(self, claim: Claim, proved: Collection[str], paper: bool) -> None:
        self.claim, self.paper = claim, paper
        self.goal = sp.S(claim.goal)
        self.hypotheses = {name: sp.S(statement) for name, statement in claim.hypotheses.items()}
        self.given = list(self.hypotheses.values())
        self.chain = Chain(self.hypotheses, self.goal, proved)

    def verdict(self) -> Verdict:
        claim, chain = self.claim, self.chain
        result = Verdict(
            claim.id,
            "undecided",
            title=claim.title,
            note=claim.note,
            goal=formula(self.goal, self.paper),
            hypotheses={name: formula(each, self.paper) for name, each in self.hypotheses.items()},
        )
        try:
            result = self._decide(result)
        except _Invalid as fault:
            values = fault.point and Counterexample(self._values(fault.point))
            result = replace(result, verdict="invalid", reason=fault.reason, counterexample=values or None)
        except OutOfTime:
            raise
        except Undecided as doubt:
            result = replace(result, reason=str(doubt))
        steps = (ProofLine(name, formula(statement, self.paper), why) for name, statement, why in chain.lines)
        mentioned = abbreviations_in(Both(self.goal, *self.given, *(line[1] for line in chain.lines)))
        return replace(result, steps=tuple(steps), scripts=chain.scripts, abbreviations=mentioned)

    def _decide(self, result: Verdict) -> Verdict:
        claim = self.claim
        self._gates()
        # A quick look first: it also keeps a fault in sympy from proving what a point refutes.
        found = None if claim.steps else self._counterexample("counterexample", self.goal, thorough=False)
        try:
            if found is None:
                self._prove()
        except OutOfTime:
            raise
        except Undecided:
            if (found := self._counterexample("counterexample", self.goal)) is None:
                raise
        if found is not None:
            return replace(
                result,
                verdict="refuted",
                counterexample=replace(found, findings=tuple(compute() for compute in claim.illustrations)),
                methods=("counterexample", *["balls"] * bool(claim.illustrations)),
                corrections=tuple(claim.corrections),
            )
        for variant in claim.wrong:
            if not self._counterexample("wrong", sp.S(variant)):
                raise Undecided(f"the wrong variant {text(variant, self.paper)} is not refuted")
        return replace(
            result,
            verdict="proved",
            methods=tuple(method for method in (SYMPY, Z3) if method in self.chain.methods),
            lemmas=tuple(lemma.id for lemma in claim.lemmas),
            facts=tuple(dict.fromkeys(step.fact.name for step in claim.steps if isinstance(step, Cite))),
            wrong=tuple(formula(sp.S(variant), self.paper) for variant in claim.wrong),
        )

    def _gates(self) -> None:
        for name, statement in {"the goal": self.goal, **self.hypotheses}.items():
            if any(part in (sp.true, sp.false) for part in conjuncts(statement)):
                raise _Invalid(f"{name} collapsed to a truth value before the checker saw it")
        # A hypothesis may lean on those that are already known to be defined, in any order.
        sound = [statement for statement in self.given if not needs(statement)]
        waiting = [statement for statement in self.given if needs(statement)]
        while waiting:
            ready = [statement for statement in waiting if not self._unmet(statement, sound)]
            if not ready:
                self._refuse(waiting[0], sound)
            sound += ready
            waiting = [statement for statement in waiting if statement not in ready]
        self._satisfiable()
        if self._unmet(self.goal, sound):
            self._refuse(self.goal, sound)

    def _unmet(self, statement: Boolean, given: Sequence[Boolean]) -> Need | None:
        parts = [part for each in given for part in conjuncts(each)]
        # Of a claim with examples, the quantified hypotheses would only slow the solver.
        parts = [part for part in parts if not self.claim.examples or part in self.chain.background]
        for need in needs(statement):
            if self.chain.ask("defined", [*parts, Untrue(need.condition)]).status != "unsat":
                return need
        return None

    def _refuse(self, statement: Boolean, given: Sequence[Boolean]) -> None:
        need = self._unmet(statement, given)
        assert need is not None
        operation = need.operation
        fault = f"{text(operation, self.paper)} may be undefined over the reals"
        if operation.is_Pow and operation.exp.is_Integer:
            fault = f"the denominator {text(operation.base, self.paper)} may be zero"
        point = self._point("undefined", [*given, Untrue(need.condition)])
        if point is None:
            raise Undecided(f"cannot rule out that {fault.replace('may be', 'is')}")
        raise _Invalid(fault, point)

    def _satisfiable(self) -> None:
        for example in self.claim.examples:
            for name, statement in self.hypotheses.items():
                if not confirms(self.chain, f"example-{name}", example, statement):
                    raise Undecided(f"the example does not satisfy the hypothesis {name}")
        if self.given and not self.claim.examples and self._point("satisfiable", self.given) is None:
            if self.chain.ask("satisfiable", self.given).status == "unsat":
                raise _Invalid("the hypotheses cannot all hold")
            raise Undecided("found no values that satisfy the hypotheses")

    def _prove(self) -> None:
        chain = self.chain
        for lemma in self.claim.reads:
            if lemma.id not in chain.proved:
                raise Undecided(f"the claim {lemma.id} is not proved")
        if self.claim.steps:
            chain.prove(self.claim.steps)
            return
        for number, part in enumerate(parts := list(conjuncts(self.goal)), 1):
            name = "goal" if len(parts) == 1 else f"goal-{number}"
            if self.chain.ask(name, [*self.given, Untrue(part)], effort=1).status == "unsat":
                method = Z3
            elif chain.is_identity(part, self.given):
                method = SYMPY
            elif self.chain.ask(name, [*self.given, Untrue(part)]).status == "unsat":
                method = Z3
            else:
                raise Undecided("found neither a proof nor a counterexample")
            chain.methods.add(method)
            chain.lines.append((name, part, method))

    def _counterexample(self, name: str, statement: Boolean, thorough: bool = True) -> Counterexample | None:
        for example in self.claim.examples:
            if confirms(self.chain, name, example, Untrue(statement)):
                return self._described(example)
        if self.claim.examples:
            return None
        defined = [need.condition for need in needs(statement)]
        point = self._point(name, [*self.given, *defined, Untrue(statement)], thorough)
        return None if point is None else Counterexample(self._values(point))

    def _point(self, name: str, statements: Sequence[Boolean], thorough: bool = True) -> Point | None:
        """Values at which all the statements certainly hold."""
        answer = solve(
            statements, effort=5 if thorough else 2, likely=self.paper and name in ("wrong", "satisfiable")
        )
        if answer.status == "unsat":
            return None
        whole = expanded(Both(*statements))
        symbols = sorted((each for each in names(whole) if isinstance(each, Symbol)), key=str)
        if answer.status == "sat" and answer.exact:
            if holds(whole, answer.model) is False:
                raise Undecided("the solver's model fails when it is evaluated")
            self.chain.keep(name, answer)
            return {symbol: answer.model.get(symbol, sp.S.Zero) for symbol in symbols}
        equations = [part for each in self.given for part in conjuncts(expanded(each))]
        tried = []
        near = {symbol: answer.model.get(symbol, sp.S.One) for symbol in symbols}
        further = (landmarks(whole, near), boundary_points(whole, near)) if thorough else ()
        for point in itertools.chain(samples(symbols, equations, near), *further):
            if point not in tried and holds(whole, point) and all(value.is_real for value in point.values()):
                return point
            tried.append(point)
        return None

    def _described(self, example: Example) -> Counterexample:
        used = names(Both(self.goal, *self.given))
        symbols = (name for name in example.meanings if name in used and isinstance(name, Symbol))
        point = {symbol: sp.S(example.meanings[symbol]) for symbol in symbols if not isinstance(symbol, End)}
        return Counterexample(self._values(point), example.problem)

    def _values(self, point: Point) -> dict[str, str]:
        return {text(symbol, self.paper): text(value, self.paper) for symbol, value in point.items()}
