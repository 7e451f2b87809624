"""Special functions as opaque atoms: each has a derivative and a textbook definition, and no rewriting.

Stock sympy turns erfc(-z) into 2 - erfc(z) and expands integer-shape gammas, and both cancel in a tail.
Proofs and printed output `unfold` the atoms; each numeric backend implements them by name.
"""

from typing import Any

import sympy as sp
from sympy import Expr


class Atom(sp.Function):
    """A real function that sympy leaves alone. It is differentiated through `derivative` alone."""

    is_extended_real = True
    elementary = False  # True if the definition needs nothing but elementary functions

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


class Phi(Atom):
    """The standard normal cdf."""

    def definition(self) -> Expr:
        return sp.erfc(-self.args[0] / sp.sqrt(2), evaluate=False) / 2

    def derivative(self, index: int) -> Expr:
        return sp.exp(-(self.args[0] ** 2) / 2) / sp.sqrt(2 * sp.pi)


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

    def definition(self) -> Expr:
        return sp.exp(self.args[0]) - 1


class Log1p(Atom):
    """log(1 + z)."""

    elementary = True

    def definition(self) -> Expr:
        return sp.log(1 + self.args[0])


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


def unfold(expression: Expr, *, only_elementary: bool = False) -> Expr:
    """Replace atoms by their definitions in stock sympy functions."""

    def foldable(node: Any) -> bool:
        return isinstance(node, Atom) and (node.elementary or not only_elementary)

    while any(map(foldable, expression.atoms(Atom))):
        expression = expression.replace(foldable, lambda atom: atom.definition())
    return expression
