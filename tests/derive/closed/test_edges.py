"""Closed forms against the certified solver, where their conditions only just hold or only just fail."""

import inspect
import math
import random
import re
from fractions import Fraction

import mpmath
import pytest

from infogap import Problem, Undecided

# Coarse grids, so that breaks coincide, ratios go flat and roots land on edges.
PRIORS = ["1/10", "1/4", "1/3", "1/2", "2/3", "4/5", "9/10"]
WEIGHTS = [("1/2", "1/2"), ("1", "2"), ("3", "1")]
PAIRS = [
    ("uniform(0, 2)", "uniform({m}, {m} + 2)", ["0", "1/2", "1", "2", "3"]),
    ("uniform(0, 2)", "uniform(1, {m})", ["3/2", "2", "3", "4"]),
    ("kumaraswamy(1, {m})", "kumaraswamy(1, 2)", ["1", "2", "3", "4"]),
    ("exponential({m})", "uniform(0, 2)", ["1/2", "1", "2"]),
    ("laplace(0, 1)", "laplace({m}, 1)", ["-1", "0", "1", "3"]),
    ("triangular(0, 1, 2)", "triangular({m}, {m} + 1, {m} + 2)", ["0", "1/2", "1", "2"]),
    ("pareto(2, 1)", "pareto(1, {m})", ["1/2", "1", "2"]),
    (
        "histogram([0, 1, 2, 3], [1/2, 1/4, 1/4])",
        "histogram([0, 1, 2, 3], [{m}, 3/4 - {m}, 1/4])",
        ["1/8", "1/4", "1/2"],
    ),
    ("normal(0, 1)", "normal(1, {m})", ["1/2", "1", "4"]),
]


def formulas(problem):
    found = {}
    for name in ("bayes", "limiting", "robust"):
        try:
            found[name] = problem.lambdify(f"{name}_threshold", backend="mpmath")
        except Undecided:
            continue
    return found


def demands_at_edges(problem):
    """The ends of the trade-off regime, exactly where they are simple fractions, and points just inside."""
    low, high = (Fraction(str(point(digits=30).error)) for point in (problem.bayes, problem.limiting))
    simple = [end.limit_denominator(10**4) for end in (low, high)]
    shares = [Fraction(1, 10**6), Fraction(1, 4), Fraction(1, 2), 1 - Fraction(1, 10**6)]
    return [*simple, *(low + share * (high - low) for share in shares if high - low > 1e-9)]


def is_optimal(found, truth):
    optima = truth.ties or [(truth.threshold, truth.threshold)]
    return any(low - 1e-12 <= found <= high + 1e-12 for low, high in optima)


def disagreements(functions, problem, values):
    """Yields None for each right answer, so that a test can see that there were some."""
    for name, function in functions.items():
        wanted = inspect.signature(function).parameters
        for demand in demands_at_edges(problem) if name == "robust" else [None]:
            given = {key: value for key, value in {**values, "eps_c": demand}.items() if key in wanted}
            if not math.isnan(found := function(**given)):
                try:
                    truth = problem.robust(demand, 20) if demand is not None else getattr(problem, name)(20)
                except Undecided:  # an exact tie at an irrational threshold
                    continue
                is_right = truth.threshold is not None and is_optimal(found, truth)
                yield None if is_right else (name, problem, demand, mpmath.nstr(found), str(truth))


def outcomes(first, second, grid, draws, seed=0):
    draw = random.Random(seed)
    general = formulas(Problem(first.format(m="m"), second.format(m="m"), weights=None))
    for index in range(draws):
        m, prior, weights = draw.choice(grid), draw.choice(PRIORS), draw.choice(WEIGHTS)
        problem = Problem(first.format(m=m), second.format(m=m), prior, weights)
        values = {"m": m, "P": prior, "lambda1": weights[0], "lambda2": weights[1]}
        yield from disagreements(general, problem, values)
        if index % 3 == 0:  # deriving is the slow part
            yield from disagreements(formulas(problem), problem, {})


@pytest.mark.parametrize(("first", "second", "grid"), PAIRS)
def test_with_numbers_put_in_before_and_after(first, second, grid):
    found = list(outcomes(first, second, grid, draws=9))
    assert found
    assert [each for each in found if each] == []


def test_a_root_outside_the_support_is_no_threshold():
    assert Problem("kumaraswamy(1, 3)", "kumaraswamy(1, 2)", 0.1).closed_forms().bayes_threshold == 0


def test_a_guaranteed_demand_has_no_tradeoff_formula():
    robust = Problem("uniform(0, 2)", "uniform(m, m + 2)", 0.8).lambdify("robust_threshold")
    assert math.isnan(robust(eps_c=0.125, m=1))
    assert robust(eps_c=0.12, m=1) == 2


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("gamma(k1, s1)", "gamma(k2, s2)", {"k1": 0.8, "k2": 1.9, "s1": 2.9, "s2": 2.2}),
        ("gumbel(m1, s)", "gumbel(m2, s)", {"m1": 1.3, "m2": 0.1, "s": 0.7}),
        ("pareto(k1, s)", "pareto(k2, s)", {"k1": 1.000000001, "k2": 1.0, "s": 1.1}),
        ("pareto(k1, s)", "pareto(k2, s)", {"k1": 1.0, "k2": 1.000000001, "s": 1.1}),
    ],
)
def test_binary_floats_in_exponents_start_no_huge_algebra(first, second, values):
    found = Problem(first, second, 0.8).lambdify("bayes_threshold")(**values)
    numeric = (
        re.sub(r"[kms]\d?(?=[,)])", lambda name: repr(values[name[0]]), text) for text in (first, second)
    )
    assert not math.isfinite(found) or found == pytest.approx(
        Problem(*numeric, 0.8).bayes().threshold, rel=1e-6
    )
