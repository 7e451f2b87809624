"""Typed laws as they are printed, and masses that have a closed form although the tails have none."""

import pytest
import sympy as sp

from infogap.core.language.atoms import Phi, unfold
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.parameters import Parameters
from infogap.derive.closed import solving
from infogap.derive.notation import theta, x
from infogap.derive.paper.explicit import BAYES, cdf2, quantities
from infogap.derive.paper.setting import Setting
from infogap.derive.reading import read_laws
from infogap.derive.typed import masses
from infogap.derive.typed.densities import by_quadrature
from infogap.derive.typed.splitting import Section

k, m = sp.symbols("k m", positive=True)


def test_lindleys_cdf_is_elementary():
    (law,), symbols = read_laws(["pdf((1 + x)*exp(-t*x), 0, inf)"])
    t, printed = symbols["t"], quantities(Setting(law, law), {cdf2})[cdf2].args[-1].expr
    assert printed == 1 - (t * theta + t + 1) * sp.exp(-t * theta) / (t + 1)


def test_an_equation_holds_each_location_plainly():
    texts = [f"cdf(exp(-(1 + c*(x - {m}))^(-1/c)), {m} - 1/c, inf)" for m in ("m1", "m2")]
    (equation,) = solving.threshold(Setting(*read_laws(texts)[0]), BAYES).equations
    assert "c*(-m1 + theta) + 1" in str(equation.zero)


@pytest.mark.parametrize(
    ("density", "low", "high"),
    [
        (x**k / (sp.exp(m * x) - 1), 0, sp.oo),
        (x**k * sp.exp(-m * x - 2 / x), 0, sp.oo),
        (x * sp.exp(-k * x**2) * sp.besseli(0, m * x), 0, sp.oo),
        (sp.exp(k * sp.cos(x - m)), -sp.pi, sp.pi),
        (sp.exp(k * sp.cos(x)), -2 * sp.pi, 0),
    ],
)
def test_a_standard_mass_agrees_with_quadrature(density, low, high):
    section = Section(OpenInterval(sp.S(low), sp.S(high), Parameters([k, m])), density)
    mass, integral = masses.standard_mass(section), by_quadrature(section).mass
    assert masses.agrees(mass, integral, section.interval)
    assert not masses.agrees(2 * mass, integral, section.interval)


def test_folding_removes_a_factor_that_only_skews():
    density = sp.exp(-((x - m) ** 2)) * Phi(k * (x - m))
    (half,) = masses.folded(Section(OpenInterval(-sp.oo, sp.oo, Parameters([k, m])), density))
    assert unfold(half.formula) == sp.exp(-(x**2))


def test_a_normalised_density_is_not_divided():
    (law,), _ = read_laws(["pdf(15/pi^4*x^3/(exp(x) - 1), 0, inf)"])
    assert not law.at(theta).pdf.has(sp.Integral)
    assert len(law.at(theta).cdf.atoms(sp.Integral)) == 1
