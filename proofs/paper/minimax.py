"""Extensions under H: the operating curve, and the minimax thresholds."""

from sympy import oo, symbols

from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    between,
    equal,
    inside,
    largest,
    ordered,
    plain,
    rising,
    unequal,
)
from infogap.derive.paper import decisions, formulas
from infogap.proofs.checker.claims import Claim, Simplify, Solve, Use
from infogap.proofs.paper.optimum import (
    HORIZON,
    OPTIMUM,
    OPTIMUM_FOUND,
    ROOT_IS_BEST,
    root,
)
from infogap.proofs.paper.shape import (
    BAYES_RISES,
    BAYES_STATIONARY,
    ERROR_FALLS,
    ERROR_RISES,
    ERRORS_MOVE,
    Q1,
    Q2,
)
from infogap.proofs.paper.supremum import RADIUS, SOLVED, WORST_BOUND, tilts
from infogap.proofs.paper.vocabulary import (
    BOTH_BRANCHES,
    LIMITING,
    POSITIVE,
    PRIOR,
    RAMPS,
    RISING_RATIO,
    A,
    B,
    H,
    P,
    Q,
    U,
    V,
    alpha,
    alpha_hat,
    at,
    c,
    error,
    errors,
    fractional,
    is_bayes,
    most_robust,
    nominal,
    rho,
    s,
    t,
    theta,
    theta_b,
    theta_l,
    theta_rs,
    u,
    v,
    values,
    w,
    worst_at,
    z,
)


def _operating_curve() -> Claim:
    demand, prior = (at(plain(formula), z) for formula in (formulas.curve_demand(), formulas.curve_prior()))
    tight = equal(error(z, Q), c)
    robustness = at(fractional(formulas.curve_robustness()), z)
    return Claim(
        Both(tight, most_robust(z), equal(alpha_hat(c, z), robustness)),
        H
        | LIMITING
        | {
            "range": Both(between(theta_l, z, theta_b), rising(0, U(z) + V(z))),
            "curve": Both(equal(c, demand), equal(Q, prior)),
        },
        [most_robust(theta_b), equal(prior, at(u / (u + v), z))],
        id="operating-curve",
        title="The explicit operating curve is the optimum",
        note="With Q = λ2·p2/(λ1·p1 + λ2·p2), a threshold z between θl and θb is θrs for the demand "
        "Q·ε1 + (1 − Q)·ε2, and has α̂ = |Q − P|/P.",
        steps=[
            Simplify("identity", tight, using="curve"),
            Solve("root", root(z, Q)),
            Use("best", ROOT_IS_BEST),
            Solve("horizon", equal(robustness, HORIZON)),
            Solve("reach", equal(alpha_hat(c, z), robustness), using="best horizon", at={t: []}),
        ],
        examples=BOTH_BRANCHES,
        reads=[SOLVED],
    )


def _minimax() -> Claim:
    least_worst = ordered(largest(A(theta_l), B(theta_l)), largest(A(t), B(t)))
    guaranteed = Iff(equal(alpha_hat(c, theta_l), oo), ordered(nominal(theta_l), c))
    return Claim(
        Both(least_worst, guaranteed),
        PRIOR | POSITIVE | LIMITING | {"other": inside(t)},
        [ordered(nominal(theta_l), nominal(t))],
        id="minimax",
        title="θl is minimax, with α̂ = ∞ from e(θl) on",
        steps=[
            Use("above", ERRORS_MOVE, {s: theta_l}, assuming="order"),
            Use("below", ERRORS_MOVE, {s: t, t: theta_l}, assuming="order"),
            Solve("least", least_worst, using="above below"),
            Use("solved", SOLVED, errors(theta_l) | {w: P}),
            Solve("guaranteed", guaranteed, using="solved", products=[(P, A(theta_l) - B(theta_l))]),
        ],
        examples=[RAMPS],
    )


def _interval_priors() -> Claim:
    lowest, highest = plain(decisions.P_low), plain(decisions.P_high)
    first, last = symbols("theta_low theta_high", real=True)
    clipped = decisions.interval_threshold(first, theta_l, last)
    worst = plain(decisions.interval_worst_error())
    goal = ordered(at(worst, z), at(worst, t))
    tilt = [(highest - lowest, A(z) - B(z))]
    from_low, from_high = (
        If(Both(ordered(first, z, t), ordered(A(z), B(z))), goal),
        If(Both(ordered(t, z, last), ordered(B(z), A(z))), goal),
    )
    return Claim(
        goal,
        RISING_RATIO
        | LIMITING
        | {
            "interval": ordered(lowest, highest),
            "ends": Both(is_bayes(first, lowest), is_bayes(last, highest)),
            "clipped": equal(z, clipped),
            "other": inside(t),
        },
        [ordered(at(worst, theta_l), at(worst, t))],
        id="interval-priors",
        title="Γ-minimax: θl clipped to the range of θb",
        note="Without a rising likelihood ratio the clip can be wrong.",
        steps=[
            Use("low", BAYES_STATIONARY, {theta_b: first, P: lowest}),
            Use("high", BAYES_STATIONARY, {theta_b: last, P: highest}),
            Use("priors", BAYES_RISES, {s: first, Q1: lowest, t: last, Q2: highest}),
            Solve("within", ordered(first, z, last), using="priors"),
            Use("move", ERRORS_MOVE, for_all=(s, t)),
            Solve(
                "sides",
                Both(If(z < last, ordered(A(z), B(z))), If(z > first, ordered(B(z), A(z)))),
                using="move within",
                at=dict.fromkeys((s, t), (z, theta_l)),
            ),
            Use("rises", ERROR_RISES, {theta: first, Q: lowest, s: z}, assuming="order side"),
            Use("falls", ERROR_FALLS, {theta: last, Q: highest, s: t, t: z}, assuming="order side"),
            Solve("upwards", from_low, using="rises", products=tilt),
            Solve("downwards", from_high, using="falls", products=tilt),
            Solve("at-high", If(Both(equal(z, last), ordered(B(z), A(z))), goal), using="ends", at={t: [t]}),
            Solve("at-low", If(Both(equal(z, first), ordered(A(z), B(z))), goal), using="ends", at={t: [t]}),
            Solve("least", goal, using="within sides upwards downwards at-high at-low"),
        ],
        examples=[RAMPS.but(values(P_low="3/5", theta_low="3/5", P_high="4/5", theta_high="4/5", t="11/20"))],
    )


_radius = alpha * P
_link = Both(ordered(worst_at(theta_rs, _radius), c), rising(c, worst_at(t, _radius)))
GAMMA_MINIMAX = Claim(
    _link,
    OPTIMUM | {"other": Both(inside(t), unequal(t, theta_rs))},
    [rising(c, worst_at(t, 0))],
    id="gamma-minimax",
    title="θrs is the Γ-minimax threshold of U(α̂)",
    steps=[
        *OPTIMUM_FOUND,
        Solve("radius", equal(_radius, RADIUS), using="root"),
        Use("bound", WORST_BOUND, errors(t) | {rho: _radius}),
        Solve("others", _link.args[1], using="tight unique radius bound"),
        Solve(
            "itself",
            _link.args[0],
            using="tight radius",
            products=tilts(Q, _radius, A(theta_rs) - B(theta_rs)),
        ),
    ],
    examples=[RAMPS],
    reads=[SOLVED],
)

CLAIMS = [_operating_curve(), _minimax(), _interval_priors(), GAMMA_MINIMAX]
