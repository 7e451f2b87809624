"""What is assumed of some parameters, and quick answers on what follows. None of them is ever wrong."""

from functools import lru_cache

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.balls.signs import sign
from infogap.core.prover.signs import sign_by_rule


class Assumptions:
    def __init__(self, *given: Boolean) -> None:
        self.given = frozenset(given) - {sp.true}

    def assuming(self, *more: Boolean) -> "Assumptions":
        return Assumptions(*self.given, *more)

    def holds(self, claim: Boolean) -> bool:
        """True if the claim is proved. False means only that it was not."""
        return claim == sp.true or (claim != sp.false and _excludes(self.given, sp.Not(claim)))

    def possible(self, claim: Boolean) -> bool:
        """False if the claim is refuted."""
        return claim != sp.false and (claim == sp.true or not _excludes(self.given, claim))

    def sign(self, value: Expr) -> int | None:
        """-1, 0 or 1, if the assumptions settle it."""
        return _sign(self.given, value)


@lru_cache(maxsize=1 << 14)
def _sign(given: frozenset[Boolean], value: Expr) -> int | None:
    if not value.free_symbols:
        return sign(value)
    if value.is_positive or value.is_negative:
        return 1 if value.is_positive else -1
    if (found := sign_by_rule(value, lambda part, _: _sign(given, part))) is not None:
        return found
    for side, opposite in ((1, "<="), (-1, ">="), (0, "!=")):
        if _excludes(given, relation(value, opposite)):
            return side
    return None


@lru_cache(maxsize=1 << 14)
def _excludes(given: frozenset[Boolean], claim: Boolean) -> bool:
    from infogap.core.prover.smt import is_absurd  # a formula with no symbols need not wait for Z3 to load

    return is_absurd([*_in_order(given), claim])


@lru_cache(maxsize=1024)
def _in_order(given: frozenset[Boolean]) -> list[Boolean]:
    """Z3's search depends on the order. A condition on an infinity says nothing that it can use."""
    return [claim for claim in sp.ordered(given) if not claim.has(sp.oo, -sp.oo)]
