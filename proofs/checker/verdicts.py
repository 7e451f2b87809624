"""What the checker hands back: plain text and LaTeX, so that reading a result needs no sympy."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from infogap.core.language.columns import aligned

BREAK = r"\allowbreak "  # in a formula's LaTeX, where a line may end; never inside a group
NOT_RUN, CHECKED, NOT_COVERED, REJECTED = "not run", "checked", "not covered", "rejected"  # by Coq's kernel


@dataclass(frozen=True)
class Formula:
    text: str
    latex: str
    parts: tuple["Formula", ...] = field(default=(), repr=False)  # if it is a conjunction

    @property
    def lines(self) -> tuple["Formula", ...]:
        """A long conjunction reads best with one part to a line."""
        return self.parts if self.parts and len(self.text) > 60 else (self,)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ProofLine:
    """One checked step of a proof."""

    name: str
    statement: Formula
    reason: str


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, str]
    problem: str = ""  # the two classes, where the claim is about densities
    findings: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # in a user's claim, those two as text that `solve` reads

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        return "; ".join(filter(None, [self.problem, values]))


@dataclass(frozen=True)
class Verdict:
    """The outcome for one claim. It is true in a condition only if the claim is proved."""

    id: str
    verdict: str  # proved, refuted, undecided or invalid
    title: str = ""
    section: str = ""
    note: str = ""
    reason: str = ""  # why it is undecided or invalid
    goal: Formula | None = None
    hypotheses: dict[str, Formula] = field(default_factory=dict)
    methods: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()  # the claims that it rests on, directly or not
    facts: tuple[str, ...] = ()  # likewise, the facts of analysis
    steps: tuple[ProofLine, ...] = ()
    wrong: tuple[Formula, ...] = ()  # the variants that were refuted
    counterexample: Counterexample | None = None
    corrections: tuple[str, ...] = ()
    abbreviations: frozenset[str] = frozenset()  # those that its statements mention
    stated_with: frozenset[str] = frozenset()  # of those, the ones in its goal and hypotheses
    scripts: dict[str, str] = field(default_factory=dict, repr=False)  # SMT-LIB, by step
    kernel: str = NOT_RUN  # or checked, not covered, or rejected

    @property
    def method(self) -> str:
        return " + ".join(self.methods)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        detail = self.reason or str(self.counterexample or "") or self.method
        return f"{self.id}: {self.verdict} ({detail})" if detail else f"{self.id}: {self.verdict}"

    def as_json(self) -> dict[str, Any]:
        found = self.counterexample
        extra: dict[str, Any] = (
            {"problem": found.problem, "findings": list(found.findings)} if found and found.problem else {}
        )
        extra |= dict(zip(("class1", "class2"), found.classes if found else (), strict=False))
        return {
            "id": self.id,
            "verdict": self.verdict,
            "title": self.title,
            "statement": self.goal and self.goal.text,
            "method": self.method,
            "kernel": self.kernel,
            "hypotheses": [f"{name}: {formula}" for name, formula in self.hypotheses.items()],
            "lemmas": [*self.lemmas, *self.facts],
            "facts": list(self.facts),
            "counterexample": found and found.values | extra,
            "corrections": list(self.corrections),
            "reason": self.reason or None,
            "steps": [
                {"name": each.name, "statement": each.statement.text, "by": each.reason}
                for each in self.steps
            ],
        }


@dataclass(frozen=True)
class Audit:
    """Verdicts in the order of the paper. Index it by id."""

    claims: tuple[Verdict, ...]
    supporting: tuple[Verdict, ...] = ()  # the lemmas of those, and what else they rest on
    definitions: dict[str, tuple[Formula, Formula]] = field(default_factory=dict)
    printed: dict[str, Formula] = field(default_factory=dict)  # the paper's formulas, by name
    kernel_fault: str = ""  # why Coq's kernel rejected the proofs

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __getitem__(self, key: str | int) -> Verdict:
        if isinstance(key, int):
            return self.claims[key]
        return {each.id: each for each in (*self.claims, *self.supporting)}[key]

    @property
    def undecided(self) -> list[Verdict]:
        return [each for each in (*self.claims, *self.supporting) if each.verdict == "undecided"]

    @property
    def uncorrected(self) -> list[Verdict]:
        refuted = (each for each in (*self.claims, *self.supporting) if each.verdict == "refuted")
        return [each for each in refuted if not (each.corrections and all(self[n] for n in each.corrections))]

    @property
    def failed(self) -> bool:
        """Is something certainly amiss? A correction that is only undecided is not."""
        invalid = bool(self.kernel_fault) or any(
            each.verdict == "invalid" or each.kernel == REJECTED for each in (*self.claims, *self.supporting)
        )
        waiting = {each.id for each in self.undecided}
        return invalid or any(not waiting & set(each.corrections) for each in self.uncorrected)

    @property
    def ok(self) -> bool:
        """Is every claim decided, and does every refuted one have a proved correction?"""
        return not self.undecided and not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def definitions_used(self) -> list[tuple[Formula, Formula]]:
        """The abbreviations that the claims mention, directly or through one another."""
        used = {name for each in self.claims for name in each.abbreviations}
        return [pair for name, pair in self.definitions.items() if name in used]

    @property
    def tally(self) -> str:
        kinds = [each.verdict for each in self.claims]
        order = ("proved", "refuted", "undecided", "invalid")
        counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in order if kind in kinds)
        return f"{len(kinds)} claim{'s' if len(kinds) != 1 else ''}: {counts}"

    @property
    def kernel_summary(self) -> str:
        """What Coq's kernel checked in this run, if it ran."""
        by_outcome = {
            kind: [each.id for each in self if each.kernel == kind]
            for kind in (CHECKED, NOT_COVERED, REJECTED)
        }
        if self.kernel_fault:
            return f"Coq's kernel checked no claim: {self.kernel_fault.rstrip('.')}."
        if not any(by_outcome.values()):
            return ""
        others = (("It does not cover", NOT_COVERED), ("It reached another verdict on", REJECTED))
        named = (f" {words} {', '.join(by_outcome[kind])}." for words, kind in others if by_outcome[kind])
        return f"Coq's kernel checked {len(by_outcome[CHECKED])} of {len(self)} in this run.{''.join(named)}"

    def __repr__(self) -> str:
        return "\n".join([*aligned((each.id, each.verdict, each.title) for each in self.claims), self.tally])
