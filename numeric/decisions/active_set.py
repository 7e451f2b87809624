"""Newton's method for least favourable priors, once it is known which of them are at their bounds.

It only proposes priors, and proves nothing. The free priors are those whose classes have equal risks.
They may differ by hundreds of orders of magnitude, so both they and the risks are taken in logarithms.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from flint import arb, arb_mat, ctx, fmpq

from infogap.numeric.decisions.rules import dot

_MAX_STEPS = 40
_HALVINGS = 4
_SLOW_STEPS = 2  # steps that do not halve the residual: the sign of a wrong active set, or of a kink
_LONGEST_STEP = 2_000
_GUARD_BITS = 22


@dataclass(frozen=True)
class ActiveSet:
    bound: Mapping[int, tuple[arb, arb]]  # each prior that is not free, as start + rate·α
    risks: Callable[[Sequence[arb]], list[arb]]  # of the Bayes rule at some priors; not negative
    demand: arb | None  # if there is one, α is an unknown too

    def polish(self, point: Sequence[fmpq]) -> list[arb] | None:
        """The priors that solve the equations, from a point that lists priors and α; None if it fails."""
        *priors, horizon = map(arb, point)
        free = [j for j in range(len(priors)) if j not in self.bound]
        unknowns = [(priors[j] / priors[free[0]]).log().mid() for j in free[1:]]
        unknowns += [] if self.demand is None else [horizon.mid()]
        residual = self._residual(free, unknowns) if unknowns else None
        if residual is None:
            return None
        slow_steps = 0
        for _ in range(_MAX_STEPS):
            if slow_steps > _SLOW_STEPS or _size(residual) < arb(2) ** (_GUARD_BITS - ctx.prec):
                break
            if (improved := self._improve(free, unknowns, residual)) is None:
                break
            slow_steps += not 2 * _size(improved[1]) < _size(residual)
            unknowns, residual = improved
        return self._priors(free, unknowns)

    def _improve(
        self, free: Sequence[int], unknowns: list[arb], residual: list[arb]
    ) -> tuple[list[arb], list[arb]] | None:
        nudge, columns = arb(2) ** -(ctx.prec // 2), []
        for k in range(len(unknowns)):
            moved = self._residual(free, [value + nudge * (i == k) for i, value in enumerate(unknowns)])
            if moved is None:
                return None
            columns.append([((new - old) / nudge).mid() for new, old in zip(moved, residual, strict=True)])
        step = arb_mat(columns).transpose().solve(arb_mat([[r] for r in residual]), nonstop=True).entries()
        if not all(change.is_finite() for change in step):
            return None
        scale = (_LONGEST_STEP / _size(step)).min(1).mid()
        for halvings in range(_HALVINGS):
            trial = [
                (old - scale * change / 2**halvings).mid() for old, change in zip(unknowns, step, strict=True)
            ]
            if (smaller := self._residual(free, trial)) is not None and _size(smaller) < _size(residual):
                return trial, smaller
        return None

    def _priors(self, free: Sequence[int], unknowns: Sequence[arb]) -> list[arb] | None:
        horizon = arb(0) if self.demand is None else unknowns[-1]
        priors = {j: start + rate * horizon for j, (start, rate) in self.bound.items()}
        shares = [arb(1), *(value.exp() for value in unknowns)][: len(free)]
        rest = 1 - sum(priors.values())
        priors |= {j: rest * share / sum(shares) for j, share in zip(free, shares, strict=True)}
        return None if any(prior < 0 for prior in priors.values()) else [priors[j] for j in sorted(priors)]

    def _residual(self, free: Sequence[int], unknowns: Sequence[arb]) -> list[arb] | None:
        if (priors := self._priors(free, unknowns)) is None:
            return None
        risks = self.risks(priors)
        ratios = [risks[j] / risks[free[0]] for j in free[1:]]
        ratios += [] if self.demand is None else [dot(priors, risks) / self.demand]
        return [ratio.log().mid() for ratio in ratios] if all(ratio > 0 for ratio in ratios) else None


def _size(vector: Sequence[arb]) -> arb:
    return reduce(arb.max, map(abs, vector)).mid()
