"""The three thresholds of a setting in closed form, and the trend of its likelihood ratio.

This is open-ended work, meant to be run in the worker. Results keep their atoms, and so survive pickling.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.language.rewriting import filled
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed import candidates
from infogap.derive.closed.axis import Axis
from infogap.derive.closed.candidates import Contender, piecewise
from infogap.derive.closed.changing import Change, change_of_axis
from infogap.derive.closed.crossings import exclusive, pruned
from infogap.derive.closed.monotone import UNDECIDED
from infogap.derive.closed.simplifying import plainest, simplified, unwrapped
from infogap.derive.closed.solutions import Condition, Equation, Solved, Trend, odds, y
from infogap.derive.closed.stretches import cuttings, smooth_piece
from infogap.derive.closed.sums import NoForm
from infogap.derive.notation import P, eps_c, theta
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import BAYES, LIMITING, ROBUST
from infogap.derive.paper.setting import Setting

_CANDIDATES = {BAYES: candidates.bayes, LIMITING: candidates.limiting, ROBUST: candidates.robust}


def threshold(setting: Setting, name: str, known: tuple[Boolean, ...] = ()) -> Solved:
    """`known` says more about the setting's symbols."""
    try:
        facts, assumed, axes = _axes(setting, known, name == LIMITING)
    except NoForm as reason:
        return Solved(None, note=str(reason) or "none found")

    def on(changed: tuple[Change, Axis] | None) -> Solved:
        if changed is None:
            return _on_axes(name, facts, assumed, axes)
        return _carried_back(
            _on_axes(name, facts, assumed, [changed[1]]), changed[0], _without(assumed, facts)
        )

    changed = _changed(axes[0]) if len(axes) == 1 else None
    solved = on(changed)
    # The other axis is worth its time only for the one equation that most pairs can solve.
    if solved.value is None and name == BAYES and len(axes) == 1:
        other = None if changed else _changed(axes[0], True)
        if other != changed and (second := on(other)).value is not None:
            return second
    return solved


def _on_axes(name: str, facts: Assumptions, assumed: Boolean, axes: list[Axis]) -> Solved:
    equations = tuple(dict.fromkeys(equation for axis in axes for equation in axis.equations(name)))
    try:
        found = [(axis, _CANDIDATES[name](axis)) for axis in axes]
    except NoForm:
        return Solved(None, equations=equations, note="none found")
    if name == BAYES:
        found = [(axis, places or [_best_end(axis)]) for axis, places in found]
    found = [(axis, places) for axis, places in found if places]
    if not found:
        return Solved(None, equations=equations, note="none found: no demand has a stationary threshold")
    chosen = [_chosen(axis, places) for axis, places in found]
    orders = [axis.order for axis, _ in found]
    by_order = list(zip(chosen, orders, strict=True))
    value = piecewise(pruned([(solved.value, order) for solved, order in by_order], facts))
    conditions = chosen[0].conditions
    if len(axes) > 1:
        each = (applies & solved.test for solved, applies in exclusive(by_order))
        conditions = (Condition(simplified(sp.Or(*orders), facts)), *_summary(sp.Or(*each), chosen))
    note = " or ".join(dict.fromkeys(place.method for _, places in found for place in places))
    conditions = tuple(
        c for c in (*map(Condition, sp.ordered(sp.And.make_args(assumed))), *conditions) if c.test != sp.true
    )
    ends = (end for axis in axes for end in (axis.stretches[0].low, axis.stretches[-1].high))
    rivals = (*(place.value for _, places in found for place in places), *ends) if name == BAYES else ()
    sides = {place.side for _, places in found for place in places} - {sp.true, sp.false}
    return Solved(value, conditions, equations, note, rivals, tuple(sides))


def trend(setting: Setting, known: tuple[Boolean, ...] = ()) -> Trend:
    try:
        facts, assumed, axes = _axes(setting, known, False)
    except NoForm:
        return UNDECIDED
    axes = [changed[1]] if len(axes) == 1 and (changed := _changed(axes[0])) else axes
    given = _without(assumed, facts)

    def anywhere(tests: list[Boolean | None]) -> Boolean | None:
        cases = [axis.order & test for axis, test in zip(axes, tests, strict=True) if test is not None]
        return plainest(assumed & sp.Or(*cases), given) if cases else None

    rises, never_falls = ([getattr(axis.trend, name) for axis in axes] for name in ("rises", "never_falls"))
    # An order that was assumed away, or a tie between breaks, may be monotone too.
    is_exact = all(axis.trend.is_exact for axis in axes) and assumed == sp.true and len(axes) == 1
    return Trend(anywhere(rises), anywhere(never_falls), is_exact)


@lru_cache(maxsize=8)
def _axes(
    setting: Setting, known: tuple[Boolean, ...], for_tails: bool
) -> tuple[Assumptions, Boolean, list[Axis]]:
    laws = (setting.class1, setting.class2)
    if for_tails and not any(map(smooth_piece, laws)):
        return _axes(setting, known, False)
    # No demand of the trade-off regime reaches either weight, because the limiting error does not.
    demand = [relation(eps_c, ">"), *(relation(eps_c, "<", weight) for weight in setting.weights)]
    demand.append(candidates.beats_chance(setting.weights))
    facts = Assumptions(relation(P, "<", sp.S.One), *demand, *known, *laws[0].conditions, *laws[1].conditions)
    assumed, found = cuttings(laws, facts, for_tails)
    if not found or not all(cutting.stretches for cutting in found):
        raise NoForm
    return facts.assuming(*sp.And.make_args(assumed)), assumed, [Axis(setting, cutting) for cutting in found]


@lru_cache(maxsize=8)
def _changed(axis: Axis, even_if_evident: bool = False) -> tuple[Change, Axis] | None:
    change = change_of_axis(axis.cutting, even_if_evident=even_if_evident)
    return None if change is None else (change, Axis(axis.setting, change.cutting))


def _carried_back(inner: Solved, change: Change, facts: Assumptions) -> Solved:
    """A threshold of the new axis as one of the old."""
    equations = tuple(
        Equation(
            filled(own.zero, {theta: y}),
            filled(theta if own.y is None else own.y, {theta: change.function}),
            *map(change.back, (own.low, own.high)),
        )
        for own in inner.equations
    )
    if inner.value is None:
        return replace(inner, equations=equations)
    if change.obstacle is not None:
        note = "y has one, but no inverse was found for the function that y stands for"
        return Solved(None, equations=equations, note=note)
    conditions = []
    for own in inner.conditions:
        test = None if own.test is None else change.test_back(own.test, inner.value)
        if own.says or test is None:
            conditions.append(replace(own, test=test))
        elif not facts.holds(test):
            conditions.append(candidates.brief(unwrapped(test, facts) if test.is_Relational else test))
        facts = facts if own.says or test is None else facts.assuming(test)
    return replace(
        inner,
        value=change.back(inner.value),
        conditions=tuple(conditions),
        equations=equations,
        note=f"{inner.note}, after a change of axis",
        rivals=tuple(map(change.back, inner.rivals)),
        inner=inner,
    )


def _without(assumed: Boolean, facts: Assumptions) -> Assumptions:
    """What holds anyway. The order assumed of the breaks must stay among a formula's conditions."""
    return Assumptions(*facts.given - set(sp.And.make_args(assumed)))


def _chosen(axis: Axis, places: list[Contender]) -> Solved:
    """One formula from several candidates."""
    if len(places) > 1 and not any(place.value.free_symbols or place.test.has(odds) for place in places):
        places = _constants(places)
    indices = pruned([(sp.S(index), place.reached) for index, place in enumerate(places)], axis.facts)
    indices = indices or [(sp.S(len(places) - 1), sp.true)]
    cases = [(places[index], test) for index, test in indices]
    kept, value = [place for place, _ in cases], piecewise([(place.value, test) for place, test in cases])
    if len(kept) == 1:
        return Solved(value, _needed(kept[0].conditions, value, axis.facts))
    test = sp.Or(*(applies & place.test for place, applies in exclusive(cases)))
    is_complete = not any(place.conditions for place in kept)
    if is_complete or (sp.count_ops(test) < 60 and not test.has(theta) and axis.facts.holds(test)):
        return Solved(value)
    return Solved(value, _summary(test, kept))


def _needed(conditions: tuple[Condition, ...], value: Expr, facts: Assumptions) -> tuple[Condition, ...]:
    """Without those that follow from the ones before."""
    kept = []
    for condition in conditions:
        if condition.test is not None and not condition.says:
            test = condition.test if value.has(sp.Piecewise) else filled(condition.test, {theta: value})
            if facts.holds(test):
                continue
            condition = condition if condition.test.has(theta) else Condition(plainest(test, facts))
            facts = facts.assuming(test)
        kept.append(condition)
    return tuple(kept)


def _constants(places: list[Contender]) -> list[Contender]:
    """Where the candidates are plain numbers, each can be chosen by its own full conditions."""
    return [replace(place, reached=filled(place.test, {theta: place.value})) for place in places]


def _summary(test: Boolean, parts: Sequence[Solved | Contender]) -> tuple[Condition, ...]:
    """The conditions of several cases: one exact test, and each thing that they say, once."""
    conditions = [condition for part in parts for condition in part.conditions]
    said = {(c.says, c.unless): c for c in conditions if c.says and c.says not in candidates.LOCAL}
    untested = {condition.says for condition in conditions if condition.test is None}
    rest = (replace(c, test=None if c.says in untested else test) for c in said.values())
    return (Condition(test, candidates.OWN_PLACE), *rest) if conditions else ()


def _best_end(axis: Axis) -> Contender:
    """With no local minimum inside, it is best to put everything in one class."""
    low, high = axis.stretches[0].low, axis.stretches[-1].high
    first, second = (axis.errors_at(end, formulas.error()) for end in (low, high))
    cases: list[tuple[Expr, Boolean]] = [(low, relation(first, "<=", second)), (high, sp.true)]
    return Contender(
        tuple(pruned(cases, axis.facts)), sp.true, (), axis.stretches[0], "an end of the support"
    )
