"""Exact constants as balls, and the means to keep sympy from misjudging one or multiplying it out.

sympy's `evalf` is no enclosure: it rounds a function's argument first, so log(1 + exp(-200)) comes out as 0,
and sympy then simplifies on that belief. `vetted` seals such a constant, whose value then comes from balls.
"""

import math
from functools import lru_cache
from typing import Any

import sympy as sp
from flint import arb, fmpq
from mpmath.libmp import from_float, from_man_exp
from sympy import Expr

from infogap.core.balls.compiler import Backend, Unsupported, evaluate
from infogap.core.balls.precision import SPARE_BITS, refined, working
from infogap.core.balls.real import BALLS
from infogap.core.language.atoms import Atom, Sealed
from infogap.core.language.expressions import bits_in
from infogap.errors import Undecided

CONSTANT_SPARE_BITS = 2 * SPARE_BITS  # a constant is cheap to evaluate again
_ROUGH_BITS, _HARMLESS_LOSS = 64, 8
_CODE_DIGITS = 21
_VAST = (sp.exp, sp.sinh, sp.cosh)  # real wherever their argument is, but perhaps too large for a ball
_MAX_BITS = 200_000  # of a number that exact algebra may form
_MAX_ROOT = 12  # the greatest order of an irrational root that sympy may simplify
# Past these first arguments, sympy writes out a huge factorial or a long polynomial.
_MAX_ORDER = {sp.gamma: 1_000, sp.loggamma: 1_000, sp.zeta: 200, sp.lowergamma: 200, sp.uppergamma: 200}
_MAX_ORDER |= dict.fromkeys((sp.besseli, sp.besselk), 50)  # mpmath's sums for these do not converge


def ball(constant: Expr, backend: Backend = BALLS) -> arb:
    """An enclosure of an exact constant, at the working precision."""
    if constant.is_Rational:
        return arb(constant.p) if constant.q == 1 else arb(fmpq(constant.p, constant.q))
    if constant is sp.oo or constant is -sp.oo:
        return arb.pos_inf() if constant is sp.oo else arb.neg_inf()
    return evaluate(constant, {}, backend)


def narrow_ball(constant: Expr, bits: int) -> arb:
    """An enclosure with `bits` right, if the cap on precision allows; nan if it is not shown to be real."""
    return refined(lambda: ball(constant), bits, CONSTANT_SPARE_BITS)


def nearest_float(constant: Expr) -> float:
    return float(narrow_ball(constant, 96))


def sign_of(value: arb) -> int | None:
    """None if the ball holds numbers of both signs."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None


def is_infinite(ball: arb) -> bool:
    return not ball.is_finite() and not ball.is_nan() and ball.is_exact()


def as_mpf(point: arb) -> Any:
    """A ball's midpoint in mpmath's raw form; nan if it is unbounded but no infinity."""
    if point.is_finite():
        return from_man_exp(*map(int, point.mid().man_exp()))
    return from_float(float(point) if is_infinite(point) else math.nan)


def rational(point: arb) -> Expr:
    """The exact value of a ball's midpoint."""
    mantissa, exponent = point.mid().man_exp()
    return sp.Integer(int(mantissa)) * sp.Integer(2) ** int(exponent)


def simplest_in(enclosure: arb) -> Expr | None:
    """The rational of least denominator in a ball, if it is far simpler than chance would give."""
    if enclosure.contains(0):
        return sp.S.Zero if enclosure.is_finite() else None
    if not arb(2) ** -4000 < abs(enclosure) < arb(2) ** 4000:
        return None
    rest, (p, q, p0, q0) = enclosure.mid().fmpq(), (1, 0, 0, 1)
    while True:  # q grows exponentially, and the continued fraction of the midpoint ends
        whole = rest.floor()
        p, q, p0, q0 = whole * p + p0, whole * q + q0, p, q
        if enclosure.rad() * q * q * 2**16 > 1:
            return None
        if rest == whole or enclosure.overlaps(arb(fmpq(p, q))):
            return sp.Rational(int(p), int(q))
        rest = 1 / (rest - whole)


class Constant(Sealed):
    """What sympy asks of its value and its sign is answered from balls."""

    __slots__ = ()

    def _ball(self, bits: int) -> arb:
        try:
            return narrow_ball(self, bits)
        except Unsupported:  # it is not real
            return arb.nan()

    def _eval_evalf(self, bits: int) -> Expr | None:
        enclosure = self._ball(bits + 8)
        if enclosure.rel_accuracy_bits() < bits:
            return None
        return sp.Float._new(as_mpf(enclosure), bits)

    def _ccode(self, printer: Any) -> str:
        """For sympy's code printers: in floating point, its definition would cancel."""
        return f"({printer._print(self.evalf(_CODE_DIGITS))})"

    _pythoncode = _numpycode = _lambdacode = _cxxcode = _fcode = _rcode = _octave = _julia = _ccode

    def _eval_is_extended_positive(self) -> bool | None:
        return self._has_sign(1)

    def _eval_is_extended_negative(self) -> bool | None:
        return self._has_sign(-1)

    def _has_sign(self, wanted: int) -> bool | None:
        found = sign_of(self._ball(2))
        return None if found is None else found == wanted


@lru_cache(maxsize=8192)
def vetted(value: Expr) -> Expr:
    """`value`, sealed if it is a constant that sympy evaluates wrongly. Its parts must be vetted already."""
    # sympy has no number for an atom, and so no belief about it.
    if value.is_Atom or not value.is_number or value.has(Atom, sp.Integral, sp.oo, -sp.oo):
        return value
    try:
        with working(_ROUGH_BITS):
            if ball(value).rel_accuracy_bits() >= _ROUGH_BITS - _HARMLESS_LOSS:
                return value
        truth = narrow_ball(value, _ROUGH_BITS)
    except (Unsupported, Undecided):
        return value
    if not truth.is_finite() and not (value.func in _VAST and narrow_ball(value.args[0], 2).is_finite()):
        return value
    # Of the sine or the exponential of a vast number balls know little, and sympy would ask for all its bits.
    if not truth.contains(0) and all(_is_evaluated_well(value, truth, digits) for digits in (2, 15)):
        return value
    return Constant(value.func, *value.args)


def _is_evaluated_well(value: Expr, truth: arb, digits: int) -> bool:
    estimate = value.evalf(digits)
    with working(_ROUGH_BITS):
        return bool(estimate.is_Float and abs(arb(estimate.num) / truth - 1) < arb(10) ** (1 - digits))


def guarded_call(function: Any, *arguments: Expr) -> Expr:
    """function(*arguments) as sympy simplifies it, unless that would form a huge number or a wrong one."""
    if function in (sp.Add, sp.Mul):
        return function(*arguments)
    if not _is_costly(function, arguments):
        result = function(*arguments)
        return result if result.is_Add or result.is_Mul else vetted(result)
    if all(argument.is_number for argument in arguments):
        return Constant(function, *arguments)
    if function is sp.Pow and (factor := abs(arguments[0].as_coeff_Mul()[0])) != 1:
        base, exponent = arguments
        return Constant(sp.Pow, factor, exponent) * guarded_call(sp.Pow, base / factor, exponent)
    return function(*arguments, evaluate=False)


def _is_costly(function: Any, arguments: tuple[Expr, ...]) -> bool:
    if function is sp.Pow:
        base, exponent = arguments
        if base in (0, 1) or not base.atoms(sp.Rational):
            return False
        if exponent.is_Rational and _is_exact_power(base, exponent):
            return False
        return not all(_is_small(part, base) for part in _rational_parts(exponent))
    if function is sp.exp:  # sympy turns exp(k·log(r)) into r^k
        products = (node for node in arguments[0].atoms(sp.Mul) if node.has(sp.log))
        return not all(_is_small(product.as_coeff_Mul()[0], product) for product in products)
    return function in _MAX_ORDER and arguments[0].is_Rational and abs(arguments[0]) > _MAX_ORDER[function]


def _rational_parts(exponent: Expr) -> list[Expr]:
    """The exponents that multiplying out a power would give to its base."""
    return [term for term in sp.Add.make_args(sp.expand_mul(exponent)) if term.is_Rational]


def _is_small(exponent: Expr, base: Expr) -> bool:
    return bool(exponent.q <= _MAX_ROOT and abs(exponent.p) * bits_in(base) <= _MAX_BITS)


def _is_exact_power(base: Expr, exponent: Expr) -> bool:
    if not (base.is_Rational and base > 0):
        return False
    if not _is_small(sp.S(exponent.p), base) or exponent.q > bits_in(base):
        return False
    return all(sp.integer_nthroot(part, exponent.q)[1] for part in (base.p, base.q))
