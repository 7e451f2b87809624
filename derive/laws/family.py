"""How a family of distributions is declared: parameters with domains, a support, and both tails."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, cached_property
from inspect import getdoc

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.balls.signs import compare
from infogap.derive.notation import x

OTHER_TAIL = {"cdf": "sf", "sf": "cdf"}
QUANTILES = {"quantile": "cdf", "upper_quantile": "sf"}  # each with the tail that it inverts
MOMENTS = ("mean", "variance", "skewness", "excess_kurtosis")  # the kth needs the mean of X^k
ORDERS = range(1, len(MOMENTS) + 1)


def required(left: Expr, operation: str, right: Expr = sp.S.Zero) -> Boolean:
    """A condition on parameters. Between constants it is decided, or else refused: it is never left open."""
    if left.free_symbols or right.free_symbols:
        return sp.Rel(left, right, operation)
    return relation(sp.S(compare(left, right)), operation)


def required_at(condition: Boolean, values: Mapping[Symbol, Expr]) -> Boolean:
    """A condition with values put in, and each comparison in it as `required` has it."""

    def at_values(test: Relational) -> Boolean:
        left, right = (side.xreplace(values) for side in test.args)
        if left.has(sp.Integral):  # quadrature settles it later
            return sp.Rel(left, right, test.rel_op, evaluate=False)
        if test.rel_op == "==" and not test.free_symbols:  # a tie that algebra cannot show becomes a doubt
            return relation(left, "==", right)
        return required(sp.S(left), test.rel_op, sp.S(right))

    return condition.xreplace({test: at_values(test) for test in condition.atoms(Relational)})


class Domain(Enum):
    REAL = "a real number"
    POSITIVE = "positive"
    NONNEGATIVE = "at least 0"
    WHOLE = "a positive whole number"
    COUNT = "a whole number from 1 to 50"  # it sets the number of pieces, so it cannot be a symbol
    INTEGER = "a whole number"
    NATURAL = "a whole number, at least 0"
    PROBABILITY = "from 0 to 1"

    def symbol(self, name: str) -> Symbol:
        if self in (Domain.REAL, Domain.INTEGER):
            return Symbol(name, real=True)
        may_be_zero = self in (Domain.NONNEGATIVE, Domain.NATURAL, Domain.PROBABILITY)
        return Symbol(name, nonnegative=True) if may_be_zero else Symbol(name, positive=True)

    def condition(self, value: Expr) -> Boolean:
        if self is Domain.COUNT:
            return sp.S(bool(value.is_Integer and 1 <= value <= 50))
        if self is Domain.WHOLE and value.is_number:
            return sp.S(bool(value.is_Integer and value > 0))
        if self in (Domain.INTEGER, Domain.NATURAL) and value.is_number and not value.is_Integer:
            return sp.false
        if self in (Domain.REAL, Domain.INTEGER):
            return sp.true
        if self is Domain.PROBABILITY:
            return sp.And(required(value, ">="), required(value, "<=", sp.S.One))
        return required(value, ">" if self is Domain.POSITIVE else ">=")


REAL, POSITIVE, NONNEGATIVE, WHOLE, COUNT, INTEGER, NATURAL, PROBABILITY = Domain


@dataclass(frozen=True)
class Piece:
    """The tails and density, in x, on an open interval where all three are analytic."""

    cdf: Expr
    sf: Expr
    pdf: Expr

    def xreplace(self, rule: dict[Symbol, Expr]) -> "Piece":
        return Piece(*(sp.S(formula.xreplace(rule)) for formula in (self.cdf, self.sf, self.pdf)))


def tails(cdf: Expr, sf: Expr, pdf: Expr | None = None) -> Piece:
    """A piece from its tails, each written so that it keeps its digits where it is small.

    Give `pdf` only where the derivative of `cdf` would cancel.
    """
    return Piece(cdf, sf, cdf.diff(x) if pdf is None else pdf)


@dataclass(frozen=True)
class Shape:
    """A distribution on [edges[0], edges[-1]], with a piece between each two edges."""

    edges: tuple[Expr, ...]
    pieces: tuple[Piece, ...]
    conditions: tuple[Boolean, ...] = ()  # what the parameters must satisfy beyond their domains
    moments: tuple[Expr, ...] = ()  # the means of X, X², X³ and X⁴, where they are declared
    moments_below: Expr = sp.oo  # the order from which they do not exist


def on(
    edges: Sequence[Expr | int],
    *pieces: Piece,
    given: Sequence[Boolean] = (),
    moment: Callable[[int], Expr] | None = None,
    moments_below: Expr = sp.oo,
) -> Shape:
    """`moment` gives the mean of a power of X. It is for where neither algebra nor quadrature finds it."""
    assert len(edges) == len(pieces) + 1
    moments = tuple(map(moment, ORDERS)) if moment else ()
    return Shape(tuple(map(sp.S, edges)), pieces, tuple(given), moments, moments_below)


@dataclass(frozen=True)
class Family:
    name: str
    about: str
    parameters: tuple[tuple[str, Domain], ...]
    declare: Callable[..., Shape]
    synonyms: tuple[str, ...] = ()

    def __call__(self, *arguments: Expr | int) -> Shape:
        """The shape at these arguments, which is how a special case reuses a declaration."""
        return self.declare(*map(sp.S, arguments))

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(domain.symbol(name) for name, domain in self.parameters)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(name for name, _ in self.parameters)})"

    def shape(self, arguments: Sequence[Expr]) -> Shape:
        """The shape in terms of `symbols`. The arguments only fix counts and drop pieces of no width."""
        slots = zip(self.parameters, self.symbols, arguments, strict=True)
        shape = _declared(self, tuple(given if kind is COUNT else name for (_, kind), name, given in slots))
        if len(shape.pieces) == 1:
            return shape
        edges = [edge.xreplace(dict(zip(self.symbols, arguments, strict=True))) for edge in shape.edges]
        kept = [i for i in range(len(shape.pieces)) if edges[i] != edges[i + 1]]
        ends = (shape.edges[0], *(shape.edges[i + 1] for i in kept))
        return replace(shape, edges=ends, pieces=tuple(shape.pieces[i] for i in kept))


@cache
def _declared(family: Family, arguments: tuple[Expr, ...]) -> Shape:
    return family.declare(*arguments)


def family(*synonyms: str, **parameters: Domain) -> Callable[[Callable[..., Shape]], Family]:
    """Make a Family of a function from parameters to a Shape. Its docstring is the help text."""
    return lambda declare: Family(
        declare.__name__, getdoc(declare) or "", tuple(parameters.items()), declare, synonyms
    )
