"""Seeded random inequalities, each verdict held against an evaluator that shares no code with the prover."""

from collections import Counter
from types import SimpleNamespace

import pytest
from inequality_oracle import Case, Range, violation
from random_inequalities import case

import infogap as ig


@pytest.mark.parametrize("seed", [1, 2])
def test_no_verdict_is_wrong(seed):
    verdicts = Counter()
    for number in range(30):
        drawn = case(seed, number)
        verdict = ig.prove(drawn.goal, drawn.given, timeout=0.5)
        verdicts[verdict.verdict] += 1
        assert not violation(drawn, verdict), str(drawn)
    assert verdicts["proved"] and verdicts["refuted"]


def test_the_cotangent_of_a_vast_number_does_not_stop_the_search():
    assert not ig.prove("cot(acos(x)^besseli(1, sinh(1 + y))) <= 33", "-1 < x < 1/10", timeout=3)


def test_the_oracle_catches_a_wrong_verdict():
    false = Case("shifted", "exp(x)", "1.000001 + x", False, (Range("x"),))
    assert "though false" in violation(false, SimpleNamespace(verdict="proved"))
    claimed = SimpleNamespace(verdict="refuted", counterexample=SimpleNamespace(values={"x": "1"}))
    assert "it holds" in violation(false, claimed)
