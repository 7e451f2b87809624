"""The series about θl for a setting. With numeric classes, balls first check that it exists."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp
from sympy import Expr

from infogap.core.balls.constants import rational, sign_of
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.core.balls.signs import compare
from infogap.core.language.rewriting import filled
from infogap.derive.closed.large_shapes import with_numeric_shapes, with_symbolic_shapes
from infogap.derive.laws.law import density_terms
from infogap.derive.notation import x
from infogap.derive.paper.series import Series, series
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.numeric.laws.log_density import LogDensity
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.points import Root
from infogap.numeric.thresholds.solver import ThresholdSolver

_DIGITS = 15


def checked_series(setting: Setting, order: int) -> Series:
    """Raises `Undecided`, with the reason, where there is known to be none."""
    laws = (setting.class1, setting.class2)
    is_numeric = not any(part.free_symbols for part in (*laws, *setting.weights))
    inside, numbers = None, tuple[str, ...]()
    if is_numeric:
        solver = ThresholdSolver(replace(setting, prior=sp.S.Half) if setting.prior.free_symbols else setting)
        inside = _beside_limiting_threshold(solver.landscape)
        # An error δ in the limiting error moves θ by √δ, so that needs twice the digits.
        values = solver.limiting(_DIGITS).threshold, solver.limiting(2 * _DIGITS).error
        numbers = tuple(map(str, values)) if all(v is not None and v.certified for v in values) else ()
    symbolic, shapes = with_symbolic_shapes(setting)

    def locate(point: Expr, edges: Sequence[Expr]) -> int | None:
        if inside is None:
            return None
        here = filled(point, {**shapes, x: inside})
        return sum(compare(filled(edge, shapes), here) < 0 for edge in edges) - 1

    first, second = (sp.S(law.at(x, locate).pdf) for law in (symbolic.class1, symbolic.class2))
    found = series(setting, (first, second), order)
    where = tuple((name, with_numeric_shapes(own, shapes)) for name, own in found.where)
    return replace(found, where=where, numbers=numbers)


def _beside_limiting_threshold(landscape: Landscape) -> Expr:
    """A point between the same two breaks as θl."""
    with landscape.searching(), working(2 * FIRST_BITS):
        point = landscape.limiting.point
        if not isinstance(point, Root):
            raise Undecided("the limiting threshold lies at a break of a density, or outside a support")
        slopes = []
        for law in (landscape.class1, landscape.class2):
            segment = law.segments.find(point.after)
            if not density_terms(law.segments.piece(segment)):
                raise Undecided("a density is 0 at the limiting threshold")
            slopes.append(LogDensity(law, segment).taylor(point.ball(), 2)[1])
        if sign_of(slopes[1] - slopes[0]) != 1:
            raise Undecided("p2/p1 is not shown to rise at the limiting threshold")
        return rational(point.ball())
