"""The discriminant of two Gaussian classes, Δ(x) = log(P1·p1(x) / (P2·p2(x))), read off their densities.

Means are columns. Matrices may be explicit, or matrix symbols of any size; Δ > 0 decides for class 1.
"""

from typing import Any, NamedTuple

import sympy as sp
from sympy import Expr


class Quadric(NamedTuple):
    """xᵀ·quadratic·x + linearᵀ·x + constant, with a symmetric `quadratic`."""

    quadratic: Any
    linear: Any
    constant: Expr

    def at(self, point: Any) -> Expr:
        return scalar(point.T * self.quadratic * point) + scalar(self.linear.T * point) + self.constant


def scalar(product: Any) -> Expr:
    """A 1×1 matrix as a number. With matrix symbols it is the trace, which stays compact."""
    return product[0, 0] if isinstance(product, sp.MatrixBase) else sp.trace(product)


def log_density(point: Any, mean: Any, covariance: Any) -> Expr:
    """The definition of the multivariate normal density."""
    offset = point - mean
    exponent = scalar(offset.T * covariance.inv() * offset)
    return -(exponent + sp.log(covariance.det()) + mean.rows * sp.log(2 * sp.pi)) / 2


def log_joint(prior: Expr, mean: Any, covariance: Any) -> Quadric:
    """log(prior·density) by powers of x, less the term in 2π that all classes share."""
    precision = covariance.inv()
    constant = sp.log(prior) - (scalar(mean.T * precision * mean) + sp.log(_determinant(covariance))) / 2
    return Quadric(-precision / 2, precision * mean, constant)


def quadratic_discriminant(
    priors: tuple[Expr, Expr], means: tuple[Any, Any], covariances: tuple[Any, Any]
) -> Quadric:
    first, second = map(log_joint, priors, means, covariances)
    return Quadric(*(left - right for left, right in zip(first, second, strict=True)))


def linear_discriminant(priors: tuple[Expr, Expr], means: tuple[Any, Any], covariance: Any) -> Quadric:
    """With one covariance, the quadratic term and the determinants cancel."""
    return quadratic_discriminant(priors, means, (covariance, covariance))


def square_root(square: Expr) -> Expr:
    """Of a squared distance. Sympy would try to factor a long fraction under a root."""
    is_short = all(max(abs(r.p), r.q).bit_length() < 200 for r in square.atoms(sp.Rational))
    return sp.sqrt(square) if is_short else sp.exp(sp.log(square) / 2, evaluate=False)


def _determinant(matrix: Any) -> Expr:
    """Sympy's default method takes seconds on fifty rows of fractions."""
    if isinstance(matrix, sp.MatrixBase) and all(entry.is_Rational for entry in matrix):
        dense = matrix.to_DM().to_dense()
        return dense.domain.to_sympy(dense.det())
    return matrix.det()
