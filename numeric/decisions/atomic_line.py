"""Classes of one variable with atoms. Masses decide at an atom, and densities between atoms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, pairwise

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball, sign_of
from infogap.core.balls.precision import FIRST_BITS, recording, working
from infogap.core.balls.signs import compare, decided_sign
from infogap.core.calculus.search import Leaf, search
from infogap.derive.notation import x
from infogap.errors import Undecided
from infogap.numeric.decisions.line import Line, Zone, mass
from infogap.numeric.decisions.rules import Mixed, Zoned, order
from infogap.numeric.thresholds.atom_axis import AtomAxis, Span
from infogap.numeric.thresholds.atom_ranges import AtomRange, are_aligned, log_ratio, survey
from infogap.numeric.thresholds.cells import Cell, Run, slope_runs
from infogap.numeric.thresholds.points import Cut, Point
from infogap.numeric.thresholds.ratio import Ratio
from infogap.numeric.thresholds.sign_pattern import Combination, SignPattern, joined

MAX_SPLITS = 5_000  # so about this many atoms can be taken one by one
_MOST_KINKS = 24  # that are looked for at once


class AtomicLine(Line):
    """A zone holds an atom at its upper end, unless the cut there is before the atom."""

    def __init__(self, atom_axis: AtomAxis) -> None:
        self.atom_axis, self.count = atom_axis, len(atom_axis.laws)
        self.laws = atom_axis.smooth  # which alone can have doubts
        self.edges = [self.atom_axis.cut(-sp.oo), self.atom_axis.cut(sp.oo)]
        self._patterns = {}
        with working(FIRST_BITS):
            self._refuse_endless_regions()
            self.is_stepwise = self.is_rational = self._has_rational_masses()

    def _refuse_endless_regions(self) -> None:
        for stretch in self.atom_axis.spans:
            ranges = [each for own in stretch.ranges for each in own]
            if stretch.has_density or stretch.size <= MAX_SPLITS or sum(stretch.classes_with_mass) == 1:
                continue
            if any(each.comb.sequence.ratio is None for each in ranges):
                raise Undecided(_ENDLESS.format("would have to be taken one by one"))
            if not are_aligned(ranges):
                raise Undecided(_ENDLESS.format("are not on one lattice"))

    def _has_rational_masses(self) -> bool:
        """Whether there are few atoms, any density is flat, and every mass is a fraction."""
        spans = self.atom_axis.spans
        if sum(each.size for each in spans if each.has_atoms) > MAX_SPLITS:
            return False
        pieces = (law.segments.piece(i) for law in self.atom_axis.smooth for i in range(len(law.segments)))
        return not any(piece.pdf.has(x) for piece in pieces) and all(
            number.is_Rational
            for leaf in self._leaves
            for number in self.exact_masses(leaf.low, leaf.high) or ()
        )

    @cached_property
    def _leaves(self) -> list[Span]:
        found: Iterator[Leaf[Span, None]] = search(
            self.atom_axis.spans, lambda _: None, lambda each: each.parts, splits=2 * MAX_SPLITS
        )
        return [leaf.cell for leaf in found]

    def masses(self, low: Point, high: Point) -> list[arb]:
        ranges = self.atom_axis.ranges(self._cut(low), self._cut(high))
        return [
            sum((each.comb.between(each.first, each.last) for each in own), arb(0))
            + (ball(law.share) * mass(law.smooth, low, high) if law.smooth else 0)
            for law, own in zip(self.atom_axis.laws, ranges, strict=True)
        ]

    def _cut(self, point: Point) -> Cut:
        """One with the same atoms below it."""
        return self.atom_axis.cut(getattr(point, "after", point.exact), is_before=point.is_before)

    def exact_masses(self, low: Point, high: Point) -> list[Expr] | None:
        start, end = low.recognise(), high.recognise()
        if start is None or end is None:
            return None
        return [
            law.exact_cdf(end, is_before=high.is_before) - law.exact_cdf(start, is_before=low.is_before)
            for law in self.atom_axis.laws
        ]

    def marks(self, low: Point, high: Point) -> dict[str, str]:
        is_open = high.is_before or high.exact is sp.oo
        return {"brackets": ("[" if low.is_before else "(") + (")" if is_open else "]")}

    @cached_property
    def _flat_ratios(self) -> list[tuple[Expr, Expr]]:
        """Those of the densities. Those of the atoms too if they are few; else `hidden_ratios` finds them."""
        densities = [law.density for law in self.atom_axis.laws]
        found = Line([law.law for law in densities if law]).flat_ratios() if all(densities) else []
        if self.is_stepwise:
            found = [*found, *(leaf.exact_ratio(1) for leaf in self._leaves if leaf.has_atoms)]
        return found

    def hidden_ratios(self, first: Zoned, second: Zoned) -> list[tuple[Expr, Expr]] | None:
        if self.is_stepwise:
            return []

        def is_flat(stretch: Span) -> bool | None:
            is_plain = not stretch.has_atoms or (not stretch.has_density and stretch.survey.trend == 0)
            return is_plain or None

        stretches = [
            part for low, high in _differences(first, second) for part in self.spans_between(low, high)
        ]
        leaves = list(search(stretches, is_flat, lambda each: each.parts, splits=_MOST_KINKS))
        if any(leaf.finding is None for leaf in leaves):
            return None
        shared = (leaf.cell for leaf in leaves if all(leaf.cell.ranges))
        return [each.exact_ratio(-1 if each.has_end(-1) else 1) for each in shared]

    def spans_between(self, low: Point, high: Point) -> Iterator[Span]:
        start, end = self._cut(low), self._cut(high)
        for whole in self.atom_axis.spans:
            first = start if order(start, whole.low) > 0 else whole.low
            last = end if order(end, whole.high) < 0 else whole.high
            if order(first, last) < 0:
                yield Span(self.atom_axis, first, last)

    def _sign_pattern(self, coefficients: tuple[Expr, ...]) -> SignPattern:
        doubts: set[str] = set()
        with working(FIRST_BITS), recording(doubts):
            signs = _Signs(self.atom_axis, coefficients)
            leaves = sorted(
                search(self.atom_axis.spans, signs.settle, lambda each: each.parts, splits=MAX_SPLITS)
            )
            if any(leaf.finding is None for leaf in leaves):
                raise Undecided(
                    f"the regions are not settled after {MAX_SPLITS:,} splits among the atoms; "
                    "one threshold has no such limit"
                )
            runs = (run for leaf in leaves for run in leaf.finding or ())
            cuts, found = joined(self.edges[0], runs, doubts)
            inner = (cut.reported() for cut in cuts[1:-1])
            return SignPattern((cuts[0], *inner, self.edges[1]), tuple(found or [0]), tuple(sorted(doubts)))

    def _extend(self, zones: list[Zone], zone: Zone) -> None:
        """Every zone of a pattern holds some mass."""
        if zones and zones[-1][2] == zone[2]:
            zones[-1] = (zones[-1][0], *zone[1:])
        else:
            zones.append(zone)


_ENDLESS = (
    f"more than {MAX_SPLITS:,} atoms {{}}, which is past the limit for regions; "
    "ask for one threshold, or truncate the classes"
)


class _Signs:
    """Of Σ coefficient·mass at each atom, and of Σ coefficient·density between them."""

    def __init__(self, atom_axis: AtomAxis, coefficients: Sequence[Expr]) -> None:
        self._atom_axis, self._coefficients = atom_axis, coefficients

    @cached_property
    def _densities(self) -> Combination:
        pairs = zip(self._coefficients, self._atom_axis.laws, strict=True)
        shares, laws = zip(
            *((number * law.share, law.smooth) for number, law in pairs if law.smooth), strict=True
        )
        return Combination(shares, laws)

    def settle(self, stretch: Span) -> list[Run] | None:
        low, high = stretch.low, stretch.high
        if not stretch.has_atoms:
            goal = self._densities
            first, second = goal.sides
            return slope_runs([Cell(Ratio(first, second, low.exact, high.exact), low, high)], goal)
        signs = {
            compare(number, sp.S.Zero) for number in compress(self._coefficients, stretch.classes_with_mass)
        }
        found = signs.pop() if len(signs) == 1 else None if stretch.has_density else self._of_atoms(stretch)
        return None if found is None else [Run(low, high, found)]

    def _of_atoms(self, stretch: Span) -> int | None:
        first, second, has_zeros = self._sides(stretch)
        if has_zeros and (first or second) and not are_aligned([t for own in stretch.ranges for t in own]):
            return None  # a term that is 0 may have atoms where the others have none
        if not first or not second:
            return bool(second) - bool(first)
        lower, upper, trend = survey(first, second)
        if trend is None:
            return 1 if lower > 0 else -1 if upper < 0 else None
        for side in (side for side in (-1, 1) if first[0].end(side) is not None):
            if trend == 0:
                return _sign_at(first, second, side)
            if sign_of(log_ratio(first, second, side)) == -side * trend:
                return -side * trend
        return None

    def _sides(self, stretch: Span) -> tuple[list[AtomRange], list[AtomRange], bool]:
        """The negative and the positive terms, and whether any is 0. Shared ones cancel exactly."""
        weights: dict[AtomRange, Expr] = {}
        for number, own in zip(self._coefficients, stretch.ranges, strict=True):
            for comb, first, last in own:
                bare = AtomRange(replace(comb, weight=sp.S.One, first=first, last=last), first, last)
                weights[bare] = weights.get(bare, 0) + number * comb.weight
        sides: dict[int, list[AtomRange]] = {-1: [], 0: [], 1: []}
        for bare, weight in weights.items():
            side = compare(weight, sp.S.Zero)
            sides[side].append(bare._replace(comb=bare.comb.times(side * weight)))
        return sides[-1], sides[1], bool(sides[0])


def _sign_at(first: Sequence[AtomRange], second: Sequence[AtomRange], side: int) -> int:
    def is_tie() -> bool:
        below, above = (sp.Add(*(each.exact_mass(side) for each in part)) for part in (first, second))
        return is_zero(above - below)

    return decided_sign(lambda: log_ratio(first, second, side), is_tie, "two actions tie at an atom")[0]


def _differences(first: Zoned, second: Zoned) -> Iterator[tuple[Point, Point]]:
    """The zones in which two rules act differently."""
    cuts, zones = Mixed([first, second], list, None).overlay
    return (pair for pair, (own, other) in zip(pairwise(cuts), zones, strict=True) if own != other)
