"""An equation brought to one of two standard forms in a new unknown y, by steps that keep its sign.

The forms are a sum of powers of y, and A·log y + B·y + C. In both, y is a power of one kernel.
"""

from dataclasses import dataclass
from functools import reduce

import sympy as sp
from sympy import Expr, S

from infogap.core.language.functions import traits
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.sums import (
    MAX_POWER,
    ONE,
    Algebra,
    NoForm,
    Sum,
    add,
    as_expression,
    exponent_of,
    kernels,
    scaled,
    times,
)
from infogap.derive.closed.tidy import common_factor, factored

_MAX_STEPS = 6


@dataclass(frozen=True)
class Reduced:
    """The original function has the sign of orientation·(Σ powers[e]·y^e + logarithm·log y)."""

    kernel: Expr
    unit: Expr  # y = kernel^unit
    powers: dict[Expr, Expr]
    logarithm: Expr
    orientation: Expr
    is_positive: bool  # whether y is

    def formula(self, y: Expr, facts: Assumptions) -> Expr:
        """Without the constant factors that the terms have in common."""
        terms = {y**power: coefficient for power, coefficient in self.powers.items()}
        terms = {term: factored(c) for term, c in {**terms, sp.log(y): self.logarithm}.items() if c != 0}
        factors = (factor for c in terms.values() for factor in sp.Mul.make_args(c))
        common = common_factor(list(terms.values()), factors, facts.sign)
        return sp.Add(*(c / common * term for term, c in terms.items()))


class Irreducible(NoForm):
    """Carries the simplest form that was reached."""

    def __init__(self, terms: Sum) -> None:
        self.terms = terms


def reduced(terms: Sum, algebra: Algebra) -> Reduced:
    orientation, first = S.One, None
    for _ in range(_MAX_STEPS):
        terms = algebra.cleaned(terms)
        terms = algebra.divided(terms, algebra.common(terms))
        first = terms if first is None else first
        if form := _in_one_kernel(terms, algebra, orientation) or _lambert(terms, algebra, orientation):
            return form
        try:
            steps = (step(terms, algebra) for step in (_exponentiated, _uncovered, _expanded, _logarithmic))
            terms, factor = next(filter(None, steps))
        except (StopIteration, NoForm):
            break
        orientation *= factor
    raise Irreducible(first or {})


def _in_one_kernel(terms: Sum, algebra: Algebra, orientation: Expr) -> Reduced | None:
    found = kernels(terms) or [algebra.t]
    if len(found) > 1:
        return None
    (kernel,) = found
    powers = {exponent_of(kernel, term): coefficient for term, coefficient in terms.items()}
    is_positive = any(algebra.kernel_sign(kernel, power) == 1 for power in powers)
    is_polynomial = all(power.is_Integer and power >= 0 for power in powers)
    is_nonlinear_sum = kernel.is_Add and len(algebra.terms(kernel).keys() - {ONE}) > 1
    if (not is_positive and not is_polynomial) or (is_nonlinear_sum and is_polynomial):
        return None
    unit = S.One
    if is_positive and (moving := list(sp.ordered(set(powers) - {0}))):
        ratios = [factored(power / moving[0]) for power in moving]
        unit = moving[0] * (reduce(sp.gcd, ratios, S.Zero) if all(r.is_Rational for r in ratios) else 1)
        unit = factored(unit * (algebra.facts.sign(unit) or 1))
    powers = {factored(power / unit): coefficient for power, coefficient in powers.items()}
    if all(power.is_Integer for power in powers) and min(powers, default=0) < 0:
        powers = {power - min(powers): coefficient for power, coefficient in powers.items()}
    return Reduced(kernel, unit, powers, S.Zero, orientation, is_positive)


def _lambert(terms: Sum, algebra: Algebra, orientation: Expr) -> Reduced | None:
    """Terms in 1, one power of a kernel, and the logarithm of that kernel; perhaps all times a power."""
    if len(terms) > 3:
        return None
    inner = [kernel.args[0] for kernel in kernels(terms) if isinstance(kernel, sp.log)]
    for kernel in [*(kernel for kernel in kernels(terms) if isinstance(kernel, sp.exp)), *inner]:
        is_exp = isinstance(kernel, sp.exp)
        (log,) = algebra.terms(kernel.args[0]) if is_exp else [frozenset([(sp.log(kernel), S.One)])]
        for shift in sp.ordered({exponent_of(kernel, term) for term in terms}):
            rest = algebra.divided(terms, frozenset([(kernel, shift)]))
            others = [term for term in rest if term not in (ONE, log)]
            if log in rest and len(others) == 1 and kernels(others) == [kernel]:
                unit = exponent_of(kernel, others[0])
                powers = {S.Zero: rest.get(ONE, S.Zero), S.One: rest[others[0]]}
                return Reduced(kernel, unit, powers, rest[log] / unit, orientation, True)
    return None


def _exponentiated(terms: Sum, algebra: Algebra) -> tuple[Sum, Expr] | None:
    """k·(log p − log q) has the sign of k·(p − q)."""
    logs = [term for term in terms if isinstance(as_expression({term: S.One}), sp.log)]
    if not logs or any(kernels([term]) not in ([], [algebra.t]) for term in terms if term not in logs):
        return None
    logs.sort(key=lambda term: sp.default_sort_key(kernels([term])[0]))
    ratios = [factored(terms[term] / terms[logs[0]]) for term in logs]
    if not all(ratio.is_Rational for ratio in ratios):
        return None
    unit = terms[logs[0]] * reduce(sp.gcd, ratios, S.Zero)
    unit = factored(unit * (algebra.facts.sign(unit) or 1))
    multiples = {term: factored(coefficient / unit) for term, coefficient in terms.items()}
    if sum(abs(multiples[term]) for term in logs) > MAX_POWER:
        return None
    above = {term: multiples[term] for term in logs if multiples[term] > 0}
    below = {term: -multiple for term, multiple in multiples.items() if term not in above}
    return add(algebra.exp(above), scaled(algebra.exp(below), S.NegativeOne)), unit


def _uncovered(terms: Sum, algebra: Algebra) -> tuple[Sum, Expr] | None:
    """f(p) − f(q) has the sign of p − q, if f rises."""
    if len(terms) != 2:
        return None
    (first, factor), (second, other) = ((as_expression({term: S.One}), c) for term, c in terms.items())
    if isinstance(second, sp.atan | sp.erf) and factored(factor - other) == 0:  # these are odd
        second, other = second.func(-second.args[0], evaluate=False), -other
    known = traits(first)
    if first.func is second.func and known.trend and factored(factor + other) == 0:
        fixed = first.args[: known.index]
        is_plain = isinstance(first, sp.exp | sp.log)  # the other steps take these apart
        if fixed == second.args[: known.index] and not is_plain and not sp.Tuple(*fixed).has(algebra.t):
            return algebra.terms(first.args[known.index] - second.args[known.index]), known.trend * factor
    return None


def _expanded(terms: Sum, algebra: Algebra) -> tuple[Sum, Expr] | None:
    """Clear the denominators, and multiply out the sums."""
    sign = 1
    for kernel in kernels(terms):
        least = min((p for term in terms if (p := exponent_of(kernel, term)).is_Integer), default=S.Zero)
        if least < 0:
            known = algebra.facts.sign(kernel)
            least -= least % 2 if known is None else 0
            terms, sign = algebra.divided(terms, frozenset([(kernel, least)])), sign * (known or 1) ** -least
    parts = []
    for term, coefficient in terms.items():
        sums = {(k, p) for k, p in term if (k.is_Add or k.is_Mul) and p.is_Integer and 0 < p <= MAX_POWER}
        factors = (algebra.power(algebra.terms(kernel), power) for kernel, power in sums)
        parts.append(reduce(times, factors, {term - sums: coefficient}))
    result = add(*parts)
    return None if result == terms else (result, S(sign))


def _logarithmic(terms: Sum, algebra: Algebra) -> tuple[Sum, Expr] | None:
    """p − q has the sign of log p − log q, for positive products."""
    signs = [algebra.facts.sign(coefficient) or 0 for coefficient in terms.values()]
    if sorted(signs) != [-1, 1] or not all(map(algebra.is_positive, terms)):
        return None
    logs = (
        scaled(algebra.log(as_expression({term: sign * coefficient})), S(sign))
        for (term, coefficient), sign in zip(terms.items(), signs, strict=True)
    )
    return add(*logs), S.One
