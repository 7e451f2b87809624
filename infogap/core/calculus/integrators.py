"""sympy's antiderivatives. They are guesses, which the caller must differentiate back."""

from collections.abc import Callable
from functools import partial

import sympy as sp
from sympy import Expr, Symbol
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.integrals.manualintegrate import manualintegrate

Integrator = Callable[[Expr, Symbol], Expr]

INTEGRATORS = (manualintegrate, partial(sp.integrate, meijerg=True), partial(sp.integrate, meijerg=False))
# What a result of sympy's may hold, so that its limits can be found and every backend can evaluate it.
_USABLE = (
    *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.asin, sp.acos, sp.atan, HyperbolicFunction),
    *(sp.asinh, sp.acosh, sp.atanh, sp.erf, sp.erfc, sp.erfi, sp.gamma, sp.lowergamma, sp.uppergamma),
    *(sp.expint, sp.Ei, sp.besseli, sp.besselk),
)


def guess_by(integrator: Integrator, formula: Expr, variable: Symbol) -> Expr | None:
    """Its general case, if that is real and in usable functions."""
    found = integrator(formula, variable).replace(sp.Piecewise, lambda *cases: cases[0][0])
    if found.has(sp.Integral, sp.I, sp.RootSum, sp.zoo, sp.nan, sp.oo, -sp.oo):
        return None
    return found if all(isinstance(call, _USABLE) for call in found.atoms(sp.Function)) else None
