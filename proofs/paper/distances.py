"""Any info-gap model of the prior, U(α) = {Q: d(Q) ≤ α}: its robustness, and its opportuneness.

The priors lie strictly between 0 and 1, since a distance such as that of the odds is infinite at the ends.
"""

import sympy as sp
from sympy import Function, Lambda, symbols

from infogap.core.language.aggregates import Over, Supremum
from infogap.core.language.logic import (
    Both,
    Either,
    Exists,
    ForAll,
    If,
    Iff,
    Untrue,
    abbreviation,
    between,
    cases,
    equal,
    inside,
    largest,
    least,
    ordered,
    plain,
    rising,
    size,
    substitute,
    unequal,
)
from infogap.derive.paper import formulas
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Simplify, Solve, Use
from infogap.proofs.checker.notation import in_words
from infogap.proofs.paper.optimum import OPTIMUM, OPTIMUM_FOUND
from infogap.proofs.paper.shape import BAYES_UNIQUE
from infogap.proofs.paper.supremum import SOLVED, steps_by_demand, steps_to_infinity, steps_to_zero
from infogap.proofs.paper.vocabulary import (
    P1,
    PRIOR,
    RAMPS,
    A,
    B,
    H,
    P,
    Q,
    U,
    V,
    a,
    alpha,
    at,
    b,
    c,
    eq8,
    error,
    errors,
    fractions,
    hypothesis,
    nominal,
    risk,
    s,
    stationary,
    t,
    theta,
    theta_b,
    theta_rs,
    values,
    z,
)

d, delta = Function("d", real=True), Function("delta", real=True)  # δ is a modulus of the continuity of d
y = symbols("y", real=True)

_grows = ForAll(
    s,
    y,
    If(
        Either(Both(rising(0, y, s), ordered(s, P)), Both(ordered(P, s), rising(s, y, 1))), rising(d(s), d(y))
    ),
)
_close = ForAll(y, If(Both(rising(0, y, 1), rising(size(y - Q), delta(Q, z))), rising(size(d(y) - d(Q)), z)))
_continuous = ForAll(Q, z, If(Both(rising(0, Q, 1), rising(0, z)), Both(rising(0, delta(Q, z)), _close)))
DISTANCE = PRIOR | {
    "distance": hypothesis("distance", "d is a distance from P", Both(equal(d(P), 0), _grows, _continuous))
}

_meets = ForAll(P1, If(Both(rising(0, P1, 1), ordered(d(P1), alpha)), ordered(risk(P1), c)))
robustness_under = abbreviation(
    "robustness_under",
    (c, a, b),
    Supremum(Over(alpha, Either(equal(alpha, 0), Both(ordered(0, alpha), _meets)))),
    "α̂d(#0; #1, #2)",
    r"\hat\alpha_d(#0; #1, #2)",
)
_UNDER = robustness_under(c, a, b)
_TIGHT_AT = plain(formulas.prior_at_demand())
_EXAMPLE = RAMPS.but({d: Lambda(Q, 2 * size(Q - sp.Rational(4, 5))), delta: Lambda((Q, z), z / 2)})

_UNMET = Claim(
    equal(_UNDER, 0),
    DISTANCE | {"demand": rising(c, risk(P))},
    id="unmet-under",
    title="Under any distance, a demand below the nominal error has no robustness",
    steps=steps_to_zero(_UNDER),
    examples=[_EXAMPLE.but(values(a=1, b=1))],
)
_ALWAYS = Claim(
    equal(_UNDER, sp.oo),
    {"demand": ordered(largest(a, b), c)},
    id="always-under",
    title="Under any distance, a demand that both errors meet is always met",
    steps=steps_to_infinity(_UNDER),
)

# A prior just past Q, where the distance is still below α.
_stride = least(delta(Q, alpha - d(Q)), Q, 1 - Q) / 2
_past = cases((Q - _stride, rising(a, b)), (Q + _stride, sp.true))
_UPHILL = Either(Both(ordered(Q, P), rising(a, b)), Both(ordered(P, Q), rising(b, a)))
_AT_Q = {s: [P, Q], y: [Q, P1], Q: []}
_REACH = Claim(
    equal(_UNDER, d(Q)),
    DISTANCE | {"tight": Both(rising(0, Q, 1), equal(risk(Q), c)), "uphill": _UPHILL},
    id="reach-under",
    title="Under any distance, a rule lasts until the prior at which it is tight",
    steps=[
        Solve("nonnegative", ordered(0, d(Q)), using="distance", at=_AT_Q),
        Cite(
            "at-least",
            facts.supremum_at_least(_UNDER, d(Q)),
            using="distance",
            at=_AT_Q,
            products=[(P1 - Q, a - b)],
        ),
        Cite(
            "at-most",
            facts.supremum_at_most(_UNDER, d(Q)),
            using="distance nonnegative",
            at={s: [], z: [alpha - d(Q)], y: [_past], P1: [_past]},
            products=[(_stride, a - b)],
        ),
        Solve("reach", equal(_UNDER, d(Q)), using="at-most at-least"),
    ],
    examples=[_EXAMPLE.but(values(a="2/25", b="9/50"))],
)
_LINEAR = Claim(
    equal(_UNDER, d(_TIGHT_AT)),
    DISTANCE | {"demand": Both(ordered(risk(P), c), rising(c, largest(a, b)), unequal(a, b))},
    id="linear-under",
    title="In the linear region that prior is the derived one",
    steps=[
        Simplify("identity", equal(risk(_TIGHT_AT), c)),
        Solve("uphill", substitute(Both(rising(0, Q, 1), _UPHILL), {Q: _TIGHT_AT})),
        Use("reach", _REACH, {Q: _TIGHT_AT}),
    ],
    examples=_REACH.examples,
)

_three_cases = cases(
    (sp.S.Zero, rising(c, risk(P))), (sp.oo, ordered(largest(a, b), c)), (d(_TIGHT_AT), sp.true)
)
_SOLVED = Claim(
    equal(_UNDER, _three_cases),
    DISTANCE,
    id="solved-under",
    title="The three cases together",
    steps=steps_by_demand(
        equal(_UNDER, _three_cases), _UNMET, _ALWAYS, Use("linear", _LINEAR, assuming="demand")
    ),
    examples=_REACH.examples,
)

ANY_MODEL = Claim(
    at(_SOLVED.goal, theta),
    DISTANCE,
    [at(equal(_UNDER, d(1 - _TIGHT_AT)), theta)],
    id="any-model",
    title="Any model: α̂ is the distance of the tight prior",
    steps=[Use("solved", _SOLVED, errors(theta))],
    examples=[_EXAMPLE],
    reads=[_SOLVED],
)

_best, _rival = (robustness_under(c, A(point), B(point)) for point in (theta_rs, t))
_STOPS = Claim(
    ordered(_UNDER, d(Q)),
    {"prior": Both(rising(0, Q, 1), ordered(0, d(Q))), "failing": rising(c, risk(Q))},
    id="stops-under",
    title="Under any distance, a rule that fails at Q does not pass Q",
    steps=[Cite("at-most", facts.supremum_at_most(_UNDER, d(Q)), at={P1: [Q]})],
    examples=_UNMET.examples,
)
SAME_THRESHOLD = Claim(
    ordered(_rival, _best),
    OPTIMUM | DISTANCE | {"other": inside(t)},
    [ordered(_best, _rival)],
    id="any-model-threshold",
    title="Under H, θrs is the same for every model",
    steps=[
        *OPTIMUM_FOUND,
        Use("lasts", _REACH, errors(theta_rs), using="tight"),
        Solve("nonnegative", ordered(0, d(Q)), using="distance tight", at=_AT_Q),
        Solve("fails", If(unequal(t, theta_rs), rising(c, error(t, Q))), using="tight unique"),
        Use("stops", _STOPS, errors(t), using="tight nonnegative", assuming="failing"),
        Solve("order", ordered(_rival, _best), using="lasts fails stops"),
    ],
    examples=[_EXAMPLE],
    reads=[SOLVED, _SOLVED],
)

# The demand is now a windfall: an error below the nominal one.
possible = abbreviation(
    "possible",
    (c, t, alpha),
    Exists(P1, Both(rising(0, P1, 1), ordered(d(P1), alpha), ordered(error(t, P1), c))),
    *in_words("#0 is possible for #1 at the horizon #2"),
)


def _opportuneness() -> Claim:
    smaller, gap, chance = least(A(theta), B(theta)), A(theta) - B(theta), possible(c, theta, alpha)
    windfall = Both(rising(0, Q, 1), equal(error(theta, Q), c), rising(c, nominal(theta)))
    regimes = (
        If(ordered(nominal(theta), c), chance),
        If(windfall, Iff(chance, ordered(d(Q), alpha))),
        If(rising(c, smaller), Untrue(chance)),
    )
    return Claim(
        Both(*regimes),
        DISTANCE | {"horizon": ordered(0, alpha)},
        [If(windfall, Untrue(chance))],
        id="opportuneness",
        title="A windfall is possible from the distance of its prior on",
        note="The opportuneness is the least such horizon. It is 0, d(Q) and ∞ in the three cases.",
        steps=[
            Solve("nominal", regimes[0], at={P1: [P]}),
            Solve(
                "windfall",
                regimes[1],
                using="distance",
                at=_AT_Q | {P1: [Q]},
                products=[(P1 - Q, gap), (P - Q, gap)],
            ),
            Solve("never", regimes[2], products=[(P1, A(theta) - c), (1 - P1, B(theta) - c)]),
        ],
        examples=[_EXAMPLE.but(values(Q="9/10", eps_c="9/100"), {P1: fractions("9/10")})],
    )


def _opportune_threshold() -> Claim:
    gap = A(t) - B(t)
    goal = Both(equal(eq8(z), 0), If(ordered(error(t, P1), c), equal(P1, Q)))
    return Claim(
        goal,
        H
        | {
            "windfall": Both(rising(c, nominal(theta_b)), inside(z), stationary(z, Q), equal(error(z, Q), c)),
            "other": Both(inside(t), between(P, P1, Q, strictly=False)),
        },
        [ordered(error(t, P1), c)],
        id="opportune-threshold",
        title="Under H, the most opportune threshold solves Eq. 8",
        note="On that side of P, no threshold reaches the windfall at a nearer prior, whatever the distance.",
        steps=[
            Solve(
                "root",
                goal.args[0],
                products=[(U(z) + V(z), error(z, Q) - c), (Q * U(z) - (1 - Q) * V(z), A(z) - B(z))],
            ),
            Use("unique", BAYES_UNIQUE, {theta: z}, assuming="other"),
            Solve(
                "ends",
                Both(rising(c, nominal(t)), ordered(c, error(t, Q))),
                using="unique bayes",
                products=[(Q, A(t) - A(z)), (Q, B(t) - B(z))],
            ),
            Solve("between", goal.args[1], using="ends", products=[(P1 - Q, gap), (P1 - P, gap)]),
        ],
        examples=[RAMPS.but(values(z="9/10", Q="9/10", eps_c="9/200", P1="17/20"))],
    )


CLAIMS = [ANY_MODEL, SAME_THRESHOLD, _opportuneness(), _opportune_threshold()]
