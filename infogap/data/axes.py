"""The axes on which a family can be fitted. Classes and thresholds are always in the marker's own units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from infogap.errors import InputError, quoted, unknown
from infogap.numeric.arrays.float64 import Array


@dataclass(frozen=True)
class Axis:
    """A rising map of the values between `ends`. A value at an end has no image, and becomes an atom."""

    name: str
    ends: tuple[float, float]
    forward: Callable[[Array], Array]
    back: Callable[[Array], Array]
    log_stretch: Callable[[Array], Array]  # the log of the slope of `forward`
    formula: str  # of `back`

    def holds(self, values: Array) -> bool:
        return bool(self.ends[0] <= values.min() and values.max() <= self.ends[1])

    def require(self, values: Array, label: str) -> None:
        if not self.holds(values):
            raise InputError(
                f"the {self.name} axis is for values from {self.ends[0]:g} to {self.ends[1]:g}, "
                f"and class {quoted(label)} runs from {values.min():g} to {values.max():g}"
            )

    def inside(self, values: Array) -> Array:
        return values[(self.ends[0] < values) & (values < self.ends[1])]

    def class_text(self, member: str, values: Array) -> str:
        """The class of these values, if those inside follow `member` on this axis."""
        if self is LINEAR:
            return member
        parts = {f"transformed({member}, {self.formula})": len(self.inside(values))}
        parts |= {f"points([{end:g}], [1])": count for end in self.ends if (count := (values == end).sum())}
        if len(parts) == 1:
            return next(iter(parts))
        return " + ".join(f"{count}/{len(values)}*{part}" for part, count in parts.items())


LINEAR = Axis("linear", (-np.inf, np.inf), np.asarray, np.asarray, np.zeros_like, "x")
LOG = Axis("log", (0, np.inf), np.log, np.exp, lambda x: -np.log(x), "exp(x)")
LOGIT = Axis("logit", (0, 1), logit, expit, lambda x: -np.log(x) - np.log1p(-x), "1/(1 + exp(-x))")
_AXES = {axis.name: axis for axis in (LINEAR, LOG, LOGIT)}


def axis_named(name: str) -> Axis:
    if str(name) not in _AXES:
        raise unknown("axis", str(name), _AXES)
    return _AXES[name]
