"""All that the solver is told about terms that are not polynomial. Each holds at every real argument."""

import sympy as sp
from sympy import Expr
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from infogap.core.language.atoms import Phi
from infogap.core.language.logic import Both, If, Iff, equal, ordered, rising
from infogap.core.prover.counterexamples import enclosure

_RISING = (sp.exp, sp.sinh, sp.tanh, sp.atan, sp.asinh, sp.erf, Phi)
_ODD = (sp.sinh, sp.tanh, sp.atan, sp.asinh, sp.erf)
_MAX_ROOT = 200


def bounds(term: Expr) -> list[Boolean]:
    """What is known of one term."""
    found = []
    if not term.free_symbols and (ends := enclosure(term)):
        found.append(ordered(ends[0], term, ends[1]))
    if term.is_Pow:
        base, exponent = term.args
        found.append(If(rising(0, base), rising(0, term)))
        if exponent.is_Integer and exponent.is_even and exponent > 0:
            found.append(ordered(0, term))
        if exponent.is_Rational and exponent.p == 1 and exponent.q <= _MAX_ROOT:
            power = sp.Pow(term, exponent.q, evaluate=False)
            found.append(If(ordered(0, base), Both(ordered(0, term), equal(power, base))))
    elif isinstance(term, sp.Function) and len(term.args) == 1:
        found += _of_function(term, term.args[0])
    return found


def _of_function(term: Expr, z: Expr) -> list[Boolean]:
    found = _same_sign(term, z) if isinstance(term, _ODD) else []
    if isinstance(term, sp.exp):
        found += [rising(0, term), ordered(1 + z, term), *_same_sign(term - 1, z)]
        found += [Iff(equal(term, 1 + z), equal(z, 0)), If(ordered(0, z), ordered(1 + z + z**2 / 2, term))]
        found.append(ordered(-sp.exp(-1), z * term))  # so lambertw(z·exp(z)) is defined
    elif isinstance(term, sp.log):
        tangents = Both(ordered(term, z - 1), ordered(z - 1, sp.Mul(z, term, evaluate=False)))
        found.append(If(rising(0, z), Both(tangents, *_same_sign(term, z - 1))))
    elif isinstance(term, sp.sin | sp.cos):
        found.append(equal(sp.sin(z) ** 2 + sp.cos(z) ** 2, 1))
        found += [ordered(sp.sin(z) ** 2, z**2), Iff(equal(sp.sin(z), z), equal(z, 0))]
        phase = z if isinstance(term, sp.sin) else z + sp.pi / 2
        for turn, signed in enumerate((-term, term, -term), -1):
            found.append(If(rising(turn * sp.pi, phase, (turn + 1) * sp.pi), rising(0, signed)))
    elif isinstance(term, sp.tanh | sp.erf):
        found.append(rising(-1, term, 1))
    elif isinstance(term, sp.erfc):
        found += [rising(0, term, 2), equal(term, 1 - sp.erf(z))]
    elif isinstance(term, Phi):
        found += [rising(0, term, 1), equal(term + Phi(-z), 1), *_same_sign(2 * term - 1, z)]
    elif isinstance(term, sp.cosh):
        found.append(ordered(1, term))
    elif isinstance(term, sp.atan):
        found.append(rising(-sp.pi, 2 * term, sp.pi))
    elif isinstance(term, sp.gamma):
        found.append(If(rising(0, z), rising(0, term)))
    elif isinstance(term, sp.LambertW):
        found.append(If(ordered(-sp.exp(-1), z), equal(term * sp.exp(term, evaluate=False), z)))
    return found


def rule_of_signs(first: Expr, second: Expr) -> Boolean:
    product = sp.Mul(first, second, evaluate=False)
    signed = (
        If(rising(0, first), Both(*_same_sign(product, second))),
        If(rising(first, 0), Both(*_same_sign(product, -second))),
    )
    return Both(*signed, If(equal(first, 0), equal(product, 0)))


def _same_sign(first: Expr, second: Expr) -> list[Boolean]:
    return [Iff(rising(0, first), rising(0, second)), Iff(rising(first, 0), rising(second, 0))]


def relations(first: Expr, second: Expr) -> list[Boolean]:
    """What is known of two values of one function."""
    if first.func != second.func or not isinstance(first, sp.Function | AppliedUndef | sp.Pow):
        return []
    if isinstance(first, sp.Piecewise) or len(first.args) != len(second.args):
        return []
    if isinstance(first, (*_RISING, sp.log)):
        (y,), (z,) = first.args, second.args
        order = Both(Iff(rising(y, z), rising(first, second)), Iff(rising(z, y), rising(second, first)))
        return [If(Both(rising(0, y), rising(0, z)), order) if isinstance(first, sp.log) else order]
    return [If(Both(*map(equal, first.args, second.args)), equal(first, second))]
