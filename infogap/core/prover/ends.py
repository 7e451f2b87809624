"""The limit of a formula at one end of a variable's range, with nothing guessed.

sympy's `limit` is only a guess. Here each step is continuity, arithmetic with ∞, or a bounded expansion.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.constants import ball, guarded_call
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.core.calculus.asymptotics import Coefficient, approach, expand, to_order
from infogap.core.language.atoms import unfold
from infogap.core.language.functions import traits
from infogap.core.language.logic import above_zero, replaced, x
from infogap.core.prover.domains import needs
from infogap.errors import Undecided

_INFINITIES = (sp.oo, -sp.oo)


@dataclass(frozen=True)
class Limit:
    """As `variable` tends to `end`, from above if `side` is 1. The formula must be analytic on the way."""

    variable: Symbol
    end: Expr
    side: int
    proves: Callable[[Boolean], bool]  # of the other variables
    sign_on_the_way: Callable[[Expr], int | None]

    def of(self, node: Expr) -> Expr | None:
        if not node.has(self.variable):
            return node
        if node == self.variable:
            return self.end
        found = self._by_parts(node)
        return self._by_expansion(node) if found is None or found.has(sp.nan, sp.zoo) else found

    def _by_parts(self, node: Expr) -> Expr | None:
        if isinstance(node, sp.Integral):  # the variable is in its ends alone
            ends = [self.of(end) for end in node.limits[0][1:]]
            if ends[0] is None or ends[1] is None or sp.Tuple(*ends).has(*_INFINITIES):
                return None
            whole = sp.Integral(node.function, (node.limits[0][0], *ends))
            is_defined = all(self.proves(need.condition) for need in needs(whole))
            return None if not is_defined else sp.S.Zero if ends[0] == ends[1] else whole
        if node.is_Pow and node.exp.has(self.variable):
            return self.of(sp.exp(node.exp * sp.log(node.base), evaluate=False))
        parts = [self.of(part) for part in self._grouped(node)]
        limits = [part for part in parts if part is not None]
        if len(limits) < len(parts):
            return None
        infinite = [limit for limit in limits if limit in _INFINITIES]
        if node.is_Add:
            return sp.Add(*(infinite or limits))
        if node.is_Mul:
            return sp.Mul(*map(self._sign, limits), sp.oo) if infinite else sp.Mul(*limits)
        if node.is_Pow and (infinite or limits[0] == 0):
            return self._power(node, limits[0])
        if isinstance(node, sp.log) and limits[0] in (0, sp.oo):
            return sp.oo if infinite else -sp.oo
        if infinite:  # a monotone function has a limit, which sympy has in its tables
            value = unfold(node.func(*limits)).doit() if traits(node).trend and len(limits) == 1 else sp.nan
            return value if value in _INFINITIES or not value.has(*_INFINITIES) else None
        if node.func not in (sp.sign, sp.Piecewise) and all(map(self.proves, traits(node).domain(*limits))):
            return guarded_call(node.func, *limits)
        return None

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
        return sp.oo * (self.sign_on_the_way(node) or sp.nan)

    def _sign(self, value: Expr) -> Expr:
        if value in _INFINITIES:
            return sp.sign(value)
        return next((sp.S(side) for side in (1, -1) if self.proves(above_zero(side * value, True))), sp.nan)

    def _by_expansion(self, node: Expr) -> Expr | None:
        if node.free_symbols != {self.variable} or self.end.free_symbols:
            return None
        formula = replaced(node, {self.variable: x})
        for order in (3, 6):
            with suppress(Undecided), working(FIRST_BITS), to_order(order):
                found = expand(
                    formula, approach(self.end, self.side), lambda c: Coefficient(ball(c), c)
                ).limit()
                if found.exact is not None:
                    return found.exact
        return None
