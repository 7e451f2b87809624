"""The expansion of a formula, from a rule for each function that says where its remainder lies."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from itertools import accumulate

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls import bessel
from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.core.balls.signs import compare
from infogap.core.calculus.expansions import (
    ORDER,
    PARAMETERS,
    Coefficient,
    Expansion,
    NoExpansion,
    Z,
    approach,
    exactly,
)
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.language.atoms import Atom, GammaP, GammaQ, LogAddExp, LogPhi, Phi, gamma
from infogap.core.language.functions import PLAINER
from infogap.core.language.logic import x
from infogap.core.language.tails import LandauP, TukeyCdf
from infogap.errors import Undecided

_ZERO_TO_ONE = arb(0.5, 0.5)
_MAX_TERMS = 12


def expand(formula: Expr, variable: Expansion, constant: Callable[[Expr], Coefficient]) -> Expansion:
    """The expansion of a formula in x. `constant` evaluates the parts that are free of x."""

    @cache
    def expansion(node: Expr) -> Expansion:
        if node == x:
            return variable
        if not node.has(x):
            return variable.constant(constant(node))
        if node.is_Add or node.is_Mul:
            return reduce(Expansion.__add__ if node.is_Add else Expansion.__mul__, map(expansion, node.args))
        if node.is_Pow:
            if node.exp.has(x):
                return (expansion(node.exp) * expansion(node.base).log()).exp()
            return expansion(node.base).power(constant(node.exp))
        if node.func in _RULES:
            return _RULES[node.func](*map(expansion, node.args))
        if isinstance(node, Atom) and node.elementary:
            return expansion(node.definition())
        if isinstance(node, sp.functions.elementary.hyperbolic.HyperbolicFunction):
            return expansion(node.func(Z).rewrite(sp.exp).xreplace({Z: node.args[0]}))
        if node.func in PLAINER:
            return expansion(PLAINER[node.func](*node.args))
        *fixed, last = node.args
        if node.is_Function and not any(part.has(x) for part in fixed):
            return expansion(last).compose(node.func(*PARAMETERS[: len(fixed)], Z), *map(constant, fixed))
        raise NoExpansion(f"no rule for {node.func.__name__}")

    with undecided_if_sympy_fails(NoExpansion):
        return expansion(formula)


def exact_limit(formula: Expr, edge: Expr, side: int) -> Expr | None:
    """Of a formula in x alone, from above the edge if `side` is 1; None if its expansion does not give it."""
    with suppress(Undecided, Unsupported), working(FIRST_BITS):
        return expand(formula, approach(edge, side), exactly).limit().exact
    return None


def log_add_exp(first: Expansion, second: Expansion) -> Expansion:
    gap = second - first
    if gap.growth > 0 and gap.terms[0][1].ball > 0:
        first, gap = second, -gap
    return first + (first.constant(1) + gap.exp()).log()


def _reciprocal(z: Expansion) -> Expansion:
    return z.power(exactly(-1))


def _log_phi(z: Expansion) -> Expansion:
    if z.growth <= 0 or z.factor > 0:
        return _phi(z).log()
    # Mills' ratio: for y > 0, Φ(−y)·y/φ(y) = 1 − 1/y² + 3/y⁴ − …, which errs by a part of its next term.
    inverse, series = _reciprocal(z * z), z.constant(Coefficient(_ZERO_TO_ONE))
    for k in range(ORDER.get() - 1, 0, -1):
        series = z.constant(1) + inverse * series * z.constant(1 - 2 * k)
    return z * z * z.constant(-sp.S.Half) - (-z).log() + z.constant(-sp.log(2 * sp.pi) / 2) + series.log()


def _phi(z: Expansion) -> Expansion:
    if z.growth <= 0:
        return z.compose(Phi(Z))
    tail = _log_phi(-abs(z)).exp()
    return tail if z.factor < 0 else z.constant(1) - tail


def _atan(z: Expansion) -> Expansion:
    if z.growth <= 0:
        return z.compose(sp.atan(Z))
    inverse = _reciprocal(z)
    return z.constant(sp.pi / 2 if z.factor > 0 else -sp.pi / 2) - inverse.compose(sp.atan(Z))


def _asinh(z: Expansion) -> Expansion:
    if z.growth <= 0:
        return z.compose(sp.asinh(Z))
    return expand(PLAINER[sp.asinh](x), abs(z), exactly) * z.constant(1 if z.factor > 0 else -1)


def _tukey_cdf(shape: Expansion, z: Expansion) -> Expansion:
    """A tail p has p^shape = shape·z + (1 − p)^shape. Each pass through that sharpens a rough bound on p."""
    power, one = _constant_value(shape), z.constant(1)
    gap = one + shape * z
    if z.factor > 0 and (z.growth > 0 or (one - shape * z).growth < 0):
        return one - _tukey_cdf(shape, -z)
    if not (z.factor < 0 and (gap.growth < 0 or (gap.growth > 0 and ball(power) < 0))):
        return z.compose(TukeyCdf(PARAMETERS[0], Z), exactly(power))
    if power == 1:
        return gap * z.constant(sp.S.Half)
    up, down, part = exactly(power), exactly(1 / power), z.constant(Coefficient(_ZERO_TO_ONE))
    if compare(power, sp.S.One) > 0:
        tail = one - (one - gap + gap.power(up) * part).power(down)
        return one - (one - gap + tail.power(up)).power(down)
    tail = gap.power(down) * part if gap.growth < 0 else part * z.constant(sp.S.Half)
    for _ in range(2):
        tail = (shape * z + (one - tail).power(up)).power(down)
    return tail


def _landau(order: Expansion, z: Expansion) -> Expansion:
    """The density is the Laplace transform of t^−t·sin(π·t)/π, which lies between t − 3t² and 1.45·t."""
    if z.growth <= 0:
        return z.compose(LandauP(PARAMETERS[0], Z), exactly(_constant_value(order)))
    if _constant_value(order) == 1 and z.bounds()[1] <= -2:
        # With s = exp(−z − 1) it is the mean of s·g·exp(−s·g) over 0 < φ < π (Zolotarev), where
        # g = exp(1 − φ·cot φ)·φ/sin φ. Now g − 1 ≥ φ²/2, and g − 1 ≤ 0.71·φ² up to φ = 1, so that
        # Laplace's estimate errs by under a half.
        estimate = sp.exp(-(x + 1) / 2) * sp.exp(-sp.exp(-x - 1)) / sp.sqrt(2 * sp.pi)
        return expand(estimate, z, exactly) * z.constant(Coefficient(arb(1, 0.5)))
    if not (_constant_value(order) == 1 and z.bounds()[0] >= 15):
        raise NoExpansion("only the far tails of Landau's density have an expansion")
    return z.power(exactly(-2)) * z.constant(Coefficient(arb(1, 0.5)))


def _oscillating(function: Callable[[Expr], Expr]) -> Callable[[Expansion], Expansion]:
    return lambda z: z.constant(Coefficient(arb(0, 1))) if z.growth > 0 else z.compose(function(Z))


def _log_gamma(z: Expansion, derivative: int = 0) -> Expansion:
    """log Γ or one of its derivatives, for z > 0."""
    function = sp.loggamma(Z).diff(Z, derivative)
    if not z.factor > 0:
        raise NoExpansion("the argument of a gamma function is not positive")
    if z.growth == 0:
        return z.compose(function)
    if z.growth < 0:  # Γ(z) = Γ(z + 1)/z
        return (z + z.constant(1)).compose(function) - expand(sp.log(x).diff(x, derivative), z, exactly)
    # Stirling's series, and each of its derivatives, errs by a part of the first term that is left out.
    *terms, last = (
        sp.bernoulli(2 * k) / (2 * k * (2 * k - 1) * x ** (2 * k - 1)) for k in range(1, ORDER.get())
    )
    series = (x - sp.S.Half) * sp.log(x) - x + sp.log(2 * sp.pi) / 2 + sp.Add(*terms)
    return _enveloping(z, [sp.expand_mul(part.diff(x, derivative)) for part in (series, last)])


def _enveloping(z: Expansion, terms: Sequence[Expr], share: arb = _ZERO_TO_ONE) -> Expansion:
    """An enveloping series in x: its remainder is `share` times the last term, which it replaces."""
    head, rest = (expand(part, z, exactly) for part in (sp.Add(*terms[:-1]), terms[-1]))
    return head + rest * z.constant(Coefficient(share))


def _constant_value(parameter: Expansion) -> Expr:
    if (value := parameter.limit().exact) is None or any(monomial for monomial, _ in parameter.terms):
        raise NoExpansion("the order or the shape of a function varies")
    return value


def _term_count(least: Expr) -> int:
    """Of the terms of a series whose remainder is known only once there are `least` of them."""
    if not ball(least) < _MAX_TERMS:
        raise NoExpansion("the order or the shape of a function is too large")
    return max(ORDER.get(), int(float(ball(least).upper())) + 1)


def _incomplete_gamma(shape: Expansion, z: Expansion, *, is_upper: bool) -> Expansion:
    a, kind = _constant_value(shape), sp.uppergamma if is_upper else sp.lowergamma
    if z.growth == 0:
        return z.compose(kind(PARAMETERS[0], Z), exactly(a))
    if not (z.factor > 0 and ball(a) > 0):
        raise NoExpansion("an argument of an incomplete gamma function is not positive")
    if z.growth > 0:  # DLMF 8.11(i)
        terms = [sp.ff(a - 1, k) / x**k for k in range(_term_count(a) + 1)]
        found = z.power(exactly(a - 1)) * (-z).exp() * _enveloping(z, terms)
    else:  # Taylor's theorem for exp(−t), under the integral
        terms = [(-x) ** k / (sp.factorial(k) * (a + k)) for k in range(ORDER.get() + 1)]
        found = z.power(exactly(a)) * _enveloping(z, terms)
    return found if is_upper == (z.growth > 0) else z.constant(sp.gamma(a)) - found


def _hankel(side: int, nu: Expr, z: Expansion) -> Expansion:
    """The series of DLMF 10.40.1, or with `side` −1 of 10.40.2, and the bound of 10.40.11 on its rest."""
    is_enveloping = side < 0 and ball(nu) < ORDER.get()  # DLMF 10.40(ii)
    ratios = ((4 * nu**2 - (2 * k - 1) ** 2) / (-8 * k * side * x) for k in range(1, ORDER.get() + 1))
    terms = list(accumulate(ratios, sp.Mul, initial=sp.S.One))
    if is_enveloping:
        return _enveloping(z, terms)
    return _enveloping(z, terms, arb(0, 2 * len(terms)) * (2 * abs(ball(nu**2) - 0.25) / z.bounds()[0]).exp())


def _is_past_order(nu: Expr, z: Expansion) -> bool:
    """Whether z is so large that Hankel's series beats a bound from monotonicity."""
    return bool(z.bounds()[0] > 4 * ball(nu**2) + 1)


def _bessel_k(order: Expansion, z: Expansion) -> Expansion:
    nu = abs(_constant_value(order))
    if z.growth == 0:
        return z.compose(sp.besselk(PARAMETERS[0], Z), exactly(nu))
    if not z.factor > 0:
        raise NoExpansion("the argument of a Bessel function is not positive")
    if z.growth > 0:
        decay = expand(sp.exp(-x) / sp.sqrt(x), z, exactly)
        if ball(nu) < ORDER.get() or _is_past_order(nu, z):
            return decay * z.constant(sp.sqrt(sp.pi / 2)) * _hankel(-1, nu, z)
        low, _ = z.bounds()  # √z·exp(z)·K_ν(z) is monotone
        ends = low.sqrt() * bessel.scaled(-1, ball(nu), low), (arb.pi() / 2).sqrt()
        return decay * z.constant(Coefficient(arb.union(*ends)))
    if nu == 0:  # K_0(z) + log z rises with z, so it lies between its values at the two ends
        _, top = z.bounds()
        ends = ball(sp.log(2)) - arb.const_euler(), bessel.bessel_k(arb(0), top) + top.log()
        return z.constant(Coefficient(arb.union(*ends))) - z.log()
    if compare(nu, sp.S.One) < 0:  # DLMF 10.27.4
        difference = _bessel_i(z.constant(-nu), z) - _bessel_i(z.constant(nu), z)
        return difference * z.constant(sp.pi / 2 / sp.sin(sp.pi * nu))
    # Taylor's theorem for exp(−z²/4t) in DLMF 10.32.10. For ν = 1 only 1 − exp(−w) ≤ w^(7/8) is integrable.
    powers = [k for k in range(ORDER.get() + 1) if compare(nu, sp.S(k)) > 0]
    terms = [(-(x**2) / 4) ** k / (sp.factorial(k) * sp.ff(nu - 1, k)) for k in powers]
    terms += [-8 * x ** sp.Rational(7, 4)] if nu == 1 else []
    lead = (z * z.constant(sp.S.Half)).power(exactly(-nu)) * z.constant(gamma(nu) / 2)
    return lead * _enveloping(z, terms)


def _lambert_w(z: Expansion, *branch: Expansion) -> Expansion:
    if not branch and z.growth <= 0:
        return z.compose(sp.LambertW(Z))
    # |W| = L − side·log|W| for L = |log|z||, and once L ≥ 3 the ratio |W|/L lies between 1/2 and 2.
    side = -1 if branch else 1
    logarithm = z.constant(side) * (z.constant(side) * z).log()
    if not logarithm.bounds()[0] >= 3:
        raise NoExpansion("the argument of W is not yet extreme")
    size = logarithm * z.constant(Coefficient(arb(1.25, 0.75)))
    for _ in range(2):
        size = logarithm + z.constant(-side) * size.log()
    return z.constant(side) * size


def _asin(z: Expansion) -> Expansion:
    if z.growth == 0 and z.limit().exact in (1, -1):  # where it has a branch point
        return _atan(z * (z.constant(1) - z * z).power(exactly(-sp.S.Half)))
    return z.compose(sp.asin(Z))


def _bessel_i(order: Expansion, z: Expansion) -> Expansion:
    nu = exactly(value := _constant_value(order))
    if compare(value, -sp.S.One) <= 0:  # DLMF 10.27.2
        mirrored = _bessel_i(-order, z)
        if value.is_integer:
            return mirrored
        return mirrored + _bessel_k(order, z) * z.constant(-2 * sp.sin(sp.pi * value) / sp.pi)
    if z.growth == 0:
        return z.compose(sp.besseli(PARAMETERS[0], Z), nu)
    if value.is_integer and z.factor < 0:
        return _bessel_i(order, -z) * z.constant(1 - 2 * (value % 2))
    low, high = z.bounds()
    if not z.factor > 0:
        raise NoExpansion("the argument of a Bessel function is not positive")
    if z.growth < 0:
        # The rest of the series is at most its first term times exp(z²/(4(ν + 1))).
        terms = [(x**2 / 4) ** k / (sp.factorial(k) * sp.rf(value + 1, k)) for k in range(ORDER.get())]
        share = arb(0).union((high * high / (4 * nu.ball + 4)).exp())
        lead = (z * z.constant(sp.S.Half)).power(nu) * z.constant(1 / gamma(value + 1))
        return lead * _enveloping(z, terms, share)
    if not low >= 1:
        raise NoExpansion("the argument of a Bessel function is not yet large")
    if _is_past_order(value, z):  # DLMF 10.34.3
        main = expand(sp.exp(x) / sp.sqrt(2 * sp.pi * x), z, exactly) * _hankel(1, value, z)
        return main + z.constant(-sp.sin(sp.pi * value) / sp.pi) * _bessel_k(order, z)
    # √z·exp(−z)·I_ν(z) rises to 1/√(2π) for ν ≥ 1/2; for −1 < ν < 1/2 it lies between 0.6 and that for
    # max(|ν|, 1/2).
    at_start = low.sqrt() * bessel.scaled(1, abs(nu.ball).max(arb(0.5)), low)
    scaled = at_start.union(arb(0.4) if compare(value, sp.S.Half) >= 0 else arb(0.6))
    return z.exp() * z.power(exactly(-sp.S.Half)) * z.constant(Coefficient(scaled))


_RULES: dict[type, Callable[..., Expansion]] = {
    sp.exp: Expansion.exp,
    sp.log: Expansion.log,
    sp.Abs: Expansion.__abs__,
    sp.atan: _atan,
    sp.sin: _oscillating(sp.sin),
    sp.cos: _oscillating(sp.cos),
    sp.asin: _asin,
    sp.asinh: _asinh,
    sp.acos: lambda z: z.constant(sp.pi / 2) - _asin(z),
    sp.besseli: _bessel_i,
    sp.besselk: _bessel_k,
    sp.lowergamma: partial(_incomplete_gamma, is_upper=False),
    sp.uppergamma: partial(_incomplete_gamma, is_upper=True),
    GammaP: lambda shape, z: (
        _incomplete_gamma(shape, z, is_upper=False) * z.constant(1 / gamma(_constant_value(shape)))
    ),
    GammaQ: lambda shape, z: (
        _incomplete_gamma(shape, z, is_upper=True) * z.constant(1 / gamma(_constant_value(shape)))
    ),
    sp.LambertW: _lambert_w,
    sp.gamma: lambda z: _log_gamma(z).exp() if z.growth else z.compose(sp.gamma(Z)),
    sp.loggamma: _log_gamma,
    sp.polygamma: lambda order, z: _log_gamma(z, _constant_value(order) + 1),
    Phi: _phi,
    LandauP: _landau,
    LogPhi: _log_phi,
    LogAddExp: log_add_exp,
    TukeyCdf: _tukey_cdf,
}
