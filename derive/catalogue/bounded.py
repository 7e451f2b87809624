"""Families on a bounded interval."""

from sympy import Expr

from infogap.derive.family import POSITIVE, REAL, Shape, family, on, tails
from infogap.derive.notation import x
from infogap.derive.special import BetaI


@family(low=REAL, high=REAL)
def uniform(low: Expr, high: Expr) -> Shape:
    """Flat between low and high."""
    return on([low, high], tails((x - low) / (high - low), (high - x) / (high - low)), given=[low < high])


@family(a=POSITIVE, b=POSITIVE)
def beta(a: Expr, b: Expr) -> Shape:
    """pdf is proportional to x^(a - 1)*(1 - x)^(b - 1)."""
    return on([0, 1], tails(BetaI(a, b, x, 1 - x), BetaI(b, a, 1 - x, x)))
