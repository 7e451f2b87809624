"""The search for values at which statements hold. Balls or algebra confirm each guess."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, product

import sympy as sp
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import Values, exactly_at, holds
from infogap.core.language.logic import Both, conjuncts, expanded, names
from infogap.core.prover.identities import definitions
from infogap.core.prover.smt import Transcript, solve
from infogap.errors import Undecided

_MAX_SOLVED_SIZE = 12  # operations; `solve` can run for ever on more
_CASES = (sp.Piecewise, sp.Max, sp.Min, sp.Abs, sp.sign)


def find_point(
    statements: Sequence[Boolean], transcript: Transcript, name: str, *, effort: int = 5, likely: bool = False
) -> Values | None:
    """Values at which all the statements certainly hold. Below the full `effort`, fewer points are tried."""
    reply = solve(statements, effort=effort, likely=likely)
    if reply.status == "unsat":
        return None
    whole = expanded(Both(*statements))
    symbols = sorted((each for each in names(whole) if isinstance(each, Symbol)), key=str)
    if reply.status == "sat" and reply.exact:
        if holds(whole, reply.model) is False:
            raise Undecided("the solver's model fails when it is evaluated")
        transcript.keep(name, reply)
        return {symbol: reply.model.get(symbol, sp.S.Zero) for symbol in symbols}
    near = {symbol: reply.model.get(symbol, sp.S.One) for symbol in symbols}
    further = (_landmarks(whole, near), _boundary_points(whole, near)) if effort == 5 else ()
    tried = []
    for point in chain(_samples(symbols, list(conjuncts(whole)), near), *further):
        if point not in tried and holds(whole, point) and all(value.is_real for value in point.values()):
            return point
        tried.append(point)
    return None


def _samples(symbols: Sequence[Symbol], hypotheses: Sequence[Boolean], near: Values) -> Iterator[Values]:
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
            yield point | {symbol: exactly_at(value, point) for symbol, value in defined.items()}
        except (TypeError, ValueError):
            continue


def _boundary_points(statement: Boolean, near: Values) -> Iterator[Values]:
    """Points that differ from `near` in one symbol, and may make the two sides of a comparison equal."""
    for comparison in sorted(statement.atoms(sp.Eq, sp.Ne), key=sp.default_sort_key)[:4]:
        for symbol in sorted(comparison.free_symbols, key=str)[:2]:
            others = {name: value for name, value in near.items() if name != symbol}
            difference = (comparison.lhs - comparison.rhs).xreplace(others)
            if sp.count_ops(difference) <= _MAX_SOLVED_SIZE and not difference.has(*_CASES):
                with suppress(NotImplementedError, TypeError, ValueError):
                    yield from (others | {symbol: root} for root in sp.solve(difference, symbol))


def _landmarks(statement: Boolean, near: Values) -> Iterator[Values]:
    """Points that differ from `near` in one symbol, which lies at or beside a number of the statement."""
    numbers = sorted({abs(number) for number in statement.atoms(sp.Rational)} - {0}, key=lambda r: -r.p * r.q)
    nudge = sp.Rational(1, 10**7)
    for number in [*numbers[:4], sp.Rational(355, 226)]:  # the last is beside π/2
        for symbol, factor, side in product(list(near)[:2], (1, 1 - nudge, 1 + nudge), (1, -1)):
            yield {**near, symbol: side * factor * number}
