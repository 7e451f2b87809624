"""`transformed(D, g)` for any law. With atoms, g is proved monotone as it would be for a density."""

import sympy as sp
from sympy import Expr

from infogap.core import worker
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.signs import compare, sign
from infogap.core.effort import arm
from infogap.core.language.atoms import unfold
from infogap.core.language.printing import abridged, shown, written
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws import real_line
from infogap.derive.laws.flattening import inner_point
from infogap.derive.laws.law import Law, Member
from infogap.derive.laws.transformed import MovedAtoms
from infogap.derive.laws.wrappers import Truncated
from infogap.derive.notation import x
from infogap.derive.typed.splitting import KINKS, sections_of, switches
from infogap.derive.typed.substitution import linear
from infogap.derive.typed.transforming import transformed_law
from infogap.errors import InputError, Undecided


def moved_law(inner: Law, function: Expr) -> Law:
    """The law of `function`, a formula in x, of a variable whose law is `inner`."""
    if not inner.has_atoms:
        return transformed_law(inner, function)
    name = abridged(f"transformed({inner}, {written(function)})")
    if inner.free_symbols or function.free_symbols != {x}:
        raise InputError(f"{name}: with atoms, the function must be in x, and there can be no other symbol")
    low, high = inner.support
    if (line := linear(function, x)) and (side := sign(line[1])):
        ends = [side * end if end.is_infinite else line[0] + line[1] * end for end in (low, high)]
        return MovedAtoms(inner, function, side, (*ends[::side],))
    images = {end: exactly_at(function, {x: end}) for end in (low, high) if not end.is_infinite}
    for end, image in images.items():
        if image.is_infinite or sign(image) is None:
            raise InputError(f"{name}: the function has no finite value at x = {shown(end)}")
    if compare(low, high) == 0:
        return MovedAtoms(inner, function, 1, (images[low], images[low]))
    try:
        bottom, top = transformed_law(_stand_in(low, high), function).support
    except (InputError, Undecided) as refusal:
        raise type(refusal)(f"{name}: {str(refusal).partition(': ')[2] or refusal}") from None
    limits = worker.call(_limits_at_switches, function, low, high) if switches(function) else {}
    if limits is None:
        raise Undecided(f"{name}: cannot find where the function changes its formula")
    for point, limit in limits.items():
        _require_continuous(function, point, limit, name)
    middle = inner_point(low, high)
    side = compare(*(exactly_at(function, {x: point}) for point in (inner_point(middle, high), middle)))
    for end, limit in zip((low, high), (bottom, top)[::side], strict=True):
        if end in images:
            _require_continuous(function, end, limit, name)
    if sign(slope := function.diff(x)):  # a line here, whatever it is outside the support
        function = slope * x + exactly_at(function, {x: middle}) - slope * middle
    return MovedAtoms(inner, function, side, (bottom, top))


def _require_continuous(function: Expr, point: Expr, limit: Expr, name: str) -> None:
    """The value at one point is nothing to a density, but an atom may lie there."""
    value = exactly_at(function, {x: point})
    if value.has(sp.nan, sp.zoo) or compare(value, limit):
        raise InputError(f"{name}: the function must be continuous, and it jumps at x = {shown(point)}")


def _limits_at_switches(function: Expr, low: Expr, high: Expr) -> dict[Expr, Expr] | None:
    """The limit at each inner point where the function can jump. One side serves, as both are known equal."""
    arm()
    facts, limits = Parameters(()), {}
    for gap in switches(function):
        sections = sections_of(sp.sign(gap, evaluate=False), low, high, facts)
        if facts.claims or any(section.formula.has(*KINKS) for section in sections):
            return None
        for point in (section.interval.high for section in sections[:-1]):
            below = sections_of(function, low, point, facts)[-1]
            limits[point] = unfold(below.interval.ends[1].limit(below.formula))
    return None if sp.nan in limits.values() else limits


def _stand_in(low: Expr, high: Expr) -> Law:
    """Some density on this interval."""
    family, arguments = real_line.logistic, (sp.S.Zero, sp.S.One)
    return Truncated(Member(family.name, family.shape(arguments), family.symbols, arguments), low, high)
