"""The classical inequalities of inequalities.txt: infogap beside stock sympy and plain Z3.

Each line there is T or F, then a goal and its hypotheses, separated by semicolons. The labels are
model-labelled, and checked by sampling in mpmath. Only infogap must also show that the goal is defined.
"""

import argparse
import operator
import statistics
import sys
import time
from contextlib import suppress
from functools import reduce
from importlib import import_module
from pathlib import Path

import sympy as sp
import z3

import infogap as ig
from infogap.core import worker
from infogap.core.language.atoms import unfold
from infogap.core.language.branching import branches
from infogap.core.language.logic import Both, Either, negation_normal
from infogap.core.language.rewriting import transformed
from infogap.errors import Undecided
from infogap.proofs.checker.claims import Claim
from infogap.proofs.checker.reading import read_claim

RELATIONS = {
    sp.Lt: operator.lt,
    sp.Le: operator.le,
    sp.Gt: operator.gt,
    sp.Ge: operator.ge,
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
}
SIGNS = {sp.Gt: "positive", sp.Ge: "nonnegative", sp.Lt: "negative", sp.Le: "nonpositive"}


def ours(goal: str, given: list[str], seconds: float) -> bool | None:
    return {"proved": True, "refuted": False}.get(ig.prove(goal, given, timeout=seconds).verdict)


def stock_sympy(goal: str, given: list[str], seconds: float) -> bool | None:
    """The first answer from any of its ways. One that stalls leaves the others their share of the time."""
    end, ways = time.monotonic() + seconds, (by_ask, by_solveset, by_reduction)
    for tried, way in enumerate(ways):
        with suppress(Exception):  # sympy gives up in many ways
            with worker.deadline((end - time.monotonic()) / (len(ways) - tried)):
                answer = worker.call(way, goal, given)
            if answer is not None:
                return answer
    return None


def by_ask(goal: str, given: list[str]) -> bool | None:
    """With signs declared on the symbols too, which is where most of sympy looks for them."""
    claim, known = _in_sympy(goal, given)
    signed = {
        test.lhs: sp.Symbol(test.lhs.name, **{SIGNS[test.func]: True})
        for test in (each.canonical for each in sp.And.make_args(known) if each.is_Relational)
        if test.lhs.is_Symbol and test.rhs == 0 and test.func in SIGNS
    }
    return sp.ask(sp.simplify(claim.subs(signed)), known.subs(signed))


def by_solveset(goal: str, given: list[str]) -> bool | None:
    claim, known = _in_sympy(goal, given)
    (symbol,) = claim.free_symbols | known.free_symbols
    allowed = sp.Reals if known is sp.true else known.as_set()

    def solutions(test: sp.Basic) -> sp.Set:
        if test.is_Relational:
            return sp.solveset(test, symbol, allowed)
        return (sp.Intersection if isinstance(test, sp.And) else sp.Union)(*map(solutions, test.args))

    failures = solutions(sp.to_nnf(~claim, simplify=False))
    return None if failures.has(sp.ConditionSet) else failures.is_empty


def by_reduction(goal: str, given: list[str]) -> bool | None:
    claim, known = _in_sympy(goal, given)
    (symbol,) = claim.free_symbols | known.free_symbols
    ways_to_fail = sp.Or.make_args(sp.to_dnf(known & ~claim))
    failures = sp.Or(*(sp.reduce_inequalities(list(sp.And.make_args(way)), symbol) for way in ways_to_fail))
    found = failures.as_set()
    return None if found.has(sp.ConditionSet) else found.is_empty


def plain_z3(goal: str, given: list[str], seconds: float) -> bool | None:
    with suppress(Undecided), worker.deadline(seconds):
        return worker.call(by_z3, goal, given)
    return None


def by_z3(goal: str, given: list[str]) -> bool | None:
    """Roots are algebra. Other functions are uninterpreted, and with one of those a model shows nothing."""
    solver, uninterpreted = z3.Solver(), set()

    def convert(node: sp.Basic) -> z3.ExprRef:
        if node.is_Rational:
            return z3.RealVal(str(node))
        if node.is_Symbol:
            return z3.Real(node.name)
        if cases := branches(node):
            result = convert(cases[-1][0])
            for value, test in reversed(cases[:-1]):
                result = z3.If(convert(negation_normal(test)), convert(value), result)
            return result
        parts = [convert(part) for part in node.args]
        if isinstance(node, Both | Either):
            return (z3.And if isinstance(node, Both) else z3.Or)(parts)
        if node.is_Relational:
            return RELATIONS[node.func](*parts)
        if node.is_Add or node.is_Mul:
            return reduce(operator.add if node.is_Add else operator.mul, parts)
        if node.is_Pow and node.exp.is_Rational and max(abs(node.exp.p), node.exp.q) <= 100:
            root = parts[0]
            if node.exp.q > 1:
                root = z3.Real(f"root {node.exp.q} of {node.base}")
                solver.add(root >= 0, z3.Product([root] * node.exp.q) == parts[0])
            power = z3.Product([root] * abs(node.exp.p))
            return power if node.exp > 0 else 1 / power
        uninterpreted.add(node.func)
        return z3.Function(node.func.__name__, *[z3.RealSort()] * (len(parts) + 1))(*parts)

    claim, known = _read(goal, given)
    solver.add(convert(known), z3.Not(convert(claim)))
    answer = solver.check()
    return True if answer == z3.unsat else False if answer == z3.sat and not uninterpreted else None


def _read(goal: str, given: list[str]) -> tuple[sp.Basic, sp.Basic]:
    claim = read_claim(Claim(goal, given))
    return negation_normal(claim.goal), negation_normal(Both(*claim.hypotheses.values()))


def _in_sympy(goal: str, given: list[str]) -> list[sp.Basic]:
    def native(node: sp.Basic, parts: list[sp.Basic]) -> sp.Basic:
        return unfold({Both: sp.And, Either: sp.Or}.get(node.func, node.func)(*parts))

    return [transformed(each, native, {}) if each.args else sp.true for each in _read(goal, given)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for each solver on each statement")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth statement")
    options = parser.parse_args()
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    lines = [line for line in lines if not line.startswith("#")][:: options.every]
    solvers = {"infogap": ours, "sympy": stock_sympy, "Z3": plain_z3}
    results = {name: [] for name in solvers}
    print(f"{'':70}" + "".join(f"{name:>18}" for name in solvers))
    for line in lines:
        truth, (goal, *given), cells = line[0] == "T", line[2:].split(";"), []
        for name, solve in solvers.items():
            solve("x^2 >= 0", [], 60)  # so that starting a worker is not counted
            start = time.perf_counter()
            answer = solve(goal, given, options.seconds)
            mark = "-" if answer is None else "WRONG" if answer != truth else "proved" if truth else "refuted"
            results[name].append((mark, elapsed := time.perf_counter() - start))
            cells.append(f"{mark} {elapsed:6.2f} s".rjust(18))
        print(f"{line:70.69}" + "".join(cells), flush=True)
    for name, rows in results.items():
        marks, times = zip(*rows, strict=True)
        print(
            f"{name}: {len(marks) - marks.count('-')} of {len(marks)} decided "
            f"({marks.count('proved')} proved, {marks.count('refuted')} refuted, "
            f"{marks.count('WRONG')} wrong); median {statistics.median(times):.2f} s, "
            f"slowest {max(times):.2f} s"
        )


if __name__ == "__main__":
    # The worker must import the peers from this file, and is not given the first entry of the path.
    sys.path.append(str(Path(__file__).resolve().parent))
    import_module("inequalities").main()
