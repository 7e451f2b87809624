"""The standard laws that most families are a change of variable away from.

Each takes the standard variable as a rising function of x, and `falling` turns one round.
`slope` is that function's derivative, for where sympy's own would cancel or be untidy.
"""

from sympy import Expr, erf, exp, sqrt

from infogap.core.language.atoms import (
    BetaI,
    BetaKernel,
    Expm1,
    GammaKernel,
    GammaP,
    GammaQ,
    Kummer,
    Log1p,
    Phi,
    Pow1p,
)
from infogap.core.language.tails import NoncentralBetaP, NoncentralBetaQ
from infogap.derive.laws.family import Piece, tails
from infogap.derive.notation import x


def falling(piece: Piece) -> Piece:
    """The piece for a standard variable that falls as x rises."""
    return Piece(piece.sf, piece.cdf, -piece.pdf)


def normal_in(z: Expr, slope: Expr | None = None) -> Piece:
    return tails(Phi(z), Phi(-z), None if slope is None else Phi(z).derivative(0) * slope)


def half_normal_in(z: Expr) -> Piece:
    return tails(erf(z / sqrt(2)), 2 * Phi(-z), 2 * Phi(z).diff(x))


def exponential_in(hazard: Expr) -> Piece:
    return tails(-Expm1(-hazard), exp(-hazard))


def lomax_in(shape: Expr, z: Expr) -> Piece:
    return tails(-Expm1(-shape * Log1p(z)), Pow1p(z, -shape), shape * Pow1p(z, -shape - 1) * z.diff(x))


def gamma_in(shape: Expr, z: Expr) -> Piece:
    return tails(GammaP(shape, z), GammaQ(shape, z), GammaKernel(shape, z) * (z.diff(x) / z))


def beta_in(p: Expr, q: Expr, z: Expr, rest: Expr, logit_slope: Expr) -> Piece:
    """`rest` is 1 − z, and `logit_slope` the derivative of log(z/rest)."""
    return tails(BetaI(p, q, z, rest), BetaI(q, p, rest, z), BetaKernel(p, q, z, rest) * logit_slope)


def noncentral_beta_in(p: Expr, q: Expr, mean: Expr, z: Expr, rest: Expr, logit_slope: Expr) -> Piece:
    """As `beta_in`, with a Poisson count of that mean added to p."""
    pdf = BetaKernel(p, q, z, rest) * logit_slope * exp(-mean) * Kummer(p + q, p, mean * z)
    return tails(NoncentralBetaP(p, q, mean, z, rest), NoncentralBetaQ(p, q, mean, z, rest), pdf)
