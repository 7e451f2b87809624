"""What a decision returns. With `digits` each number is a Value; without, a float."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.balls.values import Value
from infogap.numeric.thresholds.answers import GUARANTEED, INFEASIBLE, Answer, Robust, _short

T = TypeVar("T")

RANDOMISED = "randomised"


@dataclass(frozen=True)
class Region:
    """An interval of the axis, or for discrete classes the outcomes from `low` to `high`, counted from 1."""

    low: Any
    high: Any
    action: str  # the name of an action, or "randomised"
    chances: tuple[Any, ...]  # of each action


@dataclass(frozen=True, kw_only=True)
class Decision(Answer):
    """A rule and how it fares. What was not asked for, or has no value, is None."""

    axis: str  # what the regions divide: "x", "outcome" or "log(p2/p1)"
    actions: tuple[str, ...]
    regions: tuple[Region, ...] | None = None
    boundary: str | None = None  # for Gaussians, the kind of surface between the regions
    confusion: tuple[tuple[Any, ...], ...] | None = None  # the chance of each action within each class
    class_risks: tuple[Any, ...] | None = None
    risk: Any = None  # at the nominal priors; for a minimax rule, at the worst ones
    error: Any = None  # with a reject option: the share of all cases that get the wrong class
    rejected: Any = None  # and the share that are rejected
    regime: str | None = None
    robustness: Any = None
    worst_priors: tuple[Any, ...] | None = None

    def _finding(self) -> str:
        risk = f"Its {'worst ' * bool(self.worst_priors)}risk is {_short(self.risk)}." if self.regions else ""
        return f"{describe(self.regions, self.axis)}{self._verdict() or risk}"

    def _verdict(self) -> str:
        return "" if self.regime is None else verdict(self.regions, self.regime, self.robustness)


@dataclass(frozen=True, kw_only=True)
class Regions(Answer):
    """The counterpart of `Threshold` for a rule that is not one threshold."""

    axis: str
    regions: tuple[Region, ...]
    boundary: str | None
    error: Any
    worst_prior: Any = None  # for a minimax rule, where `error` is reached

    def _finding(self) -> str:
        kind = "nominal" if self.worst_prior is None else "worst"
        return f"{describe(self.regions, self.axis)}Its {kind} error is {_short(self.error)}."


@dataclass(frozen=True, kw_only=True)
class RobustRegions(Answer):
    """The counterpart of `Robust`. For an array of demands each field is an array."""

    axis: str
    regime: Any
    regions: Any
    boundary: Any
    robustness: Any
    worst_prior: Any

    def _finding(self) -> str:
        if not isinstance(self.regime, str):
            return f"The most robust regions for {self.regime.size:,} demands."
        return f"{describe(self.regions, self.axis)}{self._verdict()}"

    def _verdict(self) -> str:
        return verdict(self.regions, self.regime, self.robustness)


@dataclass(frozen=True, kw_only=True)
class Minimax(Answer):
    """A threshold and its worst error over an interval of priors. At θl no one prior is the worst."""

    threshold: Any
    error: Any
    worst_prior: Any

    def _finding(self) -> str:
        return f"The threshold {_short(self.threshold)} has a worst error of {_short(self.error)}."


@dataclass(frozen=True, kw_only=True)
class RobustToDensities(Robust):
    """The prior is certain here, so there is no worst one."""

    def _finding(self) -> str:
        if not isinstance(self.regime, str) or self.regime == INFEASIBLE:
            return super()._finding().replace("prior is", "densities are")
        if self.regime == GUARANTEED:
            return f"The threshold {_short(self.threshold)} meets the demand at every horizon."
        return (
            f"The threshold {_short(self.threshold)} meets the demand while the densities are off by a "
            f"fraction of up to {_short(self.robustness)}."
        )


@dataclass(frozen=True, kw_only=True)
class ErrorRejectCurve(Answer):
    """By posterior threshold, the shares of all cases that get the wrong class and that are rejected."""

    threshold: Any
    error: Any
    rejected: Any

    def _finding(self) -> str:
        if getattr(self.error, "ndim", 0):
            return f"The error-reject curve at {self.error.size:,} posterior thresholds."
        return (
            f"At a posterior threshold of {_short(self.threshold)} the error is {_short(self.error)}, "
            f"and {_short(self.rejected)} of all cases are rejected."
        )


def describe(regions: tuple[Region, ...] | None, axis: str) -> str:
    """A sentence, with the space that follows it."""
    if regions is None or len(regions) > 6:
        return f"The rule has {len(regions)} regions. " if regions else ""
    parts = (
        f"{zone.action} at {zone.low}"
        if axis == "outcome" and zone.low == zone.high
        else f"{zone.action} from {_short(zone.low)} to {_short(zone.high)}"
        for zone in regions
    )
    return f"By {axis}: {', '.join(parts)}. "


def verdict(regions: tuple[Region, ...] | None, regime: str, robustness: Any) -> str:
    if regime == INFEASIBLE:
        subject = "No rule meets" if regions is None else "This rule does not meet"
        return f"{subject} the demand, even if the nominal priors are right."
    if regime == GUARANTEED:
        return "This rule meets the demand whatever the priors."
    return f"This rule meets the demand with a robustness of {_short(robustness)}."


def in_digits(solve: Callable[[int], T], digits: int | None) -> T:
    """An answer to `digits` digits or, for None, with each Value as the nearest float."""
    return _in_floats(solve(FLOAT_DIGITS)) if digits is None else solve(digits)


def _in_floats(answer: T) -> T:
    found: Any = answer
    if isinstance(found, Value):
        found = float(found)
    elif isinstance(found, tuple):
        found = tuple(map(_in_floats, found))
    elif is_dataclass(found) and not isinstance(found, type):
        found = replace(
            found, **{field.name: _in_floats(getattr(found, field.name)) for field in fields(found)}
        )
    return found
