"""Closed-form thresholds against the certified solver, which shares no algebra with them."""

import inspect
import math
from dataclasses import replace
from itertools import islice

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, ctx

from infogap import InputError, Problem, Undecided
from infogap.api.closed_forms import closed_forms, lambdify
from infogap.derive.notation import P, eps_c, lambda1, lambda2
from infogap.derive.paper.explicit import BAYES, LIMITING, NAMES, ROBUST, THRESHOLDS
from infogap.derive.paper.setting import Setting
from infogap.derive.reading import read_laws
from infogap.numeric.functions import checking
from infogap.numeric.thresholds.solver import ThresholdSolver

HALF = (sp.S.Half, sp.S.Half)


def setting_of(first, second, *rest):
    return Setting(*read_laws([first, second])[0], *rest)


def laws_at(setting, values):
    laws = (setting.class1, setting.class2)
    return [law.map_arguments(lambda value, _: value.xreplace(values)) for law in laws]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("normal(m1, s1)", "normal(m2, s2)", 1),
        ("gamma(k1, s1)", "gamma(k2, s2)", 1),
        ("cauchy(0, 1)", "cauchy(m, 1)", 1),
        ("burr_xii(c, k, 1)", "burr_xii(c, k, 3)", 1),
        ("lognormal(0, 1)", "pareto(k, 1)", 1),
        ("logistic(0, 1)", "logistic(3, 1)", 3),
        ("laplace(0, 1)", "laplace(3, 1)", 3),
        ("uniform(0, 2)", "uniform(1, 4)", 3),
        ("exponential(r)", "uniform(0, w)", 3),
        ("exponential(r)", "erlang(2, r)", 3),
        ("exponential(3)", "exponential(1)", 3),
        ("pareto(4, 1)", "pareto(1, 1)", 3),
    ],
)
def test_wherever_a_formula_claims_to_hold_it_is_the_global_optimum(first, second, count):
    setting = setting_of(first, second)
    functions = {name: lambdify(setting, name) for name in THRESHOLDS[:count]}
    agreed = dict.fromkeys(functions, 0)
    for values in islice(checking.samples(setting, seed=7), 8):
        laws = laws_at(setting, values)
        solver = ThresholdSolver(Setting(*laws, values[P], (values[lambda1], values[lambda2])))
        truths = {BAYES: solver.bayes(17)}
        if count > 1:
            truths[LIMITING] = solver.limiting(17)
            values[eps_c] = sp.Rational(float(0.3 * truths[BAYES].error + 0.7 * truths[LIMITING].error))
            if truths[LIMITING].error > 1.001 * truths[BAYES].error:
                truths[ROBUST] = solver.robust(values[eps_c], 17)
        for name, truth in truths.items():
            wanted = inspect.signature(functions[name]).parameters
            found = functions[name](**{s.name: float(v) for s, v in values.items() if s.name in wanted})
            if not math.isnan(found) and not getattr(truth, "ties", ()):
                assert found == pytest.approx(float(truth.threshold), rel=1e-11, abs=1e-13), (name, values)
                agreed[name] += 1
    assert all(agreed.values()), agreed


def test_a_local_minimum_that_is_not_the_global_one_is_not_given():
    bayes = lambdify(setting_of("normal(0, 1)", "normal(1, 4)", P, HALF), BAYES)
    assert np.isnan(bayes([0.3456, 0.5])).tolist() == [True, False]
    assert Problem("normal(0, 1)", "normal(1, 4)", prior=0.3456).closed_forms().bayes_threshold == -sp.oo


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("normal(m1, s1)", "normal(m2, s2)", {"m1": 1e9, "m2": 1e9 + 2, "s1": 1.0, "s2": 1 + 2**-40}),
        ("normal(m1, s1)", "normal(m2, s2)", {"m1": 0.0, "m2": 2.0, "s1": 0.1, "s2": 0.1}),
        ("gamma(k1, s1)", "gamma(k2, s2)", {"k1": 3.0, "k2": 3 + 2**-20, "s1": 1e9, "s2": 3e9}),
        ("weibull(k, s1)", "weibull(k, s2)", {"k": 60.0, "s1": 1e30, "s2": 2e30}),
    ],
)
def test_no_overflow_or_cancellation_even_in_exported_code(first, second, values):
    setting = setting_of(first, second)
    laws = (setting.class1, setting.class2)
    numbers = {symbol: sp.Rational(values[symbol.name]) for law in laws for symbol in law.free_symbols}
    truth = float(
        ThresholdSolver(Setting(*laws_at(setting, numbers), sp.Rational(3, 4), HALF)).bayes(17).threshold
    )
    module = {"__name__": "exported"}
    exec(closed_forms(setting).export("python"), module)
    for function in (lambdify(setting, BAYES), module[BAYES]):
        assert function(P=0.75, lambda1=0.5, lambda2=0.5, **values) == pytest.approx(truth, rel=1e-13)


@pytest.mark.parametrize("family", ["normal(", "cauchy(", "student_t(n, "])
def test_symmetric_classes_have_a_limiting_threshold_for_equal_weights(family):
    limiting = lambdify(setting_of(f"{family}m1, s1)", f"{family}m2, s2)", P, HALF), LIMITING)
    assert limiting(m1=1, m2=5, s1=1, s2=3) == pytest.approx(2, rel=1e-14)


def test_a_trinomial_of_open_degree_is_given_as_an_equation():
    forms = closed_forms(setting_of("exponential(r1)", "exponential(r2)"))
    ((equation, meaning, _),) = forms.equations[LIMITING]
    r1, r2, y = forms.symbols["r1"], forms.symbols["r2"], sp.Symbol("y", real=True)
    assert forms.limiting_threshold is None
    assert meaning == sp.exp(-r2 * forms.symbols["theta"])
    assert equation.lhs in [sign * (lambda1 * y ** (r1 / r2) + lambda2 * y - lambda2) for sign in (1, -1)]
    assert (forms.monotone, forms.monotone_when) == ("conditional", r1 > r2)
    with pytest.raises(Undecided, match="no closed form"):
        lambdify(setting_of("exponential(r1)", "exponential(r2)"), ROBUST)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("normal(0, 1)", "normal(1, 1)", "always"),
        ("normal(0, 1)", "normal(1, 2)", "never"),
        ("uniform(0, 2)", "uniform(1, 4)", "weakly"),
        ("weibull(k1, s1)", "weibull(k2, s2)", "undecided"),
    ],
)
def test_monotone_verdicts(first, second, verdict):
    assert closed_forms(setting_of(first, second)).monotone == verdict


def test_the_check_by_substitution_rejects_a_wrong_root(monkeypatch):
    setting = setting_of("normal(0, 1)", "normal(m, 1)")
    right, shapes = checking.checked_threshold(setting, BAYES)
    assert right.checks > 0
    wrong = replace(right, value=right.value + sp.Rational(1, 10**12))
    monkeypatch.setattr(checking, "_solved", lambda *_: (wrong, shapes))
    assert checking.checked_threshold(setting, BAYES)[0].value is None


def test_what_is_not_found_in_time_is_none():
    forms = closed_forms(setting_of("gumbel(a, s)", "gumbel(b, s)"), timeout=1e-6)
    assert [name for name in NAMES if forms[name] is None] == list(THRESHOLDS)


def test_callables_have_signatures_and_broadcast():
    robustness = lambdify(setting_of("normal(m, s)", "exponential(Rate)"), "robustness")
    names = ["theta", "eps_c", "P", "lambda1", "lambda2", "m", "Rate", "s"]
    assert list(inspect.signature(robustness).parameters) == names
    assert robustness([[1], [2]], [0.1, 0.2, 0.3], 0.5, 1, 1, m=0, Rate=[1, 2, 3], s=1).shape == (2, 3)
    with pytest.raises(InputError, match="s > 0"):
        robustness(1, 0.1, 0.5, 1, 1, 0, 1, -1)
    with pytest.raises(InputError, match="did you mean 'robustness'"):
        lambdify(setting_of("normal(0, 1)", "normal(1, 1)"), "robustnes")


@pytest.mark.parametrize("backend", ["numpy", "mpmath", "arb"])
def test_limits_at_infinity_and_at_edges(backend):
    def value(first, second, name, *arguments):
        return float(lambdify(setting_of(first, second, sp.Rational(3, 4), HALF), name, backend)(*arguments))

    normals, exponentials = ("normal(0, 1)", "normal(2, 1)"), ("exponential(3)", "exponential(1)")
    assert [value(*normals, "error1", end) for end in (-math.inf, math.inf)] == [0.5, 0]
    assert value(*normals, "error2", -28) == pytest.approx(4.906713927148187e-198 / 2, rel=1e-13)
    assert value(*normals, "curve_robustness", math.inf) == pytest.approx(1 / 3)
    assert value(*normals, "curve_robustness", 60) == pytest.approx(1 / 3)
    assert value(*exponentials, "curve_demand", 0) == pytest.approx(1 / 8)
    assert value("uniform(0, 2)", "uniform(1, 4)", "robustness", 1.5, 0.125) == math.inf


def test_the_callers_precision_is_followed_and_left_alone():
    setting = setting_of("normal(0, 1)", "normal(2, 1)", sp.Rational(4, 5), HALF)
    before = ctx.prec
    with mpmath.workdps(80):
        assert abs(lambdify(setting, BAYES, "mpmath")() - 1 - mpmath.log(2)) < 1e-79
        assert mpmath.mp.dps == 80
    wide = lambdify(setting, "error1", "arb")(arb(1, 1e-6))
    assert wide.contains(lambdify(setting, "error1", "arb")(1))
    assert wide.rad() < 1e-6
    assert ctx.prec == before
