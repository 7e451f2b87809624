"""The one root at which a reduced equation crosses zero in a given direction.

The direction picks the branch: a quadratic, a trinomial in y > 0 and A·log y + B·y + C each have at most
one rising root. Each formula is written so that it subtracts nothing of like size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import sympy as sp
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.language.atoms import LambertW
from infogap.core.language.functions import traits
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.inverses import INVERSES
from infogap.derive.closed.reduction import Reduced
from infogap.derive.closed.simplifying import simplified
from infogap.derive.closed.sums import ONE, Algebra, NoForm
from infogap.derive.closed.tidy import common_factor, factored, log_sum

T = TypeVar("T")
Cases = list[tuple[Expr, Boolean]]  # the first whose condition holds applies


@dataclass(frozen=True)
class Crossing:
    cases: tuple[tuple[Expr, Boolean], ...]
    exists: tuple[Boolean, ...]  # with these, a case that is real and finite is a root of that direction
    method: str


def crossing(form: Reduced, direction: int, algebra: Algebra) -> Crossing | None:
    """Where the function rises (1) or falls (−1) through zero; None if it provably never does."""
    if len(form.powers) < 2 and not form.logarithm and (form.is_positive or set(form.powers) <= {0}):
        return None
    facts = algebra.facts
    rising = direction * form.orientation * form.unit * slope_of(form.kernel, algebra)
    form = without_known_factors(form, facts)
    if not form.logarithm and set(form.powers) <= {0, 1}:
        constant, slope = (form.powers.get(S(power), S.Zero) for power in (0, 1))
        if slope == 0:
            return None
        cases = [(_quotient(-constant, slope), sp.true)]
        exists, method = [relation(factored(rising * slope), ">")], "a linear equation"
    elif not (sign := facts.sign(rising)):
        return _for_each_sign(rising, form, direction, algebra)
    elif form.logarithm:
        parts = (sign * form.logarithm, sign * form.powers[S.One], sign * form.powers[S.Zero])
        in_logs = isinstance(form.kernel, sp.exp) and parts[2] != 0
        (cases, exists), method = _lambert(*parts, facts, in_logs), "Lambert W"
    else:
        powers = {power: sign * coefficient for power, coefficient in form.powers.items()}
        cases, exists, method = _polynomial(powers, form.is_positive, facts)
    if not cases or not facts.possible(sp.And(*exists)):
        return None
    cases = pruned(cases, facts.assuming(*exists))
    inverted = [_inverse(form.kernel, form.unit, y, form.is_positive, algebra) for y, _ in cases]
    steps = zip(*(needs for _, needs in inverted), strict=True)
    applies = [test for _, test in exclusive(cases)]
    positive = [sp.Or(*map(sp.And, applies, needs)) for needs in steps]
    if not facts.possible(sp.And(*exists, *positive)):
        return None
    # A negative y shows itself only as a t outside the stretch: y² would hide it, and log y not be real.
    is_evident = form.kernel == algebra.t and form.unit in (1, -1)
    tests, exists = [*exists, *positive[is_evident and form.is_positive :]], []
    for test in tests:
        exists += {simplified(test, facts.assuming(*exists))} - {sp.true}
    values = [value for value, _ in inverted]
    return Crossing(tuple(zip(values, (test for _, test in cases), strict=True)), tuple(exists), method)


def _for_each_sign(rising: Expr, form: Reduced, direction: int, algebra: Algebra) -> Crossing | None:
    """Which root rises may depend on the parameters."""
    found = []
    for test in (relation(factored(rising), operation) for operation in "><"):
        known = Algebra(algebra.t, algebra.facts.assuming(test))
        if not known.facts.sign(rising):
            raise NoForm
        if algebra.facts.possible(test) and (own := crossing(form, direction, known)):
            found.append((test, own))
    if not found:
        return None
    cases = [(value, test & case) for test, own in found for value, case in own.cases]
    exists = simplified(sp.Or(*(sp.And(test, *own.exists) for test, own in found)), algebra.facts)
    return Crossing((*cases[:-1], (cases[-1][0], sp.true)), (exists,), found[0][1].method)


def exclusive(cases: Sequence[tuple[T, Boolean]]) -> list[tuple[T, Boolean]]:
    """Each case, with the condition that it is the first to hold."""
    negated = [sp.Not(test) for _, test in cases]
    return [(value, sp.And(test, *negated[:i])) for i, (value, test) in enumerate(cases)]


def is_real_and_positive(value: Expr) -> Boolean:
    """As an equation: where the value is not real, that is false, and an inequality would raise."""
    return relation(sp.sign(value, evaluate=False), "==", S.One)


def pruned(cases: Cases, facts: Assumptions) -> Cases:
    """Without the cases that cannot arise. The last one that can takes whatever is left."""
    kept = []
    for value, test in cases:
        if (simple := simplified(test, facts)) != sp.false:
            kept.append((value, simple))
            facts = facts.assuming(sp.Not(simple))
        if simple == sp.true:
            break
    return [*kept[:-1], (kept[-1][0], sp.true)] if kept else []


def slope_of(kernel: Expr, algebra: Algebra) -> Expr:
    """A constant with the sign of a kernel's derivative."""
    if kernel == algebra.t:
        return S.One
    _, coefficient, inner, power = _peeled(kernel, algebra)
    return (traits(kernel).trend or 1) * coefficient * power * slope_of(inner, algebra)


def without_known_factors(form: Reduced, facts: Assumptions) -> Reduced:
    """A polynomial without those of its factors that keep one sign."""
    if form.logarithm or not all(power.is_Integer and power <= 8 for power in form.powers):
        return form
    y = sp.Symbol("_y", positive=True) if form.is_positive else sp.Symbol("_y", real=True)
    polynomial = sp.Add(*(coefficient * y**power for power, coefficient in form.powers.items()))
    if max(form.powers, default=0) < 2:
        return form
    rest = sp.Mul(*(facts.sign(factor) or factor for factor in sp.Mul.make_args(factored(polynomial))))
    powers = {S(power): c for (power,), c in sp.Poly(rest, y, domain=sp.EXRAW).terms()}
    return Reduced(form.kernel, form.unit, powers, S.Zero, form.orientation, form.is_positive)


def _peeled(kernel: Expr, algebra: Algebra) -> tuple[Expr, Expr, Expr, Expr]:
    """What a kernel holds, as constant + coefficient·inner^power; no other shape can be inverted."""
    is_wrapped = kernel.func in INVERSES
    if not (is_wrapped or kernel.is_Add or kernel.is_Mul):
        raise NoForm
    terms = algebra.terms(kernel.args[0] if is_wrapped else kernel)
    moving = [term for term in terms if term != ONE]
    if len(moving) != 1 or len(moving[0]) != 1:
        raise NoForm
    ((inner, power),) = moving[0]
    if inner == kernel or (power != 1 and algebra.kernel_sign(inner, power) != 1):
        raise NoForm
    return terms.get(ONE, S.Zero), terms[moving[0]], inner, power


def _inverse(
    kernel: Expr, power: Expr, y: Expr, is_positive: bool, algebra: Algebra
) -> tuple[Expr, list[Boolean]]:
    """The t at which kernel^power = y, and what must be positive on the way."""
    needs = [sp.true if isinstance(y, sp.exp) else relation(y, ">")] if is_positive else []
    if isinstance(kernel, sp.exp):
        inside = log_sum(algebra.log_of_constant(y)) / power
    else:
        inside = sp.exp(y.args[0] / power) if isinstance(y, sp.exp) else y ** (1 / power)
        if kernel.func in INVERSES:
            bounds = ((">", traits(kernel).low), ("<", traits(kernel).high))
            needs += [relation(inside, operation, S(end)) for operation, end in bounds if end is not None]
            inside = INVERSES[kernel.func](inside)
    if kernel == algebra.t:
        return inside, needs
    constant, coefficient, inner, power = _peeled(kernel, algebra)
    value, more = _inverse(inner, power, (inside - constant) / coefficient, power != 1, algebra)
    return value, needs + more


def _quotient(above: Expr, below: Expr) -> Expr:
    whole = factored(above / below)
    forms = [log_sum(above / below), whole, log_sum(above) / factored(below)]
    return min(forms, key=sp.count_ops) if above.has(sp.log, sp.loggamma) else whole


def _lambert(a: Expr, b: Expr, c: Expr, facts: Assumptions, in_logs: bool) -> tuple[Cases, list[Boolean]]:
    """The rising root of a·log y + b·y + c. With W = b·y/a its slope is a·(1 + W)/y, hence the branch."""
    a, b, level, ratio = factored(a), factored(b), log_sum(-c) / factored(a), factored(b / a)
    z = ratio * sp.exp(level, evaluate=False) if level != 0 else ratio
    branches = [LambertW(z), LambertW(z, -1)]
    upper, lower = (sp.exp(level - w, evaluate=False) if in_logs else w / ratio for w in branches)
    cases = [
        (sp.exp(level, evaluate=False), relation(b, "==")),
        (log_sum(-c) / b, relation(a, "==")),
        (upper, relation(a, ">")),
        (lower, sp.true),
    ]
    # Where a is 0, z is not defined.
    is_real = relation(z, ">", -sp.exp(-1)) if facts.sign(a) else is_real_and_positive(z + sp.exp(-1))
    return cases, [relation(a, ">") | relation(b, ">"), relation(a * b, ">=") | is_real]


def _polynomial(
    powers: dict[Expr, Expr], is_positive: bool, facts: Assumptions
) -> tuple[Cases, list[Boolean], str]:
    degree = max(powers) if all(power.is_Integer for power in powers) else None
    if degree == 2:
        c, b, a = (powers.get(S(power), S.Zero) for power in range(3))
        return *_quadratic(a, b, c, is_positive, facts), "a quadratic"
    if degree not in (3, 4) or len(powers) != 3 or not is_positive or 0 not in powers:
        raise NoForm
    if 1 not in powers:  # in 1/y the middle term is linear, and a rising root falls
        cases, exists, method = _polynomial({degree - p: -c for p, c in powers.items()}, True, facts)
        return [(1 / y, test) for y, test in cases], exists, method
    lead = powers[degree]
    p, q = (factored(powers[S(power)] / lead) for power in (1, 0))
    larger, smaller = (
        _cubic(p, q, is_larger) if degree == 3 else _quartic(p, q, is_larger, facts)
        for is_larger in (True, False)
    )
    cases = [(factored(-powers[S.Zero] / powers[S.One]), relation(factored(lead), "=="))]
    cases += [(y, relation(factored(lead), ">") & test) for y, test in larger]
    exists = relation(factored(lead), ">") | relation(factored(powers[S.One]), ">")
    return [*cases, *smaller], [exists], "a cubic" if degree == 3 else "a quartic"


def _quadratic(
    a: Expr, b: Expr, c: Expr, is_positive: bool, facts: Assumptions
) -> tuple[Cases, list[Boolean]]:
    """The slope at a root of a·y² + b·y + c is ±√D, so the rising root is always (√D − b)/2a."""
    discriminant = factored(b**2 - 4 * a * c)
    a, b, c = map(factored, (a, b, c))
    if is_positive and facts.sign(b) is None and (facts.sign(a), facts.sign(c)) == (1, -1):
        tilt = b / (2 * _root_of(factored(-a * c), facts))
        return [(_root_of(factored(-c / a), facts) * sp.exp(-sp.asinh(tilt)), sp.true)], []
    root = _root_of(discriminant, facts)
    if not any(power.exp == S.Half for power in root.atoms(sp.Pow)) and facts.sign(a):
        return [(factored((root - b) / (2 * a)), sp.true)], [relation(discriminant, ">")]
    scale = common_factor([root, b], sp.Mul.make_args(root), lambda factor: facts.sign(factor) == 1)
    root, rest = root / scale, b / scale
    small = factored(-2 * c / scale) / (rest + root)
    # A factor above and below would give 0/0 where two breaks meet.
    has_radical = any(power.exp == S.Half and power.base.is_Add for power in root.atoms(sp.Pow))
    cases = [
        (small if has_radical else factored(small), relation(b, ">")),
        ((root - rest) * factored(scale / (2 * a)), sp.true),
    ]
    return cases, [relation(discriminant, ">"), relation(b, ">") | relation(a, "!=")]


def _cubic(p: Expr, q: Expr, is_larger: bool) -> Cases:
    """The largest or the middle real root of y³ + p·y + q, in the forms that stay real."""
    size, slope = sp.sqrt(-p / 3), sp.sqrt(p / 3)
    level = -q / (2 * size**3)
    if not is_larger:
        return [(2 * size * sp.sin(sp.asin(-level) / 3), sp.true)]
    return [
        (2 * slope * sp.sinh(sp.asinh(-q / (2 * slope**3)) / 3), relation(p, ">")),
        ((-q) ** sp.Rational(1, 3), relation(p, "==")),
        (2 * size * sp.cos(sp.acos(level) / 3), relation(4 * p**3 + 27 * q**2, "<=")),
        (2 * size * sp.cosh(sp.acosh(level) / 3), sp.true),
    ]


def _quartic(p: Expr, q: Expr, is_larger: bool, facts: Assumptions) -> Cases:
    """Ferrari: y⁴ + p·y + q is convex, so one of its quadratic factors holds both real roots."""
    cases = []
    for m, test in pruned(_cubic(-q, -(p**2) / 8, True), facts):
        for sign in (1, -1):
            half, shift = sp.sqrt(m / 2), sign * p / (2 * sp.sqrt(2 * m))
            far = half + sp.sqrt(shift - m / 2)  # the size of the root that is farther from 0
            near = q / ((m + shift) * far)
            y = -sign * (near if is_larger == (sign > 0) else far)
            cases.append((y, test & relation(sign * p, ">")))
    return [*cases, ((-q) ** sp.Rational(1, 4) * (1 if is_larger else -1), relation(p, "=="))]


def _root_of(value: Expr, facts: Assumptions) -> Expr:
    """√value, with the squares of known sign taken out."""
    outside, inside = S.One, S.One
    content, value = value.primitive()
    for factor in (content, *sp.Mul.make_args(value)):
        base, exponent = factor.as_base_exp()
        if factor.is_Rational:
            size, rest = sp.sqrt(abs(factor)).as_coeff_Mul()
            outside, inside = outside * size, inside * sp.sign(factor) * rest**2
        elif not exponent.is_Rational and factor.is_positive:
            outside *= base ** (exponent / 2)
        elif exponent.is_even and (sign := facts.sign(base)):
            outside *= (sign * base) ** (exponent / 2)
        else:
            inside *= factor
    return outside * sp.Pow(inside, S.Half, evaluate=inside.is_number)
