"""Lemmas of analysis: how the errors move with the threshold, and why H leaves each prior one valley."""

from sympy import Expr, Symbol, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Continuous,
    Exists,
    ForAll,
    HasDerivative,
    If,
    Integrable,
    abbreviation,
    conjuncts,
    equal,
    high,
    inside,
    least,
    low,
    ordered,
    rising,
    substitute,
    total,
    unequal,
    x,
)
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Solve, Use
from infogap.proofs.checker.notation import in_words
from infogap.proofs.paper.vocabulary import (
    D1,
    D2,
    ENDS,
    POSITIVE,
    RAMPS,
    RISING_RATIO,
    SMOOTH,
    A,
    B,
    P,
    Q,
    U,
    V,
    error,
    is_limiting,
    lambda1,
    lambda2,
    only,
    risk,
    s,
    stationary,
    t,
    theta,
    theta_b,
    theta_l,
    values,
    z,
)

Q1, Q2 = symbols("Q1 Q2", real=True)
RATES = {A(x): -U(x), B(x): V(x)}
ORDER = {"order": rising(low, s, t, high)}
_EXAMPLE = RAMPS.but(values(Q1="13/20", Q2="7/10"))

_weighted = [
    Both(Continuous(density), Integrable(density), equal(total(density), weight))
    for density, weight in ((U(x), lambda1), (V(x), lambda2))
]
WEIGHTED = Claim(
    Both(*_weighted),
    only("densities"),
    [equal(total(U(x)), 1)],
    id="weighted",
    title="A weighted density is continuous, and its integral is its weight",
    steps=[
        Cite("continuous-1", facts.continuity(U(x))),
        Cite("continuous-2", facts.continuity(V(x))),
        Cite("integral-1", facts.linearity(U(x), (lambda1, D1(x)))),
        Cite("integral-2", facts.linearity(V(x), (lambda2, D2(x)))),
        Solve("masses", Both(*(each.args[2] for each in _weighted)), using="integral-1 integral-2"),
    ],
    examples=[RAMPS],
)

SLOPES = Claim(
    Both(*(HasDerivative(*pair) for pair in RATES.items())),
    SMOOTH,
    [HasDerivative(A(x), U(x))],
    id="slopes",
    title="ε1' = −λ1·p1 and ε2' = λ2·p2",
    steps=[
        Use("weighted", WEIGHTED),
        Cite("first", facts.fundamental_theorem(A(x), U(x), upper=True)),
        Cite("second", facts.fundamental_theorem(B(x), V(x), upper=False)),
    ],
    examples=[RAMPS],
)

ERRORS_MOVE = Claim(
    Both(rising(A(t), A(s)), rising(B(s), B(t))),
    POSITIVE | ORDER,
    [rising(A(s), A(t))],
    id="errors-move",
    title="As θ rises, ε1 falls and ε2 rises",
    steps=[
        Use("slopes", SLOPES),
        Cite("first", facts.monotonicity(A(x), -U(x), s, t, sign=-1), using="positive", at={t: [z]}),
        Cite("second", facts.monotonicity(B(x), V(x), s, t), using="positive", at={t: [z]}),
    ],
    examples=[RAMPS],
)


def error_slope(prior: Expr) -> Expr:
    return (1 - prior) * V(x) - prior * U(x)


BAYES_STATIONARY = Claim(
    stationary(theta_b, P),
    SMOOTH | only("bayes"),
    [stationary(theta_b, 1 - P)],
    id="bayes-stationary",
    title="The nominal error is stationary at θb",
    steps=[
        Use("slopes", SLOPES),
        Cite("slope", facts.differentiation(error(x, P), RATES)),
        Cite("fermat", facts.fermat(error(x, P), error_slope(P), theta_b), using="bayes"),
    ],
    examples=[RAMPS],
)

BAYES_RISES = Claim(
    Both(If(s < t, Q1 < Q2), If(t < s, Q2 < Q1)),
    only("weights positive mlr")
    | {"first": Both(inside(s), stationary(s, Q1)), "second": Both(inside(t), stationary(t, Q2))},
    [If(s < t, Q2 < Q1)],
    id="bayes-rises",
    title="A stationary threshold rises with its prior",
    steps=[
        Solve(
            "order",
            Both(If(s < t, Q1 < Q2), If(t < s, Q2 < Q1)),
            using="positive mlr",
            at={s: [s, t], t: [s, t]},
        )
    ],
    examples=[_EXAMPLE],
)

VALLEY = RISING_RATIO | {"stationary": Both(inside(theta), stationary(theta, Q))}


def _slope_of_valley(name: str, side: Expr, sign: int) -> Claim:
    levels = (error(s, Q), error(t, Q))[::sign]
    signs = {s: [theta, z], t: [theta, z]}
    return Claim(
        rising(*levels),
        VALLEY | ORDER | {"side": side},
        [rising(*levels[::-1])],
        id=f"error-{name}",
        title=f"The error {name} {'after' if sign > 0 else 'up to'} a stationary threshold",
        steps=[
            Use("slopes", SLOPES),
            Cite("slope", facts.differentiation(error(x, Q), RATES)),
            Cite(
                name,
                facts.monotonicity(error(x, Q), error_slope(Q), s, t, sign=sign),
                using="positive mlr",
                at=signs,
                products=[
                    (U(theta) + V(theta), substitute(error_slope(Q), {x: z})),
                    (Q * U(theta) - (1 - Q) * V(theta), U(z) + V(z)),
                ],
            ),
        ],
        examples=[_EXAMPLE if sign > 0 else _EXAMPLE.but(values(s="1/5", t="2/5"))],
    )


ERROR_RISES = _slope_of_valley("rises", ordered(theta, s), 1)
ERROR_FALLS = _slope_of_valley("falls", ordered(t, theta), -1)

BAYES_UNIQUE = Claim(
    rising(error(theta, Q), error(t, Q)),
    VALLEY | {"other": Both(inside(t), unequal(t, theta))},
    [rising(error(t, Q), error(theta, Q))],
    id="bayes-unique",
    title="A stationary threshold is the only Bayes threshold of its prior",
    steps=[
        Use("above", ERROR_RISES, {s: theta}, assuming="order side"),
        Use("below", ERROR_FALLS, {s: t, t: theta}, assuming="order side"),
        Solve("least", rising(error(theta, Q), error(t, Q)), using="above below"),
    ],
    examples=[_EXAMPLE],
)


def _end_is_worse(name: str, upper: bool) -> Claim:
    """Go towards the end, where one error vanishes: past one point to get a margin, then within it."""
    near, far = Symbol("t1", real=True), Symbol("t2", real=True)
    (tail, density), (other, other_density) = ((A, U), (B, V)) if upper else ((B, V), (A, U))
    end = risk(Q, *ENDS[upper])
    slope = ERROR_RISES if upper else ERROR_FALLS

    def limit(name: str, margin: Expr, point: Symbol, using: str) -> Cite:
        fact = facts.limits_of_cdf(tail(x), density(x), margin, point, upper=upper)
        return Cite(name, fact, using=f"positive {using}", at={t: [t, theta, near]})

    def onwards(first: Expr, second: Expr) -> dict[Symbol, Expr]:
        return {s: first, t: second} if upper else {s: second, t: first}

    margin = error(near, Q) - error(theta, Q)
    anywhere = facts.limits_of_cdf(other(x), other_density(x), 1, Symbol("t3", real=True), upper=not upper)
    return Claim(
        rising(error(theta, Q), end),
        VALLEY | {"interior": rising(0, Q, 1)},
        [rising(end, error(theta, Q))],
        id=f"{name}-end",
        title=f"The {name} end of the support has a larger error than a stationary threshold",
        steps=[
            Use("weighted", WEIGHTED),
            limit("tail", 1, Symbol("t0", real=True), ""),
            Cite("other-tail", anywhere, using="positive"),
            limit("near", tail(theta), near, "tail"),
            Use("not-behind", ERRORS_MOVE, onwards(near, theta), assuming="order"),
            Use("margin", slope, onwards(theta, near), using="near not-behind"),
            limit("far", least(tail(near), margin), far, "near margin"),
            Use("still-not-behind", ERRORS_MOVE, onwards(far, near), assuming="order"),
            Use("further", slope, onwards(near, far), using="near far not-behind still-not-behind"),
            Solve(
                "end", rising(error(theta, Q), end), using="weighted other-tail far further", at={t: [far]}
            ),
        ],
        examples=[_EXAMPLE],
    )


LOWER_END, UPPER_END = _end_is_worse("lower", False), _end_is_worse("upper", True)

the_limiting = abbreviation(
    "the_limiting",
    (z,),
    Both(is_limiting(z), ForAll(t, If(is_limiting(t), equal(t, z)))),
    *in_words("#0 is the one limiting threshold"),
)


def _limiting_exists() -> Claim:
    """Far enough to each side, one error is below both errors at θ, and so below the other."""
    left, right, first, second = symbols("t1 t2 t3 t4", real=True)
    margin, gap = least(A(theta), B(theta)), A(x) - B(x)
    at_theta = {t: [t, theta]}
    return Claim(
        Exists(theta_l, the_limiting(theta_l)),
        POSITIVE | {"support": inside(theta)},
        [Exists(theta_l, Both(is_limiting(theta_l), equal(theta_l, theta)))],
        id="limiting-exists",
        title="There is one limiting threshold, and only one",
        steps=[
            Use("weighted", WEIGHTED),
            Cite("tail-1", facts.limits_of_cdf(A(x), U(x), 1, first, upper=True), using="positive"),
            Cite("tail-2", facts.limits_of_cdf(B(x), V(x), 1, second, upper=False), using="positive"),
            *(
                Cite(
                    name,
                    facts.limits_of_cdf(*pair, margin, point, upper=upper),
                    using="positive tail-1 tail-2",
                    at=at_theta,
                )
                for name, pair, point, upper in (
                    ("left", (B(x), V(x)), left, False),
                    ("right", (A(x), U(x)), right, True),
                )
            ),
            Use("move", ERRORS_MOVE, for_all=(s, t)),
            Use("slopes", SLOPES),
            Cite("continuous-1", facts.differentiable_is_continuous(A(x), -U(x))),
            Cite("continuous-2", facts.differentiable_is_continuous(B(x), V(x))),
            Cite("continuity", facts.continuity(gap)),
            Cite(
                "zero",
                facts.intermediate_value(gap, left, right, z),
                using="move left right",
                at=dict.fromkeys((s, t), (left, right, theta)),
            ),
            Solve(
                "unique",
                ForAll(t, If(is_limiting(t), equal(t, z))),
                using="zero left right move",
                at=dict.fromkeys((s, t), (z, t)),
            ),
            Solve(
                "exists", Exists(theta_l, the_limiting(theta_l)), using="zero left right", at={theta_l: [z]}
            ),
        ],
        examples=[RAMPS],
    )


LIMITING_EXISTS = _limiting_exists()


def with_the_limiting(lemma: Claim, condition: str, *, id: str, title: str, note: str = "") -> Claim:
    """A lemma that takes θl as given, restated so that θl exists. The hypothesis `condition` names it."""
    given = {name: each for name, each in lemma.hypotheses.items() if name not in ("limiting", condition)}

    def stated(goal: Boolean) -> Boolean:
        ranged = If(Both(*conjuncts(lemma.hypotheses[condition])), goal)
        return Exists(theta_l, Both(the_limiting(theta_l), ranged))

    return Claim(
        stated(lemma.goal),
        given,
        [stated(variant) for variant in lemma.wrong],
        id=id,
        title=title,
        note=note,
        steps=[
            Use("limiting", LIMITING_EXISTS, {theta: theta_b}),
            Use("given", lemma, assuming=condition),
            Solve("exists", stated(lemma.goal), at={theta_l: [theta_l]}),
        ],
        examples=lemma.examples,
        reads=lemma.reads,
    )
