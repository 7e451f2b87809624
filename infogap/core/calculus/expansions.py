"""Rigorous asymptotic expansions: what a formula does on all of [start, ∞), where no ball can reach.

An expansion is a short sum of monomials in t. Each coefficient is an exact constant, so that leading terms
can cancel, or else a ball that holds the values of a bounded function, which is how remainders are carried.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property, reduce

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import Backend, Unsupported, compile_formulas
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.real import BALLS
from infogap.core.calculus import monomials
from infogap.core.calculus.monomials import ONE, Monomial, ceiling, fastest_first, growth, over, times
from infogap.core.calculus.search import FAR
from infogap.errors import Undecided

ORDER = ContextVar("order", default=3)  # of each Taylor polynomial and asymptotic series
_MAX_PRODUCT = 8  # a higher power is not multiplied out
_VERY_FAR = arb(2) ** 2**24
ORDERS_TO_TRY = (3, 6)  # by those who need leading terms to cancel
Z, *PARAMETERS = sp.symbols("z p:4", real=True)


@contextmanager
def to_order(order: int) -> Iterator[None]:
    """Longer expansions cost more, and let more of their terms cancel."""
    token = ORDER.set(order)
    try:
        yield
    finally:
        ORDER.reset(token)


class NoExpansion(Undecided):
    """The formula has no expansion that holds from this start; it may have one from a later start."""


class Coefficient:
    """A ball, and its exact value if it has one. That is slow to form, so it waits until it is needed."""

    def __init__(self, ball: arb, exact: Expr | None = None) -> None:
        self.ball, self.known = ball, exact
        self.recipe: tuple[Callable[..., Expr], Sequence[Coefficient]] | None = None

    @staticmethod
    def formed(value: arb, form: Callable[..., Expr], *parts: "Coefficient") -> "Coefficient":
        """One whose exact value is `form` of those of the parts."""
        result = Coefficient(value)
        for part in parts:
            if part.known is None and part.recipe is None:
                return result
        result.recipe = form, parts
        return result

    @property
    def exact(self) -> Expr | None:
        waiting = [self]  # recipes may nest deeper than Python's stack
        while waiting:
            if (last := waiting.pop()).recipe:
                form, parts = last.recipe
                if missing := [part for part in parts if part.recipe]:
                    waiting += [last, *missing]
                else:
                    last.known, last.recipe = form(*(part.known for part in parts)), None
        return self.known

    def __add__(self, other: "Coefficient") -> "Coefficient":
        return self.formed(self.ball + other.ball, sp.Add, self, other)

    def __mul__(self, other: "Coefficient") -> "Coefficient":
        return self.formed(self.ball * other.ball, sp.Mul, self, other)

    def vanishes(self) -> bool:
        return self.ball.contains(0) and (
            self.ball.is_zero() or (self.exact is not None and is_zero(self.exact))
        )


def exactly(value: Expr | int, backend: Backend = BALLS) -> Coefficient:
    return Coefficient(ball(sp.S(value), backend), sp.S(value))


Term = tuple[Monomial, Coefficient]


class Expansion:
    """A function of t on [start, ∞), as terms in falling order of growth."""

    def __init__(self, terms: Iterable[Term], start: arb) -> None:
        merged: dict[Monomial, Coefficient] = {}
        for monomial, coefficient in terms:
            earlier = merged.get(monomial)
            merged[monomial] = earlier + coefficient if earlier else coefficient
        ordered = [term for term in merged.items() if not term[1].vanishes()]
        if len(ordered) > 1:
            ordered.sort(key=lambda term: fastest_first(term[0]))
        if not all(coefficient.ball.is_finite() for _, coefficient in ordered):
            raise NoExpansion("a coefficient is unbounded")
        kept = 2 * ORDER.get() + 2
        self.start, self.terms = start, ordered[:kept]
        if rest := ordered[kept:]:
            self.terms.append((rest[0][0], Coefficient(self._relative_to(rest[0][0], rest))))

    def _relative_to(self, scale: Monomial, terms: Iterable[Term]) -> arb:
        """The values of sum(terms)/scale, where no term outgrows `scale`."""
        total = arb(0)
        for monomial, coefficient in terms:
            share = 1 if monomial == scale else arb(0).union(ceiling(over(monomial, scale), self.start))
            total += coefficient.ball * share
        return total

    def constant(self, value: Coefficient | Expr | int) -> "Expansion":
        return Expansion([(ONE, value if isinstance(value, Coefficient) else exactly(value))], self.start)

    def __add__(self, other: "Expansion") -> "Expansion":
        return Expansion([*self.terms, *other.terms], self.start)

    def __mul__(self, other: "Expansion") -> "Expansion":
        return Expansion(((times(m, n), c * d) for m, c in self.terms for n, d in other.terms), self.start)

    def __neg__(self) -> "Expansion":
        return self * self.constant(-1)

    def __sub__(self, other: "Expansion") -> "Expansion":
        return self + -other

    @property
    def growth(self) -> int:
        return growth(self.terms[0][0]) if self.terms else -1

    @cached_property
    def factor(self) -> arb:
        """The values of the expansion divided by its leading monomial. It has the expansion's sign."""
        return self._relative_to(self.terms[0][0], self.terms) if self.terms else arb(0)

    def bounds(self) -> tuple[arb, arb]:
        """Exact numbers or infinities between which all its values lie."""
        if self.growth <= 0:
            values = self._relative_to(ONE, self.terms)
            return (values.lower(), values.upper()) if values.is_finite() else (arb.neg_inf(), arb.pos_inf())
        factor = self.factor
        least = factor / ceiling(over(ONE, self.terms[0][0]), self.start)
        return least.lower() if factor > 0 else arb.neg_inf(), least.upper() if factor < 0 else arb.pos_inf()

    def limit(self) -> Coefficient:
        if self.growth <= 0:
            return self.terms[0][1] if self.growth == 0 else exactly(0)
        lead = self.factor
        return exactly(sp.oo) if lead > 0 else exactly(-sp.oo) if lead < 0 else Coefficient(arb.nan())

    def compose(self, function: Expr, *parameters: Coefficient) -> "Expansion":
        """A smooth function of z, at this bounded expansion: Taylor's theorem with Lagrange's remainder."""
        if self.growth > 0:
            raise NoExpansion(f"{function} of an unbounded argument")
        centre = self.limit()
        small = Expansion([term for term in self.terms if term[0] != ONE], self.start)
        if not small.terms:
            return self.constant(_taylor(function, 0, centre, *parameters))
        values = Coefficient(centre.ball + small._relative_to(ONE, small.terms))
        remainder = _taylor(function, ORDER.get(), values, *parameters)
        if not remainder.ball.is_finite() and centre.exact is None:  # too rough for more than its range
            return self.constant(_taylor(function, 0, values, *parameters))
        result = self.constant(remainder)
        for order in reversed(range(ORDER.get())):
            result = result * small + self.constant(_taylor(function, order, centre, *parameters))
        return result

    def _leading(self) -> tuple[Monomial, "Expansion"]:
        """The leading monomial, and the bounded expansion that it multiplies."""
        if not self.factor > 0:
            raise NoExpansion("the sign is not settled")
        lead = self.terms[0][0]
        return lead, Expansion(((over(monomial, lead), c) for monomial, c in self.terms), self.start)

    def log(self) -> "Expansion":
        lead, rest = self._leading()
        if any(term is None for term, _ in lead):
            raise NoExpansion("too many logarithms")
        large = ((term, exactly(exponent)) for term, exponent in lead if term is not None)
        try:
            bounded = rest.compose(sp.log(Z))
        except NoExpansion:
            bounded = rest.between_ends(arb.log)
        return Expansion(large, self.start) + bounded

    def power(self, exponent: Coefficient) -> "Expansion":
        power = exponent.exact
        if power is None:
            raise NoExpansion("an exponent is known only as a ball")
        if power.is_Integer and 0 < power <= _MAX_PRODUCT:
            return reduce(Expansion.__mul__, [self] * int(power))
        if power.is_Integer and self.factor < 0:
            return (-self).power(exponent) * self.constant((-1) ** (power % 2))
        lead, rest = self._leading()
        bounded = None
        with suppress(NoExpansion):
            bounded = rest.compose(Z ** PARAMETERS[0], exponent)
        if bounded is None or not bounded.factor > 0:
            bounded = rest.between_ends(lambda end: end**exponent.ball)
        return Expansion([(monomials.raised(lead, power), exactly(1))], self.start) * bounded

    def between_ends(self, monotone: Callable[[arb], arb]) -> "Expansion":
        """Only its range. A term such as 500/t^0.01 stays too large for Taylor's theorem almost for ever."""
        return self.constant(Coefficient(arb.union(*map(monotone, self.bounds()))))

    def exp(self) -> "Expansion":
        large = [term for term in self.terms if growth(term[0]) > 0]
        if all(coefficient.exact is not None for _, coefficient in large):
            monomial = Monomial((term, coefficient.exact) for term, coefficient in large)
            rest = Expansion(self.terms[len(large) :], self.start)
            return Expansion([(monomial, exactly(1))], self.start) * rest.compose(sp.exp(Z))
        if not self.factor < 0:
            raise NoExpansion("an exponent is known too roughly")
        envelope = Monomial([(large[0][0], rational(self.factor.upper()))])
        return Expansion([(envelope, Coefficient(arb(0.5, 0.5)))], self.start)

    def __abs__(self) -> "Expansion":
        if not (self.factor > 0 or self.factor < 0):
            raise NoExpansion("the sign is not settled")
        return self if self.factor > 0 else -self


@cache
def _scaled_derivative(function: Expr, order: int) -> Expr:
    return sp.powsimp(function.diff(Z, order)) / sp.factorial(order)


def _taylor(function: Expr, order: int, *arguments: Coefficient) -> Coefficient:
    """At z and then the parameters."""
    formula, names = _scaled_derivative(function, order), (Z, *PARAMETERS)[: len(arguments)]
    try:
        (value,) = compile_formulas((formula,), names).bind(BALLS)(*(given.ball for given in arguments))
    except Unsupported:
        raise NoExpansion(f"{function} is not smooth") from None
    return Coefficient.formed(
        value, lambda *exact: exactly_at(formula, dict(zip(names, exact, strict=True))), *arguments
    )


def approach(edge: Expr, side: int, distance: arb | None = None, origin: Expr = sp.S.Zero) -> Expansion:
    """x in terms of t, from `distance` on to an infinite edge, or within `distance` of a finite one.

    `side` is 1 for x above the edge and -1 for x below it. For a limit, leave the distance out.
    Towards an infinite edge it is measured from `origin`.
    """
    infinite = edge in (sp.oo, -sp.oo)
    if distance is None:
        distance = _VERY_FAR if infinite else 1 / _VERY_FAR
    start = (distance if infinite else 1 / distance).lower()
    if not (distance > 0 and start > arb(2) ** -4000 and (infinite or start >= FAR)):
        raise NoExpansion("too far from the edge")
    if not infinite:
        return Expansion([(ONE, exactly(edge)), (over(ONE, monomials.T), exactly(side))], start)
    unit = sp.S.One if start >= FAR else rational(start / (2 * FAR))  # `ceiling` holds only from there on
    return Expansion(
        [(monomials.T, exactly(-side * unit)), (ONE, exactly(origin))], (start / ball(unit)).lower()
    )
