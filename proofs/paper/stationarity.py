"""Appendix C, Eqs. 13 to 18: the derivative of the robustness, and what holds at its roots."""

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Both, If, Iff, equal, plain, rising, substitute, unequal
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker.claims import Claim, Simplify, Solve, Use
from infogap.proofs.paper import printed
from infogap.proofs.paper.robustness import PRIOR
from infogap.proofs.paper.shape import BAYES_STATIONARY, SLOPES
from infogap.proofs.paper.vocabulary import (
    RAMPS,
    SMOOTH,
    P,
    a,
    alpha,
    at,
    b,
    c,
    fractional,
    lambda1,
    lambda2,
    only,
    p1,
    p2,
    risk,
    theta_b,
)

WEIGHTS = {"weights": Both(rising(0, lambda1), rising(0, lambda2))}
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


def eq13(branch: Branch, f1: Expr = printed.EQ14, f2: Expr = printed.F2) -> Claim:
    mirrored = branch is Branch.MIRRORED
    identity = equal(SLOPE[branch], (-f1 if mirrored else f1) / f2)
    return Claim(
        Both(identity, rising(0, f2)),
        PRIOR | {"branch": plain(branch.condition)},
        [equal(identity.lhs, -identity.rhs)],
        id="eq13" + ("-mirrored" if mirrored else ""),
        title="The mirrored branch: ∂α̂/∂θ = −f1/f2" if mirrored else "Eq. 13: ∂α̂/∂θ = f1/f2",
        note="Eq. 13 is right on the branch for which it is stated, ε1 < ε2." if mirrored else "",
        steps=[Simplify("identity", identity), Solve("denominator", rising(0, f2))],
        reads=[SLOPES],
    )


def eq14(f1: Expr = printed.EQ14) -> Claim:
    identity = equal(SLOPE[Branch.PAPER] * printed.F2, f1)
    return Claim(
        identity,
        PRIOR | {"branch": rising(a, b)},
        [equal(identity.lhs, f1 / P)],
        id="eq14",
        title="Eq. 14: f1 is the numerator of ∂α̂/∂θ",
        steps=[Simplify("identity", identity)],
        reads=[SLOPES],
    )


def eq15(f1: Expr = printed.EQ15, eq8: Expr = printed.EQ8) -> Claim:
    identities = Both(equal(F1, f1), equal(f1, P * eq8))
    roots = Both(*(Iff(equal(slope, 0), equal(eq8, 0)) for slope in SLOPE.values()))
    return Claim(
        Both(identities, roots),
        PRIOR | {"not-limiting": unequal(a, b)},
        [Iff(equal(SLOPE[Branch.PAPER], 0), equal(substitute(eq8, {a: b, b: a}), 0))],
        id="eq15",
        title="Eq. 15: f1 = 0 is Eq. 8, on both branches",
        steps=[
            Simplify("identity", identities),
            Simplify(
                "slopes",
                Both(
                    *(
                        equal(SLOPE[n], k * eq8 / (P * (b - a) ** 2))
                        for n, k in zip(Branch, (1, -1), strict=True)
                    )
                ),
            ),
            *(
                Use(n.value, QUOTIENT, {_top: k * eq8, _bottom: P * (b - a) ** 2})
                for n, k in zip(Branch, (1, -1), strict=True)
            ),
            Solve("roots", roots, using="slopes paper mirrored"),
        ],
        reads=[SLOPES],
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
    mirrored = branch is Branch.MIRRORED

    def eq17_at(sign: int) -> sp.Eq:
        moved = substitute(prior, {alpha: sign * fractional(formulas.linear_robustness(branch))})
        return equal(lambda1 * p1 * moved, lambda2 * p2 * (1 - moved))

    goal = eq17_at(-1 if mirrored else 1)
    return Claim(
        goal,
        PRIOR | {"branch": plain(branch.condition), "eq8": equal(printed.EQ8, 0)},
        [eq17_at(1 if mirrored else -1)],
        id="prop4-stationary" + ("-mirrored" if mirrored else ""),
        title="Mirrored: Eq. 17 at (1 + α̂)·P" if mirrored else "A root of Eq. 8 meets Eq. 17 at (1 − α̂)·P",
        steps=[
            Simplify("identity", equal(goal.lhs - goal.rhs, printed.EQ8 / (b - a))),
            Use("quotient", QUOTIENT, {_top: printed.EQ8, _bottom: b - a}),
            Solve("root", goal, using="identity quotient"),
        ],
    )


EQ16, EQ18 = eq16(), eq18()
CLAIMS = [*map(eq13, Branch), eq14(), eq15(), EQ16, eq17(), EQ18]
