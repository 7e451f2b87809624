"""Appendix C, Eqs. 13 to 18: the derivative of the robustness, and what holds at its roots."""

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Exists,
    HasSlope,
    If,
    Iff,
    abbreviation,
    equal,
    inside,
    plain,
    rising,
    substitute,
    unequal,
    x,
)
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Simplify, Solve, Use
from infogap.proofs.paper import printed
from infogap.proofs.paper.shape import BAYES_STATIONARY, RATES, SLOPES
from infogap.proofs.paper.supremum import LINEAR, SOLVED
from infogap.proofs.paper.vocabulary import (
    MIRRORED_RAMPS,
    PRIOR,
    RAMPS,
    SMOOTH,
    WEIGHTS,
    A,
    B,
    P,
    a,
    alpha,
    alpha_hat,
    at,
    b,
    c,
    eq8,
    errors,
    fractional,
    lambda1,
    lambda2,
    linear_region,
    on_branch,
    only,
    p1,
    p2,
    risk,
    s,
    stationary,
    t,
    theta,
    theta_b,
    values,
    w,
)

SLOPE = {branch: fractional(formulas.slope(formulas.linear_robustness(branch))) for branch in Branch}
# The derived numerator, over the denominator that the paper chooses.
F1 = P * fractional(formulas.stationarity())


_top, _bottom = sp.symbols("n d", real=True)
QUOTIENT = Claim(
    Iff(equal(_top / _bottom, 0), equal(_top, 0)),
    {"denominator": unequal(_bottom, 0)},
    [equal(_top / _bottom, 0)],
    id="quotient",
    title="A quotient is 0 when its numerator is",
)


def has_slope(value: Expr) -> Boolean:
    """∂α̂/∂θ exists at θ, and has this value."""
    return HasSlope(alpha_hat(c, x), theta, value)


IN_LINEAR_REGION = PRIOR | SMOOTH | {"linear": Both(inside(theta), linear_region(c, theta))}


def _branch(branch: Branch) -> dict[str, Boolean]:
    return {"branch": at(plain(branch.condition), theta)}


def _derivative(branch: Branch) -> Claim:
    """The inequalities that bound the linear region are strict, so they hold on both sides of θ."""
    condition, slope = plain(branch.condition), at(SLOPE[branch], theta)
    region = [at(each, x) for each in (condition.gts - condition.lts, c - risk(P), condition.gts - c)]
    line = at(fractional(formulas.linear_robustness(branch)), x)
    fact = facts.local_derivative(alpha_hat(c, x), line, region, RATES, theta)
    by_the_rules = fact.conclusion.body.args[1].rhs
    goal = Iff(has_slope(s), equal(s, slope))
    return Claim(
        goal,
        IN_LINEAR_REGION | _branch(branch),
        [has_slope(-slope)],
        id=on_branch("derivative", branch),
        title="In the linear region α̂ has a derivative in θ, which is the derived one",
        steps=[
            Use("slopes", SLOPES),
            Use("line", LINEAR[branch], errors(t) | {w: P}, for_all=(t,)),
            Cite("rules", fact, using="line"),
            Simplify("identity", equal(by_the_rules, slope)),
            Solve("derivative", goal, using="rules identity"),
        ],
        examples=[_OFF_THE_OPTIMUM[branch]],
        reads=[SOLVED],
    )


_OFF_THE_OPTIMUM = {
    Branch.PAPER: RAMPS.but(values(theta="7/10", s="-1/2")),
    Branch.MIRRORED: MIRRORED_RAMPS.but(values(theta="1/4", s="1")),
}
DERIVATIVE = {branch: _derivative(branch) for branch in Branch}
f1 = abbreviation("f1", (t,), at(printed.EQ14, t), "f1(#0)", "f_1(#0)")
f2 = abbreviation("f2", (t,), at(printed.F2, t), "f2(#0)", "f_2(#0)")


def eq13(branch: Branch, top: Expr = printed.EQ14, bottom: Expr = printed.F2) -> Claim:
    mirrored = branch is Branch.MIRRORED
    numerator = f1(theta) if top == printed.EQ14 else at(top, theta)
    denominator = f2(theta) if bottom == printed.F2 else at(bottom, theta)
    slope = (-numerator if mirrored else numerator) / denominator
    return Claim(
        Both(rising(0, denominator), has_slope(slope)),
        IN_LINEAR_REGION | _branch(branch),
        [has_slope(-slope), has_slope(7 * slope)],
        id=on_branch("eq13", branch),
        title="The mirrored branch: ∂α̂/∂θ = −f1/f2" if mirrored else "Eq. 13: ∂α̂/∂θ = f1/f2",
        note="Eq. 13 is right on the branch for which it is stated, ε1 < ε2." if mirrored else "",
        steps=[
            Solve("denominator", rising(0, denominator)),
            Simplify("identity", equal(at(SLOPE[branch], theta), slope)),
            Use("derivative", DERIVATIVE[branch], {s: slope}),
            Solve("slope", has_slope(slope), using="identity derivative"),
        ],
        examples=[_OFF_THE_OPTIMUM[branch]],
        reads=[SOLVED],
    )


def eq14(formula: Expr = printed.EQ14) -> Claim:
    slope, numerator = at(SLOPE[Branch.PAPER], theta), at(formula, theta)
    goal = Exists(s, Both(has_slope(s), equal(s * f2(theta), numerator)))
    return Claim(
        goal,
        IN_LINEAR_REGION | _branch(Branch.PAPER),
        [has_slope(numerator / (P * f2(theta)))],
        id="eq14",
        title="Eq. 14: f1 is the numerator of ∂α̂/∂θ",
        steps=[
            Use("derivative", DERIVATIVE[Branch.PAPER], {s: slope}),
            Simplify("identity", equal(slope * f2(theta), numerator)),
            Solve("numerator", goal, using="derivative", at={s: [slope]}),
        ],
        examples=[_OFF_THE_OPTIMUM[Branch.PAPER]],
        reads=[SOLVED],
    )


def eq15(formula: Expr = printed.EQ15, left_side: Expr = printed.EQ8) -> Claim:
    first, eighth = at(formula, theta), at(left_side, theta)
    below = P * (B(theta) - A(theta)) ** 2
    slopes = (equal(at(SLOPE[branch], theta), branch.sign * eighth / below) for branch in Branch)
    goal = Both(Iff(has_slope(0), equal(first, 0)), Iff(has_slope(0), equal(eighth, 0)))
    return Claim(
        goal,
        IN_LINEAR_REGION,
        [has_slope(0)],
        id="eq15",
        title="Eq. 15: ∂α̂/∂θ = 0 is f1 = 0, and is Eq. 8, on both branches",
        steps=[
            Simplify("identity", Both(equal(first, P * eighth), *slopes)),
            *(Use(branch.value, DERIVATIVE[branch], {s: 0}, assuming="branch") for branch in Branch),
            *(
                Use(f"quotient-{branch.value}", QUOTIENT, {_top: branch.sign * eighth, _bottom: below})
                for branch in Branch
            ),
            Solve(
                "roots",
                goal,
                using="identity paper mirrored quotient-paper quotient-mirrored",
                products=[(P, eighth), (P, A(theta) - B(theta))],
            ),
        ],
        examples=[_OFF_THE_OPTIMUM[Branch.PAPER]],
        reads=[SOLVED],
    )


def eq16(formula: Expr = printed.EQ16) -> Claim:
    sign = If(Both(rising(0, lambda1 * p1 + lambda2 * p2), rising(c, risk(P))), rising(0, formula))
    return Claim(
        Both(equal(F1, formula), sign),
        PRIOR | {"limiting": equal(a, b)},
        [If(rising(c, risk(P)), rising(0, formula)), equal(F1, -formula)],
        id="eq16",
        title="Eq. 16: f1(θl), and that it is positive",
        note="The sign needs λ1·p1 + λ2·p2 > 0 at θl, which the paper leaves unsaid.",
        steps=[Simplify("identity", equal(F1, formula), using="limiting"), Solve("sign", sign)],
    )


def eq17(relation: Boolean = printed.EQ17) -> Claim:
    slope = fractional(formulas.slope(formulas.error()))
    return Claim(
        at(relation, theta_b),
        PRIOR | WEIGHTS | SMOOTH | only("bayes"),
        [at(substitute(relation, {P: 1 - P}), theta_b)],
        id="eq17",
        title="Eq. 17: the densities at θb",
        note="It is necessary only: it also holds where the nominal error has a maximum.",
        steps=[
            Use("stationary", BAYES_STATIONARY),
            Simplify("identity", at(equal(slope, lambda1 * P * (relation.rhs - relation.lhs)), theta_b)),
            Solve("relation", at(relation, theta_b), using="stationary identity"),
        ],
        examples=[RAMPS],
    )


def eq18(formula: Expr = printed.EQ18) -> Claim:
    sign = If(Both(rising(0, p2), rising(risk(P), c)), rising(formula, 0))
    return Claim(
        Both(equal(F1, formula), sign),
        PRIOR | WEIGHTS | {"eq17": printed.EQ17},
        [If(rising(risk(P), c), rising(formula, 0)), equal(F1, P * formula)],
        id="eq18",
        title="Eq. 18: f1(θb), and that it is negative",
        note="The sign needs p2 > 0 at θb, which the paper leaves unsaid.",
        steps=[Simplify("identity", equal(F1, formula), using="eq17"), Solve("sign", sign)],
    )


def prop4_stationary(branch: Branch, prior: Expr = printed.PROP4_PRIOR) -> Claim:
    """Eq. 17 is multiplied out, since the prior may be 0."""
    sign = branch.sign
    horizon = at(fractional(formulas.linear_robustness(branch)), theta)

    def eq17_at(value: Expr) -> sp.Eq:
        return stationary(theta, substitute(prior, {alpha: value}))

    goal, gap = eq17_at(sign * alpha), B(theta) - A(theta)
    found = {"robustness": Both(linear_region(c, theta), equal(alpha_hat(c, theta), alpha))}
    return Claim(
        goal,
        PRIOR | _branch(branch) | found | {"eq8": equal(eq8(theta), 0)},
        [eq17_at(-sign * alpha)],
        id=on_branch("prop4-stationary", branch),
        title="Mirrored: Eq. 17 at (1 + α̂)·P" if sign < 0 else "A root of Eq. 8 meets Eq. 17 at (1 − α̂)·P",
        steps=[
            Use("line", LINEAR[branch], errors(theta) | {w: P}),
            Solve("horizon", equal(alpha, horizon), using="line"),
            Simplify("identity", equal(goal.lhs - goal.rhs, eq8(theta) / gap), using="horizon"),
            Use("quotient", QUOTIENT, {_top: eq8(theta), _bottom: gap}),
            Solve("root", goal, using="identity quotient"),
        ],
        examples=[MIRRORED_RAMPS if sign < 0 else RAMPS],
        reads=[SOLVED],
    )


EQ16, EQ18 = eq16(), eq18()
CLAIMS = [*map(eq13, Branch), eq14(), eq15(), EQ16, eq17(), EQ18]
