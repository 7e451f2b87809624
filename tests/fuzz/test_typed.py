"""A short run of the fuzzer of typed laws."""

import pytest
from fuzz import typed


@pytest.mark.parametrize("seed", [5, 8, 12, 14, 21, 25])
def test_values_agree_with_mpmath(seed):
    assert not typed.faults(typed.drawn(seed))


@pytest.mark.parametrize("seed", [*range(20, 35), 740])
def test_any_formula_is_answered_or_refused(seed):
    assert not typed.wild_faults(typed.wild(seed))
