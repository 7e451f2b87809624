"""Inequalities by calculus in one variable at a time: a formula that starts at 0 and rises is positive.

To make the derivative simpler than the formula, a transcendental term is first isolated, or logarithms taken.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from infogap.core.balls.exact import exactly_at
from infogap.core.language.branching import case_in
from infogap.core.language.factoring import factors_of, with_masks
from infogap.core.language.logic import rising
from infogap.core.language.printing import abridged, plain_text
from infogap.core.prover.ends import limit_at
from infogap.core.prover.goals import Inequality, Search, all_of, first_of
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.landmarks import landmarks
from infogap.core.prover.proof import CALCULUS, Steps

_MAX_FORMS = 4


def by_calculus(prover: Search, goal: Inequality, depth: int) -> Steps | None:
    def in_variable(variable: Symbol) -> Steps | None:
        if not _is_differentiable(goal.formula, variable):
            return None
        if (found := _interior(prover, goal, variable, depth)) is None:
            return None
        at_ends, inside = found
        forms = islice(_forms(prover, inside, variable, depth), _MAX_FORMS)
        attempts = (_by_shape(prover, inside, variable, form, depth) for form in forms)
        steps = first_of(chain(attempts, _by_cuts(prover, inside, variable, depth)))
        if steps is None or not at_ends:
            return steps
        return prover.step(
            goal, at_ends + steps, CALCULUS, f"the ends of the range of {variable}, and what is between"
        )

    # A variable that occurs least is the likeliest to have a simple derivative.
    return first_of(map(in_variable, sorted(goal.variables, key=goal.formula.count)))


def _is_differentiable(formula: Expr, variable: Symbol) -> bool:
    integrands = [integral.function for integral in formula.atoms(sp.Integral)]
    if any(each.has(variable) or case_in(each) is not None for each in integrands):
        return False
    return not formula.diff(variable).has(sp.Derivative, sp.Subs, sp.meijerg)


def _interior(
    prover: Search, goal: Inequality, variable: Symbol, depth: int
) -> tuple[Steps, Inequality] | None:
    """The proof at each end that the variable can reach, and the goal that is left between the ends."""
    steps: Steps = ()
    for bound in (bound for side in goal.known.bounds(variable) for bound in side if not bound.is_strict):
        if (there := prover.at(goal, variable, bound.value, depth)) is None:
            return None
        steps, goal = steps + there, goal.but(goal.formula, goal.known.opened(bound))
    return steps, goal


class _Form(NamedTuple):
    """A formula with the sign of the goal's, and the proof of that, which is sought only if it is needed."""

    formula: Expr
    justify: Callable[[], Steps | None] = tuple
    how: str = ""


def _forms(prover: Search, goal: Inequality, variable: Symbol, depth: int) -> Iterator[_Form]:
    masked, meanings = with_masks(goal.formula)
    known = goal.known
    terms = [mask for mask, term in meanings.items() if term.has(variable) and not _is_algebraic(term)]
    forms = []
    for mask in sorted(terms, key=lambda each: -sp.count_ops(meanings[each])):
        if (cofactor := masked.diff(mask)).has(mask):
            continue
        cofactor, rest = cofactor.xreplace(meanings), masked.xreplace({mask: sp.S.Zero}).xreplace(meanings)
        side, term = -1 if known.seems_negative(cofactor) else 1, meanings[mask]
        if known.seems_negative(side * cofactor):
            continue
        if isinstance(term, sp.exp | sp.gamma | sp.Pow):
            forms += _in_logarithms(prover, goal, side, (side * cofactor * term, -side * rest), depth)
        elif cofactor.has(variable):
            justify = partial(_signs, prover, goal, [side * cofactor], side * (term + rest / cofactor), depth)
            forms.append(
                _Form(side * (term + rest / cofactor), justify, f"isolating {abridged(plain_text(term))}")
            )
    yield from {form.formula: form for form in (*forms, _Form(goal.formula))}.values()


def _is_algebraic(term: Expr) -> bool:
    return bool(term.is_Symbol or (term.is_Pow and term.exp.is_Rational))


def _in_logarithms(
    prover: Search, goal: Inequality, side: int, products: tuple[Expr, Expr], depth: int
) -> list[_Form]:
    """For a goal side·(p − q) > 0, where p and q are products of factors that keep their signs."""
    total, positives = sp.S.Zero, []
    for product, direction in zip(products, (side, -side), strict=True):
        number, powers = factors_of(product)
        for base, power in powers:
            turn = -1 if goal.known.seems_negative(base) else 1
            number *= turn ** abs(power)
            positives.append(turn * base)
            total += direction * power * _logarithm(turn * base, positives)
        if number <= 0 or any(map(goal.known.seems_negative, positives)):
            return []
        total += direction * sp.log(number)
    return [_Form(total, partial(_signs, prover, goal, positives, total, depth), "taking logarithms")]


def _logarithm(positive: Expr, positives: list[Expr]) -> Expr:
    """Whatever else must be positive for this spelling is added to `positives`."""
    if isinstance(positive, sp.exp):
        return positive.args[0]
    if isinstance(positive, sp.gamma):
        return sp.loggamma(positive.args[0], evaluate=False)
    if positive.is_Pow:
        positives.append(positive.base)
        return positive.exp * _logarithm(positive.base, positives)
    return sp.log(positive)


def _signs(
    prover: Search, goal: Inequality, positives: Sequence[Expr], form: Expr, depth: int
) -> Steps | None:
    """That each of some formulas is defined and positive, and that the form is defined."""

    def attempts() -> Iterator[Steps | None]:
        for each in positives:
            yield prover.defined(each, goal.known, like=goal.formula)
            yield prover.positive(Inequality(each, True, goal.known), depth - 1)
        yield prover.defined(form, goal.known, like=goal.formula)

    return all_of(attempts())


def _by_shape(prover: Search, goal: Inequality, variable: Symbol, form: _Form, depth: int) -> Steps | None:
    formula, known = form.formula, goal.known
    slope = formula.diff(variable)
    attempts = [
        partial(_by_slope, prover, goal.but(formula), variable, side, depth)
        for side in (1, -1)
        if not known.seems_negative(side * slope)
    ]
    if not attempts and not known.seems_negative(-slope.diff(variable)):
        attempts.append(partial(_by_concavity, prover, goal.but(formula), variable, depth))
    if not attempts or (before := form.justify()) is None:
        return None
    steps = first_of(attempt() for attempt in attempts)
    return prover.step(goal, before + steps, CALCULUS, form.how) if steps and form.how else steps


def _by_slope(prover: Search, goal: Inequality, variable: Symbol, side: int, depth: int) -> Steps | None:
    """It grows away from one end of the variable's range, and is not negative there."""
    near, far = ([bound.value for bound in bounds] for bounds in goal.known.bounds(variable)[::side])
    others, slope = goal.known.without(variable), side * goal.formula.diff(variable)
    for end in near or [-side * sp.oo]:
        # The way from that end to any point of the range. It may cross a hypothesis that is not a bound.
        way = way_between(others, variable, *([end], far)[::side])
        if way.seems_negative(slope):
            continue
        if (found := _finite_limit(prover, goal.formula, variable, end, side, way)) is None:
            continue
        limit, steps = found
        for is_strict_at_end in (False, True) if goal.strict else (False,):
            parts = (
                Inequality(limit, is_strict_at_end, others),
                Inequality(slope, goal.strict and not is_strict_at_end, way),
            )
            if (proofs := _all_positive(prover, parts, depth)) is not None:
                direction = "rises" if side > 0 else "falls"
                how = f"its derivative: it {direction} with {variable}, and {_tending(variable, end, limit)}"
                return prover.step(goal, steps + proofs, CALCULUS, how)
    return None


def _by_concavity(prover: Search, goal: Inequality, variable: Symbol, depth: int) -> Steps | None:
    """It is concave, and not negative at either end."""
    lows, highs = ([bound.value for bound in bounds] for bounds in goal.known.bounds(variable))
    ends = (*lows, -sp.oo)[0], (*highs, sp.oo)[0]
    others = goal.known.without(variable)
    way, steps, limits = way_between(others, variable, ends[:1], ends[1:]), list[Steps | None](), []
    for end, side in zip(ends, (1, -1), strict=True):
        if not (found := _finite_limit(prover, goal.formula, variable, end, side, way)):
            return None
        limits.append(_tending(variable, end, found[0]))
        steps += [found[1], prover.positive(Inequality(found[0], False, others), depth - 1)]
    if None not in steps:
        steps.append(_all_positive(prover, [goal.but(-goal.formula.diff(variable, 2), way)], depth))
    return prover.step(goal, all_of(steps), CALCULUS, f"concavity in {variable}: it {', and '.join(limits)}")


def _all_positive(prover: Search, parts: Sequence[Inequality], depth: int) -> Steps | None:
    """The last is a derivative, whose formula may lack a value where the function is smooth."""
    if (proofs := all_of(prover.positive(part, depth - 1) for part in parts)) is None:
        return None
    return None if prover.defined(parts[-1].formula, parts[-1].known) is None else proofs


def way_between(
    others: Hypotheses, variable: Symbol, lows: Sequence[Expr], highs: Sequence[Expr]
) -> Hypotheses:
    above = (rising(low, variable) for low in lows if low != -sp.oo)
    return others.plus(*above, *(rising(variable, high) for high in highs if high != sp.oo))


def _tending(variable: Symbol, end: Expr, limit: Expr) -> str:
    return f"tends to {abridged(plain_text(limit))} as {variable} → {plain_text(end)}"


def _finite_limit(
    prover: Search, formula: Expr, variable: Symbol, end: Expr, side: int, way: Hypotheses
) -> tuple[Expr, Steps] | None:
    found = limit_at(prover, formula, variable, end, side, way)
    return None if found is None or found[0] in (sp.oo, -sp.oo) else found


def _by_cuts(prover: Search, goal: Inequality, variable: Symbol, depth: int) -> Iterator[Steps | None]:
    """Each side of a point at which the formula touches 0 or turns."""
    known = goal.known
    for point in landmarks(goal.formula, variable):
        if not (known.seems_negative(variable - point) and known.seems_negative(point - variable)):
            continue
        there = [exactly_at(each, {variable: point}) for each in (goal.formula, goal.formula.diff(variable))]
        if all(known.seems_negative(-(each**2)) for each in there):
            continue

        def attempts(point: Expr = point) -> Iterator[Steps | None]:
            yield prover.defined(point, known, like=goal.formula)
            yield prover.at(goal, variable, point, depth)
            for side in (rising(point, variable), rising(variable, point)):
                yield prover.positive(goal.but(goal.formula, known.plus(side)), depth)

        yield prover.step(
            goal, all_of(attempts()), CALCULUS, f"the two sides of {variable} = {plain_text(point)}"
        )
