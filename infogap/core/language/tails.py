"""Atoms for the tails and densities that have no closed form in sympy's functions."""

from collections.abc import Callable

import sympy as sp
from sympy import Expr

from infogap.core.language.atoms import (
    COMPLEMENTS,
    Atom,
    BetaI,
    Expm1,
    GammaP,
    Kummer,
    Phi,
    Pow1p,
    integral_of,
)


class MarcumP(Atom):
    """The mean of GammaP(shape + J, z) over J ~ Poisson(mean), as MarcumP(shape, mean, z)."""

    def definition(self) -> Expr:
        return integral_of(self, 0, self.args[2])

    def derivative(self, index: int) -> Expr:
        shape, mean, z = self.args
        if index < 2:
            return super().derivative(index)
        if mean == 0:
            return GammaP(shape, z).derivative(1)
        bessel = sp.besseli(shape - 1, 2 * sp.sqrt(mean * z))
        return (z / mean) ** ((shape - 1) / 2) * sp.exp(-z - mean) * bessel


class MarcumQ(Atom):
    """1 − MarcumP(shape, mean, z): Marcum's Q function of that order, at √(2·mean) and √(2z)."""

    def definition(self) -> Expr:
        return integral_of(self, self.args[2], sp.oo, sign=-1)

    def derivative(self, index: int) -> Expr:
        return -MarcumP(*self.args).derivative(index)


class NoncentralBetaP(Atom):
    """NoncentralBetaP(p, q, mean, z, 1 − z), the mean of BetaI(p + J, q, z, 1 − z) for J ~ Poisson(mean)."""

    def definition(self) -> Expr:
        t = sp.Dummy("t", real=True)
        return sp.Integral(NoncentralBetaP(*self.args[:3], t, 1 - t).derivative(3), (t, 0, self.args[3]))

    def derivative(self, index: int) -> Expr:
        p, q, mean, z, rest = self.args
        if index != 3:
            return super().derivative(index)
        return BetaI(p, q, z, rest).derivative(2) * sp.exp(-mean) * Kummer(p + q, p, mean * z)


class NoncentralBetaQ(Atom):
    """1 − NoncentralBetaP(p, q, mean, z, 1 − z)."""

    def definition(self) -> Expr:
        t = sp.Dummy("t", real=True)
        return sp.Integral(NoncentralBetaP(*self.args[:3], 1 - t, t).derivative(3), (t, 0, self.args[4]))

    def derivative(self, index: int) -> Expr:
        return -NoncentralBetaP(*self.args).derivative(index)


class PlanckP(Atom):
    """The share of ∫ t^(n−1)/(exp(t) − 1) dt over t > 0 that lies below z, as PlanckP(n, z)."""

    def definition(self) -> Expr:
        return integral_of(self, 0, self.args[1])

    def derivative(self, index: int) -> Expr:
        n, z = self.args
        return z ** (n - 1) / (Expm1(z) * sp.gamma(n) * sp.zeta(n)) if index else super().derivative(index)


class PlanckQ(Atom):
    """1 − PlanckP(n, z)."""

    def definition(self) -> Expr:
        return integral_of(self, self.args[1], sp.oo, sign=-1)

    def derivative(self, index: int) -> Expr:
        return -PlanckP(*self.args).derivative(index)


class NoncentralT(Atom):
    """The cdf of the noncentral t distribution, as NoncentralT(df, nc, t)."""

    def definition(self) -> Expr:
        df, nc, t = self.args
        y = sp.Dummy("y", positive=True)
        return sp.Integral(Phi(t * y / sp.sqrt(df) - nc) * sp.exp(_log_chi_density(df, y)), (y, 0, sp.oo))

    def derivative(self, index: int) -> Expr:
        return NoncentralTDensity(*self.args).definition() if index == 2 else super().derivative(index)


class NoncentralTDensity(Atom):
    """NoncentralTDensity(df, nc, t), whose factors overflow long before it does."""

    elementary = True

    def definition(self) -> Expr:
        df, nc, t = self.args
        central = Pow1p(t**2 / df, -(df + 1) / 2) / (sp.sqrt(df) * sp.beta(df / 2, sp.S.Half))
        return central * sp.exp(LogChiMgf(df + 1, nc * t / sp.sqrt(df + t**2)) - nc**2 / 2)


class LogChiMgf(Atom):
    """The logarithm of the mean of exp(w·Y), where Y has the chi distribution, as LogChiMgf(df, w)."""

    def definition(self) -> Expr:
        df, w = self.args
        y = sp.Dummy("y", positive=True)
        return sp.log(sp.Integral(sp.exp(w * y + _log_chi_density(df, y)), (y, 0, sp.oo)))

    def derivative(self, index: int) -> Expr:
        df, w = self.args
        if index == 0:
            return super().derivative(index)
        log_mean = sp.log(2) / 2 + _log_gamma((df + 1) / 2) - _log_gamma(df / 2)
        return sp.exp(log_mean + LogChiMgf(df + 1, w) - self)


def _log_gamma(z: Expr) -> Expr:
    return sp.loggamma(z, evaluate=False)


def _log_chi_density(df: Expr, y: Expr) -> Expr:
    return (df - 1) * sp.log(y) - y**2 / 2 - (df / 2 - 1) * sp.log(2) - _log_gamma(df / 2)


class HyperbolicCdf(Atom):
    """The cdf of b·W + √W·Z, as HyperbolicCdf(p, rate, b, x).

    Z is standard normal, and W has a density in proportion to w^(p − 1)·exp(−(rate·w + 1/w)/2).
    """

    def definition(self) -> Expr:
        p, rate, b, x = self.args
        w = sp.Dummy("w", positive=True)
        weight = w ** (p - 1) * sp.exp(-(rate * w + 1 / w) / 2) / self._mass()
        return sp.Integral(weight * Phi((x - b * w) / sp.sqrt(w)), (w, 0, sp.oo))

    def derivative(self, index: int) -> Expr:
        p, rate, b, x = self.args
        if index < 3:
            return super().derivative(index)
        a, order = sp.sqrt(rate + b**2), p - sp.S.Half
        height = sp.exp(b * x) * (1 + x**2) ** (order / 2) * sp.besselk(order, a * sp.sqrt(1 + x**2))
        return sp.sqrt(2 / sp.pi) * height / (a**order * self._mass())

    def _mass(self) -> Expr:
        p, rate, *_ = self.args
        return sp.gamma(-p) / 2**p if rate == 0 else 2 * sp.besselk(p, sp.sqrt(rate)) / rate ** (p / 2)


class LandauP(Atom):
    """The cdf whose density has the Laplace transform s^s, differentiated, as LandauP(order, x)."""

    def definition(self) -> Expr:
        order, x = self.args
        return _zolotarev(lambda y: sp.exp(-y), x, order)

    def derivative(self, index: int) -> Expr:
        return LandauP(self.args[0] + 1, self.args[1]) if index else sp.S.Zero  # the order is a whole number


class LandauQ(Atom):
    """1 − LandauP(0, x)."""

    def definition(self) -> Expr:
        return _zolotarev(lambda y: -Expm1(-y), self.args[0], 0)

    def derivative(self, index: int) -> Expr:
        return -LandauP(1, *self.args)


def _zolotarev(function: Callable[[Expr], Expr], x: Expr, order: Expr | int) -> Expr:
    angle, z = sp.Dummy("t", positive=True), sp.Dummy(real=True)
    height = function(angle / sp.sin(angle) * sp.exp(-z - angle * sp.cot(angle)))
    return sp.Integral(sp.powsimp(height.diff(z, order)).xreplace({z: x}) / sp.pi, (angle, 0, sp.pi))


class BetaPowerMean(Atom):
    """The mean of (1 + z·T)^−c, where T has the distribution beta(a, b), as BetaPowerMean(a, b, c, z)."""

    is_positive = True

    def definition(self) -> Expr:
        a, b, c, z = self.args
        return sp.hyper([c, a], [a + b], -z)


class PartialTheta(Atom):
    """Σ q^(k·(k + step)) over k ≥ 0, differentiated `order` times, as PartialTheta(step, order, q)."""

    def definition(self) -> Expr:
        step, order, q = self.args
        k = sp.Dummy("k", integer=True, nonnegative=True)
        power = k * (k + step)
        return sp.Sum(sp.ff(power, order) * q ** (power - order), (k, 0, sp.oo))

    def derivative(self, index: int) -> Expr:
        step, order, q = self.args
        return PartialTheta(step, order + 1, q) if index == 2 else sp.S.Zero  # the others are whole numbers


class TukeyCdf(Atom):
    """The p at which (p^shape − (1 − p)^shape)/shape is x, as TukeyCdf(shape, x)."""

    @classmethod
    def eval(cls, shape: Expr, x: Expr) -> Expr | None:
        """At the ends of the support, where a ball cannot show it to be exactly 0 or 1."""
        return (1 + shape * x) / 2 if shape.is_positive and shape * x in (-1, 1) else None

    def definition(self) -> Expr:
        return sp.Function("tukey_lambda_cdf")(*self.args)  # sympy has nothing to write it with

    def derivative(self, index: int) -> Expr:
        shape, x = self.args
        if index == 0:
            return super().derivative(index)
        return 1 / (self ** (shape - 1) + TukeyCdf(shape, -x) ** (shape - 1))


COMPLEMENTS.update(
    {
        HyperbolicCdf: lambda p, rate, b, x: HyperbolicCdf(p, rate, -b, -x),
        MarcumP: MarcumQ,
        MarcumQ: MarcumP,
        NoncentralBetaP: NoncentralBetaQ,
        NoncentralBetaQ: NoncentralBetaP,
        NoncentralT: lambda df, nc, t: NoncentralT(df, -nc, -t),
        PlanckP: PlanckQ,
        PlanckQ: PlanckP,
        TukeyCdf: lambda shape, x: TukeyCdf(shape, -x),
    }
)
