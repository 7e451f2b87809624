"""The four figures of Keren, Zacksenhouse and Ben-Haim, for any two-class problem."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from infogap.api.arguments import Numbers
from infogap.api.distributions import Distribution
from infogap.api.problem import Problem, formulation
from infogap.core.balls.constants import nearest_float
from infogap.core.reading import Number, exact
from infogap.errors import InputError
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float64 import Array
from infogap.plots import masses
from infogap.plots.canvas import (
    COLOURS,
    DASHES,
    FAINT,
    INK,
    abscissae,
    legend_above,
    legend_beside,
    legend_inside,
    peak,
    prepared,
)

MAX_CURVES = 50

_DEMAND = r"demand $\varepsilon_c$"
_ROBUSTNESS = r"robustness $\hat\alpha$"
_WEIGHTS = (("0.7", "0.3"), ("0.5", "0.5"), ("0.3", "0.7"), ("0.1", "0.9"))


def densities(
    problem: Problem, *, threshold: Number | None = None, demand: Number | None = None, ax: Axes | None = None
) -> Axes:
    """Fig. 1: both densities, a threshold and the mass that it misclassifies.

    The threshold is the one given, or the most robust for `demand`, or else the Bayes threshold.
    """
    setting = formulation(problem).setting
    symbol, cut = _marked_threshold(problem, threshold, demand)
    classes = [Distribution(setting.class1), Distribution(setting.class2)]
    errors = enumerate((classes[0].sf(cut), classes[1].cdf(cut)), 1)
    labels = [rf"error $\varepsilon_{number}$ = {mass:.3g}$\,\lambda_{number}$" for number, mass in errors]
    ax = prepared(ax, "$x$", "density")
    (masses.draw if setting.has_atoms else _draw_densities)(ax, classes, cut, labels)
    ax.axvline(cut if np.isfinite(cut) else np.nan, color=INK, lw=1, label=f"${symbol}$ = {_short(cut)}")
    legend_above(ax, 3)
    return ax


def _draw_densities(ax: Axes, classes: Sequence[Distribution], cut: float, labels: Sequence[str]) -> None:
    points = np.union1d(abscissae(classes, [cut]), [cut] if np.isfinite(cut) else [])
    heights = [one.pdf(points) for one in classes]
    for j, height in enumerate(heights):
        ax.plot(points, height, DASHES[j], color=COLOURS[j], label=f"class {j + 1}")
    for j, wrong in enumerate((points >= cut, points <= cut)):
        ax.fill_between(points, heights[j], where=wrong, color=COLOURS[j], alpha=0.3, lw=0, label=labels[j])
    ax.set(xlim=(points[0], points[-1]), ylim=(0, 1.08 * max(map(peak, classes, heights))))


def crossing(problem: Problem, *, thresholds: Numbers | None = None, ax: Axes | None = None) -> Axes:
    """Fig. 2: the robustness curves of a few thresholds, and where they cross.

    By default they are the Bayes threshold and one that is most robust at a milder demand.
    """
    least, most = problem.bayes().error, problem.limiting().error
    if thresholds is None:
        milder = problem.robust(least + 0.8 * (most - least)).threshold
        choices = [problem.bayes().threshold, milder, problem.limiting().threshold]
        thresholds = list(dict.fromkeys(cut for cut in choices if not np.isnan(cut)))[:2]
    cuts = float_array(thresholds, "the thresholds").ravel()
    if not 0 < len(cuts) <= MAX_CURVES or np.isnan(cuts).any():
        raise InputError(f"give from 1 to {MAX_CURVES} thresholds, each a number")
    # Past the range that is always of interest, far enough to show every curve leave the axis.
    demands = _demands(least, max(most, *(_nominal_error(problem, cut) for cut in cuts)), 0.25, 2_000)
    curves = [problem.robustness(demands, cut) for cut in cuts]
    top = _ceiling(np.concatenate(curves))
    ax = prepared(ax, _DEMAND, _robustness_label(problem))
    for index, (cut, curve) in enumerate(zip(cuts, curves, strict=True)):
        style: dict[str, Any] = {
            "color": COLOURS[index % len(COLOURS)],
            "ls": DASHES[index % len(DASHES)],
            "lw": 1.8,
        }
        ax.plot(
            *_off_the_top(demands, curve, top), label=rf"$\theta_{{{index + 1}}}$ = {_short(cut)}", **style
        )
    if len(curves) == 2 and (point := _crossing_point(demands, *curves)):
        ax.plot([point[0]] * 2, [0, point[1]], ":", color=FAINT, lw=1)
        ax.plot(*point, "o", color=INK, ms=4.5, label=rf"$\varepsilon_\times$ = {point[0]:.4g}")
    ax.set(xlim=(demands[0], demands[-1]), ylim=(-0.01 * top, top))
    legend_inside(ax)
    return ax


def envelope(problem: Problem, *, curves: int = 9, ax: Axes | None = None) -> Axes:
    """Fig. 3: robustness curves from the Bayes to the limiting threshold, and the best at each demand."""
    if not (isinstance(curves, int) and 2 <= curves <= MAX_CURVES):
        raise InputError(f"the number of curves must be from 2 to {MAX_CURVES}, not {curves}")
    bayes, limiting = problem.bayes(), problem.limiting()
    # Even steps in the root of the distance from the limiting error are near even steps in the threshold.
    along = limiting.error - (limiting.error - bayes.error) * np.linspace(1, 0, 400)[1:-1] ** 2
    best = problem.robust(along)
    picks = np.linspace(0, len(along) - 1, curves).astype(int)[1:-1]
    between = [cut for cut in best.threshold[picks] if not np.isnan(cut)]
    cuts = list(dict.fromkeys([bayes.threshold, *between, limiting.threshold]))
    demands = _demands(bayes.error, limiting.error, 0.1, 2_000)
    top = _ceiling(best.robustness)
    ax = prepared(ax, _DEMAND, _robustness_label(problem))
    names = {limiting.threshold: r"limiting $\theta_l$", bayes.threshold: r"Bayes $\theta_b$"}
    for cut, colour in zip(cuts, colormaps["viridis"](np.linspace(0.1, 0.85, len(cuts))), strict=True):
        label = f"{names[cut]} = {_short(cut)}" if cut in names else None
        curve = _off_the_top(demands, problem.robustness(demands, cut), top)
        ax.plot(*curve, color=colour, lw=1.5 if label else 0.8, label=label)
    upper = _off_the_top(np.r_[bayes.error, along, limiting.error], np.r_[0, best.robustness, np.inf], top)
    ax.plot(*upper, "--", color=INK, lw=1.8, label=r"envelope: the most robust $\theta_{rs}$")
    ax.set(xlim=(demands[0], demands[-1]), ylim=(-0.01 * top, top))
    legend_inside(ax)
    return ax


def operating_curves(
    problem: Problem, *, weights: Sequence[Numbers] | None = None, ax: Axes | None = None
) -> Axes:
    """Fig. 4: the most robust threshold against the demand, for several pairs of weights."""
    setting = formulation(problem).setting
    classes = Distribution(setting.class1), Distribution(setting.class2)
    if weights is not None and not 0 < len(weights) <= MAX_CURVES:
        raise InputError(f"give from 1 to {MAX_CURVES} pairs of weights")
    variants = [Problem(*classes, setting.prior, pair, setting.model.name) for pair in weights or _WEIGHTS]
    ax = prepared(ax, _DEMAND, r"most robust threshold $\theta_{rs}$")
    for index, variant in enumerate(variants):
        bayes, limiting = variant.bayes(), variant.limiting()
        along = limiting.error - (limiting.error - bayes.error) * np.linspace(1, 0, 300) ** 2
        cuts = np.r_[bayes.threshold, variant.robust(along[1:-1]).threshold, limiting.threshold]
        first, second = (f"{nearest_float(weight):.3g}" for weight in formulation(variant).setting.weights)
        label = rf"$\lambda_1$ = {first}, $\lambda_2$ = {second}"
        label += " (infinite in part)" if np.isinf(cuts).any() else ""
        colour = COLOURS[index % len(COLOURS)]
        ax.plot(along, cuts, color=colour, ls=DASHES[index % len(DASHES)], lw=1.8, label=label)
        ax.plot(along[0], cuts[0], "o", color=colour, ms=5)
        ax.plot(along[-1], cuts[-1], "s", color=colour, ms=5, mfc="white")
    ax.plot([], [], "o", color=INK, ms=5, label=r"Bayes $\theta_b$")
    ax.plot([], [], "s", color=INK, ms=5, mfc="white", label=r"limiting $\theta_l$")
    legend_beside(ax)
    return ax


def _robustness_label(problem: Problem) -> str:
    """A distance sets the unit of the axis, so it is named."""
    model = formulation(problem).given.model
    if model.is_linear:
        return _ROBUSTNESS
    name = model.name if len(model.name) <= 40 else "a typed distance"
    return f"{_ROBUSTNESS}, by {name}" + "\n(not proved to be nested)" * bool(model.doubts)


def _marked_threshold(problem: Problem, threshold: Any, demand: Any) -> tuple[str, float]:
    if threshold is None and demand is None:
        return r"\theta_b", problem.bayes().threshold
    given = float_array(demand if threshold is None else threshold, "the threshold or demand")
    if (threshold is not None and demand is not None) or given.size != 1 or np.isnan(given).any():
        raise InputError("give one threshold or one demand")
    if demand is None:
        return r"\theta", given.item()
    cut = float(problem.robust(given.item()).threshold)
    if np.isnan(cut):
        raise InputError(f"no threshold meets this demand: the least error is {problem.bayes().error:.6g}")
    return r"\theta_{rs}", cut


def _nominal_error(problem: Problem, threshold: float) -> float:
    return float(
        formulation(problem).solver.nominal(exact(threshold, "a threshold", infinite=True), 10).error
    )


def _demands(least: float, most: float, margin: float, count: int) -> Array:
    span = most - least if most - least > 1e-9 * most else most if most > 1e-250 else 0.1
    return np.linspace(least - margin * span, most + margin * span, count)


def _ceiling(robustness: Array) -> float:
    return 1.15 * float(np.max(robustness[np.isfinite(robustness)], initial=0)) or 1.0


def _off_the_top(demands: Array, curve: Array, top: float) -> tuple[Array, Array]:
    """A curve that rises straight out of the picture where the robustness becomes infinite."""
    count = int(np.isfinite(curve).sum())
    if count == len(curve):
        return demands, curve
    start = curve[count - 1] if count else 0
    return np.r_[demands[:count], demands[count], demands[count]], np.r_[curve[:count], start, 2 * top]


def _crossing_point(demands: Array, first: Array, second: Array) -> tuple[float, float] | None:
    finite = np.isfinite(first + second) & (np.minimum(first, second) > 0)
    gap = first[finite] - second[finite]
    if len(gap) < 2 or gap[0] * gap[-1] >= 0:
        return None
    past = int(np.argmax(gap * gap[0] <= 0))  # between neighbours, since a distance may bend the curves
    share = gap[past - 1] / (gap[past - 1] - gap[past])
    rows = demands[finite], first[finite]
    demand, height = (row[past - 1] + share * (row[past] - row[past - 1]) for row in rows)
    return float(demand), float(height)


def _short(number: float) -> str:
    above = np.nextafter(number, np.inf)
    if abs(above) < 1e300 and number != 0 and float(f"{above:.12g}") == above:  # the limit below an atom
        return f"{_short(above + 0.0)}$^-$"
    text = f"{number:.2f}" if 100 <= abs(number) < 1e12 else f"{number:.4g}"
    return text.replace("inf", "∞").replace("-", "−", int(number < 0))
