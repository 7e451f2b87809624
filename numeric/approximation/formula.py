"""An approximation as plain data, from which text, code or a float64 table can be made."""

from dataclasses import dataclass

import sympy as sp
from flint import arb
from sympy import Expr, Rational

from infogap.core.balls.constants import rational
from infogap.derive.notation import eps_c


@dataclass(frozen=True)
class Variable:
    """s = √(top − c), or with a floor √log((top − floor)/(c − floor)).

    `top` is just above the limiting error, where θrs is smooth in either. The logarithm opens out a tail.
    """

    top: Rational
    floor: Rational | None

    @property
    def expression(self) -> Expr:
        if self.floor is None:
            return sp.Pow(self.top - eps_c, sp.S.Half, evaluate=False)
        ratio = sp.Mul(self.top - self.floor, 1 / (eps_c - self.floor), evaluate=False)
        return sp.Pow(sp.log(ratio, evaluate=False), sp.S.Half, evaluate=False)


@dataclass(frozen=True)
class Polynomial:
    """For low ≤ c < high, θrs is within `error` of Σ coefficients[k]·t^k, with t = scale·s − shift."""

    low: Rational
    high: Rational
    error: Rational
    coefficients: tuple[Rational, ...]
    variable: Variable | None = None  # a constant has none
    scale: Rational = sp.S.One
    shift: Rational = sp.S.Zero

    @property
    def expression(self) -> Expr:
        if self.variable is None:
            return self.coefficients[0]
        t = sp.Add(sp.Mul(self.scale, self.variable.expression, evaluate=False), -self.shift, evaluate=False)
        first, *others = self.coefficients
        powers = (sp.Pow(t, k, evaluate=False) if k > 1 else t for k in range(1, len(others) + 1))
        terms = (sp.Mul(*pair, evaluate=False) for pair in zip(others, powers, strict=True))
        return sp.Add(first, *terms, evaluate=False)


@dataclass(frozen=True)
class Gap:
    """Nothing is claimed for low ≤ c < high."""

    low: Rational
    high: Rational
    reason: str


Part = Polynomial | Gap


@dataclass(frozen=True)
class Approximation:
    """Its parts tile the trade-off range, whose ends are rounded outwards. Every number is a decimal."""

    parts: tuple[Part, ...]
    error_bound: Rational

    @property
    def expression(self) -> Expr:
        """Exact, and nan where nothing is claimed."""
        cases = [(sp.nan, self.parts[0].low)]
        cases += [(sp.nan if isinstance(part, Gap) else part.expression, part.high) for part in self.parts]
        tested = ((value, sp.Lt(eps_c, end, evaluate=False)) for value, end in cases)
        return sp.Piecewise(*tested, (sp.nan, True), evaluate=False)


def unit_below(value: arb) -> Rational:
    """A power of ten that is about the greatest below a positive number."""
    return Rational(10) ** int(rational(value.mid().log_base(10).mid().floor()))


def decimal_near(value: arb, within: arb) -> Rational:
    """A short decimal within half that distance of the ball's middle."""
    unit = unit_below(within)
    return (rational(value) / unit + sp.S.Half).floor() * unit


def decimal_above(value: arb, within: arb) -> Rational:
    unit = unit_below(within)
    return (rational(value.upper()) / unit).ceiling() * unit
