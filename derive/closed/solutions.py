"""What a derivation hands back."""

from collections.abc import Iterable
from dataclasses import dataclass

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.derive.paper.setting import Setting

odds = Symbol("_odds", positive=True)  # the likelihood ratio at the Bayes threshold
y = Symbol("_y", real=True)  # the unknown of a reduced equation


def odds_of(setting: Setting) -> Expr:
    return setting.prior / (1 - setting.prior) * setting.weights[0] / setting.weights[1]


@dataclass(frozen=True)
class Condition:
    """Something that must hold for a formula to be right. In a threshold's, θ is that threshold."""

    test: Boolean | None  # None if it cannot be put as a formula
    says: str = ""  # in words, where the test is too long to read
    unless: Boolean | None = None  # under this p2/p1 never falls, and then what it says is not needed


def all_tests(conditions: Iterable[Condition]) -> Boolean:
    """Of those that can be put as formulas."""
    return sp.And(*(condition.test for condition in conditions if condition.test is not None))


@dataclass(frozen=True)
class Equation:
    """A threshold makes `zero` vanish, if it lies between `low` and `high`."""

    zero: Expr
    y: Expr | None  # what the unknown y stands for, if `zero` is not in θ itself
    low: Expr
    high: Expr


@dataclass(frozen=True)
class Solved:
    """A threshold in closed form, or the reason for there being none."""

    value: Expr | None
    conditions: tuple[Condition, ...] = ()
    equations: tuple[Equation, ...] = ()
    note: str = ""  # how it was found, or why it was not
    rivals: tuple[Expr, ...] = ()  # every place where a Bayes threshold can be, both ends included
    sides: tuple[Boolean, ...] = ()  # the conditions in `value` that mean θb < θl
    checks: int = 0  # at how many sets of parameters it was substituted into its equation
    is_proved: bool = False
    inner: "Solved | None" = None  # the threshold on another axis, if this one is its image

    @property
    def status(self) -> str:
        return "proved" if self.is_proved else "tested" if self.checks else "untested"

    @property
    def test(self) -> Boolean:
        return all_tests(self.conditions)


@dataclass(frozen=True)
class Trend:
    """Conditions on the parameters under which p2/p1 is monotone. None is undecided."""

    rises: Boolean | None  # strictly, on one shared support: the paper's results need this
    never_falls: Boolean | None  # enough for a stationary threshold to be the global optimum
    is_exact: bool = True  # False if the conditions are only sufficient

    @property
    def verdict(self) -> str:
        if self.rises not in (None, sp.false):
            return "always" if self.rises == sp.true else "conditional"
        if self.never_falls not in (None, sp.false) and not isinstance(self.never_falls, sp.Eq):
            return "weakly"
        return "never" if self.rises == sp.false and self.is_exact else "undecided"
