"""What the solver returns. With `digits` each number is a Value; without, a float64 or an array of them."""

from dataclasses import dataclass
from typing import Any

INFEASIBLE, TRADEOFF, GUARANTEED = "infeasible", "tradeoff", "guaranteed"


@dataclass(frozen=True, kw_only=True)
class Answer:
    """`str` of an answer explains it in a sentence, and that is what a notebook shows."""

    ties: tuple[tuple[Any, Any], ...] = ()  # if the threshold is not unique, all that serve, as intervals
    doubts: tuple[str, ...] = ()  # what could not be proved

    @property
    def certified(self) -> bool:
        """Whether every digit, and the global optimality, are proved."""
        return not self.doubts

    def _finding(self) -> str:
        raise NotImplementedError

    def _tie_note(self) -> str:
        places = (
            f"{_short(low)}" if low == high else f"any point from {_short(low)} to {_short(high)}"
            for low, high in self.ties
        )
        return f"The threshold is not unique: {' or '.join(places)} does equally well." if self.ties else ""

    def __str__(self) -> str:
        doubts = f"Not certified: {'; '.join(self.doubts)}." if self.doubts else ""
        return " ".join(filter(None, (self._finding(), self._tie_note(), doubts)))

    def _repr_markdown_(self) -> str:
        return "".join("\\" + letter if letter in "\\`*_<>[]$&" else letter for letter in str(self))


@dataclass(frozen=True, kw_only=True)
class Threshold(Answer):
    """A threshold and its nominal error, Eq. 4."""

    threshold: Any
    error: Any

    def _finding(self) -> str:
        return f"The threshold {_short(self.threshold)} has a nominal error of {_short(self.error)}."


@dataclass(frozen=True, kw_only=True)
class Robust(Answer):
    """A threshold's robustness at a demand. What has no value is None, or nan in float64."""

    regime: Any
    threshold: Any
    robustness: Any
    worst_prior: Any

    def _finding(self) -> str:
        if not isinstance(self.regime, str):
            counts = (
                f"{(self.regime == name).sum():,} {name}" for name in (INFEASIBLE, TRADEOFF, GUARANTEED)
            )
            return f"The most robust thresholds for {self.regime.size:,} demands: {', '.join(counts)}."
        if self.regime == INFEASIBLE:
            is_absent = self.threshold is None or self.threshold != self.threshold
            subject = "No threshold meets" if is_absent else "This threshold does not meet"
            return f"{subject} the demand, even if the nominal prior is right."
        if self.regime == GUARANTEED:
            return f"The threshold {_short(self.threshold)} meets the demand whatever the prior."
        return (
            f"The threshold {_short(self.threshold)} meets the demand until the prior reaches "
            f"{_short(self.worst_prior)}, a robustness of {_short(self.robustness)}."
        )


def _short(number: Any) -> str:
    mantissa, mark, exponent = (str(number) if hasattr(number, "text") else repr(float(number))).partition(
        "e"
    )
    return f"{float(mantissa):.6g}{mark}{exponent}"
