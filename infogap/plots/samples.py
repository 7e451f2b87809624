"""The figures of a fit: the data under the fitted classes, the ROC curve, and the error against the prior."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from infogap.api.distributions import ball_law, distribution
from infogap.data.axes import LINEAR, LOG, Axis, axis_named
from infogap.data.cutoffs import Cutoff, Rates
from infogap.data.fitting import Fit
from infogap.errors import InputError, unknown
from infogap.numeric.arrays.float64 import Array
from infogap.plots.canvas import (
    COLOURS,
    DASHES,
    FAINT,
    INK,
    SIZE,
    legend_above,
    picture_format,
    prepared,
    save,
)

_MOST_BINS = 60
_MOST_CORNERS = 2_000  # that are drawn for each class
_ROUND_CHANCES = (0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999)
_MARKS = "osD^v<>"
_PANEL = (4.8, 4.6)  # inches


def histograms(fit: Fit, ax: Axes | None = None) -> Axes:
    """Each class of a fit as a histogram, under its fitted density or masses, with the thresholds."""
    axis = axis_named(_checked(fit).axis)
    inside = [axis.inside(values) for values in fit.values]
    if not any(map(len, inside)):
        raise InputError(f"no value has a place on the {axis.name} axis")
    places = [axis.forward(values) for values in inside]
    edges = _bin_edges(places)
    scale = "" if axis is LINEAR else f" ({axis.name} axis)"
    ax = prepared(ax, _plain(fit.marker) + scale, "Density within the class")
    tallest = 0.0
    for index, (values, ranking) in enumerate(zip(fit.values, fit.rankings, strict=True)):
        heights = np.histogram(places[index], edges)[0] / np.diff(edges) / len(values)
        atoms = [f"{_percent(share)} at {end:g}" for end in axis.ends if (share := np.mean(values == end))]
        label = f"{_plain(ranking.label)} ({', '.join([f'n = {ranking.size:,}', *atoms])})"
        ax.stairs(heights, edges, fill=True, color=COLOURS[index], alpha=0.35, label=label)
        tallest = max(tallest, heights.max())
        if ranking.candidates:
            at, density, style = _fitted_curve(ranking.candidates[0].distribution, axis, edges)
            ax.plot(
                at, density, style, color=COLOURS[index], markersize=3, label=ranking.candidates[0].family
            )
    for index, cutoff in _marked(fit):
        # One that is off the axis is still named in the legend.
        at = axis.forward(axis.inside(np.array([cutoff.threshold])))
        dashes, label = DASHES[index % len(DASHES)], _label(cutoff)
        ax.plot(
            np.repeat(at, 2),
            [0, 1] * len(at),
            dashes,
            color=INK,
            linewidth=1,
            label=label,
            transform=ax.get_xaxis_transform(),
        )
    margin = 0.03 * (edges[-1] - edges[0])
    ax.set(xlim=(edges[0] - margin, edges[-1] + margin), ylim=(0, min(ax.get_ylim()[1], 1.5 * tallest)))
    if axis is not LINEAR:
        _tick_in_own_units(ax, axis)
    legend_above(ax, 2, [*ax.patches, *ax.lines])
    return ax


def roc(fit: Fit, ax: Axes | None = None) -> Axes:
    """The ROC curve of the data and of the fitted classes, with each threshold where the data put it."""
    first, second = (_plain(ranking.label) for ranking in _checked(fit).rankings)
    ax = prepared(
        ax, f"1 \N{MINUS SIGN} specificity: {first} called {second}", f"Sensitivity: {second} found"
    )
    is_reversed = fit.rule == "reversed"
    corners = [values[:: 1 + len(values) // _MOST_CORNERS] for values in fit.values]
    cuts = np.unique(np.concatenate([[-np.inf, np.inf], *corners]))
    below = [np.searchsorted(values, cuts, "right") / len(values) for values in fit.values]
    auc = 1 - fit.auc if is_reversed else fit.auc
    ax.plot([0, 1], [0, 1], ":", color=FAINT, linewidth=0.8)
    shown = ax.plot(*(b if is_reversed else 1 - b for b in below), color=INK, label=f"Data, AUC {auc:.3f}")
    if not fit.is_empirical:
        laws = [distribution(text) for text in (fit.class1, fit.class2)]
        levels = np.linspace(0.0025, 0.9975, 200)
        cuts = np.unique(np.concatenate([cuts, *(law.ppf(levels) for law in laws)]))
        curve = (law.cdf(cuts) if is_reversed else law.sf(cuts) for law in laws)
        shown += ax.plot(*curve, "--", color=FAINT, label="Fitted classes")
    for index, cutoff in _marked(fit):
        assert cutoff.data
        point = 1 - cutoff.data.specificity, cutoff.data.sensitivity
        # Hollow and ever larger, so that thresholds which coincide are all seen.
        look: dict[str, Any] = {
            "color": _colour(index),
            "markersize": 6 + 2 * min(index, 4),
            "markeredgewidth": 1.6,
        }
        shown += ax.plot(
            *point, _MARKS[index % len(_MARKS)], fillstyle="none", label=_label(cutoff), clip_on=False, **look
        )
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    legend_above(ax, 2, shown)
    return ax


def error_by_prior(fit: Fit, ax: Axes | None = None) -> Axes:
    """The weighted error of each threshold of a fit as the prior moves, on the data and in the model."""
    first, second = (_plain(ranking.label) for ranking in _checked(fit).rankings)
    weights = [float(weight) for weight in fit.question.weights]
    xlabel = f"Prior of {first} (1 \N{MINUS SIGN} prevalence of {second})"
    ax = prepared(ax, xlabel, f"Error, with weights {weights[0]:g} and {weights[1]:g}")
    has_model = not fit.is_empirical

    def ends(rates: Rates | None) -> list[float]:
        assert rates
        return [weights[1] * (1 - rates.sensitivity), weights[0] * (1 - rates.specificity)]

    shown = []
    for index, cutoff in _marked(fit):
        shown += ax.plot(
            [0, 1],
            ends(cutoff.data),
            color=_colour(index),
            label=_label(cutoff),
            linewidth=max(1.2, 2.8 - 0.6 * index),
        )
        if has_model:
            ax.plot([0, 1], ends(cutoff.model), "--", color=_colour(index), linewidth=1)
        if cutoff.demand is not None:
            ax.axhline(float(cutoff.demand), color=_colour(index), linestyle=":", linewidth=1)
    keys = {"-": "On the data", "--": "In the model"} if has_model else {}
    keys |= {":": "The demand"} if any(cutoff.data for cutoff in fit.demands) else {}
    shown += [ax.plot([], [], style, color=INK, linewidth=1, label=key)[0] for style, key in keys.items()]
    shown.append(ax.axvline(float(fit.question.prior), color=FAINT, linewidth=0.8, label="Nominal prior"))
    ax.set(xlim=(0, 1), ylim=(0, None))
    legend_above(ax, 2, shown)
    return ax


_FIGURES = {"histograms": histograms, "roc": roc, "error-by-prior": error_by_prior}


def drawer(path: str | os.PathLike[str], names: Sequence[str] | None) -> Callable[[Fit], None]:
    """What draws these figures side by side in a file. Bad names are refused before anything is fitted."""
    picture_format(path)
    chosen = list(dict.fromkeys(names or _FIGURES))
    if strange := [name for name in chosen if name not in _FIGURES]:
        raise unknown("figure", strange[0], _FIGURES)

    def draw(fit: Fit) -> None:
        size = SIZE if len(chosen) == 1 else (_PANEL[0] * len(chosen), _PANEL[1])
        page = Figure(figsize=size, layout="constrained")
        for name, ax in zip(chosen, page.subplots(1, len(chosen), squeeze=False)[0], strict=True):
            _FIGURES[name](fit, ax)
        save(page, path)

    return draw


def _checked(fit: Fit) -> Fit:
    if not isinstance(fit, Fit):
        raise InputError(f"expected what infogap.fit returns, and found a {type(fit).__name__}")
    return fit


def _plain(text: str) -> str:
    """A user's words, which matplotlib must not read as mathematics."""
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    line = f" {line}" if line.startswith("_") else line  # or a legend would leave it out
    return (line if len(line) <= 24 else line[:23] + "\N{HORIZONTAL ELLIPSIS}").replace("$", r"\$")


def _percent(share: float) -> str:
    return "<1%" if (text := f"{share:.0%}") == "0%" else text


def _marked(fit: Fit) -> list[tuple[int, Cutoff]]:
    return list(enumerate(cutoff for cutoff in fit.cutoffs if cutoff.data))


def _colour(index: int) -> str:
    """The first two are those of the classes."""
    return COLOURS[2 + index % (len(COLOURS) - 2)]


def _label(cutoff: Cutoff) -> str:
    name = cutoff.name.capitalize() + ("" if cutoff.demand is None else f" {float(cutoff.demand):g}")
    return f"{name}: {cutoff.threshold:.5g}"


def _bin_edges(places: Sequence[Array]) -> Array:
    """Whole numbers get bins of a whole width, centred on them, or the bars would form a comb."""
    pooled = np.concatenate(places)
    low, high = float(pooled.min()), float(pooled.max())
    count = int(np.clip(2 * np.sqrt(len(pooled)), 8, _MOST_BINS))
    if (pooled % 1 == 0).all() and max(-low, high) < 1e12:
        width = np.ceil((high - low + 1) / max(count, 30))
        return np.arange(low - 0.5, high + width, width)
    if not 1e300 > high - low > 1e-12 * max(-low, high, 1e-250):
        raise InputError("the spread of the values is too small or too large for a histogram in float64")
    return np.linspace(low, high, count + 1)


def _fitted_curve(text: str, axis: Axis, edges: Array) -> tuple[Array, Array, str]:
    law, at = distribution(text), np.linspace(edges[0], edges[-1], 800)
    if axis is LINEAR and ball_law(law).law.has_atoms:
        at = np.unique(np.clip(at.round(), np.ceil(edges[0]), np.floor(edges[-1])))
        return at, law.pdf(at), "o-" if len(at) <= _MOST_BINS else "-"
    values = axis.inside(axis.back(at))
    return axis.forward(values), np.exp(law.logpdf(values) - axis.log_stretch(values)), "-"


def _tick_in_own_units(ax: Axes, axis: Axis) -> None:
    low, high = np.array(ax.get_xlim()) / np.log(10)
    powers = [int(p) for p in MaxNLocator(6, integer=True).tick_values(low, high) if low <= p <= high]
    if high - low < 3:
        ends = axis.back(np.array(ax.get_xlim()))
        rounded = np.outer(10.0 ** np.arange(np.floor(low) - 1, min(high, 307)), [1, 2, 5]).ravel()
        rounded = rounded if axis is LOG else np.array(_ROUND_CHANCES)
        for ticks in (rounded, np.asarray(MaxNLocator(5).tick_values(*ends))):
            ticks = axis.inside(ticks[(ends[0] <= ticks) & (ticks <= ends[1])])
            if len(ticks) >= 3:
                break
        ax.set_xticks(axis.forward(ticks), [f"{tick:.12g}" for tick in ticks])
    elif axis is LOG:
        ax.set_xticks(np.log(10) * np.array(powers), [f"$10^{{{p}}}$" for p in powers])
    else:
        small = np.array([10.0 ** -abs(p) if p else 0.5 for p in powers])
        names = [f"${'1-' * (p > 0)}10^{{{-abs(p)}}}$" if p else "0.5" for p in powers]
        ax.set_xticks(-np.sign(powers) * axis.forward(small), names)
