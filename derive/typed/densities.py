"""The shape of a typed density: its sections, the mass and tails of each, and their sum."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import sympy as sp
from sympy import Expr, S

from infogap.core.calculus.limits import INFINITIES, Approach
from infogap.core.effort import Fork, attempt
from infogap.core.language.atoms import Expm1, Log1p
from infogap.core.prover.parameters import Parameters
from infogap.derive.laws.family import Piece, Shape
from infogap.derive.laws.flattening import first_to_last
from infogap.derive.notation import x
from infogap.derive.typed.antiderivatives import by_rules, by_sympy, centres
from infogap.derive.typed.checking import is_right
from infogap.derive.typed.masses import agrees, folded, standard_mass
from infogap.derive.typed.splitting import Section, sections_of, singular_parts, zeros_inside
from infogap.derive.typed.stable import divided, finished, neat, polished
from infogap.derive.typed.substitution import substituted
from infogap.derive.typed.validity import has_finite_mass, infinite_mass, require_nonnegative
from infogap.errors import InputError

T = TypeVar("T")

_t = sp.Dummy("t", real=True)


@dataclass(frozen=True)
class Part:
    """One section of a density that is not yet normalised. Its tails reach to its own ends."""

    low: Expr
    high: Expr
    density: Expr
    lower: Expr
    upper: Expr
    mass: Expr


def density_shape(formula: Expr, low: Expr, high: Expr, seconds: float, facts: Parameters) -> Shape:
    """`seconds` is the processor time that may go to the search for closed tails."""
    sections = sections_of(formula, low, high, facts)
    for section in sections:
        require_nonnegative(section, "the density is negative")
    sections = sections[first_to_last(section.formula != 0 for section in sections)]
    if not sections:
        raise InputError("the density is 0 everywhere, so its support is empty")
    share = seconds / sum(section.formula != 0 for section in sections)
    parts: list[Part] = []
    for section in sections:
        # After one part that needs quadrature, a closed one gains little.
        needs_quadrature = any(part.mass.has(sp.Integral) for part in parts)
        parts += _parts(section, min(share, 0.6) if needs_quadrature else share)
    shape = normalised(parts)
    return Shape(shape.edges, shape.pieces, (*facts.conditions, *_defined(shape, facts)))


def normalised(parts: list[Part]) -> Shape:
    masses = [part.mass for part in parts]
    mass = neat(sp.Add(*masses))
    pieces = (
        _piece(part, sp.Add(*masses[:i]), sp.Add(*masses[i + 1 :]), mass) for i, part in enumerate(parts)
    )
    return Shape((*(part.low for part in parts), parts[-1].high), tuple(pieces))


def _piece(part: Part, below: Expr, above: Expr, mass: Expr) -> Piece:
    constant, varying = part.density.as_independent(x, as_Add=False)
    pdf = neat(constant / mass) * varying
    if mass.has(sp.Integral) or part.lower.has(sp.Integral):
        return Piece((below + part.lower) / mass, (above + part.upper) / mass, pdf)
    cdf, sf = divided(below + part.lower, mass), divided(above + part.upper, mass)
    return Piece(finished(cdf), finished(sf), pdf)


def _parts(section: Section, seconds: float) -> list[Part]:
    """With closed tails if they are found in time; or else with integrals, and perhaps a closed mass."""
    interval = section.interval
    if section.formula == 0:
        return [Part(interval.low, interval.high, *[S.Zero] * 4)]
    # Numbers are served as well by quadrature, so they wait less.
    for_rules, for_sympy = (
        min(seconds / 2, most) for most in ((4, 6) if interval.facts.symbols else (1.2, 1.2))
    )
    if seconds and (parts := _optional(for_rules, _by_rules, section)):
        return parts
    is_finite = has_finite_mass(section)
    if seconds and (part := _optional(for_sympy + 1, _by_sympy, section, for_sympy)):
        return [part]
    part = by_quadrature(section)
    mass = attempt(for_rules / 2, _closed_mass, section, part.mass) if seconds else None
    if mass is not None:
        return [replace(part, mass=mass)]
    if not is_finite:
        interval.facts.claims.append(sp.Lt(part.mass, sp.oo, evaluate=False))
    return [part]


def _closed_mass(section: Section, integral: Expr) -> Expr | None:
    """The mass in closed form, if that needs no new assumption."""
    with suppress(Fork):
        mass = standard_mass(section)
        for half in folded(section) if mass is None else ():
            if part := _closed(half, by_rules(half)):
                mass = part.mass
                break
        if mass is not None and agrees(mass, integral, section.interval):
            return neat(mass)
    return None


def _optional(seconds: float, search: Callable[..., T], *arguments: Any) -> T | None:
    """An attempt at a closed form. An assumption that it asks for is dropped if it leads to none."""
    try:
        return attempt(seconds, search, *arguments)
    except Fork as fork:
        fork.optional = True
        raise


def _by_rules(section: Section) -> list[Part] | None:
    """As one part, or else as two on either side of a centre."""
    if part := _closed(section, by_rules(section)):
        return [part]
    interval = section.interval
    for centre in dict.fromkeys(centres(section)):
        for cut in zeros_inside(centre, interval):
            first, second = section.split(cut)
            if (left := _closed(first, by_rules(first))) and (right := _closed(second, by_rules(second))):
                return [left, right]
    return None


def _by_sympy(section: Section, seconds: float) -> Part | None:
    return _closed(section, by_sympy(section, seconds))


def _closed(section: Section, antiderivative: Expr | None) -> Part | None:
    """The part whose tails come from this antiderivative, if they pass the check at sample points."""
    if antiderivative is None:
        return None
    interval, (start, stop) = section.interval, section.interval.ends
    antiderivative = polished(antiderivative, interval)
    left, right = start.near(antiderivative), stop.near(antiderivative)
    for end, near in ((start, left), (stop, right)):
        if near.limit == -end.side * sp.oo:
            raise infinite_mass(end)
    if not (left.is_finite and right.is_finite):
        return None
    lower, upper = left.rest, -right.rest
    # Each of these is the mass, but the difference of the limits cancels if the section lies in a far tail.
    if left.limit == 0 or right.limit == 0 or {interval.low, interval.high} == {*INFINITIES}:
        mass = right.limit - left.limit
    else:
        mass = start.limit(upper) if interval.high in INFINITIES else _value_at(lower, stop)
    if mass.has(sp.nan, *INFINITIES):
        mass = right.limit - left.limit
    part = Part(interval.low, interval.high, _density(section), lower, upper, neat(finished(mass)))
    return part if is_right(_piece(part, S.Zero, S.Zero, part.mass), S.Zero, S.Zero, interval) else None


def _value_at(tail: Expr, end: Approach) -> Expr:
    """Its limit, in the same atoms if a plain substitution gives it."""
    if end.point not in INFINITIES and not _is_singular(tail, end):
        value = tail.xreplace({x: end.point})
        if not any(part in (0, *INFINITIES) for call in value.atoms(sp.Function) for part in call.args):
            return value
    return end.limit(tail)


def _density(section: Section) -> Expr:
    return attempt(1, polished, section.formula, section.interval) or section.formula


def by_quadrature(section: Section) -> Part:
    """With a singular end moved to 0, where quadrature can bound it."""
    low, high = section.interval.low, section.interval.high
    density = _density(section)
    ends = [end for end in section.interval.ends if end.point not in INFINITIES]
    singular = [end.point for end in ends if _is_singular(section.formula, end)]
    origins = [(point, 1 if point == low else -1) for point in singular] or [(S.Zero, 1)]
    tails = _from_origin(density, low, x, *origins[0]), _from_origin(density, x, high, *origins[-1])
    if len(origins) == 1:
        return Part(low, high, density, *tails, _from_origin(density, low, high, *origins[0]))
    middle = (low + high) / 2
    mass = _from_origin(density, low, middle, low, 1) + _from_origin(density, middle, high, high, -1)
    return Part(low, high, density, *tails, mass)


def _from_origin(formula: Expr, start: Expr, stop: Expr, origin: Expr, side: int) -> Expr:
    """In the variable side·(x − origin)."""
    if origin == 0:
        return sp.Integral(formula.xreplace({x: _t}), (_t, start, stop))
    limits = [side * (start - origin), side * (stop - origin)][::side]
    return sp.Integral(substituted(formula, x, origin + side * _t, _t), (_t, *limits))


def as_typed(formula: Expr, low: Expr, high: Expr) -> Part:
    """With no algebra at all."""
    limits = (low, x), (x, high), (low, high)
    return Part(low, high, formula, *(_from_origin(formula, *pair, S.Zero, 1) for pair in limits))


def _is_singular(formula: Expr, end: Approach) -> bool:
    nears = (attempt(1, end.glimpse, inner) for inner in dict(singular_parts(formula)))
    return any(near is None or near.limit in (0, sp.nan) for near in nears)


def _defined(shape: Shape, facts: Parameters) -> list[sp.Basic]:
    """A closed form may divide by a constant that the density lets be 0."""
    powers = {power for piece in shape.pieces for power in (piece.cdf + piece.sf * x).atoms(sp.Pow)}
    bases = {power.base for power in powers if power.exp.is_negative and not power.base.has(x, _t)}
    factors = {part for base in bases for part in _vanishing(base) if part.free_symbols}
    open_ones = (f for f in factors if f.is_rational_function() and facts.sign(f) is None)
    return [sp.Ne(factor, 0) for factor in sorted(open_ones, key=sp.default_sort_key)]


def _vanishing(constant: Expr) -> set[Expr]:
    """Plainer constants, one of which is 0 whenever this one is."""
    if constant.is_Mul or isinstance(constant, Expm1 | Log1p | sp.sinh | sp.tanh | sp.atan | sp.erf):
        return set().union(*map(_vanishing, constant.args))
    return {constant.args[0] - 1 if isinstance(constant, sp.log) else constant}
