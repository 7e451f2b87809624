"""Propositions 3 and 4, and the summary's open claim: the robust-satisficing threshold.

Under H the argument is short. Eq. 8 has a root z between θl and θb. It is the one Bayes threshold of a
prior Q, and its error at Q is exactly the demand. So every other threshold fails at Q, and z lasts until Q.
"""

from sympy import Expr
from sympy.logic.boolalg import Boolean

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
    equal,
    inside,
    ordered,
    rising,
    size,
    substitute,
    unequal,
    x,
)
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Solve, Use
from infogap.proofs.paper import normals, printed
from infogap.proofs.paper.robustness import PRIOR, REACH, WORST_BOUND, WORST_CASE
from infogap.proofs.paper.shape import (
    BAYES_RISES,
    BAYES_STATIONARY,
    BAYES_UNIQUE,
    ERRORS_MOVE,
    LOWER_END,
    Q1,
    Q2,
    SLOPES,
    UPPER_END,
)
from infogap.proofs.paper.stationarity import EQ16, EQ18, prop4_stationary
from infogap.proofs.paper.vocabulary import (
    BUMP,
    DEMAND,
    ENDS,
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
    b,
    c,
    eq8,
    error,
    fractions,
    is_bayes,
    lambda1,
    lambda2,
    meets,
    most_robust,
    nominal,
    p1,
    p2,
    reaches,
    rho,
    risk,
    s,
    stationary,
    t,
    theta,
    theta_b,
    theta_l,
    theta_rs,
    values,
    without,
    worst,
    worst_at,
    z,
)

BOTH_BRANCHES = [RAMPS, MIRRORED_RAMPS]
RADIUS = size(Q - P)

root = abbreviation(
    "root",
    (z, Q),
    Both(inside(z), between(theta_l, z, theta_b), equal(eq8(z), 0), stationary(z, Q)),
    "Root(#0, #1)",
    r"\mathrm{Root}(#0, #1)",
)


def errors(point: Expr) -> dict[Expr, Expr]:
    return {a: A(point), b: B(point)}


def _pointwise(point: Expr) -> dict[Expr, Expr]:
    """u and v have the weights in them already."""
    return errors(point) | {p1: U(point), p2: V(point), lambda1: 1, lambda2: 1}


ROOT_EXISTS = Claim(
    Exists(theta, P1, root(theta, P1)),
    without("mlr integrable") | DEMAND,
    [Exists(theta, P1, Both(root(theta, P1), equal(P1, P)))],
    id="root-exists",
    title="Eq. 8 has a root between θl and θb",
    steps=[
        Use("slopes", SLOPES),
        Cite("first", facts.differentiable_is_continuous(A(x), -U(x))),
        Cite("second", facts.differentiable_is_continuous(B(x), V(x))),
        Cite("continuity", facts.continuity(eq8(x))),
        Use("stationary", BAYES_STATIONARY),
        Use("eq16", EQ16, _pointwise(theta_l)),
        Use("eq18", EQ18, _pointwise(theta_b), using="stationary"),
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
    without("prior integrable") | {"root": root(z, Q)},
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

LASTS = ForAll(rho, If(ordered(0, rho), Iff(meets(z, rho), ordered(rho, RADIUS))))
OTHERS_FAIL = ForAll(t, rho, If(Both(inside(t), unequal(t, z), ordered(RADIUS, rho)), Untrue(meets(t, rho))))
_ENDS_FAIL = ForAll(rho, If(ordered(RADIUS, rho), Both(*(rising(c, worst(*end, rho)) for end in ENDS))))

ROOT_IS_BEST = Claim(
    Both(LASTS, OTHERS_FAIL, most_robust(z)),
    H | {"root": root(z, Q)},
    [most_robust(theta_b)],
    id="root-is-best",
    title="A root lasts until its prior, where every other threshold has failed",
    steps=[
        Use("tight", ROOT_IS_TIGHT),
        Use("lasts", REACH, errors(z), for_all=(rho,), using="tight"),
        Use("unique", BAYES_UNIQUE, {theta: z}, for_all=(t,)),
        Use("bound", WORST_BOUND, errors(t), for_all=(t, rho)),
        Solve("others-fail", OTHERS_FAIL, using="tight unique bound"),
        Use("lower", LOWER_END, {theta: z}),
        Use("upper", UPPER_END, {theta: z}),
        Use("lower-bound", WORST_BOUND, dict(zip((a, b), ENDS[0], strict=True)), for_all=(rho,)),
        Use("upper-bound", WORST_BOUND, dict(zip((a, b), ENDS[1], strict=True)), for_all=(rho,)),
        Solve("ends-fail", _ENDS_FAIL, using="tight lower upper lower-bound upper-bound"),
        Solve("itself", ForAll(t, rho, If(Both(equal(t, z), meets(t, rho)), meets(z, rho)))),
        Solve("best", most_robust(z), using="lasts itself others-fail ends-fail"),
    ],
    examples=BOTH_BRANCHES,
    reads=[WORST_CASE],
)


def _prop3(strictly: bool) -> Boolean:
    in_range = between(theta_l, theta_rs, theta_b, strictly=strictly)
    return Exists(theta_rs, Both(in_range, equal(eq8(theta_rs), 0), most_robust(theta_rs)))


PROP3 = Claim(
    _prop3(strictly=False),
    without("mlr") | DEMAND,
    id="prop3",
    title="Prop. 3: θrs lies in range (6) and solves Eq. 8",
    note="Appendix C does show that Eq. 8 has a root in the range. But a threshold outside it can be more "
    "robust: in the example, θ = 1/1000 is. The statement is true if “one decision boundary” is read as "
    "“the nominal error has a single turning point”; normals of unequal variance violate that reading.",
    examples=[BUMP],
    corrections=["prop3-corrected"],
    illustrations=[normals.best_outside_range],
)

_ROOT_FOUND = [Use("root", ROOT_EXISTS), Use("best", ROOT_IS_BEST, {z: theta, Q: P1})]

PROP3_CORRECTED = Claim(
    _prop3(strictly=True),
    H | DEMAND,
    [most_robust(theta_b), most_robust(theta_l)],
    id="prop3-corrected",
    title="The same under H, on both branches",
    note="The maximum is global: the ends of the support are among the rivals.",
    steps=[*_ROOT_FOUND, Solve("exists", _prop3(strictly=True), using="root best", at={theta_rs: [theta]})],
    examples=[each.but({}, {rho: fractions("0 1/10 1/5")}) for each in BOTH_BRANCHES],
)

OPTIMUM = H | DEMAND | {"optimum": most_robust(theta_rs)}

OPTIMUM_IS_ROOT = Claim(
    Exists(Q, root(theta_rs, Q)),
    OPTIMUM,
    [root(theta_rs, P)],
    id="optimum-is-root",
    title="The most robust threshold is unique, and is that root",
    steps=[
        *_ROOT_FOUND,
        Solve(
            "same",
            equal(theta_rs, theta),
            using="root best optimum",
            at={t: [theta, theta_rs], rho: [size(P1 - P)]},
        ),
        Solve("is-root", Exists(Q, root(theta_rs, Q)), using="root same", at={Q: [P1]}),
    ],
    examples=BOTH_BRANCHES,
)

# What the claims about θrs start from. Q is its worst prior.
OPTIMUM_FOUND = [
    Use("root", OPTIMUM_IS_ROOT),
    Use("tight", ROOT_IS_TIGHT, {z: theta_rs}),
    Use("unique", BAYES_UNIQUE, {theta: theta_rs}, for_all=(t,)),
]
ROBUSTNESS = {"robustness": reaches(theta_rs, alpha * P)}
RADIUS_FOUND = [
    Use("best", ROOT_IS_BEST, {z: theta_rs}),
    Solve("radius", equal(alpha * P, RADIUS), using="best robustness", at={rho: [alpha * P, RADIUS], t: []}),
]

PROP4 = Claim(
    is_bayes(theta_rs, printed.PROP4_PRIOR),
    OPTIMUM | ROBUSTNESS | {"range": ordered(0, alpha, 1)},
    id="prop4",
    title="Prop. 4: θrs is the Bayes threshold of (1 − α̂)·P",
    note="It is stated with no restriction on the branch, and it fails on the mirrored one, where ε1 > ε2 "
    "and the worst prior lies above P. Without a rising likelihood ratio it can fail on either.",
    examples=[MIRRORED_RAMPS],
    corrections=["prop4-corrected", "prop4-stationary", "prop4-stationary-mirrored"],
    illustrations=[normals.mirrored_prior, normals.prior_without_mlr],
)


def prop4_corrected(prior: Expr = printed.PROP4_PRIOR) -> Claim:
    cases = {A(theta_rs) < B(theta_rs): prior, A(theta_rs) > B(theta_rs): substitute(prior, {alpha: -alpha})}
    goal = Both(*(If(branch, is_bayes(theta_rs, moved)) for branch, moved in cases.items()))
    priors = Both(*(If(branch, equal(Q, moved)) for branch, moved in cases.items()))
    return Claim(
        goal,
        OPTIMUM | ROBUSTNESS,
        [is_bayes(theta_rs, moved) for moved in cases.values()],
        id="prop4-corrected",
        title="Under H, with (1 + α̂)·P on the mirrored branch",
        steps=[
            *OPTIMUM_FOUND,
            *RADIUS_FOUND,
            Solve("worst-prior", priors, using="tight radius"),
            Solve(
                "bayes-there",
                goal,
                using="worst-prior unique",
                products=[
                    (Q - moved, A(each) - B(each)) for moved in cases.values() for each in (theta_rs, t)
                ],
            ),
        ],
        examples=BOTH_BRANCHES,
    )


SLACK = Claim(
    rising(risk(P), c),
    PRIOR
    | {"some": Both(rising(0, rho), ordered(worst(a, b, rho), c)), "not-all": rising(c, worst(a, b, s))},
    [rising(c, risk(P))],
    id="slack",
    steps=[Solve("slack", rising(risk(P), c), products=[(step, a - b) for step in (rho, s, P, 1 - P)])],
    title="A positive, finite robustness needs a nominal error below the demand",
)

_beyond = alpha * P + 1
THRESHOLDS_DIFFER = Claim(
    unequal(theta_rs, theta_b),
    H | {"optimum": OPTIMUM["optimum"]} | ROBUSTNESS | {"robust": rising(0, alpha)},
    [rising(theta_rs, theta_b)],
    id="thresholds-differ",
    title="Under H, θrs ≠ θb when α̂ is positive and finite",
    note="Without H they can coincide, at a kink of the nominal error.",
    steps=[
        Solve("finite", rising(c, worst_at(theta_rs, _beyond)), using="robustness", at={rho: [_beyond]}),
        Use("slack", SLACK, errors(theta_rs) | {rho: alpha * P, s: _beyond}, using="finite"),
        Solve("feasible", rising(nominal(theta_b), c), using="slack bayes", at={t: [theta_rs]}),
        Solve(
            "not-guaranteed",
            rising(c, nominal(theta_l)),
            using="finite optimum",
            at={t: [theta_l], rho: [_beyond]},
        ),
        Use("root", OPTIMUM_IS_ROOT),
    ],
    examples=BOTH_BRANCHES,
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
