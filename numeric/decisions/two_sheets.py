"""Very many atoms within a density, such as a Poisson class against a normal one.

The best rule may then change at every atom. It is told as two rules: one for the atoms, and one for the rest.
"""

from collections.abc import Iterator, Sequence

import sympy as sp
from flint import arb
from sympy import Expr, ImmutableMatrix

from infogap.derive.laws.law import Law
from infogap.numeric.decisions.atomic_line import MAX_SPLITS, AtomicLine
from infogap.numeric.decisions.rules import OnSheet, Weights, Zoned
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.atom_axis import AtomAxis, Span
from infogap.numeric.thresholds.points import Point

_AMONG = "the atoms", "the other values"


def line_with_atoms(laws: Sequence[Law]) -> AtomicLine:
    atom_axis = AtomAxis([AtomicLaw.of(BallLaw(law)) for law in laws])
    is_crowded = any(
        each.has_density and each.has_atoms and each.size > MAX_SPLITS and sum(each.classes_with_mass) > 1
        for each in atom_axis.spans
    )
    return (TwoSheets if is_crowded else AtomicLine)(atom_axis)


class TwoSheets(AtomicLine):
    """A zone that leads from one sheet to the other is empty, and takes no action. Other cuts divide both."""

    def __init__(self, atom_axis: AtomAxis) -> None:
        super().__init__(atom_axis)
        laws = atom_axis.laws
        parts = [law.atoms_alone() for law in laws], [law.density_alone() for law in laws]
        self._sheets = [AtomicLine(AtomAxis(part)) for part in parts]

    def bayes_rule(self, loss: ImmutableMatrix, weights: Weights, then: Weights | None = None) -> Zoned:
        first, second = rules = [sheet.bayes_rule(loss, weights, then) for sheet in self._sheets]
        cuts = [OnSheet(index, cut) for index, rule in enumerate(rules) for cut in rule.cuts]
        return Zoned(self, cuts, [*first.chances, (sp.S.Zero,) * loss.cols, *second.chances])

    def masses(self, low: Point, high: Point) -> list[arb]:
        if not (isinstance(low, OnSheet) and isinstance(high, OnSheet)):
            return super().masses(low, high)
        is_empty = low.sheet != high.sheet
        return [arb(0)] * self.count if is_empty else self._sheets[low.sheet].masses(low.point, high.point)

    def exact_masses(self, low: Point, high: Point) -> list[Expr] | None:
        if not (isinstance(low, OnSheet) and isinstance(high, OnSheet)):
            return super().exact_masses(low, high)
        if low.sheet != high.sheet:
            return [sp.S.Zero] * self.count
        return self._sheets[low.sheet].exact_masses(low.point, high.point)

    def marks(self, low: Point, high: Point) -> dict[str, str]:
        return super().marks(low, high) | ({"among": _AMONG[low.sheet]} if isinstance(low, OnSheet) else {})

    def spans_between(self, low: Point, high: Point) -> Iterator[Span]:
        if isinstance(low, OnSheet) and isinstance(high, OnSheet) and high.sheet == 0:
            yield from self._sheets[0].spans_between(low.point, high.point)
