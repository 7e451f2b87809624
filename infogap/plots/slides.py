"""Two figures from Williams' "Decision Theory": the error-reject curve and a Gaussian boundary."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from infogap.api.decisions import DecisionProblem, situation
from infogap.derive.paper.classes import Gaussian
from infogap.errors import InputError
from infogap.numeric.arrays.float64 import Array
from infogap.numeric.decisions.discriminant import floats
from infogap.plots.canvas import COLOURS, FAINT, INK, legend_above, prepared

_MARKED = (0.7, 0.8, 0.9, 0.95, 0.99)
_PIXELS = 400


def error_reject(problem: DecisionProblem, *, ax: Axes | None = None) -> Axes:
    """The errors that remain as more cases are rejected, marked with the posterior threshold t."""
    # No posterior threshold below 1/K rejects anything. Near 1 the curve is even in the log odds.
    least = 1 / len(situation(problem).classes)
    thresholds = np.union1d(
        np.r_[np.linspace(least, 0.95, 30), 1 - np.geomspace(0.05, 1e-4, 14)].round(5), _MARKED
    )
    curve = problem.error_reject(thresholds)
    ax = prepared(ax, "share of cases rejected", "share of cases in error")
    ax.plot(np.r_[curve.rejected, 1], np.r_[curve.error, 0], color=COLOURS[0], lw=1.8, clip_on=False)
    previous = -1.0
    for threshold in _MARKED:
        index = int(np.searchsorted(thresholds, threshold))
        point = curve.rejected[index], curve.error[index]
        if point[0] > previous + 0.05 and point[0] < 0.92:  # leave room for each label
            ax.plot(*point, "o", color=COLOURS[0], ms=4.5, clip_on=False)
            ax.annotate(f"$t$ = {threshold}", point, (5, 4), textcoords="offset points", fontsize="small")
            previous = point[0]
    ax.set(xlim=(0, 1), ylim=(0, 1.1 * curve.error.max() or 1))
    return ax


def boundary(problem: DecisionProblem, *, ax: Axes | None = None) -> Axes:
    """The regions of the Bayes rule for two-dimensional Gaussians, with ellipses at 1 and 2 deviations."""
    classes = situation(problem).classes
    if not all(isinstance(each, Gaussian) and each.mean.rows == 2 for each in classes):
        raise InputError('a boundary is drawn for classes such as "mvnormal([0, 0], [[1, 0], [0, 2]])"')
    _ = situation(problem).densities  # refuses symbols
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.array([np.cos(angles), np.sin(angles)])
    shapes = [(floats(each.mean), np.linalg.cholesky(floats(each.covariance)) @ circle) for each in classes]
    reach = np.hstack([mean + 3.2 * ellipse for mean, ellipse in shapes])
    across, up = np.meshgrid(*(np.linspace(row.min(), row.max(), _PIXELS) for row in reach))
    margins = _margins(problem, np.stack([across, up], axis=-1))

    ax = prepared(ax, "$x_1$", "$x_2$")
    handles = []
    for index, (action, margin) in enumerate(zip(problem.actions, margins, strict=True)):
        colour = FAINT if action == "reject" else COLOURS[index % len(COLOURS)]
        handles.append(Patch(color=colour, alpha=0.25, lw=0, label=action))
        if margin.max() > 0:
            ax.contourf(across, up, margin, [0, 2], colors=[colour], alpha=0.16)
        if margin.min() < 0 < margin.max():
            ax.contour(across, up, margin, [0], colors=INK, linewidths=1.3)
    for index, (mean, ellipse) in enumerate(shapes):
        colour = COLOURS[index % len(COLOURS)]
        ax.plot(*mean, "+", color=colour, ms=8, mew=1.5)
        ax.plot(*(mean + ellipse), color=colour, lw=1.3)
        ax.plot(*(mean + 2 * ellipse), "--", color=colour, lw=1)
    if 1 / 3 < np.ptp(across) / np.ptp(up) < 3:  # on very different scales, the axes have different units
        ax.set_aspect("equal")
    legend_above(ax, min(len(handles), 4), handles)
    return ax


def _margins(problem: DecisionProblem, points: Array) -> list[Array]:
    """For each action, a smooth function within ±1 that is positive where the Bayes rule takes it."""
    loss = floats(situation(problem).stakes.loss)
    risks = problem.posteriors(points) @ ((loss - loss.min()) / (np.ptp(loss) or 1))
    return [
        np.delete(risks, i, axis=-1).min(axis=-1, initial=1) - risks[..., i] for i in range(loss.shape[1])
    ]
