"""Draw the picture in the README: a problem's densities, beside its robustness curves."""

from pathlib import Path

from matplotlib.figure import Figure

import infogap as ig
from infogap import plots
from infogap.plots.canvas import save

PICTURE = Path(__file__).parents[1] / "robustness.png"


def draw() -> Figure:
    problem = ig.Problem("normal(0, 1)", "normal(2, 1)", prior=0.8)
    figure = Figure(figsize=(9.6, 3.5), layout="constrained")
    left, right = figure.subplots(1, 2)
    plots.densities(problem, demand=0.07, ax=left)
    plots.envelope(problem, ax=right)
    best = problem.robust(0.07)
    right.plot(0.07, best.robustness, "o", color="#D55E00", zorder=3)
    right.annotate(
        rf"at a demand of 0.07, $\theta_{{rs}}$ = {best.threshold:.4g}",
        (0.07, best.robustness),
        (-4, 10),
        textcoords="offset points",
        ha="right",
        fontsize="small",
    )
    return figure


if __name__ == "__main__":
    save(draw(), PICTURE, dpi=110)
