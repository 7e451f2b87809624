"""The slides on Bayes decisions, for every number of classes."""

from sympy import Expr, Function, ImmutableMatrix, Lambda, Rational, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import each, summed
from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    Integrable,
    abbreviation,
    equal,
    everywhere,
    high,
    inside,
    low,
    ordered,
    rising,
    substitute,
    total,
    x,
)
from infogap.derive.paper import decisions
from infogap.proofs.checker import facts, sums
from infogap.proofs.checker.claims import Cite, Claim, Example, Solve, Use
from infogap.proofs.paper import gaussians, printed
from infogap.proofs.paper.classes import (
    BELIEFS,
    DENSITIES,
    LOSS,
    PRIORS,
    K,
    N,
    conditional_risk,
    cost,
    i,
    is_distribution,
    j,
    k,
    listed,
    zero_one,
)
from infogap.proofs.paper.vocabulary import s, t, theta, values, z

CHANCES, COSTS, BEST = (Function(name, real=True) for name in "dRr")  # by action
_POSTERIORS = {"posteriors": equal(summed(j, K, BELIEFS(j)), 1)}
_TWO_ANSWERS = {"answers": Both(rising(i, K), rising(k, K))}
_SUREST = {"surest": Both(rising(i, K), each(j, K, ordered(BELIEFS(j), BELIEFS(i))))}
THREE = Example(
    {K: 3, N: 3, i: 0, k: 1, LOSS: Lambda((j, i), zero_one(j, i).unfolded())}
    | {PRIORS: listed("1/2 1/4 1/4"), DENSITIES: listed("2 3 1"), BELIEFS: listed("1/2 3/8 1/8")}
    | {CHANCES: listed("1/2 1/2 0"), BEST: listed("1 0 0"), COSTS: listed("1 2 3")}
    | values(theta="1/4", s=2, z=1)
)


def _error(answer: Expr, belief: Expr = BELIEFS(j)) -> Expr:  # noqa: B008
    return conditional_risk(zero_one(j, answer), belief)


_right = (1 - zero_one(j, i)) * BELIEFS(j)
ZERO_ONE = Claim(
    equal(_error(i), 1 - BELIEFS(i)),
    _POSTERIORS | {"answer": rising(i, K)},
    [equal(_error(i), 1 - BELIEFS(k))],
    id="zero-one-loss",
    title="Under 0-1 loss the risk is the chance of error",
    steps=[
        Cite("right", sums.one_term(j, K, _right, i)),
        Cite("wrong", sums.linearity(j, K, cost(zero_one(j, i), BELIEFS(j)), (1, BELIEFS(j)), (-1, _right))),
        Solve("risk", equal(_error(i), 1 - BELIEFS(i)), using="right wrong"),
    ],
    examples=[THREE],
)

_joint = PRIORS(j) * DENSITIES(j)
evidence = abbreviation("evidence", (), summed(j, K, _joint), "p(x)", "p(x)")()
# Bayes' rule for class k against all the others as one.
_posterior = decisions.posteriors((PRIORS(k), 1), (DENSITIES(k), evidence - PRIORS(k) * DENSITIES(k)))[0]
posterior = abbreviation("posterior", (k,), _posterior, "P(C#0|x)", r"P(C_{#0} \mid x)")


def _bayes_rule() -> Claim:
    errors = _error(i, posterior(j)), _error(k, posterior(j))
    rule = Iff(rising(*errors), rising(PRIORS(k) * DENSITIES(k), PRIORS(i) * DENSITIES(i)))
    as_beliefs = {BELIEFS: Lambda(j, posterior(j))}
    return Claim(
        Both(equal(errors[0], 1 - posterior(i)), rule),
        {"evidence": rising(0, evidence)} | _TWO_ANSWERS,
        [Iff(rule.args[0], rising(DENSITIES(k), DENSITIES(i)))],
        id="bayes-rule",
        title="The largest P(x|C)·P(C) has the least error at x",
        steps=[
            Cite("sum", sums.linearity(j, K, posterior(j), (1 / evidence, _joint))),
            Use("first", ZERO_ONE, as_beliefs, using="sum"),
            Use("second", ZERO_ONE, as_beliefs | {i: k}, using="sum"),
            Solve("rule", rule, using="first second"),
        ],
        examples=[THREE],
    )


FLOOR = Claim(
    ordered(z, summed(k, N, CHANCES(k) * COSTS(k))),
    {"rule": is_distribution(k, N, CHANCES(k)), "floor": each(k, N, ordered(z, COSTS(k)))},
    [rising(summed(k, N, CHANCES(k) * COSTS(k)), z)],
    id="floor",
    title="A mean is at least any floor under its terms",
    steps=[
        Cite(
            "sums",
            sums.comparison(k, N, (1, CHANCES(k) * COSTS(k)), (-z, CHANCES(k))),
            using="rule floor",
            products=[(CHANCES(k), COSTS(k) - z)],
        ),
        Solve("mean", ordered(z, summed(k, N, CHANCES(k) * COSTS(k))), using="sums"),
    ],
    examples=[THREE],
)

_at_random = summed(k, K, CHANCES(k) * (1 - BELIEFS(k)))
RANDOMISATION = Claim(
    ordered(1 - BELIEFS(i), _at_random),
    _SUREST | {"rule": is_distribution(k, K, CHANCES(k))},
    [ordered(_at_random, 1 - BELIEFS(i))],
    id="randomisation",
    title="A randomised rule is not superior",
    steps=[
        Use(
            "floor",
            FLOOR,
            {N: K, z: 1 - BELIEFS(i), COSTS: Lambda(k, 1 - BELIEFS(k))},
            using="surest",
            at={j: [k]},
        )
    ],
    examples=[THREE],
)


def _takes_least(chance: Expr, risk: Expr) -> Boolean:
    """No chance goes to an action k that another beats."""
    beaten = If(rising(substitute(risk, {k: i}), risk), equal(chance, 0))
    return Both(is_distribution(k, N, chance), each(i, N, each(k, N, beaten)))


_means = [summed(k, N, rule(k) * COSTS(k)) for rule in (BEST, CHANCES)]
_CHEAPEST = Claim(
    ordered(_means[0], COSTS(i)),
    {"best": _takes_least(BEST(k), COSTS(k)), "action": rising(i, N)},
    [rising(_means[0], COSTS(i))],
    id="cheapest",
    title="A mixture of the cheapest actions costs no more than any action",
    steps=[
        Cite(
            "sums",
            sums.comparison(k, N, (COSTS(i), BEST(k)), (-1, BEST(k) * COSTS(k))),
            using="best",
            products=[(BEST(k), COSTS(i) - COSTS(k))],
        ),
        Solve("mean", ordered(_means[0], COSTS(i)), using="sums"),
    ],
    examples=[THREE],
)
_LEAST_MEAN = Claim(
    ordered(*_means),
    {"best": _takes_least(BEST(k), COSTS(k)), "rule": is_distribution(k, N, CHANCES(k))},
    [ordered(*_means[::-1])],
    id="least-mean",
    title="A mixture of the cheapest actions costs no more than any mixture",
    steps=[
        Use("each", _CHEAPEST, for_all=(i,)),
        Use("floor", FLOOR, {z: _means[0]}, using="each", at={i: [k]}),
    ],
    examples=[THREE],
)

risk_at = abbreviation(
    "risk_at", (k, t), conditional_risk(LOSS(j, k), BELIEFS(j, t)), "R(#0|#1)", r"R(#0 \mid #1)"
)


def _minimum_risk() -> Claim:
    marginal, totals = Function("p", real=True), symbols("R_r R_d", real=True)
    means = [summed(k, N, rule(k, x) * risk_at(k, x)) for rule in (BEST, CHANCES)]
    best, other = (mean * marginal(x) for mean in means)
    at_t = {rule: Lambda(k, rule(k, t)) for rule in (BEST, CHANCES)} | {COSTS: Lambda(k, risk_at(k, t))}
    constant = {each: Lambda((j, x), THREE.meanings[each].expr) for each in (BEST, CHANCES, BELIEFS)}
    example = constant | {marginal: Lambda(x, 1), low: 0, high: 1} | values(R_r="1/2", R_d="9/16")
    rules = {
        "least": everywhere(t, _takes_least(BEST(k, t), risk_at(k, t))),
        "other": everywhere(t, is_distribution(k, N, CHANCES(k, t))),
    }
    at_a_point = Claim(
        substitute(ordered(*means), {x: t}),
        rules | {"point": inside(t)},
        id="least-at-a-point",
        title="At each x the least-risk rule has the least mean risk",
        steps=[Use("mean", _LEAST_MEAN, at_t, using="least other")],
        examples=[THREE.but(example | values(t="1/2"))],
    )
    return Claim(
        ordered(*totals),
        rules
        | {
            "marginal": everywhere(t, ordered(0, marginal(t))),
            "risks": Both(
                Integrable(best), Integrable(other), *map(equal, totals, map(total, (best, other)))
            ),
        },
        [ordered(*totals[::-1])],
        id="minimum-risk",
        title="Least risk at each x is least risk overall",
        note="It holds against randomised rules too.",
        steps=[
            Use("pointwise", at_a_point, for_all=(t,)),
            Cite(
                "integrals",
                facts.comparison((1, other), (-1, best)),
                using="pointwise marginal",
                products=[(marginal(t), substitute(means[1] - means[0], {x: t}))],
            ),
        ],
        examples=[THREE.but(example)],
    )


def tumour(loss: ImmutableMatrix = printed.TUMOUR_LOSS, rule: Boolean = printed.TUMOUR_DISCHARGE) -> Claim:
    healthy, ill = printed.posterior1, printed.posterior2
    discharge, operate = decisions.conditional_risks(loss, (healthy, ill))
    return Claim(
        Iff(rising(discharge, operate), rule),
        {"possible": rising(0, ill)},
        [Iff(rising(discharge, operate), rising(Rational(1, 10), healthy / ill))],
        id="tumour",
        title="Discharge only if the odds of health exceed 10",
    )


def _loss_rescaling() -> Claim:
    risks, scaled = (
        [conditional_risk(factor * LOSS(j, each), BELIEFS(j)) for each in (i, k)] for factor in (1, s)
    )
    same = Iff(rising(*risks), rising(*scaled))
    return Claim(
        Both(equal(scaled[0], s * risks[0]), same),
        {"factor": rising(0, s)},
        [equal(scaled[0], risks[0])],
        id="loss-rescaling",
        title="Rescaling the loss by s > 0 keeps the decision",
        note="The slides do not say that the factor must be positive; it must.",
        steps=[
            *(
                Cite(name, sums.linearity(j, K, new.at(j), (s, old.at(j))))
                for name, new, old in zip(("first", "second"), scaled, risks, strict=True)
            ),
            Solve("order", same, using="first second", products=[(s, risks[1] - risks[0])]),
        ],
        examples=[THREE],
    )


def _reject() -> Claim:
    rejecting = conditional_risk(1 - theta, BELIEFS(j))
    goal = Both(ordered(_error(i), _error(k)), Iff(rising(rejecting, _error(i)), rising(BELIEFS(i), theta)))
    return Claim(
        goal,
        _POSTERIORS | _SUREST | {"other": rising(k, K)},
        [Iff(rising(rejecting, _error(i)), rising(BELIEFS(i), 1 - theta))],
        id="reject",
        title="Reject where no posterior reaches θ",
        note="That is the minimum-risk rule when a rejection costs 1 − θ.",
        steps=[
            Use("surest-answer", ZERO_ONE),
            Use("other-answer", ZERO_ONE, {i: k}),
            Cite("rejecting", sums.linearity(j, K, rejecting.at(j), (1 - theta, BELIEFS(j)))),
            Solve("rule", goal, using="surest surest-answer other-answer rejecting", at={j: [k]}),
        ],
        examples=[THREE],
    )


CLAIMS = [
    ZERO_ONE,
    _bayes_rule(),
    RANDOMISATION,
    *gaussians.CLAIMS,
    _minimum_risk(),
    tumour(),
    _loss_rescaling(),
    _reject(),
]
