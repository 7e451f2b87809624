"""Rigorous adaptive quadrature on a tree of panels that all integrals of one integrand share.

Every panel carries an enclosure of its integral: at first its width times the range of the integrand, so
no peak can hide; then Gauss-Legendre with the error bound from a Bernstein ellipse (Petras, 2002, as in
Arb); or, next to 0 and ±∞, the integral of an asymptotic expansion. The loosest panel is improved until
the sum is tight, so a new limit costs about one rule once its neighbourhood is known, and a short rule if
it lies close to a recent one.
"""

import math
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

import sympy as sp
from flint import acb, arb

from infogap.core.balls.enclosing import binary_exponent, is_narrow
from infogap.core.balls.precision import doubt, working
from infogap.core.calculus.integrand import Integrand, edge_in_words
from infogap.core.calculus.search import FAR, search
from infogap.core.clock import check_clock
from infogap.errors import Undecided

_STEPS = 30  # improvements in one integral, for each bit of precision
_RIGOROUS_STEPS = 10  # of those, before estimates may stand in for bounds
_SAMPLES = 6
_ELLIPSES = (2.5, 4, 8, 32, 1024, 2.0**24)  # each is the sum of the semi-axes, in half widths
_REMOTE = 2**64  # an end with no expansion is extrapolated only from here on
_UNKNOWN = arb.pos_inf()
_ZERO = arb(0)


@lru_cache(maxsize=256)
def gauss_legendre(degree: int, bits: int) -> tuple[tuple[arb, arb], ...]:
    """Nodes and weights on [-1, 1], for an even degree."""
    with working(bits):
        half = [arb.legendre_p_root(degree, k, weight=True) for k in range(degree // 2)]
        return (*half, *((-node, weight) for node, weight in half))


class Panel:
    """An interval with exact ends, on one side of 0."""

    __slots__ = ("degree", "doubt", "halves", "high", "low", "margin", "modulus", "seen", "slack", "value")

    def __init__(self, low: arb, high: arb) -> None:
        self.low, self.high = low, high
        self.value = arb.nan()
        self.slack = _UNKNOWN  # how much of the radius more work can remove
        self.degree = 0  # of the rule that settled it, if one has
        self.modulus = _UNKNOWN  # a bound on the integrand, over a Bernstein ellipse
        self.margin = _ZERO  # how far that ellipse reaches past each end
        self.halves: tuple[Panel, ...] = ()
        self.seen = False  # whether it has had its first enclosure
        self.doubt = ""

    def part(self, low: arb, high: arb) -> "Panel":
        """Its ellipse with the same margin lies inside this panel's, and so shares the bound."""
        part = Panel(low, high)
        part.modulus, part.margin = self.modulus, self.margin
        return part

    def gather(self) -> None:
        left, right = self.halves
        self.value, self.slack = left.value + right.value, (left.slack + right.slack).upper()
        self.doubt = left.doubt or right.doubt


class Known(NamedTuple):
    """A proved integral, and the bits that those derived from it must keep."""

    limits: tuple[arb, arb]
    value: arb
    bits: int


class Panels:
    """The caller holds a precision a little above `bits`."""

    def __init__(self, integrand: Integrand, bits: int) -> None:
        self.integrand, self.bits = integrand, bits
        self._epsilon = arb(2) ** -bits
        self._may_estimate = False  # once the integral in hand has used up its rigorous steps
        self._sides = Panel(arb.neg_inf(), _ZERO), Panel(_ZERO, arb.pos_inf())
        self._recent: deque[Known] = deque(maxlen=4)

    def between(self, low: arb, high: arb) -> arb:
        self._may_estimate = False
        if any(not limit.is_finite() and not limit.is_exact() for limit in (low, high)):
            return arb.nan()
        if low.mid() > high.mid():
            return -self.between(high, low)
        blur = sum(
            (arb(0, end.rad()) * self.integrand(end) for end in (low, high) if not end.is_exact()), _ZERO
        )
        if not blur.is_finite() or low.mid() == high.mid():
            return blur
        limits = low.mid(), high.mid()
        for index, known in enumerate(self._recent):
            if (value := self._moved(known, limits)).rel_accuracy_bits() >= known.bits and value.is_finite():
                del self._recent[index]
                self._recent.appendleft(Known(limits, value, known.bits))
                return blur + value
        value = self._sum(cover := self._cover(*limits))
        if is_narrow(value) and not any(panel.doubt for panel in cover):
            self._recent.appendleft(Known(limits, value, min(value.rel_accuracy_bits(), self.bits) - 3))
        return blur + value

    def _moved(self, known: Known, limits: tuple[arb, arb]) -> arb:
        """A recent integral with its limits moved a little; nan if they are not close."""
        value = known.value
        for old, new, side in zip(known.limits, limits, (-1, 1), strict=True):
            if old == new:
                continue
            panel = self._sides[new > 0]
            while panel.halves:
                panel = panel.halves[new > panel.halves[0].high]
            if not (
                panel.low <= old <= panel.high
                and 8 * abs(new - old) < panel.margin.min(panel.high - panel.low)
            ):
                return arb.nan()
            step = panel.part(*sorted((old, new)))
            if not self._settle(step) or step.doubt:
                return arb.nan()
            value += step.value * (side if new > old else -side)
        return value

    def smooth_panel_at(self, point: arb) -> Panel | None:
        """The panel around a finite point other than 0, if one rule covers it."""
        panel = self._sides[point > 0]
        while self._opens(panel):
            panel = panel.halves[point > panel.halves[0].high]
        return panel if panel.degree else None

    def _opens(self, panel: Panel) -> bool:
        """Settle a panel or split it, and say whether it has halves. They may lie outside the integral."""
        check_clock()
        if not panel.halves and not panel.degree and not self._settle(panel):
            panel.halves = self._halves(panel)
        return bool(panel.halves)

    def _cover(self, start: arb, stop: arb) -> list[Panel]:
        """Panels of the tree, and at most two parts of panels, that make up an interval."""
        cover, waiting = [], list(self._sides)
        while waiting:
            panel = waiting.pop()
            if panel.high <= start or panel.low >= stop:
                continue
            if start <= panel.low and panel.high <= stop:
                cover.append(panel)
            elif self._opens(panel):
                waiting += panel.halves
            else:
                cover.append(panel.part(*sorted((panel.low, panel.high, start, stop))[1:3]))
        return cover

    def _sum(self, cover: list[Panel]) -> arb:
        steps = count()

        def is_done(lineage: tuple[Panel, ...]) -> bool | None:
            """Improve the last panel of a lineage, which starts in the cover."""
            if self._is_tight(cover):
                return True
            panel = lineage[-1]
            if not panel.halves and not panel.slack.is_zero():  # another integral may have settled it since
                self._may_estimate = next(steps) > _RIGOROUS_STEPS * self.bits
                self._improve(panel)
            for ancestor in reversed(lineage):
                if ancestor.halves:
                    ancestor.gather()
            return None if panel.halves or not panel.slack.is_zero() else False

        def onwards(lineage: tuple[Panel, ...]) -> list[tuple[Panel, ...]]:
            return [(*lineage, half) for half in lineage[-1].halves] or [lineage]

        starts: list[tuple[Panel, ...]] = [(panel,) for panel in cover]
        budget = _STEPS * self.bits
        leaves = search(starts, is_done, onwards, splits=budget, rank=lambda lineage: -lineage[-1].slack)
        if next((leaf.finding for leaf in leaves if leaf.finding is not False), True) is None:
            raise Undecided("quadrature did not converge; the density may oscillate too fast, or for ever")
        for reason in filter(None, (panel.doubt for panel in cover)):
            doubt(reason)
        return sum((panel.value for panel in cover), _ZERO)

    def _is_tight(self, cover: list[Panel]) -> bool:
        total = sum((panel.value for panel in cover), _ZERO)
        slack = max(panel.slack for panel in cover) * len(cover)
        # Rounding, or a wide parameter, may leave a radius that no further panel can remove.
        return (
            slack.is_zero()
            or slack <= self._epsilon * total.abs_lower()
            or 8 * slack < total.rad() < _UNKNOWN
        )

    def _improve(self, panel: Panel) -> None:
        if not panel.seen:
            self._enclose(panel)
        elif not (self._may_estimate and self._estimate(panel)) and not self._settle(panel):
            panel.halves = self._halves(panel)
            for half in panel.halves:
                self._enclose(half)
            if not panel.halves:
                self._give_up(panel)

    def _halves(self, panel: Panel) -> tuple[Panel, ...]:
        middle = self._middle(panel.low, panel.high)
        return () if middle is None else (Panel(panel.low, middle), Panel(middle, panel.high))

    def _middle(self, low: arb, high: arb) -> arb | None:
        """Halves the magnitude, or else the length."""
        if high <= 0:
            mirrored = self._middle(-high, -low)
            return None if mirrored is None else -mirrored
        if not high.is_finite():
            return arb(1) if low.is_zero() else (low * low).max(arb(FAR)).mid()
        if low.is_zero():
            return (high * high).min(high / FAR).mid()
        if high > 4 * low:
            return arb(2) ** ((binary_exponent(low) + binary_exponent(high)) // 2)
        return ((low + high) / 2).mid() if high - low > high * self._epsilon else None

    def _enclose(self, panel: Panel) -> None:
        low, high, panel.seen = panel.low, panel.high, True
        if low.is_finite() and high.is_finite():
            panel.value = (high - low) * self.integrand.range(low.union(high))
        if not panel.value.is_finite():
            self._enclose_end(panel)
        panel.slack = panel.value.rad() if panel.value.is_finite() else _UNKNOWN

    def _estimate(self, panel: Panel) -> bool:
        """Trust samples where the bound from balls is far above them, as it is for some special functions."""
        if panel.doubt or panel.low.is_zero() or panel.high.is_zero():
            return False
        near, far = sorted((abs(panel.low), abs(panel.high)))
        ratio = (far / near).root(_SAMPLES) if far.is_finite() else arb(2)
        points = [(near * ratio**i).mid() for i in range(_SAMPLES + 1)]
        heights = [abs(point * self.integrand(point if panel.high > 0 else -point)) for point in points]
        if not far.is_finite() and not all(2 * later < earlier for earlier, later in pairwise(heights)):
            return False
        size = sum(heights, _ZERO) * ratio.log()
        if not (size.is_finite() and 1024 * size < panel.slack):
            return False
        panel.value, panel.slack = arb(0, size.upper()), size.upper()
        panel.doubt = "part of an integral is estimated from samples, not bounded"
        return True

    def _enclose_end(self, panel: Panel) -> None:
        sign = 1 if panel.high > 0 else -1
        near, far = sorted((abs(panel.low), abs(panel.high)))
        if near.is_zero() and far * FAR <= 1:
            edge, side, distance, remote = sp.S.Zero, sign, far, far * _REMOTE <= 1
        elif not far.is_finite() and near >= FAR:
            edge, side, distance, remote = sign * sp.oo, -sign, near, near >= _REMOTE
        else:
            # A wide ball cannot divide by an exponential, but the whole tail beyond bounds a far panel.
            if near >= FAR and far - near >= FAR:
                panel.value = self.integrand.remainder(sign * sp.oo, -sign, near, any_part=True)
            return
        if abs(binary_exponent(distance)) > 2**20:
            raise Undecided(f"the integral of the density may diverge near {edge_in_words(edge)}")
        if self.integrand.has_expansion(edge, side):
            panel.value = self.integrand.remainder(edge, side, distance)
        elif remote:
            panel.value = self._extrapolated(sign * distance, arb(0.5 if edge == 0 else 2))
            panel.doubt = f"the integral near {edge_in_words(edge)} is extrapolated, not bounded"

    def _extrapolated(self, start: arb, ratio: arb) -> arb:
        """The integral onwards from `start`, as the power law through three points would have it."""
        first, second, third = (
            abs(point) * self.integrand(point) for point in (start, start * ratio, start * ratio**2)
        )
        if not (abs(third) < abs(second) < abs(first)):
            return arb.nan()
        if not second / first > 2**-20:
            return arb(0, first.abs_upper())
        one, other = (first * arb(2).log() / fall.log() for fall in (first / second, second / third))
        return one + arb(0, 16 * (one - other).abs_upper())

    def _give_up(self, panel: Panel) -> None:
        """Close a panel that the precision has no room to split."""
        if not panel.value.is_finite():
            width = panel.high - panel.low
            heights = [self.integrand(point) for point in (panel.low, panel.high, panel.low + width / 3)]
            if finite := [height.abs_upper() for height in heights if height.is_finite()]:
                panel.value = arb(0, 64 * width * max(finite))
                panel.doubt = f"the integral near {float(panel.low):.6g} is estimated, not bounded"
        if not panel.value.is_finite():
            raise Undecided(f"the density cannot be evaluated near {float(panel.low):.6g}")
        panel.slack = _ZERO

    def _settle(self, panel: Panel) -> bool:
        """Apply one rule, if that gives the panel's own integral to the full precision."""
        if not _is_compact(panel.low, panel.high):
            return False
        centre, half = (panel.low + panel.high) / 2, (panel.high - panel.low) / 2
        height = self.integrand(centre + half / 3).abs_upper()
        if not height.is_finite():
            return False
        most = self.bits // 2 + 16
        degree, scale, modulus, size = self._plan(self._inherited(panel, half), height, most)
        if not scale.is_finite():
            degree, scale, modulus, size = self._plan(self._ellipses(centre, half, height), height, most)
        if not scale.is_finite():
            guessing = self._may_estimate or not self.integrand.extends
            return guessing and self._settle_by_comparison(panel, centre, half, most // 4 * 2)
        value = self._rule(centre, half, degree) + arb(0, half * scale / size ** (2 * degree))
        if value.is_finite():
            panel.value, panel.slack, panel.degree, panel.doubt = value, _ZERO, degree, ""
            panel.modulus, panel.margin = modulus, (half * (size - 1) * (size - 1) / (2 * size)).lower()
        return value.is_finite()

    def _ellipses(self, centre: arb, half: arb, height: arb) -> Iterator[tuple[arb, arb]]:
        """Growing sizes, each with a bound on the modulus."""
        for size in map(arb, _ELLIPSES if self.integrand.extends else ()):
            box = acb(centre + half * arb(0, (size + 1 / size) / 2), half * arb(0, (size - 1 / size) / 2))
            yield size, self.integrand.bound(box, height * size**4)

    def _inherited(self, panel: Panel, half: arb) -> Iterator[tuple[arb, arb]]:
        if panel.margin > 0:
            axis = 1 + panel.margin / half
            yield (axis + (axis * axis - 1).sqrt()).lower(), panel.modulus

    def _plan(self, ellipses: Iterator[tuple[arb, arb]], height: arb, most: int) -> tuple[int, arb, arb, arb]:
        """The least degree n, a scale, and its ellipse's bound and size. The rule errs by scale/size^2n."""
        best = (most, _UNKNOWN, _UNKNOWN, _ZERO)
        for size, modulus in ellipses:
            scale = modulus * 64 / 15 * size / (size - 1)
            needed = (scale / (height * self._epsilon)).log() / size.log() / 2
            if not needed < best[0]:
                break
            best = (max(4, 4 * math.ceil(float(needed) / 4)), scale, modulus, size)
        return best

    def _settle_by_comparison(self, panel: Panel, centre: arb, half: arb, degree: int) -> bool:
        coarse, fine = self._rule(centre, half, degree), self._rule(centre, half, degree + 8)
        error = (coarse - fine).abs_upper()
        # A range far above the mean may be a peak that lies between the nodes.
        peaked = 2 * half * abs(self.integrand(panel.low.union(panel.high))) > 64 * abs(fine)
        if (peaked and not self._may_estimate) or not error <= abs(fine) * self._epsilon + 4 * fine.rad():
            return False
        panel.value, panel.slack, panel.degree = fine + arb(0, error), _ZERO, degree
        panel.doubt = "the error of quadrature is estimated from two rules, not bounded"
        return True

    def _rule(self, centre: arb, half: arb, degree: int) -> arb:
        rule = gauss_legendre(degree, self.bits + 32)
        return half * sum((weight * self.integrand(centre + half * node) for node, weight in rule), _ZERO)


def _is_compact(low: arb, high: arb) -> bool:
    """Whether one rule is worth trying."""
    near, far = sorted((abs(low), abs(high)))
    return far.is_finite() and (near.is_zero() or far <= 4 * near)
