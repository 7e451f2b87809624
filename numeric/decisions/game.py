"""What the searches for a least favourable prior have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import arb
from sympy import Expr

from infogap.derive.paper.stakes import Interval, Stakes
from infogap.numeric.decisions.rules import Rule, Space


@dataclass(frozen=True)
class Optimum:
    """A rule, the priors at which it is a Bayes rule, and its worst risk or its robustness."""

    rule: Rule
    priors: list[arb]
    value: arb
    caveat: str | None = None  # why the digits of the rule and of the priors are not proved


Search = Callable[[], Optimum]  # to the precision that its caller holds


class Game(ABC):
    """The choice of a rule against the choice of priors. B(Q), the Bayes risk at Q, is concave."""

    def __init__(self, space: Space, stakes: Stakes) -> None:
        self.space, self.stakes = space, stakes

    @abstractmethod
    def minimax(self, intervals: Sequence[Interval]) -> Search:
        """The rule of least worst risk, which is the maximum of B within the intervals."""

    @abstractmethod
    def is_guaranteed(self, demand: Expr) -> bool:
        """Whether the demand is at least the maximum of B."""

    @abstractmethod
    def most_robust(self, demand: Expr) -> Search:
        """For B(P) < demand < max B: the nearest priors at which B reaches the demand, and their rule."""
