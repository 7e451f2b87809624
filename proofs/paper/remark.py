"""The closing Remark, and what replaces it: the most robust rule over all decision regions."""

from sympy import Expr, Function, Lambda, expand, symbols

from infogap.core.language.logic import (
    Both,
    ForAll,
    If,
    abbreviation,
    equal,
    everywhere,
    inside,
    ordered,
    rising,
    x,
)
from infogap.proofs.checker.claims import Claim
from infogap.proofs.checker.facts import is_tail
from infogap.proofs.paper.rules import TWO_ACTIONS, WITH_REJECTION
from infogap.proofs.paper.supremum import SOLVED
from infogap.proofs.paper.vocabulary import (
    D1,
    D2,
    P,
    U,
    V,
    c,
    fractions,
    lambda1,
    lambda2,
    only,
    polynomial_pair,
    robustness,
    s,
    t,
    theta1,
    theta2,
    values,
)

m = symbols("m", real=True)  # where the axis is split
F1, F2 = Function("F1", real=True), Function("F2", real=True)  # the two cdfs

# The robustness of "class 2 above s" in the lower part, of "class 2 below t" in the upper, and of both.
_below = abbreviation(
    "alpha_below",
    (s,),
    robustness(c, lambda1 * (1 - F1(s) / F1(m)), lambda2 * F2(s) / F2(m), P),
    "α̂below(#0)",
    r"\hat\alpha_{\mathrm{below}}(#0)",
)
_above = abbreviation(
    "alpha_above",
    (t,),
    robustness(c, lambda1 * (F1(t) - F1(m)) / (1 - F1(m)), lambda2 * (1 - F2(t)) / (1 - F2(m)), P),
    "α̂above(#0)",
    r"\hat\alpha_{\mathrm{above}}(#0)",
)
_whole = abbreviation(
    "alpha_whole",
    (s, t),
    robustness(c, lambda1 * (F1(t) - F1(s)), lambda2 * (1 - F2(t) + F2(s)), P),
    "α̂whole(#0, #1)",
    r"\hat\alpha_{\mathrm{whole}}(#0, #1)",
)

# By how much F2 is above x, and F1 below it.
_lead = expand(x * (1 - x) * (8 * x - 3) * (165 - 136 * x + 16 * x**2) / 600)


def _answers_1(point: Expr) -> Expr:
    """By how much the nominal Bayes rule prefers class 1."""
    return P * U(point) - (1 - P) * V(point)


_RATIO_RISES = rising(D2(s) * D1(t), D2(t) * D1(s))

REMARK = Claim(
    ForAll(
        s, t, If(Both(inside(s), inside(t), ordered(s, m, t)), ordered(_whole(s, t), _whole(theta1, theta2)))
    ),
    only("prior weights densities positive")
    | {
        "cdfs": Both(is_tail(F1(x), D1(x), upper=False), is_tail(F2(x), D2(x), upper=False)),
        "split": Both(
            inside(theta1),
            inside(theta2),
            rising(theta1, m, theta2),
            rising(0, F1(m), 1),
            equal(F2(m), F1(m)),
        ),
        "rises": ForAll(s, t, If(Both(inside(s), rising(s, t), ordered(t, m)), _RATIO_RISES)),
        "falls": ForAll(s, t, If(Both(inside(s), rising(t, s), ordered(m, t)), _RATIO_RISES)),
        "two-boundaries": Both(
            rising(0, _answers_1(theta1)), rising(_answers_1(m), 0), rising(0, _answers_1(theta2))
        ),
        "best-below": everywhere(s, If(ordered(s, m), ordered(_below(s), _below(theta1)))),
        "best-above": everywhere(t, If(ordered(m, t), ordered(_above(t), _above(theta2)))),
    },
    id="remark",
    title="Remark: boundaries can be treated separately",
    note="The Remark gives no recipe. It is read here as: split the axis at m, renormalise each part, "
    "and give each the demand εc. F1 and F2 are the cdfs, equal at m so that each part keeps the prior. "
    "In the example that gives class 2 on (1/4, 1/2), and class 2 on (13/50, 51/100) is more robust.",
    examples=[
        polynomial_pair(1 - _lead.diff(x), 1 + _lead.diff(x)).but(
            {F1: Lambda(x, x - _lead), F2: Lambda(x, x + _lead)}
            | values(P="2/3", eps_c="13/75", m="3/8", theta1="1/4", theta2="1/2"),
            {s: fractions("13/50"), t: fractions("51/100")},
        )
    ],
    reads=[SOLVED],
    corrections=["remark-corrected"],
)

REMARK_CORRECTED = TWO_ACTIONS.most_robust(
    "remark-corrected",
    "The most robust rule of all is a Bayes rule",
    "Let B(Q) be the Bayes risk, largest at Q*. No rule meets εc < B(P). If B(P) ≤ εc < B(Q*), there is a Q "
    "between P and Q* with B(Q) = εc; a Bayes rule at Q has α̂ = |Q − P|/P, and no rule has more. "
    "If εc ≥ B(Q*), a minimax rule has α̂ = ∞; that one exists is a hypothesis. "
    "It needs no rising likelihood ratio.",
)
REJECT_REGIONS = WITH_REJECTION.most_robust(
    "reject-regions",
    "The most robust rule that may reject is a Bayes rule",
    "Rejecting a member of class j costs dj.",
)
CONCAVE = TWO_ACTIONS.concave()
CLAIMS = [REMARK, REMARK_CORRECTED]
