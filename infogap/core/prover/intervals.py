"""The sign of a formula in x on an interval where it is analytic: by rule, by roots, or by monotonicity."""

from functools import cached_property

import sympy as sp
from sympy import Expr

from infogap.core.calculus.limits import INFINITIES, Approach
from infogap.core.calculus.sampling import Sample, mp, spread, value_of
from infogap.core.effort import attempt
from infogap.core.language.atoms import unfold
from infogap.core.language.logic import x
from infogap.core.prover.parameters import Parameters
from infogap.core.prover.signs import sign_by_rule

_DERIVATIVES = 3  # how deep a sign is sought through monotonicity
_MAX_DEGREE = 60


class OpenInterval:
    def __init__(self, low: Expr, high: Expr, facts: Parameters) -> None:
        self.low, self.high, self.facts = low, high, facts
        self._signs: dict[tuple[Expr, bool], int | None] = {}

    @cached_property
    def ends(self) -> tuple[Approach, Approach]:
        return Approach(self.low, 1, self), Approach(self.high, -1, self)

    def points(self, values: Sample, count: int) -> list[Sample]:
        low, high = value_of(self.low, values), value_of(self.high, values)
        return [{**values, x: point} for point in spread(low, high, count)]

    def seen(self, formula: Expr, values: Sample | None = None, count: int = 7) -> int:
        """The sign at sample points, or 0 if they differ. It is the sign only of what has no zero here."""
        points = self.points(self.facts.witness if values is None else values, count)
        signs = {mp.sign(value) for value in (value_of(formula, point) for point in points) if value}
        return 1 if signs == {1} else -1 if signs == {-1} else 0

    def assume(self, formula: Expr, sign: int) -> None:
        self._signs |= {(side * formula, weak): side * sign for side in (1, -1) for weak in (False, True)}

    def sign(self, formula: Expr, *, weak: bool = False, depth: int = _DERIVATIVES) -> int | None:
        """The sign throughout, if it can be proved. A `weak` sign allows zeros."""
        if not formula.has(x):
            return self.facts.sign(formula)
        key = (formula, weak)
        if key not in self._signs:
            self._signs[key] = None
            self._signs[key] = self._sign(formula, weak, depth)
            if self._signs[key] is None and depth < _DERIVATIVES:
                return self._signs.pop(key)
        return self._signs[key]

    def _sign(self, node: Expr, weak: bool, depth: int) -> int | None:
        def sign(part: Expr, weak: bool = weak) -> int | None:
            return self.sign(part, weak=weak, depth=depth)

        if node.is_Pow and not node.exp.is_integer:  # it is analytic, so its base is positive
            return 1
        if isinstance(node, sp.sin | sp.cos):
            return self._sign_of_sine(node.args[0] + (0 if isinstance(node, sp.sin) else sp.pi / 2), depth)
        if not (node.is_Add or node == x):
            return sign_by_rule(node, sign, weak=weak)
        for side in (1, -1) if node.is_Add else ():
            terms = [_least(side * term) for term in node.args]
            constant = sp.Add(*(term for term in terms if not term.has(x)))
            terms = [term for term in terms if term.has(x)] + ([] if constant == 0 else [constant])
            if all(sign(term, True) == 1 for term in terms) and (weak or 1 in map(sign, terms)):
                return side
        return self._sign_of_sum(node, weak, depth)

    def _sign_of_sine(self, angle: Expr, depth: int) -> int | None:
        values = self.facts.witness
        turn = value_of(angle, self.points(values, 1)[0]) / mp.pi
        if not abs(turn) < 10**6:
            return None
        half_turns = int(mp.floor(turn))
        gaps = (angle - half_turns * sp.pi, (half_turns + 1) * sp.pi - angle)
        return (-1) ** (half_turns % 2) if all(self.sign(gap, depth=depth) == 1 for gap in gaps) else None

    def _sign_of_sum(self, node: Expr, weak: bool, depth: int) -> int | None:
        if (points := self.polynomial_zeros(node)) is not None:
            signs = {int(sp.sign(node.xreplace({x: point}))) for point in points}
            return signs.pop() if len(signs) == 1 and (weak or len(points) == 1) else None
        if node.is_Add and not node.is_polynomial(x):
            common = sp.factor_terms(sp.together(unfold(node, only_elementary=True)))
            if (
                common.is_Mul
                and common.args[0] != -1
                and (found := self.sign(common, weak=weak, depth=depth))
            ):
                return found
        if depth and (limits := self.monotone_limits(node, depth - 1)):
            rising = self.sign(node.diff(x), weak=True, depth=depth - 1) or 0
            low, high = (self.facts.sign(limit) for limit in limits)
            for side, start in ((1, low), (-1, high)) if rising else ():
                if start in (0, side * rising):
                    return side * rising
            if None not in (low, high) and (total := (low or 0) + (high or 0)):
                return 1 if total > 0 else -1
        factored = attempt(0.5, sp.factor, node)
        if factored is not None and (factored.is_Pow or factored.is_Mul):
            return self.sign(factored, weak=weak, depth=depth)
        return None

    def monotone_limits(self, node: Expr, depth: int = _DERIVATIVES) -> tuple[Expr, Expr] | None:
        """The limits at both ends of a formula that is proved to be monotone; nan for one not found."""
        if node.has(sp.Abs, sp.Piecewise, sp.Min, sp.Max, sp.sign):
            return None
        slope = sp.factor_terms(node.diff(x)).as_independent(x, as_Add=False)[1]
        if self.sign(slope, weak=True, depth=depth) is None:
            return None
        return self.ends[0].glimpse(node).limit, self.ends[1].glimpse(node).limit

    def polynomial_zeros(self, node: Expr) -> list[Expr] | None:
        """For a polynomial with rational numbers throughout, one point in each gap between its zeros here."""
        ends = [end for end in (self.low, self.high) if end not in INFINITIES]
        if node.free_symbols != {x} or not node.is_polynomial(x) or not all(end.is_Rational for end in ends):
            return None
        if any(power.exp > _MAX_DEGREE for power in node.atoms(sp.Pow) if power.has(x)):
            return None
        polynomial = sp.Poly(node, x)
        if not polynomial.domain.is_QQ and not polynomial.domain.is_ZZ:
            return None
        marked = (polynomial * sp.Poly(sp.Mul(*(x - end for end in ends)), x)).sqf_part()
        brackets = [bracket for bracket, _ in marked.intervals()]
        for i in range(len(brackets) - 1):
            while brackets[i][1] >= brackets[i + 1][0]:  # the roots are distinct, and each pass gains 2 bits
                for j in (i, i + 1):
                    s, t = brackets[j]
                    brackets[j] = marked.refine_root(s, t, eps=(t - s) / 4) if s < t else (s, t)
        flat = [end for bracket in brackets for end in bracket] or [sp.S.Zero] * 2
        flat = [flat[0] - 2, *flat, flat[-1] + 2] if brackets else flat
        points = [(s + t) / 2 for s, t in zip(flat[::2], flat[1::2], strict=True)]
        return [point for point in points if self.low < point < self.high]


def _least(term: Expr) -> Expr:
    """A lower bound for a multiple of a sine or a cosine; any other term as it is."""
    factor, wave = term.as_independent(x, as_Add=False)
    base, power = wave.as_base_exp()
    if not (isinstance(base, sp.sin | sp.cos) and power.is_Integer and power > 0):
        return term
    return term if power.is_even and factor.is_positive else -abs(factor)
