"""Propositions 3 and 4, and the summary's open claim: the robust-satisficing threshold.

Under H the argument is short. Eq. 8 has a root z between θl and θb. It is the one Bayes threshold of a
prior Q, and its error at Q is exactly the demand. So every other threshold fails at Q, and z lasts until Q.
"""

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Either,
    Exists,
    If,
    abbreviation,
    between,
    cases,
    equal,
    everywhere,
    inside,
    ordered,
    rising,
    substitute,
    unequal,
    x,
)
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Solve, Use
from infogap.proofs.checker.notation import in_words
from infogap.proofs.paper import normals, printed
from infogap.proofs.paper.shape import (
    BAYES_RISES,
    BAYES_STATIONARY,
    BAYES_UNIQUE,
    ERRORS_MOVE,
    LIMITING_EXISTS,
    LOWER_END,
    Q1,
    Q2,
    SLOPES,
    UPPER_END,
    with_the_limiting,
)
from infogap.proofs.paper.stationarity import EQ16, EQ18, prop4_stationary
from infogap.proofs.paper.supremum import ALWAYS, FAILS, RADIUS, REACH, SLACK, SOLVED
from infogap.proofs.paper.vocabulary import (
    BOTH_BRANCHES,
    BUMP,
    DEMAND,
    ENDS,
    LIMITING,
    MIRRORED_RAMPS,
    P1,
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
    alpha_hat,
    b,
    c,
    eq8,
    error,
    errors,
    is_bayes,
    is_limiting,
    most_robust,
    nominal,
    pointwise,
    s,
    stationary,
    t,
    theta,
    theta_b,
    theta_l,
    theta_rs,
    top,
    values,
    w,
    without,
    z,
)

HORIZON = RADIUS / P  # that of Q

root = abbreviation(
    "root",
    (z, Q),
    Both(inside(z), between(theta_l, z, theta_b), equal(eq8(z), 0), stationary(z, Q)),
    *in_words("#0 is a root with the prior #1"),
)


ROOT_EXISTS = Claim(
    Exists(theta, P1, root(theta, P1)),
    without("mlr") | LIMITING | DEMAND,
    [Exists(theta, P1, Both(root(theta, P1), equal(P1, P)))],
    id="root-exists",
    title="Eq. 8 has a root between θl and θb",
    steps=[
        Use("slopes", SLOPES),
        Cite("first", facts.differentiable_is_continuous(A(x), -U(x))),
        Cite("second", facts.differentiable_is_continuous(B(x), V(x))),
        Cite("continuity", facts.continuity(eq8(x))),
        Use("stationary", BAYES_STATIONARY),
        Use("eq16", EQ16, pointwise(theta_l)),
        Use("eq18", EQ18, pointwise(theta_b), using="stationary"),
        Solve("at-limiting", rising(0, eq8(theta_l)), using="eq16 positive", at={t: [theta_l]}),
        Solve("at-bayes", rising(eq8(theta_b), 0), using="eq18 positive", at={t: [theta_b]}),
        Cite("zero", facts.intermediate_value(eq8(x), theta_l, theta_b, z)),
        Solve(
            "prior-of-root",
            Exists(theta, P1, root(theta, P1)),
            using="zero positive",
            at={t: [z], theta: [z], P1: [V(z) / (U(z) + V(z))]},
        ),
    ],
    examples=BOTH_BRANCHES,
)

_TIGHT = Both(rising(0, Q, 1), equal(error(z, Q), c))
_UPHILL = Either(
    Both(Q < P, A(z) < B(z), A(theta_b) < B(theta_b)), Both(Q > P, A(z) > B(z), A(theta_b) > B(theta_b))
)

ROOT_IS_TIGHT = Claim(
    Both(_TIGHT, _UPHILL),
    without("prior") | LIMITING | {"root": root(z, Q)},
    [equal(error(z, P), c), Q < P],
    id="root-is-tight",
    title="At its own prior a root's error is the demand, and it grows beyond",
    steps=[
        Solve(
            "tight",
            _TIGHT,
            using="positive",
            at={t: [z]},
            products=[(U(z) + V(z), error(z, Q) - c), (Q * U(z) - (1 - Q) * V(z), A(z) - B(z))],
        ),
        Use("stationary", BAYES_STATIONARY),
        Use("priors", BAYES_RISES, {s: z, Q1: Q, t: theta_b, Q2: P}),
        Use("move", ERRORS_MOVE, for_all=(s, t)),
        Solve("uphill", _UPHILL, using="priors move", at=dict.fromkeys((s, t), (theta_l, z, theta_b))),
    ],
    examples=BOTH_BRANCHES,
)

OTHERS_FAIL = everywhere(t, If(unequal(t, z), rising(alpha_hat(c, t), alpha_hat(c, z))))
_UNTIL_Q = {w: P, s: HORIZON}

ROOT_IS_BEST = Claim(
    Both(equal(alpha_hat(c, z), HORIZON), OTHERS_FAIL, most_robust(z)),
    H | LIMITING | {"root": root(z, Q)},
    [most_robust(theta_b)],
    id="root-is-best",
    title="A root lasts until its prior, where every other threshold has failed",
    steps=[
        Use("tight", ROOT_IS_TIGHT),
        Use(
            "lasts",
            REACH,
            errors(z) | _UNTIL_Q | {top: cases((sp.S.Zero, Q < P), (sp.S.One, sp.true))},
            using="tight",
            products=[(Q, A(z) - B(z)), (1 - Q, A(z) - B(z))],
        ),
        Use("unique", BAYES_UNIQUE, {theta: z}, for_all=(t,)),
        Use("fails", FAILS, errors(t) | _UNTIL_Q, for_all=(t,), using="tight"),
        Solve("others-fail", OTHERS_FAIL, using="tight lasts unique fails"),
        Use("lower", LOWER_END, {theta: z}, using="tight"),
        Use("upper", UPPER_END, {theta: z}, using="tight"),
        *(
            Use(f"{name}-fails", FAILS, dict(zip((a, b), end, strict=True)) | _UNTIL_Q, using=f"tight {name}")
            for name, end in zip(("lower", "upper"), ENDS, strict=True)
        ),
        Solve("best", most_robust(z), using="lasts others-fail lower-fails upper-fails"),
    ],
    examples=BOTH_BRANCHES,
    reads=[SOLVED],
)


def _prop3(strictly: bool) -> Boolean:
    in_range = between(theta_l, theta_rs, theta_b, strictly=strictly)
    return Exists(theta_rs, Both(in_range, equal(eq8(theta_rs), 0), most_robust(theta_rs)))


PROP3 = Claim(
    _prop3(strictly=False),
    without("mlr") | LIMITING | DEMAND,
    id="prop3",
    title="Prop. 3: θrs lies in range (6) and solves Eq. 8",
    note="Appendix C does show that Eq. 8 has a root in the range. But a threshold outside it can be more "
    "robust: in the example, θ = 1/1000 is. The appendix assumes one decision boundary, and the "
    "example has two, as have normals of unequal variance.",
    examples=[BUMP],
    reads=[SOLVED],
    corrections=["prop3-corrected"],
    illustrations=[normals.best_outside_range],
)

_ROOT_FOUND = [Use("root", ROOT_EXISTS), Use("best", ROOT_IS_BEST, {z: theta, Q: P1})]

_OPTIMUM_EXISTS = Claim(
    _prop3(strictly=True),
    H | LIMITING | DEMAND,
    [most_robust(theta_b), most_robust(theta_l)],
    id="optimum-exists",
    title="Given θl, a root of Eq. 8 in range (6) is the most robust threshold",
    steps=[*_ROOT_FOUND, Solve("exists", _prop3(strictly=True), using="root best", at={theta_rs: [theta]})],
    examples=BOTH_BRANCHES,
    reads=[SOLVED],
)
PROP3_CORRECTED = with_the_limiting(
    _OPTIMUM_EXISTS,
    "demand",
    id="prop3-corrected",
    title="Prop. 3 under H, on both branches",
    note="The maximum is global: the ends of the support are among the rivals.",
)

# α is the robustness of θrs. That it is positive and finite is what puts εc between e(θb) and e(θl).
OPTIMUM = H | {
    "optimum": most_robust(theta_rs),
    "robustness": Both(equal(alpha_hat(c, theta_rs), alpha), rising(0, alpha)),
}
_is_root = Exists(theta_l, Q, Both(is_limiting(theta_l), root(theta_rs, Q), equal(alpha, HORIZON)))

OPTIMUM_IS_ROOT = Claim(
    _is_root,
    OPTIMUM,
    [root(theta_rs, P)],
    id="optimum-is-root",
    title="The most robust threshold is unique, and is that root",
    steps=[
        Use("limiting", LIMITING_EXISTS, {theta: theta_b}),
        Use("slack", SLACK, errors(theta_rs) | {w: P, s: alpha}),
        Solve("feasible", rising(nominal(theta_b), c), using="slack bayes", at={t: [theta_rs]}),
        Use("always", ALWAYS, errors(theta_l) | {w: P}, assuming="demand"),
        Solve(
            "not-guaranteed",
            rising(c, nominal(theta_l)),
            using="limiting always optimum",
            at={t: [theta_l]},
            products=[(P, A(theta_l) - B(theta_l))],
        ),
        *_ROOT_FOUND,
        Solve("same", equal(theta_rs, theta), using="root best optimum", at={t: [theta, theta_rs]}),
        Solve("is-root", _is_root, using="root best same", at={theta_l: [theta_l], Q: [P1], t: []}),
    ],
    examples=BOTH_BRANCHES,
    reads=[SOLVED],
)

# What the claims about θrs start from. Q is its worst prior.
OPTIMUM_FOUND = [
    Use("root", OPTIMUM_IS_ROOT),
    Use("tight", ROOT_IS_TIGHT, {z: theta_rs}),
    Use("unique", BAYES_UNIQUE, {theta: theta_rs}, for_all=(t,)),
]

PROP4 = Claim(
    is_bayes(theta_rs, printed.PROP4_PRIOR),
    OPTIMUM | {"range": ordered(alpha, 1)},
    id="prop4",
    title="Prop. 4: θrs is the Bayes threshold of (1 − α̂)·P",
    note="It is stated with no restriction on the branch, and it fails on the mirrored one, where ε1 > ε2 "
    "and the worst prior lies above P. Without a rising likelihood ratio it can fail on either.",
    examples=[MIRRORED_RAMPS],
    reads=[SOLVED],
    corrections=["prop4-corrected", "prop4-stationary", "prop4-stationary-mirrored"],
    illustrations=[normals.mirrored_prior, normals.prior_without_mlr],
)


def prop4_corrected(prior: Expr = printed.PROP4_PRIOR) -> Claim:
    first, second = A(theta_rs), B(theta_rs)
    moves = {rising(first, second): prior, rising(second, first): substitute(prior, {alpha: -alpha})}
    goal = Both(
        unequal(first, second), *(If(branch, is_bayes(theta_rs, moved)) for branch, moved in moves.items())
    )
    priors = Both(*(If(branch, equal(Q, moved)) for branch, moved in moves.items()))
    return Claim(
        goal,
        OPTIMUM,
        [is_bayes(theta_rs, moved) for moved in moves.values()],
        id="prop4-corrected",
        title="Prop. 4 under H, with (1 + α̂)·P if mirrored",
        steps=[
            *OPTIMUM_FOUND,
            Solve("worst-prior", priors, using="root tight"),
            Solve(
                "bayes-there",
                goal,
                using="tight worst-prior unique",
                products=[
                    (Q - moved, A(each) - B(each)) for moved in moves.values() for each in (theta_rs, t)
                ],
            ),
        ],
        examples=BOTH_BRANCHES,
        reads=[SOLVED],
    )


THRESHOLDS_DIFFER = Claim(
    unequal(theta_rs, theta_b),
    OPTIMUM,
    [rising(theta_rs, theta_b)],
    id="thresholds-differ",
    title="Under H, θrs ≠ θb when α̂ is positive and finite",
    note="Without H they can coincide, at a kink of the nominal error.",
    steps=[Use("root", OPTIMUM_IS_ROOT)],
    examples=BOTH_BRANCHES,
    reads=[SOLVED],
)

_success = If(ordered(error(theta_b, P1), c), ordered(error(theta_rs, P1), c))
SUCCESS = Claim(
    _success,
    OPTIMUM,
    [If(*_success.args[::-1])],
    id="success",
    title="Section 5: θrs succeeds wherever θb does",
    note="The paper leaves this open. It gives θrs at least the chance of success of θb, whatever the "
    "distribution of the true prior.",
    steps=[
        *OPTIMUM_FOUND,
        Solve("bayes-fails", rising(c, error(theta_b, Q)), using="root tight unique", at={t: [theta_b]}),
        Solve(
            "contains",
            _success,
            using="tight bayes-fails",
            products=[(P1 - Q, A(each) - B(each)) for each in (theta_rs, theta_b)],
        ),
    ],
    examples=[RAMPS.but(values(P1="61/100"))],
    reads=[SOLVED],
)

CLAIMS = [
    PROP3,
    PROP3_CORRECTED,
    *map(prop4_stationary, Branch),
    PROP4,
    prop4_corrected(),
    THRESHOLDS_DIFFER,
    SUCCESS,
]
