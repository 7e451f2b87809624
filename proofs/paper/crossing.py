"""Proposition 2 and Appendix B: robustness curves cross."""

from functools import cache

from sympy import Expr, symbols

from infogap.core.language.logic import (
    Both,
    Either,
    Exists,
    ForAll,
    If,
    equal,
    everywhere,
    inside,
    largest,
    ordered,
    plain,
    rising,
    size,
    substitute,
    x,
)
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Example, Simplify, Solve, Step, Use
from infogap.proofs.paper import normals, printed
from infogap.proofs.paper.robustness import PRIOR, WORST_CASE
from infogap.proofs.paper.shape import (
    BAYES_STATIONARY,
    ERROR_FALLS,
    ERROR_RISES,
    ERRORS_MOVE,
    ORDER,
    RATES,
    SLOPES,
)
from infogap.proofs.paper.vocabulary import (
    BUMP,
    MIRRORED_RAMPS,
    RAMPS,
    SMOOTH,
    A,
    B,
    P,
    Q,
    U,
    V,
    a,
    alpha,
    b,
    fractional,
    nominal,
    only,
    rho,
    risk,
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
    worst,
    worst_at,
    z,
)

a1, b1, a2, b2 = symbols("a1 b1 a2 b2", real=True)  # the two errors at θ1 and at θ2

NONNEGATIVE = {"nonnegative": everywhere(t, Both(ordered(0, U(t)), ordered(0, V(t))))}


def _mass_between(left: Expr, right: Expr) -> ForAll:
    return ForAll(z, If(rising(left, z, right), rising(0, U(z) + V(z))))


def _difference_rises(strictly: bool) -> Claim:
    difference, chain = B(x) - A(x), rising if strictly else ordered
    ends = (B(s) - A(s), B(t) - A(t))
    reason = {"mass": _mass_between(s, t)} if strictly else NONNEGATIVE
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
            Cite("rises", fact, using=next(iter(reason)), at={t: [z]}),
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
        SMOOTH | NONNEGATIVE | only("limiting") | {"thresholds": Both(inside(theta1), inside(theta2))},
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
_AS_PRINTED = without("mlr") | RANGE
_ONE_BOUNDARY = (
    "Appendix B speaks of “one decision boundary”. Read as “the nominal error has a single turning point”, "
    "that makes the statement true; but normals of unequal variance violate that reading."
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

EQ10_2_CORRECTED = Claim(
    EQ10_2.goal,
    without("prior integrable") | RANGE,
    [rising(nominal(theta1), nominal(theta2))],
    id="eq10-2-corrected",
    title="The same under H, on both branches",
    steps=[
        Use("stationary", BAYES_STATIONARY),
        Use("falls", ERROR_FALLS, {theta: theta_b, Q: P, s: theta1, t: theta2}, assuming="order side"),
        Use("rises", ERROR_RISES, {theta: theta_b, Q: P, s: theta2, t: theta1}, assuming="order side"),
        Solve("both", EQ10_2.goal, using="falls rises"),
    ],
    examples=[RAMPS, MIRRORED_RAMPS],
)

_nominal_falls = rising(risk(P, a2, b2), risk(P, a1, b1))
_SIDES = {
    Branch.PAPER: Both(rising(a2, a1, b1, b2), _nominal_falls),
    Branch.MIRRORED: Both(rising(b2, b1, a1, a2), _nominal_falls),
}


def _line(branch: Branch, errors: tuple[Expr, Expr], radius: Expr) -> Expr:
    return risk(substitute(plain(formulas.unclipped_prior(branch)), {alpha: 1, w: radius}), *errors)


@cache
def _unclipped(branch: Branch) -> Claim:
    room = P if branch is Branch.PAPER else 1 - P
    return Claim(
        Both(equal(worst(a, b, rho), _line(branch, (a, b), rho)), rising(worst(a, b, rho), largest(a, b))),
        {"branch": plain(branch.condition), "room": rising(rho, room)},
        [equal(worst(a, b, rho), _line(branch, (a, b), -rho))],
        id="unclipped" + ("-mirrored" if branch is Branch.MIRRORED else ""),
        title="Until the prior reaches an end, the worst error is linear",
    )


def _lines_meet(branch: Branch, radius: Expr, room: str) -> list[Step]:
    """The step named `room` must have shown that the radius is in the linear region."""
    pairs = {"first": (a1, b1), "second": (a2, b2)}
    return [
        *(
            Use(name, _unclipped(branch), {a: p, b: q, rho: radius}, using=room)
            for name, (p, q) in pairs.items()
        ),
        Simplify("lines-meet", equal(*(_line(branch, errors, radius) for errors in pairs.values()))),
    ]


def eq12(branch: Branch, formula: Expr = printed.EQ12) -> Claim:
    sign, limit = (1, 1) if branch is Branch.PAPER else (-1, (1 - P) / P)
    stated = sign * substitute(
        formula, {printed.nominal_1: risk(P, a1, b1), printed.nominal_2: risk(P, a2, b2)}
    )
    identity = equal(fractional(formulas.crossing(branch, (a1, b1), (a2, b2))), stated)
    crosses = equal(worst(a1, b1, stated * P), worst(a2, b2, stated * P))
    mirrored = branch is Branch.MIRRORED
    return Claim(
        Both(identity, rising(0, stated, limit), crosses),
        PRIOR | {"ordered": _SIDES[branch]},
        [equal(identity.lhs, -stated)],
        id="eq12" + ("-mirrored" if mirrored else ""),
        title="The mirrored branch: the negative of Eq. 12" if mirrored else "Eq. 12: where two curves cross",
        note="Eq. 12 is right on the branch for which it is stated, ε1 < ε2." if mirrored else "",
        steps=[
            Simplify("identity", identity),
            Solve("linear-region", rising(0, stated, limit)),
            Solve(
                "room", rising(stated * P, limit * P), using="linear-region", products=[(limit - stated, P)]
            ),
            *_lines_meet(branch, stated * P, "room"),
            Solve("crosses", crosses, using="first second lines-meet"),
        ],
    )


def _crossing(first: tuple[Expr, Expr], second: tuple[Expr, Expr]) -> Exists:
    """The two curves share a point with α > 0 at which neither has stopped growing."""
    level = worst(*first, rho)
    linear = (rising(level, largest(*errors)) for errors in (first, second))
    return Exists(rho, Both(rising(0, rho), equal(level, worst(*second, rho)), *linear))


_MIRRORED = values(P="1/5", a1=3, a2=4, b1=2, b2=0)


def _curves_cross(branch: Branch) -> Claim:
    goal = _crossing((a1, b1), (a2, b2))
    radius = P * fractional(formulas.crossing(branch, (a1, b1), (a2, b2)))
    return Claim(
        goal,
        PRIOR | {"ordered": _SIDES[branch]},
        [Exists(rho, Both(goal.body, rho > 1))],
        id="curves-cross" + ("-mirrored" if branch is Branch.MIRRORED else ""),
        title="Two curves that start and end in opposite orders cross",
        steps=[
            Solve("room", rising(0, radius, P if branch is Branch.PAPER else 1 - P)),
            *_lines_meet(branch, radius, "room"),
            Solve("witness", goal, using="room first second lines-meet", at={rho: [radius]}),
        ],
        examples=[Example(values(P="4/5", a1=2, a2=0, b1=3, b2=4) if branch is Branch.PAPER else _MIRRORED)],
    )


PROP2 = Claim(
    Exists(rho, Both(ordered(0, rho), equal(worst_at(theta1, rho), worst_at(theta2, rho)))),
    _AS_PRINTED,
    id="prop2",
    title="Prop. 2: any two curves in range (6) cross",
    note=f"In the example θ1 is the more robust at every demand. {_ONE_BOUNDARY}",
    examples=[BUMP],
    corrections=["prop2-corrected"],
    illustrations=[normals.no_crossing],
)


def _prop2_corrected() -> Claim:
    first, second = ((A(point), B(point)) for point in (theta1, theta2))
    errors = dict(zip((a1, b1, a2, b2), (*first, *second), strict=True))
    sides = Either(*(substitute(side, errors) for side in _SIDES.values()))
    goal = _crossing(first, second)
    points = (theta_l, theta1, theta2)
    return Claim(
        goal,
        without("integrable") | RANGE,
        [Exists(rho, Both(goal.body, rho > P))],
        id="prop2-corrected",
        title="The same under H; they cross in the linear region",
        note="The thresholds are distinct, and neither is θl, whose curve is vertical.",
        steps=[
            Use("nominal", EQ10_2_CORRECTED),
            Use("move", ERRORS_MOVE, for_all=(s, t)),
            Solve("sides", sides, using="nominal move", at={s: points, t: points}),
            *(Use(branch.value, _curves_cross(branch), errors, assuming="ordered") for branch in Branch),
            Solve("cross", goal, using="sides paper mirrored", at={rho: [rho, symbols("rho'", real=True)]}),
        ],
        examples=[RAMPS, MIRRORED_RAMPS],
        reads=[WORST_CASE],
    )


CLAIMS = [_eq10_1(), EQ10_2, EQ10_2_CORRECTED, *map(eq12, Branch), PROP2, _prop2_corrected()]
