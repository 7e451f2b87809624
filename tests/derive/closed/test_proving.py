"""Right thresholds are proved, and wrong ones are not. No sampling takes part in these verdicts."""

import json
import math
from dataclasses import replace
from functools import cache

import pytest
import sympy as sp

from infogap.api.closed_forms import closed_forms, lambdify
from infogap.core.effort import GivingUp
from infogap.core.language.atoms import LambertW
from infogap.core.language.rewriting import filled, transformed
from infogap.core.prover.factor_signs import FactorSigns
from infogap.derive.closed import solving
from infogap.derive.closed.proving import is_proved
from infogap.derive.closed.solutions import Condition
from infogap.derive.notation import a, b, u, v
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST
from infogap.derive.paper.setting import Setting
from infogap.derive.reading import read_laws
from infogap.errors import OutOfTime
from infogap.export import derivation
from infogap.numeric.functions.checking import proved_threshold

NORMAL = ("normal(m1, s1)", "normal(m2, s2)")
LAPLACE = ("laplace(m1, s)", "laplace(m2, s)")
LOGISTIC = ("logistic(m1, s)", "logistic(m2, s)")
UNIFORM = ("uniform(m1, m1 + w)", "uniform(m2, m2 + w)")
TRIANGULAR = ("triangular(m1 - w, m1, m1 + w)", "triangular(m2 - w, m2, m2 + w)")
EXPONENTIAL = ("exponential(r1)", "exponential(r2)")
GAMMA = ("gamma(k1, s1)", "gamma(k2, s2)")
ERLANG = ("exponential(r)", "erlang(2, r)")
RIGHT = [
    *((pair, BAYES) for pair in (NORMAL, LOGISTIC, UNIFORM, EXPONENTIAL, GAMMA)),
    *((pair, name) for pair in (LAPLACE, LOGISTIC, UNIFORM, ERLANG) for name in (LIMITING, ROBUST)),
]


def setting_of(pair, *rest):
    return Setting(*read_laws(pair)[0], *rest)


@cache
def solved(pair, name):
    return solving.threshold(setting_of(pair), name)


def proves(pair, name, **changes):
    return is_proved(setting_of(pair), name, replace(solved(pair, name), **changes))


def each_case(value, change):
    """The formula with one of its cases changed, for each case in turn."""
    if not isinstance(value, sp.Piecewise):
        yield change(value)
        return
    for index, (part, test) in enumerate(value.args):
        for new in each_case(part, change):
            yield sp.Piecewise(*value.args[:index], (new, test), *value.args[index + 1 :], evaluate=False)


def mutants(pair, name, change):
    value = solved(pair, name).value
    found = [mutant for mutant in each_case(value, change) if mutant != value]
    assert found
    return found


@pytest.mark.parametrize(("pair", "name"), [*RIGHT, (TRIANGULAR, LIMITING)])
def test_right_formulas_are_proved(pair, name):
    assert proves(pair, name)


@pytest.mark.parametrize(("pair", "name"), RIGHT)
def test_no_case_may_be_off_by_a_tiny_constant(pair, name):
    for mutant in mutants(pair, name, lambda case: case + sp.Rational(1, 10**60)):
        assert not proves(pair, name, value=mutant)


@pytest.mark.parametrize(("pair", "name"), [(NORMAL, BAYES), (LAPLACE, ROBUST), (LOGISTIC, ROBUST)])
def test_the_other_root_of_a_quadratic_is_not_proved(pair, name):
    def other_root(case):
        return filled(case, {z: -z for z in case.atoms(sp.Pow) if z.exp == sp.S.Half and z.base.args})

    for mutant in mutants(pair, name, other_root):
        assert not proves(pair, name, value=mutant)


@pytest.mark.parametrize(("pair", "name"), [(GAMMA, BAYES), (ERLANG, LIMITING), (ERLANG, ROBUST)])
def test_the_other_branch_of_lambert_w_is_not_proved(pair, name):
    def other_branch(case):
        calls = case.atoms(LambertW)
        return filled(case, {w: LambertW(w.args[0], *[-1][len(w.args) - 1 :]) for w in calls})

    for mutant in mutants(pair, name, other_branch):
        assert not proves(pair, name, value=mutant)


@pytest.mark.parametrize(
    ("pair", "name", "needed"),
    [
        (EXPONENTIAL, BAYES, [0, 1]),
        (LOGISTIC, BAYES, [0, 1]),
        (NORMAL, BAYES, [0, 1]),
        (GAMMA, BAYES, [0, 1, 2]),
        (LAPLACE, ROBUST, [1, 2, 3, 4]),
    ],
)
def test_a_dropped_condition_is_noticed(pair, name, needed):
    conditions = solved(pair, name).conditions
    for index in needed:
        assert not proves(pair, name, conditions=conditions[:index] + conditions[index + 1 :]), index


@pytest.mark.parametrize(("pair", "name"), [(UNIFORM, BAYES), (LAPLACE, LIMITING), (LAPLACE, ROBUST)])
def test_cases_under_each_other_s_conditions_are_not_proved(pair, name):
    def swap(node, parts):
        if isinstance(node, sp.Piecewise) and not parts[0].expr.has(sp.Piecewise):
            (first, one), (second, two), *rest = parts
            return sp.Piecewise((second, one), (first, two), *rest, evaluate=False)
        return node.func(*parts) if node.has(sp.Piecewise) else node

    assert not proves(pair, name, value=transformed(solved(pair, name).value, swap, {}))


def test_conditions_that_no_point_has_met_prove_nothing():
    absurd = replace(solved(EXPONENTIAL, BAYES), conditions=(Condition(sp.false),))
    assert not proved_threshold(setting_of(EXPONENTIAL), BAYES, absurd, {})


def test_at_a_root_of_eq_8_its_slope_has_the_sign_that_the_proof_takes():
    du, dv, zero = *sp.symbols("du dv"), formulas.stationarity()
    slope = formulas.slope(zero) + zero.diff(u) * du + zero.diff(v) * dv
    assert sp.expand(slope * (u + v) - (du + dv) * zero - (a - b) * (dv * u - du * v)) == 0


def test_a_rewriting_needs_its_signs():
    x, y = sp.symbols("x y", real=True)
    for formula in (sp.log(x * y), sp.sqrt(x), 1 / (x - y), LambertW(x)):
        with pytest.raises(GivingUp):
            FactorSigns().normal(formula)
    assert FactorSigns().assuming(x * y > 0).normal(sp.log(x * y)) == sp.log(x * y)
    negative = FactorSigns().assuming(x < 0, y < 0)
    assert negative.normal(sp.log(x * y)) == sp.log(-x) + sp.log(-y)
    assert negative.normal(sp.Pow(x**2, sp.S.Half, evaluate=False)) == -x
    assert not negative.holds(x > y)


@pytest.mark.parametrize(
    "pair",
    [
        ("normal(0, 1)", "normal(2, 3/2)"),
        ("gamma(5, 1)", "gamma(9, 2)"),
        ("weibull(5000, 1)", "weibull(5000, 2)"),
        ("logistic(0, 1)", "logistic(3, 1)"),
        ("uniform(0, 2)", "uniform(1, 4)"),
    ],
)
def test_numbers_are_proved_too(pair):
    forms = closed_forms(setting_of(pair, sp.Rational(3, 5), (sp.S.One, sp.S(2))))
    assert set(forms.status.values()) == {"derived", "proved"}


def test_the_limiting_threshold_is_defined_where_two_supports_touch():
    limiting = lambdify(setting_of(TRIANGULAR), LIMITING)
    assert limiting(lambda1=1, lambda2=2, m1=0, m2=2, w=1) == 1


def test_the_conditions_say_when_a_logarithm_is_real():
    forms = closed_forms(setting_of(LOGISTIC, sp.Rational(1, 100), (sp.S.One, sp.S.One)))
    values = {forms.symbols[name]: value for name, value in {"m1": 0, "m2": 1, "s": 1}.items()}
    assert forms.conditions[BAYES].subs(values) == sp.false
    assert math.isnan(lambdify(setting_of(LOGISTIC), BAYES)(0.01, 1, 1, 0, 1, 1))


def test_every_output_says_what_is_proved_and_what_is_only_tested():
    forms = closed_forms(setting_of(("exponential(3)", "exponential(1)")))
    assert [forms.status[name] for name in ("error1", BAYES, LIMITING)] == ["derived", "proved", "tested"]
    found = json.loads(forms.export("json"))["formulas"]
    assert {name: own["status"] for name, own in found.items() if own} == forms.status
    for format in ("text", "latex", "python", "c"):
        words = " ".join(forms.export(format).replace(" * ", " ").replace("//", " ").split())
        assert all(mark in words for mark in ("derived by substitution", " proved", "only tested, at")), (
            format
        )


def test_a_proof_that_runs_out_of_time_leaves_the_formula_tested(monkeypatch):
    def call(function, *arguments, seconds):
        if function is proved_threshold:
            raise OutOfTime("the time ran out")
        return function(*arguments)

    monkeypatch.setattr(derivation.worker, "call", call)
    assert closed_forms(setting_of(EXPONENTIAL)).status[BAYES] == "tested"
