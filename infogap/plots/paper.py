"""The four figures of Keren, Zacksenhouse and Ben-Haim, for any two-class problem."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from infogap.api.arguments import Numbers
from infogap.api.distributions import Distribution
from infogap.api.problem import Problem, formulation
from infogap.core.balls.constants import nearest_float
from infogap.core.reading import Number, exact
from infogap.derive.laws.law import Law
from infogap.errors import InputError
from infogap.numeric.answers import INFEASIBLE, in_digits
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
    stretch_for,
)

MAX_CURVES = 50
_MOST_UNSEEN = 0.05  # of a class, that may lie out of view unsaid
_LEAST_SEEN = 1e-6

Zone = tuple[float, float, Sequence[float]]  # its ends, and the chance of each action in it

_DEMAND = r"demand $\varepsilon_c$"
_ROBUSTNESS = r"robustness $\hat\alpha$"
_WEIGHTS = (("0.7", "0.3"), ("0.5", "0.5"), ("0.3", "0.7"), ("0.1", "0.9"))


def densities(
    problem: Problem, *, threshold: Number | None = None, demand: Number | None = None, ax: Axes | None = None
) -> Axes:
    """Fig. 1: both densities, the rule and the mass that it misclassifies.

    The rule is the threshold given, or the most robust for `demand`, or else the Bayes rule. Where a linear
    axis would leave only a spike it is stretched, and the densities with it, so that areas are still masses.
    """
    posed = formulation(problem)
    laws = posed.given.class1, posed.given.class2
    if posed.has_regions and not all(isinstance(law, Law) and not law.has_atoms for law in laws):
        raise InputError(
            "regions are drawn for two densities of one variable; for mvnormal classes, draw the boundary"
        )
    classes = [Distribution(law) for law in laws]
    symbol, rule = _marked_rule(problem, threshold, demand)
    is_reversed, cut = posed.rule == "reversed", rule.threshold
    labels = [
        rf"error $\varepsilon_{j}$" + ("" if rate is None else rf" = {rate:.3g}$\,\lambda_{j}$")
        for j, rate in enumerate(rule.error_rates, 1)
    ]
    if posed.has_regions:
        zones = [(zone.low, zone.high, zone.chances) for zone in rule.regions]
        cuts = [high for _, high, _ in zones[:-1]]
        name = f"cuts at {', '.join(map(_short, cuts))}" if len(cuts) <= 3 else f"{len(cuts)} cuts"
    else:
        lower, upper = ((0, 1), (1, 0)) if is_reversed else ((1, 0), (0, 1))
        zones, cuts = [(-np.inf, cut, lower), (cut, np.inf, upper)], [cut]
        name = f"${symbol}$ = {_short(cut)}" + ", class 2 below" * is_reversed
    ax = prepared(ax, "$x$", "density")
    if posed.given.has_atoms:
        masses.draw(ax, classes, cut, labels, is_reversed=is_reversed)
    else:
        _draw_densities(ax, classes, zones, labels)
    low, high = ax.get_xlim()
    for index, each in enumerate(cuts):
        ax.axvline(each if low <= each <= high else np.nan, color=INK, lw=1, label=None if index else name)
    legend_above(ax, 3)
    return ax


def _draw_densities(
    ax: Axes, classes: Sequence[Distribution], zones: Sequence[Zone], labels: Sequence[str]
) -> None:
    cuts = np.array([high for _, high, _ in zones[:-1]])
    # A cut so far out that both classes would shrink to nothing beside it is left out of view.
    near = [cut for cut in cuts if len(cuts) == 1 or _is_among(classes, cut)]
    stretch = stretch_for(classes, near)
    points = abscissae(classes, near, stretch)
    first, last = points[[0, -1]]
    points = np.union1d(points, cuts[(first < cuts) & (cuts < last)])
    heights = [one.pdf(points) / stretch.slope(points) for one in classes]
    stretch.apply(ax, first, last)
    for j, height in enumerate(heights):
        ax.plot(points, height, DASHES[j], color=COLOURS[j], label=f"class {j + 1}")
    for j, height in enumerate(heights):
        insides = [((low <= points) & (points <= high), chances[1 - j]) for low, high, chances in zones]
        across = np.concatenate([points[inside] for inside, _ in insides])
        wrong = np.concatenate([chance * np.nan_to_num(height[inside]) for inside, chance in insides])
        ax.fill_between(across, wrong, color=COLOURS[j], alpha=0.3, lw=0, label=labels[j])
    rejected = [np.clip(ends, first, last) for *ends, chances in zones if any(chances[2:])]
    for index, ends in enumerate(rejected):
        ax.axvspan(*ends, color=FAINT, alpha=0.2, lw=0, label=None if index else "rejected")
    ax.set_ylim(0, 1.08 * max(peak(*pair, stretch) for pair in zip(classes, heights, strict=True)))
    if stretch.name:
        ax.set_ylabel(f"density per unit of {stretch.name}")
    unseen = enumerate((one.cdf(first) + one.sf(last) for one in classes), 1)
    if parts := [f"{share:.0%} of class {j}" for j, share in unseen if share > _MOST_UNSEEN]:
        ax.set_xlabel(f"$x$ (out of view: {' and '.join(parts)})")


def _is_among(classes: Sequence[Distribution], cut: float) -> bool:
    """Whether some mass lies on each side of it."""
    return min(max(one.cdf(cut) for one in classes), max(one.sf(cut) for one in classes)) > _LEAST_SEEN


def crossing(problem: Problem, *, thresholds: Numbers | None = None, ax: Axes | None = None) -> Axes:
    """Fig. 2: the robustness curves of a few thresholds, and where they cross.

    By default they are the Bayes threshold and one that is most robust at a milder demand.
    """
    _require_threshold(problem)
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
    _require_threshold(problem)
    bayes, limiting = problem.bayes(), problem.limiting()
    along = _tradeoff_demands(bayes.error, limiting.error, 400)[1:-1]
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
    _require_threshold(problem)
    setting, rule = formulation(problem).given, formulation(problem).rule
    if setting.model.uncertain != "prior":
        raise InputError("operating curves are drawn for an uncertain prior, not for uncertain densities")
    classes = Distribution(setting.class1), Distribution(setting.class2)
    if weights is not None and not 0 < len(weights) <= MAX_CURVES:
        raise InputError(f"give from 1 to {MAX_CURVES} pairs of weights")
    variants = [
        Problem(*classes, setting.prior, pair, setting.model.name, rule=rule) for pair in weights or _WEIGHTS
    ]
    ax = prepared(ax, _DEMAND, r"most robust threshold $\theta_{rs}$")
    for index, variant in enumerate(variants):
        bayes, limiting = variant.bayes(), variant.limiting()
        along = _tradeoff_demands(bayes.error, limiting.error, 300)
        cuts = np.r_[bayes.threshold, variant.robust(along[1:-1]).threshold, limiting.threshold]
        first, second = (f"{nearest_float(weight):.3g}" for weight in formulation(variant).given.weights)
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


def _marked_rule(problem: Problem, threshold: Any, demand: Any) -> tuple[str, Any]:
    """The symbol for its threshold, and the answer that describes it."""
    if threshold is None and demand is None:
        return r"\theta_b", problem.bayes()
    given = float_array(demand if threshold is None else threshold, "the threshold or demand")
    if (threshold is not None and demand is not None) or given.size != 1 or np.isnan(given).any():
        raise InputError("give one threshold or one demand")
    if demand is None:
        point = exact(np.asarray(threshold, dtype=object).item(), "the threshold", infinite=True)
        return r"\theta", in_digits(partial(formulation(problem).solver.nominal, point), None)
    found = problem.robust(given.item())
    if found.regime == INFEASIBLE:
        noun = "rule" if found.axis else "threshold"
        raise InputError(f"no {noun} meets this demand: the least error is {problem.bayes().error:.6g}")
    return r"\theta_{rs}", found


def _require_threshold(problem: Problem) -> None:
    if formulation(problem).has_regions:
        raise InputError(
            "this figure compares single thresholds; for regions or rejection, draw the densities"
        )


def _nominal_error(problem: Problem, threshold: float) -> float:
    return float(
        formulation(problem).solver.nominal(exact(threshold, "a threshold", infinite=True), 10).error
    )


def _demands(least: float, most: float, margin: float, count: int) -> Array:
    span = most - least if most - least > 1e-9 * most else most if most > 1e-250 else 0.1
    return np.linspace(least - margin * span, most + margin * span, count)


def _tradeoff_demands(least: float, most: float, count: int) -> Array:
    """Even steps in the root of the distance from the limiting error are near even steps in the threshold."""
    return most - (most - least) * np.linspace(1, 0, count) ** 2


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
    if 0.5 < abs(number) < 100 and 1e-13 < abs(gap := number - round(number)) < 1e-3:
        return f"{number:.{2 - int(np.log10(abs(gap)))}f}".replace("-", "−")  # it may be next to an edge
    text = f"{number:.2f}" if 100 <= abs(number) < 1e12 else f"{number:.4g}"
    return text.replace("inf", "∞").replace("-", "−", int(number < 0))
