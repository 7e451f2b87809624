"""Proposition 1 and Appendix A: the robustness of one threshold.

A claim about a printed formula is built by a function of that formula, so that tests can put in a mutant.
"""

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    equal,
    inside,
    largest,
    ordered,
    plain,
    rising,
    size,
    substitute,
    unequal,
    x,
)
from infogap.derive.models.infogap import PRIOR_MODELS
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker.claims import Claim, Simplify, Solve, Use
from infogap.proofs.paper import printed
from infogap.proofs.paper.supremum import DERIVED, SOLVED, tilts
from infogap.proofs.paper.vocabulary import (
    BOTH_BRANCHES,
    P1,
    PRIOR,
    RAMPS,
    A,
    B,
    H,
    P,
    a,
    allowed,
    alpha,
    alpha_hat,
    at,
    b,
    c,
    error,
    errors,
    fractional,
    nominal,
    polynomial_pair,
    risk,
    robustness,
    theta,
    theta_b,
    values,
    w,
    without,
    worst_at,
)

HORIZON = PRIOR | {"horizon": ordered(0, alpha)}
_LARGER = largest(A(theta), B(theta))


def worst_case(
    eq1: Boolean = printed.EQ1,
    eq2: Expr = printed.EQ2,
    eq4: Expr = printed.EQ4,
    lowest: Expr = printed.LOWEST_PRIOR,
    highest: Expr = printed.HIGHEST_PRIOR,
    linear: Expr = printed.WORST_ERROR,
) -> Claim:
    first, second, most = A(theta), B(theta), worst_at(theta, alpha * P)
    identities = Both(
        equal(error(theta, P1), substitute(eq2, errors(theta))),
        equal(nominal(theta), substitute(eq4, errors(theta))),
        equal(error(theta, fractional(formulas.unclipped_prior(Branch.PAPER))), at(linear, theta)),
    )
    in_u = allowed(P1, alpha, P) if eq1 == printed.EQ1 else eq1
    bound = If(in_u, ordered(error(theta, P1), most))
    attained = [
        If(branch, substitute(Both(in_u, equal(error(theta, P1), most)), {P1: prior}))
        for branch, prior in ((ordered(first, second), lowest), (ordered(second, first), highest))
    ]
    growing = If(ordered(alpha, 1), equal(most, at(linear, theta)))
    saturation = Both(
        If(rising(first, second), Both(growing, Iff(equal(most, second), ordered(1, alpha)))),
        If(rising(second, first), Iff(equal(most, first), ordered((1 - P) / P, alpha))),
    )
    return Claim(
        Both(bound, *attained, *saturation.args),
        HORIZON,
        [
            If(rising(second, first), Iff(equal(most, first), ordered(1, alpha))),
            equal(most, at(linear, theta)),
        ],
        id="worst-case",
        title="Appendix A: the worst error over U(α)",
        note="The worst error stops growing at α = 1, and on the mirrored branch at α = (1 − P)/P.",
        steps=[
            Simplify("identities", identities),
            Solve("bound", bound, products=tilts(P1, alpha * P, first - second)),
            Solve("attained", Both(*attained)),
            Solve("saturation", saturation),
        ],
        examples=[each.but(values(alpha=2, P1="1/2")) for each in BOTH_BRANCHES],
    )


def three_cases(linear: Expr) -> sp.Piecewise:
    return sp.Piecewise((0, c < risk(P)), (sp.oo, c >= largest(a, b)), (linear, True), evaluate=False)


def _linear_identities(linear: Expr, width: Expr = P) -> Boolean:
    """The middle case of Eq. 5 is the derived one, on each branch."""
    (gap,) = linear.atoms(sp.Abs)
    identities = []
    for branch in Branch:
        # `gap` is opened on the assumption that it holds ε1 − ε2 or its negative; the solver checks that.
        opened = linear.xreplace({gap: plain(branch.condition.gts - branch.condition.lts)})
        identities.append(equal(substitute(plain(formulas.linear_robustness(branch)), {w: width}), opened))
    return at(If(unequal(a, b), Both(*identities)), theta)


def _solves_eq3(formula: sp.Piecewise, linear: Expr, given: dict[str, Boolean], **words: str) -> Claim:
    goal = equal(alpha_hat(c, theta), at(formula, theta))
    return Claim(
        goal,
        given,
        [equal(goal.lhs, at(three_cases((c - risk(P)) / ((1 - P) * size(a - b))), theta))],
        steps=[
            Use("derived", SOLVED, errors(theta) | {w: P}),
            Simplify("identity", _linear_identities(linear)),
            Solve("cases", goal, using="derived identity"),
        ],
        examples=[RAMPS],
        reads=[SOLVED],
        **words,  # type: ignore[arg-type]
    )


def eq5(formula: sp.Piecewise = printed.EQ5) -> Claim:
    return _solves_eq3(
        formula,
        formula.args[1].expr,
        PRIOR | {"off-edge": unequal(c, _LARGER)},
        id="eq5",
        title="Eq. 5 is Eq. 3, wherever εc ≠ max(ε1, ε2)",
        note="This is Proposition 1. The maximum of an empty set is read as 0, as Appendix A does.",
    )


EQ5_EDGE = Claim(
    equal(alpha_hat(c, theta), at(printed.EQ5, theta)),
    without("bayes") | {"edge": Both(inside(theta), equal(c, _LARGER), unequal(A(theta), B(theta)))},
    id="eq5-edge",
    title="Eq. 5 at εc = max(ε1, ε2)",
    note="No prior can push the error past εc, so Eq. 3 gives ∞, where Eq. 5 gives a finite value. "
    "With ε1 = ε2 = εc, Eq. 5 is 0/0. Only the one boundary point is affected.",
    examples=[polynomial_pair(2 - 2 * x, 2 * x).but(values(theta="3/5", P="1/2", eps_c="9/50"))],
    reads=[SOLVED],
    corrections=["eq5-corrected"],
)

_LINEAR = (c - risk(P)) / (w * size(a - b))
EQ5_CORRECTED = _solves_eq3(
    three_cases(substitute(_LINEAR, {w: P})),
    substitute(_LINEAR, {w: P}),
    PRIOR,
    id="eq5-corrected",
    title="Eq. 5 with α̂ = ∞ from εc = max(ε1, ε2) on",
    note="α̂ = 0 if εc < e; ∞ if εc ≥ max(ε1, ε2); otherwise (εc − e)/(P·|ε1 − ε2|).",
)


def _info_gap_models() -> Claim:
    widths = {model.name: plain(model.width) for model in PRIOR_MODELS}
    solved = at(equal(robustness(c, a, b, w), DERIVED), theta)
    positive = Both(*(rising(0, width) for width in widths.values() if not width.is_number))
    return Claim(
        Both(positive, solved),
        PRIOR | {"width": rising(0, w)},
        [equal(solved.lhs, substitute(solved.rhs, {w: P}))],
        id="info-gap-models",
        title="The other two models: Eq. 5 with w for P",
        note="They allow |P1 − P| ≤ α·w, with w = min(P, 1 − P) or w = 1. Since w only scales α̂, "
        "all three models share θrs.",
        steps=[Solve("widths", positive), Use("solved", SOLVED, errors(theta))],
        examples=[RAMPS.but(values(w=1))],
        reads=[SOLVED],
    )


_no_robustness = equal(alpha_hat(nominal(theta_b), theta_b), 0)

BAYES_ZERO = Claim(
    _no_robustness,
    H,
    id="bayes-zero-robustness",
    title="The Bayes error as a demand has zero robustness",
    note="Section 2 says so without exception. It fails only if θb = θl, where the prior does not matter.",
    examples=[RAMPS.but(values(P="1/2", theta_b="1/2"))],
    reads=[SOLVED],
    corrections=["bayes-zero-robustness-corrected"],
)

BAYES_ZERO_CORRECTED = Claim(
    _no_robustness,
    PRIOR | {"not-limiting": unequal(A(theta_b), B(theta_b))},
    [equal(_no_robustness.lhs, 1)],
    id="bayes-zero-robustness-corrected",
    title="The Bayes error has zero robustness if θb ≠ θl",
    note="It holds of any threshold with ε1 ≠ ε2, whether or not that is the Bayes threshold.",
    steps=[
        Use("solved", SOLVED, errors(theta_b) | {w: P, c: nominal(theta_b)}),
        Solve(
            "zero",
            _no_robustness,
            using="solved",
            products=[(P, A(theta_b) - B(theta_b)), (1 - P, A(theta_b) - B(theta_b))],
        ),
    ],
    examples=[RAMPS],
    reads=[SOLVED],
)

INFO_GAP_MODELS = _info_gap_models()
CLAIMS = [worst_case(), eq5(), EQ5_EDGE, EQ5_CORRECTED, BAYES_ZERO, BAYES_ZERO_CORRECTED]
