import pytest
from flint import arb, arb_poly

from infogap.core.balls.precision import working
from infogap.core.calculus.taylor_models import TaylorModel


@pytest.mark.parametrize("name", ["log", "sqrt"])
@pytest.mark.parametrize("side", [-1, 1])
def test_the_remainder_covers_the_worst_function_of_the_model(name, side):
    with working(128):
        inner = TaylorModel(list(map(arb, (2, 0.5, -0.25, 0.125))), arb(0.01))
        outer = getattr(inner, name)()
        assert outer.rest < 0.5
        for t in map(arb, (-1, -0.5, 0.25, 1)):
            value = getattr(arb_poly(inner.terms)(t) + side * inner.rest * t**4, name)()
            assert abs(value - arb_poly(outer.terms)(t)) < outer.rest * t**4


def test_a_double_root_is_divided_out():
    with working(128):
        root = TaylorModel(list(map(arb, (0, 0, 4, 1, 0, 0))), arb(0)).sqrt_at_double_root()
        assert abs(arb_poly(root.terms)(1) - arb(5).sqrt()) < root.rest < 1e-3


@pytest.mark.parametrize("name", ["log", "sqrt"])
def test_a_model_that_may_reach_zero_fails(name):
    with working(128):
        assert getattr(TaylorModel([arb(1), arb(3)], arb(0)), name)().rest.is_nan()
