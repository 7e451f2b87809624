"""Decision rules as functions: the chance of each action at each x. They need not be thresholds.

x serves only as a label here, so these claims hold in any number of dimensions.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

import sympy as sp
from sympy import Expr, Function, ImmutableMatrix, Lambda, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Exists,
    ForAll,
    If,
    Integrable,
    abbreviation,
    between,
    cases,
    equal,
    everywhere,
    high,
    largest,
    least,
    low,
    ordered,
    plain,
    rising,
    substitute,
    total,
    x,
)
from infogap.derive.paper import decisions
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Example, Solve, Use
from infogap.proofs.paper.supremum import ALWAYS, RADIUS, REACH, SOLVED, STOPS, UNMET
from infogap.proofs.paper.vocabulary import (
    D1,
    D2,
    PRIOR,
    P,
    Q,
    a,
    b,
    c,
    fractions,
    hypothesis,
    risk,
    robustness,
    s,
    t,
    top,
    values,
    w,
    z,
)

d1, d2 = symbols("d1 d2", real=True)  # the costs of a rejection
# The two errors of a Bayes rule r, as functions of the prior for which it is made.
A_R, B_R = Function("a_r", real=True), Function("b_r", real=True)
bayes_risk = abbreviation("bayes_risk", (Q,), risk(Q, A_R(Q), B_R(Q)), "B(#0)", "B(#0)")


def numbered(stem: str, count: int) -> tuple[sp.Symbol, ...]:
    return tuple(sp.Symbol(f"{stem}{number}", real=True) for number in range(1, count + 1))


def mean(weights: Sequence[Expr], costs: Sequence[Expr]) -> Expr:
    return sp.Add(*(weight * cost for weight, cost in zip(weights, costs, strict=True)))


def is_distribution(weights: Sequence[Expr]) -> Boolean:
    return Both(*(ordered(0, weight) for weight in weights), equal(sum(weights), 1))


def takes_least(weights: Sequence[Expr], costs: Sequence[Expr]) -> Boolean:
    """No chance goes to an action that another beats."""
    pairs = permutations(range(len(costs)), 2)
    return Both(*(If(rising(costs[j], costs[i]), equal(weights[i], 0)) for i, j in pairs))


def at_each_prior(prior: sp.Symbol, statement: Boolean) -> Boolean:
    return ForAll(prior, If(ordered(0, prior, 1), statement))


@cache
def _mixing_gains_nothing(actions: int) -> Claim:
    """Its symbols are the costs k, the chances r of a least-cost rule, and the chances d of any other."""
    costs, best, other = (numbered(stem, actions) for stem in "krd")
    floor = least(*costs)
    above_floor = [
        (sum(other) - 1, floor),
        *((d, cost - floor) for d, cost in zip(other, costs, strict=True)),
    ]
    return Claim(
        ordered(mean(best, costs), mean(other, costs)),
        {"best": Both(is_distribution(best), takes_least(best, costs)), "other": is_distribution(other)},
        [rising(mean(best, costs), mean(other, costs))],
        id=f"least-of-{actions}",
        title=f"No mixture of {actions} actions costs less than the cheapest",
        steps=[
            Solve("attains", equal(mean(best, costs), floor)),
            Solve("bound", ordered(floor, mean(other, costs)), products=above_floor),
            Solve("compare", ordered(mean(best, costs), mean(other, costs)), using="attains bound"),
        ],
    )


def _errors_at(prior: Expr) -> dict[Expr, Expr]:
    return {a: A_R(prior), b: B_R(prior)}


def _tilt(prior: Expr) -> Expr:
    return A_R(prior) - B_R(prior)


# All that the theorems below need of rules: each line of r touches B, and no line passes under it.
_SUPPORTS = {"supports": at_each_prior(Q, at_each_prior(z, ordered(bayes_risk(Q), risk(Q, A_R(z), B_R(z)))))}
_RIVAL = {"rival": at_each_prior(Q, ordered(bayes_risk(Q), risk(Q)))}
# With two equal densities, the Bayes rule names the likelier class whatever x is.
_LIKELIER = cases((sp.S.Zero, sp.S.Half > Q), (sp.S.One, sp.true))
_ALIKE = Example(
    {
        A_R: Lambda(Q, (1 - _LIKELIER) / 2),
        B_R: Lambda(Q, _LIKELIER / 2),
        D1: Lambda(x, 1),
        D2: Lambda(x, 1),
        low: 0,
        high: 1,
    }
    | values(P="4/5", Q="7/10", Q_top="1/2", eps_c="3/20", s="1/5", t="3/5", a="1/4", b="1/4")
    | values(lambda1="1/2", lambda2="1/2", d1="1/2", d2="1/2"),
    at={Q: fractions("7/10")},
)

_TILTS_FALL = Claim(
    ordered(_tilt(t), _tilt(s)),
    _SUPPORTS | {"order": ordered(0, s, t, 1)},
    [ordered(_tilt(s), _tilt(t))],
    id="tilts-fall",
    title="The higher its prior, the more a Bayes rule favours class 1",
    steps=[
        Solve(
            "falls",
            ordered(_tilt(t), _tilt(s)),
            using="supports",
            at=dict.fromkeys((Q, z), (s, t)),
            products=[(t - s, _tilt(s) - _tilt(t))],
        )
    ],
    examples=[_ALIKE],
)


def _best_of_all() -> tuple[Boolean, Boolean, Boolean]:
    """The three regimes."""

    def of_r(prior: Expr) -> Expr:
        return robustness(c, A_R(prior), B_R(prior), P)

    rival = robustness(c, a, b, P)
    level = Both(between(P, Q, top, strictly=False), equal(bayes_risk(Q), c))
    best = ForAll(Q, If(level, Both(equal(of_r(Q), RADIUS / P), ordered(rival, of_r(Q)))))
    return (
        If(rising(c, bayes_risk(P)), equal(rival, 0)),
        If(Both(ordered(bayes_risk(P), c), rising(c, bayes_risk(top))), Both(Exists(Q, level), best)),
        If(ordered(largest(A_R(top), B_R(top)), bayes_risk(top), c), equal(of_r(top), sp.oo)),
    )


_REGIMES = _best_of_all()
_INFEASIBLE, _TRADEOFF = _REGIMES[:2]
_TOP = PRIOR | {"top": ordered(0, top, 1)}
_UNTIL_Q = {w: P, s: RADIUS / P}
_change = bayes_risk(t) - bayes_risk(s)
_chords = ForAll(s, t, If(ordered(0, s, t, 1), ordered(_tilt(1) * (t - s), _change, _tilt(0) * (t - s))))
_level = facts.lipschitz_value(bayes_risk(x), (_tilt(1), _tilt(0)), (P, top), c, Q)

_SUPPORTING_LINE = Claim(
    Both(*_REGIMES),
    _TOP | _SUPPORTS | _RIVAL,
    id="supporting-line",
    title="The line that touches the Bayes risk where it equals the demand is the most robust",
    steps=[
        Use("tilts", _TILTS_FALL, for_all=(s, t)),
        Solve(
            "chords",
            _chords,
            using="tilts supports",
            at={Q: [s, t], z: [s, t], s: [0, s, t], t: [s, t, 1]},
            products=[(t - s, _tilt(0) - _tilt(s)), (t - s, _tilt(t) - _tilt(1))],
        ),
        Cite("level", _level),
        Use("unmet", UNMET, {w: P}, assuming="demand"),
        Solve("infeasible", _INFEASIBLE, using="unmet rival", at={Q: [P]}),
        Use("lasts", REACH, _errors_at(Q) | _UNTIL_Q, for_all=(Q,)),
        Use("stops", STOPS, _UNTIL_Q, for_all=(Q,), assuming="fails-later"),
        Solve(
            "best",
            If(_TRADEOFF.args[0], _TRADEOFF.args[1].args[1]),
            using="lasts stops supports rival",
            at={Q: [Q, top], z: [Q]},
        ),
        Use("always", ALWAYS, _errors_at(top) | {w: P}, assuming="demand"),
        Solve("regimes", Both(*_REGIMES), using="level best always", at={Q: [Q, symbols("Q'", real=True)]}),
    ],
    examples=[_ALIKE],
)


class Rules:
    """Under one loss matrix. r(Q, x) is a Bayes rule for each prior Q, and g(x) is any rule."""

    def __init__(self, loss: ImmutableMatrix, suffix: str) -> None:
        self.loss, self.suffix = plain(loss), suffix
        self.r, self.g = (
            [Function(each.name, real=True) for each in numbered(stem, loss.cols)] for stem in "rg"
        )
        costs = decisions.conditional_risks(self.loss, [Q * D1(t), (1 - Q) * D2(t)])
        is_least = everywhere(t, takes_least([action(Q, t) for action in self.r], costs))
        is_bayes = Both(self._is_rule([action(Q, x) for action in self.r], (A_R(Q), B_R(Q))), is_least)
        is_any = self._is_rule([action(x) for action in self.g], (a, b))
        name, kind = suffix.replace("-", "_"), " and may reject" * bool(suffix)
        bayes = hypothesis(
            f"bayes_rules{name}", f"r is a Bayes rule at each prior{kind}", at_each_prior(Q, is_bayes)
        )
        self.bayes = {"bayes-rules": bayes}
        self.other = {"rule": hypothesis(f"any_rule{name}", f"g is any rule{kind}", is_any)}
        # In the example neither rule rejects.
        likelier = [Lambda((Q, x), chance) for chance in (_LIKELIER, 1 - _LIKELIER, 0)]
        tossed = [Lambda(x, chance) for chance in (sp.S.Half, sp.S.Half, 0)]
        self.example = _ALIKE.but(
            dict(zip(self.r, likelier, strict=False)) | dict(zip(self.g, tossed, strict=False))
        )
        self.least = self._bayes_is_least(costs)
        self.lines = self._supports()

    def _losses(self, chances: Sequence[Expr]) -> list[Expr]:
        """What each class loses at x, as a density."""
        return [mean(chances, self.loss.row(j)) * density(x) for j, density in enumerate((D1, D2))]

    def _is_rule(self, chances: Sequence[Expr], errors: Sequence[Expr]) -> Boolean:
        losses = self._losses(chances)
        at_t = [substitute(chance, {x: t}) for chance in chances]
        return Both(
            everywhere(t, is_distribution(at_t)),
            *map(Integrable, losses),
            *map(equal, errors, map(total, losses)),
        )

    def _bayes_is_least(self, costs: Sequence[Expr]) -> Claim:
        best, other = (
            self._losses([each(Q, x) for each in self.r]),
            self._losses([each(x) for each in self.g]),
        )
        errors = zip((Q, 1 - Q) * 2, (a, b, A_R(Q), B_R(Q)), (*other, *best), strict=True)
        at_t = (*costs, *(each(Q, t) for each in self.r), *(each(t) for each in self.g))
        names = (name for stem in "krd" for name in numbered(stem, len(costs)))
        goal = ordered(bayes_risk(Q), risk(Q))
        return Claim(
            goal,
            self.bayes | self.other | {"prior": ordered(0, Q, 1)},
            [ordered(*goal.args[::-1])],
            id=f"bayes-is-least{self.suffix}",
            title="No rule has a smaller risk than a Bayes rule"
            + (", with rejection" if self.suffix else ""),
            steps=[
                Use(
                    "pointwise",
                    _mixing_gains_nothing(len(costs)),
                    dict(zip(names, at_t, strict=True)),
                    for_all=(t,),
                ),
                Cite(
                    "integrals",
                    facts.comparison(*zip((Q, 1 - Q, -Q, Q - 1), (*other, *best), strict=True)),
                    using="pointwise bayes-rules rule",
                ),
                Solve(
                    "risks",
                    goal,
                    using="integrals bayes-rules",
                    products=[(share, error - total(loss)) for share, error, loss in errors],
                ),
            ],
            examples=[self.example],
        )

    def _supports(self) -> Claim:
        as_rival = {old: Lambda(x, new(s, x)) for old, new in zip(self.g, self.r, strict=True)} | _errors_at(
            s
        )
        return Claim(
            ordered(bayes_risk(Q), risk(Q, A_R(s), B_R(s))),
            self.bayes | {"priors": Both(ordered(0, Q, 1), ordered(0, s, 1))},
            id=f"supports{self.suffix}",
            title="At each prior its own Bayes rule is the best of them"
            + (", with rejection" if self.suffix else ""),
            steps=[Use("least", self.least, as_rival, using="bayes-rules", at={Q: [s]})],
            examples=[self.example],
        )

    def most_robust(self, name: str, title: str, note: str) -> Claim:
        return Claim(
            Both(*_REGIMES),
            _TOP | self.bayes | self.other,
            [ordered(robustness(c, A_R(Q), B_R(Q), P), robustness(c, a, b, P))],
            id=name,
            title=title,
            note=note,
            steps=[
                Use("lines", self.lines, for_all=(Q, s)),
                Use("least", self.least, for_all=(Q,)),
                Use("regimes", _SUPPORTING_LINE, using="lines least", at={s: [z]}),
            ],
            examples=[self.example],
            reads=[SOLVED],
        )

    def concave(self) -> Claim:
        mixed = t * Q + (1 - t) * top
        goal = ordered(t * bayes_risk(Q) + (1 - t) * bayes_risk(top), bayes_risk(mixed))
        gaps = [risk(end, A_R(mixed), B_R(mixed)) - bayes_risk(end) for end in (Q, top)]
        return Claim(
            goal,
            self.bayes | {"priors": Both(ordered(0, Q, 1), ordered(0, top, 1)), "share": ordered(0, t, 1)},
            [ordered(*goal.args[::-1])],
            id="bayes-risk-concave",
            title="The Bayes risk B(Q) is concave",
            steps=[
                Solve(
                    "mixed",
                    ordered(0, mixed, 1),
                    products=[(t, Q), (t, 1 - Q), (1 - t, top), (1 - t, 1 - top)],
                ),
                Use("first", self.lines, {s: mixed}),
                Use("second", self.lines, {s: mixed, Q: top}),
                Solve("chord", goal, using="first second", products=list(zip((t, 1 - t), gaps, strict=True))),
            ],
            examples=[self.example.but(values(Q_top="1/5"))],
        )


TWO_ACTIONS = Rules(decisions.weighted_loss(), "")
WITH_REJECTION = Rules(decisions.with_reject(decisions.weighted_loss(), (d1, d2)), "-reject")
