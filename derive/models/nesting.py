"""Whether a distance d(Q, P) makes an info-gap model: defined, 0 at Q = P, continuous, and strictly growing
on each side. Each of these goes to the prover, for Q strictly between 0 and 1.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core import worker
from infogap.core.balls.exact import Values, exactly_at, holds
from infogap.core.language.branching import branches, guarded_branches
from infogap.core.language.logic import Untrue, conjuncts, equal, negation_normal, rising, substitute
from infogap.core.language.printing import shown
from infogap.core.prover.deciding import decide
from infogap.core.prover.differentiating import closure
from infogap.core.prover.domains import needs
from infogap.core.prover.proof import PROVED, REFUTED, Budget, Proof
from infogap.derive.notation import P, Q
from infogap.derive.typed.splitting import switches
from infogap.errors import InputError, Undecided

_SECONDS = 20.0
_BUDGET = Budget(solver=3, splits=1_000, depth=3, goals=300)
_MAX_PIECES = 32
_STEP = sp.Rational(1, 10**40)
_FURTHER = Symbol("Q2", positive=True)


class _Piece(NamedTuple):
    """A formula with no cases in it, and where the distance equals it."""

    value: Expr
    guard: tuple[Boolean, ...]


@lru_cache(maxsize=256)
def nesting_doubts(distance: Expr, prior: Expr) -> tuple[str, ...]:
    """What could not be proved, at a prior or for all. It raises if nestedness is refuted."""
    try:
        seconds = min(_SECONDS, worker.seconds_left() / 2)
        failure, unproved = worker.call(_examined, distance, prior, seconds=seconds)
    except Undecided:
        failure, unproved = "", ["to be nested"]
    if failure:
        raise InputError(f"the distance is not nested: {failure}")
    return tuple(f"the distance is not proved {what}" for what in unproved)


def value_at_end(distance: Expr, end: Expr) -> tuple[Expr, tuple[str, ...]]:
    """A distance in Q alone at a prior of 0 or 1, or else its limit there; and any doubt."""
    if all(holds(need.condition, {Q: end}) for need in needs(distance)):
        return exactly_at(distance, {Q: end}), ()
    limit = worker.call(_limit, distance, end, seconds=_SECONDS)
    if not (limit is sp.oo or holds(rising(0, limit))):
        raise Undecided(f"the limit of the distance at Q = {end} was not found")
    return limit, (f"the limit of the distance at Q = {end} is sympy's, and is not proved",)


def _limit(distance: Expr, end: Expr) -> Expr:
    return sp.limit(distance, Q, end, "-" if end else "+")


class _NotNested(Exception):
    pass


def _examined(distance: Expr, prior: Expr) -> tuple[str, list[str]]:
    """How it fails, or else what is left unproved."""
    own = _Examination(distance, prior)
    checks = {
        "to be defined": own.is_defined,
        "to be 0 at Q = P": own.vanishes,
        "to be continuous": own.is_continuous,
        "to grow below P": lambda: own.grows(-1),
        "to grow above P": lambda: own.grows(1),
    }
    try:
        return "", [what for what, check in checks.items() if not check()]
    except _NotNested as failure:
        return str(failure), []


class _Examination:
    """Each check is true if proved and false if undecided. One that is refuted raises."""

    def __init__(self, distance: Expr, prior: Expr) -> None:
        self.prior, self.distance = prior, substitute(distance, {P: prior})
        self.given = [rising(0, Q), rising(Q, 1), *([rising(0, P), rising(P, 1)] if prior == P else [])]
        self.pieces = list(self._pieces())

    def is_defined(self) -> bool:
        proof = self._defined(self.distance, ())
        if proof.verdict == REFUTED:
            raise _NotNested(f"it has no real value at {self._place(proof.point)}")
        return bool(proof)

    def vanishes(self) -> bool:
        proof = self._decide(equal(substitute(self.distance, {Q: self.prior}), 0))
        if proof.verdict == REFUTED:
            prior = self._full(proof.point)[P]
            value = exactly_at(self.distance, {P: prior, Q: prior})
            raise _NotNested(f"it is {_brief(value)}, not 0, at Q = P = {_brief(prior)}")
        return bool(proof)

    def is_continuous(self) -> bool:
        """Every function but `sign` is continuous where it is defined, so only pieces can fail to meet."""
        if not self.distance.has(sp.Piecewise, sp.sign):
            return True
        is_proved = all(self._defined(piece.value, _closure(piece.guard)) for piece in self.pieces)
        is_proved &= not self._switches_at_an_end()
        for first, second in combinations(self.pieces, 2):
            proof = self._decide(equal(first.value, second.value), _closure(first.guard + second.guard))
            if proof.verdict == REFUTED:
                point = self._full(proof.point)
                if _touches(first, point) and _touches(second, point):
                    raise _NotNested(f"it jumps at {self._place(point)}")
            is_proved &= bool(proof)
        return is_proved

    def grows(self, side: int) -> bool:
        """By the sign of each piece's slope; or, since a slope may touch 0, by comparing two points."""
        outwards = rising(*(self.prior, Q)[::side])
        is_proved = True
        for piece in self.pieces:
            slope, where = side * piece.value.diff(Q), (outwards, *piece.guard)
            proof = self._defined(slope, where) and self._decide(rising(0, slope), where)
            if proof.verdict == REFUTED:
                point = self._full(proof.point)
                if _surrounds(piece, point) and (slope == 0 or holds(rising(slope, 0), point)):
                    how = "is flat" if slope == 0 else "shrinks away from P"
                    raise _NotNested(f"it {how} at {self._place(point)}")
            is_proved &= bool(proof)
        if is_proved:
            return True
        further = substitute(self.distance, {Q: _FURTHER})
        order = outwards, rising(*(Q, _FURTHER)[::side]), rising(0, _FURTHER), rising(_FURTHER, 1)
        proof = self._decide(rising(self.distance, further), order)
        if proof.verdict == REFUTED and proof.point:
            far = _brief(proof.point[_FURTHER])
            raise _NotNested(f"it is no greater at Q = {far} than nearer to P, at {self._place(proof.point)}")
        return bool(proof)

    def _switches_at_an_end(self) -> bool:
        """A jump at a prior of 0 or 1 would escape the prover, which keeps between them."""
        return any(holds(equal(gap, 0), {Q: sp.S(end)}) for gap in switches(self.distance) for end in (0, 1))

    def _pieces(self) -> Iterator[_Piece]:
        """The innermost cases go first, so that no guard has cases of its own."""
        waiting, count = [_Piece(self.distance, ())], 0
        while waiting:
            value, guard = waiting.pop()
            node = next((part for part in sp.postorder_traversal(value) if branches(part)), None)
            if node is None:
                if (count := count + 1) > _MAX_PIECES:
                    raise Undecided("the distance has too many cases")
                yield _Piece(value, guard)
                continue
            for branch, test in guarded_branches(node):
                if not self._decide(Untrue(test), guard):
                    waiting.append(_Piece(value.xreplace({node: branch}), (*guard, *conjuncts(test))))

    def _defined(self, formula: Expr, where: Sequence[Boolean]) -> Proof:
        proofs = (self._decide(need.condition, where) for need in needs(formula))
        return next((proof for proof in proofs if not proof), Proof(PROVED))

    def _decide(self, goal: Boolean, where: Sequence[Boolean] = ()) -> Proof:
        return decide(goal, [*self.given, *where], _BUDGET)

    def _full(self, point: Values | None) -> dict[Symbol, Expr]:
        """A counterexample leaves out what has no bearing on it."""
        return {Q: sp.S.Half, P: sp.S.Half if self.prior == P else self.prior, **(point or {})}

    def _place(self, point: Values | None) -> str:
        full = self._full(point)
        return f"Q = {_brief(full[Q])}, P = {_brief(full[P])}"


def _closure(guard: Sequence[Boolean]) -> list[Boolean]:
    """Conditions that hold on the border of a guard too."""
    return [closure(negation_normal(test), Q) for test in guard]


def _near(piece: _Piece, point: Values) -> list[bool]:
    """Whether a piece applies just below a point, at it, and just above it."""
    places = ({**point, Q: point[Q] + step} for step in (-_STEP, 0, _STEP))
    return [all(holds(test, place) for test in piece.guard) for place in places]


def _touches(piece: _Piece, point: Values) -> bool:
    return any(_near(piece, point))


def _surrounds(piece: _Piece, point: Values) -> bool:
    return all(_near(piece, point))


def _brief(value: Expr) -> str:
    return shown(value) if len(shown(value)) <= 12 else str(value.evalf(8))
