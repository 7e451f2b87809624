"""The compiler's refusals, and the rounding of balls to digits."""

import pickle
from decimal import Context, Decimal

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.core.balls.values import rounded, to_digits
from infogap.derive.notation import x
from infogap.numeric.arrays.float64 import FLOAT64


def test_the_printer_refuses_what_it_does_not_know():
    with pytest.raises(Unsupported, match="exp"):
        compile_formulas((sp.Function("exp")(x),), (x,))


def test_a_symbols_name_never_reaches_the_code():
    names = sp.symbols("exp pi"), sp.Symbol("1/0")
    formula = sp.exp(names[0][0]) + sp.pi * names[0][1] + names[1]
    (value,) = compile_formulas((formula,), (*names[0], names[1])).bind(FLOAT64)(0.0, 2.0, 3.0)
    assert value == pytest.approx(4 + 2 * np.pi)


def test_only_the_branch_that_applies_runs_and_an_undecided_test_takes_both():
    with working(200):
        formula = sp.Piecewise((sp.log(x), x > 1), (sp.Rational(1, 3), True))
        function = compile_formulas((formula,), (x,)).bind(BALLS)
        assert abs(function(arb(-1))[0] * 3 - 1) < 1e-55
        assert function(arb(1, 1e-9))[0].contains(arb(0).union(arb(0.33)))


@given(st.integers(-(10**30), 10**30).filter(bool), st.integers(1, 10**30), st.integers(1, 40))
def test_digits_are_correctly_rounded(numerator, denominator, digits):
    value = to_digits(lambda: {"it": arb(fmpq(numerator, denominator))}, digits)["it"]
    assert Decimal(str(value)) == Context(prec=digits).divide(numerator, denominator)
    lower, upper = map(Decimal, value.enclosure)
    assert lower <= Context(prec=200).divide(numerator, denominator) <= upper


def test_a_wide_ball_gives_no_digits():
    assert rounded(arb(1.2345, 1e-4), 4) is None
    assert rounded(arb(1, 0.0009), 3) is None  # it may be 0.999
    assert rounded(arb(0, 1e-100), 1) is None
    assert rounded(arb.nan(), 1) is None


def test_a_value_is_a_number():
    value = pickle.loads(pickle.dumps(to_digits(lambda: {"it": arb(2).sqrt()}, 40)["it"]))
    assert (float(value), f"{value:.3f}") == (2**0.5, "1.414")
    with mpmath.workdps(50):
        assert abs(value * value - 2) < 1e-40
