"""The backends' tables, and the special functions where their methods change or Arb's own fail."""

import mpmath
import numpy as np
import pytest
from family_samples import seeded
from flint import arb

import infogap as ig
from infogap.core.balls.compiler import SYMPY_FUNCTIONS
from infogap.core.balls.precision import working
from infogap.core.balls.real import BALLS
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.atoms import Atom
from infogap.numeric.arrays.float64 import FLOAT64
from infogap.numeric.functions.multiprecision import multiprecision

TWO_ARGUMENTS = {"atan2", "beta", "lowergamma", "uppergamma", "besseli", "besselk", "expint", "Min", "Max"}


def test_every_backend_has_every_function():
    atoms = {atom.__name__ for atom in Atom.__subclasses__() if atom.__module__ == Atom.__module__}
    assert SYMPY_FUNCTIONS | atoms <= BALLS.keys()
    # A typed density gives up its LargeGamma before anything but a ball sees it.
    others = FLOAT64.keys(), multiprecision(mpmath.MPContext()).keys()
    assert others[0] == others[1] == INTEGRATING.keys() - {"LargeGamma"}


@pytest.mark.parametrize("name", sorted(SYMPY_FUNCTIONS))
def test_the_backends_agree_on_sympys_functions(name):
    arguments = (2.5, 0.75) if name in TWO_ARGUMENTS else (1.75,) if name in ("acosh", "zeta") else (0.75,)
    arguments = (2, 0.75) if name == "polygamma" else arguments
    with working(80):
        enclosure = BALLS[name](*map(arb, arguments))
    context = mpmath.MPContext()
    assert enclosure.rel_accuracy_bits() > 60
    assert FLOAT64[name](*map(np.float64, arguments)) == pytest.approx(float(enclosure), rel=1e-14)
    assert multiprecision(context)[name](*map(context.mpf, arguments)) == pytest.approx(
        float(enclosure), rel=1e-14
    )


# Each tail's own logarithmic slope is known, so a step ties it to a density that shares no code with it.
HARD = [
    ("gamma(1e6, 1)", ["3e5", "995000", "1000000", "1005000", "3e6"]),
    ("gamma(1000.1, 1)", ["300", "990", "1100"]),
    ("gamma(150.5, 1)", ["3", "160", "900"]),
    ("gamma(1e-20, 1)", ["1e-30", "2"]),
    ("beta(1e6, 1e6)", ["0.1", "0.499", "0.51"]),
    ("beta(2.3, 1e9)", ["1e-9", "3e-8", "1e-5"]),
    ("student_t(1e15, 0, 1)", ["-1000", "-8", "0.1"]),
    ("skew_normal(1e6, 0, 1)", ["-1e-4", "-1e-7", "1e-7", "3"]),
    ("skew_normal(-0.3, 0, 1)", ["-40", "5", "200"]),
    ("rice(200, 1)", ["1", "190", "201", "600", "1e10"]),
    ("chi_noncentral(1000, 3)", ["25", "40", "1e6"]),
    ("beta_noncentral(2, 3.1, 1000)", ["0.1", "0.99", "1 - 1e-30"]),
    ("davis(30, 0, 1)", ["0.001", "0.05", "2"]),
    ("inverse_gaussian(1, 1e6)", ["0.5", "1.001", "1e9"]),
]


@pytest.mark.parametrize(("text", "points"), HARD, ids=[text for text, _ in HARD])
def test_large_shapes_and_far_tails(text, points):
    law = ig.distribution(text)
    with mpmath.workdps(120):
        for point in points:
            name, sign = ("cdf", 1) if law.cdf(point, 10) < 0.5 else ("sf", -1)
            before, after = (getattr(law, name)(f"{point} {side} 1e-50", 100) for side in "-+")
            slope = sign * (after - before) / mpmath.mpf("2e-50")
            assert abs(slope / law.pdf(point, 40) - 1) < 1e-25, point


@pytest.mark.parametrize(
    ("text", "quantity", "point", "expected"),
    [
        ("gamma(1e6, 1)", "cdf", 995000, "2.749580359270070753827908391e-7"),
        ("beta(1e6, 1e6)", "cdf", "1/2", "0.5000000000000000000000000000"),
        ("skew_normal(1, 0, 1)", "cdf", 0, "0.2500000000000000000000000000"),
        ("normal(0, 1)", "logsf", "1e10", "-50000000000000000023.94478946"),
        ("gumbel(0, 1)", "logcdf", "-1e6", "-3.033215396802087545086402141e+434294"),
    ],
)
def test_known_values(text, quantity, point, expected):
    assert str(getattr(ig.distribution(text), quantity)(point, 28)) == expected


def test_many_digits_against_identities():
    with mpmath.workdps(1010):
        skewed = ig.distribution("skew_normal(1, 0, 1)").cdf("-3/2", 1000)
        assert abs(skewed / mpmath.ncdf(-1.5) ** 2 - 1) < mpmath.mpf("1e-999")
        marcum = ig.distribution("rice(3, 1)").sf(3, 1000)
        assert abs(2 * marcum - 1 - mpmath.exp(-9) * mpmath.besseli(0, 9)) < mpmath.mpf("1e-999")


@pytest.mark.parametrize(
    ("text", "point", "digits"), [("rice(1e6, 1)", 1e6, 15), ("beta_noncentral(2, 3, 1e9)", 0.5, 15)]
)
def test_a_sum_past_the_limit_is_refused(text, point, digits):
    with pytest.raises(ig.Undecided, match="too long a sum"):
        ig.distribution(text).cdf(point, digits)


@pytest.mark.parametrize(
    ("text", "quantity", "point"),
    [
        ("gamma(1e7, 1)", "cdf", 9_980_000),  # scipy's series stops early
        ("gamma(3, 1)", "logsf", 800),
        ("truncated(normal(0, 1), 37, inf)", "sf", 38.2),  # a subnormal over a small mass
        ("burr_xii(100, 0.01, 1)", "cdf", 1e4),  # an overflow that the result hides
        ("generalised_normal(500, 0, 1)", "cdf", 0.125),  # an underflow that it hides
        ("davis(1.40625, 0, 2.5)", "pdf", 8e131),  # a quotient that is subnormal halfway
        ("weibull(0.5, 1e30)", "cdf", 1e-290),
        ("fisher_z(2^-11, 2^-17)", "cdf", 353),
        ("0.5*gamma(2, 1) + 0.5*gamma(2.25, 1)", "pdf", 1e-200),
        ("normal(0, 1e-400)", "logsf", 1e-320),  # a parameter that float64 cannot hold
    ],
)
def test_float64_where_a_plain_formula_is_silently_wrong(text, quantity, point):
    function = getattr(ig.distribution(text), quantity)
    assert function(point) == pytest.approx(float(function(float(point).hex(), 20)), rel=2e-12, abs=0)


def test_a_tail_that_underflows_on_most_of_an_array():
    points = np.linspace(700, 5000, 20_000)
    values = ig.distribution("gamma(5, 1)").sf(points)
    last = np.flatnonzero(values)[-1]
    assert (np.diff(values) <= 0).all()
    assert 760 < points[last] < 770


def _draw(rng):
    """Arguments for each function that we sum ourselves; None stands for 1 less the one before."""

    def size(decades):
        return 10 ** rng.uniform(-decades / 2, decades)

    p, q, mean, share = size(4), size(4), size(2), rng.choice((rng.random(), 10 ** rng.uniform(-12, 0)))
    near = rng.choice((1 + rng.gauss(0, 0.01), size(1)))
    return {
        "GammaP": (p, p * near),
        "GammaQ": (p, p * near),
        "BetaI": (p, q, share, None),
        "SkewPhi": (rng.gauss(0, 1) * size(2), rng.gauss(0, 1) * size(1.5)),
        "MarcumP": (size(2), mean, mean * near),
        "MarcumQ": (size(2), mean, mean * size(6)),
        "NoncentralBetaP": (size(2), size(2), mean, share, None),
        "NoncentralBetaQ": (size(2), size(2), mean, 1 - share, None),
        "NoncentralT": (size(5), mean * rng.choice((-1, 1)), mean * near),
        "HyperbolicCdf": (rng.gauss(0, 1) * size(2), size(4), *(rng.gauss(0, 1) * size(2) for _ in "bx")),
        "TukeyCdf": (rng.gauss(0, 1), rng.gauss(0, 0.3)),
        "LandauQ": (size(2) - 6,),
        "LogChiMgf": (size(6), rng.gauss(0, 1) * size(3)),
        "PlanckP": (1 + size(1.5), size(1.5)),
        "PlanckQ": (1 + size(1.5), size(1.5)),
        "Kummer": (p + q, p, mean),
        "ScaledBesselI": (size(3) - 0.9, size(4)),
    }


@pytest.mark.parametrize("name", _draw(seeded()))
def test_a_coarse_ball_holds_a_fine_one_from_anywhere_inside_its_arguments(name):
    def evaluate(bits, numbers, factor):
        with working(bits):
            balls = [arb(number) * factor() for number in numbers if number is not None]
            return BALLS[name](*balls, *([1 - balls[-1]] if None in numbers else []))

    rng, tight = seeded(name), 0
    for _ in range(20):
        numbers, radius = _draw(rng)[name], rng.choice((0, 2.0**-45))
        coarse = evaluate(64, numbers, lambda radius=radius: arb(1, radius))
        fine = evaluate(200, numbers, lambda radius=radius: 1 + arb(radius) * rng.choice((-1, 1)))
        assert coarse.overlaps(fine), numbers
        assert fine.rel_accuracy_bits() > 120, numbers
        tight += coarse.rel_accuracy_bits() > (10 if radius else 40)
    assert tight >= 16
