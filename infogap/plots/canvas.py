"""What the figures share: their look, the range worth drawing, and saving."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from infogap.api.distributions import Distribution, ball_law
from infogap.core.balls.constants import nearest_float
from infogap.errors import InputError
from infogap.files import replacing
from infogap.numeric.arrays.float64 import Array
from infogap.plots.stretching import CORE_MASS, LEVELS, LINEAR, Stretch, readable

SIZE = (6.0, 3.9)  # inches
# Okabe and Ito's colours, which stay distinct with any common colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
DASHES = ("-", "--", "-.", ":")
INK, FAINT = "#222222", "#888888"

# No date, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LEGEND: dict[str, Any] = {"fontsize": "small", "frameon": False}
_TALLEST = 3  # times the mean density of its core, up to which a peak is shown whole


def prepared(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """The caller's axes, or new ones from pyplot so that a notebook shows them."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=SIZE, layout="constrained")[1]
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    ax.locator_params(nbins=6)
    return ax


def legend_inside(ax: Axes) -> None:
    """In the upper left corner, which a robustness curve never reaches."""
    ax.legend(loc="upper left", **_LEGEND)


def legend_beside(ax: Axes) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), **_LEGEND)


def legend_above(ax: Axes, columns: int, handles: Sequence[Artist] | None = None) -> None:
    shown = handles or ax.get_legend_handles_labels()[0]
    ax.legend(handles=shown, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, **_LEGEND)


def edges_of(distribution: Distribution) -> Array:
    """Where its formula changes."""
    return np.array([nearest_float(edge) for edge in ball_law(distribution).segments.edges])


def stretch_for(distributions: Sequence[Distribution], including: Sequence[float] = ()) -> Stretch:
    """The axis on which all of them can be seen."""
    ends = [nearest_float(end) for one in distributions for end in ball_law(one).support]
    return readable([_quantiles(one) for one in distributions], (min(ends), max(ends)), including)


def abscissae(
    distributions: Sequence[Distribution], including: Sequence[float] = (), stretch: Stretch = LINEAR
) -> Array:
    """Points that cover the bulk of each distribution, closer together where its mass is."""
    quantiles = [_quantiles(one) for one in distributions]
    first, last = window = stretch.window(quantiles, including)
    low, high = stretch.point(window)
    if not high - low > 1e-12 * max(abs(low), abs(high), 1e-250):
        raise InputError("the distributions are too narrow to draw in float64; shift or rescale them")
    fine = [
        np.interp(np.linspace(0, len(one) - 1, 400), range(len(one)), stretch.places(one))
        for one in quantiles
    ]
    edges = stretch.places(np.concatenate([edges_of(one) for one in distributions]))
    jumps = [edges + side * 1e-9 * (last - first) for side in (-1, 1)]
    places = np.concatenate([np.linspace(first, last, 600), *fine, *jumps])
    return np.unique(stretch.point(places[(first <= places) & (places <= last)]))


def peak(distribution: Distribution, heights: Array, stretch: Stretch = LINEAR) -> float:
    """The height to show. A pole, or a spike that holds little mass, is cut off."""
    quantiles, highest = _quantiles(distribution), float(heights.max())
    if np.isfinite(highest) and highest * stretch.core(quantiles) < _TALLEST * CORE_MASS:
        return highest
    middle = np.clip(np.interp([0.35, 0.65], LEVELS, quantiles), *stretch.limits)
    ordinary = distribution.pdf(middle) / stretch.slope(middle)
    return 1.5 * float(ordinary[np.isfinite(ordinary)].max(initial=0)) or 1.0


@lru_cache(maxsize=4)
def _quantiles(distribution: Distribution) -> Array:
    return np.clip(distribution.ppf(LEVELS), *LINEAR.limits)


def picture_format(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in _METADATA:
        raise InputError(f"cannot tell the format of {path}: end it in .png, .svg or .pdf")
    return kind


def save(figure: Figure, path: str | os.PathLike[str], dpi: int = 300) -> None:
    kind = picture_format(path)
    # Journals ask for TrueType fonts in a PDF, not matplotlib's default of Type 3.
    with replacing(path) as draft, rc_context({"pdf.fonttype": 42, "svg.hashsalt": "infogap"}):
        figure.savefig(draft, format=kind, dpi=dpi, bbox_inches="tight", metadata=_METADATA[kind])
