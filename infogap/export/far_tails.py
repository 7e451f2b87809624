"""Where exported code, which has only float64, loses a tail."""

from collections.abc import Iterator

import numpy as np
import sympy as sp
from sympy import Expr, Symbol

from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.constants import nearest_float
from infogap.core.language.atoms import Between
from infogap.derive.notation import theta
from infogap.derive.paper.explicit import QUANTITIES, law_of, template
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.numeric.arrays.float64 import FLOAT64
from infogap.numeric.laws.ball_law import BallLaw

WARNING = (
    "Far tails: this code is plain float64. A tail or a density, or a factor of one, loses its digits below "
    "about 1e-308 and then becomes 0; what is computed from it may be 0, infinite or NaN. "
    "There, use infogap itself."
)
CANCELS = " It holds a difference: where that is 1e-n of its terms, n of the 16 digits are lost."

_SMALLEST = 2.3e-308
_REACH, _HALVINGS = 709.0, 64


def reach_of(quantity: Symbol, setting: Setting) -> str:
    """For a tail of a class without symbols, a sentence on the threshold past which it is lost."""
    law, kind = law_of(quantity, setting), QUANTITIES[quantity][1]
    formula, values = template(quantity, setting)
    if kind == "pdf" or law.free_symbols or sp.Tuple(formula, *values.values()).has(sp.Integral):
        return ""
    outwards = 1 if kind == "sf" else -1
    try:
        median, last = _crossings(formula, values, outwards)
        end = nearest_float(law.support[outwards > 0])
        if abs(last) > 1e300 or abs(last - end) <= 1e-12 * abs(end - median) < np.inf:
            return ""
        slack = 1e-3 * min(abs(last - median), abs(last - end))
        point = next(text for n in range(3, 18) if abs(float(text := f"{last:.{n}g}") - last) <= slack)
        size = BallLaw(law).values(sp.Rational(point), 1, [kind])[kind]
    except (Undecided, Unsupported):
        return ""
    return f" Do not trust it for theta {'>' if outwards > 0 else '<'} {point}, where it is about {size}."


def _crossings(formula: Expr, values: dict[Symbol, Expr], outwards: int) -> list[float]:
    """Where the tail, in float64, falls below one half and below the least normal number."""
    program = compile_formulas((formula,), (theta,))
    levels, low, high = np.array([0.5, _SMALLEST]), np.full(2, -_REACH), np.full(2, _REACH)
    with np.errstate(all="ignore"):
        tail = program.bind(
            FLOAT64, *(np.float64(nearest_float(values[name])) for name in program.parameters)
        )
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            found = tail(outwards * np.sinh(middle))[0]
            is_past = np.where(np.isnan(found), middle > 0, found < levels)
            low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
    return list(map(float, outwards * np.sinh(low)))


def is_difference(formula: Expr) -> bool:
    """Whether a factor is a sum of terms of both signs, other than a plain distance such as high − θ."""
    return any(
        isinstance(factor, Between) or (_has_both_signs(factor) and not factor.is_polynomial(theta))
        for factor in _factors(formula)
        if factor.has(theta)
    )


def _factors(formula: Expr) -> Iterator[Expr]:
    """Those of each case, and of each term of a sum."""
    yield formula
    if isinstance(formula, sp.Piecewise):
        for case in formula.args:
            yield from _factors(case.expr)
    elif formula.is_Add or formula.is_Mul or (formula.is_Pow and not formula.exp.is_negative):
        for part in formula.args[:1] if formula.is_Pow else formula.args:
            yield from _factors(part)


def _has_both_signs(total: Expr) -> bool:
    def is_negative(term: Expr) -> bool:  # Expm1 is negative in a tail, so −Expm1 is not
        flips = sum(type(factor).__name__ == "Expm1" for factor in sp.Mul.make_args(term))
        return bool(term.as_coeff_Mul()[0].is_negative) != bool(flips % 2)

    return bool(total.is_Add) and len(set(map(is_negative, total.args))) == 2
