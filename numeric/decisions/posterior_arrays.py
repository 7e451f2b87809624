"""Decisions from an array of posteriors, such as a classifier's `predict_proba`, in float64."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from infogap.core.balls.signs import sign
from infogap.errors import InputError
from infogap.numeric.arrays.conversion import float_array, require_unmasked
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.decisions.discriminant import floats

SUM_TOLERANCE = 0.02  # room for posteriors that were saved with two decimals
_CHUNK = 32_768  # entries; the checks then cost little, since their data is in cache


def posterior_rows(given: Any) -> Any:
    """`given` as an array with a column for each class. Narrower floats are widened later, chunk by chunk."""
    is_narrow = isinstance(given, np.ndarray) and given.dtype.kind == "f"
    require_unmasked(given, "the posteriors")
    array = np.asarray(given) if is_narrow else float_array(given, "the posteriors")
    if array.ndim == 0 or array.shape[-1] < 2:
        raise InputError("the posteriors need a column for each of at least two classes")
    return array


def least_risk_actions(posteriors: Any, loss: Array, factors: Array, reject_below: float | None) -> Any:
    """The first action of least risk for each row, once the posteriors are corrected by `factors`."""
    actions = np.empty(posteriors.shape[:-1], dtype=np.intp)
    weighted = np.ascontiguousarray((factors[:, None] * loss).T)
    for part, beliefs in _checked_chunks(posteriors, factors):
        risks, chosen = weighted @ beliefs, actions.reshape(-1)[part]
        least, chosen[:] = risks[0], 0
        for action in range(1, len(risks)):
            np.maximum(chosen, (risks[action] < least) * action, out=chosen)
            np.minimum(least, risks[action], out=least)
        if reject_below is not None:
            if (factors != 1).any():
                beliefs = factors[:, None] * beliefs / (factors @ beliefs)
            chosen[beliefs.max(axis=0) < reject_below] = len(risks)
    return actions[()]


def corrected(posteriors: Any, factors: Array) -> Array:
    """Each column scaled by its new prior over its old one, and each row then made to sum to 1."""
    result = np.empty(posteriors.shape)
    for part, beliefs in _checked_chunks(posteriors, factors):
        result.reshape(-1, len(factors))[part] = (factors[:, None] * beliefs / (factors @ beliefs)).T
    return result


def _checked_chunks(posteriors: Any, factors: Array) -> Iterator[tuple[slice, Array]]:
    """Runs of rows, transposed."""
    rows = posteriors.reshape(-1, len(factors))
    ones, step = np.ones(len(factors)), max(_CHUNK // len(factors), 1)
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step].astype(np.float64, copy=False)
        with np.errstate(all="ignore"):
            gaps = np.abs(chunk @ ones - 1)
        if not (chunk.min() >= 0 and gaps.max() <= SUM_TOLERANCE):
            row = int(np.argmin((chunk >= 0).all(axis=1) & (gaps <= SUM_TOLERANCE)))
            cause = (
                f"sums to {chunk[row].sum():g}, not 1"
                if (chunk[row] >= 0).all()
                else "has a nan or a negative entry"
            )
            raise InputError(f"row {start + row} of the posteriors {cause}")
        if not factors.all() and not (left := chunk @ factors).all():
            raise InputError(
                f"row {start + int(np.argmin(left))} of the posteriors is impossible under the new priors"
            )
        yield slice(start, start + step), chunk.T


def float_losses(loss: Any) -> Array:
    """An exact matrix in float64, which must keep every loss apart from 0 and from infinity."""
    values = floats(loss)
    if not np.isfinite(values).all() or any(sign(loss[i, j]) for i, j in np.argwhere(values == 0).tolist()):
        raise InputError("a loss is beyond the range of float64; rescale the losses")
    return values
