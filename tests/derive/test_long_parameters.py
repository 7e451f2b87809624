"""Checks on symbolic parameters do not multiply out a large power."""

import pytest

from infogap.derive.paper.classes import read_class
from infogap.derive.reading import read_laws
from infogap.errors import InputError

LONG = "(a + b + c + d)^300"


def test_the_masses_of_a_histogram():
    (long, short), _ = read_laws(
        [f"histogram([0, 1, 2], [{mass}, 1 - a*(1 + b)])" for mass in (LONG, "a + a*b")]
    )
    assert [any(test.is_Equality for test in law.conditions) for law in (long, short)] == [True, False]


def test_the_symmetry_of_a_covariance():
    assert read_class("mvnormal([0, 0], [[1, a*(b + c)], [a*b + a*c, 1]])")
    with pytest.raises(InputError, match="not symmetric"):
        read_class(f"mvnormal([0, 0], [[1, {LONG}], [a, 1]])")
