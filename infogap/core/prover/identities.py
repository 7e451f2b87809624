"""Identities by sympy simplification. The caller must have shown that both sides are defined."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import Supremum, Total
from infogap.core.language.atoms import unfold
from infogap.core.language.logic import SIGNS, Symmetric, conjuncts, expanded, names, substitute, untyped
from infogap.core.prover.smt import Transcript
from infogap.core.reading import vet

# Simplifying these needs case splits, which are the solver's job, or is not to be trusted.
_FROZEN = (sp.Piecewise, sp.sign, sp.Max, sp.Min, sp.Integral, AppliedUndef, Total)


def is_identity(
    statement: Boolean, equations: Sequence[Boolean], background: Sequence[Boolean], transcript: Transcript
) -> bool:
    """Whether the two sides of =, ≤ or ≥ simplify to the same, once the `equations` are put in.

    sympy may use the sign of each symbol that follows from the `background`.
    """
    statement = untyped(statement)
    if not isinstance(statement, sp.Eq | sp.Le | sp.Ge) or expanded(statement).has(Supremum):
        return False

    def signs_of(symbol: Symbol) -> dict[str, bool]:
        if any(symbol in names(each) for each in background):
            for assumption in ("positive", "negative", "nonnegative", "nonpositive"):
                test = SIGNS[assumption](symbol, 0, evaluate=False)
                if transcript.follows("sign", test, background, effort=2):
                    return {assumption: True}
        return {}

    parts = [expanded(part) for equation in equations for part in conjuncts(equation)]
    difference = substitute(expanded(statement.lhs - statement.rhs), definitions(parts))
    return vanishes(difference, signs_of, [part.args[0] for part in parts if isinstance(part, Symmetric)])


def definitions(hypotheses: Sequence[Boolean]) -> dict[Symbol, Expr]:
    """Symbols that equations give in terms of the other symbols."""
    found: dict[Symbol, Expr] = {}
    for hypothesis in hypotheses:
        equation = untyped(hypothesis)
        if not isinstance(equation, sp.Eq):
            continue
        difference = (equation.lhs - equation.rhs).xreplace(found)
        for symbol in (*equation.args, *sorted(difference.free_symbols, key=str)):
            rate = difference.coeff(symbol) if symbol.is_Symbol else sp.S.Zero
            rest = difference - rate * symbol
            if rate.is_Rational and rate != 0 and not rest.has(symbol):
                value = -rest / rate
                found = {name: old.xreplace({symbol: value}) for name, old in found.items()} | {symbol: value}
                break
    return found


def vanishes(
    difference: Expr, sign_of: Callable[[Symbol], dict[str, bool]], symmetric: Collection[Expr] = ()
) -> bool:
    """True if the difference simplifies to 0. `sign_of` gives the assumptions that are proved of a symbol."""
    difference = expanded(difference)
    difference = difference.xreplace({each: _scalar(each, symmetric) for each in difference.atoms(sp.Trace)})
    frozen = difference.atoms(*_FROZEN, sp.Trace, sp.Determinant)
    difference = unfold(difference.xreplace({term: sp.Dummy(real=True) for term in frozen}))
    if _is_rational(difference):
        return not _is_plainly_nonzero(difference) and _cancels(difference)
    difference = vet(difference)
    signed = {symbol: sp.Dummy(real=True, **sign_of(symbol)) for symbol in difference.free_symbols}
    return any(form == 0 for form in _forms(difference.xreplace(signed)))


def _is_rational(term: Expr) -> bool:
    if term.is_Add or term.is_Mul or (term.is_Pow and term.exp.is_Integer):
        return all(map(_is_rational, term.args))
    return bool(term.is_Symbol or term.is_Rational)


def _cancels(rational: Expr) -> bool:
    """In sympy's sparse polynomials, which multiply out far faster than its expressions."""
    field = sp.field(sorted(rational.free_symbols, key=sp.default_sort_key), sp.QQ)[0]
    return bool(field.from_expr(rational) == 0)


def _is_plainly_nonzero(rational: Expr) -> bool:
    """One value is much cheaper than a failed cancellation."""
    symbols = sorted(rational.free_symbols, key=sp.default_sort_key)
    value = rational.xreplace({symbol: sp.Rational(2 * i + 3, i * i + 7) for i, symbol in enumerate(symbols)})
    return bool(value.is_Rational and value != 0)


def _forms(term: Expr) -> Iterator[Expr]:
    """Cheapest first. No `force`: each rewriting holds on the branch that the assumptions allow."""
    term = term.replace(sp.erfc, lambda z: 1 - sp.erf(z))
    term = term.replace(sp.loggamma, lambda z: sp.log(sp.gamma(z)))  # z > 0 is its domain here
    term = term.replace(sp.uppergamma, lambda s, z: sp.gamma(s) - sp.lowergamma(s, z))
    for lower in sorted(term.atoms(sp.lowergamma), key=lambda each: each.args[0].as_coeff_Add()[0]):
        s, z = lower.args  # raised, since a lowered order might leave the domain
        if term.has(higher := sp.lowergamma(s + 1, z)):
            term = term.xreplace({lower: (higher + z**s * sp.exp(-z)) / s})
    yield (opened := sp.expand(sp.expand_func(term)))
    yield sp.expand(sp.together(opened).as_numer_denom()[0])
    if term.has(sp.log):
        logs = term.replace(sp.atanh, lambda z: sp.log((1 + z) / (1 - z)) / 2)
        yield sp.together(sp.expand(logs.replace(sp.log, lambda z: _log_of_size(sp.factor(z)))))
    yield sp.simplify(term)
    yield sp.simplify(opened)
    yield sp.simplify(sp.expand_trig(term).rewrite(sp.exp))
    if term.has(sp.asinh, sp.acosh, sp.atanh, sp.acos):
        yield sp.simplify(term.rewrite(sp.asin) if term.has(sp.acos) else term.rewrite(sp.log))


def _log_of_size(term: Expr) -> Expr:
    """log |term|, for a real term that is not 0. Unlike log, it splits whatever the signs of the factors."""
    if term.is_Mul:
        return sp.Add(*map(_log_of_size, term.args))
    if term.is_Pow and term.exp.is_Rational:
        return term.exp * _log_of_size(term.base)
    return _log_of_size(sp.factor(term.args[0])) if isinstance(term, sp.Abs) else sp.log(abs(term))


def _scalar(trace: Any, symmetric: Collection[Expr]) -> Expr:
    """A 1×1 matrix product, multiplied out. Each term equals its transpose, so one of the two is chosen."""
    if trace.arg.shape != (1, 1):
        return trace
    untransposed = {sp.Transpose(matrix): matrix for matrix in symmetric}
    product = trace.arg.doit().expand().doit()
    result = sp.S.Zero
    for term in product.args if isinstance(product, sp.MatAdd) else [product]:
        factor, matrices = term.as_coeff_mmul()
        both = (each.doit().xreplace(untransposed) for each in (matrices, matrices.T))
        result += factor * sp.Trace(min(both, key=sp.default_sort_key))
    return result
