"""Numbers from Python reach the solver in full, whatever the global precision."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, fmpq

import infogap as ig
from infogap.core.reading import exact


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (0.1, "1/10"),
        (np.float32(0.1), "1/10"),
        (sp.Float(0.1), "1/10"),
        (sp.Float(0.1 + 0.2), "0.30000000000000004"),
        (sp.Float("0.1", 50), "1/10"),
        (sp.Float("1e-400"), "1e-400"),
        (sp.Float("-1e400"), "-1e400"),
        (Decimal("1e-400"), "1e-400"),
        (fmpq(1, 3), "1/3"),
        (arb(0.375), "3/8"),
        (mpmath.mpf(0.1), Fraction(0.1)),
        (mpmath.mpf(2) ** -5000, Fraction(1, 2**5000)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_exact_value(given, expected):
    assert exact(given, "it") == sp.Rational(Fraction(expected))


def test_long_numbers_keep_their_digits_under_a_low_global_precision():
    with mpmath.workdps(60):
        third = mpmath.mpf(1) / 3
    for prior in (third, sp.Float(1, 60) / 3):
        found = ig.Problem("normal(0, 1)", "normal(2, 1)", prior).bayes(digits=40).threshold
        assert str(found) == "0.6534264097200273452913839392709117159622"  # 1 − log(2)/2
    assert exact(mpmath.pi, "it") == sp.pi


def test_floats_past_the_range_of_float64():
    exponential = ig.distribution("exponential(1)")
    assert str(exponential.cdf(sp.Float("1e-400"), digits=20)) == "1.0000000000000000000e-400"
    assert str(exponential.logsf(sp.Float("1e400"), digits=5)) == "-1.0000e+400"


@pytest.mark.parametrize(
    "given",
    [mpmath.mpf(2) ** 10**9, sp.Float("1e-999999"), mpmath.nan, Decimal("sNaN"), arb(1, 1), True],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_held_exactly_is_refused(given):
    with pytest.raises(ig.InputError):
        exact(given, "it")


def test_rounded_masses_are_rescaled():
    priors = [mpmath.mpf(1) / 3] * 3
    assert ig.DecisionProblem([[1, 0], [0, 1], [0, 1]], priors).bayes().risk == pytest.approx(1 / 3)
