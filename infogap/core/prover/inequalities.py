"""The search for a proof of an inequality, by methods that each leave a step for a reader.

Every method reduces "f > 0 under these hypotheses" to simpler goals of that form. Throughout, f is defined
wherever the hypotheses hold. Samples choose what to try and drop false goals early; no step rests on them.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.exact import Values, exactly_at, holds
from infogap.core.balls.signs import compare, distinct, sign
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.branching import branches, case_in, guarded_branches
from infogap.core.language.factoring import factors_of
from infogap.core.language.logic import (
    ORDERS,
    Both,
    Either,
    If,
    Untrue,
    as_difference,
    equal,
    is_strict,
    negation_normal,
    ordered,
    replaced,
    rising,
    unequal,
    x,
)
from infogap.core.language.printing import abridged, plain_text, shown
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.domains import needs
from infogap.core.prover.goals import Inequality, all_of, first_of
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.identities import definitions, is_identity
from infogap.core.prover.landmarks import landmarks, roots_of, simple_near
from infogap.core.prover.laws import in_fewer_functions, laws_for
from infogap.core.prover.margins import margin, relative_value
from infogap.core.prover.monotonicity import by_calculus
from infogap.core.prover.proof import CALCULUS, ENCLOSURES, SYMPY, Z3, Budget, Inference, Steps
from infogap.core.prover.smt import Transcript, is_absurd, solve
from infogap.core.prover.subdivision import positive_on_box, positive_on_interval
from infogap.core.worker import seconds_left
from infogap.errors import OutOfTime, Undecided

_QUICK_SPLITS = 250  # for a goal on the way, of which there may be hundreds
_MAX_OPERATIONS = 600
_MAX_ZEROS = 12  # that are sought in one interval
_MAX_RADIUS = 10  # as a power of 2, of a range that the solver is asked to find


class Prover:
    def __init__(self, given: Hypotheses, budget: Budget) -> None:
        self.given, self.budget = given, budget
        self.splits = min(_QUICK_SPLITS, budget.splits)
        self.suspects: list[Values] = []  # points at which a goal seemed to fail, or could not be settled
        self._proved: dict[Inequality, Steps] = {}
        self._failed: dict[tuple[Inequality, int], int] = {}  # the depth that it had, by its splits
        self._tried: set[tuple[str, Inequality, int]] = set()
        self._identities: dict[tuple[Expr, Hypotheses], bool] = {}
        self._left = budget.goals

    def statement(self, goal: Boolean, known: Hypotheses, depth: int) -> Steps | None:
        """For a statement in negation normal form."""
        if isinstance(goal, Both):
            return all_of(self.statement(part, known, depth) for part in goal.args)
        if isinstance(goal, Either):
            others = [[Untrue(other) for other in goal.args if other is not part] for part in goal.args]
            cases = list(zip(goal.args, others, strict=True))[::-1]  # the conclusion of an implication first
            return first_of(self.statement(part, known.plus(*rest), depth) for part, rest in cases)
        if not goal.is_Relational:
            return () if goal == sp.true else None
        if self.budget.solver and (settled := _in_one_case(goal, known)) != goal:
            return self.statement(settled, known, depth)
        if isinstance(goal, ORDERS):
            return self.positive(Inequality(goal.gts - goal.lts, is_strict(goal), known), depth)
        sides = (Inequality(side * (goal.lhs - goal.rhs), goal.rel_op == "!=", known) for side in (1, -1))
        attempts = (self.positive(each, depth) for each in sides)
        if goal.rel_op == "==":
            if self._vanishes(goal.lhs - goal.rhs, known):
                return (Inference(self._assuming(known, goal), SYMPY),)
            return all_of(attempts)
        return () if self.budget.solver and _follows(goal, known) else first_of(attempts)

    def positive(self, goal: Inequality, depth: int) -> Steps | None:
        if goal not in self._proved and self._failed.get((goal, self.splits), -1) < depth:
            self._failed[goal, self.splits] = depth  # which also ends a search that comes round to it again
            if (steps := self._attempt(goal, depth)) is not None:
                self._proved[goal] = steps
        return self._proved.get(goal)

    def sign(
        self, formula: Expr, known: Hypotheses, depth: int, *, strict: bool = True
    ) -> tuple[int, Steps] | None:
        """The sign that it keeps, with the proof."""
        for side in (1, -1):
            if (steps := self.positive(Inequality(side * formula, strict, known), depth)) is not None:
                return side, steps
        return None

    def step(self, goal: Inequality, before: Steps | None, method: str, how: str = "") -> Steps | None:
        """The steps `before`, and then the goal, under what it assumes beyond the user's hypotheses."""
        if before is None:
            return None
        return (*before, Inference(self._assuming(goal.known, goal.statement), method, how))

    def _assuming(self, known: Hypotheses, statement: Boolean) -> Boolean:
        extra = [_readable(each) for each in known.given if each not in self.given.given]
        return If(Both(*extra), statement) if extra else statement

    def defined(self, formula: Expr, known: Hypotheses, *, like: Expr = sp.S.One) -> Steps | None:
        """That a new formula is defined, given that `like` is."""
        granted = {need.condition for need in needs(like)}
        conditions = (need.condition for need in needs(formula) if need.condition not in granted)
        return all_of(self.statement(negation_normal(each), known, 1) for each in conditions)

    def at(self, goal: Inequality, variable: Symbol, value: Expr, depth: int) -> Steps | None:
        """The goal where a variable has one value."""
        known = goal.known.at(variable, value)
        if any(not each.free_symbols and holds(each) is False for each in known.given):
            return ()
        there = goal.but(exactly_at(goal.formula, {variable: value}), known)
        steps = self.positive(there, depth)
        if steps is None and not value.free_symbols:
            self.suspects.append({variable: value})
        if steps is None and self.budget.solver and _follows(sp.false, known):
            return ()
        at_value = goal.but(goal.formula, goal.known.plus(equal(variable, value)))
        return self.step(
            at_value, steps, CALCULUS, f"substitution, which gives {abridged(plain_text(there.formula))}"
        )

    def _attempt(self, goal: Inequality, depth: int) -> Steps | None:
        formula = goal.formula
        if formula.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I) and not formula.has(sp.Integral):
            return None
        if not formula.free_symbols:
            return () if sign(formula, INTEGRATING) in ((1,) if goal.strict else (0, 1)) else None
        self._left -= 1
        if self.budget.solver and seconds_left() <= 0:
            raise OutOfTime("the time ran out")
        if self._left < 0 or sp.count_ops(formula) > _MAX_OPERATIONS or goal.known.seems_negative(formula):
            return None
        if not self.budget.solver:
            return self._by_interval(goal, depth)
        if Assumptions(*(each for each in goal.known.given if each.is_Relational)).sign(formula) == 1:
            return ()
        if (plainer := in_fewer_functions(formula)) != formula:
            steps = self.positive(goal.but(plainer), depth)
            return self.step(goal, steps, SYMPY, "writing it in fewer functions")
        methods = [self._by_definition, self._by_identity, self._by_cases, self._by_solver, self._by_factors]
        if case_in(formula) is None:
            methods += [
                self._by_symmetry,
                self._by_interval,
                self._by_calculus,
                self._by_squaring,
                self._by_box,
            ]
        return first_of(method(goal, depth) for method in methods)

    def _is_new(self, method: str, goal: Inequality, effort: int = 0) -> bool:
        """For the methods that do no better at a greater depth."""
        is_new = (method, goal, effort) not in self._tried
        self._tried.add((method, goal, effort))
        return is_new

    def _by_definition(self, goal: Inequality, depth: int) -> Steps | None:
        if defined_as := definitions(goal.known.given):
            variable, value = next(iter(defined_as.items()))
            return self.at(goal, variable, value, depth)
        equations = [each for each in goal.known.given if isinstance(each, sp.Eq)]
        for equation, variable in product(equations, goal.variables):
            roots = roots_of(equation.lhs - equation.rhs, variable) if equation.has(variable) else []
            if not roots or (defined := self.defined(sp.Tuple(*roots), goal.known)) is None:
                continue
            if _follows(Either(*(equal(variable, root) for root in roots)), Hypotheses().plus(equation)):
                steps = all_of(chain([defined], (self.at(goal, variable, root, depth) for root in roots)))
                if steps is not None:
                    return self.step(goal, steps, CALCULUS, f"solving a hypothesis for {variable}")
        return None

    def _by_identity(self, goal: Inequality, depth: int) -> Steps | None:
        if not goal.strict and self._vanishes(goal.formula, goal.known):
            return self.step(goal, (), SYMPY, "simplifying it to 0")
        return None

    def _vanishes(self, formula: Expr, known: Hypotheses) -> bool:
        if not self.budget.solver:
            return False
        if any(abs(relative_value(formula, each)) > 0 for each in known.samples(formula)):
            return False
        if (key := (formula, known)) not in self._identities:
            self._identities[key] = is_identity(equal(formula, 0), [], known.given, Transcript())
        return self._identities[key]

    def _by_solver(self, goal: Inequality, depth: int) -> Steps | None:
        if self._is_new("solver", goal) and _follows(goal.statement, goal.known):
            return self.step(goal, (), Z3)
        return None

    def _by_cases(self, goal: Inequality, depth: int) -> Steps | None:
        if (node := case_in(goal.formula)) is None:
            return None

        def attempts() -> Iterator[Steps | None]:
            known = goal.known
            for value, condition in branches(node):
                case = goal.but(replaced(goal.formula, {node: value}), known.plus(condition))
                steps = self.positive(case, depth)
                # A case that cannot arise needs no proof.
                yield self._impossible(case.known, depth) if steps is None else steps
                known = known.plus(Untrue(condition))

        return self.step(goal, all_of(attempts()), CALCULUS, f"the cases of {abridged(plain_text(node))}")

    def _impossible(self, known: Hypotheses, depth: int) -> Steps | None:
        if not known.given or known.samples():
            return None
        *before, last = known.given
        return self.statement(negation_normal(last, negated=True), Hypotheses(tuple(before)), depth)

    def _by_factors(self, goal: Inequality, depth: int) -> Steps | None:
        number, powers = factors_of(goal.formula)
        if len(powers) == 1 and powers[0][1] == 1:
            return None
        whole = sp.Mul(number, *(sp.Pow(*power, evaluate=False) for power in powers), evaluate=False)
        steps, side = self.defined(whole, goal.known, like=goal.formula), int(sp.sign(number))
        for base, power in sorted(powers, key=lambda pair: sp.count_ops(pair[0])):
            must_not_vanish = goal.strict or power < 0
            if steps is None or (power % 2 == 0 and not must_not_vanish):
                continue
            if power % 2 == 0:
                found = self.statement(unequal(base, 0), goal.known, depth)
                steps = None if found is None else steps + found
            elif (signed := self.sign(base, goal.known, depth, strict=must_not_vanish)) is not None:
                steps, side = steps + signed[1], side * signed[0]
            else:
                return None
        is_enough = side > 0 or (side == 0 and not goal.strict)
        return self.step(goal, steps if is_enough else None, CALCULUS, "the signs of its factors")

    def _by_squaring(self, goal: Inequality, depth: int) -> Steps | None:
        """For c·√y + r. The term whose square is the larger gives the sum its sign."""
        roots = [
            each
            for each in goal.formula.atoms(sp.Pow)
            if each.exp == sp.S.Half and each.base.has(sp.exp, sp.log)
        ]
        for root in sp.ordered(roots) if depth else ():
            rest, term = goal.formula.as_independent(root, as_Add=True)
            if (term / root).has(root) or rest == 0:
                continue
            larger, smaller = (rest, term) if goal.known.seems_negative(term) else (term, rest)
            parts = Inequality(larger, False, goal.known), goal.but(larger**2 - smaller**2)
            if (steps := all_of(self.positive(part, depth) for part in parts)) is not None:
                return self.step(goal, steps, CALCULUS, "squaring")
        return None

    def _by_symmetry(self, goal: Inequality, depth: int) -> Steps | None:
        for variable in goal.variables:
            is_free = not any(each.has(variable) for each in goal.known.given)
            if is_free and replaced(goal.formula, {variable: -variable}) == goal.formula:
                steps = self.positive(goal.but(goal.formula, goal.known.plus(ordered(0, variable))), depth)
                return self.step(goal, steps, SYMPY, f"symmetry: it is even in {variable}")
        return None

    def _by_interval(self, goal: Inequality, depth: int) -> Steps | None:
        if len(goal.variables) > 1 or not self._is_new("interval", goal, self.splits):
            return None
        (variable,) = goal.variables
        low, high = goal.known.span(variable)
        own = [each for each in goal.known.given if each.free_symbols == {variable}]
        if not (low.is_infinite or high.is_infinite) and compare(low, high) > 0:
            return ()
        formula, conditions = (
            replaced(part, {variable: x}) for part in (goal.formula, sp.Tuple(*_gaps(own)))
        )
        zeros = _zeros_among(landmarks(goal.formula, variable), goal.formula, low, high)
        points, hows = [low, *distinct(zeros), high], list[str]()
        while low != high and len(hows) < len(points) - 1:
            start, stop = points[len(hows) : len(hows) + 2]
            try:
                cover = positive_on_interval(
                    formula, start, stop, conditions, strict=goal.strict, splits=self.splits
                )
            except Unsupported:
                return None
            if cover.how:
                hows.append(
                    cover.how if len(points) == 2 else f"{cover.how} ({shown(start)} to {shown(stop)})"
                )
                continue
            guesses = _zeros_among(simple_near(*cover.trouble), goal.formula, start, stop)
            if len(points) > _MAX_ZEROS or (zero := next(guesses, None)) is None:
                self.suspects.append({variable: cover.trouble[0]})
                return None
            points.insert(len(hows) + 1, zero)
        ends = all_of(self.at(goal, variable, point, 0) for point in points if not point.is_infinite)
        return self.step(goal, None if ends is None else (), ENCLOSURES, "; ".join(hows))

    def _by_calculus(self, goal: Inequality, depth: int) -> Steps | None:
        return by_calculus(self, goal, depth) if depth else None

    def _by_box(self, goal: Inequality, depth: int) -> Steps | None:
        if len(goal.variables) < 2 or not self._is_new("box", goal, self.splits):
            return None
        spans = {variable: _finite_span(variable, goal.known) for variable in goal.variables}
        if any(end.is_infinite for span in spans.values() for end in span) or goal.formula.has(sp.Integral):
            return None
        conditions = _gaps([each for each in goal.known.given if each.free_symbols <= spans.keys()])
        try:
            cover = positive_on_box(
                goal.formula, spans, conditions, strict=goal.strict, splits=4 * self.splits
            )
        except Unsupported:
            return None
        self.suspects += [dict(zip(spans, cover.trouble, strict=True))] if cover.trouble else []
        return self.step(goal, () if cover.how else None, ENCLOSURES, cover.how)


def _follows(goal: Boolean, known: Hypotheses) -> bool:
    statements = [*known.given, Untrue(goal)]
    try:
        if solve(statements, effort=1).status == "unsat":
            return True
        return bool(laws := laws_for(statements)) and solve([*statements, *laws], effort=1).status == "unsat"
    except OutOfTime:
        raise
    except Undecided:  # it holds something that the solver does not take
        return False


def _in_one_case(goal: Boolean, known: Hypotheses) -> Boolean:
    """Without its first part by cases, if the hypotheses leave only one of them."""
    if (node := case_in(goal)) is not None:
        for value, guard in guarded_branches(node):
            is_likely = all(margin(guard, trial) >= 0 for trial in known.samples(node))
            if is_likely and _follows(guard, known):
                return replaced(goal, {node: value})
    return goal


def _gaps(given: Sequence[Boolean]) -> list[Expr]:
    """Formulas that the hypotheses keep from being negative."""
    return [test.gts - test.lts for test in given if isinstance(test, ORDERS)]


def _zeros_among(points: Iterable[Expr], formula: Expr, low: Expr, high: Expr) -> Iterator[Expr]:
    """Those between the ends at which the formula vanishes or has no value: cells could never settle them."""
    (variable,) = formula.free_symbols
    for point in points:
        is_inside = sign(point) is not None and sign(point - low) == 1 == sign(high - point)
        if is_inside and sign(exactly_at(formula, {variable: point})) in (0, None):
            yield point


def _finite_span(variable: Symbol, known: Hypotheses) -> tuple[Expr, Expr]:
    """With the solver's help, where the hypotheses that bound it are not linear."""

    def bound(end: Expr, side: int) -> Expr:
        def is_within(power: int) -> bool:
            return is_absurd([*known.given, rising(2**power, side * variable)])

        if not end.is_infinite or not is_within(_MAX_RADIUS):
            return end
        return sp.S(side * 2 ** bisect_left(range(_MAX_RADIUS), True, key=is_within))

    low, high = known.span(variable)
    return bound(low, -1), bound(high, 1)


def _readable(test: Boolean) -> Boolean:
    """y − x > 0 as x < y."""
    if not isinstance(test, ORDERS) or test.lts != 0:
        return test
    greater, lesser = as_difference(test.gts)
    return (rising if is_strict(test) else ordered)(lesser, greater)
