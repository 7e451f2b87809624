"""The places where each threshold can lie, from left to right, and what makes one of them the threshold.

Signs at the edges choose among the candidates, because those are real for all parameters. The conditions of
a candidate are then sufficient by themselves, however it was chosen.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.language.rewriting import filled
from infogap.derive.closed.axis import Axis
from infogap.derive.closed.crossings import Crossing, exclusive, is_real_and_positive
from infogap.derive.closed.monotone import trend_within
from infogap.derive.closed.simplifying import simplified
from infogap.derive.closed.solutions import Condition, all_tests
from infogap.derive.closed.stretches import Stretch, within
from infogap.derive.closed.sums import NoForm, as_expression
from infogap.derive.closed.tidy import factored
from infogap.derive.notation import P, a, b, eps_c, theta
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST

REAL, KINK, OWN_PLACE = LOCAL = (
    "it is real",
    "the robustness turns at that edge",
    "the case that applies is real, and lies where its equation holds",
)
IN_TRADEOFF = "the demand is in the trade-off regime, between the least nominal error and the limiting error"


@dataclass(frozen=True)
class Contender:
    cases: tuple[tuple[Expr, Boolean], ...]
    reached: Boolean  # the threshold is here or further left
    conditions: tuple[Condition, ...]
    stretch: Stretch  # whose tails hold at the candidate
    method: str
    side: Boolean = sp.true  # the condition among the cases that means θb < θl

    @property
    def value(self) -> Expr:
        return piecewise(self.cases)

    @property
    def test(self) -> Boolean:
        return all_tests(self.conditions)


def piecewise(cases: Sequence[tuple[Expr, Boolean]]) -> Expr:
    return cases[0][0] if len(cases) == 1 else sp.Piecewise(*cases, evaluate=False)


def limiting(axis: Axis) -> list[Contender]:
    """ε2 − ε1 never falls, so any root is the threshold, and a stretch that is not solved can be left out."""
    found, is_complete = [], True
    for stretch in axis.stretches:
        starts = axis.sign_test(LIMITING, stretch, stretch.low, "<=")
        ends = axis.sign_test(LIMITING, stretch, stretch.high, ">=")
        if not axis.facts.possible(starts & ends):
            continue
        if stretch.is_empty:
            found.append(_gap(stretch, ends, Condition(starts & ends)))
            continue
        try:
            root = axis.root(LIMITING, stretch)
        except NoForm:
            is_complete = False
        else:
            found += [_interior(root, stretch, ends, closed=True)] if root else []
    if not found and not is_complete:
        raise NoForm
    # There always is a root, so a complete list needs no conditions.
    return [replace(candidate, conditions=()) for candidate in found] if is_complete else found


def bayes(axis: Axis) -> list[Contender]:
    found = list(_local_minima(axis))
    if axis.trend.never_falls == sp.true:
        return found
    return [replace(own, conditions=(*own.conditions, *_least(axis, own, found))) for own in found]


def robust(axis: Axis) -> list[Contender]:
    """A threshold that meets the demand is the most robust if it is a Bayes threshold of its worst prior."""
    found = []
    for stretch, following in zip(axis.stretches, [*axis.stretches[1:], None], strict=True):
        left, right = (axis.root(ROBUST, stretch, direction) for direction in (1, -1))
        if root := left or right:
            reached = _robust_reached(axis, stretch, stretch.high) if following else sp.true
            if left and right:
                found.append(_either_side(axis, stretch, left, right, reached))
            else:
                found.append(_interior(root, stretch, reached))
        if following and not (stretch.is_empty or following.is_empty) and axis.jumps(stretch, following):
            edge = stretch.high
            before, after = (_towards_limit(axis, side) for side in (stretch, following))
            rises = axis.sign_test(ROBUST, stretch, edge, "<=") & axis.sign_test(
                ROBUST, following, edge, after
            )
            falls = axis.sign_test(ROBUST, stretch, edge, before) & axis.sign_test(
                ROBUST, following, edge, "<="
            )
            kink = Condition(rises | falls, KINK)
            reached = _robust_reached(axis, following, edge)
            found.append(Contender(((edge, sp.true),), reached, (kink,), stretch, "an edge"))
    return [replace(own, conditions=(*own.conditions, *_most_robust(axis, own))) for own in found]


def beats_chance(weights: tuple[Expr, Expr]) -> Boolean:
    """True of a demand that is the least error of some prior, since one end of the axis errs no more."""
    return relation(eps_c * (weights[0] + weights[1]), "<=", weights[0] * weights[1])


def _towards_limit(axis: Axis, stretch: Stretch) -> str:
    """How Eq. 8 must compare with 0 on the side of a kink that faces θl.

    Where the ratio can be flat, Eq. 8 may vanish all the way to θl, and then the demand is guaranteed.
    """
    return ">=" if stretch.is_shared and trend_within(axis.standardised(stretch)).rises == sp.true else ">"


def _interior(root: Crossing, stretch: Stretch, reached: Boolean, *, closed: bool = False) -> Contender:
    tests = [*root.exists, *within(theta, stretch.low, stretch.high, strictly=not closed)]
    return Contender(root.cases, reached, tuple(map(brief, tests)), stretch, root.method)


def brief(test: Boolean) -> Condition:
    return Condition(test, REAL if sp.count_ops(test) > 24 else "")


def _gap(stretch: Stretch, reached: Boolean, *conditions: Condition) -> Contender:
    middle = (stretch.low + stretch.high) / 2
    return Contender(((middle, sp.true),), reached, conditions, stretch, "the middle of a gap")


def _local_minima(axis: Axis) -> Iterator[Contender]:
    for stretch, following in zip(axis.stretches, [*axis.stretches[1:], None], strict=True):
        if stretch.is_empty:
            before = axis.stretches[axis.stretches.index(stretch) - 1]
            assert following is not None
            falls = axis.sign_test(BAYES, before, stretch.low, "<=")
            rises = axis.sign_test(BAYES, following, stretch.high, ">=")
            if axis.facts.possible(falls & rises):
                yield _gap(stretch, rises, Condition(falls & rises))
        elif root := axis.root(BAYES, stretch):
            reached = axis.sign_test(BAYES, stretch, stretch.high, ">=") if following else sp.true
            yield _interior(root, stretch, reached)
        if following and not (stretch.is_empty or following.is_empty) and axis.jumps(stretch, following):
            falls = axis.sign_test(BAYES, stretch, stretch.high, "<=")
            rises = axis.sign_test(BAYES, following, stretch.high, ">=")
            if axis.facts.possible(falls & rises):
                kink = Condition(falls & rises)
                yield Contender(((stretch.high, sp.true),), rises, (kink,), stretch, "an edge")


def _least(axis: Axis, own: Contender, candidates: list[Contender]) -> list[Condition]:
    """That no other local minimum, and neither end, has a smaller error."""
    known = axis.facts.assuming(*(test for test in sp.And.make_args(own.test) if not test.has(theta)))
    if axis.trend.never_falls is not None and known.holds(axis.trend.never_falls):
        return []
    error = axis.concrete(formulas.error(), own.stretch)
    ends = (axis.stretches[0].low, axis.stretches[-1].high)
    tests = [relation(error, "<=", axis.errors_at(end, formulas.error())) for end in ends]
    for rival in (candidate for candidate in candidates if candidate is not own):
        for value, applies in exclusive(rival.cases):
            exists = filled(applies & rival.test, {theta: value})
            theirs = axis.concrete(formulas.error(), rival.stretch).xreplace({theta: value})
            tests.append(sp.Not(exists) | relation(error, "<=", theirs))
    rivals = "every other local minimum, and " if len(candidates) > 1 else ""
    says = f"its nominal error is at most that of {rivals}both ends of the support"
    return [_unless_monotone(axis, sp.And(*tests), says)]


def _unless_monotone(axis: Axis, test: Boolean | None, says: str) -> Condition:
    monotone = axis.trend.never_falls
    if monotone in (None, sp.false):
        return Condition(test, says)
    either = monotone if test is None else monotone | test
    return Condition(either, says, monotone)


def _robust_reached(axis: Axis, stretch: Stretch, edge: Expr) -> Boolean:
    """θrs lies between θb and θl, and c(θ) grows from the one towards the other."""
    past_bayes, past_limit = (axis.sign_test(name, stretch, edge, ">=") for name in (BAYES, LIMITING))
    high, low = (axis.sign_test(ROBUST, stretch, edge, operation) for operation in (">=", "<="))
    return simplified((past_bayes & (past_limit | high)) | (past_limit & low), axis.facts)


def _either_side(
    axis: Axis, stretch: Stretch, left: Crossing, right: Crossing, reached: Boolean
) -> Contender:
    """Eq. 8 rises through its root left of θl and falls through the one on the right; θb picks the side."""
    side = _bayes_is_left(axis, stretch)
    side = side.canonical if side.is_Relational else side  # as a Piecewise will reword it
    exists = (side & sp.And(*left.exists)) | (sp.Not(side) & sp.And(*right.exists))
    if side in (sp.true, sp.false):
        cases = left.cases if side else right.cases
    else:
        cases = ((piecewise(left.cases), side), (piecewise(right.cases), sp.true))
    return replace(_interior(Crossing(cases, (exists,), left.method), stretch, reached), side=side)


def _bayes_is_left(axis: Axis, stretch: Stretch) -> Boolean:
    """θb < θl, given that θrs is in this stretch: the nominal error already rises at θl."""
    left: list[Boolean] = []
    right: list[Boolean] = []
    for edge, outer, before, after in ((stretch.low, 0, left, right), (stretch.high, -1, right, left)):
        if stretch is not axis.stretches[outer]:
            operation = ">=" if outer == 0 else "<="
            before.append(axis.sign_test(BAYES, stretch, edge, operation))
            after.append(axis.sign_test(LIMITING, stretch, edge, operation))
    inside = []
    if limit := axis.root(LIMITING, stretch):
        level = sp.log(axis.odds)
        for value, applies in exclusive(limit.cases):
            ratio = axis.standardised(stretch).log_ratio_at(value)
            # Where θl is in another stretch, this root may not be real.
            is_safe = len(axis.stretches) == 1 and len(limit.cases) == 1
            test = relation(ratio, ">", level) if is_safe else is_real_and_positive(ratio - level)
            inside.append(applies & test)
    return sp.Or(*left, sp.Not(sp.Or(*right)) & sp.Or(*inside))


def _most_robust(axis: Axis, own: Contender) -> list[Condition]:
    first, second, nominal = (axis.concrete(formula, own.stretch) for formula in (a, b, formulas.error()))
    regime = relation(nominal, "<=", eps_c) & (relation(eps_c, "<", first) | relation(eps_c, "<", second))
    regime &= beats_chance(axis.weights)
    if axis.trend.never_falls == sp.true:
        return [Condition(regime, IN_TRADEOFF)]
    test = None
    with suppress(NoForm):
        test = _bayes_for_worst_prior(axis, own)
    says = "no other threshold has a smaller error at its worst prior"
    return [Condition(regime, IN_TRADEOFF), _unless_monotone(axis, test, says)]


def _bayes_for_worst_prior(axis: Axis, own: Contender) -> Boolean | None:
    """Decidable where the ratio rises through any level at most once, and only the edges are rivals."""
    shared = [stretch for stretch in axis.stretches if stretch.is_shared]
    rising = [s for s in shared if axis.standardised(s).log_ratio.keys() - {frozenset()}]
    if any(stretch is not own.stretch for stretch in rising) or (rising and own.method == "an edge"):
        return None
    tests = []
    if rising:
        axis.root(BAYES, own.stretch)  # raises unless the rising root is unique
        standard = axis.standardised(own.stretch)
        tests.append(relation(standard.outside(as_expression(standard.log_ratio)).diff(theta), ">"))
    worst = axis.concrete(formulas.prior_at_demand(), own.stretch)
    # A tie will not do: the rival may lie on a flat stretch with θl, which then guarantees the demand.
    for edge in {end for stretch in axis.stretches for end in (stretch.low, stretch.high)} - {own.value}:
        first, second = (factored(axis.errors_at(edge, error)) for error in (a, b))
        tests.append(relation(formulas.error().xreplace({P: worst, a: first, b: second}), ">", eps_c))
    return sp.And(*tests)
