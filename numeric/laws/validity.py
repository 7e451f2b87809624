"""The conditions that algebra left open on a typed density without symbols, settled in balls.

A condition that fails refuses the law. One that cannot be settled is a doubt on every value of it.
"""

from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.constants import ball
from infogap.core.balls.exact import holds
from infogap.core.balls.precision import doubt, recording, working
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.language.logic import rising
from infogap.core.language.printing import abridged, shown, written
from infogap.core.prover.parameters import read_throughout
from infogap.core.prover.proof import REFUTED, Budget
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.errors import InputError

_MASS_BITS = 64


def doubts_about(law: Law) -> set[str]:
    """Why a typed density in the law may not be one. Those with symbols are passed over."""
    doubts: set[str] = set()
    for part in law.typed_parts:
        try:
            doubts.update(*map(_doubts, () if part.free_symbols else part.conditions))
        except InputError as refusal:
            raise InputError(f"{abridged(str(part))}: {refusal}") from None
    return doubts


@lru_cache(maxsize=1024)
@undecided_if_sympy_fails()
def _doubts(condition: Boolean) -> frozenset[str]:
    doubts: set[str] = set()
    if condition == sp.false:
        raise InputError("the parameters do not meet its conditions")
    with recording(doubts):
        if claim := read_throughout(condition):
            _check_throughout(*claim)
        elif condition.is_Relational and condition.rhs == sp.oo:
            with working(_MASS_BITS):
                if (mass := ball(condition.lhs, INTEGRATING)).is_zero():
                    raise InputError("the density is 0 everywhere, so its support is empty")
                if not mass.is_finite():
                    doubt("it is undecided whether the density has a finite mass")
        elif (truth := holds(condition, backend=INTEGRATING)) is None:
            doubt(f"it is undecided whether {abridged(written(condition))}")
        elif not truth:
            raise InputError(f"it needs {abridged(written(condition))}, which is false")
    return frozenset(doubts)


def _check_throughout(test: Any, low: Expr, high: Expr) -> None:
    from infogap.core.prover.deciding import decide  # most laws need not wait for Z3 to load

    formula = test.rhs - test.lhs if test.rel_op[0] == "<" else test.lhs - test.rhs
    name, inside = abridged(written(formula)), [rising(low, x), rising(x, high)]
    goals = [rising(0, formula), rising(formula, 0)] if test.rel_op == "!=" else [test]
    proofs = [decide(goal, inside, Budget(solver=0)) for goal in goals]
    if any(proofs):
        return
    if any(proof.verdict != REFUTED for proof in proofs):
        doubt(f"it is undecided whether {name} {test.rel_op} 0 for all x from {shown(low)} to {shown(high)}")
    elif test.rel_op == "!=":
        raise InputError(f"it divides by {name}, which has a zero between {shown(low)} and {shown(high)}")
    else:
        assert proofs[0].point is not None
        raise InputError(
            f"it is not a distribution, because {name} is negative at x = {shown(proofs[0].point[x])}"
        )
