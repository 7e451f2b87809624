"""Proposition 1 and Appendix A: the robustness of one threshold.

A claim about a printed formula is built by a function of that formula, so that tests can put in a mutant.
"""

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Either,
    If,
    Iff,
    Untrue,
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
from infogap.proofs.paper.vocabulary import (
    P1,
    RAMPS,
    A,
    B,
    H,
    P,
    Q,
    a,
    alpha,
    at,
    b,
    c,
    fractional,
    meets,
    nominal,
    only,
    polynomial_pair,
    rho,
    risk,
    theta,
    theta_b,
    values,
    w,
    worst,
)

PRIOR = only("prior")
HORIZON = PRIOR | {"horizon": ordered(0, alpha)}
ROBUSTNESS = plain(formulas.robustness())


def _tilts(prior: Expr, radius: Expr) -> list[tuple[Expr, Expr]]:
    """How the error changes from a prior to each end of U(α)."""
    return [(prior - end, a - b) for end in (0, 1, P - radius, P + radius)]


def worst_case(
    eq1: Boolean = printed.EQ1,
    eq2: Expr = printed.EQ2,
    eq4: Expr = printed.EQ4,
    lowest: Expr = printed.LOWEST_PRIOR,
    highest: Expr = printed.HIGHEST_PRIOR,
    linear: Expr = printed.WORST_ERROR,
) -> Claim:
    most = worst(a, b, alpha * P)
    identities = Both(
        equal(risk(P1), eq2),
        equal(risk(P), eq4),
        equal(risk(fractional(formulas.unclipped_prior(Branch.PAPER))), linear),
    )
    bound = If(eq1, ordered(eq2, most))
    attained = [
        If(branch, substitute(Both(eq1, equal(eq2, most)), {P1: prior}))
        for branch, prior in ((a <= b, lowest), (a >= b, highest))
    ]
    saturation = Both(
        If(a < b, Both(If(alpha <= 1, equal(most, linear)), Iff(equal(most, b), alpha >= 1))),
        If(a > b, Iff(equal(most, a), alpha >= (1 - P) / P)),
    )
    return Claim(
        Both(identities, bound, *attained, saturation),
        HORIZON,
        [If(a > b, Iff(equal(most, a), alpha >= 1)), If(a < b, equal(most, linear))],
        id="worst-case",
        title="Appendix A: the worst error over U(α)",
        note="The worst error stops growing at α = 1, and on the mirrored branch at α = (1 − P)/P.",
        steps=[
            Simplify("identities", identities),
            Solve("bound", bound, products=_tilts(P1, alpha * P)),
            Solve("attained", Both(*attained)),
            Solve("saturation", saturation),
        ],
    )


WORST_CASE = worst_case()

_bounded = If(Both(ordered(0, Q, 1), ordered(size(Q - P), rho)), ordered(risk(Q), worst(a, b, rho)))
WORST_BOUND = Claim(
    _bounded,
    steps=[Solve("bound", _bounded, products=_tilts(Q, rho))],
    wrong=[If(ordered(0, Q, 1), ordered(risk(Q), worst(a, b, rho)))],
    id="worst-bound",
    title="No allowed prior has an error above M",
)

_side = Either(Both(Q < P, a < b), Both(Q > P, a > b))
REACH = Claim(
    If(ordered(0, rho), Iff(ordered(worst(a, b, rho), c), ordered(rho, size(Q - P)))),
    PRIOR | {"interior": rising(0, Q, 1), "tight": equal(risk(Q), c), "uphill": _side},
    [If(ordered(0, rho), Iff(ordered(worst(a, b, rho), c), rising(rho, size(Q - P))))],
    id="reach",
    title="A rule meets the demand up to the prior at which it is tight",
)


def solves_eq3(robustness: sp.Piecewise, width: Expr = P) -> Boolean:
    """Each case of a formula is the largest α that meets the demand, the largest of none being 0."""
    cases = []
    earlier: list[Boolean] = []
    met = ordered(worst(a, b, alpha * width), c)
    for value, condition in robustness.args:
        is_largest = met
        if value == 0:
            is_largest = If(met, ordered(alpha, 0))
        elif value != sp.oo:
            is_largest = Iff(met, ordered(alpha, value))
            is_largest = Both(ordered(0, value), is_largest)
        cases.append(If(Both(*earlier, *([condition] if condition != sp.true else [])), is_largest))
        earlier.append(Untrue(condition))
    return Both(*cases)


def _three_cases(linear: Expr) -> sp.Piecewise:
    return sp.Piecewise((0, c < risk(P)), (sp.oo, c >= largest(a, b)), (linear, True), evaluate=False)


_top, _bottom = sp.symbols("n d", real=True)
_BELOW_QUOTIENT = Claim(
    Both(*(Iff(ordered(level, _top / _bottom), ordered(level * _bottom, _top)) for level in (alpha, 0))),
    {"positive": rising(0, _bottom)},
    [Iff(ordered(alpha, _top / _bottom), ordered(_top, alpha * _bottom))],
    id="below-quotient",
    title="An inequality may be multiplied by a positive denominator",
)


def _multiplied_out(branch: Branch) -> Use:
    fraction = sp.fraction(plain(formulas.linear_robustness(branch)))
    return Use(
        branch.value, _BELOW_QUOTIENT, dict(zip((_top, _bottom), fraction, strict=True)), assuming="positive"
    )


_SIGNS = [(step, a - b) for step in (w, P, 1 - P, alpha * w, P - alpha * w, 1 - P - alpha * w)]
ANY_WIDTH = Claim(
    solves_eq3(ROBUSTNESS, w),
    HORIZON | {"width": rising(0, w)},
    [solves_eq3(substitute(ROBUSTNESS, {w: P}), w)],
    id="any-width",
    steps=[
        *map(_multiplied_out, Branch),
        Solve("cases", solves_eq3(ROBUSTNESS, w), using="paper mirrored", products=_SIGNS),
    ],
    title="The derived robustness solves Eq. 3 for any width w",
    reads=[WORST_CASE],
)


def _linear_identities(linear: Expr) -> Boolean:
    """The middle case of Eq. 5 is the derived one, on each branch."""
    (gap,) = linear.atoms(sp.Abs)
    identities = []
    for branch in Branch:
        # `gap` is opened on the assumption that it holds ε1 − ε2 or its negative; the solver checks that.
        opened = linear.xreplace({gap: plain(branch.condition.gts - branch.condition.lts)})
        identities.append(equal(fractional(formulas.linear_robustness(branch)), opened))
    return If(unequal(a, b), Both(*identities))


def eq5(formula: sp.Piecewise = printed.EQ5) -> Claim:
    return Claim(
        solves_eq3(formula),
        HORIZON | {"off-edge": unequal(c, largest(a, b))},
        [solves_eq3(_three_cases((c - risk(P)) / ((1 - P) * size(a - b))))],
        id="eq5",
        title="Eq. 5 is Eq. 3, wherever εc ≠ max(ε1, ε2)",
        note="This is Proposition 1. The maximum of an empty set is read as 0, as Appendix A does.",
        steps=[
            Use("derived", ANY_WIDTH, {w: P}),
            Simplify("identity", _linear_identities(formula.args[1].expr)),
            Solve("cases", solves_eq3(formula), using="derived identity"),
        ],
    )


EQ5_EDGE = Claim(
    at(solves_eq3(printed.EQ5), theta),
    HORIZON
    | only("error1 error2")
    | {"edge": Both(inside(theta), equal(c, largest(A(theta), B(theta))), unequal(A(theta), B(theta)))},
    id="eq5-edge",
    title="Eq. 5 at εc = max(ε1, ε2)",
    note="In the example ε1 = 1/10 and ε2 = 3/10. No prior can push the error past εc, so Eq. 3 gives ∞, "
    "where Eq. 5 gives 1. With ε1 = ε2 = εc, Eq. 5 is 0/0. Only the one boundary point is affected.",
    examples=[
        polynomial_pair((8 - 6 * x) / 5, (7 + 6 * x) / 10).but(
            values(theta="2/3", P="1/2", eps_c="3/10", alpha=2)
        )
    ],
    corrections=["eq5-corrected"],
)

_corrected = _three_cases((c - risk(P)) / (P * size(a - b)))
EQ5_CORRECTED = Claim(
    solves_eq3(_corrected),
    HORIZON,
    [solves_eq3(_three_cases((c - risk(P)) / size(a - b)))],
    id="eq5-corrected",
    title="Eq. 5 with α̂ = ∞ from εc = max(ε1, ε2) on",
    note="α̂ = 0 if εc < e; ∞ if εc ≥ max(ε1, ε2); otherwise (εc − e)/(P·|ε1 − ε2|).",
    steps=[
        Use("derived", ANY_WIDTH, {w: P}),
        Simplify("identity", _linear_identities(_corrected.args[2].expr)),
        Solve("cases", solves_eq3(_corrected), using="derived identity"),
    ],
)

_models = {model.name: plain(model.width) for model in PRIOR_MODELS}
INFO_GAP_MODELS = Claim(
    Both(*(solves_eq3(substitute(ROBUSTNESS, {w: width}), width) for width in _models.values())),
    HORIZON,
    [solves_eq3(substitute(ROBUSTNESS, {w: P}), _models[name]) for name in ("minority", "constant")],
    id="info-gap-models",
    title="The other two models: Eq. 5 with w for P",
    note="They allow |P1 − P| ≤ α·w, with w = min(P, 1 − P) or w = 1. MostRobust does not mention w, "
    "so all three models share θrs.",
    steps=[Use(name, ANY_WIDTH, {w: width}) for name, width in _models.items()],
)

_bayes_demand = HORIZON | {"bayes": H["bayes"], "demand": equal(c, nominal(theta_b))}
_no_robustness = If(meets(theta_b, alpha * P), equal(alpha, 0))

BAYES_ZERO = Claim(
    _no_robustness,
    _bayes_demand,
    id="bayes-zero-robustness",
    title="The Bayes error as a demand has zero robustness",
    note="Section 2 says so without exception. It fails only if θb = θl, where the prior does not matter.",
    examples=[RAMPS.but(values(P="1/2", theta_b="1/2", eps_c="1/8", alpha=1))],
    corrections=["bayes-zero-robustness-corrected"],
)

BAYES_ZERO_CORRECTED = Claim(
    _no_robustness,
    HORIZON | {"demand": _bayes_demand["demand"], "not-limiting": unequal(A(theta_b), B(theta_b))},
    [Untrue(meets(theta_b, alpha * P))],
    id="bayes-zero-robustness-corrected",
    title="The same, if θb ≠ θl",
    note="It holds of any threshold with ε1 ≠ ε2, whether or not that is the Bayes threshold.",
    examples=[RAMPS.but(values(eps_c="2/25", alpha=0))],
    reads=[WORST_CASE],
)

CLAIMS = [WORST_CASE, eq5(), EQ5_EDGE, EQ5_CORRECTED, BAYES_ZERO, BAYES_ZERO_CORRECTED]
