"""Laws with atoms: what every count family must satisfy, and what is built from them."""

import pickle

import numpy as np
import pytest
import sympy as sp
from count_oracle import COUNTS as ORACLE
from count_oracle import close, masses, mp, text

import infogap as ig
from infogap.api.distributions import ball_law
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import working
from infogap.derive.laws.catalogue import COUNTS
from infogap.derive.notation import x
from infogap.errors import InputError, Undecided

NAMES = [family.name for family in COUNTS]


def number(constant):
    with working(300):
        return ball(constant).mid().str(50, radius=False)


def agrees(distribution, table, points):
    """With a table of masses by value, in balls, exactly and in float64."""
    atoms = ball_law(distribution).atoms
    truths = {
        "pdf": [table.get(point, 0) for point in points],
        "cdf": [sum(m for k, m in table.items() if k <= point) for point in points],
        "sf": [sum(m for k, m in table.items() if k > point) for point in points],
    }
    for name, column in truths.items():
        for point, truth in zip(points, column, strict=True):
            assert close(getattr(distribution, name)(point, digits=30), truth), (name, point)
        assert getattr(distribution, name)(points) == pytest.approx(np.array(column, float), rel=1e-13, abs=0)
    for name, other in (("cdf", "sf"), ("sf", "cdf")):
        pairs = zip(truths[name], truths[other], strict=True)
        logs = [float(mp.log(own) if own < 0.5 else mp.log1p(-rest)) for own, rest in pairs]
        assert getattr(distribution, "log" + name)(points) == pytest.approx(logs, rel=1e-13, abs=0)
    for point, mass, cdf in zip(points, truths["pdf"], truths["cdf"], strict=True):
        assert close(number(atoms.exact_mass(sp.Rational(point))), mass)
        assert close(number(atoms.exact_cdf(sp.Rational(point))), cdf)


@pytest.mark.parametrize("name", NAMES)
def test_a_family_has_its_textbook_masses_and_tails(name):
    table = masses(name)
    start = max(min(table), -4)
    agrees(ig.distribution(text(name)), table, [start + step for step in (-1, 0, 0.5, 1, 4, 5, 9, 12)])


@pytest.mark.parametrize("name", NAMES)
def test_the_rest_of_a_declaration(name):
    table, law = masses(name), ball_law(ig.distribution(text(name))).law
    for order in range(1, 5):
        assert close(number(law.moment(order)), sum(k**order * mass for k, mass in table.items()))
    if law.shape.ratio is not None:
        ratios = {k: table[k + 1] / table[k] for k in list(table)[:-1][:12]}
        assert all(close(number(law.filled(law.shape.ratio).subs(x, k)), ratios[k]) for k in ratios)
        assert not law.shape.is_log_concave or sorted(ratios.values())[::-1] == list(ratios.values())
        assert law.shape.ceiling is None or max(ratios.values()) < law.filled(law.shape.ceiling)


def test_the_oracle_covers_the_catalogue_and_is_normalised():
    assert set(ORACLE) == set(NAMES)
    assert all(close(sum(masses(name).values()), 1, 44) for name in NAMES)


def test_moments_that_diverge():
    law = ball_law(ig.distribution("zipf(4)")).law
    assert [law.moment(order) is sp.oo for order in (2, 3)] == [False, True]


@pytest.mark.parametrize(
    ("name", "arguments", "point", "side", "terms"),
    [
        ("poisson", ["3"], 400, "sf", 30),
        ("poisson", ["1e9"], 900_000_000, "cdf", 700),
        ("binomial", ["1e12", "1e-3"], 1_100_000_000, "sf", 800),
        ("hypergeometric", ["1e9", "1e8", "1e7"], 1_300_000, "sf", 300),
        ("hypergeometric", ["1e9", "1e8", "1e7"], 700_000, "cdf", 300),
        ("beta_binomial", ["1e5", "2.3", "0.6"], 99_990, "sf", 10),
        ("log_series", ["0.6"], 100_000, "sf", 200),
        ("skellam", ["15", "8"], -300, "cdf", 30),
    ],
)
def test_far_tails_and_large_parameters(name, arguments, point, side, terms):
    atoms = range(point + 1, point + 1 + terms) if side == "sf" else range(point + 1 - terms, point + 1)
    value = getattr(ig.distribution(f"{name}({', '.join(arguments)})"), side)(point, digits=30)
    assert value.certified
    assert close(value, sum(masses(name, arguments, atoms).values()))


def _within(table, low, high):
    kept = {k: mass for k, mass in table.items() if low <= k <= high}
    return {k: mass / sum(kept.values()) for k, mass in kept.items()}


POISSON = masses("poisson")
INFLATED = {k: mass * 3 / 4 + (k == 0) / 4 for k, mass in POISSON.items()}


@pytest.mark.parametrize(
    ("source", "table"),
    [
        ("1/4*points([0], [1]) + 3/4*poisson(3.5)", INFLATED),
        ("truncated(1/4*points([0], [1]) + 3/4*poisson(3.5), 0, 4.5)", _within(INFLATED, 0, 4)),
        ("truncated(poisson(3.5), 1, inf)", _within(POISSON, 1, 999)),
        ("truncated(poisson(3.5), 2, 9)", _within(POISSON, 2, 9)),
        ("shifted(scaled(poisson(3.5), 1/2), -1)", {k / 2 - 1: m for k, m in POISSON.items()}),
        (
            "truncated(transformed(poisson(3.5), 4 - x), -2, 2)",
            {4 - k: m for k, m in _within(POISSON, 2, 6).items()},
        ),
        ("transformed(poisson(3.5), x^2)", {k * k: m for k, m in POISSON.items()}),
        ("transformed(points([1, 2, 4], [1/2, 1/4, 1/4]), 4/x)", {4: 0.5, 2: 0.25, 1: 0.25}),
        ("points([4, 0, 4, 1], [1/4, 1/2, 1/4, 0])", {0: 0.5, 4: 0.5}),
        ("points([0, 2], [1/pi, 1 - 1/pi])", {0: 1 / mp.pi, 2: 1 - 1 / mp.pi}),
        ("binomial(4, 1)", {4: 1}),
        ("poisson(0)", {0: 1}),
    ],
)
def test_laws_made_of_atoms(source, table):
    distribution, points = ig.distribution(source), [-3, -1, 0, 0.5, 1, 2, 4, 9, 16]
    agrees(distribution, table, points)
    assert (pickle.loads(pickle.dumps(distribution)).cdf(points) == distribution.cdf(points)).all()


def test_atoms_beside_a_density():
    distribution = ig.distribution("truncated(0.5*poisson(3.5) + 0.5*normal(0, 1), 1, 4)")
    total = sum(POISSON[k] for k in range(1, 5)) + mp.ncdf(4) - mp.ncdf(1)
    assert close(distribution.pdf(2, digits=30), POISSON[2] / total)
    assert close(distribution.pdf(1.5, digits=30), mp.npdf(1.5) / total)
    cdf = (POISSON[1] + mp.ncdf(1.5) - mp.ncdf(1)) / total
    assert close(distribution.cdf(1.5, digits=30), cdf)
    assert distribution.cdf(1.5) == pytest.approx(float(cdf), rel=1e-14)
    assert distribution.pdf([2, 1.5]) == pytest.approx([float(m / total) for m in (POISSON[2], mp.npdf(1.5))])


def test_the_neighbouring_atoms():
    atoms = ball_law(ig.distribution("0.5*scaled(poisson(3), 2) + 0.5*points([-1, 3], [1/2, 1/2])")).atoms
    points = [-sp.oo, sp.S(-1), sp.pi, sp.S(4), sp.oo]
    assert [atoms.at_or_below(point) for point in points] == [None, -1, 3, 4, sp.oo]
    assert [atoms.above(point) for point in points] == [-1, 0, 4, 6, None]


def test_a_float_stands_for_the_atom_nearest_to_it():
    thirds = ig.distribution("scaled(poisson(3.5), 1/3)")
    assert thirds.pdf([1 / 3, np.nextafter(1 / 3, 1)]) == pytest.approx([float(POISSON[1]), 0])
    assert thirds.cdf([-np.inf, np.inf]).tolist() == [0, 1]
    assert np.isnan(thirds.sf(np.nan))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("binomial(2.5, 0.5)", "whole number"),
        ("binomial(2, 1.5)", "from 0 to 1"),
        ("hypergeometric(5, 6, 2)", "marked <= total"),
        ("points([0, 1], [1])", "one mass for each value"),
        ("points([0, 1], [1/2, 1/3])", "sum to 1"),
        ("points([0, inf], [1/2, 1/2])", "finite"),
        ("truncated(poisson(3), 0.2, 0.8)", "no mass"),
        ("transformed(poisson(3), log(x))", "no finite value"),
        ("transformed(poisson(3), (x - 2)^2)", "not monotone"),
        ("poisson(m)", "free symbol"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        ig.distribution(source).cdf(1)


def test_a_sum_past_the_limit_is_refused():
    with pytest.raises(Undecided, match="past the limit"):
        ig.distribution("beta_binomial(1e9, 2, 3)").cdf(5e8, digits=10)
