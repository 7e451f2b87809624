"""Z3's answer on whether statements can all hold. It reads the very text that `verify --smt` exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

import sympy as sp
import z3
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Untrue
from infogap.core.prover.axioms import rule_of_signs
from infogap.core.prover.grounding import Grounder, Points
from infogap.core.prover.proof import FULL_EFFORT
from infogap.core.prover.translation import Script
from infogap.core.worker import seconds_left
from infogap.errors import OutOfTime, Undecided

Products = Sequence[tuple[Expr, Expr]]


# Z3's two engines fail on different problems, so they take turns, with budgets in its own units of work.
_ATTEMPTS = [(engine, 30_000 * 8**turn) for turn in range(FULL_EFFORT) for engine in ("qfnra-nlsat", "smt")]
_LINEAR_BUDGET = 100_000
_GLANCE_BUDGET, _GLANCE_LENGTH = 30_000, 20_000
_WORK_PER_SECOND = 30_000  # far below what any machine does


@dataclass(frozen=True)
class Reply:
    status: str  # sat, unsat or unknown
    script: str
    exact: bool
    model: dict[Symbol, Expr] = field(default_factory=dict)


def solve(
    statements: Sequence[Boolean],
    points: Points | None = None,
    *,
    effort: int = FULL_EFFORT,
    products: Products = (),
    likely: bool = False,
) -> Reply:
    """Can the statements all hold? If that is `likely`, no time goes on the quick way to show they cannot."""
    grounder = Grounder(statements, points or {})
    script = Script([*grounder.statements, *(rule_of_signs(*pair) for pair in products)])
    if seconds_left() <= 0:
        raise OutOfTime("the time ran out")
    is_linear = not likely and _fails_linearly(script.body)
    status, values = ("unsat", {}) if is_linear else _run(script.body, effort)
    head = f"(set-info :smt-lib-version 2.6)\n(set-logic QF_NRA)\n(set-info :status {status})\n"
    model = {
        symbol: _number(values.get(name.strip("|")))
        for symbol, name in script.variables.items()
        if status == "sat" and isinstance(symbol, Symbol)
    }
    # With the model written in, another solver has only to evaluate it.
    pinned = (symbol for symbol, value in model.items() if value.is_Rational)
    witness = "".join(
        f"(assert (= {script.variables[name]} {script.term(model[name])}))\n" for name in pinned
    )
    text = f"{head}{script.body}{witness}(check-sat)\n"
    return Reply(status, text, script.exact and not grounder.weakened, model)


def is_absurd(statements: Sequence[Boolean]) -> bool:
    """Whether a glance shows a contradiction. It is for those who ask thousands of questions."""
    try:
        body = Script(statements, brief=True).body
    except Undecided:
        return False
    if len(body) > _GLANCE_LENGTH:
        return False
    solver = _glance_tactic().solver()
    solver.set(rlimit=_GLANCE_BUDGET, timeout=1000 * _GLANCE_BUDGET // _WORK_PER_SECOND)
    solver.from_string(body)
    return bool(solver.check() == z3.unsat)


class Transcript:
    """The problems put to the solver on which a proof or a refutation rests, by name."""

    def __init__(self) -> None:
        self.scripts: dict[str, str] = {}

    def follows(
        self,
        name: str,
        goal: Boolean,
        given: Sequence[Boolean],
        at: Points | None = None,
        *,
        effort: int = FULL_EFFORT,
        products: Products = (),
    ) -> bool:
        """Whether the solver shows that the goal follows."""
        reply = solve([*given, Untrue(goal)], at, effort=effort, products=products)
        if reply.status == "unsat":
            self.keep(name, reply)
        return reply.status == "unsat"

    def keep(self, name: str, reply: Reply) -> None:
        label, count = name, 1
        while label in self.scripts:
            count += 1
            label = f"{name}-{count}"
        if reply.script not in self.scripts.values():
            self.scripts[label] = reply.script


def start_afresh() -> None:
    """One audit puts many a question more than once, but takes no answer from the audit before it."""
    _fails_linearly.cache_clear()


@lru_cache(maxsize=1024)
def _fails_linearly(body: str) -> bool:
    linear = _linear_tactic().solver()
    linear.set(rlimit=_LINEAR_BUDGET, timeout=1000 * _LINEAR_BUDGET // _WORK_PER_SECOND)
    linear.from_string(body)
    return bool(linear.check() == z3.unsat)


def _run(body: str, effort: int) -> tuple[str, dict[str, Any]]:
    # In a shared context Z3's search depends on all that it has seen before, and now and then stalls.
    context = z3.Context()
    assertions = z3.parse_smt2_string(body, ctx=context)
    for engine, budget in _ATTEMPTS[: 2 * effort]:
        solver = z3.SimpleSolver(context) if engine == "smt" else z3.Tactic(engine, context).solver()
        # Its budget does not count all polynomial arithmetic, so a stalled engine also yields to the clock.
        seconds = min(seconds_left(), budget / _WORK_PER_SECOND)
        solver.set(rlimit=budget, timeout=int(1000 * seconds) + 1)
        solver.add(assertions)
        status = solver.check()
        if status == z3.unsat:
            return "unsat", {}
        if status == z3.sat:
            model = solver.model()
            return "sat", {name.name(): model[name] for name in model.decls()}
        if seconds_left() <= 0:
            raise OutOfTime("the time ran out")
    return "unknown", {}


@lru_cache
def _linear_tactic() -> Any:
    """Multiply out, and treat each monomial as an unknown. That settles most steps."""
    return z3.Then(
        z3.With("simplify", som=True, som_blowup=10_000, arith_lhs=True),
        z3.With("smt", **{"arith.nl": False}),
    )


@cache
def _glance_tactic() -> Any:
    return z3.Tactic("qfnra-nlsat")


def _number(value: Any) -> Expr:
    if value is None:
        return sp.S.Zero
    if z3.is_rational_value(value):
        return sp.Rational(
            *(int(Decimal(part.as_string())) for part in (value.numerator(), value.denominator()))
        )
    polynomial = sp.Poly([_number(each) for each in reversed(value.poly())], Symbol("r"))
    return polynomial.real_roots(multiple=False)[value.index() - 1][0]
