import numpy as np
import pytest

import infogap as ig


def test_what_lies_under_a_mask_is_not_taken_for_data():
    masked = np.ma.array([1.0, 2.0, 999.0], mask=[False, False, True])
    for arguments in ([masked], [[1, 2, 3], masked]):
        with pytest.raises(ig.InputError, match="masked"):
            ig.points(*arguments)
    problem, regions = (
        ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8, rule=r) for r in ("threshold", "regions")
    )
    for method in (ig.distribution("normal(0, 1)").cdf, problem.robust, regions.robust):
        with pytest.raises(ig.InputError, match="masked"):
            method(masked)
    assert str(ig.points(masked[:2])) == str(ig.points([1, 2]))


@pytest.mark.parametrize(("large", "other"), [(2**53 + 1, 0.5), (2**63 + 1, -1)])
def test_a_large_integer_in_a_list_is_not_rounded(large, other):
    assert float(ig.points([large, other]).pdf(large, digits=5)) == 0.5
    assert f"/{large + 1}" in str(ig.points([1, 2], [large, 1.0]))
