"""Closed-form thresholds, checked by substitution before anyone sees them.

The check shares no algebra with the solver. At seeded parameters where the formula claims to be valid, the
threshold's own equation must change sign across it, the right way, in balls. That is a test, not a proof;
but it shows that the conditions can be met, which the proof does not.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import sympy as sp
from flint import arb
from sympy import Expr, Symbol

from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import recording, working
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.rewriting import filled
from infogap.derive.closed import proving, solving
from infogap.derive.closed.large_shapes import MODERATE, SMALL, with_numeric_shapes, with_symbolic_shapes
from infogap.derive.closed.solutions import Solved, Trend, odds, odds_of
from infogap.derive.notation import P, a, b, eps_c, lambda1, lambda2, theta
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST, in_order, in_quantities
from infogap.derive.paper.setting import Setting
from infogap.numeric.functions.staging import StagedFormula
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.sign_pattern import likelihood_ratio_rises

Shapes = dict[Symbol, Expr]

_BITS, _STEP_BITS = 256, 80
_TRIES, _WANTED = 200, 4

# Each is negative just left of its threshold, and positive just right of it.
_RISING = {
    BAYES: formulas.slope(formulas.error()),
    LIMITING: b - a,
    ROBUST: (a - b) * formulas.stationarity(),
}


def checked_threshold(setting: Setting, name: str) -> tuple[Solved, Shapes]:
    """A threshold, and the numbers that its formula holds as symbols."""
    solved, values = _solved(setting, name)
    if solved.value is None:
        is_open = name == LIMITING and setting.weights[0].free_symbols and solved.equations
        if is_open and _solved(replace(setting, weights=(sp.S.One, sp.S.One)), name)[0].value is not None:
            solved = replace(solved, note="none found, except for equal weights")
        return solved, values
    staged = staged_threshold(setting, solved, values)
    try:
        with working(_BITS), recording(set()):  # a test needs no rigour
            if name == BAYES and not staged.arguments and staged.exactly({}, 64).is_nan():
                return _best_rival(setting, solved, values), values
            outcomes = list(islice(_outcomes(staged, name), _WANTED if staged.arguments else 1))
    except Unsupported:
        return solved, values
    if False in outcomes:
        return Solved(None, equations=solved.equations, note="none found: a root failed its check"), values
    if not staged.arguments and not outcomes and staged.exactly({}, 64).is_nan():
        return Solved(None, equations=solved.equations, note="none found"), values
    return replace(
        solved, checks=len(outcomes), conditions=solved.conditions if staged.arguments else ()
    ), values


def proved_threshold(setting: Setting, name: str, solved: Solved, values: Shapes) -> bool:
    """Anything follows from conditions that cannot hold, so they must have held at a point of the test."""
    if solved.conditions and not solved.checks:
        return False
    held = (with_symbolic_shapes(setting, limit) for limit in (SMALL, MODERATE))
    return proving.is_proved(next(symbolic for symbolic, own in held if own == values), name, solved, values)


def checked_trend(setting: Setting) -> tuple[Trend, Shapes]:
    """For classes with no symbols, balls decide what algebra left open."""
    symbolic, values = with_symbolic_shapes(setting)
    trend = solving.trend(symbolic, _known(values))
    laws = (setting.class1, setting.class2)
    if trend.verdict in ("always", "never") or any(law.free_symbols for law in laws):
        return trend, values
    rises = likelihood_ratio_rises(*map(BallLaw, laws))
    if rises is None:
        return trend, values
    return Trend(sp.S(rises), sp.true if rises or trend.never_falls == sp.true else None), values


def staged_threshold(setting: Setting, solved: Solved, values: Shapes) -> StagedFormula:
    value, test = (
        with_numeric_shapes(filled(part, {odds: odds_of(setting)}), values)
        for part in (solved.value, solved.test)
    )
    return StagedFormula(setting, value, test, is_threshold=True)


def samples(setting: Setting, seed: int = 0) -> Iterator[dict[Symbol, Expr]]:
    """Seeded values of the setting's symbols that its laws allow. Whole eighths are exact as floats too."""
    laws, generator = (setting.class1, setting.class2), random.Random(seed)
    symbols = in_order({P, lambda1, lambda2}.union(*(law.free_symbols for law in laws)))
    for _ in range(_TRIES):
        values = {s: sp.Rational(generator.randint(2 if s.is_positive else -16, 40), 8) for s in symbols}
        for symbol in symbols:  # a weight of a mixture must be small
            if symbol in (P, lambda1, lambda2) or (generator.random() < 0.25 and not symbol.is_positive):
                values[symbol] = sp.Rational(generator.randint(3, 13), 16)
        for test in (test for law in laws for test in law.conditions if isinstance(test, sp.Eq)):
            last = in_order(test.free_symbols)[-1]
            gap = test.lhs - test.rhs
            values[last] = (last - gap / gap.diff(last)).xreplace(values)
        if all(test.xreplace(values) == sp.true for law in laws for test in law.conditions):
            weight = min(weight.xreplace(values) for weight in setting.weights)
            share = generator.uniform(0, 0.9) ** generator.choice((1, 2, 6))
            yield {**values, eps_c: sp.Rational(float(weight) * share)}


def _known(values: Shapes) -> tuple[sp.Eq, ...]:
    return tuple(sp.Eq(symbol, value, evaluate=False) for symbol, value in values.items())


@lru_cache(maxsize=8)
def _solved(setting: Setting, name: str) -> tuple[Solved, Shapes]:
    """Shapes held as symbols make the safer formula, but only as numbers do they show a polynomial."""
    attempts = []
    for symbolic, values in dict(with_symbolic_shapes(setting, limit) for limit in (SMALL, MODERATE)).items():
        attempts.append((solving.threshold(symbolic, name, _known(values)), values))
        if attempts[-1][0].value is not None:
            return attempts[-1]
    return attempts[0]


def _outcomes(staged: StagedFormula, name: str) -> Iterator[bool]:
    equation = StagedFormula(staged.setting, in_quantities(_RISING[name], staged.setting))
    for values in islice(samples(staged.setting), _TRIES // 2):
        balls = {symbol: ball(value) for symbol, value in values.items()}
        if name == ROBUST and (top := _limiting_error(staged.setting, balls)) > 0:
            balls[eps_c] = (top * (1 - balls[eps_c] / (balls[eps_c] + 8 * top))).mid()
        if (point := staged.enclosure(balls)).is_finite():
            step = (abs(point) + 4 * point.rad()).upper() * arb(2) ** -_STEP_BITS + 4 * point.rad()
            step = step if step > 0 else arb(2) ** -_STEP_BITS
            before, after = (
                equation.at({**balls, theta: point.mid() + s}, INTEGRATING) for s in (-step, step)
            )
            if before > 0 or after < 0:
                yield False
            elif before <= 0 <= after:
                yield True
        if not staged.arguments:
            return


def _limiting_error(setting: Setting, balls: dict[Symbol, arb]) -> arb:
    """The top of the trade-off regime, which random demands would mostly miss; nan if it has no formula."""
    staged = _limiting_formulas(setting)
    return staged[1].at({**balls, theta: staged[0].enclosure(balls)}, INTEGRATING) if staged else arb.nan()


@lru_cache(maxsize=8)
def _limiting_formulas(setting: Setting) -> tuple[StagedFormula, StagedFormula] | None:
    solved, values = _solved(setting, LIMITING)
    error = StagedFormula(setting, in_quantities(a, setting))
    return None if solved.value is None else (staged_threshold(setting, solved, values), error)


def _best_rival(setting: Setting, solved: Solved, values: Shapes) -> Solved:
    """With numbers throughout, the certified search says which of the places is the Bayes threshold."""
    landscape = Landscape(setting)
    with landscape.searching():
        best = landscape.bayes_minimum
    optima = best.ties or ((best.point, best.point),)
    for rival in () if best.doubts else solved.rivals:
        point = staged_threshold(setting, Solved(rival), values).exactly({}, _BITS)
        if not point.is_nan() and any(
            not (point < low.ball() or point > high.ball()) for low, high in optima
        ):
            note = "the least of the local minima, ends included"
            return Solved(rival, equations=solved.equations, note=note, checks=1)
    return Solved(None, equations=solved.equations, note="none found")
