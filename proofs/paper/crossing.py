"""Proposition 2 and Appendix B: robustness curves cross."""

from sympy import Expr, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Either,
    Exists,
    ForAll,
    If,
    abbreviation,
    equal,
    inside,
    largest,
    ordered,
    rising,
    size,
    substitute,
    x,
)
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Simplify, Solve, Use
from infogap.proofs.checker.notation import in_words
from infogap.proofs.paper import normals, printed
from infogap.proofs.paper.shape import (
    BAYES_STATIONARY,
    ERROR_FALLS,
    ERROR_RISES,
    ERRORS_MOVE,
    ORDER,
    RATES,
    SLOPES,
    with_the_limiting,
)
from infogap.proofs.paper.supremum import ALWAYS, LINEAR, SOLVED, UNMET
from infogap.proofs.paper.vocabulary import (
    BOTH_BRANCHES,
    BUMP,
    LIMITING,
    MIRRORED_RAMPS,
    PRIOR,
    RAMPS,
    SMOOTH,
    WEIGHTS,
    A,
    B,
    H,
    P,
    Q,
    U,
    V,
    alpha_hat,
    c,
    errors,
    fractional,
    linear_region,
    nominal,
    on_branch,
    s,
    t,
    theta,
    theta1,
    theta2,
    theta_b,
    theta_l,
    values,
    w,
    without,
    z,
)


def _mass_between(left: Expr, right: Expr) -> ForAll:
    return ForAll(z, If(rising(left, z, right), rising(0, U(z) + V(z))))


def _difference_rises(strictly: bool) -> Claim:
    difference, chain = B(x) - A(x), rising if strictly else ordered
    ends = (B(s) - A(s), B(t) - A(t))
    reason = {"mass": _mass_between(s, t)} if strictly else WEIGHTS
    fact = facts.monotonicity(difference, U(x) + V(x), s, t, strictly=strictly)
    return Claim(
        chain(*ends),
        SMOOTH | ORDER | reason,
        [chain(*ends[::-1])],
        id="difference-rises" + ("-strictly" if strictly else ""),
        title="ε2 − ε1 rises" + (" strictly where there is mass" if strictly else ""),
        steps=[
            Use("slopes", SLOPES),
            Cite("slope", facts.differentiation(difference, RATES)),
            Cite("rises", fact, using="mass" if strictly else "densities", at={t: [z]}),
        ],
        examples=[RAMPS],
    )


def _eq10_1() -> Claim:
    weak, strict = _difference_rises(False), _difference_rises(True)
    near, far = (size(A(point) - B(point)) for point in (theta1, theta2))
    above, below = (
        Both(ordered(theta_l, theta1), rising(theta1, theta2)),
        Both(rising(theta2, theta1), ordered(theta1, theta_l)),
    )
    weakly = If(Either(above, below), ordered(near, far))
    strictly = [
        If(Both(above, _mass_between(theta1, theta2)), rising(near, far)),
        If(Both(below, _mass_between(theta2, theta1)), rising(near, far)),
    ]
    pairs = {"up": (theta1, theta2), "down": (theta2, theta1)}
    return Claim(
        Both(weakly, *strictly),
        WEIGHTS | SMOOTH | LIMITING | {"thresholds": Both(inside(theta1), inside(theta2))},
        [rising(far, near)],
        id="eq10-1",
        title="Eq. 10.1: |ε1 − ε2| grows away from θl",
        note="It grows strictly wherever the densities are not both 0.",
        steps=[
            Use("rises", weak, for_all=(s, t)),
            *(Use(n, strict, {s: p, t: q}, assuming="order mass") for n, (p, q) in pairs.items()),
            Solve("weakly", weakly, using="rises", at=dict.fromkeys((s, t), (theta_l, theta1, theta2))),
            Solve("above", strictly[0], using="rises up", at={s: [theta_l], t: [theta1], z: [z]}),
            Solve("below", strictly[1], using="rises down", at={s: [theta1], t: [theta_l], z: [z]}),
        ],
        examples=[RAMPS],
    )


# θ1 is the one nearer to θl.
RANGE = {
    "range": Either(
        Both(rising(theta_l, theta1, theta2), ordered(theta2, theta_b)),
        Both(ordered(theta_b, theta2), rising(theta2, theta1, theta_l)),
    )
}
_AS_PRINTED = without("mlr") | LIMITING | RANGE
_ONE_BOUNDARY = (
    "Appendix B assumes one decision boundary. The example has two, as have normals of unequal variance."
)

EQ10_2 = Claim(
    rising(nominal(theta2), nominal(theta1)),
    _AS_PRINTED,
    id="eq10-2",
    title="Eq. 10.2: the nominal error falls from θl to θb",
    note=_ONE_BOUNDARY,
    examples=[BUMP],
    corrections=["eq10-2-corrected"],
    illustrations=[normals.no_crossing],
)

_NOMINAL_FALLS = Claim(
    EQ10_2.goal,
    without("prior") | LIMITING | RANGE,
    [rising(nominal(theta1), nominal(theta2))],
    id="nominal-falls",
    title="Given θl, the nominal error falls from it to θb",
    steps=[
        Use("stationary", BAYES_STATIONARY),
        Use("falls", ERROR_FALLS, {theta: theta_b, Q: P, s: theta1, t: theta2}, assuming="order side"),
        Use("rises", ERROR_RISES, {theta: theta_b, Q: P, s: theta2, t: theta1}, assuming="order side"),
        Solve("both", EQ10_2.goal, using="falls rises"),
    ],
    examples=[RAMPS, MIRRORED_RAMPS],
)

EQ10_2_CORRECTED = with_the_limiting(
    _NOMINAL_FALLS, "range", id="eq10-2-corrected", title="Eq. 10.2 under H, on both branches"
)

eps_x, c1, c2 = symbols("eps_x c1 c2", real=True)
_SIDES = {
    Branch.PAPER: Both(rising(A(theta2), A(theta1), B(theta1), B(theta2)), EQ10_2.goal),
    Branch.MIRRORED: Both(rising(B(theta2), B(theta1), A(theta1), A(theta2)), EQ10_2.goal),
}


def _below(demand: Expr, first: Expr, second: Expr) -> Boolean:
    return rising(alpha_hat(demand, first), alpha_hat(demand, second))


_reversal = ForAll(
    c,
    Both(
        If(rising(nominal(t), c, z), _below(c, s, t)),
        If(rising(z, c, largest(A(t), B(t))), _below(c, t, s)),
    ),
)
cross_at = abbreviation(
    "cross_at",
    (s, t, z),
    Both(linear_region(z, s), linear_region(z, t), equal(alpha_hat(z, s), alpha_hat(z, t)), _reversal),
    *in_words("the curves of #0 and #1 cross at #2"),
)

_g1, _g2, _e1, _e2 = symbols("g1 g2 e1 e2", real=True)
_steeper = Both(
    If(rising(c, z), rising((c - _e1) / _g1, (c - _e2) / _g2)),
    If(rising(z, c), rising((c - _e2) / _g2, (c - _e1) / _g1)),
    equal((z - _e1) / _g1, s),
    equal((z - _e2) / _g2, s),
)
_STEEPER = Claim(
    _steeper,
    {"slopes": rising(0, _g1, _g2), "meeting": Both(equal(z, _e1 + s * _g1), equal(z, _e2 + s * _g2))},
    [rising((c - _e1) / _g1, (c - _e2) / _g2)],
    id="steeper",
    title="Two lines of unequal slope change their order where they meet",
)


def _at_both(formula: Expr) -> Expr:
    meanings = {printed.nominal_1: nominal(s), printed.nominal_2: nominal(t)}
    return substitute(formula, meanings | {printed.eps2_1: B(s), printed.eps2_2: B(t)})


alpha_cross = abbreviation(
    "alpha_cross", (s, t), _at_both(printed.EQ12), "α̂c(#0, #1)", r"\hat\alpha_c(#0, #1)"
)


def _lines(branch: Branch) -> tuple[list[Expr], Expr]:
    """How fast the worst errors of θ1 and θ2 grow with the horizon, and the horizon at which they stop."""
    slopes = [P * (branch.sign * (B(point) - A(point))) for point in (theta1, theta2)]
    return slopes, (1 - P) / P if branch is Branch.MIRRORED else 1


def eq12(branch: Branch, formula: Expr = printed.EQ12) -> Claim:
    mirrored, points = branch is Branch.MIRRORED, (theta1, theta2)
    slopes, limit = _lines(branch)
    stated = branch.sign * (
        alpha_cross(*points)
        if formula == printed.EQ12
        else substitute(_at_both(formula), {s: theta1, t: theta2})
    )
    derived = fractional(formulas.crossing(branch, *((A(point), B(point)) for point in points)))
    demands = [nominal(point) + stated * slope for point, slope in zip(points, slopes, strict=True)]
    crossing = Exists(eps_x, Both(cross_at(*points, eps_x), equal(alpha_hat(eps_x, theta1), stated)))
    return Claim(
        Both(rising(0, stated, limit), crossing),
        PRIOR | {"ordered": _SIDES[branch]},
        [equal(derived, -stated)],
        id=on_branch("eq12", branch),
        title="The mirrored branch: the negative of Eq. 12" if mirrored else "Eq. 12: where two curves cross",
        note="Eq. 12 is right on the branch for which it is stated, ε1 < ε2." if mirrored else "",
        steps=[
            Simplify("identity", Both(equal(derived, stated), equal(*demands))),
            Solve("linear-region", rising(0, stated, limit)),
            Use("cross", _LINES_CROSS[branch], {s: stated, z: demands[0]}, using="identity linear-region"),
            Solve("crossing", Both(rising(0, stated, limit), crossing), at={eps_x: [demands[0]]}),
        ],
        examples=[MIRRORED_RAMPS if mirrored else RAMPS],
    )


def _lines_cross(branch: Branch) -> Claim:
    mirrored, points = branch is Branch.MIRRORED, (theta1, theta2)
    slopes, limit = _lines(branch)
    meeting = Both(
        *(equal(z, nominal(point) + s * slope) for point, slope in zip(points, slopes, strict=True))
    )
    lines = dict(zip((_e1, _e2, _g1, _g2), (*map(nominal, points), *slopes), strict=True))
    regions = Both(*(linear_region(z, point) for point in points))
    gaps = [(factor, B(point) - A(point)) for point in points for factor in (P, s * P, (limit - s) * P)]
    return Claim(
        Both(cross_at(*points, z), equal(alpha_hat(z, theta1), s)),
        PRIOR | {"ordered": _SIDES[branch], "horizon": rising(0, s, limit), "meeting": meeting},
        id=on_branch("lines-cross", branch),
        title="Two curves whose lines meet in the linear region change their order there",
        steps=[
            Solve("regions", regions, products=gaps),
            Use("lines", _STEEPER, lines, for_all=(c,)),
            Use("unmet", UNMET, errors(theta1) | {w: P}, for_all=(c,)),
            Use("always", ALWAYS, errors(theta1) | {w: P}, for_all=(c,)),
            *(
                Use(name, LINEAR[branch], errors(point) | {w: P}, for_all=(c,))
                for name, point in zip(("first", "second"), points, strict=True)
            ),
            Solve(
                "meet",
                Both(equal(alpha_hat(z, theta1), alpha_hat(z, theta2)), equal(alpha_hat(z, theta1), s)),
                using="regions lines first second",
                at={c: [z]},
            ),
            Solve(
                "reversal",
                substitute(_reversal, {s: theta1, t: theta2}),
                using="regions lines unmet always first second",
            ),
        ],
        examples=[
            MIRRORED_RAMPS.but(values(s="3/4", z="23/200"))
            if mirrored
            else RAMPS.but(values(s="3/16", z="23/200"))
        ],
    )


_LINES_CROSS = {branch: _lines_cross(branch) for branch in Branch}
EQ12 = {branch: eq12(branch) for branch in Branch}

PROP2 = Claim(
    Exists(c1, c2, Both(_below(c1, theta1, theta2), _below(c2, theta2, theta1))),
    _AS_PRINTED,
    id="prop2",
    title="Prop. 2: any two curves in range (6) cross",
    note=f"In the example θ1 is at least as robust at every demand. {_ONE_BOUNDARY}",
    examples=[BUMP],
    reads=[SOLVED],
    corrections=["prop2-corrected"],
    illustrations=[normals.no_crossing],
)

_crossing = Exists(eps_x, cross_at(theta1, theta2, eps_x))
_POINTS = (theta_l, theta1, theta2)
_CURVES_CROSS = Claim(
    _crossing,
    H | LIMITING | RANGE,
    [ordered(alpha_hat(c, theta1), alpha_hat(c, theta2))],
    id="curves-cross",
    title="Given θl, two curves in range (6) cross",
    steps=[
        Use("nominal", _NOMINAL_FALLS),
        Use("move", ERRORS_MOVE, for_all=(s, t)),
        Solve("sides", Either(*_SIDES.values()), using="nominal move", at={s: _POINTS, t: _POINTS}),
        *(Use(branch.value, EQ12[branch], assuming="ordered") for branch in Branch),
        Solve(
            "cross",
            _crossing,
            using="sides paper mirrored",
            at={eps_x: [eps_x, symbols("eps_x'", real=True)], cross_at: []},
        ),
    ],
    examples=BOTH_BRANCHES,
    reads=[SOLVED],
)

PROP2_CORRECTED = with_the_limiting(
    _CURVES_CROSS,
    "range",
    id="prop2-corrected",
    title="Prop. 2 under H: they cross in the linear region",
    note="The thresholds are distinct, and neither is θl, whose curve is vertical.",
)

CLAIMS = [_eq10_1(), EQ10_2, EQ10_2_CORRECTED, *EQ12.values(), PROP2, PROP2_CORRECTED]
