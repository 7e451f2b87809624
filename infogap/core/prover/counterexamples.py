"""The truth of a statement at exact values, by algebra or in balls: true, false, or not known."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import product
from typing import Any

import sympy as sp
from flint import arb
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.constants import working
from infogap.core.balls.precision import recording
from infogap.core.language.algebra import ball, is_zero, rational, substitute
from infogap.core.language.logic import Both, Either, If, Iff, Typed, Untrue
from infogap.errors import InfogapError, Undecided

Point = Mapping[Symbol, Expr]

_PRECISIONS = (128, 1024, 8192)
_MAX_SOLVED_SIZE = 12  # operations; `solve` can run for ever on more
_CASES = (sp.Piecewise, sp.Max, sp.Min, sp.Abs, sp.sign)
_SIGNS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}


def holds(node: Any, point: Point) -> bool | None:
    if node in (sp.true, sp.false):
        return bool(node)
    if node.is_Relational:
        found = sign(node.lhs - node.rhs, point)
        return None if found is None else found in _SIGNS[node.rel_op]
    if isinstance(node, Typed):
        return holds(node.args[0], point)
    if isinstance(node, Untrue | sp.Not):
        inner = holds(node.args[0], point)
        return None if inner is None else not inner
    if isinstance(node, If | sp.Implies):
        return holds(Either(Untrue(node.args[0]), node.args[1]), point)
    if isinstance(node, Iff):
        return holds(Both(If(*node.args), If(*node.args[::-1])), point)
    if not isinstance(node, Both | Either | sp.And | sp.Or):
        return None
    decisive, unknown = isinstance(node, Either | sp.Or), False
    for part in node.args:
        value = holds(part, point)
        if value is decisive:
            return decisive
        unknown |= value is None
    return None if unknown else not decisive


def sign(term: Expr, point: Point) -> int | None:
    try:
        value = _value(term, point)
    except (TypeError, ValueError, Undecided):  # a case is undecided, or a function is outside its domain
        return None
    if value.is_Rational:
        return (value.p > 0) - (value.p < 0)
    if value.free_symbols or value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I):
        return None
    for bits in _PRECISIONS:
        found = _ball(value, bits)
        if found is None:
            break
        if found > 0 or found < 0:
            return 1 if found > 0 else -1
        if bits == _PRECISIONS[0] and is_zero(value):
            return 0
    return None


def _value(term: Expr, point: Point) -> Expr:
    """At a point. Cases are settled here, since sympy would compare their constants in floating point."""
    if not term.has(sp.Function, *_CASES) or isinstance(term, sp.Integral):
        return substitute(term, point)
    if isinstance(term, sp.Piecewise):
        return next((_value(value, point) for value, test in term.args if _settled(test, point)), sp.nan)
    parts = [_value(part, point) for part in term.args]
    if isinstance(term, sp.Max | sp.Min):
        beats = sp.Gt if isinstance(term, sp.Max) else sp.Lt
        return reduce(lambda p, q: q if _settled(beats(q, p, evaluate=False), {}) else p, parts)
    if isinstance(term, sp.Abs | sp.sign):
        if (found := sign(parts[0], {})) is None:
            raise Undecided("a sign is not known")
        return found * parts[0] if isinstance(term, sp.Abs) else sp.S(found)
    if term.is_Add or term.is_Mul:
        return term.func(*parts)
    vet(*parts)
    slots = [sp.Dummy(real=True) for _ in parts]
    return substitute(term.func(*slots), dict(zip(slots, parts, strict=True)))


def vet(*terms: Expr) -> None:
    """Raise Undecided unless balls confirm what sympy believes of the sign of each constant in the terms.

    It takes signs from floating point, so to it acosh(1 + 1e-50) is 0, and it rewrites on that belief.
    """
    for part in (part for term in terms for part in sp.postorder_traversal(term)):
        if part.args and isinstance(part, Expr) and part.is_number and _is_misjudged(part):
            raise Undecided("sympy rounds a constant in the statement, so its algebra cannot be trusted here")


@lru_cache(maxsize=4096)
def _is_misjudged(constant: Expr) -> bool:
    beliefs = {1: constant.is_positive, 0: constant.is_zero, -1: constant.is_negative}
    found = sign(constant, {})
    return any(
        belief is not None and (found is None or belief != (found == key)) for key, belief in beliefs.items()
    )


def _settled(test: Boolean, point: Point) -> bool:
    if (truth := holds(test, point)) is None:
        raise Undecided("a case is not known")
    return truth


def enclosure(constant: Expr) -> tuple[Expr, Expr] | None:
    """Rationals on either side of a constant, about 60 digits apart."""
    found = _ball(constant, 200)
    if found is None or not found.is_finite() or not arb(2) ** -2000 < found.abs_upper() < arb(2) ** 2000:
        return None
    with working(200):
        return rational(found.lower()), rational(found.upper())


def _ball(constant: Expr, bits: int) -> arb | None:
    doubts: set[str] = set()
    try:
        with working(bits), recording(doubts):
            found = ball(constant)
    except InfogapError:
        return None
    return None if doubts else found


def samples(symbols: Sequence[Symbol], hypotheses: Sequence[Boolean], near: Point) -> Iterator[Point]:
    """Points worth trying: `near`, then simple values. A symbol that a hypothesis defines is computed."""
    generator = random.Random(0)
    magnitudes = [sp.Rational(text) for text in "1 2 1/2 3 0 1/3 3/4 5 7/5 1/10 10 1/1000 100".split()]  # noqa: SIM905
    defined = definitions(hypotheses)
    for attempt in range(120):
        point = {symbol: near.get(symbol, sp.S.One) for symbol in symbols}
        for symbol in symbols if attempt else ():
            if attempt % 2 or generator.random() < 0.5:
                point[symbol] = generator.choice(magnitudes) * generator.choice((1, 1, -1))
        try:
            yield point | {symbol: substitute(value, point) for symbol, value in defined.items()}
        except (TypeError, ValueError):
            continue


def boundary_points(statement: Boolean, near: Point) -> Iterator[Point]:
    """Points that differ from `near` in one symbol, and may make the two sides of a comparison equal."""
    for comparison in sorted(statement.atoms(sp.Eq, sp.Ne), key=sp.default_sort_key)[:4]:
        for symbol in sorted(comparison.free_symbols, key=str)[:2]:
            others = {name: value for name, value in near.items() if name != symbol}
            difference = (comparison.lhs - comparison.rhs).xreplace(others)
            if sp.count_ops(difference) <= _MAX_SOLVED_SIZE and not difference.has(*_CASES):
                with suppress(NotImplementedError, TypeError, ValueError):
                    yield from (others | {symbol: root} for root in sp.solve(difference, symbol))


def landmarks(statement: Boolean, near: Point) -> Iterator[Point]:
    """Points that differ from `near` in one symbol, which lies at or beside a number of the statement."""
    numbers = sorted({abs(number) for number in statement.atoms(sp.Rational)} - {0}, key=lambda r: -r.p * r.q)
    nudge = sp.Rational(1, 10**7)
    for number in [*numbers[:4], sp.Rational(355, 226)]:  # the last is beside π/2
        for symbol, factor, side in product(list(near)[:2], (1, 1 - nudge, 1 + nudge), (1, -1)):
            yield {**near, symbol: side * factor * number}


def definitions(hypotheses: Sequence[Boolean]) -> dict[Symbol, Expr]:
    """Symbols that equations give in terms of the other symbols."""
    found: dict[Symbol, Expr] = {}
    for hypothesis in hypotheses:
        equation = hypothesis.args[0] if isinstance(hypothesis, Typed) else hypothesis
        if not isinstance(equation, sp.Eq):
            continue
        difference = (equation.lhs - equation.rhs).xreplace(found)
        for symbol in (*equation.args, *sorted(difference.free_symbols, key=str)):
            rate = difference.coeff(symbol) if symbol.is_Symbol else sp.S.Zero
            rest = difference - rate * symbol
            if rate.is_Rational and rate != 0 and not rest.has(symbol):
                value = -rest / rate
                found = {name: old.xreplace({symbol: value}) for name, old in found.items()} | {symbol: value}
                break
    return found
