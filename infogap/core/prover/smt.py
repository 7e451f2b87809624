"""Statements as SMT-LIB, and Z3's answer. Z3 reads the very text that `verify --smt` exports.

Whatever is not polynomial becomes a variable, tied down by a few true axioms. That loses models' meaning
but never soundness: `Reply.exact` says whether a model is one of the original statements.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import Any

import sympy as sp
import z3
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean, BooleanAtom

from infogap.core.language.logic import (
    Abbreviation,
    Both,
    Either,
    End,
    If,
    Iff,
    Property,
    Typed,
    Untrue,
    ordered,
    rising,
)
from infogap.core.prover.axioms import bounds, relations, rule_of_signs
from infogap.core.prover.grounding import Grounder, Points
from infogap.core.worker import seconds_left
from infogap.errors import OutOfTime, Undecided

Products = Sequence[tuple[Expr, Expr]]

MAX_DEGREE = 200
_MAX_SPLITS = 2  # nested, within one product

_CONNECTIVES = {
    **dict.fromkeys((Both, sp.And), "and"),
    **dict.fromkeys((Either, sp.Or), "or"),
    **dict.fromkeys((Untrue, sp.Not), "not"),
    **dict.fromkeys((If, sp.Implies), "=>"),
    **dict.fromkeys((Iff, sp.Equivalent), "="),
    sp.ITE: "ite",
    sp.Xor: "xor",
}
_RELATIONS = {"==": "=", "!=": "distinct"}

# Z3's two engines fail on different problems, so they take turns, with budgets in its own units of work.
_ATTEMPTS = [(engine, 30_000 * 8**turn) for turn in range(5) for engine in ("smt", "qfnra-nlsat")]
_LINEAR_BUDGET = 100_000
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
    effort: int = 5,
    products: Products = (),
    likely: bool = False,
) -> Reply:
    """Can the statements all hold? If that is `likely`, no time goes on the quick way to show they cannot."""
    grounder = Grounder(statements, points or {})
    script = _Script([*grounder.statements, *(rule_of_signs(*pair) for pair in products)])
    if seconds_left() <= 0:
        raise OutOfTime("the time ran out")
    is_absurd = not likely and _fails_linearly(script.body)
    status, values = ("unsat", {}) if is_absurd else _run(script.body, effort)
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


def start_afresh() -> None:
    """One audit puts many a question more than once, but takes no answer from the audit before it."""
    _fails_linearly.cache_clear()


@lru_cache(maxsize=1024)
def _fails_linearly(body: str) -> bool:
    linear = _linear_tactic().solver()
    linear.set(rlimit=_LINEAR_BUDGET)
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
    """Multiply out, and treat each monomial as an unknown. That settles most steps, and cannot stall."""
    return z3.Then(
        z3.With("simplify", som=True, som_blowup=10_000, arith_lhs=True),
        z3.With("smt", **{"arith.nl": False}),
    )


def _number(value: Any) -> Expr:
    if value is None:
        return sp.S.Zero
    if z3.is_rational_value(value):
        return sp.Rational(value.numerator_as_long(), value.denominator_as_long())
    polynomial = sp.Poly([_number(each) for each in reversed(value.poly())], Symbol("r"))
    return polynomial.real_roots(multiple=False)[value.index() - 1][0]


class _Script:
    def __init__(self, statements: Sequence[Boolean]) -> None:
        self.variables: dict[Basic, str] = {}
        self.exact = True
        self.declarations: list[str] = []
        self.opaque: list[Expr] = []
        self.chosen: dict[Expr, Expr] = {}  # the branch of each case that is being written
        self.known: dict[Basic, str] = {}
        lines = [self.statement(statement) for statement in statements]
        # An axiom may bring in new terms; those get their own bounds, and no more.
        done = 0
        for _ in range(2):
            terms, done = self.opaque[done:], len(self.opaque)
            lines += [self.statement(each) for term in terms for each in bounds(term)]
        pairs = combinations(list(self.opaque), 2)
        lines += [self.statement(each) for pair in pairs for each in relations(*pair)]
        self.body = "".join([*self.declarations, *(f"(assert {line})\n" for line in lines)])

    def statement(self, node: Any) -> str:
        if isinstance(node, BooleanAtom):
            return "true" if node else "false"
        if isinstance(node, Abbreviation):
            return self.statement(node.unfolded())
        if isinstance(node, Typed):
            return self.statement(node.args[0])
        if isinstance(node, Property):
            self.exact = False
            return self._variable(node, "Bool")
        if node.is_Relational:
            sides = (self._variable(side) if isinstance(side, End) else self.term(side) for side in node.args)
            return f"({_RELATIONS.get(node.rel_op, node.rel_op)} {' '.join(sides)})"
        if node.func not in _CONNECTIVES:
            raise Undecided(f"the solver does not take {type(node).__name__} as a statement")
        head, parts = _CONNECTIVES[node.func], [self.statement(part) for part in node.args]
        if head in ("and", "or") and len(parts) < 2:
            return parts[0] if parts else "true" if head == "and" else "false"
        return f"({head} {' '.join(parts)})"

    def term(self, node: Expr) -> str:
        if node not in self.known:
            self.known[node] = self._term(node)
        return self.known[node]

    def _term(self, node: Any) -> str:
        if node.is_Rational:
            text = f"{abs(node.p)}.0" if node.q == 1 else f"(/ {abs(node.p)}.0 {node.q}.0)"
            return f"(- {text})" if node.p < 0 else text
        if isinstance(node, End) or node.is_Number or node is sp.zoo or node is sp.I:
            raise Undecided(f"{node} may not be a real number, so the solver cannot compute with it")
        if node.is_Symbol:
            return self._variable(node)
        if isinstance(node, Abbreviation):
            return self.term(node.unfolded())
        if node.is_Add:
            return f"(+ {' '.join(map(self.term, node.args))})"
        if node.is_Mul or (node.is_Pow and node.exp.is_Integer and abs(node.exp) <= MAX_DEGREE):
            return self._product(node)
        if node.is_Pow and node.exp.is_Rational and 1 < abs(node.exp.p) <= MAX_DEGREE and node.exp.q > 1:
            root = sp.Pow(node.base, sp.Rational(1, node.exp.q), evaluate=False)
            return self.term(sp.Pow(root, node.exp.p, evaluate=False))
        if node.is_Pow and node.exp.is_Rational and node.exp.p == -1:
            return f"(/ 1.0 {self.term(sp.Pow(node.base, -node.exp, evaluate=False))})"
        if branches := _branches(node):
            return (
                self.term(self.chosen[node]) if node in self.chosen else self._by_cases(branches, self.term)
            )
        self.exact &= bool(node.is_Pow and node.exp.is_Rational and 1 < node.exp.q <= MAX_DEGREE)
        self.exact &= not node.is_Pow or node.exp.as_numer_denom()[0] == 1
        if node not in self.variables:
            self.opaque.append(node)
        return self._variable(node)

    def _by_cases(self, branches: list[tuple[Expr, Boolean]], write: Callable[[Expr], str]) -> str:
        text = write(branches[-1][0])
        for value, condition in reversed(branches[:-1]):
            text = f"(ite {self.statement(condition)} {write(value)} {text})"
        return text

    def _product(self, node: Expr) -> str:
        """Cases are taken outside a product, so that each branch is a plain polynomial."""
        split = next((each for each in _cases_in(node) if each not in self.chosen), None)
        if split is None or len(self.chosen) >= _MAX_SPLITS:
            return self._plain_product(node)

        def write(value: Expr) -> str:
            outer, self.known, self.chosen[split] = self.known, {}, value
            text = self._product(node)
            self.known = outer
            del self.chosen[split]
            return text

        return self._by_cases(_branches(split), write)

    def _plain_product(self, node: Expr) -> str:
        if node.is_Mul and node.args[0].is_Rational:  # so that a quotient and its negative share a term
            rest = sp.Mul(*node.args[1:], evaluate=False)
            return f"(* {self.term(node.args[0])} {self.term(rest)})"
        above: list[str] = []
        below: list[str] = []
        for factor in sp.Mul.make_args(node):
            if factor.is_Pow and factor.exp.is_Integer and abs(factor.exp) <= MAX_DEGREE:
                (above if factor.exp > 0 else below).extend([self.term(factor.base)] * abs(int(factor.exp)))
            else:
                above.append(self.term(factor))
        top, bottom = (
            f"(* {' '.join(side)})" if len(side) > 1 else "".join(side) or "1.0" for side in (above, below)
        )
        return f"(/ {top} {bottom})" if below else top

    def _variable(self, node: Basic, sort: str = "Real") -> str:
        if node not in self.variables:
            # The number keeps apart terms that print alike, and keeps all clear of reserved words.
            name = self.variables[node] = f"|{_label(node)} {len(self.variables)}|"
            self.declarations.append(f"(declare-const {name} {sort})\n")
        return self.variables[node]


@lru_cache(maxsize=4096)
def _branches(node: Any) -> list[tuple[Expr, Boolean]]:
    """The values that a term takes by cases, each with its condition; the last is "otherwise"."""
    if isinstance(node, sp.Abs):
        return [(-node.args[0], rising(node.args[0], 0)), (node.args[0], sp.true)]
    if isinstance(node, sp.sign):
        return [
            (-sp.S.One, rising(node.args[0], 0)),
            (sp.S.One, rising(0, node.args[0])),
            (sp.S.Zero, sp.true),
        ]
    if isinstance(node, sp.Max | sp.Min):
        order, parts = (1 if isinstance(node, sp.Min) else -1), node.args
        return [
            (part, Both(*(ordered(*(part, later)[::order]) for later in parts[i + 1 :])))
            for i, part in enumerate(parts)
        ]
    is_total = isinstance(node, sp.Piecewise) and node.args[-1].cond == sp.true
    return [pair.args for pair in node.args] if is_total else []


def _cases_in(node: Expr) -> Iterator[Expr]:
    if _branches(node):
        yield node
    elif node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer):
        for part in node.args:
            yield from _cases_in(part)


@lru_cache(maxsize=4096)
def _label(node: Basic) -> str:
    text = str(node)[:60].encode("ascii", "replace").decode()
    return "".join(each if each.isprintable() and each not in "|\\@." else "?" for each in text)
