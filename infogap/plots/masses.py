"""Classes with atoms, drawn as stems; or as bins where the atoms are too many to tell apart."""

from collections.abc import Sequence

import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from infogap.api.distributions import Distribution, ball_law
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.errors import InputError
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.laws.atomic_law import AtomicLaw
from infogap.numeric.laws.components import Comb
from infogap.plots.canvas import COLOURS, DASHES, abscissae, peak

_MOST_STEMS = 120
_BINS = 60
_MOST_DOUBLINGS = 200
_MARKERS = "os"
_MARGIN = 0.04  # of the window, on each side


def draw(
    ax: Axes, classes: Sequence[Distribution], cut: float, labels: Sequence[str], *, is_reversed: bool = False
) -> None:
    """Both classes, with what the threshold misclassifies shaded under its label."""
    laws = [AtomicLaw.of(ball_law(one)) for one in classes]
    low, high = _window(laws, cut)
    stems = [_atoms(law, low, high) for law in laws]
    if any(found is None for found in stems):
        _bins(ax, classes, _bin_edges(laws, low, high), cut, labels, is_reversed)
        return
    everywhere = np.unique(np.concatenate([found for found in stems if found is not None]))
    gap = min(np.diff(everywhere).min(initial=np.inf), (high - low) / 12)
    tops, margin = [], _MARGIN * (high - low)
    for j, (one, law, points) in enumerate(zip(classes, laws, stems, strict=True)):
        assert points is not None
        colour, name, heights = COLOURS[j], f"class {j + 1}", one.pdf(points)
        # Class 1 steps aside to the left, so that no stem crosses a threshold at its atom.
        is_shared = np.isin(points, np.asarray(stems[1 - j]))
        across, is_wrong = points + (j - 1) * 0.25 * gap * is_shared, (points > cut) != (j != is_reversed)
        if law.smooth:
            tops.append(_density(ax, law, j, (low - margin, high + margin), cut, is_reversed))
            ax.plot([], [], DASHES[j] + _MARKERS[j] * bool(len(points)), color=colour, ms=4, label=name)
        else:
            ax.plot([], [], _MARKERS[j], color=colour, ms=4, label=name)
        ax.vlines(across, 0, heights, color=colour, lw=1)
        ax.vlines(across[is_wrong], 0, heights[is_wrong], color=colour, lw=6, alpha=0.3)
        ax.plot(across, heights, _MARKERS[j], color=colour, ms=4 if len(everywhere) < 50 else 2)
        tops.append(heights.max(initial=0))
    for colour, label in zip(COLOURS, labels, strict=False):
        ax.fill_between([], [], color=colour, alpha=0.3, lw=0, label=label)
    if (everywhere % 1 == 0).all() and high - low > 2:
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ylabel = "mass of an atom, or density" if any(law.smooth for law in laws) else "mass"
    ax.set(xlim=(low - margin, high + margin), ylim=(0, 1.08 * max(tops)), ylabel=ylabel)


def _density(
    ax: Axes, law: AtomicLaw, j: int, window: tuple[float, float], cut: float, is_reversed: bool
) -> float:
    """Draws it, and gives the height to show."""
    assert law.smooth
    smooth = Distribution(law.smooth.law)
    points = np.union1d(abscissae([smooth], window), [cut] if np.isfinite(cut) else [])
    heights = nearest_float(law.share) * smooth.pdf(points)
    ax.plot(points, heights, DASHES[j], color=COLOURS[j])
    wrong = points <= cut if j != is_reversed else points >= cut
    ax.fill_between(points, heights, where=wrong, color=COLOURS[j], alpha=0.3, lw=0)
    return nearest_float(law.share) * peak(smooth, smooth.pdf(points))


def _bins(
    ax: Axes,
    classes: Sequence[Distribution],
    edges: Array,
    cut: float,
    labels: Sequence[str],
    is_reversed: bool,
) -> None:
    heights = [np.diff(one.cdf(edges)) / np.diff(edges) for one in classes]
    for j, height in enumerate(heights):
        ax.stairs(height, edges, color=COLOURS[j], ls=DASHES[j], lw=1.5, label=f"class {j + 1}")
    for j, (height, label) in enumerate(zip(heights, labels, strict=True)):
        wrong = np.clip(edges, None, cut) if j != is_reversed else np.clip(edges, cut, None)
        shaded = height if np.isfinite(wrong).all() else 0 * height
        wrong = np.clip(wrong, edges[0], edges[-1])
        ax.stairs(shaded, wrong, fill=True, color=COLOURS[j], alpha=0.3, lw=0, label=label)
    ax.set(xlim=edges[[0, -1]], ylim=(0, 1.08 * np.max(heights)), ylabel="mass per unit of $x$, in bins")


def _bin_edges(laws: Sequence[AtomicLaw], low: float, high: float) -> Array:
    """On a lattice each bin takes as many atoms as the next, or the heights would ripple."""
    width, start = (high - low) / _BINS, low
    for comb in (comb for law in laws for comb in law.combs if comb.line and comb.last - comb.first > _BINS):
        k = int(min(max(comb.index(sp.Rational(low)), comb.first), comb.last - 2))
        first, second, third = (nearest_float(comb.position(k + i)) for i in range(3))
        if np.isclose(step := second - first, third - second, rtol=1e-6, atol=0) and step > 0:
            width, start = step * np.ceil(width / step), first - step * (np.ceil((first - low) / step) + 0.5)
    return np.arange(start, high + width, width)


def _window(laws: Sequence[AtomicLaw], cut: float) -> tuple[float, float]:
    """The bulk of every part, with a heavy tail cut short."""
    ends = [cut] if np.isfinite(cut) else []
    for law in laws:
        ends += list(abscissae([Distribution(law.smooth.law)])[[0, -1]]) if law.smooth else []
        for comb in law.combs:
            lower, upper = _quantile(comb, 0.1, np.inf), _quantile(comb, 0.9, np.inf)
            step = 0 if comb.first == comb.last or not comb.line else abs(nearest_float(comb.line[1]))
            reach = np.inf if comb.last - comb.first < _MOST_STEMS / 4 else 1.2 * (upper - lower) + 3 * step
            ends += [
                max(_quantile(comb, 0.001, np.inf), lower - reach),
                _quantile(comb, 0.999, upper + reach),
            ]
    low, high = min(ends), max(ends)
    if low == high:
        return low - max(1, abs(low) / 10), high + max(1, abs(high) / 10)
    if not 1e-12 * max(abs(low), abs(high)) < high - low < np.inf:
        raise InputError(
            "the distributions are too narrow or too wide to draw in float64; shift or rescale them"
        )
    return low, high


def _quantile(comb: Comb, level: float, most: float) -> float:
    """Roughly, and no more than `most`."""

    def is_past(k: int) -> bool:
        below, above = comb.tails(k)
        return (
            k >= comb.last
            or nearest_float(comb.position(k)) >= most
            or below.mid() >= (level * (below + above)).mid()
        )

    with working(FIRST_BITS):
        low = high = int(max(comb.first, min(0, comb.last)))
        for doubling in range(_MOST_DOUBLINGS):
            if not is_past(high):
                low, high = high, int(min(high + 2**doubling, comb.last))
            elif low > comb.first and is_past(low):
                low, high = int(max(low - 2**doubling, comb.first)), low
            else:
                break
        if is_past(low):
            high = low
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if is_past(middle) else (middle, high)
    return min(nearest_float(comb.position(high)), most)


def _atoms(law: AtomicLaw, low: float, high: float) -> Array | None:
    """Those in view, unless they are too many."""
    margin = _MARGIN * (high - low)
    spans = [
        (comb, comb.index(sp.Rational(low - margin)) + 1, comb.index(sp.Rational(high + margin)))
        for comb in law.combs
    ]
    if any(last - first >= _MOST_STEMS for _, first, last in spans):
        return None
    return np.unique(
        [nearest_float(comb.position(k)) for comb, first, last in spans for k in range(first, last + 1)]
    )
