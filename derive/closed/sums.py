"""A normal form for functions of one variable: a sum of constants times products of powers of kernels.

A kernel is the variable itself, the exponential of a monomial, a logarithm, a sum that is raised to a
negative or fractional power, or any other function. Equal kernels cancel here, whatever their powers.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import sympy as sp
from sympy import Expr, S, Symbol

from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.tidy import factored

Monomial = frozenset[tuple[Expr, Expr]]  # (kernel, exponent)
Sum = dict[Monomial, Expr]  # monomial: coefficient

ONE: Monomial = frozenset()
MAX_TERMS = 60
MAX_POWER = 8


class NoForm(Exception):
    """The equation has a structure that none of the methods solves."""


def monomial(pairs: Iterable[tuple[Expr, Expr]]) -> Monomial:
    exponents: dict[Expr, Expr] = {}
    for kernel, exponent in pairs:
        exponents[kernel] = exponents.get(kernel, S.Zero) + exponent
    expanded = ((kernel, sp.expand_mul(exponent)) for kernel, exponent in exponents.items())
    return frozenset(pair for pair in expanded if pair[1] != 0)


def single(kernel: Expr, exponent: Expr = S.One) -> Sum:
    return {monomial([(kernel, exponent)]): S.One}


def add(*sums: Sum) -> Sum:
    total: Sum = {}
    for term, coefficient in (item for terms in sums for item in terms.items()):
        total[term] = total.get(term, S.Zero) + coefficient
    if len(total) > MAX_TERMS:
        raise NoForm
    return {term: coefficient for term, coefficient in total.items() if coefficient != 0}


def times(first: Sum, second: Sum) -> Sum:
    return add(*({monomial([*m, *n]): c * d} for m, c in first.items() for n, d in second.items()))


def scaled(terms: Sum, factor: Expr) -> Sum:
    return {term: factor * coefficient for term, coefficient in terms.items()}


def kernels(terms: Iterable[Monomial]) -> list[Expr]:
    return list(sp.ordered({kernel for term in terms for kernel, _ in term}))


def exponent_of(kernel: Expr, term: Monomial) -> Expr:
    return dict(term).get(kernel, S.Zero)


def as_expression(terms: Sum) -> Expr:
    return sp.Add(*(sp.Mul(c, *(kernel**power for kernel, power in m)) for m, c in terms.items()))


@dataclass(frozen=True)
class Algebra:
    """The normal form in `t`, valid wherever the facts hold. They include the range of `t`."""

    t: Symbol
    facts: Assumptions

    def terms(self, formula: Expr) -> Sum:
        if not formula.has(self.t):
            return add({ONE: formula})
        if formula.is_Add:
            return add(*map(self.terms, formula.args))
        if formula.is_Mul:
            return reduce(times, map(self.terms, formula.args))
        if isinstance(formula, sp.exp):
            return self.exp(self.terms(formula.args[0]))
        if isinstance(formula, sp.log):
            return self.log(formula.args[0])
        if isinstance(formula, sp.cosh | sp.sinh | sp.sech | sp.tanh):
            return self.terms(formula.rewrite(sp.exp, deep=False))
        if isinstance(formula, sp.Abs) and (sign := self.facts.sign(formula.args[0])):
            return self.terms(sign * formula.args[0])
        if formula.is_Pow and formula.exp.has(self.t):
            return self.exp(times(self.terms(formula.exp), self.log(formula.base)))
        if formula.is_Pow:
            return self.power(self.terms(formula.base), formula.exp)
        return single(formula)

    def power(self, base: Sum, exponent: Expr) -> Sum:
        if exponent.is_Integer and 0 <= exponent <= MAX_POWER:
            return reduce(times, [base] * int(exponent), {ONE: S.One})
        coefficient, term = self._as_product(base)
        if not exponent.is_Integer and not self.is_positive(term):
            coefficient, term = S.One, monomial([(as_expression(base), S.One)])
        return {monomial((kernel, power * exponent) for kernel, power in term): coefficient**exponent}

    def exp(self, terms: Sum) -> Sum:
        result: Sum = {ONE: self._exp_of_constant(terms.get(ONE, S.Zero))}
        for term, coefficient in terms.items():
            inside = as_expression({term: S.One})
            if isinstance(inside, sp.log):
                result = times(result, self.power(self.terms(inside.args[0]), coefficient))
            elif term != ONE:
                result = times(result, single(sp.exp(inside), coefficient))
        return result

    def log(self, positive: Expr) -> Sum:
        """The logarithm of a formula that is positive throughout the range."""
        parts, unknown = [], S.One
        for factor in sp.Mul.make_args(positive):
            base, exponent = factor.as_base_exp()
            if not factor.has(self.t) and not factor.is_number and factor.is_positive:
                parts.append({ONE: self.log_of_constant(factor)})
            elif base is S.Exp1:
                parts.append(self.terms(exponent))
            elif sign := self.facts.sign(base) if exponent.is_Integer else 1:
                parts.append(times(self.terms(exponent), self._log_of_base(base, sign)))
                unknown *= sign**exponent
            else:
                unknown *= factor
        return add(*parts, self._log_of_base(unknown, 1, split=False))

    def log_of_constant(self, positive: Expr) -> Expr:
        """Pushed inwards, so that a large power or gamma function is never formed."""
        base, exponent = positive.as_base_exp()
        if base is S.Exp1:
            return exponent
        if positive.is_Rational:
            return sp.log(positive)
        if exponent != 1 and (not exponent.is_Integer or self.facts.sign(base) == 1):
            return exponent * self.log_of_constant(base)
        if isinstance(positive, sp.gamma) and self.facts.sign(positive.args[0]) == 1:
            return sp.loggamma(*positive.args, evaluate=False)
        if isinstance(positive, sp.beta) and all(self.facts.sign(part) == 1 for part in positive.args):
            p, q, both = (sp.loggamma(part, evaluate=False) for part in (*positive.args, sum(positive.args)))
            return p + q - both
        known = [factor for factor in sp.Mul.make_args(positive) if self.facts.sign(factor) == 1]
        if positive.is_Mul and known:
            return sp.Add(*map(self.log_of_constant, known), self.log_of_constant(positive / sp.Mul(*known)))
        return sp.log(positive)

    def is_positive(self, term: Monomial) -> bool:
        return all(self.kernel_sign(kernel, power) == 1 for kernel, power in term)

    def kernel_sign(self, kernel: Expr, power: Expr = S.One) -> int | None:
        """A kernel under a fractional power is positive, because the formula is real."""
        return 1 if isinstance(kernel, sp.exp) or not power.is_Integer else self.facts.sign(kernel)

    def cleaned(self, terms: Sum) -> Sum:
        """Without the terms whose coefficients cancel."""
        return {
            term: coefficient
            for term, coefficient in terms.items()
            if not (coefficient.has(sp.Add) and factored(coefficient) == 0)
            and not (coefficient.is_Add and self.facts.sign(coefficient) == 0)
            and coefficient != 0
        }

    def common(self, terms: Sum) -> Monomial:
        """The positive monomial whose removal leaves no kernel with a negative power, where that is known."""
        pairs = []
        for kernel in kernels(terms):
            powers = list(sp.ordered({exponent_of(kernel, term) for term in terms}))
            if any(self.kernel_sign(kernel, power) == 1 for power in powers):
                least = (p for p in powers if all(self.facts.sign(q - p) in (0, 1) for q in powers))
                pairs.append((kernel, next(least, powers[0])))
        return monomial(pairs)

    def divided(self, terms: Sum, divisor: Monomial) -> Sum:
        return times(terms, {monomial((kernel, -power) for kernel, power in divisor): S.One})

    def _as_product(self, terms: Sum) -> tuple[Expr, Monomial]:
        """A positive constant times a monomial. Proportional sums become one kernel."""
        if len(terms) == 1 and self.facts.sign(*terms.values()) == 1:
            ((term, coefficient),) = terms.items()
            return coefficient, term
        common = self.common(terms)
        rest = self.divided(terms, common)
        size = factored(rest.get(ONE, S.One))
        size = size * sign if (sign := self.facts.sign(size)) else S.One
        kernel = as_expression({term: factored(coefficient / size) for term, coefficient in rest.items()})
        return size, monomial([*common, (kernel, S.One)] if kernel != 1 else common)

    def _log_of_base(self, base: Expr, sign: int, *, split: bool = True) -> Sum:
        if not base.has(self.t):
            return add({ONE: self.log_of_constant(sign * base)})
        if base.is_Mul and split:
            return self.log(sign * base)
        coefficient, term = self._as_product(self.terms(sign * base))
        if len(term) > 1 and not self.is_positive(term):
            return single(sp.log(sign * base))
        logs = (
            scaled(self.terms(k.args[0]) if isinstance(k, sp.exp) else single(sp.log(k)), power)
            if power.is_odd is not False or self.kernel_sign(k, power) == 1
            else single(sp.log(k**power))
            for k, power in term
        )
        return add({ONE: self.log_of_constant(coefficient)}, *logs)

    @staticmethod
    def _exp_of_constant(constant: Expr) -> Expr:
        """exp(k·log z) is z^k, with one power for each z."""
        logs = list(sp.ordered(constant.atoms(sp.log)))
        masks = {log: sp.Dummy() for log in logs}
        masked = constant.xreplace(masks)
        powers = {log: masked.diff(mask) for log, mask in masks.items()}
        if not logs or constant.has(sp.loggamma) or any(p.has(*masks.values()) for p in powers.values()):
            return sp.exp(factored(constant))
        rest = masked.xreplace(dict.fromkeys(masks.values(), S.Zero))
        return sp.Mul(sp.exp(factored(rest)), *(log.args[0] ** factored(p) for log, p in powers.items()))
