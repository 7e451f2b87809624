"""Special functions as opaque atoms: each has a derivative and a textbook definition, and no rewriting.

sympy turns erfc(-z) into 2 - erfc(z) and expands integer-shape gammas, and both cancel in a tail.
Proofs and printed output `unfold` the atoms; each numeric backend implements them by name.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy import Expr


class Atom(sp.Function):
    """A real function that sympy leaves alone. It is differentiated through `derivative` alone."""

    is_extended_real = True
    elementary = False  # True if it only guards the digits of a formula that algebra may as well see

    def definition(self) -> Expr:
        raise NotImplementedError

    def derivative(self, index: int) -> Expr:
        """The partial derivative in argument `index`, counted from 0."""
        variable = sp.Dummy(real=True)
        arguments = (*self.args[:index], variable, *self.args[index + 1 :])
        return self.func(*arguments).definition().diff(variable).subs(variable, self.args[index])

    def fdiff(self, argindex: int = 1) -> Expr:
        return self.derivative(argindex - 1)

    def _eval_evalf(self, prec: int) -> None:
        return None  # numbers come from the backends


class Sealed(sp.AtomicExpr):
    """The real constant function(*arguments), as a leaf that sympy cannot open.

    It holds what sympy would evaluate wrongly, such as log(1 + exp(-200)), or multiply out, such as 3^(10^9).
    """

    __slots__ = ("arguments", "function")
    is_number = is_real = is_commutative = True

    def __new__(cls, function: type, *arguments: Expr) -> "Sealed":
        self = super().__new__(cls)
        self.function, self.arguments = function, arguments
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.function, *self.arguments

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.function.__name__, *self.arguments

    def definition(self) -> Expr:
        return self.function(*self.arguments, evaluate=False)

    def _sympystr(self, printer: Any) -> str:
        text = printer._print(self.definition())
        return text if self.definition().is_Function else f"({text})"

    _latex = _mpmathcode = _sympystr


class Phi(Atom):
    """The standard normal cdf."""

    def definition(self) -> Expr:
        return sp.erfc(-self.args[0] / sp.sqrt(2), evaluate=False) / 2

    def derivative(self, index: int) -> Expr:
        return sp.exp(-(self.args[0] ** 2) / 2) / sp.sqrt(2 * sp.pi)


class Probit(Atom):
    """The inverse of Φ."""

    def definition(self) -> Expr:
        return sp.sqrt(2) * sp.erfinv(2 * self.args[0] - 1, evaluate=False)

    def derivative(self, index: int) -> Expr:
        return 1 / Phi(self).derivative(0)


class LogPhi(Atom):
    """log Φ(z)."""

    def definition(self) -> Expr:
        return sp.log(Phi(*self.args))


class GammaP(Atom):
    """The regularised lower incomplete gamma function P(shape, z)."""

    def definition(self) -> Expr:
        return sp.lowergamma(*self.args, evaluate=False) / sp.gamma(self.args[0], evaluate=False)

    def derivative(self, index: int) -> Expr:
        shape, z = self.args
        return z ** (shape - 1) * sp.exp(-z) / sp.gamma(shape) if index == 1 else super().derivative(index)


class GammaQ(Atom):
    """The regularised upper incomplete gamma function Q(shape, z)."""

    def definition(self) -> Expr:
        return sp.uppergamma(*self.args, evaluate=False) / sp.gamma(self.args[0], evaluate=False)

    def derivative(self, index: int) -> Expr:
        return -GammaP(*self.args).derivative(index)


class BetaI(Atom):
    """The regularised incomplete beta function I_z(p, q), as BetaI(p, q, z, 1 − z).

    The caller supplies 1 − z because it can usually be had without a subtraction.
    """

    def definition(self) -> Expr:
        p, q, z, _ = self.args
        return sp.betainc_regularized(p, q, 0, z)

    def derivative(self, index: int) -> Expr:
        p, q, z, rest = self.args
        return z ** (p - 1) * rest ** (q - 1) / sp.beta(p, q) if index == 2 else super().derivative(index)


class SkewPhi(Atom):
    """The standard skew-normal cdf, as SkewPhi(shape, z). It is Φ(z) − 2·T(z, shape), with Owen's T."""

    def definition(self) -> Expr:
        return integral_of(self, -sp.oo, self.args[1])

    def derivative(self, index: int) -> Expr:
        shape, z = self.args
        if index == 0:
            return -sp.exp(-(z**2) * (1 + shape**2) / 2) / (sp.pi * (1 + shape**2))
        return 2 * Phi(z).derivative(0) * Phi(shape * z)


def integral_of(tail: Atom, low: Expr | int, high: Expr | int, sign: int = 1) -> Expr:
    """A tail with no closed form, as the integral of its derivative in its last argument."""
    t = sp.Dummy("t", real=True)
    slope = tail.func(*tail.args[:-1], t).derivative(len(tail.args) - 1)
    return sp.Integral(sign * slope, (t, low, high))


class LambertW(Atom):
    """W(z), or W(z, -1). sympy holds its own lower branch to be not real, and refuses to compare it."""

    def definition(self) -> Expr:
        return sp.LambertW(*self.args, evaluate=False)


class Kummer(Atom):
    """The confluent hypergeometric function 1F1(p; q; z)."""

    def definition(self) -> Expr:
        return sp.hyper(self.args[:1], self.args[1:2], self.args[2])

    def derivative(self, index: int) -> Expr:
        p, q, z = self.args
        return p / q * Kummer(p + 1, q + 1, z) if index == 2 else super().derivative(index)


class GammaKernel(Atom):
    """z^shape·exp(−z)/Γ(shape), whose factors overflow long before it does."""

    elementary = True

    def definition(self) -> Expr:
        shape, z = self.args
        return z**shape * sp.exp(-z) / sp.gamma(shape)


class BetaKernel(Atom):
    """z^p·(1 − z)^q/B(p, q), as BetaKernel(p, q, z, 1 − z)."""

    elementary = True

    def definition(self) -> Expr:
        p, q, z, rest = self.args
        return z**p * rest**q / sp.beta(p, q)


class ExpPhi(Atom):
    """exp(c)·Φ(w), as ExpPhi(c, w, c − w²/2). The caller can have the last without a subtraction."""

    elementary = True

    def definition(self) -> Expr:
        return sp.exp(self.args[0]) * Phi(self.args[1])


class ScaledBesselI(Atom):
    """exp(−z)·I(order, z)."""

    elementary = True

    def definition(self) -> Expr:
        order, z = self.args
        # sympy would move a minus sign out of z, and leave powers of negative numbers.
        return sp.exp(-z) * sp.besseli(order, z, evaluate=not z.could_extract_minus_sign())


class LogBesselI(Atom):
    """log |I(order, z)|."""

    elementary = True

    def definition(self) -> Expr:
        return sp.log(sp.Abs(sp.besseli(*self.args), evaluate=False), evaluate=False)

    def derivative(self, index: int) -> Expr:
        order, z = self.args
        return order / z + sp.besseli(order + 1, z) / sp.besseli(order, z) if index else sp.nan


class LogBesselK(Atom):
    """log K(order, z)."""

    elementary = True

    def definition(self) -> Expr:
        return sp.log(sp.besselk(*self.args), evaluate=False)


def _one_plus(z: Expr) -> Expr:
    """Odds such as (b − x)/(x − a) read better over their denominator."""
    numerator, denominator = sp.fraction(z)
    is_odds = denominator.is_Add and z.is_rational_function()
    return (denominator + numerator) / denominator if is_odds else 1 + z


class Pow1p(Atom):
    """(1 + z)^p."""

    elementary = True

    def definition(self) -> Expr:
        return _one_plus(self.args[0]) ** self.args[1]


class Expit(Atom):
    """The standard logistic cdf."""

    elementary = True

    def definition(self) -> Expr:
        return 1 / (1 + sp.exp(-self.args[0]))

    def derivative(self, index: int) -> Expr:
        return self * Expit(-self.args[0])


class CauchyCdf(Atom):
    """The standard Cauchy cdf."""

    elementary = True

    def definition(self) -> Expr:
        return sp.S.Half + sp.atan(self.args[0]) / sp.pi


class Expm1(Atom):
    """exp(z) − 1."""

    elementary = True

    @classmethod
    def eval(cls, z: Expr) -> Expr | None:
        """A root of 0, written as exp(log 0) − 1, has no value in balls."""
        factor, rest = z.as_coeff_Mul()
        return sp.S.NegativeOne if factor > 0 and rest == Log1p(-1) else None

    def definition(self) -> Expr:
        # sympy does not see that exp(k·log(y)) is y^k, which is how the other tail is written.
        logarithms = [f for f in sp.Mul.make_args(self.args[0]) if isinstance(f, sp.log | Log1p)]
        if len(logarithms) != 1 or not logarithms[0].free_symbols:
            return sp.exp(self.args[0]) - 1
        (logarithm,) = logarithms
        base = _one_plus(logarithm.args[0]) if isinstance(logarithm, Log1p) else logarithm.args[0]
        return base ** (self.args[0] / logarithm) - 1


class Log1p(Atom):
    """log(1 + z)."""

    elementary = True

    def definition(self) -> Expr:
        return sp.log(_one_plus(self.args[0]))


class LogAddExp(Atom):
    """log(exp(y) + exp(z))."""

    elementary = True

    def definition(self) -> Expr:
        return sp.log(sum(map(sp.exp, self.args)))


class Between(Atom):
    """The mass between two points, as Between(cdf(s), sf(s), cdf(t), sf(t)).

    A backend subtracts whichever pair of tails is smaller.
    """

    elementary = True

    def definition(self) -> Expr:
        return self.args[2] - self.args[0]


# Each of these tails and its complement sum to 1.
COMPLEMENTS: dict[type, Callable[..., Expr]] = {
    Phi: lambda z: Phi(-z),
    Expit: lambda z: Expit(-z),
    CauchyCdf: lambda z: CauchyCdf(-z),
    GammaP: GammaQ,
    GammaQ: GammaP,
    BetaI: lambda p, q, z, rest: BetaI(q, p, rest, z),
    SkewPhi: lambda shape, z: SkewPhi(-shape, -z),
}


def unfold(expression: Expr, *, only_elementary: bool = False) -> Expr:
    """Replace atoms by their definitions in sympy's own functions."""

    def foldable(node: Any) -> bool:
        return isinstance(node, Atom) and (node.elementary or not only_elementary)

    while any(map(foldable, expression.atoms(Atom))):
        expression = expression.replace(foldable, lambda atom: atom.definition())
    return expression


class LargeGamma(Atom):
    """Γ(z), kept from sympy, which would multiply out a factorial."""

    is_positive = True

    def definition(self) -> Expr:
        return sp.gamma(*self.args, evaluate=False)


def gamma(shape: Expr) -> Expr:
    """Γ(shape), with a large factorial left as it is."""
    return LargeGamma(shape) if shape.is_Rational and shape > 100 else sp.gamma(shape)
