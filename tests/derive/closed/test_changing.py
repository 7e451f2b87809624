"""Thresholds found through a change of axis, against the certified solver."""

import inspect
import shutil
import subprocess
from dataclasses import replace

import pytest
import sympy as sp

from infogap.api.closed_forms import closed_forms, lambdify
from infogap.derive.closed import proving, solving
from infogap.derive.notation import P, theta
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST
from infogap.derive.paper.setting import Setting
from infogap.derive.reading import read_laws
from infogap.numeric.thresholds.solver import ThresholdSolver

HALF = (sp.S.Half, sp.S.Half)
PRIOR = sp.Rational(3, 5)
JOHNSON = "cdf(Phi(c# + 2*asinh(x)), -inf, inf)"
TOPP_LEONE = "pdf((1 - x)*(x*(2 - x))^(c# - 1), 0, 1)"
POWER_NORMAL = "cdf(Phi(x)^c#, -inf, inf)"
MARSHALL_OLKIN = "cdf((1 - exp(-x))/(1 - (1 - c#)*exp(-x)), 0, inf)"


def setting_of(family, first="c1", second="c2", prior=PRIOR):
    return Setting(*read_laws([family.replace("c#", name) for name in (first, second)])[0], prior, HALF)


def value_of(family, name, **values):
    function = lambdify(setting_of(family), name)
    return function(**{key: values[key] for key in inspect.signature(function).parameters})


@pytest.mark.parametrize(
    ("family", "first", "second"),
    [
        (JOHNSON, 2, 1),
        (TOPP_LEONE, 1, 4),
        (POWER_NORMAL, 1, 5),
        ("cdf(Phi(c# + log(x/(1 - x))), 0, 1)", 2, 1),
        ("cdf(1 - (1 - (1 - exp(-x^2))^3)^c#, 0, inf)", 3, 1),
        ("cdf((1 - exp(-x - x^2))^c#, 0, inf)", 1, 4),
        ("cdf((1 + x^-3)^-c#, 0, inf)", 1, 4),
        ("cdf(sin(x)^c#, 0, pi/2)", 1, 4),
    ],
)
def test_the_bayes_threshold_is_proved_and_is_the_solvers(family, first, second):
    truth = ThresholdSolver(setting_of(family, str(first), str(second))).bayes(17).threshold
    assert value_of(family, BAYES, c1=first, c2=second) == pytest.approx(float(truth), rel=1e-13)
    assert proving.is_proved(setting_of(family), BAYES, solving.threshold(setting_of(family), BAYES))


def test_marshall_olkin_has_one_case_for_each_side():
    solver = ThresholdSolver(setting_of(MARSHALL_OLKIN, "1", "9"))
    limit = solver.limiting(17)
    demand = float(solver.bayes(17).error + limit.error) / 2
    for name, truth in ((LIMITING, limit), (ROBUST, solver.robust(sp.Rational(demand), 17))):
        found = value_of(MARSHALL_OLKIN, name, c1=1, c2=9, eps_c=demand)
        assert found == pytest.approx(float(truth.threshold), rel=1e-12)
    value = solving.threshold(setting_of(MARSHALL_OLKIN), ROBUST).value
    assert [isinstance(case.expr, sp.Piecewise) for case in value.args] == [False, False]


def test_symmetric_images_have_a_limiting_threshold():
    assert value_of(JOHNSON, LIMITING, c1=3, c2=1) == pytest.approx(float(sp.sinh(-1)), rel=1e-14)


def test_a_root_outside_the_range_of_the_inner_function_is_not_given():
    """Its square would lie inside the support."""
    family = "cdf(1 - exp(-c#*sqrt(asinh(x))), 0, inf)"
    bayes = lambdify(setting_of(family, prior=P), BAYES)
    assert [value > 0 for value in bayes(P=[0.1, 0.6], c1=2, c2=1)] == [False, True]


def test_the_order_assumed_of_two_breaks_stays_a_condition():
    family = "cdf(piecewise(exp(asinh(x) - c#)/2, asinh(x) < c#, 1 - exp(c# - asinh(x))/2), -inf, inf)"
    limiting = lambdify(setting_of(family), LIMITING)
    assert limiting(c1=[1, 3], c2=2) == pytest.approx([float(sp.sinh(1.5)), float("nan")], nan_ok=True)


def test_an_inner_function_of_the_ratio_alone_is_inverted():
    def setting(shape):
        return Setting(*read_laws(["normal(0, 1)", f"skew_normal({shape}, 0, 1)"])[0], PRIOR, HALF)

    truth = ThresholdSolver(setting(3)).bayes(17).threshold
    assert lambdify(setting("c"), BAYES)(c=3) == pytest.approx(float(truth), rel=1e-13)


def test_a_wrong_image_is_not_proved():
    solved = solving.threshold(setting_of(JOHNSON), BAYES)
    assert not proving.is_proved(setting_of(JOHNSON), BAYES, replace(solved, value=solved.inner.value))


def test_an_inner_function_that_turns_is_no_axis():
    family = "pdf(exp(-c#*(cosh(x) - 1))*abs(sinh(x)), -inf, inf)"
    assert solving.threshold(setting_of(family), BAYES).inner is None


def test_a_missing_inverse_is_named_as_the_obstacle():
    solved = solving.threshold(setting_of("cdf(1 - exp(-c#*(x + sin(x)/2)), 0, inf)"), BAYES)
    assert solved.value is None
    assert "no inverse" in solved.note
    assert solved.equations[0].y == theta + sp.sin(theta) / 2


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("family", [POWER_NORMAL, "pdf((1 + x)*exp(-c#*x), 0, inf)"])
def test_the_c_export_needs_no_outside_function(family, tmp_path):
    code = closed_forms(setting_of(family)).export("c")
    assert "C99 lacks" not in code
    assert 'check("bayes_threshold"' in code
    (tmp_path / "forms.c").write_text(code)
    subprocess.run(["cc", "-DINFOGAP_SELF_TEST", "forms.c", "-lm"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "a.out"], check=True)
