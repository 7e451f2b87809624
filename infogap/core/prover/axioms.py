"""All that the solver is told about terms that are not polynomial. Each holds at every real argument.

An argument itself may have no value, as in a case that does not apply, and then nothing is said.
"""

from functools import lru_cache

import sympy as sp
from flint import arb
from sympy import Expr
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import narrow_ball, rational, sign_of
from infogap.core.balls.precision import working
from infogap.core.language.aggregates import Total
from infogap.core.language.atoms import Phi
from infogap.core.language.functions import domain, singularities, traits
from infogap.core.language.logic import Both, If, Iff, equal, ordered, rising, unequal
from infogap.core.prover.domains import wherever_defined
from infogap.errors import Undecided

MAX_ROOT = 12  # the solver stalls on a higher one
_ENCLOSURE_BITS, _MAX_MAGNITUDE = 200, 2_000


@lru_cache(maxsize=1 << 14)
def sign_facts(term: Expr) -> tuple[Boolean, ...]:
    """Its range and its sign, which cost the solver little."""
    found = _enclosure(term) if term.is_number else _assumed(term)
    known, defined = traits(term), domain(term)
    bounds = [(low, high) for low, high in ((known.low, term), (term, known.high)) if None not in (low, high)]
    if bounds:
        analytic = [rising(0, gap) if positive else unequal(gap, 0) for gap, positive in singularities(term)]
        found.append(_provided(analytic, [rising(*pair) for pair in bounds]))
        found += [_provided(defined, [ordered(*pair) for pair in bounds])] if defined else []
    if known.root is not None:
        found.append(_provided(defined, _same_sign(term, term.args[known.index] - known.root)))
    if isinstance(term, sp.exp):
        found += _same_sign(term - 1, term.args[0])
    if isinstance(term, sp.polygamma) and term.args[0].is_Integer and term.args[0] > 0:
        found.append(_provided(defined, [rising(0, (-1) ** (term.args[0] + 1) * term)]))
    return _guarded(term, [*found, *(_of_power(term) if term.is_Pow else ())])


def _guarded(term: Expr, facts: list[Boolean]) -> tuple[Boolean, ...]:
    return tuple(wherever_defined(sp.Tuple(*term.args), fact) for fact in facts)


def _enclosure(constant: Expr) -> list[Boolean]:
    try:
        enclosure = narrow_ball(constant, _ENCLOSURE_BITS)
    except (Unsupported, Undecided):
        return []
    if not arb(2) ** -_MAX_MAGNITUDE < enclosure.abs_upper() < arb(2) ** _MAX_MAGNITUDE:
        return [rising(*(0, constant)[::side])] if (side := sign_of(enclosure)) else []
    with working(_ENCLOSURE_BITS):
        return [ordered(rational(enclosure.lower()), constant, rational(enclosure.upper()))]


def _assumed(term: Expr) -> list[Boolean]:
    """What follows from the signs with which its symbols were declared."""
    if term.has(sp.Integral) or not any(symbol.is_nonnegative for symbol in term.free_symbols):
        return []
    return [rising(0, term)] if term.is_positive else [ordered(0, term)] if term.is_nonnegative else []


def _of_power(term: Expr) -> list[Boolean]:
    base, exponent = term.args
    found = [If(rising(0, base), rising(0, term))]
    if exponent.is_Integer and exponent.is_even and exponent > 0:
        found.append(ordered(0, term))
    if exponent.is_Rational and exponent.p == 1 and exponent.q <= MAX_ROOT:
        power = sp.Pow(term, exponent.q, evaluate=False)
        return [*found, If(ordered(0, base), Both(ordered(0, term), equal(power, base)))]
    return [*found, _provided([rising(0, base)], _same_sign(term - 1, (base - 1) * exponent))]


@lru_cache(maxsize=1 << 14)
def bounds(term: Expr) -> tuple[Boolean, ...]:
    """All that is known of one term: its sign, and a few tangents and identities."""
    is_unary = isinstance(term, sp.Function) and len(term.args) == 1
    return (*sign_facts(term), *_guarded(term, _of_function(term, term.args[0]) if is_unary else []))


def _of_function(term: Expr, z: Expr) -> list[Boolean]:
    if isinstance(term, sp.exp):
        return [
            ordered(1 + z, term),
            Iff(equal(term, 1 + z), equal(z, 0)),
            If(ordered(0, z), ordered(1 + z + z**2 / 2, term)),
        ]
    if isinstance(term, sp.log):
        return [If(rising(0, z), Both(ordered(term, z - 1), ordered(z - 1, sp.Mul(z, term, evaluate=False))))]
    if isinstance(term, sp.sin | sp.cos):
        found = [equal(sp.sin(z) ** 2 + sp.cos(z) ** 2, 1), ordered(sp.sin(z) ** 2, z**2)]
        found.append(Iff(equal(sp.sin(z), z), equal(z, 0)))
        phase = z if isinstance(term, sp.sin) else z + sp.pi / 2
        for turn, signed in enumerate((-term, term, -term), -1):
            found.append(If(rising(turn * sp.pi, phase, (turn + 1) * sp.pi), rising(0, signed)))
        return found
    if isinstance(term, sp.erfc):
        return [equal(term, 1 - sp.erf(z))]
    if isinstance(term, Phi):
        return [equal(term + Phi(-z), 1), *_same_sign(2 * term - 1, z)]
    if isinstance(term, sp.LambertW):
        return [If(ordered(-sp.exp(-1), z), equal(term * sp.exp(term, evaluate=False), z))]
    return [ordered(1, term)] if isinstance(term, sp.cosh) else []


def rule_of_signs(first: Expr, second: Expr) -> Boolean:
    product = sp.Mul(first, second, evaluate=False)
    signed = (
        If(rising(0, first), Both(*_same_sign(product, second))),
        If(rising(first, 0), Both(*_same_sign(product, -second))),
    )
    return Both(*signed, If(equal(first, 0), equal(product, 0)))


def relations(first: Expr, second: Expr) -> list[Boolean]:
    """What is known of two values of one function."""
    if isinstance(first, Total) and isinstance(second, Total) and first.args[0] == second.args[0]:
        return [If(equal(first.args[1], second.args[1]), equal(first, second))]
    if first.func != second.func or not isinstance(first, sp.Function | AppliedUndef | sp.Pow):
        return []
    if isinstance(first, sp.Piecewise) or len(first.args) != len(second.args):
        return []
    known = traits(first)
    if known.trend and known.index == -1 and first.args[:-1] == second.args[:-1]:
        y, z = (first.args[-1], second.args[-1])[:: known.trend]
        order = [Iff(rising(y, z), rising(first, second)), Iff(rising(z, y), rising(second, first))]
        return [_provided([*domain(first), *domain(second)], order)]
    return [If(Both(*map(equal, first.args, second.args)), equal(first, second))]


def _provided(conditions: list[Boolean], consequences: list[Boolean]) -> Boolean:
    return If(Both(*conditions), Both(*consequences)) if conditions else Both(*consequences)


def _same_sign(first: Expr, second: Expr) -> list[Boolean]:
    return [Iff(rising(0, first), rising(0, second)), Iff(rising(first, 0), rising(second, 0))]
