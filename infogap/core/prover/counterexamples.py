"""The search for values at which statements hold. Balls or algebra confirm each guess."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import sympy as sp
from flint import arb
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.exact import Values, exactly_at, holds
from infogap.core.balls.precision import working
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.branching import branches
from infogap.core.language.logic import Both, Index, conjuncts, expanded, is_index, names, negation_normal
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.identities import definitions
from infogap.core.prover.margins import TRIAL_BITS, Trial, margin
from infogap.core.prover.proof import FULL_EFFORT
from infogap.core.prover.smt import Transcript, solve
from infogap.errors import Undecided

_SPREADS = (0.3, 0.3, 0.7, 0.7, 1.5, 1.5, 3, 8, 40, 400)  # of the decimal exponent of a trial
_TRIALS, _STARTS, _STRIDES = 200, 4, 100  # the first and the last are for each variable
_MAX_SOLVED_SIZE = 12  # operations; `solve` can run for ever on more


def find_point(
    statements: Sequence[Boolean],
    transcript: Transcript,
    name: str,
    *,
    effort: int = FULL_EFFORT,
    likely: bool = False,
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
    points = _samples(symbols, list(conjuncts(whole)), near)
    if effort == FULL_EFFORT:
        points = chain(points, _boundary_points(whole, near))
    return first_confirmed(whole, points)


def first_confirmed(statement: Boolean, points: Iterable[Values]) -> Values | None:
    """The first point at which a statement certainly holds. Balls screen them, before the slower algebra."""
    normal, symbols, tried = negation_normal(statement), statement.free_symbols, []
    for point in points:
        if (
            point in tried
            or not symbols <= point.keys()
            or not all(value.is_real for value in point.values())
            or not all(is_index(point[symbol]) for symbol in symbols if isinstance(symbol, Index))
        ):
            continue
        tried.append(point)
        with working(TRIAL_BITS), suppress(Unsupported):
            if margin(normal, {symbol: ball(value) for symbol, value in point.items()}) < 0:
                continue
        if holds(statement, point, INTEGRATING):
            return point
    return None


def least_margins(goal: Boolean, known: Hypotheses, starts: Iterable[Values]) -> list[tuple[float, Values]]:
    """Where a goal holds most narrowly, or fails: from points of every magnitude, each improved in turn."""
    symbols, given = goal.free_symbols.union(known.symbols), Both(*known.given)

    def score(trial: Trial) -> float:
        """Where balls cannot tell, the two sides may well be equal, and nothing is learnt."""
        found = margin(goal, trial) if margin(given, trial) > 0 else math.nan
        return math.inf if math.isnan(found) or found == 0 else found

    with working(TRIAL_BITS):
        trials: list[Trial] = [
            {s: ball(v).mid() for s, v in p.items()} for p in starts if p.keys() == symbols
        ]
        trials = [*trials[-_STARTS:], *islice(known.trials(symbols, _SPREADS), _TRIALS * len(symbols))]
        best = [trial for trial in sorted(trials, key=score)[:_STARTS] if score(trial) < math.inf]
        # The narrowest are often all beside one point of equality, so some start from elsewhere.
        best += known.samples(*goal.atoms(Symbol))[:_STARTS]
        found = sorted((_descended(score, trial) for trial in best), key=lambda pair: pair[0])
        return [
            (least, {s: rational(v) for s, v in trial.items()}) for least, trial in found if least < math.inf
        ]


def _descended(score: Callable[[Trial], float], trial: Trial) -> tuple[float, Trial]:
    """A random walk downhill, whose stride grows when it gains and shrinks when it does not."""
    draw, least, stride = random.Random(0), score(trial), 0.5
    for _ in range(_STRIDES * len(trial)):
        if least < 0:
            break
        shared = draw.gauss(0, stride) if draw.random() < 0.3 else None  # along a valley, such as x = y
        steps = [draw.gauss(0, stride) * draw.choice((0, 1, 1)) if shared is None else shared for _ in trial]
        moved = {s: (v * arb(step).exp()).mid() for (s, v), step in zip(trial.items(), steps, strict=True)}
        if (found := score(moved)) < least:
            trial, least, stride = moved, found, min(2 * stride, 8)
        else:
            stride *= 0.85
    return least, trial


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
            if sp.count_ops(difference) <= _MAX_SOLVED_SIZE and not any(
                map(branches, sp.preorder_traversal(difference))
            ):
                with suppress(NotImplementedError, TypeError, ValueError):
                    yield from (others | {symbol: root} for root in sp.solve(difference, symbol))
