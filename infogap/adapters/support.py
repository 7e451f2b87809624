"""Whether a formula is the density of a smaller support than the one that we would assume.

`sympy.stats.density` returns a bare formula. Normalised over the whole line, Maxwell's is another law.
"""

import math
from itertools import pairwise

import sympy as sp

from infogap.adapters.parameters import Form, X
from infogap.adapters.trees import described
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.exact import exactly_at
from infogap.core.reading import exact
from infogap.derive.reading import law
from infogap.errors import InputError
from infogap.numeric.laws.ball_law import BallLaw

_DIGITS = 12


def has_lost_its_support(form: Form, *, is_from_stats: bool) -> bool:
    """A formula from sympy.stats must have mass 1. Any other may be left for us to normalise, and is suspect
    only if it carries a normalising constant that is right for half of the line.
    """
    _, formula, low, high = form
    is_for_both_sides = any(size.has(X) for size in formula.atoms(sp.Abs))
    if not is_from_stats and (is_for_both_sides or formula.as_independent(X, as_Add=False)[0].is_Rational):
        return False
    parameters = sorted(formula.free_symbols - {X}, key=str)
    formula = formula.xreplace({symbol: sp.S(index + 3) for index, symbol in enumerate(parameters)})
    try:
        balls = BallLaw(law(described(("pdf", formula, low, high)).tree, {}))
    except InputError:  # with symbols, the values put for them may be at fault
        return is_from_stats and not parameters
    edges = [edge for edge in balls.segments.edges if edge.is_finite]
    points = [
        *((left + right) / 2 for left, right in pairwise(edges)),
        *(sp.Rational(n, 7) for n in (3, -3, 999)),
    ]
    heights = ((balls.values(point, _DIGITS, ["pdf"])["pdf"], point) for point in points)
    height, point = next((pair for pair in heights if pair[0] > 0), (None, None))
    if height is None:
        return False
    mass = nearest_float(exactly_at(formula, {X: point}) / exact(height, "a density"))
    if is_from_stats or math.isclose(mass, 1):
        return not math.isclose(mass, 1)
    above_zero = mass * float(balls.values(sp.S.Zero, _DIGITS, ["sf"])["sf"])
    return math.isclose(mass, 2) or math.isclose(above_zero, 1)
