"""The limit of a formula at one end of a variable's range, with nothing guessed.

sympy's `limit` is only a guess. Here each step is continuity, arithmetic with ∞, or a bounded expansion.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.constants import guarded_call
from infogap.core.calculus.asymptotics import exact_limit
from infogap.core.calculus.expansions import ORDERS_TO_TRY, to_order
from infogap.core.calculus.limits import INFINITIES
from infogap.core.language.atoms import GammaP, GammaQ, unfold
from infogap.core.language.functions import traits
from infogap.core.language.logic import If, above_zero, between, negation_normal, replaced, x
from infogap.core.prover.differentiating import analytic_throughout
from infogap.core.prover.domains import needs
from infogap.core.prover.goals import Search, all_of
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.proof import Steps

_DEPTH = 3  # of comparisons of growth, one inside another
_AT_INFINITY: dict[type, Callable[[Expr], Expr]] = {
    sp.lowergamma: sp.gamma,
    sp.uppergamma: lambda _: sp.S.Zero,
    GammaP: lambda _: sp.S.One,
    GammaQ: lambda _: sp.S.Zero,
}


@dataclass(frozen=True)
class _Limit:
    """As `variable` tends to `end`, from above if `side` is 1. The formula must be analytic on the way."""

    variable: Symbol
    end: Expr
    side: int
    proves: Callable[[Boolean], bool]  # of the other variables
    sign_on_the_way: Callable[[Expr], int | None]

    def of(self, node: Expr, depth: int = _DEPTH) -> Expr | None:
        if not node.has(self.variable):
            return None if node.has(sp.nan) else node
        if node == self.variable:
            return self.end
        for method in (self._by_parts, self._by_expansion, self._by_growth):
            if (found := method(node, depth)) is not None and not found.has(sp.nan, sp.zoo):
                return found
        return None

    def _by_parts(self, node: Expr, depth: int) -> Expr | None:
        if isinstance(node, sp.Integral):  # the variable is in its ends alone
            ends = [self.of(end, depth) for end in node.limits[0][1:]]
            if ends[0] is None or ends[1] is None or sp.Tuple(*ends).has(*INFINITIES):
                return None
            whole = sp.Integral(node.function, (node.limits[0][0], *ends))
            closed = between(ends[0], node.limits[0][0], ends[1], strictly=False)
            is_defined = all(self.proves(If(closed, need.condition)) for need in needs(node.function))
            return None if not is_defined else sp.S.Zero if ends[0] == ends[1] else whole
        if node.is_Pow and node.exp.has(self.variable):
            power = sp.exp(node.exp * sp.log(node.base), evaluate=False)
            return self.of(power, depth) if self.sign_on_the_way(node.base) == 1 else None
        parts = [self.of(part, depth) for part in self._grouped(node)]
        limits = [part for part in parts if part is not None]
        if len(limits) < len(parts):
            return None
        infinite = [limit for limit in limits if limit in INFINITIES]
        if node.is_Add:
            return sp.Add(*(infinite or limits))
        if node.is_Mul:
            return sp.Mul(*map(self._sign, limits), sp.oo) if infinite else sp.Mul(*limits)
        if node.is_Pow and (infinite or limits[0] == 0):
            return self._power(node, limits[0])
        if isinstance(node, sp.log) and limits[0] in (0, sp.oo):
            return sp.oo if infinite else -sp.oo
        if node.func in _AT_INFINITY and limits[1] is sp.oo and not node.args[0].has(self.variable):
            return _AT_INFINITY[node.func](limits[0])
        if infinite:  # a monotone function has a limit, which sympy has in its tables
            value = unfold(node.func(*limits)).doit() if traits(node).trend and len(limits) == 1 else sp.nan
            return value if value in INFINITIES or not value.has(*INFINITIES) else None
        if node.func not in (sp.sign, sp.Piecewise) and all(map(self.proves, traits(node).domain(*limits))):
            return guarded_call(node.func, *limits)
        return None

    def _by_growth(self, node: Expr, depth: int) -> Expr | None:
        """For ∞ − ∞ and 0·∞ with parameters, which the expansions do not take."""
        if not depth or not (node.is_Add or node.is_Mul):
            return None
        if (opened := sp.expand(node, power_exp=False, power_base=False, log=False)) != node:
            return self.of(opened, depth - 1)
        limits = {part: self.of(part, depth - 1) for part in node.args}
        if None in limits.values():
            return None
        if node.is_Add:  # as a multiple of its largest term
            for term, limit in limits.items():
                shares = (sp.powsimp(part / term) for part in node.args)
                if limit in INFINITIES and (rest := self.of(sp.Add(*shares), depth - 1)) is not None:
                    return limit * self._sign(rest)
            return None
        # It tends to 0 if the logarithm of its size tends to −∞. The bounded factors may be left out of that.
        sizes = [
            self._log_of_size(factor)
            for factor, limit in limits.items()
            if limit in INFINITIES or (limit == 0 and isinstance(factor, sp.exp | sp.Pow | Symbol))
        ]
        return sp.S.Zero if self.of(sp.Add(*sizes), depth - 1) == -sp.oo else None

    def _log_of_size(self, factor: Expr) -> Expr:
        base, power = factor.as_base_exp()
        if base == sp.E:
            return power
        side = self._sign(limit) if (limit := self.of(base, 0)) in INFINITIES else self.sign_on_the_way(base)
        return power * sp.log((side or sp.nan) * base)

    def _grouped(self, node: Expr) -> Sequence[Expr]:
        """The terms or factors in the variable alone go together, for their expansions may cancel."""
        own = [part for part in node.args if part.free_symbols == {self.variable}]
        if not (node.is_Add or node.is_Mul) or len(own) < 2 or len(own) == len(node.args):
            return node.args
        return [node.func(*own), *(part for part in node.args if part not in own)]

    def _power(self, node: Expr, base: Expr) -> Expr:
        growth = self._sign(node.exp) * (-1 if base == 0 else 1)
        if growth != 1:
            return sp.S.Zero if growth == -1 else sp.nan
        if base is sp.oo or node.exp.is_even:
            return sp.oo
        return base if base == -sp.oo and node.exp.is_odd else sp.oo * (self.sign_on_the_way(node) or sp.nan)

    def _sign(self, value: Expr) -> Expr:
        if value in INFINITIES:
            return sp.sign(value)
        return next((sp.S(side) for side in (1, -1) if self.proves(above_zero(side * value, True))), sp.nan)

    def _by_expansion(self, node: Expr, depth: int) -> Expr | None:
        if node.free_symbols != {self.variable} or self.end.free_symbols:
            return None
        formula = replaced(node, {self.variable: x})
        for order in ORDERS_TO_TRY:
            with to_order(order):
                if (found := exact_limit(formula, self.end, self.side)) is not None:
                    return found
        return None


def limit_at(
    prover: Search, formula: Expr, variable: Symbol, end: Expr, side: int, way: Hypotheses
) -> tuple[Expr, Steps] | None:
    """A limit, with the proof that the formula is analytic all the way to it."""
    tests = analytic_throughout(formula, variable)
    steps = all_of(
        chain(
            [prover.defined(formula, way)],
            (prover.statement(negation_normal(test), way, 1) for test in tests),
        )
    )
    if steps is None:
        return None
    others = way.without(variable)

    def proves(condition: Boolean) -> bool:
        return prover.statement(negation_normal(condition), others, 1) is not None

    def sign_on_the_way(part: Expr) -> int | None:
        return found[0] if (found := prover.sign(part, way, 1)) else None

    limit = _Limit(variable, end, side, proves, sign_on_the_way).of(formula)
    return None if limit is None else (limit, steps)
