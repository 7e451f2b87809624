"""Deciding one claim.

First the gates: the goal has not collapsed, nothing is undefined, and the hypotheses can hold together.
Then a counterexample, or a proof and the refutation of every wrong variant. Whatever is left is undecided:
a residue or a model of an approximation never refutes, and agreement at sample points never proves.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import Values
from infogap.core.language.logic import Both, Doubt, End, Untrue, abbreviations_in, conjuncts, names
from infogap.core.prover.counterexamples import find_point
from infogap.core.prover.deciding import decide
from infogap.core.prover.domains import Need, needs
from infogap.core.prover.proof import METHODS, Budget
from infogap.errors import OutOfTime, Undecided
from infogap.proofs.checker.chain import Chain
from infogap.proofs.checker.claims import Cite, Claim, Example
from infogap.proofs.checker.examples import confirms, rewritten
from infogap.proofs.checker.notation import formula, text
from infogap.proofs.checker.verdicts import Counterexample, ProofLine, Verdict


class _Invalid(Exception):
    def __init__(self, reason: str, point: Values | None = None) -> None:
        self.reason, self.point = reason, point


def check(claim: Claim, proved: Collection[Claim] = (), *, paper: bool = True) -> Verdict:
    """The verdict on a claim, given those that are already proved. `paper` prints in its notation."""
    return _Check(claim, proved, paper).verdict()


class _Check:
    def __init__(self, claim: Claim, proved: Collection[Claim], paper: bool) -> None:
        self.claim, self.paper = claim, paper
        self.goal = sp.S(claim.goal)
        self.hypotheses = {name: sp.S(statement) for name, statement in claim.hypotheses.items()}
        self.given = list(self.hypotheses.values())
        self.chain = Chain(self.hypotheses, self.goal, proved)
        self.transcript = self.chain.transcript

    def verdict(self) -> Verdict:
        claim, chain = self.claim, self.chain
        result = Verdict(
            claim.id,
            "undecided",
            title=claim.title,
            note=claim.note,
            goal=formula(self.goal, self.paper),
            stated_with=abbreviations_in(Both(self.goal, *self.given)),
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
        return replace(result, steps=tuple(steps), scripts=self.transcript.scripts, abbreviations=mentioned)

    def _decide(self, result: Verdict) -> Verdict:
        claim = self.claim
        self._gates()
        found = self._follow_steps() if claim.steps else self._ask_prover()
        if found is not None:
            return replace(
                result,
                verdict="refuted",
                counterexample=replace(found, findings=tuple(compute() for compute in claim.illustrations)),
                methods=("counterexample", "balls") if claim.illustrations else ("counterexample",),
                corrections=tuple(claim.corrections),
            )
        for variant in claim.wrong:
            if not self._counterexample("wrong", sp.S(variant)):
                raise Undecided(f"the wrong variant {text(variant, self.paper)} is not refuted")
        return replace(
            result,
            verdict="proved",
            methods=tuple(method for method in METHODS if method in self.chain.methods),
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
        if self.claim.reading.doubts:
            raise Undecided(self.claim.reading.doubts[0])

    def _unmet(self, statement: Boolean, given: Sequence[Boolean]) -> tuple[Need, Values | None] | None:
        """The first need that is not proved, and a point at which it fails, if one was seen."""
        parts = [part for each in given for part in conjuncts(each)]
        # Of a claim with examples, the quantified hypotheses would only slow the solver.
        parts = [part for part in parts if not self.claim.examples or part in self.chain.background]
        for need in needs(statement):
            proof = decide(need.condition, parts, Budget(refutes=not self.paper), self.transcript, "defined")
            if not proof:
                return need, proof.point
        return None

    def _refuse(self, statement: Boolean, given: Sequence[Boolean]) -> None:
        unmet = self._unmet(statement, given)
        assert unmet is not None
        need, point = unmet
        operation = need.operation
        fault = f"{text(operation, self.paper)} may be undefined over the reals"
        if isinstance(operation, Str):
            fault = operation.name
        elif operation.is_Pow and operation.exp.is_Integer:
            fault = f"the denominator {text(operation.base, self.paper)} may be zero"
        if point is None:
            point = self._point("undefined", [*given, Untrue(need.condition)])
        if point is None or isinstance(operation, Doubt):
            fault = fault.replace("may be", "is").replace("may not", "does not")
            place = f" at {Counterexample(self._values(point))}" if point else ""
            raise Undecided(f"cannot rule out that {fault}{place}")
        raise _Invalid(fault, point)

    def _satisfiable(self) -> None:
        for example in self.claim.examples:
            for name, statement in self.hypotheses.items():
                if not self._confirms(f"example-{name}", example, statement):
                    raise Undecided(f"the example does not satisfy the hypothesis {name}")
        if self.given and not self.claim.examples and self._point("satisfiable", self.given) is None:
            is_absurd = self.transcript.follows("satisfiable", sp.false, self.given)
            if is_absurd or (proof := decide(Untrue(Both(*self.given)))):
                raise _Invalid("the hypotheses cannot all hold")
            if proof.point is None:
                raise Undecided("found no values that satisfy the hypotheses")

    def _follow_steps(self) -> Counterexample | None:
        """None if the steps prove the goal."""
        try:
            self.chain.prove(self.claim.steps)
        except OutOfTime:
            raise
        except Undecided:
            if (found := self._counterexample("counterexample", self.goal)) is None:
                raise
            return found
        return None

    def _ask_prover(self) -> Counterexample | None:
        """None if it proves the goal. A claim about functions can fail only in one of its examples."""
        examples = self.claim.examples
        if examples and (found := self._counterexample("counterexample", self.goal)):
            return found
        proof = decide(self.goal, self.given, Budget(refutes=not examples), self.transcript)
        if proof.point is not None:
            reading = self.claim.reading
            point = {**dict.fromkeys(reading.unconstrained, sp.S.Zero), **proof.point}
            classes = reading.classes(point) if reading.classes else ()
            return Counterexample(self._values(point), " against ".join(classes), classes=classes)
        if not proof:
            raise Undecided(
                "; ".join(filter(None, ["found neither a proof nor a counterexample", proof.difficulty]))
            )
        steps = dict.fromkeys((*self.claim.reading.steps, *proof.steps))
        for number, (statement, method, how) in enumerate(steps, 1):
            self.chain.methods.add(method)
            self.chain.lines.append(("goal" if len(steps) == 1 else str(number), statement, how or method))
        return None

    def _confirms(self, name: str, example: Example, statement: Boolean) -> bool:
        for lemma in self.claim.reads:
            if lemma not in self.chain.proved:
                raise Undecided(f"the claim {lemma.id} is not proved")
            statement = rewritten(statement, lemma)
        return confirms(self.transcript, name, example, statement)

    def _counterexample(self, name: str, statement: Boolean) -> Counterexample | None:
        for example in self.claim.examples:
            if self._confirms(name, example, Untrue(statement)):
                return self._described(example)
        if self.claim.examples:
            return None
        defined = [need.condition for need in needs(statement)]
        point = self._point(name, [*self.given, *defined, Untrue(statement)])
        return None if point is None else Counterexample(self._values(point))

    def _point(self, name: str, statements: Sequence[Boolean]) -> Values | None:
        return find_point(
            statements, self.transcript, name, likely=self.paper and name in ("wrong", "satisfiable")
        )

    def _described(self, example: Example) -> Counterexample:
        used = names(Both(self.goal, *self.given))
        symbols = (name for name in example.meanings if name in used and isinstance(name, Symbol))
        point = {symbol: sp.S(example.meanings[symbol]) for symbol in symbols if not isinstance(symbol, End)}
        return Counterexample(self._values(point), example.problem)

    def _values(self, point: Values) -> dict[str, str]:
        ordered = (
            point.items()
            if self.paper
            else sorted(point.items(), key=lambda pair: ("(" in pair[0].name, pair[0].name))
        )
        return {
            text(symbol, self.paper): _compact(value) or text(value, self.paper) for symbol, value in ordered
        }


def _compact(value: Expr) -> str:
    """A long rational as digits and a power of ten, if that is exact and shorter."""
    if not value.is_Rational or max(abs(value.p), value.q) < 10**12:
        return ""
    power = sp.multiplicity(10, value.p) - max(sp.multiplicity(2, value.q), sp.multiplicity(5, value.q))
    digits = value / sp.S(10) ** power
    return f"{digits}e{power}" if digits.is_Integer and abs(digits) < 10**50 and abs(power) > 3 else ""
