"""Extensions in a few numbers: the band of rejection, and the paper's problem among those of K classes."""

from sympy import ImmutableMatrix, oo, symbols, together

from infogap.core.language.logic import (
    Both,
    If,
    Iff,
    abbreviation,
    equal,
    largest,
    least,
    ordered,
    plain,
    rising,
    substitute,
)
from infogap.derive.models.infogap import MINORITY
from infogap.derive.paper import decisions
from infogap.proofs.checker.claims import Claim, Example, Simplify, Solve, Use
from infogap.proofs.paper import printed
from infogap.proofs.paper.robustness import HORIZON
from infogap.proofs.paper.rules import WITH_REJECTION, d1, d2, numbered
from infogap.proofs.paper.supremum import ALWAYS, SOLVED
from infogap.proofs.paper.vocabulary import (
    P1,
    WEIGHTS,
    P,
    a,
    alpha,
    b,
    c,
    lambda1,
    lambda2,
    robustness,
    values,
    w,
    worst,
)

q = symbols("q", real=True)
_RISKS = decisions.conditional_risks(WITH_REJECTION.loss, (q, 1 - q))  # of each answer, and of rejecting


def _reject_band() -> Claim:
    *answers, reject = _RISKS
    lowest, highest = (together(plain(end)) for end in decisions.reject_band())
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
        note="It is a band of posteriors q of class 1; no x need fall in it. "
        "Each cost is below its weight here.",
    )


def _reject_never() -> Claim:
    *answers, reject = _RISKS
    return Claim(
        If(rising(reject, least(*answers)), rising(d1 / lambda1 + d2 / lambda2, 1)),
        WEIGHTS | {"costs": Both(ordered(0, d1), ordered(0, d2)), "posterior": ordered(0, q, 1)},
        [ordered(least(*answers), reject)],
        id="reject-never",
        title="With d1/λ1 + d2/λ2 ≥ 1, rejecting never pays",
    )


REJECT_EVERYTHING = Claim(
    equal(robustness(c, d1, d2, P), oo),
    {"demand": ordered(largest(d1, d2), c)},
    [equal(robustness(least(d1, d2), d1, d2, P), oo)],
    id="reject-everything",
    title="Rejecting everything has α̂ = ∞ from max(d1, d2) on",
    steps=[Use("always", ALWAYS, {a: d1, b: d2, w: P})],
    examples=[Example(values(P="1/2", d1=1, d2=2, eps_c=2))],
    reads=[SOLVED],
)


def _two_classes() -> Claim:
    wrong1, wrong2 = numbered("r", 2)
    confusion = ImmutableMatrix([[1 - wrong1, wrong1], [wrong2, 1 - wrong2]])
    risks = decisions.class_risks(plain(decisions.weighted_loss()), confusion)
    eq2 = substitute(printed.EQ2, {a: lambda1 * wrong1, b: lambda2 * wrong2})
    identity = equal(decisions.overall_risk((P1, 1 - P1), risks), eq2)
    priors = (P, 1 - P)
    filled = plain(decisions.worst_risk(decisions.prior_bounds(priors, priors), (a, b)))
    most = abbreviation("two_class_risk", (alpha,), filled, "W2(#0)", "W_2(#0)")(alpha)
    minority = If(ordered(b, a), equal(most, worst(a, b, alpha * plain(MINORITY.width))))
    return Claim(
        minority,
        HORIZON,
        [If(ordered(b, a), equal(most, worst(a, b, alpha * P)))],
        id="two-classes",
        title="With K = 2 and wj = Pj, the width is min(P, 1 − P)",
        note="That is uncertainty in the smaller prior, and not Eq. 1. Class 1 is the riskier.",
        steps=[Simplify("eq2", identity), Solve("minority", minority)],
    )


REJECTION = [_reject_band(), _reject_never(), REJECT_EVERYTHING]
TWO_CLASSES = _two_classes()
