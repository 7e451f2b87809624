"""A formula cut into sections on each of which it is analytic: at kinks, jumps, poles and branch points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import sympy as sp
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.calculus.limits import INFINITIES
from infogap.core.calculus.sampling import value_of
from infogap.core.effort import attempt
from infogap.core.language.functions import singularities
from infogap.core.language.printing import shown, written
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.parameters import Parameters, throughout
from infogap.derive.notation import x
from infogap.errors import InputError

MAX_SECTIONS = 100
KINKS = (sp.Abs, sp.sign, sp.Piecewise, sp.Min, sp.Max)
_DERIVATIVES = 2
_SAMPLES = 60


@dataclass(frozen=True)
class Section:
    interval: OpenInterval
    formula: Expr

    def split(self, point: Expr) -> tuple["Section", "Section"]:
        low, high, facts = self.interval.low, self.interval.high, self.interval.facts
        left, right = OpenInterval(low, point, facts), OpenInterval(point, high, facts)
        return Section(left, self.formula), Section(right, self.formula)


class _Cut(Exception):
    """The interval must be split at this point first."""


def sections_of(formula: Expr, low: Expr, high: Expr, facts: Parameters) -> list[Section]:
    """In rising order. A kink whose place has no closed form stays inside its section."""
    sections: list[Section] = []
    waiting = [(low, high)]
    while waiting:
        interval, claimed = OpenInterval(*waiting.pop(), facts), len(facts.claims)
        try:
            sections.append(Section(interval, _resolved(formula, interval)))
        except _Cut as cut:
            del facts.claims[claimed:]
            waiting += [(cut.args[0], interval.high), (interval.low, cut.args[0])]
        if len(sections) + len(waiting) > MAX_SECTIONS:
            raise InputError(f"a typed formula is limited to {MAX_SECTIONS} pieces")
    return sections


def zeros_inside(formula: Expr, interval: OpenInterval) -> Iterator[Expr]:
    """Those that have a closed form. Where the parameters decide, a zero is first assumed to be inside."""
    facts = interval.facts
    for root in attempt(1, _roots, formula, interval) or ():
        gaps = [end.side * (root - end.point) for end in interval.ends if end.point not in INFINITIES]
        if not {0, -1} & {*map(facts.sign, gaps)} and all(facts.settle(gap) > 0 for gap in gaps):
            yield root


def singular_parts(formula: Expr) -> Iterator[tuple[Expr, bool]]:
    """Each part in x that must not vanish for a formula to be analytic, and whether it must be positive."""
    return (pair for node in sp.preorder_traversal(formula) for pair in singularities(node) if pair[0].has(x))


def is_below(left: Expr, right: Expr, sign_of: Callable[[Expr], int | None]) -> bool:
    """Whether left < right is known. Either may be infinite."""
    if left in INFINITIES or right in INFINITIES:
        return left != right and (left == -sp.oo or right == sp.oo)
    return sign_of(right - left) == 1


def switches(formula: Expr) -> list[Expr]:
    """The parts at whose zeros a formula can jump. All other functions are continuous where defined."""
    gaps = {test.lhs - test.rhs for test in formula.atoms(Relational)}
    return list(sp.ordered(gaps | {call.args[0] for call in formula.atoms(sp.sign)}))


def _roots(formula: Expr, interval: OpenInterval) -> list[Expr]:
    factors = sp.Mul.make_args(sp.together(formula).as_numer_denom()[0])
    bases = [factor.base if factor.is_Pow else factor for factor in factors]
    roots: list[Expr] = []
    for base in bases:
        if not base.has(x) or interval.sign(base) or base.has(*KINKS):
            continue
        if base.has(sp.sin, sp.cos, sp.tan):
            found = sp.solveset(base, x, sp.Interval.open(interval.low, interval.high))
            roots += found if isinstance(found, sp.FiniteSet) else []
        elif base.is_polynomial(x):
            roots += sp.roots(base, x, cubics=False, quartics=False)
        else:
            roots += sp.solve(base, x)
    return [root for root in roots if root.is_extended_real or (1 / root).is_extended_real or _is_ratio(root)]


def _is_ratio(root: Expr) -> bool:
    return bool(root.free_symbols) and root.is_rational_function() and not root.has(sp.I)


def _resolved(node: Expr, interval: OpenInterval) -> Expr:
    """With the case that applies here in place of each kink. It raises _Cut at a change or a singularity."""
    if not node.args or not node.has(x):
        return node
    if isinstance(node, sp.Piecewise):
        for index, (value, test) in enumerate(node.args):
            holds = _truth(test, interval)
            if holds == sp.true:
                return _resolved(value, interval)
            if holds != sp.false:
                return sp.Piecewise(*node.args[index:])
        return sp.S.Zero
    parts = [_resolved(part, interval) for part in node.args]
    if isinstance(node, sp.Abs | sp.sign) and (side := _side(parts[0], interval)) is not None:
        return sp.S(side) if isinstance(node, sp.sign) else parts[0] if side > 0 else _negated(parts[0])
    if isinstance(node, sp.Min | sp.Max):
        for first, second in combinations(parts, 2):
            if first in parts and second in parts and (side := _side(first - second, interval)) is not None:
                parts.remove(second if (side > 0) == isinstance(node, sp.Max) else first)
    node = node.func(*parts)
    if node.has(sp.zoo, sp.nan, sp.I):
        raise InputError(f"the formula is not a real number {between(interval)}")
    for inner, positive in singularities(node):
        if inner.has(x):
            side = _side(inner, interval, "root" if positive else "divisor")
        else:
            side = interval.facts.sign(inner) or 1
        if positive and side is not None and side <= 0:
            raise InputError(f"{written(node)} is not a real number {between(interval)}")
        if side is None and not inner.has(*KINKS):
            interval.facts.claims.append(
                throughout((sp.Gt if positive else sp.Ne)(inner, 0), interval.low, interval.high)
            )
    return node


def _truth(test: Boolean, interval: OpenInterval) -> Boolean:
    """The test, with each comparison decided that has one truth value at all but isolated points."""
    decided = {}
    for relation in sorted(test.atoms(Relational), key=sp.default_sort_key):
        gap = _resolved(relation.lhs - relation.rhs, interval)
        if relation.rel_op in ("==", "!=") and gap.has(x):
            side = 1 if _has_isolated_zeros(gap, interval) else None
        else:
            side = _side(gap, interval)
        if side is not None:
            decided[relation] = relation.func(side, 0)
    return test.xreplace(decided)


def _has_isolated_zeros(formula: Expr, interval: OpenInterval) -> bool:
    """True if it is analytic and not 0 throughout. A derivative may show that for all parameters."""
    if formula.has(*KINKS):
        return False
    for order in range(_DERIVATIVES + 1):
        derivative = formula.diff(x, order)
        if not derivative.has(x):
            return interval.facts.settle(derivative) != 0
        if derivative.free_symbols == {x}:
            points = interval.points(interval.facts.witness, _SAMPLES)
            return any(abs(value_of(derivative, point)) > 0 for point in points)
        if interval.sign(derivative):
            return True
    return False


def _side(
    formula: Expr, interval: OpenInterval, purpose: Literal["kink", "root", "divisor"] = "kink"
) -> int | None:
    """The sign of a formula here: proved, or else seen at samples and claimed. None if it changes."""
    facts = interval.facts
    if not formula.has(x):
        return facts.settle(formula)
    if (sign := interval.sign(formula)) is not None:
        return sign
    if facts.symbols and purpose != "kink" and (limits := attempt(2, interval.monotone_limits, formula)):
        # A monotone divisor keeps its sign if both limits have it, which is a plainer condition than most.
        sign = 1 if purpose == "root" else next(filter(None, map(facts.sign, limits)), 1)
        if sp.nan not in limits and all(facts.settle(sign * limit) >= 0 for limit in limits):
            interval.assume(formula, sign)
            return sign
    for root in zeros_inside(formula, interval):
        raise _Cut(root)
    if formula.has(*KINKS) or (purpose == "kink" and not facts.symbols):  # quadrature needs no guess
        return None
    seen = [sign for values in facts.witnesses if (sign := interval.seen(formula, values, _SAMPLES))]
    if not seen:
        return None
    sign = 1 if purpose == "root" and facts.symbols else seen[0]
    facts.claims.append(throughout(sp.Gt(sign * formula, 0), interval.low, interval.high))
    interval.assume(formula, sign)
    return sign


def _negated(formula: Expr) -> Expr:
    """With the sign taken into a sum, so that |x − m|/s becomes (m − x)/s."""
    factors = sp.Mul.make_args(formula)
    total = next((factor for factor in factors if factor.is_Add and factor.has(x)), None)
    return -formula if total is None else sp.Mul(*(-part if part == total else part for part in factors))


def between(interval: OpenInterval) -> str:
    return f"between {shown(interval.low)} and {shown(interval.high)}"
