"""Extensions that need no analysis: rejection, K classes, and uncertain densities."""

import sympy as sp
from sympy import Expr, ImmutableMatrix, Rational, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    equal,
    least,
    ordered,
    plain,
    rising,
    size,
    substitute,
)
from infogap.derive.models.infogap import CONTAMINATION, ENVELOPE, MINORITY
from infogap.derive.paper import decisions, uncertain_densities
from infogap.proofs.checker.claims import Claim, Example, Simplify, Solve, Use
from infogap.proofs.paper import printed
from infogap.proofs.paper.remark import ALWAYS
from infogap.proofs.paper.robustness import HORIZON, WORST_CASE
from infogap.proofs.paper.rules import is_distribution, mean, numbered
from infogap.proofs.paper.slides import LOSS, PRIORS, K
from infogap.proofs.paper.stationarity import WEIGHTS
from infogap.proofs.paper.vocabulary import P1, P, a, alpha, b, c, lambda1, lambda2, rho, risk, s, worst

d1, d2, q, r, m = symbols("d1 d2 q r m", real=True)
CANDIDATES, WIDTHS_K, RISKS = (numbered(stem, K) for stem in "Qwr")


def _reject_band() -> Claim:
    loss = plain(decisions.with_reject(decisions.weighted_loss(), (d1, d2)))
    *answers, reject = decisions.conditional_risks(loss, (q, 1 - q))
    lowest, highest = map(plain, decisions.reject_band())
    band = Iff(rising(reject, least(*answers)), rising(lowest, q, highest))
    non_empty = Iff(rising(lowest, highest), rising(d1 / lambda1 + d2 / lambda2, 1))
    return Claim(
        Both(band, non_empty),
        {"costs": Both(ordered(0, d1), rising(d1, lambda1), ordered(0, d2), rising(d2, lambda2))},
        [Iff(rising(lowest, highest), rising(d1 + d2, lambda1 + lambda2))],
        id="reject-band",
        steps=[
            Solve("lowest", Iff(rising(reject, answers[1]), rising(lowest, q))),
            Solve("highest", Iff(rising(reject, answers[0]), rising(q, highest))),
            Solve("band", band, using="lowest highest"),
            Solve("non-empty", non_empty),
        ],
        title="The reject band is non-empty iff d1/λ1 + d2/λ2 < 1",
        note="It is a band of posteriors q of class 1; no x need fall in it. Each cost dj is below λj here; "
        "reject-never covers the rest.",
    )


def _reject_never() -> Claim:
    loss = plain(decisions.with_reject(decisions.weighted_loss(), (d1, d2)))
    *answers, reject = decisions.conditional_risks(loss, (q, 1 - q))
    return Claim(
        If(rising(reject, least(*answers)), rising(d1 / lambda1 + d2 / lambda2, 1)),
        WEIGHTS | {"costs": Both(ordered(0, d1), ordered(0, d2)), "posterior": ordered(0, q, 1)},
        [ordered(least(*answers), reject)],
        id="reject-never",
        title="With d1/λ1 + d2/λ2 ≥ 1, rejecting never pays",
    )


REJECT_EVERYTHING = Claim(
    substitute(ALWAYS.goal, {a: d1, b: d2}),
    ALWAYS.given,
    [If(ordered(least(d1, d2), c), ordered(worst(d1, d2, rho), c))],
    id="reject-everything",
    title="Rejecting everything has α̂ = ∞ from max(d1, d2) on",
    steps=[Use("always", ALWAYS, {a: d1, b: d2})],
    reads=[WORST_CASE],
)


def _allowed(candidate: tuple[Expr, ...], horizon: Expr = alpha) -> Boolean:
    rows = zip(candidate, PRIORS, WIDTHS_K, strict=True)
    return Both(is_distribution(candidate), *(ordered(size(new - old), horizon * w) for new, old, w in rows))


def _k_worst_risk() -> Claim:
    filled = tuple(map(plain, decisions.worst_priors(decisions.prior_bounds(PRIORS, WIDTHS_K))))
    named = numbered("G", K)
    ahead = Both(*(ordered(sum(CANDIDATES[:j]), sum(named[:j])) for j in range(1, K)))
    goal = ordered(*(decisions.overall_risk(priors, RISKS) for priors in (CANDIDATES, named)))
    terms = [(RISKS[j - 1] - RISKS[j], sum(named[:j]) - sum(CANDIDATES[:j])) for j in range(1, K)]
    same_mass = equal(sum(named), sum(CANDIDATES))
    by_parts = Claim(
        goal,
        {"order": ordered(*RISKS[::-1]), "ahead": ahead, "mass": same_mass},
        [ordered(*goal.args[::-1])],
        id="by-parts",
        title="Moving mass to riskier classes raises the risk",
        steps=[Solve("by-parts", goal, products=[*terms, (sum(named) - sum(CANDIDATES), RISKS[-1])])],
    )
    return Claim(
        Both(_allowed(named), goal),
        {
            "priors": is_distribution(PRIORS),
            "order": ordered(*RISKS[::-1]),
            "allowed": _allowed(CANDIDATES),
            "filled": Both(*map(equal, named, filled)),
        },
        [ordered(*goal.args[::-1])],
        id="k-worst-risk",
        title="K classes: the worst prior is filled by risk",
        note=f"Proved for K = {K}. G starts from its lower bounds, and Q is any prior in U(α).",
        steps=[
            Solve("filled-allowed", _allowed(named)),
            Solve("ahead", ahead),
            Use("worst", by_parts),
        ],
    )


_y1, _y2, _rho1, _rho2 = *numbered("y", 2), *numbered("rho", 2)
_mix = s * _y1 + (1 - s) * _y2
_MIXED = Both(ordered(0, _mix), ordered(size(_mix - P), s * _rho1 + (1 - s) * _rho2))
_MIXING = Claim(
    _MIXED,
    {
        "share": ordered(0, s, 1),
        "first": Both(ordered(0, _y1), ordered(size(_y1 - P), _rho1)),
        "second": Both(ordered(0, _y2), ordered(size(_y2 - P), _rho2)),
    },
    [ordered(size(_mix - P), _rho1)],
    id="mixing",
    title="A mixture of two priors lies within the mixed distance",
    steps=[
        Solve(
            "mixed",
            _MIXED,
            products=[
                (share, term)
                for share, y, radius in ((s, _y1, _rho1), (1 - s, _y2, _rho2))
                for term in (y, radius + y - P, radius - y + P)
            ],
        )
    ],
)


def _k_concave() -> Claim:
    others, later = numbered("G", K), symbols("alpha2", real=True)
    mixed = tuple(s * first + (1 - s) * second for first, second in zip(CANDIDATES, others, strict=True))
    allowed = _allowed(mixed, s * alpha + (1 - s) * later)
    risks = [decisions.overall_risk(priors, RISKS) for priors in (mixed, CANDIDATES, others)]
    linear = equal(risks[0], mean((s, 1 - s), risks[1:]))
    return Claim(
        Both(allowed, linear),
        {"share": ordered(0, s, 1), "first": _allowed(CANDIDATES), "second": _allowed(others, later)},
        [_allowed(mixed)],
        id="k-concave",
        title="K classes: the worst risk is concave in α",
        note=f"Proved for K = {K}. A mixture of two worst priors is allowed at the mixed horizon, and has "
        "the mixed risk.",
        steps=[
            *(
                Use(
                    f"class-{j + 1}",
                    _MIXING,
                    {_y1: CANDIDATES[j], _y2: others[j], P: PRIORS[j], _rho1: alpha * w, _rho2: later * w},
                )
                for j, w in enumerate(WIDTHS_K)
            ),
            Simplify("sums", Both(equal(sum(mixed), 1), linear), using="first second"),
            Solve("allowed", allowed, using="class-1 class-2 class-3 sums"),
        ],
    )


def _k_least_favourable() -> Claim:
    points = range(1, 3)
    masses = ImmutableMatrix([[sp.Symbol(f"p{j + 1}{x}", real=True) for x in points] for j in range(K)])
    rule = ImmutableMatrix([numbered(f"d{x}", K) for x in points])
    floors = numbered("z", len(points))
    overall = decisions.overall_risk(CANDIDATES, decisions.class_risks(LOSS, masses * rule))
    costs = [
        decisions.conditional_risks(
            LOSS, [prior * mass for prior, mass in zip(CANDIDATES, masses.col(x - 1), strict=True)]
        )
        for x in points
    ]
    means = [mean(rule.row(x - 1), costs[x - 1]) for x in points]
    third = Rational(1, K)
    example = dict.fromkeys((*CANDIDATES, *rule, *floors), third) | dict.fromkeys(masses, sp.S.Half)
    example |= dict(zip(LOSS, decisions.zero_one_loss(K), strict=True)) | {c: 2 * third}
    return Claim(
        ordered(c, overall),
        {
            "rule": Both(*(is_distribution(rule.row(x - 1)) for x in points)),
            "floors": Both(
                *(ordered(floor, cost) for floor, row in zip(floors, costs, strict=True) for cost in row)
            ),
            "enough": ordered(c, sum(floors)),
        },
        [rising(c, overall)],
        id="k-least-favourable",
        title="K classes: the linear programme bounds every rule",
        note=f"Proved for K = {K} classes, {K} actions and {len(points)} values of x. At a feasible Q no "
        "rule d, randomised or not, has a risk below the demand.",
        steps=[
            *(
                Use(
                    f"point-{x}",
                    _FLOOR,
                    dict(zip(_FLOOR_NAMES, (floors[x - 1], *rule.row(x - 1), *costs[x - 1]), strict=True)),
                )
                for x in points
            ),
            Simplify("by-points", equal(overall, sum(means))),
            Solve("bound", ordered(c, overall), using="point-1 point-2 by-points"),
        ],
        examples=[Example(example)],
    )


_chances, _costs = numbered("d", K), numbered("k", K)
_FLOOR_NAMES = (m, *_chances, *_costs)
_FLOOR = Claim(
    ordered(m, mean(_chances, _costs)),
    {"rule": is_distribution(_chances), "floor": Both(*(ordered(m, cost) for cost in _costs))},
    [rising(m, mean(_chances, _costs))],
    id="floor",
    title="A mean is at least any floor under its terms",
)


def _two_classes() -> Claim:
    wrong1, wrong2 = numbered("r", 2)
    confusion = ImmutableMatrix([[1 - wrong1, wrong1], [wrong2, 1 - wrong2]])
    risks = decisions.class_risks(plain(decisions.weighted_loss()), confusion)
    eq2 = substitute(printed.EQ2, {a: lambda1 * wrong1, b: lambda2 * wrong2})
    identity = equal(decisions.overall_risk((P1, 1 - P1), risks), eq2)
    priors = (P, 1 - P)
    most = plain(decisions.worst_risk(decisions.prior_bounds(priors, priors), (a, b)))
    minority = If(ordered(b, a), equal(most, worst(a, b, alpha * plain(MINORITY.width))))
    return Claim(
        Both(identity, minority),
        HORIZON,
        [If(ordered(b, a), equal(most, worst(a, b, alpha * P)))],
        id="two-classes",
        title="The paper's problem is the case K = 2",
        note="With wj = Pj it gives the minority model, not Eq. 1. The classes are in order of falling risk.",
        steps=[Simplify("eq2", identity), Solve("minority", minority)],
        reads=[WORST_CASE],
    )


_RATES = WEIGHTS | HORIZON | {"rates": Both(ordered(0, a, lambda1), ordered(0, b, lambda2), ordered(0, r, 1))}


def _contamination() -> Claim:
    rate, most = (
        plain(f(CONTAMINATION)) for f in (uncertain_densities.worst_rate, uncertain_densities.worst_error)
    )
    mixed = (1 - alpha) * r + alpha * m
    largest_rate = Both(If(ordered(0, m, 1), ordered(mixed, rate)), equal(substitute(mixed, {m: 1}), rate))
    robustness = (c - risk(P)) / (risk(P, lambda1, lambda2) - risk(P))
    identity = equal(plain(uncertain_densities.contamination_robustness()), robustness)
    (bound,) = CONTAMINATION.rate_bounds
    linear = risk(P) + alpha * (risk(P, lambda1, lambda2) - risk(P))
    solved = Iff(ordered(most, c), ordered(alpha, robustness))
    return Claim(
        Both(largest_rate, identity, solved),
        _RATES | {"share": ordered(alpha, 1), "room": rising(risk(P), risk(P, lambda1, lambda2))},
        [equal(rate, r + alpha)],
        id="contamination",
        title="Contaminated densities: the worst rate and α̂",
        note="For a finite threshold: r is the mass of p on its wrong side, and m that of the contaminant.",
        steps=[
            Solve("rate", largest_rate),
            Simplify("identity", identity),
            Solve("unclipped", equal(most, plain(uncertain_densities.error_at_rates(bound, bound)))),
            Simplify("linear", equal(plain(uncertain_densities.error_at_rates(bound, bound)), linear)),
            Solve("solved", Iff(ordered(linear, c), solved.args[1])),
            Solve("robustness", solved, using="unclipped linear solved"),
        ],
    )


def _envelope() -> Claim:
    rate = plain(uncertain_densities.worst_rate(ENVELOPE))
    allowed = Both(ordered(0, m, 1), ordered(size(m - r), alpha * r), ordered(size(m - r), alpha * (1 - r)))
    simple = equal(rate, (1 + alpha) * r)
    identity = If(
        rising(0, risk(P)), equal(plain(uncertain_densities.envelope_robustness()), c / risk(P) - 1)
    )
    parts = (
        If(allowed, ordered(m, rate)),
        substitute(allowed, {m: rate}),
        If(Both(2 * r <= 1, (1 + alpha) * r <= 1), simple),
    )
    return Claim(
        Both(*parts, identity),
        {"horizon": ordered(0, alpha), "rate": ordered(0, r, 1)} | WEIGHTS,
        [If((1 + alpha) * r <= 1, simple)],
        id="envelope",
        title="A fractional envelope: the worst rate",
        note="The envelope bounds the change in the mass on each side of the threshold: r on the wrong side "
        "becomes m. α̂ = εc/e − 1 holds only while each rate is at most ½ and has not reached 1.",
        steps=[Solve("largest", Both(*parts)), Simplify("identity", identity)],
    )


REJECTION = [_reject_band(), _reject_never(), REJECT_EVERYTHING]
CLAIMS = [_k_worst_risk(), _k_concave(), _k_least_favourable(), _two_classes(), _contamination(), _envelope()]
