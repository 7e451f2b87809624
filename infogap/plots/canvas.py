"""What the figures share: their look, the range worth drawing, and saving."""

import os
from collections.abc import Sequence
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

SIZE = (6.0, 3.9)  # inches
# Okabe and Ito's colours, which stay distinct with any common colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
DASHES = ("-", "--", "-.", ":")
INK, FAINT = "#222222", "#888888"

# No date, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LEGEND: dict[str, Any] = {"fontsize": "small", "frameon": False}
_SIGN = np.int64(-(2**63))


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


def quantiles(distribution: Distribution, levels: Array) -> Array:
    """By bisection on the bits of a float, which needs no idea of the scale."""

    def as_float(order: np.ndarray) -> Array:
        return np.where(order < 0, -order | _SIGN, order).view(np.float64)

    top = np.float64(1e300).view(np.int64)
    low, high = np.full(len(levels), -top), np.full(len(levels), top)
    for _ in range(64):
        middle = low // 2 + high // 2
        is_below = distribution.cdf(as_float(middle)) < levels
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    return as_float(high)


def edges_of(distribution: Distribution) -> Array:
    """Where its formula changes."""
    return np.array([nearest_float(edge) for edge in ball_law(distribution).segments.edges])


def abscissae(distributions: Sequence[Distribution], including: Sequence[float] = ()) -> Array:
    """Points that cover the bulk of each distribution, closer together where its mass is."""
    levels = np.r_[0.001, np.linspace(0.02, 0.98, 25), 0.999]
    knots = [quantiles(distribution, levels) for distribution in distributions]
    ends = [point for point in including if np.isfinite(point)]
    for points in knots:
        lower, upper = np.interp([0.1, 0.9], levels, points)
        reach = 1.2 * (upper - lower)  # a heavy tail is cut short
        ends += [max(points[0], lower - reach), min(points[-1], upper + reach)]
    margin = 0.04 * (max(ends) - min(ends))
    low, high = min(ends) - margin, max(ends) + margin
    if not high - low > 1e-12 * max(abs(low), abs(high), 1e-250):
        raise InputError("the distributions are too narrow to draw in float64; shift or rescale them")
    fine = [np.interp(np.linspace(0, len(points) - 1, 400), range(len(points)), points) for points in knots]
    edges = np.concatenate([edges_of(distribution) for distribution in distributions])
    jumps = [edges + side * 1e-9 * (high - low) for side in (-1, 1)]
    points = np.unique(np.concatenate([np.linspace(low, high, 600), *fine, *jumps]))
    return points[(low <= points) & (points <= high)]


def peak(distribution: Distribution, heights: Array) -> float:
    """The height to show. A pole is cut off above the density of the middle of the distribution."""
    if np.isinf(distribution.pdf(edges_of(distribution))).any():
        return 1.5 * float(distribution.pdf(quantiles(distribution, np.array([0.35, 0.65]))).max())
    return float(heights.max())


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
