"""The horizontal axis of a figure of densities: linear, or stretched where that would leave only a spike."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from infogap.numeric.arrays.float64 import Array

LEVELS = np.r_[0.001, np.linspace(0.02, 0.98, 25), 0.999]  # of the quantiles that stand for a distribution
_CORE = 7  # steps between those levels
CORE_MASS = LEVELS[1 + _CORE] - LEVELS[1]
_READABLE = 0.007  # the share of the axis that the core of each class should take
_WORTH = 2  # how many times wider a stretched axis must make it
_NEAREST = 1e-13  # relative distance from an edge, at which float64 still gives a smooth curve
_TINY, _HUGE = 1e-280, 1e280
_TICKS = 5
_LONGEST = 8  # characters of a label that fit side by side


@dataclass(frozen=True)
class Stretch:
    """A rising map from x to a place on the axis. A density over its `slope` keeps areas as masses."""

    place: Callable[[Array], Array] = lambda x: x
    point: Callable[[Array], Array] = lambda place: place  # the inverse
    slope: Callable[[Array], Array] = np.ones_like
    name: str = ""  # of a place, as a function of x; none if it is x
    limits: tuple[float, float] = (-_HUGE, _HUGE)  # of the points that it can show
    edges: tuple[float, ...] = ()  # that it pushes to infinity

    def places(self, points: Array) -> Array:
        return self.place(np.clip(points, *self.limits))

    def window(self, quantiles: Sequence[Array], including: Sequence[float] = ()) -> Array:
        """The places between which lies the bulk of each distribution, given by its quantiles at `LEVELS`."""
        ends = [*self.places(np.array([point for point in including if np.isfinite(point)]))]
        for places in map(self.places, quantiles):
            lower, upper = np.interp([0.1, 0.9], LEVELS, places)
            reach = 1.2 * (upper - lower)  # a heavy tail is cut short
            ends += [max(places[0], lower - reach), min(places[-1], upper + reach)]
        margin = 0.04 * (max(ends) - min(ends))
        return np.clip([min(ends) - margin, max(ends) + margin], *self.place(np.array(self.limits)))

    def core(self, quantiles: Array) -> float:
        """The least width that holds `CORE_MASS`; in proportion, if less than that is in view."""
        inner = quantiles[1:-1]
        places = self.place(inner[(self.limits[0] < inner) & (inner < self.limits[1])])
        if (steps := min(_CORE, len(places) - 1)) < 1:
            return 0.0
        return float((places[steps:] - places[:-steps]).min()) * _CORE / steps

    def apply(self, ax: Axes, low: float, high: float) -> None:
        if self.name:
            ax.set_xscale("function", functions=(self.places, self.point))
            ticks = list(dict.fromkeys(self._ticks(low, high)))
            labels = list(map(self._label, ticks))
            is_long = any(len(label) > _LONGEST and "^" not in label for label in labels)
            ax.set_xticks(ticks, [f"${label}$" for label in labels], rotation=30 * is_long)
        ax.set_xlim(low, high)

    def _ticks(self, low: float, high: float) -> Iterator[float]:
        """The roundest number in the middle of each of a few equal parts."""
        left, right = self.places(np.array([low, high]))
        bounds, step = np.linspace(left, right, _TICKS + 1, retstep=True)
        for start, stop in self.point(bounds[:-1, None] + step * np.array([0.2, 0.8])):
            if stop > start:
                unit = 10.0 ** math.ceil(math.log10(stop - start) + 1)
                while math.ceil(start / unit) * unit > stop:
                    unit /= 10
                first, last = math.ceil(start / unit) * unit, math.floor(stop / unit) * unit
                # The one nearest to an edge is a power of ten away from it.
                yield min((first, last), key=lambda x: min(abs(x - edge) for edge in (0, *self.edges)))

    def _label(self, tick: float) -> str:
        for edge in self.edges:
            if 0 < abs(gap := tick - edge) < 5e-4 * abs(edge):
                return f"{_numeral(edge)}{'+' if gap > 0 else '-'}{_numeral(float(f'{abs(gap):.0e}'))}"
        return _numeral(tick)


LINEAR = Stretch()


def readable(quantiles: Sequence[Array], support: tuple[float, float], including: Sequence[float]) -> Stretch:
    """The plainest axis on which no distribution is a mere spike."""

    def share(stretch: Stretch) -> float:
        with np.errstate(all="ignore"):
            found = min(map(stretch.core, quantiles)) / np.ptp(stretch.window(quantiles, including))
        return float(np.nan_to_num(found, posinf=0))

    best = LINEAR
    for candidates in (_from_edges(*support), _around(quantiles)):
        if share(best) < _READABLE:
            rival = max(candidates, key=share, default=best)
            best = rival if share(rival) > _WORTH * share(best) else best
    return best


def _from_edges(low: float, high: float) -> Iterator[Stretch]:
    """Logarithms of the distance from an end of the support, or of the ratio of the two distances."""
    first, last = low + max(_NEAREST * abs(low), _TINY), high - max(_NEAREST * abs(high), _TINY)
    above = f"(x {'-' if low > 0 else '+'} {abs(low):g})" if low else "x"
    below = f"({high:g} - x)" if high else "(-x)"
    if low > 0:
        yield from _from_edges(0, math.inf)
    if math.isfinite(low) and math.isfinite(high):
        yield Stretch(
            lambda x: np.log(x - low) - np.log(high - x),
            lambda u: np.where(
                u < 0, low + (high - low) / (1 + np.exp(-u)), high - (high - low) / (1 + np.exp(u))
            ),
            lambda x: 1 / (x - low) + 1 / (high - x),
            rf"$\ln({above}/{below})$",
            (first, last),
            (low, high),
        )
    if math.isfinite(low):
        yield Stretch(
            lambda x: np.log(x - low),
            lambda u: low + np.exp(u),
            lambda x: 1 / (x - low),
            rf"$\ln {above}$",
            (first, _HUGE),
            (low,),
        )
    if math.isfinite(high):
        yield Stretch(
            lambda x: -np.log(high - x),
            lambda u: high - np.exp(-u),
            lambda x: 1 / (high - x),
            rf"$\ln {below}$",
            (-_HUGE, last),
            (high,),
        )


def _around(quantiles: Sequence[Array]) -> Iterator[Stretch]:
    """Linear within the core of each distribution, and logarithmic away from it."""
    cores = []
    for points in quantiles:
        widths = points[1 + _CORE : -1] - points[1 : -1 - _CORE]
        start = 1 + int(widths.argmin())
        cores.append((points[start] + widths.min() / 2, 2 * widths.min()))
    if not all(_TINY < width < _HUGE for _, width in cores):
        return

    def place(x: Array) -> Array:
        return np.sum([np.arcsinh((x - centre) / width) for centre, width in cores], axis=0)

    def slope(x: Array) -> Array:
        return np.sum([1 / np.hypot(x - centre, width) for centre, width in cores], axis=0)

    steps = np.sinh(np.linspace(-1, 1, 20_001) * 230)
    table = np.unique([centre + width * steps for centre, width in cores])
    places, limits = place(table), (float(table[0]), float(table[-1]))
    yield Stretch(place, lambda u: np.interp(u, places, table), slope, "the stretched axis", limits)


def _numeral(number: float) -> str:
    """In mathtext, with a power of ten where that is shorter."""
    plain = f"{number + 0.0:.14g}"
    mantissa, _, exponent = f"{number:.13e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    if "e" not in plain and len(plain) <= len(mantissa) + 4:
        return plain
    factor = {"1": "", "-1": "-"}.get(mantissa, rf"{mantissa}{{\cdot}}")
    return f"{factor}10^{{{int(exponent)}}}"
