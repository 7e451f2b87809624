"""Two Gaussians in the coordinates where class 1 is standard and class 2 has independent components.

Component k of class 2 has variance 1 + z_k and mean m_k. With D = Σ2 − Σ1 and δ = μ2 − μ1, the z_k are the
roots of det(D − z·Σ1), and δᵀ(D − z·Σ1)⁻¹δ = Σ m_k²/(z_k − z). Both are exact rational functions, so
repeated variances and singular differences are recognised by algebra, and no eigenvector is needed.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import sympy as sp
from flint import acb_poly, arb, arb_poly, ctx, fmpq_mat, fmpz_poly
from sympy import Expr, ImmutableMatrix, Poly

from infogap.core import worker
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import rising, working
from infogap.core.balls.signs import compare
from infogap.core.language.numbers import exact_number
from infogap.derive.paper.classes import Gaussian
from infogap.errors import InputError, Undecided
from infogap.numeric.decisions.outcomes import rational_matrix
from infogap.numeric.decisions.rules import balls

MAX_IRRATIONAL_DIMENSION = 6

_z = sp.Symbol("z")  # a Dummy would be another one in the worker


@dataclass(frozen=True)
class Mode:
    """`count` components that share a variance, 1 + excess. Their means' squares sum to `shift`."""

    excess: arb
    shift: arb
    count: int


def check_positive_definite(covariance: ImmutableMatrix, whose: str) -> None:
    rational = rational_matrix(covariance.tolist())
    if rational is not None:  # the roots are real, so they are all positive iff the signs alternate
        holds = all(left * right < 0 for left, right in pairwise(rational.charpoly().coeffs()))
    elif covariance.is_diagonal():
        holds = all(compare(entry, sp.S.Zero) > 0 for entry in covariance.diagonal())
    else:
        _limit_irrational(covariance)
        minors = (covariance[:k, :k].det(method="berkowitz") for k in range(1, covariance.rows + 1))
        holds = all(compare(minor, sp.S.Zero) > 0 for minor in minors)
    if not holds:
        raise InputError(f"the covariance of {whose} is not positive definite")


class _Group(NamedTuple):
    """Each root of `factor` is a z of this `multiplicity`, at which Σ m² is `above`/`below`."""

    factor: Poly  # it has no repeated root
    multiplicity: int
    above: Poly
    below: Poly


class _Spectrum(NamedTuple):
    groups: list[_Group]
    invariants: object  # two pairs of classes that share them differ only by a change of coordinates
    volume: Expr  # Π (1 + z)
    spread: Expr  # Σ m²/z


def _diagonal_spectrum(base: ImmutableMatrix, gap: ImmutableMatrix, offset: ImmutableMatrix) -> _Spectrum:
    excesses = (excess if compare(excess, sp.S.Zero) else sp.S.Zero for excess in gap.diagonal())
    axes = list(zip(base.diagonal(), excesses, offset, strict=True))
    return _Spectrum(
        [
            _Group(Poly(_z - excess / variance, _z), 1, Poly(shift**2, _z), Poly(variance, _z))
            for variance, excess, shift in axes
        ],
        Counter((excess / variance, shift**2 / variance) for variance, excess, shift in axes),
        sp.Mul(*(1 + excess / variance for variance, excess, _ in axes)),
        sp.Add(*(shift**2 / excess for _, excess, shift in axes if excess != 0)),
    )


def _factored_spectrum(base: ImmutableMatrix, gap: ImmutableMatrix, offset: ImmutableMatrix) -> _Spectrum:
    plain, bordered = _determinant(gap, base), _determinant(gap + offset * offset.T, base)
    plain, bordered = plain.to_field().unify(bordered.to_field())
    common = plain.gcd(bordered)
    above, below = (plain - bordered).quo(common), plain.quo(common)
    zero, z = (Poly(value, _z, domain=plain.domain) for value in (0, _z))
    groups = []
    for factor, count in plain.sqf_list()[1]:
        level = factor.gcd(z)
        for part in (level, factor.quo(level)):
            shifted = part.gcd(below)
            groups.append(_Group(shifted, count, above, below.diff()))
            groups.append(_Group(part.quo(shifted), count, zero, z + 1))
    return _Spectrum(
        [group for group in groups if group.factor.degree() > 0],
        (plain.monic(), bordered.monic()),
        plain.eval(-1) / plain.LC() * (-1) ** base.rows,
        -above.eval(0) / below.eval(0) if below.eval(0) != 0 else sp.nan,
    )


class Pencil:
    def __init__(self, class1: Gaussian, class2: Gaussian) -> None:
        self._classes, self.dimension = (class1, class2), class1.mean.rows
        base, gap = class1.covariance, class2.covariance - class1.covariance
        offset = class2.mean - class1.mean
        if base.is_diagonal() and gap.is_diagonal():
            spectrum = _diagonal_spectrum(base, gap, offset)
        elif all(entry.is_Rational for matrix in (base, gap, offset) for entry in matrix):
            spectrum = _factored_spectrum(base, gap, offset)
        else:  # the degree of the number field doubles with each new square root
            _limit_irrational(gap)
            spectrum = worker.call(_factored_spectrum, base, gap, offset)
        self._groups, self._invariants, self._volume, self._spread = spectrum

    @cached_property
    def inertia(self) -> tuple[int, int]:
        """In how many directions class 2 is wider, and narrower. For real roots Descartes' rule is exact."""
        wider = narrower = 0
        for factor, count, _, _ in self._groups:
            signs = [compare(number, sp.S.Zero) for number in factor.all_coeffs()]
            positive = sum(left != right for left, right in pairwise(filter(None, signs)))
            wider += count * positive
            narrower += count * (factor.degree() - positive - (signs[-1] == 0))
        return wider, narrower

    @cached_property
    def level_shift(self) -> Expr:
        """Σ m² over the directions of equal variance; the squared Mahalanobis distance if that is all."""
        groups = (group for group in self._groups if _is_level(group.factor))
        return sp.Add(*(above.eval(0) / below.eval(0) for _, _, above, below in groups))

    @cached_property
    def centre_value(self) -> Expr | None:
        """log(p2/p1) where its gradient vanishes; None if it nowhere does."""
        if compare(self.level_shift, sp.S.Zero):
            return None
        return -(self._spread + sp.log(self._volume)) / 2

    @cached_property
    def is_symmetric(self) -> bool:
        """True if some change of coordinates is found to exchange the classes."""
        return bool(self._volume == 1 and self._invariants == Pencil(*self._classes[::-1])._invariants)  # noqa: SLF001

    def modes(self) -> list[Mode]:
        """At the working precision."""
        wanted = ctx.prec
        for bits in rising(wanted + 32):
            with working(bits):
                found = [
                    Mode(root, _value(above, root) / _value(below, root), count)
                    for factor, count, above, below in self._groups
                    for root in _roots(factor)
                ]
                numbers = (number for mode in found for number in (mode.excess, 1 + mode.excess, mode.shift))
                if all(number.is_zero() or number.rel_accuracy_bits() >= wanted for number in numbers):
                    return found
        raise Undecided("the variances of one class relative to the other could not be separated")


def _is_level(factor: Poly) -> bool:
    return factor.degree() == 1 and compare(factor.TC(), sp.S.Zero) == 0


def _determinant(gap: ImmutableMatrix, base: ImmutableMatrix) -> Poly:
    """det(gap − z·base). Interpolation keeps the numbers far smaller than an inverse would."""
    left, right, size = rational_matrix(gap.tolist()), rational_matrix(base.tolist()), gap.rows + 1
    if left is None or right is None:
        return Poly(sp.expand((gap - _z * base).det(method="berkowitz")), _z, extension=True)
    powers = fmpq_mat([[k**j for j in reversed(range(size))] for k in range(size)])
    numbers = powers.solve(fmpq_mat([[(left - right * k).det()] for k in range(size)])).entries()
    return Poly(list(map(exact_number, numbers)), _z)


def _roots(factor: Poly) -> list[arb]:
    numbers = factor.all_coeffs()[::-1]
    if len(numbers) == 2:
        return [arb(0) if _is_level(factor) else -ball(numbers[0]) / ball(numbers[1])]
    if all(number.is_Rational for number in numbers):
        whole = factor.set_domain(sp.QQ).clear_denoms()[1].all_coeffs()[::-1]
        return [root.real for root, _ in fmpz_poly(list(map(int, whole))).complex_roots()]
    try:
        return [root.real for root in acb_poly(balls(numbers)).roots(tol=arb(2) ** (24 - ctx.prec))]
    except ValueError:
        return [arb.nan()]


def _value(polynomial: Poly, point: arb) -> arb:
    return arb_poly(balls(polynomial.all_coeffs()[::-1]))(point)


def _limit_irrational(matrix: ImmutableMatrix) -> None:
    if matrix.rows > MAX_IRRATIONAL_DIMENSION:
        raise InputError(
            f"above {MAX_IRRATIONAL_DIMENSION} dimensions, correlated Gaussians need rational parameters"
        )
