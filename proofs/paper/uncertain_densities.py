"""Uncertain densities: how far each model lets an error rate grow, and the robustness that follows.

p is the density of a class, g is 1 on its wrong side and 0 elsewhere, and r is the error rate.
"""

import sympy as sp
from sympy import Expr, Function, Lambda, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Either,
    If,
    Iff,
    Integrable,
    abbreviation,
    cases,
    equal,
    everywhere,
    high,
    largest,
    low,
    ordered,
    plain,
    rising,
    size,
    total,
    x,
)
from infogap.derive.models.infogap import CONTAMINATION, ENVELOPE
from infogap.derive.paper import uncertain_densities
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Example, Simplify, Solve
from infogap.proofs.paper.robustness import HORIZON
from infogap.proofs.paper.vocabulary import (
    WEIGHTS,
    P,
    a,
    alpha,
    b,
    c,
    is_density,
    lambda1,
    lambda2,
    risk,
    t,
    values,
)

p, q, g = (Function(name, real=True) for name in "pqg")
r, m = symbols("r m", real=True)


def _has_rate(density: Expr, rate: Expr) -> Boolean:
    return Both(Integrable(g(x) * density), equal(rate, total(g(x) * density)))


_NOMINAL = {
    "density": is_density(p(x)),
    "wrong-side": everywhere(t, Either(equal(g(t), 0), equal(g(t), 1))),
    "rate": Both(_has_rate(p(x), r), rising(0, r, 1)),
}
_EXAMPLE = Example(
    {
        p: Lambda(x, 1),
        q: Lambda(x, 1),
        g: Lambda(x, cases((sp.S.One, x < sp.Rational(1, 4)), (sp.S.Zero, sp.true))),
        low: 0,
        high: 1,
    }
    | values(
        r="1/4", m="1/4", alpha="1/2", P="1/2", lambda1="1/2", lambda2="1/2", a="1/8", b="1/8", eps_c="1/4"
    )
)


def _contamination() -> Claim:
    rate, most = (
        plain(f(CONTAMINATION)) for f in (uncertain_densities.worst_rate, uncertain_densities.worst_error)
    )
    worst = abbreviation("contaminant", (t,), g(t) * p(t) / r, "q∗(#0)", "q^*(#0)")

    def mixed(contaminant: Expr) -> Expr:
        return (1 - alpha) * p(x) + alpha * contaminant

    robustness = plain(uncertain_densities.contamination_robustness())
    (bound,) = CONTAMINATION.rate_bounds
    unclipped = plain(uncertain_densities.error_at_rates(bound, bound))
    linear = risk(P) + alpha * (risk(P, lambda1, lambda2) - risk(P))
    simple = (c - risk(P)) / (risk(P, lambda1, lambda2) - risk(P))
    solved = Iff(ordered(most, c), ordered(alpha, simple))
    attained = Both(is_density(worst(x)), _has_rate(mixed(worst(x)), rate))
    wrong_side = g(x) * p(x)
    return Claim(
        Both(ordered(m, rate), attained, solved),
        WEIGHTS
        | HORIZON
        | _NOMINAL
        | {
            "share": ordered(alpha, 1),
            "contaminant": Both(is_density(q(x)), Integrable(g(x) * q(x)), _has_rate(mixed(q(x)), m)),
            "errors": Both(
                ordered(0, a, lambda1), ordered(0, b, lambda2), rising(risk(P), risk(P, lambda1, lambda2))
            ),
        },
        [equal(rate, r + alpha)],
        id="contamination",
        title="Contaminated densities: the worst rate",
        note="The true density is (1 − α)·p + α·q for any density q. At worst q is all on the wrong side. "
        "The last line puts that rate for both classes in Eq. 4, and solves for α.",
        steps=[
            Cite("part", facts.comparison((1, q(x)), (-1, g(x) * q(x))), using="contaminant wrong-side"),
            Cite("mixed", facts.linearity(g(x) * mixed(q(x)), (1 - alpha, wrong_side), (alpha, g(x) * q(x)))),
            Solve("bound", ordered(m, rate), using="part mixed"),
            Cite("mass", facts.linearity(worst(x), (1 / r, wrong_side))),
            Cite(
                "worst",
                facts.linearity(g(x) * mixed(worst(x)), (1 - alpha + alpha / r, wrong_side)),
                using="wrong-side",
            ),
            Solve("attained", attained, using="density wrong-side mass worst"),
            Simplify("identity", Both(equal(robustness, simple), equal(unclipped, linear))),
            Solve("unclipped", equal(most, unclipped)),
            Solve("solved", Iff(ordered(linear, c), solved.args[1])),
            Solve("robustness", solved, using="unclipped identity solved"),
        ],
        examples=[_EXAMPLE],
    )


def _envelope() -> Claim:
    rate = abbreviation("envelope_rate", (), plain(uncertain_densities.worst_rate(ENVELOPE)), "r∗", "r^*")()
    up = abbreviation("wrong_factor", (), rate / r, "u", "u")()
    down = abbreviation("right_factor", (), (1 - rate) / (1 - r), "v", "v")()
    scaled = p(t) * (g(t) * up + (1 - g(t)) * down)
    worst = abbreviation("envelope_density", (t,), scaled, "q∗(#0)", "q^*(#0)")

    def is_allowed(density: type) -> Boolean:
        return Both(is_density(density(x)), everywhere(t, ordered(size(density(t) - p(t)), alpha * p(t))))

    wrong_side, moved = g(x) * p(x), g(x) * q(x)
    attained = Both(is_allowed(worst), _has_rate(worst(x), rate))
    simple = If(Both(ordered(2 * r, 1), ordered((1 + alpha) * r, 1)), equal(rate, (1 + alpha) * r))
    grown = plain(uncertain_densities.error_at_rates(*[ENVELOPE.rate_bounds[0]] * 2))
    identity = equal(plain(uncertain_densities.envelope_robustness()), c / risk(P) - 1)
    solved = Iff(ordered(grown, c), ordered(alpha, identity.rhs))
    return Claim(
        Both(ordered(m, rate), attained, simple, solved),
        WEIGHTS
        | {"horizon": ordered(0, alpha), "error": rising(0, risk(P))}
        | _NOMINAL
        | {"allowed": Both(is_allowed(q), _has_rate(q(x), m))},
        [equal(rate, r + alpha * (1 - r))],
        id="envelope",
        title="A fractional envelope: the worst rate",
        note="The true density q has |q − p| ≤ α·p. The last line puts the rate (1 + α)·r for both classes "
        "in Eq. 4, and solves for α. It holds only while each rate is at most ½ and has not reached 1.",
        steps=[
            Cite("grows", facts.comparison((1 + alpha, wrong_side), (-1, moved)), using="allowed wrong-side"),
            Cite(
                "shrinks",
                facts.comparison((1, q(x)), (-1, moved), (alpha - 1, p(x)), (1 - alpha, wrong_side)),
                using="allowed wrong-side",
            ),
            Cite("part", facts.comparison((1, q(x)), (-1, moved)), using="allowed wrong-side"),
            Solve("bound", ordered(m, rate), using="grows shrinks part"),
            Solve("factors", Both(ordered(1, up, 1 + alpha), ordered(largest(0, 1 - alpha), down, 1))),
            Cite("mass", facts.linearity(worst(x), (up - down, wrong_side), (down, p(x)))),
            Cite("worst", facts.linearity(g(x) * worst(x), (up, wrong_side)), using="wrong-side"),
            Solve("attained", attained, using="density wrong-side factors mass worst"),
            Simplify("identity", identity),
            Solve("simple", simple),
            Solve("robustness", solved),
        ],
        examples=[_EXAMPLE],
    )


CLAIMS = [_contamination(), _envelope()]
