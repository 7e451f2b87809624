"""A law's moments in closed form. This is open-ended work, meant to be run in the worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import exactly_at
from infogap.core.effort import Fork, GivingUp, arm, attempt
from infogap.core.language.atoms import unfold
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.flattening import flattened
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.derive.typed.antiderivatives import by_rules
from infogap.derive.typed.masses import standard_mass
from infogap.derive.typed.splitting import Section
from infogap.derive.typed.stable import finished, neat
from infogap.errors import InputError

MOMENTS = ("mean", "variance", "skewness", "excess_kurtosis")  # the kth needs the mean of X^k

_SECONDS = 3  # for one way to one moment
_MAX_FORKS = 4
_rate = sp.Dummy("rate", positive=True)


@dataclass(frozen=True)
class RawMoment:
    """The mean of a power of X, and what it assumes of the symbols."""

    value: Expr
    conditions: tuple[Boolean, ...] = ()


def statistic(raw: Sequence[Expr]) -> Expr:
    """The last of `MOMENTS` that the means of X, X², … fix."""
    mean, order = raw[0], len(raw)

    def central(power: int) -> Expr:
        terms = (sp.binomial(power, k) * m * (-mean) ** (power - k) for k, m in enumerate([1, *raw[:power]]))
        return sp.Add(*terms)

    if order <= 2:
        return mean if order == 1 else central(2)
    return central(order) / central(2) ** sp.Rational(order, 2) - (3 if order == 4 else 0)


def raw_moments(law: Law, count: int) -> list[RawMoment]:
    """The means of X, X², … as far as they are found, and no more than `count`."""
    arm()
    found: list[RawMoment] = []
    for order in range(1, count + 1):
        parts = [(weight, _raw_moment(part, order)) for weight, part in law.shares]
        known = [(weight, moment) for weight, moment in parts if moment is not None]
        if len(known) < len(parts):
            break
        conditions = dict.fromkeys(test for _, moment in known for test in moment.conditions)
        found.append(RawMoment(sp.Add(*(w * moment.value for w, moment in known)), tuple(conditions)))
    return found


def _raw_moment(law: Law, order: int) -> RawMoment | None:
    member = flattened(law)
    values = dict(zip(member.symbols, member.arguments, strict=True))
    densities = [exactly_at(piece.pdf, values) for piece in member.shape.pieces]
    if any(density.has(sp.Integral) for density in densities):
        return None
    pieces = list(zip(densities, pairwise(member.breaks), strict=True))
    strict = [test.gts - test.lts for test in law.conditions if isinstance(test, sp.Gt | sp.Lt)]
    facts = Parameters(law.free_symbols, tuple(gap for gap in strict if not gap.has(x, sp.Integral, sp.oo)))
    if found := attempt(_SECONDS, _mean_of, x**order, pieces, facts):
        return RawMoment(found.value, tuple(test for test in found.conditions if test not in facts.conditions))
    if law.support != (-sp.oo, sp.oo):
        return None
    # The generating function is finite on one side of 0 at least, and its derivatives there are the moments.
    wider = Parameters({*facts.symbols, _rate}, facts.positives)
    if not (found := attempt(_SECONDS, _mean_of, sp.exp(_rate * x), pieces, wider)):
        return None
    if any(exactly_at(test, {_rate: sp.S.Zero}) != sp.true for test in found.conditions if test.has(_rate)):
        return None
    value = attempt(_SECONDS, lambda: unfold(found.value).diff(_rate, order).subs(_rate, 0))
    assumed = tuple(test for test in found.conditions if test not in facts.conditions and not test.has(_rate))
    return None if value is None or value.has(sp.nan, sp.zoo, sp.oo, -sp.oo) else RawMoment(value, assumed)


def _mean_of(
    function: Expr, pieces: Sequence[tuple[Expr, tuple[Expr, Expr]]], facts: Parameters, forks: int = _MAX_FORKS
) -> RawMoment | None:
    """Under the first assumptions that make it finite."""
    try:
        sections = (Section(OpenInterval(*ends, facts), function * pdf) for pdf, ends in pieces if pdf != 0)
        return RawMoment(neat(finished(sp.Add(*map(_integral, sections)))), facts.conditions)
    except (GivingUp, InputError):
        return None
    except Fork as fork:
        (fact,) = fork.args
    sides = (Parameters(facts.symbols, (*facts.positives, side * fact)) for side in (1, -1))
    results = (_mean_of(function, pieces, side, forks - 1) for side in sides if forks and side.witnesses)
    return next(filter(None, results), None)


def _integral(section: Section) -> Expr:
    interval = section.interval
    if section.formula.is_polynomial(x):
        antiderivative = sp.Poly(section.formula, x).integrate().as_expr()
    elif (antiderivative := by_rules(section)) is None:
        if (mass := standard_mass(section)) is None:
            raise GivingUp
        return mass
    low, high = (end.near(antiderivative) for end in interval.ends)
    if not (low.is_finite and high.is_finite):
        raise GivingUp
    return high.limit - low.limit
