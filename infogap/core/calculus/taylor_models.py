"""Taylor models: a function on −1 ≤ t ≤ 1, as a polynomial and a proved bound on what that leaves out."""

from collections.abc import Iterable
from typing import NamedTuple

from flint import arb, arb_poly, arb_series


def size(terms: Iterable[arb]) -> arb:
    """A bound for |t| ≤ 1 on the polynomial with these coefficients."""
    return sum(map(abs, terms), arb(0)).upper()


def floor_of(terms: list[arb]) -> arb:
    """A lower bound on it."""
    return terms[0] - size(terms[1:])


class TaylorModel(NamedTuple):
    """`terms` enclose the first n Taylor coefficients at 0, and the rest is at most `rest`·|t|^n.

    The remainder of a log or a root comes from the residual of its defining equation. That is far smaller
    than a derivative enclosed over the whole interval. A model that fails has a `rest` of nan.
    """

    terms: list[arb]
    rest: arb

    def affine(self, factor: int, offset: arb) -> "TaylorModel":
        first, *others = (factor * term for term in self.terms)
        return TaylorModel([first + offset, *others], abs(factor) * self.rest)

    def log(self) -> "TaylorModel":
        count, least = len(self.terms), floor_of(self.terms) - self.rest
        if not least > 0:
            return self._replace(rest=arb.nan())
        series = arb_series(self.terms, prec=count).log()
        terms, inner = [series[order] for order in range(count)], arb_poly(self.terms)
        residual = inner.derivative() - arb_poly(terms).derivative() * inner
        return TaylorModel(terms, (size(residual.coeffs()[count - 1 :]) + self.rest) / least)

    def sqrt(self) -> "TaylorModel":
        """Wherever the function is not negative."""
        if not self.terms[0] > 0:
            return self._replace(rest=arb.nan())
        count = len(self.terms)
        series = arb_series(self.terms, prec=count).sqrt()
        terms = [series[order] for order in range(count)]
        least, square = floor_of(terms), arb_poly(terms) * arb_poly(terms)
        rest = (size(square.coeffs()[count:]) + self.rest) / least
        return TaylorModel(terms, rest if least > 0 else arb.nan())

    def sqrt_at_double_root(self) -> "TaylorModel":
        """For t ≥ 0, where the first two coefficients are known to be 0."""
        root = TaylorModel(self.terms[2:], self.rest).sqrt()
        return TaylorModel([arb(0), *root.terms], root.rest)
