"""The error-reject curve of two classes in closed form, in sympy's own functions."""

from collections.abc import Sequence

import sympy as sp
from sympy import Expr

from infogap.api.closed_forms import closed_forms
from infogap.core import worker
from infogap.core.language.rewriting import filled, without_atoms
from infogap.derive.laws.law import Law
from infogap.derive.notation import P, lambda1, lambda2, theta
from infogap.derive.paper.decisions import ErrorReject, delta, error_reject, gaussian_error_reject, t
from infogap.derive.paper.formulas import Classes
from infogap.derive.paper.setting import Setting


def from_distance(prior: Expr, distance: Expr) -> ErrorReject:
    """For Gaussians of equal covariance. The cuts are in standard deviations from the mean of class 1."""
    return _at(gaussian_error_reject(), {P: prior, delta: distance})


def from_bayes_threshold(laws: Sequence[Law], priors: Sequence[Expr], timeout: float) -> ErrorReject | None:
    """If the likelihood ratio is monotone, each cut is a Bayes threshold, with weights t and 1 − t."""
    with worker.deadline(timeout):
        for first, second in ((0, 1), (1, 0)):
            forms = closed_forms(Setting(laws[first], laws[second], priors[first]), timeout)
            cut, monotone = forms["bayes_threshold"], forms.monotone_when
            if cut is not None and monotone not in (None, sp.false):
                break
        else:
            return None
        unweighted = dict.fromkeys((lambda1, lambda2), sp.S.One)
        sf1, cdf2 = (filled(forms[name], unweighted) for name in ("error1", "error2"))
        condition = forms.conditions["bayes_threshold"].xreplace({theta: cut})
    sides = {lambda1: 1 - t, lambda2: t}, {lambda1: t, lambda2: 1 - t}
    curve = error_reject(Classes(sf1, cdf2, sp.nan, sp.nan), *(filled(cut, side) for side in sides))
    valid_when = sp.And(curve.valid_when, monotone, *(condition.xreplace(side) for side in sides))
    return _at(curve._replace(valid_when=valid_when), {P: priors[first]})


def _at(curve: ErrorReject, values: dict[Expr, Expr]) -> ErrorReject:
    low, high, error, rejected = (
        without_atoms(filled(part, values)) for part in (*curve.cuts, curve.error, curve.rejected)
    )
    return ErrorReject((low, high), error, rejected, curve.valid_when & (t < 1))
