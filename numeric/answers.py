"""What every solver returns. With `digits` each number is a Value; without, a float or an array of them.

What was not asked for, or has no value, is None; in an array it is nan. Sentences are made from the fields.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Generic, TypeVar

from infogap.core.balls.precision import FLOAT_DIGITS
from infogap.core.balls.values import Value

INFEASIBLE, TRADEOFF, GUARANTEED = REGIMES = "infeasible", "tradeoff", "guaranteed"
RANDOMISED = "randomised"
IN_FLOAT64 = "computed in float64; pass digits for a certificate"

N = TypeVar("N", covariant=True)  # a number
M = TypeVar("M", covariant=True)  # a number that may be missing
R = TypeVar("R", covariant=True)  # a regime, or an array of them

NOT_ATTAINED = (
    "This optimum is only approached, as the threshold rises to an atom: "
    "the figures are those of the rule that puts the atom itself above the cut."
)
MOST_TIES = 100  # that an answer lists, among atoms
_MOST_NAMED = 12  # ties in a sentence
_REGION_FIELDS = ("axis", "regions", "boundary")
_MOST_REGIONS = 6  # that a sentence lists


@dataclass(frozen=True)
class Region(Generic[N]):
    """An interval of the axis, or for discrete classes the outcomes from `low` to `high`, counted from 1."""

    low: N | int
    high: N | int
    action: str  # the name of an action, or "randomised"
    chances: tuple[N, ...]  # of each action
    brackets: str | None = None  # with atoms, which of its ends it holds: "(]", "[]", "[)" or "()"
    among: str | None = None  # "the atoms" or "the other values", if it holds only those

    def interval(self, text: Callable[[Any], str]) -> str:
        """Where it lies, with each end as `text` writes it."""
        low, high = text(self.low), text(self.high)
        if self.brackets is None:
            return f"from {low} to {high}"
        is_atom = self.brackets == "[]" and self.low == self.high
        where = f"at {low}" if is_atom else f"in {self.brackets[0]}{low}, {high}{self.brackets[1]}"
        return f"{where} among {self.among}" if self.among else where


@dataclass(frozen=True, kw_only=True)
class Answer(Generic[N]):
    """`str` of an answer explains it in a sentence, and that is what a notebook shows."""

    ties: tuple[tuple[N, N], ...] = ()  # if the threshold is not unique, all that serve, as intervals
    doubts: tuple[str, ...] = ()  # what could not be proved
    # If not, the answer is the limit as the threshold rises to an atom. As a float it is the one just below.
    attained: bool = True
    just_below: tuple[N, ...] = ()  # the ends of ties that are such limits
    weights: tuple[str, ...] | None = field(default=None, repr=False)  # of the two error rates, as text
    # Unweighted, and not for arrays: the share of each class that is sent to another, or is rejected,
    error_rates: tuple[N | None, ...] | None = field(default=None, repr=False)
    reject_rates: tuple[N, ...] | None = field(default=None, repr=False)
    misclassified: N | None = field(default=None, repr=False)  # and of all cases, at the nominal prior

    @property
    def certified(self) -> bool:
        """Whether every digit, and the global optimality, are proved."""
        return not self.doubts

    def __str__(self) -> str:
        doubts = f"Not certified: {'; '.join(self.doubts)}." if self.doubts else ""
        meaning = _rates_note(self), weights_note(self)
        return " ".join(filter(None, (*self._sentences(), *meaning, tie_note(self), doubts)))

    def _sentences(self) -> tuple[str, ...]:
        raise NotImplementedError

    def _repr_markdown_(self) -> str:
        return "".join("\\" + letter if letter in "\\`*_<>[]$&" else letter for letter in str(self))


@dataclass(frozen=True, kw_only=True)
class _WithRegions(Answer[N]):
    """These fields describe a rule that is not one threshold."""

    axis: str | None = None  # what the regions divide: "x", "outcome" or "log(p2/p1)"
    regions: tuple[Region[N], ...] | None = None
    boundary: str | None = None  # for Gaussians, the kind of surface between the regions


@dataclass(frozen=True, kw_only=True)
class Solution(_WithRegions[N]):
    """A threshold, or regions, with its nominal error, Eq. 4, or its worst over an interval of priors."""

    threshold: N
    error: N
    worst_prior: N | None = None  # where a worst error is reached; at θl no one prior is the worst
    is_worst: bool = field(default=False, repr=False)

    def _sentences(self) -> tuple[str, ...]:
        kind = "worst" if self.is_worst else "nominal"
        if self.axis is None:
            return (f"The threshold {_short(self.threshold)} has a {kind} error of {_short(self.error)}.",)
        return _regions(self), f"Its {kind} error is {_short(self.error)}."


@dataclass(frozen=True, kw_only=True)
class Robust(_WithRegions[N], Generic[N, M, R]):
    """A threshold, or regions, with its robustness at a demand. For an array of demands each is an array."""

    regime: R
    threshold: M
    robustness: N
    worst_prior: M
    uncertain: str = field(default="prior", repr=False)  # or "densities"

    def _sentences(self) -> tuple[str, ...]:
        if isinstance(self.regime, str):
            return _regions(self), verdict(self)
        regimes: Any = self.regime
        counts = ", ".join(f"{(regimes == name).sum():,} {name}" for name in REGIMES)
        kind = "thresholds" if self.axis is None else "regions"
        return (f"The most robust {kind} for {regimes.size:,} demands: {counts}.",)


@dataclass(frozen=True, kw_only=True)
class Opportune(Answer[N], Generic[N, M]):
    """A threshold with its opportuneness: the least horizon at which its error can fall to a windfall."""

    threshold: M
    opportuneness: N
    best_prior: M  # at which it does

    def _sentences(self) -> tuple[str, ...]:
        horizons: Any = self.opportuneness
        if getattr(horizons, "ndim", 0):
            return (f"The most opportune thresholds for {horizons.size:,} windfalls.",)
        return (prospect(self),)


@dataclass(frozen=True, kw_only=True)
class Decision(_WithRegions[N]):
    """A rule for K classes, and how it fares."""

    axis: str
    actions: tuple[str, ...]
    confusion: tuple[tuple[N, ...], ...] | None = None  # the chance of each action within each class
    class_risks: tuple[N, ...] | None = None
    risk: N | None = None  # at the nominal priors; for a minimax rule, at the worst ones
    error: N | None = None  # with a reject option: the share of all cases that get the wrong class
    rejected: N | None = None  # and the share that are rejected
    regime: str | None = None
    robustness: N | None = None
    worst_priors: tuple[N, ...] | None = None
    loss: str | None = field(default=None, repr=False)  # "0-1", or the matrix as text

    def _sentences(self) -> tuple[str, ...]:
        kind = "worst risk" if self.worst_priors else "risk"
        return _regions(self), verdict(self) or f"Its {kind} is {_short(self.risk)}."


@dataclass(frozen=True, kw_only=True)
class ErrorRejectCurve(Answer[N]):
    """By posterior threshold, the shares of all cases that get the wrong class and that are rejected."""

    threshold: N
    error: N
    rejected: N

    def _sentences(self) -> tuple[str, ...]:
        errors: Any = self.error
        if getattr(errors, "ndim", 0):
            return (f"The error-reject curve at {errors.size:,} posterior thresholds.",)
        return (
            f"At a posterior threshold of {_short(self.threshold)} the error is {_short(self.error)}, "
            f"and {_short(self.rejected)} of all cases are rejected.",
        )


# By what is uncertain: what "right" means, a guarantee, and a trade-off.
_WORDS = {
    "prior": ("prior is", "whatever the prior", "until the prior reaches {prior}, a robustness of {alpha}"),
    "priors": ("priors are", "whatever the priors", "with a robustness of {alpha}"),
    "densities": (
        "densities are",
        "at every horizon",
        "while the densities are off by a fraction of up to {alpha}",
    ),
}


def verdict(answer: Robust[Any, Any, Any] | Decision[Any]) -> str:
    """Whether the rule meets its demand, and how robustly; empty if there was no demand."""
    if isinstance(answer, Robust) and answer.axis is None:
        noun, uncertain, prior = "threshold", answer.uncertain, _short(answer.worst_prior)
        subject = _short(answer.threshold) and f"The threshold {_short(answer.threshold)}"
    else:
        noun, uncertain, prior, subject = "rule", "priors", "", "This rule" if answer.regions else ""
    nominal, always, while_ = _WORDS[uncertain]
    if answer.regime == INFEASIBLE:
        failure = f"This {noun} does not meet" if subject else f"No {noun} meets"
        return f"{failure} the demand, even if the nominal {nominal} right."
    how = (
        always if answer.regime == GUARANTEED else while_.format(prior=prior, alpha=_short(answer.robustness))
    )
    return f"{subject} meets the demand {how}." if answer.regime else ""


def prospect(answer: Opportune[Any, Any]) -> str:
    """Whether the threshold can reach its windfall, and how far the prior must move for that."""
    threshold, prior = _short(answer.threshold), _short(answer.best_prior)
    if not prior:
        subject = f"The threshold {threshold} does not reach" if threshold else "No threshold reaches"
        return f"{subject} the windfall at any horizon."
    how = f"if the prior moves to {prior}, an opportuneness of {_short(answer.opportuneness)}"
    how = how if answer.opportuneness else "at the nominal prior"
    return f"The threshold {threshold} reaches the windfall {how}."


def _rates_note(answer: Answer[Any]) -> str:
    def by_class(rates: tuple[Any, ...]) -> str:
        parts = [f"{_short(rate) or 'an unknown share'} of class {j}" for j, rate in enumerate(rates, 1)]
        return f"{', '.join(parts[:-1])} and {parts[-1]}"

    if not answer.error_rates:
        return ""
    overall = _short(answer.misclassified)
    overall = overall and f", or {overall} of all cases at the nominal prior"
    rejects = f" It rejects {by_class(answer.reject_rates)}." if answer.reject_rates else ""
    return f"It misclassifies {by_class(answer.error_rates)}{overall}.{rejects}"


def weights_note(answer: Answer[Any]) -> str:
    """What its error or risk measures."""
    if isinstance(answer, Decision):
        return f"The loss is {answer.loss}." if answer.loss else ""
    if not answer.weights:
        return ""
    first, second = answer.weights
    rejections = ", and add the cost of rejections" if answer.reject_rates else ""
    return f"Errors and demands weight a mistake by {first} in class 1 and {second} in class 2{rejections}."


def tie_note(answer: Answer[Any]) -> str:
    """Whether the threshold is only a limit, and which others do as well."""

    def name(end: Any) -> str:
        return f"just below {_short(end)}" if end in answer.just_below else _short(end)

    ties = answer.ties
    places = [
        name(low) if low == high else f"any point from {name(low)} to {name(high)}" for low, high in ties
    ]
    if len(ties) > _MOST_NAMED:
        count = f"{'at least ' if len(ties) >= MOST_TIES else ''}{len(ties) - _MOST_NAMED}"
        places[_MOST_NAMED:] = [f"any of {count} more"]
    notes = [f"The threshold is not unique: {' or '.join(places)} does equally well."] if ties else []
    return " ".join(notes if answer.attained else [NOT_ATTAINED, *notes])


def results_in(answer: Answer[Any]) -> dict[str, Any]:
    """The fields that apply to its kind of rule, by name, less the ties and the doubts."""
    skipped = {
        "ties",
        "doubts",
        "attained",
        "just_below",
        *(("threshold",) if getattr(answer, "axis", None) else _REGION_FIELDS),
    }
    if isinstance(answer, Solution) and answer.axis is None and not answer.is_worst:
        skipped.add("worst_prior")
    return {
        each.name: getattr(answer, each.name)
        for each in fields(answer)
        if each.repr and each.name not in skipped
    }


def _regions(answer: _WithRegions[Any]) -> str:
    regions = answer.regions or ()
    if len(regions) > _MOST_REGIONS:
        return f"The rule has {len(regions)} regions."
    parts = (
        f"{zone.action} at {zone.low}"
        if answer.axis == "outcome" and zone.low == zone.high
        else f"{zone.action} {zone.interval(_short)}"
        for zone in regions
    )
    return f"By {answer.axis}: {', '.join(parts)}." if regions else ""


def _short(number: Any) -> str:
    """Empty if there is no number."""
    if number is None or number != number:
        return ""
    mantissa, mark, exponent = (str(number) if isinstance(number, Value) else repr(float(number))).partition(
        "e"
    )
    return f"{float(mantissa):.6g}{mark}{exponent}"


def in_digits(solve: Callable[[int], Any], digits: int | None) -> Any:
    """An answer to `digits` digits or, for None, with each Value as the nearest float."""
    if digits is not None:
        return solve(digits)
    answer = _in_floats(solve(FLOAT_DIGITS))
    is_attained = getattr(answer, "attained", True)
    return answer if is_attained else replace(answer, threshold=math.nextafter(answer.threshold, -math.inf))


def _in_floats(item: Any) -> Any:
    if isinstance(item, Value):
        return float(item)
    if isinstance(item, tuple):
        return tuple(map(_in_floats, item))
    if is_dataclass(item) and not isinstance(item, type):
        return replace(item, **{each.name: _in_floats(getattr(item, each.name)) for each in fields(item)})
    return item


ExactRobust = Robust[Value, Value | None, str]
ExactOpportune = Opportune[Value, Value | None]
