"""What the prover may spend, and what it hands back."""

from dataclasses import dataclass
from typing import NamedTuple

from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import Values

PROVED, REFUTED, UNDECIDED = "proved", "refuted", "undecided"
SYMPY, Z3, CALCULUS, ENCLOSURES = METHODS = "sympy simplification", "z3", "calculus", "balls"


FULL_EFFORT = 5  # rounds of Z3


@dataclass(frozen=True)
class Budget:
    """How much work each method may do, in counts."""

    solver: int = FULL_EFFORT  # each round has eight times the work of the last; 0 also leaves out algebra
    splits: int = 4_000  # of an interval or a box
    depth: int = 4  # how many times in a row a formula may be differentiated
    goals: int = 1_500  # inequalities that may be tried on the way
    refutes: bool = True  # whether to search for a counterexample


class Inference(NamedTuple):
    """One step of a proof. It may rest on the steps before it."""

    statement: Boolean
    method: str
    how: str = ""  # in words, where the name of the method does not say it all


Steps = tuple[Inference, ...]


@dataclass(frozen=True)
class Proof:
    """It is true in a condition only if the statement is proved."""

    verdict: str
    steps: Steps = ()
    point: Values | None = None  # at which it is refuted
    difficulty: str = ""  # why it is undecided

    def __bool__(self) -> bool:
        return self.verdict == PROVED
