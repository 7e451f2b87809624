"""A law's moments in closed form. This is open-ended work, meant to be run in the worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import exactly_at, relation
from infogap.core.balls.signs import sign
from infogap.core.effort import Fork, GivingUp, arm, attempt
from infogap.core.language.atoms import unfold
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.family import required_at
from infogap.derive.laws.flattening import stretches
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.derive.typed.antiderivatives import by_rules
from infogap.derive.typed.masses import standard_mass
from infogap.derive.typed.splitting import Section, sections_of
from infogap.derive.typed.stable import finished, neat
from infogap.errors import InputError

_SECONDS = 3  # for one way to one moment
_MAX_FORKS = 4
_rate = sp.Dummy("rate", positive=True)


@dataclass(frozen=True)
class RawMoment:
    """The mean of a power of X, and what it assumes of the symbols."""

    value: Expr
    conditions: tuple[Boolean, ...] = ()


def moved(means: Sequence[Expr], offset: Expr, slope: Expr = sp.S.One) -> Expr:
    """The mean of (offset + slope·X)^n, from those of 1, X, …, X^n."""
    n = len(means) - 1
    return sp.Add(*(sp.binomial(n, k) * offset ** (n - k) * slope**k * mean for k, mean in enumerate(means)))


def statistic(raw: Sequence[Expr], tidy: Callable[[Expr], Expr] = sp.S) -> Expr:
    """The last of `MOMENTS` that the means of X, X², … fix."""
    mean, order = raw[0], len(raw)

    def central(power: int) -> Expr:
        return tidy(moved([sp.S.One, *raw[:power]], -mean))

    if order <= 2:
        return tidy(mean) if order == 1 else central(2)
    return (
        central(3) / central(2) ** sp.Rational(3, 2) if order == 3 else tidy(central(4) / central(2) ** 2 - 3)
    )


def raw_moments(law: Law, count: int) -> list[RawMoment]:
    """The means of X, X², … as far as they are found, and no more than `count`."""
    arm()
    parts = [(weight, *part.placement) for weight, part in law.shares]
    means: dict[Law, list[Expr]] = {inner: [sp.S.One] for _, inner, _, _ in parts}
    found: list[RawMoment] = []
    conditions: dict[Boolean, None] = {}
    for order in range(1, count + 1):
        for inner, known in means.items():
            if (moment := _declared(inner, order) or _integrated(inner, order)) is None:
                return found
            known.append(moment.value)
            conditions |= dict.fromkeys(moment.conditions)
        value = sp.Add(
            *(weight * moved(means[inner], offset, slope) for weight, inner, offset, slope in parts)
        )
        found.append(RawMoment(value, tuple(conditions)))
    return found


def _declared(law: Law, order: int) -> RawMoment | None:
    if law.members != (law,) or not (member := law.members[0]).shape.moments:
        return None
    values = dict(zip(member.symbols, member.arguments, strict=True))
    bound = exactly_at(member.shape.moments_below, values)
    exists = sp.true if bound is sp.oo else relation(bound, ">", sp.S(order))
    if exists == sp.false or not _has_value(value := exactly_at(member.shape.moments[order - 1], values)):
        return None
    return RawMoment(value, () if exists == sp.true else (exists,))


def _has_value(formula: Expr) -> bool:
    """At some numbers a general form is 0/0."""
    return not formula.has(sp.nan, sp.zoo, sp.oo, -sp.oo) and not (
        formula.is_number and sign(formula) is None
    )


def _integrated(law: Law, order: int) -> RawMoment | None:
    """Worked out in placeholders, so that the size of a parameter costs nothing."""
    if law.has_atoms:
        return None
    values = law.abstracted[1]
    pieces = [(unfold(piece.pdf, only_elementary=True), low, high) for piece, low, high in stretches(law)]
    if any(density.has(sp.Integral) for density, _, _ in pieces):
        return None
    widths = tuple(
        high - low for _, low, high in pieces if (high - low).is_finite and (high - low).free_symbols
    )
    known = Assumptions(*(test for test in law.conditions if not test.has(x)))

    def mean_of(function: Expr, *more: sp.Symbol) -> RawMoment | None:
        def sides(fact: Expr) -> tuple[int, ...]:
            side = known.sign(exactly_at(fact, {**values, _rate: sp.S.Zero}))
            return (1, -1) if side is None else (side,) if side else ()

        return attempt(_SECONDS, _mean_of, function, pieces, Parameters([*values, *more], widths), sides)

    found = mean_of(x**order)
    if found is None and law.support == (-sp.oo, sp.oo) and (found := mean_of(sp.exp(_rate * x), _rate)):
        # The generating function is finite on one side of 0 at least, and gives the moments there too.
        derivative = attempt(_SECONDS, sp.diff, unfold(found.value), _rate, order)
        found = None if derivative is None else RawMoment(derivative, found.conditions)
    if found is None:
        return None
    at = {**values, _rate: sp.S.Zero}
    value, tests = exactly_at(found.value, at), (required_at(test, at) for test in found.conditions)
    return (
        RawMoment(value, tuple(test for test in tests if not known.holds(test)))
        if _has_value(value)
        else None
    )


def _mean_of(
    function: Expr,
    pieces: Sequence[tuple[Expr, Expr, Expr]],
    facts: Parameters,
    sides: Callable[[Expr], tuple[int, ...]],
    forks: int = _MAX_FORKS,
) -> RawMoment | None:
    """Under the first assumptions that make it finite. `sides` gives the signs that a constant may have."""
    try:
        sections = (
            part for pdf, low, high in pieces for part in sections_of(function * pdf, low, high, facts)
        )
        total = neat(finished(sp.Add(*map(_integral, sections))))
        return RawMoment(total.replace(sp.gamma, _off_the_pole), facts.conditions)
    except (GivingUp, InputError):
        return None
    except Fork as fork:
        (fact,) = fork.args
    assumed = (Parameters(facts.symbols, (*facts.positives, side * fact)) for side in sides(fact))
    possible = (more for more in assumed if forks and more.witnesses)
    found = [*filter(None, (_mean_of(function, pieces, more, sides, forks - 1) for more in possible))]
    if len(found) == 2 and found[0].value == found[1].value:  # so the sign did not matter
        return RawMoment(
            found[0].value, tuple(test for test in found[0].conditions if test in found[1].conditions)
        )
    return found[0] if found else None


def _off_the_pole(z: Expr) -> Expr:
    """Γ(z) through Γ(z + 1), where z may be 0 or is negative."""
    return sp.gamma(z + 1) / z if not z.is_Add and (z.has(_rate) or z.is_negative) else sp.gamma(z)


def _integral(section: Section) -> Expr:
    if (antiderivative := by_rules(section)) is None:
        if (mass := standard_mass(section)) is None:
            raise GivingUp
        return mass
    low, high = (end.near(antiderivative) for end in section.interval.ends)
    if not (low.is_finite and high.is_finite):
        raise GivingUp
    return high.limit - low.limit
