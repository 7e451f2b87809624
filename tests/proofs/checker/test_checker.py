"""Proofs that cheat must not pass."""

from dataclasses import replace

import pytest
import sympy as sp

from infogap.core.language.aggregates import each
from infogap.core.language.logic import (
    Both,
    Exists,
    ForAll,
    If,
    equal,
    high,
    low,
    ordered,
    rising,
    substitute,
    unequal,
    x,
)
from infogap.core.prover import smt
from infogap.core.prover.smt import solve
from infogap.errors import Undecided
from infogap.proofs import jobs
from infogap.proofs.checker import facts, sums
from infogap.proofs.checker.checking import check
from infogap.proofs.checker.claims import Cite, Claim, Fact, Simplify, Solve, Use
from infogap.proofs.checker.examples import rewritten
from infogap.proofs.paper.catalogue import CLAIMS
from infogap.proofs.paper.classes import PRIORS, K, j
from infogap.proofs.paper.crossing import cross_at
from infogap.proofs.paper.supremum import ALPHA_HAT, SOLVED
from infogap.proofs.paper.vocabulary import RAMPS, A, U, c, values

s, t, z = sp.symbols("s t z", real=True)
SQUARE = Claim(s * s > 0, {"positive": s > 0}, id="square")
ANNIHILATES = Claim(equal(s * z, 0), {"zero": equal(s, 0)}, id="annihilates")


LISTED = tuple(CLAIMS.values())


def verdict(claim, proved=LISTED):
    return check(claim, {*proved, SQUARE, ANNIHILATES})


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (Claim(sp.Eq(s, s)), "collapsed"),
        (Claim(s > 0, [sp.Symbol("s", positive=True) > 0]), "collapsed"),
        (Claim(s > 5, [s > 1, s < 0]), "cannot all hold"),
        (Claim(equal(1 / s, 7), [equal(s, 0)]), "may be zero"),
    ],
)
def test_gates(claim, cause):
    found = verdict(claim)
    assert found.verdict == "invalid"
    assert cause in found.reason


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Solve("step", t > 0), "does not follow"),
        (Solve("step", s > -1, using="later"), "not established"),
        (Simplify("step", equal(s + 1, s)), "residue"),
        (Simplify("step", equal((t * t - t) / t, t - 1)), "does not follow"),
        (Use("step", SQUARE, {s: t}), "does not follow"),
        (Use("step", replace(SQUARE, id="unproved")), "not proved"),
        (Use("step", replace(SQUARE, goal=s > 7)), "not proved"),
        (Cite("step", Fact("Fermat's condition", (), s > -1)), "not one of the listed facts"),
        (Cite("step", replace(facts.continuity(U(x)), premises=())), "not one of the listed facts"),
        (Use("step", SQUARE, {low: 0}), "one support"),
        (Cite("step", facts.intermediate_value(U(x), s, t, z)), "continuous does not follow"),
        (Use("step", ANNIHILATES, {s: t, z: 1 / t}, assuming="zero"), "t ≠ 0 does not follow"),
        (Solve("step", Exists(t, t <= low), at={t: [low]}), "may not be a real number"),
        (Solve("positive", s > -1), "name is taken"),
    ],
)
def test_a_step_that_does_not_follow_leaves_a_true_claim_undecided(step, cause):
    found = verdict(Claim(s > -1, {"positive": s > 0}, steps=[step]))
    assert found.verdict == "undecided"
    assert cause in found.reason


def test_a_solver_step_cannot_divide_by_zero():
    p, q, y = sp.symbols("p q y", real=True)
    quotients = ForAll(s, t, If(Both(equal(s, p), equal(t, q)), equal(t / s, q / p)))
    steps = [
        Solve("same", quotients),
        Solve("nonzero", unequal(y, 0), using="same", at={s: [y], t: [y, 2 * y]}),
    ]
    found = verdict(Claim(unequal(y, 0), [equal(p, y), equal(q, y)], steps=steps))
    assert found.verdict == "refuted" and not found.steps


def test_steps_must_reach_the_goal():
    assert verdict(Claim(s > 1, [s > 0], steps=[Solve("less", s > -1)])).verdict == "refuted"


def test_a_witness_cannot_be_a_symbol_of_the_goal():
    steps = [Solve("some", Exists(s, s > 0), at={s: [1]})]
    assert verdict(Claim(s > 0, steps=steps)).verdict == "refuted"


def test_a_witness_cannot_depend_on_itself():
    assert solve([ForAll(s, Exists(t, t > s))], {s: [t, sp.Symbol("t'", real=True), 0]}).status == "sat"


def test_substitution_captures_no_variable():
    moved = substitute(Exists(t, t > s), {s: t})
    assert solve([moved]).status == "sat"


def test_a_model_of_a_weakened_problem_is_not_exact():
    assert not solve([ForAll(s, s > t)]).exact
    assert not solve([rising(sp.sin(s), sp.exp(s) - 7)]).exact


def test_an_end_of_the_support_is_not_a_number():
    with pytest.raises(Undecided):
        solve([high - low > 0])


def test_a_supremum_is_not_a_number():
    with pytest.raises(Undecided):
        solve([rising(ALPHA_HAT, ALPHA_HAT + 1)])
    assert solve([equal(ALPHA_HAT, sp.oo), rising(s, ALPHA_HAT)]).status == "sat"
    assert solve([rising(sp.oo, ALPHA_HAT)]).status == "unsat"
    assert solve([equal(s, sp.oo)]).status == "unsat"


def test_only_a_whole_number_is_put_for_an_index():
    with pytest.raises(ValueError, match="whole number"):
        solve([each(j, K, PRIORS(j) > 0)], {j: [K / 2]})


def test_an_example_is_evaluated_only_by_a_proved_formula():
    others = [claim for claim in LISTED if claim is not SOLVED]
    assert "any-width is not proved" in verdict(CLAIMS["eq5-edge"], others).reason


def test_a_curve_does_not_cross_itself():
    at_one_demand = cross_at(s, s, sp.Rational(3, 25))
    example = RAMPS.but({}, {c: [sp.Rational(23, 200)]})
    assert verdict(Claim(at_one_demand, examples=[example], reads=[SOLVED])).verdict == "refuted"


@pytest.mark.parametrize(
    ("meaning", "cause"),
    [(1 / t, "t ≠ 0 does not follow"), (substitute(ALPHA_HAT, {c: t}), "not be a real number")],
)
def test_a_function_put_into_a_lemma_must_be_real_everywhere(meaning, cause):
    lemma = Claim(equal(A(s), A(s) + 0 * z), id="same")
    claim = Claim(t > -1, [t > 0], steps=[Use("step", lemma, {A: sp.Lambda(t, meaning)})])
    assert cause in verdict(claim, [lemma]).reason


def test_a_nested_witness_cannot_be_named_in_advance():
    assert solve([ForAll(s, Exists(z, z > s))], {s: [sp.Symbol("z!1", real=True)]}).status == "sat"


def test_a_fraction_does_not_refute_a_claim_about_whole_numbers():
    assert verdict(Claim(j >= 1, [j > 0])).verdict != "refuted"


@pytest.mark.parametrize(
    "citing",
    [
        lambda: sums.induction(s, 1, s >= 0),
        lambda: sums.one_term(j, 0, sp.S.One, sp.S(-1)),
        lambda: facts.local_derivative(x, s * x, [], {}, z),
        lambda: rewritten(ordered(0, ALPHA_HAT), Claim(ordered(ALPHA_HAT, 1))),
    ],
)
def test_a_schema_refuses_what_would_make_it_false(citing):
    with pytest.raises(ValueError):
        citing()


def test_a_true_variant_stops_the_proof():
    found = verdict(Claim(s > -1, [s > 0], wrong=[s > -2]))
    assert found.verdict == "undecided"
    assert "not refuted" in found.reason


@pytest.mark.parametrize("change", [values(theta_b="7/10"), values(theta_rs="1/2"), {A: sp.Lambda(x, 1 - x)}])
def test_a_counterexample_must_satisfy_the_hypotheses(change):
    claim = CLAIMS["prop4"]
    found = verdict(replace(claim, examples=[claim.examples[0].but(change)]))
    assert found.verdict == "undecided"
    assert "does not satisfy" in found.reason


def test_a_problem_in_which_the_claim_holds_does_not_refute_it():
    claim = replace(CLAIMS["prop4"], examples=[RAMPS], steps=[Solve("nothing", s > s - 1 + t * 0 - t * t)])
    assert verdict(claim).verdict == "undecided"


def test_a_tail_is_small_somewhere_only_if_there_is_a_somewhere():
    assert rising(low, high) in facts.limits_of_cdf(A(x), U(x), 1, z, upper=True).premises


def test_an_audit_takes_no_answer_from_the_one_before():
    solve([s > 0, s < 0])
    jobs.outline()
    assert smt._fails_linearly.cache_info().currsize == 0


def test_facts_refuse_what_their_schema_does_not_cover():
    with pytest.raises(ValueError, match="polynomial"):
        facts.continuity(1 / U(x))
    with pytest.raises(ValueError, match="bound"):
        facts.monotonicity(A(x), U(x), z, t)
