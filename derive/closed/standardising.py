"""The equations of one stretch, in a standardised variable.

With θ = origin + scale·t, and with other locations and scales measured from these, a formula holds only
differences and ratios of parameters. So a large mean cannot cancel in it, nor a large scale overflow.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import sympy as sp
from sympy import Basic, Expr, S, Symbol

from infogap.core.balls.exact import relation
from infogap.core.language.atoms import LambertW
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.crossings import Crossing, crossing
from infogap.derive.closed.reduction import Irreducible, Reduced, reduced
from infogap.derive.closed.simplifying import simplified
from infogap.derive.closed.solutions import y
from infogap.derive.closed.stretches import Stretch, is_linear
from infogap.derive.closed.sums import ONE, Algebra, Sum, add, as_expression, exponent_of, kernels, scaled
from infogap.derive.closed.tidy import factored, log_sum, upright
from infogap.derive.notation import theta


class Standardised:
    def __init__(self, stretch: Stretch, facts: Assumptions) -> None:
        self.stretch, self.facts, classes = stretch, facts, stretch.classes
        formulas = (classes.pdf1, classes.pdf2, classes.sf1, classes.cdf2)
        lines = list(dict.fromkeys(line for formula in formulas for line in _lines(formula)))
        zeros = list(map(_zero, lines)) or [S.Zero]
        scales = [line.diff(theta) ** -1 for line in lines] if any(map(_has_open_power, formulas)) else []
        scales = [sign * scale for scale in scales if (sign := facts.sign(scale)) and scale != sign]
        origin = S.Zero if S.Zero in zeros else zeros[0]
        scale = scales[0] if scales else S.One
        above, below = (
            end.is_finite is not False and facts.holds(relation(end, operation, origin))
            for end, operation in ((stretch.low, ">="), (stretch.high, "<="))
        )
        self.side = -1 if below else 1
        self.t = Symbol("_t", positive=True) if above or below else Symbol("_t", real=True)
        self._theta = origin, self.side * scale
        self._forward: dict[Expr, Expr] = {}
        self._back: dict[Expr, Expr] = {}
        for zero in zeros:
            self._measure(zero, origin, is_scale=False)
        for other in scales:
            self._measure(other, scale, is_scale=True)
        self._forward[theta] = origin + self.side * scale * self.t
        self.algebra = Algebra(self.t, Assumptions(*map(self.inside, {*facts.given, *stretch.holds(theta)})))

    def _measure(self, value: Expr, reference: Expr, *, is_scale: bool) -> None:
        """Replace a symbol of `value` by the distance of `value` from the reference, or their ratio."""
        taken = sp.Tuple(*self._theta, *self._forward, *self._forward.values()).free_symbols
        for symbol in sp.ordered(value.free_symbols - taken if reference.free_symbols else ()):
            name = f"_d{len(self._back)}"
            if is_scale and value == symbol and symbol.is_positive:
                new = Symbol(name, positive=True)
                self._forward[symbol], self._back[new] = reference * new, symbol / reference
                return
            if not is_scale and not symbol.is_nonnegative and value.diff(symbol) == 1:
                new, rest = Symbol(name, real=True), (value - symbol).xreplace(self._forward)
                self._forward[symbol], self._back[new] = reference + new - rest, value - reference
                return

    def inside(self, formula: Basic) -> Basic:
        """A formula or a condition in θ and the parameters, in terms of this standard."""
        if formula.is_Relational:
            return relation(self.inside(formula.lhs), formula.rel_op, self.inside(formula.rhs))
        if isinstance(formula, sp.And | sp.Or | sp.Not):
            return formula.func(*map(self.inside, formula.args))
        return formula.xreplace(self._forward)

    def outside(self, formula: Basic) -> Basic:
        """The inverse of `inside`."""
        origin, scale = self._theta
        if formula == self.t:
            return (theta - origin) / scale
        if not formula.args or not formula.has(self.t, *self._back):
            return self._back.get(formula, formula)
        parts = [self.outside(part) for part in formula.args]
        if formula.is_Relational:
            left, right = parts
            if {formula.lhs, formula.rhs} - self._back.keys() in ({S.Zero}, {S.One}):  # d > 0, ratio > 1
                return simplified(relation(sp.factor(left - right), formula.rel_op), self.facts)
            return relation(left, formula.rel_op, right)
        if formula.is_Add and formula.free_symbols <= self._back.keys() and formula.is_rational_function():
            return sp.factor(sp.Add(*parts))  # s2/s1 − 1 is computed as (s2 − s1)/s1
        lazy = isinstance(formula, sp.exp)
        return formula.func(*parts, evaluate=False) if lazy else formula.func(*parts)

    @cached_property
    def log_ratio(self) -> Sum:
        """log(p2/p1)."""
        classes = self.stretch.classes
        first, second = (self.algebra.log(self.inside(pdf)) for pdf in (classes.pdf1, classes.pdf2))
        return self.algebra.cleaned(add(second, scaled(first, S.NegativeOne)))

    def log_ratio_at(self, point: Expr) -> Expr:
        value = self.outside(as_expression({term: log_sum(c) for term, c in self.log_ratio.items()}))
        value = value.xreplace({theta: point})
        lines = (part.args[0] for part in value.atoms(sp.exp) if part.args[0].has(*point.free_symbols))
        return log_sum(value.xreplace({sp.exp(line): sp.exp(log_sum(line)) for line in lines}))

    def terms(self, formula: Expr) -> Sum:
        return self.algebra.terms(self.inside(formula))

    def root(self, terms: Sum, direction: int) -> Crossing | None:
        """The θ at which a function crosses zero in a direction."""
        found = crossing(reduced(terms, self.algebra), direction * self.side, self.algebra)
        if found is None:
            return None
        origin, scale = self._theta
        exists = tuple(map(self.outside, found.exists))
        known = self.facts.assuming(*exists)
        cases = (
            (upright(self._shortest(origin + scale * t), known), self.outside(test))
            for t, test in found.cases
        )
        return Crossing(tuple(cases), exists, found.method)

    def equation(self, terms: Sum) -> tuple[Expr, Expr | None]:
        """The simplest function found with the same zeros; if it is in y, also what y stands for."""
        try:
            form, scale = self._in_tail_of_class2(reduced(terms, self.algebra))
        except Irreducible as stop:
            if any(
                not isinstance(kernel, sp.log | sp.exp | Symbol | sp.Add) for kernel in kernels(stop.terms)
            ):
                raise
            forms = (
                {term: (log_sum if term == ONE else factored)(c) for term, c in each.items()}
                for each in (stop.terms, terms)
            )
            return self.outside(min(map(as_expression, forms), key=sp.count_ops)), None
        meaning = self.outside(scale * form.kernel**form.unit)
        unknown = meaning if meaning.is_polynomial(theta) and sp.degree(meaning, theta) == 1 else y
        zero = upright(self.outside(form.formula(y, self.algebra.facts)), self.facts)
        return zero.xreplace({y: unknown}), meaning if unknown == y else None

    def _in_tail_of_class2(self, form: Reduced) -> tuple[Reduced, Expr]:
        """Where the powers are not whole, y is best the tail of class 2, if that is a power of the kernel."""
        moving = [(m, c) for m, c in self.terms(self.stretch.classes.cdf2).items() if m != ONE]
        is_open = not form.logarithm and not all(power.is_Integer for power in form.powers)
        if not is_open or len(moving) != 1 or kernels([moving[0][0]]) != [form.kernel]:
            return form, S.One
        unit, scale = exponent_of(form.kernel, moving[0][0]), abs(moving[0][1])
        options = (
            {factored((power - shift) * form.unit / unit): c for power, c in form.powers.items()}
            for shift in form.powers
        )
        powers = min(options, key=lambda found: (1 not in found, sum(map(sp.count_ops, found))))
        return replace(form, unit=unit, powers={p: c / scale**p for p, c in powers.items()}), scale

    def _shortest(self, value: Expr) -> Expr:
        forms = [self.outside(value)]
        if value.is_Add and not value.has(LambertW):
            is_small = sp.count_ops(value) < 30 and not _has_open_power(value)
            forms += [self.outside(log_sum(value))] if is_small or value.has(sp.asinh) else []
            forms += [log_sum(forms[0])] if value.has(sp.asinh) or (is_small and value.has(sp.log)) else []
        return min(forms, key=sp.count_ops)


def _lines(formula: Expr) -> Iterator[Expr]:
    """The largest parts that are linear in θ."""
    if formula.has(theta) and not isinstance(formula, sp.Integral | sp.Piecewise):
        if is_linear(formula):
            yield from [formula] if formula.diff(theta) != 0 else []
        else:
            for part in formula.args:
                yield from _lines(part)


def _zero(line: Expr) -> Expr:
    """As m − 1/c and not (c·m − 1)/c, so that the difference of two zeros is plain."""
    zero = sp.cancel(-line.subs(theta, 0) / line.diff(theta))
    return min(zero, sp.expand_mul(zero), key=sp.count_ops)


def _has_open_power(formula: Expr) -> bool:
    """Whether it has a power that may be large, or a root."""
    return any(not (power.exp.is_Integer and abs(power.exp) <= 2) for power in formula.atoms(sp.Pow))
