"""Changes of the variable of integration."""

from dataclasses import dataclass

import sympy as sp
from sympy import Expr, S, Symbol

from infogap.core.calculus.limits import INFINITIES
from infogap.core.prover.intervals import OpenInterval
from infogap.derive.notation import x
from infogap.derive.typed.splitting import Section


@dataclass(frozen=True)
class Substitution:
    """A variable of integration, and what it is in terms of x."""

    variable: Symbol
    in_x: Expr
    interval: OpenInterval

    def sign(self, formula: Expr) -> int | None:
        return self.interval.sign(formula.xreplace({self.variable: self.in_x}))

    def seen(self, formula: Expr) -> int:
        """The sign of something that has no zero, such as a denominator."""
        return self.interval.seen(formula.xreplace({self.variable: self.in_x}))

    def log(self, formula: Expr) -> Expr:
        """log|formula|, for one that has no zero."""
        return sp.log(-formula if self.seen(formula) < 0 else formula)


def linear(formula: Expr, t: Symbol) -> tuple[Expr, Expr] | None:
    """(A, B), if the formula is A + B·t."""
    if formula.has(t) and all(not part.has(t) for part in formula.atoms(sp.Function, sp.Pow)):
        slope = formula.diff(t)
        if not slope.has(t) and slope != 0:
            return formula.xreplace({t: S.Zero}), slope
    return None


def standardised(section: Section) -> tuple[Substitution, Expr]:
    """The integrand in a positive variable where there is one: the distance from an end, or else |x|."""
    interval = section.interval
    lines = [line for node in section.formula.atoms(sp.Add) if (line := linear(node, x))]
    origins = [(end.point, end.side) for end in interval.ends if end.point not in INFINITIES]
    origins = [(e, side) for e, side in origins if e == 0 or any(sp.expand(a + b * e) == 0 for a, b in lines)]
    origin, side = origins[0] if origins else (S.Zero, interval.sign(x))
    t = sp.Dummy("t", positive=True) if side else sp.Dummy("t", real=True)
    formula = substituted(section.formula, x, origin + (side or 1) * t, t)
    return Substitution(t, (side or 1) * (x - origin), interval), (side or 1) * formula


def substituted(formula: Expr, old: Symbol, new: Expr, variable: Symbol) -> Expr:
    """With each linear part collected, so that constants cancel."""

    def rebuilt(node: Expr) -> Expr:
        if node == old or not node.has(old):
            return new if node == old else node
        result = node.func(*map(rebuilt, node.args))
        if isinstance(result, sp.log) and variable.is_positive:
            return sp.expand_log(result)
        if isinstance(result, sp.exp) and result.has(sp.log):
            return sp.Mul(*map(_exp_of, sp.Add.make_args(sp.expand_mul(result.args[0]))))
        if result.is_Add and (line := linear(result, variable)):
            return sp.expand(line[0]) + sp.factor_terms(line[1]) * variable
        return result

    return rebuilt(formula)


def _exp_of(term: Expr) -> Expr:
    """exp(c·log(y)) is y^c."""
    logs = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.log) and factor.free_symbols]
    return (
        logs[0].args[0] ** (term / logs[0]) if len(logs) == 1 and logs[0].args[0].is_Dummy else sp.exp(term)
    )
