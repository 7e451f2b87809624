"""The logarithm of a density on one segment: at a ball, as a Taylor series, and asymptotically."""

from functools import lru_cache, reduce

import sympy as sp
from flint import arb, arb_series
from sympy import Expr

from infogap.core.balls import landau
from infogap.core.balls.series import SERIES, taylor_coefficients
from infogap.core.calculus.expansions import Expansion
from infogap.core.calculus.quadrature import INTEGRATING_SERIES
from infogap.core.language.atoms import Atom, Expm1, Log1p, LogAddExp, ScaledBesselI
from infogap.core.language.logarithms import log_of
from infogap.core.language.tails import LandauP
from infogap.derive.laws.family import Piece
from infogap.derive.laws.law import density_terms
from infogap.derive.notation import x
from infogap.numeric.laws.ball_law import BallLaw


class LogLandau(Atom):
    """The log of Landau's density, whose own series is useless where that falls doubly exponentially."""

    def definition(self) -> Expr:
        return sp.log(LandauP(1, *self.args))


def _log_landau(z: arb_series) -> arb_series:
    if not (z[0].is_finite() and z[0].mid() < -2 and z[0].rad() * (-z[0].mid()).exp() > 0.25):
        return SERIES["LandauP"](arb(1), z).log()
    value, slope = landau.log_density(z[0])
    return arb_series([value, slope * z[1]], prec=min(z.prec, 2))


_SERIES = {**INTEGRATING_SERIES, "LogLandau": _log_landau}


class LogDensity:
    def __init__(self, law: BallLaw, segment: int) -> None:
        self.law, self.piece = law, law.segments.piece(segment)
        self.formula = log_formula(self.piece)

    def at(self, point: arb) -> arb:
        return self.law.evaluate((self.formula,), point)[0]

    def density(self, point: arb) -> arb:
        return self.law.evaluate((self.piece.pdf,), point)[0]

    def taylor(self, centre: arb, terms: int, scale: int = 0) -> list[arb]:
        """Taylor coefficients in x, or with a `scale` of ±1 in the y of x = ±exp(y); nan if none exist."""
        formula = _with_log_landau(_in_log_scale(self.formula, scale) if scale else self.formula)
        return taylor_coefficients(
            lambda series: self.law.evaluate((formula,), series, _SERIES)[0], centre, terms
        )

    def expansion(self, variable: Expansion, *, derivative: bool = False) -> Expansion:
        return self.law.expansion(_derivative(self.formula) if derivative else self.formula, variable)

    def exact_derivative(self, variable: Expr) -> Expr:
        return self.law.exactly(_derivative(self.formula), variable)


@lru_cache(maxsize=4096)
def log_formula(piece: Piece) -> Expr:
    """The log of a piece's density, which must not be 0 throughout."""

    def hides_factors(node: Expr) -> bool:
        keeps_digits = isinstance(node, Expm1 | Log1p | LogAddExp | ScaledBesselI)
        return isinstance(node, Atom) and node.elementary and not keeps_digits and node.has(x)

    terms = density_terms(piece)
    while any(term.find(hides_factors) for term in terms):
        terms = tuple(term.replace(hides_factors, lambda atom: atom.definition()) for term in terms)
    return reduce(LogAddExp, map(log_of, terms))


class _LogSize(sp.Function):
    """log |f|, whose derivative is f′/f. sympy's own would bring in sign(f)."""

    @classmethod
    def eval(cls, f: Expr) -> Expr | None:
        return cls(*f.args) if isinstance(f, sp.Abs) else None

    def fdiff(self, argindex: int = 1) -> Expr:
        return 1 / self.args[0]


@lru_cache(maxsize=1024)
def _derivative(formula: Expr) -> Expr:
    """The bars must come back: the derivative of a mixture's logarithm holds the values of its terms."""
    hidden = formula.replace(
        lambda node: isinstance(node, sp.log) and isinstance(node.args[0], sp.Abs),
        lambda node: _LogSize(*node.args),
    )
    return hidden.diff(x).replace(_LogSize, lambda f: sp.log(sp.Abs(f, evaluate=False), evaluate=False))


@lru_cache(maxsize=1024)
def _in_log_scale(formula: Expr, sign: int) -> Expr:
    """Power laws become linear, so one expansion can span many orders of magnitude."""
    scaled = formula.xreplace({x: sign * sp.exp(x)})
    return scaled.replace(lambda node: isinstance(node, sp.log), _pushed_in)


@lru_cache(maxsize=1024)
def _with_log_landau(formula: Expr) -> Expr:
    densities = (node for node in formula.atoms(LandauP) if node.args[0] == 1 and node.has(x))
    return formula.xreplace({log_of(node): LogLandau(node.args[1]) for node in densities})


def _pushed_in(logarithm: Expr) -> Expr:
    (argument,) = logarithm.args
    return log_of(argument.args[0] if isinstance(argument, sp.Abs) else argument)
