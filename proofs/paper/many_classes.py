"""Uncertain priors for K classes, for every K: the worst prior, the worst risk, and the linear programme."""

import sympy as sp
from sympy import Expr, Function, ImmutableMatrix, Lambda, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import each, summed
from infogap.core.language.logic import (
    Both,
    ForAll,
    If,
    abbreviation,
    equal,
    largest,
    ordered,
    plain,
    rising,
    size,
)
from infogap.derive.paper import decisions
from infogap.proofs.checker import sums
from infogap.proofs.checker.claims import Cite, Claim, Solve, Use
from infogap.proofs.paper.classes import (
    DENSITIES,
    LOSS,
    PRIORS,
    RISKS,
    K,
    N,
    X,
    cost,
    is_distribution,
    j,
    k,
    listed,
    n,
    overall_risk,
    y,
)
from infogap.proofs.paper.slides import CHANCES, COSTS, FLOOR, THREE
from infogap.proofs.paper.vocabulary import alpha, c, s, values, z

CANDIDATE, WIDTHS, OTHER, FLOORS = (Function(name, real=True) for name in "QwGz")
alpha1, alpha2 = symbols("alpha1 alpha2", real=True)

_bounds = plain(sp.Tuple(*decisions.prior_bounds([PRIORS(j)], [WIDTHS(j)])[0]))
lowest = abbreviation("lowest", (j, alpha), _bounds[0], "lo(#0, #1)", r"\mathrm{lo}(#0, #1)")
highest = abbreviation("highest", (j, alpha), _bounds[1], "hi(#0, #1)", r"\mathrm{hi}(#0, #1)")


def _before(end: type, count: Expr, horizon: Expr = alpha) -> Expr:
    return summed(k, count, end(k, horizon))


def _filled() -> Expr:
    """Class j, between the classes before it taken as one and those after it taken as one."""
    after = _before(lowest, K) - _before(lowest, j) - lowest(j, alpha)
    bounds = [
        (_before(lowest, j), _before(highest, j)),
        (lowest(j, alpha), highest(j, alpha)),
        (after, after),
    ]
    return decisions.worst_priors(bounds)[1]


filled = abbreviation("filled", (j, alpha), _filled(), "G(#0, #1)", "G(#0, #1)")
worst_risk = abbreviation("worst_risk", (alpha,), overall_risk(filled(j, alpha), RISKS(j)), "W(#0)", "W(#0)")


def _allowed(term: Expr, horizon: Expr = alpha) -> Boolean:
    near = each(j, K, ordered(size(term - PRIORS(j)), horizon * WIDTHS(j)))
    return Both(is_distribution(j, K, term), near)


_MODEL = {"priors": is_distribution(j, K, PRIORS(j)), "widths": each(j, K, ordered(0, WIDTHS(j)))}
_HORIZON = {"horizon": ordered(0, alpha)}
_ORDER = {"order": each(j, K, If(rising(j + 1, K), ordered(RISKS(j + 1), RISKS(j))))}
_EXAMPLE = THREE.but(
    {
        WIDTHS: listed("1 1 1"),
        RISKS: listed("4 2 1"),
        CANDIDATE: listed("1/2 1/4 1/4"),
        OTHER: listed("3/4 1/4 0"),
    }
    | values(alpha="1/4", alpha1=0, alpha2=1, s="1/2")
)


def _spare(count: Expr) -> Expr:
    """The mass left over with the first classes at their upper bounds, and the rest at their lower."""
    return 1 - _before(lowest, K) - _before(highest, count) + _before(lowest, count)


_filling = equal(_before(filled, n), _before(lowest, n) + largest(0, _spare(0)) - largest(0, _spare(n)))
_within = each(j, K, Both(ordered(0, lowest(j, alpha), PRIORS(j), highest(j, alpha))))
_FILLING = Claim(
    Both(
        ForAll(n, If(ordered(n, K), _filling)),
        equal(_spare(0), 1 - _before(lowest, K)),
        ordered(0, _spare(0)),
        _allowed(filled(j, alpha)),
    ),
    _MODEL | _HORIZON,
    id="filling",
    title="Filling the classes in turn uses up the mass, and gives an allowed prior",
    steps=[
        Solve("bounds", _within, using="priors widths", products=[(alpha, WIDTHS(j))]),
        Cite("sums", sums.recursion(k, n, *(each(k, alpha) for each in (lowest, highest, filled)))),
        Cite("filling", sums.induction(n, K, _filling), using="sums bounds", at={j: [n]}),
        Cite("room", sums.comparison(j, K, (1, PRIORS(j)), (-1, lowest(j, alpha))), using="bounds"),
        Cite("enough", sums.comparison(j, K, (1, highest(j, alpha)), (-1, PRIORS(j))), using="bounds"),
        Solve(
            "spare", Both(equal(_spare(0), 1 - _before(lowest, K)), ordered(0, _spare(0))), using="sums room"
        ),
        Solve("allowed", _allowed(filled(j, alpha)), using="bounds filling spare enough", at={n: [K]}),
    ],
    examples=[_EXAMPLE],
)


def _lead(count: Expr) -> Expr:
    return summed(j, count, OTHER(j)) - summed(j, count, CANDIDATE(j))


def _gain(count: Expr) -> Expr:
    return overall_risk(OTHER(j), RISKS(j), count) - overall_risk(CANDIDATE(j), RISKS(j), count)


_gaining = ordered(_lead(n) * RISKS(n), _gain(n))
_BY_PARTS = Claim(
    ordered(0, _gain(K)),
    _ORDER | {"ahead": each(n, K, ordered(0, _lead(n))), "mass": equal(_lead(K), 0)},
    [ordered(_gain(K), 0)],
    id="by-parts",
    title="Moving mass to riskier classes raises the risk",
    steps=[
        Cite("sums", sums.recursion(j, n, *(f(j) * g for f in (OTHER, CANDIDATE) for g in (1, RISKS(j))))),
        Cite(
            "gaining",
            sums.induction(n, K, _gaining),
            using="sums order ahead",
            at={j: [n], n: [n, n + 1]},
            products=[
                (_lead(n + 1), RISKS(n) - RISKS(n + 1)),
                (_lead(n + 1) - _lead(n) - OTHER(n) + CANDIDATE(n), RISKS(n)),
                (_lead(0), RISKS(0)),
            ],
        ),
        Solve("gain", ordered(0, _gain(K)), using="gaining", at={n: [K]}, products=[(_lead(K), RISKS(K))]),
    ],
    examples=[_EXAMPLE],
)

_ahead = ordered(summed(j, n, CANDIDATE(j)), _before(filled, n))
_AHEAD = Claim(
    _ahead,
    _MODEL | _HORIZON | {"allowed": _allowed(CANDIDATE(j)), "count": rising(n, K)},
    id="ahead",
    title="No allowed prior gives the first classes more than filling does",
    steps=[
        Use("filling", _FILLING),
        Cite("below", sums.comparison(j, n, (1, highest(j, alpha)), (-1, CANDIDATE(j))), using="allowed"),
        Cite("rest", sums.fewer_terms(j, n, K, (1, CANDIDATE(j)), (-1, lowest(j, alpha))), using="allowed"),
        Solve("ahead", _ahead, using="filling below rest", at={j: []}),
    ],
    examples=[_EXAMPLE.but({n: 1})],
)

_largest = ordered(overall_risk(CANDIDATE(j), RISKS(j)), worst_risk(alpha))
WORST_RISK = Claim(
    Both(_allowed(filled(j, alpha)), _largest),
    _MODEL | _HORIZON | _ORDER | {"allowed": _allowed(CANDIDATE(j))},
    [ordered(*_largest.args[::-1])],
    id="k-worst-risk",
    title="K classes: the worst prior is filled by risk",
    note="The classes are in order of falling risk. G starts from its lower bounds; Q is any prior in U(α).",
    steps=[
        Use("filling", _FILLING),
        Use("ahead", _AHEAD, for_all=(n,)),
        Use("worst", _BY_PARTS, {OTHER: Lambda(j, filled(j, alpha))}, using="filling ahead", at={j: []}),
    ],
    examples=[_EXAMPLE],
)


def _concave() -> Claim:
    shares, horizons = (s, 1 - s), (alpha1, alpha2)
    horizon, priors = s * alpha1 + (1 - s) * alpha2, [filled(j, each) for each in horizons]
    mixed = s * priors[0] + (1 - s) * priors[1]
    goal = ordered(s * worst_risk(alpha1) + (1 - s) * worst_risk(alpha2), worst_risk(horizon))
    return Claim(
        goal,
        _MODEL
        | _ORDER
        | {"horizons": Both(ordered(0, alpha1), ordered(0, alpha2)), "share": ordered(0, s, 1)},
        [ordered(*goal.args[::-1])],
        id="k-concave",
        title="K classes: the worst risk is concave in α",
        steps=[
            Use("first", _FILLING, {alpha: alpha1}),
            Use("second", _FILLING, {alpha: alpha2}),
            Use(
                "mixing",
                _MIXING,
                dict(zip(_MIXED, (*priors, alpha1 * WIDTHS(j), alpha2 * WIDTHS(j), PRIORS(j)), strict=True)),
                for_all=(j,),
            ),
            Cite("mass", sums.linearity(j, K, mixed, *zip(shares, priors, strict=True))),
            Cite(
                "risk",
                sums.linearity(
                    j,
                    K,
                    mixed * RISKS(j),
                    *((share, prior * RISKS(j)) for share, prior in zip(shares, priors, strict=True)),
                ),
            ),
            Use(
                "worst",
                WORST_RISK,
                {CANDIDATE: Lambda(j, mixed), alpha: horizon},
                using="first second mixing mass",
                at={n: []},
                products=[(s, alpha1), (1 - s, alpha2)],
            ),
            Solve("chord", goal, using="risk worst", at={j: []}),
        ],
        examples=[_EXAMPLE],
    )


_MIXED = _y1, _y2, _rho1, _rho2, _centre = symbols("y1 y2 rho1 rho2 P", real=True)
_mix = s * _y1 + (1 - s) * _y2
_near = Both(ordered(0, _mix), ordered(size(_mix - _centre), s * _rho1 + (1 - s) * _rho2))
_MIXING = Claim(
    _near,
    {
        "share": ordered(0, s, 1),
        "first": Both(ordered(0, _y1), ordered(size(_y1 - _centre), _rho1)),
        "second": Both(ordered(0, _y2), ordered(size(_y2 - _centre), _rho2)),
    },
    [ordered(size(_mix - _centre), _rho1)],
    id="mixing",
    title="A mixture of two priors lies within the mixed distance",
    steps=[
        Solve(
            "mixed",
            _near,
            products=[
                (share, term)
                for share, each, radius in ((s, _y1, _rho1), (1 - s, _y2, _rho2))
                for term in (each, radius + each - _centre, radius - each + _centre)
            ],
        )
    ],
)


def _least_favourable() -> Claim:
    """At each of X values y of the measurement, class j has mass p(j, y) and action k has chance d(y, k)."""
    (term,) = decisions.class_risks(
        ImmutableMatrix([LOSS(j, k)]), ImmutableMatrix([DENSITIES(j, y) * CHANCES(y, k)])
    )
    at_y, costs = summed(k, N, term), summed(j, K, cost(LOSS(j, k), CANDIDATE(j) * DENSITIES(j, y)))
    overall = overall_risk(CANDIDATE(j), summed(y, X, at_y))
    given = {
        "rule": each(y, X, is_distribution(k, N, CHANCES(y, k))),
        "floors": each(y, X, each(k, N, ordered(FLOORS(y), costs))),
    }
    functions = {DENSITIES: Lambda((j, y), sp.S.Half), CHANCES: Lambda((y, k), sp.Rational(1, 3))}
    example = _EXAMPLE.but(functions | {X: 2, y: 0, FLOORS: listed("1/4"), c: sp.S.Half})
    regrouped = Claim(
        equal(summed(j, K, CANDIDATE(j) * term), CHANCES(y, k) * costs),
        id="regrouped",
        title="The chance of an action is a factor of its risk",
        steps=[Cite("factor", sums.linearity(j, K, CANDIDATE(j) * term, (CHANCES(y, k), costs.at(j))))],
    )
    at_a_value = Claim(
        ordered(FLOORS(y), summed(j, K, CANDIDATE(j) * at_y)),
        given | {"value": rising(y, X)},
        id="floor-at-a-value",
        title="At each value of the measurement, no rule gets under the floor",
        steps=[
            Use(
                "floor",
                FLOOR,
                {z: FLOORS(y), CHANCES: Lambda(k, CHANCES(y, k)), COSTS: Lambda(k, costs)},
                using="rule floors",
            ),
            Cite("exchange", sums.exchange(j, K, CANDIDATE(j), k, N, term)),
            Use("regrouped", regrouped, for_all=(k,)),
            Cite(
                "same", sums.linearity(k, N, regrouped.goal.lhs, (1, regrouped.goal.rhs)), using="regrouped"
            ),
            Solve(
                "bound", ordered(FLOORS(y), summed(j, K, CANDIDATE(j) * at_y)), using="floor exchange same"
            ),
        ],
        examples=[example],
    )
    return Claim(
        ordered(c, overall),
        given | {"enough": ordered(c, summed(y, X, FLOORS(y)))},
        [ordered(overall, c)],
        id="k-least-favourable",
        title="K classes: the linear programme bounds every rule",
        note="At a feasible Q no rule d, randomised or not, has a risk below the demand.",
        steps=[
            Use("values", at_a_value, for_all=(y,)),
            Cite("exchange", sums.exchange(j, K, CANDIDATE(j), y, X, at_y)),
            Cite("sums", sums.comparison(y, X, (1, at_a_value.goal.rhs), (-1, FLOORS(y))), using="values"),
            Solve("bound", ordered(c, overall), using="exchange sums"),
        ],
        examples=[example],
    )


CLAIMS = [WORST_RISK, _concave(), _least_favourable()]
