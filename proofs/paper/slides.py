"""The slides. Those about K classes are proved for K = 3 classes and 3 actions."""

import sympy as sp
from sympy import Expr, Function, ImmutableMatrix, Lambda, MatrixSymbol, Rational, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    Integrable,
    Symmetric,
    abbreviation,
    equal,
    everywhere,
    high,
    largest,
    least,
    low,
    ordered,
    rising,
    total,
    unequal,
    x,
)
from infogap.derive.paper import decisions, discriminants
from infogap.proofs.checker import facts
from infogap.proofs.checker.claims import Cite, Claim, Example, Simplify, Solve, Use
from infogap.proofs.paper import printed
from infogap.proofs.paper.rules import (
    chances,
    cut_at,
    functions,
    is_distribution,
    mean,
    mixing,
    mixing_gains_nothing,
    numbered,
    takes_least,
)
from infogap.proofs.paper.vocabulary import t, theta, values

K = 3
PRIORS, DENSITIES, BELIEFS = (numbered(stem, K) for stem in "Ppq")
LOSS = ImmutableMatrix(K, K, lambda j, i: sp.Symbol(f"L{j + 1}{i + 1}", real=True))
_FOR_K = f"Proved for K = {K} classes."


def _positive(*terms: Expr) -> Boolean:
    return Both(*(rising(0, term) for term in terms))


def _first_is_least(costs: tuple[Expr, ...]) -> Boolean:
    return Both(*(rising(costs[0], other) for other in costs[1:]))


_first, _other, _whole = symbols("m n d", real=True)
_SHARES = Claim(
    Iff(rising(_other / _whole, _first / _whole), rising(_other, _first)),
    {"positive": rising(0, _whole)},
    [Iff(rising(_other / _whole, _first / _whole), rising(_first, _other))],
    id="shares",
    title="Dividing by a positive number keeps an order",
)


def _bayes_rule() -> Claim:
    beliefs = decisions.posteriors(PRIORS, DENSITIES)
    joint = tuple(-prior * density for prior, density in zip(PRIORS, DENSITIES, strict=True))
    errors = decisions.conditional_risks(decisions.zero_one_loss(K), beliefs)
    identities = Both(*(equal(error, 1 - belief) for error, belief in zip(errors, beliefs, strict=True)))
    rule = Iff(_first_is_least(tuple(1 - belief for belief in beliefs)), _first_is_least(joint))
    return Claim(
        Both(identities, rule),
        {"evidence": rising(0, mean(PRIORS, DENSITIES))},
        [Iff(rule.args[0], _first_is_least(tuple(-density for density in DENSITIES)))],
        id="bayes-rule",
        title="The largest P(x|C)·P(C) has the least error at x",
        note=f"{_FOR_K} That it minimises the overall error is minimum-risk under zero-one-loss.",
        steps=[
            Simplify("error", identities),
            *(
                Use(f"against-{j + 1}", _SHARES, {_first: -joint[0], _other: -joint[j], _whole: -sum(joint)})
                for j in (1, 2)
            ),
            Solve("rule", rule, using="against-2 against-3"),
        ],
    )


_chances = numbered("d", K)
_wrong_rates = [1 - belief for belief in BELIEFS]
RANDOMISATION = Claim(
    ordered(1 - largest(*BELIEFS), mean(_chances, _wrong_rates)),
    {"rule": is_distribution(_chances)},
    [rising(1 - largest(*BELIEFS), mean(_chances, _wrong_rates))],
    id="randomisation",
    title="A randomised rule is not superior",
    note=_FOR_K,
)

_PRIORS, _MEANS = (printed.prior1, printed.prior2), (printed.mu1, printed.mu2)
_COVARIANCES = tuple(MatrixSymbol(f"Sigma{j}", *printed.covariance.shape) for j in (1, 2))
_GAUSSIANS = Example(
    values(P1="1/3", P2="2/3")
    | {
        printed.dimension: 2,
        printed.point: ImmutableMatrix([1, 2]),
        printed.mu1: ImmutableMatrix([0, 1]),
        printed.mu2: ImmutableMatrix([3, -1]),
        **dict.fromkeys((printed.covariance, _COVARIANCES[0]), ImmutableMatrix([[2, 1], [1, 3]])),
        _COVARIANCES[1]: ImmutableMatrix([[1, 0], [0, 4]]),
    }
)


def _log_odds(covariances: tuple[MatrixSymbol, ...]) -> Expr:
    """Δ, from the definition of the densities."""
    first, second = (
        discriminants.log_density(printed.point, *pair) for pair in zip(_MEANS, covariances, strict=True)
    )
    return first - second + sp.log(_PRIORS[0] / _PRIORS[1])


def _gaussian(*covariances: MatrixSymbol) -> dict[str, Boolean]:
    regular = (Both(Symmetric(each), rising(0, sp.Determinant(each))) for each in covariances)
    return {"priors": _positive(*_PRIORS), "covariance": Both(*regular)}


def linear_discriminant(formula: Expr = printed.LINEAR_DISCRIMINANT) -> Claim:
    derived = discriminants.linear_discriminant(_PRIORS, _MEANS, printed.covariance).at(printed.point)
    identities = Both(equal(_log_odds((printed.covariance,) * 2), formula), equal(derived, formula))
    return Claim(
        identities,
        _gaussian(printed.covariance),
        [equal(derived, formula - 2 * sp.log(_PRIORS[0] / _PRIORS[1]))],
        id="linear-discriminant",
        title="Gaussians of equal covariance: Δ is linear",
        note="Proved with matrix symbols, so for every dimension n. The measurement is y.",
        steps=[Simplify("identity", identities, using="covariance")],
        examples=[_GAUSSIANS],
    )


def _quadratic_discriminant() -> Claim:
    quadric = discriminants.quadratic_discriminant(_PRIORS, _MEANS, _COVARIANCES)
    identity = equal(_log_odds(_COVARIANCES), quadric.at(printed.point))
    return Claim(
        identity,
        _gaussian(*_COVARIANCES),
        [equal(identity.lhs, quadric._replace(quadratic=-quadric.quadratic).at(printed.point))],
        id="quadratic-discriminant",
        title="Unequal covariances: the boundary is a quadric",
        note="Proved with matrix symbols, so for every dimension n. The measurement is y.",
        steps=[Simplify("identity", identity, using="covariance")],
        examples=[_GAUSSIANS],
    )


def _minimum_risk() -> Claim:
    beliefs, best, other, marginal = (
        functions("q", K),
        functions("r", K),
        functions("d", K),
        Function("p", real=True),
    )
    risks = [
        abbreviation(f"risk{i}", (t,), body, f"R{i}(#0)", f"R_{i}(#0)")
        for i, body in enumerate(decisions.conditional_risks(LOSS, chances(beliefs, t)), 1)
    ]
    integrands = [mean(chances(rule, x), chances(risks, x)) * marginal(x) for rule in (best, other)]
    goal = ordered(*map(total, integrands))
    shares = (1 - x, x / 2, x / 2)
    example = {belief: Lambda(x, share) for belief, share in zip(beliefs, shares, strict=True)}
    example |= dict(zip(LOSS, decisions.zero_one_loss(K), strict=True)) | {
        marginal: Lambda(x, 1),
        low: 0,
        high: 1,
    }
    extra = mean(chances(other, t), chances(risks, t)) - mean(chances(best, t), chances(risks, t))
    at_a_point = mixing(*(chances(each, t) for each in (risks, best, other)))
    return Claim(
        goal,
        {
            "marginal": everywhere(t, ordered(0, marginal(t))),
            "least": everywhere(
                t, Both(is_distribution(chances(best, t)), takes_least(chances(best, t), chances(risks, t)))
            ),
            "other": everywhere(t, is_distribution(chances(other, t))),
            "integrable": Both(*map(Integrable, integrands)),
        },
        [ordered(*goal.args[::-1])],
        id="minimum-risk",
        title="Least risk at each x is least risk overall",
        note=f"Proved for K = {K} classes and {K} actions, against randomised rules too.",
        steps=[
            Use("pointwise", mixing_gains_nothing(K), at_a_point, for_all=(t,)),
            Cite(
                "integrals",
                facts.comparison(*integrands),
                using="pointwise marginal least other",
                products=[(marginal(t), extra)],
            ),
        ],
        examples=[Example(example | cut_at(best, "2/3 5/6") | cut_at(other, "1/4 1/2"))],
    )


def tumour(loss: ImmutableMatrix = printed.TUMOUR_LOSS, rule: Boolean = printed.TUMOUR_DISCHARGE) -> Claim:
    discharge, operate = decisions.conditional_risks(loss, BELIEFS[:2])
    return Claim(
        Iff(rising(discharge, operate), rule),
        {"possible": rising(0, BELIEFS[1])},
        [Iff(rising(discharge, operate), rising(Rational(1, 10), BELIEFS[0] / BELIEFS[1]))],
        id="tumour",
        title="Discharge only if the odds of health exceed 10",
    )


def _loss_rescaling() -> Claim:
    factor, costs = symbols("k", real=True), numbered("R", K)
    risks, scaled = (decisions.conditional_risks(loss, BELIEFS) for loss in (LOSS, factor * LOSS))
    identities = Both(*(equal(new, factor * old) for new, old in zip(scaled, risks, strict=True)))
    same = Iff(_first_is_least(costs), _first_is_least(tuple(factor * cost for cost in costs)))
    return Claim(
        Both(identities, If(rising(0, factor), same)),
        wrong=[If(unequal(factor, 0), same)],
        id="loss-rescaling",
        title="Rescaling the loss by k > 0 keeps the decision",
        note=f"{_FOR_K} The slides do not say that the factor must be positive; it must.",
        steps=[Simplify("scaled", identities), Solve("order", If(rising(0, factor), same))],
    )


def _zero_one_loss() -> Claim:
    risks = decisions.conditional_risks(decisions.zero_one_loss(K), BELIEFS)
    identities = Both(*map(equal, risks, _wrong_rates))
    return Claim(
        identities,
        {"posteriors": equal(sum(BELIEFS), 1)},
        [equal(risks[0], BELIEFS[0])],
        id="zero-one-loss",
        title="Under 0-1 loss the risk is the chance of error",
        note=_FOR_K,
        steps=[Simplify("identity", identities, using="posteriors")],
    )


def _reject() -> Claim:
    loss = decisions.with_reject(decisions.zero_one_loss(K), [1 - theta] * K)
    *answers, reject = decisions.conditional_risks(loss, BELIEFS)
    surest = largest(*BELIEFS)
    return Claim(
        Both(equal(least(*answers), 1 - surest), Iff(rising(reject, least(*answers)), rising(surest, theta))),
        {"posteriors": equal(sum(BELIEFS), 1)},
        [Iff(rising(reject, least(*answers)), rising(surest, 1 - theta))],
        id="reject",
        title="Reject where no posterior reaches θ",
        note=f"{_FOR_K} That is the minimum-risk rule when a rejection costs 1 − θ.",
    )


CLAIMS = [
    _bayes_rule(),
    RANDOMISATION,
    linear_discriminant(),
    _quadratic_discriminant(),
    _minimum_risk(),
    tumour(),
    _loss_rescaling(),
    _zero_one_loss(),
    _reject(),
]
