"""Arb balls. A result encloses the true value at each point of its arguments where there is one, or is nan.

Comparisons have three values: True, False, and None where the balls overlap.
"""

import math
from collections.abc import Callable
from functools import partial, reduce

from flint import arb, fmpq

from infogap.core.balls import bessel, incomplete, landau, normal_mixtures, sums, tukey
from infogap.core.balls.compiler import Backend, evaluate
from infogap.core.balls.enclosing import is_narrow, monotone
from infogap.core.balls.opaque import Opaque

Truth = bool | None


def integer_power(base: arb, exponent: int) -> arb:
    """By multiplication, because `ball ** n` is nan for a ball around 0."""
    if exponent == 1:
        return base
    half = integer_power(base, exponent // 2)
    square = (half * half).nonnegative_part()
    return square * base if exponent % 2 else square


def log_add_exp(first: arb, second: arb) -> arb:
    high, low = (first, second) if first.mid() >= second.mid() else (second, first)
    gap = low - high
    if gap.rad() > 1 and gap.is_finite():  # the exponential of so wide a ball may reach below −1
        return high.max(low) + arb(0).union((-gap.abs_lower()).exp().log1p())
    return high + gap.exp().log1p()


def _power(base: arb, exponent: arb) -> arb:
    if exponent > 0 and base.is_finite() and base.contains(0) and not exponent.is_integer():
        top = base.upper()
        return top if top.is_zero() else arb(0).union(top**exponent).nonnegative_part()
    if 0 < exponent < 2**64 and exponent.is_integer() and base.contains(0):
        return integer_power(base, int(exponent.unique_fmpz()))
    return base**exponent if is_narrow(base) or not base > 0 else monotone(lambda z: z**exponent, base)


def _sqrt(z: arb) -> arb:
    return (z.nonnegative_part() if z.is_finite() and z.contains(0) else z).sqrt()


def _log_phi(z: arb) -> arb:
    def at_point(point: arb) -> arb:
        if point > 0:
            return (-sums.phi(-point)).log1p()
        if not point < -1e6:
            return sums.phi(point).log()
        half, y = arb(0.5), point * point / 2  # Φ itself may be past the range of a ball
        return (y.hypgeom_u(half, half) / (2 * arb.const_sqrt_pi())).log() - y

    return monotone(at_point, z)


def _expit(z: arb) -> arb:
    return monotone(_expit_at, z)


def _expit_at(t: arb) -> arb:
    if t < 0:
        odds = t.exp()
        return odds / (1 + odds)
    return 1 / (1 + (-t).exp())


def _pow1p(z: arb, exponent: arb) -> arb:
    return (exponent * z.log1p()).exp() if abs(z) < 0.5 else _power(1 + z, exponent)


def _lambert_w(z: arb, branch: arb | int = 0) -> arb:
    return z.lambertw(int(arb(branch).unique_fmpz()))


def _upper_gamma(shape: arb, z: arb) -> arb:
    if shape > 0:
        return incomplete.gamma_q(shape, z) * shape.gamma() if z >= 0 else z.gamma_upper(shape)
    return _on_positives(lambda point: point.gamma_upper(shape), z)


def _lower_gamma(shape: arb, z: arb) -> arb:
    return incomplete.gamma_p(shape, z) * shape.gamma() if shape > 0 and z >= 0 else z.gamma_lower(shape)


def _on_positives(function: Callable[[arb], arb], z: arb) -> arb:
    """For a function that is monotone where z > 0."""
    return monotone(function, z) if z > 0 else function(z)


def _polygamma(order: arb, z: arb) -> arb:
    count = int(order.unique_fmpz())
    if count == 0:
        return _on_positives(arb.digamma, z)
    return (-1) ** (count + 1) * math.factorial(count) * _on_positives((order + 1).zeta, z)


def _gamma_kernel(shape: arb, z: arb) -> arb:
    if z > 0:
        return incomplete.gamma_kernel(shape, z)
    return _power(z, shape) * (-z).exp() * shape.rgamma()


def _beta(p: arb, q: arb) -> arb:
    return p.gamma() * q.gamma() * (p + q).rgamma()


def _beta_kernel(p: arb, q: arb, z: arb, rest: arb) -> arb:
    if z > 0 and rest > 0:
        return incomplete.beta_kernel(p, q, z, rest)
    return _power(z, p) * _power(rest, q) / _beta(p, q)


def _between(cdf_left: arb, sf_left: arb, cdf_right: arb, sf_right: arb) -> arb:
    return cdf_right - cdf_left if cdf_right.mid() < sf_left.mid() else sf_left - sf_right


def _less(left: arb, right: arb) -> Truth:
    return True if left < right else False if left >= right else None


def _equal(left: arb, right: arb) -> Truth:
    return True if left == right else False if left != right else None


def _negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _both(*truths: Truth) -> Truth:
    return False if False in truths else None if None in truths else True


def _choose(*cases: Callable[[], arb]) -> arb:
    """The hull of every branch that may apply."""
    possible = []
    for test, value in zip(cases[::2], cases[1::2], strict=True):
        holds = test()
        if holds is not False:
            possible.append(value())
        if holds is True:
            return reduce(arb.union, possible)
    return arb.nan()


_AS_IN_ARB = (
    "exp log sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh coth sech csch asinh acosh atanh"
)

BALLS: Backend = {
    **{name: getattr(arb, name) for name in (*_AS_IN_ARB.split(), "gamma", "zeta")},
    **{name: partial(monotone, getattr(arb, name)) for name in ("erf", "erfc", "erfi")},
    "number": lambda p, q: arb(p) if q == 1 else arb(fmpq(p, q)),
    "sealed": lambda c: c.enclose() if isinstance(c, Opaque) else evaluate(c.definition(), {}, BALLS),
    "pi": arb.pi,
    "euler": arb.const_euler,
    "infinity": arb.pos_inf,
    "total": lambda *terms: sum(terms),
    "power": _power,
    "sqrt": _sqrt,
    "integer_power": integer_power,
    "less": _less,
    "less_equal": lambda left, right: _negate(_less(right, left)),
    "equal": _equal,
    "unequal": lambda left, right: _negate(_equal(left, right)),
    "negate": _negate,
    "both": _both,
    "either": lambda *truths: _negate(_both(*map(_negate, truths))),
    "choose": _choose,
    "Abs": abs,
    "Min": lambda *values: reduce(arb.min, values),
    "Max": lambda *values: reduce(arb.max, values),
    "loggamma": arb.lgamma,
    "polygamma": _polygamma,
    "sign": arb.sgn,
    "beta": _beta,
    "lowergamma": _lower_gamma,
    "uppergamma": _upper_gamma,
    "besseli": bessel.bessel_i,
    "besselk": bessel.bessel_k,
    "expint": lambda order, z: _on_positives(lambda point: point.expint(order), z),
    "Ei": lambda z: z.ei() if z.contains(0) else monotone(arb.ei, z),
    "LambertW": _lambert_w,
    "LargeGamma": arb.gamma,
    "Phi": sums.phi,
    "LogPhi": _log_phi,
    "Probit": partial(monotone, lambda p: -arb(2).sqrt() * (2 * p).erfcinv()),
    "ExpPhi": lambda c, w, _: c.exp() * sums.phi(w),
    "SkewPhi": sums.skew_phi,
    "GammaP": incomplete.gamma_p,
    "GammaQ": incomplete.gamma_q,
    "GammaKernel": _gamma_kernel,
    "BetaI": incomplete.beta_i,
    "BetaKernel": _beta_kernel,
    "MarcumP": sums.marcum_p,
    "MarcumQ": sums.marcum_q,
    "NoncentralBetaP": sums.noncentral_beta_p,
    "NoncentralBetaQ": sums.noncentral_beta_q,
    "NoncentralT": normal_mixtures.noncentral_t,
    "NoncentralTDensity": normal_mixtures.noncentral_t_density,
    "HyperbolicCdf": normal_mixtures.hyperbolic_cdf,
    "LogChiMgf": normal_mixtures.log_chi_mgf,
    "PlanckP": sums.planck_p,
    "PlanckQ": sums.planck_q,
    "PartialTheta": sums.partial_theta,
    "TukeyCdf": tukey.tukey_cdf,
    "BetaPowerMean": sums.beta_power_mean,
    "LandauP": landau.landau_p,
    "LandauQ": landau.landau_q,
    "Kummer": incomplete.kummer,
    "ScaledBesselI": bessel.scaled_bessel_i,
    "LogBesselI": partial(bessel.logarithm, 1),
    "LogBesselK": partial(bessel.logarithm, -1),
    "Expit": _expit,
    "CauchyCdf": partial(monotone, lambda z: arb.atan2(arb(1), -z) / arb.pi()),
    "Expm1": arb.expm1,
    "Log1p": arb.log1p,
    "Pow1p": _pow1p,
    "LogAddExp": log_add_exp,
    "Between": _between,
}
