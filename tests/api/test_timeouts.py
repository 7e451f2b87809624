"""A timeout stops any numeric call, in any thread, and leaves nothing spoilt."""

import inspect
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import flint
import pytest
import sympy as sp

import infogap as ig
from infogap.core import clock
from infogap.core.balls.precision import working

MIXTURE = "0.7*normal(0, 1) + 0.3*logistic(6, 0.5)"
CALLS = {
    "certified": lambda: (ig.Problem(MIXTURE, "gamma(3, 1)", 0.8).robust, 0.125, 20),
    "float64": lambda: (ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8).robust, [0.07, 0.06]),
    "regions": lambda: (ig.Problem("normal(0, 1)", "normal(1, 2)", 0.8, rule="regions").limiting, 10),
    "counts": lambda: (ig.Problem("poisson(3)", "poisson(7)", 0.8).bayes, 20),
    "quantile": lambda: (ig.distribution(MIXTURE).ppf, "1/3", 30),
    "integral": lambda: (ig.distribution("landau(0, 1)").cdf, -3, 10),
    "decision": lambda: (ig.DecisionProblem(["normal(0, 1)", "laplace(2, 1)"]).bayes, 10),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_that_was_stopped_again_and_again_ends_with_the_same_answer(name, monkeypatch):
    # Each look at this clock takes a day, so the call stops at the same places on any machine.
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=itertools.count(0, 86_400).__next__))
    method, *arguments = CALLS[name]()
    bits, stops = flint.ctx.prec, 0
    with ThreadPoolExecutor(1) as pool:
        for stops in itertools.count():
            call = pool.submit(method, *arguments, timeout=86_400 * 1.6**stops)
            if not isinstance(call.exception(), ig.OutOfTime):
                break
    assert stops > 1 and flint.ctx.prec == bits
    fresh, *_ = CALLS[name]()
    assert repr(call.result()) == repr(fresh(*arguments))


def test_the_timeout_of_a_lambdified_function_holds_for_each_call(monkeypatch):
    error = ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8).lambdify("error", "arb", timeout=3_600)
    arguments = [0.5] * len(inspect.signature(error).parameters)
    assert error(*arguments).overlaps(error(*arguments))
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=itertools.count(0, 86_400).__next__))
    with pytest.raises(ig.OutOfTime):
        error(*arguments)


def test_a_call_stops_while_another_thread_holds_the_precision():
    problem = ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8)
    with ThreadPoolExecutor(1) as pool, working(64), pytest.raises(ig.OutOfTime):
        pool.submit(problem.bayes, timeout=0.1).result(60)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "soon"])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(ig.InputError, match="timeout"):
        ig.distribution("normal(0, 1)").cdf(1, timeout=timeout)


@pytest.mark.parametrize(
    "fail", [lambda: sp.Poly(sp.sin(sp.Symbol("x")), sp.Symbol("x")), lambda: flint.fmpq(1, 0)]
)
def test_no_exception_of_a_library_gets_out(fail, monkeypatch):
    monkeypatch.setattr("infogap.api.problem.in_digits", lambda *_: fail())
    with pytest.raises(ig.Undecided):
        ig.Problem("normal(0, 1)", "normal(2, 1)", 0.8).bayes()


def test_an_attempt_ends_where_there_is_no_timer():
    script = (
        "import itertools, signal; del signal.setitimer\n"
        "from infogap.core.effort import arm, attempt\n"
        "arm(); print(attempt(0.1, lambda: max(n for n in itertools.count())), attempt(9, abs, -2))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True
    )
    assert done.stdout.split() == ["None", "2"]
