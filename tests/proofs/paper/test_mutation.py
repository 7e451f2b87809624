"""Changing a printed formula, or dropping a hypothesis, must break the proof."""

import inspect
import random
from dataclasses import replace
from functools import partial

import pytest
import sympy as sp
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import holds
from infogap.core.language.logic import rebuilt
from infogap.derive.paper.formulas import Branch
from infogap.errors import Undecided
from infogap.proofs.checker.chain import Chain
from infogap.proofs.checker.checking import check
from infogap.proofs.paper import crossing, gaussians, optimum, printed, robustness, slides, stationarity
from infogap.proofs.paper.catalogue import CLAIMS

BUILDERS = [
    robustness.worst_case,
    robustness.eq5,
    partial(crossing.eq12, Branch.PAPER),
    partial(stationarity.eq13, Branch.PAPER),
    stationarity.eq14,
    stationarity.eq15,
    stationarity.eq16,
    stationarity.eq17,
    stationarity.eq18,
    partial(stationarity.prop4_stationary, Branch.PAPER),
    optimum.prop4_corrected,
    gaussians.linear_discriminant,
    slides.tumour,
]
PAIRS = [
    (printed.eps1, printed.eps2),
    (printed.p1, printed.p2),
    (printed.lambda1, printed.lambda2),
    (printed.nominal_1, printed.nominal_2),
    (printed.eps2_1, printed.eps2_2),
    (printed.mu1, printed.mu2),
    (printed.prior1, printed.prior2),
    (printed.posterior1, printed.posterior2),
]
OTHER_INDEX = dict(PAIRS) | {second: first for first, second in PAIRS}


def mutants(node):
    """With the sign, the index or the factor of one occurrence of a symbol changed."""
    if isinstance(node, sp.ImmutableMatrix):
        yield from (node.T, node + sp.eye(2), node * sp.diag(2, 1))
    elif isinstance(node, sp.Symbol | sp.MatrixSymbol):
        yield from (-node, 2 * node, *[OTHER_INDEX.get(node)] * (node in OTHER_INDEX))
    elif not isinstance(node, sp.Inverse):
        for index, part in enumerate(node.args):
            for changed in mutants(part):
                yield rebuilt(node, [*node.args[:index], changed, *node.args[index + 1 :]])


def agrees_on_samples(mutant, original, claim):
    """An independent look at a survivor. Under Eq. 16's hypothesis ε1 and ε2 are the same."""
    generator = random.Random(1)
    for _ in range(200):
        symbols = sorted(original.free_symbols | mutant.free_symbols, key=str)
        point = {symbol: sp.Rational(generator.randint(1, 99), 100) for symbol in symbols}
        if printed.P1 in point:
            point[printed.P1] = 3 * point[printed.P1] - 1
        if claim.id == "eq16":
            point[printed.eps2] = point[printed.eps1] = sp.Rational(1, 7)
        value = (
            partial(holds, values=point)
            if isinstance(original, Boolean)
            else lambda f, at=point: f.xreplace(at)
        )
        if value(mutant) != value(original):
            return False
    return True


def formulas_of(builder):
    return {name: p.default for name, p in inspect.signature(builder).parameters.items()}


def is_proved(claim):
    """The steps alone, so that it is the proof that must break, and not a gate or an example."""
    chain = Chain(claim.hypotheses, claim.goal, set(CLAIMS.values()), effort=2)
    if not claim.steps:
        return bool(check(replace(claim, wrong=()), set(CLAIMS.values())))
    try:
        chain.prove(claim.steps)
    except Undecided:
        return False
    return True


def test_every_printed_formula_is_mutated():
    mutated = [formula for builder in BUILDERS for formula in formulas_of(builder).values()]
    assert [
        name
        for name, value in vars(printed).items()
        if name.isupper() and not value.is_Symbol and value not in mutated
    ] == []


@pytest.mark.parametrize("builder", BUILDERS, ids=lambda builder: builder().id)
def test_mutants_fail(builder):
    assert is_proved(builder())
    for name, original in formulas_of(builder).items():
        changed = [mutant for mutant in dict.fromkeys(mutants(original)) if mutant != original]
        assert changed
        for mutant in changed:
            claim = builder(**{name: mutant})
            assert not is_proved(claim) or agrees_on_samples(mutant, original, claim), (name, mutant)


def test_eq13_fails_if_its_slope_and_f1_are_both_too_large(monkeypatch):
    monkeypatch.setitem(stationarity.SLOPE, Branch.PAPER, 7 * stationarity.SLOPE[Branch.PAPER])
    assert not is_proved(stationarity.eq13(Branch.PAPER, 7 * printed.EQ14))


@pytest.mark.parametrize(
    "name", [name for name in CLAIMS if name.endswith("-corrected")] + ["success", "thresholds-differ"]
)
def test_each_hypothesis_is_needed(name):
    claim = CLAIMS[name]
    for dropped in claim.hypotheses:
        rest = {key: value for key, value in claim.hypotheses.items() if key != dropped}
        assert not is_proved(replace(claim, given=rest)), dropped
