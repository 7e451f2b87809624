"""For which parameters the likelihood ratio is monotone: the sign of (log p2/p1)′ on each stretch."""

import sympy as sp
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.language.atoms import Phi
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.crossings import slope_of, without_known_factors
from infogap.derive.closed.reduction import Irreducible, Reduced, reduced
from infogap.derive.closed.simplifying import simplified
from infogap.derive.closed.solutions import Trend
from infogap.derive.closed.standardising import Standardised
from infogap.derive.closed.stretches import Stretch
from infogap.derive.closed.sums import NoForm, Sum, as_expression
from infogap.derive.closed.tidy import factored
from infogap.derive.notation import theta

UNDECIDED = Trend(None, None, False)
NOT_FINITE = (sp.nan, sp.zoo, sp.oo, -sp.oo, sp.AccumBounds)


def trend_within(standard: Standardised) -> Trend:
    """On one stretch where both densities are positive."""
    algebra = standard.algebra
    try:
        slope = algebra.terms(standard.side * as_expression(standard.log_ratio).diff(standard.t))
        try:
            form = without_known_factors(reduced(slope, algebra), algebra.facts)
        except Irreducible as stop:
            return _by_coefficients(stop.terms, standard)
        if not (sign := algebra.facts.sign(form.orientation)):
            return UNDECIDED
        powers = {power: factored(sign * coefficient) for power, coefficient in form.powers.items()}
        if form.logarithm or not set(powers) <= {0, 1, 2}:
            return _by_coefficients(slope, standard)
        test = _nonnegative([powers.get(S(power), S.Zero) for power in range(3)], *_range(form, standard))
    except NoForm:
        return UNDECIDED
    return _trend(test, list(powers.values()), standard, True)


def step(left: Stretch, right: Stretch) -> Boolean:
    """That the ratio does not fall from one stretch with mass to the next."""
    if left.classes.pdf2 == 0 or right.classes.pdf1 == 0:
        return sp.true
    if not (left.is_shared and right.is_shared):
        return sp.false
    gap = at(left.classes.pdf1, left.high) * at(right.classes.pdf2, right.low)
    gap -= at(left.classes.pdf2, left.high) * at(right.classes.pdf1, right.low)
    return relation(factored(gap), ">=")


def at(formula: Expr, edge: Expr) -> Expr:
    """A formula at a finite edge of its stretch. Raises NoForm unless substitution gives its limit."""
    value = formula.xreplace({theta: edge})
    if value.has(*NOT_FINITE) or _has_power_of_zero(value):
        raise NoForm
    return value


def _has_power_of_zero(value: Expr) -> bool:
    """sympy keeps 0^k where the sign of k is open."""
    return any(power.base == 0 for power in value.atoms(sp.Pow))


def _by_coefficients(terms: Sum, standard: Standardised) -> Trend:
    """A sum of positive monomials with no negative coefficient is not negative. The converse may fail."""
    if not all(map(standard.algebra.is_positive, terms)):
        return UNDECIDED
    coefficients = [factored(coefficient) for coefficient in terms.values()]
    return _trend(sp.And(*(relation(value, ">=") for value in coefficients)), coefficients, standard, False)


def _trend(never_falls: Boolean, coefficients: list[Expr], standard: Standardised, is_exact: bool) -> Trend:
    moves = sp.Or(*(relation(coefficient, "!=") for coefficient in coefficients))
    facts: Assumptions = standard.algebra.facts
    rises, never_falls = (
        standard.outside(simplified(test, facts)) for test in (never_falls & moves, never_falls)
    )
    return Trend(rises, never_falls, is_exact)


def _range(form: Reduced, standard: Standardised) -> tuple[Expr, Expr]:
    """The least and the greatest y on the stretch."""
    facts = standard.algebra.facts
    if len(form.powers) < 2 and (form.is_positive or set(form.powers) <= {0}):
        return S.One, S.One
    if form.kernel.has(Phi):  # sympy does not know its limits
        raise NoForm
    if not (direction := facts.sign(standard.side * form.unit * slope_of(form.kernel, standard.algebra))):
        raise NoForm
    ends = []
    for end, side in ((standard.stretch.low, -1), (standard.stretch.high, 1)):
        t = (
            standard.side * end
            if end.is_infinite
            else standard.inside(standard.outside(standard.t).subs(theta, end))
        )
        kernel = form.kernel.subs(standard.t, sp.cancel(t))
        if kernel.has(sp.oo, -sp.oo, sp.zoo) or (kernel == 0 and form.is_positive):
            ends.append(sp.oo if side == direction else S.Zero if form.is_positive else -sp.oo)
        elif kernel.has(sp.nan) or _has_power_of_zero(kernel):
            raise NoForm
        else:
            ends.append(kernel**form.unit)
    return ends[::direction][0], ends[::direction][1]


def _nonnegative(coefficients: list[Expr], low: Expr, high: Expr) -> Boolean:
    """That c + b·y + a·y² ≥ 0 on an interval: at both ends, and at the vertex if that is inside."""
    c, b, a = coefficients
    tests, vertex_outside = [], [relation(a, "<=")]
    for end, side in ((low, -1), (high, 1)):
        if end.is_infinite:
            linear = relation(side * b, ">=") & (relation(b, "!=") | relation(c, ">="))
            tests += [relation(a, ">="), relation(a, ">") | linear]
        else:
            tests.append(relation(factored(c + b * end + a * end**2), ">="))
            vertex_outside.append(relation(factored(side * (b + 2 * a * end)), "<="))
    return sp.And(*tests, sp.Or(*vertex_outside, relation(factored(b**2 - 4 * a * c), "<=")))
