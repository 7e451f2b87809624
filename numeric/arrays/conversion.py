"""What users pass as arrays, as float64."""

from typing import Any

import numpy as np

from infogap.core.balls.constants import nearest_float
from infogap.core.reading import exact
from infogap.errors import InputError
from infogap.numeric.arrays.float64 import Array


def require_unmasked(given: Any, what: str) -> None:
    """numpy would hand over whatever lies under a mask."""
    if np.ma.is_masked(given):
        raise InputError(f"{what} must have no masked entries; leave those out")


def float_array(given: Any, what: str) -> Array:
    """`given` as float64, without a copy where it already is. Text goes through the grammar."""
    require_unmasked(given, what)
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"{what} must be a number or a rectangular array of numbers") from None
    if array.dtype.kind in "fiu":
        return array.astype(np.float64, copy=False)
    if array.dtype.kind not in "OU":
        raise InputError(f"{what} must be real numbers, not {array.dtype}")
    values = [nearest_float(exact(item, what, infinite=True)) for item in array.ravel().tolist()]
    return np.array(values, dtype=np.float64).reshape(array.shape)
