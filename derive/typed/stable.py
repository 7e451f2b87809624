"""Tails that keep their digits where they are small, and that are tidy enough to print."""

import sympy as sp
from sympy import Expr, S

from infogap.core.calculus.limits import in_atoms
from infogap.core.effort import attempt
from infogap.core.language.atoms import BetaI, Expm1, GammaP, GammaQ, Log1p, Phi, Pow1p
from infogap.core.prover.intervals import OpenInterval
from infogap.derive.notation import x

_SHORT = 6  # the most terms of a finite sum that replaces a special function


def polished(formula: Expr, interval: OpenInterval) -> Expr:
    """Each sum or logarithm that vanishes at an end, rewritten so that it does not cancel there."""

    def rebuilt(node: Expr) -> Expr:
        if not node.args or not node.has(x) or isinstance(node, sp.Piecewise):
            return node
        node = node.func(*map(rebuilt, node.args))
        for end in interval.ends if node.is_Add or isinstance(node, sp.log) else ():
            if (near := end.glimpse(node)).limit == 0:
                return near.rest
        return node

    return rebuilt(in_atoms(formula, interval.facts))


def finished(formula: Expr) -> Expr:
    """Special functions that are short sums of positive terms are written out, and like powers gathered."""

    def rebuilt(node: Expr) -> Expr:
        if not node.args or isinstance(node, sp.Integral):
            return node
        parts = [*map(rebuilt, node.args)]
        if tuple(parts) != node.args:
            node = node.func(*parts)
        return _gathered(node) if node.is_Mul else _collected(node) if node.is_Add else _special_case(node)

    return rebuilt(formula)


def gamma_q_sum(shape: Expr, z: Expr) -> Expr:
    """GammaQ, for a whole shape."""
    return sp.exp(-z) * sp.Add(*(z**j / sp.factorial(j) for j in range(shape)))


def beta_i_sum(p: Expr, q: Expr, z: Expr, rest: Expr) -> Expr:
    """BetaI, for a whole q."""
    return z**p * sp.Add(*(sp.rf(p, j) / sp.factorial(j) * rest**j for j in range(q)))


def _special_case(node: Expr) -> Expr:
    if isinstance(node, GammaP | GammaQ):
        shape, z = node.args
        if shape == S.Half and not sp.sqrt(z).has(sp.Abs):
            return sp.erf(sp.sqrt(z)) if isinstance(node, GammaP) else 2 * Phi(-sp.sqrt(2 * z))
        if isinstance(node, GammaQ) and shape.is_Integer and shape <= _SHORT:
            return gamma_q_sum(shape, z)
        if shape == 1:
            return -Expm1(-z)
    elif isinstance(node, BetaI):
        p, q, z, rest = node.args
        if q.is_Integer and q <= _SHORT:
            return beta_i_sum(p, q, z, rest)
        if p == 1:
            return -Expm1(-q * Log1p(z / rest))
    elif isinstance(node, sp.exp):
        power, logarithm = node.args[0].as_independent(x, as_Add=False)
        if isinstance(logarithm, sp.log | Log1p):
            return (Pow1p if isinstance(logarithm, Log1p) else sp.Pow)(logarithm.args[0], power)
    elif isinstance(node, Expm1 | Log1p) and {node.func, node.args[0].func} == {Expm1, Log1p}:
        return node.args[0].args[0]
    elif isinstance(node, Expm1 | Log1p) and node.args[0] == 0:
        return S.Zero
    return node


def _gathered(product: Expr) -> Expr:
    """x^k/s^k as (x/s)^k, which does not overflow."""
    powers = [factor for factor in product.args if factor.is_Pow and not factor.exp.is_Number]
    for power in powers:
        scales = [p for p in powers if p.exp == -power.exp and p.base.is_positive and not p.has(x)]
        if power.base.has(x) and scales:
            others = (factor for factor in product.args if factor not in (power, scales[0]))
            return sp.Mul(*others, (power.base / scales[0].base) ** power.exp)
    return product


def _collected(total: Expr) -> Expr:
    """With each exponential written once."""
    groups: dict[Expr, list[Expr]] = {}
    for term in total.args:
        shared = sp.Mul(*(f for f in sp.Mul.make_args(term) if isinstance(f, sp.exp) and f.has(x)))
        groups.setdefault(shared, []).append(term / shared)
    if all(len(terms) == 1 or shared == 1 for shared, terms in groups.items()):
        return total
    sums = {shared: sp.Add(*terms) for shared, terms in groups.items()}
    return sp.Add(*(shared * (s if s.has(sp.Function) else sp.together(s)) for shared, s in sums.items()))


def divided(total: Expr, mass: Expr) -> Expr:
    """total/mass, with one tidy constant for each part that depends on x."""
    constants: dict[Expr, Expr] = {}

    def gather(node: Expr, factor: Expr) -> None:
        for term in sp.Add.make_args(node):
            constant, part = term.as_independent(x, as_Add=False)
            content, part = part.as_content_primitive() if part.is_Mul else (1, part)
            constant *= content
            if part.is_Add and not part.is_polynomial(x):
                gather(part, factor * constant)
            else:
                constants[part] = constants.get(part, S.Zero) + factor * constant

    gather(total, S.One)
    return sp.Add(*(neat(constant / mass) * part for part, constant in constants.items()))


def neat(constant: Expr) -> Expr:
    """In factors, unless that makes it much longer."""
    if constant.is_Rational or constant.has(sp.Integral):
        return constant
    if constant.is_number:
        return sp.factor_terms(constant)

    def tidy() -> Expr:
        plain = sp.powsimp(sp.factor(sp.expand_power_base(sp.expand_func(constant))))
        return plain.replace(lambda node: node.is_Pow, lambda node: node.base ** sp.factor(node.exp))

    result = attempt(1, tidy) or constant
    return result if sp.count_ops(result) <= sp.count_ops(constant) + 4 else sp.factor_terms(constant)
