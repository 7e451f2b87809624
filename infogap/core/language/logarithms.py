"""The logarithm of a formula, pushed inwards so that it survives where the formula underflows."""

from functools import reduce

import sympy as sp
from sympy import Expr

from infogap.core.language.atoms import (
    BetaKernel,
    Expit,
    ExpPhi,
    GammaKernel,
    Log1p,
    LogAddExp,
    LogBesselI,
    LogBesselK,
    LogPhi,
    Phi,
    Pow1p,
)

_POSITIVE = (Phi, Expit, sp.exp, GammaKernel, BetaKernel, ExpPhi, Pow1p, sp.besselk)


def log_of(formula: Expr) -> Expr:
    """log |formula|."""
    if formula.is_Mul:
        return sp.Add(*map(log_of, formula.args))
    if isinstance(formula, sp.exp):
        return formula.args[0]
    if formula.is_Pow:
        return formula.exp * log_of(formula.base)
    if formula.is_Add and formula.has(sp.Function) and all(map(_is_positive, formula.args)):
        return reduce(LogAddExp, map(log_of, formula.args))
    if isinstance(formula, Phi):
        return LogPhi(*formula.args)
    if isinstance(formula, sp.besseli | sp.besselk):
        return (LogBesselI if isinstance(formula, sp.besseli) else LogBesselK)(*formula.args)
    if isinstance(formula, Expit):
        return -LogAddExp(0, -formula.args[0])
    if isinstance(formula, GammaKernel | BetaKernel | ExpPhi):
        return log_of(formula.definition())
    if isinstance(formula, Pow1p):
        return formula.args[1] * Log1p(formula.args[0])
    if isinstance(formula, sp.gamma) and formula.args[0].is_positive:
        return sp.loggamma(*formula.args, evaluate=False)
    if formula.is_Rational:
        return sp.log(abs(formula)) if formula else -sp.oo
    return sp.log(formula if _is_positive(formula) else sp.Abs(formula, evaluate=False), evaluate=False)


def _is_positive(formula: Expr) -> bool:
    if formula.is_Mul:
        return all(map(_is_positive, formula.args))
    return isinstance(formula, _POSITIVE) or bool(formula.is_positive)
