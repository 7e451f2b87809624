"""A short run of the campaign in benchmarks/campaign.py, and proof that it can fail."""

import signal
from dataclasses import replace

import pytest
import random_problems
from mpmath import mp, mpf

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="the campaign needs a timer")


@pytest.mark.parametrize("seed", range(2, 16))
def test_the_oracle_and_a_related_problem_agree(seed):
    assert random_problems.outcome(seed, seconds=120) == ("right", "")


@pytest.mark.parametrize(
    ("index", "field", "change"),
    [(0, "threshold", 1e-15), (0, "error", 1e-7), (1, "threshold", 1e-7), (3, "robustness", 1e-6)],
)
def test_a_slightly_wrong_answer_is_caught(index, field, change):
    case = random_problems.case(10)
    _, found = random_problems.answers(case)
    with mp.workdps(50), pytest.raises(random_problems.Wrong):
        found[index] = replace(
            found[index], **{field: mpf(str(getattr(found[index], field))) * (1 + mpf(change))}
        )
        random_problems.check(case, *found)
