"""What is at stake in a decision, exact and checked: the priors, the losses and the info-gap model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy import Expr, ImmutableMatrix, S

from infogap.core.balls.signs import compare
from infogap.core.language.printing import shown
from infogap.core.reading import exact
from infogap.derive.models.infogap import PRIOR_MODELS, read_model
from infogap.derive.paper.classes import listed, probabilities
from infogap.derive.paper.decisions import with_reject, zero_one_loss
from infogap.errors import InputError

MAX_CLASSES = 30
MAX_ACTIONS = 30
REJECT = "reject"

Interval = tuple[Expr, Expr]


@dataclass(frozen=True)
class Stakes:
    """U(α) holds the priors Q with |Q_j − priors[j]| ≤ α·widths[j]."""

    priors: tuple[Expr, ...]
    widths: tuple[Expr, ...]
    loss: ImmutableMatrix  # rejection, if it is allowed, is the last column
    actions: tuple[str, ...]  # the name of each column
    distance: Expr | None = None  # for two classes, a formula in the first prior Q that measures α instead


def read_stakes(
    classes: int,
    priors: Any = None,
    loss: Any = None,
    utility: Any = None,
    reject: Any = None,
    reject_below: Any = None,
    uncertainty: str = "fractional",
) -> Stakes:
    """Priors default to equal ones, and the loss to 0-1."""
    if not 2 <= classes <= MAX_CLASSES:
        raise InputError(f"a decision needs from 2 to {MAX_CLASSES} classes, not {classes}")
    nominal = (sp.Rational(1, classes),) * classes if priors is None else read_priors(priors, classes)
    if S.Zero in nominal:
        raise InputError("every prior must be positive; leave out a class that never occurs")
    matrix = read_loss(classes, loss, utility)
    if matrix.cols > MAX_ACTIONS:
        raise InputError(f"a decision is limited to {MAX_ACTIONS} actions")
    if reject_below is not None:
        if reject is not None or matrix != zero_one_loss(classes):
            raise InputError("a posterior threshold goes with the 0-1 loss alone; give a reject cost instead")
        reject = 1 - read_posterior_threshold(reject_below)
    actions = action_names(matrix)
    if reject is not None:
        matrix, actions = with_reject(matrix, read_reject(reject, classes)), (*actions, REJECT)
    return Stakes(
        nominal, tuple(map(read_model(uncertainty, PRIOR_MODELS).width_at, nominal)), matrix, actions
    )


def read_priors(given: Any, classes: int, what: str = "the priors") -> tuple[Expr, ...]:
    if (count := len(listed(given, what))) != classes:
        raise InputError(f"{what} must be {classes} numbers, one for each class, not {count}")
    return probabilities(given, what)


def read_loss(classes: int, loss: Any, utility: Any) -> ImmutableMatrix:
    """A utility is a loss with the opposite sign."""
    if loss is not None and utility is not None:
        raise InputError("give a loss matrix or a utility matrix, not both")
    if loss is None and utility is None:
        return zero_one_loss(classes)
    given, name = (loss, "loss") if utility is None else (utility, "utility")
    rows = [listed(row, f"each row of the {name} matrix") for row in listed(given, f"the {name} matrix")]
    if len(rows) != classes:
        raise InputError(f"the {name} matrix needs a row for each of the {classes} classes, not {len(rows)}")
    if len({len(row) for row in rows}) > 1 or not rows[0]:
        raise InputError(f"every row of the {name} matrix must have one entry for each action")
    matrix = ImmutableMatrix([[exact(entry, f"a {name}") for entry in row] for row in rows])
    return matrix if utility is None else -matrix


def read_reject(given: Any, classes: int) -> tuple[Expr, ...]:
    """One cost of rejecting, or one for each class."""
    costs = listed(given, "the reject costs") if _is_list(given) else [given]
    if len(costs) not in (1, classes):
        raise InputError(f"give one reject cost, or one for each of the {classes} classes, not {len(costs)}")
    values = tuple(exact(cost, "the reject cost") for cost in costs)
    if any(compare(cost, S.Zero) < 0 for cost in values):
        raise InputError("the reject cost must not be negative")
    return values * (classes // len(values))


def read_posterior_threshold(given: Any) -> Expr:
    return _probability(given, "the posterior threshold")


def read_intervals(given: Any, classes: int) -> tuple[Interval, ...]:
    """The lowest and highest prior of each class. For two classes, those of class 1 are enough."""
    if given is None:
        return ((S.Zero, S.One),) * classes
    rows = listed(given, "an interval of priors")
    if classes == 2 and not any(map(_is_list, rows)):
        rows = [rows]
    intervals = [_interval(row) for row in rows]
    if classes == 2 and len(intervals) == 1:
        intervals.append((1 - intervals[0][1], 1 - intervals[0][0]))
    if len(intervals) != classes:
        raise InputError(f"give an interval of priors for each of the {classes} classes")
    lows, highs = (sp.Add(*ends) for ends in zip(*intervals, strict=True))
    if compare(lows, S.One) > 0 or compare(highs, S.One) < 0:
        raise InputError("no priors within these intervals sum to 1")
    return tuple(intervals)


def action_names(loss: ImmutableMatrix) -> tuple[str, ...]:
    """Actions are named after the classes if each class has its own, which serves it best."""
    own_is_best = loss.is_square and all(
        compare(loss[j, j], loss[j, i]) <= 0 for j in range(loss.rows) for i in range(loss.cols)
    )
    return tuple(f"{'class' if own_is_best else 'action'} {i + 1}" for i in range(loss.cols))


def _is_list(given: Any) -> bool:
    return isinstance(given, list | tuple) or bool(getattr(given, "shape", ()))


def _interval(given: Sequence[Any]) -> Interval:
    ends = listed(given, "an interval of priors")
    if len(ends) != 2:
        raise InputError("an interval of priors is two numbers: the lowest and the highest")
    low, high = (_probability(end, "an end of an interval of priors") for end in ends)
    if compare(low, high) > 0:
        raise InputError(f"an interval of priors must not run backwards, from {shown(low)} to {shown(high)}")
    return low, high


def _probability(given: Any, what: str) -> Expr:
    value = exact(given, what)
    if compare(value, S.Zero) < 0 or compare(value, S.One) > 0:
        raise InputError(f"{what} must lie between 0 and 1, not {shown(value)}")
    return value
