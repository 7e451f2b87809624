"""`transformed(D, g)` for any law. With atoms, g is proved monotone as it would be for a density."""

import sympy as sp
from sympy import Expr

from infogap.core.balls.exact import exactly_at
from infogap.core.balls.signs import compare, sign
from infogap.core.language.printing import abridged, shown, written
from infogap.derive.laws import real_line
from infogap.derive.laws.flattening import inner_point
from infogap.derive.laws.law import Law, Member, Truncated
from infogap.derive.laws.transformed import MovedAtoms
from infogap.derive.notation import x
from infogap.derive.typed.transforming import transformed_law
from infogap.errors import InputError, Undecided


def moved_law(inner: Law, function: Expr) -> Law:
    """The law of `function`, a formula in x, of a variable whose law is `inner`."""
    if not inner.has_atoms:
        return transformed_law(inner, function)
    name = abridged(f"transformed({inner}, {written(function)})")
    if inner.free_symbols or function.free_symbols != {x}:
        raise InputError(f"{name}: with atoms, the function must be in x, and there can be no other symbol")
    low, high = inner.support
    if side := sign(slope := function.diff(x)):
        ends = [
            side * end if end.is_infinite else slope * end + function.xreplace({x: 0}) for end in (low, high)
        ]
        return MovedAtoms(inner, function, side, (*ends[::side],))
    images = {end: exactly_at(function, {x: end}) for end in (low, high) if not end.is_infinite}
    for end, image in images.items():
        if image.is_infinite or sign(image) is None:
            raise InputError(f"{name}: the function has no finite value at x = {shown(end)}")
    if compare(low, high) == 0:
        return MovedAtoms(inner, function, 1, (images[low], images[low]))
    try:
        bottom, top = transformed_law(_stand_in(low, high), function).support
    except (InputError, Undecided) as refusal:
        raise type(refusal)(f"{name}: {str(refusal).partition(': ')[2] or refusal}") from None
    middle = inner_point(low, high)
    side = compare(*(exactly_at(function, {x: point}) for point in (inner_point(middle, high), middle)))
    for end, limit in zip((low, high), (bottom, top)[::side], strict=True):
        if compare(images.get(end, limit), limit):
            raise InputError(f"{name}: the function must be continuous, and it jumps at x = {shown(end)}")
    return MovedAtoms(inner, function, side, (bottom, top))


def _stand_in(low: Expr, high: Expr) -> Law:
    """Some density on this interval."""
    family, arguments = real_line.logistic, (sp.S.Zero, sp.S.One)
    return Truncated(Member(family.name, family.shape(arguments), family.symbols, arguments), low, high)
