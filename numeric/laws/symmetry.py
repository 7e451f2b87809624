"""A density as seen from a point, and symmetry about one, which makes a median or an odd moment exact."""

import sympy as sp
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import Constant
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.signs import compare, sign
from infogap.core.language.atoms import Between, unfold
from infogap.derive.notation import x
from infogap.numeric.laws.ball_law import BallLaw

distance = sp.Dummy("distance", positive=True)


def density_from(law: BallLaw, segment: int, start: Expr, side: int) -> Expr:
    """At x = start + side·distance, with each linear part collected, so that its constants cancel."""
    density = law.segments.piece(segment).pdf
    rule = {**law.segments.values, x: start + side * distance}
    # Written out, the mass that a truncation keeps would cancel in a far tail.
    masses = {mass: sp.Dummy() for mass in density.atoms(Between) if not mass.has(x)}
    formula = unfold(density.xreplace(masses), only_elementary=True)
    rule |= {
        name: Between(*(law.exactly(tail, start) for tail in mass.args)) for mass, name in masses.items()
    }
    for line in formula.atoms(sp.Add):
        if line.has(x) and line.is_polynomial(x) and not (slope := line.diff(x)).has(x):
            there = law.exactly(line, start)
            rule[line] = (0 if sign(there) == 0 else there) + side * law.exactly(slope, start) * distance
    # sympy turns exp(k·log(r·distance)) into a power, and would take a root of r of whatever order k asks.
    for product in (term for call in formula.atoms(sp.exp) for term in sp.Add.make_args(call.args[0])):
        factor, rest = product.as_independent(x, as_Add=False)
        if isinstance(rest, sp.log) and (value := law.exactly(factor, start)).is_Rational and value.q > 1:
            rule[product] = Constant(sp.Add, value) * exactly_at(rest, rule)
    return exactly_at(formula, rule)


def is_symmetric(law: BallLaw, centre: Expr) -> bool:
    """True if algebra shows that X − centre and centre − X have one law."""
    edges, count = law.segments.edges, len(law.segments)
    if any(compare(left - centre, centre - right) for left, right in zip(edges, edges[::-1], strict=True)):
        return False
    return all(
        is_zero(density_from(law, index, centre, -1) - density_from(law, count - 1 - index, centre, 1))
        for index in range((count + 1) // 2)
    )
