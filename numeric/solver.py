"""The one protocol that every solver of a two-class problem follows."""

from typing import Protocol

from sympy import Expr

from infogap.core.balls.values import Value
from infogap.numeric.answers import ExactOpportune, ExactRobust, Solution


class Solver(Protocol):
    """The certified answers to a two-class problem, whatever its kind of rule and its uncertainty."""

    @property
    def notes(self) -> list[str]:
        """What is degenerate about the problem."""

    def bayes(self, digits: int) -> Solution[Value]:
        """The least nominal error."""

    def limiting(self, digits: int) -> Solution[Value]:
        """The least error that holds at every prior."""

    def minimax(self, interval: tuple[Expr, Expr], digits: int) -> Solution[Value]:
        """Γ-minimax: the least worst error over an interval of priors."""

    def nominal(self, threshold: Expr, digits: int) -> Solution[Value]:
        """The nominal error of a given threshold."""

    def robust(self, demand: Expr, digits: int) -> ExactRobust:
        """The greatest α̂ at a demand, Eq. 7."""

    def robustness(self, demand: Expr, threshold: Expr, digits: int) -> ExactRobust:
        """α̂ of a given threshold, Eq. 3."""

    def opportune(self, windfall: Expr, threshold: Expr | None, digits: int) -> ExactOpportune:
        """The least β̂ at a windfall, or β̂ of a given threshold."""
