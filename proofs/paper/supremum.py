"""Lemmas on Eq. 3's supremum, for any two errors and any width. All that is known of α̂ comes from these."""

from collections.abc import Sequence

from sympy import Expr, oo
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    between,
    equal,
    largest,
    least,
    ordered,
    plain,
    rising,
    size,
    unequal,
)
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Example, Simplify, Solve, Step, Use
from infogap.proofs.paper.vocabulary import (
    P1,
    PRIOR,
    P,
    Q,
    a,
    adequate,
    alpha,
    b,
    c,
    on_branch,
    rho,
    risk,
    robustness,
    s,
    top,
    values,
    w,
    worst,
)

WIDTH = PRIOR | {"width": rising(0, w)}
RADIUS = size(Q - P)
ALPHA_HAT = robustness(c, a, b, w)


def tilts(prior: Expr, radius: Expr, gap: Expr = a - b) -> list[tuple[Expr, Expr]]:
    """How the error changes from a prior to each end of U(α)."""
    return [(prior - end, gap) for end in (0, 1, P - radius, P + radius)]


_bounded = If(Both(ordered(0, Q, 1), ordered(RADIUS, rho)), ordered(risk(Q), worst(a, b, rho)))
WORST_BOUND = Claim(
    _bounded,
    steps=[Solve("bound", _bounded, products=tilts(Q, rho))],
    wrong=[If(ordered(0, Q, 1), ordered(risk(Q), worst(a, b, rho)))],
    id="worst-bound",
    title="No allowed prior has an error above M",
)

_AT_THE_ENDS = {P1: [largest(0, P - alpha * w), least(1, P + alpha * w)]}
_met = ordered(worst(a, b, alpha * w), c)
ADEQUATE = Claim(
    Iff(adequate(c, a, b, alpha, w), _met),
    WIDTH | {"horizon": ordered(0, alpha)},
    id="adequate",
    title="Every allowed prior meets the demand if the worst one does",
    steps=[
        Use("bound", WORST_BOUND, {Q: P1, rho: alpha * w}, for_all=(P1,)),
        Solve("enough", If(_met, adequate(c, a, b, alpha, w)), using="bound"),
        Solve(
            "needed",
            If(adequate(c, a, b, alpha, w), _met),
            at=_AT_THE_ENDS,
            products=[(alpha, w)],
        ),
        Solve("both", Iff(adequate(c, a, b, alpha, w), _met), using="enough needed"),
    ],
    examples=[Example(values(P="1/2", w="1/2", alpha=1, a=1, b=2, eps_c=1))],
)


def steps_to_zero(supremum: Expr, products: Sequence[tuple[Expr, Expr]] = ()) -> list[Step]:
    """In any model: the demand already fails at P, which every horizon allows."""
    return [
        Cite("at-most", facts.supremum_at_most(supremum, 0), at={P1: [P]}, products=products),
        Cite("at-least", facts.supremum_at_least(supremum, 0)),
        Solve("zero", equal(supremum, 0), using="at-most at-least"),
    ]


def steps_to_infinity(supremum: Expr) -> list[Step]:
    """In any model: the error at a prior is a mean of two that meet the demand."""
    return [Cite("unbounded", facts.unbounded(supremum), products=[(P1, c - a), (1 - P1, c - b)])]


def steps_by_demand(goal: Boolean, unmet: Claim, always: Claim, *linear: Use) -> list[Step]:
    """In any model: a demand is below the nominal error, or no less than both errors, or between."""
    cases = [Use("unmet", unmet, assuming="demand"), Use("always", always, assuming="demand"), *linear]
    return [*cases, Solve("cases", goal, using=" ".join(case.name for case in cases), products=[(P, a - b)])]


UNMET = Claim(
    equal(ALPHA_HAT, 0),
    WIDTH | {"demand": rising(c, risk(P))},
    id="unmet",
    title="A demand below the nominal error has no robustness",
    steps=steps_to_zero(ALPHA_HAT, [(alpha, w)]),
)

ALWAYS = Claim(
    equal(ALPHA_HAT, oo),
    {"demand": ordered(largest(a, b), c)},
    id="always",
    title="A rule whose two errors meet the demand meets it at every prior",
    steps=steps_to_infinity(ALPHA_HAT),
)

# The error rises from P through Q to Q*, where it is past the demand. s is the horizon of Q.
ON_THE_WAY = WIDTH | {
    "on-the-way": Both(between(P, Q, top, strictly=False), ordered(0, top, 1)),
    "fails-later": rising(c, risk(top)),
    "horizon": equal(s * w, RADIUS),
}


_TILTS = [(step, a - b) for step in (top - Q, P - rho - Q, P + rho - Q, Q, 1 - Q, top, 1 - top)]
_within = ordered(worst(a, b, rho), c)
_passing = Both(
    If(Both(ordered(0, rho), ordered(c, risk(Q)), _within), ordered(rho, RADIUS)),
    If(Both(equal(risk(Q), c), equal(rho, RADIUS)), _within),
)
_PASSING = Claim(
    _passing,
    {name: ON_THE_WAY[name] for name in ("prior", "on-the-way", "fails-later")},
    [If(ordered(0, rho), _within)],
    id="passing",
    title="The worst error passes the demand at the distance of Q",
    steps=[Solve("passes", _passing, products=_TILTS)],
)

STOPS = Claim(
    ordered(ALPHA_HAT, s),
    ON_THE_WAY | {"no-slack": ordered(c, risk(Q))},
    id="stops",
    title="A rule with no slack at Q, and failing further on, cannot pass Q",
    steps=[
        Use("passes", _PASSING, {rho: alpha * w}, for_all=(alpha,)),
        Cite(
            "at-most",
            facts.supremum_at_most(ALPHA_HAT, s),
            using="passes",
            at=_AT_THE_ENDS,
            products=[(alpha, w), (s, w), (alpha - s, w)],
        ),
    ],
)

REACH = Claim(
    equal(ALPHA_HAT, s),
    ON_THE_WAY | {"tight": equal(risk(Q), c)},
    id="reach",
    title="A rule that is tight at Q, and fails further on, lasts until Q",
    steps=[
        Use("at-most", STOPS),
        Use("adequate", ADEQUATE, {alpha: s}, products=[(s, w)]),
        Use("passes", _PASSING, {rho: s * w}),
        Cite("at-least", facts.supremum_at_least(ALPHA_HAT, s), using="adequate passes", products=[(s, w)]),
        Solve("reach", equal(ALPHA_HAT, s), using="at-most at-least"),
    ],
)


def _linear(branch: Branch) -> Claim:
    horizon, is_mirrored = plain(formulas.linear_robustness(branch)), branch is Branch.MIRRORED
    prior = plain(formulas.prior_at_demand())
    distance = prior - P if is_mirrored else P - prior
    return Claim(
        equal(ALPHA_HAT, horizon),
        WIDTH
        | {"branch": plain(branch.condition), "demand": Both(ordered(risk(P), c), rising(c, largest(a, b)))},
        id=on_branch("linear", branch),
        title="Between the nominal error and the larger error, the robustness is linear in the demand",
        steps=[
            Simplify("identity", Both(equal(risk(prior), c), equal(horizon * w, distance))),
            Solve("uphill", Both(ordered(0, distance), rising(0, prior, 1))),
            Use("reach", REACH, {Q: prior, top: int(is_mirrored), s: horizon}, using="identity uphill"),
        ],
    )


LINEAR = {branch: _linear(branch) for branch in Branch}
DERIVED = plain(formulas.robustness())

SOLVED = Claim(
    equal(ALPHA_HAT, DERIVED),
    WIDTH,
    id="any-width",
    title="The derived robustness is Eq. 3's supremum, for any width w",
    steps=steps_by_demand(
        equal(ALPHA_HAT, DERIVED),
        UNMET,
        ALWAYS,
        *(Use(branch.value, LINEAR[branch], assuming="branch demand") for branch in Branch),
    ),
)

_slack = Both(
    ordered(0, ALPHA_HAT), If(Both(equal(ALPHA_HAT, s), rising(0, s)), rising(risk(P), c, largest(a, b)))
)
SLACK = Claim(
    _slack,
    WIDTH,
    [rising(0, ALPHA_HAT)],
    id="slack",
    title="The robustness is never negative, and is positive and finite only in the linear region",
    steps=[
        Cite("at-least", facts.supremum_at_least(ALPHA_HAT, 0)),
        Use("solved", SOLVED),
        Solve("slack", _slack, using="at-least solved", products=[(P, a - b)]),
    ],
    examples=[Example(values(P="1/2", w="1/2", s=1, a=1, b=2, eps_c=1))],
    reads=[SOLVED],
)

_first = P + (Q - P) * (c - risk(P)) / (risk(Q) - risk(P))
_FAILS_EARLIER = Claim(
    rising(ALPHA_HAT, s),
    WIDTH
    | {
        "failing": Both(ordered(0, Q, 1), ordered(risk(P), c), rising(c, risk(Q))),
        "horizon": equal(s * w, RADIUS),
    },
    id="fails-earlier",
    title="A rule that meets the demand at P and fails at Q is tight before Q",
    steps=[
        Simplify("identity", Both(equal(risk(_first), c), equal(size(_first - P) / w * w, size(_first - P)))),
        Solve("before", Both(between(P, _first, Q, strictly=False), unequal(_first, Q))),
        Use("reach", REACH, {Q: _first, top: Q, s: size(_first - P) / w}, using="identity before"),
        Solve("less", rising(ALPHA_HAT, s), using="before reach"),
    ],
)

FAILS = Claim(
    rising(ALPHA_HAT, s),
    WIDTH
    | {"failing": Both(ordered(0, Q, 1), unequal(Q, P), rising(c, risk(Q))), "horizon": equal(s * w, RADIUS)},
    id="fails",
    title="A rule that fails at Q stops short of Q",
    steps=[
        Use("unmet", UNMET, assuming="demand"),
        Use("earlier", _FAILS_EARLIER, assuming="failing"),
        Solve("less", rising(ALPHA_HAT, s), using="unmet earlier", products=[(s, w)]),
    ],
)
