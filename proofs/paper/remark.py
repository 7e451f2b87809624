"""The closing Remark, and what replaces it: the most robust rule over all decision regions."""

from itertools import accumulate

import sympy as sp
from sympy import Expr, Function, ImmutableMatrix, Lambda, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    ForAll,
    If,
    Iff,
    Integrable,
    Untrue,
    abbreviation,
    between,
    cases,
    equal,
    everywhere,
    high,
    largest,
    low,
    ordered,
    plain,
    rising,
    size,
    total,
    x,
)
from infogap.derive.paper import decisions
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Example, Simplify, Solve, Use
from infogap.proofs.paper.robustness import PRIOR, WORST_BOUND, WORST_CASE
from infogap.proofs.paper.rules import (
    Rule,
    chances,
    cut_at,
    functions,
    is_distribution,
    mean,
    mixing,
    mixing_gains_nothing,
    takes_least,
)
from infogap.proofs.paper.vocabulary import (
    P,
    Q,
    a,
    b,
    c,
    fractions,
    lambda1,
    lambda2,
    rho,
    risk,
    s,
    t,
    theta1,
    theta2,
    values,
    worst,
)

top, split, d1, d2 = symbols("Q_top m d1 d2", real=True)
DENSITIES = functions("p", 2)


def _met(errors: tuple[Expr, Expr]) -> Boolean:
    return ordered(worst(*errors, rho), c)


def _remark() -> Claim:
    first, second = (Function(name, real=True) for name in ("F1", "F2"))  # the two cdfs

    def below(cut: Expr) -> tuple[Expr, Expr]:
        return lambda1 * (1 - first(cut) / first(split)), lambda2 * second(cut) / second(split)

    def above(cut: Expr) -> tuple[Expr, Expr]:
        wrong = (first(cut) - first(split)) / (1 - first(split)), (1 - second(cut)) / (1 - second(split))
        return lambda1 * wrong[0], lambda2 * wrong[1]

    def whole(start: Expr, end: Expr) -> tuple[Expr, Expr]:
        return lambda1 * (first(end) - first(start)), lambda2 * (1 - second(end) + second(start))

    def cdf(counts: tuple[int, ...]) -> Lambda:
        bins = zip(counts, accumulate(counts, initial=0), strict=False)
        pieces = [((before + count * (x - i)) / 16, x < i + 1) for i, (count, before) in enumerate(bins)]
        return Lambda(x, cases((sp.S.Zero, x < 0), *pieces, (sp.S.One, sp.true)))

    counts = (3, 4, 1, 1, 2, 5), (1, 2, 5, 4, 3, 1)
    numbers = values(P="3/4", eps_c="13/100", m=3, theta1=2, theta2=4, lambda1="1/2", lambda2="1/2")
    some = ordered(0, rho)
    return Claim(
        ForAll(
            s, t, rho, If(Both(ordered(s, split, t), some, _met(whole(s, t))), _met(whole(theta1, theta2)))
        ),
        PRIOR
        | {
            "split": Both(
                ordered(theta1, split, theta2), rising(0, first(split), 1), equal(second(split), first(split))
            ),
            "best-below": ForAll(
                s, rho, If(Both(ordered(s, split), some, _met(below(s))), _met(below(theta1)))
            ),
            "best-above": ForAll(
                t, rho, If(Both(ordered(split, t), some, _met(above(t))), _met(above(theta2)))
            ),
        },
        id="remark",
        title="Remark: boundaries can be treated separately",
        note="The Remark gives no recipe. It is read here as: split the axis at m, renormalise each part, "
        "and give each the demand εc. F1 and F2 are the cdfs, equal at m so that each part keeps the prior. "
        "In the example that gives class 2 on (2, 4), with α̂ = 91/375; class 2 on (2, 5) has α̂ = ∞.",
        examples=[
            Example(
                {first: cdf(counts[0]), second: cdf(counts[1])} | numbers,
                f"histograms on the unit bins of (0, 6), p1 = {counts[0]}/16 and p2 = {counts[1]}/16",
                {s: fractions("2"), t: fractions("5"), rho: fractions("1")},
            )
        ],
        corrections=["remark-corrected"],
    )


_RADIUS = size(Q - P)
_ON_THE_WAY = PRIOR | {
    "radius": ordered(0, rho),
    "on-the-way": Both(between(P, Q, top, strictly=False), ordered(0, top, 1)),
    "fails-later": rising(c, risk(top)),
}

_TILTS = [(step, a - b) for step in (top - Q, P - rho - Q, P + rho - Q, Q, 1 - Q, top, 1 - top)]

CANNOT_PASS = Claim(
    If(_met((a, b)), ordered(rho, _RADIUS)),
    _ON_THE_WAY | {"no-slack": ordered(c, risk(Q))},
    [If(_met((a, b)), rising(rho, _RADIUS))],
    id="cannot-pass",
    steps=[Solve("stops", If(_met((a, b)), ordered(rho, _RADIUS)), products=_TILTS)],
    title="A rule with no slack at Q, and failing further on, cannot pass Q",
)

LASTS_UNTIL = Claim(
    Iff(_met((a, b)), ordered(rho, _RADIUS)),
    _ON_THE_WAY | {"tight": equal(risk(Q), c)},
    [_met((a, b))],
    id="lasts-until",
    steps=[Solve("lasts", Iff(_met((a, b)), ordered(rho, _RADIUS)), products=_TILTS)],
    title="A rule that is tight at Q, and fails further on, lasts until Q",
)

ALWAYS = Claim(
    If(ordered(largest(a, b), c), _met((a, b))),
    PRIOR | {"radius": ordered(0, rho)},
    [If(ordered(risk(P), c), _met((a, b)))],
    id="always",
    title="A rule whose two errors meet the demand meets it at every prior",
)


_ENDS = _y1, _y2, _z1, _z2 = symbols("y1 y2 z1 z2", real=True)
_MIXED_ORDER = Claim(
    ordered(s * _y1 + (1 - s) * _y2, s * _z1 + (1 - s) * _z2),
    {"share": ordered(0, s, 1), "order": Both(ordered(_y1, _z1), ordered(_y2, _z2))},
    [ordered(s * _y1 + (1 - s) * _y2, _z1)],
    id="mixed-order",
    title="Mixing keeps an order",
)


class _Rules:
    """Rules under one loss matrix: r is Bayes at Q, m is Bayes at Q*, and g is any."""

    def __init__(self, loss: ImmutableMatrix, suffix: str, cuts: tuple[str, str, str]) -> None:
        self.loss, self.suffix = plain(loss), suffix
        self.r, self.m, self.g = (functions(stem, loss.cols) for stem in "rmg")
        self.errors = {tuple(rule): self._errors(rule) for rule in (self.r, self.m, self.g)}
        meanings = dict(zip(DENSITIES, (Lambda(x, 2 - 2 * x), Lambda(x, 2 * x)), strict=True))
        for rule, where in zip((self.r, self.m, self.g), cuts, strict=True):
            meanings |= cut_at([rule[0], *rule[:0:-1]], where)  # rejection lies between the two answers
        numbers = values(P="4/5", Q="3/5", Q_top="1/2", eps_c="3/25", rho="3/10", s="1/2")
        numbers |= values(lambda1="1/2", lambda2="1/2", d1="1/5", d2="1/5")
        self.example = Example(meanings | numbers | {low: 0, high: 1})
        self.bayes_is_least = self._bayes_is_least()

    def losses(self, rule: Rule, point: Expr = x) -> list[Expr]:
        """What each class loses at a point, as a density."""
        return [mean(chances(rule, point), self.loss.row(j)) * DENSITIES[j](point) for j in range(2)]

    def _errors(self, rule: Rule) -> tuple[Expr, Expr]:
        name, prime = rule[0].name[0], ("'" if self.suffix else "")
        first, second = (
            abbreviation(
                f"loss{j}{name}{self.suffix}",
                (),
                total(loss),
                f"ε{j}{prime}[{name}]",
                rf"\varepsilon{prime}_{j}[{name}]",
            )()
            for j, loss in enumerate(self.losses(rule), 1)
        )
        return first, second

    def costs(self, prior: Expr) -> tuple[Expr, ...]:
        return decisions.conditional_risks(
            self.loss, [prior * DENSITIES[0](t), (1 - prior) * DENSITIES[1](t)]
        )

    def is_rule(self, rule: Rule) -> Boolean:
        return Both(everywhere(t, is_distribution(chances(rule, t))), *map(Integrable, self.losses(rule)))

    def is_bayes(self, rule: Rule, prior: Expr) -> Boolean:
        return Both(self.is_rule(rule), everywhere(t, takes_least(chances(rule, t), self.costs(prior))))

    def _bayes_is_least(self) -> Claim:
        best, other = (risk(Q, *self.errors[tuple(rule)]) for rule in (self.r, self.g))
        mixed = [mean((Q, 1 - Q), self.losses(rule)) for rule in (self.r, self.g)]
        regrouped = (
            equal(mean((Q, 1 - Q), self.losses(rule, t)), mean(chances(rule, t), self.costs(Q)))
            for rule in (self.r, self.g)
        )
        at_a_point = mixing(self.costs(Q), chances(self.r, t), chances(self.g, t))
        return Claim(
            ordered(best, other),
            {"bayes": self.is_bayes(self.r, Q), "rule": self.is_rule(self.g)},
            [ordered(other, best)],
            id=f"bayes-is-least{self.suffix}",
            title="No rule has a smaller risk than a Bayes rule"
            + (", with rejection" if self.suffix else ""),
            steps=[
                Use("pointwise", mixing_gains_nothing(self.loss.cols), at_a_point, for_all=(t,)),
                Simplify("regrouped", Both(*regrouped)),
                *(
                    Cite(f"linear-{name}", facts.linearity(*zip((Q, 1 - Q), self.losses(rule), strict=True)))
                    for name, rule in (("r", self.r), ("g", self.g))
                ),
                Cite("integrals", facts.comparison(*mixed), using="pointwise bayes rule"),
                Solve("risks", ordered(best, other), using="linear-r linear-g integrals"),
            ],
            examples=[self.example],
        )

    def compare(self, name: str, best: Rule, prior: Expr, other: Rule) -> Use:
        pairs = zip((*self.r, *self.g), (*best, *other), strict=True)
        meanings = {old: Lambda(x, new(x)) for old, new in pairs}
        return Use(name, self.bayes_is_least, meanings | {Q: prior})

    @property
    def given(self) -> dict[str, Boolean]:
        return {
            "r-bayes": self.is_bayes(self.r, Q),
            "m-bayes": self.is_bayes(self.m, top),
            "g-rule": self.is_rule(self.g),
        }

    def most_robust(self, name: str, title: str, note: str) -> Claim:
        r, m, g = self.errors.values()
        infeasible = If(Both(equal(Q, P), rising(c, risk(P, *r))), Untrue(_met(g)))
        level = Both(between(P, Q, top, strictly=False), equal(risk(Q, *r), c), rising(c, risk(top, *m)))
        tradeoff = If(level, Both(Iff(_met(r), ordered(rho, _RADIUS)), If(_met(g), ordered(rho, _RADIUS))))
        guaranteed = If(ordered(largest(*m), risk(top, *m), c), _met(m))

        def of(errors: tuple[Expr, Expr]) -> dict[Expr, Expr]:
            return {a: errors[0], b: errors[1]}

        return Claim(
            Both(infeasible, tradeoff, guaranteed),
            PRIOR | self.given | {"top": ordered(0, top, 1), "radius": ordered(0, rho)},
            [_met(g), ordered(risk(Q, *g), risk(Q, *r))],
            id=name,
            title=title,
            note=note,
            steps=[
                self.compare("g-at-Q", self.r, Q, self.g),
                self.compare("g-at-top", self.m, top, self.g),
                self.compare("r-at-top", self.m, top, self.r),
                Use("nominal", WORST_BOUND, of(g) | {Q: P}),
                Solve("infeasible", infeasible, using="g-at-Q nominal"),
                Use("r-lasts", LASTS_UNTIL, of(r), assuming="on-the-way fails-later tight"),
                Use("g-stops", CANNOT_PASS, of(g), assuming="on-the-way fails-later no-slack"),
                Solve("tradeoff", tradeoff, using="r-lasts g-stops g-at-Q g-at-top r-at-top"),
                Use("m-always", ALWAYS, of(m)),
                Solve("guaranteed", guaranteed, using="m-always"),
            ],
            examples=[self.example],
            reads=[WORST_CASE],
        )

    def concave(self) -> Claim:
        r, m, g = self.errors.values()
        chord = s * risk(Q, *r) + (1 - s) * risk(top, *m)
        ends = (risk(Q, *r), risk(top, *m), risk(Q, *g), risk(top, *g))
        goal = ordered(chord, risk(s * Q + (1 - s) * top, *g))
        return Claim(
            goal,
            self.given | {"share": ordered(0, s, 1)},
            [ordered(*goal.args[::-1])],
            id="bayes-risk-concave",
            title="The Bayes risk B(Q) is concave",
            note="Between two priors every rule g, the Bayes rule there included, lies above the chord of B.",
            steps=[
                self.compare("g-at-Q", self.r, Q, self.g),
                self.compare("g-at-top", self.m, top, self.g),
                Use("mixed", _MIXED_ORDER, dict(zip(_ENDS, ends, strict=True)), using="g-at-Q g-at-top"),
                Simplify("linear", equal(goal.rhs, s * ends[2] + (1 - s) * ends[3])),
                Solve("chord", goal, using="mixed linear"),
            ],
            examples=[self.example],
        )


_TWO = _Rules(decisions.weighted_loss(), "", ("3/5", "1/2", "7/10"))
_THREE = _Rules(
    decisions.with_reject(decisions.weighted_loss(), (d1, d2)), "-reject", ("1/2 9/13", "2/5 3/5", "1/10 1/5")
)

REMARK_CORRECTED = _TWO.most_robust(
    "remark-corrected",
    "The most robust rule of all is a Bayes rule",
    "Let B(Q) be the Bayes risk, largest at Q*. No rule meets εc < B(P). If B(Q) = εc < B(Q*) for a Q "
    "between P and Q*, a Bayes rule r at Q has α̂ = |Q − P|/w and no rule g has more. If εc ≥ B(Q*), a "
    "minimax rule m has α̂ = ∞; that one exists is a hypothesis. It needs no rising likelihood ratio.",
)
REJECT_REGIONS = _THREE.most_robust(
    "reject-regions",
    "The same with rejection as a third action",
    "Rejecting a member of class j costs dj.",
)
CONCAVE = _TWO.concave()
CLAIMS = [_remark(), REMARK_CORRECTED]
