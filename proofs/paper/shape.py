"""Lemmas of analysis: how the errors move with the threshold, and why H leaves each prior one valley."""

from sympy import Expr, Symbol, symbols

from infogap.core.language.logic import (
    Both,
    HasDerivative,
    If,
    high,
    inside,
    least,
    low,
    ordered,
    rising,
    substitute,
    unequal,
    x,
)
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Solve, Use
from infogap.proofs.paper.vocabulary import (
    ENDS,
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
    only,
    risk,
    s,
    stationary,
    t,
    theta,
    theta_b,
    values,
    z,
)

Q1, Q2 = symbols("Q1 Q2", real=True)
RATES = {A(x): -U(x), B(x): V(x)}
ORDER = {"order": rising(low, s, t, high)}
_EXAMPLE = RAMPS.but(values(theta="3/5", Q1="13/20", Q2="7/10"))

SLOPES = Claim(
    Both(*(HasDerivative(*pair) for pair in RATES.items())),
    SMOOTH,
    [HasDerivative(A(x), U(x))],
    id="slopes",
    title="ε1' = −λ1·p1 and ε2' = λ2·p2",
    steps=[
        Cite("first", facts.fundamental_theorem(A(x), U(x), upper=True)),
        Cite("second", facts.fundamental_theorem(B(x), V(x), upper=False)),
    ],
    examples=[RAMPS],
)

ERRORS_MOVE = Claim(
    Both(rising(A(t), A(s)), rising(B(s), B(t))),
    SMOOTH | only("positive") | ORDER,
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
    only("positive mlr")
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
        VALLEY | only("integrable") | {"interior": rising(0, Q, 1)},
        [rising(end, error(theta, Q))],
        id=f"{name}-end",
        title=f"The {name} end of the support has a larger error than a stationary threshold",
        steps=[
            limit("tail", 1, Symbol("t0", real=True), ""),
            Cite("other-tail", anywhere, using="positive"),
            limit("near", tail(theta), near, "tail"),
            Use("not-behind", ERRORS_MOVE, onwards(near, theta), assuming="order"),
            Use("margin", slope, onwards(theta, near), using="near not-behind"),
            limit("far", least(tail(near), margin), far, "near margin"),
            Use("still-not-behind", ERRORS_MOVE, onwards(far, near), assuming="order"),
            Use("further", slope, onwards(near, far), using="near far not-behind still-not-behind"),
            Solve("end", rising(error(theta, Q), end), using="other-tail far further", at={t: [far]}),
        ],
        examples=[_EXAMPLE],
    )


LOWER_END, UPPER_END = _end_is_worse("lower", False), _end_is_worse("upper", True)
