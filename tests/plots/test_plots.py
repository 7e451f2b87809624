"""What is drawn is checked against the textbook normal distribution."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from scipy.special import ndtr

import infogap as ig
from infogap import plots
from infogap.api.decisions import DecisionProblem

NORMALS = ("normal(0, 1)", "normal(2, 1)")
PLANE = ("mvnormal([0, 0], [[1, 0], [0, 1]])", "mvnormal([2, 2], [[1, 0], [0, 1]])")
FOUR = (plots.densities, plots.crossing, plots.envelope, plots.operating_curves)


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def problem():
    return ig.Problem(*NORMALS, prior=0.8)


def robustness(demand, threshold):
    first, second = ndtr(-threshold) / 2, ndtr(threshold - 2) / 2
    return (demand - 0.8 * first - 0.2 * second) / (0.8 * abs(first - second))


def test_the_shaded_areas_are_the_errors(problem, ax):
    assert plots.densities(problem, threshold=1.5, ax=ax) is ax
    assert shaded_areas(ax) == pytest.approx([ndtr(-1.5), ndtr(-0.5)], abs=1e-3)


def shaded_areas(ax):
    """As they lie on the page, in the units of the two axes."""
    outlines = (patch.get_paths()[0].vertices.T for patch in ax.collections)
    return [abs(np.trapezoid(height, ax.xaxis.get_transform().transform(x))) for x, height in outlines]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("logit_normal(-6.4, 3.2)", "logit_normal(9, 7)"),
        ("lognormal(0, 3)", "lognormal(8, 4)"),
        ("shifted(gamma(0.2, 1), 5)", "shifted(gamma(2, 1), 5)"),
        ("transformed(lognormal(8, 4), -x)", "transformed(lognormal(0, 3), -x)"),
        ("normal(0, 0.001)", "normal(1, 2)"),
    ],
)
def test_no_class_is_a_mere_spike_and_areas_are_still_errors(first, second, ax):
    problem = ig.Problem(first, second, 0.63)
    plots.densities(problem, ax=ax).figure.draw_without_rendering()
    assert shaded_areas(ax) == pytest.approx(problem.bayes().error_rates, abs=0.005)
    for line in ax.lines[:2]:
        across, up = (line.get_transform() - ax.transAxes).transform(line.get_xydata()).T
        assert np.trapezoid(np.minimum(up, 1), across) > 0.04  # of the picture
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) > 3 and not any(map(Bbox.overlaps, boxes, boxes[1:]))


def test_what_float64_cannot_show_is_said_to_be_out_of_view(ax):
    plots.densities(ig.Problem("logit_normal(-20, 20)", "logit_normal(30, 15)", 0.5), ax=ax)
    assert "50% of class 2" in ax.get_xlabel()


def test_a_reversed_rule_shades_the_other_tails(ax):
    problem = ig.Problem(*NORMALS[::-1], 0.8, rule="reversed")
    assert shaded_areas(plots.densities(problem, threshold=1.5, ax=ax)) == pytest.approx(
        [ndtr(-0.5), ndtr(-1.5)], abs=1e-3
    )
    curve = plots.operating_curves(problem, weights=[(1, 1)], ax=Figure().subplots()).lines[0]
    assert curve.get_ydata()[[0, -1]] == pytest.approx([1 - np.log(4) / 2, 1])
    assert plots.crossing(problem, ax=Figure().subplots()).lines
    assert plots.envelope(problem, ax=Figure().subplots()).lines


def test_regions_shade_both_tails_of_the_narrower_class(ax):
    plots.densities(ig.Problem("normal(0, 1)", "normal(0, 2)", 0.5, rule="regions"), ax=ax)
    cut = np.sqrt(8 * np.log(2) / 3)
    assert [line.get_xdata()[0] for line in ax.lines[2:]] == pytest.approx([-cut, cut])
    assert shaded_areas(ax) == pytest.approx([2 * ndtr(-cut), 2 * ndtr(cut / 2) - 1], abs=1e-3)


def test_the_marked_crossing_is_on_both_curves(problem, ax):
    ((demand, height),) = plots.crossing(problem, thresholds=[1.6, 1.2], ax=ax).lines[-1].get_xydata()
    assert [robustness(demand, 1.6), robustness(demand, 1.2)] == pytest.approx([height, height])


def test_the_envelope_is_the_best_over_all_thresholds(problem, ax):
    demands, heights = plots.envelope(problem, ax=ax).lines[-1].get_xydata()[10:-30].T
    best = robustness(demands[:, None], np.linspace(1.001, 2, 2000)).max(axis=1)
    assert heights == pytest.approx(best, abs=1e-4)


def test_an_operating_curve_runs_from_the_bayes_to_the_limiting_threshold(problem, ax):
    thresholds = plots.operating_curves(problem, weights=[(1, 1)], ax=ax).lines[0].get_ydata()
    assert thresholds[[0, -1]] == pytest.approx([1 + np.log(4) / 2, 1])
    assert (np.diff(thresholds) < 0).all()


def test_the_error_reject_curve(ax):
    rejected, errors = plots.error_reject(DecisionProblem(NORMALS), ax=ax).lines[0].get_xydata().T
    assert (rejected[0], errors[0]) == pytest.approx((0, ndtr(-1)))
    assert np.interp(ndtr(2) - 0.5, rejected, errors) == pytest.approx(ndtr(-2), abs=5e-4)


def test_the_boundary_of_equal_covariances_is_the_bisector(ax):
    plots.boundary(DecisionProblem(PLANE), ax=ax)
    line = next(contours for contours in ax.collections if not contours.filled)
    assert line.get_paths()[0].vertices.sum(axis=1) == pytest.approx(2, abs=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "arguments",
    [
        (*NORMALS, 0.5),
        ("uniform(0, 1)", "uniform(2, 3)", 0.4),
        ("normal(0, 1)", "normal(0, 1)", 0.7),
        ("normal(2, 1)", "normal(0, 1)", 0.7),
        ("gamma(0.5, 1)", "gamma(5, 1)", 0.3),
    ],
)
def test_degenerate_problems_still_have_something_to_show(arguments):
    for draw in FOUR:
        ax = draw(ig.Problem(*arguments), ax=Figure().subplots())
        assert any(np.isfinite(line.get_xydata()).all(axis=1).any() for line in ax.lines), draw.__name__


@pytest.mark.parametrize(
    ("arguments", "name", "signature"),
    [
        (["densities", *NORMALS, "--prior", "0.8", "--demand", "0.07"], "f.png", b"\x89PNG"),
        (["operating-curves", *NORMALS, "--prior", "0.8", "--weights", "1,2"], "f.SVG", b"<?xml"),
        (["boundary", *PLANE, "--prior", "0.8", "--loss", "0,1;10,0", "--reject", "0.3"], "f.pdf", b"%PDF"),
    ],
)
def test_each_format(cli, tmp_path, arguments, name, signature):
    assert cli("plot", *arguments, "--dpi", 50, "--output", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(signature)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["envelop", *NORMALS], "did you mean 'envelope'"),
        (["envelope", *NORMALS], "--prior"),
        (["envelope", *NORMALS, "--prior", "0.8", "--demand", "0.1"], "no bearing"),
        (["densities", *NORMALS, "--prior", "0.8", "--demand", "0.01"], "no threshold meets"),
        (["boundary", *NORMALS], "mvnormal"),
        (["envelope", *NORMALS, "--prior", "0.8", "--rule", "regions"], "draw the densities"),
        (["densities", *PLANE, "--prior", "0.8", "--rule", "regions"], "draw the boundary"),
        (["densities", *NORMALS, "--prior", "0.8", "--rule", "reverse"], "did you mean 'reversed'"),
    ],
)
def test_bad_input(cli, tmp_path, arguments, cause):
    run = cli("plot", *arguments, "--output", tmp_path / "f.png")
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    assert cause in run.err


def test_the_picture_of_the_readme_can_be_drawn():
    script = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate" / "robustness.py"))
    assert script["PICTURE"].exists()
    assert all(ax.lines for ax in script["draw"]().axes)


@pytest.mark.parametrize(("rule", "masses"), [("threshold", [13, 67]), ("reversed", [243, 189])])
def test_the_shaded_stems_are_the_errors(rule, masses, ax):
    plots.densities(ig.Problem("binomial(4, 1/4)", "binomial(4, 3/4)", 0.5, rule=rule), threshold=2, ax=ax)
    shaded = [each for each in ax.collections if each.get_alpha() and hasattr(each, "get_segments")]
    sums = [sum(stem[1, 1] for stem in each.get_segments()) for each in shaded]
    assert sums == pytest.approx(np.divide(masses, 256))


def test_many_atoms_are_drawn_in_bins_of_whole_atoms(ax):
    plots.densities(ig.Problem("poisson(1e4)", "poisson(10200)", prior=0.5), ax=ax)
    heights, edges, _ = ax.patches[0].get_data()
    assert set(edges % 1) == {0.5}
    assert heights @ np.diff(edges) == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("figure", FOUR)
def test_each_figure_takes_a_count_against_a_density(figure, ax):
    assert figure(ig.Problem("normal(2, 1)", "poisson(6)", prior=0.8), ax=ax).lines


def test_a_percentage_in_a_label_is_left_as_it_is(ax):
    fit = ig.fit([1, 2, 3, 4], ["dose 0%"] * 2 + ["dose 5%"] * 2, class2="dose 5%", family="empirical")
    assert plots.histograms(fit, ax).get_legend().get_texts()[0].get_text() == "dose 0% (n = 2)"


def test_a_boundary_takes_its_loss_and_reject_costs_as_decide_does(cli, tmp_path):
    classes = [f"mvnormal([{mean}, 0], [[1, 0], [0, 1]])" for mean in (0, 2)]
    options = ["--loss", "[[0, 1], [2, 0]]", "--reject", "0.2,0.3", "--dpi", "30"]
    assert cli("plot", "boundary", *classes, *options, "--output", str(tmp_path / "b.png")).status == 0
