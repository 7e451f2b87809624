"""sympy's antiderivatives. They are guesses, which the caller must differentiate back."""

from collections.abc import Callable
from functools import partial

import sympy as sp
from sympy import Expr, Symbol
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.integrals.manualintegrate import manualintegrate

from infogap.core.language.expressions import bits_in

Integrator = Callable[[Expr, Symbol], Expr]

_MAX_BITS = 12  # of an exponent that sympy may see as a number
INTEGRATORS = (manualintegrate, partial(sp.integrate, meijerg=True), partial(sp.integrate, meijerg=False))
# What a result of sympy's may hold, so that its limits can be found and every backend can evaluate it.
_USABLE = (
    *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.asin, sp.acos, sp.atan, HyperbolicFunction),
    *(sp.asinh, sp.acosh, sp.atanh, sp.erf, sp.erfc, sp.erfi, sp.gamma, sp.lowergamma, sp.uppergamma),
    *(sp.expint, sp.Ei, sp.besseli, sp.besselk),
)


def guess_by(integrator: Integrator, formula: Expr, variable: Symbol) -> Expr | None:
    """Its general case, if that is real and in usable functions."""
    # sympy would make x^(p/q) a dense polynomial of degree p in a root of x, in a step that nothing can stop.
    long = {
        power.exp
        for power in formula.atoms(sp.Pow)
        if power.exp.is_Rational and bits_in(power.exp) > _MAX_BITS
    }
    names = {exponent: sp.sign(exponent) * sp.Dummy(positive=True) for exponent in sorted(long)}
    general = formula.replace(lambda z: z.is_Pow and z.exp in names, lambda z: z.base ** names[z.exp])
    found = integrator(general, variable).replace(sp.Piecewise, lambda *cases: cases[0][0])
    found = found.xreplace({abs(name): abs(exponent) for exponent, name in names.items()})
    if found.has(sp.Integral, sp.I, sp.RootSum, sp.zoo, sp.nan, sp.oo, -sp.oo):
        return None
    return found if all(isinstance(call, _USABLE) for call in found.atoms(sp.Function)) else None
