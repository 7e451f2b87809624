"""What every family owes, whatever it is. A new declaration is covered with no new test."""

import subprocess
import sys
from itertools import pairwise

import pytest
import sympy as sp
from family_samples import draw_member, seeded
from flint import arb

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import working
from infogap.core.language.atoms import unfold
from infogap.derive.laws.catalogue import CATALOGUE, FAMILIES
from infogap.derive.laws.family import COUNT
from infogap.derive.notation import x
from infogap.derive.reading import read_laws
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.laws.log_density import LogDensity

every_family = pytest.mark.parametrize("family", CATALOGUE, ids=lambda family: family.name)


def inner_points(low, high, rng):
    shares = [sp.Rational(rng.randint(1, 999), 1000) for _ in range(3)]
    if low.is_finite and high.is_finite:
        return [low + (high - low) * share for share in shares]
    if low.is_finite or high.is_finite:
        return [low + 3 * share if low.is_finite else high - 3 * share for share in shares]
    return [6 * share - 3 for share in shares]


def live_segments(law):
    edges = law.segments.edges
    return [(i, *ends) for i, ends in enumerate(pairwise(edges)) if law.segments.piece(i).pdf != 0]


@every_family
def test_the_tails_sum_to_one_and_the_density_is_their_positive_slope(family):
    rng = seeded(family.name, "slope")
    law = BallLaw(draw_member(family, rng, 0.5))
    with working(150):
        for segment, low, high in live_segments(law):
            piece = law.segments.piece(segment)
            formulas = (piece.cdf, piece.sf, piece.pdf, piece.cdf.diff(x), -piece.sf.diff(x))
            for point in inner_points(low, high, rng):
                cdf, sf, pdf, *slopes = law.evaluate(formulas, ball(point))
                assert abs(cdf + sf - 1) < 1e-35
                assert pdf > 0
                assert all(abs(slope / pdf - 1) < 1e-25 for slope in slopes)


@every_family
def test_the_sum_of_the_tails_is_constant_for_all_parameters(family):
    arguments = [
        sp.Integer(4) if d is COUNT else s
        for s, (_, d) in zip(family.symbols, family.parameters, strict=True)
    ]
    for piece in family.shape(arguments).pieces:
        slope = unfold(piece.cdf + piece.sf, only_elementary=True).diff(x)
        slope = slope.replace(sp.beta, lambda p, q: sp.beta(p, q).rewrite(sp.gamma))
        assert is_zero(slope) or sp.simplify(slope) == 0


@every_family
def test_the_tails_are_continuous_and_run_from_nothing_to_everything(family):
    law = BallLaw(draw_member(family, seeded(family.name, "limits"), 0.3))
    with working(300):
        previous = arb(0)
        for segment, low, high in live_segments(law):
            # log_cauchy nears 0 and infinity only as 1/log(x).
            step = arb(2) ** -(2**60 if family.name == "log_cauchy" else 200)
            start = -1 / step if low.is_infinite else ball(low) + step
            end = 1 / step if high.is_infinite else ball(high) - step
            assert abs(law.tails(segment, start)[0] - previous) < 1e-12
            previous = law.tails(segment, end)[0]
        assert abs(previous - 1) < 1e-12


@every_family
def test_the_solver_can_expand_the_density(family):
    rng = seeded(family.name, "series")
    law = BallLaw(draw_member(family, rng, 0.5))
    with working(100):
        for segment, low, high in live_segments(law):
            point = ball(inner_points(low, high, rng)[0])
            value, slope = LogDensity(law, segment).taylor(point, 3)[:2]
            pdf = law.segments.piece(segment).pdf
            height, derivative = law.evaluate((pdf, pdf.diff(x)), point)
            assert abs(value - height.log()) < 1e-18
            assert abs(slope - derivative / height) < 1e-18 * (1 + abs(slope))


@every_family
def test_the_density_has_a_value_at_every_edge(family):
    law = BallLaw(draw_member(family, seeded(family.name, "edges"), 0.5))
    for edge in law.segments.edges:
        values = law.values(edge, 10)
        assert values["pdf"] >= 0
        assert float(values["cdf"]) + float(values["sf"]) == pytest.approx(1)


@every_family
def test_a_member_reads_back_from_its_text_under_every_name(family):
    member = draw_member(family, seeded(family.name, "text"))
    for name in (family.name, *family.synonyms):
        assert read_laws([str(member).replace(family.name, name, 1)])[0] == [member]
    assert family.about


def test_names_are_not_shared():
    assert len(FAMILIES) == sum(1 + len(family.synonyms) for family in CATALOGUE)


def test_certified_values_do_not_wait_for_scipy():
    script = (
        "import sys, infogap as ig; ig.distribution('rice(2, 1)').sf(3, 20); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
