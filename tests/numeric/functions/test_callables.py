"""What the callables do where no case of a formula is known to apply."""

import mpmath
import pytest
import sympy as sp

from infogap import Problem
from infogap.core.balls.compiler import evaluate
from infogap.derive.notation import x
from infogap.errors import Undecided
from infogap.numeric.functions.multiprecision import multiprecision


@pytest.mark.parametrize(("name", "backend"), [("robustness", "numpy"), ("robustness_derivative", "mpmath")])
def test_the_midpoint_of_two_cases_is_not_an_answer(name, backend):
    """The demand exceeds ε1 by about 1e-8688, so α̂ is infinite, but no ball shows it."""
    function = Problem("normal(0, 1)", "normal(2, 1)", prior="1/2").lambdify(name, backend)
    with pytest.raises(Undecided):
        function(theta=-200, eps_c=0.5)


def test_a_value_below_every_float_is_zero():
    function = Problem("normal(0, 1)", "normal(2, 1)", prior="1/2").lambdify("robustness_derivative", "numpy")
    assert function(theta=-200, eps_c=0.5) == 0


def test_mpmath_gives_nan_where_no_case_applies():
    mp = mpmath.MPContext()
    assert mp.isnan(evaluate(sp.Piecewise((x, x > 0)), {x: mp.mpf(-1)}, multiprecision(mp)))
