"""Both tails of any textbook density or mass, tabulated once in float64. It imports nothing of infogap."""

from itertools import pairwise

import numpy as np
from mpmath import exp, inf, mp, mpf
from numpy.polynomial import chebyshev

TOLERANCE = 1e-10  # absolute, of a tail
_NODES = chebyshev.chebpts1(20)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))
_MOST_PANELS = 300


class Unchecked(Exception):
    """The oracle cannot vouch for its own numbers."""


class Stretch:
    """The mass between two cuts, as Chebyshev series in u: the log of a distance, or of a ratio of two."""

    def __init__(self, density, low, high):
        self.density, self.low, self.high, self.panels = density, low, high, []
        for side in (-1, 1):
            near, far = 0.0, 1.0
            while True:
                self._cover(*sorted((side * near, side * far)))
                if self._height(side * far) * far < min(1e-15, self._height(side * near) * far):
                    break
                near, far = far, far + max(1, far / 2)
        self.starts, self.ends, self.series = map(np.array, zip(*sorted(self.panels), strict=True))
        self.before = np.cumsum([0, *self.series.sum(axis=1)])

    def _place(self, u):
        """x and dx/du."""
        if self.low == -inf or self.high == inf:
            distance = exp(u if self.high == inf else -u)
            return (self.low + distance if self.high == inf else self.high - distance), distance
        share, length = 1 / (1 + exp(-u)), self.high - self.low
        return self.low + length * share, length * share / (1 + exp(u))

    def _height(self, u):
        with mp.workdps(28 + int(min(abs(u), 400) / 2)):  # so that x stays apart from the cut
            point, slope = self._place(mpf(u))
            return self.density(point) * slope

    def _cover(self, start, end):
        centre, radius = (start + end) / 2, (end - start) / 2
        series = _TO_SERIES @ [float(self._height(centre + radius * node).real) * radius for node in _NODES]
        if len(self.panels) > _MOST_PANELS or not np.isfinite(series).all():
            raise Unchecked("the density could not be tabulated")
        if abs(series[-2:]).sum() < TOLERANCE / 30:
            self.panels.append((start, end, list(chebyshev.chebint(series, lbnd=-1))))
        else:
            self._cover(start, centre)
            self._cover(centre, end)

    def grid(self):
        places = np.linspace(self.starts, self.ends, 5, endpoint=False).ravel()
        return [float(self._place(mpf(u))[0]) for u in places]

    def below(self, points):
        low, high = float(self.low), float(self.high)
        with np.errstate(all="ignore"):
            gaps = [np.log(np.maximum(gap, 0)) for gap in (points - low, high - points)]
            u = (0 if low == -np.inf else gaps[0]) - (0 if high == np.inf else gaps[1])
        u = np.clip(u, self.starts[0], self.ends[-1])
        i = np.searchsorted(self.starts, u, side="right") - 1
        within = 2 * (u - self.starts[i]) / (self.ends[i] - self.starts[i]) - 1
        return self.before[i] + chebyshev.chebval(within, self.series[i].T, tensor=False)


class Continuous:
    def __init__(self, density, cuts, *, is_normalised=True):
        self._density, self._cuts = density, [-inf, 0, inf] if list(cuts) == [-inf, inf] else cuts
        self._stretches = [Stretch(density, *ends) for ends in pairwise(self._cuts)]
        self._total = sum(stretch.before[-1] for stretch in self._stretches)
        if is_normalised and abs(self._total - 1) > TOLERANCE:
            raise Unchecked(f"the density integrates to {self._total}")
        self._scale = 1 if is_normalised else self._total
        self.grid = np.array([*map(float, cuts), *(x for each in self._stretches for x in each.grid())])

    def density(self, point):
        return self._density(point) / self._scale if self._cuts[0] < point < self._cuts[-1] else 0

    def cdf(self, points, side):
        """A lower or an upper bound, for points that were rounded to float64."""
        with np.errstate(invalid="ignore"):
            moved = np.where(np.isinf(points), points, points + side * 1e-14 * (4 + abs(points)))
        moved = np.where(np.sign(moved) == -side, np.clip(moved, -1e300, 1e300), moved)
        return sum(stretch.below(moved) for stretch in self._stretches) / self._total


class Atoms:
    def __init__(self, masses):
        self._atoms, self._sums = np.array(list(masses), float), np.cumsum([0, *map(float, masses.values())])
        if abs(self._sums[-1] - 1) > TOLERANCE:
            raise Unchecked(f"the masses sum to {self._sums[-1]}")
        self.grid = np.concatenate([self._atoms, self._atoms - 1e-9])

    def cdf(self, points, side):
        return self._sums[np.searchsorted(self._atoms, points, side="right")]
