"""A claim is data: named hypotheses, a goal, the steps of its proof, and variants that must be refuted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any

from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import Values
from infogap.core.language.logic import Meanings
from infogap.core.prover.grounding import Points
from infogap.core.prover.proof import Steps


@dataclass(frozen=True)
class Fact:
    """An instance of one of the listed facts of analysis."""

    name: str
    premises: tuple[Boolean, ...]
    conclusion: Boolean
    origin: "partial[Fact] | None" = field(default=None, compare=False)  # the call of the schema that gave it


@dataclass(frozen=True, eq=False)
class Step:
    """It establishes one statement, under `name`. If that says "there is a z", later steps may speak of z.

    The solver sees the hypotheses that have no quantifier, and the statements named in `using`, with
    their bound variables set as in `at`. For each pair in `products` it is reminded of the rule of
    signs, which leaves a problem so nearly linear that a second solver can confirm it too.
    """

    name: str
    _: KW_ONLY
    using: str = ""
    at: Points = field(default_factory=dict)
    products: Sequence[tuple[Any, Any]] = ()


@dataclass(frozen=True, eq=False)
class Simplify(Step):
    """An identity, by sympy, after rewriting with the equations named in `using`."""

    statement: Boolean


@dataclass(frozen=True, eq=False)
class Solve(Step):
    """A consequence, by the solver."""

    statement: Boolean


@dataclass(frozen=True, eq=False)
class Cite(Step):
    """The conclusion of a fact of analysis. Each premise must follow from what is established."""

    fact: Fact


@dataclass(frozen=True, eq=False)
class Use(Step):
    """The goal of a proved claim, with `meanings` put for its symbols.

    Each of its hypotheses must follow from what is established, but for those named in `assuming` and those
    that mention a variable in `for_all`, which become conditions of the result.
    """

    claim: "Claim"
    meanings: Meanings = field(default_factory=dict)
    for_all: tuple[Symbol, ...] = ()
    assuming: str = ""


@dataclass(frozen=True, eq=False)
class Example:
    """Values for a claim's symbols and functions. The checker confirms that the hypotheses hold in it."""

    meanings: Meanings
    problem: str = ""
    at: Points = field(default_factory=dict)  # where to try a statement that is to fail "for all"

    def but(self, changes: Meanings, at: Points | None = None) -> "Example":
        return replace(self, meanings={**self.meanings, **changes}, at={**self.at, **(at or {})})


@dataclass(frozen=True)
class Reading:
    """What was learnt in reading a user's claim."""

    steps: Steps = ()
    doubts: tuple[str, ...] = ()  # why it may have no meaning, beyond what the gates can see
    classes: Callable[[Values], tuple[str, ...]] | None = None  # the two in which a counterexample holds
    unconstrained: frozenset[Symbol] = frozenset()  # named only as the argument of an unknown density


@dataclass(frozen=True, eq=False)
class Claim:
    """For all real values of its symbols that satisfy `given`, `goal` holds.

    Statements are text, as `infogap prove` reads it, or sympy relations. `given` is a list, or a mapping
    from names to hypotheses. Each statement in `wrong` is a variant of the goal that the checker must
    refute before it will call the claim proved.
    """

    goal: Any
    given: Mapping[str, Any] | Sequence[Any] = ()
    wrong: Sequence[Any] = ()
    _: KW_ONLY
    id: str = "claim"
    title: str = ""
    note: str = ""
    steps: Sequence[Step] = ()  # each part of the goal is one of them, or follows from the last
    examples: Sequence[Example] = ()  # needed where the claim speaks of functions or quantifiers
    reads: Sequence["Claim"] = ()  # equations by which a supremum is evaluated in an example
    corrections: Sequence[str] = ()
    illustrations: Sequence[Callable[[], str]] = ()  # further counterexamples, each computed in balls
    reading: Reading = field(default=Reading(), repr=False)

    @property
    def hypotheses(self) -> dict[str, Any]:
        if isinstance(self.given, Mapping):
            return dict(self.given)
        given = [self.given] if isinstance(self.given, str | Boolean | bool) else self.given
        return {f"given-{number}": statement for number, statement in enumerate(given, 1)}

    @property
    def lemmas(self) -> list["Claim"]:
        used = [step.claim for step in self.steps if isinstance(step, Use)]
        return list(dict.fromkeys([*self.reads, *used]))
