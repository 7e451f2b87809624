"""`transformed(D, g)`: a proof that g is strictly monotone, and the pieces of D at its inverse."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core import worker
from infogap.core.balls.exact import exactly_at, holds
from infogap.core.calculus.limits import INFINITIES
from infogap.core.calculus.sampling import mp, value_of
from infogap.core.effort import arm, attempt
from infogap.core.language.atoms import unfold
from infogap.core.language.logic import rising
from infogap.core.language.printing import abridged, shown, written
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.parameters import Parameters, read_throughout
from infogap.core.prover.proof import Budget
from infogap.derive.laws.family import Piece, Shape
from infogap.derive.laws.flattening import flattened
from infogap.derive.laws.law import Law, Member
from infogap.derive.laws.transformed import Transformed
from infogap.derive.notation import x
from infogap.derive.typed.forking import explored, parameters_under
from infogap.derive.typed.inverting import inverse_of
from infogap.derive.typed.reading import check_size
from infogap.derive.typed.splitting import KINKS, Section, between, is_below, sections_of, zeros_inside
from infogap.derive.typed.stable import polished
from infogap.derive.typed.validity import decide_on
from infogap.errors import InputError, OutOfTime, Undecided

_SAMPLES = 60
_SECONDS = 30


@lru_cache(maxsize=512)
def transformed_law(inner: Law, function: Expr) -> Law:
    """The law of `function`, a formula in x, of a variable whose law is `inner`."""
    try:
        if not function.has(x) or function.has(*INFINITIES):
            raise InputError("the function must be a finite formula in x, such as 1/x")
        check_size(function, "the function")
        flat = flattened(inner)
        given = [test for test in inner.conditions if test.is_Relational and not test.has(sp.Integral)]
        shape = worker.call(_image_shape, flat.shape, function, given)
        if shape is None:
            raise Undecided("cannot prove that the function is strictly monotone")
    except OutOfTime:
        raise
    except (InputError, Undecided) as refusal:
        raise type(refusal)(f"{abridged(f'transformed({inner}, {written(function)})')}: {refusal}") from None
    own = sorted(function.free_symbols - {x, *flat.symbols}, key=str)
    return Transformed(
        inner, function, Member("image", shape, (*flat.symbols, *own), (*flat.arguments, *own))
    )


def _image_shape(shape: Shape, function: Expr, given: list[Boolean]) -> Shape | None:
    """The worker's share."""
    arm()
    facts = parameters_under(sp.Tuple(function, *shape.edges).free_symbols - {x}, given)
    return attempt(_SECONDS, explored, lambda assumed, _: _image(shape, function, assumed), facts)


def _image(shape: Shape, function: Expr, facts: Parameters) -> Shape:
    low, high = shape.edges[0], shape.edges[-1]
    sections = [
        smooth for part in sections_of(function, low, high, facts) for smooth in _cut_where_stationary(part)
    ]
    _refuse_a_turn(sections, facts)
    if unproved := next(filter(None, map(read_throughout, facts.claims)), None):
        raise Undecided(f"cannot prove that {written(unproved[0])} throughout, as the function needs")
    directions = set(map(_direction, sections))
    if directions not in ({1}, {-1}):
        raise InputError("the function is not strictly monotone")
    direction, limits = directions.pop(), [_limits(section) for section in sections]
    for section, (before, after) in zip(sections[1:], pairwise(limits), strict=True):
        if before[1] in INFINITIES or after[0] in INFINITIES or facts.sign(before[1] - after[0]) != 0:
            raise InputError(
                f"the function must be monotone and continuous, and at x = {shown(section.interval.low)} "
                f"it jumps from {shown(before[1])} to {shown(after[0])}"
            )
    edges, pieces = [limits[0][0]], []
    for section, ends in zip(sections, limits, strict=True):
        bottom, top = ends[::direction]
        image = OpenInterval(bottom, top, facts)
        if (inverse := inverse_of(section, image)) is None:
            raise InputError(
                f"the function is monotone {between(section.interval)}, "
                "but no inverse was found in closed form"
            )
        slope = polished(sp.factor(direction * inverse.diff(x)), image)
        inverse = polished(inverse, image)
        for piece, stop in _pieces_within(shape, section.interval):
            tails = (piece.cdf, piece.sf)[::direction]
            cdf, sf, pdf = (_composed(formula, inverse, image) for formula in (*tails, piece.pdf))
            pieces.append(Piece(cdf, sf, pdf * slope))
            edges.append(ends[1] if stop is None else exactly_at(section.formula, {x: stop}))
    return Shape(tuple(edges[::direction]), tuple(pieces[::direction]), facts.conditions)


def _cut_where_stationary(section: Section) -> Iterator[Section]:
    """Where the slope is 0, the inverse is not analytic, and the density has a pole."""
    interval = section.interval
    if section.formula.has(*KINKS):
        raise Undecided(f"cannot find where the function changes its formula {between(interval)}")
    slope = section.formula.diff(x)
    if slope == 0:
        raise InputError(f"the function is not strictly monotone: it is constant {between(interval)}")
    zero = None if attempt(2, interval.sign, slope) else next(zeros_inside(slope, interval), None)
    if zero is None:
        yield section
        return
    for half in section.split(zero):
        yield from _cut_where_stationary(half)


def _refuse_a_turn(sections: list[Section], facts: Parameters) -> None:
    """With a point of each slope. The signs are those of enclosures."""
    found: dict[bool, str] = {}
    for section in sections:
        slope = section.formula.diff(x)
        points = [
            *section.interval.points(facts.witness, 1),
            *section.interval.points(facts.witness, _SAMPLES),
        ]
        for point in points:
            for digits in (2, 6, 30):
                short = {**point, x: mp.mpf(mp.nstr(point[x], digits))}
                low, high = (value_of(end, point) for end in (section.interval.low, section.interval.high))
                if low < short[x] < high and abs(value := value_of(slope, short)) > 0:
                    found.setdefault(value > 0, f"x = {mp.nstr(short[x], 30).removesuffix('.0')}")
                    break
    if len(found) == 2:
        values = " and ".join(f"{symbol} = {mp.nstr(value, 6)}" for symbol, value in facts.witness.items())
        raise InputError(
            f"the function is not monotone: it rises at {found[True]} and falls at {found[False]}"
            + (f", if {values}" if values else "")
        )


def _direction(section: Section) -> int:
    """The sign of the slope, proved at every point of the section."""
    interval, facts = section.interval, section.interval.facts
    constant, slope = sp.factor_terms(section.formula.diff(x)).as_independent(x, as_Add=False)
    side = facts.settle(constant)
    if found := attempt(2, interval.sign, slope) or attempt(2, interval.sign, sp.factor(slope)):
        return side * found
    seen = interval.seen(slope) or 1
    proof = decide_on(interval, rising(0, seen * slope), Budget(solver=2, depth=2))
    if proof:
        return side * seen
    if proof.point is None:
        raise Undecided(f"cannot prove that the function is strictly monotone {between(interval)}")
    place = " and ".join(f"{name} = {shown(value)}" for name, value in sorted(proof.point.items(), key=str))
    if interval.seen(slope) and holds(rising(seen * slope, 0), proof.point):
        raise InputError(f"the function is not monotone: its slope has the other sign at {place}")
    raise Undecided(f"cannot find all the points at which the function has slope 0, such as {place}")


def _limits(section: Section) -> tuple[Expr, Expr]:
    low, high = (unfold(end.near(section.formula).limit) for end in section.interval.ends)
    if sp.nan in (low, high):
        raise Undecided(f"cannot find the range of the function {between(section.interval)}")
    return low, high


def _pieces_within(shape: Shape, interval: OpenInterval) -> Iterator[tuple[Piece, Expr | None]]:
    """Each with the edge at which it stops; None for the one that reaches the end of the interval."""
    is_less = partial(is_below, sign_of=interval.facts.settle)
    for piece, (start, stop) in zip(shape.pieces, pairwise(shape.edges), strict=True):
        if is_less(start, interval.high) and is_less(interval.low, stop):
            yield piece, stop if is_less(stop, interval.high) else None


def _composed(formula: Expr, inverse: Expr, image: OpenInterval) -> Expr:
    """The formula at the inverse. A distance to an end of the support, as 1 − x, is kept from cancelling."""
    gaps = (gap for gap in formula.atoms(sp.Add) if gap.free_symbols == {x} and gap.is_polynomial(x))
    rule = {gap: attempt(1, polished, gap.xreplace({x: inverse}), image) for gap in gaps}
    return formula.xreplace(
        {x: inverse} | {gap: stable for gap, stable in rule.items() if stable is not None}
    )
