"""The formulas of one pair of classes, between each two of their breaks."""

from functools import lru_cache
from itertools import pairwise

from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.stretches import cuttings
from infogap.derive.closed.sums import NoForm
from infogap.derive.notation import theta
from infogap.derive.paper.formulas import Classes
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw, common_edges

Known = tuple[Boolean, ...]  # what the user assumes of the parameters


def is_numeric(setting: Setting) -> bool:
    return not setting.class1.free_symbols | setting.class2.free_symbols


@lru_cache(maxsize=4)
def stretches_of(setting: Setting, known: Known) -> list[tuple[Expr, Expr, Classes]]:
    """The intervals on which both classes are analytic, with their formulas in θ."""
    laws = setting.class1, setting.class2
    if not is_numeric(setting):
        try:
            _, found = cuttings(
                laws, Assumptions(*known, *laws[0].conditions, *laws[1].conditions), for_tails=True
            )
        except NoForm:
            raise Undecided("there are too many ways to order the breaks of the two classes") from None
        return [(each.low, each.high, each.classes) for cutting in found for each in cutting.stretches]
    first, second = sides = [BallLaw(law) for law in laws]
    stretches = []
    for start, end in pairwise(common_edges(sides)):
        one, two = (law.segments.piece(law.segments.find(start)) for law in (first, second))
        parts = ((first, one.sf), (second, two.cdf), (first, one.pdf), (second, two.pdf))
        stretches.append((start, end, Classes(*(law.exactly(formula, theta) for law, formula in parts))))
    return stretches
