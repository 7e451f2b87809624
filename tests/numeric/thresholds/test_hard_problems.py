"""Problems on which a local or a floating-point solver is silently wrong."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import flint
import mpmath
import numpy as np
import pytest

import infogap as ig
from infogap.api.problem import Problem

NORMALS = ("normal(0, 1)", "normal(2, 1)")


def close(value, expected, digits):
    with mpmath.workdps(digits + 20):
        return abs(mpmath.mpf(str(value)) / mpmath.mpf(expected) - 1) < mpmath.mpf(10) ** -digits


def test_the_papers_branch():
    found = ig.Problem(*NORMALS, 0.8).robust(0.07, digits=32)
    assert str(found.threshold) == "1.4089368881686769370711373907328"
    assert str(found.robustness) == "0.13276898058181908757923003562309"
    lower, upper = map(Decimal, found.threshold.enclosure)
    assert lower < Decimal("1.4089368881686769370711373907327564568862114576857") < upper
    assert upper - lower < Decimal("1e-33")


def test_the_mirrored_branch():
    found = ig.Problem(*NORMALS, "1/5").robust("7/100", digits=17)
    assert (str(found.threshold), str(found.robustness)) == ("0.59106311183132306", "0.53107592232727635")
    assert found.worst_prior > 0.2


@pytest.mark.parametrize(
    ("classes", "prior", "threshold"),
    [
        (NORMALS, "0.8", lambda: 1 + mpmath.log(2)),
        (("normal(0, 1)", "normal(80, 1)"), "0.9", lambda: 40 + mpmath.log(9) / 80),
        (("normal(0, 1)", "normal(1e-6, 1)"), "0.8", lambda: mpmath.log(4) * 10**6 + mpmath.mpf("5e-7")),
        (("normal(1e30, 1)", "normal(1e30 + 2, 1)"), "0.8", lambda: 10**30 + 1 + mpmath.log(2)),
        (("normal(0, 1e-40)", "normal(2e-40, 1e-40)"), "0.8", lambda: (1 + mpmath.log(2)) / 10**40),
        (("lognormal(0, 1)", "lognormal(1e-3, 1)"), "0.8", lambda: 4**1000 * mpmath.exp("5e-4")),
        (("gamma(1/2, 1)", "gamma(1/2, 2)"), "0.8", lambda: 5 * mpmath.log(2)),
        (("cauchy(0, 1)", "cauchy(4, 1)"), "0.7", lambda: 7 - 2 * mpmath.sqrt(5)),
    ],
)
def test_bayes_thresholds_with_closed_forms(classes, prior, threshold):
    found = ig.Problem(*classes, prior).bayes(digits=60)
    assert found.certified
    with mpmath.workdps(90):
        assert close(found.threshold, threshold(), 59)


def test_ten_thousand_digits():
    found = ig.Problem(*NORMALS, 0.8).bayes(digits=10_000)
    with mpmath.workdps(10_020):
        assert abs(found.threshold - 1 - mpmath.log(2)) < mpmath.mpf(10) ** -10_000
    assert len(str(found.threshold)) == 10_001


def test_a_narrow_spike_is_found():
    problem = ig.Problem("0.8*normal(0, 1) + 0.2*normal(2.5, 1e-9)", "normal(3, 1)", 0.7)
    found = problem.bayes(digits=20)
    assert found.certified and 2.5 < found.threshold < 2.5 + 1e-8
    demand = float(found.error) * 1.02
    assert 2.5 < problem.robust(demand).threshold < 2.5 + 1e-8


def test_an_optimum_at_infinity():
    problem = ig.Problem("normal(0, 2)", "normal(1, 1)", 0.9, (0.9, 0.1))
    found = problem.robust(0.05178, digits=10)
    assert (str(found.threshold), str(found.worst_prior), found.certified) == ("inf", "0.4822000000", True)
    assert problem.robust(0.05178).threshold == np.inf


def test_the_best_threshold_may_lie_outside_the_papers_range():
    found = ig.Problem("normal(0, 1)", "normal(2, 4)", "5/6", (0.1, 0.9)).robust("99/1000", digits=5)
    assert (str(found.threshold), str(found.robustness)) == ("-inf", "0.18800")


@pytest.mark.parametrize("nudge", ["1e-15", "1e-300"])
def test_demands_next_to_either_end_of_the_range(nudge):
    problem = ig.Problem(*NORMALS, 0.8)
    least, greatest = (point(400).error for point in (problem.bayes, problem.limiting))
    demands = (f"{least} - {nudge}", f"{least} + {nudge}", f"{greatest} - {nudge}", f"{greatest} + {nudge}")
    found = [problem.robust(demand, digits=20) for demand in demands]
    assert [row.regime for row in found] == ["infeasible", "tradeoff", "tradeoff", "guaranteed"]
    assert 7 < found[1].robustness / float(nudge) < 8
    assert abs(found[2].robustness - 0.375) < 1e-6


def test_exact_ties_with_the_demand():
    problem = ig.Problem("uniform(0, 2)", "uniform(1, 4)", 0.7)
    at_bayes, at_limiting = (problem.robust(demand, digits=3) for demand in ("1/20", "1/10"))
    assert (at_bayes.regime, str(at_bayes.robustness), str(at_bayes.threshold)) == ("tradeoff", "0", "2.00")
    assert at_limiting.regime == "guaranteed"
    assert list(problem.robust([0.04, 0.05, 0.1]).regime) == ["infeasible", "tradeoff", "guaranteed"]
    assert problem.robustness(0.1, 1.6) == np.inf


def test_an_exact_zero():
    assert str(ig.Problem("normal(-1, 1)", "normal(1, 1)", 0.5).limiting(digits=50).threshold) == "0"


def test_a_root_exactly_at_an_edge():
    found = ig.Problem("exponential(2)", "exponential(1)", "1/3").bayes(digits=10)
    assert (str(found.threshold), found.certified, found.ties) == ("0", True, ())


def test_a_threshold_that_is_not_unique_says_so():
    assert ig.Problem("uniform(0, 2)", "uniform(1, 3)", 0.5).bayes().ties == ((1.0, 2.0),)
    reversed_classes = ig.Problem("cauchy(1, 1)", "cauchy(-1, 1)", 0.5).bayes()
    assert reversed_classes.ties == ((-np.inf, -np.inf), (np.inf, np.inf))
    assert "not unique" in str(reversed_classes)


def test_optima_that_differ_by_a_far_tail_are_told_apart():
    found = ig.Problem("normal(2, 1)", "normal(0, 1.001)", 0.5).bayes()
    assert found.certified and 2000 < found.threshold < 2004


def test_a_tie_that_algebra_cannot_settle_is_not_certified():
    found = ig.Problem(
        "0.5*normal(-3, 1) + 0.5*normal(1, 1)", "0.5*normal(-1, 1) + 0.5*normal(3, 1)", 0.5
    ).bayes()
    assert not found.certified and "undecided which" in found.doubts[0]


def test_a_demand_that_cannot_be_told_from_the_bayes_error_is_undecided():
    error = "(4*Phi(-1 - log(2)) + erfc((1 - log(2))/sqrt(2))/2)/10"
    with pytest.raises(ig.Undecided, match="equals the Bayes error"):
        ig.Problem(*NORMALS, 0.8).robust(error, digits=10)


@pytest.mark.parametrize(
    ("classes", "word"),
    [(("uniform(0, 1)", "uniform(2, 4)"), "separable"), (("gamma(1, 2)", "exponential(1/2)"), "identical")],
)
def test_degenerate_classes_say_so(cli, classes, word):
    answer = cli("solve", *classes, "--prior", "0.5", "--demand", "0.25", "--json").json
    assert word in answer["notes"][0]
    assert answer["certified"] and answer["demands"][0]["regime"] == "guaranteed"


def test_threads_agree_and_leave_precision_alone():
    shared = ig.Problem("gamma(2, 1)", "gamma(5.5, 1.25)", 0.75)
    before = mpmath.mp.prec, flint.ctx.prec

    def digits(count):
        return str(shared.robust(0.04, digits=count).threshold)

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(digits, [20, 300, 50, 120] * 2))
    alone = pickle.loads(pickle.dumps(shared))
    assert together == [str(alone.robust(0.04, digits=count).threshold) for count in [20, 300, 50, 120] * 2]
    assert (mpmath.mp.prec, flint.ctx.prec) == before


def test_arrays_keep_their_shape():
    problem = ig.Problem(*NORMALS, 0.8)
    found = problem.robust([[0.01, 0.07], [0.2, 0.06]])
    assert found.regime.tolist() == [["infeasible", "tradeoff"], ["guaranteed", "tradeoff"]]
    assert np.isnan(found.threshold[0, 0]) and not found.certified
    assert problem.robustness([[0.07], [0.6]], [-np.inf, 1.4, 3]).shape == (2, 3)
    assert problem.robust([]).threshold.shape == (0,)


def test_float64_is_accurate_to_the_conditioning_across_the_range():
    problem = ig.Problem(*NORMALS, 0.8)
    least, greatest = problem.bayes().error, problem.limiting().error
    demands = np.append(
        np.linspace(least, greatest, 9000)[1:-1], greatest * (1 - np.geomspace(1e-13, 1e-3, 20))
    )
    found = problem.robust(demands).threshold
    for index in [*range(0, 9000, 450), *range(-20, 0)]:
        truth = float(problem.robust(demands[index].hex(), digits=20).threshold)
        condition = 1 + (1 - demands[index] / greatest) ** -0.5
        assert abs(found[index] - truth) < 8 * np.finfo(float).eps * condition


@pytest.mark.parametrize(("prior", "rule"), [("1e-15", "reversed"), ("1 - 1e-15", "threshold")])
def test_float64_keeps_the_digits_of_a_rare_class(prior, rule):
    step = -1 if rule == "reversed" else 1
    problem = ig.Problem(*NORMALS[::step], prior, (1, 1e15)[::step], "minority", rule=rule)
    truth, found = problem.robust(0.4, digits=17), problem.robust(0.4)
    assert found.robustness == pytest.approx(float(truth.robustness), rel=1e-13)
    assert found.worst_prior == pytest.approx(float(truth.worst_prior), rel=1e-13, abs=0)
    assert problem.robustness(0.4, found.threshold) == pytest.approx(found.robustness, rel=1e-13)


@pytest.mark.parametrize(
    ("classes", "prior", "demand"),
    [
        (("beta(2, 0.02)", "beta(2, 0.01)"), 0.7, 0.15104),
        (("beta(2, 0.1)", "beta(2, 0.05)"), 0.8, 0.10344),
        (("shifted(gamma(0.05, 1), 1)", "shifted(gamma(0.1, 1), 1)"), 0.2, 0.1228),
        (("gamma(0.001, 1)", "gamma(0.002, 1)"), 0.2, 0.12292),
        (("pareto(0.002, 1)", "pareto(0.001, 1)"), 0.6, 0.17882),
        (("normal(1e15, 1)", "normal(1e15 + 2, 1)"), 0.8, 0.0563),
        (("normal(0, 1e-310)", "normal(2e-310, 1e-310)"), 0.8, 0.0677),
        (("normal(0, 1)", "normal(1e-8, 1)"), 0.8, 0.145),
    ],
)
def test_float64_is_right_where_floats_cannot_resolve_the_root(classes, prior, demand):
    problem = ig.Problem(*classes, prior)
    found, truth = problem.robust(demand), problem.robust(demand, digits=17)
    assert found.robustness == pytest.approx(float(truth.robustness), rel=1e-11)
    assert found.threshold == pytest.approx(float(truth.threshold), rel=1e-11, abs=0)


@pytest.mark.parametrize(
    "classes",
    [("student_t(3, 0, 1)", "normal(0, 1)"), ("shifted(beta(2, 3), -0.5)", "shifted(beta(3, 2), -0.5)")],
)
def test_symmetry_gives_an_exact_zero(classes):
    problem = ig.Problem(*classes, 0.5)
    assert str(problem.limiting(digits=12).threshold) == "0"
    assert problem.bayes().certified


def test_a_demand_that_only_a_far_tail_separates_from_an_error():
    assert (ig.Problem(*NORMALS, 0.8).robustness(0.5, np.linspace(-200, 200, 5)) == np.inf).all()
    found = ig.Problem("normal(0, 1)", "normal(0.01, 1)", 0.8).robust(0.1, digits=10)
    assert found.regime == "tradeoff" and 0 < found.robustness < mpmath.mpf("1e-4000")
    assert ig.Problem("normal(0, 1)", "normal(80, 1)", 0.8, (1e100, 1e100)).robustness(1e-300, 40) == 0


def test_a_limiting_threshold_that_hugs_a_jump():
    found = ig.Problem("normal(0, 1)", "uniform(200, 201)", 0.5).limiting(digits=12)
    assert close(found.error, mpmath.ncdf(-200) / 2, 11)


@pytest.mark.parametrize("prior", ["1e-310", "1e-400", "1 - 1e-400"])
def test_a_robustness_that_overflows_is_still_a_tradeoff(prior):
    problem = Problem("normal(0, 1)", "normal(2, 1)", prior, uncertainty="minority")
    found, certified = problem.robust([0.07, 0.2]), problem.robust(0.07, digits=17)
    assert found.regime.tolist() == ["tradeoff", "guaranteed"]
    assert found.threshold[0] == pytest.approx(float(certified.threshold), rel=1e-14)
    assert problem.robust(0.07).regime == "tradeoff"


def test_an_optimum_that_hugs_a_singular_edge_is_compared_with_the_others():
    """Just below 9, class 1 has no mass left and class 2 all of it. So ε2 = 6, and Q = 1 − 5.28/6."""
    classes = "generalised_pareto(-1/3, 0, 3)", "shifted(generalised_gamma(2/3, 7/2, 1/2), 1/4)"
    found = Problem(*classes, "2/5", (9, 6), "constant").robust("5.28", digits=20)
    assert found.certified and close(found.threshold, 9, 19) and close(found.robustness, "0.28", 19)


def test_tiny_units_leave_a_double_exponential_certified():
    def robust(unit):
        first = f"scaled(0.5*lognormal(-1.25, 0.5) + 0.5*exponentiated_weibull(0.85, 3.4, 0.8), {unit})"
        return Problem(first, f"scaled(beta_prime(2.2, 2.3), {unit})", 0.97, (5, 3)).robust("0.6", digits=20)

    tiny, plain = robust("1e-100"), robust(1)
    assert tiny.certified and str(tiny.robustness) == str(plain.robustness)
