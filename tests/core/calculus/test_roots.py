"""A bracket holds its root at every precision, and gets there in few probes."""

import pytest
from flint import arb, ctx

from infogap.core.balls.precision import working
from infogap.core.calculus.roots import rising_root

CASES = {
    "smooth": (lambda t: t.exp() - 3, (0, 10), lambda: arb(3).log()),
    "unbounded": (lambda t: t.atan() - 1, ("-inf", "inf"), lambda: arb(1).tan()),
    "tiny": (lambda t: t.log() + 900, (0, 1), lambda: arb(-900).exp()),
    "steep": (lambda t: (10**9 * (t - arb(2).sqrt())).atan(), (0, 7), lambda: arb(2).sqrt()),
    "triple": (lambda t: (t - arb.pi()) * (t - arb.pi()) * (t - arb.pi()), (1, 9), arb.pi),
    "kink": (lambda t: (t - arb.pi()).max(1000 * (t - arb.pi())), (1, 9), arb.pi),
    "noisy": (
        lambda t: (t + 2**20 * arb.pi()) - 2**20 * arb.pi() - arb(3).sqrt(),
        (0, 5),
        lambda: arb(3).sqrt(),
    ),
}


@pytest.mark.parametrize("bits", [64, 128, 700])
@pytest.mark.parametrize("name", CASES)
def test_the_root_is_enclosed_tightly(name, bits):
    function, ends, truth = CASES[name]
    with working(bits):
        found = rising_root(function, *map(arb, ends))
    with working(2 * bits):
        assert found.contains(truth()) and found.rel_accuracy_bits() > bits - 32


def test_few_probes_need_the_full_precision():
    precisions = []

    def function(t):
        precisions.append(ctx.prec)
        return t.exp() - 3

    with working(10_000):
        assert rising_root(function, arb(0), arb(10)).rel_accuracy_bits() > 9_980
    assert len(precisions) < 30 and precisions.count(10_000) <= 6
