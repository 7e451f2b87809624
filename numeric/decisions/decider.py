"""The Bayes, minimax and most robust rules of a decision problem, to N digits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import sympy as sp
from flint import arb, ctx
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.constants import ball
from infogap.core.balls.precision import FIRST_BITS, SPARE_BITS, bits_for, recording, working
from infogap.core.balls.values import Value, rounded, to_digits
from infogap.core.language.printing import shown
from infogap.derive.paper.decisions import overall_risk
from infogap.derive.paper.stakes import REJECT, Interval, Stakes, read_intervals
from infogap.numeric.answers import GUARANTEED, INFEASIBLE, RANDOMISED, TRADEOFF, Decision, Region
from infogap.numeric.decisions.curves import error_and_rejected
from infogap.numeric.decisions.game import Game, Optimum, Search
from infogap.numeric.decisions.many_classes import ManyClasses
from infogap.numeric.decisions.robustness import horizon
from infogap.numeric.decisions.rules import Rule, Space, Zoned, balls, dot, risk_sign
from infogap.numeric.decisions.two_classes import TwoClasses
from infogap.numeric.rates import with_rates

Key = tuple[Any, ...]  # the name of a field, and the indices within it
Found = dict[Key, arb]

_PATIENCE_BITS = 500  # past what the digits need, after which a ball around 0 is reported as 0, with a doubt


class Decider:
    """One problem. What is learnt about it is kept, and holding the precision lock guards that too."""

    def __init__(self, space: Space, stakes: Stakes) -> None:
        self.space, self.stakes = space, stakes
        self._doubts: set[str] = set()

    def bayes(self, digits: int, demand: Expr | None = None) -> Decision[Value]:
        with self._searching(digits):
            return self.assess(self._bayes_rule, digits, demand)

    def assess(self, rule: Rule, digits: int, demand: Expr | None = None) -> Decision[Value]:
        """The nominal risk of a given rule and, at a demand, its robustness."""
        with self._searching(digits):
            regime, robustness = self._robustness(rule, demand)
            return self._report(lambda: (rule, robustness(), None), digits, regime)

    def minimax(self, intervals: Sequence[Interval], digits: int) -> Decision[Value]:
        with self._searching(digits):
            search = self._game.minimax(intervals)
            return self._report(_reading(search, "risk", digits), digits)

    def robust(self, demand: Expr, digits: int) -> Decision[Value]:
        """The rule that maximises α̂. Where every prior is safe that is the minimax rule."""
        with self._searching(digits):
            above_bayes = self._versus_nominal(demand, self._bayes_rule)
            if above_bayes < 0:
                return self._report(lambda: (None, {("robustness",): arb(0)}, None), digits, INFEASIBLE)
            if self._game.is_guaranteed(demand):
                search = self._game.minimax(read_intervals(None, self.space.count))
                reading = _reading(search, "robustness", digits, is_guaranteed=True)
                return self._report(reading, digits, GUARANTEED)
            if above_bayes > 0:
                search = self._game.most_robust(demand)
            else:

                def search() -> Optimum:
                    return Optimum(self._bayes_rule, balls(self.stakes.priors), arb(0))

            return self._report(_reading(search, "robustness", digits), digits, TRADEOFF)

    @contextmanager
    def _searching(self, digits: int) -> Iterator[None]:
        bits_for(digits)
        with working(FIRST_BITS), recording(self._doubts):
            yield

    @cached_property
    def _bayes_rule(self) -> Rule:
        return self.space.bayes_rule(self.stakes.loss, self.stakes.priors)

    @cached_property
    def _game(self) -> Game:
        return (TwoClasses if self.space.count == 2 else ManyClasses)(self.space, self.stakes)

    def _robustness(self, rule: Rule, demand: Expr | None) -> tuple[str | None, Callable[[], Found]]:
        if demand is None:
            return None, dict
        count, above_nominal = self.space.count, self._versus_nominal(demand, rule)
        if above_nominal < 0:
            return INFEASIBLE, lambda: {("robustness",): arb(0)}
        if all(self._versus(demand, rule, sp.eye(count)[j, :], "a class risk") >= 0 for j in range(count)):
            return GUARANTEED, lambda: {("robustness",): arb.pos_inf()}
        if above_nominal == 0:
            return TRADEOFF, lambda: {("robustness",): arb(0)}
        return TRADEOFF, lambda: {
            ("robustness",): horizon(rule.risks(self.stakes.loss), ball(demand), self.stakes)
        }

    def _versus_nominal(self, demand: Expr, rule: Rule) -> int:
        return self._versus(demand, rule, self.stakes.priors, "the nominal risk")

    def _versus(self, demand: Expr, rule: Rule, priors: Sequence[Expr], name: str) -> int:
        def exact() -> Expr | None:
            risks = rule.exact_risks(self.stakes.loss)
            return None if risks is None else demand - overall_risk(priors, risks)

        return risk_sign(
            lambda: ball(demand) - dot(balls(priors), rule.risks(self.stakes.loss)),
            exact,
            f"the demand {shown(demand)} equals {name}",
        )

    def _report(
        self,
        read: Callable[[], tuple[Rule | None, Found, str | None]],
        digits: int,
        regime: str | None = None,
    ) -> Decision[Value]:
        """`read` gives the rule, the numbers beyond its own, and any caveat, at the working precision."""
        caveats: list[str] = []
        rules: list[Rule | None] = []
        marks: list[dict[str, str]] = []
        zeros: dict[Key, str] = {}
        patience = 2 * bits_for(digits) + _PATIENCE_BITS

        def compute() -> Found:
            rule, found, caveat = read()
            rules[:], caveats[:] = [rule], [caveat] if caveat else []
            marks[:] = starmap(self.space.marks, pairwise(rule.places if rule else ()))
            found = found if rule is None else self._numbers(rule, found)
            zeros.clear()
            enough = patience + min(2 * max(map(_leading_zeros, found.values()), default=0), SPARE_BITS // 2)
            for key, number in found.items():
                if ctx.prec > enough and number.contains(0) and 0 < number.rad() < arb(2) ** -(ctx.prec // 3):
                    zeros[key], found[key] = (2 * abs(number)).upper().str(1, radius=False), arb(0)
            return found

        values = to_digits(compute, digits)
        doubts = sorted(self._doubts | self.space.doubts)
        optimum = ("robustness",) if regime else ("risk",)
        for key, value in values.items():
            value.certified = not doubts and key not in zeros and (not caveats or key == optimum)
        for key, bound in zeros.items():
            values[key].enclosure = (f"-{bound}", bound)
            caveats.append(f"a 0 in the {key[0].replace('_', ' ')} is only known to within {bound}")
        decision = self._decision(values, rules[0], marks, regime, (*doubts, *dict.fromkeys(caveats)))
        return with_rates(decision, self.stakes, digits)

    def _numbers(self, rule: Rule, given: Found) -> Found:
        stakes, (cuts, chances), confusion = self.stakes, rule.zones(), rule.confusion()
        risks, priors = rule.risks(stakes.loss), balls(stakes.priors)
        found: Found = {("risk",): dot(priors, risks), **given}
        found |= {("cuts", k): cut for k, cut in enumerate(cuts)}
        found |= {("class_risks", j): risk for j, risk in enumerate(risks)}
        for name, table in (("chances", chances), ("confusion", confusion)):
            found |= {(name, j, i): cell for j, row in enumerate(table) for i, cell in enumerate(row)}
        if stakes.actions[-1] == REJECT and ("risk",) not in given:
            error, found["rejected",] = error_and_rejected(priors, confusion)
            if stakes.actions[0].startswith("class"):
                found["error",] = error
        self._settle_zeros(rule, found, ("risk",) in given)
        return found

    def _settle_zeros(self, rule: Rule, found: Found, risk_is_worst: bool) -> None:
        """Gains and losses can cancel exactly, which only algebra can show."""
        keys = [("risk",), *(("class_risks", j) for j in range(self.space.count))]
        unsure = [key for key in keys if found[key].contains(0) and not found[key].is_zero()]
        if not unsure or (risks := rule.exact_risks(self.stakes.loss)) is None:
            return
        risk = overall_risk(self.stakes.priors, risks)
        if risk_is_worst:  # then it is the risk of each class that the worst priors give any weight
            risk = sp.Add(*(abs(r) for j, r in enumerate(risks) if not found["worst_priors", j].is_zero()))
        for key, value in zip(keys, (risk, *risks), strict=True):
            if key in unsure and is_zero(value):
                found[key] = arb(0)

    def _decision(
        self,
        values: dict[Key, Value],
        rule: Rule | None,
        marks: Sequence[dict[str, str]],
        regime: str | None,
        doubts: tuple[str, ...],
    ) -> Decision[Value]:
        vectors: dict[Key, list[Value]] = {}
        for key, value in values.items():
            vectors.setdefault(key[:-1], []).append(value)

        def table(name: str) -> tuple[tuple[Value, ...], ...]:
            return tuple(tuple(row) for key, row in vectors.items() if key[:1] == (name,))

        cuts = vectors.get(("cuts",), [])
        regions = (self._region(*zone) for zone in zip(cuts, cuts[1:], table("chances"), marks, strict=False))
        levels = [cut.exact for cut in rule.cuts] if isinstance(rule, Zoned) else list(map(sp.Float, cuts))
        numbers: dict[str, Any] = {key[0]: value for key, value in values.items() if len(key) == 1}
        numbers |= {name: next(iter(table(name)), None) for name in ("class_risks", "worst_priors")}
        return Decision(
            axis=self.space.axis,
            actions=self.stakes.actions,
            regions=tuple(region for region in regions if any(region.chances)) or None,
            boundary=self.space.boundary(levels[1:-1]) if rule else None,
            confusion=table("confusion") or None,
            regime=regime,
            doubts=doubts,
            **numbers,
        )

    def _region(
        self, low: Value, high: Value, chances: tuple[Value, ...], marks: dict[str, str]
    ) -> Region[Value]:
        taken = [name for name, chance in zip(self.stakes.actions, chances, strict=True) if chance != 0]
        action = taken[0] if len(taken) == 1 else RANDOMISED
        if self.space.axis == "outcome":
            return Region(int(low) + 1, int(high), action, chances)
        return Region(low, high, action, chances, **marks)


def _reading(
    search: Search, name: str, digits: int, *, is_guaranteed: bool = False
) -> Callable[[], tuple[Rule, Found, str | None]]:
    """The optimum as the field `name`. A rule that only attains it is kept once it fixes the digits."""
    kept: list[Optimum] = []

    def read() -> tuple[Rule, Found, str | None]:
        found = kept[0] if kept else search()
        if found.caveat and rounded(found.value, digits) is not None:
            kept[:] = [found]
        if is_guaranteed:
            return found.rule, {(name,): arb.pos_inf()}, found.caveat
        priors = {("worst_priors", j): prior for j, prior in enumerate(found.priors)}
        return found.rule, {(name,): found.value, **priors}, found.caveat

    return read


def _leading_zeros(number: arb) -> int:
    """In bits. Beside a number so small, one that looks like 0 may only be as small."""
    return int(min(-float(number.log_base(2).mid()), SPARE_BITS)) if 0 < number < 1 else 0
